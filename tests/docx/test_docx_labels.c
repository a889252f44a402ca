/* References that give a label alone or are in other scripts, and the numbers of new headings. */
#include "support/test.h"

static void generate(const char *markdown) {
    call("office_generate", "{'path':'a.docx','markdown':'%s','overwrite':true,'design':{'numbered_clauses':true}}",
         markdown);
}

static void generate_citing(const char *words) {
    generate(text_format(fixture.ctx,
                         "1. Money\\n   1. Fuel is extra:\\n      (a) diesel;\\n      (b) oil;\\n      (c) %s\\n"
                         "2. Ending\\n   1. Notice is:\\n      (a) written.",
                         words));
}

#define RENUMBER                                           \
    "{'op':'insert','before':'diesel','markdown':'gas;'}," \
    "{'op':'insert','before':'Fuel is','markdown':'Rent is due.'}"

TEST(a_label_follows_its_paragraph) {
    const char *words =
                   "see paragraphs (a) and (b) of clause 1.1, paragraph (b) above, cl. 1.1 and the clause(s) here.",
               *after =
                   "see paragraphs (b) and (c) of clause 1.2, paragraph (c) above, cl. 1.2 and the clause(s) here.";
    generate_citing(words);
    assert_null(at(edit("a.docx", RENUMBER), "stale_references"));
    assert_has(markdown_of("a.docx"), after);
    generate_citing(words);
    edit("a.docx", "{'op':'link_references'}");
    edit("a.docx", RENUMBER);
    assert_has(markdown_of("a.docx"), after);
    generate_citing(words);
    call("office_edit", "{'path':'a.docx','track_changes':true,'ops':[" RENUMBER "]}");
    assert_null(at(edit("a.docx", "{'op':'reject_changes'}"), "stale_references"));
    assert_has(markdown_of("a.docx"), words);
}

TEST(a_label_in_doubt_is_listed) {
    const char *doubtful[] = {"see paragraph (b) of clause 1.1 of the Hire Act.", "see the Order, paragraph (b)."};
    for (size_t index = 0; index < COUNT(doubtful); index++) {
        generate_citing(doubtful[index]);
        assert_string_equal(text_at(edit("a.docx", RENUMBER), "stale_references/0/now"), "(c)");
        assert_has(markdown_of("a.docx"), doubtful[index]);
    }
    generate_citing("see paragraph (b) above.");
    Json *result = edit("a.docx", "{'op':'move','block':'oil;','after':'written'}");
    assert_string_equal(text_at(result, "stale_references/0/now"), "2.1(b)");
}

TEST(a_reference_into_another_work_is_left) {
    const char *others[] = {"see the pump`s documentation (section 1.1).", "as the user guide, in section 1.1, says."};
    for (size_t index = 0; index < COUNT(others); index++) {
        generate_citing(others[index]);
        assert_string_equal(text_at(edit("a.docx", RENUMBER), "stale_references/0/now"), "1.2");
        assert_has(markdown_of("a.docx"), "section 1.1");
    }
    generate_citing("see this user guide (section 1.1).");
    edit("a.docx", RENUMBER);
    assert_has(markdown_of("a.docx"), "section 1.2");
}

TEST(chinese_references_are_listed) {
    call("office_generate", "{'path':'a.docx','design':{'numbered_headings':true},"
                            "'markdown':'# 安装\\n\\n## 环境\\n\\n见第1章和1.1节，共1条。'}");
    Json *result = edit("a.docx", "{'op':'insert','at':'start','markdown':'# 前言'}");
    assert_string_equal(text_at(result, "stale_references/0/text"), "第1章");
    assert_string_equal(text_at(result, "stale_references/1/now"), "2.1");
    assert_null(at(result, "stale_references/2"));
}

TEST(a_bare_address_ends_at_chinese_punctuation) {
    generate("见 https://example.com/a，欢迎。 www.example.org。再见 <https://example.com/甲（乙）>");
    const char *links = read_part("a.docx", "word/_rels/document.xml.rels");
    assert_has(links, "\"https://example.com/a\"");
    assert_has(links, "\"http://www.example.org\"");
    assert_lacks(markdown_of("a.docx"), ")（乙）");
    assert_has(markdown_of("a.docx"), "，欢迎。");
}

TEST(a_new_chapter_starts_at_its_styles_outermost_level) {
    call("office_generate", "{'path':'a.docx','design':{'numbered_headings':true},"
                            "'markdown':'# Money\\n\\n## Fuel\\n\\n### Oil'}");
    patch_part("a.docx", "word/document.xml", "<w:pStyle w:val=\"Heading3\"/>",
               "<w:pStyle w:val=\"Heading2\"/><w:numPr><w:ilvl w:val=\"2\"/><w:numId w:val=\"1\"/></w:numPr>");
    edit("a.docx", "{'op':'insert','at':'end','markdown':'## Gas\\n\\n# Ending\\n\\n## Notice\\n\\n## Costs'}");
    assert_has(markdown_of("a.docx"), "## 1.1.2 Gas");
    assert_has(markdown_of("a.docx"), "## 2.1 Notice");
    assert_has(markdown_of("a.docx"), "## 2.2 Costs");
}

TEST(east_asian_references_follow_their_captions) {
    call("office_generate",
         "{'path':'a.docx','design':{'language':'ja-JP'},'markdown':'Table: 売上\\n\\n|a|\\n|-|\\n|b|\\n\\n"
         "表 1 に示す。\\n\\n結果を表１に、如表1所示，代表1人。'}");
    assert_has(markdown_of("a.docx"), "表 1: 売上");
    Json *result = edit("a.docx", "{'op':'insert','at':'start','markdown':'Table: 前\\n\\n|x|\\n|-|\\n|y|'}");
    assert_has(markdown_of("a.docx"), "表 2 に示す。");
    assert_has(markdown_of("a.docx"), "結果を表２に、如表2所示，代表1人。");
    assert_string_equal(text_at(result, "stale_references/0/text"), "表1");
    assert_null(at(result, "stale_references/1"));
}

TEST(a_first_caption_is_in_the_language_of_the_text) {
    const char *add = "{'op':'insert','at':'end','markdown':'Table: Umsatz\\n\\n|a|\\n|-|\\n|b|'}";
    call("office_generate", "{'path':'a.docx','design':{'language':'de-AT'},'markdown':'[LOT]\\n\\nGuten Tag.'}");
    edit("a.docx", "%s", add);
    assert_has(markdown_of("a.docx"), "] Tabelle 1: Umsatz");
    assert_lacks(read_part("a.docx", "word/document.xml"), "\"Table\"");
    make_document("b.docx", "<w:p><w:r><w:t>Hi</w:t></w:r><w:r><w:rPr><w:lang w:val='fr-FR'/></w:rPr><w:t>Bonjour à "
                            "tous.</w:t></w:r></w:p>");
    edit("b.docx", "%s", add);
    assert_has(markdown_of("b.docx"), "] Tableau 1: Umsatz");
}

TEST(a_new_caption_stands_where_the_others_do) {
    generate("Intro\\n\\nTable: Old\\n\\n|Aa|\\n|-|\\n|1|\\n\\nEnd");
    edit("a.docx", "{'op':'move','block':'Old','before':'End'},{'op':'format_paragraph','block':'Old','align':'right'},"
                   "{'op':'replace_text','find':': Old','with':' – Old'}");
    edit("a.docx", "{'op':'add_table','rows':[['Bb'],['2']],'caption':'Second'},"
                   "{'op':'insert','at':'end','markdown':'See [](#third).\\n\\n|Cc|\\n|-|\\n|3|\\n\\nTable: "
                   "Third\\n\\n|Dd|\\n|-|\\n|4|'}");
    const char *text = markdown_of("a.docx");
    assert_has(strstr(text, "|Bb|"), "Table 2 – Second");
    assert_has(strstr(text, "|Dd|"), "Table 3 – Third");
    assert_has(text, "See Table 3.");
    const char *xml = strstr(read_part("a.docx", "word/document.xml"), "Dd");
    assert_has(xml, "<w:jc w:val=\"right\"/>");
    assert_null(strstr(read_part("a.docx", "word/document.xml"), "</w:tbl><w:tbl>"));
}

TEST(a_new_figure_has_its_caption_above_like_the_others) {
    generate("Intro");
    edit("a.docx", "{'op':'add_diagram','type':'process','items':['Aa','Bb'],'caption':'Old'}");
    edit("a.docx", "{'op':'move','block':'Old','after':'Intro'},{'op':'insert','at':'end','markdown':'End'}");
    edit("a.docx", "{'op':'add_diagram','type':'process','items':['Cc','Dd'],'caption':'Second'}");
    assert_has(strstr(markdown_of("a.docx"), "Figure 2: Second"), "Cc");
}

TEST(a_number_with_letters_between_stops_follows_its_clause) {
    generate_citing("see clause 1.1.b, clause 1.1.z.4 and Section 1.1.It ends.");
    assert_null(at(edit("a.docx", RENUMBER), "stale_references"));
    assert_has(markdown_of("a.docx"), "see clause 1.2.c, clause 1.2.z.4 and Section 1.2.It ends.");
    edit("a.docx", "{'op':'link_references'}");
    assert_has(markdown_of("a.docx"), "see clause 1.2.c, clause 1.2.z.4 and");
    generate_citing("see clause 1.1.b.");
    fails("refused", "office_edit", "{'path':'a.docx','ops':[{'op':'delete','block':'oil;'}]}");
}

TEST(a_number_in_steps_follows_headings_that_each_have_a_list) {
    generate("# Top\\n\\nSee section 1.b.\\n\\n## First\\n\\n## Second");
    edit("a.docx", "{'op':'format_paragraph','block':'Top','list':'number'},"
                   "{'op':'format_paragraph','block':'First','through':'Second','list':'number','level':2}");
    assert_has(markdown_of("a.docx"), "b. Second");
    edit("a.docx", "{'op':'move','block':'Second','before':'First'}");
    assert_has(markdown_of("a.docx"), "See section 1.a.");
}

TEST(a_clause_after_a_standards_number_is_that_standards) {
    generate_citing("per SP 800-90A Section 11.3, NIST SP 800‐38D, Section 8.2 and RFC 793 section 1.1; for USD 500, "
                    "clause 1.1 holds.");
    assert_null(at(call("office_check", "{'path':'a.docx'}"), "findings/0"));
    edit("a.docx", RENUMBER);
    assert_has(markdown_of("a.docx"), "RFC 793 section 1.1; for USD 500, clause 1.2 holds.");
}

TEST(a_number_in_steps_is_not_linked_by_half) {
    generate_citing("see clause 1.1.b.");
    assert_string_equal(text_at(edit("a.docx", "{'op':'link_references'}"), "changes/0/left/0/text"), "clause 1.1.b");
    assert_null(at(call("office_check", "{'path':'a.docx'}"), "findings/0"));
    edit("a.docx", RENUMBER);
    assert_has(markdown_of("a.docx"), "see clause 1.2.c.");
}

int main(void) {
    const struct CMUnitTest tests[] = {CASE(a_number_in_steps_follows_headings_that_each_have_a_list),
                                       CASE(a_number_with_letters_between_stops_follows_its_clause),
                                       CASE(a_new_figure_has_its_caption_above_like_the_others),
                                       CASE(a_new_caption_stands_where_the_others_do),
                                       CASE(a_reference_into_another_work_is_left),
                                       CASE(a_label_follows_its_paragraph),
                                       CASE(a_label_in_doubt_is_listed),
                                       CASE(chinese_references_are_listed),
                                       CASE(a_bare_address_ends_at_chinese_punctuation),
                                       CASE(a_new_chapter_starts_at_its_styles_outermost_level),
                                       CASE(east_asian_references_follow_their_captions),
                                       CASE(a_first_caption_is_in_the_language_of_the_text),
                                       CASE(a_clause_after_a_standards_number_is_that_standards),
                                       CASE(a_number_in_steps_is_not_linked_by_half)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Chapters whose numbers are typed, or whose pages start with breaks set by hand. */
#include "support/test.h"

#define BODY "word/document.xml"
#define RUN(text) "<w:r><w:t xml:space='preserve'>" text "</w:t></w:r>"
#define P(text) "<w:p>" RUN(text) "</w:p>"
#define H(level, text) "<w:p><w:pPr><w:outlineLvl w:val='" #level "'/></w:pPr>" RUN(text) "</w:p>"
#define BREAK "<w:p><w:r><w:br w:type='page'/></w:r></w:p>"
#define RETYPE(old, new) "{'op':'replace_text','find':'" old "','with':'" new "'}"

static Json *change(bool is_tracked, const char *ops) {
    return call("office_edit", "{'path':'a.docx','track_changes':%s,'ops':[%s]}", is_tracked ? "true" : "false", ops);
}

TEST(a_reference_follows_a_number_that_is_retyped) {
    for (int is_tracked = 0; is_tracked < 2; is_tracked++) {
        make_document("a.docx", H(0, "3. Use") P("See section 4, section 4.1(a), chapter 6 and section 3.") P(
                                    "Also section 4 of the Act.") H(0, "4. Care") P("4.1 Wash it.") H(0, "Chapter 6"));
        Json *result = change(is_tracked, RETYPE("4. Care", "5. Care") "," RETYPE("4.1 Wash", "5.1 Wash") "," RETYPE(
                                              "Chapter 6", "Chapter 7"));
        assert_json(result, "stale_references/0/unless", "'it names another document'");
        change(false, "{'op':'accept_changes'}");
        assert_has(markdown_of("a.docx"), "See section 5, section 5.1(a), chapter 7 and section 3.");
        assert_has(markdown_of("a.docx"), "section 4 of the Act");

        make_document("a.docx", P("See section 1.") P("Then section 2.") H(0, "1 Use") H(0, "2 Care"));
        change(is_tracked, "{'op':'move','block':'Care','before':'Use'}," RETYPE("2 Care", "1 Care") "," RETYPE(
                               "1 Use", "2 Use") "," RETYPE("See section 1", "See section 2"));
        change(false, "{'op':'accept_changes'}");
        assert_has(markdown_of("a.docx"), "See section 2.");
        assert_has(markdown_of("a.docx"), "Then section 1.");
    }
    make_document("a.docx", P("See section 1.") H(0, "1. Use") H(0, "2. Care"));
    fails("refused", "office_edit", "{'path':'a.docx','ops':[{'op':'delete','block':'Use'}," RETYPE("2.", "1.") "]}");
    assert_json(change(false, "{'op':'delete','block':'Use'}"), "stale_references/0/now", "null");
}

/* The first letter of each text, with a bar wherever a page starts. */
static const char *pages(void) {
    BUFFER(sketch, fixture.ctx);
    for (const char *xml = read_part("a.docx", BODY); (xml = strchr(xml, '<')); xml++) {
        if (text_starts(xml, "<w:pageBreakBefore") || text_starts(xml, "<w:br "))
            buffer_put(&sketch, '|');
        else if (text_starts(xml, "<w:t>") || text_starts(xml, "<w:t "))
            buffer_put(&sketch, strchr(xml, '>')[1]);
    }
    return buffer_keep(&sketch, fixture.ctx);
}

TEST(chapters_keep_starting_their_pages) {
    static const char *const cases[][2] = {
        {"{'op':'insert','before':'Beta','markdown':'# New'}", "Aa|N|BbSsUu|Cc"},
        {"{'op':'insert','after_section':'Alpha','markdown':'# New\\n\\n# More'}", "Aa|N|M|BbSsUu|Cc"},
        {"{'op':'insert','at':'end','markdown':'# New'}", "Aa|BbSsUu|Cc|N"},
        {"{'op':'insert','at':'start','markdown':'# New'}", "N|Aa|BbSsUu|Cc"},
        {"{'op':'insert','at':'end','markdown':'# New'},{'op':'insert_break','before':'New'}", "Aa|BbSsUu|Cc|N"},
        {"{'op':'insert','after_section':'Beta','markdown':'## New'}", "Aa|BbSsUuN|Cc"},
        {"{'op':'insert','after_section':'Alpha','markdown':'more'}", "Aam|BbSsUu|Cc"},
        {"{'op':'move','block':'Under','section':true,'before':'Sub'}", "Aa|BbUuSs|Cc"},
        {"{'op':'move','block':'Coda','section':true,'after_section':'Alpha'}", "Aa|Cc|BbSsUu"},
        {"{'op':'move','block':'Coda','section':true,'before':'Beta'}", "Aa|Cc|BbSsUu"},
        {"{'op':'move','block':'Alpha','section':true,'after_section':'Beta'}", "BbSsUu|Aa|Cc"},
        {"{'op':'move','block':'Beta','section':true,'at':'end'}", "Aa|Cc|BbSsUu"},
        {"{'op':'delete','block':'Under','section':true}", "Aa|BbSs|Cc"},
        {"{'op':'delete','block':'Beta','section':true}", "Aa|Cc"},
        {"{'op':'delete','block':'Coda','section':true}", "Aa|BbSsUu"},
        {"{'op':'replace','block':'Under','section':true,'markdown':'## New'}", "Aa|BbSsN|Cc"},
        {"{'op':'replace','block':'Beta','section':true,'markdown':'# New'}", "Aa|N|Cc"}};
    for (size_t index = 0; index < 3 * COUNT(cases); index++) {
        size_t way = index % 3;
        make_document("a.docx", H(0, "Alpha") P("a1") BREAK H(0, "Beta") P("b1") H(1, "Sub") P("s1") H(1, "Under")
                                    P("u1") BREAK H(0, "Coda") P("c1"));
        change(way > 0, cases[index / 3][0]);
        change(false, way == 2 ? "{'op':'reject_changes'}" : "{'op':'accept_changes'}");
        assert_string_equal(pages(), way == 2 ? "Aa|BbSsUu|Cc" : cases[index / 3][1]);
    }
    make_document("a.docx", H(0, "Alpha") H(0, "Beta") BREAK H(0, "Coda") BREAK H(0, "Delta"));
    change(false, "{'op':'insert','at':'end','markdown':'# New'}");
    assert_string_equal(pages(), "AB|C|DN");
    change(false, "{'op':'insert','before':'Coda','markdown':'# More'}");
    assert_string_equal(pages(), "AB|M|C|DN");
    make_document("a.docx", H(0, "Alpha") "<w:p><w:pPr><w:sectPr/></w:pPr></w:p>" H(0, "Beta") BREAK H(0, "Coda"));
    change(false, "{'op':'insert','at':'end','markdown':'# New'}");
    assert_string_equal(pages(), "AB|C|N");
}

TEST(body_text_on_the_ninth_level_is_no_heading) {
    make_document("a.docx", H(0, "Top") H(8, "Plain words.") P("Deep"));
    edit("a.docx", "{'op':'define_style','name':'Ninth','outline_level':9,'bold':true},{'op':'format_paragraph','block'"
                   ":'Deep','style':'Ninth'}");
    assert_has(markdown_of("a.docx"), "] Plain words.");
    assert_has(markdown_of("a.docx"), "# Deep");
}

TEST(a_chapter_that_loses_the_head_of_its_section_still_starts_a_page) {
#define SECTION "<w:p><w:pPr><w:sectPr/></w:pPr></w:p>"
    const char *move = "{'op':'move','block':'Eel','section':true,'before':'Bee'}";
    for (int is_tracked = 0; is_tracked < 2; is_tracked++) {
        make_document("a.docx", H(0, "Ant") SECTION H(0, "Bee") SECTION H(0, "Cat") SECTION H(0, "Dog") H(0, "Eel")
                                    H(0, "Fox") SECTION H(0, "Gnu") "<w:sectPr/>");
        change(is_tracked, move);
        change(false, "{'op':'accept_changes'}");
        assert_string_equal(pages(), "AE|BCDFG");
    }
    make_document("a.docx", P("Cover") SECTION H(0, "Bee") H(0, "Dog") H(0, "Eel") H(0, "Fox") "<w:sectPr/>");
    change(false, move);
    assert_string_equal(pages(), "CEBDF");
}

TEST(a_quoted_heading_follows_its_number) {
    for (int is_tracked = 0; is_tracked < 2; is_tracked++) {
        make_document("a.docx", P("See “4. Care” and “4.1 ‘Hot’ wash”, not “4 apples” or “4. Careful”.")
                                    P("Also “4. Care” of the Guide.") H(0, "3. Use") H(0, "4. Care")
                                        H(1, "4.1. “Hot” wash (rare)"));
        Json *result = change(is_tracked, "{'op':'replace_text','regex':true,'find':'^4','with':'5'}");
        assert_json(result, "stale_references/0/unless", "'it names another document'");
        change(false, "{'op':'accept_changes'}");
        assert_has(markdown_of("a.docx"), "See “5. Care” and “5.1 ‘Hot’ wash”, not “4 apples” or “4. Careful”.");
        assert_null(at(call("office_check", "{'path':'a.docx'}"), "findings/0"));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {CASE(a_reference_follows_a_number_that_is_retyped),
                                       CASE(chapters_keep_starting_their_pages),
                                       CASE(body_text_on_the_ninth_level_is_no_heading),
                                       CASE(a_chapter_that_loses_the_head_of_its_section_still_starts_a_page),
                                       CASE(a_quoted_heading_follows_its_number)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

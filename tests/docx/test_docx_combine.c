/* Comments on moved text, and rows and columns that several reviewers deleted. */
#include "support/test.h"

#define BODY "word/document.xml"

static Json *tracked(const char *path, const char *author, const char *ops) {
    return call("office_edit", "{'path':'%s','track_changes':true,'author':'%s','ops':[%s]}", path, author, ops);
}

static void make_copies(const char *markdown) {
    call("office_generate", "{'path':'a.docx','markdown':'%s','overwrite':true}", markdown);
    write_file("b.docx", read_file("a.docx"));
}

static const char *settled(const char *ops) {
    call("office_edit", "{'path':'a.docx','out':'out.docx','overwrite':true,'ops':[%s]}", ops);
    return read_part("out.docx", BODY);
}

static size_t count_of(const char *text, const char *part) {
    size_t count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

static void assert_comment_on(const char *body, const char *words) {
    const char *start = strstr(body, "<w:commentRangeStart"), *end = strstr(body, "<w:commentRangeEnd");
    assert_true(start && end > start);
    const char *range = slice_copy(fixture.ctx, slice_between(start, end));
    assert_has(range, text_format(fixture.ctx, ">%s<", words));
    assert_int_equal(count_of(range, "</w:t>"), 1);
}

TEST(a_comment_keeps_to_words_that_another_moved) {
    const char *move = "{'op':'move','block':'Two','section':true,'before':'One'}",
               *comment = "{'op':'add_comment','find':'stands','text':'Why?'}";
    for (int way = 0; way < 3; way++) {
        make_copies("# One\\n\\nAlpha.\\n\\n# Two\\n\\nBeta stands here.\\n\\n# Three\\n\\nEnd.");
        tracked(way == 1 ? "b.docx" : "a.docx", "Al", move);
        tracked(way ? "a.docx" : "b.docx", "Bo", comment);
        if (way < 2)
            edit("a.docx", "{'op':'combine','path':'b.docx'}");
        assert_comment_on(settled("{'op':'accept_changes'}"), "stands");
        assert_comment_on(settled("{'op':'reject_changes'}"), "stands");
    }
    /* A bookmark that stayed at the old place does not hold the comment back. */
    patch_part("a.docx", BODY, "<w:t>Beta stands here.</w:t></w:r></w:moveFrom>",
               "<w:t>Beta stands here.</w:t></w:r></w:moveFrom><w:bookmarkStart w:id='900' "
               "w:name='_GoBack'/><w:bookmarkEnd w:id='900'/>");
    assert_comment_on(settled("{'op':'reject_changes'}"), "stands");
}

TEST(a_row_or_column_that_both_deleted_is_each_ones) {
    const char *deletions[] = {"{'op':'delete_rows','table':'Aa','at':2}",
                               "{'op':'delete_columns','table':'Aa','at':2}"};
    const char *gone[] = {"{'op':'accept_changes','author':'Bo'},{'op':'reject_changes'}",
                          "{'op':'accept_changes','author':'Al'},{'op':'reject_changes'}",
                          "{'op':'reject_changes','author':'Al'},{'op':'accept_changes','author':'Bo'}",
                          "{'op':'reject_changes','author':'Bo'},{'op':'accept_changes','author':'Al'}"};
    const char *kept[] = {"{'op':'reject_changes'}",
                          "{'op':'reject_changes','author':'Al'},{'op':'reject_changes','author':'Bo'}",
                          "{'op':'reject_changes','author':'Bo'},{'op':'reject_changes','author':'Al'}"};
    for (size_t kind = 0; kind < COUNT(deletions); kind++) {
        make_copies("|Aa|Bb|Cc|\\n|-|-|-|\\n|d|Middle||\\n|g|h|i|\\n\\nEnd.");
        tracked("a.docx", "Al", deletions[kind]);
        tracked("b.docx", "Bo", deletions[kind]);
        edit("a.docx", "{'op':'combine','path':'b.docx'}");
        for (size_t index = 0; index < COUNT(gone); index++) {
            const char *body = settled(gone[index]);
            assert_int_equal(count_of(body, "</w:tc>"), 6);
            assert_int_equal(count_of(body, "<w:gridCol"), kind ? 2 : 3);
            assert_lacks(body, "w:author");
        }
        for (size_t index = 0; index < COUNT(kept); index++) {
            const char *body = settled(kept[index]);
            assert_int_equal(count_of(body, "</w:tc>"), 9);
            assert_int_equal(count_of(body, "<w:gridCol"), 3);
            assert_has(body, "<w:t>Middle");
            assert_lacks(body, "w:author");
        }
    }
    /* A row and a column that cross are two changes. */
    make_copies("|Aa|Bb|Cc|\\n|-|-|-|\\n|d|e|f|\\n|g|h|i|\\n\\nEnd.");
    tracked("a.docx", "Al", deletions[0]);
    tracked("b.docx", "Bo", deletions[1]);
    edit("a.docx", "{'op':'combine','path':'b.docx'}");
    assert_int_equal(count_of(settled(gone[2]), "</w:tc>"), 6);
    assert_int_equal(count_of(settled(gone[3]), "</w:tc>"), 6);
}

TEST(a_change_to_a_change_joins_no_figures) {
    make_copies("Pay 10 now.\\n\\nEnd.");
    tracked("a.docx", "Al", "{'op':'replace_text','find':'10','with':'20'}");
    tracked("a.docx", "Bo", "{'op':'replace_text','find':'20','with':'30'}");
    const char *cases[][2] = {
        {"{'op':'reject_changes','author':'Al'},{'op':'accept_changes','author':'Bo'}", "Pay 30 now."},
        {"{'op':'accept_changes','author':'Bo'},{'op':'reject_changes'}", "Pay 30 now."},
        {"{'op':'reject_changes','author':'Al'},{'op':'reject_changes','author':'Bo'}", "Pay 10 now."},
        {"{'op':'reject_changes','author':'Bo'},{'op':'accept_changes'}", "Pay 20 now."},
        {"{'op':'reject_changes','in':'Pay'}", "Pay 10 now."},
        {"{'op':'reject_changes','author':'Al'}", "Pay {--10--}{++30++}{>>Bo<<} now."}};
    for (size_t index = 0; index < COUNT(cases); index++) {
        settled(cases[index][0]);
        assert_has(markdown_of("out.docx"), cases[index][1]);
    }
    make_copies("Pay 10 now.\\n\\nEnd.");
    tracked("a.docx", "Al", "{'op':'replace_text','find':'10','with':'20 euros'}");
    tracked("a.docx", "Bo", "{'op':'replace_text','find':'20','with':'30'}");
    fails("refused", "office_edit", "{'path':'a.docx','ops':[{'op':'reject_changes','author':'Al'}]}");
    settled(cases[2][0]);
    assert_has(markdown_of("out.docx"), "Pay 10 now.");
}

TEST(a_paragraph_that_goes_leaves_no_words_of_another) {
    make_copies("Pay 10 now.\\n\\nMiddle.\\n\\nEnd.");
    tracked("a.docx", "Al", "{'op':'replace_text','find':'10','with':'20'}");
    tracked("a.docx", "Bo", "{'op':'delete','block':'Pay'}");
    assert_lacks(settled("{'op':'accept_changes','author':'Bo'},{'op':'reject_changes'}"), ">10<");
    assert_lacks(settled("{'op':'reject_changes','author':'Al'},{'op':'accept_changes'}"), ">10<");
    settled("{'op':'reject_changes','author':'Bo'}");
    assert_has(markdown_of("out.docx"), "Pay {--10--}{++20++}{>>Al<<} now.");
    settled("{'op':'reject_changes'}");
    assert_has(markdown_of("out.docx"), "Pay 10 now.");
}

TEST(a_change_in_moved_text_is_not_rejected_in_vain) {
    make_copies("Pay 10 now.\\n\\nMiddle.\\n\\nEnd.");
    tracked("a.docx", "Al", "{'op':'replace_text','find':'10','with':'20'}");
    tracked("a.docx", "Bo", "{'op':'move','block':'Pay','after':'Middle'}");
    fails("refused", "office_edit", "{'path':'a.docx','ops':[{'op':'reject_changes','author':'Al'}]}");
    fails("refused", "office_edit",
          "{'path':'a.docx','ops':[{'op':'accept_changes','author':'Bo'},{'op':'reject_changes'}]}");
    assert_lacks(settled("{'op':'accept_changes','author':'Bo'}"), ">10<");
    settled("{'op':'reject_changes','author':'Al'},{'op':'reject_changes','author':'Bo'}");
    assert_has(markdown_of("out.docx"), "] Pay 10 now.");
}

TEST(a_block_added_in_what_the_other_cut_is_a_collision) {
    static const struct {
        const char *after, *markdown;
        bool collides;
    } cases[] = {{"Beta", "New.", true},
                 {"Gamma", "New.", true},
                 {"Beta", "# New.", true},
                 {"Gamma", "# New.", false},
                 {"Alpha", "New.", false}};
    for (size_t index = 0; index < 2 * COUNT(cases); index++) {
        make_copies("# One\\n\\nAlpha.\\n\\n# Two\\n\\nBeta.\\n\\nGamma.\\n\\n# Three\\n\\nEnd.");
        tracked(index % 2 ? "a.docx" : "b.docx", "Al", "{'op':'delete','block':'Two','section':true}");
        tracked(index % 2 ? "b.docx" : "a.docx", "Bo",
                text_format(fixture.ctx, "{'op':'insert','after':'%s','markdown':'%s'}", cases[index / 2].after,
                            cases[index / 2].markdown));
        Json *result = edit("a.docx", "{'op':'combine','path':'b.docx'}");
        if (cases[index / 2].collides)
            assert_string_equal(text_at(result, "changes/0/collisions/0/text"), "New.");
        else
            assert_null(at(result, "changes/0/collisions"));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(a_change_in_moved_text_is_not_rejected_in_vain), CASE(a_paragraph_that_goes_leaves_no_words_of_another),
        CASE(a_change_to_a_change_joins_no_figures),          CASE(a_row_or_column_that_both_deleted_is_each_ones),
        CASE(a_comment_keeps_to_words_that_another_moved),    CASE(a_block_added_in_what_the_other_cut_is_a_collision)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

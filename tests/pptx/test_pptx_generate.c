/* Making decks: layouts, fitting, Markdown and templates. */
#include "pptx/deck_support.h"

TEST(the_layout_follows_from_the_content) {
    static const char *const layouts[] = {"Title Slide", "Section Header", "Title and Content",
                                          "Two Content", "Comparison",     "Picture with Text",
                                          "Big Numbers", "Table",          "Chart",
                                          "Quote"};
    write_png("p.png", 40, 30);
    Json *result = deck("{'title':'a','subtitle':'b'},{'title':'a'},{'title':'a','bullets':['b']},{'columns':[{'text':'"
                        "a'},{'text':'b'}]},{'columns':[{'heading':'h','text':'a'},{'heading':'i','text':'b'}]},{'"
                        "image':'p.png','text':'a'},{'numbers':[{'value':1}],'text':'a'},{'table':[['a']]},{'chart':{'"
                        "categories':['a'],'series':[{'values':[1]}]}},{'quote':'a','attribution':'b'}");
    const Json *content = content_of("a.pptx");
    for (size_t index = 0; index < COUNT(layouts); index++)
        assert_string_equal(text_at(content, text_format(fixture.ctx, "slides/%zu/layout", index)), layouts[index]);
    assert_string_equal(warnings_of(result), "");
    assert_lacks(markdown_of("a.pptx"), "(empty");
}

TEST(a_mistake_names_its_slide_and_writes_nothing) {
    assert_has(text_at(fails("invalid_argument", "office_generate", "{'path':'a.pptx','slides':[{},{'bulets':['a']}]}"),
                       "error"),
               "slides[1].bulets");
    assert_has(
        text_at(fails("not_found", "office_generate", "{'path':'a.pptx','slides':[{'layout':'Tabel'}]}"), "error/hint"),
        "Table");
    fails("not_found", "office_generate", "{'path':'a.pptx','slides':[{'text':'[a](#2)'}]}");
    assert_false(file_exists("a.pptx"));
}

TEST(text_is_shrunk_to_the_floor_and_then_reported) {
    assert_string_equal(warnings_of(deck(quoted("{'text':'%s'}", repeated("several words ", 150)))), "");
    assert_has(read_part("a.pptx", SLIDE_1), "<a:defRPr sz='1");
    assert_has(warnings_of(deck(quoted("{'text':'%s'}", repeated("several words ", 400)))), "floor of 14 pt");
    assert_lacks(warnings_of(deck(quoted("{'min_font_size':6,'text':'%s'}", repeated("several words ", 400)))),
                 "text_overflow");
}

TEST(wide_letters_take_more_room_than_narrow_ones) {
    assert_string_equal(warnings_of(deck(quoted("{'title':'%s'}", repeated("ill ", 30)))), "");
    assert_lacks(read_part("a.pptx", SLIDE_1), "sz=");
    deck(quoted("{'title':'%s'}", repeated("WMW ", 30)));
    assert_has(read_part("a.pptx", SLIDE_1), "sz=");
}

TEST(long_lists_and_tables_continue_and_lose_nothing) {
    for (int round = 0; round < 4; round++) {
        size_t count = 25 + random_below(60);
        assert_has(warnings_of(deck(quoted("{'title':'T','bullets':[%s'1. last']},{'table':[['Head']%s]}",
                                           repeated("'1. item',", count), repeated(",['cell']", count)))),
                   "continued");
        const char *text = markdown_of("a.pptx");
        assert_int_equal(occurrences(text, "item"), count);
        assert_int_equal(occurrences(text, "|cell|"), count);
        assert_int_equal(occurrences(text, "|Head|"), occurrences(text, "(Table)"));
        assert_has(text, text_format(fixture.ctx, "%zu. last", count + 1));
        assert_has(text, "# T (continued)");
    }
}

TEST(marks_format_text_and_all_else_stays_text) {
    deck("{'title':'1. <a> & b_c_ 2*3*4','bullets':['**b** and *i* [go](https://example.com/a b)',['deep']]}");
    assert_has(markdown_of("a.pptx"), "# 1. <a> & b_c_ 2\\*3\\*4\n");
    assert_has(markdown_of("a.pptx"), "- **b** and *i* [go](https://example.com/a%20b)\n  - deep");
    assert_has(read_part("a.pptx", SLIDE_1), "<a:rPr b='1'/><a:t>b</a:t>");
}

TEST(markdown_becomes_columns_tables_quotes_and_notes) {
    call("office_generate", "{'path':'a.pptx','markdown':'# Deck\\nSub\\n# Two\\n## L\\n- a\\n## R\\n- b\\n\\n<!-- say "
                            "-->\\n# T\\n|a|\\n|-|\\n|1|\\n# Q\\n> Wise.\\n>\\n> — Me'}");
    const char *text = markdown_of("a.pptx");
    assert_has(text, "Slide 1 (Title Slide)");
    assert_has(text, "Slide 2 (Comparison)");
    assert_has(text, "Notes: say");
    assert_has(text, "Slide 3 (Table)");
    assert_has(text, "Slide 4 (Quote)");
}

static double left_of(int slide, const char *text) {
    EACH_JSON (shape, at(content_of("a.pptx"), text_format(fixture.ctx, "slides/%d/shapes", slide - 1)))
        if (strstr(json_print(fixture.ctx, shape), text))
            return json_number(shape, "x", -1);
    fail_msg("slide %d has no %s", slide, text);
    return -1;
}

TEST(markdown_keeps_text_and_tables_in_their_order) {
    call("office_generate",
         "{'path':'a.pptx','markdown':'# T\\nIntro.\\n\\nBase:\\n\\n|one|\\n|-|\\n|1|\\n\\nWorst:\\n\\n"
         "|two|\\n|-|\\n|2|\\n\\nClosing.\\n# U\\n|three|\\n|-|\\n|3|\\n## Left\\na\\n## Right\\nb'}");
    assert_true(left_of(1, "Intro.") < left_of(1, "Base:"));
    assert_true(left_of(1, "Base:") == left_of(1, "\"one\""));
    assert_true(left_of(1, "Base:") < left_of(1, "Worst:"));
    assert_true(left_of(1, "Worst:") == left_of(1, "\"two\""));
    assert_true(left_of(1, "Worst:") < left_of(1, "Closing."));
    assert_true(left_of(2, "\"three\"") < left_of(2, "Left"));
}

TEST(a_row_with_more_cells_than_its_head_is_refused) {
    static const char *const paths[] = {"a.pptx", "a.docx"};
    for (size_t index = 0; index < COUNT(paths); index++) {
        const Json *result =
            fails("invalid_argument", "office_generate",
                  "{'path':'%s','markdown':'# T\\r\\n|a|b|\\r\\n|-|-|\\r\\n|1|2|\\r\\n|Bolt|M4|0.12|'}", paths[index]);
        assert_has(text_at(result, "error/message"), "|Bolt|M4|0.12|");
        call("office_generate", "{'path':'%s','markdown':'> |a|b|\\n> |-|-|\\n> |1\\\\|2|3| |\\n> 4|5\\n> ||6|'}",
             paths[index]);
    }
}

TEST(a_template_gives_its_design_and_loses_its_slides) {
    call("office_generate",
         "{'path':'t.pptx','design':{'colors':{'accent1':'#123456'}},'slides':[{'title':'old','section':'S'}]}");
    call("office_generate", "{'path':'a.pptx','template':'t.pptx','design':{'footer':'F'},'slides':[{'layout':'"
                            "comparison','placeholders':{'3':'new'}}]}");
    assert_lacks(markdown_of("a.pptx"), "old");
    assert_json(shape_named(1, "Right Heading"), "text", "'new'");
    assert_json(shape_named(1, "Footer"), "text", "'F'");
    assert_has(read_part("a.pptx", "ppt/theme/theme1.xml"), "123456");
    assert_has(text_at(call("office_parse", "{'path':'a.pptx','view':'outline'}"), "content/layouts"),
               "body idx=3 at 498,118");
}

TEST(front_matter_makes_the_title_slide) {
    call("office_generate", "{'path':'a.pptx','markdown':'---\\ntitle: Plan\\nauthor: Ines\\n---\\n# Costs\\n- low'}");
    const Json *content = content_of("a.pptx");
    assert_int_equal(json_count(json_get(content, "slides")), 2);
    assert_string_equal(text_at(content, "slides/0/layout"), "Title Slide");
    assert_has(markdown_of("a.pptx"), "Ines");
    assert_lacks(markdown_of("a.pptx"), "author:");
}

TEST(the_command_line_drops_none_of_its_sources) {
    write_file("one.md", slice_of("# One"));
    write_file("list.json", slice_of("[{\"title\":\"Three\"}]"));
    const char *one = full_path("one.md"), *slide = "{\"slides\":[{\"title\":\"Two\"}]}";
    assert_has(run_program(NULL, (const char *[]){"new", "a.pptx", one, one, NULL}).errors, "several are given");
    assert_has(run_program(NULL, (const char *[]){"new", "a.pptx", full_path("list.json"), NULL}).errors,
               "no JSON object");
    assert_int_equal(run_program(NULL, (const char *[]){"new", "a.pptx", slide, slide, NULL}).status, 0);
    assert_int_equal(json_count(json_get(content_of("a.pptx"), "slides")), 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {CASE(the_layout_follows_from_the_content),
                                       CASE(front_matter_makes_the_title_slide),
                                       CASE(the_command_line_drops_none_of_its_sources),
                                       CASE(a_mistake_names_its_slide_and_writes_nothing),
                                       CASE(text_is_shrunk_to_the_floor_and_then_reported),
                                       CASE(wide_letters_take_more_room_than_narrow_ones),
                                       CASE(long_lists_and_tables_continue_and_lose_nothing),
                                       CASE(marks_format_text_and_all_else_stays_text),
                                       CASE(markdown_becomes_columns_tables_quotes_and_notes),
                                       CASE(markdown_keeps_text_and_tables_in_their_order),
                                       CASE(a_row_with_more_cells_than_its_head_is_refused),
                                       CASE(a_template_gives_its_design_and_loses_its_slides)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

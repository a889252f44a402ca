/* A table that continues over several slides, when its parts are copied or changed. */
#include "pptx/deck_support.h"

#define NEW_ROWS "'rows':[['Name','Pay'],['New',1]]"

static void long_table(void) {
    const char *rows = "['Name','Pay']";
    for (int row = 1; row <= 30; row++)
        rows = quoted("%s,['P%d',%d]", rows, row, 7000 + row);
    deck(quoted("{'title':'List','heading':'In EUR','source':'Ledger','table':[%s]}", rows));
    assert_has(markdown_of("a.pptx"), "Slide 3");
}

static void assert_each_row(size_t times) {
    const char *text = markdown_of("a.pptx");
    for (int row = 1; row <= 30; row++)
        assert_int_equal(occurrences(text, quoted("|P%d|", row)), times);
}

TEST(a_copy_does_not_take_the_rows_of_its_original) {
    static const char *const copies[] = {
        "{'op':'duplicate_slide','slide':1},{'op':'set_table','slide':2,",
        "{'op':'copy_slides','from':'a.pptx','slides':1,'at':1},{'op':'set_table','slide':1,",
        "{'op':'copy_slides','from':'a.pptx','at':1},{'op':'set_table','slide':1,"};
    for (size_t index = 0; index < COUNT(copies); index++) {
        long_table();
        edit("a.pptx", "%s" NEW_ROWS "}", copies[index]);
        assert_each_row(1);
    }
}

TEST(new_rows_spare_a_copy_and_leave_no_empty_slide) {
    long_table();
    edit("a.pptx", "{'op':'duplicate_slide','slide':2},{'op':'set_table','slide':1," NEW_ROWS "}");
    assert_has(markdown_of("a.pptx"), "|P15|");
    assert_lacks(markdown_of("a.pptx"), "Slide 3");
}

TEST(a_column_is_not_left_on_later_slides) {
    long_table();
    fails("refused", "office_edit", "{'path':'a.pptx','ops':[{'op':'set_table','slide':1,'delete_columns':{'at':2}}]}");
    edit("a.pptx", "{'op':'set_table','slide':1,'delete_columns':{'at':2},'continue':true}");
    assert_lacks(markdown_of("a.pptx"), "|70");
    assert_each_row(1);
    long_table();
    edit("a.pptx", "{'op':'set_table','slide':1,'delete_columns':{'at':2},'continue':false}");
    assert_lacks(markdown_of("a.pptx"), "7001");
    assert_has(markdown_of("a.pptx"), "7030");
}

TEST(parts_that_have_come_to_differ_keep_their_rows) {
    static const char *const changes[] = {"'slide':1,'insert_columns':{}", "'slide':2,'delete_rows':{'at':1}"};
    for (size_t index = 0; index < COUNT(changes); index++) {
        long_table();
        edit("a.pptx", "{'op':'set_table',%s},{'op':'set_table','slide':1,'insert_rows':{'count':12}}", changes[index]);
        assert_each_row(1);
    }
}

/* As PowerPoint does it: the copy comes after its original, and has the same links. */
static void copy_by_hand(int slide) {
    const char *original = read_part("a.pptx", quoted("ppt/slides/slide%d.xml", slide));
    edit("a.pptx", "{'op':'duplicate_slide','slide':%d}", slide);
    const char *name = "ppt/slides/slide4.xml", *from = strstr(original, "<q:link"),
               *own = strstr(read_part("a.pptx", name), "<q:link");
    patch_part("a.pptx", name, slice_copy(fixture.ctx, slice_between(own, strstr(own, "</p:ext>"))),
               slice_copy(fixture.ctx, slice_between(from, strstr(from, "</p:ext>"))));
}

TEST(a_copy_from_powerpoint_is_told_from_its_original) {
    long_table();
    copy_by_hand(1);
    edit("a.pptx", "{'op':'set_table','slide':2," NEW_ROWS "}");
    assert_each_row(1);
    long_table();
    copy_by_hand(1);
    edit("a.pptx", "{'op':'move_slide','slide':2,'to':1},{'op':'set_table','slide':1," NEW_ROWS "}");
    assert_each_row(1);
    long_table();
    copy_by_hand(2);
    for (int round = 0; round < 2; round++)
        edit("a.pptx", "{'op':'set_table','slide':1," NEW_ROWS "}");
    assert_has(markdown_of("a.pptx"), "|P15|");
    assert_lacks(markdown_of("a.pptx"), "|P30|");
}

TEST(a_copy_that_has_lost_its_original_takes_its_place) {
    long_table();
    copy_by_hand(1);
    edit("a.pptx", "{'op':'delete_slide','slide':1},{'op':'set_table','slide':1," NEW_ROWS "}");
    assert_lacks(markdown_of("a.pptx"), "|P30|");
}

TEST(a_copy_that_cannot_be_told_is_refused) {
    long_table();
    copy_by_hand(1);
    patch_part("a.pptx", "ppt/presentation.xml", "<p:sldId id=\"256\"", "<p:sldId id=\"900\"");
    for (int slide = 1; slide <= 2; slide++)
        fails("refused", "office_edit", "{'path':'a.pptx','ops':[{'op':'set_table','slide':%d," NEW_ROWS "}]}", slide);
}

TEST(added_rows_do_not_run_off_the_slide) {
    long_table();
    assert_lacks(warnings_of(edit("a.pptx", "{'op':'set_table','slide':2,'insert_rows':{'at':2,'count':20}}")),
                 "off_slide");
    assert_each_row(1);
    assert_lacks(markdown_of("a.pptx"), "(continued) (continued)");
    fails("refused", "office_edit",
          "{'path':'a.pptx','ops':[{'op':'set_table','slide':1,'insert_rows':{'count':30},'continue':false}]}");
    edit("a.pptx", "{'op':'set_table','slide':1," NEW_ROWS "}");
    assert_lacks(markdown_of("a.pptx"), "Slide 2");

    deck("{'title':'List'}");
    const char *rows = repeated(",['P',1]", 40);
    fails("refused", "office_edit",
          "{'path':'a.pptx','ops':[{'op':'add_table','slide':1,'y':480,'rows':[['a','b']%s]}]}", rows);
    assert_lacks(warnings_of(edit("a.pptx", "{'op':'add_table','slide':1,'rows':[['a','b']%s]}", rows)), "off_slide");
    assert_has(markdown_of("a.pptx"), "Slide 3");
    assert_int_equal(occurrences(markdown_of("a.pptx"), "|P|"), 40);
}

TEST(a_table_that_was_off_its_slide_can_still_be_edited) {
    deck(quoted("{'title':'List','table':[['a','b']%s]}", repeated(",['P',1]", 6)));
    edit("a.pptx", "{'op':'set_shape','slide':1,'shape':3,'y':450}");
    edit("a.pptx", "{'op':'set_table','slide':1,'cells':{'B2':5},'continue':false}");
}

TEST(a_table_in_markdown_stays_after_long_text) {
    const char *prose = repeated(quoted("%s\\n\\n", repeated("Some words. ", 20)), 14);
    Json *result = call("office_generate",
                        "{'path':'a.pptx','overwrite':true,'markdown':'# Spec\\n\\n%sEarlier.\\n\\n### Costs\\n\\n"
                        "See below.\\n\\n|Item|Cost|\\n|-|-|\\n|Pump|7|\\n\\n%sBetween.\\n\\nThen.\\n\\n"
                        "|Item|Cost|\\n|-|-|\\n|Hose|2|\\n\\n# End\\n\\nDone.'}",
                        prose, prose);
    assert_has(warnings_of(result), "Slide 1 did not hold");
    const char *text = markdown_of("a.pptx"), *slide = strstr(strstr(text, "Earlier."), "## Slide");
    assert_non_null(slide);
    const char *own = slice_copy(fixture.ctx, (Slice){slide, (size_t)(strstr(slide + 1, "## Slide") - slide)});
    assert_has(own, "Spec (continued)");
    assert_has(own, "Costs");
    assert_has(own, "See below.");
    assert_has(own, "|Pump|");
    assert_has(strstr(text, "Between."), "|Hose|");
    assert_int_equal(occurrences(text, "Some words."), 2 * 14 * 20);
}

TEST(a_label_that_does_not_wrap_widens_with_a_new_design) {
    static const char *const moves[] = {"{'op':'apply_template','path':'wide.pptx'}",
                                        "{'op':'copy_slides','from':'label.pptx'}"};
    for (size_t index = 0; index < COUNT(moves); index++) {
        call("office_generate", "{'path':'wide.pptx','overwrite':true,'design':{'body_font':'Courier New'}}");
        deck("{'title':'Plan'}");
        edit("a.pptx", "{'op':'add_shape','slide':1,'name':'Label','text':'illicit little list','font_size':20,"
                       "'x':100,'y':20,'width':150},{'op':'edit_xml','part':'" SLIDE_1 "','xpath':"
                       "'//a:bodyPr[a:spAutoFit]','action':'set','attribute':'wrap','value':'none'}");
        if (index) {
            call("office_edit",
                 "{'path':'a.pptx','out':'label.pptx','ops':[{'op':'set_slide','slide':1,'notes':'n'}]}");
            edit("a.pptx",
                 "{'op':'delete_shape','slide':1,'shape':'Label'},{'op':'set_theme','body_font':'Courier New'}");
        }
        edit("a.pptx", "%s", moves[index]);
        assert_true(json_number(shape_named((int)index + 1, "Label"), "width", 0) > 19 * 12);
    }
}

TEST(a_copied_table_is_refitted_to_a_wider_font) {
    call("office_generate",
         "{'path':'list.pptx','overwrite':true,'slides':[{'title':'List','layout':'title_only'}],'ops':[{'op':'add_"
         "table',"
         "'slide':1,'x':60,'y':110,'width':420,'font_size':16,'rows':[['Item','Use']%s]}]}",
         repeated(",['A little list of its fillings','It fills till it is still full']", 11));
    call("office_generate", "{'path':'a.pptx','overwrite':true,'design':{'body_font':'Courier New'}}");
    assert_lacks(warnings_of(edit("a.pptx", "{'op':'copy_slides','from':'list.pptx'}")), "off_slide");
    assert_int_equal(occurrences(markdown_of("a.pptx"), "fillings"), 11);
}

TEST(many_tables_under_one_heading_go_on_in_order) {
    static const char *const leads[] = {"", "Case %d:", "Words about case %d.", "### Case %d"};
    for (size_t index = 0; index < COUNT(leads); index++) {
        BUFFER(source, fixture.ctx);
        for (int number = 1; number <= 9; number++)
            buffer_format(&source, "%.*s%s\\n\\n|T%d|\\n|-|\\n|x|\\n\\n", (int)strcspn(leads[index], "%"), leads[index],
                          index ? quoted("%d%s", number, strchr(leads[index], '%') + 2) : "", number);
        call("office_generate", "{'path':'a.pptx','overwrite':true,'markdown':'# All\\n\\n%s# End\\n\\nDone.'}",
             buffer_text(&source));
        const char *text = markdown_of("a.pptx"), *rest = text;
        assert_has(text, "All (continued)");
        for (int number = 1; number <= 9; number++) {
            const char *table = strstr(rest, quoted("|T%d|", number)), *lead = strstr(text, quoted("ase %d", number));
            assert_non_null(rest = table);
            assert_int_equal(occurrences(text, quoted("ase %d", number)), index > 0);
            /* A label stays on the slide of its table. */
            if (index % 2)
                assert_ptr_equal(strstr(lead, "## Slide"), strstr(table, "## Slide"));
        }
    }
    fails("invalid_argument", "office_generate",
          "{'path':'b.pptx','markdown':'# All\\n~~~slide\\n{\\\"continue\\\":false}\\n~~~\\n%s'}",
          repeated("|T|\\n|-|\\n|x|\\n\\n", 7));
}

TEST(a_refresh_says_which_slides_a_shorter_table_has_left) {
    const char *rows = "['Name','Pay']";
    for (int row = 1; row <= 30; row++)
        rows = quoted("%s,['P%d',%d]", rows, row, 7000 + row);
    call("office_generate", "{'path':'pay.xlsx','sheets':[{'name':'S','rows':[%s]}]}", rows);
    deck("{'title':'List','table':{'from':{'path':'pay.xlsx'}}}");
    edit("a.pptx", "{'op':'set_slide','slide':3,'notes':'Pause'}");
    edit("pay.xlsx", "{'op':'delete_rows','at':4,'count':27}");
    const char *said = warnings_of(call("office_edit", "{'path':'a.pptx','ops':[{'op':'refresh_data'}]}"));
    assert_has(said, "1 slide(s) that continued it went");
    assert_has(said, "no longer reaches slide 2, which stays");
}

TEST(a_heading_that_runs_over_the_next_rows_headings_repeats_with_them) {
    const char *rows = "['Metal','Unit','Year','Summary'],[null,null,null,'mean','median','max']";
    for (int row = 1; row <= 20; row++)
        rows = quoted("%s,['M%d','kg',2020,%d.5,%d.25,%d]", rows, row, row, row, 90 + row * row);
    call("office_generate", "{'path':'m.xlsx','sheets':[{'name':'S','rows':[%s]}]}", rows);
    deck("{'title':'List','table':{'from':{'path':'m.xlsx'}}}");
    const char *text = markdown_of("a.pptx");
    assert_has(text, "Slide 2");
    assert_int_equal(occurrences(text, "median"), occurrences(text, "Summary"));
    deck("{'title':'Chart','chart':{'from':{'path':'m.xlsx'}}}");
    assert_has(markdown_of("a.pptx"), "Summary median");
}

int main(void) {
    const struct CMUnitTest tests[] = {CASE(many_tables_under_one_heading_go_on_in_order),
                                       CASE(a_copied_table_is_refitted_to_a_wider_font),
                                       CASE(a_table_in_markdown_stays_after_long_text),
                                       CASE(a_label_that_does_not_wrap_widens_with_a_new_design),
                                       CASE(a_copy_from_powerpoint_is_told_from_its_original),
                                       CASE(a_copy_that_has_lost_its_original_takes_its_place),
                                       CASE(a_copy_that_cannot_be_told_is_refused),
                                       CASE(added_rows_do_not_run_off_the_slide),
                                       CASE(a_table_that_was_off_its_slide_can_still_be_edited),
                                       CASE(a_copy_does_not_take_the_rows_of_its_original),
                                       CASE(new_rows_spare_a_copy_and_leave_no_empty_slide),
                                       CASE(a_column_is_not_left_on_later_slides),
                                       CASE(parts_that_have_come_to_differ_keep_their_rows),
                                       CASE(a_refresh_says_which_slides_a_shorter_table_has_left),
                                       CASE(a_heading_that_runs_over_the_next_rows_headings_repeats_with_them)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

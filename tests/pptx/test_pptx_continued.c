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

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(a_copy_does_not_take_the_rows_of_its_original), CASE(new_rows_spare_a_copy_and_leave_no_empty_slide),
        CASE(a_column_is_not_left_on_later_slides), CASE(parts_that_have_come_to_differ_keep_their_rows)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

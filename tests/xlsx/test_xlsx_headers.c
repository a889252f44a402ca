/* Which column a header or a letter names. */
#include "support/test.h"

static void make_funds(void) {
    call("office_generate", "{'path':'a.xlsx','sheets':[{'name':'Funds','formats':{'Growth':'0.0'},"
                            "'rows':[['North','Growth','South','Growth','growth'],['a',1,'c',4,5],['b',2,'d',3,6]]}]}");
}

TEST(a_header_that_several_columns_have_is_refused) {
    static const char *const ops[] = {
        "'append_rows','rows':[{'South':'e','Growth':9}]", "'sort_range','range':'A1:E3','by':['Growth']",
        "'remove_duplicates','range':'A1:E3','columns':['Growth']", "'set_filter','show':{'Growth':{'min':2}}"};
    make_funds();
    for (size_t index = 0; index < COUNT(ops); index++)
        assert_has(text_at(fails("invalid_argument", "office_edit", "{'path':'a.xlsx','ops':[{'op':%s}]}", ops[index]),
                           "error/message"),
                   "2 columns, in B1, D1");
}

TEST(a_letter_or_the_letter_case_tells_such_columns_apart_and_a_format_goes_to_all) {
    make_funds();
    edit("a.xlsx", "{'op':'append_rows','rows':[{'South':'e','D':9,'growth':8}]}");
    assert_has(markdown_of("a.xlsx"), "|3|b|2.0|d|3.0|6|\n|4|||e|9.0|8|");
}

TEST(a_record_is_no_header) {
    call("office_generate", "{'path':'a.xlsx','sheets':[{'name':'Marks','header':0,'rows':[['B',1],['A',2]]}]}");
    edit("a.xlsx", "{'op':'sort_range','range':'A1:B2','header':false,'by':['B']}");
    assert_has(markdown_of("a.xlsx"), "|1|B|1|\n|2|A|2|");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(a_header_that_several_columns_have_is_refused),
        CASE(a_letter_or_the_letter_case_tells_such_columns_apart_and_a_format_goes_to_all),
        CASE(a_record_is_no_header)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

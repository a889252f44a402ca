/* Hidden rows, when only a list's columns shift. */
#include "support/test.h"

#define FILTER "{'op':'set_filter','range':'A1:B6','show':{'Kind':['x']}}"
#define HIDE "{'op':'set_rows','rows':'5','hidden':true}"

/* The remark keeps whole rows from being deleted. */
static void make(const char *remark, const char *ops) {
    call(
        "office_generate",
        "{'path':'a.xlsx','overwrite':true,'sheets':[{'name':'S','rows':[['Name','Kind'],['a','x'],['a','x'],['b','x'],"
        "['c','y'],['d','x']]}],'ops':[{'op':'set_cells','cells':{'%s':'remark'}},%s]}",
        remark, ops);
}

TEST(records_stay_hidden_or_shown_as_a_list_closes_up) {
    static const char *const hidings[] = {FILTER, HIDE, ("{'op':'add_table','range':'A1:B6'}," FILTER)};
    for (size_t index = 0; index < COUNT(hidings); index++) {
        make("D9", hidings[index]);
        edit("a.xlsx", "{'op':'remove_duplicates','range':'A1:B6'}");
        assert_has(markdown_of("a.xlsx"), "|3|b|x|\n|4 (hidden)|c|y|\n|5|d|x|\n|9|||remark|");
    }
}

TEST(a_filter_hides_the_same_records_after_cells_come_or_go) {
    make("D9", FILTER);
    edit("a.xlsx", "{'op':'delete_cells','range':'A2:B2','shift':'up'}");
    assert_has(markdown_of("a.xlsx"), "|3|b|x|\n|4 (hidden)|c|y|\n|5|d|x|");
    edit("a.xlsx", "{'op':'insert_cells','range':'A3:B4','shift':'down'}");
    assert_has(markdown_of("a.xlsx"), "|5|b|x|\n|6 (hidden)|c|y|\n|7|d|x|");
}

TEST(what_was_hidden_by_hand_beside_a_list_is_not_shown) {
    make("D5", HIDE);
    const Json *result = fails("invalid_argument", "office_edit",
                               "{'path':'a.xlsx','ops':[{'op':'remove_duplicates','range':'A1:B6'}]}");
    assert_has(text_at(result, "error/message"), "hide or show D5");
}

int main(void) {
    const struct CMUnitTest tests[] = {CASE(records_stay_hidden_or_shown_as_a_list_closes_up),
                                       CASE(a_filter_hides_the_same_records_after_cells_come_or_go),
                                       CASE(what_was_hidden_by_hand_beside_a_list_is_not_shown)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

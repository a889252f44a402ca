/* Choosing and grouping records by a column that names each group once. */
#include "support/test.h"

static void make_list(void) {
    call("office_generate", "{'path':'a.xlsx','sheets':[{'name':'S','rows':[['Hall','Rack','Host','N'],"
                            "['east','r1','a',1],[null,null,'b',2],[null,'r2','c',4],[null,null,'d',8],"
                            "['west','r3','e',16],[null,null,'f',32]]}]}");
}

static void assert_refused(const char *op) {
    Json *result = attempt("office_edit", "{'path':'a.xlsx','ops':[%s]}", op);
    assert_has(text_at(result, "error/message"), "names each group once");
}

TEST(a_filter_and_a_pivot_table_refuse_such_a_column) {
    make_list();
    assert_refused("{\"op\":\"set_filter\",\"show\":{\"Hall\":[\"east\"]}}");
    assert_refused(
        "{\"op\":\"add_pivot_table\",\"source\":\"A1:D7\",\"at\":\"G1\",\"rows\":[\"Rack\"],\"values\":[\"N\"]}");
    edit("a.xlsx", "{'op':'set_filter','show':{'Hall':['']}},{'op':'set_filter','show':{'Host':['a']}},"
                   "{'op':'set_filter','remove':true},"
                   "{'op':'add_pivot_table','source':'A1:D7','at':'G1','rows':['Host'],'values':['N']}");
    edit("a.xlsx", "{'op':'set_cells','cells':{'A3:A5':'east','A7':'west'}},{'op':'set_pivot_table','rows':['Hall']}");
    assert_has(markdown_of("a.xlsx"), "|east|15|");
}

TEST(a_query_must_give_each_row_its_label) {
    static const char *const wrong[] = {"SELECT Hall, sum(N) FROM S GROUP BY 1 ORDER BY 2",
                                        "SELECT Rack AS r, sum(N) FROM S GROUP BY r",
                                        "SELECT sum(N) FROM S WHERE Hall = lower(Hall)"};
    make_list();
    for (size_t index = 0; index < sizeof wrong / sizeof *wrong; index++)
        assert_has(text_at(attempt("office_query", "{'path':'a.xlsx','sql':'%s'}", wrong[index]), "error/message"),
                   "names each group once");
    assert_json(call("office_query", "{'path':'a.xlsx','sql':'SELECT count(Hall), sum(N) FROM S'}"), "rows",
                "[[2,63]]");
    assert_json(call("office_query", "{'path':'a.xlsx','sql':'SELECT (SELECT Hall FROM S WHERE _row <= t._row AND Hall "
                                     "NOTNULL ORDER BY _row DESC LIMIT 1), sum(N) FROM S t GROUP BY 1'}"),
                "rows", "[['east',15],['west',48]]");
}

int main(void) {
    const struct CMUnitTest tests[] = {CASE(a_filter_and_a_pivot_table_refuse_such_a_column),
                                       CASE(a_query_must_give_each_row_its_label)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

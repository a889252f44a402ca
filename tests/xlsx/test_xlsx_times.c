/* Times of day and durations: from a CSV file, in totals and in queries. */
#include "support/test.h"

static Json *ask(const char *sql) {
    return call("office_query", "{'path':'a.xlsx','sql':'SELECT %s'}", sql);
}

static void make_log(void) {
    write_file("a.csv", slice_of("Who,When,Start,Billed,Break,Lunch,Score\n"
                                 "Ana,2026-03-31 14:30,08:00,9:00,12:30,1:15 PM,3:1\n"
                                 "Ben,2026-03-31,22:00,26:30,09:45,12:00 AM,25:21\n"
                                 "Cy,2026-04-01 09:00,9:15,7:15,10:00,n/a,2:10\n"));
    call("office_generate", "{'path':'a.xlsx','sheets':[{'name':'S','csv':'a.csv','table':'T'}]}");
}

TEST(the_times_of_a_csv_file_add_up) {
    make_log();
    edit("a.xlsx", "{'op':'set_table','table':'T','totals':{'Billed':'sum','Break':'sum'}}");
    assert_has(markdown_of("a.xlsx"), "|22:00|26:30|09:45|12:00 AM|25:21|");
    assert_has(markdown_of("a.xlsx"), "|Total|||42:45|32:15|");
    assert_json(ask("Lunch, Score FROM T"), "rows", "[['13:15:00','3:1'],['00:00:00','25:21'],[null,'2:10']]");
}

TEST(what_may_be_a_score_needs_its_type) {
    const char *generate = "{'path':'%s.xlsx','sheets':[{'name':'S','csv':'a.csv','types':{%s}}]}";
    write_file("a.csv", slice_of("Who,Set\nAna,25:21\nBen,7:30\n"));
    assert_has(text_at(fails("invalid_argument", "office_generate", generate, "a", ""), "error/message"), "score");
    call("office_generate", generate, "a", "'Set':'time'");
    assert_json(ask("round(sum(\\'Set\\') * 24 * 60) FROM S"), "rows", "[[1971]]");
    call("office_generate", generate, "b", "'Set':'text'");
    assert_json(content_of("b.xlsx"), "sheets/0/cells/B2", "'25:21'");
}

TEST(a_time_is_not_compared_by_its_letters) {
    static const char *const refused[][2] = {{"Billed > `8:00`", "holds numbers"},
                                             {"Billed BETWEEN `0` AND `50%`", "holds numbers"},
                                             {"Start > `08:00`", "times of day"},
                                             {"[When] > `2026-03-31 15:00`", "midnight"},
                                             {"[When] > datetime(`2026-03-31 15:00`)", "midnight"},
                                             {"[When] >= `2026-03-31T00:00:00`", "midnight"},
                                             {"[When] > `15:00:00`", "holds dates"}};
    static const char *const answered[][2] = {{"Billed > 8 / 24.0", "[[2]]"},
                                              {"Billed > `0.5` AND Billed <> ``", "[[1]]"},
                                              {"Start > `08:00:00`", "[[2]]"},
                                              {"unixepoch(Start) % 86400 / 3600.0 = 9.25", "[[1]]"},
                                              {"[When] > `2026-03-31T15:00:00`", "[[1]]"},
                                              {"datetime([When]) >= `2026-03-31 00:00:00`", "[[3]]"}};
    const char *query = "{'path':'a.xlsx','sql':'SELECT count(*) FROM T WHERE %s'}";
    make_log();
    for (size_t index = 0; index < COUNT(refused); index++)
        assert_has(text_at(fails("invalid_argument", "office_query", query, refused[index][0]), "error/message"),
                   refused[index][1]);
    for (size_t index = 0; index < COUNT(answered); index++)
        assert_json(call("office_query", query, answered[index][0]), "rows", answered[index][1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {CASE(the_times_of_a_csv_file_add_up), CASE(what_may_be_a_score_needs_its_type),
                                       CASE(a_time_is_not_compared_by_its_letters)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

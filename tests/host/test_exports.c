/* Exports as people receive them: a query gives the right answer, or fails and names the cause. */
#include "support/test.h"

static Json *rows_of(const char *csv, const char *sql) {
    write_file("a.csv", slice_of(csv));
    return at(call("office_query", "{'path':'a.csv','sql':'%s'}", sql), "rows");
}

static const char *refusal(const char *sql) {
    return json_print(fixture.ctx,
                      at(fails("invalid_argument", "office_query", "{'path':'a.csv','sql':'%s'}", sql), "error"));
}

TEST(totals_and_balances_are_not_counted_again) {
    static const char *const files[] = {
        "Who,What,n\nAnn,a,1\nBo,b,2\nCy,c,4\nTotal,,7\n",
        "Who,What,n\nAnn,a,1\nBo,b,2\nTotal north,,3\nCy,c,4\nSubtotal,,4\nGrand total,,7\n",
        "Who,What,n\n,Opening balance,100\nAnn,a,1\nBo,b,2\nCy,c,4\nx,Closing balance,107\n",
        "Who,What,n\nAnn,a,1\nBo,b,2\nCy,c,4\n,,7\n",
        "Who,What,n\nAnn,a,1\nBo,b,2\nCy,c,4\nИтого:,,7\n\nPrinted on Monday\n",
        "Who,What,n\n,,kg\nAnn,a,1\nWho,What,n\nBo,b,2\nCy,c,4\n",
        "Who,What,n\nAnn,a,1\nTotal Energies,b,2\nSummer,c,4\n",
        "Who,What,n\nAnn,a,1\nBo,b,2\nCy,c,4\nTotal,,7.001\nAverage,,2.33\nMade by a program\n",
        "```csv\nWho,What,n\nAnn,a,1\nBo,b,2\nCy,c,4\n```\n"};
    for (size_t index = 0; index < COUNT(files); index++)
        assert_json(rows_of(files[index], "SELECT sum(n), count(*) FROM data"), "0", "[7,3]");
    write_file("a.csv", slice_of(files[0]));
    assert_json(call("office_query", "{'path':'a.csv','sql':'SELECT 1 FROM data'}"), "left_out",
                "[{'table':'data','row':5,'text':'Total'}]");
    assert_json(call("office_query", "{'path':'a.csv','totals':'keep','sql':'SELECT sum(n) FROM data'}"), "rows",
                "[[14]]");
}

TEST(a_total_that_does_not_add_up_is_asked_about) {
    write_file("a.csv", slice_of("Firm,n\nShell,1\nEni,2\nTotal,4\n"));
    assert_has(refusal("SELECT sum(n) FROM data"), "totals");
    assert_json(call("office_query", "{'path':'a.csv','totals':'drop','sql':'SELECT sum(n) FROM data'}"), "rows",
                "[[3]]");
}

TEST(a_row_that_sums_its_column_is_a_total_whatever_it_is_called) {
    call("office_generate",
         "{'path':'a.xlsx','sheets':[{'name':'S','rows':[['What','n','Across'],['a',1,{'formula':'SUM(B2:B2)'}],"
         "['b',2,{'formula':'SUM(B$2:B3)'}],['All',{'formula':'SUM(B2:B3)'}]]}]}");
    assert_json(call("office_query", "{'path':'a.xlsx','sql':'SELECT sum(n), count(*) FROM S'}"), "rows", "[[3,2]]");
}

TEST(a_missing_value_is_null_and_other_text_is_no_number) {
    assert_json(rows_of("Land,n\nNA,10\nDE,n/a\nFR,-\nUS,2\n", "SELECT avg(n), max(n), count(Land) FROM data"), "0",
                "[6,10,4]");
    assert_json(rows_of("id,n\n1,10\nA-2,pending\n3,2\n", "SELECT id, n FROM data WHERE id <> 1"), "0",
                "['A-2','pending']");
    static const char *const wrong[] = {"SELECT avg(n) FROM data",
                                        "SELECT max(d.n) FROM data d",
                                        "SELECT 2 * [n] FROM data",
                                        "SELECT id FROM data WHERE n >= 5",
                                        "SELECT id FROM data ORDER BY n DESC",
                                        "SELECT m + 1 FROM (SELECT n AS m FROM data)",
                                        "SELECT sum(coalesce(n, 0)) FROM data"};
    for (size_t index = 0; index < COUNT(wrong); index++)
        assert_has(refusal(wrong[index]), "pending");
    assert_json(call("office_query", "{'path':'a.csv','sql':'SELECT avg(n) FROM data WHERE typeof(n) = `real`'}"),
                "rows", "[[6]]");
}

TEST(amounts_keep_their_currency) {
    static const char sql[] = "SELECT Amount_currency, sum(Amount) AS Amount FROM data GROUP BY 1 ORDER BY 2";
    assert_json(rows_of("Who,Amount\nA,$1.50\nB,$2.00\nC,200 EUR\nD,€100\nE,¥10000\n", sql), "",
                "[['$',3.5],['€',300],['¥',10000]]");
    assert_has(refusal("SELECT sum(Amount) FROM data"), "Amount_currency");
    call("office_query", "{'path':'a.csv','sql':'%s','into':{'path':'b.xlsx','sheet':'S'}}", sql);
    assert_has(markdown_of("b.xlsx"), "$3.50");
    assert_has(markdown_of("b.xlsx"), "¥10,000");
    call("office_generate", "{'path':'c.xlsx','sheets':[{'name':'S','csv':'a.csv'}]}");
    assert_has(markdown_of("c.xlsx"), "€100");
    fails("invalid_argument", "office_query", "{'path':'c.xlsx','sql':'SELECT sum(Amount) FROM S'}");
}

TEST(a_column_of_currencies_counts_too) {
    assert_json(rows_of("Units,Amount,Amount EUR,Ccy\n1,10,9,USD\n2,20,20,EUR\n",
                        "SELECT sum(Units), sum([Amount EUR]) FROM data"),
                "0", "[3,29]");
    assert_has(refusal("SELECT sum(x) FROM (SELECT Amount x FROM data)"), "EUR and USD");
    assert_json(call("office_query", "{'path':'a.csv','sql':'SELECT sum(Amount) FROM data GROUP BY Ccy'}"), "rows",
                "[[20],[10]]");
}

TEST(titles_above_the_header_change_nothing) {
    static const char *const titles[] = {"", "Statement\n", "Account:,00123\nFrom:,03/17/2026\n", "Account,00123\n\n",
                                         "Bank,Ltd\nPage,1\n\n"};
    for (size_t index = 0; index < COUNT(titles); index++) {
        const char *csv = text_format(fixture.ctx, "%sDay,n,Who\n17/03/2026,1,Ann\n01/04/2026,2,Bo\n", titles[index]);
        assert_json(rows_of(csv, "SELECT max(Day), sum(n) FROM data"), "0", "['2026-04-01',3]");
    }
}

TEST(a_column_has_one_date_order) {
    write_file("us.csv", slice_of("Day\n03/02/2026\n03/17/2026\n"));
    write_file("uk.csv", slice_of("Day\n03/02/2026\n"));
    assert_json(call("office_query", "{'tables':{'us':'us.csv','uk':'uk.csv'},'csv':{'date_order':'dmy'},'sql':'SELECT "
                                     "min(us.Day), uk.Day FROM us, uk'}"),
                "rows", "[['2026-03-02','2026-02-03']]");
    assert_json(call("office_query", "{'tables':{'a':{'path':'uk.csv','csv':{'date_order':'dmy'}},'b':{'path':'uk.csv',"
                                     "'csv':{'date_order':'mdy'}}},"
                                     "'sql':'SELECT * FROM a, b'}"),
                "rows", "[['2026-02-03','2026-03-02']]");
    assert_json(rows_of("Day,n\n03/02/2026,1\n", "SELECT n FROM data"), "0", "[1]");
    assert_has(refusal("SELECT Day FROM data"), "date_order");
    write_file("a.csv", slice_of("Day\n03/17/2026\n17/03/2026\n01/02/2026\n"));
    assert_has(refusal("SELECT Day FROM data"), "could be either");
}

TEST(a_sort_code_is_no_date) {
    assert_json(
        rows_of("Sort code,Bank,Day\n11-22-33,20-11-33,25-03-26\n11-22-33,40-47-84,01-04-26\n", "SELECT * FROM data"),
        "0", "['11-22-33','20-11-33','2026-03-25']");
}

TEST(an_encoding_is_found_from_the_text) {
    static const char *const samples[][2] = {
        {"\xCF\xF0\xEE\xF1\xF2\xEE\xE9 \xEA\xE0\xF0\xE0\xED\xE4\xE0\xF8 \xE8 \xE1\xF3\xEC\xE0\xE3\xE0 \xE4\xEB\xFF "
         "\xEF\xE5\xF7\xE0\xF2\xE8 \xED\xE0 \xF1\xF2\xEE\xEB\xE5",
         "Простой карандаш и бумага для печати на столе"},
        {"\x82\xB1\x82\xEA\x82\xCD\x93\x8C\x8B\x9E\x82\xCC\x94\x84\x8F\xE3\x82\xC5\x82\xB7\x82\xB5\x82\xDC\x82\xB5\x82"
         "\xBD",
         "これは東京の売上ですしました"},
        {"The caf\xE9 on the corner takes \x80 for it", "The café on the corner takes € for it"}};
    for (size_t index = 0; index < COUNT(samples); index++)
        assert_string_equal(
            text_at(rows_of(text_format(fixture.ctx, "a,n\n%s,1\n", samples[index][0]), "SELECT a FROM data"), "0/0"),
            samples[index][1]);
    write_file("a.csv", slice_of("\xC8\xEC\xFF;Amount\n\xC8\xE2\xE0\xED;1\n"));
    assert_has(refusal("SELECT * FROM data"), "encoding");
    assert_json(call("office_query", "{'path':'a.csv','csv':{'encoding':'cp1251'},'sql':'SELECT Имя FROM data'}"),
                "rows", "[['Иван']]");
}

TEST(every_csv_that_is_written_is_safe_and_reads_back) {
    static const char *const writers[][2] = {{"office_convert", "'to':'csv'"},
                                             {"office_parse", "'view':'csv'"},
                                             {"office_query", "'sql':'SELECT * FROM S'"}};
    static const char rows[] = "['=1+1'],['+44 20 7946 0000'],['-'],['@x;=y'],['`=z'],['`q'],['a;b']]";
    call("office_generate", "{'path':'a.xlsx','sheets':[{'name':'S','rows':[['t'],%s}]}", rows);
    for (size_t index = 0; index < COUNT(writers); index++) {
        call(writers[index][0], "{'path':'a.xlsx',%s,'out':'o.csv','overwrite':true}", writers[index][1]);
        assert_true(slice_contains(read_file("o.csv"), "\"'=1+1\""));
        assert_json(call("office_query", "{'path':'o.csv','sql':'SELECT t FROM data'}"), "rows",
                    text_format(fixture.ctx, "[%s", rows));
    }
}

TEST(a_cell_that_its_format_hides_stays_out_of_a_csv) {
    call("office_generate", "{'path':'a.xlsx','sheets':[{'rows':[['a',184000,'b']]}]}");
    edit("a.xlsx", "{'op':'format_cells','range':'B1','number_format':';;;'}");
    call("office_convert", "{'path':'a.xlsx','to':'csv'}");
    assert_true(slice_contains(read_file("a.csv"), "a,,b"));
    call("office_convert", "{'path':'a.xlsx','to':'csv','hidden':true,'overwrite':true}");
    assert_true(slice_contains(read_file("a.csv"), "a,184000,b"));
}

TEST(a_result_takes_the_place_of_the_earlier_one) {
    static const char query[] =
        "{'path':'a.csv','sql':'SELECT %s FROM data LIMIT %d','into':{'path':'b.xlsx','sheet':'S'}%s}";
    write_file("a.csv", slice_of("n\n1\n2\n4\n8\n"));
    call("office_query", query, "n", 3, "");
    edit("b.xlsx", "{'op':'set_cells','cells':{'A5':{'formula':'SUM(A2:A4)'},'B3':'mine'}}");
    call("office_query", query, "n", 1, "");
    assert_json(content_of("b.xlsx"), "sheets/0/cells/A5/value", "1");
    assert_json(content_of("b.xlsx"), "sheets/0/cells/B3", "'mine'");
    assert_has(text_at(fails("conflict", "office_query", query, "n", 4, ""), "error/message"), "row 5");
    call("office_query", query, "n", 3, "");
    assert_has(text_at(fails("conflict", "office_query", query, "n AS m", 1, ""), "error/message"), "A3:A4");
    call("office_query", query, "n AS m", 1, ",'overwrite':true");
    assert_null(at(content_of("b.xlsx"), "sheets/0/cells/A3"));
}

TEST(many_files_are_one_table) {
    write_file("in/a.csv", slice_of("Item,n\nRent,1.5\nTotal,1.5\n"));
    write_file("in/b.csv", slice_of("March\n\nNote;N;item\nx;4,5;Oil\n"));
    write_file("in/readme.txt", slice_of("No table"));
    call("office_generate", "{'path':'in/c.xlsx','sheets':[{'rows':[['Item','n'],['Gas',2]]}]}");
    Json *result = call("office_query", "{'tables':{'t':'in'},'sql':'SELECT * FROM t'}");
    assert_json(result, "columns", "['_file','Item','n','Note']");
    assert_json(result, "rows", "[['in/a.csv','Rent',1.5,null],['in/b.csv','Oil',4.5,'x'],['in/c.xlsx','Gas',2,null]]");
    assert_json(call("office_query", "{'tables':{'t':'in/*.csv'},'sql':'SELECT sum(n) FROM t'}"), "rows", "[[6]]");
    fails("not_found", "office_query", "{'tables':{'t':'out/*.csv'}}");
}

TEST(a_heading_may_have_a_no_break_space_after_its_marks) {
    call("office_generate", "{'path':'a.docx','markdown':'##\\u00a0Title'}");
    assert_has(markdown_of("a.docx"), "] ## Title");
}

int main(void) {
    const struct CMUnitTest tests[] = {CASE(totals_and_balances_are_not_counted_again),
                                       CASE(a_total_that_does_not_add_up_is_asked_about),
                                       CASE(a_row_that_sums_its_column_is_a_total_whatever_it_is_called),
                                       CASE(a_missing_value_is_null_and_other_text_is_no_number),
                                       CASE(amounts_keep_their_currency),
                                       CASE(a_column_of_currencies_counts_too),
                                       CASE(titles_above_the_header_change_nothing),
                                       CASE(a_column_has_one_date_order),
                                       CASE(a_sort_code_is_no_date),
                                       CASE(an_encoding_is_found_from_the_text),
                                       CASE(every_csv_that_is_written_is_safe_and_reads_back),
                                       CASE(a_cell_that_its_format_hides_stays_out_of_a_csv),
                                       CASE(a_result_takes_the_place_of_the_earlier_one),
                                       CASE(many_files_are_one_table),
                                       CASE(a_heading_may_have_a_no_break_space_after_its_marks)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

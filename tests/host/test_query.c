/* Exact answers: office_query over sheets and CSV, and text_analyze. */
#include "support/test.h"

static Json *ask(const char *path, const char *sql) {
    return call("office_query", "{'path':'%s','sql':'%s'}", path, sql);
}

static void make_orders(void) {
    call("office_generate", "{'path':'a.xlsx','sheets':[{'name':'S','rows':[['Orders'],[],['region','units','units'],['"
                            "North',3,1],['South',4,1],['North',4,{'formula':'B6'}]]}]}");
}

TEST(the_header_is_found_below_a_title) {
    make_orders();
    assert_json(ask("a.xlsx", "SELECT region, sum(units) / 2, max(_row) FROM S GROUP BY 1"), "rows",
                "[['North',3.5,6],['South',2,5]]");
    assert_json(ask("a.xlsx", "SELECT _row, * FROM [S!A3:B4]"), "columns", "['_row','region','units']");
    assert_has(
        text_at(fails("invalid_argument", "office_query", "{'path':'a.xlsx','sql':'SELECT \\'regoin\\' FROM S'}"),
                "error/hint"),
        "region, units, units_2");
}

TEST(a_formula_with_no_value_is_never_read) {
    static const char *const statements[] = {"SELECT sum(units_2) FROM S", "SELECT * FROM S",
                                             "SELECT count(*) FROM S JOIN S AS t USING (units_2)"};
    make_orders();
    edit("a.xlsx", "{'op':'set_cells','cells':{'C6':{'formula':'_xlfn.NOSUCH(1)'}}}");
    for (size_t index = 0; index < COUNT(statements); index++)
        assert_has(text_at(fails("invalid_argument", "office_query", "{'path':'a.xlsx','sql':'%s'}", statements[index]),
                           "error/message"),
                   "S!C6");
    Json *described = call("office_query", "{'path':'a.xlsx'}");
    assert_json(described, "tables/0/columns/1/max", "4");
    assert_json(described, "tables/0/columns/2/uncalculated", "'S!C6'");
}

TEST(a_statement_only_reads_and_is_bounded) {
    write_file("a.csv", slice_of("n\n1\n"));
    fails("refused", "office_query", "{'path':'a.csv','sql':'DELETE FROM data'}");
    fails("refused", "office_query", "{'path':'a.csv','sql':'ATTACH `b.db` AS b'}");
    assert_json(ask("a.csv", "WITH RECURSIVE c(x) AS (SELECT 1 UNION ALL SELECT x + 1 FROM c) SELECT x FROM c"),
                "truncated", "true");
}

TEST(sums_gather_no_rounding_errors) {
    write_file("a.csv", slice_of("n\n0.1\n0.2\n0.4\n"));
    assert_json(ask("a.csv", "SELECT sum(n) OVER (ROWS 1 PRECEDING) FROM data"), "rows", "[[0.1],[0.3],[0.6]]");
    assert_json(ask("a.csv", "SELECT sum(n), total(n), avg(n) FROM data WHERE n > 1"), "rows", "[[null,0,null]]");
    assert_json(ask("a.csv", "WITH RECURSIVE c(x) AS (SELECT 1 UNION ALL SELECT x + 1 FROM c LIMIT 10000) SELECT "
                             "sum(0.01), avg(0.01), sum(x), typeof(sum(x)) FROM c"),
                "rows", "[[100,0.01,50005000,'integer']]");
}

TEST(a_join_goes_to_a_sheet_or_a_file) {
    make_orders();
    write_file("b.csv", slice_of("name,since\nSouth,2026-03-01\n"));
    const char *join =
        "'path':'a.xlsx','tables':{'r':'b.csv'},'sql':'SELECT since, units FROM S JOIN r ON name = region'";
    call("office_query", "{%s,'out':'c.csv'}", join);
    assert_true(slice_is(read_file("c.csv"), "since,units\r\n2026-03-01,4\r\n"));
    call("office_query", "{%s,'into':{'sheet':'Out','at':'B2'}}", join);
    assert_json(content_of("a.xlsx"), "sheets/1/cells/B3/type", "'date'");
    assert_json(content_of("a.xlsx"), "sheets/1/cells/C3", "4");
}

TEST(csv_reads_the_same_however_it_was_saved) {
    static const char *const files[] = {"zip,price,day,who\n01234,1234.5,2026-03-25,Zoë\n",
                                        "\xEF\xBB\xBFzip;price;day;who\r\n01234;1.234,5;25.03.2026;Zoë\r\n",
                                        "Export\n\nzip\tprice\tday\twho\n01234\t1,234.50\t3/25/2026\tZo\xEB\n",
                                        "zip, price, day, who\n01234, 1234.5, 2026-03-25, Zoë\n"};
    for (size_t index = 0; index < COUNT(files); index++) {
        write_file("a.csv", slice_of(files[index]));
        assert_json(ask("a.csv", "SELECT zip, price, day, who FROM data"), "rows",
                    "[['01234',1234.5,'2026-03-25','Zoë']]");
    }
}

TEST(a_mark_in_some_cells_of_a_long_csv_is_no_separator) {
    for (const char *pair = ",;,\t,|;\t;,|;"; *pair; pair += 2) {
        BUFFER(text, fixture.ctx);
        buffer_format(&text, "note%cn\r\n", pair[0]);
        for (int row = 0; row < 3000; row++)
            buffer_format(&text, "a%cb%c1\r\n", row % 10 ? ' ' : pair[1], pair[0]);
        write_file("a.csv", buffer_slice(&text));
        assert_json(ask("a.csv", "SELECT sum(n), count(DISTINCT note) FROM data"), "rows", "[[3000,2]]");
    }
}

TEST(csv_is_not_guessed_at) {
    write_file("a.csv", slice_of("day,note,who\n01/02/2026,=1+1,Ann \n"));
    assert_has(
        text_at(fails("invalid_argument", "office_generate", "{'path':'a.xlsx','sheets':[{'name':'S','csv':'a.csv'}]}"),
                "error/hint"),
        "date_order");
    Json *result = call("office_query", "{'path':'a.csv','csv':{'date_order':'dmy'},'sql':'SELECT * FROM data'}");
    assert_json(result, "rows", "[['2026-02-01','=1+1','Ann']]");
}

TEST(a_mail_merge_makes_every_file_or_none) {
    write_file("a.csv", slice_of("name,town\nAnn,Leeds\nB/ob,Leeds\n"));
    const char *merge = "'markdown':'Dear {{name}} {{title}}','for_each':{'path':'a.csv'}";
    fails("invalid_argument", "office_generate", "{%s,'path':'{{town}}.docx'}", merge);
    assert_false(file_exists("Leeds.docx"));
    Json *result = call("office_generate", "{%s,'path':'{{name}}.docx'}", merge);
    assert_json(result, "paths", "['Ann.docx','B_ob.docx']");
    assert_has(text_at(result, "warnings"), "{{title}}");
    assert_has(markdown_of("B_ob.docx"), "Dear B/ob");
}

TEST(text_is_counted_as_a_person_counts) {
    Json *result = call("text_analyze",
                        "{'text':'Cafe\\u0301 strawberry 👨‍👩‍👧','count':'r','word':-1,'character':4}");
    assert_json(result, "characters", "17");
    assert_json(result, "positions", "[8,13,14]");
    assert_json(result, "word", "'strawberry'");
    assert_json(result, "character", "'é'");
    assert_json(call("text_analyze", "{'text':''}"), "words", "0");
    assert_json(call("text_analyze", "{'text':'Dormitory','anagram_of':'dirty room'}"), "anagram", "true");
    call("office_generate", "{'path':'a.docx','markdown':'# One\\n\\ntwo **thr**ee'}");
    assert_json(call("text_analyze", "{'path':'a.docx'}"), "words", "3");
}

TEST(a_new_sheet_of_results_looks_finished) {
    write_file("a.csv", slice_of("Day,Finding\n2026-03-01,Not in the ledger at all\n"));
    for (int sheet = 1; sheet <= 2; sheet++) {
        Json *result =
            call("office_query", "{'path':'a.csv','sql':'SELECT * FROM data','into':{'path':'b.xlsx','sheet':'S%d'}}",
                 sheet);
        assert_json(result, "row_count", "1");
        assert_null(at(result, "warnings"));
        const char *xml = read_part("b.xlsx", text_format(fixture.ctx, "xl/worksheets/sheet%d.xml", sheet));
        assert_has(xml, "topLeftCell='A2'");
        assert_has(xml, "<col min='2' max='2' width='28'");
    }
}

#define MERGE "{'path':'{{#}}.docx','markdown':'{{Gift}} on {{Day}}','for_each':{'path':'a.csv','formats':"

TEST(a_merge_formats_numbers_and_dates) {
    write_file("a.csv", slice_of("Gift,Day\n1250.5,2026-03-04\nbooks,soon\n"));
    fails("not_found", "office_generate", MERGE "{'Gifts':'0'}}}");
    call("office_generate", MERGE "{'Gift':'£#,##0.00','Day':'d mmmm yyyy'}}}");
    assert_has(markdown_of("1.docx"), "£1,250.50 on 4 March 2026");
    assert_has(markdown_of("2.docx"), "books on soon");
}

TEST(a_merge_into_a_workbook_keeps_numbers_and_dates) {
    write_file("a.csv", slice_of("Gift,Day,Zip\n\"$1,250.50\",2026-03-04,00123\n"));
    call("office_generate",
         "{'path':'t.xlsx','sheets':[{'rows':[['{{Gift}}','{{Day}}','{{Zip}}','Pay {{Gift}} by {{Day}}']]}]}");
    call("office_generate", "{'path':'{{Day}}.xlsx','template':'t.xlsx','for_each':{'path':'a.csv'}}");
    Json *cells = at(content_of("2026-03-04.xlsx"), "sheets/0/cells");
    assert_json(cells, "A1", "1250.5");
    assert_json(cells, "B1/type", "'date'");
    assert_json(cells, "C1", "'00123'");
    assert_json(cells, "D1", "'Pay $1,250.50 by 2026-03-04'");
}

TEST(a_query_of_a_sheet_leaves_out_the_notes_around_its_table) {
    call("office_generate", "{'path':'a.xlsx','sheets':[{'name':'S','rows':[['as','of','last','May'],"
                            "['name','fee','city','zip'],['Ann',1,'Oslo','a'],['Bo',2],['Cy'],['Di',4],['not'],"
                            "[null,'yet','audited']]}],'ops':[{'op':'add_table','range':'A2:D5'}]}");
    const Json *result = call("office_query", "{'path':'a.xlsx','sql':'SELECT count(*), sum(fee) FROM S'}");
    assert_json(result, "rows", "[[4,7]]");
    assert_int_equal(json_count(at(result, "left_out")), 2);
}

TEST(true_and_false_stay_so_in_a_sheet) {
    call("office_generate", "{'path':'a.xlsx','sheets':[{'name':'S','rows':[['paid','fee'],[true,1],[false,0]]}]}");
    call("office_query", "{'path':'a.xlsx','sql':'SELECT paid AS done, fee, count(*) AS n FROM S GROUP BY 1',"
                         "'into':{'path':'b.xlsx','sheet':'T'}}");
    assert_has(markdown_of("b.xlsx"), "|FALSE|0|1|");
    assert_has(markdown_of("b.xlsx"), "|TRUE|1|1|");
}

TEST(a_reworked_total_and_a_comparison_of_totals_are_no_records) {
    call("office_generate",
         "{'path':'a.xlsx','sheets':[{'name':'S','rows':[['item','plan','cost'],['Rent',10,20],['Fuel',30,60],"
         "['Reserve',{'formula':'SUM(B2:B3)*0.1'},{'formula':'SUM(C2:C3)*0.1'}],"
         "['Sum over two years',{'formula':'SUM(B2:B4)*2'},{'formula':'SUM(C2:C4)*2'}],"
         "['Overrun',null,{'formula':'C5-B5'}]]}]}");
    Json *result = ask("a.xlsx", "SELECT count(*), sum(plan), sum(cost) FROM S");
    assert_json(result, "rows", "[[3,44,88]]");
    assert_int_equal(json_count(at(result, "left_out")), 2);
    edit("a.xlsx", "{'op':'delete_rows','at':6}");
    call("office_generate", "{'path':'to/{{#}}.docx','markdown':'{{item}}','for_each':{'path':'a.xlsx'}}");
    call("office_parse", "{'path':'to/3.docx'}");
    fails("not_found", "office_parse", "{'path':'to/4.docx'}");
}

TEST(a_division_by_a_count_keeps_its_fraction) {
    call("office_generate",
         "{'path':'a.xlsx','sheets':[{'name':'S','rows':[['k','n'],['a',1],['a',2],['a',5],['b',9]]}]}");
    Json *result =
        ask("a.xlsx", "SELECT sum(n>1) / count(*), 100*count(*)/nullif(sum(n>1)+5, 0), (count(*)+1)/2 FROM S");
    assert_json(result, "rows", "[[0.75,50,2]]");
    assert_json(result, "columns/0", "'sum(n>1) / count(*)'");
    assert_json(
        ask("a.xlsx", "SELECT count(*)/(SELECT count(*) FROM S), count(*)/sum(count(*)) OVER () FROM S GROUP BY k"),
        "rows", "[[0.75,0.75],[0.25,0.25]]");
    assert_json(ask("a.xlsx", "SELECT big/t.Seen FROM (SELECT sum(n>5) big, count(*) AS seen FROM S) t"), "rows",
                "[[0.25]]");
}

TEST(text_that_looks_like_a_time_stays_text_in_a_sheet) {
    call("office_generate", "{'path':'a.xlsx','sheets':[{'name':'S','rows':[['score','at'],['10:30',{'value':'10:30:00'"
                            ",'type':'date'}]]}]}");
    call("office_query", "{'path':'a.xlsx','sql':'SELECT * FROM S','into':{'sheet':'R'}}");
    assert_json(content_of("a.xlsx"), "sheets/1/cells/A2", "'10:30'");
    assert_json(content_of("a.xlsx"), "sheets/1/cells/B2/type", "'date'");
}

TEST(a_table_beside_a_list_does_not_make_its_first_record_the_header) {
    call("office_generate", "{'path':'a.xlsx','sheets':[{'name':'S','header':0,'rows':[['item','units','week'],"
                            "['Nut',5,1,null,'week','plan','done'],['Bolt',7,2,null,1,4,5],['Pin',9,2]]}]}");
    assert_json(call("office_query", "{'path':'a.xlsx','sql':'SELECT count(*), sum(units) FROM S'}"), "rows",
                "[[3,21]]");
    assert_json(call("office_parse", "{'path':'a.xlsx','view':'outline'}"), "content/sheets/0/header_row", "1");
    call("office_generate", "{'path':'a.docx','markdown':'Stock'}");
    edit("a.docx", "{'op':'add_table','from':{'path':'a.xlsx'}}");
    assert_has(markdown_of("a.docx"), "units");
}

TEST(a_net_of_totals_is_left_out_and_a_tax_on_one_is_not) {
    call("office_generate", "{'path':'a.xlsx','sheets':[{'name':'S','rows':[['line','amount'],['Gifts',70],['Rent',30],"
                            "['Total income',{'formula':'SUM(B2:B3)'}],['Levy',{'formula':'B4*0.1'}],['Heat',25],"
                            "['Total costs',{'formula':'SUM(B5:B6)'}],['Surplus',{'formula':'ROUND(B4-B7,2)'}],"
                            "['Grant',3],['Result',{'formula':'B8+B9'}]]}]}");
    assert_json(call("office_query", "{'path':'a.xlsx','sql':'SELECT count(*), sum(amount) FROM S'}"), "rows",
                "[[5,138]]");
}

static void make_list(const char *rows, const char *ops) {
    call("office_generate", "{'path':'a.xlsx','overwrite':true,'sheets':[{'name':'S','header':0,'rows':[%s]}]}", rows);
    if (ops)
        edit("a.xlsx", "%s", ops);
}

TEST(a_header_of_several_rows_names_the_columns_and_takes_no_record) {
    make_list("['Sales'],['Shop',2025,null,2026,null,'Note'],[null,'H1','H2','H1','H2'],['North',1,2,3,4,'new'],"
              "['South',10,null,30,40]",
              "{'op':'merge_cells','range':['A1:F1','A2:A3','B2:C2','D2:E2']}");
    Json *result = ask("a.xlsx", "SELECT * FROM S");
    assert_json(result, "columns", "['Shop','2025 H1','2025 H2','2026 H1','2026 H2','Note']");
    assert_json(result, "rows", "[['North',1,2,3,4,'new'],['South',10,null,30,40,null]]");
    assert_json(ask("a.xlsx", "SELECT count(*), sum([2026 H2]) FROM [S!A2:F5]"), "rows", "[[2,44]]");
    make_list("['Id','Name',null,'Town'],[null,'First','Last'],['a','Ann','Lee','Rome'],['b','Bo','Ek','Oslo']",
              "{'op':'merge_cells','range':'B1:C1'}");
    assert_json(ask("a.xlsx", "SELECT [Name Last] FROM S"), "rows", "[['Lee'],['Ek']]");
    make_list("['Day','Box'],[null,'Weight','Height'],[null,'kg','cm'],['Mon',1,2],['Tue',3,4]",
              "{'op':'merge_cells','range':'B1:C1'}");
    assert_json(ask("a.xlsx", "SELECT count(*), sum([Box Height cm]) FROM S"), "rows", "[[2,6]]");
}

TEST(a_merged_title_is_no_part_of_the_header) {
    make_list("['Sales',null,null,null,'Draft'],['Shop','Units','Price','Tax'],['North',1,2,3],['South',4,5,6]",
              "{'op':'merge_cells','range':'A1:D1'}");
    assert_json(ask("a.xlsx", "SELECT * FROM S"), "columns", "['Shop','Units','Price','Tax']");
}

TEST(a_gap_does_not_make_the_first_record_a_header) {
    make_list("['a',5,7,9],['b',6,null,1],['c',1,1,1]", NULL);
    assert_json(ask("a.xlsx", "SELECT count(*), sum(C) FROM S"), "rows", "[[3,8]]");
    make_list("['a',5,null,9],['b',6,7,1],['c',1,1,1]", NULL);
    assert_json(ask("a.xlsx", "SELECT count(*), sum(B) FROM S"), "rows", "[[3,12]]");
}

TEST(figures_above_a_list_are_no_records) {
    make_list("[null,100,{'formula':'MIN(C3:C9)'}],['Name','Score','Size'],['a',102,7],['b',110,8]", NULL);
    edit("a.xlsx", "{'op':'append_rows','rows':[{'Name':'c','Score':105}]}");
    assert_json(ask("a.xlsx", "SELECT count(*), min(Score) FROM S"), "rows", "[[3,102]]");
    make_list("[100,{'formula':'MIN(B2:B3)'},{'formula':'MIN(C2:C3)'}],[102,7,1],[110,8,2]", NULL);
    Json *result = ask("a.xlsx", "SELECT count(*), min(A) FROM S");
    assert_json(result, "rows", "[[2,102]]");
    assert_json(result, "left_out/0/row", "1");
}

TEST(a_second_list_is_not_counted_with_the_first) {
    make_list("['Item','March'],['Power',600],['Garden',1300],[null,{'formula':'SUM(B2:B3)'}],[],['Paid'],"
              "['Flat','Dues'],[106,4500],[108,3000]",
              NULL);
    assert_has(text_at(fails("invalid_argument", "office_query", "{'path':'a.xlsx','sql':'SELECT count(*) FROM S'}"),
                       "error/message"),
               "more than one list");
    assert_json(ask("a.xlsx", "SELECT sum(March) FROM [S!A1:B4]"), "rows", "[[1900]]");
    assert_json(ask("a.xlsx", "SELECT count(*) FROM S WHERE _row < 5"), "rows", "[[2]]");
    make_list("['Item','Plan','Spent'],['Power',1,2],['Garden',3,4],[],['Flat','Dues','Paid'],[106,5,6]", NULL);
    fails("invalid_argument", "office_query", "{'path':'a.xlsx','sql':'SELECT count(*) FROM S'}");
    make_list("['Item','March'],['Power',600],['Garden',1300],[],['Lift','open'],['Roof',5]", NULL);
    assert_json(ask("a.xlsx", "SELECT count(*) FROM S"), "rows", "[[4]]");
}

TEST(text_is_not_taken_for_a_number_or_a_date) {
    static const char *const refused[][2] = {{"count(*) FROM S WHERE Size > 500", "no number"},
                                             {"sum(Size / 1024) FROM S", "no number"},
                                             {"max(Size) FROM S", "no number"},
                                             {"count(*) FROM S WHERE Code > 100", "no number"},
                                             {"count(*) FROM S WHERE Sent >= `2008-01-01`", "not ISO"},
                                             {"max(Sent) FROM S", "not ISO"},
                                             {"strftime(`%Y`, Sent) FROM S", "not ISO"},
                                             {"max(Due) - min(Due) FROM S", "holds dates"},
                                             {"date(S.Due) - date(`2008-01-01`) FROM S", "holds dates"},
                                             {"b - a FROM (SELECT min(Due) a, max(Due) AS b FROM S)", "holds dates"}};
    static const char *const answered[][2] = {
        {"count(*) FROM S WHERE CAST(Size AS REAL) > 500", "[[1]]"},
        {"julianday(max(Due)) - julianday(min(Due)) FROM S", "[[13]]"},
        {"max(Code) FROM S WHERE Size <> 5 AND Sent = `11/20/2008`", "[['0575']]"},
        {"max(substr(Sent, -4)) FROM S", "[['2009']]"}};
    make_list("['Size','Sent','Due','Code'],['90 kB','11/20/2008',{'value':'2008-11-20','type':'date'},'0575'],"
              "['1119 kB','01/05/2009',{'value':'2008-12-03','type':'date'},'0020']",
              NULL);
    for (size_t index = 0; index < COUNT(refused); index++)
        assert_has(
            text_at(fails("invalid_argument", "office_query", "{'path':'a.xlsx','sql':'SELECT %s'}", refused[index][0]),
                    "error/message"),
            refused[index][1]);
    for (size_t index = 0; index < COUNT(answered); index++)
        assert_json(call("office_query", "{'path':'a.xlsx','sql':'SELECT %s'}", answered[index][0]), "rows",
                    answered[index][1]);
    make_list("['From','Miles'],['Leeds',4],['York',9]", NULL);
    assert_json(ask("a.xlsx", "SELECT * FROM S WHERE Miles > 5"), "rows", "[['York',9]]");
}

TEST(a_merge_is_told_whether_it_takes_filtered_rows) {
    const char *merge = "{'path':'%s/{{Name}}.docx','markdown':'{{Mark}}','for_each':{'path':'a.xlsx'%s}}";
    make_list("['Name','Mark'],['Ann',5],['Bob',2],['Cy',4],['Total',11]", NULL);
    edit("a.xlsx", "{'op':'set_filter','range':'A1:B4','show':{'Mark':{'min':3}}},"
                   "{'op':'set_columns','columns':'B','hidden':true}");
    assert_has(text_at(fails("invalid_argument", "office_generate", merge, "a", ""), "error/message"), "row 3");
    assert_json(call("office_generate", merge, "a", ",'hidden':false"), "paths", "['a/Ann.docx','a/Cy.docx']");
    assert_has(markdown_of("a/Cy.docx"), "4");
    assert_json(call("office_generate", merge, "b", ",'hidden':true"), "files", "3");
}

TEST(a_dash_for_no_unit_is_no_record) {
    write_file("u.csv", slice_of("Name,Weight,Rate\n,kg,-\nAnn,3,1.5\nBo,4,2.5\n"));
    assert_json(ask("u.csv", "SELECT count(*) FROM data"), "rows", "[[2]]");
    write_file("u.csv", slice_of("Name,Rate\n,-\nAnn,1.5\nBo,2.5\n"));
    assert_json(ask("u.csv", "SELECT count(*) FROM data"), "rows", "[[2]]");
}

TEST(a_function_is_compared_with_its_own_kind) {
    static const char *const refused[] = {"count(*) FROM data WHERE strftime(`%Y`, Day) = 2026",
                                          "count(*) FROM data WHERE substr(Day, 1, 4) NOT IN (2025, 2026)",
                                          "strftime(`%m`, Day) AS m FROM data WHERE m >= 3",
                                          "CASE strftime(`%w`, Day) WHEN 0 THEN 1 END FROM data",
                                          "Day FROM data GROUP BY 1 HAVING sum(Units) > `3`"};
    static const char *const sound[] = {"strftime(`%Y`, Day) = `2026`", "CAST(strftime(`%Y`, Day) AS INTEGER) = 2026",
                                        "2027 - strftime(`%Y`, Day) = 1", "strftime(`%Y`, Day) + 0 > 2025",
                                        "round(Units) > 3"};
    write_file("a.csv", slice_of("Day,Units\n2025-01-05,2\n2026-03-01,5\n"));
    for (size_t index = 0; index < COUNT(refused); index++)
        assert_has(
            text_at(fails("invalid_argument", "office_query", "{'path':'a.csv','sql':'SELECT %s'}", refused[index]),
                    "error/message"),
            "than any");
    for (size_t index = 0; index < COUNT(sound); index++)
        assert_json(call("office_query", "{'path':'a.csv','sql':'SELECT Units FROM data WHERE %s'}", sound[index]),
                    "rows", "[[5]]");
}

#define UNPAID "{'path':'a.csv','sql':'SELECT Sent FROM data WHERE Sent NOT IN (SELECT Paid FROM data%s)'}"

TEST(a_blank_does_not_empty_not_in) {
    write_file("a.csv", slice_of("Sent,Paid\nA,A\nB,\n"));
    assert_has(text_at(fails("invalid_argument", "office_query", UNPAID, ""), "error/message"), "NOT IN finds nothing");
    assert_json(call("office_query", UNPAID, " WHERE Paid NOTNULL"), "rows", "[['B']]");
}

int main(void) {
    const struct CMUnitTest tests[] = {CASE(a_blank_does_not_empty_not_in),
                                       CASE(a_function_is_compared_with_its_own_kind),
                                       CASE(a_dash_for_no_unit_is_no_record),
                                       CASE(a_merge_is_told_whether_it_takes_filtered_rows),
                                       CASE(text_is_not_taken_for_a_number_or_a_date),
                                       CASE(a_division_by_a_count_keeps_its_fraction),
                                       CASE(text_that_looks_like_a_time_stays_text_in_a_sheet),
                                       CASE(a_query_of_a_sheet_leaves_out_the_notes_around_its_table),
                                       CASE(true_and_false_stay_so_in_a_sheet),
                                       CASE(the_header_is_found_below_a_title),
                                       CASE(a_formula_with_no_value_is_never_read),
                                       CASE(a_statement_only_reads_and_is_bounded),
                                       CASE(sums_gather_no_rounding_errors),
                                       CASE(a_join_goes_to_a_sheet_or_a_file),
                                       CASE(csv_reads_the_same_however_it_was_saved),
                                       CASE(a_mark_in_some_cells_of_a_long_csv_is_no_separator),
                                       CASE(csv_is_not_guessed_at),
                                       CASE(a_mail_merge_makes_every_file_or_none),
                                       CASE(text_is_counted_as_a_person_counts),
                                       CASE(a_new_sheet_of_results_looks_finished),
                                       CASE(a_merge_formats_numbers_and_dates),
                                       CASE(a_reworked_total_and_a_comparison_of_totals_are_no_records),
                                       CASE(a_merge_into_a_workbook_keeps_numbers_and_dates),
                                       CASE(a_table_beside_a_list_does_not_make_its_first_record_the_header),
                                       CASE(a_net_of_totals_is_left_out_and_a_tax_on_one_is_not),
                                       CASE(a_header_of_several_rows_names_the_columns_and_takes_no_record),
                                       CASE(a_merged_title_is_no_part_of_the_header),
                                       CASE(a_gap_does_not_make_the_first_record_a_header),
                                       CASE(figures_above_a_list_are_no_records),
                                       CASE(a_second_list_is_not_counted_with_the_first)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

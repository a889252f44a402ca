/* What is calculated, in which order, and what is said of it. */
#include "support/formulas.h"

static Json *calculate(const char *cells) {
    return edit("a.xlsx", "{'op':'set_cells','cells':{%s}}", cells);
}

TEST(a_spill_grows_shrinks_and_is_blocked) {
    make_workbook("a.xlsx", "");
    calculate("'A1':3,'B1':{'formula':'SEQUENCE(A1)'},'C1':{'formula':'SUM(B1#)'},'D2':{'formula':'@B1:B3'}");
    assert_json(content_of("a.xlsx"), "sheets/0/cells/C1/value", "6");
    assert_json(content_of("a.xlsx"), "sheets/0/cells/D2/value", "2");
    calculate("'A1':2");
    assert_json(content_of("a.xlsx"), "sheets/0/cells/C1/value", "3");
    assert_null(at(content_of("a.xlsx"), "sheets/0/cells/B3"));
    assert_json(calculate("'B2':9"), "errors/0/value", "'#SPILL!'");
    assert_json(content_of("a.xlsx"), "sheets/0/cells/B2", "9");
    calculate("'E1':{'formula':'ROWS(B1#)'}");
    assert_value("a.xlsx", "E1", "'#REF!'");
}

TEST(what_cannot_be_calculated_gets_no_value) {
    make_workbook("a.xlsx", "");
    Json *result = calculate("'A1':{'formula':'IFERROR(_xlfn.NOSUCH(1),0)'},'B1':{'formula':'A1+1'},'C1':{'formula':'"
                             "IFERROR(D1,0)'},'D1':{'formula':'C1'},'E1':true,'F1':{'formula':'SUM(E1)'}");
    assert_int_equal(json_count(at(result, "unresolved")), 4);
    assert_has(text_at(result, "unresolved/0/reason"), "NOSUCH");
    assert_json(result, "circular", "['Data!C1, Data!D1']");
    assert_value("a.xlsx", "F1", "0");
    assert_json(content_of("a.xlsx"), "sheets/0/cells/B1", "{'formula':'A1+1'}");
    assert_json(content_of("a.xlsx"), "sheets/0/cells/C1", "{'formula':'IFERROR(D1,0)'}");
}

TEST(an_error_is_traced_to_where_it_starts) {
    make_workbook("a.xlsx", "");
    calculate("'A1':0,'A2':{'formula':'1/A1'},'A3':{'formula':'A2+1'},'A4':{'formula':'SUM(A3:B3)'}");
    assert_json(call("office_parse", "{'path':'a.xlsx','view':'json','trace':'A4'}"), "content/error_starts_at",
                "'Data!A2'");
}

TEST(a_subtotal_skips_subtotals_and_zero_has_no_sign) {
    make_workbook("a.xlsx", "");
    Json *result = calculate(
        "'A1':1,'A2':{'formula':'SUBTOTAL(9,A1)'},'A3':{'formula':'2*SUBTOTAL(9,A1,A2)'},'A4':{'formula':'-B1*A1'}");
    assert_json(content_of("a.xlsx"), "sheets/0/cells/A3", "{'formula':'2*SUBTOTAL(9,A1,A2)','value':2}");
    assert_null(at(result, "may_differ"));
    assert_lacks(read_part("a.xlsx", "xl/worksheets/sheet1.xml"), "<v>-0");
}

TEST(a_call_is_intersected) {
    make_workbook("a.xlsx", "");
    calculate(
        "'A1':7,'A2':5,'A3':3,'B2':{'formula':'SUM(@OFFSET(A1,0,0,3))'},'C3':{'formula':'@INDEX(A1:A3,0,1)'},"
        "'D2':{'formula':'@SORT(A1:A3)'},'E5':{'formula':'@OFFSET(A1,0,0,3)'},'F9':{'formula':'@INDEX(A1:A3,1)'}");
    Json *cells = at(content_of("a.xlsx"), "sheets/0/cells");
    assert_json(cells, "B2/value", "5");
    assert_json(cells, "C3/value", "3");
    assert_json(cells, "D2/value", "3");
    assert_has(text_at(cells, "E5"), "#VALUE!");
    assert_json(cells, "F9/value", "7");
}

TEST(a_copied_sheet_totals_its_own_tables) {
    call("office_generate", "{'path':'a.xlsx','sheets':[{'name':'Jan','table':'Costs','rows':[['Item','Cost'],['Rent',"
                            "8],['Gas',2]]}],'ops':["
                            "{'op':'set_name','name':'Spent','refers_to':'SUM(Costs[Cost])'},{'op':'set_name','name':'"
                            "Double','refers_to':'Spent*2'},"
                            "{'op':'set_cells','cells':{'D1':{'formula':'Spent'},'D2':{'formula':'Double'}}}]}");
    edit("a.xlsx", "{'op':'copy_sheet','sheet':'Jan','name':'Feb'}");
    edit("a.xlsx", "{'op':'set_cells','sheet':'Feb','cells':{'B3':5}}");
    Json *sheets = at(content_of("a.xlsx"), "sheets");
    assert_json(sheets, "0/cells/D2/value", "20");
    assert_json(sheets, "1/cells/D1/value", "13");
    assert_json(sheets, "1/cells/D2/value", "26");
}

TEST(a_lost_reference_is_a_ref_error) {
    make_workbook("a.xlsx", "");
    calculate("'A1':4,'A2':{'formula':'A1/2'},'A3':{'formula':'ERROR.TYPE(A1)'},'A4':{'formula':'SUM(A1,1)'}");
    edit("a.xlsx", "{'op':'delete_rows','at':1}");
    Json *cells = at(content_of("a.xlsx"), "sheets/0/cells");
    assert_has(text_at(cells, "A1/value"), "#REF!");
    assert_json(cells, "A2/value", "4");
    assert_has(text_at(cells, "A3/value"), "#REF!");
}

TEST(a_new_sheet_is_fitted_to_what_its_operations_calculate) {
    Json *result = call("office_generate", "{'path':'a.xlsx','sheets':[{'rows':[['N','Due','Kept']]}],'ops':[{'op':'"
                                           "set_cells','cells':{'A2:A3':'x','B2:C3':{'formula':'10^9'}}},"
                                           "{'op':'format_cells','range':'B2:C3','number_format':'$#,##0.00','size':16}"
                                           ",{'op':'set_columns','columns':'C','width':5},"
                                           "{'op':'add_chart','data':'A1:B3'}]}");
    assert_int_equal(json_count(at(result, "warnings")), 1);
    assert_has(text_at(result, "warnings/0/message"), "C2");
    assert_has(read_part("a.xlsx", "xl/worksheets/sheet1.xml"), "topLeftCell='A2'");
    assert_has(read_part("a.xlsx", "xl/charts/chart1.xml"), "<c:formatCode>$#,##0.00<");
    assert_has(read_part("a.xlsx", "xl/charts/chart1.xml"), "<c:numFmt formatCode='$#,##0.00'");
}

TEST(what_finds_a_name_by_its_text_is_calculated_again) {
    static const char *const ops[] = {"{'op':'set_name','name':'rate','rename_to':'tax'}",
                                      "{'op':'set_table','table':'T','name':'U'}", "{'op':'delete_table','table':'T'}",
                                      "{'op':'delete_pivot_table','name':'P','keep_values':true}"};
    static const char *const broken[] = {"D1", "D2", "D2", "D3"};
    call("office_generate", "{'path':'a.xlsx','sheets':[{'name':'S','rows':[['k','v'],['a',2]],'table':'T'}]}");
    edit("a.xlsx", "{'op':'set_name','name':'rate','refers_to':'S!B2'},{'op':'add_pivot_table','source':'T','at':'F1','"
                   "name':'P','rows':['k'],'values':['v']}");
    assert_json(
        calculate(
            "'D1':{'formula':'INDIRECT(\\'ra\\'&\\'te\\')'},'D2':{'formula':'SUM(INDIRECT(\\'T\\'&\\'[v]\\'))'},'D3':{'"
            "formula':'GETPIVOTDATA(\\'v\\',F1)'}"),
        "errors", "[]");
    for (size_t index = 0; index < COUNT(ops); index++)
        assert_string_equal(
            text_at(call("office_edit", "{'path':'a.xlsx','out':'b.xlsx','overwrite':true,'ops':[%s]}", ops[index]),
                    "errors/0/cell"),
            broken[index]);
}

TEST(a_spill_is_not_merged) {
    make_workbook("a.xlsx", "");
    calculate("'A1':{'formula':'SEQUENCE(2)'}");
    fails("invalid_argument", "office_edit", "{'path':'a.xlsx','ops':[{'op':'merge_cells','range':'A2:B2'}]}");
}

TEST(a_formula_still_finds_text_that_is_replaced) {
    make_workbook("a.xlsx", "");
    calculate("'A1':'North','A2':'COUNT','B1':{'formula':'COUNTIF(A1,\\'North\\')'}");
    assert_null(at(edit("a.xlsx", "{'op':'replace_text','find':'COUNT','with':'x'}"), "warnings"));
    edit("a.xlsx", "{'op':'replace_text','find':'North','with':'Nord'}");
    assert_value("a.xlsx", "B1", "1");
}

TEST(spills_reach_their_readers_in_any_order) {
    make_workbook("a.xlsx", "");
    calculate("'A1':{'formula':'SUM(C1:C9)'},'B1':{'formula':'SEQUENCE(D3)'},'C1':{'formula':'B1:B5*10'},"
              "'D1':{'formula':'SEQUENCE(E1)'},'E1':3,'F1':{'formula':'INDIRECT(\\'C\\'&3)'}");
    assert_value("a.xlsx", "A1", "60");
    assert_value("a.xlsx", "F1", "30");
    calculate("'E1':2");
    assert_value("a.xlsx", "B1", "'#CALC!'");
    assert_value("a.xlsx", "B2", "null");
}

TEST(a_blocked_spill_takes_the_room_that_another_gives_up) {
    make_workbook("a.xlsx", "");
    calculate("'E1':3,'A2':{'formula':'SEQUENCE(1,E1)'}");
    assert_json(calculate("'C1':{'formula':'SEQUENCE(3)'},'E2':{'formula':'SUM(C1:C3)'}"), "errors/0/value",
                "'#SPILL!'");
    calculate("'E1':2");
    assert_value("a.xlsx", "E2", "6");
}

TEST(a_plain_formula_intersects_and_an_array_formula_fills_its_range) {
    make_workbook("a.xlsx",
                  "<row r='1'><c r='A1'><v>1</v></c><c r='B1'><f>SUM(A1:A3*2)</f></c>"
                  "<c r='C1'><f t='array' ref='C1:C4'>A1:A3*2</f></c><c r='D1'><f>SUMPRODUCT(A1:A3*2)</f></c></row>"
                  "<row r='2'><c r='A2'><v>2</v></c><c r='B2'><f>A:A+1</f></c>"
                  "<c r='D2'><f>SUMPRODUCT(IF(A1:A3=2,5,0))</f></c></row>"
                  "<row r='3'><c r='A3'><v>3</v></c></row><row r='5'><c r='B5'><f>A1:A3</f></c></row>");
    call("office_recalc", "{'path':'a.xlsx'}");
    static const char *const cells[][2] = {{"B1", "2"},      {"B2", "3"},  {"B5", "'#VALUE!'"}, {"C3", "6"},
                                           {"C4", "'#N/A'"}, {"D1", "12"}, {"D2", "5"}};
    for (size_t index = 0; index < COUNT(cells); index++)
        assert_value("a.xlsx", cells[index][0], cells[index][1]);
}

TEST(only_what_is_stale_is_calculated) {
    make_workbook("a.xlsx", "<row r='1'><c r='A1'><v>1</v></c><c r='B1'><f>A1*2</f><v>2</v></c>"
                            "<c r='C1'><f>Macro(7)</f><v>40</v></c><c r='D1'><f>B1+C1</f><v>42</v></c>"
                            "<c r='E1'><f>RAND()</f><v>0.5</v></c></row>");
    Json *result = calculate("'A1':2");
    assert_json(result, "values",
                "[{'sheet':'Data','cell':'D1','old':42,'value':44},{'sheet':'Data','cell':'B1','old':2,'value':4}]");
    assert_json(result, "unresolved", "[]");
    assert_value("a.xlsx", "E1", "0.5");
    assert_int_equal(json_count(at(call("office_recalc", "{'path':'a.xlsx'}"), "unresolved")), 2);
    assert_value("a.xlsx", "D1", "44");
}

TEST(a_chain_of_any_length_runs_both_ways) {
    make_workbook("a.xlsx", "");
    calculate(
        "'A1:A19999':{'formula':'A2+1'},'A20000':1,'B1':1,'B2:B20000':{'formula':'B1+1'},'C1':{'formula':'B20000'}");
    Json *cells = at(call("office_parse", "{'path':'a.xlsx','view':'json','range':'A1:C1'}"), "content/sheets/0/cells");
    assert_json(cells, "A1/value", "20000");
    assert_json(cells, "C1/value", "20000");
}

TEST(a_branch_that_is_not_taken_closes_no_circle) {
    make_workbook("a.xlsx", "");
    assert_null(at(calculate("'A1':1,'B1':{'formula':'IF(A1=1,5,C1)'},'C1':{'formula':'B1+1'}"), "circular"));
    assert_value("a.xlsx", "C1", "6");
    assert_json(calculate("'A1':0"), "circular", "['Data!B1, Data!C1']");
    assert_value("a.xlsx", "C1", "null");
}

TEST(a_loop_converges_or_is_unresolved) {
    make_workbook("a.xlsx", "");
    edit("a.xlsx", "{'op':'set_calculation','iterate':true,'tolerance':1e-12}");
    Json *result =
        calculate("'A1':{'formula':'ROUND(C1,6)'},'B1':{'formula':'100+0.1*AVERAGE(C1:C1)'},'C1':{'formula':'B1*2'},"
                  "'A2':{'formula':'A2+1'},'B2':{'formula':'A2+C1'}");
    assert_value("a.xlsx", "A1", "250");
    assert_value("a.xlsx", "A2", "null");
    assert_has(text_at(result, "unresolved/0/reason"), "not converged after 100");
    assert_json(result, "unresolved/1/see", "'Data!A2'");
    assert_null(at(calculate("'B1':{'formula':'200+0.1*C1'}"), "may_differ"));
    assert_value("a.xlsx", "A1", "500");
}

static void make_data_tables(void) {
    make_workbook(
        "a.xlsx",
        "<row r='1'><c r='A1'><v>2</v></c><c r='B1'><v>3</v></c><c r='C1'><f>A1*B1*D1</f></c><c r='D1'><v>1</v></c>"
        "<c r='E1'><f>SUM(B4:C5)</f></c></row>"
        "<row r='3'><c r='A3'><f>C1</f></c><c r='B3'><v>10</v></c><c r='C3'><f>B3*2</f></c></row>"
        "<row r='4'><c r='A4'><v>5</v></c><c r='B4'><f t='dataTable' ref='B4:C5' dt2D='1' dtr='1' r1='A1' "
        "r2='B1'/></c></row>"
        "<row r='5'><c r='A5'><v>7</v></c></row>"
        "<row r='7'><c r='B7'><f>C1</f></c><c r='C7'><f>-C1</f></c></row>"
        "<row r='8'><c r='A8'><v>4</v></c><c r='B8'><f t='dataTable' ref='B8:C8' dt2D='0' dtr='0' r1='A1'/></c></row>"
        "<row r='10'><c r='B10'><v>6</v></c></row>"
        "<row r='11'><c r='A11'><f>C1</f></c><c r='B11'><f t='dataTable' ref='B11' dt2D='0' dtr='1' "
        "r1='B1'/></c></row>");
}

TEST(a_data_table_is_filled_and_the_base_case_stays) {
    static const char *const cells[][2] = {{"A1", "2"},    {"C1", "60"},  {"A3", "60"},   {"B4", "500"}, {"C5", "1400"},
                                           {"E1", "3600"}, {"B8", "120"}, {"C8", "-120"}, {"B11", "120"}};
    make_data_tables();
    call("office_recalc", "{'path':'a.xlsx'}");
    assert_null(at(calculate("'D1':10"), "may_differ"));
    for (size_t index = 0; index < COUNT(cells); index++)
        assert_value("a.xlsx", cells[index][0], cells[index][1]);
}

TEST(a_data_table_follows_a_row_put_into_it) {
    make_data_tables();
    call("office_recalc", "{'path':'a.xlsx'}");
    edit("a.xlsx", "{'op':'insert_rows','at':2},{'op':'set_cells','cells':{'A6':1}}");
    assert_value("a.xlsx", "C6", "20");
}

TEST(a_table_is_read_anew_when_cells_move_within_it) {
    make_workbook("a.xlsx", "");
    edit("a.xlsx",
         "{'op':'set_cells','cells':{'A1':'a','B1':'b','A2':1,'B2':10,'A3':2,'B3':20}},"
         "{'op':'add_table','range':'A1:B3','name':'T'},{'op':'set_cells','cells':{'D1':{'formula':'SUM(T[a])'}}}");
    edit("a.xlsx", "{'op':'move_range','range':'B2','to':'A2'}");
    assert_value("a.xlsx", "D1", "12");
}

TEST(a_formula_that_moves_to_another_sheet_keeps_its_names) {
    call("office_generate",
         "{'path':'a.xlsx','sheets':[{'name':'To','rows':[[1],[2],[3]]},{'name':'From','rows':[[10],[20]]}],'ops':["
         "{'op':'set_name','name':'fee','scope':'From','refers_to':'From!A1'},"
         "{'op':'set_name','name':'fee','scope':'To','refers_to':'To!A1'},"
         "{'op':'set_name','name':'tax','refers_to':'From!A2'},"
         "{'op':'set_name','name':'tax','scope':'To','refers_to':'To!A2'},"
         "{'op':'set_cells','sheet':'From','cells':{'C1':{'formula':'fee+tax'}}}]}");
    edit("a.xlsx", "{'op':'move_range','sheet':'From','range':'C1','to':'To!C1'}");
    edit("a.xlsx", "{'op':'set_cells','sheet':'From','cells':{'A1':100,'A2':200}}");
    assert_value("a.xlsx", "C1", "300");
}

TEST(no_new_value_comes_from_the_day_that_the_file_was_saved) {
    make_workbook("a.xlsx", "<row r='1'><c r='A1'><f>TODAY()</f><v>40000</v></c><c r='B1'><v>1</v></c>"
                            "<c r='C1' t='b'><f>A1+B1&gt;41000</f><v>0</v></c><c r='D1'><f>E1</f><v>0</v></c></row>");
    calculate("'E1':2");
    assert_value("a.xlsx", "A1", "40000");
    assert_null(at(calculate("'B1':2"), "may_differ"));
    assert_value("a.xlsx", "C1", "true");
}

static void make_doubtful(void) {
    make_workbook("a.xlsx", "<row r='1'><c r='A1'><v>4</v></c></row><row r='2'><c r='B2'><f>A1*2</f><v>99</v></c>"
                            "<c r='C2'><f>A1+1</f><v>5</v></c><c r='D2'><f>B2+1</f><v>100</v></c></row>");
}

static const char *doubted(const Json *result) {
    BUFFER(cells, fixture.ctx);
    EACH_JSON (entry, json_get(result, "may_differ"))
        buffer_format(&cells, "%s ", json_string(entry, "cell", ""));
    return buffer_keep(&cells, fixture.ctx);
}

TEST(the_file_is_the_judge_however_the_edit_moves_its_cells) {
    static const char *const edits[][2] = {
        {"{'op':'set_cells','cells':{'A1':6}}", "B2 D2 "},
        {"{'op':'set_cells','cells':{'A1':{'formula':'3*2'}}}", "B2 D2 "},
        {"{'op':'set_cells','cells':{'A1':6,'B2':{'formula':'A1*3'}}}", ""},
        {"{'op':'set_cells','cells':{'A1':6}},{'op':'insert_rows','at':2,'count':3},{'op':'insert_columns','at':'C'}",
         "B5 E5 "},
        {"{'op':'rename_sheet','sheet':'Data','to':'New'},{'op':'move_range','range':'B2','to':'F9'},"
         "{'op':'set_cells','cells':{'A1':6}}",
         "F9 D2 "},
        {"{'op':'edit_xml','part':'xl/worksheets/sheet1.xml','xpath':'//x:row[1]/x:c/x:v','action':'set','value':'6'}",
         "B2 D2 "}};
    for (size_t index = 0; index < COUNT(edits); index++) {
        make_doubtful();
        assert_string_equal(doubted(edit("a.xlsx", "%s", edits[index][0])), edits[index][1]);
    }
    make_doubtful();
    assert_string_equal(doubted(edit("a.xlsx", "{'op':'copy_sheet','sheet':'Data','name':'Two'},"
                                               "{'op':'set_cells','sheet':'Two','cells':{'A1':6}}")),
                        "B2 D2 ");
    make_doubtful();
    assert_string_equal(doubted(call("office_recalc", "{'path':'a.xlsx'}")), "B2 D2 ");
    assert_string_equal(doubted(calculate("'A1':9")), "");
}

TEST(the_workbooks_settings_count) {
    make_workbook("a.xlsx", "");
    patch_part("a.xlsx", "xl/workbook.xml", "<calcPr", "<calcPr fullPrecision='0'");
    patch_part("a.xlsx", "xl/workbook.xml", "<workbookPr", "<workbookPr date1904='1'");
    edit("a.xlsx",
         "{'op':'format_cells','range':'A1','number_format':'0.0'},{'op':'format_cells','range':'A2','number_format':'"
         "0%%'},"
         "{'op':'set_cells','cells':{'A1':{'formula':'10/3'},'A2':{'formula':'1/8'},'B1':{'formula':'A1*10+A2'},"
         "'C1':{'formula':'\\'1904-01-03\\'+0'}}}");
    assert_value("a.xlsx", "B1", "33.13");
    assert_value("a.xlsx", "C1", "2");
    edit("a.xlsx", "{'op':'format_cells','range':'A1','number_format':'0'}");
    assert_value("a.xlsx", "B1", "30.13");
}

TEST(blanks_count_as_in_excel) {
    static const Expected table[] = {{"AVERAGE(IF(A1:A3>0,B1:B3))", "2"},
                                     {"COUNTA(IF(A1:A3>0,B1:B3))", "3"},
                                     {"COUNTA(VSTACK(B1:B3))", "3"},
                                     {"COUNTA(B1:B3)", "2"},
                                     {"ROWS(A1:.A9)", "3"},
                                     {"ROWS(C1.:.C9)", "1"}};
    assert_formulas("'A1':1,'A2':1,'A3':1,'B1':2,'B3':4,'C4':1", NULL, table);
}

TEST(a_formula_knows_the_name_that_its_file_is_saved_under) {
    make_workbook("a.xlsx", "");
    calculate("'A1':{'formula':'CELL(\\'filename\\',B1)'}");
    assert_value("a.xlsx", "A1", "'/[a.xlsx]Data'");
    Json *result =
        call("office_edit", "{'path':'a.xlsx','out':'q1/b.xlsx','ops':[{'op':'set_cells','cells':{'C9':1}}]}");
    assert_value("q1/b.xlsx", "A1", "'/q1/[b.xlsx]Data'");
    assert_null(at(result, "may_differ"));
}

TEST(a_link_gives_its_stored_values_and_no_others) {
    make_workbook("a.xlsx", "");
    add_part("a.xlsx", "xl/workbook.xml", "link", "externalLink", "xl/link.xml",
             "<externalLink><externalBook><sheetNames><sheetName val='Plan'/><sheetName val='Bare'/></sheetNames>"
             "<definedNames><definedName name='rate' refersTo='=Plan!$A$2'/></definedNames>"
             "<sheetDataSet><sheetData sheetId='0'><row r='1'><cell r='A1'><v>5</v></cell><cell r='B1' "
             "t='str'><v>x</v></cell></row>"
             "<row r='2'><cell r='A2'><v>7</v></cell></row></sheetData></sheetDataSet></externalBook></externalLink>");
    patch_part("a.xlsx", "xl/workbook.xml", "</sheets>",
               "</sheets><externalReferences><externalReference r:id='link'/></externalReferences>");
    calculate(
        "'A1':{'formula':'SUM([1]Plan!A1:A2)&[1]Plan!B1'},'A2':{'formula':'[1]!rate'},'A3':{'formula':'[1]Bare!A1'},"
        "'A4':{'formula':'[1]Plan!D9+1'}");
    assert_value("a.xlsx", "A1", "'12x'");
    assert_value("a.xlsx", "A2", "7");
    assert_value("a.xlsx", "A3", "null");
    assert_value("a.xlsx", "A4", "null");
}

TEST(a_runaway_formula_ends_and_the_file_stays) {
    static const char *const formulas[][2] = {{"Twice(60)", "formula_steps"},
                                              {"SUM(SEQUENCE(1000000,16000))", "array_cells"}};
    configure("{'limits':{'formula_steps':200000}}");
    make_workbook("a.xlsx", "");
    edit("a.xlsx", "{'op':'set_name','name':'Twice','refers_to':'LAMBDA(n,IF(n=0,1,Twice(n-1)+Twice(n-1)))'},"
                   "{'op':'set_name','name':'Own','refers_to':'Own+Own'}");
    Slice before = read_file("a.xlsx");
    for (size_t index = 0; index < COUNT(formulas); index++) {
        Json *result =
            fails("limit_exceeded", "office_edit",
                  "{'path':'a.xlsx','ops':[{'op':'set_cells','cells':{'B2':{'formula':'%s'}}}]}", formulas[index][0]);
        assert_has(text_at(result, "error"), formulas[index][1]);
        assert_has(text_at(result, "error/message"), "Data!B2");
    }
    assert_true(slice_equal(read_file("a.xlsx"), before));
    assert_has(text_at(calculate("'A1':{'formula':'Own'}"), "unresolved/0/reason"), "defined by itself");
}

TEST(a_report_has_the_whole_lists) {
    make_workbook("a.xlsx", "");
    calculate("'A1:A70':{'formula':'1/0'}");
    Json *result = call("office_recalc", "{'path':'a.xlsx','report':'r.json'}"), *report;
    assert_int_equal(json_count(at(result, "errors")), 50);
    assert_json(result, "errors_total", "70");
    assert_int_equal(json_parse(&report, fixture.ctx, read_file("r.json"), "the report"), 0);
    assert_json(report, "errors/69/cell", "'A70'");
    fails("invalid_argument", "office_recalc", "{'path':'a.xlsx','report':'a.xlsx','overwrite':true}");
}

TEST(what_needs_libreoffice_is_unresolved_with_no_sandbox) {
    make_workbook("a.xlsx", "");
    Json *result = calculate("'A1':{'formula':'IFERROR(BESSELJ(1,1),0)'},'A2':{'formula':'BESSELJ(1,-1)'}");
    assert_has(text_at(result, "unresolved/0/reason"), "no sandbox");
    assert_value("a.xlsx", "A2", "'#NUM!'");
    fails("sandbox_unavailable", "office_recalc", "{'path':'a.xlsx','engine':'libreoffice'}");
}

int main(void) {
    const struct CMUnitTest tests[] = {CASE(a_spill_grows_shrinks_and_is_blocked),
                                       CASE(what_cannot_be_calculated_gets_no_value),
                                       CASE(an_error_is_traced_to_where_it_starts),
                                       CASE(a_subtotal_skips_subtotals_and_zero_has_no_sign),
                                       CASE(a_call_is_intersected),
                                       CASE(a_copied_sheet_totals_its_own_tables),
                                       CASE(a_lost_reference_is_a_ref_error),
                                       CASE(a_new_sheet_is_fitted_to_what_its_operations_calculate),
                                       CASE(what_finds_a_name_by_its_text_is_calculated_again),
                                       CASE(a_spill_is_not_merged),
                                       CASE(a_formula_still_finds_text_that_is_replaced),
                                       CASE(spills_reach_their_readers_in_any_order),
                                       CASE(a_blocked_spill_takes_the_room_that_another_gives_up),
                                       CASE(a_plain_formula_intersects_and_an_array_formula_fills_its_range),
                                       CASE(only_what_is_stale_is_calculated),
                                       CASE(a_chain_of_any_length_runs_both_ways),
                                       CASE(a_branch_that_is_not_taken_closes_no_circle),
                                       CASE(a_loop_converges_or_is_unresolved),
                                       CASE(a_data_table_is_filled_and_the_base_case_stays),
                                       CASE(the_file_is_the_judge_however_the_edit_moves_its_cells),
                                       CASE(the_workbooks_settings_count),
                                       CASE(blanks_count_as_in_excel),
                                       CASE(a_data_table_follows_a_row_put_into_it),
                                       CASE(a_table_is_read_anew_when_cells_move_within_it),
                                       CASE(a_formula_that_moves_to_another_sheet_keeps_its_names),
                                       CASE(no_new_value_comes_from_the_day_that_the_file_was_saved),
                                       CASE(a_formula_knows_the_name_that_its_file_is_saved_under),
                                       CASE(a_link_gives_its_stored_values_and_no_others),
                                       CASE(a_runaway_formula_ends_and_the_file_stays),
                                       CASE(a_report_has_the_whole_lists),
                                       CASE(what_needs_libreoffice_is_unresolved_with_no_sandbox)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

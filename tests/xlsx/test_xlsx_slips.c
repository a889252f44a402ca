/* The slips that are easily made in a model, and that an edit or a check catches. */
#include "support/test.h"

static const char *findings(void) {
    return text_at(call("office_check", "{'path':'a.xlsx','visual':false}"), "findings");
}

TEST(an_aggregate_that_stops_short_is_found_wherever_it_stands) {
    static const struct {
        const char *sheet, *cells;
        bool is_short;
    } cases[] = {{"Data", "'B12':{'formula':'ROUND(AVERAGE(B2:B9),1)'}", true},
                 {"Data", "'E1':{'formula':'MAX(B2:B9)'}", true},
                 {"Out", "'A1':{'formula':'SUMIF(Data!A2:A9,\\'a\\',Data!B2:B9)'}", true},
                 {"Out", "'A1':{'formula':'COUNTIF(Data!A2:A10,\\'a\\')'}", true},
                 {"Out", "'A1:F1':2,'C5':{'formula':'NPV(0.1,A1:E1)'}", true},
                 {"Out", "'A1':{'formula':'MAX(IF(Data!B2:B9>2,Data!B2:B9))'}", true},
                 {"Out", "'A1':{'formula':'SUM(most)'}", true},
                 {"Out", "'A1':{'formula':'SUM(Data!B2:B9)+Data!B10'},'A3':{'formula':'MAX(Data!B2:B9)'}", true},
                 {"Out", "'A1':{'formula':'SUM(Data!B2:B11)'}", false},
                 {"Out", "'A1':{'formula':'SUM(Data!B2:B4)'}", false},
                 {"Out", "'A1':{'formula':'SUM(Data!B2:B9)+Data!B10'}", false},
                 {"Out", "'A1':{'formula':'SUM(Data!B2:B8)'},'A2':{'formula':'SUM(Data!B9:B11)'}", false},
                 {"Data", "'C2:C11':{'formula':'SUM(B$2:B2)'}", false},
                 {"Data", "'B12':31,'E1':{'formula':'SUM(B2:B11)'}", false}};
    for (size_t index = 0; index < COUNT(cases); index++) {
        call("office_generate", "{'path':'a.xlsx','overwrite':true,'sheets':[{'name':'Data'},{'name':'Out'}]}");
        edit("a.xlsx",
             "{'op':'set_cells','sheet':'Data','cells':{'A1:B1':'Head','A2:A11':'a','B2:B4':2,'B5':7,'B6:B11':3}},"
             "{'op':'set_name','name':'most','refers_to':'Data!B2:B9'},{'op':'set_cells','sheet':'%s','cells':{%s}}",
             cases[index].sheet, cases[index].cells);
        check_holds(text_format(fixture.ctx, "%s %s", cases[index].cells, findings()), "sum_stops_short",
                    cases[index].is_short, __FILE__, __LINE__);
    }
}

TEST(an_iterated_loop_is_no_fault) {
    make_workbook("a.xlsx", "");
    edit("a.xlsx", "{'op':'set_cells','cells':{'A1':{'formula':'1+B1/10'},'B1':{'formula':'A1'}}}");
    assert_has(findings(), "circular_reference");
    edit("a.xlsx", "{'op':'set_calculation','iterate':true}");
    assert_lacks(findings(), "circular_reference");
}

TEST(a_value_that_its_validation_rejects_is_reported) {
    static const char *const cases[][3] = {{"'list':['Open','2']", "2", "'open'"},
                                           {"'list':'D1:D2'", "'north'", "'East'"},
                                           {"'list':'OFFSET($D$1,0,0,1)'", "'North'", "'South'"},
                                           {"'min':0,'max':'$E$1'", "5", "5.5"},
                                           {"'type':'whole','min':1", "1", "1.5"},
                                           {"'min':1", "{'formula':'E1'}", "'7'"},
                                           {"'type':'length','max':3", "'abc'", "1234"},
                                           {"'type':'date','min':'2026-01-01'", "46100", "45000"},
                                           {"'formula':'A2<$E$1'", "4", "6"}};
    for (size_t index = 0; index < COUNT(cases); index++) {
        make_workbook("a.xlsx", "");
        edit("a.xlsx",
             "{'op':'set_cells','cells':{'D1':'North','D2':'South','E1':5}},{'op':'set_validation','range':'A2:A9',%s}",
             cases[index][0]);
        assert_null(at(edit("a.xlsx", "{'op':'set_cells','cells':{'A5':%s}}", cases[index][1]), "warnings"));
        assert_lacks(findings(), "rejected_by_validation");
        assert_has(
            text_at(edit("a.xlsx", "{'op':'set_cells','cells':{'A5':%s}}", cases[index][2]), "warnings/0/message"),
            "Data!A5: ");
        assert_has(findings(), "rejected_by_validation");
        assert_null(at(edit("a.xlsx", "{'op':'set_cells','cells':{'G5':1}}"), "warnings"));
    }
}

static void make_lookups(void) {
    call("office_generate",
         "{'path':'a.xlsx','overwrite':true,'sheets':[{'name':'Use','rows':[[{'formula':'VLOOKUP(\\'y\\',L!A:D,3,0)'},"
         "{'formula':'VLOOKUP(\\'y\\',T,3,0)'},{'formula':'VLOOKUP(\\'y\\',list,3,0)'},"
         "{'formula':'SUM(VLOOKUP(\\'y\\',L!A2:D3,{3,4},0))'},{'formula':'HLOOKUP(\\'B\\',L!A1:D3,3,0)'},"
         "{'formula':'VLOOKUP(\\'y\\',T,MATCH(\\'B\\',L!1:1,0),0)'}]]},"
         "{'name':'L','table':'T','rows':[['K','A','B','C'],['x',1,2,3],['y',4,5,6]]}],"
         "'ops':[{'op':'set_name','name':'list','refers_to':'L!A2:D3'}]}");
}

TEST(a_lookup_keeps_to_its_column_or_is_listed) {
    static const char *const harmless[] = {"'insert_columns','at':'B','count':2", "'insert_columns','at':'D'",
                                           "'insert_rows','at':3", "'delete_columns','at':'B'",
                                           "'move_columns','at':'C','before':'B'"};
    for (size_t index = 0; index < COUNT(harmless); index++) {
        make_lookups();
        assert_null(at(edit("a.xlsx", "{'sheet':'L','op':%s}", harmless[index]), "lookups_to_check"));
        assert_has(markdown_of("a.xlsx"), "|1|5|5|5|11|5|5|");
    }
    make_lookups();
    assert_json(edit("a.xlsx", "{'op':'delete_columns','sheet':'L','at':'C'}"), "lookups_to_check", "['Use!A1:D1']");
    assert_has(markdown_of("a.xlsx"), "|1|#REF!|#REF!|#REF!|");
    make_lookups();
    edit("a.xlsx", "{'op':'set_cells','sheet':'Use','cells':{'A3':3,'B3:B9':{'formula':'VLOOKUP(\\'y\\',T,$A$3,0)'}}}");
    assert_json(
        edit("a.xlsx", "{'op':'insert_columns','sheet':'L','at':'B'},{'op':'insert_rows','sheet':'Use','at':1}"),
        "lookups_to_check", "['Use!B4:B10']");
}

TEST(extend_widens_headings_and_says_what_rests_on_nothing) {
    make_workbook("a.xlsx", "");
    edit("a.xlsx",
         "{'op':'set_cells','at':'A1','rows':[['Forecast'],['FY2025',null,'FY2026'],[1,2,3,4]]},"
         "{'op':'set_cells','cells':{'A4:D4':{'formula':'A3*2'},'A6':{'formula':'SUM(A4:D4)'},'A7':{'formula':'A4'}}},"
         "{'op':'merge_cells','range':['A1:D1','A2:B2','C2:D2']}");
    assert_null(at(call("office_edit", "{'path':'a.xlsx','dry_run':true,'ops':[{'op':'extend','column':'D'},"
                                       "{'op':'set_cells','cells':{'E3':5}}]}"),
                   "rest_on_empty_inputs"));
    assert_json(edit("a.xlsx", "{'op':'extend','column':'D'}"), "rest_on_empty_inputs", "['Data!A6']");
    assert_json(content_of("a.xlsx"), "sheets/0/merged", "['A1:E1','A2:B2','C2:D2']");
}

TEST(a_replacement_reaches_the_texts_that_formulas_quote) {
    make_workbook("a.xlsx", "");
    edit("a.xlsx",
         "{'op':'set_cells','cells':{'A1':'Acme Ltd','A2':2025,'B1':{'formula':'COUNTIF(A1,\\'Acme*\\')'},"
         "'B2':{'formula':'\\'Acme in 2025: \\'&SEARCH(\\'Acme\\',A1)'},'B3':{'formula':'COUNTIF(A2,\\'>=2025\\')'}}}");
    edit("a.xlsx",
         "{'op':'replace_text','find':'Acme','with':'Zed'},{'op':'replace_text','find':'2025','with':'2026'}");
    assert_has(markdown_of("a.xlsx"), "|1|Zed Ltd|1|\n|2|2025|Zed in 2026: 1|\n|3||1|");
}

TEST(each_of_many_spills_is_guarded) {
    make_workbook("a.xlsx", "");
    edit("a.xlsx", "{'op':'set_cells','cells':{'A1:A100':{'formula':'SEQUENCE(1,2)'}}}");
    Json *result = edit("a.xlsx", "{'op':'set_cells','cells':{'D1':1,'B50':1}},{'op':'insert_rows','at':1,'count':200},"
                                  "{'op':'set_cells','cells':{'B9':1,'B290':1}}");
    assert_json(result, "errors",
                "[{'sheet':'Data','cell':'A250','value':'#SPILL!'},{'sheet':'Data','cell':'A290','value':'#SPILL!'}]");
}

TEST(a_lookup_is_followed_however_its_table_is_written) {
    static const char *const cases[][4] = {
        {"VLOOKUP(4,T[[A]:[C]],2,0)", "'delete_columns','at':'B'", "VLOOKUP(4,T[[B]:[C]],1,0)", "listed"},
        {"VLOOKUP(4,T[[A]:[C]],3,0)", "'delete_columns','at':'D'", "VLOOKUP(4,T[[A]:[B]],#REF!,0)", "listed"},
        {"VLOOKUP(4,T[[A]:[C]],3,0)", "'delete_columns','at':'C'", "VLOOKUP(4,T[[A]:[C]],2,0)"},
        {"LET(x,L!B2:D3,VLOOKUP(4,x,2,0))", "'insert_columns','at':'C'", "VLOOKUP(4,x,3,0)"},
        {"VLOOKUP(4,IF(1,L!B2:D3),2,0)", "'insert_columns','at':'C'", "L!B2:E3),2,0)", "listed"},
        {"VLOOKUP(4,IF(1,L!B2:D3),2,0)", "'insert_columns','at':'B'", "L!C2:E3),2,0)"},
        {"VLOOKUP(4,grows,2,0)", "'insert_columns','at':'C'", "grows,2,0)", "listed"},
        {"VLOOKUP(4,grows,2,0)", "'insert_columns','at':'B'", "grows,2,0)"},
        {"VLOOKUP(4,INDIRECT(\\'L!B2:D3\\'),2,0)", "'insert_columns','at':'C'", "),2,0)", "listed"}};
    for (size_t index = 0; index < COUNT(cases); index++) {
        make_lookups();
        edit("a.xlsx",
             "{'op':'set_name','name':'grows','refers_to':'OFFSET(L!$B$2,0,0,2,3)'},"
             "{'op':'set_cells','sheet':'Use','cells':{'A1:F1':null,'A3':{'formula':'%s'}}}",
             cases[index][0]);
        assert_int_equal(!at(edit("a.xlsx", "{'sheet':'L','op':%s}", cases[index][1]), "lookups_to_check"),
                         !cases[index][3]);
        assert_has(markdown_of("a.xlsx"), cases[index][2]);
    }
}

TEST(a_sum_through_sheets_follows_a_block_that_moves_on_them_all) {
    call("office_generate", "{'path':'a.xlsx','sheets':[{'name':'Jan','rows':[[1]]},{'name':'Feb','rows':[[2]]},"
                            "{'name':'All','rows':[[{'formula':'SUM(Jan:Feb!A1)'}]]}]}");
    edit("a.xlsx", "{'op':'move_range','sheet':['Jan','Feb'],'range':'A1:B2','to':'D5'}");
    assert_has(markdown_of("a.xlsx"), "|1|3|\n\nA1 =SUM(Jan:Feb!D5)");
    fails("invalid_argument", "office_edit",
          "{'path':'a.xlsx','ops':[{'op':'move_range','sheet':['Jan','Feb'],'range':'D5','to':'All!C1'}]}");
}

TEST(a_sort_does_not_part_a_formula_from_what_is_typed_in_its_row) {
    static const char *const formulas[] = {"E2*10", "D2*5", "SUM(D2:E2)/3*10"};
    for (size_t index = 0; index < COUNT(formulas); index++) {
        make_workbook("a.xlsx", "");
        edit("a.xlsx",
             "{'op':'set_cells','rows':[['Name','Due'],['b'],['a']]},{'op':'set_cells','cells':"
             "{'B2:B3':{'formula':'%s'},'D2:D3':{'formula':'E2*2'},'E2':1,'E3':2}}",
             formulas[index]);
        fails("invalid_argument", "office_edit",
              "{'path':'a.xlsx','ops':[{'op':'sort_range','range':'A1:B3','by':['A']}]}");
        edit("a.xlsx", "{'op':'sort_range','range':'A1:E3','by':['A']}");
        assert_has(markdown_of("a.xlsx"), "|2|a|20|");
    }
}

TEST(a_sort_does_not_part_the_inputs_of_a_formula_beside_it) {
    make_workbook("a.xlsx", "");
    edit("a.xlsx", "{'op':'set_cells','rows':[['Name','Hours','Rate','Pay'],['b',1,10],['a',2,20]]},"
                   "{'op':'set_cells','cells':{'D2:D3':{'formula':'B2*C2'}}}");
    fails("invalid_argument", "office_edit",
          "{'path':'a.xlsx','ops':[{'op':'sort_range','range':'A1:B3','by':['A']}]}");
    edit("a.xlsx", "{'op':'sort_range','range':'A1:C3','by':['A']}");
    assert_has(markdown_of("a.xlsx"), "|2|a|2|20|40|");
}

TEST(one_total_that_cannot_grow_stops_an_append) {
    static const char *const totals[] = {"{'formula':'C2+C3'}", "{'formula':'SUM(C2,C3)'}", "30",
                                         "{'formula':'B2*C2+B3*C3'}"};
    for (size_t index = 0; index < COUNT(totals); index++) {
        make_workbook("a.xlsx", "");
        edit("a.xlsx",
             "{'op':'set_cells','rows':[['Name','Hours','Pay'],['a',1,10],['b',2,20],"
             "['Total',{'formula':'SUM(B2:B3)'},%s]]}",
             totals[index]);
        fails("invalid_argument", "office_edit", "{'path':'a.xlsx','ops':[{'op':'append_rows','rows':[['c',4,40]]}]}");
        edit("a.xlsx", "{'op':'set_cells','cells':{'C4':{'formula':'SUM(C2:C3)'}}},"
                       "{'op':'append_rows','rows':[['c',4,40]]}");
        assert_has(markdown_of("a.xlsx"), "|Total|7|70|");
    }
}

TEST(a_rule_never_loses_its_cells_unseen) {
    static const char *const refused[] = {"'delete_columns','at':'F'", "'delete_columns','at':'A'",
                                          "'delete_rows','at':9", "'move_range','range':'H1:H9','to':'F1'"};
    make_workbook("a.xlsx", "");
    edit("a.xlsx", "{'op':'set_validation','range':'C2:C6','list':'F9:F9'},"
                   "{'op':'add_conditional_format','range':'B2:B6','formula':'$A2<>$A1','format':{'bold':true}}");
    for (size_t index = 0; index < COUNT(refused); index++)
        fails("refused", "office_edit", "{'path':'a.xlsx','ops':[{'op':%s}]}", refused[index]);
    edit("a.xlsx", "{'op':'set_cells','cells':{'B2':1}}");
    call("office_convert", "{'path':'a.xlsx','to':'xlsx','out':'part.xlsx','range':'B2:C6'}");
    assert_lacks(read_part("part.xlsx", "xl/worksheets/sheet1.xml"), "#REF!");
    edit("a.xlsx", "{'op':'delete_rows','at':2}");
    assert_has(read_part("a.xlsx", "xl/worksheets/sheet1.xml"), "$A2&lt;&gt;$A1");
    edit("a.xlsx", "{'op':'delete_columns','at':'A','count':6}");
    assert_lacks(read_part("a.xlsx", "xl/worksheets/sheet1.xml"), "#REF!");
}

TEST(an_index_keeps_its_column_when_another_moves_to_the_front_of_its_table) {
    static const char *const moves[] = {"'at':'C','before':'A'", "'at':'B','before':'A'",
                                        "'at':'B','count':2,'before':'A'", "'at':'A','before':'D'",
                                        "'at':'A','count':3,'before':'F'"};
    for (size_t index = 0; index < COUNT(moves); index++) {
        call("office_generate", "{'path':'a.xlsx','overwrite':true,'sheets':[{'name':'L','table':'T','rows':[['Key','"
                                "In','Out'],['x',5,7]]},"
                                "{'name':'Use'}],'ops':[{'op':'set_cells','sheet':'Use','rows':[["
                                "{'formula':'INDEX(T,MATCH(5,T[In],0),1)'},{'formula':'INDEX(T,MATCH(5,T[In],0),2)'},"
                                "{'formula':'INDEX(T[#All],MATCH(5,T[[#All],[In]],0),3)'}]]}]}");
        edit("a.xlsx", "{'op':'move_columns','sheet':'L',%s}", moves[index]);
        assert_has(markdown_of("a.xlsx"), "|1|x|5|7|");
    }
}

TEST(sheets_that_are_summed_through_stay_in_line) {
    static const char *const refused[] = {"'append_rows','rows':[['c',7]]", "'insert_rows','at':3",
                                          "'insert_columns','at':'A'",      "'delete_rows','at':2",
                                          "'move_rows','at':4,'before':2",  "'move_range','range':'B4','to':'D4'",
                                          "'insert_cells','range':'B2'"};
    static const char *const sound[] = {"'move_rows','at':3,'before':2", "'sort_range','range':'A1:B3','by':['A']",
                                        "'insert_rows','at':5", "'insert_columns','at':'C'",
                                        "'insert_cells','range':'A2'"};
    call("office_generate",
         "{'path':'a.xlsx','sheets':[{'name':'Jan','rows':[['Item','Cost'],['b',1],['a',2],"
         "['Total',{'formula':'SUM(B2:B3)'}]]}],'ops':[{'op':'copy_sheet','sheet':'Jan','name':'Feb'},"
         "{'op':'add_sheet','name':'All','rows':[[{'formula':'SUM(Jan:Feb!B4)'},"
         "{'formula':'MAX(Jan:Feb!B2:B90)'}]]}]}");
    for (size_t index = 0; index < COUNT(refused); index++)
        assert_has(text_at(fails("refused", "office_edit", "{'path':'a.xlsx','ops':[{'sheet':'Feb','op':%s}]}",
                                 refused[index]),
                           "error/message"),
                   "All!A1 reads Jan:Feb!B4");
    for (size_t index = 0; index < COUNT(sound); index++)
        edit("a.xlsx", "{'sheet':'Feb','op':%s}", sound[index]);
    edit("a.xlsx", "{'op':'insert_rows','sheet':['Jan','Feb'],'at':3}");
    assert_has(markdown_of("a.xlsx"), "|1|6|3|");
    edit("a.xlsx", "{'op':'set_cells','sheet':'All','cells':{'A1':null}},{'op':'insert_rows','sheet':'Feb','at':3}");
}

TEST(records_that_outgrow_spare_rows_are_taken_in) {
    call("office_generate", "{'path':'a.xlsx','sheets':[{'name':'L','rows':[['Item','Cost'],['a',1],['b',2]]},"
                            "{'name':'S','rows':[[{'formula':'SUM(L!B2:B4)'},{'formula':'SUM(L!B2:B9)'}]]}]}");
    edit("a.xlsx", "{'op':'append_rows','sheet':'L','rows':[['c',4],['d',8]]}");
    assert_has(markdown_of("a.xlsx"), "|1|15|15|\n\nA1 =SUM(L!B2:B5)\nB1 =SUM(L!B2:B9)");
}

TEST(a_new_text_is_found_as_the_old_one_was) {
    call("office_generate", "{'path':'a.xlsx','sheets':[{'name':'L','rows':[['Open'],['Open late'],['Shut'],['Paid']]},"
                            "{'name':'S','rows':[[{'formula':'COUNTIF(L!A1:A4,\\'Shut\\')'},"
                            "{'formula':'SUM(COUNTIFS(L!A1:A4,{\\'Shut\\',\\'Paid\\'}))'},"
                            "{'formula':'SUMPRODUCT(--(LEFT(L!A1:A4,4)=\\'Open\\'))'},"
                            "{'formula':'SUMPRODUCT(--(\\'Open\\'<>MID(L!A1:A4,1,4)))'}]]}]}");
    static const char *const changes[][2] = {
        {"Open", "Pending"}, {"Shut", ">30 days"}, {">30 days", "Old"}, {"Old", "Pai?"}};
    for (size_t index = 0; index < COUNT(changes); index++) {
        edit("a.xlsx", "{'op':'replace_text','find':'%s','with':'%s'}", changes[index][0], changes[index][1]);
        assert_has(markdown_of("a.xlsx"), "|1|1|2|2|2|");
    }
}

TEST(numbered_columns_and_spans_keep_their_cells) {
    static const char *const cases[][3] = {
        {"SUM(CHOOSECOLS(L!A2:D3,3,4))", "'insert_columns','at':'B'", "|3|16|"},
        {"SUM(SORT(L!B2:D3,3,-1))", "'delete_columns','at':'C'", "L!B2:C3,2,-1)"},
        {"DSUM(L!A1:D3,3,L!A1:A2)", "'move_columns','at':'D','before':'B'", "|3|2|"},
        {"SUM(T[[A]:[C]])", "'move_columns','at':'D','before':'B'", "|3|21|"},
        {"SUM(T[[A]:[C]])", "'move_columns','at':'B','before':'E'", "|3|21|"},
        {"SUM(T[[A]:[C]])", "'move_columns','at':'C','before':'B'", "|3|21|"},
        {"SUM(T[[A]:[C]])", "'move_columns','at':'D','before':'A'", "|3|12|"},
        {"VLOOKUP(4,T[[A]:[C]],3,0)", "'move_columns','at':'D','before':'C'", "|3|6|"},
        {"SUM(T[[A]:[C]])", "'extend','column':'D'},{'op':'set_cells','sheet':'L','cells':{'E1':'D','E2':9}",
         "|3|30|"}};
    for (size_t index = 0; index < COUNT(cases); index++) {
        make_lookups();
        edit("a.xlsx", "{'op':'set_cells','sheet':'Use','cells':{'A1:F1':null,'A3':{'formula':'%s'}}}",
             cases[index][0]);
        edit("a.xlsx", "{'sheet':'L','op':%s}", cases[index][1]);
        assert_has(markdown_of("a.xlsx"), cases[index][2]);
    }
}

TEST(a_table_uses_its_spare_rows_first) {
    static const char *const forms[] = {"", ",'totals':{'N':'sum'}", ",'formulas':{'Twice':'[@N]*2'}"};
    for (size_t index = 0; index < COUNT(forms); index++) {
        call("office_generate",
             "{'path':'a.xlsx','overwrite':true,'sheets':[{'name':'L','rows':[['K','N'],['a',1],['b',2]]},"
             "{'name':'Use','rows':[[{'formula':'SUM(L!B2:B%d)'}]]}],"
             "'ops':[{'op':'add_table','sheet':'L','range':'A1:B5','name':'T'%s}]}",
             index == 2 ? 5 : 3, forms[index]);
        edit("a.xlsx", "{'op':'append_rows','table':'T','rows':[['c',4]]}");
        assert_has(markdown_of("a.xlsx"), "|4|c|4|");
        assert_has(markdown_of("a.xlsx"), "|1|7|");
        edit("a.xlsx", "{'op':'append_rows','table':'T','rows':[['d',8],['e',16]]}");
        assert_has(markdown_of("a.xlsx"), "|6|e|16|");
        assert_has(markdown_of("a.xlsx"), "|1|31|");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {CASE(a_table_uses_its_spare_rows_first),
                                       CASE(numbered_columns_and_spans_keep_their_cells),
                                       CASE(an_aggregate_that_stops_short_is_found_wherever_it_stands),
                                       CASE(an_iterated_loop_is_no_fault),
                                       CASE(sheets_that_are_summed_through_stay_in_line),
                                       CASE(records_that_outgrow_spare_rows_are_taken_in),
                                       CASE(a_new_text_is_found_as_the_old_one_was),
                                       CASE(a_value_that_its_validation_rejects_is_reported),
                                       CASE(a_lookup_keeps_to_its_column_or_is_listed),
                                       CASE(extend_widens_headings_and_says_what_rests_on_nothing),
                                       CASE(a_replacement_reaches_the_texts_that_formulas_quote),
                                       CASE(each_of_many_spills_is_guarded),
                                       CASE(a_lookup_is_followed_however_its_table_is_written),
                                       CASE(a_sum_through_sheets_follows_a_block_that_moves_on_them_all),
                                       CASE(a_sort_does_not_part_a_formula_from_what_is_typed_in_its_row),
                                       CASE(a_sort_does_not_part_the_inputs_of_a_formula_beside_it),
                                       CASE(one_total_that_cannot_grow_stops_an_append),
                                       CASE(a_rule_never_loses_its_cells_unseen),
                                       CASE(an_index_keeps_its_column_when_another_moves_to_the_front_of_its_table)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

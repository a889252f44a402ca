/* Moving cells and sheets, and the references and values that follow. */
#include "base/collation.h"
#include "support/test.h"

#include "calc/syntax/tree.h"
#include "xlsx/periods.h"

#define SHEET "xl/worksheets/sheet1.xml"

static const char *formula_at(const char *place) {
    return text_at(content_of("a.xlsx"), text_format(fixture.ctx, "sheets/%s/formula", place));
}

static const char *refusal(const char *ops) {
    return text_at(fails("invalid_argument", "office_edit", "{'path':'a.xlsx','ops':[%s]}", ops), "error/message");
}

static void add_random_corner(Buffer *out) {
    buffer_format(out, "%s%c%s%u", random_below(2) ? "$" : "", 'A' + random_below(9), random_below(2) ? "$" : "",
                  1 + random_below(9));
}

static void add_random_formula(Buffer *out) {
    static const char *const prefixes[] = {"", "", "Data!", "`Q 1`!"}, *const others[] = {"2:4",       "$B:C",
                                                                                          "{1,2;3,4}", "LOG10(5)",
                                                                                          "1E+3",      "#REF!"};
    buffer_add(out, "SUM(");
    for (uint32_t count = 1 + random_below(4); count; count--) {
        uint32_t kind = random_below(4);
        buffer_add(out, kind ? prefixes[random_below(COUNT(prefixes))] : others[random_below(COUNT(others))]);
        if (kind)
            add_random_corner(out);
        if (kind > 1) {
            buffer_put(out, ':');
            add_random_corner(out);
        }
        buffer_add(out, count > 1 ? "," : ")");
    }
}

TEST(the_tokens_of_any_text_join_up_to_it) {
    static const char letters[] = "AB1$:!'\"[]#@(), {};.+E_x";
    for (int round = 0; round < 5000; round++) {
        char text[24];
        size_t size = random_below(sizeof text), taken = 0;
        for (size_t index = 0; index < size; index++)
            text[index] = letters[random_below(sizeof letters - 1)];
        Slice rest = {text, size};
        for (Token token; token_next(&token, &rest); taken += token.text.size)
            assert_true(token.text.data == text + taken && token.text.size);
        assert_int_equal(taken, size);
    }
}

TEST(formulas_read_back_and_inserting_then_deleting_changes_nothing) {
    BUFFER(cells, fixture.ctx);
    for (unsigned index = 0; index < 60; index++) {
        buffer_format(&cells, "%s'%c%u':{'formula':'", index ? "," : "", 'A' + index % 6, 1 + index / 6);
        add_random_formula(&cells);
        buffer_add(&cells, "'}");
    }
    const char *expected = text_format(fixture.ctx, "{%s}", buffer_text(&cells));
    make_workbook("a.xlsx", "");
    edit_only("a.xlsx", "{'op':'add_sheet','name':'Q 1'},{'op':'set_cells','sheet':'Data','cells':%s}", expected);
    for (int round = 0; round < 12; round++) {
        const char *lines = round % 2 ? "rows" : "columns";
        const char *place =
            text_format(fixture.ctx, "'sheet':'%s','count':%u,'at':%s", round % 3 ? "Data" : "Q 1", 1 + random_below(3),
                        round % 2 ? text_format(fixture.ctx, "%u", 1 + random_below(9))
                                  : text_format(fixture.ctx, "'%c'", 'A' + random_below(9)));
        edit_only("a.xlsx", "{'op':'insert_%s',%s},{'op':'delete_%s',%s}", lines, place, lines, place);
        assert_json(content_of("a.xlsx"), "sheets/0/cells", expected);
    }
}

TEST(only_the_values_downstream_are_dropped) {
    make_workbook(
        "a.xlsx",
        "<row r='1'><c r='A1'><v>1</v></c><c r='B1'><f>A1</f><v>1</v></c><c r='C1'><f>first+1</f><v>2</v></c><c "
        "r='D1'><f>A2</f><v>5</v></c><c r='E1'><f>ROW(A1)</f><v>1</v></c><c "
        "r='F1'><f>OFFSET(A2,0,0)</f><v>5</v></c></row><row r='2'><c r='A2'><v>5</v></c></row>");
    patch_part("a.xlsx", "xl/workbook.xml", "</sheets>",
               "</sheets><definedNames><definedName name='first'>Data!$B$1</definedName></definedNames>");
    edit_only("a.xlsx", "{'op':'set_cells','cells':{'A1':2}}");
    assert_json(content_of("a.xlsx"), "sheets/0/cells",
                "{'A1':2,'B1':{'formula':'A1'},'C1':{'formula':'first+1'},'D1':{'formula':'A2','value':5},'E1':{'"
                "formula':'ROW(A1)','value':1},'F1':{'formula':'OFFSET(A2,0,0)'},'A2':5}");
    edit_only("a.xlsx", "{'op':'insert_rows','at':1}");
    assert_json(content_of("a.xlsx"), "sheets/0/cells/D2", "{'formula':'A3','value':5}");
    assert_json(content_of("a.xlsx"), "sheets/0/cells/E2", "{'formula':'ROW(A2)'}");
    assert_json(call("office_parse", "{'path':'a.xlsx','view':'json','trace':'A2'}"), "content/downstream", "2");
}

TEST(a_shared_formula_survives_the_loss_of_its_first_cell) {
    make_workbook("a.xlsx",
                  "<row r='1'><c r='B1'><f t='shared' ref='B1:B3' si='0'>A1+$A$3</f></c></row><row r='2'><c r='B2'><f "
                  "t='shared' si='0'/></c></row><row r='3'><c r='B3'><f t='shared' si='0'/></c></row>");
    edit_only("a.xlsx", "{'op':'insert_columns','at':'A'}");
    assert_has(read_part("a.xlsx", SHEET), "ref=\"C1:C3\"");
    edit_only("a.xlsx", "{'op':'delete_rows','rows':[1]}");
    assert_json(content_of("a.xlsx"), "sheets/0/cells", "{'C1':{'formula':'B1+$B$2'},'C2':{'formula':'B2+$B$2'}}");
}

TEST(references_follow_a_move_and_a_deleted_sheet) {
    call("office_generate", "{'path':'a.xlsx','sheets':[{'name':'One','rows':[[1,{'formula':'A1+A2'}],[2,{'formula':'"
                            "B1+SUM(One:Three!A2)'}]]},{'name':'Two'},{'name':'Three'}]}");
    edit("a.xlsx",
         "{'op':'move_range','sheet':'One','range':'A1:B1','to':'Two!C3'},{'op':'delete_sheet','sheet':'Three'}");
    assert_string_equal(formula_at("1/cells/D3"), "C3+One!A2");
    assert_string_equal(formula_at("0/cells/B2"), "Two!D3+SUM(One:Two!A2)");
    assert_has(text_at(edit("a.xlsx", "{'op':'delete_sheet','sheet':'Two'}"), "warnings"), "broken_references");
    assert_string_equal(formula_at("0/cells/B2"), "#REF!+SUM(One!A2)");
    assert_has(refusal("{'op':'delete_sheet','sheet':'One'}"), "one visible sheet");
}

TEST(extend_grows_totals_but_not_running_ones) {
    call("office_generate",
         "{'path':'a.xlsx','sheets':[{'rows':[[{'value':'2026-01-31','type':'date'},{'value':'2026-02-28','type':'date'"
         "}],[1,2,{'formula':'SUM(A2:B2)'}],[{'formula':'SUM($A2:A2)'},{'formula':'SUM($A2:B2)'}]]}]}");
    Json *result = edit("a.xlsx", "{'op':'extend','column':'B'}");
    assert_json(result, "changes/0/grown", "['Sheet1!D2: A2:C2']");
    assert_json(result, "changes/0/left_empty", "['C2']");
    assert_json(content_of("a.xlsx"), "sheets/0/cells/C1/value", "'2026-03-31'");
    assert_string_equal(formula_at("0/cells/B3"), "SUM($A2:B2)");
    assert_string_equal(formula_at("0/cells/C3"), "SUM($A2:C2)");
}

static void make_sales(void) {
    call("office_generate",
         "{'path':'a.xlsx','sheets':[{'name':'Data','table':'Sales','rows':[['Region','Units'],['S',1],['N',3],['S',1],"
         "['N',10]]}],'ops':[{'op':'set_table','table':'Sales','formulas':{'Twice':'[@Units]*2'}},{'op':'set_cells','"
         "cells':{'H9':{'formula':'SUM(Sales[Units])'}}}]}");
}

TEST(a_table_follows_its_cells) {
    make_sales();
    edit("a.xlsx",
         "{'op':'set_cells','cells':{'B1':'Qty "
         "#'}},{'op':'remove_duplicates','range':'Sales','columns':['A','B']},{'op':'append_rows','table':'Sales','"
         "rows':[{'Qty #':5}]},{'op':'sort_range','range':'Sales','by':[{'column':'B','descending':true}]}");
    assert_string_equal(formula_at("0/cells/H9"), "SUM(Sales[Qty '#])");
    assert_string_equal(formula_at("0/cells/C5"), "Sales[[#This Row],[Qty '#]]*2");
    assert_json(content_of("a.xlsx"), "sheets/0/cells/B3", "5");
    assert_has(refusal("{'op':'delete_rows','at':1}"), "header row");
    assert_has(refusal("{'op':'set_cells','cells':{'A1':'twice'}}"), "cannot have the header");
    edit("a.xlsx", "{'op':'copy_sheet','sheet':'Data','name':'Copy'},{'op':'delete_columns','sheet':'Data','at':'B'}");
    assert_string_equal(formula_at("0/cells/G9"), "SUM(#REF!)");
    assert_string_equal(formula_at("1/cells/H9"), "SUM(Sales_2[Qty '#])");
}

TEST(lines_at_the_end_of_the_sheet_are_not_moved_off_it) {
    static const char *const moves[] = {"'op':'move_rows','at':1048576,'before':3",
                                        "'op':'move_rows','at':1048574,'count':2,'before':3",
                                        "'op':'move_columns','at':'XFD','before':'B'"};
    make_workbook("a.xlsx", "<row r='1'><c r='A1'><v>1</v></c></row>");
    for (size_t index = 0; index < COUNT(moves); index++)
        assert_has(text_at(fails("invalid_argument", "office_edit", "{'path':'a.xlsx','ops':[{%s}]}", moves[index]),
                           "error/message"),
                   "off the end");
    edit("a.xlsx", "{'op':'move_rows','at':1048575,'before':1}");
    assert_json(content_of("a.xlsx"), "sheets/0/cells/A2", "1");
}

TEST(a_column_moves_within_its_table) {
    make_sales();
    edit("a.xlsx", "{'op':'move_columns','at':'B','before':'A'},{'op':'move_columns','at':'B','before':'D'}");
    assert_json(content_of("a.xlsx"), "sheets/0/tables/0",
                "{'name':'Sales','range':'A1:C5','columns':['Units','Twice','Region']}");
    assert_json(content_of("a.xlsx"), "sheets/0/cells/A5", "10");
    assert_string_equal(formula_at("0/cells/H9"), "SUM(Sales[Units])");
}

TEST(a_pivot_table_is_filled_in_and_guarded) {
    make_sales();
    Json *result =
        edit("a.xlsx", "{'op':'add_pivot_table','source':'A1:B5','at':'E1','rows':['Region'],'values':['Units']}");
    assert_lacks(json_print(fixture.ctx, result), "stale_pivot");
    assert_has(markdown_of("a.xlsx"), "|N|13|");
    assert_has(markdown_of("a.xlsx"), "|Grand Total|15|");
    assert_has(refusal("{'op':'insert_rows','at':3}"), "pivot table");
    assert_has(refusal("{'op':'set_cells','cells':{'F2':1}}"), "pivot table");
}

TEST(no_operation_reads_an_outdated_or_placeholder_value) {
    const char *paste = "{'op':'copy_range','range':'B1','to':'C1','paste':'values'}";
    make_workbook("a.xlsx", "<row r='1'><c r='A1'><v>1</v></c><c r='B1'><f>A1</f><v>1</v></c></row>");
    edit("a.xlsx", "%s", paste);
    assert_json(content_of("a.xlsx"), "sheets/0/cells/C1", "1");
    const char *both = text_format(fixture.ctx, "{'op':'set_cells','cells':{'A1':2}},%s", paste);
    fails("invalid_argument", "office_edit", "{'path':'a.xlsx','recalc':false,'ops':[%s]}", both);
    edit("a.xlsx", "%s", both);
    assert_json(content_of("a.xlsx"), "sheets/0/cells/C1", "2");
    edit("a.xlsx", "{'op':'set_cells','cells':{'A1':1}}");
    patch_part("a.xlsx", "xl/workbook.xml", "<calcPr", "<calcPr fullCalcOnLoad='1'");
    patch_part("a.xlsx", "xl/worksheets/sheet1.xml", "</f><v>1", "</f><v>0");
    edit("a.xlsx", "{'op':'copy_range','range':'B1','to':'D1','paste':'values'}");
    assert_json(content_of("a.xlsx"), "sheets/0/cells/D1", "1");
}

TEST(a_sort_leaves_hidden_rows_where_they_are) {
    make_workbook("a.xlsx", "<row r='1'><c r='A1'><v>7</v></c></row><row r='2' hidden='1'><c r='A2'><v>9</v></c></row>"
                            "<row r='3'><c r='A3'><v>5</v></c></row><row r='4'><c r='A4'><v>6</v></c></row>");
    assert_json(edit("a.xlsx", "{'op':'sort_range','range':'A1:A4','by':['A'],'header':false}"),
                "changes/0/hidden_rows_not_moved", "1");
    assert_json(content_of("a.xlsx"), "sheets/0/cells", "{'A1':5,'A2':9,'A3':6,'A4':7}");
}

TEST(a_chart_keeps_no_old_number) {
    make_sales();
    edit("a.xlsx",
         "{'op':'add_chart','data':'A1:B5'},{'op':'set_cells','cells':{'B2':77}},{'op':'delete_rows','at':5}");
    assert_json(content_of("a.xlsx"), "sheets/0/charts/0/series/0/values", "[77,3,1]");
}

TEST(a_wrong_formula_is_explained) {
    static const char *const wrong[][2] = {{"SUMM(A1)", "unknown function"}, {"ROUND(A1)", "takes 2"},
                                           {"A1+", "ends too soon"},         {"SUM(A1;A2)", "cannot be read"},
                                           {"rat*2", "unknown name"},        {"SUM(Sales[Unit])", "unknown column"},
                                           {"{1,2;3}", "cannot be read"}};
    make_sales();
    for (size_t index = 0; index < COUNT(wrong); index++)
        assert_has(
            refusal(text_format(fixture.ctx, "{'op':'set_cells','cells':{'J1':{'formula':'%s'}}}", wrong[index][0])),
            wrong[index][1]);
}

TEST(formats_merge_without_duplicates) {
    make_workbook("a.xlsx", "");
    edit("a.xlsx", "{'op':'format_cells','range':'A1:B2','bold':true},{'op':'format_cells','range':'B1:B2','fill':'#"
                   "FFEE00'},{'op':'format_cells','range':'A1:B2','bold':true},{'op':'insert_rows','at':3}");
    assert_has(read_part("a.xlsx", "xl/styles.xml"), "<cellXfs count=\"3\"");
    assert_json(call("office_parse", "{'path':'a.xlsx','view':'json','formats':true}"), "content/formats",
                "[{'ranges':'A1:A3','bold':true},{'ranges':'B1:B3','bold':true,'fill':'#FFEE00'}]");
}

TEST(a_new_cell_looks_like_the_column_that_it_carries_on) {
    make_workbook("a.xlsx", "");
    edit(
        "a.xlsx",
        "{'op':'set_cells','rows':[[0.1,46000],[0.2,46001]]},{'op':'format_cells','range':'A1:A2','number_format':'0%%'"
        "},{'op':'format_cells','range':'B1:B2','number_format':'date'},{'op':'set_cells','cells':{'A3':0.3,'B3':2}}");
    assert_has(markdown_of("a.xlsx"), "|3|30%|2|");
}

TEST(fill_repeats_a_row_and_keeps_numbers) {
    call("office_generate", "{'path':'a.xlsx','sheets':[{'rows':[['{{items.name}}','{{items.price}}'],['For "
                            "{{who}}',{'formula':'SUM(B1:B1)'}]]}],'ops':[{'op':'fill','values':{'who':'Al','items':[{'"
                            "name':'a','price':2},{'name':'b','price':3}]}}]}");
    assert_json(content_of("a.xlsx"), "sheets/0/cells",
                "{'A1':'a','B1':2,'A2':'b','B2':3,'A3':'For Al','B3':{'formula':'SUM(B1:B2)','value':5}}");
}

TEST(extended_sheets_read_each_others_new_period) {
    call("office_generate",
         "{'path':'a.xlsx','sheets':[{'name':'One','rows':[['FY25','Total'],[{'formula':'Two!A2'},{'formula':'Two!B2'}]"
         "]},"
         "{'name':'Two','rows':[['Q4 2025','Total'],[{'formula':'One!A3'},{'formula':'SUM(A2:A2)'}]]}]}");
    edit("a.xlsx", "{'op':'extend','sheet':['One','Two'],'column':'A','count':2}");
    assert_string_equal(formula_at("0/cells/B2"), "Two!B2");
    assert_string_equal(formula_at("0/cells/C2"), "Two!C2");
    assert_string_equal(formula_at("0/cells/D2"), "Two!D2");
    assert_string_equal(formula_at("1/cells/C2"), "One!C3");
    assert_has(markdown_of("a.xlsx"), "|FY25|FY26|FY27|Total|");
    assert_has(markdown_of("a.xlsx"), "|Q4 2025|Q1 2026|Q2 2026|Total|");
    edit("a.xlsx", "{'op':'delete_columns','sheet':['One','Two'],'at':'D'},{'op':'extend','sheet':'One','column':'C'}");
    edit("a.xlsx", "{'op':'extend','sheet':'Two','column':'C'}");
    assert_string_equal(formula_at("0/cells/D2"), "Two!D2");
}

TEST(only_the_headings_of_periods_are_continued) {
    static const char *const pairs[][2] = {
        {"Dec-99", "Jan-00"},   {"2026E", "2027E"}, {"Week 9", "Week 10"}, {"Q4 FY26", "Q1 FY27"},
        {"FY 2026", "FY 2027"}, {"2026A", "none"},  {"Room 12", "none"},   {"1250", "none"},
        {"E", "none"},          {"", "none"}};
    for (size_t index = 0; index < COUNT(pairs); index++)
        assert_string_equal(text_or(period_later_numbered(fixture.ctx, pairs[index][0], 1), "none"), pairs[index][1]);
}

TEST(accents_only_break_ties_in_a_sort) {
    call("office_generate", "{'path':'a.xlsx','sheets':[{'rows':[['Name'],['Zed'],['Éire'],['eire'],['Faro']]}]}");
    edit("a.xlsx", "{'op':'sort_range','range':'A1:A5','by':['Name']},{'op':'remove_duplicates','range':'A1:A5'}");
    assert_has(markdown_of("a.xlsx"), "|2|eire|\n|3|Éire|\n|4|Faro|\n|5|Zed|");
}

TEST(text_sorts_in_excels_order) {
    call("office_generate", "{'path':'a.xlsx','sheets':[{'rows':[['Name'],['cop'],['co-op'],['Łódź'],['Coop'],['a1'],"
                            "['a_'],['a!'],['Malmö'],['a b'],['coo'],['Lund']]}]}");
    edit("a.xlsx", "{'op':'sort_range','range':'A1:A12','by':['Name']}");
    assert_has(markdown_of("a.xlsx"), "|2|a b|\n|3|a!|\n|4|a_|\n|5|a1|\n|6|coo|\n|7|Coop|\n|8|co-op|\n|9|cop|\n"
                                      "|10|Łódź|\n|11|Lund|\n|12|Malmö|");
}

/* ASCII is compared without ICU, and keys are always ICU's. */
TEST(comparisons_agree_with_sort_keys) {
    static const char *const beyond[] = {"é", "É", "ß", "あ", "\t"};
    Collation *collation = collation_new(fixture.ctx);
    for (int round = 0; round < 20000; round++) {
        const char *texts[2] = {"", ""}, *keys[2];
        for (int side = 0; side < 2; side++) {
            for (uint32_t left = random_below(4); left; left--) {
                char ascii[] = {random_below(2) ? "aAb-'"[random_below(5)] : (char)(' ' + random_below(95)), 0};
                texts[side] =
                    text_format(fixture.ctx, "%s%s", texts[side], random_below(12) ? ascii : beyond[random_below(5)]);
            }
            assert_int_equal(collation_key(&keys[side], collation, fixture.ctx, slice_of(texts[side])), 0);
        }
        int order, by_keys = strcmp(keys[0], keys[1]);
        assert_int_equal(collation_compare(&order, collation, slice_of(texts[0]), slice_of(texts[1])), 0);
        if ((order > 0) != (by_keys > 0) || (order < 0) != (by_keys < 0))
            fail_msg("\"%s\" and \"%s\" compare as %d, and their keys as %d", texts[0], texts[1], order, by_keys);
    }
}

TEST(a_generated_model_looks_alike_in_each_period) {
    call("office_generate",
         "{'path':'a.xlsx','sheets':[{'rows':[['USD','FY25','FY26','Share'],['Sales',5000],['Cost of goods sold']]}],"
         "'ops':[{'op':'set_cells','cells':{'C2':6000,'D2':0.25}}]}");
    assert_has(markdown_of("a.xlsx"), "|5,000|6,000|0.25|");
    assert_has(read_part("a.xlsx", SHEET), "<col min='1' max='1' width='2");
}

TEST(each_block_of_a_sheet_gets_its_next_heading) {
    call("office_generate", "{'path':'a.xlsx','sheets':[{'rows':[[2024,2025,2026],[7,2000,2001],[2024,2025,2026],['"
                            "FY24','FY25','FY26']]}]}");
    Json *result = edit("a.xlsx", "{'op':'extend','column':'C'}");
    assert_json(result, "changes/0/continued", "['D1','D3','D4']");
    assert_json(result, "changes/0/left_empty", "['D2']");
}

TEST(a_line_moved_to_either_end_of_its_total_stays_in_it) {
    for (int from = 2; from <= 5; from++) {
        for (int before = 2; before <= 6; before++) {
            if (before == from || before == from + 1)
                continue;
            call("office_generate",
                 "{'path':'a.xlsx','overwrite':true,'sheets':[{'rows':[['n'],[1],[2],[3],[4]]},{'name':'Across','rows':"
                 "[['n',1,2,3,4]]}],'ops':["
                 "{'op':'rename_sheet','sheet':'Sheet1','to':'Down'},{'op':'add_table','range':'Down!A1:A5'},"
                 "{'op':'set_cells','sheet':'Down','cells':{'A8':{'formula':'SUM(A2:A5)+SUM(Across!B1:E1)'}}},"
                 "{'op':'move_rows','sheet':'Down','at':%d,'before':%d},"
                 "{'op':'move_columns','sheet':'Across','at':'%c','before':'%c'}]}",
                 from, before, '@' + from, '@' + before);
            assert_string_equal(formula_at("0/cells/A8"), "SUM(A2:A5)+SUM(Across!B1:E1)");
            assert_has(read_part("a.xlsx", "xl/tables/table1.xml"), "autoFilter ref='A1:A5'");
            assert_has(markdown_of("a.xlsx"), ": A1:A5");
        }
    }
}

TEST(a_lookup_keeps_its_key_when_a_column_moves_in_front) {
    call("office_generate", "{'path':'a.xlsx','sheets':[{'rows':[['a',1,2],['b',3,4],[null,null,null,null,{'formula':'"
                            "VLOOKUP(1,A1:C2,2,0)'}]]}],"
                            "'ops':[{'op':'move_columns','at':'C','before':'A'}]}");
    assert_string_equal(formula_at("0/cells/E3"), "VLOOKUP(1,B1:C2,2,0)");
}

TEST(a_growing_table_pushes_the_picture_under_it_and_not_the_one_beside) {
    write_png("p.png", 20, 10);
    call("office_generate",
         "{'path':'a.xlsx','sheets':[{'table':'T','rows':[['a','b'],[1,2]]}],'ops':["
         "{'op':'add_picture','path':'p.png','at':'A4'},{'op':'add_picture','path':'p.png','at':'E4'}]}");
    edit("a.xlsx",
         "{'op':'append_rows','table':'T','rows':[[3,4],[5,6]]},{'op':'insert_cells','range':'A3:B3','shift':'down'}");
    const char *drawing = read_part("a.xlsx", "xl/drawings/drawing1.xml");
    assert_has(drawing, "<xdr:col>0</xdr:col><xdr:colOff>0</xdr:colOff><xdr:row>6<");
    assert_has(drawing, "<xdr:col>4</xdr:col><xdr:colOff>0</xdr:colOff><xdr:row>3<");
}

TEST(a_table_or_a_name_says_which_sheet_is_meant) {
    call("office_generate",
         "{'path':'a.xlsx','sheets':[{'name':'A','rows':[[1]]},{'name':'B','table':'T','rows':[['n'],[2],[1]]}]}");
    assert_json(edit("a.xlsx", "{'op':'sort_range','range':'T','by':['n']}"), "changes/0/range", "'B!A2:A3'");
    assert_has(refusal("{'op':'clear_range','range':'A1'}"), "sheet is required");
}

TEST(a_formula_that_gives_a_date_is_shown_as_one) {
    static const char *const dates[] = {"WORKDAY(A1,B1)", "A1+B1-1", "MAX(A1:A1)", "DATE(2026,1,1)+7"},
                             *const numbers[] = {"A1-A1",        "A1-Z9", "YEAR(A1)", "TODAY()-A1",
                                                 "MAX(A1-A1,0)", "B1+1",  "A1>5"};
    for (size_t index = 0; index < COUNT(dates) + COUNT(numbers); index++) {
        call("office_generate",
             "{'path':'a.xlsx','overwrite':true,'sheets':[{'rows':[[{'value':'2026-03-30','type':'date'},5]]}]}");
        edit("a.xlsx", "{'op':'set_cells','cells':{'D4':{'formula':'%s'}}}",
             index < COUNT(dates) ? dates[index] : numbers[index - COUNT(dates)]);
        edit("a.xlsx", "{'op':'set_cells','cells':{'D4':46111}}");
        assert_has(markdown_of("a.xlsx"), index < COUNT(dates) ? "||2026-03-30|" : "|46111|");
    }
}

TEST(a_rule_reads_its_own_cells_after_some_of_them_move) {
    for (int from = 2; from <= 5; from++) {
        for (int before = 2; before <= 6; before++) {
            if (before == from || before == from + 1)
                continue;
            call("office_generate",
                 "{'path':'a.xlsx','overwrite':true,'sheets':[{'rows':[['n']]}],'ops':["
                 "{'op':'add_conditional_format','range':'B2:E5','formula':'B2+$A2+B$1+$H$9','format':{'bold':true}},"
                 "{'op':'move_rows','at':%d,'before':%d},{'op':'move_columns','at':'%c','before':'%c'}]}",
                 from, before, '@' + from, '@' + before);
            assert_has(read_part("a.xlsx", SHEET), "sqref='B2:E5'");
            assert_has(read_part("a.xlsx", SHEET), ">B2+$A2+B$1+$H$9<");
        }
    }
    edit("a.xlsx", "{'op':'move_range','range':'B2','to':'K20'}");
    assert_has(read_part("a.xlsx", SHEET), ">B2+$A2+B$1+$H$9<");
}

TEST(an_edit_that_would_put_a_value_under_a_merge_is_refused) {
    static const char *const ops[] = {
        "{'op':'set_cells','cells':{'B1':9}}", "{'op':'copy_range','range':'A3:B3','to':'A1','paste':'values'}",
        "{'op':'copy_range','range':'A1:B2','to':'A3','paste':'formats'}", "{'op':'move_rows','at':3,'before':2}",
        "{'op':'move_range','range':'A3','to':'B1'}"};
    for (size_t index = 0; index < COUNT(ops); index++) {
        call("office_generate", "{'path':'a.xlsx','overwrite':true,'sheets':[{'name':'S','rows':[[1],[],[2,3]]}],"
                                "'ops':[{'op':'merge_cells','range':'A1:B2'}]}");
        assert_has(text_at(fails("invalid_argument", "office_edit", "{'path':'a.xlsx','ops':[%s]}", ops[index]),
                           "error/message"),
                   "would hide");
        assert_null(at(edit("a.xlsx", "{'op':'set_cells','cells':{'A1:B2':7}}"), "warnings"));
    }
}

TEST(the_cells_of_an_xml_map_follow) {
    const char *part = "xl/tables/tableSingleCells1.xml";
    make_workbook("a.xlsx", "<row r='2'><c r='A2'><v>1</v></c></row>");
    add_part("a.xlsx", "xl/worksheets/sheet1.xml", "rMap", "tableSingleCells", part,
             "<singleXmlCells><singleXmlCell id='1' r='A2'/><singleXmlCell id='2' r='A4'/></singleXmlCells>");
    edit("a.xlsx", "{'op':'delete_rows','at':2},{'op':'insert_columns','at':'A'}");
    assert_has(read_part("a.xlsx", part), "id=\"2\" r=\"B3\"");
    assert_lacks(read_part("a.xlsx", part), "id=\"1\"");
    edit("a.xlsx", "{'op':'delete_rows','at':3}");
    assert_lacks(read_part("a.xlsx", "[Content_Types].xml"), "tableSingleCells");
}

int main(void) {
    const struct CMUnitTest tests[] = {CASE(the_cells_of_an_xml_map_follow),
                                       CASE(the_tokens_of_any_text_join_up_to_it),
                                       CASE(formulas_read_back_and_inserting_then_deleting_changes_nothing),
                                       CASE(only_the_values_downstream_are_dropped),
                                       CASE(a_shared_formula_survives_the_loss_of_its_first_cell),
                                       CASE(references_follow_a_move_and_a_deleted_sheet),
                                       CASE(extend_grows_totals_but_not_running_ones),
                                       CASE(a_table_follows_its_cells),
                                       CASE(a_new_cell_looks_like_the_column_that_it_carries_on),
                                       CASE(no_operation_reads_an_outdated_or_placeholder_value),
                                       CASE(lines_at_the_end_of_the_sheet_are_not_moved_off_it),
                                       CASE(a_column_moves_within_its_table),
                                       CASE(a_pivot_table_is_filled_in_and_guarded),
                                       CASE(a_sort_leaves_hidden_rows_where_they_are),
                                       CASE(a_chart_keeps_no_old_number),
                                       CASE(a_wrong_formula_is_explained),
                                       CASE(formats_merge_without_duplicates),
                                       CASE(fill_repeats_a_row_and_keeps_numbers),
                                       CASE(extended_sheets_read_each_others_new_period),
                                       CASE(only_the_headings_of_periods_are_continued),
                                       CASE(accents_only_break_ties_in_a_sort),
                                       CASE(text_sorts_in_excels_order),
                                       CASE(comparisons_agree_with_sort_keys),
                                       CASE(a_generated_model_looks_alike_in_each_period),
                                       CASE(each_block_of_a_sheet_gets_its_next_heading),
                                       CASE(a_line_moved_to_either_end_of_its_total_stays_in_it),
                                       CASE(a_lookup_keeps_its_key_when_a_column_moves_in_front),
                                       CASE(a_growing_table_pushes_the_picture_under_it_and_not_the_one_beside),
                                       CASE(a_table_or_a_name_says_which_sheet_is_meant),
                                       CASE(a_formula_that_gives_a_date_is_shown_as_one),
                                       CASE(a_rule_reads_its_own_cells_after_some_of_them_move),
                                       CASE(an_edit_that_would_put_a_value_under_a_merge_is_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

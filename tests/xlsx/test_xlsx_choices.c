/* Lists of choices that touch, each of its own length. */
#include "support/test.h"

static void make(void) {
    call("office_generate",
         "{'path':'a.xlsx','sheets':[{'name':'L','rows':[['Size','Colour'],['S','red'],['M','blue'],[null,'green'],"
         "[{'formula':'COUNTA(A2:A3)'},'grey'],[null,'pink'],[],[null,{'formula':'COUNTA(B2:B6)'}]]},{'name':'F','rows'"
         ":[['x']]}],"
         "'ops':[{'op':'set_name','name':'colours','refers_to':'L!B2:B6'},"
         "{'op':'set_validation','sheet':'F','range':'A2','list':'L!A2:A3'},"
         "{'op':'set_validation','sheet':'F','range':'B2','list':'colours'}]}");
}

TEST(a_choice_joins_its_own_list) {
    make();
    edit("a.xlsx", "{'op':'append_rows','sheet':'L','rows':[{'Size':'XL'}]},"
                   "{'op':'append_rows','sheet':'L','rows':[{'Colour':'teal'}]}");
    assert_has(markdown_of("a.xlsx"), "|4|XL|green|\n|5||grey|\n|6|3|pink|\n|7||teal|\n|9||6|");
    assert_has(read_part("a.xlsx", "xl/worksheets/sheet2.xml"), "$A$2:$A$4");
    assert_has(read_part("a.xlsx", "xl/workbook.xml"), "$B$2:$B$7");
}

TEST(one_row_cannot_continue_two_lists) {
    make();
    fails("invalid_argument", "office_edit",
          "{'path':'a.xlsx','ops':[{'op':'append_rows','sheet':'L','rows':[['XL','teal']]}]}");
}

TEST(a_count_is_no_choice) {
    make();
    const Json *result = call("office_query", "{'path':'a.xlsx','sql':'SELECT count(Size) || count(Colour) FROM L'}");
    assert_has(text_at(result, "rows/0/0"), "25");
    assert_has(text_at(result, "left_out/0/text"), "A5");
}

static const Json *cut(const char *more) {
    return call("office_convert", "{'path':'a.xlsx','to':'xlsx','out':'b.xlsx','overwrite':true,%s}", more);
}

#define FORM read_part("b.xlsx", "xl/worksheets/sheet2.xml")

TEST(a_cut_counts_the_drop_downs_that_go) {
    make();
    edit("a.xlsx", "{'op':'set_validation','sheet':'F','range':'C2','list':'=INDIRECT(A1)'}");
    assert_int_equal(json_integer(json_get(cut("'sheet':'F'"), "left_out"), "validations", 0), 3);
    assert_lacks(FORM, "dataValidation");
    assert_lacks(FORM, "blue");
}

TEST(a_dependent_drop_down_goes_with_the_lists_that_its_choices_name) {
    make();
    edit("a.xlsx", "{'op':'set_name','name':'own','refers_to':'F!A1:A2'},"
                   "{'op':'set_name','name':'Dried_fruit','refers_to':'L!A2:A3'},"
                   "{'op':'set_validation','sheet':'F','range':'C2','list':['Dried fruit','Nuts']},"
                   "{'op':'set_validation','sheet':'F','range':'D2','list':'=INDIRECT(C2)'}");
    assert_int_equal(json_integer(json_get(cut("'sheet':'F'"), "left_out"), "validations", 0), 3);
    assert_lacks(FORM, "INDIRECT");
    edit("a.xlsx", "{'op':'set_name','name':'Nuts','refers_to':'F!A1:A2'}");
    cut("'sheet':'F'");
    assert_has(FORM, "INDIRECT");
}

TEST(a_cut_has_no_xml_map) {
    make();
    edit("a.xlsx", "{'op':'add_table','sheet':'F','range':'A1:A2','name':'T'}");
    patch_part("a.xlsx", "xl/tables/table1.xml", " displayName", " tableType='xml' displayName");
    edit_only("a.xlsx", "{'op':'edit_xml','part':'xl/tables/table1.xml','xpath':'//x:tableColumn','action':'append',"
                        "'xml':'<x:xmlColumnPr mapId=\\'1\\' xpath=\\'/pay/x\\' xmlDataType=\\'string\\'/>'}");
    add_part("a.xlsx", "xl/workbook.xml", "rMap", "xmlMaps", "xl/xmlMaps.xml", "<MapInfo><Map Name='pay'/></MapInfo>");
    cut("'sheet':'F'");
    assert_null(read_part("b.xlsx", "xl/xmlMaps.xml"));
    assert_lacks(read_part("b.xlsx", "xl/tables/table1.xml"), "pay");
    assert_lacks(read_part("b.xlsx", "xl/tables/table1.xml"), "tableType");
}

int main(void) {
    const struct CMUnitTest tests[] = {CASE(a_choice_joins_its_own_list),
                                       CASE(one_row_cannot_continue_two_lists),
                                       CASE(a_count_is_no_choice),
                                       CASE(a_cut_has_no_xml_map),
                                       CASE(a_cut_counts_the_drop_downs_that_go),
                                       CASE(a_dependent_drop_down_goes_with_the_lists_that_its_choices_name)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* A call that would lose something is refused, and says how to go on. */
#include "support/test.h"

TEST(csv_takes_no_sheet_of_several_unasked) {
    call("office_generate", "{'path':'a.xlsx','sheets':[{'name':'Blank'},{'name':'North','rows':[['n']]}]}");
    call("office_convert", "{'path':'a.xlsx','to':'csv'}");
    assert_true(slice_contains(read_file("a.csv"), "n"));
    edit("a.xlsx", "{'op':'add_sheet','name':'South','rows':[['s']]}");
    assert_has(text_at(fails("invalid_argument", "office_convert", "{'path':'a.xlsx','to':'csv','out':'b.csv'}"),
                       "error/message"),
               "North, South");
    call("office_convert", "{'path':'a.xlsx','to':'csv','out':'b.csv','sheet':'South'}");
    assert_true(slice_contains(read_file("b.csv"), "s"));
}

TEST(macros_go_only_when_that_is_asked) {
    call("office_generate", "{'path':'old/a.xlsm','sheets':[{'name':'S'}]}");
    add_part("old/a.xlsm", "xl/workbook.xml", "rId90", "vbaProject", "xl/vbaProject.bin", "<code/>");
    fails("refused", "office_convert", "{'path':'old/a.xlsm','to':'xlsx','out':'a.xlsx'}");
    assert_false(file_exists("a.xlsx"));
    call("office_convert", "{'path':'old/a.xlsm','to':'xlsx','out':'a.xlsx','drop':['macros']}");
    assert_null(read_part("a.xlsx", "xl/vbaProject.bin"));
    call("office_convert", "{'path':'old','to':'modern','out_dir':'new'}");
    assert_non_null(read_part("new/a.xlsm", "xl/vbaProject.bin"));
}

TEST(xls_takes_no_sheet_that_it_would_cut) {
    static const char *const cells[] = {"A65537", "IW1"};
    for (size_t index = 0; index < COUNT(cells); index++) {
        make_workbook("a.xlsx", "");
        edit("a.xlsx", "{'op':'set_cells','cells':{'%s':1}}", cells[index]);
        assert_has(text_at(fails("refused", "office_convert", "{'path':'a.xlsx','to':'xls'}"), "error/message"),
                   "IV65536");
    }
}

TEST(a_signed_file_is_changed_only_as_a_copy) {
    call("office_generate", "{'path':'a.docx','markdown':'Agreed.'}");
    write_part("a.docx", "_xmlsignatures/origin.sigs", "");
    patch_part("a.docx", "_rels/.rels", "</Relationships>",
               "<Relationship Id='rId90' Target='_xmlsignatures/origin.sigs' "
               "Type='http://schemas.openxmlformats.org/package/2006/relationships/digital-signature/origin'/></"
               "Relationships>");
    fails("refused", "office_edit", "{'path':'a.docx','ops':[{'op':'insert','markdown':'More.'}]}");
    call("office_edit", "{'path':'a.docx','out':'b.docx','ops':[{'op':'insert','markdown':'More.'}]}");
    assert_non_null(read_part("a.docx", "_xmlsignatures/origin.sigs"));
    assert_null(read_part("b.docx", "_xmlsignatures/origin.sigs"));
}

TEST(an_animation_does_not_vanish_into_a_group) {
    call("office_generate", "{'path':'a.pptx','slides':[{'title':'T','layout':'title_only'}],'ops':["
                            "{'op':'add_shape','slide':1,'name':'A','text':'a','x':50,'y':200},{'op':'add_shape','"
                            "slide':1,'name':'B','text':'b','x':400,'y':200},"
                            "{'op':'animate','slide':1,'shape':'B','effect':'fade'}]}");
    fails("refused", "office_edit", "{'path':'a.pptx','ops':[{'op':'group_shapes','slide':1,'shapes':['A','B']}]}");
    edit("a.pptx",
         "{'op':'animate','slide':1,'shape':'B','effect':'none'},{'op':'group_shapes','slide':1,'shapes':['A','B']},"
         "{'op':'animate','slide':1,'shape':'Group','effect':'fade'}");
    fails("refused", "office_edit", "{'path':'a.pptx','ops':[{'op':'ungroup_shapes','slide':1,'shape':'Group'}]}");
}

TEST(a_chart_of_another_type_keeps_its_labels) {
    call("office_generate",
         "{'path':'a.pptx','slides':[{'title':'T','chart':{'type':'bar','labels':true,'number_format':'0.0',"
         "'categories':['a','b'],'series':[{'name':'S','values':[1,2]}]}}]}");
    edit("a.pptx", "{'op':'set_chart','slide':1,'type':'pie'}");
    const char *chart = read_part("a.pptx", "ppt/charts/chart1.xml");
    assert_has(chart, "<c:showVal val=\"1\"/>");
    assert_has(chart, "<c:numFmt formatCode=\"0.0\"");
    assert_has(chart, "<c:legend>");
    edit("a.pptx", "{'op':'set_chart','slide':1,'type':'area'}");
    chart = read_part("a.pptx", "ppt/charts/chart1.xml");
    assert_has(chart, "<c:showVal val=\"1\"/>");
    assert_lacks(chart, "dLblPos");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(csv_takes_no_sheet_of_several_unasked),     CASE(macros_go_only_when_that_is_asked),
        CASE(xls_takes_no_sheet_that_it_would_cut),      CASE(a_signed_file_is_changed_only_as_a_copy),
        CASE(an_animation_does_not_vanish_into_a_group), CASE(a_chart_of_another_type_keeps_its_labels)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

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

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(csv_takes_no_sheet_of_several_unasked), CASE(macros_go_only_when_that_is_asked),
        CASE(xls_takes_no_sheet_that_it_would_cut), CASE(a_signed_file_is_changed_only_as_a_copy)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

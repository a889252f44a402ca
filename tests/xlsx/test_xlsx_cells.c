/* Writing cells, and replacing text in a workbook. */
#include "support/test.h"

#define SHEET "xl/worksheets/sheet1.xml"

TEST(what_is_written_reads_back) {
    const char *cells = "{'A1':0.30000000000000004,'B1':' <_x000D_> "
                        "\\r\\u0001','C1':true,'D1':{'value':'2026-03-01T14:30:00','type':'date'},'E1':{'value':'#N/"
                        "A','type':'error'},'F1':{'formula':'XLOOKUP(1,A1:A2,B1:B2)'}}";
    make_workbook("a.xlsx", "");
    edit_only("a.xlsx", "{'op':'set_cells','cells':%s}", cells);
    assert_json(content_of("a.xlsx"), "sheets/0/cells", cells);
    assert_has(read_part("a.xlsx", SHEET), "_xlfn.XLOOKUP");
}

TEST(a_failed_batch_changes_nothing) {
    make_workbook("a.xlsx",
                  "<row r='1'><c r='A1'><f t='array' ref='A1:B1'>{1,2}</f><v>1</v></c><c r='B1'><v>2</v></c></row>");
    Slice before = read_file("a.xlsx");
    const char *wrong[] = {"'XFE1':1", "'B1':1", "'C1':{'formula':'SUM(A1'}",
                           "'C1':{'value':'2026-02-30','type':'date'}", "'C1':[1]"};
    for (size_t index = 0; index < COUNT(wrong); index++)
        assert_has(
            text_at(
                fails("invalid_argument", "office_edit",
                      "{'path':'a.xlsx','ops':[{'op':'set_cells','cells':{'D1':1}},{'op':'set_cells','cells':{%s}}]}",
                      wrong[index]),
                "error/message"),
            "ops[1]");
    assert_true(slice_equal(before, read_file("a.xlsx")));
}

TEST(no_stale_value_and_no_orphaned_shared_formula) {
    make_workbook("a.xlsx", "<row r='1'><c r='B1'><f t='shared' ref='B1:B2' si='3'>A1*2</f><v>0</v></c></row><row "
                            "r='2'><c r='B2'><f t='shared' si='3'/><v>0</v></c><c r='C2'><f>1+1</f><v>2</v></c></row>");
    edit_only("a.xlsx", "{'op':'set_cells','cells':{'A3':1}}");
    assert_json(content_of("a.xlsx"), "sheets/0/cells/B2/value", "0");
    edit_only("a.xlsx", "{'op':'set_cells','cells':{'A2':1}}");
    assert_json(content_of("a.xlsx"), "sheets/0/cells/B2", "{'formula':'A2*2'}");
    edit_only("a.xlsx", "{'op':'set_cells','cells':{'B1':7}}");
    assert_json(content_of("a.xlsx"), "sheets/0/cells/B2", "{'formula':'A2*2'}");
}

TEST(a_large_sheet_keeps_its_other_rows_byte_for_byte) {
    BUFFER(rows, fixture.ctx);
    for (int row = 1; row <= 120000; row++)
        buffer_format(&rows, "<row r='%d' spans='1:1'><c r='A%d' t='n'><v>%d.50</v></c></row>", row, row, row);
    make_workbook("a.xlsx", buffer_text(&rows));
    edit("a.xlsx", "{'op':'set_cells','cells':{'A110000':1,'A200000':2}}");
    const char *sheet = read_part("a.xlsx", SHEET), *expected = quoted("%s", buffer_text(&rows));
    assert_memory_equal(strstr(sheet, "<row"), expected, (size_t)(strstr(expected, "<row r=\"110000\"") - expected));
    assert_has(sheet, "<c r='A110000'><v>1</v></c></row><row r='110001' spans='1:1'>");
    assert_has(sheet, "<c r='A200000'><v>2</v></c></row></sheetData>");
}

TEST(replace_text_reaches_rich_text_and_headers) {
    make_workbook("a.xlsx", "<row r='1'><c r='A1' t='s'><v>0</v></c><c r='B1' t='inlineStr'><is><t>Pear</t></is></c><c "
                            "r='C1'><f>LEN(A1)</f><v>6</v></c></row>");
    add_part("a.xlsx", "xl/workbook.xml", "s", "sharedStrings", "xl/strings.xml",
             "<sst><si><r><rPr><b/></rPr><t>a Pe</t></r><r><t>ar</t></r></si></sst>");
    patch_part("a.xlsx", SHEET, "</sheetData>",
               "</sheetData><headerFooter><oddHeader>&amp;Pear Pear</oddHeader></headerFooter>");
    assert_json(edit("a.xlsx", "{'op':'replace_text','find':'Pear','with':'R&D'}"), "changes/0/replaced", "3");
    assert_json(content_of("a.xlsx"), "sheets/0/cells",
                "{'A1':'a R&D','B1':'R&D','C1':{'formula':'LEN(A1)','value':5}}");
    assert_has(read_part("a.xlsx", "xl/strings.xml"), "<si><r><rPr><b/></rPr><t>a R&amp;D</t></r></si>");
    assert_has(read_part("a.xlsx", SHEET), "&amp;Pear R&amp;&amp;D");
}

int main(void) {
    const struct CMUnitTest tests[] = {CASE(what_is_written_reads_back), CASE(a_failed_batch_changes_nothing),
                                       CASE(no_stale_value_and_no_orphaned_shared_formula),
                                       CASE(a_large_sheet_keeps_its_other_rows_byte_for_byte),
                                       CASE(replace_text_reaches_rich_text_and_headers)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Reading workbooks. */
#include "support/test.h"

#include <stdio.h>

TEST(values_show_as_in_excel) {
    static const char *const cases[][3] = {{"General", "0.1234567890123", "0.123456789"},
                                           {"General", "123456789012", "1.23457E+11"},
                                           {"#,##0.00", "-1234567.005", "-1,234,567.01"},
                                           {"0.0%", "0.1235", "12.4%"},
                                           {"#,##0;(#,##0);-", "-1500", "(1,500)"},
                                           {"#,##0;(#,##0);-", "0", "-"},
                                           {"0.0,,&quot;M&quot;", "2450000", "2.5M"},
                                           {"0.00E+00", "0.00012345", "1.23E-04"},
                                           {"##0.0E+0", "12345", "12.3E+3"},
                                           {"# ?/?", "2.75", "2 3/4"},
                                           {"[$€-407] 0.00", "-0.001", "€ 0.00"},
                                           {"000-0000", "12345", "001-2345"},
                                           {"[&lt;1000]0;0,&quot;k&quot;", "5200", "5k"},
                                           {"dddd d mmmm yyyy", "46082", "Sunday 1 March 2026"},
                                           {"yyyy-mm-dd", "60", "1900-02-29"},
                                           {"h:mm AM/PM", "0.75", "6:00 PM"},
                                           {"[h]:mm:ss", "1.5", "36:00:00"},
                                           {"mm:ss.0", "0.00071", "01:01.3"},
                                           {"[$-411]ggge年m月d日", "45761", "令和7年4月14日"},
                                           {"[$-411]ge.m.d", "43585", "H31.4.30"},
                                           {"[$-411]ggee (aaa)", "32515", "昭64 (土)"},
                                           {"[$-ja-JP-x-gannen]ggge年", "43586", "令和元年"},
                                           {"[DBNum1][$-411]ggge年m月d日", "45761", "令和七年四月十四日"},
                                           {"[DBNum1][$-804]yyyy年m月d日", "45761", "二〇二五年四月十四日"},
                                           {"[DBNum2][$-804]General", "1203.5", "壹仟贰佰零叁.伍"},
                                           {"[$-404]e/m/d", "45761", "114/4/14"},
                                           {"e-mm", "45761", "2025-04"},
                                           {"d/m/bbbb", "45761", "14/4/2568"},
                                           {"[$-107041E]d mmmm yyyy", "45761", "14 เมษายน 2568"},
                                           {"[$-D07041E]d/m/yy", "45761", "๑๔/๔/๖๘"},
                                           {"B2yyyy-mm-dd", "45761", "1446-10-16"},
                                           {"[$-1170000]yyyy/mm/dd", "45761", "1446/10/16"},
                                           {"[$-fa-IR,16]yyyy/mm/dd", "45761", "1404/01/25"},
                                           {"[$-130000]yyyy-m-d", "45761", "2025-3-17"},
                                           {"[$-407]dddd, d. mmmm yyyy", "46082", "Sonntag, 1. März 2026"},
                                           {"[$-F800]dddd, mmmm d", "46082", "Sunday, March 1"},
                                           {"[$-412]AM/PM h:mm", "0.75", "오후 6:00"},
                                           {"[$-2000000]0.0", "12.5", "١٢.٥"},
                                           {"0.0 g", "12.5", "12.5 g"}};
    for (size_t index = 0; index < COUNT(cases); index++) {
        make_workbook("a.xlsx", text_format(fixture.ctx, "<row><c s='1'><v>%s</v></c></row>", cases[index][1]));
        write_part(
            "a.xlsx", "xl/styles.xml",
            text_format(
                fixture.ctx,
                "<styleSheet xmlns='http://schemas.openxmlformats.org/spreadsheetml/2006/main'><numFmts><numFmt "
                "numFmtId='164' formatCode='%s'/></numFmts><cellXfs><xf/><xf numFmtId='164'/></cellXfs></styleSheet>",
                cases[index][0]));
        assert_has(markdown_of("a.xlsx"), text_format(fixture.ctx, "|1|%s|\n", cases[index][2]));
    }
}

TEST(the_grid_is_compact_and_marks_what_is_hidden) {
    make_workbook("a.xlsx",
                  "<row r='2'><c r='A2' t='inlineStr'><is><t>a|b</t></is></c><c r='D2'><f t='shared' ref='D2:E3' "
                  "si='0'>A2+$A$1</f><v>1</v></c><c r='E2'><f t='shared' si='0'/><v>2</v></c></row><row r='3' "
                  "hidden='1'><c r='D3'><f t='shared' si='0'/><v>3</v></c><c r='E3'><f t='shared' si='0'/></c></row>");
    patch_part("a.xlsx", "xl/worksheets/sheet1.xml", "<sheetData>",
               "<cols><col min='4' max='4' hidden='1'/></cols><sheetData>");
    assert_string_equal(markdown_of("a.xlsx"), "## Data\n| |A|D (hidden)|E|\n|-|-|-|-|\n|2|a\\|b|1|2|\n|3 "
                                               "(hidden)||3|(no value)|\n\nD2:E3 =A2+$A$1 (filled)\n");
    assert_json(content_of("a.xlsx"), "sheets/0/cells/E3", "{'formula':'B3+$A$1'}");
    assert_json(call("office_parse", "{'path':'a.xlsx','find':'A|B'}"), "content", "'Data!A2: a|b\\n'");
    assert_json(call("office_parse", "{'path':'a.xlsx','view':'csv','range':'Data!D2:E2'}"), "content", "'1,2\\r\\n'");
    assert_json(call("office_parse", "{'path':'a.xlsx','view':'outline'}"), "content/sheets/0/range", "'A2:E3'");
}

/* A comment makes the scanner give up, so the second workbook goes through libxml2. */
TEST(the_scanner_and_libxml2_agree) {
    static const char *const texts[] = {
        "plain", "", " é 日本 ", "a&amp;b&lt;", "a\r\nb\rc", "&#10;&#x41;", "_x000D__x005F_x0041_", "a>b", "\t"};
    static const char *const cells[] = {
        "<c%s t='inlineStr'><is><t>%s</t></is>%s</c>", "<c%s t='str'><f>A1</f><v>%s</v>%s</c>",
        "<c%s s='0' cm='1' t='str'> <f t='array' ref='A1'>%s1</f>\n<v/> %s</c>", "<c%s t='e' ><v>#%s</v>%s</c>"};
    BUFFER(scanned, fixture.ctx);
    BUFFER(parsed, fixture.ctx);
    for (uint32_t row = 1; row <= 6000; row++) {
        const char *start = random_below(2) ? text_format(fixture.ctx, "<row r='%u' spans='1:3'>", row) : "<row>";
        buffer_add(&scanned, start);
        buffer_add(&parsed, start);
        for (uint32_t column = 0, count = random_below(4); column < count; column++) {
            const char *place = random_below(2) ? text_format(fixture.ctx, " r='%c%u'", 'A' + column, row) : "";
            const char *shape = cells[random_below(COUNT(cells))], *text = texts[random_below(COUNT(texts))];
            buffer_format(&scanned, shape, place, text, "");
            buffer_format(&parsed, shape, place, text, "<!-- </row> -->");
        }
        buffer_add(&scanned, "</row>");
        buffer_add(&parsed, "</row>");
    }
    make_workbook("a.xlsx", buffer_text(&scanned));
    make_workbook("b.xlsx", buffer_text(&parsed));
    Json *cells_read = at(content_of("a.xlsx"), "sheets/0/cells");
    assert_true(json_count(cells_read) > 8000);
    assert_string_equal(text_at(cells_read, ""), text_at(content_of("b.xlsx"), "sheets/0/cells"));
}

TEST(a_placeholder_is_never_read) {
    make_workbook("a.xlsx", "<row r='1'><c r='A1'><v>1</v></c></row>"
                            "<row r='2'><c r='A2'><f t='array' ref='A2:A3'>A1</f><v>0</v></c></row>"
                            "<row r='3'><c r='A3'><v>0</v></c></row>");
    patch_part("a.xlsx", "xl/workbook.xml", "<calcPr", "<calcPr fullCalcOnLoad='1'");
    Slice before = read_file("a.xlsx");
    assert_json(call("office_parse", "{'path':'a.xlsx','range':'A3','view':'json'}"), "content/sheets/0/cells",
                "{'A3':1}");
    assert_json(call("office_parse", "{'path':'a.xlsx','trace':'A2','view':'json'}"), "content/value", "1");
    assert_json(call("office_query",
                     "{'path':'a.xlsx','tables':{'t':{'path':'a.xlsx','range':'A1:A3'}},'sql':'SELECT * FROM t'}"),
                "rows", "[[1],[1],[1]]");
    call("office_convert", "{'path':'a.xlsx','to':'csv'}");
    assert_lacks(read_file("a.csv").data, "0");
    assert_true(slice_equal(read_file("a.xlsx"), before));
}

static void make_export(const char *stored) {
    char rows[300];
    snprintf(rows, sizeof rows,
             "<row r='1'><c r='A1'><f>90</f><v>%s</v></c><c r='B1'><v>0</v></c>"
             "<c r='C1'><f>A1-B1</f><v>0.0</v></c></row>",
             stored);
    make_workbook("a.xlsx", rows);
    patch_part("a.xlsx", "xl/workbook.xml", "<calcPr calcId=\"191029\"/>", "");
}

TEST(an_export_that_was_never_calculated_is_not_taken_for_zeros) {
    static const char *const edits[] = {"{'op':'set_cells','cells':{'B1':20}}",
                                        "{'op':'set_calculation','iterations':5},{'op':'set_cells','cells':{'B1':20}}"};
    for (size_t index = 0; index < COUNT(edits); index++) {
        make_export("0.0");
        assert_json(content_of("a.xlsx"), "sheets/0/cells/C1/value", "90");
        edit("a.xlsx", "%s", edits[index]);
        assert_json(content_of("a.xlsx"), "sheets/0/cells/C1/value", "70");
    }
    make_export("5");
    assert_json(content_of("a.xlsx"), "sheets/0/cells/A1/value", "5");
}

TEST(an_exporters_zeros_are_not_believed_for_its_calculation_settings) {
    make_workbook("a.xlsx", "<row r='1'><c r='A1'><v>21</v></c><c r='B1'><f>A1*2</f><v>0</v></c></row>");
    assert_has(read_part("a.xlsx", "xl/workbook.xml"), "<calcPr");
    assert_json(content_of("a.xlsx"), "sheets/0/cells/B1/value", "42");
    edit("a.xlsx", "{'op':'set_cells','cells':{'C1':{'formula':'B1+1'}}}");
    assert_json(content_of("a.xlsx"), "sheets/0/cells/C1/value", "43");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(values_show_as_in_excel),       CASE(the_grid_is_compact_and_marks_what_is_hidden),
        CASE(a_placeholder_is_never_read),   CASE(an_export_that_was_never_calculated_is_not_taken_for_zeros),
        CASE(the_scanner_and_libxml2_agree), CASE(an_exporters_zeros_are_not_believed_for_its_calculation_settings)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

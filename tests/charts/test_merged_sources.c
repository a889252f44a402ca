/* Merged cells on their way from a workbook to slides. */
#include "chart_support.h"

/* Two regions, each a merged cell beside so many people. */
static void regions(int north, int south) {
    BUFFER(rows, fixture.ctx);
    buffer_add(&rows, "<row><c t='str'><v>Region</v></c><c t='str'><v>Who</v></c><c t='str'><v>N</v></c></row>");
    for (int index = 0; index < north + south; index++) {
        const char *region = index == north ? "<c t='str'><v>South</v></c>" : "<c/>";
        buffer_format(&rows, "<row r='%d'>%s<c t='str'><v>Person %d</v></c><c><v>%d</v></c></row>", index + 2,
                      index ? region : "<c t='str'><v>North</v></c>", index, index);
    }
    make_workbook("b.xlsx", buffer_keep(&rows, fixture.ctx));
    patch_part("b.xlsx", "xl/worksheets/sheet1.xml", "</sheetData>",
               quoted("</sheetData><mergeCells><mergeCell ref='A2:A%d'/><mergeCell ref='A%d:A%d'/></mergeCells>",
                      north + 1, north + 2, north + south + 1));
}

TEST(a_merge_keeps_its_text_when_its_first_cell_is_hidden) {
    regions(2, 3);
    patch_part("b.xlsx", "xl/worksheets/sheet1.xml", "<row r=\"4\"", "<row r='4' hidden='1'");
    deck("{'table':{'from':{'path':'b.xlsx'}}},{'chart':{'from':{'path':'b.xlsx'}}}");
    assert_has(markdown_of("a.pptx"), "|South|Person 3|3|\n|^|Person 4|4|");
    assert_has(markdown_of("a.pptx"), "|North / Person 1|South / Person 3|");
    assert_lacks(markdown_of("a.pptx"), "Person 2");
}

static void assert_every_row_has_its_region(size_t people) {
    const char *text = markdown_of("a.pptx");
    assert_int_equal(occurrences(text, "|Person "), people);
    assert_lacks(text, "||Person");
    assert_lacks(text, "|-|\n|^|");
    assert_lacks(json_print(fixture.ctx, call("office_check", "{'path':'a.pptx'}")), "past the");
}

TEST(merged_rows_continue_together_or_repeat_their_text) {
    regions(10, 9);
    deck("{'title':'T','table':{'from':{'path':'b.xlsx'}}}");
    assert_every_row_has_its_region(19);
    assert_int_equal(occurrences(markdown_of("a.pptx"), "|South|"), 1);

    regions(3, 30);
    deck("{'title':'T','table':{'from':{'path':'b.xlsx'}}}");
    assert_every_row_has_its_region(33);
    assert_json(edit("a.pptx", "{'op':'refresh_data'}"), "changes/0/figures", "0");
    for (int south = 40; south > 0; south -= 18) {
        regions(3, south);
        edit("a.pptx", "{'op':'refresh_data'}");
        assert_every_row_has_its_region((size_t)south + 3);
        assert_json(edit("a.pptx", "{'op':'refresh_data'}"), "changes/0/figures", "0");
    }
    assert_int_equal(occurrences(markdown_of("a.pptx"), "|South|"), 1);
}

TEST(lines_that_change_places_stay_in_a_linked_range) {
    call("office_generate", "{'path':'b.xlsx','sheets':[{'name':'S','rows':[['Item','Actual','Plan','Note'],"
                            "['Tea',11,12,13],['Gin',21,22,23],['Rum',31,32,33]]}]}");
    deck("{'table':{'from':{'path':'b.xlsx','range':'A1:C3'}}}");
    edit("b.xlsx", "{'op':'move_columns','at':'C','before':'B'},{'op':'move_rows','at':3,'before':2}");
    edit("a.pptx", "{'op':'refresh_data'}");
    assert_has(markdown_of("a.pptx"), "|Gin|22|21|\n|Tea|12|11|");
    assert_lacks(markdown_of("a.pptx"), "Rum");
    edit("b.xlsx", "{'op':'move_columns','at':'D','before':'C'}");
    assert_has(
        text_at(fails("not_found", "office_edit", "{'path':'a.pptx','ops':[{'op':'refresh_data'}]}"), "error/message"),
        "others between them");
}

int main(void) {
    const struct CMUnitTest tests[] = {CASE(lines_that_change_places_stay_in_a_linked_range),
                                       CASE(a_merge_keeps_its_text_when_its_first_cell_is_hidden),
                                       CASE(merged_rows_continue_together_or_repeat_their_text)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

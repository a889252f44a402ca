/* Operations in a batch hand on what they know of the file. That must never show in the result. */
#include "support/test.h"

enum { ROUNDS = 4, OPERATIONS = 40, LONG_ROWS = 60000 };

static void edit_both_ways(const char *together, const char *apart, const char *(*next_operation)(void)) {
    const char *batch = NULL;
    for (int index = 0; index < OPERATIONS; index++) {
        const char *op = next_operation();
        if (json_boolean(attempt("office_edit", "{'path':'%s','ops':[%s]}", apart, op), "ok", false))
            batch = batch ? text_format(fixture.ctx, "%s,%s", batch, op) : op;
    }
    edit(together, "%s", batch);
}

static const char *sheet_operation(void) {
    static uint32_t kind;
    Context *ctx = fixture.ctx;
    uint32_t row = 1 + random_below(8) * 9, end = row + random_below(2) * 40, pick = random_below(3);
    kind = random_below(3) ? kind : random_below(9);
    switch (kind) {
    case 0:
        return text_format(ctx, "{'op':'merge_cells','range':'F%u:G%u'}", row, end);
    case 1:
        return text_format(ctx, "{'op':'add_link','cell':'E%u','to':'A%u'}", row, end);
    case 2:
        return text_format(ctx, "{'op':'add_comment','cell':'A%u','text':'Note %u'}", row, pick);
    case 3:
        return text_format(ctx, "{'op':'set_validation','range':'B%u:B%u','min':%u}", row, end, pick);
    case 4:
        return text_format(ctx, "{'op':'add_conditional_format','range':'B%u','when':'<%u','format':{'bold':true}}",
                           row, pick);
    case 5:
        return text_format(ctx, "{'op':'format_cells','range':'A%u:B%u','fill':'#00000%u'}", pick + 1, pick + 1, pick);
    case 6:
        return text_format(ctx, "{'op':'insert_rows','at':%u,'count':9}", row + 9);
    default:
        return text_format(ctx, "{'op':'append_rows','rows':[['Row %u',%u]]}", row, pick);
    }
}

/* What lies on its cells. The ids of relationships, which follow, may differ. */
static const char *frame_of(const char *path) {
    const char *sheet = read_part(path, "xl/worksheets/sheet1.xml");
    return slice_copy(fixture.ctx, slice_between(strstr(sheet, "</sheetData>"), strstr(sheet, "<pageMargins")));
}

TEST(a_batch_on_a_workbook_is_its_operations_one_by_one) {
    for (int round = 0; round < ROUNDS; round++) {
        call("office_generate",
             "{'path':'a.xlsx','overwrite':true,'sheets':[{'name':'S','rows':[['Item','Cost','Twice'],"
             "['a',1,{'formula':'B2*2'}],['b',2,{'formula':'B3*2'}]]}]}");
        write_file("b.xlsx", read_file("a.xlsx"));
        edit_both_ways("a.xlsx", "b.xlsx", sheet_operation);
        assert_string_equal(text_at(content_of("a.xlsx"), "sheets"), text_at(content_of("b.xlsx"), "sheets"));
        assert_string_equal(frame_of("a.xlsx"), frame_of("b.xlsx"));
        assert_string_equal(read_part("a.xlsx", "xl/styles.xml"), read_part("b.xlsx", "xl/styles.xml"));
    }
}

static const char *table_operation(void) {
    uint32_t row = 2 + random_below(6), kind = random_below(5);
    return text_format(fixture.ctx,
                       kind < 2   ? "{'op':'set_cells','table':'Item','cells':{'B%u':'Set %u'}}"
                       : kind < 4 ? "{'op':'insert_rows','table':'Item','at':%u,'rows':[['New %u']]}"
                                  : "{'op':'delete_rows','table':'Item','at':%u,'count':%u}",
                       row, 1 + random_below(2));
}

TEST(a_batch_on_a_table_is_its_operations_one_by_one) {
    for (int round = 0; round < ROUNDS; round++) {
        call("office_generate", "{'path':'a.docx','overwrite':true,'markdown':'|Item|Cost|\\n|-|-|\\n|a|1|\\n|b|2|'}");
        write_file("b.docx", read_file("a.docx"));
        edit_both_ways("a.docx", "b.docx", table_operation);
        assert_string_equal(markdown_of("a.docx"), markdown_of("b.docx"));
    }
}

TEST(each_append_of_a_run_reports_its_own_rows_and_its_own_error) {
    call("office_generate", "{'path':'a.xlsx','sheets':[{'name':'S','rows':[['Item','Cost'],['a',1],['b',2]]}],"
                            "'ops':[{'op':'add_table','range':'A1:B3','name':'T','totals':{'Cost':'sum'}}]}");
    const char *first = "{'op':'append_rows','table':'T','rows':[['c',3],['d',4]]}";
    assert_has(text_at(fails("invalid_argument", "office_edit",
                             "{'path':'a.xlsx','ops':[%s,{'op':'append_rows','table':'T','rows':[['e',5,6]]}]}", first),
                       "error/message"),
               "ops[1]");
    const Json *result = edit("a.xlsx", "%s,{'op':'append_rows','table':'T','rows':[{'Cost':5}]}", first);
    assert_json(result, "changes/0/range", "'S!A4:B5'");
    assert_json(result, "changes/1/range", "'S!A6:B6'");
    assert_json(content_of("a.xlsx"), "sheets/0/tables/0/range", "'A1:B7'");
}

/* It is long enough to be deflated in blocks on other threads, and inflated ahead of the reader. */
TEST(a_long_sheet_survives_writing_editing_and_reading) {
    BUFFER(csv, fixture.ctx);
    for (uint32_t row = 1; row <= LONG_ROWS; row++)
        buffer_format(&csv, "%u,Name %u,%u.5\n", row, random_below(LONG_ROWS), random_below(1000));
    write_file("a.csv", buffer_slice(&csv));
    call("office_generate", "{'path':'a.xlsx','sheets':[{'name':'S','csv':'a.csv'}]}");
    edit("a.xlsx",
         "{'op':'insert_rows','at':30000},{'op':'merge_cells','range':'E9:F9'},{'op':'delete_rows','at':30000}");
    call("office_parse", "{'path':'a.xlsx','view':'csv','range':'A:C','out':'b.csv'}");
    Slice back = read_file("b.csv");
    BUFFER(plain, fixture.ctx);
    for (size_t index = slice_starts(back, "\xEF\xBB\xBF") ? 3 : 0; index < back.size; index++)
        buffer_append(&plain, (Slice){back.data + index, back.data[index] != '\r'});
    assert_true(text_equal(buffer_text(&plain), buffer_text(&csv)));
}

int main(void) {
    const struct CMUnitTest tests[] = {CASE(a_batch_on_a_workbook_is_its_operations_one_by_one),
                                       CASE(a_batch_on_a_table_is_its_operations_one_by_one),
                                       CASE(each_append_of_a_run_reports_its_own_rows_and_its_own_error),
                                       CASE(a_long_sheet_survives_writing_editing_and_reading)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

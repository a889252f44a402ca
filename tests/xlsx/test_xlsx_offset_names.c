/* Names whose references are partly offsets from the cell that uses them, and names for whole columns. */
#include "support/test.h"

/* D2:D4 use the name. Its reference is stored for A1, as Excel stores it. */
static void make_plan(const char *reference) {
    call("office_generate",
         "{'path':'a.xlsx','overwrite':true,'sheets':[{'name':'Plan','rows':[['Key','Rate','Extra','Out'],[1,10,100],"
         "[2,20,200],[3,30,300]]}],'ops':[{'op':'set_name','name':'Own','refers_to':'Plan!Z99'},"
         "{'op':'set_name','name':'Outer','refers_to':'SUM(Own)'}]}");
    patch_part("a.xlsx", "xl/workbook.xml", "$Z$99", reference);
    edit("a.xlsx", "{'op':'set_cells','cells':{'D2:D4':{'formula':'Outer'}}}");
}

static void assert_follows(const char *reference, const char *op, const char *expected) {
    make_plan(reference);
    edit("a.xlsx", "%s", op);
    assert_has(read_part("a.xlsx", "xl/workbook.xml"), quoted(">Plan!%s<", expected));
}

TEST(the_fixed_part_follows_lines_that_move) {
    assert_follows("$C1", "{'op':'move_columns','at':'C','before':'B'}", "$B1");
    assert_has(markdown_of("a.xlsx"), "|3|300|30|300|");
    assert_follows("$C:$C", "{'op':'move_columns','at':'C','before':'A'}", "$A:$A");
    assert_follows("$B1:$C1", "{'op':'move_columns','at':'C','before':'B'}", "$B1:$C1");
    assert_follows("XFD$2", "{'op':'move_rows','at':2,'before':5}", "XFD$4");
    assert_follows("$C1048576", "{'op':'insert_columns','at':'A'}", "$D1048576");
    assert_follows("$C1", "{'op':'delete_columns','at':'C'}", "#REF!");
}

TEST(an_offset_is_not_taken_for_the_cell_that_it_spells) {
    assert_follows("B$2", "{'op':'move_columns','at':'B','before':'A'}", "B$2");
    assert_follows("B$2", "{'op':'move_range','range':'B2','to':'H9'}", "B$2");
    assert_follows("$C1", "{'op':'insert_cells','range':'A1','shift':'right'}", "$C1");
    assert_follows("$C1", "{'op':'insert_rows','at':1}", "$C1");
}

TEST(a_running_total_moves_only_its_fixed_end) {
    assert_follows("$C$2:$C1", "{'op':'insert_rows','at':1,'count':2}", "$C$4:$C1");
    assert_has(markdown_of("a.xlsx"), "|3|30|300|600|");
    assert_follows("$C$2:$C1", "{'op':'delete_rows','at':2}", "$C$2:$C1");
    assert_has(markdown_of("a.xlsx"), "|3|30|300|500|");
    assert_follows("$C$2:$C1", "{'op':'move_columns','at':'C','before':'A'}", "$A$2:$A1");
}

TEST(it_follows_a_block_with_all_the_cells_that_its_users_read) {
    assert_follows("$C1", "{'op':'move_range','range':'C2:C4','to':'F2'}", "$F1");
    assert_has(markdown_of("a.xlsx"), "|3|30||300|300|");
    assert_follows("$C1", "{'op':'insert_cells','range':'A2:A4','shift':'right'}", "$D1");
    assert_follows("$C$2:$C1", "{'op':'move_range','range':'A1:D4','to':'B6'}", "$D$7:$D1");
    assert_has(markdown_of("a.xlsx"), "|3|30|300|600|");
}

TEST(a_shift_that_it_cannot_follow_is_refused) {
    const char *const ops[] = {"{'op':'move_range','range':'C2:C3','to':'F2'}",
                               "{'op':'move_range','range':'C2:C4','to':'F7'}",
                               "{'op':'insert_cells','range':'A3','shift':'right'}"};
    make_plan("$C1");
    for (size_t index = 0; index < COUNT(ops); index++) {
        Json *result = fails("invalid_argument", "office_edit", "{'path':'a.xlsx','ops':[%s]}", ops[index]);
        assert_has(json_print(fixture.ctx, result), "reads Plan!C2:C4");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(the_fixed_part_follows_lines_that_move), CASE(an_offset_is_not_taken_for_the_cell_that_it_spells),
        CASE(a_running_total_moves_only_its_fixed_end), CASE(it_follows_a_block_with_all_the_cells_that_its_users_read),
        CASE(a_shift_that_it_cannot_follow_is_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* A data table stays in one piece with its edges and its inputs. */
#include "support/test.h"

TEST(a_data_table_is_not_parted) {
    static const char *const parting[] = {"'op':'insert_rows','at':4",
                                          "'op':'delete_rows','at':3",
                                          "'op':'move_columns','at':'B','before':'A'",
                                          "'op':'move_range','range':'A4:A5','to':'F4'",
                                          "'op':'move_range','range':'A1','to':'T!A1'",
                                          "'op':'move_range','range':'A3:B5','to':'T!A3'"};
    call("office_generate",
         "{'path':'a.xlsx','sheets':[{'name':'S','header':0,'rows':[[1],[],['Try',{'formula':'A1*7'}],[2],[3]]},"
         "{'name':'T'}],'ops':[{'op':'add_data_table','sheet':'S','range':'A3:B5','column_input':'A1'}]}");
    for (size_t index = 0; index < COUNT(parting); index++)
        assert_has(text_at(fails("invalid_argument", "office_edit", "{'path':'a.xlsx','ops':[{'sheet':'S',%s}]}",
                                 parting[index]),
                           "error/message"),
                   "data table");
    edit("a.xlsx", "{'op':'move_range','sheet':'S','range':'A3','to':'D1'},{'op':'insert_rows','sheet':'S','at':3},"
                   "{'op':'move_range','sheet':'S','range':'A1:B6','to':'T!A1'},"
                   "{'op':'set_cells','sheet':'T','cells':{'A6':5}}");
    assert_has(markdown_of("a.xlsx"), "|5|35|");
    edit("a.xlsx", "{'op':'delete_rows','sheet':'T','at':5,'count':2}");
}

int main(void) {
    const struct CMUnitTest tests[] = {CASE(a_data_table_is_not_parted)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

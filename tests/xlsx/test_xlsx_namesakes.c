/* Sorting a list whose records are read by their addresses. */
#include "support/test.h"

#define SORT "{'op':'sort_range','sheet':'L','range':'A1:C4','by':['Mass']}"

static void make(const char *sheet, const char *row) {
    call("office_generate",
         "{'path':'a.xlsx','overwrite':true,'sheets':[{'name':'L','rows':[['Metal','Unit','Mass'],"
         "['Tin','kg',3],['Zinc','kg',2],['Lead','kg',1]]},{'name':'R','rows':[['Report']]}],"
         "'ops':[{'op':'set_cells','sheet':'%s','at':'A7','rows':[[%s]]}]}",
         sheet, row);
}

static const char *refusal(void) {
    return text_at(fails("refused", "office_edit", "{'path':'a.xlsx','ops':[" SORT "]}"), "error/message");
}

TEST(a_row_that_is_named_after_a_record_does_not_get_another) {
    make("R", "'tin','kg',{'formula':'L!$C$2*2'}");
    assert_has(refusal(), "!C7 reads \"tin\" in row 2");
    make("L", "'Lead',{'formula':'C4'}");
    assert_has(refusal(), "L!B7 reads \"Lead\" in row 4");
}

TEST(other_readers_do_not_hinder_a_sort) {
    static const char *const rows[] = {"'Lightest','kg',{'formula':'L!C2'}", "{'formula':'L!A2'},{'formula':'L!C2'}",
                                       "'Zinc',{'formula':'L!C3'}", "'Tin',{'formula':'SUMIF(L!A2:A4,A7,L!C2:C4)'}",
                                       "'Tin',{'formula':'C2'}"};
    for (size_t index = 0; index < COUNT(rows); index++) {
        make("R", rows[index]);
        edit("a.xlsx", SORT);
        assert_has(markdown_of("a.xlsx"), "|2|Lead|kg|1|");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {CASE(a_row_that_is_named_after_a_record_does_not_get_another),
                                       CASE(other_readers_do_not_hinder_a_sort)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

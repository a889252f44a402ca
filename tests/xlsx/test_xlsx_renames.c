/* A new name for a name or a sheet changes no result. */
#include "support/test.h"

static void make_model(void) {
    call("office_generate", "{'path':'a.xlsx','sheets':[{'name':'In','rows':[[120,7]]},{'name':'Out','rows':[[1]]}],"
                            "'ops':[{'op':'set_name','name':'herd','refers_to':'In!A1'}]}");
}

static const char *refusal(const char *arguments) {
    return text_at(
        fails("invalid_argument", "office_edit", "{'path':'a.xlsx','ops':[{'op':'set_name',%s}]}", arguments),
        "error/message");
}

TEST(a_name_is_not_renamed_to_what_would_stand_in_for_it) {
    make_model();
    edit("a.xlsx", "{'op':'set_name','name':'own','scope':'Out','refers_to':'In!B1'},{'op':'set_cells','sheet':'Out',"
                   "'cells':{'A1':{'formula':'LET(n,3,n*herd)'},'B1':{'formula':'LET(m,herd,m+own)'}}}");
    assert_has(refusal("'name':'herd','rename_to':'N'"), "LET");
    assert_has(refusal("'name':'herd','rename_to':'own'"), "own name");
    assert_has(refusal("'name':'own','scope':'Out','rename_to':'herd'"), "the renamed one");
    edit("a.xlsx", "{'op':'set_name','name':'herd','rename_to':'m'}");
    assert_has(markdown_of("a.xlsx"), "|360|127|");
}

TEST(the_text_of_indirect_follows) {
    make_model();
    edit("a.xlsx", "{'op':'set_cells','sheet':'In','cells':{'C1':{'formula':'INDIRECT(\\'herd\\')+1'},"
                   "'D1':{'formula':'INDIRECT(\\'in!B\\'&ROW())*2'}}}");
    edit("a.xlsx", "{'op':'set_name','name':'herd','rename_to':'cows'}");
    assert_has(markdown_of("a.xlsx"), "|120|7|121|14|");
    edit("a.xlsx", "{'op':'copy_sheet','sheet':'In','name':'Next'},{'op':'set_cells','sheet':'Next','cells':{'B1':9}}");
    assert_has(markdown_of("a.xlsx"), "|120|9|121|18|");
}

int main(void) {
    const struct CMUnitTest tests[] = {CASE(a_name_is_not_renamed_to_what_would_stand_in_for_it),
                                       CASE(the_text_of_indirect_follows)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

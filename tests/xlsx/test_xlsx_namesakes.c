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

#define SORT_FIVE "{'op':'sort_range','sheet':'L','range':'A1:C6','by':['Mass']}"

/* Sorted by mass, each record gets another row. */
static void make_five(const char *report) {
    call("office_generate",
         "{'path':'a.xlsx','overwrite':true,'sheets':[{'name':'L','rows':[['Metal','Mass','So far'],"
         "['Tin',50,{'formula':'B2'}],['Zinc',10,{'formula':'C2+B3'}],['Lead',20,{'formula':'C3+B4'}],"
         "['Iron',30,{'formula':'C4+B5'}],['Gold',40,{'formula':'C5+B6'}]]},{'name':'R','rows':[['Report'],%s]}]}",
         report);
}

TEST(a_figure_that_is_picked_from_the_middle_does_not_become_another_records) {
    make_five("['Shielding',{'formula':'L!B4*2'}]");
    const Json *result = fails("refused", "office_edit", "{'path':'a.xlsx','ops':[" SORT_FIVE "]}");
    assert_has(text_at(result, "error/message"), "!B2 picks a figure of the record in row 4");
    static const char *const by_place[] = {"[1,{'formula':'L!B2'}],[2,{'formula':'L!B3'}],[3,{'formula':'L!B4'}]",
                                           "['Lead over next',{'formula':'L!B6-L!B5'}]",
                                           "['Mass',{'formula':'L!B4'}],[],[],['Of',{'formula':'L!A4'}]",
                                           "['Third',{'formula':'INDEX(L!B2:B6,3)'}]"};
    for (size_t index = 0; index < COUNT(by_place); index++) {
        make_five(by_place[index]);
        edit("a.xlsx", SORT_FIVE);
    }
}

static void name_and_read(const char *name, const char *cells, int row) {
    call("office_edit",
         "{'path':'a.xlsx','ops':[{'op':'set_name','name':'%s','refers_to':'%s'},"
         "{'op':'set_cells','sheet':'R','cells':{'A%d':{'formula':'SUM(%s)'}}}]}",
         name, cells, row, name);
}

TEST(a_name_goes_with_its_record_unless_it_stands_for_a_place) {
    static const struct {
        const char *name, *cells, *after, *shown;
    } cases[] = {{"shielding", "L!B4", "$B$3<", "|2|20"},    {"TinMass", "L!B2", "$B$6<", "|2|50"},
                 {"gold", "L!A6:B6", "$A$5:$B$5<", "|2|40"}, {"first_mass", "L!B2", "$B$2<", "|2|10"},
                 {"median_mass", "L!B4", "$B$4<", "|2|30"},  {"closing", "L!C6", "$C$6<", "|2|150"},
                 {"pair", "L!B3:B4", "$B$3:$B$4<", "|2|50"}};
    for (size_t index = 0; index < COUNT(cases); index++) {
        make_five("[0]");
        name_and_read(cases[index].name, cases[index].cells, 2);
        edit("a.xlsx", SORT_FIVE);
        assert_has(read_part("a.xlsx", "xl/workbook.xml"), cases[index].after);
        assert_has(text_at(call("office_parse", "{'path':'a.xlsx','sheet':'R'}"), "content"), cases[index].shown);
    }
}

TEST(a_name_at_an_end_of_the_list_is_not_guessed_at) {
    make_five("[0]");
    name_and_read("solder", "L!B2", 2);
    const Json *result = fails("refused", "office_edit", "{'path':'a.xlsx','ops':[" SORT_FIVE "]}");
    assert_has(text_at(result, "error/message"), "the name solder");
    name_and_read("shielding", "L!B4", 3);
    edit("a.xlsx", SORT_FIVE);
    assert_has(read_part("a.xlsx", "xl/workbook.xml"), "$B$6<");
}

int main(void) {
    const struct CMUnitTest tests[] = {CASE(a_row_that_is_named_after_a_record_does_not_get_another),
                                       CASE(other_readers_do_not_hinder_a_sort),
                                       CASE(a_figure_that_is_picked_from_the_middle_does_not_become_another_records),
                                       CASE(a_name_goes_with_its_record_unless_it_stands_for_a_place),
                                       CASE(a_name_at_an_end_of_the_list_is_not_guessed_at)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

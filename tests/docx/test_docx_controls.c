/* What a content control holds beside the words that it shows. */
#include "support/test.h"

#define BODY "word/document.xml"
#define CONTROL(properties, text)                                                                     \
    "<w:p><w:sdt><w:sdtPr><w:alias w:val='It'/>" properties "</w:sdtPr><w:sdtContent><w:r><w:t>" text \
    "</w:t></w:r></w:sdtContent></w:sdt></w:p>"
#define PICKER(day) "<w:date w:fullDate='" day "T00:00:00Z'><w:dateFormat w:val='dd.MM.yyyy'/></w:date>"

TEST(a_tick_is_drawn_in_its_own_font) {
    make_document("a.docx", CONTROL("<w14:checkbox xmlns:w14='http://schemas.microsoft.com/office/word/2010/wordml'>"
                                    "<w14:checked w14:val='0'/><w14:checkedState w14:val='00D6' w14:font='Symbol'/>"
                                    "<w14:uncheckedState w14:val='2610' w14:font='MS Gothic'/></w14:checkbox>",
                                    "☐"));
    edit("a.docx", "{'op':'fill','values':{'It':true}}");
    assert_has(read_part("a.docx", BODY), "<w:sym w:font=\"Symbol\" w:char=\"F0D6\"/>");
    assert_has(markdown_of("a.docx"), "] √");
    edit("a.docx", "{'op':'fill','values':{'It':false}}");
    assert_has(markdown_of("a.docx"), "] ☐");
    call("office_edit", "{'path':'a.docx','track_changes':true,'ops':[{'op':'fill','values':{'It':true}}]}");
    assert_has(markdown_of("a.docx"), "{--☐--}{++√++}");
}

TEST(a_redacted_date_is_no_longer_picked) {
    make_document("a.docx", CONTROL("<w:dataBinding w:xpath='/data/born'/>" PICKER("1985-01-30"), "30.01.1985")
                                CONTROL(PICKER("2020-02-03"), "03.02.2020"));
    add_part("a.docx", BODY, "rId90", "customXml", "customXml/item1.xml",
             "<data><born>1985-01-30T00:00:00Z</born><due>2020-02-03</due></data>");
    edit("a.docx", "{'op':'redact','find':'30.01.1985'}");
    assert_lacks(read_part("a.docx", BODY), "1985");
    assert_has(read_part("a.docx", BODY), "2020-02-03T");
    assert_has(read_part("a.docx", "customXml/item1.xml"), "<born>[redacted]</born><due>2020-02-03</due>");
}

TEST(words_that_become_another_option_choose_it) {
    make_document("a.docx", CONTROL("<w:dropDownList><w:listItem w:displayText='Air' w:value='1'/>"
                                    "<w:listItem w:displayText='Sea' w:value='2'/></w:dropDownList>",
                                    "Air"));
    edit("a.docx", "{'op':'replace_text','find':'Air','with':'Sea'}");
    assert_has(markdown_of("a.docx"), "] Sea");
    assert_has(read_part("a.docx", BODY), "Air");
    edit("a.docx", "{'op':'replace_text','find':'Sea','with':'Ship'}");
    assert_lacks(read_part("a.docx", BODY), "Sea");
}

TEST(a_check_box_has_the_state_that_it_shows) {
    const char *set =
        "{'path':'a.docx','track_changes':%s,'ops':[{'op':'set_cells','table':'Wifi','cells':{'B1':'%s'}}]}";
    make_document("a.docx",
                  "<w:tbl><w:tblPr/><w:tblGrid><w:gridCol w:w='900'/><w:gridCol w:w='900'/></w:tblGrid><w:tr>"
                  "<w:tc><w:p><w:r><w:t>Wifi</w:t></w:r></w:p></w:tc><w:sdt><w:sdtPr>"
                  "<w14:checkbox xmlns:w14='http://schemas.microsoft.com/office/word/2010/wordml'>"
                  "<w14:checked w14:val='0'/></w14:checkbox></w:sdtPr><w:sdtContent><w:tc><w:p><w:r><w:t>☐</w:t>"
                  "</w:r></w:p></w:tc></w:sdtContent></w:sdt></w:tr></w:tbl><w:p/>");
    call("office_edit", set, "false", "X");
    assert_has(markdown_of("a.docx"), "|☒|");
    assert_has(read_part("a.docx", BODY), "w14:val=\"1\"");
    call("office_edit", set, "true", "☐");
    assert_has(read_part("a.docx", BODY), "w14:val=\"0\"");
    edit("a.docx", "{'op':'reject_changes'}");
    assert_has(read_part("a.docx", BODY), "w14:val=\"1\"");
    fails("invalid_argument", "office_edit", set, "false", "Perhaps");
}

TEST(a_cell_that_is_a_list_takes_only_its_options) {
    const char *set = "{'path':'a.docx','ops':[{'op':'set_cells','table':'By','cells':{'B1':'%s'}}]}";
    make_document("a.docx",
                  "<w:tbl><w:tblPr/><w:tblGrid><w:gridCol w:w='900'/><w:gridCol w:w='900'/></w:tblGrid><w:tr>"
                  "<w:tc><w:p><w:r><w:t>By</w:t></w:r></w:p></w:tc><w:tc>" CONTROL(
                      "<w:dropDownList><w:listItem w:value='Air'/><w:listItem w:value='Sea'/></w:dropDownList>",
                      "Air") "</w:tc></w:tr></w:tbl><w:p/>");
    fails("invalid_argument", "office_edit", set, "Rail");
    call("office_edit", set, "sea");
    assert_has(markdown_of("a.docx"), "|Sea|");
}

TEST(new_words_leave_a_list_with_an_option) {
    const char *set = "{'path':'a.docx','out':'b.docx','overwrite':true,'track_changes':%s,'ops':[{'op':'set_text','"
                      "block':'Air','text':'%s'}]}";
    make_document(
        "a.docx",
        CONTROL("<w:dropDownList><w:listItem w:value='Air'/><w:listItem w:value='Sea'/></w:dropDownList>", "Air"));
    fails("invalid_argument", "office_edit", set, "false", "Rail");
    fails("invalid_argument", "office_edit", set, "true", "Seaplane");
    for (int tracks = 0; tracks < 2; tracks++) {
        call("office_edit", set, tracks ? "true" : "false", "By sea today");
        edit("b.docx", "{'op':'accept_changes'}");
        assert_has(markdown_of("b.docx"), "] By Sea today");
        assert_has(read_part("b.docx", "word/document.xml"), ">Sea</w:t></w:r></w:sdtContent>");
    }
}

TEST(numbers_are_filled_in_with_their_own_digits) {
    call("office_generate", "{'path':'a.docx','markdown':'{{a}} {{b}} {{c}} {{d}}'}");
    assert_has(text_at(fails("invalid_argument", "office_edit",
                             "{'path':'a.docx','ops':[{'op':'fill','values':{'a':12345678901234567}}]}"),
                       "error/message"),
               "more digits");
    edit("a.docx", "{'op':'fill','values':{'a':0.0000712,'b':-0.00000001,'c':2500000000000000,'d':6.626e-34}}");
    assert_has(markdown_of("a.docx"), "0.0000712 -0.00000001 2500000000000000 6.626e-34");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(numbers_are_filled_in_with_their_own_digits), CASE(a_cell_that_is_a_list_takes_only_its_options),
        CASE(a_check_box_has_the_state_that_it_shows),     CASE(a_tick_is_drawn_in_its_own_font),
        CASE(a_redacted_date_is_no_longer_picked),         CASE(words_that_become_another_option_choose_it),
        CASE(new_words_leave_a_list_with_an_option)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

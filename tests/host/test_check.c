/* office_check, the warnings after an edit, and edit_xml's guard. */
#include "support/test.h"

static const char *findings_of(const char *path) {
    BUFFER(text, fixture.ctx);
    EACH_JSON (finding, at(call("office_check", "{'path':'%s'}", path), "findings"))
        buffer_format(&text, "%s %s\n", text_at(finding, "code"), text_at(finding, "where"));
    return buffer_keep(&text, fixture.ctx);
}

static void make_sheet(const char *rows) {
    call("office_generate", "{'path':'a.xlsx','sheets':[{'name':'S','rows':[%s]}]}", rows);
}

TEST(sound_files_have_no_findings) {
    make_sheet("['Item','Units'],['a',1],['b',2]");
    call("office_generate", "{'path':'a.docx','markdown':'# One\\n\\n## Two\\n\\n- point'}");
    call("office_generate", "{'path':'a.pptx','markdown':'# One\\n\\n- point\\n- two\\n- three\\n- four\\n- five'}");
    assert_string_equal(findings_of("a.xlsx"), "");
    assert_string_equal(findings_of("a.docx"), "");
    assert_string_equal(findings_of("a.pptx"), "");
}

TEST(slips_in_a_sheet_are_found_where_they_are) {
    make_sheet("[1,{'formula':'A1*2'}],[2,{'formula':'A2+2'}],['3',{'formula':'A3*2'}],[4,8],[5,{'formula':'A5*2'}],['{"
               "{who}}',{'formula':'B6'}]");
    const char *found = findings_of("a.xlsx");
    assert_has(found, "inconsistent_formula S!B2");
    assert_has(found, "number_as_text S!A3");
    assert_has(found, "constant_among_formulas S!B4");
    assert_has(found, "placeholder_left S!A6");
    assert_has(found, "circular_reference S!B6");
}

TEST(a_sum_may_stop_short_of_formulas_but_not_of_a_subtotal) {
    make_workbook("a.xlsx",
                  "<row r='1'><c r='A1'><v>1</v></c><c r='B1'><v>1</v></c></row><row r='2'><c r='A2'><v>2</v></c><c "
                  "r='B2'><v>2</v></c></row>"
                  "<row r='3'><c r='A3'><f>A1+A2</f><v>3</v></c><c r='B3'><f>A3*2</f><v>6</v></c></row>"
                  "<row r='4'><c r='A4'><f>SUM(A1:A2)</f><v>3</v></c><c r='B4'><f>SUM(B1:B2)</f><v>3</v></c></row>");
    assert_string_equal(findings_of("a.xlsx"), "sum_stops_short Data!B4\n");
}

TEST(an_error_is_traced_to_its_start) {
    make_workbook(
        "a.xlsx",
        "<row r='1'><c r='A1' t='e'><f>B1+1</f><v>#DIV/0!</v></c><c r='B1' t='e'><f>1/0</f><v>#DIV/0!</v></c></row>");
    Json *result = call("office_check", "{'path':'a.xlsx'}");
    assert_json(result, "findings/0/where", "'Data!B1'");
    assert_has(text_at(result, "findings/1/message"), "starts in Data!B1");
}

TEST(a_missing_part_is_an_error) {
    call("office_generate", "{'path':'a.docx','markdown':'Words'}");
    write_part("a.docx", "word/styles.xml", NULL);
    assert_has(findings_of("a.docx"), "broken_relationship");
}

TEST(an_edit_warns_only_of_the_faults_that_it_makes) {
    make_sheet("[1],['7'],[3],[4],[5]");
    assert_null(at(edit("a.xlsx", "{'op':'insert_rows','at':1}"), "warnings"));
    Json *result = edit("a.xlsx", "{'op':'set_cells','cells':{'A5':'7'}}");
    assert_has(text_at(result, "warnings"), "S!A5");
    assert_lacks(text_at(result, "warnings"), "S!A3");
}

TEST(raw_xml_may_not_damage_a_file) {
    call("office_generate", "{'path':'a.docx','markdown':'Words'}");
    Slice before = read_file("a.docx");
    fails("refused", "office_edit",
          "{'path':'a.docx','ops':[{'op':'edit_xml','part':'word/document.xml','xpath':'//"
          "w:p','action':'append','xml':'<w:pPr/>'}]}");
    assert_true(slice_equal(read_file("a.docx"), before));
    edit("a.docx", "{'op':'edit_xml','part':'word/document.xml','xpath':'//w:t','action':'set','value':'a < b'}");
    assert_has(text_at(call("office_parse", "{'path':'a.docx','part':'word/document.xml','xpath':'//w:t'}"), "content"),
               "a &lt; b");
}

TEST(raw_xml_leaves_no_stale_value) {
    make_workbook("a.xlsx", "<row r='1'><c r='A1'><v>1</v></c><c r='B1'><f>A1*2</f><v>2</v></c></row>");
    edit("a.xlsx",
         "{'op':'edit_xml','part':'xl/worksheets/sheet1.xml','xpath':'//x:c[1]/x:v','action':'set','value':'5'}");
    assert_json(content_of("a.xlsx"), "sheets/0/cells/B1", "{'formula':'A1*2','value':10}");
}

TEST(an_edit_warns_of_the_text_that_it_cuts_off) {
    call("office_generate", "{'path':'a.xlsx','sheets':[{'rows':[['{{item}}',1]]}]}");
    assert_json(edit("a.xlsx", "{'op':'fill','values':{'item':'Hosting for the second quarter'}}"), "warnings/0/code",
                "'text_cut_off'");
    assert_null(at(edit("a.xlsx", "{'op':'set_cells','cells':{'B1':2}}"), "warnings"));
}

int main(void) {
    const struct CMUnitTest tests[] = {CASE(sound_files_have_no_findings),
                                       CASE(slips_in_a_sheet_are_found_where_they_are),
                                       CASE(a_sum_may_stop_short_of_formulas_but_not_of_a_subtotal),
                                       CASE(an_error_is_traced_to_its_start),
                                       CASE(a_missing_part_is_an_error),
                                       CASE(an_edit_warns_only_of_the_faults_that_it_makes),
                                       CASE(raw_xml_may_not_damage_a_file),
                                       CASE(raw_xml_leaves_no_stale_value),
                                       CASE(an_edit_warns_of_the_text_that_it_cuts_off)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* redact: the text is nowhere afterwards, and the file still works. */
#include "privacy/traces.h"

static Json *redact(const char *path, const char *arguments) {
    Json *change = at(edit(path, "{'op':'redact',%s}", arguments), "changes/0");
    assert_sound(path);
    return change;
}

TEST(a_name_goes_from_every_place_of_a_document) {
    call("office_generate",
         "{'path':'a.docx','design':{'header':'Re THESSALY'},'markdown':'# Thessaly\\n\\nWrite to "
         "[her](mailto:thessaly@example.com), see [above](#thessaly).[^1]\\n\\n[^1]: Ms Thes**saly** agrees.'}");
    edit("a.docx", "{'op':'add_chart','categories':['Thessaly','Other'],'series':[{'name':'Thessaly','values':[1,2]}],'"
                   "alt':'Thessaly'},"
                   "{'op':'add_comment','find':'Write','text':'Ask Thessaly.'},"
                   "{'op':'define_style','name':'Thessaly "
                   "Quote','italic':true},{'op':'format_paragraph','block':'Write','style':'Thessaly Quote'},"
                   "{'op':'add_bookmark','find':'Write','name':'Thessaly_2'},"
                   "{'op':'set_properties','title':'Thessaly','custom':{'Thessaly':'thessaly'}}");
    call("office_edit", "{'path':'a.docx','author':'Ines "
                        "Thessaly','track_changes':true,'ops':[{'op':'replace_text','find':'see','with':'or see'}]}");
    Json *change = redact("a.docx", "'find':['Thessaly','Nobody'],'with':'Person A'");
    assert_gone("a.docx", "Thessaly");
    assert_has(markdown_of("a.docx"), "# Person A");
    assert_has(markdown_of("a.docx"), "mailto:Person-A@example.com");
    assert_has(markdown_of("a.docx"), "Ms Person A agrees");
    assert_json(change, "not_found", "['Nobody']");
    assert_has(text_at(change, "note"), "history");
    EACH_JSON (finding, at(call("office_check", "{'path':'a.docx'}"), "findings"))
        assert_string_not_equal(text_at(finding, "code"), "broken_reference");
}

TEST(a_name_is_found_however_it_is_stored) {
    static const char *const paragraphs[] = {
        "<w:r><w:t>José</w:t><w:br/><w:t>Varga</w:t></w:r>",
        "<w:r><w:t>JOSE\xCC\x81\xC2\xA0Var\xC2\xADga</w:t></w:r>",
        "<w:r><w:t>José Var</w:t><w:softHyphen/></w:r><w:bookmarkStart w:id='1' "
        "w:name='b'/><w:r><w:t>ga</w:t></w:r><w:bookmarkEnd w:id='1'/>",
        "<w:r><w:t>José Var</w:t></w:r><w:del w:id='1' w:author='A'><w:r><w:delText>ga</w:delText></w:r></w:del>"
        "<w:ins w:id='2' w:author='A'><w:r><w:t>ley</w:t></w:r></w:ins>",
        "<w:r><w:t>José V</w:t></w:r><w:r><w:rPr><w:vanish/></w:rPr><w:t>-</w:t></w:r><w:r><w:t>arga</w:t></w:r>",
        "<w:r><w:fldChar w:fldCharType='begin'/></w:r><w:r><w:instrText>XE &quot;José V</w:instrText></w:r><w:r>"
        "<w:instrText>arga&quot;</w:instrText></w:r><w:r><w:fldChar w:fldCharType='end'/></w:r>",
        "<w:r><w:t>x</w:t></w:r><!-- José Varga -->",
    };
    for (size_t index = 0; index < COUNT(paragraphs); index++) {
        make_document("a.docx", text_format(fixture.ctx, "<w:p>%s</w:p>", paragraphs[index]));
        redact("a.docx", "'find':'josé varga'");
        assert_gone("a.docx", "José");
        assert_gone("a.docx", "JOSE");
    }
}

TEST(it_is_never_tracked_and_changes_stay_changes) {
    make_document("a.docx", "<w:p><w:r><w:t>Pay Varga </w:t></w:r><w:del w:id='1' w:author='Bo'><w:r><w:delText>and "
                            "Varga</w:delText></w:r></w:del></w:p>");
    edit("a.docx", "{'op':'set_tracking','on':true}");
    redact("a.docx", "'find':['Varga'],'with':'X'");
    assert_gone("a.docx", "Varga");
    edit("a.docx", "{'op':'reject_changes'}");
    assert_has(markdown_of("a.docx"), "Pay X and X");
}

TEST(patterns_and_whole_words_leave_the_markup_alone) {
    call("office_generate", "{'path':'a.docx','markdown':'# Planning\\n\\nAnn, 123456, rang. {{page}} center'}");
    const char *styles = read_part("a.docx", "word/styles.xml");
    redact("a.docx", "'find':['Ann','center','page'],'whole_word':true");
    redact("a.docx", "'find':['[0-9]{3,}'],'regex':true,'with':'N'");
    assert_has(markdown_of("a.docx"), "Planning");
    assert_has(markdown_of("a.docx"), "redacted], N, rang");
    assert_string_equal(read_part("a.docx", "word/styles.xml"), styles);
    assert_has(read_part("a.docx", "word/footer1.xml"), "PAGE");
}

TEST(a_name_goes_from_styles_and_namespaces_however_it_is_spelled) {
    make_document("a.docx", "<w:sdt><w:sdtPr><w:dataBinding w:prefixMappings='xmlns:n=&apos;urn:marwick:deal&apos; ' "
                            "w:xpath='/n:deal/n:fee'/></w:sdtPr><w:sdtContent><w:p><w:r><w:rPr><w:rFonts "
                            "w:ascii='marwick-sans'/></w:rPr><w:t>Ten</w:t></w:r></w:p></w:sdtContent></w:sdt>");
    edit("a.docx", "{'op':'define_style','name':'marwick_body'},{'op':'define_style','name':'MARWICK2',"
                   "'based_on':'marwick_body'},{'op':'format_paragraph','block':'Ten','style':'MARWICK2'}");
    add_part("a.docx", "word/document.xml", "rId90", "customXml", "customXml/item1.xml", "<deal/>");
    write_part("a.docx", "customXml/item1.xml",
               "<deal xmlns='urn:marwick:deal' xmlns:k='https://marwick.example/k'><fee k:unit='EUR'>Ten</fee></deal>");
    redact("a.docx", "'find':['Marwick'],'with':'Firm'");
    assert_gone("a.docx", "Marwick");
    assert_has(read_part("a.docx", "word/document.xml"), "pStyle w:val=\"Firm2\"");
    assert_has(read_part("a.docx", "word/styles.xml"), "styleId=\"Firm2\"");
    assert_has(read_part("a.docx", "word/document.xml"), "urn:Firm:deal");
    assert_has(read_part("a.docx", "customXml/item1.xml"), "xmlns=\"urn:Firm:deal\"");
    assert_has(read_part("a.docx", "customXml/item1.xml"), "<fee k:unit=\"EUR\">");

    edit("a.docx", "{'op':'define_style','name':'Quillon2'}");
    redact("a.docx", "'find':['Firm','Quillon'],'with':'X'");
    assert_lacks(strstr(read_part("a.docx", "word/styles.xml"), "styleId=\"X2\"") + 1, "styleId=\"X2\"");

    call("office_generate", "{'path':'a.xlsx','sheets':[{'name':'S','table':'T','rows':[['Medium'],[1]]}]}");
    redact("a.xlsx", "'find':['Medium'],'with':'Firm'");
    assert_has(read_part("a.xlsx", "xl/tables/table1.xml"), "TableStyleMedium");
    patch_part("a.xlsx", "xl/tables/table1.xml", "TableStyleMedium", "Marwick blue ");
    redact("a.xlsx", "'find':['Marwick'],'with':'Firm'");
    assert_gone("a.xlsx", "Marwick");
}

TEST(a_workbook_still_calculates) {
    call("office_generate",
         "{'path':'a.xlsx','sheets':[{'name':'Marwick deal','table':'Marwick_rows','rows':[['Client','Marwick "
         "fee','Quillon fee'],"
         "['Marwick',10,1],['Quillon',20,2],['Other',40,4]]},{'name':'Sum'}],'ops':["
         "{'op':'set_name','name':'Quillon_rate','refers_to':'`Marwick deal`!$C$3'},"
         "{'op':'set_cells','sheet':'Sum','cells':{'A1':{'formula':'SUMIF(Marwick_rows[Client],\\'Quillon\\',Marwick_"
         "rows[Marwick fee])'},"
         "'A2':{'formula':'Quillon_rate*SUM(Marwick_rows[Quillon fee])'},'A3':{'formula':'UPPER(`Marwick deal`!A2)'}}},"
         "{'op':'add_chart','sheet':'Marwick deal','type':'column','data':'A1:B4','at':'F2'},"
         "{'op':'add_pivot_table','sheet':'Sum','source':'Marwick_rows','at':'D1','rows':['Client'],'values':['Marwick "
         "fee']},"
         "{'op':'set_validation','sheet':'Sum','range':'B1','list':['Marwick','Quillon']},"
         "{'op':'format_cells','sheet':'Sum','range':'B2','number_format':'0\\' Marwick\\''}]}");
    Json *change = redact("a.xlsx", "'find':['Marwick','Quillon'],'with':'Client'");
    assert_gone("a.xlsx", "Marwick");
    assert_gone("a.xlsx", "Quillon");
    assert_null(at(change, "formulas_made_values"));
    call("office_recalc", "{'path':'a.xlsx'}");
    const Json *cells = at(content_of("a.xlsx"), "sheets/1/cells");
    assert_json(cells, "A1/value", "20");
    assert_json(cells, "A2/value", "14");
    assert_has(text_at(cells, "A2/formula"), "Client_rate*SUM(Client_rows[Client 2 fee])");
    assert_has(text_at(cells, "A3/value"), "CLIENT");
}

TEST(a_formula_that_would_change_or_tell_becomes_its_value) {
    make_payroll("a.xlsx");
    edit("a.xlsx",
         "{'op':'set_cells','sheet':'Data','cells':{'B1':{'formula':'SUM(Pay!C2:C3)'},'B2':{'formula':'\\'Mar\\'&\\'"
         "wick\\''},"
         "'B3':{'formula':'Pay!C3*2'}}},{'op':'format_cells','sheet':'Pay','range':'C2','number_format':'#,##0'}");
    Json *change = redact("a.xlsx", "'find':['184,000','Marwick','Quillon'],'with':'X'");
    assert_json(change, "formulas_made_values", "['Data!B1','Data!B2']");
    assert_json(content_of("a.xlsx"), "sheets/0/cells/B1", "184020");
    assert_json(content_of("a.xlsx"), "sheets/0/cells/B3/value", "40");
    assert_gone("a.xlsx", "184000");
    assert_gone("a.xlsx", "Marwick");
    assert_gone("a.xlsx", "Quillon");
}

TEST(a_second_redaction_takes_no_name_of_the_first) {
    call("office_generate",
         "{'path':'a.xlsx','sheets':[{'name':'Marwick'},{'name':'Quillon'},{'name':'A very long name that has Ann'}]}");
    redact("a.xlsx", "'find':['Marwick']");
    redact("a.xlsx", "'find':['Quillon','Ann']");
    assert_json(content_of("a.xlsx"), "sheets/0/name", "'redacted'");
    assert_json(content_of("a.xlsx"), "sheets/1/name", "'redacted 2'");
    assert_json(content_of("a.xlsx"), "sheets/2/name", "'A very long name that has redac'");
}

TEST(a_deck_and_its_charts_workbook) {
    call("office_generate", "{'path':'a.pptx','slides':[{'title':'Marwick','notes':'Ask "
                            "Marwick','chart':{'categories':['Marwick','Quillon'],"
                            "'series':[{'name':'Marwick','values':[1,2]}]}}]}");
    edit("a.pptx", "{'op':'set_section','slide':1,'name':'Marwick'},{'op':'add_comment','slide':1,'text':'Quillon','"
                   "author':'Marwick'}");
    redact("a.pptx", "'find':['Marwick','Quillon']");
    assert_gone("a.pptx", "Marwick");
    assert_gone("a.pptx", "Quillon");
    assert_has(markdown_of("a.pptx"), "redacted] 2");
}

#define PAY "'categories':['a','b'],'series':[{'name':'Pay','values':[120512,70345]},{'name':'Other','values':[1,2]}]"

TEST(a_figure_goes_as_a_chart_shows_it) {
    call("office_generate", "{'path':'a.pptx','slides':[{'chart':{" PAY ",'labels':true}}]}");
    edit("a.pptx", "{'op':'set_chart','slide':1,'number_format':'$#,##0'}");
    redact("a.pptx", "'find':'$120,512'");
    assert_gone("a.pptx", "120512");
    assert_has(markdown_of("a.pptx"), "|Pay||70345|");

    call("office_generate", "{'path':'a.docx','markdown':'Pay'}");
    edit("a.docx", "{'op':'add_chart'," PAY ",'labels':true,'number_format':'0.0,k'}");
    redact("a.docx", "'find':'120.5k'");
    assert_gone("a.docx", "120512");
    assert_held("a.docx", "70345");
}

TEST(only_the_cell_of_a_charted_figure_follows_it) {
    call("office_generate", "{'path':'a.xlsx','sheets':[{'name':'S','rows':[['Who','Pay',null,7001],['a',7001],"
                            "['b','=60000+1234'],['c',5]]}]}");
    edit("a.xlsx",
         "{'op':'add_chart','type':'column','data':'A1:B4','at':'F2','labels':true,'number_format':'$#,##0'}");
    redact("a.xlsx", "'find':['$7,001','$61,234']");
    assert_gone("a.xlsx", "61234");
    assert_string_equal(holders_of("a.xlsx", "7001"), "xl/worksheets/sheet1.xml ");
    assert_lacks(markdown_of("a.xlsx"), "|a|7001");
}

TEST(a_share_of_a_pie_refuses_the_call) {
    call("office_generate",
         "{'path':'a.pptx','slides':[{'title':'We hold 75%%','chart':{'type':'pie','labels':'percent',"
         "'categories':['a','b'],'series':[{'name':'Sales','values':[30,10]}]}}]}");
    fails("refused", "office_edit", "{'path':'a.pptx','ops':[{'op':'redact','find':'75%%'}]}");
}

TEST(a_redacted_bar_of_a_waterfall_is_not_read_as_zero) {
    call("office_generate", "{'path':'a.pptx','slides':[{'chart':{'type':'waterfall','categories':['a','b','c','d'],"
                            "'totals':['a','d'],'series':[{'name':'Profit','values':[17.8,5.2,-1.7,21.3]}]}}]}");
    redact("a.pptx", "'find':['5.2','21.3']");
    assert_has(markdown_of("a.pptx"), "|Profit|17.8||-1.7||");
}

TEST(text_in_what_cannot_be_rewritten_refuses_the_call) {
    static const char wide[] = "\xD0\xCF\x11M\0a\0R\0w\0i\0c\0k\0";
    make_document("a.docx", "<w:p><w:r><w:t>Marwick and Quillon</w:t></w:r></w:p>");
    add_typed_part("a.docx", "word/document.xml", "rObject", "oleObject", "word/embeddings/oleObject1.bin",
                   "application/vnd.openxmlformats-officedocument.oleObject", "");
    make_payroll("inner.xlsx");
    BUFFER(zipped, fixture.ctx);
    buffer_add(&zipped, "\xD0\xCF\x11");
    buffer_append(&zipped, read_file("inner.xlsx"));
    const Slice objects[] = {buffer_slice(&zipped), {wide, sizeof wide - 1}};
    for (size_t index = 0; index < COUNT(objects); index++) {
        put_bytes("a.docx", "word/embeddings/oleObject1.bin", objects[index]);
        Slice before = read_file("a.docx");
        assert_has(
            text_at(fails("refused", "office_edit", "{'path':'a.docx','ops':[{'op':'redact','find':['Marwick']}]}"),
                    "error/message"),
            "word/embeddings/oleObject1.bin");
        assert_true(slice_equal(before, read_file("a.docx")));
    }
    assert_json(redact("a.docx", "'find':['Quillon']"), "searched_as_bytes", "['word/embeddings/oleObject1.bin']");
}

TEST(bad_requests_say_why) {
    make_document("a.docx", "<w:p><w:r><w:t>Marwick</w:t></w:r></w:p>");
    fails("no_match", "office_edit", "{'path':'a.docx','ops':[{'op':'redact','find':['Marwik']}]}");
    fails("invalid_argument", "office_edit",
          "{'path':'a.docx','ops':[{'op':'redact','find':['Marwick'],'with':'ex-Marwick'}]}");
    fails("invalid_argument", "office_edit", "{'path':'a.docx','ops':[{'op':'redact','find':['('],'regex':true}]}");
    fails("invalid_argument", "office_edit", "{'path':'a.docx','ops':[{'op':'redact','find':[' ']}]}");
    assert_json(redact("a.docx", "'find':['Marwik'],'optional':true"), "redacted", "0");
}

TEST(a_part_that_nothing_uses_goes_if_it_has_the_text) {
    make_document("a.docx", "<w:p><w:r><w:t>Marwick</w:t></w:r></w:p>");
    write_part("a.docx", "word/document.xml~", "Marwick");
    write_part("a.docx", "word/kept.txt", "Quillon");
    edit("a.docx", "{'op':'redact','find':['Marwick']}");
    assert_gone("a.docx", "Marwick");
    assert_held("a.docx", "Quillon");
}

TEST(a_short_name_is_not_cut_out_of_other_words_unasked) {
    const char *ask = "{'path':'%s','ops':[{'op':'redact','find':'%s'}]}";
    call("office_generate",
         "{'path':'a.docx','markdown':'Ian, a historian. Annual plan by Evas team, jeva@example.com.'}");
    call("office_generate", "{'path':'a.xlsx','sheets':[{'rows':[['Ian'],['median']]}]}");
    assert_has(text_at(fails("refused", "office_edit", ask, "a.docx", "Ian"), "error/message"), "historian");
    assert_has(text_at(fails("refused", "office_edit", ask, "a.docx", "Ann"), "error/message"), "Annual");
    assert_has(text_at(fails("refused", "office_edit", ask, "a.xlsx", "Ian"), "error/message"), "median");
    redact("a.docx", "'find':'Eva','with':'X'");
    redact("a.docx", "'find':'Ian','with':'Y','whole_word':true");
    redact("a.docx", "'find':'Ann','with':'Z','whole_word':false");
    assert_has(markdown_of("a.docx"), "Y, a historian. Zual plan by Xs team");
    assert_lacks(markdown_of("a.docx"), "jeva");
}

TEST(whole_words_are_not_missed_in_text_without_spaces) {
    call("office_generate", "{'path':'a.docx','markdown':'张三丰与张三和Ann共同编写Annex。'}");
    Json *refusal =
        fails("refused", "office_edit", "{'path':'a.docx','ops':[{'op':'redact','find':'张三','whole_word':true}]}");
    assert_has(text_at(refusal, "error/message"), "张三丰");
    redact("a.docx", "'find':'Ann','with':'X','whole_word':true");
    redact("a.docx", "'find':'张三(?!丰)','with':'某甲','regex':true");
    assert_has(markdown_of("a.docx"), "张三丰与某甲和X共同编写Annex。");
}

TEST(the_data_of_a_field_is_redacted) {
    static const char *const cases[][2] = {
        {"PGE+PGI+TyZhcG9zO05laWw8L2I+PGI+TGVlPC9iPjwvYT4A",
         ">PGE+PGI+WDwvYj48Yj5MZWU8L2I+PC9hPgA=<"},                 /* <a><b>O&apos;Neil</b><b>Lee</b></a> and a NUL */
        {"TwAnAE4AZQBpAGwA", "\"begin\"/>"},                        /* The name in UTF-16. */
        {"PGE+TXIg\r\nTydOZWlsPC9hPiAgAG==", ">PGE+TXIgWDwvYT4A<"}, /* <a>Mr O'Neil</a>, as Word ends it */
        {"PGE+TGVlPC9hPg==", ">PGE+TGVlPC9hPg==<"},                 /* <a>Lee</a> */
        {"PGE+TydOZWls", "\"begin\"/>"}};                           /* <a>O'Neil, which is no XML */
    for (size_t index = 0; index < COUNT(cases); index++) {
        make_document("a.docx",
                      "<w:p><w:r><w:fldChar w:fldCharType='begin'><w:fldData>DATA</w:fldData></w:fldChar></w:r>"
                      "<w:r><w:instrText>ADDIN EN.CITE</w:instrText></w:r><w:r><w:fldChar w:fldCharType='end'/></w:r>"
                      "<w:r><w:t>By O&apos;Neil</w:t></w:r></w:p>");
        patch_part("a.docx", "word/document.xml", "DATA", cases[index][0]);
        edit("a.docx", "{'op':'redact','find':'O\\u0027Neil','with':'X'}");
        assert_has(read_part("a.docx", "word/document.xml"), cases[index][1]);
    }
}

TEST(accents_make_no_other_name) {
    make_document("a.docx", "<w:p><w:r><w:t>Diaz, DÍAZ, Di\u0301az, Lukasz STRAUSS, jpena@x.org: Pena vale la pena. "
                            "Åke can make it.</w:t></w:r></w:p>");
    edit("a.docx", "{'op':'redact','find':['Diaz','Łukasz Strauß','Peña','Åke'],'with':'X'}");
    assert_has(markdown_of("a.docx"), "X, X, X, X, jX@x.org: X vale la pena. X can make it.");
}

TEST(base64_is_looked_into) {
    const char *shape = "<w:p><w:r><w:pict xmlns:v='urn:schemas-microsoft-com:vml' "
                        "xmlns:o='urn:schemas-microsoft-com:office:office'>%s</w:pict></w:r></w:p>",
               *redact = "{'path':'a.docx','ops':[{'op':'redact','find':'Varga','with':'X'}]}";
    /* "by Varga" in gzip, in UTF-8 and in UTF-16. */
    make_document("a.docx",
                  text_format(fixture.ctx, shape, "<v:rect o:gfxdata='H4sIAAAAAAACA0uqVAhLLEpPBAD8UgX6CAAAAA=='/>"));
    call("office_edit", "%s", redact);
    assert_lacks(read_part("a.docx", "word/document.xml"), "gfxdata");
    make_document("a.docx", text_format(fixture.ctx, shape, "<w:binData>YnkgVmFyZ2E=</w:binData>"));
    call("office_edit", "%s", redact);
    assert_has(read_part("a.docx", "word/document.xml"), ">YnkgWA==<");
    make_document("a.docx", text_format(fixture.ctx, shape, "<w:binData>YgB5ACAAVgBhAHIAZwBhAA==</w:binData>"));
    fails("refused", "office_edit", "%s", redact);
}

int main(void) {
    const struct CMUnitTest tests[] = {CASE(the_data_of_a_field_is_redacted),
                                       CASE(whole_words_are_not_missed_in_text_without_spaces),
                                       CASE(a_name_goes_from_every_place_of_a_document),
                                       CASE(a_short_name_is_not_cut_out_of_other_words_unasked),
                                       CASE(a_name_is_found_however_it_is_stored),
                                       CASE(it_is_never_tracked_and_changes_stay_changes),
                                       CASE(patterns_and_whole_words_leave_the_markup_alone),
                                       CASE(a_name_goes_from_styles_and_namespaces_however_it_is_spelled),
                                       CASE(a_workbook_still_calculates),
                                       CASE(a_formula_that_would_change_or_tell_becomes_its_value),
                                       CASE(a_second_redaction_takes_no_name_of_the_first),
                                       CASE(a_deck_and_its_charts_workbook),
                                       CASE(a_figure_goes_as_a_chart_shows_it),
                                       CASE(only_the_cell_of_a_charted_figure_follows_it),
                                       CASE(a_share_of_a_pie_refuses_the_call),
                                       CASE(a_redacted_bar_of_a_waterfall_is_not_read_as_zero),
                                       CASE(text_in_what_cannot_be_rewritten_refuses_the_call),
                                       CASE(bad_requests_say_why),
                                       CASE(a_part_that_nothing_uses_goes_if_it_has_the_text),
                                       CASE(accents_make_no_other_name),
                                       CASE(base64_is_looked_into)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

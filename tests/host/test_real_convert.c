/* Conversions, renders and PDF, through LibreOffice. */
#include "support/test.h"

TEST(a_pdf_is_read_page_by_page) {
    call("office_generate", "{'path':'a.pptx','markdown':'# Alpha\\n\\n# Beta'}");
    call("office_convert", "{'path':'a.pptx','to':'pdf'}");
    fails("conflict", "office_convert", "{'path':'a.pptx','to':'pdf'}");
    const char *page = text_at(call("office_parse", "{'path':'a.pdf','pages':2}"), "content");
    assert_has(page, "Beta");
    assert_lacks(page, "Alpha");
    assert_int_equal(json_count(at(call("office_render", "{'path':'a.pdf','contact_sheet':true}"), "images")), 1);
}

TEST(a_folder_converts_past_a_bad_file_and_only_once) {
    call("office_generate", "{'path':'a.xlsx','sheets':[{'name':'S','rows':[['word',7]]}]}");
    call("office_convert", "{'path':'a.xlsx','to':'xls','out':'old/deep/a.xls'}");
    write_file("old/cut.xls", (Slice){read_file("old/deep/a.xls").data, 600});
    Json *result = call("office_convert", "{'path':'old','to':'modern','out_dir':'new'}");
    assert_json(result, "converted", "1");
    assert_json(result, "failed", "1");
    assert_has(markdown_of("new/deep/a.xlsx"), "word|7");
    assert_true(slice_contains(read_file("new/manifest.json"), "old/cut.xls"));
    assert_json(call("office_convert", "{'path':'old','to':'modern','out_dir':'new'}"), "skipped", "1");
}

TEST(a_range_is_one_picture) {
    call("office_generate",
         "{'path':'a.xlsx','sheets':[{'name':'First'},{'name':'S','rows':[[1,2,3,4,5,6,7,8,9,10,11,12]]}]}");
    Json *wide = call("office_render", "{'path':'a.xlsx','sheet':'S'}"),
         *narrow = call("office_render", "{'path':'a.xlsx','sheet':'S','range':'A1:B1'}");
    assert_json(wide, "range", "'S!A1:L1'");
    assert_int_equal(json_count(at(wide, "images")), 1);
    assert_true(json_integer(at(wide, "images/0"), "width", 0) > 2 * json_integer(at(narrow, "images/0"), "width", 0));
}

TEST(a_range_of_which_nothing_shows_is_not_drawn) {
    call("office_generate",
         "{'path':'a.xlsx','sheets':[{'name':'S','rows':[[1,2],[3,4],[5,6]]}],'ops':["
         "{'op':'set_rows','rows':'2:3','hidden':true},{'op':'set_columns','columns':'B','hidden':true}]}");
    assert_has(
        text_at(fails("invalid_argument", "office_render", "{'path':'a.xlsx','range':'A2:B3'}"), "error/message"),
        "all rows of S!A2:B3 are hidden");
    assert_has(
        text_at(fails("invalid_argument", "office_render", "{'path':'a.xlsx','range':'B1:B3'}"), "error/message"),
        "all columns of S!B1:B3 are hidden");
    assert_json(call("office_render", "{'path':'a.xlsx','range':'A2:B4'}"), "range", "'S!A2:B4'");
}

TEST(only_pages_that_differ_are_drawn_side_by_side) {
    call("office_generate", "{'path':'a.pptx','markdown':'# Alpha\\n\\n# Beta'}");
    edit("a.pptx", "{'op':'replace_text','find':'Beta','with':'Gamma'}");
    Json *result = call("office_diff", "{'before':'a.pptx','side_by_side':true}");
    assert_int_equal(json_count(at(result, "images")), 1);
    assert_json(result, "images/0/page", "2");
}

TEST(svg_is_drawn_as_a_picture) {
    write_file("a.svg", slice_of(quoted("<svg xmlns='http://www.w3.org/2000/svg' width='400' height='100'><rect "
                                        "width='400' height='100'/></svg>")));
    const Json *image = at(call("office_render", "{'path':'a.svg'}"), "images/0");
    assert_true(json_integer(image, "width", 0) > 3 * json_integer(image, "height", 0));
}

TEST(a_query_calculates_what_has_no_value) {
    call("office_generate",
         "{'path':'a.xlsx','recalc':false,'sheets':[{'name':'S','rows':[['n'],[4],[{'formula':'A2*2'}]]}]}");
    assert_json(call("office_query", "{'path':'a.xlsx','sql':'SELECT sum(n) FROM S'}"), "rows", "[[12]]");
    assert_json(call("office_query", "{'path':'a.xlsx'}"), "tables/0/columns/0/max", "8");
}

TEST(a_file_name_field_prints_the_real_name) {
    const char *const names[] = {"Lease é 100% #2.docx", "-other.v2.docx"};
    make_document("a.docx", "<w:p><w:fldSimple w:instr='FILENAME'><w:r><w:t>old</w:t></w:r></w:fldSimple></w:p>");
    for (size_t index = 0; index < COUNT(names); index++) {
        write_file(names[index], read_file("a.docx"));
        call("office_convert", "{'path':'%s','to':'pdf','out':'a.pdf','overwrite':true}", names[index]);
        assert_has(text_at(call("office_parse", "{'path':'a.pdf'}"), "content"), names[index]);
        call("office_convert", "{'path':'%s','to':'html','out':'a.html','overwrite':true}", names[index]);
        assert_false(slice_contains(read_file("a.html"), "input.docx"));
    }
}

TEST(links_between_slides_work_in_a_web_page) {
    call("office_generate", "{'path':'a.pptx','slides':[{'title':'Same','bullets':['[on](#4)','[bare](#3)']},"
                            "{'title':'Hidden','hidden':true},{'layout':'blank'},{'title':'Same','text':'Last'}]}");
    call("office_convert", "{'path':'a.pptx','to':'html'}");
    const char *page = slice_copy(fixture.ctx, read_file("a.html"));
    assert_has(page, "href=\"#slide-3\"><u>on");
    assert_has(page, "href=\"#slide-2\"><u>bare");
    assert_has(page, "<h1 id=\"slide-3\"");
    assert_has(strstr(page, "<h1 id=\"slide-3\""), "Same");
    assert_lacks(page, "slide-4");
}

TEST(a_deck_s_web_page_keeps_its_numbers_charts_and_pictures) {
    write_png("p.png", 40, 20);
    call("office_generate",
         "{'path':'a.pptx','slides':[{'title':'Steps','bullets':['x']},{'title':'Sales','chart':{"
         "'categories':['a<b'],'labels':true,'number_format':'0.0','series':[{'name':'n','values':[5.4321]}]}}],"
         "'ops':[{'op':'set_text','slide':1,'shape':'body','markdown':'3. Mix\\n4. Bake'},"
         "{'op':'add_picture','slide':1,'path':'p.png','alt':'A cake'}]}");
    assert_null(json_get(call("office_convert", "{'path':'a.pptx','to':'html'}"), "left_out"));
    const char *page = slice_copy(fixture.ctx, read_file("a.html")), *second = strstr(page, "slide-2");
    assert_has(page, "4. Bake");
    assert_has(page, "<img alt=\"A cake\"");
    assert_has(page, "src=\"data:image/png;base64,iVBOR");
    assert_lacks(second, "<img");
    assert_has(second, "<td>a&lt;b</td><td>5.4</td>");
    assert_lacks(page, "quire-figure");
}

TEST(newer_functions_leave_no_names_after_xls) {
    call("office_generate", "{'path':'a.xlsx','sheets':[{'name':'S','rows':[[4,{'formula':'IFERROR(A1/2,0)'}]]}]}");
    call("office_convert", "{'path':'a.xlsx','to':'xls'}");
    call("office_convert", "{'path':'a.xls','to':'xlsx','out':'b.xlsx'}");
    assert_json(content_of("b.xlsx"), "sheets/0/cells/B1/value", "2");
    assert_lacks(read_part("b.xlsx", "xl/workbook.xml"), "_xlfn");
}

TEST(a_chart_s_powers_and_symbols_are_exported_as_they_show) {
    call("office_generate", "{'path':'a.pptx','slides':[{'chart':{'title':'Size','categories':['a'],"
                            "'series':[{'name':'n','values':[5]}]}}]}");
    patch_part("a.pptx", "ppt/charts/chart1.xml", "Size</a:t></a:r>",
               "10</a:t></a:r><a:r><a:rPr baseline='30000'/><a:t>6</a:t></a:r>"
               "<a:r><a:rPr><a:latin typeface='Symbol'/></a:rPr><a:t>m</a:t></a:r>");
    call("office_convert", "{'path':'a.pptx','to':'txt'}");
    assert_true(slice_contains(read_file("a.txt"), "10⁶μ"));
}

int main(void) {
    const struct CMUnitTest tests[] = {REAL_CASE(a_chart_s_powers_and_symbols_are_exported_as_they_show),
                                       REAL_CASE(a_deck_s_web_page_keeps_its_numbers_charts_and_pictures),
                                       REAL_CASE(a_pdf_is_read_page_by_page),
                                       REAL_CASE(links_between_slides_work_in_a_web_page),
                                       REAL_CASE(a_folder_converts_past_a_bad_file_and_only_once),
                                       REAL_CASE(a_range_is_one_picture),
                                       REAL_CASE(a_range_of_which_nothing_shows_is_not_drawn),
                                       REAL_CASE(only_pages_that_differ_are_drawn_side_by_side),
                                       REAL_CASE(svg_is_drawn_as_a_picture),
                                       REAL_CASE(a_query_calculates_what_has_no_value),
                                       REAL_CASE(a_file_name_field_prints_the_real_name),
                                       REAL_CASE(newer_functions_leave_no_names_after_xls)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

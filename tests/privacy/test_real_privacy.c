/* Exports hold what a reader sees and what was asked for; crops are cut; secrets stay out of the sandbox. */
#include "drawing/picture.h"
#include "privacy/traces.h"

#include <sys/stat.h>

/* The result's text, or for a web page its source. */
static const char *converted(const char *path, const char *to, const char *more) {
    const char *out = text_format(fixture.ctx, "out.%s", to);
    call("office_convert", "{'path':'%s','to':'%s','out':'%s','overwrite':true%s}", path, to, out, more);
    return text_in(to, "txt html csv") ? slice_copy(fixture.ctx, read_file(out)) : markdown_of(out);
}

static void make_draft(const char *path) {
    make_document(path, "<w:p><w:r><w:t xml:space='preserve'>Pay within </w:t></w:r><w:del w:id='1' "
                        "w:author='Ida'><w:r><w:delText>30</w:delText></w:r></w:del>"
                        "<w:ins w:id='2' w:author='Ida'><w:r><w:t>15</w:t></w:r></w:ins><w:r><w:t "
                        "xml:space='preserve'> days.</w:t></w:r>"
                        "<w:r><w:rPr><w:vanish/></w:rPr><w:t>Floorprice</w:t></w:r></w:p>");
    edit(path, "{'op':'add_comment','find':'days','text':'Bluffing'},{'op':'set_properties','author':'Thornquist'}");
}

TEST(an_export_has_its_changes_accepted) {
    make_draft("a.docx");
    call("office_convert", "{'path':'a.docx','to':'odt'}");
    for (const char *const *from = (const char *[]){"a.docx", "a.odt", NULL}; *from; from++) {
        for (const char *const *to = (const char *[]){"txt", "html", "pdf", NULL}; *to; to++) {
            const char *text = converted(*from, *to, "");
            assert_has(text, "within 15 days.");
            assert_lacks(text, "Floorprice");
            assert_lacks(text, "Bluffing");
            assert_lacks(text, "Thornquist");
        }
    }
    assert_has(markdown_of("a.odt"), "{--30--}");
}

TEST(a_documents_text_is_whole) {
    make_document("a.docx",
                  "<w:p><w:r><w:t>Before</w:t></w:r><w:r><w:pict><v:shape><v:textbox><w:txbxContent><w:p><w:r>"
                  "<w:t>Boxed</w:t></w:r></w:p></w:txbxContent></v:textbox></v:shape></w:pict></w:r></w:p>");
    edit("a.docx",
         "{'op':'insert','at':'end','markdown':'1. One[^1]\\n\\n|a|b|\\n|-|-|\\n||10<sup>6</sup>|\\n\\n[^1]: Noted'},"
         "{'op':'set_header','markdown':'Above'}");
    call("office_convert", "{'path':'a.docx','to':'txt'}");
    assert_string_equal(slice_copy(fixture.ctx, read_file("a.txt")),
                        "\xEF\xBB\xBF"
                        "Before\nBoxed\n1. One[1]\na\tb\n\t10⁶\n\n\n[1] Noted\n\nAbove\n");
}

TEST(markup_is_shown_when_it_is_asked_for) {
    make_draft("a.docx");
    assert_has(converted("a.docx", "txt", ",'markup':true"), "within {--30--}{++15++} days{>>quire: Bluffing<<}.");
    assert_has(converted("a.docx", "html", ",'markup':true"), "<strike>30</strike>");
    assert_has(converted("a.docx", "pdf", ",'markup':true"), "Bluffing");
    assert_lacks(converted("a.docx", "docx", ",'markup':false"), "30");
}

TEST(a_web_page_runs_nothing) {
    call("office_generate",
         "{'path':'a.docx','markdown':'[One](https://example.com/a) [Two](https://example.com/b) é'}");
    patch_part("a.docx", "word/_rels/document.xml.rels", "https://example.com/b", "JavaScript:alert(1)");
    const char *page = converted("a.docx", "html", "");
    assert_has(page, "href=\"https://example.com/a\"");
    assert_has(page, "Two");
    assert_has(page, "é");
    assert_has(page, "charset=UTF-8");
    assert_lacks(page, "alert");
}

TEST(one_sheet_goes_alone_to_every_target) {
    make_payroll("a.xlsx");
    edit("a.xlsx",
         "{'op':'set_cells','sheet':'Data','cells':{'A2':{'formula':'SUM(Pay!C2:C3)'},'A3':{'formula':'A2+1'}}},"
         "{'op':'set_name','name':'Marwick_pay','refers_to':'Pay!$C$3'},{'op':'set_print','sheet':'Pay','area':'A1:C3'"
         "}");
    for (const char *const *to = (const char *[]){"pdf", "html", "csv", "ods", "xls", "xlsx", NULL}; *to; to++) {
        const char *text = converted("a.xlsx", *to, ",'sheet':'Data'");
        assert_has(text, "184021");
        assert_lacks(text, "Marwick");
    }
    assert_gone("out.xlsx", "Marwick");
    assert_json(content_of("out.xlsx"), "sheets/0/cells/A2", "184020");
    assert_has(text_at(content_of("out.xlsx"), "sheets/0/cells/A3/formula"), "A2+1");
    assert_sound("out.xlsx");
}

TEST(a_name_that_served_another_sheet_stays_behind) {
    make_payroll("a.xlsx");
    edit("a.xlsx", "{'op':'set_name','name':'Floorprice','refers_to':'=41'},{'op':'set_name','name':'Walkaway','refers_"
                   "to':'=Floorprice*2'},"
                   "{'op':'set_name','name':'Rate','refers_to':'=3'},"
                   "{'op':'set_cells','sheet':'Pay','cells':{'E1':{'formula':'Walkaway'}}},"
                   "{'op':'set_cells','sheet':'Data','cells':{'A2':{'formula':'Rate*2'}}}");
    converted("a.xlsx", "xlsx", ",'sheet':'Data'");
    assert_gone("out.xlsx", "Floorprice");
    assert_gone("out.xlsx", "Walkaway");
    call("office_recalc", "{'path':'out.xlsx'}");
    assert_json(content_of("out.xlsx"), "sheets/0/cells/A2/value", "6");
}

TEST(a_range_goes_alone_to_every_target) {
    make_payroll("a.xlsx");
    for (const char *const *to = (const char *[]){"pdf", "html", "csv", "ods", "xlsx", NULL}; *to; to++) {
        const char *text = converted("a.xlsx", *to, ",'range':'Pay!B3:C3'");
        assert_has(text, "Marwick");
        assert_lacks(text, "North");
        assert_lacks(text, "184000");
        assert_lacks(text, "Summary");
    }
    assert_json(content_of("out.xlsx"), "sheets/0/cells", "{'A1':'Marwick','B1':20}");
    assert_gone("out.xlsx", "Quillon");
}

TEST(a_chart_keeps_the_figures_of_a_sheet_that_stays_behind) {
    make_payroll("a.xlsx");
    edit("a.xlsx", "{'op':'add_chart','sheet':'Data','type':'column','data':'Pay!B1:C3','at':'C2'}");
    assert_lacks(converted("a.xlsx", "xlsx", ",'sheet':'Data'"), "## Pay");
    assert_has(converted("out.xlsx", "pdf", ""), "Marwick");
    assert_held("out.xlsx", "184000");
    assert_gone("out.xlsx", "North");
    assert_gone("out.xlsx", "#REF!");
}

TEST(an_export_of_a_workbook_has_nothing_hidden) {
    make_payroll("a.xlsx");
    edit("a.xlsx",
         "{'op':'set_sheet','sheet':'Data','state':'hidden'},{'op':'set_print','sheet':'Data','area':'A1:B2'},"
         "{'op':'set_rows','sheet':'Pay','rows':'2','hidden':true},{'op':'set_columns','sheet':'Pay','columns':'A','"
         "hidden':true},"
         "{'op':'add_comment','sheet':'Pay','cell':'B3','text':'Bluffing'},{'op':'set_cells','sheet':'Pay','cells':{'"
         "C3':20.4567}},"
         "{'op':'format_cells','sheet':'Pay','range':'C3','number_format':'0'}");
    for (const char *const *to = (const char *[]){"pdf", "html", NULL}; *to; to++) {
        const char *text = converted("a.xlsx", *to, "");
        assert_has(text, "Marwick");
        for (const char *const *word = (const char *[]){"Summary", "184000", "North", "Bluffing", "4567", NULL}; *word;
             word++)
            assert_lacks(text, *word);
    }
    assert_string_equal(converted("a.xlsx", "csv", ""), "\xEF\xBB\xBFName,Pay\r\nMarwick,20.4567\r\n");
    assert_has(converted("a.xlsx", "csv", ",'hidden':true"), "North,Quillon,184000");
}

TEST(slides_are_chosen_for_every_target) {
    call("office_generate",
         "{'path':'a.pptx','slides':[{'title':'Alpha','notes':'Bluffing'},{'title':'Marwick'},{'title':'Gamma'}]}");
    edit("a.pptx", "{'op':'set_slide','slide':2,'hidden':true},{'op':'add_shape','slide':1,'text':'Quillon','x':-300,'"
                   "y':0,'width':200,'height':50}");
    call("office_convert", "{'path':'a.pptx','to':'odp'}");
    assert_json(call("office_convert", "{'path':'a.odp','to':'pdf'}"), "left_out", "{'hidden_slides':1}");
    assert_lacks(markdown_of("a.pdf"), "Marwick");
    for (const char *const *to = (const char *[]){"pdf", "txt", "html", NULL}; *to; to++) {
        const char *text = converted("a.pptx", *to, "");
        assert_has(text, "Gamma");
        assert_lacks(text, "Marwick");
        assert_lacks(text, "Bluffing");
        assert_lacks(text, "Quillon");
    }
    for (const char *const *to = (const char *[]){"pdf", "txt", "html", "odp", "pptx", NULL}; *to; to++) {
        const char *text = converted("a.pptx", *to, ",'pages':'2-3'");
        assert_has(text, "Marwick");
        assert_lacks(text, "Alpha");
    }
    assert_gone("out.pptx", "Bluffing");
}

TEST(pages_of_a_document_or_a_pdf) {
    call("office_generate",
         "{'path':'a.docx','markdown':'# Alpha\\n\\n\\\\pagebreak\\n\\n# Marwick\\n\\n\\\\pagebreak\\n\\n# Gamma'}");
    call("office_convert", "{'path':'a.docx','to':'pdf'}");
    for (const char *const *from = (const char *[]){"a.docx", "a.pdf", NULL}; *from; from++) {
        for (const char *const *to = (const char *[]){"txt", "pdf", NULL}; *to; to++) {
            const char *text = converted(*from, *to, ",'pages':'1,3'");
            assert_has(text, "Alpha");
            assert_has(text, "Gamma");
            assert_lacks(text, "Marwick");
        }
        /* As a PDF spells the titles of its outline. */
        assert_false(slice_contains(read_file("out.pdf"), "004D00610072007700690063006B"));
    }
    fails("not_found", "office_convert", "{'path':'a.docx','to':'pdf','out':'b.pdf','pages':9}");
    fails("invalid_argument", "office_convert", "{'path':'a.docx','to':'odt','pages':1}");
}

TEST(what_is_cropped_off_is_cut_off) {
    const char *name;
    ImageInfo image;
    write_png("a.png", 200, 100);
    call("office_generate", "{'path':'a.docx','markdown':'![A](a.png)'}");
    patch_part("a.docx", "word/document.xml", "<a:stretch>",
               "<a:srcRect l='25000' r='25000' t='10000' b='-9000'/><a:stretch>");
    assert_json(edit("a.docx", "{'op':'scrub'}"), "changes/0/removed/crops", "1");
    assert_true(image_inspect(&image, bytes_of(&name, "a.docx", "media/")));
    assert_int_equal(image.width, 100);
    assert_int_equal(image.height, 90);
    assert_string_equal(holders_of("a.docx", "IHDR"), text_format(fixture.ctx, "%s ", name));
    assert_has(read_part("a.docx", "word/document.xml"), "<a:srcRect b=\"-10000\"/>");
}

static const char *seen_by_program(const char *more) {
    return text_at(call("work_exec", "{'file':'find','args':['.','-type','f']%s}", more), "stdout");
}

TEST(secrets_enter_the_sandbox_only_by_name) {
    assert_int_equal(mkdir(full_path("app"), 0755) || mkdir(full_path(".ssh"), 0700), 0);
    for (const char *const *name = (const char *[]){"app/.env", "app/.env.example", ".ssh/config", "talk.key", NULL};
         *name; name++)
        write_file(*name, slice_of("A=1"));
    write_file("app/tls.key", slice_of("-----BEGIN EC PRIVATE KEY-----"));
    const char *seen = seen_by_program("");
    assert_has(seen, ".env.example");
    assert_has(seen, "talk.key");
    assert_lacks(seen, ".env\n");
    assert_lacks(seen, "tls.key");
    assert_lacks(seen, ".ssh");
    assert_lacks(seen_by_program(",'inputs':['**','app']"), ".env\n");
    assert_has(seen_by_program(",'inputs':['app/.env','.ssh']"), ".ssh/config");
    assert_has(seen_by_program(",'inputs':['app/.env']"), ".env\n");
    assert_has(text_at(fails("command_failed", "work_exec", "{'file':'cat','args':['app/.env']}"), "error/hint"),
               "inputs");
    /* A program that could not see a secret does not replace it, and a renamed folder takes it along. */
    call("work_exec", "{'file':'touch','args':['app/.env'],'inputs':['app']}");
    call("work_exec", "{'file':'mv','args':['app','site']}");
    assert_true(slice_is(read_file("site/.env"), "A=1"));
}

TEST(a_sheet_that_is_sent_leaves_its_hidden_cells_behind) {
    call("office_generate",
         "{'path':'a.xlsx','sheets':[{'name':'Pay','rows':[['Team','Name','Pay','Bonus','All'],"
         "['North','Quillon',184000,700,{'formula':'C2+D2'}],['South','Marwick',20,7311,{'formula':'C3+D3'}],[],"
         "['Shown',null,{'formula':'SUBTOTAL(9,C2:C3)'},null,{'formula':'C3*2'}],"
         "['Far',{'formula':'OFFSET(C3,0,1)+1'}]]}]}");
    edit("a.xlsx",
         "{'op':'add_comment','cell':'B2','text':'Bluffing'},{'op':'set_columns','columns':'D','hidden':true},"
         "{'op':'set_filter','range':'A1:E3','show':{'Team':['South']}}");
    for (const char *const *part = (const char *[]){"'range':'A1:E6'", "'sheet':'Pay'", NULL}; *part; part++) {
        Json *result =
            call("office_convert", "{'path':'a.xlsx','to':'xlsx','out':'out.xlsx','overwrite':true,%s}", *part);
        assert_json(result, "left_out/hidden_cells", "7");
        for (const char *const *word = (const char *[]){"Quillon", "184000", "7311", "Bluffing", NULL}; *word; word++)
            assert_gone("out.xlsx", *word);
        assert_sound("out.xlsx");
    }
    call("office_recalc", "{'path':'out.xlsx'}");
    Json *cells = at(content_of("out.xlsx"), "sheets/0/cells");
    assert_json(cells, "E3", "7331");
    assert_json(cells, "C5", "20");
    assert_json(cells, "B6", "7312");
    assert_has(text_at(cells, "E5/formula"), "C3*2");
    converted("a.xlsx", "xlsx", ",'sheet':'Pay','hidden':true");
    assert_held("out.xlsx", "Quillon");
}

int main(void) {
    const struct CMUnitTest tests[] = {REAL_CASE(a_sheet_that_is_sent_leaves_its_hidden_cells_behind),
                                       REAL_CASE(an_export_has_its_changes_accepted),
                                       REAL_CASE(a_documents_text_is_whole),
                                       REAL_CASE(markup_is_shown_when_it_is_asked_for),
                                       REAL_CASE(a_web_page_runs_nothing),
                                       REAL_CASE(one_sheet_goes_alone_to_every_target),
                                       REAL_CASE(a_name_that_served_another_sheet_stays_behind),
                                       REAL_CASE(a_range_goes_alone_to_every_target),
                                       REAL_CASE(a_chart_keeps_the_figures_of_a_sheet_that_stays_behind),
                                       REAL_CASE(an_export_of_a_workbook_has_nothing_hidden),
                                       REAL_CASE(slides_are_chosen_for_every_target),
                                       REAL_CASE(pages_of_a_document_or_a_pdf),
                                       REAL_CASE(what_is_cropped_off_is_cut_off),
                                       REAL_CASE(secrets_enter_the_sandbox_only_by_name)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

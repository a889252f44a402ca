/* PDF as a source: with LibreOffice's tags, and with nothing but words in their places. */
#include "support/test.h"

static const char *repeated(const char *text, int count) {
    const char *made = "";
    while (count--)
        made = text_format(fixture.ctx, "%s%s", made, text);
    return made;
}

/* Text in 10 points, so far from the left and the top of the page. */
static const char *put(int left, int top, const char *text) {
    return text_format(fixture.ctx, "BT /F 10 Tf %d %d Td (%s) Tj ET\n", left, 842 - top, text);
}

/* Cells are parted by |, and stand 100 points apart. */
static const char *row(int top, const char *cells) {
    const char *made = "";
    int left = 50;
    for (Slice rest = slice_of(cells), cell; slice_split(&cell, &rest, '|'); left += 100)
        made = text_format(fixture.ctx, "%s%s", made, put(left, top, slice_copy(fixture.ctx, cell)));
    return made;
}

static const char *joined(const char *const *parts) {
    return *parts ? text_format(fixture.ctx, "%s%s", *parts, joined(parts + 1)) : "";
}

#define PAGE(...) joined((const char *[]){__VA_ARGS__, NULL})

/* a.pdf, whose pages each have the `entries`. */
static void write_pdf(const char *entries, const char *const *pages) {
    const char *objects = "", *kids = "";
    int count = 0;
    for (; pages[count]; count++) {
        int number = 3 + 2 * count;
        kids = text_format(fixture.ctx, "%s%d 0 R ", kids, number);
        objects = text_format(fixture.ctx,
                              "%s%d 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Contents %d 0 "
                              "R%s/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>endobj\n"
                              "%d 0 obj<</Length %zu>>stream\n%s\nendstream endobj\n",
                              objects, number, number + 1, entries, number + 1, strlen(pages[count]), pages[count]);
    }
    write_file("a.pdf",
               slice_of(text_format(
                   fixture.ctx,
                   "%%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n2 0 obj<</Type/Pages/Kids[%s]/Count "
                   "%d>>endobj\n%strailer\n<</Root 1 0 R/Size 99>>\nstartxref\n1\n%%%%EOF\n",
                   kids, count, objects)));
}

#define WRITE_PDF(entries, ...) write_pdf(entries, (const char *[]){__VA_ARGS__, NULL})

static void print_document(const char *markdown, const char *design) {
    call("office_generate", "{'path':'a.docx','markdown':'%s','design':{%s}}", markdown, design);
    call("office_convert", "{'path':'a.docx','to':'pdf'}");
    call("work_exec", "{'file':'pdftocairo','args':['-pdf','a.pdf','untagged.pdf']}");
}

static const char *const PRINTS[] = {"a.pdf", "untagged.pdf"};

static Json *query(const char *path, const char *sql) {
    return call("office_query", "{'path':'%s','sql':'%s'}", path, sql);
}

TEST(a_table_over_several_pages_is_one) {
    const char *rows = text_format(fixture.ctx, "|Fuel %s|25.50||\\n|Refund||4.00|\\n", repeated("and oil ", 20));
    print_document(text_format(fixture.ctx, "|Item|Debit|Credit|\\n|-|-:|-:|\\n%s", repeated(rows, 40)), "");
    for (size_t index = 0; index < COUNT(PRINTS); index++)
        assert_json(query(PRINTS[index], "SELECT count(*), sum(Debit), sum(Credit) FROM table1"), "rows",
                    "[[80,1020,160]]");
    call("office_convert", "{'path':'*.pdf','to':'xlsx','out_dir':'made'}");
    assert_json(query("made/a.xlsx", "SELECT sum(Debit) FROM table1"), "rows", "[[1020]]");
}

TEST(a_statement_goes_on_under_its_letterhead) {
    const char *head = PAGE(row(90, "J Smith|||Account|00123"), row(102, "High St|||Branch|77"),
                            row(128, "Day|Details|Debit|Credit|Balance"));
    WRITE_PDF("",
              PAGE(head, row(141, "2026-03-01|Rent|10.00||90.00"), row(152, "|440012"),
                   row(165, "2026-03-02|Pay||5.00|95.00"), put(50, 300, "Continued overleaf")),
              PAGE(head, row(141, "2026-03-03|Fee|1.00||94.00")));
    assert_json(query("a.pdf", "SELECT Details, Debit FROM table2"), "rows",
                "[['Rent 440012',10],['Pay',null],['Fee',1]]");
}

TEST(rows_in_the_margin_or_alone_on_a_page_belong_to_their_table) {
    WRITE_PDF("",
              PAGE(row(738, "Item|Debit|Credit|Balance"), row(762, "Rent|10||90"), row(786, "Pay||5|95"),
                   row(810, "Fee|1||94")),
              row(100, "Refund||2|96"));
    assert_json(query("a.pdf", "SELECT count(*), sum(Debit), sum(Credit) FROM table1"), "rows", "[[4,11,7]]");
}

TEST(amounts_on_the_last_line_gaps_and_subheadings) {
    WRITE_PDF("",
              PAGE(row(100, "Day|Details|Out|In|Balance"), row(114, "2026-03-01|Gas"), row(126, "|Meter 7|10"),
                   row(138, "|Shop"), row(150, "|Leeds||5|95"),
                   put(50, 200, "Payments that were made with the card abroad"), row(240, "2026-03-02|Inn|3||92"),
                   row(252, "2026-03-03|Bus|2||90")),
              PAGE(row(100, "2026-03-04|Tram|1||89"), row(112, "2026-03-05|Taxi|4||85")));
    assert_json(query("a.pdf", "SELECT Details, Out FROM table1 WHERE Out OR Balance"), "rows",
                "[['Gas Meter 7',10],['Shop Leeds',null],['Inn',3],['Bus',2],['Tram',1],['Taxi',4]]");
    assert_has(markdown_of("a.pdf"), "|Taxi|4||85|");
}

TEST(another_table_on_the_next_page_stays_apart) {
    WRITE_PDF("", PAGE(row(100, "Item|Cost"), row(114, "Rent|10")), PAGE(row(100, "Name|Age"), row(114, "Ada|36")),
              PAGE(put(50, 80, "Former staff"), row(120, "Name|Age"), row(134, "Bo|70")));
    assert_int_equal(json_count(at(call("office_query", "{'path':'a.pdf'}"), "tables")), 3);
}

TEST(turned_pages_and_watermarks) {
    const char *page = PAGE(row(400, "Item|Debit|Credit"), row(414, "Office rent||10"),
                            "BT /F 30 Tf .7 .7 -.7 .7 160 428 Tm (COPY) Tj ET");
    for (int angle = 0; angle < 360; angle += 90) {
        WRITE_PDF(text_format(fixture.ctx, "/Rotate %d", angle), page);
        assert_has(markdown_of("a.pdf"), "|Item|Debit|Credit|\n|-|-|-|\n|Office rent||10|\n");
        assert_has(markdown_of("a.pdf"), "COPY");
    }
}

TEST(a_cropped_page_is_what_a_viewer_shows) {
    WRITE_PDF("/CropBox[0 642 595 842]", PAGE(put(50, 100, "Shown"), put(50, 600, "Trimmed")));
    const Json *image = at(call("office_render", "{'path':'a.pdf'}"), "images/0");
    assert_true(json_integer(image, "width", 0) > 2 * json_integer(image, "height", 0));
    call("office_convert", "{'path':'a.pdf','to':'txt'}");
    const char *text = text_at(call("work_files", "{'action':'read','path':'a.txt'}"), "content");
    assert_has(text, "Shown");
    assert_lacks(text, "Trimmed");
}

TEST(a_phrase_is_found_across_lines_and_pages) {
    WRITE_PDF(
        "",
        PAGE(put(50, 700, "Each delivery is made at the place and at the time that the order names, and a late deliv-"),
             put(50, 712,
                 "ery gives the buyer the right to claim its costs and any loss that it has suffered from the")),
        put(50, 100, "Supplier without notice."));
    assert_has(text_at(call("office_parse", "{'path':'a.pdf','find':'late delivery gives'}"), "content"), "page 1");
    assert_has(text_at(call("office_parse", "{'path':'a.pdf','find':'from the Supplier'}"), "content"), "page 1");
}

TEST(a_contract_becomes_a_document) {
    print_document(text_format(fixture.ctx,
                               "# Terms\\n\\nPay **now** please.[^1]\\n\\n1. First.\\n    1. Inner.\\n2. "
                               "Second.\\n\\n%s\\n\\n[^1]: In euros.",
                               repeated("The long clause goes on and on. ", 200)),
                   "'header':'Acme Ltd'");
    for (size_t index = 0; index < COUNT(PRINTS); index++) {
        call("office_convert", "{'path':'%s','to':'docx','out':'b.docx','overwrite':true}", PRINTS[index]);
        const char *text = markdown_of("b.docx");
        for (const char *const *part = (const char *[]){"# Terms\n", "Pay **now** please.[^1]", "  a. Inner.\n",
                                                        " 2. Second.\n", "[^1]: In euros.", "Acme Ltd", NULL};
             *part; part++)
            assert_has(text, *part);
        assert_lacks(read_part("b.docx", "word/document.xml"), "Acme");
    }
}

TEST(text_between_drawings_is_kept) {
    call("office_generate",
         "{'path':'a.docx','markdown':'Sales','ops':[{'op':'add_chart','at':'end','type':'column','categories':['North'"
         ",'South'],'series':[{'name':'Tea','values':[1,2]},{'name':'Rum','values':[2,1]}]}]}");
    call("office_convert", "{'path':'a.docx','to':'pdf'}");
    assert_has(markdown_of("a.pdf"), "North");
}

TEST(a_chart_in_a_floating_table_is_drawn) {
    call("office_generate",
         "{'path':'a.docx','markdown':'|A|\\n|-|\\n|Here|\\n\\nEnd','ops':[{'op':'add_chart','after':'Here',"
         "'categories':['North','South'],'series':[{'name':'Tea','values':[1,2]}]}]}");
    patch_part("a.docx", "word/document.xml", "<w:tblW", "<w:tblpPr w:vertAnchor='text' w:tblpY='100'/><w:tblW");
    call("office_convert", "{'path':'a.docx','to':'pdf'}");
    assert_has(markdown_of("a.pdf"), "North");
}

TEST(form_values_and_comments) {
    WRITE_PDF("/Annots[<</Subtype/Widget/FT/Tx/T(name)/V(Ada)/DA(/Helv 10 Tf)/Rect[100 600 300 "
              "620]>><</Subtype/Text/T(Bo)/Contents(Check it)/Rect[9 9 29 29]>>]",
              put(50, 100, "Application"));
    assert_has(markdown_of("a.pdf"), "[field name: Ada]");
    assert_has(markdown_of("a.pdf"), "[comment Bo: Check it]");
    call("office_convert", "{'path':'a.pdf','to':'txt'}");
    const char *first = strstr(read_file("a.txt").data, "Ada");
    assert_non_null(first);
    assert_lacks(first + 1, "Ada");
}

TEST(a_scan_is_read_or_refused) {
    WRITE_PDF("", PAGE(put(50, 100, "The tenant pays the rent"), put(50, 130, "before the first day of each month")));
    call("work_exec", "{'file':'pdftoppm','args':['-r','200','-gray','-singlefile','a.pdf','scan']}");
    call("work_exec", "{'file':'python3','args':['-c','from PIL import Image; Image.open(`scan.pgm`).save(`scan.pdf`, "
                      "resolution=200)']}");
    const char *text = markdown_of("scan.pdf");
    if (json_boolean(attempt("work_exec", "{'file':'tesseract','args':['--version']}"), "ok", false)) {
        assert_has(text, "(a scan, read by OCR)");
        assert_has(text, "The tenant pays the rent");
    } else {
        assert_has(text, "(a scan, whose text was not read)");
        fails("unsupported_format", "office_convert", "{'path':'scan.pdf','to':'docx'}");
    }
}

TEST(a_table_becomes_cells_that_read_as_they_were_printed) {
    print_document("|Version|Day|Limit|\\n|-|-|-|\\n|0.9|1<sup>st</sup> of May|10<sup>6</sup>|\\n"
                   "|0.10|2<sup>nd</sup> of May|CO<sub>2</sub>|",
                   "");
    call("office_convert", "{'path':'a.pdf','to':'xlsx'}");
    const char *cells = text_at(call("office_parse", "{'path':'a.xlsx','sheet':'table1'}"), "content");
    assert_has(cells, "|0.9|1st of May|10⁶|");
    assert_has(cells, "|0.10|2nd of May|CO₂|");
}

TEST(a_figure_that_fits_in_calibri_light_is_printed_on_one_line) {
    call("office_generate",
         "{'path':'a.pptx','slides':[{'layout':'blank'}],'ops':[{'op':'add_shape','slide':1,'text':'12,841','font':"
         "'Calibri Light','font_size':72,'bold':true,'margin':0,'x':50,'y':50,'width':215,'height':300}]}");
    call("office_convert", "{'path':'a.pptx','to':'pdf'}");
    assert_has(markdown_of("a.pdf"), "12,841");
}

TEST(tables_of_one_shape_stay_apart) {
    const char *head = row(200, "Item|Qty|Amount"), *body = PAGE(row(214, "Tea|1|10"), row(228, "Rice|2|20")),
               *other = PAGE(row(214, "Salt|3|30"), row(228, "Oil|4|40"));
    const char *const cases[][3] = {
        {PAGE(put(50, 170, "Table 1"), head, body), PAGE(put(50, 170, "Table 2"), head, other), "[[2]]"},
        {PAGE(head, body, row(242, "Total|3|30")), PAGE(head, other), "[[2]]"},
        {PAGE(row(200, "Name|Town|Role"), row(214, "Ann|Leeds|Chair"), row(228, "Bob|York|Clerk")),
         PAGE(row(200, "Tool|Maker|State"), row(214, "Saw|Acme|New"), row(228, "Axe|Bolt|Old")), "[[2]]"},
        {PAGE(put(50, 170, "Table 1"), head, body), PAGE(put(50, 170, "Table 1, continued"), head, other), "[[4]]"}};
    for (size_t index = 0; index < COUNT(cases); index++) {
        WRITE_PDF("", cases[index][0], cases[index][1]);
        assert_json(query("a.pdf", "SELECT count(*) FROM table1"), "rows", cases[index][2]);
    }
}

TEST(a_sheets_numbers_are_all_printed_as_excel_counts_them) {
    call("office_generate", "{'path':'a.xlsx','sheets':[{'name':'S','rows':[[1234567890.5,15,1]]}],'ops':["
                            "{'op':'format_cells','range':'A1','number_format':'#,##0.00'},"
                            "{'op':'format_cells','range':'B1','number_format':'d'},"
                            "{'op':'format_cells','range':'C1','number_format':'dddd mmmm'},"
                            "{'op':'set_columns','columns':'A','width':5}]}");
    call("office_convert", "{'path':'a.xlsx','to':'pdf'}");
    assert_has(markdown_of("a.pdf"), "1,234,567,890.50");
    assert_has(markdown_of("a.pdf"), "15");
    assert_has(markdown_of("a.pdf"), "Sunday January");
}

int main(void) {
    const struct CMUnitTest tests[] = {REAL_CASE(a_sheets_numbers_are_all_printed_as_excel_counts_them),
                                       REAL_CASE(a_chart_in_a_floating_table_is_drawn),
                                       REAL_CASE(a_figure_that_fits_in_calibri_light_is_printed_on_one_line),
                                       REAL_CASE(a_table_over_several_pages_is_one),
                                       REAL_CASE(a_statement_goes_on_under_its_letterhead),
                                       REAL_CASE(rows_in_the_margin_or_alone_on_a_page_belong_to_their_table),
                                       REAL_CASE(amounts_on_the_last_line_gaps_and_subheadings),
                                       REAL_CASE(another_table_on_the_next_page_stays_apart),
                                       REAL_CASE(turned_pages_and_watermarks),
                                       REAL_CASE(a_cropped_page_is_what_a_viewer_shows),
                                       REAL_CASE(a_phrase_is_found_across_lines_and_pages),
                                       REAL_CASE(a_contract_becomes_a_document),
                                       REAL_CASE(text_between_drawings_is_kept),
                                       REAL_CASE(form_values_and_comments),
                                       REAL_CASE(a_table_becomes_cells_that_read_as_they_were_printed),
                                       REAL_CASE(a_scan_is_read_or_refused),
                                       REAL_CASE(tables_of_one_shape_stay_apart)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

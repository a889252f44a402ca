/* The pdf skill's scripts, on files that are written out here. MuPDF and poppler read the results. */
#include "support/test.h"

#define SCRIPT "{'file': 'python3', 'args': ['/skills/pdf/scripts/"
#define WIDGET "/Type/Annot/Subtype/Widget"

/* Objects 1 and 2 are the catalog and the page tree. Readers rebuild the missing table of objects. */
static void write_pdf(const char *path, const char *catalog, const char *pages, int count, const char *objects) {
    write_file(path, slice_of(text_format(fixture.ctx,
                                          "%%PDF-1.5\n1 0 obj<</Type/Catalog/Pages 2 0 R%s>>endobj\n"
                                          "2 0 obj<</Type/Pages/Kids[%s]/Count %d/MediaBox[0 0 300 200]>>endobj\n%s"
                                          "trailer\n<</Root 1 0 R/Size 40>>\nstartxref\n1\n%%%%EOF\n",
                                          catalog, pages, count, objects)));
}

static const char *output_of(const char *arguments) {
    return text_at(call("work_exec", "%s", arguments), "stdout");
}

static const char *shown(const char *path, const char *what) {
    return text_at(call("work_exec", "{'file': 'mutool', 'args': ['show', '-g', '%s', '%s']}", path, what), "stdout");
}

static const char *printed(const char *path) {
    return text_at(call("work_exec", "{'file': 'pdftotext', 'args': ['%s', '-']}", path), "stdout");
}

static const char *fields_of(const char *path) {
    return text_at(call("work_exec", SCRIPT "form.py', '%s']}", path), "stdout");
}

/* Two pages that share their resources and a tree of fields. The first links to the second by name. */
static void write_letter(void) {
    write_pdf("letter.pdf",
              "/Dests<</end[4 0 R/Fit]>>/Outlines 20 0 R/OCProperties<</OCGs[9 0 R]/D<</OFF[9 0 R]>>>>"
              "/AcroForm<</Fields[10 0 R]/DR 5 0 R/XFA(secret packet)>>"
              "/Names<</EmbeddedFiles<</Names[(data.txt)<</Type/Filespec/F(data.txt)/EF<</F 15 0 R>>>>]>>>>",
              "3 0 R 4 0 R", 2,
              "3 0 obj<</Type/Page/Parent 2 0 R/Resources 5 0 R/Contents 6 0 R/Annots[11 0 R 13 0 R 14 0 R]>>endobj\n"
              "4 0 obj<</Type/Page/Parent 2 0 R/Resources 5 0 R/Contents 7 0 R/Annots[12 0 R]>>endobj\n"
              "5 0 obj<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>/XObject<</Pay 8 0 R>>"
              "/Properties<</L 9 0 R>>>>endobj\n"
              "6 0 obj<</Length 71>>stream\nBT/F 9 Tf 9 9 Td(Open)Tj ET/OC/L BDC BT/F 9 Tf 9 99 Td(Draft)Tj ET EMC \n"
              "endstream endobj\n"
              "7 0 obj<</Length 7>>stream\n/Pay Do\nendstream endobj\n"
              "8 0 obj<</Subtype/Form/Name/secret/BBox[0 0 300 200]/Resources 5 0 R/Length 30>>stream\n"
              "BT/F 9 Tf 9 9 Td(Salary)Tj ET \nendstream endobj\n"
              "9 0 obj<</Type/OCG/Name(Notes)>>endobj\n"
              "10 0 obj<</T(staff)/FT/Tx/Kids[11 0 R 12 0 R]>>endobj\n"
              "11 0 obj<<" WIDGET "/Parent 10 0 R/P 3 0 R/T(name)/V(Ada)/Rect[20 150 280 170]>>endobj\n"
              "12 0 obj<<" WIDGET "/Parent 10 0 R/P 4 0 R/T(tax)/V(secret number)/Rect[20 150 280 170]>>endobj\n"
              "13 0 obj<</Type/Annot/Subtype/Link/Rect[0 0 9 9]/A<</S/GoTo/D/end>>>>endobj\n"
              "14 0 obj<</Type/Annot/Subtype/Screen/Rect[0 0 9 9]/A<</S/GoTo/D[4 0 R/Fit]>>>>endobj\n"
              "15 0 obj<</Type/EmbeddedFile/Length 3>>stream\n1,2\nendstream endobj\n"
              "20 0 obj<</First 21 0 R/Last 21 0 R>>endobj\n"
              "21 0 obj<</Title(secret heading)/Parent 20 0 R/Dest/end/First 22 0 R/Last 22 0 R>>endobj\n"
              "22 0 obj<</Title(Start)/Parent 21 0 R/Dest[3 0 R/Fit]>>endobj\n");
}

TEST(a_part_has_nothing_of_the_other_pages) {
    write_letter();
    call("work_exec", SCRIPT "split.py', 'letter.pdf', 'parts']}");
    assert_lacks(shown("parts/letter-1.pdf", "grep"), "secret");
    assert_has(shown("parts/letter-1.pdf", "outline"), "Start");
    assert_has(fields_of("parts/letter-1.pdf"), quoted("{'staff.name': {'kind': 'text', 'value': 'Ada'"));
    assert_has(printed("parts/letter-1.pdf"), "Open");
    assert_lacks(printed("parts/letter-1.pdf"), "Draft");
    assert_has(printed("parts/letter-2.pdf"), "Salary");
    assert_lacks(shown("parts/letter-2.pdf", "grep"), "Ada");
}

TEST(converting_some_pages_copies_them_in_the_same_way) {
    write_letter();
    call("office_convert", "{'path':'letter.pdf','to':'pdf','pages':'1','out':'first.pdf'}");
    assert_lacks(shown("first.pdf", "grep"), "secret");
    assert_has(shown("first.pdf", "outline"), "Start");
    assert_has(fields_of("first.pdf"), "Ada");
}

TEST(a_split_that_cannot_finish_writes_nothing) {
    write_letter();
    assert_has(text_at(fails("command_failed", "work_exec", SCRIPT "split.py', 'letter.pdf', '.', '3']}"), "stderr"),
               "within 1-2");
    write_file("letter-2.pdf", slice_of("mine"));
    fails("command_failed", "work_exec", SCRIPT "split.py', 'letter.pdf', '.']}");
    assert_false(file_exists("letter-1.pdf"));
}

TEST(merged_files_keep_their_own_links_fields_layers_and_attachments) {
    write_letter();
    assert_has(output_of(SCRIPT "merge.py', 'both.pdf', 'letter.pdf', 'letter.pdf']}"), "staff is now staff_2");
    assert_has(fields_of("both.pdf"), "staff.tax");
    assert_has(fields_of("both.pdf"), "staff_2.tax");
    assert_string_equal(shown("both.pdf", "pages/1/Annots/2/Dest/1"), shown("both.pdf", "pages/2"));
    assert_string_equal(shown("both.pdf", "pages/3/Annots/2/Dest/1"), shown("both.pdf", "pages/4"));
    assert_has(shown("both.pdf", "outline"), "#page=4");
    assert_lacks(printed("both.pdf"), "Draft");
    assert_has(output_of("{'file': 'pdfdetach', 'args': ['-list', 'both.pdf']}"), "2 embedded files");
    fails("command_failed", "work_exec", SCRIPT "merge.py', 'both.pdf', 'letter.pdf']}");
}

static void write_form(const char *extra) {
    write_pdf("form.pdf",
              "/AcroForm<</Fields[4 0 R 5 0 R 6 0 R 8 0 R 11 0 R 12 0 R 13 0 R 14 0 R]/DA(/Helv 12 Tf 0 g)"
              "/XFA(old packet)/NeedAppearances true>>",
              "3 0 R", 1,
              text_format(
                  fixture.ctx,
                  "3 0 obj<</Type/Page/Parent 2 0 R/Annots[4 0 R 5 0 R 7 0 R 9 0 R 10 0 R 11 0 R 12 0 R 13 0 R 14 0 R]"
                  ">>endobj\n"
                  "4 0 obj<<" WIDGET "/FT/Tx/T(name)/V(Former)/Rect[0 180 150 200]>>endobj\n"
                  "5 0 obj<<" WIDGET "/FT/Btn/T(agree)/Rect[0 160 9 169]/AP<</N<</On 20 0 R/Off 20 0 R>>>>>>endobj\n"
                  "6 0 obj<</T(spouse)/FT/Tx/Kids[7 0 R]>>endobj\n"
                  "7 0 obj<<" WIDGET "/Parent 6 0 R/T(name)/Rect[150 180 300 200]>>endobj\n"
                  "8 0 obj<</T(plan)/FT/Btn/Ff 32768/Kids[9 0 R 10 0 R]>>endobj\n"
                  "9 0 obj<<" WIDGET "/Parent 8 0 R/Rect[20 160 29 169]/AP<</N<</Basic 20 0 R>>>>>>endobj\n"
                  "10 0 obj<<" WIDGET "/Parent 8 0 R/Rect[40 160 49 169]/AP<</N<</Full 20 0 R>>>>>>endobj\n"
                  "11 0 obj<<" WIDGET
                  "/FT/Ch/Ff 131072/T(land)/Opt[[(DE)(Germany)](Spain)]/Rect[0 130 99 150]>>endobj\n"
                  "12 0 obj<<" WIDGET "/FT/Tx/T(fee)/MaxLen 6/Rect[0 100 99 120]>>endobj\n"
                  "13 0 obj<<" WIDGET "/FT/Tx/Ff 4096/T(why)/Rect[0 50 99 90]>>endobj\n"
                  "14 0 obj<<" WIDGET "/T(last)/Rect[0 20 99 40]%s>>endobj\n"
                  "20 0 obj<</Subtype/Form/BBox[0 0 9 9]/Length 1>>stream\n \nendstream endobj\n",
                  extra));
}

static void fill(const char *values, const char *out) {
    write_file("values.json", slice_of(quoted("%s", values)));
    call("work_exec", SCRIPT "form.py', 'form.pdf', 'values.json', '%s']}", out);
}

static void assert_not_filled(const char *values, const char *cause) {
    write_file("values.json", slice_of(quoted("%s", values)));
    assert_has(text_at(fails("command_failed", "work_exec", SCRIPT "form.py', 'form.pdf', 'values.json', 'x.pdf']}"),
                       "stderr"),
               cause);
    assert_false(file_exists("x.pdf"));
}

TEST(a_form_stores_and_shows_what_it_is_given) {
    write_form("/FT/Tx/V(Kept)");
    fill("{'name': 'Ada', 'agree': true, 'plan': 'Full', 'land': 'Germany', 'fee': 12.50, "
         "'why': 'An answer that needs more than one line to reach its end'}",
         "filled.pdf");
    const char *fields = fields_of("filled.pdf"), *text = printed("filled.pdf");
    assert_has(fields, quoted("{'name': {'kind': 'text', 'value': 'Ada'"));
    assert_has(fields, quoted("'spouse.name': {'kind': 'text', 'value': null"));
    assert_has(fields, quoted("'value': '/On'"));
    assert_has(fields, quoted("'value': 'DE'"));
    assert_has(shown("filled.pdf", "Root/AcroForm/Fields/4/V"), "/Full");
    assert_has(text, "Germany");
    assert_has(text, "12.50");
    assert_has(text, "Kept");
    assert_has(text, "its end");
    assert_lacks(shown("filled.pdf", "grep"), "old packet");
    fill("{'name': null, 'spouse.name': 'Bo'}", "cleared.pdf");
    assert_has(fields_of("cleared.pdf"), quoted("{'name': {'kind': 'text', 'value': ''"));
    assert_has(printed("cleared.pdf"), "Bo");
    assert_lacks(shown("cleared.pdf", "grep"), "Former");
}

static const char *picture_of(const char *values, const char *out) {
    fill(values, out);
    call("work_exec", "{'file': 'pdftoppm', 'args': ['-singlefile', '-gray', '%s', '%s']}", out, out);
    return text_at(call("work_exec", "{'file': 'python3', 'args': ['-c', '%s', '%s.pgm']}",
                        "import sys, pathlib; print(sum(pathlib.Path(sys.argv[1]).read_bytes()))", out),
                   "stdout");
}

TEST(letters_and_ticks_that_the_form_lacks_are_drawn) {
    write_form("/FT/Tx");
    const char *empty = picture_of("{'name': ''}", "empty.pdf");
    assert_string_not_equal(picture_of("{'name': 'Łć'}", "polish.pdf"), empty);
    assert_string_not_equal(picture_of("{'name': 'Иван'}", "russian.pdf"), empty);
    assert_has(fields_of("russian.pdf"), "Иван");
    write_form("/FT/Btn");
    assert_string_not_equal(picture_of("{'last': true}", "ticked.pdf"), picture_of("{'last': false}", "blank.pdf"));
}

TEST(what_a_form_cannot_take_is_refused) {
    write_form("/FT/Tx/Ff 1");
    assert_not_filled("{'nmae': 'Ada'}", "name, agree");
    assert_not_filled("{'fee': '1234567'}", "takes 6 characters");
    assert_not_filled("{'plan': true}", "/Basic, /Full");
    assert_not_filled("{'land': 'Peru'}", "DE, Spain");
    assert_not_filled("{'name': true}", "takes text");
    assert_not_filled("{'last': 'x'}", "read-only");
    assert_not_filled(text_format(fixture.ctx, "{'name': '%0200d'}", 1), "does not fit");
    write_form("/FT/Tx/Ff 1/AA<</C<</S/JavaScript/JS(sum)>>>>");
    assert_not_filled("{'fee': 5}", "calculate last");
    fill("{'fee': 5, 'last': 5}", "summed.pdf");
    write_form("/FT/Sig/V<</Type/Sig>>");
    assert_not_filled("{'fee': 5}", "is signed");
    assert_has(output_of(SCRIPT "merge.py', 'copy.pdf', 'form.pdf']}"), "signature last");
    assert_lacks(fields_of("copy.pdf"), "signature");
}

int main(void) {
    const struct CMUnitTest tests[] = {REAL_CASE(a_part_has_nothing_of_the_other_pages),
                                       REAL_CASE(converting_some_pages_copies_them_in_the_same_way),
                                       REAL_CASE(a_split_that_cannot_finish_writes_nothing),
                                       REAL_CASE(merged_files_keep_their_own_links_fields_layers_and_attachments),
                                       REAL_CASE(a_form_stores_and_shows_what_it_is_given),
                                       REAL_CASE(letters_and_ticks_that_the_form_lacks_are_drawn),
                                       REAL_CASE(what_a_form_cannot_take_is_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

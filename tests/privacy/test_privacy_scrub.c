/* scrub beyond a format's own text, and office_check's findings for a sender. */
#include "privacy/traces.h"

static Json *scrub(const char *path) {
    Json *change = at(edit(path, "{'op':'scrub'}"), "changes/0");
    assert_sound(path);
    return change;
}

static const char *codes_of(const char *path) {
    BUFFER(codes, fixture.ctx);
    EACH_JSON (finding, at(call("office_check", "{'path':'%s'}", path), "findings"))
        if (strstr(text_at(finding, "hint"), "scrub removes"))
            buffer_format(&codes, "%s@%s;", text_at(finding, "code"), text_at(finding, "where"));
    return buffer_keep(&codes, fixture.ctx);
}

TEST(hidden_cells_go_unless_something_reads_them) {
    make_payroll("a.xlsx");
    edit("a.xlsx", "{'op':'set_rows','sheet':'Pay','rows':'3','hidden':true},{'op':'set_columns','sheet':'Pay','"
                   "columns':'C','hidden':true},"
                   "{'op':'add_link','sheet':'Pay','cell':'B3','url':'mailto:marwick@example.com'},"
                   "{'op':'set_cells','sheet':'Data','cells':{'B1':{'formula':'Pay!C2'}}}");
    assert_string_equal(codes_of("a.xlsx"), "hidden_cells@Pay!A3:C3;");
    assert_has(
        text_at(fails("invalid_argument", "office_edit", "{'path':'a.xlsx','ops':[{'op':'scrub'}]}"), "error/message"),
        "Data!B1");
    edit("a.xlsx", "{'op':'set_cells','sheet':'Data','cells':{'B1':{'formula':'Pay!B2'}}}");
    assert_json(scrub("a.xlsx"), "removed/hidden_cells", "5");
    assert_gone("a.xlsx", "Marwick");
    assert_gone("a.xlsx", "184000");
    assert_json(content_of("a.xlsx"), "sheets/0/cells/B1/value", "'Quillon'");
    assert_string_equal(codes_of("a.xlsx"), "");
}

TEST(a_charts_workbook_keeps_what_the_chart_shows) {
    const char *name;
    call("office_generate", "{'path':'a.pptx','slides':[{'title':'Sales','chart':{'categories':['May','June'],'series':"
                            "[{'name':'Sum','values':[4,3]}]}}]}");
    write_file("inner.xlsx", bytes_of(&name, "a.pptx", ".xlsx"));
    edit("inner.xlsx",
         "{'op':'set_cells','cells':{'E1':'Marwick','E2':2,'B2':{'formula':'E2*2'}}},{'op':'add_comment',"
         "'cell':'A2','text':'Marwick'},"
         "{'op':'add_sheet','name':'Marwick','rows':[['Marwick']]},{'op':'set_sheet','sheet':'Marwick','"
         "state':'hidden'},"
         "{'op':'set_properties','author':'Marwick'},{'op':'set_print','sheet':'Sheet1','header':'Marwick'},"
         "{'op':'set_name','name':'Marwick','refers_to':'5'},"
         "{'op':'set_validation','sheet':'Sheet1','range':'A2','list':['May','Marwick']},"
         "{'op':'add_link','sheet':'Sheet1','cell':'A2','url':'mailto:marwick@example.com'}");
    put_bytes("a.pptx", name, read_file("inner.xlsx"));
    assert_has(codes_of("a.pptx"), "data_behind_chart@slide 1 [");
    assert_json(scrub("a.pptx"), "removed/cells_behind_charts", "3");
    assert_gone("a.pptx", "Marwick");
    write_file("inner.xlsx", bytes_of(&name, "a.pptx", ".xlsx"));
    assert_json(content_of("inner.xlsx"), "sheets/0/cells/B2", "4");
    assert_json(content_of("inner.xlsx"), "sheets/0/cells/A3", "'June'");
    assert_string_equal(codes_of("a.pptx"), "");
}

TEST(a_table_behind_a_chart_keeps_no_heading_of_other_columns) {
    const char *name;
    call("office_generate", "{'path':'a.pptx','slides':[{'title':'Sales','chart':{'categories':['May','June'],'series':"
                            "[{'name':'Sum','values':[4,3]}]}}]}");
    call("office_generate", "{'path':'inner.xlsx','sheets':[{'name':'Sheet1','rows':[['Month','Sum','Marwick'],"
                            "['May',4,1],['June',3,2]]}],'ops':[{'op':'add_table','range':'A1:C3'}]}");
    bytes_of(&name, "a.pptx", ".xlsx");
    put_bytes("a.pptx", name, read_file("inner.xlsx"));
    scrub("a.pptx");
    assert_gone("a.pptx", "Marwick");
    assert_string_equal(codes_of("a.pptx"), "");
}

TEST(machines_and_servers_are_not_named) {
    make_workbook("a.xlsx", "<row r='1'><c r='A1'><v>1</v></c></row>");
    edit("a.xlsx", "{'op':'add_link','cell':'A2','url':'https://example.com/a/"
                   "b','text':'b'},{'op':'add_link','cell':'A3','url':'https://example.com/c','text':'c'}");
    patch_part("a.xlsx", "xl/worksheets/_rels/sheet1.xml.rels", "https://example.com/c",
               "file:///C:/Users/Marwick/plan.xlsx");
    add_typed_part("a.xlsx", "xl/worksheets/sheet1.xml", "rPrinter", "printerSettings",
                   "xl/printerSettings/printerSettings1.bin",
                   "application/vnd.openxmlformats-officedocument.spreadsheetml.printerSettings", "Marwick`s printer");
    add_part("a.xlsx", "xl/workbook.xml", "rCustom", "customXml", "customXml/item1.xml", "<client>Marwick</client>");
    add_part("a.xlsx", "xl/workbook.xml", "rLinks", "connections", "xl/connections.xml",
             "<connections><connection id='1' name='Marwick' type='1' refreshedVersion='6'><dbPr "
             "connection='UID=Marwick' command='x'/></connection></connections>");
    write_part("a.xlsx", "stray.xml", "<a>Marwick</a>");
    assert_json(scrub("a.xlsx"), "removed",
                "{'stray_parts':1,'printer_settings':1,'custom_xml':1,'connections':1,'paths':1}");
    assert_gone("a.xlsx", "Marwick");
    assert_has(read_part("a.xlsx", "xl/worksheets/_rels/sheet1.xml.rels"), "\"plan.xlsx\"");
    assert_has(read_part("a.xlsx", "xl/worksheets/_rels/sheet1.xml.rels"), "https://example.com/a/b");
}

TEST(a_documents_fields_and_controls_keep_their_text) {
    make_document("a.docx",
                  "<w:p><w:r><w:fldChar w:fldCharType='begin'/></w:r><w:r><w:instrText>INCLUDETEXT "
                  "&quot;C:\\\\Mar</w:instrText></w:r>"
                  "<w:r><w:instrText>wick\\\\terms.docx&quot; \\* MERGEFORMAT</w:instrText></w:r><w:r><w:fldChar "
                  "w:fldCharType='end'/></w:r>"
                  "<w:sdt><w:sdtPr><w:dataBinding w:xpath='/client' "
                  "w:storeItemID='{1}'/></w:sdtPr><w:sdtContent><w:r><w:t>Acme</w:t></w:r></w:sdtContent></w:sdt>"
                  "<w:r><w:rPr><w:vanish/></w:rPr><w:t>Marwick</w:t></w:r></w:p>");
    assert_has(codes_of("a.docx"), "hidden_text@[");
    scrub("a.docx");
    assert_gone("a.docx", "Marwick");
    assert_gone("a.docx", "dataBinding");
    assert_has(read_part("a.docx", "word/document.xml"), "terms.docx");
    assert_has(markdown_of("a.docx"), "Acme");
}

TEST(the_two_sides_can_be_kept_apart) {
    make_document("a.docx", "<w:p><w:ins w:id='1' w:author='Ida'><w:r><w:t>a</w:t></w:r></w:ins><w:ins w:id='2' "
                            "w:author='Bo'><w:r><w:t>b</w:t></w:r></w:ins></w:p>");
    call("office_edit", "{'path':'a.docx','author':'Bo','ops':[{'op':'add_comment','find':'b','text':'Why?'}]}");
    edit("a.docx", "{'op':'scrub','comments':false,'tracked_changes':false,'authors':'numbered'}");
    const char *body = read_part("a.docx", "word/document.xml");
    assert_true(strstr(body, "Author 1") && strstr(body, "Author 1") < strstr(body, "Author 2"));
    assert_has(read_part("a.docx", "word/comments.xml"), "w:author=\"Author 2\"");
}

TEST(a_photo_loses_its_place_and_keeps_its_way_up) {
    static const char photo[] = "\xFF\xD8\xFF\xE1\0\x25"
                                "Exif\0\0II*\0\x08\0\0\0\1\0\x12\1\3\0\1\0\0\0\6\0\0\0Marwick\xFF\xFE\0\x09Marwick"
                                "\xFF\xC0\0\x0B\x08\0\1\0\1\1\1\x11\0\xFF\xDA\0\2pi\xFF\0xels\xFF\xD9Marwick",
                      kept[] = "\xFF\xD8\xFF\xE1\0\x22"
                               "Exif\0\0MM\0*\0\0\0\x08\0\1\1\x12\0\3\0\0\0\1\0\6\0\0\0\0\0\0"
                               "\xFF\xC0\0\x0B\x08\0\1\0\1\1\1\x11\0\xFF\xDA\0\2pi\xFF\0xels\xFF\xD9";
    const char *name;
    make_document("a.docx", "<w:p><w:r><w:pict><v:shape><v:imagedata r:id='rPhoto'/></v:shape></w:pict></w:r></w:p>");
    add_typed_part("a.docx", "word/document.xml", "rPhoto", "image", "word/media/photo.jpeg", "image/jpeg", "");
    put_bytes("a.docx", "word/media/photo.jpeg", (Slice){photo, sizeof photo - 1});
    assert_json(scrub("a.docx"), "removed/picture_metadata", "1");
    assert_true(slice_equal(bytes_of(&name, "a.docx", "media/"), (Slice){kept, sizeof kept - 1}));
}

TEST(a_scan_loses_its_author_and_its_place) {
    /* A width, an artist and a GPS directory, which has a text. */
    static const char scan[] = "II*\0\x08\0\0\0\3\0"
                               "\0\1\3\0\1\0\0\0\1\0\0\0"
                               "\x3B\1\2\0\7\0\0\0\x44\0\0\0"
                               "\x25\x88\4\0\1\0\0\0\x32\0\0\0"
                               "\0\0\0\0\1\0"
                               "\x1C\0\2\0\7\0\0\0\x4B\0\0\0"
                               "\0\0\0\0MarwickQuillonpixels";
    char kept[sizeof scan] = "II*\0\x08\0\0\0\1\0\0\1\3\0\1\0\0\0\1";
    const char *name;
    memcpy(kept + sizeof kept - sizeof "pixels", "pixels", sizeof "pixels");
    make_document("a.docx", "<w:p><w:r><w:pict><v:shape><v:imagedata r:id='rScan'/></v:shape></w:pict></w:r></w:p>");
    add_typed_part("a.docx", "word/document.xml", "rScan", "image", "word/media/scan.tiff", "image/tiff", "");
    put_bytes("a.docx", "word/media/scan.tiff", (Slice){scan, sizeof scan - 1});
    assert_json(scrub("a.docx"), "removed/picture_metadata", "1");
    assert_true(slice_equal(bytes_of(&name, "a.docx", "media/"), (Slice){kept, sizeof kept - 1}));
}

TEST(an_object_becomes_its_picture) {
    write_png("a.png", 4, 4);
    make_document("a.docx", "<w:p><w:r><w:object><v:shape id='s' o:ole=''><v:imagedata r:id='rPicture'/></v:shape>"
                            "<o:OLEObject ProgID='Excel.Sheet.8' ShapeID='s' r:id='rObject'/></w:object></w:r></w:p>");
    add_typed_part("a.docx", "word/document.xml", "rPicture", "image", "word/media/image1.wmf", "image/x-wmf",
                   "drawing");
    add_typed_part("a.docx", "word/document.xml", "rObject", "oleObject", "word/embeddings/book.xls",
                   "application/vnd.ms-excel", "Marwick");
    assert_json(edit("a.docx", "{'op':'scrub','objects':false}"), "changes/0/not_read", "['word/embeddings/book.xls']");
    assert_json(scrub("a.docx"), "removed/objects_made_pictures", "1");
    assert_gone("a.docx", "Marwick");
    assert_has(read_part("a.docx", "word/document.xml"), "<w:pict><v:shape");
}

TEST(an_attached_file_needs_a_choice) {
    make_document("a.docx", "<w:p><w:r><w:object><v:shape id='s' o:ole=''><v:imagedata r:id='rPicture'/></v:shape>"
                            "<o:OLEObject ProgID='Package' ShapeID='s' r:id='rObject'/></w:object></w:r></w:p>");
    add_typed_part("a.docx", "word/document.xml", "rPicture", "image", "word/media/image1.wmf", "image/x-wmf", "icon");
    add_typed_part("a.docx", "word/document.xml", "rObject", "oleObject", "word/embeddings/oleObject1.bin",
                   "application/vnd.openxmlformats-officedocument.oleObject", "C:/Users/Marwick/plan.zip");
    assert_has(text_at(fails("refused", "office_edit", "{'path':'a.docx','ops':[{'op':'scrub'}]}"), "error/message"),
               "oleObject1.bin is an attached file");
    edit("a.docx", "{'op':'scrub','objects':false}");
    assert_held("a.docx", "Marwick");
    edit("a.docx", "{'op':'scrub','objects':true}");
    assert_gone("a.docx", "Marwick");
    assert_sound("a.docx");
}

TEST(what_nothing_refers_to_is_neither_sent_nor_lent) {
    call("office_generate", "{'path':'a.docx','markdown':'See[^1] [this](https://marwick.example).\\n\\n[^1]: Marwick',"
                            "'ops':[{'op':'add_comment','find':'See','text':'Marwick'}]}");
    write_part(
        "a.docx", "word/document.xml",
        "<document xmlns='http://schemas.openxmlformats.org/wordprocessingml/2006/main'><body><p/></body></document>");
    write_part("a.docx", "word/document.xml~", "Marwick");
    call("office_generate", "{'path':'b.docx','template':'a.docx','markdown':'New[^1]\\n\\n[^1]: Kept'}");
    assert_gone("b.docx", "Marwick");
    assert_held("b.docx", "Kept");
    assert_sound("b.docx");
    edit("a.docx", "{'op':'scrub','comments':false}");
    assert_gone("a.docx", "Marwick");
    assert_has(read_part("a.docx", "word/footnotes.xml"), "continuationSeparator");
}

TEST(a_second_part_of_properties_goes) {
    call("office_generate", "{'path':'a.docx','markdown':'Text','ops':[{'op':'set_properties','author':'Marwick'}]}");
    write_part("a.docx", "docProps/core0.xml", read_part("a.docx", "docProps/core.xml"));
    patch_part("a.docx", "_rels/.rels", "</Relationships>",
               "<Relationship Id='rTwin' Target='docProps/core0.xml' Type='http://schemas.openxmlformats.org/"
               "officedocument/2006/relationships/metadata/core-properties'/></Relationships>");
    call("office_generate", "{'path':'lent.docx','template':'a.docx','markdown':'New'}");
    assert_gone("lent.docx", "Marwick");
    call("office_edit", "{'path':'a.docx','out':'set.docx','ops':[{'op':'set_properties','author':'Quillon'}]}");
    assert_gone("set.docx", "Marwick");
    scrub("a.docx");
    assert_gone("a.docx", "Marwick");
}

TEST(a_name_that_nothing_uses_only_spans_hidden_cells) {
    make_payroll("a.xlsx");
    edit("a.xlsx",
         "{'op':'set_rows','sheet':'Pay','rows':'3','hidden':true},{'op':'set_name','name':'Staff','refers_to':"
         "'Pay!A1:C3'},{'op':'set_cells','sheet':'Data','cells':{'B1':{'formula':'COUNTA(staff)'}}}");
    fails("invalid_argument", "office_edit", "{'path':'a.xlsx','ops':[{'op':'scrub'}]}");
    edit("a.xlsx", "{'op':'set_cells','sheet':'Data','cells':{'B1':9}}");
    scrub("a.xlsx");
    assert_gone("a.xlsx", "Marwick");
}

TEST(what_no_show_has_is_found_and_goes) {
    call("office_generate", "{'path':'a.pptx','slides':[{'title':'One','notes':'Marwick'},{'title':'Marwick'}]}");
    edit("a.pptx", "{'op':'set_slide','slide':2,'hidden':true},{'op':'add_shape','slide':1,'text':'Marwick','x':-300,'"
                   "y':0,'width':200,'height':50},"
                   "{'op':'add_shape','slide':1,'text':'Edge','x':-100,'y':0,'width':200,'height':50}");
    assert_string_equal(codes_of("a.pptx"), "off_slide_content@slide 1 [3];notes@slide 1;hidden_slide@slide 2;");
    scrub("a.pptx");
    assert_gone("a.pptx", "Marwick");
    assert_has(markdown_of("a.pptx"), "Edge");
}

TEST(a_citation_loses_its_author_s_library) {
    make_document("a.docx",
                  "<w:p><w:fldSimple w:instr='ADDIN ZOTERO_ITEM http://zotero.org/users/886545/items/AB "
                  "http://zotero.org/users/local/Marw/items/CD'><w:r><w:t>(Lee)</w:t></w:r></w:fldSimple></w:p>");
    scrub("a.docx");
    assert_has(read_part("a.docx", "word/document.xml"), "users/0/items/AB http://zotero.org/users/local/0/items/CD");
}

TEST(a_control_loses_the_folder_of_its_file) {
    make_document("a.docx", "<w:p><w:r><w:object><w:control r:id='rPlayer'/></w:object></w:r></w:p>");
    add_part("a.docx", "word/document.xml", "rPlayer", "control", "word/activeX/activeX1.xml",
             "<ax:ocx>"
             "<ax:ocxPr ax:name='URL' ax:value='C:\\Users\\Marwick\\film.wmv'/></ax:ocx>");
    scrub("a.docx");
    assert_gone("a.docx", "Marwick");
    assert_held("a.docx", "film.wmv");
}

TEST(a_file_name_field_loses_its_folder) {
    make_document(
        "a.docx",
        "<w:p><w:r><w:fldChar w:fldCharType='begin'/></w:r><w:r><w:instrText>FILENAME "
        "\\p</w:instrText></w:r><w:r><w:fldChar "
        "w:fldCharType='separate'/></w:r><w:r><w:t>C:\\Users\\Marw</w:t></w:r><w:r><w:t>ick\\Offer.docx</w:t></"
        "w:r><w:r><w:fldChar w:fldCharType='end'/></w:r><w:r><w:t>and/or</w:t></w:r></w:p><w:p><w:fldSimple "
        "w:instr='TEMPLATE \\p'><w:r><w:t>https://host/Marwick/House.dotx</w:t></w:r></w:fldSimple></w:p>");
    scrub("a.docx");
    assert_gone("a.docx", "Marw");
    assert_lacks(read_part("a.docx", "word/document.xml"), "\\p");
    assert_has(markdown_of("a.docx"), "] Offer.docxand/or");
    assert_has(markdown_of("a.docx"), "] House.dotx");
}

int main(void) {
    const struct CMUnitTest tests[] = {CASE(a_control_loses_the_folder_of_its_file),
                                       CASE(a_citation_loses_its_author_s_library),
                                       CASE(a_file_name_field_loses_its_folder),
                                       CASE(hidden_cells_go_unless_something_reads_them),
                                       CASE(a_charts_workbook_keeps_what_the_chart_shows),
                                       CASE(a_table_behind_a_chart_keeps_no_heading_of_other_columns),
                                       CASE(machines_and_servers_are_not_named),
                                       CASE(a_documents_fields_and_controls_keep_their_text),
                                       CASE(the_two_sides_can_be_kept_apart),
                                       CASE(a_photo_loses_its_place_and_keeps_its_way_up),
                                       CASE(a_scan_loses_its_author_and_its_place),
                                       CASE(an_object_becomes_its_picture),
                                       CASE(an_attached_file_needs_a_choice),
                                       CASE(what_nothing_refers_to_is_neither_sent_nor_lent),
                                       CASE(a_second_part_of_properties_goes),
                                       CASE(a_name_that_nothing_uses_only_spans_hidden_cells),
                                       CASE(what_no_show_has_is_found_and_goes)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* What an edit removes is out of the package, a template lends only its design, and every argument has an effect. */
#include "privacy/traces.h"

TEST(removed_cells_leave_no_text) {
    static const char *const ops[] = {"'delete_sheet'",
                                      "'delete_rows','at':2",
                                      "'delete_columns','at':'B'",
                                      "'set_cells','cells':{'B2':1}",
                                      "'clear_range','range':'A2:C2'",
                                      "'move_range','range':'B3','to':'B2'"};
    for (size_t index = 0; index < COUNT(ops); index++) {
        make_payroll("a.xlsx");
        edit("a.xlsx", "{'sheet':'Pay','op':%s}", ops[index]);
        assert_gone("a.xlsx", "Quillon");
        assert_has(markdown_of("a.xlsx"), "Summary");
        if (index)
            assert_has(markdown_of("a.xlsx"), "North");
    }
}

TEST(a_text_that_moves_or_is_still_used_stays) {
    make_payroll("a.xlsx");
    const char *before = read_part("a.xlsx", "xl/sharedStrings.xml");
    edit("a.xlsx", "{'op':'set_cells','sheet':'Pay','cells':{'A2':'South'}},"
                   "{'op':'move_range','sheet':'Pay','range':'B2','to':'Data!B9'}");
    assert_string_equal(read_part("a.xlsx", "xl/sharedStrings.xml"), before);
    assert_json(content_of("a.xlsx"), "sheets/0/cells/B9", "'Quillon'");
}

static void add_pivot_cache_rows(const char *path) {
    const char *name;
    edit(path,
         "{'op':'add_pivot_table','sheet':'Data','source':'Pay!A1:C3','at':'C3','rows':['Team'],'values':['Pay']}");
    bytes_of(&name, path, "pivotCache/pivotCacheDefinition");
    edit(path,
         "{'op':'edit_xml','part':'%s','xpath':'//x:cacheField[@name=`Name`]/x:sharedItems','action':'replace',"
         "'xml':'<x:sharedItems><x:s v=`Quillon`/><x:s v=`Marwick`/></x:sharedItems>'}",
         name);
}

TEST(a_deleted_source_leaves_the_pivot_cache) {
    make_payroll("a.xlsx");
    add_pivot_cache_rows("a.xlsx");
    edit("a.xlsx", "{'op':'delete_sheet','sheet':'Pay'}");
    assert_gone("a.xlsx", "Marwick");
    assert_has(markdown_of("a.xlsx"), "North");
    assert_sound("a.xlsx");
}

TEST(a_link_keeps_no_cell_that_a_removed_formula_read) {
    make_payroll("pay.xlsx");
    edit("pay.xlsx", "{'op':'set_name','name':'Second','refers_to':'Pay!$B$3'}");
    make_workbook("a.xlsx", "");
    edit("a.xlsx", "{'op':'set_cells','cells':{'A1':{'formula':'COUNTA([pay.xlsx]Pay!A2:C3)'},"
                   "'A2':{'formula':'SUM([pay.xlsx]Pay!C2:C3)'},'A3':{'formula':'LEN([pay.xlsx]!Second)'}}}");
    assert_held("a.xlsx", "Quillon");
    assert_has(json_print(fixture.ctx, call("office_check", "{'path':'a.xlsx'}")), "data_behind_link");
    edit("a.xlsx", "{'op':'clear_range','range':'A1'}");
    assert_gone("a.xlsx", "Quillon");
    call("office_recalc", "{'path':'a.xlsx'}");
    assert_json(content_of("a.xlsx"), "sheets/0/cells/A2/value", "184020");
    assert_json(content_of("a.xlsx"), "sheets/0/cells/A3/value", "7");
    edit("a.xlsx", "{'op':'delete_rows','at':3}");
    assert_gone("a.xlsx", "Marwick");
    edit("a.xlsx", "{'op':'set_cells','cells':{'A1':{'formula':'COUNTA([1]Pay!A2:C3)'}}}");
    assert_json(content_of("a.xlsx"), "sheets/0/cells/A1/value", "6");
    assert_sound("a.xlsx");
}

static void add_rich_part(const char *kind, const char *content) {
    add_typed_part("a.xlsx", "xl/workbook.xml", kind, kind, text_format(fixture.ctx, "xl/%s.xml", kind),
                   "application/xml", content);
}

/* A1 and A2 have the first picture, and A3 has the second. */
static void make_cell_pictures(void) {
    make_workbook("a.xlsx", "<row r='1'><c r='A1' t='e' vm='1'><v>#VALUE!</v></c></row>"
                            "<row r='2'><c r='A2' t='e' vm='1'><v>#VALUE!</v></c></row>"
                            "<row r='3'><c r='A3' t='e' vm='2'><v>#VALUE!</v></c></row>");
    add_rich_part(
        "sheetMetadata",
        "<metadata xmlns='http://schemas.openxmlformats.org/spreadsheetml/2006/main' xmlns:d='urn:rich'>"
        "<metadataTypes><metadataType name='XLRICHVALUE'/></metadataTypes><futureMetadata name='XLRICHVALUE'>"
        "<bk><extLst><ext><d:rvb i='0'/></ext></extLst></bk><bk><extLst><ext><d:rvb i='1'/></ext></extLst></bk>"
        "</futureMetadata><valueMetadata><bk><rc t='1' v='0'/></bk><bk><rc t='1' v='1'/></bk></valueMetadata>"
        "</metadata>");
    add_rich_part("rdRichValue", "<rvData xmlns='urn:rich'><rv s='0'><v>0</v><v>Passport</v></rv>"
                                 "<rv s='0'><v>1</v><v>Badge</v></rv></rvData>");
    add_rich_part("rdRichValueStructure",
                  "<rvStructures xmlns='urn:rich'><s t='_localImage'>"
                  "<k n='_rvRel:LocalImageIdentifier' t='i'/><k n='Text' t='s'/></s></rvStructures>");
    add_rich_part("richValueRel",
                  "<richValueRels xmlns='urn:rich' xmlns:r='http://schemas.openxmlformats.org/officeDocument/2006/"
                  "relationships'><rel r:id='one'/><rel r:id='two'/></richValueRels>");
    add_typed_part("a.xlsx", "xl/richValueRel.xml", "one", "image", "xl/media/one.png", "image/png", "Quillon");
    add_typed_part("a.xlsx", "xl/richValueRel.xml", "two", "image", "xl/media/two.png", "image/png", "Marwick");
}

TEST(a_picture_goes_with_the_last_cell_that_has_it) {
    make_cell_pictures();
    edit("a.xlsx", "{'op':'set_cells','cells':{'A1':1}}");
    assert_held("a.xlsx", "Quillon");
    assert_held("a.xlsx", "Passport");
    edit("a.xlsx", "{'op':'delete_rows','at':2}");
    assert_gone("a.xlsx", "Quillon");
    assert_gone("a.xlsx", "Passport");
    assert_held("a.xlsx", "Marwick");
    assert_held("a.xlsx", "Badge");
    edit("a.xlsx", "{'op':'set_rows','rows':'2','hidden':true},{'op':'scrub'}");
    assert_gone("a.xlsx", "Marwick");
}

TEST(a_stored_path_to_a_workbook_is_reported) {
    make_payroll("pay.xlsx");
    call("office_generate",
         "{'path':'a.pptx','slides':[{'title':'Pay','table':{'from':{'path':'pay.xlsx','sheet':'Pay'}}}]}");
    assert_has(text_at(call("office_check", "{'path':'a.pptx'}"), "findings"), "data_link");
    edit("a.pptx", "{'op':'scrub'}");
    assert_lacks(text_at(call("office_check", "{'path':'a.pptx'}"), "findings"), "data_link");
}

static void add_summaries(const char *path) {
    edit(path,
         "{'op':'set_properties','title':'Project Marwick','company':'Marwick Ltd','custom':{'Client':'Marwick'}}");
    patch_part(path, "docProps/app.xml", "</ep:Properties>",
               "<ep:Slides>2</ep:Slides><ep:TitlesOfParts><vector "
               "xmlns='http://schemas.openxmlformats.org/officeDocument/2006/docPropsVTypes' "
               "size='1' baseType='lpstr'><lpstr>Offer to Quillon</lpstr></vector></ep:TitlesOfParts></ep:Properties>");
    write_part(path, "docProps/thumbnail.jpeg", "a picture of Quillon");
    patch_part(path, "[Content_Types].xml", "</Types>", "<Default Extension='jpeg' ContentType='image/jpeg'/></Types>");
    patch_part(path, "_rels/.rels", "</Relationships>",
               "<Relationship Id='rThumb' Target='docProps/thumbnail.jpeg' Type='http://schemas.openxmlformats.org/"
               "package/2006/relationships/metadata/thumbnail'/></Relationships>");
}

TEST(a_changed_slide_leaves_the_titles_and_the_thumbnail) {
    call("office_generate", "{'path':'a.pptx','markdown':'# Offer to Quillon\\n\\n# Terms\\n\\n- one'}");
    add_summaries("a.pptx");
    edit("a.pptx", "{'op':'replace_text','find':'one','with':'two'}");
    assert_string_equal(read_part("a.pptx", "docProps/thumbnail.jpeg"), "a picture of Quillon");
    edit("a.pptx", "{'op':'delete_slide','slide':1}");
    assert_gone("a.pptx", "Quillon");
    assert_lacks(read_part("a.pptx", "docProps/app.xml"), "Slides>2");
    assert_true(text_starts(read_part("a.pptx", "docProps/thumbnail.jpeg"), "\xFF\xD8"));
}

TEST(whoever_has_no_comment_left_is_not_listed) {
    call("office_generate", "{'path':'a.pptx','markdown':'# One\\n\\n# Two'}");
    edit("a.pptx", "{'op':'add_comment','slide':1,'text':'No','author':'Ida Thornquist'},"
                   "{'op':'add_comment','slide':2,'text':'Yes','author':'Bo Marwick'}");
    edit("a.pptx", "{'op':'delete_slide','slide':1}");
    assert_gone("a.pptx", "Thornquist");
    assert_held("a.pptx", "Marwick");
    make_workbook("a.xlsx", "");
    edit("a.xlsx", "{'op':'add_comment','cell':'A1','text':'No','author':'Ida Thornquist'},"
                   "{'op':'add_comment','cell':'A2','text':'Yes','author':'Bo Marwick'}");
    edit("a.xlsx", "{'op':'delete_rows','at':1}");
    assert_gone("a.xlsx", "Thornquist");
    assert_held("a.xlsx", "Marwick");
}

TEST(a_removed_link_leaves_no_address) {
    call("office_generate", "{'path':'a.pptx','markdown':'# One\\n\\n- see [this](https://example.com/quillon)'}");
    edit("a.pptx", "{'op':'set_text','slide':1,'shape':'body','markdown':'- see [this]()'}");
    assert_gone("a.pptx", "quillon");
    call("office_generate", "{'path':'a.docx','markdown':'See [this](https://example.com/quillon).\\n\\nEnd'}");
    edit("a.docx", "{'op':'replace_text','find':'See this.','with':''}");
    assert_gone("a.docx", "quillon");
    make_workbook("a.xlsx", "");
    edit("a.xlsx", "{'op':'add_link','cell':'A1','url':'https://example.com/quillon','text':'this'}");
    edit("a.xlsx", "{'op':'delete_rows','at':1}");
    assert_gone("a.xlsx", "quillon");
}

TEST(a_template_lends_only_its_design) {
    call("office_generate", "{'path':'old.pptx','markdown':'# Offer to Quillon'}");
    edit("old.pptx", "{'op':'add_comment','slide':1,'text':'No','author':'Ida Marwick'}");
    add_summaries("old.pptx");
    call("office_generate", "{'path':'new.pptx','template':'old.pptx','markdown':'# Offer'}");
    assert_gone("new.pptx", "Quillon");
    assert_gone("new.pptx", "Marwick");
    assert_null(read_part("new.pptx", "docProps/thumbnail.jpeg"));
    assert_sound("new.pptx");
}

TEST(a_property_that_the_new_file_shows_or_fills_stays) {
    make_document("old.docx",
                  "<w:p><w:fldSimple w:instr='DOCPROPERTY Firm'><w:r><w:t>Acme</w:t></w:r></w:fldSimple></w:p>");
    edit("old.docx", "{'op':'set_properties','title':'Lease of {{site}}','author':'Marwick',"
                     "'custom':{'Firm':'Acme','Client':'Marwick','MSIP_Label_1_Name':'Internal'}}");
    call("office_generate", "{'path':'new.docx','template':'old.docx','ops':[{'op':'fill','values':{'site':'Elm'}}]}");
    assert_json(call("office_parse", "{'path':'new.docx','view':'outline'}"), "content/properties",
                "{'title':'Lease of Elm','custom':{'Firm':'Acme','MSIP_Label_1_Name':'Internal'}}");
}

static void assert_idle(const char *name, const char *tool, const char *arguments) {
    assert_has(text_at(fails("invalid_argument", tool, "%s", arguments), "error/message"), name);
}

TEST(an_argument_with_no_effect_is_an_error) {
    make_workbook("a.xlsx", "");
    make_document("a.docx", "<w:p><w:r><w:t>One</w:t></w:r></w:p>");
    Slice before = read_file("a.xlsx");
    assert_idle("track_changes has no effect", "office_edit",
                "{'path':'a.xlsx','track_changes':true,'ops':[{'op':'set_cells','cells':{'A1':1}}]}");
    assert_idle(
        "ops[1].at has no effect", "office_edit",
        "{'path':'a.xlsx','ops':[{'op':'set_cells','cells':{'A1':1}},{'op':'set_cells','cells':{'A2':1},'at':'B2'}]}");
    assert_true(slice_equal(before, read_file("a.xlsx")));
    assert_idle("recalc", "office_edit",
                "{'path':'a.docx','recalc':true,'ops':[{'op':'replace_text','find':'One','with':'Two'}]}");
    assert_idle("csv", "office_parse", "{'path':'a.xlsx','csv':{'separator':';'},'out':'b.md'}");
    assert_idle("sheet", "office_convert", "{'path':'a.docx','to':'dotx','sheet':'Data'}");
    assert_idle("pages", "office_convert", "{'path':'a.xlsx','to':'csv','pages':1}");
    assert_idle("max_rows", "office_query", "{'path':'a.xlsx','sql':'SELECT 1','out':'b.csv','max_rows':1}");
    assert_idle("content", "work_files", "{'action':'delete','path':'a.xlsx','content':'x'}");
    assert_idle("before", "work_history", "{'path':'a.xlsx','restore':-1,'before':3}");
    assert_false(file_exists("b.md") || file_exists("a.dotx") || file_exists("a.csv") || file_exists("b.csv"));
    /* One that asks for nothing passes, and so does one that only this file gives nothing to do. */
    call("office_edit",
         "{'path':'a.docx','recalc':false,'ops':[{'op':'replace_text','find':'One','with':'Two','links':true}]}");
}

TEST(formats_wait_for_the_rows_of_a_new_sheet) {
    call("office_generate", "{'path':'a.xlsx','sheets':[{'rows':[['Share']],'formats':{'A':'0.0%%'}}],"
                            "'ops':[{'op':'set_cells','cells':{'A2':0.5}}]}");
    assert_has(markdown_of("a.xlsx"), "50.0%");
}

TEST(secrets_are_not_logged) {
    configure(quoted("{'log':{'jsonl':'%s'}}", full_path("log.jsonl")));
    make_payroll("a.xlsx");
    edit("a.xlsx", "{'op':'protect_sheet','sheet':'Pay','password':'tern-41'}");
    edit("a.xlsx", "{'op':'redact','find':['Marwick']}");
    static const char *const slips[] = {
        "{'path':'a.xlsx','password':'tern-41'}",
        "{'path':'a.xlsx','ops':{'op':'protect_sheet','password':'tern-41'}}",
        "{'path':'a.xlsx','ops':[{'op':'protect','password':'tern-41'}]}",
        "{'path':'a.xlsx','ops':[{'op':'protect_sheet','pasword':'tern-41'}]}",
        "{'path':'a.xlsx','ops':[{'op':'protect_sheet','password':'tern-41-and-far-too-long'}]}",
        "{'path':'a.xlsx','ops':[{'password':'tern-41' 'op'"};
    for (size_t index = 0; index < COUNT(slips); index++)
        fails("invalid_argument", "office_edit", "%s", slips[index]);
    const char *log = slice_copy(fixture.ctx, read_file("log.jsonl"));
    assert_has(log, "protect_sheet");
    assert_lacks(log, "tern-41");
    assert_lacks(log, "Marwick");
}

TEST(a_pivot_cache_keeps_no_bound_or_slicer_item_that_nothing_shows) {
    call("office_generate", "{'path':'a.xlsx','sheets':[{'name':'Data'},{'name':'Pay','rows':[['Name','Day','Pay','N'],"
                            "['Quillon',{'type':'date','value':'2024-03-17'},1000,1],"
                            "['Marwick',{'type':'date','value':'2025-08-21'},3417,1]]}]}");
    edit("a.xlsx",
         "{'op':'add_pivot_table','sheet':'Data','source':'Pay!A1:D3','at':'A3','values':['N'],"
         "'filters':['Name'],'rows':[{'column':'Pay','group':1000}],'columns':[{'column':'Day','group':'years'}]}");
    add_typed_part("a.xlsx", "xl/workbook.xml", "rSlicer", "slicerCache", "xl/slicerCache1.xml",
                   "application/vnd.ms-excel.slicerCache+xml",
                   "<slicerCacheDefinition xmlns='http://schemas.microsoft.com/office/spreadsheetml/2009/9/main' "
                   "name='Slicer_Name' sourceName='Name'><data><tabular><items><i x='0'/><i x='1'/></items></tabular>"
                   "</data></slicerCacheDefinition>");
    assert_held("a.xlsx", "3417");
    edit("a.xlsx", "{'op':'delete_sheet','sheet':'Pay'}");
    for (const char *const *word = (const char *[]){"3417", "03-17", "08-2", "3/17", "8/22", "Marwick", NULL}; *word;
         word++)
        assert_gone("a.xlsx", *word);
    assert_has(markdown_of("a.xlsx"), "3000");
}

int main(void) {
    const struct CMUnitTest tests[] = {CASE(removed_cells_leave_no_text),
                                       CASE(a_text_that_moves_or_is_still_used_stays),
                                       CASE(a_deleted_source_leaves_the_pivot_cache),
                                       CASE(a_link_keeps_no_cell_that_a_removed_formula_read),
                                       CASE(a_picture_goes_with_the_last_cell_that_has_it),
                                       CASE(a_stored_path_to_a_workbook_is_reported),
                                       CASE(a_changed_slide_leaves_the_titles_and_the_thumbnail),
                                       CASE(whoever_has_no_comment_left_is_not_listed),
                                       CASE(a_removed_link_leaves_no_address),
                                       CASE(a_template_lends_only_its_design),
                                       CASE(a_property_that_the_new_file_shows_or_fills_stays),
                                       CASE(an_argument_with_no_effect_is_an_error),
                                       CASE(formats_wait_for_the_rows_of_a_new_sheet),
                                       CASE(secrets_are_not_logged),
                                       CASE(a_pivot_cache_keeps_no_bound_or_slicer_item_that_nothing_shows)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

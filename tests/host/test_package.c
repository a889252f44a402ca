/* The package layer, the jail, and paging. */
#include "support/test.h"

#include <unistd.h>

static const char *repeated(const char *text, size_t count) {
    BUFFER(out, fixture.ctx);
    while (count--)
        buffer_add(&out, text);
    return buffer_keep(&out, fixture.ctx);
}

TEST(limits_name_their_setting) {
    static const char *const limits[] = {"package_entries':3", "inflated_bytes':20000", "xml_depth':3",
                                         "call_memory_bytes':400000"};
    make_document("a.docx", repeated("<w:p><w:r><w:t>text</w:t></w:r></w:p>", 3000));
    for (size_t index = 0; index < COUNT(limits); index++) {
        configure(text_format(fixture.ctx, "{'limits':{'%s}}", limits[index]));
        assert_has(text_at(fails("limit_exceeded", "office_parse", "{'path':'a.docx'}"), "error/hint"),
                   slice_copy(fixture.ctx, (Slice){limits[index], strcspn(limits[index], "'")}));
    }
    configure("{}");
    make_workbook("a.xlsx", repeated("                ", 1200000));
    assert_has(text_at(fails("limit_exceeded", "office_parse", "{'path':'a.xlsx'}"), "error/message"),
               "inflation_ratio");
}

TEST(content_decides_what_a_file_is) {
    make_workbook("a.xlsx", "");
    write_file("b.doc", read_file("a.xlsx"));
    assert_json(call("office_parse", "{'path':'b.doc'}"), "format", "'xlsx'");
    write_file("cut.xlsx", (Slice){read_file("a.xlsx").data, 500});
    fails("corrupt", "office_parse", "{'path':'cut.xlsx'}");
    patch_part("a.xlsx", "xl/worksheets/sheet1.xml", "<worksheet", "<!DOCTYPE d [<!ENTITY e 'x'>]><worksheet");
    fails("corrupt", "office_parse", "{'path':'a.xlsx'}");
    char ole[1024] = "\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1";
    write_file("c.xlsx", (Slice){ole, sizeof ole});
    fails("unsupported_format", "office_parse", "{'path':'c.xlsx'}");
    for (size_t index = 0; index < 16; index++)
        ole[512 + 2 * index] = "EncryptedPackage"[index];
    ole[512 + 64] = 34;
    ole[512 + 66] = 2;
    write_file("c.xlsx", (Slice){ole, sizeof ole});
    fails("encrypted", "office_parse", "{'path':'c.xlsx'}");
}

TEST(a_strict_package_with_odd_names_stays_so) {
    make_document("a.docx", "");
    patch_part(
        "a.docx", "_rels/.rels",
        "http://schemas.openxmlformats.org/officeDocument/2006/relationships/officeDocument' Target='word/document.xml",
        "http://purl.oclc.org/ooxml/officeDocument/relationships/officeDocument' Target='\\WORD\\d%6Fcument.xml");
    write_part("a.docx", "word/document.xml",
               "<document xmlns='http://purl.oclc.org/ooxml/wordprocessingml/main'><body><p><!--kept--><u:x "
               "xmlns:u='urn:u' u:a='1'/><r><t>old</t></r></p></body></document>");
    write_part("a.docx", "extra/blob.bin", "anything");
    edit("a.docx", "{'op':'replace_text','find':'old','with':'a\\tb'}");
    assert_has(read_part("a.docx", "word/document.xml"),
               "<p><!--kept--><u:x xmlns:u='urn:u' u:a='1'/><r><t>a</t><tab/><t>b</t></r></p>");
    assert_string_equal(read_part("a.docx", "extra/blob.bin"), "anything");
}

TEST(paths_stay_in_the_workspace) {
    assert_int_equal(symlink(fixture.home, full_path("up")) || symlink("../absent.docx", full_path("dangling.docx")),
                     0);
    const char *outside[] = {"../a.docx", "up/a.docx", "dangling.docx", "/a.docx", "x/../../a.docx"};
    for (size_t index = 0; index < COUNT(outside); index++)
        fails("outside_workspace", "office_generate", "{'path':'%s','overwrite':true}", outside[index]);
    assert_json(call("office_generate", "{'path':'/workspace/up/root/a.docx'}"), "path", "'a.docx'");
    call("office_parse", "{'path':'%s'}", full_path("a.docx"));
    fails("conflict", "office_generate", "{'path':'a.docx'}");
    assert_has(text_at(fails("not_found", "office_parse", "{'path':'a.dcox'}"), "error/hint"), "mean 'a.docx'");
}

static void add_texts(Buffer *out, const Json *value) {
    buffer_add(out, json_string(value, "text", ""));
    EACH_JSON (member, value)
        add_texts(out, member);
}

TEST(pages_join_up_to_the_whole) {
    const char *cell = text_format(fixture.ctx, "<w:tr><w:tc><w:p><w:r><w:t>%s</w:t></w:r></w:p></w:tc></w:tr>",
                                   repeated("é&quot;", 400));
    make_document("a.docx", text_format(fixture.ctx, "%s<w:tbl>%s</w:tbl>",
                                        repeated("<w:p><w:r><w:t>line</w:t></w:r></w:p>", 40), repeated(cell, 3)));
    for (int json = 0; json < 2; json++) {
        BUFFER(joined, fixture.ctx);
        BUFFER(whole, fixture.ctx);
        for (const char *cursor = ""; cursor;) {
            Json *page = call("office_parse", "{'path':'a.docx','view':'%s','max_bytes':600,'cursor':'%s'}",
                              json ? "json" : "markdown", cursor);
            assert_true(strlen(text_at(page, "content")) <= 600);
            buffer_add(&joined, json_string(page, "content", ""));
            add_texts(&joined, page);
            cursor = json_string(page, "next_cursor", NULL);
        }
        buffer_add(&whole, json ? "" : markdown_of("a.docx"));
        add_texts(&whole, json ? content_of("a.docx") : NULL);
        assert_string_equal(buffer_text(&joined), buffer_text(&whole));
    }
    const char *cursor = text_at(call("office_parse", "{'path':'a.docx','max_bytes':600}"), "next_cursor");
    edit("a.docx", "{'op':'replace_text','find':'line','with':'x'}");
    fails("conflict", "office_parse", "{'path':'a.docx','cursor':'%s'}", cursor);
}

int main(void) {
    const struct CMUnitTest tests[] = {CASE(limits_name_their_setting), CASE(content_decides_what_a_file_is),
                                       CASE(a_strict_package_with_odd_names_stays_so),
                                       CASE(paths_stay_in_the_workspace), CASE(pages_join_up_to_the_whole)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

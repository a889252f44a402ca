/* The main job, through bubblewrap and LibreOffice. */
#include "support/test.h"

TEST(an_edit_gives_true_values) {
    call("office_generate", "{'path':'a.xlsx','sheets':[{'name':'Plan','rows':[[4,{'formula':'A1*2'},{'formula':'1/"
                            "(A1-6)'},{'formula':'A1>5'},{'formula':'\\'n\\'&A1'}]]}]}");
    assert_json(content_of("a.xlsx"), "sheets/0/cells/B1/value", "8");
    const char *theme = read_part("a.xlsx", "xl/theme/theme1.xml");
    assert_json(edit("a.xlsx", "{'op':'set_cells','cells':{'A1':6}}"), "errors/0/cell", "'C1'");
    assert_json(call("office_parse", "{'path':'a.xlsx','view':'csv'}"), "content", "'6,12,#DIV/0!,TRUE,n6\\r\\n'");
    assert_string_equal(read_part("a.xlsx", "xl/theme/theme1.xml"), theme);
    assert_json(call("office_recalc", "{'path':'a.xlsx'}"), "changed", "0");
}

TEST(renders_and_converts) {
    call("office_generate", "{'path':'a.pptx','markdown':'# One\\n\\n- a\\n\\n# Two\\n\\n- b'}");
    Json *result = call("office_render", "{'path':'a.pptx','pages':'2','dpi':30}");
    assert_json(result, "pages", "2");
    assert_json(result, "images/0/height", "225");
    assert_true(slice_starts(read_file(text_at(result, "images/0/path")), "\x89PNG"));
    call("office_generate", "{'path':'a.docx','markdown':'Old words'}");
    call("work_exec", "{'file':'soffice','args':['--convert-to','doc','--outdir','old','a.docx']}");
    assert_has(markdown_of("old/a.doc"), "Old words");
    assert_json(call("office_convert", "{'path':'old/a.doc','to':'docx'}"), "out", "'old/a.docx'");
    fails("unsupported_format", "office_edit",
          "{'path':'old/a.doc','ops':[{'op':'replace_text','find':'a','with':'b'}]}");
}

TEST(a_legacy_number_that_is_none_becomes_an_error) {
    double stored = 0.1234567891;
    call("office_generate", "{'path':'a.xlsx','sheets':[{'name':'Plan','rows':[[7,0.1234567891]]}]}");
    call("office_convert", "{'path':'a.xlsx','to':'xls','out':'b.xls'}");
    Slice bytes = read_file("b.xls");
    void *number = memmem(bytes.data, bytes.size, &stored, sizeof stored);
    assert_non_null(number);
    memcpy(number, &(uint64_t){0x7FF8000000000000}, sizeof stored);
    write_file("b.xls", bytes);
    assert_has(text_at(call("office_convert", "{'path':'b.xls','to':'xlsx'}"), "warnings"), "from B1");
    assert_has(read_part("b.xlsx", "xl/worksheets/sheet1.xml"), "t=\"e\"><v>#NUM!</v>");
}

static bool file_has(const char *path, const char *text) {
    Slice bytes = read_file(path);
    return memmem(bytes.data, bytes.size, text, strlen(text));
}

TEST(a_pdf_has_tags_and_no_comments_fields_or_sandbox_paths) {
    static const char *const formats[] = {"pdf", "pdfa"};
    call("office_generate", "{'path':'a.docx','markdown':'See [the plan](plan.docx).\\n\\nSigned'}");
    edit("a.docx", "{'op':'add_comment','find':'See','text':'Private'}");
    patch_part(
        "a.docx", "word/document.xml", "</w:p>",
        "<w:sdt><w:sdtPr><w:text/></w:sdtPr><w:sdtContent><w:r><w:t>Typed</w:t></w:r></w:sdtContent></w:sdt></w:p>");
    for (size_t index = 0; index < COUNT(formats); index++) {
        call("office_convert", "{'path':'a.docx','to':'%s','out':'a.pdf','overwrite':true}", formats[index]);
        assert_has(text_at(call("work_exec", "{'file':'pdfinfo','args':['a.pdf']}"), "stdout"), "Tagged:          yes");
        assert_true(file_has("a.pdf", "(plan.docx)"));
        assert_false(file_has("a.pdf", "/Popup") || file_has("a.pdf", "/Widget") || file_has("a.pdf", "/workspace"));
    }
}

/* At this size the pixels fill several of the encoder's blocks, and a row is no multiple of four bytes. */
TEST(a_picture_holds_popplers_pixels) {
    call("office_generate", "{'path':'a.docx','markdown':'# One\\n\\n|a|b|\\n|-|-|\\n|1|2|'}");
    call("office_convert", "{'path':'a.docx','to':'pdf'}");
    call("work_exec", "{'file':'pdftoppm','args':['-r','101','-singlefile','a.pdf','theirs']}");
    call("office_render", "{'path':'a.pdf','dpi':101,'out_dir':'.'}");
    Json *result =
        call("work_exec", "{'file':'python3','args':['-c','from PIL import Image; Image.open(`a.pdf-1.png`).verify(); "
                          "a, b = Image.open(`a.pdf-1.png`), Image.open(`theirs.ppm`); "
                          "print(a.size == b.size and a.tobytes() == b.tobytes())']}");
    assert_json(result, "stdout", "'True\\n'");
}

TEST(the_sandbox_is_what_it_attests) {
    assert_lacks(text_at(call("work_info", "{}"), "capabilities"), "false");
    Json *result = call("work_exec",
                        "{'file':'python3','args':['-c','import os, socket; print(os.getuid(), socket.if_nameindex(), "
                        "os.path.exists(`%s`), os.environ[`A`])'],'env':{'A':'$B c'}}",
                        fixture.home);
    assert_json(result, "stdout", "'65532 [(1, `lo`)] False $B c\\n'");
    fails("not_found", "work_exec", "{'file':'no-such-program'}");
    fails("timeout", "work_exec", "{'file':'sleep','args':['60'],'timeout_s':0.3}");
    assert_json(fails("command_failed", "work_exec", "{'file':'false'}"), "exit_code", "1");
}

int main(void) {
    const struct CMUnitTest tests[] = {REAL_CASE(an_edit_gives_true_values),
                                       REAL_CASE(renders_and_converts),
                                       REAL_CASE(a_pdf_has_tags_and_no_comments_fields_or_sandbox_paths),
                                       REAL_CASE(a_legacy_number_that_is_none_becomes_an_error),
                                       REAL_CASE(a_picture_holds_popplers_pixels),
                                       REAL_CASE(the_sandbox_is_what_it_attests)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

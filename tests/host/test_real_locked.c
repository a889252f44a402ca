/* Files that have a password. */
#include "base/file.h"
#include "support/test.h"

#include <ftw.h>

#define PASSWORD "'password':'pä 密码'"

static void assert_locked(const char *path) {
    fails("encrypted", "office_parse", "{'path':'%s'}", path);
}

static const char *opened(const char *path) {
    return text_at(call("office_parse", "{'path':'%s'," PASSWORD "}", path), "content");
}

static int is_telling(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status;
    (void)place;
    BUFFER(bytes, fixture.ctx);
    AUTO_CLOSE int file = kind == FTW_F ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (file < 0 || file_read_all(&bytes, fixture.ctx, file))
        return 0;
    for (const char *const *sign = (const char *[]){"[Content_Types].xml", "%PDF-", "Quillon", "密码", NULL}; *sign;
         sign++)
        if (slice_contains(buffer_slice(&bytes), *sign))
            return 1;
    return 0;
}

static bool state_has_plain_copy(void) {
    return nftw(text_format(fixture.ctx, "%s/state", fixture.home), is_telling, 16, FTW_PHYS);
}

TEST(each_format_is_locked_read_and_unlocked) {
    make_workbook("a.xlsx", "<row><c t='inlineStr'><is><t>Quillon</t></is></c></row>");
    make_document("a.docx", "<w:p><w:r><w:t>Quillon</w:t></w:r></w:p>");
    call("office_generate", "{'path':'a.pptx','markdown':'# Quillon'}");
    for (const char *const *path = (const char *[]){"a.xlsx", "a.docx", "a.pptx", NULL}; *path; path++) {
        assert_json(call("office_edit", "{'path':'%s','new_password':'pä 密码'}", *path), "locked", "true");
        assert_locked(*path);
        fails("encrypted", "office_parse", "{'path':'%s','password':'Pä 密码'}", *path);
        assert_has(opened(*path), "Quillon");
        call("text_analyze", "{'path':'%s'," PASSWORD "}", *path);
        call("office_edit", "{'path':'%s'," PASSWORD ",'new_password':''}", *path);
        assert_has(markdown_of(*path), "Quillon");
    }
}

TEST(an_edit_stays_locked_and_is_undone) {
    call("office_generate", "{'path':'a.docx','markdown':'Quillon one'," PASSWORD "}");
    call("office_edit", "{'path':'a.docx'," PASSWORD ",'ops':[{'op':'replace_text','find':'one','with':'two'}]}");
    assert_locked("a.docx");
    assert_json(call("office_diff", "{'before':'a.docx'," PASSWORD "}"), "changes/0/after", "'Quillon two'");
    call("office_render", "{'path':'a.docx'," PASSWORD "}");
    call("office_check", "{'path':'a.docx'," PASSWORD "}");
    assert_int_equal(run_program("", (const char *[]){"undo", "a.docx", NULL}).status, 0);
    assert_locked("a.docx");
    assert_has(opened("a.docx"), "Quillon one");
    assert_false(state_has_plain_copy());
}

TEST(locking_leaves_no_plain_copy) {
    call("office_generate", "{'path':'a.docx','markdown':'Quillon one'}");
    edit("a.docx", "{'op':'replace_text','find':'one','with':'two'}");
    call("office_render", "{'path':'a.docx'}");
    call("work_exec", "{'file':'true'}");
    assert_true(state_has_plain_copy());
    call("office_edit", "{'path':'a.docx','new_password':'pä 密码'}");
    assert_false(state_has_plain_copy());
    call("office_generate", "{'path':'b.docx','markdown':'Quillon'}");
    call("office_convert", "{'path':'b.docx','to':'docx','out':'b.docx','overwrite':true,'new_password':'x'}");
    assert_false(state_has_plain_copy());
}

TEST(what_is_made_of_a_locked_file_is_locked_where_it_can_be) {
    call("office_generate", "{'path':'a.xlsx','sheets':[{'name':'S','rows':[['Quillon'],[4]]}]," PASSWORD "}");
    call("office_query", "{'path':'a.xlsx','sql':'SELECT * FROM S','into':{'path':'b.xlsx','sheet':'T'}," PASSWORD "}");
    call("office_recalc", "{'path':'a.xlsx','out':'c.xlsx'," PASSWORD "}");
    call("office_convert", "{'path':'a.xlsx','to':'pdf'," PASSWORD "}");
    call("office_convert", "{'path':'a.pdf','to':'docx'," PASSWORD "}");
    for (const char *const *path = (const char *[]){"b.xlsx", "c.xlsx", "a.pdf", "a.docx", NULL}; *path; path++) {
        assert_locked(*path);
        assert_has(opened(*path), "Quillon");
    }
    fails("encrypted", "office_parse", "{'path':'a.pdf','password':'no'}");
    assert_false(state_has_plain_copy());
    assert_json(call("office_convert", "{'path':'a.xlsx','to':'csv'," PASSWORD "}"), "locked", "false");
    fails("invalid_argument", "office_convert", "{'path':'a.xlsx','to':'ods','new_password':'x'," PASSWORD "}");
}

TEST(bad_input_is_refused) {
    call("office_generate", "{'path':'a.docx','markdown':'Quillon'," PASSWORD "}");
    fails("invalid_argument", "office_edit", "{'path':'a.docx'," PASSWORD ",'new_password':'%0256d'}", 0);
    Slice bytes = read_file("a.docx");
    write_file("cut.docx", (Slice){bytes.data, bytes.size - 1501});
    fails("corrupt", "office_parse", "{'path':'cut.docx'," PASSWORD "}");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        REAL_CASE(each_format_is_locked_read_and_unlocked),
        REAL_CASE(an_edit_stays_locked_and_is_undone),
        REAL_CASE(locking_leaves_no_plain_copy),
        REAL_CASE(what_is_made_of_a_locked_file_is_locked_where_it_can_be),
        REAL_CASE(bad_input_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

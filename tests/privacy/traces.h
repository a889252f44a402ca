/* Looking for a word in all the bytes of a file, as whoever receives it could. */
#pragma once

#include "base/file.h"
#include "base/unicode.h"
#include "opc/package.h"
#include "support/test.h"

static inline void add_holders(Buffer *out, Slice file, const char *word) {
    Package *package;
    assert_int_equal(package_open_bytes(&package, fixture.ctx, file), 0);
    EACH (part, &package->parts) {
        BUFFER(bytes, fixture.ctx);
        BUFFER(words, fixture.ctx);
        assert_int_equal(part_read(&bytes, *part), 0);
        if (slice_starts(buffer_slice(&bytes), "PK")) {
            add_holders(out, buffer_slice(&bytes), word);
            continue;
        }
        for (Slice rest = buffer_slice(&bytes), piece;
             slice_split(&piece, &rest, '>') && slice_split(&piece, &rest, '<');)
            buffer_append(&words, piece);
        if (unicode_find_caseless(buffer_slice(&bytes), slice_of(word)).data ||
            unicode_find_caseless(buffer_slice(&words), slice_of(word)).data || strcasestr((*part)->name, word))
            buffer_format(out, "%s ", (*part)->name);
    }
}

/* The parts, of nested packages too, that have it in any letter case, in their markup or across it. */
static inline const char *holders_of(const char *path, const char *word) {
    BUFFER(names, fixture.ctx);
    add_holders(&names, read_file(path), word);
    return buffer_keep(&names, fixture.ctx);
}

#define assert_gone(path, word) assert_string_equal(holders_of(path, word), "")
#define assert_held(path, word) assert_string_not_equal(holders_of(path, word), "")

static inline void assert_sound(const char *path) {
    EACH_JSON (finding, at(call("office_check", "{'path':'%s','visual':false}", path), "findings"))
        if (text_equal(text_at(finding, "severity"), "error"))
            fail_msg("%s", json_print(fixture.ctx, finding));
}

static inline void add_typed_part(const char *path, const char *owner, const char *id, const char *kind,
                                  const char *name, const char *type, const char *content) {
    add_part(path, owner, id, kind, name, "<a/>");
    write_part(path, name, content);
    patch_part(path, "[Content_Types].xml", "</Types>",
               text_format(fixture.ctx, "<Override PartName='/%s' ContentType='%s'/></Types>", name, type));
}

/* Sets a part to bytes that may hold anything. */
static inline void put_bytes(const char *path, const char *name, Slice bytes) {
    Package *package;
    BUFFER(saved, fixture.ctx);
    int file;
    assert_int_equal(package_open_bytes(&package, fixture.ctx, read_file(path)), 0);
    assert_int_equal(part_set_bytes(package_find(package, name), bytes), 0);
    assert_int_equal(package_save_temporary(&file, package), 0);
    assert_int_equal(file_read_all(&saved, fixture.ctx, file), 0);
    write_file(path, buffer_slice(&saved));
}

/* The name and the bytes of the last part whose name has this in it. */
static inline Slice bytes_of(const char **name, const char *path, const char *piece) {
    Package *package;
    BUFFER(bytes, fixture.ctx);
    *name = "";
    assert_int_equal(package_open_bytes(&package, fixture.ctx, read_file(path)), 0);
    EACH (part, &package->parts) {
        if (!strstr((*part)->name, piece))
            continue;
        bytes.size = 0;
        *name = (*part)->name;
        assert_int_equal(part_read(&bytes, *part), 0);
    }
    return slice_keep(fixture.ctx, buffer_slice(&bytes));
}

/* "Data" has a heading, and "Pay" a row for Quillon and one for Marwick. Its texts are shared strings, as Excel's are.
 */
static inline void make_payroll(const char *path) {
    call("office_generate", "{'path':'%s','overwrite':true,'sheets':[{'name':'Data'},{'name':'Pay'}]}", path);
    add_typed_part(path, "xl/workbook.xml", "rStrings", "sharedStrings", "xl/sharedStrings.xml",
                   "application/vnd.openxmlformats-officedocument.spreadsheetml.sharedStrings+xml",
                   "<sst xmlns='http://schemas.openxmlformats.org/spreadsheetml/2006/main'><si><t>Summary</t></si>"
                   "<si><t>Team</t></si><si><t>Name</t></si><si><t>Pay</t></si><si><t>North</t></si>"
                   "<si><r><t>Quil</t></r><r><rPr><b/></rPr><t>lon</t></r></si><si><t>Marwick</t></si></sst>");
    static const char *const rows[] = {
        "<row r='1'><c r='A1' t='s'><v>0</v></c></row>",
        "<row r='1'><c r='A1' t='s'><v>1</v></c><c r='B1' t='s'><v>2</v></c><c r='C1' t='s'><v>3</v></c></row>"
        "<row r='2'><c r='A2' t='s'><v>4</v></c><c r='B2' t='s'><v>5</v></c><c r='C2'><v>184000</v></c></row>"
        "<row r='3'><c r='A3' t='s'><v>4</v></c><c r='B3' t='s'><v>6</v></c><c r='C3'><v>20</v></c></row>"};
    for (size_t index = 0; index < COUNT(rows); index++)
        write_part(path, text_format(fixture.ctx, "xl/worksheets/sheet%zu.xml", index + 1),
                   text_format(fixture.ctx,
                               "<worksheet xmlns='http://schemas.openxmlformats.org/spreadsheetml/2006/main'>"
                               "<sheetData>%s</sheetData></worksheet>",
                               rows[index]));
}

/* Files for the tests, read and changed with libzip alone. */
#include "base/file.h"
#include "opc/namespaces.h"
#include "support/test.h"

#include <limits.h>
#include <png.h>
#include <sched.h>
#include <sys/mount.h>
#include <zip.h>

const char *full_path(const char *path) {
    return text_format(fixture.ctx, "%s/%s", fixture.options.root, path);
}

void write_file(const char *path, Slice bytes) {
    assert_true(folder_make_all(path_folder(fixture.ctx, full_path(path)), 0755));
    AUTO_CLOSE int file = open(full_path(path), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0644);
    assert_true(file_write_all(file, bytes));
}

Slice read_file(const char *path) {
    BUFFER(bytes, fixture.ctx);
    assert_true(file_read_path(&bytes, AT_FDCWD, full_path(path)));
    return slice_keep(fixture.ctx, buffer_slice(&bytes));
}

bool file_exists(const char *path) {
    struct stat status;
    return !lstat(full_path(path), &status);
}

static struct stat status_of(const char *path) {
    struct stat status;
    assert_int_equal(lstat(full_path(path), &status), 0);
    return status;
}

unsigned mode_of(const char *path) {
    return status_of(path).st_mode & ALLPERMS;
}

void set_mode(const char *path, unsigned mode) {
    assert_int_equal(chmod(full_path(path), mode), 0);
}

int64_t time_of(const char *path) {
    return status_of(path).st_mtim.tv_sec;
}

void set_time(const char *path, int64_t seconds) {
    const struct timespec times[] = {{seconds, 0}, {seconds, 0}};
    assert_int_equal(utimensat(AT_FDCWD, full_path(path), times, AT_SYMLINK_NOFOLLOW), 0);
}

void make_link(const char *path, const char *target) {
    assert_int_equal(symlink(target, full_path(path)), 0);
}

const char *link_target(const char *path) {
    char target[PATH_MAX];
    ssize_t size = readlink(full_path(path), target, sizeof target);
    return slice_copy(fixture.ctx, (Slice){target, (size_t)MAX(size, 0)});
}

static bool write_setting(const char *path, const char *text) {
    AUTO_CLOSE int file = open(path, O_WRONLY | O_CLOEXEC);
    return file_write_all(file, slice_of(text));
}

bool mount_small_disk(const char *folder) {
    const char *user = quoted("%1$u %1$u 1", getuid()), *group = quoted("%1$u %1$u 1", getgid());
    return !unshare(CLONE_NEWUSER | CLONE_NEWNS) && write_setting("/proc/self/setgroups", "deny") &&
           write_setting("/proc/self/uid_map", user) && write_setting("/proc/self/gid_map", group) &&
           !mount("tmpfs", folder, "tmpfs", 0, "size=1m");
}

void write_png(const char *path, uint32_t width, uint32_t height) {
    png_image image = {.version = PNG_IMAGE_VERSION, .width = width, .height = height, .format = PNG_FORMAT_GRAY};
    assert_true(png_image_write_to_file(&image, full_path(path), 0, NEW_ARRAY(fixture.ctx, char, (size_t)width *height),
                                        0, NULL));
}

const char *read_part(const char *path, const char *name) {
    zip_t *archive = zip_open(full_path(path), ZIP_RDONLY | ZIP_CHECKCONS, NULL);
    assert_non_null(archive);
    zip_stat_t status;
    char *text = zip_stat(archive, name, 0, &status) ? NULL : NEW_ARRAY(fixture.ctx, char, status.size + 1);
    if (text) {
        zip_file_t *entry = zip_fopen(archive, name, 0);
        assert_int_equal(zip_fread(entry, text, status.size + 1), status.size);
        assert_int_equal(zip_fclose(entry), 0);
    }
    zip_discard(archive);
    return text;
}

static void store_part(const char *path, const char *name, const char *text) {
    zip_t *archive = zip_open(full_path(path), ZIP_CREATE, NULL);
    assert_non_null(archive);
    if (text)
        assert_true(zip_file_add(archive, name, zip_source_buffer(archive, text, strlen(text), 0), ZIP_FL_OVERWRITE) >=
                    0);
    else
        assert_int_equal(zip_delete(archive, (zip_uint64_t)zip_name_locate(archive, name, 0)), 0);
    assert_int_equal(zip_close(archive), 0);
}

void write_part(const char *path, const char *name, const char *xml) {
    store_part(path, name, xml ? quoted("%s", xml) : NULL);
}

void patch_part(const char *path, const char *name, const char *old, const char *new) {
    const char *text = read_part(path, name);
    assert_has(text, old);
    const char *found = strstr(text, quoted("%s", old));
    store_part(path, name,
               text_format(fixture.ctx, "%.*s%s%s", (int)(found - text), text, quoted("%s", new), found + strlen(old)));
}

/* Declares every prefix on the first element, and SpreadsheetML as the default if that has none. */
static const char *declared(const char *xml) {
    BUFFER(text, fixture.ctx);
    size_t name_end = strcspn(xml, " />");
    buffer_append(&text, (Slice){xml, name_end});
    if (!memchr(xml, ':', name_end))
        buffer_format(&text, " xmlns='%s'", namespace_by_prefix(slice_of("x"))->transitional);
    for (const Namespace *known = namespaces; known->prefix; known++)
        if (strstr(xml, text_format(fixture.ctx, "%s:", known->prefix)) && !text_equal(known->prefix, "xml"))
            buffer_format(&text, " xmlns:%s='%s'", known->prefix, known->transitional);
    buffer_add(&text, xml + name_end);
    return buffer_keep(&text, fixture.ctx);
}

void add_part(const char *path, const char *owner, const char *id, const char *kind, const char *name,
              const char *xml) {
    Context *ctx = fixture.ctx;
    const char *list = text_format(ctx, "%s/_rels/%s.rels", path_folder(ctx, owner), text_after_last(owner, '/'));
    if (!read_part(path, list))
        write_part(
            path, list,
            "<Relationships xmlns='http://schemas.openxmlformats.org/package/2006/relationships'></Relationships>");
    patch_part(path, list, "</Relationships>",
               text_format(ctx, "<Relationship Id='%s' Type='%s/%s' Target='/%s'/></Relationships>", id,
                           namespace_by_prefix(slice_of("r"))->transitional, kind, name));
    write_part(path, name, declared(xml));
}

void make_workbook(const char *path, const char *rows) {
    call("office_generate", "{'path':'%s','sheets':[{'name':'Data'}],'overwrite':true}", path);
    write_part(path, "xl/worksheets/sheet1.xml",
               declared(text_format(fixture.ctx, "<worksheet><sheetData>%s</sheetData></worksheet>", rows)));
}

const char *with_fields(const char *sketch) {
    BUFFER(xml, fixture.ctx);
    unsigned in_code = 0; /* A bit for each open field. */
    for (size_t size; *sketch; sketch += size) {
        size = *sketch == '<' ? strcspn(sketch, ">") + 1 : MAX(strcspn(sketch, "<{|}^"), 1);
        const char *mark = *sketch == '{'   ? "begin"
                           : *sketch == '|' ? "separate"
                                            : "end",
                   *name = in_code ? "w:instrText" : "w:t";
        if (*sketch == '<') {
            buffer_format(&xml, "%.*s", (int)size, sketch);
        } else if (strchr("{|}", *sketch)) {
            buffer_format(&xml, "<w:r><w:fldChar w:fldCharType='%s'/></w:r>", mark);
            in_code = *sketch == '{' ? in_code << 1 | 1 : *sketch == '|' ? in_code & ~1U : in_code >> 1;
        } else if (*sketch != '^') {
            buffer_format(&xml, "<w:r><%s xml:space='preserve'>%.*s</%s></w:r>", name, (int)size, sketch, name);
        }
    }
    return buffer_keep(&xml, fixture.ctx);
}

void make_document(const char *path, const char *body) {
    call("office_generate", "{'path':'%s','overwrite':true}", path);
    write_part(path, "word/document.xml",
               declared(text_format(fixture.ctx, "<w:document><w:body>%s</w:body></w:document>", body)));
}

void make_deck(const char *path, const char *shapes) {
    call("office_generate", "{'path':'%s','markdown':'# Title\\n\\n- point','overwrite':true}", path);
    write_part(path, "ppt/slides/slide1.xml",
               declared(text_format(
                   fixture.ctx,
                   "<p:sld><p:cSld><p:spTree><p:nvGrpSpPr><p:cNvPr id='1' "
                   "name=''/><p:cNvGrpSpPr/><p:nvPr/></p:nvGrpSpPr><p:grpSpPr/>%s</p:spTree></p:cSld></p:sld>",
                   shapes)));
}

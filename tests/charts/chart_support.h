/* What the tests of charts and data links share. */
#pragma once

#include "opc/package.h"
#include "pptx/deck_support.h"

#define CHART "ppt/charts/chart1.xml"

/* A workbook with one sheet, D. */
static inline void book(const char *path, const char *rows, const char *ops) {
    call("office_generate", "{'path':'%s','overwrite':true,'sheets':[{'name':'D','header':0,'rows':%s}],'ops':[%s]}",
         path, rows, ops);
}

static inline Json *first_chart(void) {
    EACH_JSON (shape, at(content_of("a.pptx"), "slides/0/shapes"))
        if (json_get(shape, "chart"))
            return json_get(shape, "chart");
    return NULL;
}

/* Writes the workbook of a.pptx's chart to inner.xlsx. */
static inline void take_workbook(void) {
    Package *package;
    Part *part;
    BUFFER(bytes, fixture.ctx);
    assert_int_equal(package_open_bytes(&package, fixture.ctx, read_file("a.pptx")), 0);
    assert_int_equal(part_related(&part, package_find(package, CHART), "package"), 0);
    assert_int_equal(part_read(&bytes, part), 0);
    write_file("inner.xlsx", buffer_slice(&bytes));
}

/* The text of all the XML parts of a file. */
static inline const char *all_parts(const char *path) {
    Package *package;
    BUFFER(all, fixture.ctx);
    assert_int_equal(package_open_bytes(&package, fixture.ctx, read_file(path)), 0);
    EACH (part, &package->parts)
        if (text_ends((*part)->name, ".xml"))
            assert_int_equal(part_read(&all, *part), 0);
    return buffer_keep(&all, fixture.ctx);
}

/* From the first `start` in a text up to the `end` after it. */
static inline const char *between(const char *text, const char *start, const char *end) {
    assert_has(text, start);
    text = strstr(text, start);
    assert_has(text, end);
    return slice_copy(fixture.ctx, slice_between(text, strstr(text, end)));
}

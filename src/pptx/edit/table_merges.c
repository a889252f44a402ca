/* A merge that goes on over the end of a slide starts anew on the next, with its text repeated. The repeated cells have
 * an id by which they are joined again when the table's pieces are put together. */
#include "pptx/edit/content.h"

#define REPEATED "continued-"

void slide_cell_mark_repeated(Context *ctx, XmlNode *cell, size_t column) {
    xml_set(ctx, cell, "id", text_format(ctx, REPEATED "%zu", column + 1));
}

/* The nearest cell above a row that is not merged upwards, and how far above it is. */
static XmlNode *head_above(int64_t *distance, const XmlNode *row, size_t column) {
    *distance = 0;
    while ((row = xml_previous(row, "a:tr"))) {
        XmlNode *cell = xml_child(row, "a:tc");
        for (size_t index = 0; index < column; index++)
            cell = xml_next(cell, "a:tc");
        ++*distance;
        if (!xml_boolean(cell, "vMerge", false))
            return cell;
    }
    return NULL;
}

static void set_height(Context *ctx, XmlNode *cell, int64_t rows) {
    xml_set(ctx, cell, "rowSpan", rows > 1 ? text_format(ctx, "%" PRId64, rows) : NULL);
}

static int64_t height_of(const XmlNode *cell) {
    return MAX(MIN(xml_integer(cell, "rowSpan", 1), INT32_MAX), 1);
}

void slide_row_split_merges(Context *ctx, XmlNode *row) {
    size_t column = 0;
    for (XmlNode *cell = xml_child(row, "a:tc"); cell; cell = xml_next(cell, "a:tc"), column++) {
        int64_t distance;
        XmlNode *head = xml_boolean(cell, "vMerge", false) ? head_above(&distance, row, column) : NULL;
        XmlNode *copy = head ? xml_insert_before(cell, xml_copy(ctx, head)) : NULL;
        if (!copy)
            continue;
        xml_remove(cell);
        cell = copy;
        set_height(ctx, cell, height_of(head) - distance);
        set_height(ctx, head, distance);
        slide_cell_mark_repeated(ctx, cell, column);
    }
}

void slide_row_join_merges(Context *ctx, XmlNode *row) {
    size_t column = 0;
    bool joins = false;
    for (XmlNode *cell = xml_child(row, "a:tc"); cell; cell = xml_next(cell, "a:tc"), column++) {
        int64_t distance;
        bool is_repeated = text_starts(text_or(xml_get(cell, "id"), ""), REPEATED);
        XmlNode *head = is_repeated ? head_above(&distance, row, column) : NULL;
        /* A cell that was given other words is one of its own. */
        if (!xml_boolean(cell, "hMerge", false))
            joins = head && text_equal(drawing_text(ctx, head), drawing_text(ctx, cell));
        if (is_repeated)
            xml_set(ctx, cell, "id", NULL);
        if (!head || !joins)
            continue;
        set_height(ctx, head, distance + height_of(cell));
        set_height(ctx, cell, 1);
        xml_set(ctx, cell, "vMerge", "1");
        XmlNode *paragraph = xml_child(text_body(cell), "a:p");
        xml_remove_children(paragraph, "a:r a:br a:fld");
        while (xml_next(paragraph, "a:p"))
            xml_remove(xml_next(paragraph, "a:p"));
    }
}

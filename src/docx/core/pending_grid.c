/* A table's grid while some of its cells are marked as deleted. Readers draw those cells too, so the stored grid has
 * columns for them, beside the columns that the table will have. */
#include "docx/core/address.h"
#include "docx/core/track.h"

typedef struct Widths {
    const XmlNode *guide; /* The widest row as it is drawn. */
    size_t drawn, accepted;
} Widths;

size_t cell_span(const XmlNode *cell) {
    int64_t span = xml_integer(xml_at(cell, "w:tcPr/w:gridSpan"), "w:val", 1);
    return (size_t)MIN(MAX(span, 1), MOST_GRID_COLUMNS);
}

static bool is_deleted(const XmlNode *cell) {
    return xml_at(cell, "w:tcPr/w:cellDel");
}

/* The row of a table or the cell of a row that follows `node`, whether or not a control is around it. */
static XmlNode *next_part(const XmlNode *owner, const XmlNode *node, const char *name) {
    while (owner && node) {
        bool enters = node == owner || xml_is_any(node, "w:sdt w:sdtContent w:customXml");
        XmlNode *next = enters ? xml_child(node, NULL) : NULL;
        for (; !next && node != owner; node = node->parent)
            next = xml_next(node, NULL);
        if (xml_is(next, name))
            return next;
        node = next;
    }
    return NULL;
}

// NOLINTBEGIN(bugprone-macro-parentheses): `node` is being declared.
#define EACH_GRID_PART(node, owner, name) \
    for (XmlNode *node = next_part(owner, owner, name); node; node = next_part(owner, node, name))
// NOLINTEND(bugprone-macro-parentheses)

static Widths measure(const XmlNode *table) {
    Widths widths = {0};
    EACH_GRID_PART (row, table, "w:tr") {
        size_t drawn = row_skipped_columns(row, "w:gridBefore") + row_skipped_columns(row, "w:gridAfter"), gone = 0;
        EACH_GRID_PART (cell, row, "w:tc") {
            drawn += cell_span(cell);
            gone += is_deleted(cell) ? cell_span(cell) : 0;
        }
        if (!xml_at(row, "w:trPr/w:del"))
            widths.accepted = MAX(widths.accepted, drawn - gone);
        if (gone && drawn > widths.drawn) {
            widths.drawn = drawn;
            widths.guide = row;
        }
    }
    return widths;
}

static XmlNode *first_column(const XmlNode *grid, const XmlNode *row) {
    XmlNode *column = xml_child(grid, "w:gridCol");
    for (size_t skipped = row_skipped_columns(row, "w:gridBefore"); skipped; skipped--)
        column = xml_next(column, "w:gridCol");
    return column;
}

void grid_add_deleted(Context *ctx, XmlNode *table) {
    enum { USUAL_WIDTH = 1200 };
    XmlNode *grid = xml_child(table, "w:tblGrid");
    Widths widths = measure(table);
    size_t count = xml_count(grid, "w:gridCol");
    XmlNode *column = first_column(grid, widths.guide);
    EACH_GRID_PART (cell, count ? widths.guide : NULL, "w:tc") {
        const XmlNode *width = xml_at(cell, "w:tcPr/w:tcW");
        for (size_t span = cell_span(cell), left = span; left; left--) {
            if (!is_deleted(cell) || count >= widths.drawn) {
                column = xml_next(column, "w:gridCol");
                continue;
            }
            XmlNode *added = xml_new(ctx, "w:gridCol");
            xml_set_integer(ctx, added, "w:w",
                            text_equal(xml_get(width, "w:type"), "dxa") ? word_twips(width, "w:w", 0) / (int64_t)span
                                                                        : USUAL_WIDTH);
            column ? xml_insert_before(column, added) : xml_place(grid, added);
            count++;
        }
    }
}

bool grid_remove_deleted(XmlNode *table) {
    XmlNode *grid = xml_child(table, "w:tblGrid");
    Widths widths = measure(table);
    size_t count = xml_count(grid, "w:gridCol");
    XmlNode *column = first_column(grid, widths.guide);
    EACH_GRID_PART (cell, widths.guide, "w:tc") {
        for (size_t left = cell_span(cell); left && column; left--) {
            XmlNode *next = xml_next(column, "w:gridCol");
            if (is_deleted(cell) && count > MAX(widths.accepted, 1)) {
                xml_remove(column);
                count--;
            }
            column = next;
        }
    }
    return widths.guide;
}

/* After a section has been given less room: what was on its page stays on it. */
#include "docx/assemble/sections.h"
#include "docx/edit/grid.h"

#include <math.h>
#include <stdlib.h>

/* In twips. */
enum { EMU_PER_TWIP = 635, SLACK = 20, CELL_PADDING = 216, LEAST_ROOM = 360, MOST_STOPS = 64 };

typedef struct Span {
    double room;
    double margin; /* How far a thing may reach beyond that, and still be seen. */
} Span;

typedef struct Change {
    Span old, now;
} Change;

typedef struct Refit {
    DocumentEditor *editor;
    Change across, down;
} Refit;

/* The size for a thing that starts at `indent`. One that reached into the margin may go on doing so, and one that was
 * off the page already is left. */
static double fitted(const Change *change, double indent, double size) {
    double end = indent + size, overhang = fmax(end - change->old.room, 0),
           limit = change->now.room + fmin(overhang, change->now.margin);
    if (end <= limit + SLACK || overhang > change->old.margin + SLACK)
        return size;
    return fmin(size, fmax(limit - indent, LEAST_ROOM));
}

/* The number of a length in a VML style, as in "width:120pt". NULL if it has none. */
static const char *style_length(const char *style, const char *name) {
    for (const char *at = style; at && *at; at = strchrnul(at, ';')) {
        at += strspn(at, "; ");
        if (text_starts(at, name) && at[strlen(name)] == ':')
            return at + strlen(name) + 1;
    }
    return NULL;
}

static double drawing_size(Context *ctx, const XmlNode *drawing, bool is_height) {
    if (xml_is(drawing, "wp:inline"))
        return fmin(xml_number(xml_child(drawing, "wp:extent"), is_height ? "cy" : "cx", 0), 1e12) / EMU_PER_TWIP;
    const char *length = text_or(style_length(xml_get(drawing, "style"), is_height ? "height" : "width"), "");
    XmlNode *holder = xml_new(ctx, "holder");
    xml_set(ctx, holder, "length", slice_copy(ctx, slice_between(length, strchrnul(length, ';'))));
    return (double)word_twips(holder, "length", 0);
}

static void scale_drawing(Context *ctx, XmlNode *drawing, double share) {
    for (int axis = 0; axis < 2; axis++) {
        const char *style = xml_get(drawing, "style"), *length = style_length(style, axis ? "height" : "width"),
                   *name = axis ? "cy" : "cx";
        if (length)
            xml_set(ctx, drawing, "style",
                    text_format(ctx, "%.*s%.2fpt%s", (int)(length - style), style,
                                drawing_size(ctx, drawing, axis) * share / 20, strchrnul(length, ';')));
        EACH_BELOW (size, drawing, NULL)
            if (xml_is_any(size, "wp:extent a:ext") && xml_get(size, name))
                xml_set_integer(ctx, size, name, llround(fmin(fmax(xml_number(size, name, 0), 0), 1e12) * share));
    }
}

static bool is_inline_drawing(const XmlNode *node) {
    return xml_is(node, "wp:inline") ||
           (xml_is_any(node->parent, "w:pict w:object") && xml_is_any(node, "v:shape v:group") &&
            !strstr(text_or(xml_get(node, "style"), ""), "absolute"));
}

/* The words of a shape would not shrink with it. A tracked change takes a second copy, which only a picture can have.
 */
static bool can_scale(const DocumentEditor *editor, const XmlNode *drawing) {
    const XmlNode *data = xml_at(drawing, "a:graphic/a:graphicData");
    bool is_picture = xml_child(data, "pic:pic") || xml_child(drawing, "v:imagedata");
    if (editor->tracking)
        return is_picture && !xml_is(drawing->parent, "w:object") && xml_is(drawing->parent->parent, "w:r");
    return is_picture || strstr(text_or(xml_get(data, "uri"), ""), "chart");
}

static int fit_drawing(const Refit *refit, XmlNode *drawing, double indent) {
    DocumentEditor *editor = refit->editor;
    Context *ctx = editor->ctx;
    double width = drawing_size(ctx, drawing, false), height = drawing_size(ctx, drawing, true);
    if (width <= 0 || height <= 0)
        return 0;
    double across = fitted(&refit->across, indent, width) / width, down = fitted(&refit->down, 0, height) / height;
    if (across >= 1 && down >= 1)
        return 0;
    if (!can_scale(editor, drawing)) {
        if ((across >= 1 || indent + width <= refit->across.now.room + refit->across.now.margin) &&
            (down >= 1 || height <= refit->down.now.room + refit->down.now.margin))
            return 0;
        const char *name = text_or(xml_get(xml_child(drawing, "wp:docPr"), "name"), xml_get(drawing, "id"));
        return FAIL(ctx, QUIRE_REFUSED,
                    "Delete it, and add it again after this operation. Or give it a section of its own with "
                    "insert_break, and set the others with section.",
                    "the drawing \"%s\" would run off the new page, and cannot be scaled %s",
                    text_brief(ctx, text_or(name, ""), 60), editor->tracking ? "as a tracked change" : "as a whole");
    }
    if (!editor->tracking) {
        scale_drawing(ctx, drawing, fmin(across, down));
        return 0;
    }
    XmlNode *run = run_isolate(editor, drawing->parent), *holder = xml_new(ctx, "holder"),
            *copy = xml_append(holder, xml_copy(ctx, run));
    TRY(copy_make_distinct(editor, copy));
    scale_drawing(ctx, xml_find(copy, drawing->name), fmin(across, down));
    return inlines_replace(editor, &(NodeList){&run, 1, 1}, holder);
}

static bool has_tab(const XmlNode *paragraph) {
    EACH_BELOW (tab, paragraph, "w:tab")
        if (xml_is(tab->parent, "w:r"))
            return true;
    return false;
}

static void put_stop(Context *ctx, XmlNode *stops, XmlNode *stop, int64_t position) {
    XmlNode *next = xml_child(stops, NULL);
    while (next && word_twips(next, "w:pos", 0) < position)
        next = xml_next(next, NULL);
    xml_set_integer(ctx, next ? xml_insert_before(next, stop) : xml_append(stops, stop), "w:pos", position);
    if (next && word_twips(next, "w:pos", 0) == position)
        xml_remove(next);
}

/* The stops move in proportion, so that a centred one stays so. A left one near the start follows a number, and stays.
 */
static void fit_tab_stops(const Refit *refit, XmlNode *paragraph) {
    DocumentEditor *editor = refit->editor;
    Context *ctx = editor->ctx;
    const XmlNode *own = xml_at(paragraph, "w:pPr/w:tabs"),
                  *inherited =
                      style_property(editor->document, paragraph_style(editor->document, paragraph), "w:pPr/w:tabs");
    if ((!own && !inherited) || xml_count(own, NULL) + xml_count(inherited, NULL) > MOST_STOPS || !has_tab(paragraph))
        return;
    XmlNode *shown = xml_new(ctx, "holder");
    for (int is_own = 0; is_own < 2; is_own++)
        EACH_CHILD (stop, is_own ? own : inherited)
            put_stop(ctx, shown, xml_copy(ctx, stop), word_twips(stop, "w:pos", 0));
    double last = 0;
    EACH_CHILD (stop, shown) {
        double position = (double)word_twips(stop, "w:pos", 0);
        if (text_equal(xml_get(stop, "w:val"), "clear"))
            xml_remove(stop);
        else if (position <= refit->across.old.room + refit->across.old.margin)
            last = position;
    }
    double wanted = fitted(&refit->across, 0, last);
    if (wanted >= last)
        return;
    XmlNode *stops = xml_new(ctx, "w:tabs");
    EACH_CHILD (stop, inherited)
        put_stop(ctx, stops, xml_build(ctx, NULL, "<w:tab w:val='clear'/>"), word_twips(stop, "w:pos", 0));
    EACH_CHILD (stop, shown) {
        double position = (double)word_twips(stop, "w:pos", 0);
        bool stays = text_in(xml_get(stop, "w:val"), "left start num") && position < wanted / 3;
        put_stop(ctx, stops, stop, llround(stays ? position : position * wanted / last));
    }
    XmlNode *properties = format_begin(editor, properties_of(ctx, paragraph));
    property_put(properties, stops);
    format_end(properties);
}

static int fit_paragraph(const Refit *refit, XmlNode *paragraph) {
    const XmlNode *indents = paragraph_property(refit->editor->document, paragraph, "w:pPr/w:ind");
    int64_t indent = word_twips(indents, "w:left", word_twips(indents, "w:start", 0));
    NodeList drawings = {0};
    if (paragraph_is_deleted(paragraph))
        return 0;
    EACH_BELOW (node, paragraph, NULL)
        if (is_inline_drawing(node) && xml_ancestor(node, "w:p") == paragraph && !word_is_deleted(node))
            TRY(LIST_ADD(refit->editor->ctx, &drawings, node));
    EACH (drawing, &drawings)
        TRY(fit_drawing(refit, *drawing, (double)indent));
    fit_tab_stops(refit, paragraph);
    return 0;
}

static double columns_width(const XmlNode *columns, size_t start, size_t count) {
    int64_t width = 0;
    size_t index = 0;
    EACH_NAMED (column, columns, "w:gridCol") {
        width += index >= start && index - start < count ? word_twips(column, "w:w", 0) : 0;
        index++;
    }
    return (double)width;
}

static bool has_live_cell(const XmlNode *table) {
    size_t start;
    EACH_BELOW (row, table, "w:tr")
        if (xml_ancestor(row, "w:tbl") == table && !xml_at(row, "w:trPr/w:del") && grid_cell(&start, row, 0))
            return true;
    return false;
}

static int narrow_table(const TableGrid *grid, int64_t width) {
    DocumentEditor *editor = grid->editor;
    grid_begin_change(editor, grid->table, NULL);
    XmlNode *stated = xml_at(grid->table, "w:tblPr/w:tblW");
    if (text_equal(xml_get(stated, "w:type"), "dxa"))
        xml_set_integer(editor->ctx, stated, "w:w", width);
    return grid_share_width(grid, width);
}

static int fit_block(const Refit *refit, XmlNode *block);

/* What a cell holds is fitted to the cell, as the table is to the page. */
static int fit_table(const Refit *refit, XmlNode *table) {
    const XmlNode *columns = xml_child(table, "w:tblGrid");
    bool is_placed =
             xml_at(table, "w:tblPr/w:tblpPr") || text_in(word_value(table, "w:tblPr/w:jc"), "center right end"),
         is_relative = text_equal(xml_get(xml_at(table, "w:tblPr/w:tblW"), "w:type"), "pct");
    double width = columns_width(columns, 0, SIZE_MAX),
           indent = is_placed ? 0 : (double)word_twips(xml_at(table, "w:tblPr/w:tblInd"), "w:w", 0),
           wanted = is_relative ? width * refit->across.now.room / refit->across.old.room
                                : fitted(&refit->across, indent, width);
    TableGrid grid;
    if (wanted >= width || !has_live_cell(table))
        return 0;
    const XmlNode *old = xml_copy(refit->editor->ctx, columns);
    TRY(table_grid_of(&grid, refit->editor, table));
    if (!is_relative)
        TRY(narrow_table(&grid, llround(wanted)));
    EACH (row, &grid.rows) {
        for (size_t column = 0, start; column < MIN(grid.columns, MOST_COLUMNS); column++) {
            const XmlNode *cell = grid_cell(&start, *row, column);
            if (!cell || start != column)
                continue;
            double before = columns_width(old, start, cell_span(cell)),
                   after = is_relative ? before * wanted / width : columns_width(columns, start, cell_span(cell));
            Refit inner = *refit;
            inner.across = (Change){{fmax(before - CELL_PADDING, 1), 2 * CELL_PADDING},
                                    {fmax(after - CELL_PADDING, 1), CELL_PADDING}};
            EACH_CHILD (block, cell)
                TRY(fit_block(&inner, block));
        }
    }
    return 0;
}

static int fit_block(const Refit *refit, XmlNode *block) {
    if (xml_is(block, "w:p"))
        return fit_paragraph(refit, block);
    if (xml_is(block, "w:tbl"))
        return fit_table(refit, block);
    EACH_CHILD (child, xml_is_any(block, "w:sdt w:sdtContent w:customXml w:hdr w:ftr") ? block : NULL)
        TRY(fit_block(refit, child));
    return 0;
}

static Span span_across(const XmlNode *section, bool in_columns) {
    int64_t room = in_columns ? section_column_width(section) : section_width(section);
    return (Span){(double)MAX(room, LEAST_ROOM),
                  (double)(room < section_width(section) ? word_twips(xml_child(section, "w:cols"), "w:space", 720)
                                                         : word_twips(xml_child(section, "w:pgMar"), "w:right", 1440))};
}

static Span span_down(const XmlNode *section) {
    const XmlNode *margins = xml_child(section, "w:pgMar");
    int64_t top = llabs(word_twips(margins, "w:top", 1440)), bottom = llabs(word_twips(margins, "w:bottom", 1440));
    return (Span){(double)(word_twips(xml_child(section, "w:pgSz"), "w:h", 15840) - top - bottom), (double)bottom};
}

static int fit_margins(const Refit *refit, const XmlNode *section) {
    NodeList all;
    size_t index = 0;
    TRY(document_sections(&all, refit->editor));
    while (index + 1 < all.count && all.items[index] != section)
        index++;
    for (size_t slot = 0; slot < MARGIN_SLOTS; slot++) {
        Part *part;
        XmlNode *root;
        TRY(part_target(&part, refit->editor->main, xml_get(margin_shown(&all, index, margin_slots[slot]), "r:id")));
        TRY(part_xml(&root, part));
        TRY(fit_block(refit, root));
    }
    return 0;
}

int section_refit(DocumentEditor *editor, XmlNode *section, const XmlNode *old) {
    Refit refit = {editor, {span_across(old, true), span_across(section, true)}, {span_down(old), span_down(section)}};
    XmlNode *last = section;
    while (last && last->parent != editor->body)
        last = last->parent;
    for (XmlNode *block = last; block && (block == last || !xml_at(block, "w:pPr/w:sectPr")); block = block->previous)
        TRY(fit_block(&refit, block));
    refit.across = (Change){span_across(old, false), span_across(section, false)};
    return refit.across.now.room < refit.across.old.room ? fit_margins(&refit, section) : 0;
}

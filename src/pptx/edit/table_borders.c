/* A table's borders, and the formats of its rows. Two cells each store the border between them, so both are set. */
#include "base/selection.h"
#include "drawing/color.h"
#include "drawing/length.h"
#include "drawing/route.h"
#include "pptx/edit/content.h"

/* In the order of Side. */
static const char *const elements[] = {"a:lnT", "a:lnL", "a:lnB", "a:lnR"};
static const char *const keys[] = {"border_top", "border_left", "border_bottom", "border_right"};

static XmlNode *neighbour(const XmlNode *cell, Side side) {
    if (side == SIDE_LEFT || side == SIDE_RIGHT)
        return side == SIDE_LEFT ? xml_previous(cell, "a:tc") : xml_next(cell, "a:tc");
    XmlNode *other =
        xml_child(side == SIDE_TOP ? xml_previous(cell->parent, "a:tr") : xml_next(cell->parent, "a:tr"), "a:tc");
    while ((cell = xml_previous(cell, "a:tc")))
        other = xml_next(other, "a:tc");
    return other;
}

static void put_line(Context *ctx, XmlNode *cell, Side side, const XmlNode *line) {
    XmlNode *properties = xml_ensure(ctx, cell, "a:tcPr"), *copy = xml_copy(ctx, line);
    xml_remove_children(properties, elements[side]);
    xml_rename(copy, elements[side]);
    xml_place(properties, copy);
}

static void set_border(Context *ctx, XmlNode *cell, Side side, const XmlNode *line) {
    put_line(ctx, cell, side, line);
    if (neighbour(cell, side))
        put_line(ctx, neighbour(cell, side), (side + 2) % SIDES, line);
}

/* From pptx/schemas/border.json. */
static int line_of(XmlNode **out, Context *ctx, const Json *border) {
    const char *style = json_string(border, "style", "solid");
    int64_t width = length_emu(text_equal(style, "double") ? 3 : 1);
    TRY(length_get(&width, ctx, border, "width", 0));
    *out = xml_new(ctx, "a:ln");
    xml_set_integer(ctx, *out, "w", MIN(MAX(width, 0), 1584 * EMU_PER_POINT));
    xml_set(ctx, *out, "cmpd", text_equal(style, "double") ? "dbl" : NULL);
    if (text_in(style, "dashed dotted"))
        xml_set(ctx, xml_add(ctx, *out, "a:prstDash"), "val", text_equal(style, "dashed") ? "dash" : "sysDot");
    return color_set_fill(ctx, *out,
                          cJSON_IsString(border) ? border->valuestring : json_string(border, "color", "text1"));
}

int slide_cell_set_borders(Context *ctx, XmlNode *cell, const Json *look) {
    for (Side side = 0; side < SIDES; side++) {
        XmlNode *line;
        if (!json_get(look, keys[side]))
            continue;
        TRY(line_of(&line, ctx, json_get(look, keys[side])));
        set_border(ctx, cell, side, line);
    }
    return 0;
}

void slide_table_share_borders(Context *ctx, XmlNode *table) {
    EACH_BELOW (cell, table, "a:tc") {
        for (Side side = SIDE_BOTTOM; side <= SIDE_RIGHT; side++) {
            const XmlNode *line = xml_child(xml_child(cell, "a:tcPr"), elements[side]);
            if (line && neighbour(cell, side))
                put_line(ctx, neighbour(cell, side), (side + 2) % SIDES, line);
        }
    }
}

int slide_table_set_borders(Context *ctx, XmlNode *table, const Json *spec, bool keeps_own) {
    const char *which = json_string(spec, "borders", NULL);
    XmlNode *drawn = NULL, *none = xml_new(ctx, "a:ln");
    if (!which)
        return 0;
    xml_add(ctx, none, "a:noFill");
    if (!text_equal(which, "none"))
        TRY(line_of(&drawn, ctx, json_get(spec, "border")));
    EACH_BELOW (cell, table, "a:tc") {
        for (Side side = 0; side < SIDES; side++) {
            bool is_level = side == SIDE_TOP || side == SIDE_BOTTOM, is_inner = neighbour(cell, side),
                 is_drawn = text_equal(which, "all") || (text_equal(which, "rows") && is_level) ||
                            (text_equal(which, "columns") && !is_level && is_inner) ||
                            text_equal(which, is_inner ? "inside" : "outline");
            if (!keeps_own || !xml_child(xml_child(cell, "a:tcPr"), elements[side]))
                put_line(ctx, cell, side, is_drawn ? drawn : none);
        }
    }
    return 0;
}

int row_formats_read(Json ***out, Context *ctx, const Json *formats, size_t rows) {
    NEED(*out = NEW_ARRAY(ctx, Json *, rows + 1));
    EACH_JSON (format, formats) {
        bool *wanted;
        const char *key = text_equal(format->string, "last") ? text_format(ctx, "%zu", rows) : format->string;
        TRY(selection_parse(&wanted, ctx, json_new_string(ctx, key), rows, "row"));
        for (size_t row = 0; row < rows; row++) {
            if (wanted[row] && !(*out)[row])
                (*out)[row] = json_new_object(ctx);
            EACH_JSON (member, wanted[row] ? format : NULL)
                json_set((*out)[row], member->string, json_copy(ctx, member));
        }
    }
    return 0;
}

/* An indent is for the row's label, and the borders at its ends are the row's and not each cell's. */
int slide_cell_take_row_format(Page *page, XmlNode *cell, const Json *format, bool is_last) {
    if (!format)
        return 0;
    Json *own = json_copy(page->ctx, format);
    EACH_JSON (member, format)
        if ((xml_previous(cell, "a:tc") && text_in(member->string, "indent border_left")) ||
            (!is_last && text_equal(member->string, "border_right")))
            json_remove(own, json_get(own, member->string));
    /* The colour of the text follows a fill, unless it is given too. */
    if (json_get(own, "fill") && !json_get(own, "color") && !text_equal(json_string(own, "fill", ""), "none")) {
        XmlNode *fill;
        TRY(color_fill(&fill, page->ctx, json_string(own, "fill", "")));
        json_add_string(page->ctx, own, "color", page_ink_for(page, fill));
    }
    return slide_cell_write(page, cell, own);
}

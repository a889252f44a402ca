/* office_parse's `formats` and `trace`. */
#include "base/number.h"
#include "text/xstring.h"
#include "xlsx/graph/dependencies.h"
#include "xlsx/read/scan.h"
#include "xlsx/read/trace.h"
#include "xlsx/recalc/recalc.h"
#include "xlsx/structure/places.h"

#include <math.h>

enum { MOST_RANGES = 30 };

static const char *color_text(Context *ctx, const XmlNode *color) {
    static const char *const names[] = {"background1", "text1",   "background2", "text2",   "accent1",  "accent2",
                                        "accent3",     "accent4", "accent5",     "accent6", "hyperlink"};
    const char *rgb = xml_get(color, "rgb"), *indexed = xml_get(color, "indexed");
    int64_t theme = xml_integer(color, "theme", -1);
    long tint = lround(fmax(fmin(xml_number(color, "tint", 0), 1), -1) * 100);
    if (theme >= 0 && theme < (int64_t)COUNT(names))
        return tint ? text_format(ctx, "%s%+ld", names[theme], tint) : names[theme];
    return rgb       ? text_format(ctx, "#%s", rgb + (strlen(rgb) == 8 ? 2 : 0))
           : indexed ? text_format(ctx, "indexed %s", indexed)
                     : NULL;
}

static const char *if_other(const char *text, const char *usual) {
    return text_equal(text, usual) ? NULL : text;
}

/* In format_cells's own words, and only what differs from the default. */
static int describe_style(Json *out, Context *ctx, Workbook *book, uint32_t index) {
    static const char *const flags[][2] = {
        {"bold", "x:b"}, {"italic", "x:i"}, {"strike", "x:strike"}, {"underline", "x:u"}};
    const NumberFormat *format;
    TRY(workbook_number_format(&format, book, index));
    const XmlNode *style = index < book->cell_styles.count ? book->cell_styles.items[index] : NULL,
                  *alignment = xml_child(style, "x:alignment");
    const XmlNode *font = workbook_style_at(book, "x:fonts", xml_integer(style, "fontId", 0)),
                  *usual = workbook_style_at(book, "x:fonts", 0);
    const XmlNode *pattern =
        xml_child(workbook_style_at(book, "x:fills", xml_integer(style, "fillId", 0)), "x:patternFill");
    json_add_string(ctx, out, "number_format", if_other(format->code, "General"));
    for (size_t flag = 0; flag < COUNT(flags); flag++)
        json_add_flag(ctx, out, flags[flag][0],
                      xml_child(font, flags[flag][1]) &&
                          !text_in(text_or(xml_get(xml_child(font, flags[flag][1]), "val"), "1"), "0 false none"));
    json_add_string(ctx, out, "font",
                    if_other(xml_get(xml_child(font, "x:name"), "val"), xml_get(xml_child(usual, "x:name"), "val")));
    if (if_other(xml_get(xml_child(font, "x:sz"), "val"), xml_get(xml_child(usual, "x:sz"), "val")))
        json_add_number(ctx, out, "size", xml_number(xml_child(font, "x:sz"), "val", 0));
    json_add_string(
        ctx, out, "color",
        if_other(color_text(ctx, xml_child(font, "x:color")), color_text(ctx, xml_child(usual, "x:color"))));
    json_add_string(
        ctx, out, "fill",
        text_equal(xml_get(pattern, "patternType"), "none") ? NULL : color_text(ctx, xml_child(pattern, "x:fgColor")));
    EACH_CHILD (side, workbook_style_at(book, "x:borders", xml_integer(style, "borderId", 0)))
        if (xml_get(side, "style"))
            json_add_string(ctx,
                            json_get(out, "border") ? json_get(out, "border") : json_add_object(ctx, out, "border"),
                            xml_local(side), xml_get(side, "style"));
    json_add_string(ctx, out, "align", if_other(xml_get(alignment, "horizontal"), "general"));
    json_add_string(ctx, out, "valign",
                    text_equal(xml_get(alignment, "vertical"), "center")
                        ? "middle"
                        : if_other(xml_get(alignment, "vertical"), "bottom"));
    json_add_flag(ctx, out, "wrap", xml_boolean(alignment, "wrapText", false));
    if (xml_integer(alignment, "indent", 0))
        json_add_integer(ctx, out, "indent", xml_integer(alignment, "indent", 0));
    if (!xml_boolean(xml_child(style, "x:protection"), "locked", true))
        json_add_boolean(ctx, out, "locked", false);
    return 0;
}

typedef struct Tally {
    Context *ctx;
    Range range;
    size_t styles;
    RangeList *ranges; /* For each style. */
} Tally;

static int add_run(Tally *tally, uint32_t style, Range run) {
    RangeList *ranges = &tally->ranges[style];
    for (size_t index = ranges->count; index-- > 0 && index + MOST_RANGES >= ranges->count;) {
        Range *above = &ranges->items[index];
        if (above->last.row + 1 == run.first.row && above->first.column == run.first.column &&
            above->last.column == run.last.column) {
            above->last.row++;
            return 0;
        }
    }
    return LIST_ADD(tally->ctx, ranges, run);
}

static int tally_row(void *payload, Row *row) {
    Tally *tally = payload;
    Range run = {0};
    EACH (cell, &row->cells) {
        Address at = {row->number, cell->column};
        if (!cell->style || cell->style >= tally->styles || !range_contains(tally->range, at))
            continue;
        run = range_union(run, range_of(at));
        if (cell + 1 < row->cells.items + row->cells.count && cell[1].style == cell->style &&
            cell[1].column == at.column + 1 && at.column < tally->range.last.column)
            continue;
        TRY(add_run(tally, cell->style, run));
        run = (Range){0};
    }
    return 0;
}

static const char *columns_text(Context *ctx, uint32_t first, uint32_t last) {
    BUFFER(text, ctx);
    area_add(&text, (Area){.first = {.column = first}, .last = {.column = last}, .is_range = true});
    return buffer_keep(&text, ctx);
}

static void describe_frame(Json *out, Sheet *sheet, Range range) {
    Context *ctx = sheet->book->ctx;
    NodeList places = sheet_places(ctx, sheet, "x:col x:pane " CONDITIONAL_FORMATS " " VALIDATIONS);
    EACH (each, &places) {
        const XmlNode *node = *each;
        RangeList ranges = place_ranges(ctx, node);
        int64_t first = xml_integer(node, "min", 0), last = MIN(xml_integer(node, "max", 0), LAST_COLUMN);
        bool touches = first > 0 && first <= last && first <= range.last.column && last >= range.first.column;
        EACH (other, &ranges)
            touches |= range_overlaps(*other, range);
        if (xml_is(node, "x:pane") && text_starts(text_or(xml_get(node, "state"), ""), "frozen"))
            json_set(
                out, "freeze",
                json_new_string(
                    ctx, address_text(ctx, (Address){(uint32_t)xml_integer(node, "ySplit", 0) % LAST_ROW + 1,
                                                     (uint32_t)xml_integer(node, "xSplit", 0) % LAST_COLUMN + 1})));
        if (!touches)
            continue;
        Json *entry =
            json_add_object(ctx,
                            json_array_at(ctx, out,
                                          first                                           ? "columns"
                                          : text_equal(xml_local(node), "dataValidation") ? "validations"
                                                                                          : "conditional_formats"),
                            NULL);
        json_add_string(ctx, entry, "range",
                        first ? columns_text(ctx, (uint32_t)first, (uint32_t)last) : ranges_text(ctx, &ranges));
        if (first)
            json_add_number(ctx, entry, "width", round(xml_number(node, "width", 0) * 10) / 10);
        const XmlNode *rule = xml_get(node, "type") ? node : xml_child(node, NULL);
        json_add_string(ctx, entry, "type", xml_get(rule, "type"));
        json_add_string(ctx, entry, "operator", xml_get(rule, "operator"));
        EACH_BELOW (formula, node, NULL)
            if (xml_is_any(formula, "x:formula x:formula1 x:formula2 xm:f"))
                json_add_string(ctx, json_array_at(ctx, entry, "formulas"), NULL, xstring_text(ctx, xml_text(formula)));
    }
}

static int describe_formats(Json **out, Sheet *sheet, Range range) {
    Workbook *book = sheet->book;
    Context *ctx = book->ctx;
    TRY(workbook_load_styles(book));
    Tally tally = {ctx, range, book->cell_styles.count, NEW_ARRAY(ctx, RangeList, book->cell_styles.count + 1)};
    NEED(tally.ranges);
    TRY(grid_visit(sheet->grid, range.first.row, range.last.row, false, tally_row, &tally));
    *out = json_new_object(ctx);
    json_add_string(ctx, *out, "sheet", sheet->name);
    Json *list = json_add_array(ctx, *out, "formats");
    for (uint32_t style = 1; style < tally.styles; style++) {
        RangeList *ranges = &tally.ranges[style];
        if (!ranges->count)
            continue;
        Json *entry = json_add_object(ctx, list, NULL);
        if (ranges->count > MOST_RANGES)
            json_add_count(ctx, entry, "ranges_total", ranges->count);
        ranges->count = MIN(ranges->count, (size_t)MOST_RANGES);
        json_add_string(ctx, entry, "ranges", ranges_text(ctx, ranges));
        TRY(describe_style(entry, ctx, book, style));
    }
    describe_frame(*out, sheet, range);
    return 0;
}

int workbook_read_insight(const Reading *reading, Workbook *book) {
    const char *traced = json_string(reading->arguments, "trace", NULL);
    Sheet *sheet = NULL;
    Range range = WHOLE_SHEET;
    Graph *graph;
    Json *content;
    TRY(workbook_choose(&sheet, &range, book, json_string(reading->arguments, "sheet", NULL),
                        traced ? traced : json_string(reading->arguments, "range", NULL), true));
    if (!sheet || !sheet->has_cells || (traced && !range_is_cell(range)))
        return FAIL(reading->ctx, QUIRE_INVALID_ARGUMENT, "Name a worksheet, and for trace one cell, such as Plan!B7.",
                    "there is no such cell to describe");
    if (traced)
        TRY(workbook_calculate_on_opening(book));
    if (traced && (json_get(reading->arguments, "depth") || json_get(reading->arguments, "toward")))
        return workbook_read_trace(reading, book, sheet, range.first);
    TRY(traced ? graph_build(&graph, reading->ctx, book, NULL) : sheet_grid(sheet));
    TRY(traced ? dependencies_trace(&content, graph, sheet, range.first) : describe_formats(&content, sheet, range));
    if (reading->view->is_json)
        return view_members(reading->view, content);
    EACH_JSON (member, content) {
        Buffer *text = &reading->view->text;
        buffer_format(text, "%s:%s", member->string, json_count(member) && cJSON_IsArray(member) ? "\n" : " ");
        EACH_JSON (item, cJSON_IsArray(member) ? member : NULL)
            buffer_format(text, "- %s\n", json_print(reading->ctx, item));
        if (!cJSON_IsArray(member) || !json_count(member))
            buffer_format(text, "%s\n",
                          cJSON_IsString(member) ? member->valuestring : json_print(reading->ctx, member));
        TRY(view_flush(reading->view));
    }
    return 0;
}

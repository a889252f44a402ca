/* A pivot table as its cells show it before a refresh. A line keeps its look wherever it goes, a new one takes that of
 * the last of its kind, and the words that Excel wrote in its user's language are used again. */
#include "text/xstring.h"
#include "xlsx/edit/edit.h"
#include "xlsx/pivot/table.h"

enum { MOST_LEVELS = 257 };

/* A line of the file or a new one, by what they have in common. */
typedef struct Trace {
    const char *type;
    uint32_t value, levels;
    uint32_t members[MOST_LEVELS];
} Trace;

static Slice trace_key(Context *ctx, const Trace *trace, bool with_items) {
    BUFFER(key, ctx);
    bool is_grand = text_equal(trace->type, "grand");
    buffer_format(&key, "%s %u %u", trace->type, trace->value, is_grand ? 0 : trace->levels);
    if (with_items && !is_grand)
        buffer_append(&key, (Slice){(const char *)trace->members, trace->levels * sizeof *trace->members});
    return slice_keep(ctx, buffer_slice(&key));
}

static const char *text_in_cell(const Pivot *pivot, Address address) {
    const char *text = "";
    return range_contains(WHOLE_SHEET, address) && !sheet_text_at(&text, pivot->ctx, pivot->table->sheet, address)
               ? text
               : "";
}

static void learn_word(const char **word, const char *text) {
    if (*text && !*word && !is_digit(*text) && !strchr("#-", *text))
        *word = text;
}

/* The last label that a line of the file has. */
static const char *label_of(const Pivot *pivot, const PivotAxis *axis, uint32_t line) {
    const Frame *frame = &pivot->former.frame;
    bool is_rows = axis == &pivot->rows;
    const char *label = "";
    for (uint32_t at = is_rows ? 0 : frame->header_row;
         at < MIN(is_rows ? frame->data_column : frame->data_row, MOST_LEVELS); at++) {
        const char *text =
            text_in_cell(pivot, (Address){frame->body.first.row + (is_rows ? frame->data_row + line : at),
                                          frame->body.first.column + (is_rows ? at : frame->data_column + line)});
        label = *text ? text : label;
    }
    return label;
}

static void learn_from_line(Pivot *pivot, const PivotAxis *axis, const Trace *trace, uint32_t line) {
    Words *words = &pivot->words;
    const PivotField *field = trace->levels ? axis_field(axis, trace->levels - 1) : NULL;
    uint32_t member = field ? trace->members[trace->levels - 1] : NO_INDEX;
    bool has_values = axis->values_level != NO_INDEX;
    if (text_equal(trace->type, "grand")) {
        const char *label = label_of(pivot, axis, line);
        const char *name =
            has_values && trace->value < pivot->values.count ? pivot->values.items[trace->value].name : NULL;
        if (!has_values)
            learn_word(&words->grand_total, label);
        else if (name && text_ends(label, name))
            learn_word(&words->total_before, slice_copy(pivot->ctx, (Slice){label, strlen(label) - strlen(name)}));
    } else if (!field || !pivot_has_item(field, member) || pivot_item(field, member)->caption) {
        return;
    } else if (text_equal(trace->type, "data") && !field->members->list.items[member].value.kind) {
        learn_word(&words->blank, label_of(pivot, axis, line));
    } else if (text_equal(trace->type, "default") && !has_values && !words->total_after &&
               !xml_get(field->node, "subtotalCaption")) {
        const char *label = label_of(pivot, axis, line), *item = pivot_item_text(pivot, field, member);
        if (text_starts(label, item))
            learn_word(&words->total_after, label + strlen(item));
    }
}

static int read_lines(Map *lines, Pivot *pivot, const PivotAxis *axis, const XmlNode *list) {
    Trace trace = {0};
    uint32_t count = 0, *items = &pivot->former.items[axis == &pivot->columns];
    EACH_NAMED (node, list, "x:i") {
        uint32_t *line = NEW(pivot->ctx, uint32_t);
        NEED(line);
        *line = count++;
        trace.type = text_or(xml_get(node, "t"), "data");
        trace.value = (uint32_t)xml_integer(node, "i", 0);
        trace.levels = (uint32_t)MIN(MAX(xml_integer(node, "r", 0), 0), axis->levels);
        for (const XmlNode *item = xml_child(node, "x:x"); item && trace.levels < axis->levels;
             item = xml_next(item, "x:x")) {
            const PivotField *field = axis_field(axis, trace.levels);
            int64_t place = xml_integer(item, "v", 0);
            trace.members[trace.levels++] =
                field && place != NO_ITEM ? pivot_old_member(field, place) : (uint32_t)place;
        }
        *items = text_equal(trace.type, "grand") ? *items : count;
        learn_from_line(pivot, axis, &trace, *line);
        TRY(map_store(pivot->ctx, lines, trace_key(pivot->ctx, &trace, true), line));
        TRY(map_store(pivot->ctx, lines, trace_key(pivot->ctx, &trace, false), line));
    }
    return 0;
}

static int match_lines(Pivot *pivot, const PivotAxis *axis, const char *name) {
    uint32_t *twins = pivot->former.twins[axis == &pivot->columns] = NEW_ARRAY(pivot->ctx, uint32_t, axis->lines.count);
    SCRATCH(scratch, pivot->ctx);
    Map lines = {0};
    Trace trace;
    NEED(twins);
    if (!pivot->is_redesigned)
        TRY(read_lines(&lines, pivot, axis, xml_child(pivot->root, name)));
    EACH (line, &axis->lines) {
        context_reset(&scratch);
        trace.type = line_type(line);
        trace.value = line->value;
        for (trace.levels = 0; trace.levels < line->levels; trace.levels++)
            trace.members[trace.levels] = line_member(axis, line, trace.levels);
        const uint32_t *twin = map_find(&lines, trace_key(&scratch, &trace, true));
        twin = twin ? twin : map_find(&lines, trace_key(&scratch, &trace, false));
        *twins++ = twin ? *twin : NO_INDEX;
    }
    return 0;
}

static int read_styles_in_row(void *payload, Row *row) {
    Former *former = payload;
    Range range = former->read;
    EACH (cell, &row->cells)
        if (range_contains(range, (Address){row->number, cell->column}))
            former->styles[(size_t)(row->number - range.first.row) * range_width(range) + cell->column -
                           range.first.column] = cell->style;
    return 0;
}

static int read_styles(Pivot *pivot) {
    Former *former = &pivot->former;
    Grid *grid = pivot->table->sheet->grid;
    Workbook *book = pivot->cache->book;
    Range body = former->frame.body;
    former->is_dressed = pivot->is_new;
    if (pivot->is_new || !range_overlaps(body, grid->used))
        return 0;
    former->read = (Range){body.first, range_common(body, grid->used).last};
    NEED(former->styles =
             NEW_ARRAY(pivot->ctx, uint32_t, (size_t)range_height(former->read) * range_width(former->read)));
    TRY(grid_visit(grid, former->read.first.row, former->read.last.row, false, read_styles_in_row, former));
    TRY(workbook_load_styles(book));
    former->is_dressed = former->styles[0] < book->cell_styles.count &&
                         xml_integer(book->cell_styles.items[former->styles[0]], "fillId", 0) > 1;
    return 0;
}

static void learn_headings(Pivot *pivot) {
    const Frame *frame = &pivot->former.frame;
    Address corner = frame->body.first;
    if (xml_boolean(pivot->root, "compact", true) && xml_boolean(pivot->root, "showHeaders", true)) {
        if (pivot->rows.fields.count && frame->data_row)
            learn_word(&pivot->words.rows,
                       text_in_cell(pivot, (Address){corner.row + frame->data_row - 1, corner.column}));
        if (pivot->columns.fields.count && frame->header_row)
            learn_word(&pivot->words.columns,
                       text_in_cell(pivot, (Address){corner.row, corner.column + frame->data_column}));
    }
    const PivotField *first = pivot->pages.count && frame->filters.first.row ? pivot->pages.items[0] : NULL;
    const char *shown = first ? text_in_cell(pivot, (Address){frame->filters.first.row, corner.column + 1}) : "";
    bool hides_any = !first || xml_get(first->page, "item");
    EACH_BELOW (item, first ? first->node : NULL, "x:item")
        hides_any |= xml_boolean(item, "h", false);
    if (!hides_any && *shown == '(' && xml_child(xml_child(first->node, "x:items"), NULL))
        learn_word(&pivot->words.all, shown);
}

static uint32_t offset_of(const XmlNode *location, const char *name) {
    return (uint32_t)MIN(MAX(xml_integer(location, name, 0), 0), LAST_COLUMN);
}

int pivot_read_former(Pivot *pivot) {
    const XmlNode *location = xml_child(pivot->root, "x:location");
    Words *words = &pivot->words;
    TRY(sheet_grid(pivot->table->sheet));
    if (!pivot->is_new)
        pivot->former.frame =
            (Frame){pivot->table->range, table_filter_range(pivot->table), offset_of(location, "firstHeaderRow"),
                    offset_of(location, "firstDataRow"), offset_of(location, "firstDataCol")};
    *words = (Words){xstring_text(pivot->ctx, xml_get(pivot->root, "rowHeaderCaption")),
                     xstring_text(pivot->ctx, xml_get(pivot->root, "colHeaderCaption")),
                     .grand_total = xstring_text(pivot->ctx, xml_get(pivot->root, "grandTotalCaption"))};
    TRY(read_styles(pivot));
    if (!pivot->is_redesigned && xml_child(pivot->root, "x:rowItems"))
        learn_headings(pivot);
    TRY(match_lines(pivot, &pivot->rows, "x:rowItems"));
    TRY(match_lines(pivot, &pivot->columns, "x:colItems"));
    *words = (Words){text_or(words->rows, "Row Labels"),
                     text_or(words->columns, "Column Labels"),
                     text_or(words->grand_total, "Grand Total"),
                     text_or(words->total_before, "Total "),
                     text_or(words->total_after, " Total"),
                     text_or(words->blank, "(blank)"),
                     text_or(words->all, "(All)")};
    return 0;
}

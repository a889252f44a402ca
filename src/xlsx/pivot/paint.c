/* Works out what each cell of a pivot table holds, in the compact, the outline or the tabular form. */
#include "text/xstring.h"
#include "xlsx/pivot/table.h"

enum { DEEPEST_INDENT = 250 };

/* Where the labels of one level of the rows stand. */
typedef struct LabelPlace {
    uint32_t column, indent;
} LabelPlace;

static Paint *paint_at(const Pivot *pivot, uint32_t row, uint32_t column) {
    return &pivot->body[(size_t)row * range_width(pivot->frame.body) + column];
}

static Paint text_paint(const char *text) {
    return (Paint){.value = text_is_empty(text) ? EMPTY : of_text(slice_of(text))};
}

static const char *caption_of(const Pivot *pivot, const char *attribute) {
    return xstring_text(pivot->ctx, xml_get(pivot->root, attribute));
}

static const char *level_name(const Pivot *pivot, const PivotAxis *axis, uint32_t level) {
    const PivotField *field = axis_field(axis, level);
    return field ? field->name : text_or(caption_of(pivot, "dataCaption"), "Values");
}

/* A compact field shares its column with the next. Gives how many columns there are. */
static uint32_t place_labels(LabelPlace *places, const Pivot *pivot) {
    uint32_t step = (uint32_t)MIN(MAX(xml_integer(pivot->root, "indent", 1), 0), 127) + 1;
    LabelPlace next = {0};
    for (uint32_t level = 0; level < pivot->rows.levels; level++) {
        const PivotField *field = axis_field(&pivot->rows, level);
        bool is_compact =
            field ? xml_boolean(field->node, "compact", true) && xml_boolean(field->node, "outline", true)
                  : xml_boolean(pivot->root, "compactData", true) && xml_boolean(pivot->root, "outlineData", false);
        places[level] = next;
        next = is_compact ? (LabelPlace){next.column, MIN(next.indent + step % 128, DEEPEST_INDENT)}
                          : (LabelPlace){next.column + 1, 0};
    }
    return pivot->rows.levels ? places[pivot->rows.levels - 1].column + 1 : 0;
}

/* The form of Excel 2003, which has a cell for every heading. */
static bool is_classic(const Pivot *pivot) {
    return xml_boolean(pivot->root, "gridDropZones", false);
}

static void size_headings(Pivot *pivot, uint32_t label_columns) {
    Frame *frame = &pivot->frame;
    const PivotAxis *rows = &pivot->rows, *columns = &pivot->columns;
    bool has_one = pivot->values.count == 1, has_headers = xml_boolean(pivot->root, "showHeaders", true);
    bool had_two_rows =
        !pivot->is_redesigned && pivot->former.frame.data_row == 2 && xml_child(pivot->root, "x:rowItems");
    frame->data_column = rows->levels ? label_columns : is_classic(pivot) || (has_one && columns->levels);
    if (columns->fields.count)
        frame->header_row = has_headers || is_classic(pivot) || (has_one && rows->levels);
    else if (columns->levels)
        frame->header_row = is_classic(pivot) || had_two_rows;
    if (columns->levels)
        frame->data_row = frame->header_row + columns->levels;
    else if (rows->fields.count && pivot->values.count < 2 && (is_classic(pivot) || had_two_rows))
        frame->header_row = frame->data_row = 2;
    else
        frame->header_row = frame->data_row = has_headers || has_one || is_classic(pivot);
}

/* The filters stand above the body in pairs of cells, with an empty row below them and an empty column between. */
static Address size_filters(const Pivot *pivot) {
    uint32_t count = (uint32_t)pivot->pages.count,
             wrap = (uint32_t)MIN(MAX(xml_integer(pivot->root, "pageWrap", 0), 0), count);
    uint32_t along = wrap ? wrap : count, across = count ? (count + along - 1) / along : 0;
    return xml_boolean(pivot->root, "pageOverThenDown", false) ? (Address){across, along} : (Address){along, across};
}

static int place_frame(Pivot *pivot) {
    Frame *frame = &pivot->frame;
    Address filters = size_filters(pivot), corner = pivot->corner.row ? pivot->corner : pivot->table->range.first;
    uint32_t above = filters.row ? filters.row + 1 : 0;
    corner.row = pivot->corner.row ? corner.row + above : MAX(corner.row, above + 1);
    bool names_each = frame->header_row && !xml_boolean(pivot->root, "compact", true);
    size_t across = MAX(pivot->columns.lines.count, names_each ? pivot->columns.levels : pivot->columns.levels > 0);
    uint64_t height = MAX(frame->data_row + pivot->rows.lines.count, 1), width = MAX(frame->data_column + across, 1);
    if (corner.row + height - 1 > LAST_ROW || corner.column + MAX(width, 3 * filters.column) - 1 > LAST_COLUMN)
        return pivot_refuse(pivot->cache, "it would not fit on the sheet");
    if (height * width > pivot->ctx->call->limits->array_cells)
        return FAIL_LIMIT(pivot->ctx, array_cells, "the number of cells in the pivot table");
    frame->body = (Range){corner, {corner.row + (uint32_t)height - 1, corner.column + (uint32_t)width - 1}};
    if (above)
        frame->filters =
            (Range){{corner.row - above, corner.column}, {corner.row - 2, corner.column + 3 * filters.column - 2}};
    NEED(pivot->body = NEW_ARRAY(pivot->ctx, Paint, height * width));
    NEED(pivot->filters = NEW_ARRAY(pivot->ctx, Paint, (size_t)filters.row * filters.column * 3));
    return 0;
}

static Paint item_paint(const Pivot *pivot, const PivotField *field, uint32_t member) {
    Datum value = field->members->list.items[member].value;
    if (value.kind != DATUM_NUMBER || pivot_item(field, member)->caption)
        return (Paint){.value = of_text(slice_of(pivot_item_text(pivot, field, member)))};
    return (Paint){value, .format = pivot_item_format(field, value)};
}

static void paint_filters(Pivot *pivot) {
    Address size = size_filters(pivot);
    bool is_across = xml_boolean(pivot->root, "pageOverThenDown", false);
    for (uint32_t at = 0; at < pivot->pages.count; at++) {
        const PivotField *field = pivot->pages.items[at];
        uint32_t row = is_across ? at / size.column : at % size.row,
                 column = is_across ? at % size.column : at / size.row;
        Paint *pair = &pivot->filters[row * range_width(pivot->frame.filters) + 3 * column];
        uint32_t shown = 0, hidden = 0, only = field->chosen;
        EACH (item, &field->items) {
            bool is_there = field->members->list.items[item->member].is_used;
            hidden += item->is_hidden;
            shown += is_there && !item->is_hidden;
            only = field->chosen == NO_INDEX && is_there && !item->is_hidden ? item->member : only;
        }
        pair[0] = text_paint(field->name);
        if (field->chosen != NO_INDEX || (hidden && shown == 1))
            pair[1] = item_paint(pivot, field, only);
        else
            pair[1] = text_paint(hidden ? "(Multiple Items)" : pivot->words.all);
    }
}

static void paint_headings(Pivot *pivot, const LabelPlace *places) {
    const Frame *frame = &pivot->frame;
    const PivotAxis *rows = &pivot->rows, *columns = &pivot->columns;
    bool is_compact = xml_boolean(pivot->root, "compact", true),
         has_headers = xml_boolean(pivot->root, "showHeaders", true);
    bool has_total = frame->data_row == 2 || is_classic(pivot);
    for (uint32_t level = 0; has_headers && frame->data_row && level < rows->levels; level++)
        if (!level || places[level].column != places[level - 1].column)
            *paint_at(pivot, frame->data_row - 1, places[level].column) = text_paint(
                !level && is_compact && rows->fields.count ? pivot->words.rows : level_name(pivot, rows, level));
    for (uint32_t level = 0;
         has_headers && frame->header_row && level < MIN(columns->levels, is_compact ? 1 : NO_INDEX); level++)
        *paint_at(pivot, 0, frame->data_column + level) =
            text_paint(is_compact && columns->fields.count ? pivot->words.columns : level_name(pivot, columns, level));
    if (!pivot->values.count)
        return;
    if (!columns->levels && has_total)
        *paint_at(pivot, frame->data_row - 1, frame->data_column) = text_paint("Total");
    if (!rows->levels && is_classic(pivot))
        *paint_at(pivot, frame->data_row, 0) = text_paint("Total");
    if (pivot->values.count > 1)
        return;
    Paint name = text_paint(pivot->values.items[0].name);
    if (!columns->levels && !has_total)
        *paint_at(pivot, 0, frame->data_column) = name;
    else
        *paint_at(pivot, rows->levels || is_classic(pivot) ? 0 : frame->data_row, 0) = name;
}

static Paint total_paint(const Pivot *pivot, const PivotAxis *axis, const Line *line) {
    Context *ctx = pivot->ctx;
    bool names_value =
        axis->values_level != NO_INDEX && (line->kind == LINE_GRAND || axis->values_level >= line->levels);
    const char *value = names_value ? pivot->values.items[line->value].name : NULL;
    if (line->kind == LINE_GRAND)
        return text_paint(value ? text_format(ctx, "%s%s", pivot->words.total_before, value)
                                : pivot->words.grand_total);
    const PivotField *field = axis_field(axis, line->repeated);
    const char *item = pivot_item_text(pivot, field, line->branch->member),
               *own = xstring_text(ctx, xml_get(field->node, "subtotalCaption"));
    const char *function = aggregate_names[line->aggregate].caption, *mark = own ? strchr(own, '?') : NULL;
    if (value && line->aggregate != AGGREGATE_OWN)
        return text_paint(text_format(ctx, "%s %s of %s", item, function,
                                      pivot->fields[pivot->values.items[line->value].field].name));
    if (value || line->aggregate != AGGREGATE_OWN)
        return text_paint(text_format(ctx, "%s %s", item, text_or(value, function)));
    if (mark)
        return text_paint(text_format(ctx, "%.*s%s%s", (int)(mark - own), own, item, mark + 1));
    return text_paint(own ? own : text_format(ctx, "%s%s", item, pivot->words.total_after));
}

/* Empty where the line has no label at that level. */
static Paint label_paint(const Pivot *pivot, const PivotAxis *axis, const Line *line, uint32_t level) {
    const PivotField *field = axis_field(axis, level);
    uint32_t member = line_member(axis, line, level);
    if (line->kind != LINE_ITEM && level == line->repeated)
        return total_paint(pivot, axis, line);
    if (member == NO_ITEM || (level < line->repeated && (!field || !xml_boolean(xml_find(field->node, "x14:pivotField"),
                                                                                "fillDownLabels", false))))
        return (Paint){0};
    return field ? item_paint(pivot, field, member) : text_paint(pivot->values.items[member].name);
}

static void paint_labels(Pivot *pivot, const PivotAxis *axis, const LabelPlace *places) {
    const Frame *frame = &pivot->frame;
    for (uint32_t at = 0; at < axis->lines.count; at++) {
        const Line *line = &axis->lines.items[at];
        for (uint32_t level = 0; line->kind != LINE_BLANK && level < line->levels; level++) {
            Paint label = label_paint(pivot, axis, line, level);
            label.is_label = places != NULL;
            label.indent = places ? (uint8_t)places[level].indent : 0;
            if (label.value.kind && places)
                *paint_at(pivot, frame->data_row + at, places[level].column) = label;
            else if (label.value.kind)
                *paint_at(pivot, frame->header_row + level, frame->data_column + at) = label;
        }
    }
}

/* A caption that reads as a number is one. */
static Datum stand_in(const Pivot *pivot, const char *is_used, bool usual, const char *attribute, Datum otherwise) {
    const char *caption = caption_of(pivot, attribute);
    double number;
    if (!xml_boolean(pivot->root, is_used, usual))
        return otherwise;
    if (text_is_empty(caption))
        return EMPTY;
    return text_to_number(&number, slice_of(caption), false) ? of_number(number) : of_text(slice_of(caption));
}

static int paint_values(Pivot *pivot) {
    Datum missing = stand_in(pivot, "showMissing", true, "missingCaption", of_number(0));
    Datum error = stand_in(pivot, "showError", false, "errorCaption", MISSING);
    for (uint32_t down = 0; pivot->values.count && down < pivot->rows.lines.count; down++) {
        const Line *row = &pivot->rows.lines.items[down];
        Paint *paint = paint_at(pivot, pivot->frame.data_row + down, pivot->frame.data_column);
        for (size_t at = 0; at < pivot->columns.lines.count; at++, paint++) {
            const Line *column = &pivot->columns.lines.items[at];
            const PivotValue *value = &pivot->values.items[MAX(row->value, column->value)];
            paint->format = (uint32_t)MAX(xml_integer(value->node, "numFmtId", 0), 0);
            /* Two subtotals of different functions have nothing in common. */
            if (!row->has_data ||
                (row->aggregate != column->aggregate && MAX(row->aggregate, column->aggregate) != AGGREGATE_OWN))
                continue;
            TRY(pivot_shown(&paint->value, pivot, row->branch, column->branch, value,
                            MIN(row->aggregate, column->aggregate)));
            if (!paint->value.kind && !value->showing)
                paint->value = missing;
            else if (paint->value.kind == DATUM_ERROR && error.kind != DATUM_MISSING)
                paint->value = error;
        }
        TRY(context_check(pivot->ctx));
    }
    return 0;
}

int pivot_paint(Pivot *pivot) {
    LabelPlace *places = NEW_ARRAY(pivot->ctx, LabelPlace, pivot->rows.levels);
    NEED(places);
    size_headings(pivot, place_labels(places, pivot));
    TRY(place_frame(pivot));
    paint_filters(pivot);
    paint_headings(pivot, places);
    paint_labels(pivot, &pivot->rows, places);
    paint_labels(pivot, &pivot->columns, NULL);
    return paint_values(pivot);
}

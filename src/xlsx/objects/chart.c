/* add_chart and set_chart. */
#include "drawing/chart.h"
#include "drawing/picture.h"
#include "text/xstring.h"
#include "xlsx/objects/objects.h"
#include "xlsx/objects/workings.h"
#include "xlsx/pivot_lines.h"
#include "xlsx/read/header.h"
#include "xlsx/read/source.h"
#include "xlsx/structure/lists.h"
#include "xlsx/structure/merges.h"
#include "xlsx/structure/shift.h"
#include "xlsx/value.h"

enum { USUAL_WIDTH = 480, USUAL_HEIGHT = 288, MOST_SERIES = 255 };

/* One column of a block, or one row. */
static Range strip_of(Range block, uint32_t line, bool columns) {
    *along(&block.first, columns) = *along(&block.last, columns) = line;
    return block;
}

/* An error or an empty text stands for a missing number. */
static bool is_name(const char *text) {
    return *text && *text != '#';
}

/* The first line, and any lines of text that follow it as further levels. `*line` moves past them. */
static int take_categories(ChartCells *out, uint32_t *line, Step *step, Sheet *sheet, Range block, bool in_columns) {
    Range levels = strip_of(block, (*line)++, in_columns);
    TRY(chart_take_cells(out, step, sheet, levels));
    for (; *line < line_of(block.last, in_columns); ++*line) {
        ChartCells next;
        size_t words = 0, numbers = 0;
        TRY(chart_take_cells(&next, step, sheet, strip_of(block, *line, in_columns)));
        EACH_JSON (value, next.values) {
            words += cJSON_IsString(value) && is_name(value->valuestring);
            numbers += cJSON_IsNumber(value) != 0;
        }
        if (numbers || !words)
            break;
        Json *categories;
        *along(&levels.last, in_columns) = *line;
        TRY(chart_read_levels(&categories, step->ctx, sheet, levels, in_columns));
        *out = (ChartCells){xstring_stored(step->ctx, fixed_reference(step->ctx, sheet, levels)), categories, NULL};
    }
    return 0;
}

/* As in a pivot chart, the captions and the grand totals are left out. A series is one run of cells, so it cannot pass
 * over subtotals. */
static int fit_to_pivot(Range *block, Step *step, const Table *pivot, bool columns) {
    uint32_t *first = along(&block->first, columns), *last = along(&block->last, columns), end = *last;
    if (*first < *last && pivot_place(pivot, *first, columns).role == PIVOT_CAPTION)
        ++*first;
    while (end > *first && pivot_place(pivot, end, columns).role >= PIVOT_TOTAL)
        end--;
    /* It may be the totals alone that are wanted. */
    if (pivot_place(pivot, end, columns).role != PIVOT_FIGURES)
        return 0;
    *last = end;
    for (uint32_t line = *first + 1; line < end; line++) {
        PivotRole role = pivot_place(pivot, line, columns).role;
        if (role == PIVOT_PARENT || role == PIVOT_TOTAL)
            return INVALID(
                step, "First give set_pivot_table the layout tabular, and subtotals false.",
                "the pivot table in %s has lines for whole groups, which would be charted beside their parts",
                range_text(step->ctx, pivot->range));
    }
    return 0;
}

static int find_block(Sheet **sheet, Range *block, Step *step, const char *text, bool in_columns) {
    Range content;
    TRY(workbook_cells(sheet, block, step->book, step->sheet, text));
    if (range_height(*block) == LAST_ROW || range_width(*block) == LAST_COLUMN) {
        TRY(sheet_content(&content, *sheet, *block));
        *block = content.first.row ? content : range_of(block->first);
    }
    TRY(sheet_load_tables(*sheet));
    EACH (pivot, &(*sheet)->pivots) {
        if (!range_overlaps((*pivot)->range, *block))
            continue;
        /* The size of a pivot table of the same batch can only be guessed. */
        TRY(sheet_content(&content, *sheet, *block));
        if (content.first.row && range_covers((*pivot)->range, content))
            *block = range_common(*block, (*pivot)->range);
        for (int columns = 0; columns < 2 && range_covers((*pivot)->range, *block); columns++)
            TRY(fit_to_pivot(block, step, *pivot, columns));
    }
    if (line_of(block->first, !in_columns) == line_of(block->last, !in_columns))
        return INVALID(step, "Take in the series' names and at least one value of each, and check series_in.",
                       "%s holds no values to chart", text_brief(step->ctx, text, 80));
    return 0;
}

static int read_opening(ChartCell *out, Sheet *sheet, Address address) {
    Cell *cell;
    Json *described;
    TRY(sheet_grid(sheet));
    TRY(grid_find_cell(&cell, sheet->grid, address));
    if (!cell_has_content(cell))
        return 0;
    TRY(source_describe_cell(&described, sheet->book, &sheet->grid->scope, cell));
    *out = chart_describe_cell(described);
    if (cell->formula && !cell->value.data) /* It is calculated when the batch ends. */
        out->kind = CHART_CELL_FIGURE;
    return 0;
}

static int add_openings(ChartOpenings *lines, Step *step, const char *text, bool in_columns) {
    Sheet *sheet;
    Range block;
    TRY(find_block(&sheet, &block, step, text, in_columns));
    for (Address at = block.first; range_contains(block, at) && lines->count <= MOST_SERIES;
         ++*along(&at, in_columns)) {
        ChartOpening line = {0};
        Address next = at;
        ++*along(&next, !in_columns);
        TRY(read_opening(&line.cells[0], sheet, at));
        TRY(read_opening(&line.cells[1], sheet, next));
        TRY(LIST_ADD(step->ctx, lines, line));
    }
    return 0;
}

/* The categories of a chart's first range, which later ranges must go with. */
typedef struct Lead {
    bool in_columns, is_scatter, is_bubble, is_histogram;
    Sheet *sheet;
    Range cells;
    const char *heading; /* NULL if they have none. */
} Lead;

static uint32_t points_in(Range cells, bool in_columns) {
    return in_columns ? range_height(cells) : range_width(cells);
}

static bool has_words(const Json *values) {
    EACH_JSON (value, values)
        if (cJSON_IsString(value) && is_name(value->valuestring))
            return true;
    return false;
}

static bool has_numbers(const Json *values) {
    EACH_JSON (value, values)
        if (cJSON_IsNumber(value))
            return true;
    return false;
}

/* What a heading's cell shows, which may be merged with those above it. */
static int read_heading(const char **out, Context *ctx, Sheet *sheet, Address at) {
    Range merge;
    TRY(sheet_grid(sheet));
    TRY(sheet_covering_merge(&merge, sheet, at));
    return sheet_text_at(out, ctx, sheet, merge.first.column == at.column ? merge.first : at);
}

/* Whether a line of a later range, or beside it, has the heading of the categories. */
static int is_headed_alike(bool *out, Step *step, const Lead *lead, Sheet *sheet, Range cells) {
    const char *heading;
    *out = false;
    if (text_is_empty(lead->heading))
        return 0;
    --*along(&cells.first, !lead->in_columns);
    TRY(read_heading(&heading, step->ctx, sheet, cells.first));
    *out = text_equal_caseless(text_or(heading, ""), lead->heading);
    return 0;
}

/* Labels that were not given may be all others, as the months of another year are. */
static int refuse_other_labels(Step *step, const ChartCells *categories, const ChartCells *own, bool are_given) {
    SCRATCH(scratch, step->ctx);
    Map known = {0};
    bool differ = false, share = false;
    EACH_JSON (category, categories->values)
        TRY(map_put(&scratch, &known, text_lower(&scratch, chart_point_name(&scratch, category)), category));
    const Json *category = json_first(categories->values);
    EACH_JSON (label, own->values) {
        const char *name = text_lower(&scratch, chart_point_name(&scratch, label));
        /* A formula of the same batch has no value yet. */
        if (category && !cJSON_IsNull(category) && !cJSON_IsNull(label)) {
            differ |= !text_equal(name, text_lower(&scratch, chart_point_name(&scratch, category)));
            share |= map_get(&known, name) != NULL;
        }
        category = category ? category->next : NULL;
    }
    if (differ && (are_given || share))
        return INVALID(
            step, "Look the figures up beside the first range's categories, and chart that.",
            "the labels in %s are not those in %s in the same order, so figures would stand at the wrong ones",
            own->reference, categories->reference);
    return 0;
}

/* A later range may have labels of its own: in its first line, which `*line` then passes, or where the first range has
 * them. They are a scatter series' `x`, and otherwise must agree with the categories. */
static int take_own_labels(ChartCells *x, uint32_t *line, const ChartData *data, Step *step, const Lead *lead,
                           Sheet *sheet, Range block) {
    bool in_columns = lead->in_columns, are_given = false, are_beside = false;
    uint32_t labels = line_of(lead->cells.first, in_columns);
    ChartCells own;
    if (*line < line_of(block.last, in_columns)) {
        TRY(is_headed_alike(&are_given, step, lead, sheet, strip_of(block, *line, in_columns)));
        TRY(chart_take_cells(&own, step, sheet, strip_of(block, *line, in_columns)));
        are_given |= has_words(own.values) && !has_numbers(own.values);
    }
    if (!are_given && labels < *line)
        TRY(is_headed_alike(&are_beside, step, lead, sheet, strip_of(block, labels, in_columns)));
    if (are_given)
        TRY(take_categories(&own, line, step, sheet, block, in_columns));
    else if (are_beside && !cJSON_IsArray(json_first(data->categories.values)))
        TRY(chart_take_cells(&own, step, sheet, strip_of(block, labels, in_columns)));
    else
        return 0;
    if (!lead->is_scatter || has_words(own.values))
        return refuse_other_labels(step, &data->categories, &own, are_given);
    *x = own;
    return 0;
}

/* A series may stop early. One that is longer has figures with no category, and one that is shorter and starts
 * elsewhere with a figure lacks its heading or its first points. `whole` is the range with any heading. */
static int refuse_misfit(Step *step, const Lead *lead, Sheet *sheet, Range whole, Range block) {
    bool in_columns = lead->in_columns;
    uint32_t wanted = points_in(lead->cells, in_columns), count = points_in(block, in_columns);
    Range filled;
    ChartCell first = {0};
    TRY(sheet_content(&filled, sheet, block));
    TRY(read_opening(&first, sheet, whole.first));
    uint32_t start = line_of(block.first, !in_columns);
    bool is_longer = line_of(filled.last, !in_columns) >= start + wanted,
         is_displaced =
             count < wanted && first.kind == CHART_CELL_FIGURE && start != line_of(lead->cells.first, !in_columns);
    if (is_longer || is_displaced)
        return INVALID(step,
                       "Give each range as many cells as the first, its heading included. In a scatter chart, a range "
                       "may start with its own x values, under the same heading as the first.",
                       "%s has %u points for the %u categories in %s", place_text(step->ctx, sheet->name, whole), count,
                       wanted, place_text(step->ctx, lead->sheet->name, lead->cells));
    return 0;
}

static bool is_repeated(const Header *header, const Heading *own) {
    EACH (heading, &header->headings)
        if (heading != own && text_equal_caseless(heading->text, own->text))
            return true;
    return false;
}

/* Under a header of several rows, a series follows the lowest heading of its column. Where other columns have that too,
 * and the range takes in the rows that tell them apart, it is named by all its headings, which no one cell holds. */
static int name_series(ChartSeries *series, Context *ctx, Sheet *sheet, const Header *header, Address at,
                       bool takes_upper_rows) {
    const Heading *own = header_own_heading(header, at.column);
    if (own && takes_upper_rows && is_repeated(header, own)) {
        series->name = header_stacked_name(header, at.column);
        return 0;
    }
    if (own)
        at = own->range.first;
    series->name_reference = xstring_stored(ctx, fixed_reference(ctx, sheet, range_of(at)));
    return sheet_text_at(&series->name, ctx, sheet, at);
}

static int add_block(ChartData *data, Step *step, const char *text, Lead *lead) {
    bool in_columns = lead->in_columns;
    bool has_headings = !data->lacks_headings;
    Sheet *sheet;
    Range block;
    TRY(find_block(&sheet, &block, step, text, in_columns));
    Header header = {0};
    if (in_columns && has_headings)
        TRY(header_find_stack(&header, step->ctx, sheet, block));
    bool takes_upper_rows = header.row > block.first.row && header.row < block.last.row;
    if (takes_upper_rows)
        block.first.row = header.row;
    bool has_units = false;
    if (in_columns && has_headings)
        TRY(header_has_units(&has_units, sheet, block));
    /* A total would count as an observation, and no label would show it. */
    if (lead->is_histogram && in_columns)
        TRY(list_leave_totals_out(step, sheet, &block));
    Range filled;
    TRY(sheet_content(&filled, sheet, block));
    Address heading = block.first;
    *along(&block.first, !in_columns) += has_headings + has_units;
    uint32_t line = line_of(block.first, in_columns);
    bool is_alone = line == line_of(block.last, in_columns) && json_count(json_get(step->op, "data")) < 2;
    ChartCells x = {0};
    if (data->categories.reference) {
        if (!lead->is_bubble)
            TRY(take_own_labels(&x, &line, data, step, lead, sheet, block));
        if (!x.values)
            TRY(refuse_misfit(step, lead, sheet, (Range){heading, block.last}, block));
    } else if (!is_alone) {
        lead->sheet = sheet;
        lead->cells = strip_of(block, line, in_columns);
        if (has_headings)
            TRY(read_heading(&lead->heading, step->ctx, sheet, heading));
        TRY(take_categories(&data->categories, &line, step, sheet, block, in_columns));
    }
    for (; line <= line_of(block.last, in_columns); line++) {
        ChartSeries series = {.name = chart_default_name(step->ctx, data), .x = x};
        if (data->series.count == MOST_SERIES)
            return INVALID(step, "Chart fewer, or check series_in.", "a chart has at most %d series", MOST_SERIES);
        *along(&heading, in_columns) = line;
        Range content;
        TRY(sheet_content(&content, sheet, range_union(range_of(heading), strip_of(block, line, in_columns))));
        /* An empty line between two others only spaces them. One at the end may wait for its figures. */
        if (!content.first.row && line < line_of(filled.last, in_columns))
            continue;
        if (has_headings)
            TRY(name_series(&series, step->ctx, sheet, &header, heading, takes_upper_rows));
        TRY(chart_take_cells(&series.values, step, sheet, strip_of(block, line, in_columns)));
        TRY(LIST_ADD(step->ctx, &data->series, series));
    }
    return 0;
}

/* A row of amounts under its headings is one series. STOP for any other block. */
static int take_row_of_amounts(ChartData *data, Step *step, const ChartJob *job, const char *text) {
    Sheet *sheet;
    Range block, body;
    ChartOpening first = {0};
    if (json_peek(step->op, "series_in"))
        return STOP;
    TRY(find_block(&sheet, &block, step, text, true));
    TRY(read_opening(&first.cells[0], sheet, block.first));
    TRY(read_opening(&first.cells[1], sheet, (Address){block.last.row, block.first.column}));
    if (range_width(block) < 2 || !chart_is_row_of_amounts(&first, job->type, step->op))
        return STOP;
    TRY(sheet_content(&body, sheet, (Range){{block.first.row + 1, block.first.column}, block.last}));
    Cell *amount;
    TRY(grid_find_cell(&amount, sheet->grid, (Address){block.last.row, block.first.column}));
    /* A formula that is not calculated yet may give a label. */
    if (body.first.row != block.last.row || !amount || !amount->value.data)
        return STOP;
    ChartSeries series = {.name = chart_default_name(step->ctx, data)};
    data->lacks_headings = true;
    TRY(chart_take_cells(&data->categories, step, sheet, strip_of(block, block.first.row, false)));
    TRY(chart_take_cells(&series.values, step, sheet, strip_of(block, block.last.row, false)));
    return LIST_ADD(step->ctx, &data->series, series);
}

static int take_data(ChartData *data, Step *step, const ChartJob *job) {
    TextList blocks = json_strings(step->ctx, json_get(step->op, "data"));
    if (!blocks.count)
        TRY(LIST_ADD(step->ctx, &blocks, json_string(step->op, "data", "")));
    int status = blocks.count == 1 ? take_row_of_amounts(data, step, job, blocks.items[0]) : STOP;
    if (status != STOP)
        return status;
    bool in_columns = !text_equal(json_string(step->op, "series_in", ""), "rows");
    ChartOpenings lines = {0};
    EACH (block, &blocks)
        TRY(add_openings(&lines, step, *block, in_columns));
    TRY(chart_lacks_headings(&data->lacks_headings, step->ctx, &lines, step->op));
    Lead lead = {.in_columns = in_columns,
                 .is_scatter = text_equal(job->type, "scatter"),
                 .is_bubble = text_equal(job->type, "bubble"),
                 .is_histogram = text_equal(job->type, "histogram")};
    EACH (block, &blocks)
        TRY(add_block(data, step, *block, &lead));
    return lead.is_bubble ? chart_pair_bubbles(data, step->ctx) : 0;
}

static double given_size(const Step *step, const char *key, double usual) {
    const Json *size = json_peek(step->op, key);
    return size ? size->valuedouble : usual;
}

static int draw(ChartJob *job, Step *step) {
    ChartData data = {0};
    if (!json_get(step->op, "data"))
        return chart_draw_on_sheet(job, step, NULL);
    TRY(take_data(&data, step, job));
    return chart_draw_on_sheet(job, step, &data);
}

/* In EMU: what is given, or else what the chart's xdr:ext has. */
static int64_t side_of(Step *step, const char *key, const XmlNode *size) {
    bool is_width = text_equal(key, "width");
    if (json_get(step->op, key))
        return (int64_t)(json_number(step->op, key, 0) * EMU_PER_POINT);
    return xml_integer(size, is_width ? "cx" : "cy", (int64_t)(is_width ? USUAL_WIDTH : USUAL_HEIGHT) * EMU_PER_POINT);
}

/* Its top left corner stays. One that was stretched between two cells gets a size of its own. */
static int resize_chart(Step *step, XmlNode *anchor) {
    XmlNode *to = xml_child(anchor, "xdr:to");
    if (!xml_child(anchor, "xdr:ext") && !(to && json_get(step->op, "width") && json_get(step->op, "height")))
        return INVALID(step, "Give both width and height, or a range as at.", "the chart's size goes by its cells");
    if (to) {
        xml_insert_before(to, xml_new(step->ctx, "xdr:ext"));
        xml_remove(to);
        xml_rename(anchor, "xdr:oneCellAnchor");
        xml_set(step->ctx, anchor, "editAs", NULL);
    }
    XmlNode *size = xml_child(anchor, "xdr:ext");
    xml_set_integer(step->ctx, size, "cx", side_of(step, "width", size));
    xml_set_integer(step->ctx, size, "cy", side_of(step, "height", size));
    return 0;
}

static int place_chart(XmlNode **anchor, Step *step, Part *drawing, const XmlNode *size) {
    Range used = step->sheet->grid->used, cells = range_of((Address){2, MIN(used.last.column + 2, LAST_COLUMN)});
    if (json_get(step->op, "at"))
        TRY(step_range(&cells, step, "at"));
    return drawing_add_anchor(anchor, step->sheet, drawing, cells, side_of(step, "width", size),
                              side_of(step, "height", size));
}

int xlsx_add_chart(Step *step) {
    Context *ctx = step->ctx;
    ChartPlace place = {.width = given_size(step, "width", USUAL_WIDTH),
                        .height = given_size(step, "height", USUAL_HEIGHT)};
    ChartJob job = {.edit = step->edit, .options = step->op, .place = place};
    Part *drawing;
    Relationship *link;
    XmlNode *anchor;
    TRY(drawing_open(&drawing, step->sheet));
    TRY(chart_add(&link, &job, drawing));
    TRY(chart_begin(&job));
    TRY(draw(&job, step));
    TRY(place_chart(&anchor, step, drawing, NULL));
    int64_t id = drawing_next_id(anchor);
    const char *name = json_string(step->op, "name", text_format(ctx, "Chart %" PRId64, id - 1));
    XmlNode *frame = xml_build(ctx, NULL,
                               "<xdr:graphicFrame macro=\"\"><xdr:nvGraphicFramePr><xdr:cNvPr id=\"%ld\" name=\"%s\" "
                               "descr=\"%s\"/><xdr:cNvGraphicFramePr/></xdr:nvGraphicFramePr><xdr:xfrm><a:off x=\"0\" "
                               "y=\"0\"/><a:ext cx=\"0\" cy=\"0\"/></xdr:xfrm></xdr:graphicFrame>",
                               id, name, json_string(step->op, "alt", chart_summary(ctx, link->part)));
    xml_append(xml_insert_before(anchor->last, frame), chart_graphic(ctx, link));
    json_add_string(ctx, step->change, "name", name);
    json_add_count(ctx, step->change, "series", job.source.series.count);
    return 0;
}

int xlsx_set_chart(Step *step) {
    XmlNode *anchor, *moved;
    Part *drawing;
    ChartJob job = {.edit = step->edit,
                    .options = step->op,
                    .place = {.width = given_size(step, "width", 0), .height = given_size(step, "height", 0)}};
    TRY(drawing_find(&anchor, &drawing, step, "c:chart"));
    const XmlNode *reference = drawing_chart(anchor);
    TRY(part_target(&job.chart, drawing, xml_get(reference, "r:id")));
    if (!job.chart)
        return FAIL(step->ctx, QUIRE_CORRUPT, "Remove it with delete_chart and add another.",
                    "the chart's part is missing");
    /* Points are found by their names in the caches. */
    if (step->book->has_moved_points)
        TRY(chart_refresh_caches(step->book, job.chart));
    TRY(chart_begin(&job));
    TRY(draw(&job, step));
    XmlNode *about = xml_find(anchor, "xdr:cNvPr"), *object = xml_previous(xml_child(anchor, "xdr:clientData"), NULL);
    if (json_get(step->op, "alt"))
        xml_set(step->ctx, about, "descr", json_string(step->op, "alt", ""));
    json_add_string(step->ctx, step->change, "name", xml_get(about, "name"));
    Range cells = {0};
    if (json_get(step->op, "at"))
        TRY(step_range(&cells, step, "at"));
    if (!cells.first.row || (range_is_cell(cells) && drawing_move_anchor(step->ctx, anchor, cells.first)))
        return json_get(step->op, "width") || json_get(step->op, "height") ? resize_chart(step, anchor) : 0;
    if (!object)
        return 0;
    TRY(place_chart(&moved, step, drawing, xml_child(anchor, "xdr:ext")));
    xml_insert_before(moved->last, object);
    xml_insert_before(anchor, moved);
    xml_remove(anchor);
    return 0;
}

/* Finding selected cells, or a chart or picture of a sheet, again. */
#include "scene/marks.h"
#include "xlsx/value.h"

#include <stdlib.h>

enum { ROWS_ABOVE = 200, HEAD_ROWS = 20, CELLS_TOLD = 12, ROWS_TRACED = 32 };

typedef struct Survey {
    Workbook *book;
    Context *scratch;
    Range range;
    uint64_t inside, around;
    size_t count;
    Buffer *text;
} Survey;

/* Around a range are the cells above it and to its left. Of those, only the labels count, and which are filled. */
static int survey_row(void *payload, Row *row) {
    Survey *survey = payload;
    context_reset(survey->scratch);
    EACH (cell, &row->cells) {
        Address at = {row->number, cell->column};
        Value value = {.kind = VALUE_NONE};
        if (!cell_has_content(cell) || at.column > survey->range.last.column)
            continue;
        if (!cell->formula)
            TRY(value_of_cell(&value, survey->scratch, survey->book, cell));
        uint64_t place = (uint64_t)at.row << 16 | at.column;
        if (!range_contains(survey->range, at)) {
            survey->around += hash_bytes(value.kind == VALUE_TEXT ? value.text : slice_of("-"), place);
            continue;
        }
        survey->inside += hash_bytes(cell->formula ? cell->formula->text : value.text, place);
        if (++survey->count > CELLS_TOLD)
            continue;
        buffer_add(survey->text, survey->count > 1 ? " | " : "");
        TRY(value_add_displayed(survey->text, survey->scratch, survey->book, cell));
    }
    return 0;
}

static int survey_cells(Json *prints, Buffer *text, Context *ctx, Sheet *sheet, Range range) {
    SCRATCH(scratch, ctx);
    Survey survey = {.book = sheet->book, .scratch = &scratch, .range = range, .text = text};
    uint32_t near = range.first.row > ROWS_ABOVE ? range.first.row - ROWS_ABOVE : 1;
    if (near > 1)
        TRY(grid_visit(sheet->grid, 1, MIN(near - 1, HEAD_ROWS), false, survey_row, &survey));
    TRY(grid_visit(sheet->grid, near, range.last.row, false, survey_row, &survey));
    buffer_add(text, survey.count > CELLS_TOLD ? " | …" : "");
    json_add_string(ctx, prints, "inside", scene_print(ctx, survey.inside));
    json_add_string(ctx, prints, "around", scene_print(ctx, survey.around));
    json_add_string(ctx, prints, "extent", sheet->grid->used.first.row ? range_text(ctx, sheet->grid->used) : "");
    json_add_flag(ctx, prints, "is_empty", !survey.count);
    return grid_trim(sheet->grid);
}

/* A row is traced by its constants, wherever it lies. */
typedef struct Trace {
    Workbook *book;
    Context *scratch;
    Range range;
    uint64_t rows[ROWS_TRACED]; /* The first of the selected ones. */
    size_t count, twins;        /* Twins are the rows outside the selection that equal one of those. */
} Trace;

static int print_row(uint64_t *out, const Trace *trace, Row *row) {
    *out = 0;
    context_reset(trace->scratch);
    EACH (cell, &row->cells) {
        Value value;
        if (cell->formula || !cell_has_content(cell))
            continue;
        TRY(value_of_cell(&value, trace->scratch, trace->book, cell));
        *out += hash_bytes(value.text, cell->column);
    }
    return 0;
}

static int trace_row(void *payload, Row *row) {
    Trace *trace = payload;
    uint64_t print;
    TRY(print_row(&print, trace, row));
    if (print && trace->count < ROWS_TRACED)
        trace->rows[trace->count++] = print;
    return 0;
}

static int count_twin(void *payload, Row *row) {
    Trace *trace = payload;
    uint64_t print;
    bool is_twin = false;
    TRY(print_row(&print, trace, row));
    for (size_t index = 0; index < trace->count; index++)
        is_twin |= trace->rows[index] == print;
    trace->twins += is_twin;
    return 0;
}

static int count_twins(Trace *trace, Grid *grid, uint32_t reach) {
    uint32_t first = trace->range.first.row, last = trace->range.last.row;
    if (first > 1)
        TRY(grid_visit(grid, first > reach ? first - reach : 1, first - 1, false, count_twin, trace));
    if (last < LAST_ROW)
        TRY(grid_visit(grid, last + 1, MIN(last + reach, (uint32_t)LAST_ROW), false, count_twin, trace));
    return grid_trim(grid);
}

static int trace_rows(Json *rows, Context *ctx, Trace *trace, Grid *grid) {
    uint32_t first = trace->range.first.row;
    TRY(grid_visit(grid, first, MIN(trace->range.last.row, first + ROWS_TRACED - 1), false, trace_row, trace));
    for (size_t index = 0; index < trace->count; index++)
        json_add_string(ctx, rows, NULL, text_format(ctx, "%" PRIx64, trace->rows[index]));
    return 0;
}

/* As by a sort, which may leave all around the selection looking as it did. Only a change costs a whole reading. */
static int rows_have_left(bool *out, Context *ctx, Sheet *sheet, Range range, const Json *mark) {
    SCRATCH(scratch, ctx);
    Trace trace = {.book = sheet->book, .scratch = &scratch, .range = range};
    Json *rows = json_new_array(ctx);
    *out = false;
    TRY(trace_rows(rows, ctx, &trace, sheet->grid));
    if (text_equal(json_print(ctx, rows), json_print(ctx, json_get(mark, "rows"))))
        return 0;
    trace.count = 0;
    EACH_JSON (print, json_get(mark, "rows"))
        if (trace.count < ROWS_TRACED)
            trace.rows[trace.count++] = strtoull(text_or(print->valuestring, ""), NULL, 16);
    TRY(count_twins(&trace, sheet->grid, LAST_ROW));
    *out = (int64_t)trace.twins > json_integer(mark, "twins", 0);
    return 0;
}

static void mark_sheet(Json *mark, Context *ctx, const Sheet *sheet) {
    json_add_string(ctx, mark, "sheet", xml_get(sheet->node, "sheetId"));
    json_add_string(ctx, mark, "name", mark_print(ctx, sheet->name));
}

int mark_cells(Json *mark, Context *ctx, Scene *scene, const Json *choice) {
    BUFFER(text, ctx);
    SceneSheet *shown;
    Range range;
    TRY(scene_sheet(&shown, scene, json_string(choice, "sheet", "")));
    TRY(range_argument(&range, ctx, json_string(choice, "range", "")));
    SCRATCH(scratch, ctx);
    Trace trace = {.book = scene->book, .scratch = &scratch, .range = range};
    TRY(trace_rows(json_add_array(ctx, mark, "rows"), ctx, &trace, shown->sheet->grid));
    TRY(count_twins(&trace, shown->sheet->grid, ROWS_ABOVE));
    json_add_count(ctx, mark, "twins", trace.twins);
    mark_sheet(mark, ctx, shown->sheet);
    json_add_string(ctx, mark, "range", json_string(choice, "range", ""));
    return survey_cells(mark, &text, ctx, shown->sheet, range);
}

/* By its name, or if it was renamed by its id. Where the two lead to different sheets, either may be meant. */
static int find_sheet(Sheet **out, bool *is_renamed, Context *ctx, const Workbook *book, const Json *mark) {
    Sheet *by_id = NULL, *by_name = NULL;
    EACH (sheet, &book->sheets) {
        if (text_equal(mark_print(ctx, (*sheet)->name), json_string(mark, "name", NULL)))
            by_name = *sheet;
        if (text_equal(xml_get((*sheet)->node, "sheetId"), json_string(mark, "sheet", NULL)) &&
            (!by_id || by_name == *sheet))
            by_id = *sheet;
    }
    *out = by_name ? by_name : by_id;
    *is_renamed = !by_name;
    if (by_id && by_id != *out)
        return mark_fail_gone(ctx, "another sheet has taken its sheet's name or place");
    if (!*out || !(*out)->has_cells)
        TRY(mark_fail_gone(ctx, "its sheet was deleted"));
    NEED(*out);
    return 0;
}

/* Cells have no identity. An edit of them, or beside them, changes one of three signs; rows or columns that come, go or
 * move change more. */
int mark_find_cells(Json *out, Context *ctx, Scene *scene, const Json *mark) {
    BUFFER(address, ctx);
    BUFFER(text, ctx);
    Json *now = json_new_object(ctx);
    const char *cells = json_string(mark, "range", "");
    SceneSheet *shown;
    Range range;
    Sheet *sheet;
    bool is_renamed, have_left;
    TRY(find_sheet(&sheet, &is_renamed, ctx, scene->book, mark));
    TRY(scene_sheet(&shown, scene, sheet->name));
    TRY(range_argument(&range, ctx, cells));
    TRY(survey_cells(now, &text, ctx, shown->sheet, range));
    TRY(rows_have_left(&have_left, ctx, shown->sheet, range, mark));
    sheet_name_add(&address, slice_of(sheet->name));
    buffer_format(&address, "!%s", cells);
    int signs = marks_differ(mark, now, "inside") + marks_differ(mark, now, "around") +
                marks_differ(mark, now, "extent") + is_renamed;
    if (have_left || signs > 1 || (json_get(mark, "is_empty") && marks_differ(mark, now, "around")))
        return mark_fail_gone(
            ctx, text_format(ctx, "it was %s, and cells have since moved or changed around it", buffer_text(&address)));
    Json *target = json_add_object(ctx, json_add_array(ctx, out, "targets"), NULL);
    json_add_string(ctx, target, "sheet", sheet->name);
    json_add_string(ctx, target, "range", cells);
    mark_tell(out, ctx, &address, &text, marks_differ(mark, now, "inside"));
    return 0;
}

int mark_drawing(Json *mark, Context *ctx, Scene *scene, const Json *choice) {
    Json *drawings = json_new_array(ctx);
    int64_t index = 0;
    SceneSheet *shown;
    TRY(scene_sheet(&shown, scene, json_string(choice, "sheet", "")));
    TRY(sheet_list_drawings(drawings, ctx, shown->sheet));
    mark_sheet(mark, ctx, shown->sheet);
    EACH_JSON (drawing, drawings) {
        if (index++ != json_integer(choice, "drawing", -1) || !json_get(drawing, "handle"))
            continue;
        Json *prints = json_add_object(ctx, mark, "drawing");
        json_add_string(ctx, prints, "identity", json_string(drawing, "identity", ""));
        json_add_string(ctx, prints, "content", json_string(drawing, "content", ""));
        json_add_string(ctx, prints, "cell", json_string(drawing, "cell", ""));
        json_add_string(ctx, prints, "print", json_string(drawing, "print", ""));
        return 0;
    }
    return mark_fail_choice(ctx);
}

/* A new one may get the id and the name of one that went. It is another if it shows something else somewhere else. */
int mark_find_drawing(Json *out, Context *ctx, Scene *scene, const Json *mark) {
    BUFFER(address, ctx);
    BUFFER(text, ctx);
    Json *drawings = json_new_array(ctx);
    const Json *was = json_get(mark, "drawing"), *found = NULL;
    int best = 0, ties = 0;
    SceneSheet *shown;
    Sheet *sheet;
    bool is_renamed;
    TRY(find_sheet(&sheet, &is_renamed, ctx, scene->book, mark));
    TRY(scene_sheet(&shown, scene, sheet->name));
    TRY(sheet_list_drawings(drawings, ctx, shown->sheet));
    EACH_JSON (drawing, drawings) {
        int likeness = !marks_differ(was, drawing, "content") + !marks_differ(was, drawing, "cell");
        if (marks_differ(was, drawing, "identity") || !likeness || likeness < best)
            continue;
        ties = likeness == best;
        best = likeness;
        found = drawing;
    }
    if (!found || ties || !json_get(found, "handle"))
        return mark_fail_gone(ctx, "the selected chart or picture was deleted or replaced");
    Json *target = json_add_object(ctx, json_add_array(ctx, out, "targets"), NULL);
    json_add_string(ctx, target, "sheet", sheet->name);
    json_add_string(ctx, target, "name", json_string(found, "handle", ""));
    json_add_string(ctx, json_add_array(ctx, out, "kinds"), NULL, json_string(found, "kind", ""));
    sheet_name_add(&address, slice_of(sheet->name));
    buffer_format(&address, " %s \"%s\"", json_string(found, "kind", ""), json_string(found, "handle", ""));
    buffer_format(&text, "%s at %s", json_string(found, "name", ""), json_string(found, "cell", ""));
    mark_tell(out, ctx, &address, &text, marks_differ(was, found, "print") || marks_differ(was, found, "content"));
    return 0;
}

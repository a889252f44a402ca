#include "xlsx/structure/runs.h"

#include "base/number.h"
#include "xlsx/objects/objects.h"
#include "xlsx/structure/vacancies.h"

#include <math.h>

static int compare_spans(const void *a, const void *b) {
    return (int)((const Span *)a)->first - (int)((const Span *)b)->first;
}

static int add_listed_row(LineSpans *out, Context *ctx, const Json *item) {
    Range range;
    const char *text = cJSON_IsString(item) ? item->valuestring : number_text(ctx, item->valuedouble);
    if (!range_parse(&range, slice_of(strchr(text, ':') ? text : text_format(ctx, "%s:%s", text, text))) ||
        range_width(range) < LAST_COLUMN)
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Give numbers, or spans such as \"7:9\".", "\"%s\" is not a row",
                    text_brief(ctx, text, 40));
    return LIST_ADD(ctx, out, (Span){range.first.row, range.last.row, 0});
}

int lines_at(Range *out, Context *ctx, const Json *op, const char *key, bool columns) {
    uint32_t column = 0;
    int64_t first = json_integer(op, key, 0), count = json_integer(op, "count", 1),
            end = columns ? LAST_COLUMN : LAST_ROW;
    if (columns && !column_parse(&column, slice_of(json_string(op, key, ""))))
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Give a column's letter, from A to XFD.", "%s is not a column", key);
    first = columns ? column : first;
    if (first < 1 || first > end || count < 1 || count > end - first + 1)
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Give at, and a count that stays on the sheet.",
                    "%s and count must lie from 1 to %" PRId64, key, end);
    *out = lines_range((uint32_t)first, (uint32_t)(first + count - 1), columns);
    return 0;
}

int lines_named(LineSpans *out, Context *ctx, const Json *op, bool columns) {
    LineSpans listed = {0};
    Range block;
    *out = (LineSpans){0};
    if (!json_get(op, "rows")) {
        TRY(lines_at(&block, ctx, op, "at", columns));
        return spans_add(out, ctx, line_of(block.first, columns), line_of(block.last, columns));
    }
    EACH_JSON (item, json_get(op, "rows"))
        TRY(add_listed_row(&listed, ctx, item));
    LIST_SORT(&listed, compare_spans);
    EACH (span, &listed)
        TRY(spans_add(out, ctx, span->first, span->last));
    return 0;
}

static uint32_t length_of(const Span *span) {
    return span->last - span->first + 1;
}

/* What two deletions take in all, in the numbers that the lines had before the first. */
static int join_deletions(LineSpans *out, Context *ctx, const LineSpans *earlier, const LineSpans *later,
                          uint32_t end) {
    size_t next = 0;
    uint32_t gone = 0; /* By the earlier spans before `next`. */
    EACH (span, later) {
        for (; next < earlier->count && earlier->items[next].first <= span->first + gone; next++) {
            TRY(spans_add(out, ctx, earlier->items[next].first, earlier->items[next].last));
            gone += length_of(&earlier->items[next]);
        }
        uint32_t first = span->first + gone;
        for (; next < earlier->count && earlier->items[next].first <= span->last + gone; next++)
            gone += length_of(&earlier->items[next]);
        if (first <= end)
            TRY(spans_add(out, ctx, first, MIN(span->last + gone, end)));
    }
    for (; next < earlier->count; next++)
        TRY(spans_add(out, ctx, earlier->items[next].first, earlier->items[next].last));
    return 0;
}

/* What two insertions add in all, in the numbers that the lines have after the second. STOP if that is past the end. */
static int join_insertions(LineSpans *out, Context *ctx, const LineSpans *earlier, const LineSpans *later,
                           uint32_t end) {
    size_t next = 0;
    uint32_t added = 0; /* By the later spans before `next`. */
    EACH (span, earlier) {
        for (; next < later->count && later->items[next].first <= span->first + added; next++) {
            TRY(spans_add(out, ctx, later->items[next].first, later->items[next].last));
            added += length_of(&later->items[next]);
        }
        uint32_t first = span->first + added;
        for (; next < later->count && later->items[next].first <= span->last + added; next++)
            added += length_of(&later->items[next]);
        if (span->last + added > end)
            return STOP;
        TRY(spans_add(out, ctx, first, span->last + added));
    }
    for (; next < later->count; next++)
        TRY(spans_add(out, ctx, later->items[next].first, later->items[next].last));
    return 0;
}

/* By halves, so that each span is handled about log n times. */
static int join_all(LineSpans *out, Context *ctx, const Shift *shift, const LineSpans *each, size_t count) {
    SCRATCH(scratch, ctx);
    LineSpans earlier = {0}, later = {0};
    *out = (LineSpans){0};
    if (count == 1) {
        *out = *each;
        return 0;
    }
    TRY(join_all(&earlier, &scratch, shift, each, count / 2));
    TRY(join_all(&later, &scratch, shift, each + count / 2, count - count / 2));
    return (shift->kind == SHIFT_DELETE ? join_deletions : join_insertions)(out, ctx, &earlier, &later,
                                                                            shift->sideways ? LAST_COLUMN : LAST_ROW);
}

static bool has_same(const Json *a, const Json *b, const char *key) {
    const Json *first = json_get(a, key), *second = json_get(b, key);
    return first == second || cJSON_Compare(first, second, true);
}

/* What a run does on one sheet. */
typedef struct Strand {
    Shift shift;
    LIST(LineSpans) each;
    uint32_t last_written; /* The lowest row that is written to between the operations. */
} Strand;

typedef struct Joining {
    Context *ctx;
    const Step *step;
    const Shift *first;
    const char *sideways;
    LIST(Strand *) strands;
    Map by_sheet;
    size_t count;      /* Of the operations that shift. */
    bool is_entangled; /* The first sheet is. */
    bool has_writes;
} Joining;

static bool names_a_sheet(const XmlNode *root, const char *elements) {
    EACH_BELOW (node, root, NULL)
        if (xml_is_any(node, elements) && strchr(xml_text(node), '!'))
            return true;
    return false;
}

/* Whether it matters if another sheet shifts before or after this one. An insertion fills calculated columns, and a
 * deletion writes a rule for another first cell, each from the references as they are by then. */
static bool is_entangled(const Sheet *sheet, ShiftKind kind) {
    if (kind == SHIFT_DELETE)
        return names_a_sheet(sheet->grid->frame, "x:formula x:formula1 x:formula2 xm:f");
    EACH (table, &sheet->tables)
        if (names_a_sheet((*table)->root, "x:calculatedColumnFormula"))
            return true;
    return false;
}

static int add_strand(Strand **out, Joining *job, Sheet *sheet) {
    NEED(*out = NEW(job->ctx, Strand));
    (*out)->shift = (Shift){job->first->kind,  sheet,
                            job->first->block, job->first->sideways,
                            .is_alone = true,  .keeps_labels = job->first->keeps_labels};
    TRY(map_put(job->ctx, &job->by_sheet, sheet->name, *out));
    return LIST_ADD(job->ctx, &job->strands, *out);
}

/* STOP if the operation's sheet cannot be part of the run. */
static int find_strand(Strand **out, Joining *job, const Json *op) {
    Workbook *book = job->step->book;
    const char *name = json_string(op, "sheet", NULL);
    Sheet *sheet = name ? workbook_find_sheet(book, slice_of(name)) : book->sheets.items[0];
    if (!sheet || !sheet->has_cells || (!name && (json_get(op, "sheet") || book->sheets.count != 1)))
        return STOP;
    if ((*out = map_get(&job->by_sheet, sheet->name)))
        return 0;
    TRY(sheet_grid(sheet));
    if (job->is_entangled || is_entangled(sheet, job->first->kind))
        return STOP;
    return add_strand(out, job, sheet);
}

/* Only cells that are given by their addresses, and lie in the same rows or columns as the first. */
static int cells_named(LineSpans *out, const Joining *job, const Json *op) {
    const Shift *first = job->first;
    const char *text = json_string(op, "range", "");
    bool sideways = first->sideways;
    Range range;
    *out = (LineSpans){0};
    if (!strpbrk(text, ":0123456789") || !range_parse(&range, slice_of(text)) ||
        text_equal(json_string(op, "shift", ""), job->sideways) != sideways ||
        line_of(range.first, !sideways) != line_of(first->block.first, !sideways) ||
        line_of(range.last, !sideways) != line_of(first->block.last, !sideways))
        return STOP;
    return spans_add(out, job->ctx, line_of(range.first, sideways), line_of(range.last, sideways));
}

/* One that is not valid ends the run, and fails in its own turn. */
static int take_shift(Joining *job, const Json *op) {
    Strand *strand;
    LineSpans spans;
    bool is_stray_list = json_get(op, "rows") && job->first->kind == SHIFT_INSERT;
    if (is_stray_list || !has_same(op, job->step->op, "format_from") ||
        (job->sideways ? cells_named(&spans, job, op) : lines_named(&spans, job->ctx, op, job->first->sideways)) ||
        !spans.count)
        return STOP;
    TRY(find_strand(&strand, job, op));
    job->count++;
    return LIST_ADD(job->ctx, &strand->each, spans);
}

/* Whether it is written the same wherever its cell lies, and cannot fail, since an error names the cell. */
static bool is_plain(const Json *content, const Workbook *book) {
    double serial;
    if (cJSON_IsObject(content))
        return json_count(content) == 2 && text_equal(json_string(content, "type", NULL), "date") &&
               date_parse_iso(&serial, slice_of(json_string(content, "value", "")), book->date1904);
    if (cJSON_IsString(content))
        return strlen(content->valuestring) <= LONGEST_TEXT;
    if (cJSON_IsNumber(content))
        return isfinite(content->valuedouble);
    return cJSON_IsBool(content) || cJSON_IsNull(content);
}

static int note_written(Joining *job, const Json *op, uint64_t last) {
    Strand *strand;
    TRY(find_strand(&strand, job, op));
    const Sheet *sheet = strand->shift.sheet;
    if (sheet->grid->arrays.count || sheet->pivots.count || last > LAST_ROW)
        return STOP;
    strand->last_written = MAX(strand->last_written, (uint32_t)last);
    return 0;
}

/* Only within one row, since vacant rows may lie between two. How most of a row is painted depends on the other rows.
 */
static int take_format(Joining *job, const Json *op) {
    const char *text = json_string(op, "range", "");
    Range range;
    if (!range_parse(&range, slice_of(text)) || range_height(range) > 1 ||
        (range_width(range) > LAST_COLUMN / 4 && range_width(range) < LAST_COLUMN))
        return STOP;
    return note_written(job, op, range.last.row);
}

static int take_write(Joining *job, const Json *op) {
    Address at;
    uint64_t last = 0;
    if (!address_parse(&at, slice_of(json_string(op, "at", "A1"))))
        return STOP;
    EACH_JSON (row, json_get(op, "rows")) {
        EACH_JSON (content, row)
            if (!is_plain(content, job->step->book))
                return STOP;
        last = at.row++;
    }
    EACH_JSON (content, json_get(op, "cells")) {
        if (!is_plain(content, job->step->book) || !address_parse(&at, slice_of(content->string)))
            return STOP;
        last = MAX(last, at.row);
    }
    return note_written(job, op, last);
}

static int take_run(Joining *job, const char *name) {
    bool has_written = false;
    int status = 0;
    for (const Json *op = job->step->op->next; op && !status; op = op->next) {
        const char *own = json_string(op, "op", NULL);
        if (text_equal(own, name)) {
            status = take_shift(job, op);
            job->has_writes |= has_written && !status;
        } else if (text_equal(name, "insert_rows") && text_in(own, "set_cells format_cells")) {
            status = text_equal(own, "set_cells") ? take_write(job, op) : take_format(job, op);
            has_written = true;
        } else {
            status = STOP;
        }
    }
    return status == STOP ? 0 : status;
}

/* Whether the sheet has something that several shifts would not leave as one does. */
static bool depends_on_order(const Strand *strand, const char *like) {
    const Shift *shift = &strand->shift;
    const Sheet *sheet = shift->sheet;
    const XmlNode *frame = sheet->grid->frame;
    bool is_whole = shift_spans(shift, WHOLE_SHEET);
    /* An object is resized only by the shifts of cells that also move it. */
    if (!is_whole && (xml_child(frame, "x:drawing") || xml_find(frame, "x:from")))
        return true;
    if (shift->kind == SHIFT_DELETE)
        return false;
    /* A header beside the cells stays where it is. */
    if (!shift->sideways)
        return !is_whole && !like && sheet_last_header(sheet) >= shift->block.first.row;
    /* A table's new columns are numbered as they come. */
    EACH (table, &sheet->tables) {
        Range range = (*table)->range;
        if (shift_place(shift, &range) && range_width(range) != range_width((*table)->range))
            return true;
    }
    /* A column is hidden if it comes amid hidden ones, but not if it comes beside one that is new. */
    EACH_CHILD (column, is_whole && shift->spans.count < strand->each.count ? xml_child(frame, "x:cols") : NULL)
        if (xml_boolean(column, "hidden", false) || xml_boolean(column, "collapsed", false))
            return true;
    return false;
}

/* Whether several rows go at once where a filter is on. Such a span is looked at in its own turn. */
static int spans_filtered_rows(bool *out, const Strand *strand) {
    Range filtered = {0};
    if (strand->shift.kind == SHIFT_DELETE && !strand->shift.sideways)
        TRY(sheet_filtered_rows(&filtered, strand->shift.sheet));
    *out = false;
    EACH (spans, &strand->each)
        EACH (span, spans)
            *out |= filtered.first.row && span->last > span->first;
    return 0;
}

static int join_strand(Strand *strand, const Joining *job) {
    Shift *shift = &strand->shift;
    LineSpans spans;
    bool meets_filter;
    TRY(spans_filtered_rows(&meets_filter, strand));
    if (meets_filter)
        return STOP;
    TRY(join_all(&spans, job->ctx, shift, strand->each.items, strand->each.count));
    EACH (span, &spans)
        TRY(shift_add_span(shift, span->first, span->last));
    if (strand->each.count > 1 && depends_on_order(strand, json_string(job->step->op, "format_from", NULL)))
        return STOP;
    if (strand->last_written && strand->last_written + shift_added_before(shift, LAST_ROW) > LAST_ROW)
        return STOP;
    return shift_check(shift);
}

/* New rows take the formats that their neighbours have by then, so between writes each gets them in its own turn. */
static int fill_vacancies(const Shift *shift, const Step *step) {
    LineRun *run = &step->book->run;
    vacancies_fill(shift->sheet, range_height(shift->block));
    TRY(shift_format_rows(shift, json_string(step->op, "format_from", NULL)));
    if (run->left)
        return 0;
    EACH (sheet, &step->book->sheets)
        (*sheet)->vacancies = NULL;
    context_release(run->memory);
    run->memory = NULL;
    return 0;
}

static int format_run(const Joining *job) {
    LineRun *run = &job->step->book->run;
    const char *like = json_string(job->step->op, "format_from", NULL);
    if (job->has_writes)
        NEED(run->memory = context_child(job->step->ctx));
    EACH (each, &job->strands) {
        const Strand *strand = *each;
        const Shift *shift = &strand->shift;
        if (!strand->each.count)
            continue;
        TRY((job->has_writes ? shift_extend_rules : shift_copy_formats)(shift, like));
        if (job->has_writes)
            TRY(vacancies_open(shift->sheet, run->memory, strand->each.items, strand->each.count,
                               shift->block.last.row));
    }
    return job->has_writes ? fill_vacancies(job->first, job->step) : 0;
}

int run_begin(const Shift *shift, const Step *step, const char *name, const char *sideways) {
    SCRATCH(scratch, step->ctx);
    Joining job = {&scratch, step, shift, sideways, .count = 1};
    LIST(Shift) shifts = {0};
    Strand *first;
    TRY(workbook_load_tables(step->book));
    job.is_entangled = is_entangled(shift->sheet, shift->kind);
    TRY(add_strand(&first, &job, shift->sheet));
    TRY(LIST_ADD(&scratch, &first->each, shift->spans));
    TRY(take_run(&job, name));
    bool can_join = job.count > 1;
    EACH (strand, &job.strands) {
        if (!can_join || !(*strand)->each.count)
            continue;
        can_join = !join_strand(*strand, &job);
        TRY(LIST_ADD(&scratch, &shifts, (*strand)->shift));
    }
    TRY(context_check(&scratch));
    /* If the whole cannot be done, they go one by one, so that the error names the operation that is to blame. */
    step->book->run = (LineRun){.left = job.count - 1, .is_done = can_join};
    if (!can_join)
        return STOP;
    TRY(shift_apply_all(shifts.items, shifts.count));
    return shift->kind == SHIFT_INSERT ? format_run(&job) : 0;
}

int run_continue(const Shift *shift, const Step *step) {
    LineRun *run = &step->book->run;
    run->left--;
    if (!run->is_done)
        return STOP;
    return run->memory ? fill_vacancies(shift, step) : 0;
}

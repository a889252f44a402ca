/* Two workbooks, cell by cell. Columns and rows are lined up first, and an old formula's references are carried through
 * that, so that a formula which only followed an insertion has not changed. */
#include "calc/syntax/tree.h"
#include "review/items.h"
#include "review/looks.h"
#include "review/sheet_match.h"
#include "review/sheet_settings.h"
#include "xlsx/walk.h"

#include <math.h>

typedef struct Comparison {
    Diff *diff;
    Context *ctx;
    Spool spools[2];
    LIST(SheetMatch *) matches;
    Map by_old_name;
} Comparison;

static int add_match(Comparison *job, Sheet *before, Sheet *after) {
    SheetMatch *match = NEW(job->ctx, SheetMatch);
    NEED(match);
    TRY(sheets_match(match, job->ctx, job->spools, before, after));
    TRY(map_put(job->ctx, &job->by_old_name, before->name, match));
    return LIST_ADD(job->ctx, &job->matches, match);
}

typedef struct Carrying {
    const Comparison *job;
    Context *ctx;
    const SheetMatch *home;
} Carrying;

static bool carry_reference(void *payload, Buffer *out, const Term *term) {
    const Carrying *carrying = payload;
    if (term->kind != TERM_REFERENCE)
        return false;
    Token token = term_token(term);
    const SheetMatch *target = token.prefix.size ? NULL : carrying->home;
    if (token.sheet.size && !token.book.size && !token.last_sheet.size)
        target = map_find(&carrying->job->by_old_name, token_sheet_name(carrying->ctx, token.sheet));
    if (!target)
        return false;
    bool is_renamed = token.prefix.size && !text_equal(target->before.sheet->name, target->after.sheet->name);
    if (is_renamed)
        sheet_name_add(out, slice_of(target->after.sheet->name));
    buffer_append(out, is_renamed ? slice_of("!") : token.prefix);
    Area area = token.area;
    area.first.row = axis_carry(&target->rows, area.first.row, area.is_range);
    area.first.column = axis_carry(&target->columns, area.first.column, area.is_range);
    area.last.row = axis_carry(&target->rows, area.last.row, -area.is_range);
    area.last.column = axis_carry(&target->columns, area.last.column, -area.is_range);
    area_add(out, area);
    return true;
}

/* The formula as the rows, columns and sheets that moved would have left it. */
static const char *carry_formula(const Comparison *job, Context *scratch, const SheetMatch *home, const char *formula) {
    BUFFER(text, scratch);
    Tree *tree;
    if (!tree_parse(&tree, scratch, slice_of(formula), (Address){0}))
        tree_write(&text, tree, carry_reference, &(Carrying){job, scratch, home});
    return buffer_keep(&text, scratch);
}

static const char *kind_of_change(const Comparison *job, Context *scratch, const SheetMatch *match, const Held *old,
                                  const Held *now) {
    if (!old || !now || !old->formula != !now->formula)
        return (old && old->formula) || (now && now->formula) ? "formula" : "value";
    if (old->formula && !text_equal(old->formula, now->formula) &&
        !text_equal(carry_formula(job, scratch, match, old->formula), now->formula))
        return "formula";
    if (old->kind == now->kind && text_equal(old->value, now->value))
        return NULL;
    return old->formula ? "result" : "value";
}

/* One sheet's rows, as they are compared. */
typedef struct RowDiff {
    Comparison *job;
    const SheetMatch *match;
    Context *scratch; /* For one row. */
    Looks *looks;
    bool is_paired[LAST_COLUMN + 1];   /* By a column's new number. */
    const Held *old[LAST_COLUMN + 1];  /* Likewise, the cells of the old row that are not compared yet. */
    uint32_t told[2][LAST_COLUMN + 1]; /* For each side and column, its cells in the rows that only that side has. */
    const Pairing *outer_columns;      /* The first past all that both sides have. */
} RowDiff;

static bool is_on_both_sides(const Pairing *pair) {
    return pair->before != UNPAIRED && pair->after != UNPAIRED;
}

/* A column at the edge whose cells all lie in new rows, or in deleted ones, is told by those rows alone. */
static int count_told_cells(RowDiff *rows) {
    const SheetMatch *match = rows->match;
    EACH (pair, &match->columns.pairs) {
        if (is_on_both_sides(pair))
            rows->outer_columns = NULL;
        else if (!rows->outer_columns)
            rows->outer_columns = pair;
    }
    if (!rows->outer_columns)
        return 0;
    EACH (pair, &match->rows.pairs) {
        bool is_new = pair->after != UNPAIRED;
        HeldList cells;
        if (is_on_both_sides(pair))
            continue;
        context_reset(rows->scratch);
        TRY(side_read_row(&cells, rows->scratch, is_new ? &match->after : &match->before,
                          match->rows.numbers[is_new ? pair->after : pair->before]));
        EACH (cell, &cells)
            rows->told[is_new][cell->column]++;
    }
    return 0;
}

static int diff_cells(RowDiff *rows, Address address, const Held *old, const Held *now) {
    Context *scratch = rows->scratch;
    const char *kind = kind_of_change(rows->job, scratch, rows->match, old, now);
    bool is_result = old && now && text_equal(kind, "result");
    if (kind)
        diff_report(rows->job->diff, kind, place_text(scratch, rows->match->after.sheet->name, range_of(address)),
                    is_result ? old->value : held_shown(scratch, old),
                    is_result ? now->value : held_shown(scratch, now));
    return old && now ? looks_compare(rows->looks, address, old->style, now->style) : 0;
}

static int diff_row(RowDiff *rows, const Pairing *pair) {
    const SheetMatch *match = rows->match;
    const uint32_t *to = match->columns.to;
    uint32_t row = match->rows.numbers[pair->after];
    HeldList old, now;
    TRY(side_read_row(&old, rows->scratch, &match->before, match->rows.numbers[pair->before]));
    TRY(side_read_row(&now, rows->scratch, &match->after, row));
    EACH (cell, &old)
        rows->old[to[cell->column]] = cell;
    EACH (cell, &now) {
        if (rows->is_paired[cell->column])
            TRY(diff_cells(rows, (Address){row, cell->column}, rows->old[cell->column], cell));
        rows->old[cell->column] = NULL;
    }
    EACH (cell, &old) {
        if (to[cell->column] && rows->old[to[cell->column]])
            TRY(diff_cells(rows, (Address){row, to[cell->column]}, cell, NULL));
        rows->old[to[cell->column]] = NULL;
    }
    return 0;
}

static int line_cells(TextList *out, Context *scratch, const Side *side, uint32_t number, bool is_row) {
    HeldList cells;
    *out = is_row ? (TextList){0} : side->samples.items[number - 1].cells;
    if (!is_row)
        return 0;
    TRY(side_read_row(&cells, scratch, side, number));
    EACH (cell, &cells)
        TRY(LIST_ADD(scratch, out, held_shown(scratch, cell)));
    return 0;
}

/* A row or a column that only one side has. An empty one is told only if it pushed others along. */
static int report_line(RowDiff *rows, const Pairing *pair, bool is_row) {
    const SheetMatch *match = rows->match;
    bool is_new = pair->after != UNPAIRED;
    const Side *side = is_new ? &match->after : &match->before, *other = is_new ? &match->before : &match->after;
    const Axis *axis = is_row ? &match->rows : &match->columns;
    const uint32_t *number = &axis->numbers[is_new ? pair->after : pair->before];
    const Pairing *last = &axis->pairs.items[axis->pairs.count - 1];
    TextList cells;
    BUFFER(text, rows->scratch);
    BUFFER(where, rows->scratch);
    if (!is_row && rows->outer_columns && pair >= rows->outer_columns &&
        rows->told[is_new][*number] == side->samples.items[*number - 1].total)
        return 0;
    TRY(line_cells(&cells, rows->scratch, side, *number, is_row));
    if (!cells.count && !is_on_both_sides(last))
        return 0;
    EACH (cell, &cells)
        buffer_format(&text, "%s%s", text.size ? " | " : "", *cell);
    sheet_name_add(&where, slice_of(side->sheet->name));
    buffer_format(&where, is_row ? "!row %u" : "!column ", *number);
    column_add(&where, is_row ? 0 : *number);
    /* The empty rows that have no place go with this one, unless the other side reaches past them. */
    if (is_row && !cells.count && number[1] > *number + 1 && side_row_from(other, *number) == other->rows.count)
        buffer_format(&where, ":%u", number[1] - 1);
    if (pair->moved)
        diff_report(rows->job->diff, "moved", buffer_text(&where),
                    text_format(rows->scratch, "number %u", axis->numbers[pair->before]), buffer_text(&text));
    else if (is_new)
        diff_report(rows->job->diff, "inserted", buffer_text(&where), NULL, buffer_text(&text));
    else
        diff_report(rows->job->diff, "deleted", buffer_text(&where), buffer_text(&text), NULL);
    return 0;
}

static int diff_lines_of(Comparison *job, const SheetMatch *match, Context *memory, Looks *looks) {
    SCRATCH(scratch, memory);
    RowDiff *rows = NEW(memory, RowDiff);
    NEED(rows);
    rows->job = job;
    rows->match = match;
    rows->scratch = &scratch;
    rows->looks = looks;
    TRY(count_told_cells(rows));
    for (int is_row = 0; is_row < 2; is_row++) {
        EACH (pair, is_row ? &match->rows.pairs : &match->columns.pairs) {
            bool is_paired = is_on_both_sides(pair);
            context_reset(&scratch);
            if (!is_paired || pair->moved)
                TRY(report_line(rows, pair, is_row));
            if (is_paired && is_row)
                TRY(diff_row(rows, pair));
            else if (is_paired)
                rows->is_paired[pair->after + 1] = true;
            TRY(context_check(&scratch));
        }
    }
    return 0;
}

/* Places are left out, since they move with insertions. */
static int extra_items(Items *out, Context *ctx, const Side *side, const char *list) {
    EACH_JSON (extra, json_get(side->extras, list)) {
        Item item = {
            .where = text_format(
                ctx, "%s!%s (%s)", side->sheet->name,
                json_string(extra, "cell",
                            json_string(extra, "at", json_string(extra, "name", text_or(extra->valuestring, "")))),
                list)};
        for (const char *const *key = (const char *[]){"cell", "at", "range", "categories", NULL}; *key; key++)
            json_remove(extra, json_get(extra, *key));
        EACH_JSON (series, json_get(extra, "series")) {
            json_remove(series, json_get(series, "values"));
            json_remove(series, json_get(series, "ref"));
        }
        item.text = cJSON_IsString(extra) ? list : json_string(extra, "text", json_print(ctx, extra));
        TRY(LIST_ADD(ctx, out, item));
    }
    return 0;
}

/* Notes, text boxes, headers, links, pictures and a chart's own title are among a sheet's extras. */
static bool is_beside_extras(const Spot *spot) {
    if (spot->kind == SPOT_DESCRIPTION)
        return !xml_ancestor(spot->node, "xdr:pic");
    const XmlNode *title = xml_ancestor(spot->node, "c:title");
    return spot->kind == SPOT_PROSE && spot->anchor != spot->node && !(title && xml_is(title->parent, "c:chart"));
}

static int other_items(Items *out, Context *ctx, const Side *side) {
    Walk walk;
    TRY(other_text_walk(&walk, ctx, out, is_beside_extras));
    TRY(sheet_walk_around(&walk, side->sheet, side->frame));
    EACH (item, out)
        item->where = text_format(ctx, "%s (%s)", side->sheet->name, item->where);
    return 0;
}

static int property_items(Items *out, Context *ctx, Package *package) {
    Walk walk;
    TRY(other_text_walk(&walk, ctx, out, is_beside_extras));
    return walk_properties(&walk, package);
}

static const char *respell_old(const void *payload, const char *formula) {
    const Carrying *carrying = payload;
    return carry_formula(carrying->job, carrying->ctx, carrying->home, formula);
}

static const char *width_text(Context *ctx, double width) {
    return width > 0 ? text_format(ctx, "%.1f", width) : NULL;
}

/* Only widths that somebody set. Programs round them differently. */
static int diff_widths(Diff *diff, Context *scratch, const SheetMatch *match) {
    double *old = NEW_ARRAY(scratch, double, LAST_COLUMN + 1), *now = NEW_ARRAY(scratch, double, LAST_COLUMN + 1);
    NEED(old && now);
    sheet_list_widths(old, &match->before);
    sheet_list_widths(now, &match->after);
    for (uint32_t column = 1, last; column <= LAST_COLUMN; column = last + 1) {
        uint32_t to = axis_carry(&match->columns, column, 0);
        BUFFER(where, scratch);
        last = column;
        if (!to || to > LAST_COLUMN || fabs(old[column] - now[to]) < 1)
            continue;
        uint32_t end = to;
        for (; last < LAST_COLUMN && end < LAST_COLUMN && axis_carry(&match->columns, last + 1, 0) == end + 1 &&
               old[last + 1] == old[column] && now[end + 1] == now[to];
             last++)
            end++;
        sheet_name_add(&where, slice_of(match->after.sheet->name));
        buffer_put(&where, '!');
        column_add(&where, to);
        buffer_put(&where, ':');
        column_add(&where, end);
        buffer_add(&where, " (width)");
        diff_report(diff, "setting", buffer_text(&where), width_text(scratch, old[column]),
                    width_text(scratch, now[to]));
    }
    return 0;
}

static int diff_sheet_settings(const Comparison *job, Context *scratch, const SheetMatch *match) {
    Items old = {0}, now = {0};
    const char *name = match->after.sheet->name;
    TRY(sheet_list_settings(&(Settings){scratch, &old, respell_old, &(Carrying){job, scratch, match}}, &match->before,
                            name));
    TRY(sheet_list_settings(&(Settings){.ctx = scratch, .out = &now}, &match->after, name));
    TRY(settings_diff(job->diff, &old, &now));
    return diff_widths(job->diff, scratch, match);
}

static int diff_sheet(Comparison *job, const SheetMatch *match) {
    static const char *const lists[] = {"merged",   "tables", "pivot_tables",  "links",       "comments",      "charts",
                                        "pictures", "shapes", "header_footer", "hidden_rows", "hidden_columns"};
    SCRATCH(scratch, job->ctx);
    const Sheet *before = match->before.sheet, *after = match->after.sheet;
    Looks *looks = looks_new(&scratch, before->book, after->book);
    NEED(looks);
    if (!text_equal(before->name, after->name))
        diff_report(job->diff, "renamed", after->name, before->name, after->name);
    if (!text_equal(sheet_state(before), sheet_state(after)))
        diff_report(job->diff, "visibility", after->name, sheet_state(before), sheet_state(after));
    TRY(diff_lines_of(job, match, &scratch, looks));
    TRY(looks_report(looks, job->diff, after->name));
    for (size_t index = 0; index < COUNT(lists); index++) {
        Items old = {0}, new = {0};
        TRY(extra_items(&old, &scratch, &match->before, lists[index]));
        TRY(extra_items(&new, &scratch, &match->after, lists[index]));
        TRY(items_diff(job->diff, &old, &new));
    }
    TRY(diff_sheet_settings(job, &scratch, match));
    Items old_others = {0}, new_others = {0};
    TRY(other_items(&old_others, &scratch, &match->before));
    TRY(other_items(&new_others, &scratch, &match->after));
    return items_diff(job->diff, &old_others, &new_others);
}

static int name_items(Items *out, Comparison *job, const Workbook *book, bool is_old) {
    Context *ctx = job->ctx;
    EACH_JSON (name, workbook_describe_names(ctx, book)) {
        const char *formula = json_string(name, "refers_to", ""), *own = json_string(name, "name", "");
        if (!text_starts(own, "_xlnm."))
            TRY(LIST_ADD(ctx, out,
                         (Item){.where = text_format(ctx, "name %s", own),
                                .text = text_format(ctx, "%s =%s", own,
                                                    is_old ? carry_formula(job, ctx, NULL, formula) : formula),
                                .identity = own}));
    }
    return 0;
}

/* By name, else by the id that a renamed sheet keeps. */
static Sheet *twin_of(const Sheet *sheet, const Workbook *other) {
    Sheet *twin = workbook_find_sheet(other, slice_of(sheet->name));
    EACH (candidate, &other->sheets)
        if (!twin && text_equal(xml_get((*candidate)->node, "sheetId"), xml_get(sheet->node, "sheetId")) &&
            !workbook_find_sheet(sheet->book, slice_of((*candidate)->name)))
            twin = *candidate;
    return twin;
}

static int diff_book_settings(const Comparison *job, const Workbook *before, const Workbook *after) {
    Context *ctx = job->ctx;
    Items old = {0}, now = {0};
    BUFFER(old_order, ctx);
    BUFFER(new_order, ctx);
    EACH (sheet, &before->sheets)
        if (twin_of(*sheet, after))
            buffer_format(&old_order, "%s%s", old_order.size ? ", " : "", twin_of(*sheet, after)->name);
    EACH (match, &job->matches)
        buffer_format(&new_order, "%s%s", new_order.size ? ", " : "", (*match)->after.sheet->name);
    if (!slice_equal(buffer_slice(&old_order), buffer_slice(&new_order)))
        diff_report(job->diff, "moved", "sheets", buffer_text(&old_order), buffer_text(&new_order));
    TRY(workbook_list_settings(&(Settings){.ctx = ctx, .out = &old}, before));
    TRY(workbook_list_settings(&(Settings){.ctx = ctx, .out = &now}, after));
    return settings_diff(job->diff, &old, &now);
}

int diff_workbooks(Diff *diff, Package *before, Package *after) {
    Comparison *job = NEW(diff->ctx, Comparison); /* Its buffers live as long as the context. */
    Workbook *old, *new;
    Items old_names = {0}, new_names = {0}, old_properties = {0}, new_properties = {0};
    NEED(job);
    *job = (Comparison){.diff = diff, .ctx = diff->ctx};
    for (size_t index = 0; index < COUNT(job->spools); index++)
        TRY(spool_init(&job->spools[index], job->ctx));
    TRY(workbook_open(&old, before));
    TRY(workbook_open(&new, after));
    EACH (sheet, &old->sheets)
        if (!twin_of(*sheet, new))
            diff_report(diff, "deleted", text_format(job->ctx, "sheet %s", (*sheet)->name), (*sheet)->name, NULL);
    EACH (sheet, &new->sheets) {
        if (twin_of(*sheet, old))
            TRY(add_match(job, twin_of(*sheet, old), *sheet));
        else
            diff_report(diff, "inserted", text_format(job->ctx, "sheet %s", (*sheet)->name), NULL, (*sheet)->name);
    }
    EACH (match, &job->matches)
        TRY(diff_sheet(job, *match));
    TRY(name_items(&old_names, job, old, true));
    TRY(name_items(&new_names, job, new, false));
    TRY(items_diff(diff, &old_names, &new_names));
    TRY(diff_book_settings(job, old, new));
    TRY(property_items(&old_properties, job->ctx, before));
    TRY(property_items(&new_properties, job->ctx, after));
    return items_diff(diff, &old_properties, &new_properties);
}

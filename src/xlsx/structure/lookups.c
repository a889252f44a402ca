/* Keeps a VLOOKUP or an INDEX with MATCH on its column, and an HLOOKUP on its row, when lines within its table come, go
 * or move. So too the other functions that take a column by its number. */
#include "xlsx/structure/remarks.h"
#include "xlsx/structure/rewrite.h"

/* A lookup's table, before the shift and after it. */
typedef struct Lookup {
    const Shift *shift;
    Range old, now;
    bool sideways; /* Its number counts columns. */
} Lookup;

/* Tables have moved already, but for those that lose columns. */
static bool find_table(Lookup *lookup, const Rewrite *rewrite, const Token *token) {
    TableReference reference = {.table = token->body};
    if (token->book.size || (token->kind == TOKEN_TABLE && !table_reference_parse(&reference, token->body)))
        return false;
    const Table *table = workbook_find_table(rewrite->book, reference.table);
    if (!table || !table_reference_range(&lookup->now, rewrite->scratch, table, &reference, 0))
        return false;
    Sheet *sheet = table->sheet;
    bool sideways = lookup->sideways;
    lookup->shift = rewrite->shift_of(rewrite, sheet);
    lookup->old = table->before_shift;
    if (lookup->shift->sheet != sheet)
        return false;
    if (shift_narrows(lookup->shift, table)) {
        lookup->old = lookup->now;
        return shift_place(lookup->shift, &lookup->now);
    }
    Range old, now;
    if (sideways && table_span_moves(&old, &now, rewrite, table, &reference)) {
        lookup->old.first.column = old.first.column;
        lookup->old.last.column = old.last.column;
        lookup->now.first.column = now.first.column;
        lookup->now.last.column = now.last.column;
    } else if (sideways && reference.first.size) {
        Range columns = lookup->now;
        columns.first.row = columns.last.row = table->range.first.row;
        if (!shift_back(lookup->shift, &sheet, &columns.first) || !shift_back(lookup->shift, &sheet, &columns.last))
            return false;
        lookup->old.first.column = columns.first.column;
        lookup->old.last.column = columns.last.column;
    } else if (sideways && shift_reorders(lookup->shift, lookup->old) &&
               !range_covers(lookup->shift->mover, lookup->old)) {
        /* The room for a column that moves to the table's front is about to become a part of the table. */
        lookup->now.first.column = lookup->old.first.column;
    } else if (!sideways) {
        lookup->old.first.row += lookup->now.first.row - table->range.first.row;
        lookup->old.last.row -= table->range.last.row - lookup->now.last.row;
    }
    return lookup->old.first.column <= lookup->old.last.column && lookup->old.first.row <= lookup->old.last.row;
}

/* Names move after all else, so only outside one do they still say where the cells were. */
static bool find_cells(Lookup *lookup, const Rewrite *rewrite, const Term *term) {
    if (term->kind != TERM_REFERENCE && term->kind != TERM_NAME && term->kind != TERM_TABLE)
        return false;
    Token token = term_token(term);
    Sheet *sheet = token_sheet(rewrite->scratch, rewrite->book, rewrite->home, &token);
    const XmlNode *name =
        term->kind == TERM_NAME && !token.book.size ? workbook_find_name(rewrite->book, sheet, token.body) : NULL;
    if (name) {
        if (xml_is(rewrite->node, "x:definedName") || !formula_is_operand(&token, slice_of(xml_text(name))))
            return false;
        sheet = token_sheet(rewrite->scratch, rewrite->book, rewrite->home, &token);
    }
    if (token.kind != TOKEN_REFERENCE)
        return find_table(lookup, rewrite, &token);
    lookup->shift = rewrite->shift_of(rewrite, sheet);
    lookup->old = name ? area_range(token.area) : area_range_at(&term->area, rewrite->tree->origin, rewrite->cell);
    lookup->now = lookup->old;
    if (sheet != lookup->shift->sheet || !shift_place(lookup->shift, &lookup->now))
        return false;
    if (!name)
        lookup->now = shift_with_moved_lines(rewrite, lookup->shift, lookup->old, lookup->now);
    return true;
}

static uint32_t breadth(const Lookup *lookup, Range range) {
    return lookup->sideways ? range_width(range) : range_height(range);
}

static bool is_rearranged(const Lookup *lookup) {
    const Shift *shift = lookup->shift;
    if (shift->kind == SHIFT_MOVE)
        return range_overlaps(shift->block, lookup->old) && !range_covers(shift->block, lookup->old);
    return shift->kind != SHIFT_SORT && !shift->stays && shift->sideways == lookup->sideways &&
           range_overlaps(shift_zone(shift), lookup->old) && shift_spans(shift, lookup->old) &&
           (breadth(lookup, lookup->old) != breadth(lookup, lookup->now) ||
            breadth(lookup, lookup->old) == breadth(lookup, WHOLE_SHEET));
}

/* What a line of the table is numbered afterwards: 0 if it has left the table, and -1 if it is gone. */
static int64_t new_number(const Lookup *lookup, uint32_t number) {
    bool sideways = lookup->sideways;
    Range line = lookup->old;
    *along(&line.last, sideways) = *along(&line.first, sideways) += number - 1;
    if (!shift_place(lookup->shift, &line))
        return -1;
    return range_overlaps(line, lookup->now) ? line_of(line.first, sideways) - line_of(lookup->now.first, sideways) + 1
                                             : 0;
}

typedef struct Renumbering {
    Lookup lookup;
    bool has_changed, is_doubtful;
} Renumbering;

static bool renumber(void *payload, Buffer *out, const Term *term) {
    Renumbering *job = payload;
    if (term->kind != TERM_CONSTANT || term->constant.kind != DATUM_NUMBER || term->constant.number < 1 ||
        term->constant.number >= breadth(&job->lookup, job->lookup.old) + 1)
        return false;
    int64_t old = (int64_t)term->constant.number, now = new_number(&job->lookup, (uint32_t)old);
    job->is_doubtful |= now < 1;
    if (!now || now == old)
        return false;
    if (now < 0)
        buffer_add(out, "#REF!");
    else
        buffer_format(out, "%" PRId64, now);
    return job->has_changed = true;
}

static bool finds_its_own_line(const Term *number) {
    EACH_TERM (term, (Term *)number)
        if (term_calls(term, "MATCH XMATCH COLUMNS ROWS"))
            return true;
    return false;
}

/* Through brackets, and through the names that LET gives. */
static const Term *meant_by(const Term *term) {
    term = term_inside((Term *)term);
    while (term->kind == TERM_PARAMETER && term_calls(term->declaration->parent, "LET") && term->declaration->next)
        term = term_inside(term->declaration->next);
    return term;
}

/* The lines that OFFSET counts from its corner, or that INDIRECT spells, do not move with their cells. */
static bool counts_past_shift(const Rewrite *rewrite, const Term *call, bool sideways) {
    const Shift *shift = rewrite->shift;
    Lookup corner = {.sideways = sideways};
    if (shift->kind == SHIFT_SORT || shift->stays)
        return false;
    if (term_calls(call, "INDIRECT"))
        return rewrite->home == shift->sheet || slice_contains(call->text, shift->sheet->name);
    return term_calls(call, "OFFSET") && find_cells(&corner, rewrite, meant_by(call->first)) &&
           line_of(corner.old.first, sideways) < line_of(shift_zone(corner.shift).first, sideways);
}

/* For a table that a formula makes: whether lines come, go or move within any cells that it may be. */
static bool may_be_rearranged(const Rewrite *rewrite, const Term *root, bool sideways, int depth) {
    enum { DEEPEST_NAME = 2 };
    EACH_TERM (term, (Term *)root) {
        Lookup lookup = {.sideways = sideways};
        if (counts_past_shift(rewrite, term, sideways) ||
            (find_cells(&lookup, rewrite, term) && is_rearranged(&lookup)))
            return true;
        Token token = term->kind == TERM_NAME && depth < DEEPEST_NAME ? term_token(term) : (Token){0};
        const XmlNode *name =
            token.body.size && !token.book.size && rewrite->cell.row
                ? workbook_find_name(rewrite->book, token_sheet(rewrite->scratch, rewrite->book, rewrite->home, &token),
                                     token.body)
                : NULL;
        Tree *definition;
        if (!name || tree_parse(&definition, rewrite->scratch, slice_of(xml_text(name)), rewrite->cell))
            continue;
        Rewrite inner = *rewrite;
        inner.tree = definition;
        if (may_be_rearranged(&inner, definition->root, sideways, depth + 1))
            return true;
    }
    return false;
}

static void list_as_doubtful(Rewrite *rewrite) {
    Sheet *home = rewrite->home;
    Range place = range_of(rewrite->cell);
    if (rewrite->cell.row && shift_range(rewrite->shift, &home, &place) && !rewrite->status)
        rewrite->status = remark_lookup(home, place.first);
}

/* Whether an argument numbers a column of the call's first one. */
static bool picks_column(const Term *number) {
    const Term *call = number->parent, *second = call->first->next;
    if (number == call->first || number->kind == TERM_OMITTED)
        return false;
    if (term_calls(call, "CHOOSECOLS"))
        return true;
    if (number == second && term_calls(call, "SORT"))
        return call->count < 4 || slice_in_caseless(second->next->next->text, "FALSE 0");
    if (number == second) /* A field may also be given by its heading. */
        return number->kind == TERM_CONSTANT && number->constant.kind == DATUM_NUMBER &&
               term_calls(call, "DSUM DAVERAGE DCOUNT DCOUNTA DGET DMAX DMIN DPRODUCT DSTDEV DSTDEVP DVAR DVARP");
    return number == second->next && term_calls(call, "INDEX") && term_calls(meant_by(second), "MATCH XMATCH");
}

bool shift_lookup_number(Rewrite *rewrite, Buffer *out, const Term *number) {
    const Term *call = number->parent;
    bool is_index = picks_column(number);
    if (!is_index && (call->count < 3 || call->first->next->next != number))
        return false;
    Renumbering job = {.lookup.sideways = is_index || term_calls(call, "VLOOKUP")};
    if ((!job.lookup.sideways && !term_calls(call, "HLOOKUP")) ||
        (rewrite->shift->kind != SHIFT_MOVE && rewrite->shift->sideways != job.lookup.sideways))
        return false;
    const Term *table = meant_by(is_index ? call->first : call->first->next);
    bool is_found = find_cells(&job.lookup, rewrite, table);
    if (!is_found && !finds_its_own_line(number) && may_be_rearranged(rewrite, table, job.lookup.sideways, 0))
        list_as_doubtful(rewrite);
    if (!is_found || !is_rearranged(&job.lookup))
        return false;
    bool is_typed = number->kind == TERM_CONSTANT || number->kind == TERM_ARRAY, is_moved = false;
    if (is_typed)
        term_write(out, number, renumber, &job);
    for (uint32_t line = 1; !is_typed && !is_moved && line <= MIN(breadth(&job.lookup, job.lookup.old), LAST_COLUMN);
         line++)
        is_moved = new_number(&job.lookup, line) != line;
    job.is_doubtful |= (!is_index && new_number(&job.lookup, 1) != 1) || (is_moved && !finds_its_own_line(number));
    rewrite->is_outdated |= job.has_changed;
    if (job.is_doubtful)
        list_as_doubtful(rewrite);
    return is_typed;
}

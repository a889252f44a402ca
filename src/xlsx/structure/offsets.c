#include "xlsx/structure/offsets.h"

#include "xlsx/structure/places.h"

/* The cells that use a name, by themselves or through other names. */
typedef struct Users {
    const XmlNode *name;
    Range bounds;       /* Zeroed while there are none. */
    const Sheet *sheet; /* NULL if they are on several. */
} Users;

typedef struct Use {
    Users *user, *used;
} Use;

typedef struct Search {
    Context *ctx;
    Map *users;
    LIST(Use) by_names;
} Search;

static bool is_own_name(const XmlNode *node) {
    return xml_is(node, "x:definedName") && !text_starts(text_or(xml_get(node, "name"), ""), "_xlnm.");
}

bool area_has_offsets(const Rewrite *rewrite, Area area) {
    return !area_is_fixed(&area) && is_own_name(rewrite->node);
}

/* How many of its two corners have a $ before their column, or before their row. */
static int fixed_ends(Area area, bool sideways) {
    return sideways ? area.first.fixed_column + area.last.fixed_column : area.first.fixed_row + area.last.fixed_row;
}

static int64_t distance(Range from, Range to, bool sideways) {
    return (int64_t)line_of(to.first, sideways) - line_of(from.first, sideways);
}

static bool goes_sideways(const Shift *shift) {
    return shift->kind == SHIFT_MOVE ? shift->to.column != shift->block.first.column : shift->sideways;
}

static bool is_of_whole_lines(const Shift *shift) {
    return shift->kind == SHIFT_MOVE ? shift->mover.first.row : shift_spans(shift, WHOLE_SHEET);
}

static bool has_mixed_names(Workbook *book) {
    EACH_NAME (name, book) {
        Slice rest = slice_of(xml_text(name));
        for (Token token; is_own_name(name) && token_next(&token, &rest);)
            if (token.kind == TOKEN_REFERENCE && !area_is_fixed(&token.area) &&
                fixed_ends(token.area, true) + fixed_ends(token.area, false))
                return true;
    }
    return false;
}

static Slice key_of(const XmlNode *const *name) {
    return (Slice){(const char *)name, sizeof(const XmlNode *)};
}

static int users_of(Users **out, Search *search, const XmlNode *name) {
    *out = map_find(search->users, key_of(&name));
    if (*out)
        return 0;
    *out = NEW(search->ctx, Users);
    NEED(*out);
    (*out)->name = name;
    return map_store(search->ctx, search->users, key_of(&(*out)->name), *out);
}

/* Says whether any of them is new. */
static bool add_users(Users *users, const Sheet *sheet, Range cells) {
    Users old = *users;
    if (!cells.first.row)
        return false;
    users->sheet = !old.bounds.first.row || old.sheet == sheet ? sheet : NULL;
    users->bounds = range_union(old.bounds, cells);
    return users->sheet != old.sheet || !range_equal(users->bounds, old.bounds);
}

static int add_use(Search *search, const Rewrite *rewrite, const XmlNode *name) {
    Use use;
    TRY(users_of(&use.used, search, name));
    if (rewrite->cell.row) {
        add_users(use.used, rewrite->home, range_of(rewrite->cell));
        return 0;
    }
    if (xml_is(rewrite->node, "x:definedName")) {
        TRY(users_of(&use.user, search, rewrite->node));
        return LIST_ADD(search->ctx, &search->by_names, use);
    }
    for (const XmlNode *rule = rewrite->node; rule; rule = rule->parent) {
        if (!xml_is_any(rule, CONDITIONAL_FORMATS " " VALIDATIONS))
            continue;
        RangeList ranges = place_ranges(rewrite->scratch, rule);
        EACH (range, &ranges)
            add_users(use.used, rewrite->home, *range);
    }
    return 0;
}

static bool note_use(Rewrite *rewrite, Buffer *out, const Token *token) {
    (void)out;
    if (token->kind != TOKEN_NAME || token_is_linked(token) || rewrite->status)
        return false;
    const Sheet *scope = token_sheet(rewrite->scratch, rewrite->book, rewrite->home, token);
    const XmlNode *name = workbook_find_name(rewrite->book, scope, token->body);
    if (name)
        rewrite->status = add_use((Search *)rewrite->payload, rewrite, name);
    return false;
}

int offsets_find_users(Map *users, Context *ctx, const Shift *shifts, size_t count) {
    Workbook *book = shifts->sheet->book;
    Search search = {ctx, users, {0}};
    bool is_partial = false;
    for (const Shift *shift = shifts; shift < shifts + count; shift++)
        is_partial |= shift->kind != SHIFT_SORT && !is_of_whole_lines(shift);
    if (!is_partial || !has_mixed_names(book))
        return 0;
    TRY(workbook_rewrite(&(Rewrite){.book = book, .replace = note_use, .payload = &search}));
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        TRY(context_check(ctx));
        EACH (use, &search.by_names)
            has_grown |= add_users(use->used, use->user->sheet, use->user->bounds);
    }
    return 0;
}

bool offsets_is_running(const Shift *shift, Area area) {
    return shift->kind != SHIFT_MOVE && fixed_ends(area, shift->sideways) == 1;
}

/* Of a running total, only the fixed end moves. */
static Range fixed_end(Range cells, Area area, bool sideways) {
    Corner corner = (sideways ? area.first.fixed_column : area.first.fixed_row) ? area.first : area.last;
    *along(&cells.first, sideways) = *along(&cells.last, sideways) = sideways ? corner.column : corner.row;
    return cells;
}

static bool refuse(Rewrite *rewrite, const Sheet *sheet, Range reach) {
    Context *ctx = rewrite->scratch;
    if (!rewrite->status)
        rewrite->status =
            FAIL(ctx, QUIRE_INVALID_ARGUMENT,
                 "Move, insert or delete whole rows or columns, or shift all of those cells straight "
                 "along the part that has a $.",
                 "the name \"%s\" reads %s by a reference that is only partly fixed with $, and could not "
                 "follow those cells",
                 text_or(xml_get(rewrite->node, "name"), ""), place_text(ctx, sheet->name, reach));
    return false;
}

/* Whether a block that is moved takes a part of the reference with it that is not an offset. */
static bool moves_fixed_part(const Shift *shift, Area area) {
    Range target = shift_target(shift);
    return (distance(shift->block, target, true) && fixed_ends(area, true)) ||
           (distance(shift->block, target, false) && fixed_ends(area, false)) ||
           (shift->to_sheet != shift->sheet && fixed_ends(area, true) + fixed_ends(area, false));
}

/* Offsets still hold after a move if it does not go along them, or if the name's users go too. */
static bool keeps_offsets(const Shift *shift, const Users *users, Area area) {
    Range target = shift_target(shift);
    if (users->sheet == shift->sheet && range_covers(shift->block, users->bounds))
        return true;
    return (!distance(shift->block, target, true) || fixed_ends(area, true) == 2) &&
           (!distance(shift->block, target, false) || fixed_ends(area, false) == 2);
}

bool offsets_reach(Range *out, Rewrite *rewrite, const Map *users, const Shift *shift, const Sheet *sheet, Area area) {
    bool sideways = goes_sideways(shift), is_move = shift->kind == SHIFT_MOVE;
    if (sheet != shift->sheet || shift->kind == SHIFT_SORT ||
        !(is_move ? moves_fixed_part(shift, area) : fixed_ends(area, sideways)))
        return false;
    if (is_of_whole_lines(shift)) {
        *out = offsets_is_running(shift, area) ? fixed_end(area_range(area), area, sideways) : area_range(area);
        return !is_move || fixed_ends(area, sideways) == 2;
    }
    const Users *own = map_find(users, key_of(&rewrite->node));
    if (!own || !own->bounds.first.row)
        return false;
    *out = range_union(area_range_at(&area, (Address){1, 1}, own->bounds.first),
                       area_range_at(&area, (Address){1, 1}, own->bounds.last));
    if (offsets_is_running(shift, area))
        *out = fixed_end(*out, area, sideways);
    if (!is_move && shift_spans(shift, *out))
        return true;
    if (shift->stays || !range_overlaps(shift_zone(shift), *out))
        return false;
    if (is_move && range_covers(shift->block, *out) && keeps_offsets(shift, own, area))
        return true;
    return refuse(rewrite, sheet, *out);
}

static void move_corner(Corner *corner, int64_t rows, int64_t columns) {
    if (corner->fixed_row)
        corner->row = (uint32_t)(corner->row + rows);
    if (corner->fixed_column)
        corner->column = (uint32_t)(corner->column + columns);
}

Area offsets_moved(Area area, Range old, Range now) {
    bool is_upside_down = fixed_ends(area, false) == 2 && area.first.row > area.last.row,
         is_backwards = fixed_ends(area, true) == 2 && area.first.column > area.last.column;
    int64_t rows[] = {distance(old, now, false), (int64_t)now.last.row - old.last.row},
            columns[] = {distance(old, now, true), (int64_t)now.last.column - old.last.column};
    move_corner(&area.first, rows[is_upside_down], columns[is_backwards]);
    move_corner(&area.last, rows[!is_upside_down], columns[!is_backwards]);
    return area;
}

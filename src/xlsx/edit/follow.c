/* Keeping what refers to a text by its words in step with it. */
#include "xlsx/edit/follow.h"

#include "base/unicode.h"
#include "text/xstring.h"
#include "xlsx/edit/edit.h"
#include "xlsx/names.h"
#include "xlsx/pivot/pivot.h"

#include <fnmatch.h>

typedef struct Following {
    BookWalk *job;
    Segments *segments;
    Context *ctx;
    Sheet *sheet;
    bool is_list; /* The formula is a validation's, which may quote its choices as one text. */
    size_t formulas;
    Slice formula; /* The one at hand, if it is a cell's. */
} Following;

static const char *new_text(const Following *following, Slice text) {
    SCRATCH(scratch, following->ctx);
    return map_get(&following->job->renamed, unicode_fold(&scratch, text));
}

/* For a quote that is no cell's whole text. A number or a date that is compared meets cells that have not changed. */
static const char *replaced(const Following *following, Slice text, QuoteUse use) {
    Replacement *replacement = following->job->replacement;
    if (!replacement || !replacement_would_match(replacement, text) ||
        (use == QUOTE_COMPARED && text_to_number(&(double){0}, text, following->job->book->date1904)))
        return NULL;
    replacement->is_twin = true;
    const char *now = replacement_in_string(replacement, slice_copy(following->ctx, text));
    replacement->is_twin = false;
    if (!replacement->count)
        replacement_note_followed(replacement, "formulas", replacement->matches.count);
    return now;
}

/* A criterion as fnmatch takes it. */
static const char *as_pattern(Context *ctx, const char *criterion) {
    BUFFER(pattern, ctx);
    for (const char *at = unicode_fold(ctx, slice_of(criterion)); *at; at++) {
        buffer_add(&pattern, strchr("[\\", *at) ? "\\" : "");
        buffer_put(&pattern, (char)(*at == '~' ? '\\' : *at));
    }
    return buffer_keep(&pattern, ctx);
}

/* A name or a table is taken to hold some. */
static bool reads_changed_cells(const Following *following) {
    SCRATCH(scratch, following->ctx);
    Slice rest = following->formula;
    for (Token token; token_next(&token, &rest);) {
        const Sheet *sheet = token.kind == TOKEN_REFERENCE
                                 ? token_sheet(&scratch, following->job->book, following->sheet, &token)
                                 : NULL;
        if (token.kind == TOKEN_NAME || token.kind == TOKEN_TABLE ||
            (sheet && sheet_was_edited(sheet, area_range(token.area))))
            return true;
    }
    return false;
}

/* "Nor*" cannot be translated, and must go on finding what it found. A replacement may have it find more, as one that
 * mends a misspelling does. `now` is what the criterion has become. */
static int require_same_matches(const Following *following, const char *criterion, const char *now) {
    SCRATCH(scratch, following->ctx);
    const Map *renamed = &following->job->renamed;
    const char *pattern = as_pattern(&scratch, criterion), *new_pattern = as_pattern(&scratch, now);
    for (const MapEntry *entry = renamed->entries; entry && entry < renamed->entries + renamed->capacity; entry++) {
        if (!entry->key.data || !entry->value)
            continue;
        bool did = !fnmatch(pattern, entry->key.data, 0);
        if ((did || following->segments) &&
            did != !fnmatch(new_pattern, unicode_fold(&scratch, slice_of(entry->value)), 0))
            return FAIL(
                following->ctx, QUIRE_REFUSED,
                "Change that formula with set_cells earlier in the same call. If its result is meant to change, "
                "write the cells with set_cells.",
                "the criterion \"%s\" would %s find the cell that becomes \"%s\"",
                text_brief(following->ctx, criterion, 40), did ? "no longer" : "now",
                text_brief(following->ctx, entry->value, 60));
    }
    return 0;
}

static const char *new_choices(const Following *following, const char *list) {
    BUFFER(choices, following->ctx);
    for (Slice rest = slice_of(list), choice; slice_split(&choice, &rest, ',');) {
        const char *now = new_text(following, slice_trim(choice));
        now = now ? now : replaced(following, choice, QUOTE_COMPARED);
        buffer_append(&choices, now && !strchr(now, ',') ? slice_of(now) : choice);
        buffer_add(&choices, rest.data ? "," : "");
    }
    return buffer_keep(&choices, following->ctx);
}

static int follow_quote(void *payload, const char **text, QuoteUse use) {
    const Following *following = payload;
    /* A criterion may begin with a comparison, as "<>North" does. */
    Slice whole = {*text, strlen(*text)};
    size_t signs = use == QUOTE_COMPARED && !new_text(following, whole) ? strspn(*text, "<=>") : 0;
    /* What follows the comparison is text, whatever it starts with. */
    signs = MIN(signs, text_starts(*text, "<>") || text_starts(*text, "<=") || text_starts(*text, ">=") ? 2U : 1U);
    const char *now = new_text(following, slice_from(whole, signs)), *before = *text;
    if (use == QUOTE_CODE)
        return 0;
    if (following->is_list)
        *text = new_choices(following, *text);
    else if (use == QUOTE_SHOWN && following->segments)
        TRY(segments_visit_text(following->segments, text));
    if (*text != before)
        return 0;
    if (!now && use == QUOTE_COMPARED && following->segments)
        now = segments_translation(following->segments, slice_of(*text + signs));
    if (!now && !following->is_list)
        now = replaced(following, slice_from(whole, signs), use);
    if (now)
        *text = text_format(following->ctx, "%.*s%s", (int)signs, *text, now);
    bool is_pattern = strpbrk(before, "*?") && strspn(before + signs, "*?") < strlen(before + signs);
    if (use != QUOTE_COMPARED || !is_pattern || (following->segments ? now != NULL : !reads_changed_cells(following)))
        return 0;
    return require_same_matches(following, before + signs, *text + signs);
}

static int follow_in_row(void *payload, Row *row) {
    Following *following = payload;
    EACH (cell, &row->cells) {
        Slice changed = {0};
        Address address = {row->number, cell->column};
        following->formula = cell->formula ? cell->formula->text : (Slice){0};
        int status = cell->formula
                         ? formula_visit_quotes(&changed, row->memory, cell->formula->text, follow_quote, following)
                         : 0;
        if (status)
            context_locate_error(following->ctx, "%s",
                                 place_text(following->ctx, following->sheet->name, range_of(address)));
        TRY(status);
        if (!changed.data)
            continue;
        Range shared = cell->formula->ref.first.row ? cell->formula->ref : range_of(address);
        cell->formula->text = changed;
        cell_drop_value(cell, row->memory);
        row_changed(row);
        following->formulas++;
        following->job->book->formulas_changed = true;
        TRY(sheet_mark_edited(following->sheet, shared));
    }
    return 0;
}

static int show_quote(void *payload, const char **text, QuoteUse use) {
    const char *copy = *text;
    return use == QUOTE_SHOWN ? segments_visit_text(payload, &copy) : 0;
}

static int list_in_row(void *payload, Row *row) {
    Slice changed;
    EACH (cell, &row->cells)
        if (cell->formula)
            TRY(formula_visit_quotes(&changed, row->memory, cell->formula->text, show_quote, payload));
    return 0;
}

int sheet_list_quoted_segments(Sheet *sheet, Segments *segments) {
    return sheet->grid ? grid_visit(sheet->grid, 1, LAST_ROW, true, list_in_row, segments) : 0;
}

/* Two items or fields of a pivot cache cannot have one name. */
static bool has_sibling_named(const Spot *spot, const char *name) {
    EACH_NAMED (sibling, xml_is_any(spot->node, "x:s x:cacheField") ? spot->node->parent : NULL, spot->node->name)
        if (sibling != spot->node && text_equal_caseless(xml_get(sibling, spot->attribute), name))
            return true;
    return false;
}

static int require_distinct_items(const Following *following, const Table *pivot, const XmlNode *field) {
    SCRATCH(scratch, following->ctx);
    const XmlNode *groups = xml_at(field, "x:fieldGroup/x:groupItems");
    Map olds = {0};
    EACH_NAMED (item, groups ? groups : xml_child(field, "x:sharedItems"), "x:s") {
        const char *old = xstring_text(&scratch, text_or(xml_get(item, "v"), "")),
                   *now = text_or(new_text(following, slice_of(old)), old),
                   *key = unicode_fold(&scratch, slice_of(now)), *other = map_get(&olds, key);
        if (other && !unicode_equal_caseless(slice_of(other), slice_of(old)))
            return FAIL(following->ctx, QUIRE_REFUSED,
                        "Earlier in the same call, give it a source in this workbook with set_pivot_table, or make it "
                        "plain cells with delete_pivot_table and keep_values.",
                        "\"%s\" and \"%s\" would be one item of the pivot table at %s, which has no source here to add "
                        "them up from",
                        text_brief(&scratch, other, 40), text_brief(&scratch, old, 40),
                        place_text(&scratch, pivot->sheet->name, pivot->range));
        TRY(map_put(&scratch, &olds, key, old));
    }
    return 0;
}

/* Items that come to have one name are joined by a refresh, and that takes a source. */
static int refuse_joined_items(const Following *following) {
    SCRATCH(scratch, following->ctx);
    PivotFamilies families;
    TRY(workbook_pivot_families(&families, &scratch, following->job->book));
    EACH (family, &families) {
        PivotSources sources;
        TRY(pivot_sources(&sources, &scratch, family));
        if (sources.count)
            continue;
        EACH (pivot, &family->tables) {
            const XmlNode *cached = xml_at(family->root, "x:cacheFields/x:cacheField");
            EACH_NAMED (field, xml_child((*pivot)->root, "x:pivotFields"), "x:pivotField") {
                if (xml_get(field, "axis"))
                    TRY(require_distinct_items(following, *pivot, cached));
                cached = cached ? xml_next(cached, "x:cacheField") : NULL;
            }
        }
    }
    return 0;
}

static int follow_in_spot(Walk *walk, Spot *spot) {
    Following *following = walk->payload;
    Slice changed;
    if (spot->kind == SPOT_CODE && text_equal(spot->noun, "formula")) {
        const XmlNode *rule = xml_is(spot->node, "xm:f") ? spot->node->parent->parent : spot->node->parent;
        following->is_list = text_equal(xml_get(rule, "type"), "list");
        TRY(formula_visit_quotes(&changed, walk->ctx, slice_of(spot->text), follow_quote, following));
        following->is_list = false;
        following->formulas += changed.data != NULL;
        spot->text = text_or(changed.data, spot->text);
        if (changed.data && xml_is(spot->node, "x:definedName")) {
            const char *name = unicode_fold(walk->ctx, slice_of(xml_get(spot->node, "name")));
            following->job->book->formulas_changed = true;
            TRY(map_put(walk->ctx, &following->job->book->outdated_names, name, name));
        }
        return 0;
    }
    const char *now = new_text(following, slice_of(spot->text));
    bool is_header = xml_is(spot->node, "x:tableColumn") && text_equal(spot->attribute, "name");
    if (now && !is_header && (spot->kind == SPOT_DATA || xml_is(spot->node, "x:dataField")) &&
        !has_sibling_named(spot, now))
        spot->text = now;
    return 0;
}

int workbook_follow_texts(BookWalk *job, Segments *segments, Json *change) {
    Workbook *book = job->book;
    Following following = {.job = job, .segments = segments, .ctx = book->ctx};
    Walk walk;
    if (!job->renamed.count && !segments && !job->replacement)
        return 0;
    TRY(walk_open(&walk, book->ctx, SPOT_CODE | SPOT_DATA | SPOT_NAME, follow_in_spot, &following));
    /* What formulas show is met first, since other formulas may compare with it. */
    EACH (sheet, &book->sheets)
        if (segments)
            TRY(sheet_list_quoted_segments(*sheet, segments));
    EACH (sheet, &book->sheets) {
        following.sheet = *sheet;
        if (!(*sheet)->grid)
            continue;
        TRY(grid_visit((*sheet)->grid, 1, LAST_ROW, true, follow_in_row, &following));
        following.formula = (Slice){0};
        TRY(walk_tree(&walk, NULL, (*sheet)->grid->frame));
        TRY(walk_related(&walk, (*sheet)->part, "table pivotTable"));
    }
    TRY(walk_tree(&walk, NULL, xml_child(book->root, "x:definedNames")));
    if (job->renamed.count)
        TRY(refuse_joined_items(&following));
    TRY(walk_related(&walk, book->package->main, "pivotCacheDefinition"));
    if (following.formulas)
        json_add_count(book->ctx, change, "formulas_changed", following.formulas);
    return 0;
}

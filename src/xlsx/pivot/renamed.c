/* GETPIVOTDATA names fields in quotes, and follows one whose header in the source has changed. */
#include "base/unicode.h"
#include "text/xstring.h"
#include "xlsx/escapes.h"
#include "xlsx/pivot/table.h"
#include "xlsx/structure/rewrite.h"
#include "xlsx/walk.h"

static bool is_renamed(const CacheField *field) {
    return !unicode_equal_caseless(slice_of(field->name), slice_of(field->old_name));
}

static bool reads_table(const Rewrite *rewrite, const Term *call) {
    const Table *table = ((const Pivot *)rewrite->payload)->table;
    const Term *place = call->first->next;
    if (!place || place->kind != TERM_REFERENCE)
        return false;
    Token token = term_token(place);
    return token_sheet(rewrite->scratch, rewrite->book, rewrite->home, &token) == table->sheet &&
           range_overlaps(area_range(token.area), pivot_whole_range(table));
}

/* A caption that the table gives a value or a field stays as it is. */
static bool is_caption(const Pivot *pivot, Context *scratch, Slice name) {
    EACH_BELOW (node, pivot->root, NULL)
        if (xml_is_any(node, "x:dataField x:pivotField") && xml_get(node, "name") &&
            unicode_equal_caseless(slice_of(xstring_text(scratch, xml_get(node, "name"))), name))
            return true;
    return false;
}

static bool requote(Rewrite *rewrite, Buffer *out, const Term *quote) {
    const Pivot *pivot = rewrite->payload;
    Slice name = text_of(quote->constant);
    if (term_index(quote) % 2 || !reads_table(rewrite, quote->parent) || is_caption(pivot, rewrite->scratch, name))
        return false;
    EACH (field, &pivot->cache->fields) {
        if (!is_renamed(*field) || !unicode_equal_caseless(slice_trim(slice_of((*field)->old_name)), slice_trim(name)))
            continue;
        rewrite->status = formula_add_quoted(out, rewrite->scratch, (*field)->name);
        return rewrite->is_outdated = rewrite->book->formulas_changed = rewrite->book->has_moved_pivot_readers = true;
    }
    return false;
}

static bool keep_token(Rewrite *rewrite, Buffer *out, const Token *token) {
    (void)rewrite, (void)out, (void)token;
    return false;
}

int pivot_follow_renamed_fields(const Pivot *pivot) {
    EACH (field, &pivot->cache->fields)
        if (is_renamed(*field))
            return workbook_rewrite(
                &(Rewrite){.book = pivot->cache->book, .replace = keep_token, .requote = requote, .payload = pivot});
    return 0;
}

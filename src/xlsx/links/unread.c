/* Finds the ranges that an edit makes formulas read through a link for the first time. A link leaves out empty cells,
 * so one that it never read would pass for empty. */
#include "base/unicode.h"
#include "xlsx/formula/spelling.h"
#include "xlsx/links/links.h"
#include "xlsx/structure/rewrite.h"

typedef struct ReadSheet {
    Map seen;
    RangeList ranges; /* Those that the file's formulas read. */
    Map listed;       /* The cells that the link has, by their address as text. */
} ReadSheet;

typedef struct Search {
    Context *ctx;
    Workbook *book;
    BookLinks links, old_links;
    bool knows_file;
    Map sheets;
} Search;

static const BookLink *link_of_range(const BookLinks *links, const Token *token) {
    uint32_t number = token->kind == TOKEN_REFERENCE && !token->last_sheet.size ? token_link(token) : 0;
    return number && number <= links->count && links->items[number - 1].book && !range_is_cell(area_range(token->area))
               ? &links->items[number - 1]
               : NULL;
}

/* Links are known by their parts, since their numbers change. */
static int find_sheet(ReadSheet **out, Search *search, Context *scratch, const BookLink *link, const Token *token) {
    const char *key = text_format(scratch, "%s %s", link->own->part->name,
                                  unicode_fold(scratch, token_sheet_name(scratch, token->sheet)));
    if ((*out = map_get(&search->sheets, key)))
        return 0;
    NEED(*out = NEW(search->ctx, ReadSheet));
    return map_put(search->ctx, &search->sheets, text_copy(search->ctx, key), *out);
}

static int note_range(Search *search, Context *scratch, const BookLink *link, const Token *token) {
    Range range = area_range(token->area);
    Slice key = {(const char *)&range, sizeof range};
    ReadSheet *sheet;
    TRY(find_sheet(&sheet, search, scratch, link, token));
    if (map_find(&sheet->seen, key))
        return 0;
    TRY(map_store(search->ctx, &sheet->seen, slice_keep(search->ctx, key), sheet));
    return LIST_ADD(search->ctx, &sheet->ranges, range);
}

static bool hear_old(Rewrite *rewrite, Buffer *out, const Token *token) {
    Search *search = (Search *)rewrite->payload;
    const BookLink *link = link_of_range(&search->old_links, token);
    (void)out;
    if (link && !rewrite->status)
        rewrite->status = note_range(search, rewrite->scratch, link, token);
    return false;
}

static int read_file(Search *search) {
    Package *package;
    Workbook *old;
    if (search->knows_file || search->book->edit->original < 0)
        return 0;
    search->knows_file = true;
    TRY(package_open(&package, search->ctx, search->book->edit->original));
    TRY(workbook_open(&old, package));
    TRY(workbook_links(&search->old_links, search->ctx, old));
    return workbook_rewrite(&(Rewrite){.book = old, .replace = hear_old, .payload = search});
}

static int is_listed(bool *out, Search *search, Context *scratch, ReadSheet *sheet, const XmlNode *data, Range range) {
    EACH_BELOW (cell, sheet->listed.count ? NULL : data, "x:cell")
        TRY(map_put(search->ctx, &sheet->listed, text_or(xml_get(cell, "r"), ""), cell));
    *out = (uint64_t)range_height(range) * range_width(range) <= sheet->listed.count;
    for (Address at = range.first; *out && at.row <= range.last.row; at.row++)
        for (at.column = range.first.column; *out && at.column <= range.last.column; at.column++)
            *out = map_get(&sheet->listed, address_text(scratch, at));
    return 0;
}

static int is_known(bool *out, Search *search, Context *scratch, const BookLink *link, const Token *token) {
    Range range = area_range(token->area);
    ReadSheet *sheet;
    TRY(find_sheet(&sheet, search, scratch, link, token));
    *out = map_find(&sheet->seen, (Slice){(const char *)&range, sizeof range});
    for (size_t index = 0; !*out && index < sheet->ranges.count; index++)
        *out = range_covers(sheet->ranges.items[index], range);
    const XmlNode *data = *out ? NULL : link_sheet_data(scratch, link->book, token_sheet_name(scratch, token->sheet));
    return data ? is_listed(out, search, scratch, sheet, data, range) : 0;
}

/* As from a template, or with a sheet of another workbook. */
static bool came_with_its_formulas(const Search *search, const BookLink *link) {
    EACH (old, &search->old_links)
        if (old->book && text_equal(old->own->part->name, link->own->part->name))
            return false;
    return true;
}

static int require_range(Search *search, Context *scratch, const BookLink *link, const Token *token) {
    Workbook *book = search->book;
    const char *path = book_link_path(scratch, link, book->edit->calculator ? book->edit->calculator->file_name : NULL);
    OtherBook *other = path ? map_get(&book->other_books, path) : NULL;
    bool is_there;
    if (other && other->is_due)
        return 0;
    TRY(read_file(search));
    if (!other && came_with_its_formulas(search, link))
        return 0;
    TRY(is_known(&is_there, search, scratch, link, token));
    if (is_there)
        return 0;
    int status = path ? workbook_link_to(&other, book, path) : QUIRE_NOT_FOUND;
    if (status != QUIRE_NOT_FOUND && status != QUIRE_OUTSIDE_WORKSPACE)
        return status;
    return FAIL(book->ctx, QUIRE_NOT_FOUND,
                "Put that file in the workspace, and point the link at it with update_links and from.",
                "the link stores no values of %.*s, and %s is not in the workspace",
                SLICE_ARGS(utf8_head(token->text, 120)), text_brief(scratch, link_address(scratch, link), 200));
}

static bool hear_new(Rewrite *rewrite, Buffer *out, const Token *token) {
    Search *search = (Search *)rewrite->payload;
    const BookLink *link = link_of_range(&search->links, token);
    (void)out;
    if (!link || rewrite->status)
        return false;
    if (rewrite->cell.row ? sheet_was_edited(rewrite->home, range_of(rewrite->cell))
                          : xml_is(rewrite->node, "x:definedName") &&
                                workbook_name_is_outdated(search->book, rewrite->scratch,
                                                          text_or(xml_get(rewrite->node, "name"), "")))
        rewrite->status = require_range(search, rewrite->scratch, link, token);
    return false;
}

int workbook_require_linked_ranges(Workbook *book) {
    if (!book->edit || !xml_child(book->root, "x:externalReferences") ||
        (!book->formulas_changed && !book->outdated_names.count))
        return 0;
    SCRATCH(memory, book->ctx);
    Search search = {.ctx = &memory, .book = book};
    TRY(workbook_links(&search.links, &memory, book));
    return workbook_rewrite(&(Rewrite){.book = book, .replace = hear_new, .payload = &search});
}

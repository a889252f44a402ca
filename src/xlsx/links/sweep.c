/* Taking out of a link the cells of the other workbook that an edit has left no formula to read. */
#include "base/unicode.h"
#include "calc/syntax/tree.h"
#include "xlsx/links/links.h"
#include "xlsx/structure/rewrite.h"

/* What a workbook's formulas read through its links. */
typedef struct Reads {
    Context *ctx;
    BookLinks links;
    Map sheets; /* A RangeSet for each key_of. */
    Map seen;   /* The same keys with a range after them. */
} Reads;

typedef struct IdleCell {
    XmlNode *node;
    const BookLink *link;
    Slice sheet;
    Range place;
} IdleCell;

typedef LIST(IdleCell) IdleCells;

/* Links are known by their parts, since their numbers change. No name stands for each sheet of one. */
static const char *key_of(Context *ctx, const BookLink *link, Slice sheet) {
    return text_format(ctx, "%s %s", link->own->part->name, sheet.size ? unicode_fold(ctx, sheet) : "");
}

static int note_read(Reads *reads, Context *scratch, const char *key, Range range) {
    const char *whole = text_format(scratch, "%s:%s", key, range_text(scratch, range));
    RangeSet *set = map_get(&reads->sheets, key);
    if (map_get(&reads->seen, whole))
        return 0;
    if (!set) {
        NEED(set = NEW(reads->ctx, RangeSet));
        TRY(map_put(reads->ctx, &reads->sheets, text_copy(reads->ctx, key), set));
    }
    TRY(map_put(reads->ctx, &reads->seen, text_copy(reads->ctx, whole), set));
    return range_set_add(set, reads->ctx, range);
}

/* What is not plainly cells of one sheet is taken to read all that the link has. */
static int note_token(Reads *reads, Context *scratch, const BookLink *link, const Token *token) {
    Token meant = *token;
    size_t count = 0;
    EACH_CHILD (name, token->kind == TOKEN_NAME ? xml_child(link->book, "x:definedNames") : NULL) {
        Slice formula = slice_of(xml_get(name, "refersTo"));
        if (unicode_equal_caseless(token->body, slice_of(xml_get(name, "name"))) &&
            (count++ || !formula_is_operand(&meant, slice_from(formula, slice_starts(formula, "=")))))
            meant = *token;
    }
    if (meant.kind != TOKEN_REFERENCE || meant.last_sheet.size || !meant.sheet.size)
        return note_read(reads, scratch, key_of(scratch, link, (Slice){0}), WHOLE_SHEET);
    return note_read(reads, scratch, key_of(scratch, link, token_sheet_name(scratch, meant.sheet)),
                     area_range(meant.area));
}

static bool hear_token(Rewrite *rewrite, Buffer *out, const Token *token) {
    Reads *reads = (Reads *)rewrite->payload;
    uint32_t number = token_link(token);
    (void)out;
    if (number && number <= reads->links.count && reads->links.items[number - 1].book && token->kind != TOKEN_ERROR &&
        !rewrite->status)
        rewrite->status = note_token(reads, rewrite->scratch, &reads->links.items[number - 1], token);
    return false;
}

static int list_reads(Reads *reads, Workbook *book) {
    TRY(workbook_links(&reads->links, reads->ctx, book));
    return workbook_rewrite(&(Rewrite){.book = book, .replace = hear_token, .payload = reads});
}

static bool is_read(const Reads *reads, const IdleCell *cell) {
    SCRATCH(scratch, reads->ctx);
    const RangeSet *set = map_get(&reads->sheets, key_of(&scratch, cell->link, cell->sheet));
    return (set && range_set_overlaps(set, cell->place)) ||
           map_get(&reads->sheets, key_of(&scratch, cell->link, (Slice){0}));
}

static int list_idle(IdleCells *out, const Reads *now, const BookLink *link) {
    EACH_NAMED (name, xml_child(link->book, "x:sheetNames"), "x:sheetName") {
        Slice sheet = slice_of(xml_get(name, "val"));
        const XmlNode *data = link_sheet_data(now->ctx, link->book, sheet);
        EACH_BELOW (node, data, "x:cell") {
            IdleCell cell = {.node = node, .link = link, .sheet = sheet};
            if (range_parse(&cell.place, slice_of(xml_get(node, "r"))) && !is_read(now, &cell))
                TRY(LIST_ADD(now->ctx, out, cell));
        }
    }
    return 0;
}

/* A cell that nothing read before the edit either is no leftover of it, and stays. */
int workbook_sweep_links(Workbook *book, int original) {
    SCRATCH(memory, book->ctx);
    Reads now = {.ctx = &memory}, before = {.ctx = &memory};
    IdleCells idle = {0};
    Package *package;
    Workbook *old;
    if (original < 0 || !xml_child(book->root, "x:externalReferences"))
        return 0;
    TRY(list_reads(&now, book));
    EACH (link, &now.links)
        TRY(list_idle(&idle, &now, link));
    if (!idle.count)
        return 0;
    TRY(package_open(&package, &memory, original));
    TRY(workbook_open(&old, package));
    TRY(list_reads(&before, old));
    EACH (cell, &idle) {
        XmlNode *row = cell->node->parent;
        if (!is_read(&before, cell))
            continue;
        xml_remove(cell->node);
        if (!xml_child(row, NULL))
            xml_remove(row);
    }
    return context_check(&memory);
}

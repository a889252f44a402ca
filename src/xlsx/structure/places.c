#include "xlsx/structure/places.h"

#include "xlsx/range_set.h"

NodeList sheet_places(Context *ctx, Sheet *sheet, const char *names) {
    NodeList places = {0};
    EACH_BELOW (node, sheet->grid->frame, NULL)
        if (xml_is_any(node, names) && LIST_ADD(ctx, &places, node))
            break;
    return places;
}

static const char *range_attribute(const XmlNode *node) {
    return xml_get(node, "sqref") ? "sqref" : xml_get(node, "ref") ? "ref" : xml_get(node, "r") ? "r" : NULL;
}

RangeList place_ranges(Context *ctx, const XmlNode *node) {
    const char *attribute = range_attribute(node);
    RangeList ranges = {0};
    Range range;
    for (Slice rest = slice_of(attribute ? xml_get(node, attribute) : xml_text(xml_child(node, "xm:sqref"))), word;
         slice_split(&word, &rest, ' ');)
        if (range_parse(&range, word) && LIST_ADD(ctx, &ranges, range))
            break;
    return ranges;
}

static void add_ranges(Buffer *text, const RangeList *ranges) {
    EACH (range, ranges) {
        buffer_add(text, text->size ? " " : "");
        address_add(text, range->first);
        if (!range_is_cell(*range)) {
            buffer_put(text, ':');
            address_add(text, range->last);
        }
    }
}

const char *ranges_text(Context *ctx, const RangeList *ranges) {
    BUFFER(text, ctx);
    add_ranges(&text, ranges);
    return buffer_keep(&text, ctx);
}

void list_recount(Context *ctx, XmlNode *list) {
    while (xml_is_element(list) && xml_is_element(list->parent) && !xml_child(list, NULL) &&
           !xml_is_any(list, "x:autoFilter x:customSheetView")) {
        XmlNode *emptied = xml_is(list, "x14:sparklines") ? list->parent : list;
        list = emptied->parent;
        xml_remove(emptied);
    }
    if (xml_is_element(list) && xml_get(list, "count"))
        xml_set_integer(ctx, list, "count", (int64_t)xml_count(list, NULL));
}

static int remove_place(Sheet *sheet, XmlNode *node) {
    XmlNode *list = node->parent;
    Relationship *link;
    const char *id = xml_get(node, "r:id");
    TRY(part_relationship(&link, sheet->part, id));
    xml_remove(node);
    if (link && !xml_child_with(list, node->name, "r:id", id))
        part_unlink(sheet->part, link);
    if (!xml_child(list, NULL))
        list_recount(sheet->book->ctx, list);
    else if (xml_get(list, "count"))
        xml_set_integer(sheet->book->ctx, list, "count", MAX(xml_integer(list, "count", 0) - 1, 1));
    return 0;
}

int place_set_ranges(Sheet *sheet, XmlNode *node, const RangeList *ranges) {
    Context *ctx = sheet->book->ctx;
    const char *attribute = range_attribute(node);
    if (!ranges->count)
        return remove_place(sheet, node);
    BUFFER(text, ctx);
    add_ranges(&text, ranges);
    if (attribute)
        xml_rewrite(ctx, node, attribute, buffer_text(&text));
    else
        xml_rewrite_text(ctx, xml_child(node, "xm:sqref"), buffer_text(&text));
    return 0;
}

void place_move_formulas(Context *ctx, XmlNode *node, Address from, Address to) {
    EACH_BELOW (formula, address_equal(from, to) ? NULL : node, NULL) {
        if (!xml_is_any(formula, "x:formula x:formula1 x:formula2 xm:f"))
            continue;
        BUFFER(text, ctx);
        formula_add_moved(&text, slice_of(xml_text(formula)), (int64_t)to.row - from.row,
                          (int64_t)to.column - from.column);
        xml_set_text(ctx, formula, buffer_text(&text));
    }
}

static int add_difference(Context *ctx, RangeList *out, Range whole, Range hole) {
    if (!range_overlaps(whole, hole))
        return LIST_ADD(ctx, out, whole);
    hole = range_common(whole, hole);
    const Range pieces[] = {{whole.first, {hole.first.row - 1, whole.last.column}},
                            {{hole.first.row, whole.first.column}, {hole.last.row, hole.first.column - 1}},
                            {{hole.first.row, hole.last.column + 1}, {hole.last.row, whole.last.column}},
                            {{hole.last.row + 1, whole.first.column}, whole.last}};
    for (size_t index = 0; index < COUNT(pieces); index++)
        if (pieces[index].first.row <= pieces[index].last.row &&
            pieces[index].first.column <= pieces[index].last.column)
            TRY(LIST_ADD(ctx, out, pieces[index]));
    return 0;
}

int sheet_clear_places(Sheet *sheet, const char *names, Range range) {
    Context *ctx = sheet->book->ctx;
    SCRATCH(memory, ctx);
    NodeList places = sheet_places(&memory, sheet, names);
    SCRATCH(scratch, ctx);
    EACH (node, &places) {
        context_reset(&scratch);
        RangeList old = place_ranges(&scratch, *node), rest = {0};
        bool is_touched = false;
        EACH (each, &old) {
            is_touched |= range_overlaps(*each, range);
            if (!xml_get(*node, "ref"))
                TRY(add_difference(&scratch, &rest, *each, range));
        }
        if (is_touched && rest.count && old.count)
            place_move_formulas(ctx, *node, old.items[0].first, rest.items[0].first);
        if (is_touched)
            TRY(place_set_ranges(sheet, *node, &rest));
    }
    return 0;
}

Context *sheet_claim_memory(Sheet *sheet) {
    if (!sheet->claim_memory)
        sheet->claim_memory = context_child(sheet->book->ctx);
    return sheet->claim_memory;
}

void sheet_drop_claims(Sheet *sheet) {
    sheet->claims = (Map){0};
    if (sheet->claim_memory)
        context_release(sheet->claim_memory);
}

int sheet_claim(Sheet *sheet, const char *names, Range range) {
    Context *ctx = sheet_claim_memory(sheet);
    NEED(ctx);
    RangeSet *taken = map_get(&sheet->claims, names);
    if (!taken) {
        NEED(taken = NEW(ctx, RangeSet));
        TRY(map_put(ctx, &sheet->claims, names, taken));
        SCRATCH(scratch, ctx);
        NodeList places = sheet_places(&scratch, sheet, names);
        EACH (node, &places) {
            RangeList ranges = place_ranges(&scratch, *node);
            EACH (each, &ranges)
                TRY(range_set_add(taken, ctx, *each));
        }
    }
    TRY(range_set_overlaps(taken, range) ? sheet_clear_places(sheet, names, range) : 0);
    return range_set_add(taken, ctx, range);
}

void list_count_one(Context *ctx, XmlNode *list) {
    if (xml_get(list, "count"))
        xml_set_integer(ctx, list, "count", MIN(xml_integer(list, "count", 0), INT32_MAX) + 1);
}

XmlNode *sheet_extension(Sheet *sheet, const char *uri, const char *name) {
    Context *ctx = sheet->book->ctx;
    XmlNode *list = xml_ensure(ctx, sheet->grid->frame, "x:extLst");
    EACH_CHILD (extension, list)
        if (xml_child(extension, name))
            return xml_child(extension, name);
    return xml_add(ctx, xml_build(ctx, list, "<x:ext uri=\"%s\"/>", uri), name);
}

static int adopt_place(Sheet *from, const XmlNode *original, Sheet *to, XmlNode *copy) {
    Context *ctx = to->book->ctx;
    Relationship *link;
    const XmlNode *extension = xml_ancestor(original, "x:ext");
    XmlNode *list = extension ? sheet_extension(to, text_or(xml_get(extension, "uri"), ""), original->parent->name)
                    : xml_is(copy, "x:conditionalFormatting")
                        ? NULL
                        : xml_ensure(ctx, to->grid->frame, original->parent->name);
    xml_set(ctx, copy, "xr:uid", NULL);
    if (!list)
        xml_place(to->grid->frame, copy);
    xml_append(list, list ? copy : NULL);
    list_count_one(ctx, list);
    TRY(part_relationship(&link, from->part, xml_get(copy, "r:id")));
    if (link && from != to) {
        TRY(part_link_external(&link, to->part, link->kind, link->target));
        xml_set(ctx, copy, "r:id", link->id);
    }
    return 0;
}

/* Where a piece of `range` lands in each tile. One that spans the tile joins its neighbours if `joins`. */
static int add_tiles(Context *ctx, RangeList *out, Range piece, Range range, Range target, bool joins) {
    bool tall = joins && range_height(piece) == range_height(range),
         wide = joins && range_width(piece) == range_width(range);
    for (uint32_t row = target.first.row; row <= target.last.row; row += tall ? LAST_ROW : range_height(range)) {
        for (uint32_t column = target.first.column; column <= target.last.column;
             column += wide ? LAST_COLUMN : range_width(range)) {
            Range tile = range_moved(piece, (int64_t)row - range.first.row, (int64_t)column - range.first.column);
            tile.last = (Address){tall ? target.last.row : tile.last.row, wide ? target.last.column : tile.last.column};
            TRY(LIST_ADD(ctx, out, tile));
        }
    }
    return 0;
}

typedef struct PlaceCopy {
    XmlNode *original, *copy;
} PlaceCopy;

int sheet_copy_places(Sheet *from, Range range, Sheet *to, Range target) {
    static const char names[] = "x:mergeCell x:hyperlink " CONDITIONAL_FORMATS " " VALIDATIONS;
    Context *ctx = to->book->ctx;
    SCRATCH(scratch, ctx);
    NodeList places = sheet_places(&scratch, from, names);
    LIST(PlaceCopy) copies = {0};
    EACH (node, &places) {
        RangeList old = place_ranges(&scratch, *node), tiles = {0};
        bool is_single = xml_get(*node, "ref");
        EACH (each, &old)
            if (is_single ? range_covers(range, *each) : range_overlaps(range, *each))
                TRY(add_tiles(&scratch, &tiles, range_common(*each, range), range, target, !is_single));
        for (size_t index = 0; old.count && index < (is_single ? tiles.count : MIN(tiles.count, 1)); index++) {
            XmlNode *copy = xml_copy(ctx, *node);
            place_move_formulas(ctx, copy, old.items[0].first, tiles.items[0].first);
            TRY(place_set_ranges(to, copy, &(RangeList){tiles.items + index, is_single ? 1 : tiles.count, 0}));
            TRY(LIST_ADD(ctx, &copies, (PlaceCopy){*node, copy}));
        }
    }
    /* The copies have no ranges while the target is cleared, which keeps their lists and relationships alive. */
    TextList ranges = {0};
    EACH (each, &copies) {
        XmlNode *holder = xml_child(each->copy, "xm:sqref");
        const char *attribute = range_attribute(each->copy);
        TRY(LIST_ADD(ctx, &ranges, attribute ? xml_get(each->copy, attribute) : xml_text(holder)));
        attribute ? xml_set(ctx, each->copy, attribute, "") : xml_set_text(ctx, holder, "");
        TRY(adopt_place(from, each->original, to, each->copy));
    }
    TRY(sheet_clear_places(to, names, target));
    for (size_t index = 0; index < MIN(copies.count, ranges.count); index++) {
        XmlNode *copy = copies.items[index].copy;
        range_attribute(copy) ? xml_set(ctx, copy, range_attribute(copy), ranges.items[index])
                              : xml_set_text(ctx, xml_child(copy, "xm:sqref"), ranges.items[index]);
    }
    return 0;
}

static bool has_lost_cells(const Sheet *sheet, Slice formula, size_t *names_left) {
    Workbook *book = sheet->book;
    SCRATCH(scratch, book->ctx);
    for (Token token; token_next(&token, &formula);) {
        if (token.kind == TOKEN_ERROR && slice_contains(token.text, "#REF!"))
            return true;
        if (token.kind != TOKEN_NAME || token_is_linked(&token) || !*names_left)
            continue;
        --*names_left;
        const Sheet *scope = token.prefix.size ? token_sheet(&scratch, book, NULL, &token) : sheet;
        const XmlNode *name = workbook_find_name(book, scope, token.body);
        if (name && has_lost_cells(sheet, slice_of(xml_text(name)), names_left))
            return true;
    }
    return false;
}

bool rule_has_lost_cells(const Sheet *sheet, const XmlNode *rule) {
    enum { MOST_NAMES = 64 }; /* Names may use each other in a circle. */
    EACH_BELOW (node, rule, NULL) {
        const char *formula = xml_is(node, "x:cfvo") ? xml_get(node, "val") : NULL;
        if (xml_is_any(node, "x:formula x:formula1 x:formula2 xm:f"))
            formula = xml_text(node);
        if (formula && has_lost_cells(sheet, slice_of(formula), &(size_t){MOST_NAMES}))
            return true;
    }
    return false;
}

const char *rule_noun(const XmlNode *rule) {
    return xml_is_any(rule, VALIDATIONS) ? "validation" : "conditional format";
}

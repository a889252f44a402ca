/* Lining up blocks, rows and cells. */
#include "docx/compare/units.h"

/* Two texts of more words than this, with nothing in common, read better one after the other. */
enum { FEW_WORDS = 6, MOST_SEEDS = 400, LABEL_WEIGHT = 1 };

static int add_unit(UnitList *out, Context *scratch, Side *side, XmlNode **blocks, size_t count) {
    Unit unit = {.blocks = {blocks, count, count}, .is_text = true, .is_own = true};
    BUFFER(words, scratch);
    for (size_t index = 0; index < count; index++) {
        const Outline *outline;
        TRY(outline_of(&outline, side, blocks[index]));
        unit.is_text &= xml_is(blocks[index], "w:p") && !outline->shape;
        unit.is_own &= outline_is_own(side, blocks[index], outline);
        if (count > 1)
            buffer_append(&words, outline->words);
        if (!index) {
            unit.outline = *outline;
            continue;
        }
        unit.outline.whole = print_fold(unit.outline.whole, outline->whole);
        unit.outline.shown = print_fold(unit.outline.shown, outline->shown);
        unit.outline.content = print_fold(unit.outline.content, outline->content);
        unit.outline.has_section |= outline->has_section;
        unit.outline.shape += index + 1 == count ? outline->shape : 0;
    }
    if (count > 1)
        unit.outline.words = slice_keep(scratch, buffer_slice(&words));
    if (count > 1 && unit.is_text)
        unit.outline.content = hash_bytes(unit.outline.words, 0);
    return LIST_ADD(scratch, out, unit);
}

int units_of_each(UnitList *out, Context *scratch, Side *side, const NodeList *nodes) {
    EACH (node, nodes)
        TRY(add_unit(out, scratch, side, node, 1));
    return 0;
}

/* How many blocks from `first` on a field takes, or the pieces of a paragraph that its side has split. */
static int unit_length(size_t *out, Side *side, const NodeList *blocks, size_t first, bool *has_unended) {
    const Outline *outline;
    XmlNode **block = &blocks->items[first], **end = blocks->items + blocks->count;
    TRY(outline_of(&outline, side, *block));
    *out = 1;
    if (!xml_is(*block, "w:p"))
        return 0;
    int open = *has_unended ? 0 : outline->open_fields;
    bool is_field = open > 0;
    while (open > 0 && ++block < end) {
        TRY(outline_of(&outline, side, *block));
        open += outline->open_fields;
    }
    *has_unended |= open > 0;
    if (!is_field && side->own.count && !outline_is_own(side, *block, outline))
        while (node_map_get(&side->own, mark_of(*block, INSERTED_MARKS)) && block + 1 < end && xml_is(block[1], "w:p"))
            block++;
    if (block < end && xml_is(*block, "w:p"))
        *out = (size_t)(block - blocks->items) - first + 1;
    return 0;
}

int units_of_blocks(UnitList *out, Context *scratch, Side *side, const NodeList *blocks) {
    bool has_unended = false;
    for (size_t index = 0, length; index < blocks->count; index += length) {
        TRY(unit_length(&length, side, blocks, index, &has_unended));
        TRY(add_unit(out, scratch, side, blocks->items + index, length));
    }
    return 0;
}

/* The units of one side that are lined up, which its own insertions are not. */
typedef struct Rank {
    Side *side;
    LIST(Unit *) units;
    Prints prints;
    Map contents;
} Rank;

static int rank_open(Rank *rank, Context *scratch, UnitList *units) {
    EACH (unit, units) {
        if (unit->is_own)
            continue;
        unit->print.hash = unit->outline.content + unit->outline.shape + unit->outline.has_section;
        TRY(LIST_ADD(scratch, &rank->units, unit));
        TRY(map_store(scratch, &rank->contents, hash_key(&unit->print.hash), unit));
    }
    return 0;
}

/* A row that is led by the same words is the same row, however much else in it has changed. */
static int add_label(Context *scratch, Side *side, Unit *unit) {
    XmlNode *cell = xml_is(unit->blocks.items[0], "w:tr") ? xml_find(unit->blocks.items[0], "w:tc") : NULL;
    const Outline *label;
    bool has_letters = false;
    if (!cell)
        return 0;
    TRY(outline_of(&label, side, cell));
    for (size_t at = 0; at < label->words.size; at++)
        has_letters |= is_letter(label->words.data[at]) || (uint8_t)label->words.data[at] >= 0x80;
    for (size_t count = 0, others = unit->print.tokens.count; has_letters && count < LABEL_WEIGHT + others / 2; count++)
        TRY(LIST_ADD(scratch, &unit->print.tokens, label->content));
    return 0;
}

/* Only what the other side does not have word for word needs its words weighed. */
static int rank_print(Rank *rank, Context *scratch, const Rank *other) {
    EACH (each, &rank->units) {
        Unit *unit = *each;
        if (!map_find(&other->contents, hash_key(&unit->print.hash))) {
            TRY(print_add_telling(&unit->print, scratch, unit->outline.words));
            EACH (token, &unit->print.tokens)
                *token += unit->outline.shape;
            /* A control or a listing is the likelier to be one of its kind, whatever it holds. */
            bool is_kind = unit->outline.shape && !xml_is_any(unit->blocks.items[0], "w:tbl w:tr w:tc");
            for (size_t count = is_kind ? unit->print.tokens.count + 1 : 0; count; count--)
                TRY(LIST_ADD(scratch, &unit->print.tokens, unit->outline.shape));
            TRY(add_label(scratch, rank->side, unit));
            print_sort(&unit->print);
        }
        TRY(LIST_ADD(scratch, &rank->prints, unit->print));
    }
    return 0;
}

static bool is_row_with_label(const Unit *ours, const Unit *theirs, const Rank ranks[2]) {
    const Outline *old = node_map_get(&ranks[0].side->outlines, xml_find(ours->blocks.items[0], "w:tc")),
                  *wanted = node_map_get(&ranks[1].side->outlines, xml_find(theirs->blocks.items[0], "w:tc"));
    return old && wanted && old->content == wanted->content && slice_trim(old->words).size > 3;
}

/* The aligner pairs what is left over by its place alone. */
static bool is_worth_pairing(const Unit *ours, const Unit *theirs, const Rank ranks[2]) {
    if (ours->outline.shape != theirs->outline.shape)
        return false;
    if (print_likeness(&ours->print, &theirs->print))
        return true;
    if (xml_is(ours->blocks.items[0], "w:tr") && ours->print.tokens.count && theirs->print.tokens.count &&
        is_row_with_label(ours, theirs, ranks))
        return true;
    bool is_elsewhere =
        (map_find(&ranks[1].contents, hash_key(&ours->print.hash)) && slice_trim(ours->outline.words).size) ||
        (map_find(&ranks[0].contents, hash_key(&theirs->print.hash)) && slice_trim(theirs->outline.words).size);
    if (ranks[0].units.count == 1 && ranks[1].units.count == 1)
        return true;
    return !is_elsewhere && MIN(ours->print.tokens.count, theirs->print.tokens.count) <= FEW_WORDS;
}

static bool is_joinable(const Unit *unit) {
    return unit->is_text && !unit->outline.has_section && unit->print.tokens.count;
}

static int print_join(Print *out, Context *scratch, const Print *first, const Print *second) {
    Print joined = {0};
    EACH (token, &first->tokens)
        TRY(LIST_ADD(scratch, &joined.tokens, *token));
    EACH (token, &second->tokens)
        TRY(LIST_ADD(scratch, &joined.tokens, *token));
    print_sort(&joined);
    *out = joined;
    return 0;
}

/* Gives a paragraph the neighbours of its partner too, as long as most of their words are its own. */
static int take_neighbours(Context *scratch, Unit *whole, Unit *piece, const UnitList *pieces) {
    Print gathered = piece->print, wider;
    size_t shared = print_shared(&whole->print, &gathered);
    for (int step = 1; step >= -1; step -= 2) {
        for (ptrdiff_t at = piece - pieces->items + step; at >= 0 && (size_t)at < pieces->count; at += step) {
            Unit *next = &pieces->items[at];
            size_t count = next->print.tokens.count;
            if (next->partner || next->is_own || !is_joinable(next) ||
                4 * (whole->print.tokens.count - shared) < 3 * count)
                break;
            TRY(print_join(&wider, scratch, &gathered, &next->print));
            size_t gained = print_shared(&whole->print, &wider) - shared;
            if (4 * gained < 3 * count)
                break;
            next->partner = whole;
            gathered = wider;
            shared += gained;
        }
    }
    return 0;
}

/* A paragraph that was broken into many is not much like any one of them. */
static void seed_gap(Unit *ours, const Unit *our_end, Unit *theirs, const Unit *their_end) {
    if ((our_end - ours) * (their_end - theirs) > MOST_SEEDS)
        return;
    for (; ours < our_end; ours++) {
        for (Unit *other = theirs; other < their_end && is_joinable(ours) && !ours->is_own && !ours->partner; other++) {
            size_t fewer = MIN(ours->print.tokens.count, other->print.tokens.count);
            if (!is_joinable(other) || other->is_own || fewer < 3 ||
                5 * print_shared(&ours->print, &other->print) < 4 * fewer)
                continue;
            ours->partner = other;
            other->partner = ours;
            theirs = other + 1;
        }
    }
}

static int find_splits(Context *scratch, UnitList *ours, UnitList *theirs) {
    Unit *our_start = ours->items, *their_start = theirs->items;
    if (!ours->count || !theirs->count)
        return 0;
    EACH (unit, ours) {
        if (!unit->partner)
            continue;
        seed_gap(our_start, unit, their_start, unit->partner);
        our_start = unit + 1;
        their_start = unit->partner + 1;
    }
    seed_gap(our_start, ours->items + ours->count, their_start, theirs->items + theirs->count);
    EACH (unit, ours) {
        Unit *other = unit->partner;
        if (!other || other->partner != unit || !is_joinable(unit) || !is_joinable(other))
            continue;
        if (unit->print.tokens.count > other->print.tokens.count)
            TRY(take_neighbours(scratch, unit, other, theirs));
        else
            TRY(take_neighbours(scratch, other, unit, ours));
    }
    return 0;
}

int units_pair(Comparison *job, Context *scratch, UnitList *ours, UnitList *theirs) {
    Rank ranks[2] = {{.side = &job->ours}, {.side = &job->theirs}};
    Pairings pairs;
    TRY(rank_open(&ranks[0], scratch, ours));
    TRY(rank_open(&ranks[1], scratch, theirs));
    TRY(rank_print(&ranks[0], scratch, &ranks[1]));
    TRY(rank_print(&ranks[1], scratch, &ranks[0]));
    TRY(align(&pairs, scratch, &ranks[0].prints, &ranks[1].prints, false));
    EACH (pair, &pairs) {
        if (pair->before == UNPAIRED || pair->after == UNPAIRED)
            continue;
        Unit *old = ranks[0].units.items[pair->before], *wanted = ranks[1].units.items[pair->after];
        if (is_worth_pairing(old, wanted, ranks)) {
            old->partner = wanted;
            wanted->partner = old;
        }
    }
    return find_splits(scratch, ours, theirs);
}

/* Which of a paragraph's objects and links a new text means. */
#include "base/unicode.h"
#include "text/plan.h"
#include "text/spelled.h"

static bool can_be_named(const Piece *piece) {
    return piece->kind == PIECE_OBJECT && piece->text.size && !piece->is_named && !piece->is_deleted;
}

static void tie(Piece *wanted, Piece *old) {
    wanted->origin = old;
    old->is_named = true;
}

/* Splits a text around a spelling in it. */
static int split_out(Passage *wanted, size_t index, const char *found, Piece *old) {
    Piece before = wanted->pieces.items[index], object = *old, after = before;
    before.size = before.text.size = (size_t)(found - before.text.data);
    after.text = slice_from(after.text, before.size + old->text.size);
    after.size = after.text.size;
    after.start += before.size + old->text.size;
    object.node = NULL;
    tie(&object, old);
    wanted->pieces.items[index] = before;
    TRY(LIST_INSERT(wanted->ctx, &wanted->pieces, index + 1, object));
    TRY(LIST_INSERT(wanted->ctx, &wanted->pieces, index + 2, after));
    EACH (piece, &wanted->pieces)
        piece->partner += piece->kind >= PIECE_OPEN && piece->partner > index ? 2 : 0;
    return 0;
}

/* Text that has no marks still means an object by its spelling, as does a check box in any. */
static int find_spellings(Passage *old, Passage *wanted) {
    size_t from = 0;
    EACH (object, &old->pieces) {
        if (!can_be_named(object) || (wanted->decided_marks == MARKS_SHOWN && object->role != PIECE_CHECK_BOX))
            continue;
        for (size_t index = object->role == PIECE_CHECK_BOX ? from : 0; index < wanted->pieces.count; index++) {
            Slice text = wanted->pieces.items[index].text;
            const char *found = wanted->pieces.items[index].kind == PIECE_TEXT && text.size
                                    ? memmem(text.data, text.size, object->text.data, object->text.size)
                                    : NULL;
            if (found) {
                TRY(split_out(wanted, index, found, object));
                from = index;
                break;
            }
        }
    }
    return 0;
}

/* One graphic may hold several pictures, each with a spelling. */
static bool take_spelling(Passage *wanted, Piece *first, Slice spelling) {
    Piece *end = wanted->pieces.items + wanted->pieces.count, *piece = first;
    for (; spelling.size && piece < end && piece->kind == PIECE_OBJECT && piece->text.size; piece++) {
        if (piece->text.size > spelling.size || memcmp(piece->text.data, spelling.data, piece->text.size) != 0)
            return false;
        spelling = slice_from(spelling, piece->text.size);
    }
    while (!spelling.size && --piece > first)
        *piece = (Piece){.start = piece->start};
    return !spelling.size;
}

static int bind_object(Passage *old, Passage *wanted, Piece *object) {
    EACH (piece, &old->pieces) {
        if (can_be_named(piece) && take_spelling(wanted, object, piece->text)) {
            tie(object, piece);
            return 0;
        }
    }
    if (object->node)
        return 0;
    return FAIL(old->ctx, QUIRE_INVALID_ARGUMENT,
                "Name each of its own once, add a new one with its operation, or put a backslash before the bracket.",
                "%s is not in this paragraph", piece_name(old->ctx, wanted, object));
}

static bool is_free_link(const Piece *piece) {
    return piece->kind == PIECE_OPEN && piece->role == PIECE_LINK && !piece->is_named;
}

static bool overlap(Slice a, Slice b) {
    a = slice_trim(a);
    b = slice_trim(b);
    return a.size && b.size && (memmem(a.data, a.size, b.data, b.size) || memmem(b.data, b.size, a.data, a.size));
}

static void bind_links(Passage *old, Passage *wanted, bool by_words) {
    EACH (link, &wanted->pieces) {
        EACH (piece, &old->pieces)
            if (link->kind == PIECE_OPEN && !link->origin && is_free_link(piece) &&
                text_equal(piece->address, link->address) &&
                (link[1].kind != PIECE_CLOSE || !piece_content(old, piece).size) &&
                (!by_words || overlap(piece_content(old, piece), piece_content(wanted, link))))
                tie(link, piece);
    }
}

/* An old link goes if its words are given another address, or none. */
static void drop_relinked(Passage *old, const Passage *wanted) {
    EACH (link, &wanted->pieces) {
        EACH (piece, &old->pieces)
            if (link->kind == PIECE_OPEN && !link->origin && is_free_link(piece))
                piece->is_named = overlap(piece_content(old, piece), piece_content(wanted, link));
    }
}

/* The link of a mail address, a person or a number that is written over does not stay behind the new words. Nor does
 * one that cannot follow the address which it shows. */
static void drop_overwritten(Passage *old, const Passage *wanted, bool is_tracking) {
    Slice words = buffer_slice(&wanted->text);
    EACH (piece, &old->pieces)
        if (is_free_link(piece))
            piece->is_named = link_loses_its_mailbox(old, piece, words) || link_loses_its_subject(old, piece, words) ||
                              link_gets_a_cut_address(old, piece, words) ||
                              ((is_tracking || link_is_field(piece)) && link_gets_another_address(old, piece, words));
}

static int settle_unnamed(Passage *old, const Passage *wanted) {
    bool has_boxes =
        slice_contains(buffer_slice(&wanted->text), "☐") || slice_contains(buffer_slice(&wanted->text), "☒");
    EACH (piece, &old->pieces) {
        if (!can_be_named(piece) || piece->is_hidden)
            continue;
        /* An equation is words like any others, in a grammar that can spell one. */
        piece->is_named = piece->role == PIECE_EQUATION && wanted->decided_marks == MARKS_SHOWN;
        if (piece->role == PIECE_CHECK_BOX && has_boxes)
            return FAIL(old->ctx, QUIRE_REFUSED, "Tick it with fill, and write it here as it reads.",
                        "the check box %.*s is a form field, which typing does not change", SLICE_ARGS(piece->text));
    }
    return 0;
}

int passages_bind(Passage *old, Passage *wanted, bool is_tracking) {
    TRY(find_spellings(old, wanted));
    EACH (piece, &wanted->pieces)
        if (piece->kind == PIECE_OBJECT && !piece->origin)
            TRY(bind_object(old, wanted, piece));
    bind_links(old, wanted, true);
    bind_links(old, wanted, false);
    drop_relinked(old, wanted);
    drop_overwritten(old, wanted, is_tracking);
    return settle_unnamed(old, wanted);
}

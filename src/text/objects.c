/* The notes, pictures and equations that a new text does not name stay where they are. The words around them are
 * compared as if they were not there, so a gap may have to make room for them. */
#include "base/unicode.h"
#include "text/level.h"

/* Whether an unnamed piece that passes a test stands at an offset of the old level. */
static bool stands_at(const Level *level, size_t offset, bool (*test)(const Piece *)) {
    const Passage *passage = level->passage;
    size_t index = unit_at(level, offset);
    bool is_at_end = index == level->units.count;
    if (!is_at_end && level->units.items[index].start != offset)
        return false;
    const Piece *end = is_at_end ? passage->pieces.items + passage->pieces.count : level->units.items[index].piece;
    const Piece *piece = index ? partner_of(passage, level->units.items[index - 1].piece) + 1 : passage->pieces.items;
    for (; piece < end; piece++)
        if (!piece->is_named && !piece->is_deleted && !piece->is_hidden && test(piece))
            return true;
    return false;
}

static bool is_note(const Piece *piece) {
    return piece->role == PIECE_NOTE;
}

static bool is_set_like_a_word(const Piece *piece) {
    return piece->role == PIECE_EQUATION ||
           (piece->role == PIECE_GRAPHIC && (xml_is(piece->node, "w:object") || xml_child(piece->node, "wp:inline")));
}

static bool starts_with_word(Slice text, size_t offset) {
    return offset < text.size && !is_space(text.data[offset]) && !strchr(".,;:!?)]", text.data[offset]);
}

/* Whether the old level has a space here, with such an object just before it or, if that counts, just after. */
static bool is_parting_space(const Level *old, size_t at, bool counts_before, bool counts_after) {
    return old->text.data[at] == ' ' && ((counts_before && stands_at(old, at, is_set_like_a_word)) ||
                                         (counts_after && stands_at(old, at + 1, is_set_like_a_word)));
}

Gap gap_sparing_spaces(const Levels *levels, Gap gap) {
    Slice wanted = levels->wanted.text;
    if (levels->container || gap.old_start == gap.old_end)
        return gap;
    bool adds_words = gap.new_start < gap.new_end, starts_word = starts_with_word(wanted, gap.new_start),
         ends_word = gap.new_end && !is_space(wanted.data[gap.new_end - 1]);
    if (is_parting_space(&levels->old, gap.old_start, starts_word, ends_word && !adds_words))
        gap.old_start++;
    if (gap.old_start < gap.old_end &&
        is_parting_space(&levels->old, gap.old_end - 1, starts_word && !adds_words, ends_word))
        gap.old_end--;
    return gap;
}

static bool is_plain_alphanumeric(char byte) {
    return is_letter(byte) || is_digit(byte);
}

/* Whether a byte is the sign that makes one name of two words, as in P-384 or TCP/IP. */
static bool is_joint(Slice text, size_t at) {
    return at && at + 1 < text.size && strchr("-/.", text.data[at]) && is_plain_alphanumeric(text.data[at - 1]) &&
           is_plain_alphanumeric(text.data[at + 1]);
}

static bool is_inside_name(Slice text, size_t offset) {
    return offset && (is_joint(text, offset - 1) || is_joint(text, offset));
}

/* Where the first note in the midst of a gap's old words stands, or else the gap's end. */
static size_t first_note_in(const Level *old, Gap gap) {
    EACH_UNIT (unit, old, gap.old_start, gap.old_end)
        if (unit->start > gap.old_start && stands_at(old, unit->start, is_note))
            return unit->start;
    return gap.old_end;
}

void release_rest_of_name(const Levels *levels, const Common *before, Common *after) {
    Gap gap = {before->old_end, after->old_start, before->new_end, after->new_start};
    Slice wanted = levels->wanted.text;
    if (!is_inside_name(wanted, gap.new_end) || first_note_in(&levels->old, gap) == gap.old_end)
        return;
    for (Slice rest = slice_from(wanted, after->new_start); after->new_start < after->new_end;) {
        int32_t character = utf8_next(&rest);
        if (!character_is_of_word(character) && !is_joint(wanted, after->new_start))
            break;
        Slice old = slice_from(levels->old.text, after->old_start);
        if (utf8_next(&old) != character)
            break;
        after->old_start = levels->old.text.size - old.size;
        after->new_start = wanted.size - rest.size;
    }
}

Gap gap_for_heir(const Levels *levels, Gap gap) {
    if (is_inside_name(levels->wanted.text, gap.new_start))
        gap.old_end = first_note_in(&levels->old, gap);
    return gap;
}

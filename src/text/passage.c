/* A passage's pieces, and its text without marks. */
#include "base/unicode.h"
#include "text/readers.h"

#include <uchar.h>

int passage_init(Passage *passage, Context *ctx) {
    *passage = (Passage){.ctx = ctx};
    return buffer_attach(&passage->text, ctx);
}

void passage_release(Passage *passage) {
    buffer_release(&passage->text);
}

void passage_clear(Passage *passage) {
    passage->text.size = passage->pieces.count = 0;
    passage->shared_marks = passage->decided_marks = 0;
    passage->has_looks = passage->is_trimmed = false;
}

int passage_add(Passage *passage, Piece piece, bool counts) {
    enum { USUAL_SIZE = 500 };
    NEED(passage->text.data || buffer_room(&passage->text, USUAL_SIZE));
    piece.start = passage->text.size;
    if (counts && piece_is_text(&piece))
        buffer_append(&passage->text, piece.text);
    else if (counts)
        buffer_put(&passage->text, BARRIER);
    piece.size = passage->text.size - piece.start;
    return LIST_ADD(passage->ctx, &passage->pieces, piece);
}

static unsigned emphasis_of_all(const Passage *passage) {
    unsigned marks = MARK_BOLD | MARK_ITALIC;
    bool has_words = false;
    EACH (piece, &passage->pieces) {
        if (piece_is_text(piece) && slice_trim(piece->text).size) {
            marks &= piece->marks;
            has_words = true;
        }
    }
    return has_words ? marks : 0;
}

int passage_read(Passage *passage, const XmlNode *node, unsigned options) {
    passage_clear(passage);
    passage->node = (XmlNode *)node;
    passage->dialect = DIALECT_WORD;
    if (!node)
        return 0;
    if (xml_is(node, "a:p"))
        passage->dialect = DIALECT_DRAWING;
    else if (text_starts(node->name, "x:"))
        passage->dialect = DIALECT_SHEET;
    else
        return word_read(passage, options);
    TRY(passage->dialect == DIALECT_DRAWING ? drawing_read(passage, options) : sheet_text_read(passage));
    passage->shared_marks = emphasis_of_all(passage);
    return 0;
}

size_t passage_piece_at(const Passage *passage, size_t offset) {
    size_t low = 0, high = passage->pieces.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (passage->pieces.items[middle].start + passage->pieces.items[middle].size <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

bool passage_has_meaning_in_marks(const Passage *passage) {
    EACH (piece, &passage->pieces)
        if ((piece->marks & MARKS_OF_MEANING || piece->is_symbol) && piece_is_text(piece) && piece->size &&
            slice_trim(piece->text).size)
            return true;
    return false;
}

static bool is_in_plain_text(const Piece *piece) {
    return piece->role == PIECE_CHECK_BOX ? !piece->is_deleted && !piece->is_hidden
                                          : piece->size && (piece_is_text(piece) || piece->role == PIECE_EQUATION);
}

void passage_add_plain(Buffer *out, const Passage *passage) {
    EACH (piece, &passage->pieces)
        if (is_in_plain_text(piece))
            buffer_append(out, piece->text);
}

static bool is_private_use(const Piece *piece) {
    enum { FIRST = 0xF020, LAST = 0xF0FF };
    for (Slice rest = slice_of(piece->is_symbol && piece->kind == PIECE_TEXT ? xml_text(piece->node) : "");
         rest.size;) {
        int32_t character = utf8_next(&rest);
        if (character >= FIRST && character <= LAST)
            return true;
    }
    return false;
}

void passage_add_stored(Buffer *out, const Passage *passage) {
    EACH (piece, &passage->pieces)
        if (is_in_plain_text(piece))
            buffer_append(out, is_private_use(piece) ? slice_of(xml_text(piece->node)) : piece->text);
}

/* Letters stay as they are: "1st" and "Cmax" mislead nobody. */
static void add_shifted(Buffer *out, Slice text, bool is_raised) {
    enum { MINUS_SIGN = 0x2212 };
    static const char plain[] = "0123456789+-=()";
    const char32_t *shifted = is_raised ? U"⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾" : U"₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎";
    while (text.size) {
        int32_t character = utf8_next(&text), ascii = character == MINUS_SIGN ? '-' : character;
        const char *found = ascii > 0 && ascii < 0x80 ? strchr(plain, ascii) : NULL;
        utf8_add(out, found ? (int32_t)shifted[found - plain] : character);
    }
}

static void add_struck(Buffer *out, Slice text) {
    enum { LONG_STROKE = 0x336 };
    while (text.size) {
        int32_t character = utf8_next(&text);
        utf8_add(out, character);
        if (character > ' ')
            utf8_add(out, LONG_STROKE);
    }
}

void marks_add_literal(Buffer *out, Slice text, unsigned marks) {
    if (marks & MARK_STRUCK)
        add_struck(out, text);
    else if (marks & MARKS_OF_MEANING)
        add_shifted(out, text, marks & MARK_RAISED);
    else
        buffer_append(out, text);
}

void passage_add_literal(Buffer *out, const Passage *passage) {
    EACH (piece, &passage->pieces) {
        if (!is_in_plain_text(piece))
            continue;
        marks_add_literal(out, piece->text, piece_is_text(piece) ? piece->marks : 0);
    }
}

Slice piece_content(const Passage *passage, const Piece *opening) {
    size_t end = passage->pieces.items[opening->partner].start;
    return (Slice){buffer_slice(&passage->text).data + opening->start, end - opening->start};
}

const char *piece_name(Context *ctx, const Passage *passage, const Piece *piece) {
    static const char *const nouns[] = {
        [PIECE_PLAIN] = "text",          [PIECE_LINK] = "link",       [PIECE_FIELD] = "field",
        [PIECE_CONTROL] = "control",     [PIECE_NOTE] = "note",       [PIECE_COMMENT] = "comment",
        [PIECE_EQUATION] = "equation",   [PIECE_GRAPHIC] = "picture", [PIECE_BREAK] = "page break",
        [PIECE_CHECK_BOX] = "check box", [PIECE_ANCHOR] = "bookmark", [PIECE_HYPHEN] = "hyphen"};
    BUFFER(words, ctx);
    utf8_add_cleaned(&words, piece->kind == PIECE_OPEN ? piece_content(passage, piece) : piece->text);
    const char *noun =
        text_starts(piece->node ? piece->node->name : NULL, "w:comment") ? "comment" : nouns[piece->role];
    if (!words.size)
        return text_format(ctx, "a %s", noun);
    return text_format(ctx, piece->kind == PIECE_OBJECT ? "the %s %s" : "the %s \"%s\"", noun,
                       text_brief(ctx, buffer_text(&words), 60));
}

static bool is_proofing(const char *attribute) {
    return text_in(attribute, "lang altLang dirty err smtClean smtId noProof w:hint") ||
           text_starts(attribute, "xmlns");
}

static bool has_attributes_of(const XmlNode *node, const XmlNode *other) {
    for (const XmlAttribute *item = other ? other->attributes : NULL; item; item = item->next)
        if (!text_equal(xml_get(node, item->name), item->value) && !is_proofing(item->name))
            return false;
    return true;
}

/* This or the next child that says something of the look. A link is a piece of its own. */
static const XmlNode *telling(const XmlNode *child) {
    while (xml_is_any(child, "w:lang w:noProof w:rPrChange a:hlinkClick") ||
           (xml_is(child, "w:rFonts") && has_attributes_of(NULL, child)))
        child = xml_next(child, NULL);
    return child;
}

bool looks_alike(const XmlNode *a, const XmlNode *b) {
    if (a == b)
        return true;
    if (!has_attributes_of(a, b) || !has_attributes_of(b, a))
        return false;
    const XmlNode *one = telling(xml_child(a, NULL)), *other = telling(xml_child(b, NULL));
    for (; one && other; one = telling(xml_next(one, NULL)), other = telling(xml_next(other, NULL)))
        if (!xml_is(one, other->name) || !looks_alike(one, other))
            return false;
    return !one && !other;
}

static const char *drawing_lines(Context *ctx, const XmlNode *top, void (*add)(Buffer *, const Passage *)) {
    SCRATCH(scratch, ctx);
    PASSAGE(passage, &scratch);
    BUFFER(text, ctx);
    for (const XmlNode *paragraph = xml_is(top, "a:p") ? top : xml_find(top, "a:p"); paragraph;
         paragraph = xml_find_next(paragraph, top, "a:p")) {
        if (text.size)
            buffer_put(&text, '\n');
        if (!passage_read(&passage, paragraph, 0))
            add(&text, &passage);
    }
    while (text.size && text.data[text.size - 1] == '\n')
        text.size--;
    return buffer_keep(&text, ctx);
}

const char *drawing_text(Context *ctx, const XmlNode *top) {
    return drawing_lines(ctx, top, passage_add_stored);
}

const char *drawing_literal_text(Context *ctx, const XmlNode *top) {
    return drawing_lines(ctx, top, passage_add_literal);
}

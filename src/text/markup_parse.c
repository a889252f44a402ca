/* The marks inside one paragraph. They are GitHub's, with one simplification: a mark opens if it touches what follows
 * and closes if it touches what precedes, whatever punctuation is there. A mark with no partner is text. */
#include "base/unicode.h"
#include "text/markup.h"
#include "text/match.h"
#include "text/math/equation.h"

#include <stdlib.h>

enum { LONGEST_SPAN = 4000, NONE = -1 };

typedef enum ItemKind { ITEM_TEXT, ITEM_TOGGLE, ITEM_PIECE, ITEM_DELETION } ItemKind;

/* An opening mark is text until its partner is found. */
typedef struct Item {
    ItemKind kind;
    Slice text;
    unsigned marks; /* Those that it toggles, or that its text has besides. */
    Piece piece;
} Item;

/* What may be waiting for its partner. */
typedef enum Opener {
    STARS_BOLD,
    STARS_ITALIC,
    LINES_BOLD,
    LINES_ITALIC,
    TILDES,
    BRACKET,
    INSERTION,
    DELETION,
    FIRST_TAG
} Opener;

static const struct {
    const char *names;
    unsigned mark;
} tags[] = {{"sup", MARK_RAISED},   {"sub", MARK_LOWERED},      {"b strong", MARK_BOLD},   {"i em", MARK_ITALIC},
            {"s del", MARK_STRUCK}, {"u ins", MARK_UNDERLINED}, {"mark", MARK_HIGHLIGHTED}};

enum { FEW_TAGS = 2 };

typedef struct Parser {
    Context *ctx;
    Slice text;
    size_t at;
    Grammar grammar;
    const Passage *old;
    bool is_checking;
    LIST(Item) items;
    ptrdiff_t waiting[FIRST_TAG + COUNT(tags)];
    size_t change_end; /* Where the last tracked change closed. */
} Parser;

static Slice ahead(const Parser *parser, size_t skipped) {
    Slice rest = slice_from(parser->text, MIN(parser->at + skipped, parser->text.size));
    return (Slice){rest.data, MIN(rest.size, LONGEST_SPAN)};
}

/* Takes `size` bytes of the source, which stand for an item. */
static int take(Parser *parser, size_t size, Item item) {
    Item *last = parser->items.count ? &parser->items.items[parser->items.count - 1] : NULL;
    parser->at += size;
    if (last && item.kind == ITEM_TEXT && last->kind == ITEM_TEXT && !item.marks && !last->marks &&
        !item.piece.is_named && !last->piece.is_named && last->text.data + last->text.size == item.text.data) {
        last->text.size += item.text.size;
        return 0;
    }
    return LIST_ADD(parser->ctx, &parser->items, item);
}

static int take_text(Parser *parser, size_t size) {
    return take(parser, size, (Item){.text = {parser->text.data + parser->at, size}});
}

static int take_opener(Parser *parser, size_t which, size_t size) {
    parser->waiting[which] = (ptrdiff_t)parser->items.count;
    return take(parser, size, (Item){.text = {parser->text.data + parser->at, size}, .piece.is_named = true});
}

static int take_closer(Parser *parser, size_t which, size_t size, Item both) {
    parser->items.items[parser->waiting[which]] = both;
    parser->waiting[which] = NONE;
    return take(parser, size, both);
}

static int take_mark(Parser *parser, size_t which, unsigned mark, size_t size, bool can_open, bool can_close) {
    if (can_close && parser->waiting[which] != NONE)
        return take_closer(parser, which, size, (Item){ITEM_TOGGLE, .marks = mark});
    return can_open ? take_opener(parser, which, size) : take_text(parser, size);
}

static int read_emphasis(Parser *parser) {
    Slice rest = ahead(parser, 0), before = {parser->text.data, parser->at};
    char sign = rest.data[0];
    size_t width = 1;
    while (width < rest.size && rest.data[width] == sign)
        width++;
    Slice after = slice_from(rest, width);
    int32_t previous = ' ', next = after.size ? utf8_next(&after) : ' ';
    for (before = utf8_tail(before, 4); before.size;)
        previous = utf8_next(&before);
    bool can_open = next > ' ', can_close = previous > ' ';
    if (sign == '~')
        return width == 2 ? take_mark(parser, TILDES, MARK_STRUCK, 2, can_open, can_close) : take_text(parser, width);
    if (width > (sign == '*' ? 3U : 2U))
        return take_text(parser, width);
    /* An underscore within a word is a part of it. In GRAMMAR_FEW, so is a lone star: a product or a note's sign. */
    if (sign == '_' || (parser->grammar == GRAMMAR_FEW && width == 1))
        can_open &= !character_is_of_word(previous);
    if (sign == '_')
        can_close &= !character_is_of_word(next);
    if (width > 1)
        TRY(take_mark(parser, sign == '*' ? STARS_BOLD : LINES_BOLD, MARK_BOLD, 2, can_open, can_close));
    if (width != 2)
        TRY(take_mark(parser, sign == '*' ? STARS_ITALIC : LINES_ITALIC, MARK_ITALIC, 1, can_open, can_close));
    return 0;
}

static int read_code(Parser *parser) {
    Slice rest = ahead(parser, 1);
    const char *end = rest.size ? memchr(rest.data, '`', rest.size) : NULL;
    if (!end || end == rest.data || is_space(*rest.data) || is_space(end[-1]))
        return take_text(parser, 1);
    return take(parser, (size_t)(end - rest.data) + 2,
                (Item){.text = slice_between(rest.data, end), .marks = MARK_CODE});
}

static Item link_item(PieceKind kind, const char *address) {
    return (Item){ITEM_PIECE, .piece = {kind, PIECE_LINK, .address = address}};
}

static int read_tag(Parser *parser) {
    Slice rest = ahead(parser, 1);
    const char *end = rest.size ? memchr(rest.data, '>', rest.size) : NULL;
    if (!end || end == rest.data || memchr(rest.data, '<', (size_t)(end - rest.data)))
        return take_text(parser, 1);
    Slice inside = slice_between(rest.data, end);
    const char *name = text_lower(parser->ctx, slice_copy(parser->ctx, slice_from(inside, *inside.data == '/')));
    size_t size = inside.size + 2;
    if (text_in(name, "br br/") || text_equal(name, "br /"))
        return take(parser, size, (Item){.text = slice_of("\n")});
    for (size_t index = 0; index < (parser->grammar == GRAMMAR_FEW ? FEW_TAGS : COUNT(tags)); index++)
        if (text_in(name, tags[index].names))
            return take_mark(parser, FIRST_TAG + index, tags[index].mark, size, *inside.data != '/',
                             *inside.data == '/');
    return take_text(parser, 1);
}

/* The size of "(address)" or "(<address>)" at the front, or 0. */
static size_t address_size(Slice *address, Slice text) {
    if (slice_starts(text, "(<")) {
        const char *end = memmem(text.data, text.size, ">)", 2);
        *address = end ? slice_between(text.data + 2, end) : text;
        return end ? address->size + 4 : 0;
    }
    for (size_t at = 0, depth = 0; slice_starts(text, "(") && at < text.size; at++) {
        depth += text.data[at] == '(';
        if (text.data[at] == ')' && !--depth) {
            const char *title = text.data[at - 1] == '"' ? memmem(text.data, at, " \"", 2) : NULL;
            *address = slice_between(text.data + 1, title ? title : text.data + at);
            return at + 1;
        }
    }
    return 0;
}

/* Only Word's own text can have a link with no words, which may be a cross-reference. Elsewhere it shows its address.
 */
static int fill_empty_link(Parser *parser, const char *target) {
    bool is_word = parser->grammar == GRAMMAR_FULL && parser->old && parser->old->dialect == DIALECT_WORD;
    if (is_word || parser->is_checking || !*target || parser->waiting[BRACKET] + 1 != (ptrdiff_t)parser->items.count)
        return 0;
    if (*target == '#')
        return FAIL(parser->ctx, QUIRE_INVALID_ARGUMENT, "Give it words, as in [the results](#3).",
                    "the link [](%s) would show nothing", text_brief(parser->ctx, target, 60));
    return LIST_ADD(parser->ctx, &parser->items, (Item){.text = slice_of(target)});
}

static int read_link_end(Parser *parser) {
    Slice address;
    size_t size = parser->waiting[BRACKET] == NONE ? 0 : address_size(&address, ahead(parser, 1));
    if (!size || (!address.size && parser->grammar == GRAMMAR_FEW)) {
        parser->waiting[BRACKET] = NONE;
        return take_text(parser, 1);
    }
    const char *target = slice_copy(parser->ctx, address);
    parser->items.items[parser->waiting[BRACKET]] = link_item(PIECE_OPEN, target);
    TRY(fill_empty_link(parser, target));
    parser->waiting[BRACKET] = NONE;
    return take(parser, size + 1, link_item(PIECE_CLOSE, target));
}

static int take_object(Parser *parser, size_t size, PieceRole role, XmlNode *node) {
    Slice spelling = {parser->text.data + parser->at, size};
    return take(parser, size, (Item){ITEM_PIECE, .piece = {PIECE_OBJECT, role, spelling, .node = node}});
}

/* "[^1]" or "![alt]", and else what may open a link. */
static int read_bracket(Parser *parser) {
    Slice rest = ahead(parser, 0), address;
    const char *end = parser->grammar == GRAMMAR_FULL ? memchr(rest.data, ']', rest.size) : NULL;
    size_t size = end ? (size_t)(end - rest.data) + 1 : 0;
    if (size && slice_starts(rest, "![")) {
        bool is_link = !parser->is_checking && address_size(&address, slice_from(rest, size));
        for (size_t index = 0; is_link && parser->old && index < parser->old->pieces.count; index++)
            is_link = !slice_equal(parser->old->pieces.items[index].text, (Slice){rest.data, size});
        if (is_link)
            return FAIL(parser->ctx, QUIRE_INVALID_ARGUMENT, "Use add_picture, or write \\! for the sign itself.",
                        "a new picture cannot be put in here");
        return take_object(parser, size, PIECE_GRAPHIC, NULL);
    }
    if (size > 3 && slice_starts(rest, "[^") && !memchr(rest.data, ' ', size))
        return take_object(parser, size, PIECE_NOTE, NULL);
    return *rest.data == '[' ? take_opener(parser, BRACKET, 1) : take_text(parser, 1);
}

static int read_exclamation(Parser *parser) {
    /* Before a link, it ends a sentence. */
    Slice rest = ahead(parser, 0), address;
    const char *end = slice_starts(rest, "![") ? memchr(rest.data, ']', rest.size) : NULL;
    for (size_t index = 0; end && parser->old && index < parser->old->pieces.count; index++) {
        const char *known = parser->old->pieces.items[index].address;
        if (known && address_size(&address, slice_between(end + 1, rest.data + rest.size)) && slice_is(address, known))
            end = NULL;
    }
    return end && !slice_starts(rest, "![^") ? read_bracket(parser) : take_text(parser, 1);
}

/* An equation that is there already is known by its spelling, which need not be one that quire could build. */
static int read_equation(Parser *parser) {
    Slice rest = slice_from(parser->text, parser->at);
    for (size_t index = 0; parser->old && index < parser->old->pieces.count; index++) {
        const Piece *piece = &parser->old->pieces.items[index];
        if (piece->role == PIECE_EQUATION && piece->text.size && slice_starts(rest, piece->text.data))
            return take_object(parser, piece->text.size, PIECE_EQUATION, NULL);
    }
    size_t size = equation_size(parser->text, parser->at), fence = slice_starts(rest, "$$") ? 2 : 1;
    XmlNode *node = NULL;
    if (!size)
        return take_text(parser, fence);
    if (!parser->is_checking)
        TRY(equation_parse(&node, parser->ctx, slice_copy(parser->ctx, (Slice){rest.data + fence, size - 2 * fence})));
    if (node && fence == 2)
        node = xml_append(xml_new(parser->ctx, "m:oMathPara"), node)->parent;
    return take_object(parser, size, PIECE_EQUATION, node);
}

static bool names_a_comment(Slice inside) {
    return inside.size > 1 && *inside.data == 'c' && strspn(inside.data + 1, "-0123456789") >= inside.size - 1;
}

/* CriticMarkup. The text is taken as if its changes were accepted. */
static int read_change(Parser *parser) {
    Slice rest = ahead(parser, 0);
    Opener which = slice_starts(rest, "{--") || slice_starts(rest, "--}") ? DELETION : INSERTION;
    const char *end = slice_starts(rest, "{>>") ? memmem(rest.data, rest.size, "<<}", 3) : NULL;
    if (end) {
        size_t size = (size_t)(end - rest.data) + 3;
        if (names_a_comment(slice_between(rest.data + 3, end)))
            return take_object(parser, size, PIECE_COMMENT, NULL);
        return parser->at && parser->at == parser->change_end ? take(parser, size, (Item){ITEM_TOGGLE, .marks = 0})
                                                              : take_text(parser, 1);
    }
    if (slice_starts(rest, "{--") || slice_starts(rest, "{++"))
        return take_opener(parser, which, 3);
    if (parser->waiting[which] == NONE || !(slice_starts(rest, "--}") || slice_starts(rest, "++}")))
        return take_text(parser, 1);
    parser->change_end = parser->at + 3;
    return take_closer(parser, which, 3, (Item){which == DELETION ? ITEM_DELETION : ITEM_TOGGLE, .marks = 0});
}

static int read_entity(Parser *parser) {
    static const char *const entities[][2] = {
        {"&amp;", "&"}, {"&lt;", "<"}, {"&gt;", ">"}, {"&quot;", "\""}, {"&nbsp;", "\u00A0"}};
    for (size_t index = 0; index < COUNT(entities); index++)
        if (slice_starts(ahead(parser, 0), entities[index][0]))
            return take(parser, strlen(entities[index][0]), (Item){.text = slice_of(entities[index][1])});
    return take_text(parser, 1);
}

static int read_escape(Parser *parser) {
    static const char *const escapable[] = {
        [GRAMMAR_FEW] = "*~`[]<", [GRAMMAR_CELL] = "*~`<\\", [GRAMMAR_FULL] = "!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~\n"};
    Slice next = ahead(parser, 1);
    if (!next.size || !*next.data || !strchr(escapable[parser->grammar], *next.data))
        return take_text(parser, 1);
    return take(parser, 2, (Item){.text = {next.data, 1}});
}

/* One line end is a space, unless two spaces come before it. */
static int read_line_end(Parser *parser) {
    size_t size = slice_starts(ahead(parser, 0), "\r\n") ? 2 : 1;
    if (slice_starts(ahead(parser, size), "\n") || slice_starts(ahead(parser, size), "\r\n"))
        return FAIL(parser->ctx, QUIRE_INVALID_ARGUMENT, "Use replace for several paragraphs, or <br> for a new line.",
                    "the Markdown has more than one paragraph");
    Item *last = parser->items.count ? &parser->items.items[parser->items.count - 1] : NULL;
    bool is_hard = last && last->kind == ITEM_TEXT && last->text.size >= 2 &&
                   slice_is(slice_from(last->text, last->text.size - 2), "  ");
    if (is_hard)
        last->text.size -= 2;
    return take(parser, size, (Item){.text = slice_of(is_hard ? "\n" : " ")});
}

static int read_next(Parser *parser) {
    static const char *const signs[] = {
        [GRAMMAR_FEW] = "*~`<\\[]\v", [GRAMMAR_CELL] = "*~`<\\", [GRAMMAR_FULL] = "*~`<\\[]_!${+-&\r\n"};
    size_t plain = MIN(strcspn(parser->text.data + parser->at, signs[parser->grammar]), parser->text.size - parser->at);
    if (plain)
        return take_text(parser, plain);
    switch (parser->text.data[parser->at]) {
    case '*':
    case '_':
    case '~':
        return read_emphasis(parser);
    case '`':
        return read_code(parser);
    case '<':
        return read_tag(parser);
    case '\\':
        return read_escape(parser);
    case '!':
        return read_exclamation(parser);
    case '[':
        return read_bracket(parser);
    case ']':
        return read_link_end(parser);
    case '$':
        return read_equation(parser);
    case '&':
        return read_entity(parser);
    case '\v':
        return take(parser, 1, (Item){.text = slice_of("\n")});
    case '\r':
    case '\n':
        return read_line_end(parser);
    default:
        return read_change(parser);
    }
}

static int add_text(Passage *out, Slice text, unsigned marks) {
    Piece *last = out->pieces.count ? &out->pieces.items[out->pieces.count - 1] : NULL;
    if (!last || last->kind != PIECE_TEXT || last->marks != marks)
        return text.size ? passage_add(out, (Piece){.text = text, .marks = marks}, true) : 0;
    buffer_append(&out->text, text);
    last->size = out->text.size - last->start;
    return 0;
}

static int build(Passage *out, const Parser *parser) {
    unsigned marks = 0;
    bool is_deleted = false, is_in_link = false;
    size_t opening = 0;
    EACH (item, &parser->items) {
        Piece piece = item->piece;
        marks ^= item->kind == ITEM_TOGGLE ? item->marks : 0;
        is_deleted ^= item->kind == ITEM_DELETION && !parser->is_checking;
        if (item->kind == ITEM_TEXT && !is_deleted)
            TRY(add_text(out, item->text, marks | item->marks));
        if (item->kind != ITEM_PIECE || (piece.kind == PIECE_CLOSE ? !is_in_link : is_deleted))
            continue;
        is_in_link ^= piece.kind != PIECE_OBJECT;
        if (piece.kind == PIECE_OPEN)
            opening = out->pieces.count;
        if (piece.kind == PIECE_CLOSE)
            out->pieces.items[piece.partner = opening].partner = out->pieces.count;
        piece.text = slice_keep(out->ctx, piece.text);
        TRY(passage_add(out, piece, false));
    }
    /* Texts were joined, so each is taken from the whole. */
    Slice whole = slice_keep(out->ctx, buffer_slice(&out->text));
    TRY(context_check(out->ctx));
    EACH (piece, &out->pieces)
        if (piece->kind == PIECE_TEXT)
            piece->text = (Slice){whole.data + piece->start, piece->size};
    return 0;
}

static int parse(Passage *out, Slice text, Grammar grammar, const Passage *old, bool is_checking) {
    Parser parser = {out->ctx, .grammar = grammar, .old = old, .is_checking = is_checking};
    passage_clear(out);
    out->is_trimmed = grammar >= GRAMMAR_CELL;
    parser.text = slice_keep(out->ctx, out->is_trimmed ? slice_trim(text) : text);
    for (size_t index = 0; index < COUNT(parser.waiting); index++)
        parser.waiting[index] = NONE;
    if (grammar == GRAMMAR_PLAIN)
        TRY(take_text(&parser, parser.text.size));
    while (parser.at < parser.text.size)
        TRY(read_next(&parser));
    TRY(build(out, &parser));
    out->decided_marks = grammar >= GRAMMAR_CELL ? MARKS_SHOWN : 0;
    /* Where marks may be left out, one of them says that all its kind are given. */
    EACH (piece, &out->pieces) {
        out->decided_marks |= piece->marks & (MARK_BOLD | MARK_ITALIC) ? MARK_BOLD | MARK_ITALIC : 0U;
        out->decided_marks |= piece->marks & MARKS_OF_MEANING;
    }
    return 0;
}

int markup_parse(Passage *out, Slice text, Grammar grammar, const Passage *old) {
    return parse(out, text, grammar, old, false);
}

int markup_parse_back(Passage *out, Slice text, Grammar grammar, const Passage *written) {
    return parse(out, text, grammar, written, true);
}

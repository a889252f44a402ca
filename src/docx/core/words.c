/* Which words differ between two texts: their longest common subsequence, less the scraps that nobody would keep. */
#include "base/unicode.h"
#include "docx/core/track.h"

enum { MOST_CELLS = 4000000, FIRST_IDEOGRAPH = 0x2E80, FIRST_HANGUL = 0xAC00 };

typedef struct Token {
    size_t start;
    uint64_t hash;
    bool is_word;
} Token;

/* The last token marks the end. */
typedef LIST(Token) TokenList;

/* Tokens that both texts have. */
typedef struct Common {
    size_t old, new, count;
} Common;

typedef struct Comparison {
    Context *ctx;
    TokenList old, new;
    LIST(Common) commons;
} Comparison;

static bool joins_words(int32_t character) {
    return character_is_of_word(character) && (character < FIRST_IDEOGRAPH || character >= FIRST_HANGUL);
}

/* 1,250.50 and Buyer's are one word each. */
static bool continues_word(int32_t previous, Slice rest) {
    int32_t character = character_plain(utf8_next(&rest)), next = rest.size ? utf8_next(&rest) : ' ';
    if (character == '.' || character == ',')
        return previous >= '0' && previous <= '9' && next >= '0' && next <= '9';
    return joins_words(character == '\'' ? next : character);
}

static int tokenise(TokenList *out, Context *ctx, Slice text, bool exact) {
    out->count = 0;
    for (Slice rest = text; rest.size;) {
        Token token = {.start = text.size - rest.size};
        int32_t character;
        bool runs_on = false;
        do {
            character = utf8_next(&rest);
            character = exact ? character : character_plain(character);
            token.hash = hash_bytes((Slice){(const char *)&character, sizeof character}, token.hash);
            token.is_word |= character_is_of_word(character);
            runs_on |= joins_words(character);
        } while (runs_on && rest.size && continues_word(character, rest));
        TRY(LIST_ADD(ctx, out, token));
    }
    return LIST_ADD(ctx, out, (Token){.start = text.size});
}

static bool alike(const Comparison *comparison, size_t old, size_t new) {
    return comparison->old.items[old].hash == comparison->new.items[new].hash;
}

static int add_common(Comparison *comparison, Common common) {
    Common *last = comparison->commons.count ? &comparison->commons.items[comparison->commons.count - 1] : NULL;
    if (last && last->old + last->count == common.old && last->new + last->count == common.new) {
        last->count += common.count;
        return 0;
    }
    return common.count ? LIST_ADD(comparison->ctx, &comparison->commons, common) : 0;
}

/* A word counts for more than the spaces around it. */
static int match_middle(Comparison *comparison, size_t from, size_t rows, size_t columns) {
    if (!rows || !columns || rows > MOST_CELLS / columns)
        return 0;
    size_t width = columns + 1;
    uint16_t *scores = NEW_ARRAY(comparison->ctx, uint16_t, (rows + 1) * width);
    NEED(scores);
    for (size_t row = rows; row--;) {
        for (size_t column = columns; column--;) {
            uint16_t *score = &scores[row * width + column];
            *score = alike(comparison, from + row, from + column)
                         ? (uint16_t)(score[width + 1] + (comparison->old.items[from + row].is_word ? 4 : 1))
                         : MAX(score[1], score[width]);
        }
    }
    for (size_t row = 0, column = 0; row < rows && column < columns;) {
        if (alike(comparison, from + row, from + column))
            TRY(add_common(comparison, (Common){from + row++, from + column++, 1}));
        else if (scores[(row + 1) * width + column] >= scores[row * width + column + 1])
            row++;
        else
            column++;
    }
    return 0;
}

static int find_commons(Comparison *comparison, Slice old, Slice new, bool exact) {
    TRY(tokenise(&comparison->old, comparison->ctx, old, exact));
    TRY(tokenise(&comparison->new, comparison->ctx, new, exact));
    size_t olds = comparison->old.count - 1, news = comparison->new.count - 1, head = 0, tail = 0;
    while (head < MIN(olds, news) && alike(comparison, head, head))
        head++;
    if (head == olds && head == news && !exact) /* Then the quotes or spaces are what was meant to change. */
        return find_commons(comparison, old, new, true);
    while (head + tail < MIN(olds, news) && alike(comparison, olds - tail - 1, news - tail - 1))
        tail++;
    TRY(add_common(comparison, (Common){0, 0, head}));
    TRY(match_middle(comparison, head, olds - head - tail, news - head - tail));
    return add_common(comparison, (Common){olds - tail, news - tail, tail});
}

static bool has_one_look(const RunText *line, const Match *match) {
    size_t first = line_piece_at(line, match->start);
    for (size_t index = first + 1; index < line->pieces.count && line->pieces.items[index].start < match->end;
         index++) {
        const XmlNode *a = xml_child(line->pieces.items[first].node->parent, "w:rPr"),
                      *b = xml_child(line->pieces.items[index].node->parent, "w:rPr");
        if (a && b ? !xml_equal(a, b) : a != b)
            return false;
    }
    return true;
}

static bool is_worth_keeping(const Comparison *comparison, const Common *common, const RunText *line,
                             const Match *match) {
    for (size_t index = common->old; index < common->old + common->count; index++)
        if (comparison->old.items[index].is_word ||
            line->text.data[match->start + comparison->old.items[index].start] == '\xFF')
            return true;
    bool at_edge = (!common->old && !common->new) || (common->old + common->count + 1 == comparison->old.count &&
                                                      common->new + common->count + 1 == comparison->new.count);
    return at_edge && has_one_look(line, match);
}

int words_compare(MatchList *out, Context *ctx, const RunText *line, const Match *match) {
    SCRATCH(scratch, ctx);
    Comparison comparison = {.ctx = &scratch};
    Slice old = {buffer_slice(&line->text).data + match->start, match->end - match->start}, new = slice_of(match->with);
    TRY(find_commons(&comparison, old, new, false));
    TRY(LIST_ADD(&scratch, &comparison.commons, (Common){comparison.old.count - 1, comparison.new.count - 1, 0}));
    size_t old_from = 0, new_from = 0;
    EACH (common, &comparison.commons) {
        if (common->count && !is_worth_keeping(&comparison, common, line, match))
            continue;
        size_t old_to = comparison.old.items[common->old].start, new_to = comparison.new.items[common->new].start;
        if (old_from < old_to || new_from < new_to)
            TRY(LIST_ADD(ctx, out,
                         (Match){match->start + old_from, match->start + old_to,
                                 slice_copy(ctx, (Slice){new.data + new_from, new_to - new_from})}));
        old_from = comparison.old.items[common->old + common->count].start;
        new_from = comparison.new.items[common->new + common->count].start;
    }
    return 0;
}

/* Whether the match is runs of text alone, with no link, field, note or anchor that is tied to some of its words. */
static bool is_only_text(const RunText *line, const Match *match) {
    const XmlNode *node = line->pieces.items[line_piece_at(line, match->start)].node->parent,
                  *last = line->pieces.items[line_piece_at(line, match->end - 1)].node->parent;
    for (; node && node != last; node = xml_next(node, NULL)) {
        if (!xml_is_any(node, "w:r w:proofErr w:bookmarkEnd") && !text_equal(xml_get(node, "w:name"), "_GoBack"))
            return false;
        EACH_CHILD (child, node)
            if (!xml_is_any(child, "w:rPr w:t w:tab w:br w:noBreakHyphen w:softHyphen w:lastRenderedPageBreak"))
                return false;
    }
    return node;
}

int words_replace(MatchList *out, Context *ctx, const RunText *line, const Match *match) {
    if (has_one_look(line, match) || !is_only_text(line, match))
        return words_compare(out, ctx, line, match);
    MatchList changes = {0};
    TRY(words_compare(&changes, ctx, line, match));
    BUFFER(text, ctx);
    const char *old = buffer_slice(&line->text).data;
    size_t from = match->start;
    EACH (change, &changes) {
        buffer_append(&text, slice_between(old + from, old + change->start));
        buffer_add(&text, change->with);
        from = change->end;
    }
    buffer_append(&text, slice_between(old + from, old + match->end));
    return LIST_ADD(ctx, out, (Match){match->start, match->end, buffer_keep(&text, ctx)});
}

/* Writing a passage with tags, and reading a translation of that. */
#include "text/tags.h"

#include "base/unicode.h"
#include "text/rewrite.h"

#include <stdlib.h>

enum { DEEPEST = 64 };

typedef struct Tagger {
    Buffer *out;
    Tags *tags;
    Passage *passage;
    size_t start;
    size_t first_word, last_word; /* Positions of pieces. */
    size_t open_look;             /* Its tag's number, or 0. */
    Buffer spaces;
    Map ranges; /* By the kind and id of their anchors: the closing piece. */
} Tagger;

void tags_add_text(Buffer *out, Slice text) {
    for (size_t at = 0; at < text.size; at++) {
        Slice rest = slice_from(text, at + 1);
        const char *end = text.data[at] == '&' ? memchr(rest.data, ';', MIN(rest.size, 9)) : NULL;
        if (text.data[at] == '<')
            buffer_add(out, "&lt;");
        else if (end && !memchr(rest.data, ' ', (size_t)(end - rest.data)))
            buffer_add(out, "&amp;");
        else
            buffer_put(out, text.data[at]);
    }
}

static void flush_spaces(Tagger *tagger) {
    if (tagger->out->size > tagger->start)
        buffer_append(tagger->out, buffer_slice(&tagger->spaces));
    tagger->spaces.size = 0;
}

static void close_look(Tagger *tagger) {
    if (tagger->open_look)
        buffer_format(tagger->out, "</%zu>", tagger->open_look);
    tagger->open_look = 0;
}

static int open_tag(Tagger *tagger, Tag tag) {
    flush_spaces(tagger);
    TRY(LIST_ADD(tagger->passage->ctx, &tagger->tags->list, tag));
    buffer_format(tagger->out, "<%zu%s>", tagger->tags->list.count, tag.kind == TAG_OBJECT ? "/" : "");
    return 0;
}

static int write_text(Tagger *tagger, const Piece *piece, const Piece *main_look) {
    Slice words = slice_trim(piece->text);
    buffer_append(&tagger->spaces, words.size ? slice_between(piece->text.data, words.data) : piece->text);
    if (!words.size)
        return 0;
    const Piece *open = tagger->open_look ? tagger->tags->list.items[tagger->open_look - 1].piece : NULL;
    if (open && !looks_alike(open->look, piece->look))
        close_look(tagger);
    if (!tagger->open_look && main_look && !looks_alike(main_look->look, piece->look)) {
        TRY(open_tag(tagger, (Tag){TAG_LOOK, piece, NULL, 0, 0}));
        tagger->open_look = tagger->tags->list.count;
    }
    flush_spaces(tagger);
    tags_add_text(tagger->out, words);
    buffer_append(&tagger->spaces, slice_between(words.data + words.size, piece->text.data + piece->text.size));
    return 0;
}

/* Whether text is a thing rather than words: a symbol, a slide's number, or a line to write on. */
static bool is_thing(const Piece *piece, const Piece *main_look) {
    bool is_blank = !slice_trim(piece->text).size;
    bool is_underlined = xml_child(piece->look, "w:u") || text_equal(xml_get(piece->look, "u"), "sng");
    if (piece->role == PIECE_FIELD || (piece->is_symbol && !is_blank))
        return true;
    return is_blank && is_underlined && (piece->text.size > 1 || *piece->text.data == '\t') && main_look &&
           !looks_alike(main_look->look, piece->look);
}

static const char *range_key(Context *ctx, const Piece *anchor) {
    return text_format(ctx, "%c%s", xml_local(anchor->node)[0], text_or(xml_get(anchor->node, "w:id"), ""));
}

static bool is_among_words(const Tagger *tagger, const Piece *piece) {
    size_t index = (size_t)(piece - tagger->passage->pieces.items);
    return index > tagger->first_word && index < tagger->last_word;
}

/* A range that covers the whole paragraph, no words, or only marks where Word's cursor was, needs no tag. */
static int write_anchor(Tagger *tagger, Piece *anchor) {
    Context *ctx = tagger->passage->ctx;
    const char *name = xml_get(anchor->node, "w:name");
    Piece *end = map_get(&tagger->ranges, range_key(ctx, anchor));
    if (anchor->is_named) {
        close_look(tagger);
        buffer_format(tagger->out, "</%zu>", anchor->partner);
        return 0;
    }
    if (bookmark_is_incidental(name) ||
        (end && end != anchor &&
         (end->start == anchor->start || (!is_among_words(tagger, anchor) && !is_among_words(tagger, end)))))
        return map_put(ctx, &tagger->ranges, range_key(ctx, anchor), NULL);
    if (end && end > anchor) {
        close_look(tagger);
        anchor->is_named = end->is_named = true;
        end->partner = tagger->tags->list.count + 1;
        return open_tag(tagger, (Tag){TAG_RANGE, anchor, end, 0, 0});
    }
    anchor->is_named = is_among_words(tagger, anchor) && (end || text_ends(anchor->node->name, "Start"));
    return anchor->is_named ? open_tag(tagger, (Tag){TAG_OBJECT, anchor, NULL, 0, 0}) : 0;
}

static bool needs_tag(const Tagger *tagger, const Piece *object) {
    if (object->role == PIECE_FIELD || object->role == PIECE_BREAK)
        return is_among_words(tagger, object) && !text_equal(xml_get(object->node, "w:fldCharType"), "separate");
    return object->role == PIECE_NOTE || object->role == PIECE_EQUATION || object->role == PIECE_GRAPHIC;
}

static int write_level(Tagger *tagger, size_t first, size_t end, const Piece *main_look) {
    Passage *passage = tagger->passage;
    for (size_t index = first; index < end; index++) {
        Piece *piece = &passage->pieces.items[index];
        if (piece->role == PIECE_ANCHOR) {
            TRY(write_anchor(tagger, piece));
        } else if (piece->is_deleted || piece->kind == PIECE_CLOSE || (piece_is_text(piece) && !piece->size)) {
            continue;
        } else if (piece_is_text(piece) && !is_thing(piece, main_look)) {
            TRY(write_text(tagger, piece, main_look));
        } else if (piece->kind == PIECE_OPEN && piece->role != PIECE_FIELD) {
            if (!piece_content(passage, piece).size)
                continue;
            const Piece *inner = passage_main_look(passage, index, piece->partner);
            close_look(tagger);
            piece->is_named = true;
            TRY(open_tag(tagger, (Tag){TAG_WRAPPER, piece, inner, 0, 0}));
            size_t number = tagger->tags->list.count;
            TRY(write_level(tagger, index + 1, piece->partner, inner));
            flush_spaces(tagger);
            buffer_format(tagger->out, "</%zu>", number);
            index = piece->partner;
        } else if (piece->kind != PIECE_OBJECT || needs_tag(tagger, piece)) {
            piece->is_named = piece->is_whole = true;
            TRY(open_tag(tagger, (Tag){TAG_OBJECT, piece, NULL, 0, 0}));
            index = piece->kind == PIECE_OPEN ? piece->partner : index;
        }
    }
    close_look(tagger);
    return 0;
}

int tags_write(Buffer *out, Tags *tags, Passage *passage) {
    Tagger tagger = {out, tags, passage, out->size, SIZE_MAX, .spaces.call = out->call};
    size_t field_end = 0;
    tags->list.count = 0;
    tags->main_look = passage_main_look(passage, 0, passage->pieces.count);
    EACH (piece, &passage->pieces) {
        size_t index = (size_t)(piece - passage->pieces.items);
        if (piece->size && slice_trim(piece->text).size) {
            tagger.first_word = MIN(tagger.first_word, index);
            tagger.last_word = index;
        }
        /* What lies in a field goes with the field. */
        if (piece->kind == PIECE_OPEN && piece->role == PIECE_FIELD)
            field_end = MAX(field_end, piece->partner);
        if (piece->role == PIECE_ANCHOR && index >= field_end && text_ends(piece->node->name, "End"))
            TRY(map_put(passage->ctx, &tagger.ranges, range_key(passage->ctx, piece), piece));
    }
    int status = write_level(&tagger, 0, passage->pieces.count, tags->main_look);
    buffer_release(&tagger.spaces);
    return status;
}

typedef struct Untagger {
    Passage *out;
    const Passage *old;
    Tags *tags;
    struct {
        Tag *tag;
        size_t opening; /* A wrapper's piece. */
    } open[DEEPEST];
    size_t depth;
    Buffer text;
} Untagger;

#define BAD_TAG(ctx, ...)                                                                                           \
    FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Keep each tag of the source, in any order. Write &lt; for the sign itself.", \
         __VA_ARGS__)

static int flush_text(Untagger *job) {
    const Tag *inner = job->depth ? job->open[job->depth - 1].tag : NULL;
    Piece piece = {.text = slice_keep(job->out->ctx, buffer_slice(&job->text)), .origin = job->tags->main_look};
    if (inner)
        piece.origin = inner->kind == TAG_LOOK ? inner->piece : inner->other;
    job->text.size = 0;
    return piece.text.size ? passage_add(job->out, piece, true) : 0;
}

static int add_named(Untagger *job, PieceKind kind, const Piece *origin) {
    return passage_add(job->out, (Piece){kind, origin->role, .address = origin->address, .origin = origin}, false);
}

static int close_tag(Untagger *job, Tag *tag, size_t number) {
    Context *ctx = job->out->ctx;
    if (tag->closed++ >= tag->opened ||
        (tag->kind != TAG_RANGE && (!job->depth || job->open[job->depth - 1].tag != tag)))
        return BAD_TAG(ctx, "</%zu> does not close the last tag that was opened", number);
    if (tag->kind == TAG_RANGE)
        return add_named(job, PIECE_OBJECT, tag->other);
    size_t opening = job->open[--job->depth].opening;
    if (tag->kind == TAG_LOOK)
        return 0;
    job->out->pieces.items[opening].partner = job->out->pieces.count;
    return passage_add(job->out, (Piece){PIECE_CLOSE, tag->piece->role, .partner = opening}, false);
}

/* `form` is '<' for an opening tag, '>' for a closing one and '/' for a single one. */
static int take_tag(Untagger *job, size_t number, char form) {
    Context *ctx = job->out->ctx;
    Tag *tag = number && number <= job->tags->list.count ? &job->tags->list.items[number - 1] : NULL;
    if (!tag)
        return BAD_TAG(ctx, "the source has no tag %zu", number);
    if ((tag->kind == TAG_OBJECT) != (form == '/'))
        return BAD_TAG(ctx, "the tag %zu is %s in the source", number, form == '/' ? "a pair" : "a single one");
    TRY(flush_text(job));
    if (form == '>')
        return close_tag(job, tag, number);
    if (tag->opened++ && tag->kind != TAG_LOOK)
        return BAD_TAG(ctx, "the tag %zu, which is %s, stands twice", number, piece_name(ctx, job->old, tag->piece));
    tag->closed += tag->kind == TAG_OBJECT;
    if (tag->kind >= TAG_RANGE)
        return add_named(job, PIECE_OBJECT, tag->piece);
    if (job->depth == DEEPEST)
        return BAD_TAG(ctx, "tags nest more than %d deep", DEEPEST);
    job->open[job->depth].tag = tag;
    job->open[job->depth++].opening = job->out->pieces.count;
    return tag->kind == TAG_WRAPPER ? add_named(job, PIECE_OPEN, tag->piece) : 0;
}

/* Gives the size of what it took, which is 0 for a sign that is text. */
static int read_tag(size_t *size, Untagger *job, const char *at) {
    bool closes = at[1] == '/';
    const char *name = at + 1 + closes, *end = name + strspn(name, "0123456789");
    size_t letters = strspn(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789");
    bool is_single = !closes && text_starts(end + (*end == ' '), "/>");
    *size = 0;
    if (end == name || (*end != '>' && !is_single)) {
        bool is_other = letters && (name[letters] == '>' || text_starts(name + letters, "/>"));
        return is_other ? BAD_TAG(job->out->ctx, "the source has no tag <%.*s>", (int)MIN(letters, 40), name) : 0;
    }
    *size = (size_t)(strchr(end, '>') + 1 - at);
    return take_tag(job, end - name > 9 ? 0 : strtoul(name, NULL, 10), (char)(is_single ? '/' : closes ? '>' : '<'));
}

static size_t read_entity(Buffer *out, const char *at) {
    static const char *const entities[][2] = {{"&lt;", "<"},    {"&gt;", ">"},   {"&amp;", "&"},
                                              {"&quot;", "\""}, {"&apos;", "'"}, {"&nbsp;", "\u00A0"}};
    for (size_t index = 0; index < COUNT(entities); index++) {
        if (text_starts(at, entities[index][0])) {
            buffer_add(out, entities[index][1]);
            return strlen(entities[index][0]);
        }
    }
    char *end;
    bool is_hex = text_starts(at, "&#x");
    long code = text_starts(at, "&#") ? strtol(at + 2 + is_hex, &end, is_hex ? 16 : 10) : 0;
    if (code <= 0 || code > INT32_MAX || *end != ';')
        return 0;
    utf8_add(out, (int32_t)code);
    return (size_t)(end + 1 - at);
}

static int untag(Untagger *job, const char *text) {
    Context *ctx = job->out->ctx;
    for (const char *at = text; *at;) {
        size_t size = *at == '&' ? read_entity(&job->text, at) : 0;
        if (*at == '<')
            TRY(read_tag(&size, job, at));
        if (!size)
            buffer_put(&job->text, *at);
        at += MAX(size, 1);
    }
    EACH (tag, &job->tags->list) {
        size_t number = (size_t)(tag - job->tags->list.items) + 1;
        if (!tag->opened)
            return BAD_TAG(ctx, "the tag <%zu%s> is lost, which is %s", number, tag->kind == TAG_OBJECT ? "/" : "",
                           tag->kind == TAG_LOOK
                               ? text_format(ctx, "the look of %s", piece_name(ctx, job->old, tag->piece))
                               : piece_name(ctx, job->old, tag->piece));
        if (tag->closed != tag->opened)
            return BAD_TAG(ctx, "the tag <%zu> is not closed", number);
    }
    return flush_text(job);
}

int tags_parse(Passage *out, Tags *tags, const Passage *old, Slice text) {
    Untagger job = {out, old, tags, .text.call = out->ctx->call};
    passage_clear(out);
    out->has_looks = out->is_trimmed = true;
    int status = untag(&job, slice_copy(out->ctx, slice_trim(text)));
    buffer_release(&job.text);
    return status;
}

#include "drawing/runs.h"

#include "base/map.h"

int run_text_init(RunText *text, Context *ctx) {
    *text = (RunText){.ctx = ctx};
    return buffer_attach(&text->text, ctx);
}

void run_text_clear(RunText *text) {
    text->text.size = text->pieces.count = 0;
}

int run_text_add(RunText *text, XmlNode *node, const char *stands_for) {
    size_t start = text->text.size;
    buffer_add(&text->text, stands_for ? stands_for : xml_text(node));
    return LIST_ADD(text->ctx, &text->pieces, (RunPiece){node, start, text->text.size - start, !stands_for});
}

/* No UTF-8 has this byte. */
void run_text_add_barrier(RunText *text) {
    buffer_put(&text->text, '\xFF');
}

static int find_with_matcher(Replacement *replacement, Slice text) {
    return matcher_find(&replacement->matches, replacement->payload, text, replacement->with);
}

static int set_up(Replacement *replacement, Context *ctx, const Json *op) {
    Matcher *matcher;
    TRY(matcher_open(&matcher, ctx, op));
    *replacement = (Replacement){.ctx = ctx,
                                 .find = json_string(op, "find", ""),
                                 .with = json_string(op, "with", ""),
                                 .occurrence = (size_t)json_integer(op, "occurrence", 0),
                                 .expected = json_integer(op, "expect", -1),
                                 .finder = find_with_matcher,
                                 .payload = matcher};
    TRY(buffer_attach(&replacement->unmatched, ctx));
    return run_text_init(&replacement->text, ctx);
}

int replacement_open(Replacement **out, Context *ctx, const Json *op) {
    NEED(*out = NEW(ctx, Replacement));
    return set_up(*out, ctx, op);
}

static void keep_occurrence(Replacement *replacement, Slice text) {
    MatchList *matches = &replacement->matches;
    size_t kept = 0, number = replacement->seen;
    uint64_t hash = matches->count ? hash_bytes(text, 0) : 0;
    EACH (match, matches) {
        if (replacement->is_twin ? replacement->chosen != hash + match->end : ++number != replacement->occurrence)
            continue;
        replacement->chosen = replacement->is_twin ? 0 : hash + match->end;
        matches->items[kept++] = *match;
    }
    matches->count = kept;
}

int replacement_match(Replacement *replacement, Slice text) {
    replacement->matches.count = 0;
    TRY(replacement->finder(replacement, text));
    size_t found = replacement->matches.count;
    if (!found && !replacement->seen && replacement->find)
        suggest_consider(&replacement->unmatched, replacement->find, text);
    else if (found && !replacement->seen)
        buffer_release(&replacement->unmatched);
    if (replacement->occurrence)
        keep_occurrence(replacement, text);
    if (!replacement->is_twin) {
        replacement->seen += found;
        replacement->count += replacement->matches.count;
    }
    return 0;
}

bool replacement_would_match(Replacement *replacement, Slice text) {
    replacement->matches.count = 0;
    if (!replacement->status)
        replacement->status = replacement->finder(replacement, text);
    return replacement->matches.count;
}

int replacement_write(Replacement *replacement, RunWriter write) {
    Slice text = buffer_slice(&replacement->text.text);
    const MatchList *matches = &replacement->matches;
    size_t next = 0, covered = 0;
    BUFFER(changed, replacement->ctx);
    EACH (piece, &replacement->text.pieces) {
        size_t at = MAX(piece->start, covered), end = piece->start + piece->size;
        if (!piece->size || (covered <= piece->start && (next == matches->count || matches->items[next].start >= end)))
            continue;
        changed.size = 0;
        for (; next < matches->count && matches->items[next].start < end; next++) {
            buffer_append(&changed, (Slice){text.data + at, matches->items[next].start - at});
            buffer_add(&changed, matches->items[next].with);
            at = covered = matches->items[next].end;
        }
        if (at < end)
            buffer_append(&changed, (Slice){text.data + at, end - at});
        write(replacement->ctx, piece->node, buffer_text(&changed));
    }
    run_text_clear(&replacement->text);
    return context_check(replacement->ctx);
}

int replacement_apply(Replacement *replacement, RunWriter write) {
    TRY(replacement_match(replacement, buffer_slice(&replacement->text.text)));
    return replacement_write(replacement, write);
}

const char *replacement_in_string(Replacement *replacement, const char *text) {
    Slice whole = slice_of(text_or(text, ""));
    if (!replacement->status)
        replacement->status = replacement_match(replacement, whole);
    if (replacement->status || !replacement->matches.count)
        return NULL;
    size_t at = 0;
    BUFFER(changed, replacement->ctx);
    EACH (match, &replacement->matches) {
        buffer_append(&changed, (Slice){whole.data + at, match->start - at});
        buffer_add(&changed, match->with);
        at = match->end;
    }
    buffer_append(&changed, slice_from(whole, at));
    return buffer_keep(&changed, replacement->ctx);
}

int replacement_end(Replacement *replacement) {
    Context *ctx = replacement->ctx;
    size_t found = replacement->occurrence ? replacement->seen : replacement->count;
    TRY(replacement->status);
    if (!found && replacement->expected)
        return suggest_no_match(ctx, &replacement->unmatched, replacement->find);
    const char *hint = "office_parse with find lists each match and its address.",
               *find = text_brief(ctx, replacement->find, 80);
    if (replacement->expected >= 0 && found != (size_t)replacement->expected)
        return FAIL(ctx, QUIRE_NO_MATCH, hint, "\"%s\" has %zu matches, not the %" PRId64 " expected", find, found,
                    replacement->expected);
    if (found < replacement->occurrence)
        return FAIL(ctx, QUIRE_NO_MATCH, hint, "\"%s\" has %zu matches, so there is no occurrence %zu", find, found,
                    replacement->occurrence);
    return 0;
}

/* Puts runs and breaks with the old one's format in the place of an a:r or a:br. */
static void write_drawing_run(Context *ctx, XmlNode *node, const char *text) {
    XmlNode *old = xml_is(node, "a:t") ? node->parent : node;
    if (old != node && *text && !strchr(text, '\n')) {
        xml_set_text(ctx, node, text);
        return;
    }
    Slice rest = slice_of(text), line;
    while (slice_split(&line, &rest, '\n')) {
        XmlNode *run = line.size ? xml_insert_before(old, xml_new(ctx, "a:r")) : NULL;
        XmlNode *line_break = rest.data ? xml_insert_before(old, xml_new(ctx, "a:br")) : NULL;
        xml_append(run, xml_copy(ctx, xml_child(old, "a:rPr")));
        xml_set_text(ctx, xml_add(ctx, run, "a:t"), slice_copy(ctx, line));
        xml_append(line_break, xml_copy(ctx, xml_child(old, "a:rPr")));
    }
    xml_remove(old);
}

int replacement_in_drawing(Replacement *replacement, XmlNode *top) {
    bool was_twin = replacement->is_twin;
    for (XmlNode *paragraph = xml_is(top, "a:p") ? top : xml_find(top, "a:p"); paragraph;
         paragraph = xml_find_next(paragraph, top, "a:p")) {
        EACH_CHILD (child, paragraph) {
            if (xml_is(child, "a:r") && xml_child(child, "a:t"))
                TRY(run_text_add(&replacement->text, xml_child(child, "a:t"), NULL));
            else if (xml_is(child, "a:br"))
                TRY(run_text_add(&replacement->text, child, "\n"));
            else if (!xml_is_any(child, "a:r a:pPr a:endParaRPr"))
                run_text_add_barrier(&replacement->text);
        }
        replacement->is_twin = was_twin || xml_ancestor(paragraph, "mc:Fallback");
        TRY(replacement_apply(replacement, write_drawing_run));
    }
    replacement->is_twin = was_twin;
    return 0;
}

void drawing_add_paragraph_text(Buffer *out, const XmlNode *paragraph) {
    EACH_CHILD (child, paragraph) {
        if (xml_is(child, "a:t") || xml_is(child, "m:t"))
            buffer_add(out, xml_text(child));
        else if (xml_is(child, "a:br"))
            buffer_put(out, '\n');
        else
            drawing_add_paragraph_text(out, xml_is(child, "mc:AlternateContent") ? xml_chosen_branch(child) : child);
    }
}

const char *drawing_text(Context *ctx, const XmlNode *top) {
    BUFFER(text, ctx);
    EACH_BELOW (paragraph, top, "a:p") {
        if (text.size)
            buffer_put(&text, '\n');
        drawing_add_paragraph_text(&text, paragraph);
    }
    while (text.size && text.data[text.size - 1] == '\n')
        text.size--;
    return buffer_keep(&text, ctx);
}

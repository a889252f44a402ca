#include "drawing/runs.h"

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

int replacement_begin(Replacement *replacement, Context *ctx, const char *find, const char *with) {
    *replacement = (Replacement){.ctx = ctx, .find = find, .with = with};
    return run_text_init(&replacement->text, ctx);
}

static size_t next_match(const Replacement *replacement, Slice text, size_t from) {
    const char *found = memmem(text.data + from, text.size - from, replacement->find, strlen(replacement->find));
    return found ? (size_t)(found - text.data) : SIZE_MAX;
}

int replacement_apply(Replacement *replacement, RunWriter write) {
    Slice text = buffer_slice(&replacement->text.text);
    size_t match = next_match(replacement, text, 0), covered = 0;
    if (match == SIZE_MAX && !replacement->count)
        suggest_consider(replacement->ctx, &replacement->nearest, replacement->find, text);
    BUFFER(changed, replacement->ctx);
    EACH (piece, &replacement->text.pieces) {
        size_t at = MAX(piece->start, covered), end = piece->start + piece->size;
        if (!piece->size || (covered <= piece->start && match >= end))
            continue;
        changed.size = 0;
        for (; match < end; match = next_match(replacement, text, covered)) {
            buffer_append(&changed, (Slice){text.data + at, match - at});
            buffer_add(&changed, replacement->with);
            at = covered = match + strlen(replacement->find);
            replacement->count += !replacement->is_twin;
        }
        if (at < end)
            buffer_append(&changed, (Slice){text.data + at, end - at});
        write(replacement->ctx, piece->node, buffer_text(&changed));
    }
    run_text_clear(&replacement->text);
    return context_check(replacement->ctx);
}

const char *replacement_in_string(Replacement *replacement, const char *text) {
    Slice whole = slice_of(text_or(text, ""));
    size_t at = 0;
    BUFFER(changed, replacement->ctx);
    for (size_t match; (match = next_match(replacement, whole, at)) != SIZE_MAX;
         at = match + strlen(replacement->find)) {
        buffer_append(&changed, (Slice){whole.data + at, match - at});
        buffer_add(&changed, replacement->with);
        replacement->count += !replacement->is_twin;
    }
    if (!at && !replacement->count)
        suggest_consider(replacement->ctx, &replacement->nearest, replacement->find, whole);
    buffer_append(&changed, slice_from(whole, at));
    return at ? buffer_keep(&changed, replacement->ctx) : NULL;
}

int replacement_end(Replacement *replacement) {
    return replacement->count ? 0 : suggest_no_match(replacement->ctx, &replacement->nearest, replacement->find);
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
    EACH_BELOW (paragraph, top, "a:p") {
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

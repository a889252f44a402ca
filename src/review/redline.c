/* The difference between two documents' bodies, as operations. */
#include "docx/fields.h"
#include "review/items.h"

typedef struct Redline {
    Context *ctx;
    Document *document; /* The old one. */
    XmlNode *footnotes; /* The new one's. */
    Json *ops;
} Redline;

typedef struct Stretch {
    const Item *first, *last;
} Stretch;

typedef LIST(Stretch) Stretches;

static Json *add_op(const Redline *job, const char *name, const char *key, const Item *item) {
    Json *op = json_add_object(job->ctx, job->ops, NULL);
    json_add_string(job->ctx, op, "op", name);
    json_add_string(job->ctx, op, key, item ? document_block_id(job->document, item->node) : NULL);
    return op;
}

static void add_escaped(Buffer *out, Slice text) {
    for (const char *at = text.data; at < text.data + text.size; at++) {
        buffer_add(out,
                   (uint8_t)*at < 0x80 && !is_letter(*at) && !is_digit(*at) && *at != ' ' && *at != '\t' ? "\\" : "");
        buffer_put(out, *at);
    }
}

static void add_definition(Buffer *out, Context *ctx, const XmlNode *note) {
    bool is_first = true;
    buffer_format(out, "\n\n[^%" PRId64 "]: ", xml_integer(note, "w:id", 0));
    EACH_BELOW (paragraph, note, "w:p") {
        BUFFER(text, ctx);
        document_add_text(&text, paragraph);
        if (!slice_trim(buffer_slice(&text)).size)
            continue;
        buffer_add(out, is_first ? "" : "\n\n    ");
        add_escaped(out, slice_trim(buffer_slice(&text)));
        is_first = false;
    }
}

/* The text of document_add_text, with a mark for each footnote, whose own text goes to `notes`. */
static void add_markdown(Buffer *out, Buffer *notes, const Redline *job, const XmlNode *parent) {
    EACH_CHILD (node, parent) {
        const XmlNode *note = xml_is(node, "w:footnoteReference")
                                  ? xml_child_with(job->footnotes, "w:footnote", "w:id", xml_get(node, "w:id"))
                                  : NULL;
        if (note) {
            buffer_format(out, "[^%" PRId64 "]", xml_integer(note, "w:id", 0));
            add_definition(notes, job->ctx, note);
        } else if (xml_is_any(node, "w:t m:t")) {
            add_escaped(out, slice_of(xml_text(node)));
        } else if (xml_is_any(node, "w:tab w:br w:cr w:p")) {
            add_escaped(out, slice_of(xml_is(node, "w:tab") ? "\t" : "\n"));
        }
        if (!xml_is_any(node, "w:pPr w:rPr w:del w:moveFrom mc:Fallback"))
            add_markdown(out, notes, job, node);
    }
}

static const char *as_markdown(const Redline *job, const XmlNode *paragraph) {
    BUFFER(text, job->ctx);
    BUFFER(notes, job->ctx);
    add_markdown(&text, &notes, job, paragraph);
    return text_format(job->ctx, "%s%s", slice_copy(job->ctx, slice_trim(buffer_slice(&text))), buffer_text(&notes));
}

static void add_row_text(Context *ctx, Json *rows, const Item *row) {
    Json *cells = json_add_array(ctx, rows, NULL);
    EACH_NAMED (cell, row->node, "w:tc") {
        BUFFER(text, ctx);
        document_add_text(&text, cell);
        json_add_string(ctx, cells, NULL, slice_copy(ctx, slice_trim(buffer_slice(&text))));
    }
}

/* It goes before `next`, or with none after `previous`. */
static void redline_insertion(const Redline *job, const Item *new, const Item *previous, const Item *next) {
    Context *ctx = job->ctx;
    if (!slice_trim(slice_of(new->text)).size)
        return;
    Json *op =
        add_op(job, new->is_container ? "add_table" : "insert", next ? "before" : "after", next ? next : previous);
    EACH (row, &new->children)
        add_row_text(ctx, json_array_at(ctx, op, "rows"), row);
    if (new->is_container)
        return;
    const char *style = word_value(new->node, "w:pPr/w:pStyle");
    const Item *model = previous && text_equal(word_value(previous->node, "w:pPr/w:pStyle"), style) ? previous : NULL;
    json_add_string(ctx, op, "markdown", as_markdown(job, new->node));
    if (model || (!style && previous && xml_at(previous->node, "w:pPr/w:numPr") && xml_at(new->node, "w:pPr/w:numPr")))
        json_add_string(ctx, op, "like", document_block_id(job->document, previous->node));
    else
        json_add_string(ctx, op, "style", word_value(map_get(&job->document->styles_by_id, style), "w:name"));
}

static int redline_blocks(const Redline *job, const Items *before, const Items *after);

/* From the last row up, so that each row's number is still the old one. */
static int redline_table(const Redline *job, const Item *old, const Item *new) {
    Pairings pairs;
    size_t next_row = old->children.count;
    TRY(items_align(&pairs, job->ctx, &old->children, &new->children, false));
    for (size_t index = pairs.count; index--;) {
        const Pairing *pair = &pairs.items[index];
        next_row = pair->before == UNPAIRED ? next_row : pair->before;
        if (pair->before != UNPAIRED && pair->after != UNPAIRED) {
            TRY(redline_blocks(job, &old->children.items[pair->before].children,
                               &new->children.items[pair->after].children));
            continue;
        }
        Json *op = add_op(job, pair->after == UNPAIRED ? "delete_rows" : "insert_rows", "table", old);
        json_add_count(job->ctx, op, "at", next_row + 1);
        if (pair->after != UNPAIRED)
            add_row_text(job->ctx, json_add_array(job->ctx, op, "rows"), &new->children.items[pair->after]);
    }
    return 0;
}

/* Neighbours are deleted together, since a field such as a bibliography may span them. */
static int add_gone(Stretches *gone, Context *ctx, const Item *old, bool follows_deletion) {
    Stretch *last = follows_deletion && gone->count ? &gone->items[gone->count - 1] : NULL;
    if (!last || last->last->node->parent != old->node->parent)
        return LIST_ADD(ctx, gone, (Stretch){old, old});
    last->last = old;
    return 0;
}

/* Insertions come first, while the blocks beside them are still there, and those at the very end come last first. */
static int redline_blocks(const Redline *job, const Items *before, const Items *after) {
    Pairings pairs;
    LIST(const Item *) at_end = {0};
    Stretches gone = {0};
    size_t next = 0;
    TRY(items_align(&pairs, job->ctx, before, after, false));
    EACH (pair, &pairs) {
        const Item *old = pair->before == UNPAIRED ? NULL : &before->items[pair->before],
                   *new = pair->after == UNPAIRED ? NULL : &after->items[pair->after];
        bool is_same_kind = old && new && old->is_container == new->is_container;
        if (new && !is_same_kind && next < before->count)
            redline_insertion(job, new, next ? &before->items[next - 1] : NULL, &before->items[next]);
        else if (new && !is_same_kind)
            TRY(LIST_INSERT(job->ctx, &at_end, 0, new));
        next += old != NULL;
        if (old && !is_same_kind)
            TRY(add_gone(&gone, job->ctx, old, !new &&pair > pairs.items &&pair[-1].after == UNPAIRED));
        else if (is_same_kind && old->is_container)
            TRY(redline_table(job, old, new));
        else if (is_same_kind && !text_equal(old->text, new->text) && !xml_find(old->node, "w:txbxContent"))
            json_add_string(job->ctx, add_op(job, "set_text", "block", old), "text", new->text);
    }
    EACH (new, &at_end)
        redline_insertion(job, *new, before->count ? &before->items[before->count - 1] : NULL, NULL);
    EACH (stretch, &gone)
        json_add_string(job->ctx, add_op(job, "delete", "block", stretch->first), "through",
                        stretch->last == stretch->first ? NULL : document_block_id(job->document, stretch->last->node));
    return 0;
}

/* The items from `first` up to `end` that a table of contents, an index or a bibliography fills. */
typedef struct Listing {
    const char *type;
    size_t first, end;
} Listing;

typedef LIST(Listing) Listings;

static int find_listings(Listings *out, const Document *document, const Items *items) {
    FieldList fields = {0};
    TRY(fields_scan(&fields, document->ctx, document->body));
    EACH (field, &fields) {
        if (field->is_nested || !(field_is(field, "TOC") || field_is(field, "INDEX") ||
                                  field_is(field, "BIBLIOGRAPHY") || field_is(field, "ADDIN")))
            continue;
        const XmlNode *first = xml_ancestor(field->begin, "w:p"), *last = xml_ancestor(field->end, "w:p");
        Listing listing = {field->words.items[0], SIZE_MAX, 0};
        for (size_t index = 0; first != last && index < items->count; index++) {
            listing.first = items->items[index].node == first ? index : listing.first;
            listing.end = items->items[index].node == last ? index + 1 : listing.end;
        }
        if (listing.first < listing.end)
            TRY(LIST_ADD(document->ctx, out, listing));
    }
    return 0;
}

/* A listing that both have is not compared line by line, which would cut its field. Contents refresh by themselves. */
static int keep_listings(Items *out, const Redline *job, const Items *old, const Document *other, const Items *new) {
    Listings ours = {0}, theirs = {0};
    size_t next = 0;
    TRY(find_listings(&ours, job->document, old));
    TRY(find_listings(&theirs, other, new));
    for (size_t index = 0; index < MIN(ours.count, theirs.count); index++) {
        const Listing *kept = &ours.items[index], *dropped = &theirs.items[index];
        if (!text_equal_caseless(kept->type, dropped->type) || dropped->first < next)
            continue;
        for (; next < dropped->first; next++)
            TRY(LIST_ADD(job->ctx, out, new->items[next]));
        for (size_t line = kept->first; line < kept->end; line++)
            TRY(LIST_ADD(job->ctx, out, old->items[line]));
        next = dropped->end;
    }
    for (; next < new->count; next++)
        TRY(LIST_ADD(job->ctx, out, new->items[next]));
    return 0;
}

int diff_redline_operations(Json **ops, Package *before, Package *after) {
    Redline job = {.ctx = before->ctx, .ops = *ops = json_new_array(before->ctx)};
    Document *other;
    Items old = {0}, new = {0}, wanted = {0};
    TRY(document_body_items(&old, &job.document, before));
    TRY(document_body_items(&new, &other, after));
    TRY(part_related_xml(&job.footnotes, after->main, "footnotes"));
    TRY(keep_listings(&wanted, &job, &old, other, &new));
    return redline_blocks(&job, &old, &wanted);
}

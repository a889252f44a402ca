/* A document as plain text: the body with its text boxes, then its notes, then its headers and footers. */
#include "docx/assemble/sections.h"
#include "docx/core/editor.h"
#include "docx/field_numbers.h"
#include "docx/read/read.h"
#include "drawing/chart_read.h"

static void add_blocks(Buffer *out, const Json *blocks, char end);

/* A chart is a picture here, of which only the title is text. */
static void add_objects(Buffer *out, const Json *objects, char end) {
    EACH_JSON (object, objects) {
        const char *text = json_string(json_get(object, "chart"), "title", description_text(object));
        if (*text)
            buffer_format(out, "%s%c", text, end);
        add_blocks(out, json_get(object, "blocks"), end);
        add_blocks(out, json_get(object, "items"), end);
    }
}

static void add_block(Buffer *out, const Json *block, char end);

static void add_row(Buffer *out, const Json *row, char end) {
    char between = end == '\n' ? '\t' : ' ';
    buffer_repeat(out, between, (size_t)json_integer(row, "columns_before", 0));
    EACH_JSON (cell, json_get(row, "cells")) {
        size_t start = out->size;
        add_block(out, cell, ' ');
        while (out->size > start && is_space(out->data[out->size - 1]))
            out->size--;
        for (size_t at = start; at < out->size; at++)
            if (is_space(out->data[at]))
                out->data[at] = ' ';
        buffer_repeat(out, between, cell->next ? (size_t)json_integer(cell, "span", 1) : 0);
    }
    buffer_put(out, end);
}

/* `end` follows each paragraph: a line's end, or in a cell a space. */
static void add_block(Buffer *out, const Json *block, char end) {
    const char *label = json_string(block, "label", NULL);
    if (label && end == '\n' && text_equal(json_string(block, "type", NULL), "list_item"))
        buffer_repeat(out, ' ', 2 * (size_t)(json_integer(block, "level", 1) - 1));
    if (label && *label)
        buffer_format(out, "%s ", label);
    if (json_get(block, "text"))
        buffer_format(out, "%s%c", description_text(block), end);
    EACH_JSON (row, json_get(block, "rows"))
        add_row(out, row, end);
    add_blocks(out, json_get(block, "blocks"), end);
    add_objects(out, json_get(block, "objects"), end);
}

static void add_blocks(Buffer *out, const Json *blocks, char end) {
    EACH_JSON (block, blocks)
        add_block(out, block, end);
}

typedef struct Writing {
    Buffer *out;
    Reader reader;
} Writing;

static int write_block(void *payload, const XmlNode *node) {
    Writing *job = payload;
    Json *block;
    context_reset(job->reader.ctx);
    TRY(block_describe(&block, &job->reader, node));
    if (json_get(block, "unread"))
        return FAIL(job->reader.document->ctx, QUIRE_REFUSED,
                    "Open and save the file in Word, which takes that text in.",
                    "the text that the document imports from %s cannot be read", json_string(block, "unread", ""));
    add_block(job->out, block, '\n');
    return context_check(job->reader.ctx);
}

typedef struct NoteKind {
    const char *part, *reference, *prefix;
} NoteKind;

static const NoteKind note_kinds[] = {{"footnotes", "w:footnoteReference", ""},
                                      {"endnotes", "w:endnoteReference", "e"}};

/* Spells each mark in the body as "[1]", and lists the marks in that order. */
static int number_notes(NodeList *marks, const Document *document, NoteKind kind) {
    Context *ctx = document->ctx;
    EACH_BELOW (mark, document->body, kind.reference)
        if (xml_is(mark->parent, "w:r") && !xml_ancestor(mark, "mc:Fallback"))
            TRY(LIST_ADD(ctx, marks, mark));
    for (size_t index = 0; index < marks->count; index++) {
        XmlNode *run = marks->items[index]->parent;
        xml_insert_after(run, run_add(ctx, run->parent, NULL, text_format(ctx, "[%s%zu]", kind.prefix, index + 1)));
    }
    return 0;
}

static int write_notes(Writing *job, const NodeList *marks, NoteKind kind) {
    Document *document = job->reader.document;
    XmlNode *root;
    Map by_id = {0};
    TRY(part_related(&job->reader.part, document->package->main, kind.part));
    TRY(part_xml(&root, job->reader.part));
    EACH_CHILD (note, root)
        TRY(map_put(document->ctx, &by_id, text_or(xml_get(note, "w:id"), ""), note));
    for (size_t index = 0; index < marks->count; index++) {
        buffer_format(job->out, "%s[%s%zu]", index ? "" : "\n", kind.prefix, index + 1);
        TRY(blocks_visit(map_get(&by_id, xml_get(marks->items[index], "w:id")), READ_BLOCKS, write_block, job));
    }
    return 0;
}

/* Each once, and only if some page shows it. */
static int write_margins(Writing *job) {
    Document *document = job->reader.document;
    Context *ctx = document->ctx;
    NodeList sections = {0};
    Map written = {0};
    bool has_even;
    TRY(sections_below(&sections, ctx, document->body));
    TRY(has_even_margins(&has_even, document->package));
    for (size_t index = 0; index < sections.count * MARGIN_SLOTS; index++) {
        const XmlNode *section = sections.items[index / MARGIN_SLOTS];
        MarginSlot slot = margin_slots[index % MARGIN_SLOTS];
        XmlNode *root;
        size_t start = job->out->size;
        if ((text_equal(slot.type, "even") && !has_even) ||
            (text_equal(slot.type, "first") && !word_is_on(xml_child(section, "w:titlePg"))))
            continue;
        TRY(part_target(&job->reader.part, document->package->main,
                        xml_get(margin_reference(section, slot.kind, slot.type), "r:id")));
        TRY(part_xml(&root, job->reader.part));
        TRY(blocks_visit(root, READ_BLOCKS, write_block, job));
        const char *text = slice_copy(ctx, slice_trim(slice_from(buffer_slice(job->out), start)));
        job->out->size = start;
        if (*text && !map_get(&written, text))
            buffer_format(job->out, "\n%s\n", text);
        TRY(map_put(ctx, &written, text, text));
    }
    return 0;
}

int document_write_plain(Buffer *out, Package *package) {
    SCRATCH(scratch, package->ctx);
    Writing job = {.out = out, .reader = {.ctx = &scratch, .part = package->main}};
    NodeList marks[COUNT(note_kinds)] = {0};
    TRY(document_open(&job.reader.document, package));
    TRY(field_numbers_count_stories(job.reader.document));
    TRY(numbering_open(&job.reader.numbering, job.reader.document));
    for (size_t kind = 0; kind < COUNT(note_kinds); kind++)
        TRY(number_notes(&marks[kind], job.reader.document, note_kinds[kind]));
    EACH_NAMED (body, job.reader.document->body->parent, "w:body")
        TRY(blocks_visit(body, READ_BLOCKS, write_block, &job));
    for (size_t kind = 0; kind < COUNT(note_kinds); kind++)
        TRY(write_notes(&job, &marks[kind], note_kinds[kind]));
    TRY(write_margins(&job));
    return context_check(package->ctx);
}

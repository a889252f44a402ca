/* Paragraphs and tables, described. */
#include "docx/read/read.h"
#include "text/imported.h"

typedef struct Collecting {
    Reader *reader;
    Json *out;
} Collecting;

int blocks_visit(const XmlNode *container, const char *names, BlockVisitor visit, void *payload) {
    EACH_CHILD (node, container) {
        if (xml_is_any(node, names))
            TRY(visit(payload, node));
        else if (xml_is_any(node, WORD_WRAPPERS " mc:AlternateContent"))
            TRY(blocks_visit(xml_is(node, "mc:AlternateContent") ? xml_chosen_branch(node) : node, names, visit,
                             payload));
    }
    return 0;
}

static bool keeps_text(const XmlNode *node) {
    EACH_BELOW (text, node, "w:t")
        if (!xml_ancestor(text, "w:moveFrom") && !xml_ancestor(text, "w:del"))
            return true;
    return false;
}

static int describe_paragraph(Json *out, Reader *reader, const XmlNode *node, bool is_deleted) {
    Context *ctx = reader->ctx;
    const XmlNode *style = paragraph_style(reader->document, node);
    int level = paragraph_heading_level(reader->document, node);
    ListLabel label = {0};
    if (!is_deleted)
        TRY(numbering_next(&label, &reader->numbering, ctx, node));
    label.text = text_or(label.text, xml_get(node, "label")); /* An imported page's list has its own. */
    json_add_string(ctx, out, "type", level ? "heading" : label.text ? "list_item" : "paragraph");
    if (level || label.text)
        json_add_integer(ctx, out, "level", level ? level : label.level + 1);
    json_add_string(ctx, out, "label", label.text);
    json_add_string(ctx, out, "style", style == reader->document->default_style ? NULL : word_value(style, "w:name"));
    TRY(inlines_describe(out, reader, node));
    json_add_flag(ctx, out, "section_break", xml_at(node, "w:pPr/w:sectPr"));
    return 0;
}

static int describe_cell(void *payload, const XmlNode *node) {
    const Collecting *row = payload;
    Context *ctx = row->reader->ctx;
    Json *blocks = json_new_array(ctx);
    TRY(blocks_describe(blocks, row->reader, node));
    Json *cell = json_first(blocks);
    /* Most cells hold one plain paragraph, and are described as that. */
    if (cell && !cell->next && text_equal(json_string(cell, "type", NULL), "paragraph")) {
        json_remove(cell, json_get(cell, "type"));
    } else {
        cell = json_new_object(ctx);
        json_add(cell, "blocks", blocks);
    }
    int64_t span = xml_integer(xml_at(node, "w:tcPr/w:gridSpan"), "w:val", 1);
    const XmlNode *merge = xml_at(node, "w:tcPr/w:vMerge");
    if (span > 1)
        json_add_integer(ctx, cell, "span", MIN(span, MOST_GRID_COLUMNS));
    json_add_flag(ctx, cell, "merged_up", merge && !text_equal(xml_get(merge, "w:val"), "restart"));
    json_add_flag(ctx, cell, "covered", merge && xml_find(node, "w:t") && word_is_covered(node));
    const XmlNode *across = xml_at(node, "w:tcPr/w:hMerge");
    json_add_flag(ctx, cell, "merged_left", across && !text_equal(xml_get(across, "w:val"), "restart"));
    json_add(row->out, NULL, cell);
    return 0;
}

static int describe_row(void *payload, const XmlNode *node) {
    const Collecting *table = payload;
    Context *ctx = table->reader->ctx;
    if (!table->reader->marks && xml_at(node, "w:trPr/w:del") && !keeps_text(node))
        return 0;
    Json *row = json_add_object(ctx, table->out, NULL);
    json_add_flag(ctx, row, "header", word_is_on(xml_at(node, "w:trPr/w:tblHeader")));
    if (row_skipped_columns(node, "w:gridBefore"))
        json_add_count(ctx, row, "columns_before", row_skipped_columns(node, "w:gridBefore"));
    if (row_skipped_columns(node, "w:gridAfter"))
        json_add_count(ctx, row, "columns_after", row_skipped_columns(node, "w:gridAfter"));
    return blocks_visit(node, "w:tc", describe_cell, &(Collecting){table->reader, json_add_array(ctx, row, "cells")});
}

/* Word takes a chunk in when it opens the file, so its text is the document's. Its blocks have no ids. */
static int describe_chunk(Json **out, Reader *reader, const XmlNode *chunk) {
    enum { DEEPEST_CHUNK = 4 };
    Context *ctx = reader->ctx;
    SCRATCH(scratch, ctx);
    Reader inner = *reader;
    Imported *imported = NULL;
    Part *part;
    TRY(part_target(&part, reader->part, xml_get(chunk, "r:id")));
    NEED(*out = json_new_object(ctx));
    json_add_string(ctx, *out, "type", "imported");
    if (part && ++inner.depth <= DEEPEST_CHUNK)
        TRY(imported_open(&imported, &scratch, part));
    if (!imported) {
        json_add_string(ctx, *out, "unread", part ? part->name : "a missing part");
        return 0;
    }
    const XmlNode *body = imported->body;
    Json *blocks = json_new_array(&scratch);
    inner.ctx = &scratch;
    inner.stories = NULL;
    if (imported->package) {
        TRY(document_open(&inner.document, imported->package));
        TRY(numbering_open(&inner.numbering, inner.document));
        inner.part = imported->package->main;
        body = inner.document->body;
    }
    TRY(blocks_describe(blocks, &inner, body));
    json_add(*out, "blocks", json_copy(ctx, blocks));
    return 0;
}

int block_describe(Json **out, Reader *reader, const XmlNode *block) {
    Context *ctx = reader->ctx;
    if (xml_is(block, "w:altChunk"))
        return describe_chunk(out, reader, block);
    const XmlNode *mark = xml_at(block, "w:pPr/w:rPr");
    bool joins = xml_child(mark, "w:del") || xml_child(mark, "w:moveFrom"), is_deleted = joins && !keeps_text(block);
    *out = NULL;
    if (is_deleted && !reader->marks && !xml_find(block, "w:drawing"))
        return 0;
    NEED(*out = json_new_object(ctx));
    json_add_string(ctx, *out, "id", document_block_id(reader->document, block));
    if (xml_is(block, "w:p")) {
        TRY(describe_paragraph(*out, reader, block, is_deleted));
        json_add_flag(ctx, *out, "joins_next", joins && !is_deleted);
        return 0;
    }
    json_add_string(ctx, *out, "type", "table");
    return blocks_visit(block, "w:tr", describe_row, &(Collecting){reader, json_add_array(ctx, *out, "rows")});
}

static int collect_block(void *payload, const XmlNode *node) {
    const Collecting *list = payload;
    Json *block;
    TRY(block_describe(&block, list->reader, node));
    json_add(list->out, NULL, block);
    return 0;
}

int blocks_describe(Json *out, Reader *reader, const XmlNode *container) {
    return blocks_visit(container, READ_BLOCKS, collect_block, &(Collecting){reader, out});
}

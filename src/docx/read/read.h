/* Reading a document. Each block is described as JSON, and every view is made from that. */
#pragma once

#include "docx/numbering.h"
#include "format/format.h"

#define READ_BLOCKS "w:p w:tbl w:altChunk"

typedef struct Reader {
    Context *ctx; /* For the descriptions. It is reset between the body's blocks. */
    Document *document;
    Part *part; /* The one being read. */
    Numbering numbering;
    bool marks;   /* Text carries Markdown's marks for emphasis, links and notes, and CriticMarkup's for changes. */
    int depth;    /* Of imported chunks. */
    Map *stories; /* May be NULL. Is given the node of each story, by its description. */
} Reader;

/* Calls `visit` for each of the space-separated `names` under a container, seeing through content controls and the
 * like. */
typedef int (*BlockVisitor)(void *payload, const XmlNode *block);
int blocks_visit(const XmlNode *container, const char *names, BlockVisitor visit, void *payload);

/* NULL for a paragraph or table that accepting the changes would remove. */
int block_describe(Json **out, Reader *reader, const XmlNode *block);
/* Adds the description of each block under a container to an array. */
int blocks_describe(Json *out, Reader *reader, const XmlNode *container);
/* Adds a paragraph's text, and where it has any its links, notes, objects and hidden text. */
int inlines_describe(Json *out, Reader *reader, const XmlNode *paragraph);

/* Adds headers, footers, footnotes, endnotes and comments. */
int stories_describe(Json *out, Reader *reader);
/* What the views call one of those, from the list that it is in: "Header (section 1)", "[^2]". */
const char *story_label(Context *ctx, const char *list, const Json *story);
int revisions_describe(Json *out, Reader *reader);

void block_add_markdown(Buffer *out, Context *ctx, const Json *block);
/* All the text below a description, on one line. */
const char *description_line(Context *ctx, const Json *description);
/* The same, except that a table of several rows and columns is only named. The second function writes those out. */
const char *description_line_without_grids(Context *ctx, const Json *description);
void description_add_grids(Buffer *out, Context *ctx, const Json *description);

int document_find(const Reading *reading, Reader *reader);
int document_write_outline(Reader *reader, View *view);
/* For a copy, which it changes. */
int document_write_plain(Buffer *out, Package *package);
int document_read(const Reading *reading);

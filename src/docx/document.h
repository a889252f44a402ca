/* A Word document: its body, its styles, and the ids by which its blocks are addressed. */
#pragma once

#include "base/json.h"
#include "opc/package.h"

#define WORD_TYPE(kind) "application/vnd.openxmlformats-officedocument.wordprocessingml." kind "+xml"

/* What a paragraph or a run may lie in without being any less a part of its parent. */
#define WORD_WRAPPERS "w:sdt w:sdtContent w:customXml w:smartTag w:ins w:moveTo w:dir w:bdo"

/* Loops over the paragraphs at or below a node. */
// NOLINTBEGIN(bugprone-macro-parentheses): `node` is being declared.
#define EACH_PARAGRAPH(node, top) EACH_FROM (node, top, "w:p")
#define EACH_FROM(node, top, name) \
    for (XmlNode *node = word_first(top, name); node; node = xml_find_next(node, top, name))
// NOLINTEND(bugprone-macro-parentheses)

enum { MOST_GRID_COLUMNS = 63 };

typedef struct Walk Walk;

typedef struct Document {
    Context *ctx;
    Package *package;
    XmlNode *body;
    XmlNode *styles;                  /* NULL if it has none. */
    Map styles_by_id, styles_by_name; /* The first has the default paragraph style under "" too. */
    const XmlNode *default_style;
    Map ids_by_block, blocks_by_id;
    bool has_counted_fields; /* See field_numbers.h. */
} Document;

int document_open(Document **out, Package *package);
/* The main part, then its headers, footers, notes and comments. */
int document_stories(PartList *out, Document *document);
/* Leads a walk through those. */
int document_walk(Walk *walk, Document *document);

/* Gives each paragraph and table of the body an id, made from its text: it holds while other blocks change, and after a
 * change to its own it names nothing. Blocks with the same text are told apart by what precedes them. */
int document_assign_ids(Document *document);
/* NULL for a block that has none. */
const char *document_block_id(const Document *document, const XmlNode *block);

/* Whether a text has the shape of an id. */
bool is_block_id(const char *text);

/* A map whose keys are nodes. */
void *node_map_get(const Map *map, const XmlNode *node);
int node_map_put(Context *ctx, Map *map, const XmlNode *node, const void *value);

/* `top` itself if it has the name (NULL for any), or else the first such element below it. */
XmlNode *word_first(const XmlNode *top, const char *name);
/* Whether accepting the tracked changes would remove a run or what is in one. */
bool word_is_deleted(const XmlNode *node);
/* The same for a paragraph's mark, or its row. */
bool paragraph_is_deleted(const XmlNode *paragraph);
/* How many columns of the grid a row leaves empty on one `side`: "w:gridBefore" or "w:gridAfter". */
size_t row_skipped_columns(const XmlNode *row, const char *side);
/* The w:val of the element at a path, or NULL. */
const char *word_value(const XmlNode *node, const char *path);
/* An on/off element such as w:b. */
bool word_is_on(const XmlNode *toggle);

/* The style of a paragraph, or the default one. May be NULL. */
const XmlNode *paragraph_style(const Document *document, const XmlNode *paragraph);
/* The element at a path in a style or the nearest one that it is based on. */
const XmlNode *style_property(const Document *document, const XmlNode *style, const char *path);
/* The same, looking in the paragraph itself first. `path` starts with w:pPr. */
const XmlNode *paragraph_property(const Document *document, const XmlNode *paragraph, const char *path);
/* Whether a w:r, or the w:pPr of a paragraph's mark, is hidden text, by itself or by a style. */
bool word_is_hidden(const Document *document, const XmlNode *owner, const XmlNode *paragraph);
/* Whether a node is, or is in, a cell that the merged cell above it covers for good. No page shows what that holds. */
bool word_is_covered(const XmlNode *node);
/* Adds the hidden equations below `root`, and the hidden runs of the others. */
int hidden_equations(NodeList *out, Context *ctx, const Document *document, const XmlNode *root);
/* print.c: changes a copy that LibreOffice is to convert or draw, so that it shows what Word does. */
int document_prepare_export(bool *changed, Package *package, const char *to);
/* 1 to 9, or 0 for body text, as Word's tables of contents have it. */
int paragraph_outline_level(const Document *document, const XmlNode *paragraph);
/* 1 to 9, or 0 for a paragraph that is no heading. */
int paragraph_heading_level(const Document *document, const XmlNode *paragraph);
/* By name, whatever the case. NULL if there is none. */
XmlNode *document_style(Document *document, const char *name);
/* The id of the style with a built-in name, such as "heading 1". It is added from quire's own if the document lacks it,
 * and is NULL if quire has none either. */
int document_style_id(const char **out, Document *document, const char *name);
/* Adds a style under an id that is free, and gives that. */
int document_add_style(const char **out, Document *document, XmlNode *style);
/* Sets the plain colours at or below a node, which some readers go by, to those of the theme colours beside them. */
int document_resolve_colors(Document *document, XmlNode *top);

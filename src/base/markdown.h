/* GitHub's Markdown, in and out. */
#pragma once

#include "base/buffer.h"
#include "base/json.h"

#include <cmark-gfm.h>

// NOLINTBEGIN(bugprone-macro-parentheses): `child` is being declared.
#define EACH_MARKDOWN(child, node) \
    for (cmark_node *child = cmark_node_first_child(node); child; child = cmark_node_next(child))
// NOLINTEND(bugprone-macro-parentheses)

/* With tables, footnotes, task lists, strikethrough and bare links. The tree lives as long as the context. */
int markdown_parse(cmark_node **out, Context *ctx, Slice text);
/* The text after its front matter, whose title, subtitle, author and date are added to `front`. */
Slice markdown_take_front_matter(Json *front, Context *ctx, Slice text);
/* By cmark's name for its type, which is how the extensions' nodes are told apart: "table", "strikethrough". */
bool markdown_is(cmark_node *node, const char *type);
/* The definition that a footnote reference names. */
cmark_node *markdown_footnote(cmark_node *reference);
/* Takes bytes off the front of a text node. Nothing else may change the tree. */
void markdown_drop_start(cmark_node *text, size_t size);
/* The text below a node, without marks. */
const char *markdown_plain_text(Context *ctx, cmark_node *node);

typedef struct MarkdownSpan {
    size_t top, left, height, width;
} MarkdownSpan;

/* The merge that the cell at this place of its table lies in, or else the cell alone. */
MarkdownSpan markdown_span(cmark_node *cell, size_t row, size_t column);
/* For markdown_parse. `lines` has the source of each of the table's rows. */
int markdown_find_merges(Context *ctx, cmark_node *table, const Slice *lines, size_t height);
/* Whether a text is a sign such as "<" or "=", and nothing else. */
bool markdown_is_operator(Slice text);

/* Adds text as one cell of a table: bars are escaped, line breaks become <br>, and an operator gets spaces around it,
 * which tell it from the mark of a merge. */
void markdown_add_cell(Buffer *out, Slice text);
/* The line under a table's first row. */
void markdown_add_rule(Buffer *out, size_t columns);

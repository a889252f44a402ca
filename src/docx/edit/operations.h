/* The operations on a document. The model of an Edit is an Editor. */
#pragma once

#include "docx/compose/compose.h"
#include "docx/core/track.h"

#define DOCX_OPERATIONS(X)                                                                                       \
    X(replace_text)                                                                                              \
    X(set_text)                                                                                                  \
    X(insert)                                                                                                    \
    X(replace) X(delete) X(move) X(format_text) X(format_paragraph) X(define_style) X(add_table) X(set_cells)    \
        X(insert_rows) X(delete_rows) X(insert_columns) X(delete_columns) X(merge_cells) X(format_table)         \
            X(add_picture) X(replace_picture) X(add_chart) X(set_chart_data) X(set_header) X(set_footer)         \
                X(set_watermark) X(set_page) X(insert_break) X(add_footnote) X(add_bookmark) X(add_link)         \
                    X(add_reference) X(update_fields) X(add_control) X(fill) X(append_document) X(add_comment)   \
                        X(resolve_comment) X(delete_comment) X(accept_changes) X(reject_changes) X(set_tracking) \
                            X(scrub)

#define DECLARE_OPERATION(name) int docx_##name(Edit *edit, const Json *op, Json *change);
DOCX_OPERATIONS(DECLARE_OPERATION)
#undef DECLARE_OPERATION

int docx_generate(Edit *edit);

/* What several of them share. */

/* Inserts a holder's blocks, and reports the id of the first. */
int insert_blocks(Editor *editor, const Place *place, XmlNode *holder, Json *change);
/* Makes a copy fit to stand beside its original: new ids and notes, and no bookmarks or comments. */
int copy_make_distinct(Editor *editor, XmlNode *copy);
/* Applies the members of schemas/font.json to a w:rPr, and those of schemas/paragraph.json to a w:pPr. */
int format_font(Editor *editor, XmlNode *properties, const Json *op);
int format_layout(Editor *editor, XmlNode *properties, const Json *op);
/* The same for all the runs or paragraphs at or below a node, tracked. */
int format_runs_below(Editor *editor, XmlNode *top, const Json *op);
/* Sets the w:shd of some properties; "none" clears it, and NULL does nothing. */
int format_shading(Editor *editor, XmlNode *properties, const char *color);
/* Six hexadecimal digits. */
int color_hex(const char **out, Editor *editor, const char *color);
/* A length in twips. It leaves `*out` alone if the value is absent. */
int twips_parse(int64_t *out, Context *ctx, const Json *value, int64_t whole);
/* Applies the members of schemas/page.json to a w:sectPr. */
int section_set_page(Editor *editor, XmlNode *section, const Json *op);
/* Fills the controls, fields and blanks that the fill's values name. */
typedef struct Fill Fill;
int forms_fill(Editor *editor, Fill *fill, Json *change);
/* Accepts or rejects, and leaves the fields as that makes them. */
int changes_settle(Settling *settling);

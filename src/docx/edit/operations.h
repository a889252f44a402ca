/* The operations on a document. The model of an Edit is an DocumentEditor. */
#pragma once

#include "docx/compose/compose.h"
#include "docx/core/track.h"

int docx_replace_text(Edit *edit, const Json *op, Json *change);
int docx_set_text(Edit *edit, const Json *op, Json *change);
int docx_set_segments(Edit *edit, const Json *op, Json *change);
int docx_insert(Edit *edit, const Json *op, Json *change);
int docx_replace(Edit *edit, const Json *op, Json *change);
int docx_delete(Edit *edit, const Json *op, Json *change);
int docx_move(Edit *edit, const Json *op, Json *change);
int docx_format_text(Edit *edit, const Json *op, Json *change);
int docx_format_paragraph(Edit *edit, const Json *op, Json *change);
int docx_define_style(Edit *edit, const Json *op, Json *change);
int docx_add_table(Edit *edit, const Json *op, Json *change);
int docx_set_cells(Edit *edit, const Json *op, Json *change);
int docx_set_table(Edit *edit, const Json *op, Json *change);
int docx_insert_rows(Edit *edit, const Json *op, Json *change);
int docx_delete_rows(Edit *edit, const Json *op, Json *change);
int docx_insert_columns(Edit *edit, const Json *op, Json *change);
int docx_delete_columns(Edit *edit, const Json *op, Json *change);
int docx_merge_cells(Edit *edit, const Json *op, Json *change);
int docx_format_table(Edit *edit, const Json *op, Json *change);
int docx_add_picture(Edit *edit, const Json *op, Json *change);
int docx_replace_picture(Edit *edit, const Json *op, Json *change);
int docx_add_diagram(Edit *edit, const Json *op, Json *change);
int docx_add_chart(Edit *edit, const Json *op, Json *change);
int docx_set_chart_data(Edit *edit, const Json *op, Json *change);
int docx_refresh_data(Edit *edit, const Json *op, Json *change);
int docx_set_header(Edit *edit, const Json *op, Json *change);
int docx_set_footer(Edit *edit, const Json *op, Json *change);
int docx_set_watermark(Edit *edit, const Json *op, Json *change);
int docx_set_page(Edit *edit, const Json *op, Json *change);
int docx_insert_break(Edit *edit, const Json *op, Json *change);
int docx_add_footnote(Edit *edit, const Json *op, Json *change);
int docx_add_bookmark(Edit *edit, const Json *op, Json *change);
int docx_add_link(Edit *edit, const Json *op, Json *change);
int docx_add_reference(Edit *edit, const Json *op, Json *change);
int docx_delete_footnote(Edit *edit, const Json *op, Json *change);
int docx_delete_bookmark(Edit *edit, const Json *op, Json *change);
int docx_delete_link(Edit *edit, const Json *op, Json *change);
int docx_link_references(Edit *edit, const Json *op, Json *change);
int docx_unlink_field(Edit *edit, const Json *op, Json *change);
int docx_update_fields(Edit *edit, const Json *op, Json *change);
int docx_add_control(Edit *edit, const Json *op, Json *change);
int docx_fill(Edit *edit, const Json *op, Json *change);
int docx_append_document(Edit *edit, const Json *op, Json *change);
int docx_apply_template(Edit *edit, const Json *op, Json *change);
int docx_combine(Edit *edit, const Json *op, Json *change);
int docx_add_comment(Edit *edit, const Json *op, Json *change);
int docx_edit_comment(Edit *edit, const Json *op, Json *change);
int docx_resolve_comment(Edit *edit, const Json *op, Json *change);
int docx_delete_comment(Edit *edit, const Json *op, Json *change);
int docx_accept_changes(Edit *edit, const Json *op, Json *change);
int docx_reject_changes(Edit *edit, const Json *op, Json *change);
int docx_set_tracking(Edit *edit, const Json *op, Json *change);
int docx_scrub(Edit *edit, const Json *op, Json *change);

int docx_generate(Edit *edit);

/* What several of them share. */

/* Inserts a holder's blocks, and reports the id of the first. */
int insert_blocks(DocumentEditor *editor, const Place *place, XmlNode *holder, Json *change);
/* Gives the chart of a c:chart or a cx:chart new data or options. */
int document_set_chart(DocumentEditor *editor, XmlNode *reference, const Json *spec);
/* Applies the members of schemas/font.json to a w:rPr, and those of schemas/paragraph.json to a w:pPr. */
int format_font(DocumentEditor *editor, XmlNode *properties, const Json *op);
int format_layout(DocumentEditor *editor, XmlNode *properties, const Json *op);
/* The same for all the runs or paragraphs at or below a node, tracked. */
int format_runs_below(DocumentEditor *editor, XmlNode *top, const Json *op);
/* Sets the w:shd of some properties; "none" clears it, and NULL does nothing. */
int format_shading(DocumentEditor *editor, XmlNode *properties, const char *color);
/* Six hexadecimal digits. */
int color_hex(const char **out, DocumentEditor *editor, const char *color);
/* A length in twips. It leaves `*out` alone if the value is absent. */
int twips_parse(int64_t *out, Context *ctx, const Json *value, int64_t whole);
/* Applies the members of schemas/page.json to a w:sectPr. */
int section_set_page(DocumentEditor *editor, XmlNode *section, const Json *op);
/* Narrows the pictures, tables and tab stops that were on the page of `old`, and that the section has no room for. */
int section_refit(DocumentEditor *editor, XmlNode *section, const XmlNode *old);
/* New blocks for a place, in the look that the operation's `like` or `style` gives. */
int compose_at(XmlNode **holder, DocumentEditor *editor, const Place *place, const Json *op, const char *markdown);
bool blocks_have_whole_fields(const NodeList *blocks);
int require_whole_fields(DocumentEditor *editor, const NodeList *blocks);
/* Leaves out a block and those after it, if it is one of them and not the first. */
void blocks_end_before(NodeList *blocks, const XmlNode *block);
/* If the blocks are a section, gives the heading after them if it starts a page, and leaves out a break that it needs.
 */
XmlNode *section_leave_page_break(DocumentEditor *editor, NodeList *blocks, const Json *op);
/* Whether they are all that lies between two tables, which Word would make one. */
bool parts_tables(const NodeList *blocks);
/* With `keeps_breaks`, a section break stays even if its paragraph has no text. */
int blocks_delete(DocumentEditor *editor, const NodeList *blocks, bool keeps_breaks);
/* Whether no block follows the last section break. */
bool last_section_is_empty(const DocumentEditor *editor);
/* Removes the empty section that is left when a tracked deletion of the last one is accepted. */
int last_section_settle(DocumentEditor *editor);
/* Deletes a note's reference, and so the note. */
int note_delete(DocumentEditor *editor, bool is_endnote, const char *id, Json *change);
/* A paragraph's line of the markdown view, less what the view puts around its text: "## ", "2.1 ", "(page break)". */
Slice paragraph_drop_lead(DocumentEditor *editor, const XmlNode *paragraph, Slice text);
int control_set_text(DocumentEditor *editor, XmlNode *control, const char *text);
/* Ticks or clears a check box by a word such as "yes" or "X", and refuses any other. */
int control_set_checked(DocumentEditor *editor, XmlNode *control, const char *text);
/* Sets a cell's text. A cell that is all one drop-down list takes only an option of it. */
int table_cell_write(DocumentEditor *editor, XmlNode *cell, const char *text);
typedef struct Fill Fill;
/* Fills the controls, fields and blanks that the fill's values name, and adds each {name: text} to `filled`. */
int forms_fill(Json *filled, DocumentEditor *editor, Fill *fill, Json *change);
/* A comment's w15:commentEx, which knows it by the id of its last paragraph. It is made if need be. */
int comment_extension(XmlNode **out, DocumentEditor *editor, XmlNode *comment);
/* Accepts or rejects, and leaves the fields as that makes them. */
int changes_settle(Settling *settling);

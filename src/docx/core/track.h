/* Inserting, deleting and formatting. Each step is tracked or not as the editor says, so operations need not ask. */
#pragma once

#include "docx/core/editor.h"

/* track.c */

/* A w:ins, w:del, w:rPrChange or the like, under the call's author. */
XmlNode *track_new(DocumentEditor *editor, const char *name);
/* The same under the author and date of another. */
XmlNode *track_like(DocumentEditor *editor, const XmlNode *model, const char *name);
/* Puts the range of one end of a move around some blocks. */
void track_move_range(DocumentEditor *editor, XmlNode *first, XmlNode *last, bool is_source, const char *name);
/* Marks all at or below a new node, as "w:ins" or "w:moveTo". */
void track_inserted(DocumentEditor *editor, XmlNode *node, const char *how);
/* Marks the text of the notes that new content refers to as inserted. */
int notes_track_inserted(DocumentEditor *editor, const XmlNode *top);
/* Moves what a holder has to beside a run or another child of a paragraph. */
void inlines_insert_after(DocumentEditor *editor, XmlNode *sibling, XmlNode *holder);
void inlines_insert_before(DocumentEditor *editor, XmlNode *sibling, XmlNode *holder);
void inlines_append(DocumentEditor *editor, XmlNode *parent, XmlNode *holder);
/* The same for a holder that stands in its place already. */
void inlines_release(DocumentEditor *editor, XmlNode *holder);
/* Puts it where the runs are, and deletes them. */
int inlines_replace(DocumentEditor *editor, const NodeList *runs, XmlNode *holder);
/* Gives a copy notes and ids of its own, and takes out the bookmarks and comments, which stay with the original. */
int copy_make_distinct(DocumentEditor *editor, XmlNode *copy);
/* Call it before a table or a cell is copied as a tracked change: its comments and bookmarks would go with the
 * original. */
int refuse_tracking_anchors(DocumentEditor *editor, const XmlNode *top);
/* Deletes a run, paragraph, row, table or control. The author's own insertions just go. */
int content_delete(DocumentEditor *editor, XmlNode *node);
/* Spells out each w:fldSimple of a block that is about to move, so that its two places have the same runs. */
int track_spell_out_fields(DocumentEditor *editor, const XmlNode *block);
/* Marks it as "w:del" or "w:moveFrom". */
int track_deleted(DocumentEditor *editor, XmlNode *node, const char *how);
/* Call the first before changing a w:rPr, w:pPr, w:tcPr, w:trPr, w:tblPr, w:tblGrid or w:sectPr, and the second after.
 */
XmlNode *format_begin(DocumentEditor *editor, XmlNode *properties);
void format_end(XmlNode *properties);
/* The children of such an element that its record of a change does not cover. */
const char *format_untracked_children(const XmlNode *properties);

/* Its record of a change, or NULL. */
XmlNode *format_record(const XmlNode *properties);
/* Moves the children of `source` into it in place of its own, but for those that a record does not cover. */
void format_replace(XmlNode *properties, XmlNode *source);

/* The same as a change of format. */
void format_become(DocumentEditor *editor, XmlNode *properties, XmlNode *source);

/* pending_grid.c */

size_t cell_span(const XmlNode *cell);
/* Gives a table's grid the columns that its deleted cells are drawn in. */
void grid_add_deleted(Context *ctx, XmlNode *table);
/* Takes them out again. Gives whether it has such cells. */
bool grid_remove_deleted(XmlNode *table);

/* settle.c */

typedef struct Settling {
    DocumentEditor *editor;
    bool accepts;
    const char *author; /* NULL for all. */
    Map *ids;           /* NULL for all. */
    size_t count;
    Map nodes; /* Changes that are chosen besides those of `ids`. */
} Settling;

/* Accepts or rejects the chosen changes below a node. */
int settle_below(Settling *settling, XmlNode *top);
/* The same for every change of the document, its styles and its numbering. */
int settle_all(DocumentEditor *editor, bool accepts);
/* The same among those of a list. `ids` may gain entries from the scratch context. */
int settle_chosen(Settling *settling, Context *scratch, const Revisions *revisions);
/* The block before or after a node, by xml_previous or xml_next, past any markers. */
XmlNode *block_beside(const XmlNode *block, XmlNode *(*step)(const XmlNode *, const char *));
/* Joins a paragraph to the next, as when its mark is deleted. */
int paragraph_join_next(DocumentEditor *editor, XmlNode *paragraph);
/* Moves the bookmarks and comment anchors of a paragraph to its copy. */
int paragraph_hand_over_markers(DocumentEditor *editor, XmlNode *from, XmlNode *to);
/* Takes the comments on text that has moved, as a pending change, to its new place. */
int comments_follow_moves(DocumentEditor *editor);

/* scribe.c */

int word_scribe(Scribe *out, DocumentEditor *editor, bool is_tracking);
/* Adds those for a document's own text and for imported text. */
int editor_scribes(Scribes *scribes, DocumentEditor *editor);

/* rewrite.c */

/* Makes one replacement in `editor->line`. */
int line_replace(DocumentEditor *editor, const Match *match, ReplaceMode mode);
/* Opens the walk that applies a replacement in this document. */
int replacement_begin(Walk *out, DocumentEditor *editor, Replacement *replacement, ReplaceMode mode);
/* passage_set for a paragraph, or a control or link in one. */
int paragraph_set(DocumentEditor *editor, XmlNode *paragraph, Slice text, Grammar grammar, unsigned options);
/* The same for plain text. */
int paragraph_set_text(DocumentEditor *editor, XmlNode *paragraph, const char *text);
/* The last paragraph of a cell has the cell's own mark, which cannot be inserted. So to make room after its words, they
 * go to a new one before it. */
void paragraph_vacate(DocumentEditor *editor, XmlNode *last);
/* paragraph_set_text for a cell or a control around paragraphs: a paragraph for each line. */
int container_set_text(DocumentEditor *editor, XmlNode *container, const char *text);

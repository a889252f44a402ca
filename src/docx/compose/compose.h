/* Making new content: from Markdown, and the tables, pictures, lists and notes that operations add directly. */
#pragma once

#include "base/markdown.h"
#include "docx/core/address.h"
#include "drawing/rows.h"

typedef enum ListKind { LIST_BULLETS, LIST_NUMBERS, LIST_TASKS, LIST_HEADINGS, LIST_CLAUSES } ListKind;

typedef struct Equation {
    const char *source, *latex;
    bool is_display;
} Equation;

typedef struct Source {
    cmark_node *root;
    Json *front; /* The front matter's title, subtitle, author and date. */
    LIST(Equation) equations;
    LIST(cmark_node *) notes; /* The definitions, by their number less one. */
} Source;

/* Where new content lands, and so how it looks. */
typedef struct Composer {
    DocumentEditor *editor;
    Part *part;
    Place place;
    int64_t width;          /* See composer_width. */
    const XmlNode *near;    /* A block beside the place, or NULL. */
    const XmlNode *like;    /* A paragraph whose look plain paragraphs take. */
    const XmlNode *body;    /* The nearest body text, which that is unless it is a clause. */
    bool follows_clause;    /* `like` is a clause that was chosen for its place. */
    bool takes_field;       /* `like` was chosen or named, so a field that numbers it numbers the new ones too. */
    bool only_adds;         /* No block gives way to the new ones. */
    const char *last_label; /* Of the last clause that the Markdown gave as "(a)". */
    const char *style;      /* Or the name of their style. */
    bool has_page_codes;    /* {page} and {pages} become fields. */
    Source *source;
    const char *table_caption; /* Of the Markdown table that comes next, or NULL. */
} Composer;

/* source.c */

int source_parse(Source **out, Context *ctx, Slice markdown);
/* Takes the text before the next equation, and that equation, which is NULL at the end. */
Slice source_next_equation(const Equation **equation, const Source *source, const char **text);
/* The label that a paragraph starts with, such as "(a)". Asking takes off the mark by which it was known. */
Slice source_take_label(cmark_node *paragraph);
/* A literal with its equations as they were typed, for code and addresses. */
const char *source_restore(Context *ctx, const Source *source, const char *text);

/* blocks.c */

Composer composer_at(DocumentEditor *editor, const Place *place);
/* Whether a block is a paragraph in a typeface of fixed width. */
bool paragraph_is_code(const Document *document, const XmlNode *paragraph);
/* Whether its name is that of a font whose letters all have one width. It may be NULL. */
bool font_is_for_code(const char *font);
/* Of the text, in twips. Unless it was given, it is looked up at the place when it is first needed. */
int64_t composer_width(Composer *composer);
/* Gives a holder of new blocks. */
int compose_markdown(XmlNode **holder, Composer *composer, Slice markdown);
int compose_blocks(Composer *composer, XmlNode *parent, cmark_node *container);
/* A new last paragraph with a built-in style. */
int compose_paragraph(XmlNode **out, DocumentEditor *editor, XmlNode *parent, const char *style);
/* What the document's captions of a kind, "Figure" or "Table", are numbered as. */
int caption_label(const char **out, DocumentEditor *editor, const char *kind);
typedef enum CaptionSide { CAPTION_ABOVE, CAPTION_BELOW } CaptionSide;
/* "Figure 1: text", or "Table 1: text". The number is filled in when the edit ends. Call it before and after the thing
 * itself: it adds the caption only on the side where the document has its others. */
int compose_caption(Composer *composer, XmlNode *parent, const char *kind, const char *text, CaptionSide side);

/* clauses.c */

/* How a new clause is made: like `model`, and if `list` is set, then put in that list on that level. */
typedef struct ClausePlan {
    const XmlNode *model;
    const char *list, *style;
    int level;
} ClausePlan;

XmlNode *live_block_beside(const XmlNode *node, bool forwards);
/* Whether it reads as a provision, and not as the title of some. */
bool paragraph_is_provision(Context *scratch, const XmlNode *paragraph);
/* The clause whose level and look a plain paragraph at a place takes. NULL where it is not among clauses. */
int clause_model(const XmlNode **out, DocumentEditor *editor, const Place *place);
/* For an item that is nested so deep below one of the document's own. */
int clause_plan_below(ClausePlan *out, DocumentEditor *editor, const XmlNode *item, int depth);
/* For a new paragraph that starts with "(a)" or "2.3". The plan stays empty if that is to be typed text. */
int clause_plan(ClausePlan *out, Composer *composer, const XmlNode *paragraph, Slice label);
/* The paragraph beside the place whose typed number a new list of `count` items goes on from, or NULL. It is refused
 * where the numbers would then be out of order. */
int typed_item_model(const XmlNode **out, const Composer *composer, int64_t start, int64_t count);
void clause_apply(Context *ctx, XmlNode *paragraph, const ClausePlan *plan);

/* inlines.c */

/* Adds the inline children of a node to a paragraph, starting from the w:rPr `look`. */
int compose_inlines(Composer *composer, XmlNode *paragraph, const XmlNode *look, cmark_node *container);
/* The path, alt, caption, width and height of an image. */
Json *picture_spec(Composer *composer, cmark_node *image);
/* Adds a footnote or endnote with these blocks, and a run that refers to it. */
int compose_note(DocumentEditor *editor, XmlNode *parent, bool is_endnote, Source *source, cmark_node *blocks);

/* table.c */

int compose_table(Composer *composer, XmlNode *parent, cmark_node *table);
/* From rows or from, with header, style and caption. */
int compose_table_of(Composer *composer, XmlNode *parent, const Json *spec);
/* A w:rPr with the emphasis that a workbook's cell has, or NULL; and its indent, into a w:pPr. */
XmlNode *source_cell_look(Context *ctx, const Json *cell);
void source_cell_indent(Context *ctx, XmlNode *properties, const Json *cell);
/* Marks a w:tc as the part of a merge that lies in a row. */
void cell_set_merge(Context *ctx, XmlNode *cell, Merge merge, size_t row);
/* The text of a cell as a caller gives it: a string, a number, or a workbook's {text}. */
const char *cell_value_text(Context *ctx, const Json *value);

/* table_look.c */

/* The nearest table of data at or before a block, or else after it. NULL if there is none. */
const XmlNode *table_model_near(const Document *document, const XmlNode *block);
/* Gives a new table the borders, fills and type of another. `takes_size` is for the size of type and the margins. */
int table_dress_like(DocumentEditor *editor, XmlNode *table, const XmlNode *model, bool takes_size);

/* figures.c, diagrams.c */

/* A run with a picture, from path, width, height and alt. */
int compose_picture_run(Composer *composer, XmlNode *parent, const Json *spec);
/* A content control that is a check box. */
XmlNode *compose_check_box(DocumentEditor *editor, Part *part, bool is_checked);
/* The a:graphic of a diagram, laid out in a room of so many points. */
typedef struct Diagram Diagram;
int compose_diagram(XmlNode **graphic, Diagram *out, Composer *composer, const Json *spec, double width, double height);
/* A paragraph with a picture, a diagram or a chart, and its caption. */
int compose_figure(Composer *composer, XmlNode *parent, const Json *spec);

/* lists.c */

/* The id of a new list that starts at `start` on `level`. */
int list_new(const char **id, DocumentEditor *editor, ListKind kind, int level, int64_t start);
/* The id of a list with a definition of its own. */
int list_new_plain(const char **id, DocumentEditor *editor);
/* From now on new numbered lists count 1, 1.1, 1.1.1, unless the template has a style for them. */
int lists_number_as_clauses(DocumentEditor *editor);
/* The id of a list like another, but that starts again. */
int list_restart(const char **id, DocumentEditor *editor, const char *other, int level, int64_t start);
/* Gives a paragraph the style and numbering of an item. */
int list_apply(DocumentEditor *editor, XmlNode *paragraph, ListKind kind, const char *id, int level);
void list_set_number(Context *ctx, XmlNode *paragraph, const char *id, int level);
/* The kind of list that a paragraph is in, or -1; and its list's id. */
int list_kind_of(const char **id, DocumentEditor *editor, const XmlNode *paragraph);
/* Each adds it under a new id. */
int numbering_add_definition(const char **id, DocumentEditor *editor, XmlNode *definition);
int numbering_add_list(const char **id, DocumentEditor *editor, XmlNode *list);

/* margins.c */

/* Sets a section's "header" or "footer" of a type: default, first or even. */
int margin_set(DocumentEditor *editor, XmlNode *section, const char *kind, const char *type, const char *markdown,
               const char *align);
/* The root of a section's own, or NULL. */
int margin_root(XmlNode **out, DocumentEditor *editor, const XmlNode *section, const char *kind, const char *type);
/* Gives a section an empty one of its own. */
int margin_add(XmlNode **out, DocumentEditor *editor, XmlNode *section, const char *kind, const char *type);
bool is_watermark(const XmlNode *run);
/* The reference that a section has itself, or NULL. */
XmlNode *margin_reference(const XmlNode *section, const char *kind, const char *type);

/* field_labels.c */

/* Starts an empty paragraph with a field like the one that numbers its model, if one does. A number that is typed in
 * `heading`, which may be NULL, is dropped. */
int paragraph_number_like(DocumentEditor *editor, XmlNode *paragraph, const XmlNode *model, cmark_node *heading);
/* As clause_model, where fields number the clauses. */
int field_clause_model(const XmlNode **out, DocumentEditor *editor, const Place *place);
/* The nearest clause whose field shows a number of the form of "3", "2.3" or "(a)". NULL unless the place is beside a
 * paragraph that a field numbers. */
int field_clause_like(const XmlNode **out, const Composer *composer, Slice label);

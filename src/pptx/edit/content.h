/* What stands on a slide: text, pictures, tables and charts, and the places that a layout has for them. */
#pragma once

#include "drawing/link.h"
#include "drawing/rows.h"
#include "pptx/edit/edit.h"
#include "text/replace.h"

/* paragraphs.c, write_text.c, look.c */

typedef enum Bullet { BULLET_KEPT, BULLET_NONE, BULLET_DOT, BULLET_NUMBER } Bullet;

typedef struct Paragraph {
    const char *text; /* With the marks of GRAMMAR_FEW. */
    int level;
    Bullet bullet;
    int64_t number;      /* As it was typed, or 0. */
    const char *scheme;  /* Of its number, such as "alphaLcPeriod". NULL keeps the one that it has. */
    const Json *look;    /* As in pptx/schemas/font.json, or NULL. */
    bool is_literal;     /* Its marks are text. */
    bool is_markdown;    /* Its marks are those of GRAMMAR_FULL. */
    bool has_level;      /* If not, a paragraph that it rewrites keeps its own. */
    bool has_lead;       /* Its bullet or number was typed before its words. */
    const XmlNode *same; /* The a:p whose line in the markdown view it is. */
} Paragraph;

typedef struct Paragraphs {
    Paragraph *items;
    size_t count, capacity;
    bool keeps_blanks; /* The empty paragraphs of the old text stay. */
} Paragraphs;

/* Appends a value of pptx/schemas/text.json. `bullet` is for lines that do not say. */
int paragraphs_read(Paragraphs *out, Context *ctx, const Json *value, Bullet bullet);
/* Appends a paragraph for each line, where "- " and "1. " are text like any other. */
int paragraphs_from_lines(Paragraphs *out, Context *ctx, const char *text, const Json *look, bool is_literal);
/* Takes "  - " or "1. " from its front, as the markdown view shows them. False if it has neither. */
bool paragraph_read_marker(Paragraph *paragraph);
/* The same for a list such as "a)", "b)" or "I.", "II." that begins at a paragraph, and for all its items. */
int paragraphs_read_lettered(Paragraphs *paragraphs, Context *ctx, Paragraph *first);
/* Whether words start as the first item of such a list does. */
bool text_begins_list(const char *words);
/* Reads the markers of lines that go into a cell, by the bullets and numbers that its own paragraphs have. */
int paragraphs_read_leads(Paragraphs *lines, const Page *page, const XmlNode *cell);
/* A cell's new text, parted into paragraphs and items as its old one suggests. */
int paragraphs_for_cell(Paragraphs *out, const Page *page, const XmlNode *cell, const char *text, bool is_literal);

/* markdown_source.c: Markdown as its parser needs it, and a paragraph for each line, with a scheme if it is lettered.
 */
int markdown_source_prepare(Buffer *out, Paragraphs *lines, Context *ctx, Slice markdown);

/* Gives a number to each item from `first` on that has none, or whose list has one number throughout: "1.", "1.". */
void paragraphs_number(Paragraphs *paragraphs, size_t first);

/* The numbered list that is being written on one level. */
typedef struct Numbering {
    const XmlNode *bullet, *former; /* Its latest a:buAutoNum, as it is and as it was. */
    XmlNode *item;                  /* The a:p of that. */
    int64_t number;                 /* What it shows. */
    int64_t first_typed, typed;     /* The numbers that its first and its latest item were given, or 0. */
} Numbering;

typedef struct Lists {
    Numbering levels[TEXT_LEVELS];
    const XmlNode *items[TEXT_LEVELS]; /* The latest a:p with a bullet or a number. */
    bool are_typed[TEXT_LEVELS];       /* The new text shows its numbers there, so a line without one is no item. */
    bool is_rewrite; /* The old text had numbers, so lines may come and go without being renumbered. */
} Lists;

Lists bullet_lists(const Page *page, const NodeList *old, const Paragraphs *paragraphs);
/* Gives the next a:p of a shape its bullet or its number. `is_new` says that it took no old one's place. */
int bullet_write(Page *page, Lists *lists, XmlNode *node, const Paragraph *paragraph, bool is_new);

typedef struct ListItem {
    XmlNode *paragraph;
    const XmlNode *bullet;
} ListItem;

typedef LIST(ListItem) ListItems;

/* The paragraphs of a shape that show a bullet or a number. */
int bullets_note(ListItems *out, const Page *page, const XmlNode *shape);
/* Gives them marks of their own where a new design has none for their level. */
void bullets_keep(Page *page, const ListItems *items);
/* Replaces the text of a shape or a cell, changing only what differs. */
int text_write(Page *page, XmlNode *shape, const Paragraphs *paragraphs);
/* One that can add links, and knows how the slide's text is aligned. */
Scribe page_scribe(Page *page);
/* New text that would inherit a direction from the right runs from the left, on a slide with no Hebrew or Arabic. */
void page_direct_paragraph(const Page *page, const XmlNode *shape, XmlNode *paragraph);
/* Applies pptx/schemas/font.json to an a:p, and to all of a shape's or a cell's text. */
int text_paragraph_apply_look(Context *ctx, XmlNode *paragraph, const Json *look);
int text_apply_look(Context *ctx, XmlNode *shape, const Json *look);
/* The same for an a:rPr. */
int text_run_apply_look(Context *ctx, XmlNode *properties, const Json *look);
/* The a:rPr of a part of an equation, made if need be; NULL for a node that takes none. */
XmlNode *equation_look(Context *ctx, XmlNode *node);
/* words.c: applies pptx/schemas/words.json to paragraphs, and a look's `words` to all that a shape or a cell holds. */
int text_format_words(const Page *page, const NodeList *paragraphs, const Json *words);
int shape_format_words(const Page *page, const XmlNode *shape, const Json *look);
/* The theme's colour for text on an a:solidFill, which may be NULL. */
const char *page_ink_for(const Page *page, const XmlNode *fill);
/* Applies pptx/schemas/look.json and alt, name and link. */
int shape_apply_look(Page *page, XmlNode *shape, const Json *op);

/* replace_runs.c: before replace_text walks a part, which may be NULL. Replaces in its equations, and makes plain runs
 * of the fixed fields that have a match. */
int part_replace_beyond_runs(Part *part, Replacement *replacement);

/* fit.c */

/* The scale, down to the floor, at which a shape's text fits; 0 if there is none. `floor` is in points, or 0. */
double text_fitting_scale(Page *page, const XmlNode *shape, double floor);
/* Shrinks the text, or grows a shape that is set to, and warns of what it did or could not do. */
void text_fit(Page *page, XmlNode *shape, double floor);

typedef struct ShapeExtent {
    XmlNode *shape;
    TextExtent before;
} ShapeExtent;

typedef LIST(ShapeExtent) ShapeExtents;

/* What a shape's text takes before any shrinking. */
TextExtent text_extent(Page *page, const XmlNode *shape);
/* text_fit after a change. Text that takes no more room than `before` keeps the fit that it had. */
void text_refit(Page *page, XmlNode *shape, double floor, const TextExtent *before);
/* The same by the shape's stored scale alone, so that each run keeps its look. */
void text_refit_by_scale(Page *page, XmlNode *shape, double floor, const TextExtent *before);
/* Type that add_slide made small for much text goes back towards the layout's size, as far as it then fits. */
void text_grow_back(Page *page, XmlNode *shape);
/* text_refit's first step: a shape that follows text which does not wrap gets as wide as that. */
void text_follow_width(Page *page, XmlNode *shape, const TextExtent *before);
/* Makes the type itself smaller. False, with nothing changed, if that would take it below the floor. */
bool text_shrink_runs(Page *page, XmlNode *shape, double scale, double floor);

/* labels.c */

/* Before new words are fitted: text that does not wrap, and would now reach other text, pass under a shape or leave its
 * own fill, gets smaller type or wraps. */
void text_keep_clear(Page *page, XmlNode *shape, double floor, bool may_resize_runs, const TextExtent *before);

/* refit.c */

/* A shape or a table, and a copy of it from before a change. */
typedef struct OldText {
    XmlNode *shape;
    const XmlNode *copy;
} OldText;

typedef LIST(OldText) OldTexts;

int page_note_texts(OldTexts *out, Context *ctx, const Page *page);
/* Fits what fitted and no longer does. `before` is the old styling, or NULL if only words have changed. */
void page_refit_texts(Page *page, const OldTexts *texts, const Styling *before);
/* The same for a slide whose placeholders its new layout has fitted already. */
void page_refit_copied(Page *page, const OldTexts *texts, const Styling *before);
/* Widens the boxes that follow text which does not wrap, where that is wider now than under `before`. */
void page_widen_labels(Page *page, const OldTexts *texts, const Styling *before);
/* Makes a table's type up to a fifth smaller, if that keeps it in its frame with its words whole. */
void slide_table_keep_size(Page *page, XmlNode *frame);
/* Where a shape needs smaller type, the others of its group or of its size get it too. */
void text_shrink_with_siblings(Page *page, XmlNode *shape);

/* layouts.c, relayout.c */

/* A placeholder of a layout, other than its footers. */
typedef struct Slot {
    const XmlNode *model; /* NULL for a place that is only a box. */
    const char *type;
    Box box;
    bool is_used;
    double largest_type; /* For a table, in points; or 0. */
} Slot;

typedef LIST(Slot) SlotList;

typedef enum Role {
    ROLE_TITLE,
    ROLE_SECTION,
    ROLE_CONTENT,
    ROLE_TWO_COLUMNS,
    ROLE_COMPARISON,
    ROLE_PICTURE,
    ROLE_NUMBERS,
    ROLE_TABLE,
    ROLE_CHART,
    ROLE_QUOTE,
    ROLE_TITLE_ONLY,
    ROLE_BLANK
} Role;

/* A copy of its own for the caller, largest first. */
int layout_slots(SlotList *out, DeckEditor *editor, Part *layout);
int layout_for_role(Part **out, DeckEditor *editor, Role role, bool has_text);
/* By a layout's name, or a role's. */
int layout_by_name(Part **out, DeckEditor *editor, const char *name, bool has_text);
/* The layout of this deck that is most like one of another. */
int layout_like(Part **out, DeckEditor *editor, const XmlNode *foreign);
/* The largest unused slot of one of the space-separated types, now used; or NULL. */
Slot *slots_take(SlotList *slots, const char *types);
/* Whether a layout has places for a slide's title and for the text in its placeholders. */
int layout_has_room(bool *out, DeckEditor *editor, Part *layout, const XmlNode *slide);

typedef enum Relayout {
    RELAYOUT_COPY,  /* Placeholders that were moved by hand stay where they are. */
    RELAYOUT_DECK,  /* The same, but the title is left for the caller to fit, with those of the other slides. */
    RELAYOUT_AFRESH /* All take the layout's places, and its other places are added empty. */
} Relayout;

struct Scaling;
/* `scaling` is what page_scale has done to the shapes with a box of their own, or NULL. */
int page_set_layout(Page *page, Part *layout, Relayout how, const struct Scaling *scaling);
/* Takes from a placeholder the look that was given to it by hand. Unless `is_whole`, what marks only some words stays.
 */
void shape_reset_look(Context *ctx, XmlNode *shape, bool is_whole);
/* Gives a slide the background of its layout again. */
int page_reset_backdrop(Page *page);
/* The same for the places and the looks of its placeholders too. */
int page_reset(Page *page);

/* footers.c, panels.c, palette.c, legible.c */

/* Gives a footer, a date or a number a place at the foot, where the layout has none for it. */
void page_improvise_footer(Page *page, XmlNode *shape);
/* Some layouts leave a footer with the size of ordinary text. */
void page_fit_footer(Page *page, XmlNode *shape);
void shape_set_insets(Context *ctx, XmlNode *shape, int64_t across, int64_t down);
/* The colour for text on a ground, as operations name it. */
const char *page_ink_on(const Page *page, uint32_t fill);
/* Recolours text that cannot be told from what is behind it. */
int page_make_legible(Page *page, XmlNode *shape);

/* Bullets and links have colours of their own, which a design changes apart from that of the words. */
typedef enum Inked { INKED_WORDS, INKED_BULLETS, INKED_LINKS, INKED_LINE } Inked;

typedef struct Contrast {
    XmlNode *shape;
    Inked inked;
    double ratio;
    XmlNode *run; /* Set for one on a picture, which has to keep about the colour `ink`. */
    uint32_t ink;
    const XmlNode *backdrop; /* The slide's own picture, if that is what the run lies on. */
    XmlNode *series;         /* Of the shape's chart, if the ratio is that of the labels on it. */
    XmlNode *line;           /* For INKED_LINE: a border or a chart's line, or NULL for the shape's own. */
} Contrast;

typedef LIST(Contrast) Contrasts;

int page_note_contrasts(Contrasts *out, const Page *page);
/* Recolours the text and the lines that a new design has made faint. What was faint or hidden before stays so. */
int page_keep_contrasts(Page *page, const Contrasts *before);
/* After a change of the theme alone: keeps series seen, and the text that lies on a fill of its own. */
int page_keep_fills_legible(Page *page, const Styling *before);
/* The same for all other text: on the slide's ground, in tables and in charts. */
int page_keep_grounds_legible(Page *page, const Styling *before);
/* Shades the series and slices of its charts that a new theme has given the colour of the background. */
int page_keep_series_seen(const Page *page, const Styling *before);
/* A chart may bring a theme and a colour map of its own. The root is NULL for a frame with no chart. */
int page_open_chart(XmlNode **root, Styling *styling, const Page *page, const XmlNode *frame);
/* Lays a cell's fill, or that of its table's style, over the ground behind the table. */
int page_lay_cell(bool *is_known, uint32_t *ground, const Page *page, const XmlNode *cell);
bool ink_is_colorful(uint32_t rgb);
/* A lighter or darker shade, which has that contrast with the ground. */
const char *ink_shaded(Context *ctx, uint32_t ground, uint32_t ink, double ratio);

/* clearing.c */

/* Wide enough for a slide's whole content. */
bool box_is_wide(Box area, Box slide);
/* Cuts an obstacle off the side where that loses least, if it keeps the share `least`. */
Box box_avoiding(Box area, Box obstacle, int64_t gap, double least, bool may_narrow);
/* Takes off an area what artwork, footers and `others` reach into, where that costs little. */
int page_clear_of_artwork(Box *area, const Page *page, const NodeList *others, int64_t gap, bool may_narrow);
/* The same at a higher cost, for the artwork that nothing may cover, even where a placeholder does. */
Box page_clear_of_marks(const Page *page, Box area);

/* strokes.c: the part of page_note_contrasts and page_keep_contrasts that is about lines. */

int page_note_strokes(Contrasts *out, const Page *page, XmlNode *shape);
int page_keep_stroke(const Page *page, const Contrast *old);

/* shapes.c, pictures.c, charts.c, numbers.c */

/* An empty placeholder, or for a slot with no model a text box. */
XmlNode *page_add_text_shape(Page *page, const Slot *slot);
/* With its animations, and the parts that only it used. */
int page_remove_shape(Page *page, XmlNode *shape);
/* Makes a shape the one that fills a slot's placeholder. */
void shape_bind(Context *ctx, XmlNode *shape, const XmlNode *model);
/* A p:graphicFrame around an a:graphic. */
XmlNode *page_add_frame(Page *page, const Slot *slot, const char *noun, XmlNode *graphic);
/* Where an add_ operation puts its shape: its own box, else an empty placeholder of these types, which it replaces. */
int page_claim_slot(Slot *out, Page *page, const Json *op, const char *types);
/* Names the new shape in a change, after applying the operation's name, alt and link. */
int page_report_shape(Page *page, XmlNode *shape, const Json *op, Json *change);
int page_add_picture(XmlNode **out, Page *page, const Slot *slot, const Json *spec);
/* Crops a blipFill about its middle, so that the picture fills the box undistorted. */
void picture_crop(const Page *page, XmlNode *fill, const Picture *picture, Box box);
int page_add_chart(XmlNode **out, Page *page, const Slot *slot, const Json *spec);
/* diagrams.c: a group of shapes, from drawing/diagram.json. */
int page_add_diagram(XmlNode **out, Page *page, const Slot *slot, const Json *spec);
/* Gives a chart new data or options. */
int page_set_chart(Page *page, XmlNode *shape, const Json *spec);
/* Makes the figure of a card smaller if it has become too wide for one line. */
void page_refit_number(Page *page, XmlNode *card);
/* How many bytes of its label name a big number. */
enum { NUMBER_NAME_SIZE = 60 };
/* Lists the changes in a shape, and says whether it has the form of a big number. */
int number_note(bool *is_number, DeckEditor *editor, XmlNode *shape);
/* Turns the arrow and the colour of each listed change whose sign has turned. */
int numbers_follow(DeckEditor *editor);
/* Gives a linked big number the change that the refresh has for it. A new figure beside the old change is refused. */
int page_refresh_change(Page *page, XmlNode *card, Refresh *refresh, const Json *link, bool has_new_figure);

/* table.c, table_cells.c */

typedef struct TableRows {
    const Json *rows;
    size_t header_rows;
    Json *link; /* NULL unless they came from a workbook. */
} TableRows;

/* The `rows` of a table, or those that its `from` names. */
int slide_table_read_rows(TableRows *out, Edit *edit, const Json *spec);
/* Cells of a workbook as those of a table. */
TableRows slide_table_rows_of(Context *ctx, const SourceTable *source, Json *link);
/* Adds the header and the rows from `*next` on. With `may_continue`, stops when the slot is full, and leaves `*next` at
 * the first row that is not shown; else, and after the last row, NULL. */
int page_add_table(XmlNode **out, Page *page, const Slot *slot, const Json *spec, TableRows *rows, const Json **next,
                   bool may_continue);
/* Writes a cell: text, a number, null, or an object with text and its look. */
int slide_cell_write(Page *page, XmlNode *cell, const Json *value);
const char *content_text(Context *ctx, const Json *value);
/* Grows each row to hold its text, and the frame to the grid. Gives the table's height. */
int64_t slide_table_settle(Page *page, XmlNode *frame);
/* Gives the columns these widths, which are lengths or shares of `whole`. */
int slide_table_set_widths(Context *ctx, XmlNode *table, const Json *widths, int64_t whole);
/* Adds a definition to the deck's table styles unless they have it. */
int slide_table_style_add(DeckEditor *editor, XmlNode *style);

/* table_borders.c */

/* Applies border_top and its like. */
int slide_cell_set_borders(Context *ctx, XmlNode *cell, const Json *look);
/* Gives the cells of a new table the borders that those above them and to their left were given. */
void slide_table_share_borders(Context *ctx, XmlNode *table);
/* Applies `borders` and `border`, with `keeps_own` only to the sides that have none yet. */
int slide_table_set_borders(Context *ctx, XmlNode *table, const Json *spec, bool keeps_own);
/* `row_formats` as a look, or NULL, for each row. */
int row_formats_read(Json ***out, Context *ctx, const Json *formats, size_t rows);
int slide_cell_take_row_format(Page *page, XmlNode *cell, const Json *format, bool is_last);

/* table_merges.c */

/* Marks a cell that repeats a merge from the slide before. */
void slide_cell_mark_repeated(Context *ctx, XmlNode *cell, size_t column);
/* Ends the merges that reach into a row above it, and starts each anew there. */
void slide_row_split_merges(Context *ctx, XmlNode *row);
/* The reverse, once the row follows the rows of the slide before. */
void slide_row_join_merges(Context *ctx, XmlNode *row);

/* table_rows.c, table_flow.c */

/* An a:tbl as drawing/rows.h has an old table. */
Json *slide_table_describe(Context *ctx, const XmlNode *table);
/* `model` is the cell that the tint names, or NULL. */
int slide_cell_tint(Context *ctx, XmlNode *cell, Tint tint, const XmlNode *model);
/* Gives each cell whose words differ from those in `before` the colours of its new status or sign. */
int slide_table_follow_words(Context *ctx, XmlNode *table, const XmlNode *before);
/* Marks the cell at a row and a column as its part of a merge. */
void slide_cell_merge(Context *ctx, XmlNode *cell, Merge merge, size_t row, size_t column);
int slide_table_rewrite(Page *page, XmlNode *table, const TableRows *rows);
/* Widens the columns that would break a word or a figure, with what the others can spare. */
void slide_table_widen(Page *page, XmlNode *table);

typedef struct TablePiece {
    Part *slide;
    XmlNode *frame;
} TablePiece;

/* A table, and the pieces that continue it. */
typedef struct TableFlow {
    Page *page;
    XmlNode *frame;
    Box old_box;
    size_t old_columns;
    bool has_given_widths;
    bool is_later; /* It goes on from a piece that is not the first. */
    Json *link;
    const Json *first_link; /* For a later piece, that of the first, if it is still there. */
    LIST(TablePiece) pieces;
    LIST(TablePiece) others; /* Those that have its mark only because slides were copied in PowerPoint. */
} TableFlow;

/* A shape's or a cell's first data link, or NULL. */
int shape_first_link(Json **out, Context *ctx, const XmlNode *frame);
/* Stores a link in a table's first piece, or in a later one what leads back there. */
int slide_table_mark(Page *page, XmlNode *frame, Json *link, bool is_first);
/* Unties the tables of a copied slide from the pieces of their originals. Those copied with one seed stay together. */
int slide_tables_set_apart(Page *copy, const char *seed);
int slide_table_pieces(TableFlow *flow, Page *page, XmlNode *frame);
/* Gives the `others` a mark of their own, before the pieces change. */
int slide_table_untie_others(const TableFlow *flow);
int slide_table_open_piece(Page *out, DeckEditor *editor, const Part *slide);
Json *slide_table_describe_all(const TableFlow *flow);
/* Copies the rows of the pieces into the table, so that it can be changed as one. */
int slide_table_gather(const TableFlow *flow);
/* After new rows: fits the table into its room, or shares its rows out among as many pieces as they need. */
int slide_table_flow(TableFlow *flow, const TableRows *rows, bool may_continue);
/* After its cells were filled in: the same for a table that has outgrown its room, and slide_table_settle for any
 * other. */
int slide_table_fit(Page *page, XmlNode *frame);
/* The same for a table that was just added, if it runs off its slide. */
int slide_table_fit_new(Page *page, XmlNode *frame);
/* As its text needs it, whatever the frame says. */
int64_t slide_table_height(Page *page, const XmlNode *frame);
/* slide_table_settle, after setting a table that has outgrown its room closer and smaller. The room is at least
 * `old_height`. False if that is not enough. */
bool slide_table_squeeze(Page *page, XmlNode *frame, int64_t old_height);
/* The same, but its type keeps its size. */
void slide_table_tighten(Page *page, XmlNode *frame, int64_t old_height);
/* After a change to some rows or cells: slide_table_squeeze, and slide_table_fit only if that is not enough. */
int slide_table_fit_changed(Page *page, XmlNode *frame, int64_t old_height, bool may_continue);

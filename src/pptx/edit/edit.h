/* Editing a deck: what the operations share. */
#pragma once

#include "drawing/picture.h"
#include "format/format.h"
#include "pptx/pose.h"
#include "pptx/text/text.h"

/* An animation's p:charRg, as its shape's text was before the edit. */
typedef struct CharacterRange {
    XmlNode *node;
    const XmlNode *body;
    const char *text;
    int64_t first, last; /* The paragraphs that it lies in. */
} CharacterRange;

/* A connector's a:stCxn or a:endCxn. */
typedef struct GluedEnd {
    XmlNode *glue;
    Lineage lineage;
    Point share; /* Where it lay on the shape, as pose_share gives it. */
} GluedEnd;

typedef LIST(GluedEnd) GluedEnds;

/* An mc:AlternateContent with an equation, and numbers that change with what it says and where it stands. */
typedef struct Twins {
    Part *part;
    XmlNode *alternate;
    uint64_t print, place;
} Twins;

/* A paragraph whose words its shape's name or its diagram's alt text repeats. */
typedef struct Echo {
    XmlNode *shape, *diagram; /* The second is NULL unless its alt text lists its items. */
    size_t line;
    const char *text;
    size_t name_size; /* At which the name cuts the text; 0 if the name is another. */
} Echo;

/* The line of a big number that has its change, as it was. */
typedef struct Trend {
    XmlNode *body, *line;
    int direction;
    uint64_t fill;
} Trend;

typedef struct Lessons Lessons;
typedef struct Misfit Misfit;

/* The model of an Edit. */
typedef struct DeckEditor {
    Context *ctx;
    Edit *edit;
    Deck *deck;
    Metrics *metrics;
    const Json *design;  /* While office_generate makes its slides. */
    Part *master;        /* The one that its slides use, whose layouts come first. May be NULL. */
    Lessons *lessons;    /* What its slides teach a new one. NULL again once they may have changed. */
    Json *column_schema; /* Once it has been needed. */
    int64_t last_slide_id;
    size_t steady_slides; /* How many at the start have kept their numbers. */
    Map deleted;          /* Slides, by the name of their part. */
    Map slots;            /* Each layout's SlotList, likewise. */
    PartList linking;     /* Those that may have links which name a slide only by its number. */
    LIST(CharacterRange) character_ranges;
    GluedEnds stray_ends; /* Of connectors that were themselves moved. They let go, unless their shapes move too. */
    Map courses;          /* What each connector was before it first followed a shape, by its address. */
    LIST(Twins) twins;
    Map noted_pages; /* Those whose twins are listed, by the name of their part. */
    LIST(Echo) echoes;
    LIST(Trend) trends;
    Map echoed_pages; /* How far each has been searched for those two, by the name of its part. */
    LIST(Misfit) misfits;
    Map old_themes; /* For each slide that set_theme has reached, the theme before, by the name of its part. */
} DeckEditor;

/* One slide, opened for changes. */
typedef struct Page {
    Context *ctx;
    DeckEditor *editor;
    size_t index;
    Part *part;
    XmlNode *root, *tree;
    Styling styling;
    const XmlNode *title;  /* What serves as its title without being a title placeholder. */
    int64_t last_shape_id; /* 0 until one is needed. */
} Page;

/* page.c */

int page_open(Page *out, DeckEditor *editor, size_t index);
/* The slide that the member `key` numbers. */
int slide_index(size_t *out, DeckEditor *editor, const Json *op, const char *key);
/* Where `at` puts a new slide: by default, last. */
int slide_position(size_t *out, DeckEditor *editor, const Json *op);
/* Opens the operation's `slide`, or its `master` or `layout`. */
int page_of(Page *out, Edit *edit, const Json *op);
/* "slide 3", "the master" or "the layout". */
const char *page_name(const Page *page);
/* The same, to start a sentence. */
const char *page_heading(const Page *page);
/* By id or by name; "title", "subtitle" and "body" also name those placeholders. */
int page_find_shape(XmlNode **out, Page *page, const Json *name);
/* Those that `shape` or `shapes` names, once each. */
int page_find_shapes(NodeList *out, Page *page, const Json *op);
/* The shape that `shape` names, or else the only one, that holds an element of the space-separated names. */
int page_find_holder(XmlNode **out, Page *page, const Json *op, const char *element, const char *noun);
XmlNode *page_shape_by_id(const Page *page, int64_t id);
int64_t page_next_id(Page *page);
/* Puts a shape on top of the others. */
XmlNode *page_append(Page *page, XmlNode *shape);
/* Drops the relationships that only `removed`, which is no longer on the slide, named. */
int page_release_links(Page *page, const XmlNode *removed);
int64_t shape_id(const XmlNode *shape);

/* twins.c: a shape with an equation is stored twice, the second time for programs that cannot show one. */

/* What stands for a shape in its tree: itself, or the mc:AlternateContent around it. */
XmlNode *shape_outer(XmlNode *shape);
/* The same shape in the next branch of an mc:AlternateContent, or NULL. */
XmlNode *shape_twin(const XmlNode *shape);
/* Where a whole group around a shape, or the shape as a group, is stored twice: leaves only its equations so. */
int page_part_twins(Page *page, XmlNode *shape);
/* Before a page changes. */
int twins_note(Page *page);
/* The same for notes, a layout or a master, which may be NULL. */
int twins_note_part(DeckEditor *editor, Part *part);
/* Gives each second form the place of the first, and its words if those have changed. */
int twins_follow(DeckEditor *editor);
/* Keeps text legible after set_theme. That waits for the end of the call, which may yet set a background to suit. */
int themes_follow(DeckEditor *editor);

/* echoes.c */

/* Before a page changes. */
int echoes_note(Page *page);
/* Brings names, alt texts and the arrows and colours of changes into line with the words that they were made from. */
int echoes_follow(DeckEditor *editor);

/* misfits.c */

/* Type that keeps this share of its size looks as it was meant to. */
#define NOTICEABLE_SHRINKING 0.8

/* A shape's text is too much for it, or too wide for its neighbours; a table's words are too wide or were set small, or
 * its rows too many for the slide or its room. MISFIT_ROWS is a table that is given new content, none of which may end
 * up below the slide. */
typedef enum MisfitKind {
    MISFIT_TEXT,
    MISFIT_WIDTH,
    MISFIT_WORDS,
    MISFIT_SMALL,
    MISFIT_HEIGHT,
    MISFIT_ROOM,
    MISFIT_ROWS
} MisfitKind;

struct Misfit {
    MisfitKind kind;
    bool is_at_floor;
    double given, largest, floor; /* In points: the type before fitting, after it but for the scale, and its least. */
    int64_t room;                 /* The height that a table may have, or the width that a label may. */
    size_t unseen_rows;           /* How many lay below the slide before the call. */
    Page page;
    int64_t id;
};

/* Fills in `page` and `id`. */
void misfit_note(const Page *page, const XmlNode *shape, Misfit misfit);
/* Before a table gets rows or text. */
void misfit_watch_rows(const Page *page, const XmlNode *frame);
/* Warns of those that still hold, and refuses rows that nobody would see. */
int misfits_report(DeckEditor *editor);

/* masters.c */

int page_open_design(Page *out, DeckEditor *editor, const Json *op);
/* Lists a master that has been brought into the package, and numbers its layouts. */
int masters_insert(DeckEditor *editor, Part *master);

/* geometry.c */

Box page_box_of(const Page *page, const XmlNode *shape);
Pose page_pose_of(const Page *page, const XmlNode *shape);
/* The upright box around a shape as it is turned. */
Box page_bounds_of(const Page *page, const XmlNode *shape);
/* Where content goes when no placeholder says: below the title, inside the margins. */
Box page_content_area(const Page *page);
/* Changes a box by the operation's x, y, width and height. */
int page_read_box(Box *box, const Page *page, const Json *op);
/* Writes a box into the shape's own transform, as it is. */
void shape_set_box(Context *ctx, XmlNode *shape, Box box);
/* Stands a shape and its twins so on the slide, through their groups. Nothing follows. */
void shape_set_pose(Context *ctx, XmlNode *shape, Pose pose);
/* The same, and its groups, its connectors, a table's grid and the shapes of SmartArt follow. */
void page_pose_shape(Page *page, XmlNode *shape, Pose pose);
/* The same for a box as page_box_of gives it. */
void page_move_shape(Page *page, XmlNode *shape, Box box);
/* Makes a group, and those around it, the box around its members again. */
void group_refit(Context *ctx, XmlNode *group);
/* LibreOffice misdraws the glued lines of a group that was moved or scaled. So where such a group has kept its
 * proportions, its members get its coordinates. */
void group_settle_members(Context *ctx, XmlNode *group);
Box box_around(Box first, Box second);
/* Scales an attribute of the children of a name, so that they add up to `total`. */
void lengths_scale(Context *ctx, XmlNode *parent, const char *name, const char *attribute, int64_t total);
/* The largest box of these proportions in the middle of another. */
Box box_fitted(Box room, double width_to_height);

/* scale.c */

/* SmartArt is shown from a stored drawing, which has to follow the size of its frame. */
typedef struct DiagramFrame {
    const XmlNode *transform;
    XmlNode *drawing;
    Box box; /* When it was noted. */
} DiagramFrame;

typedef LIST(DiagramFrame) DiagramFrames;

/* Those at or below a shape, before it is resized. */
DiagramFrames page_note_diagrams(const Page *page, const XmlNode *top);
void diagrams_follow_frames(Context *ctx, const DiagramFrames *frames);

/* connectors.c */

/* Before a shape moves: the ends that will have to follow it or its members, and the others of their connectors. */
GluedEnds page_note_ends(Page *page, const XmlNode *shape);
/* Afterwards. */
void page_reroute_connectors(Page *page, const GluedEnds *ends);
/* The same where the sites may lie elsewhere on the shape than they did. */
void page_redraw_connectors(Page *page, const GluedEnds *ends);
/* Before a caller moves a shape that may be a connector. */
int page_note_stray(Page *page, const XmlNode *shape);
/* Detaches the ends that have been left apart from their shapes. */
void connectors_finish(DeckEditor *editor);
/* Whether a connector is glued to a shape or to one of its members. */
bool connector_meets(const XmlNode *connector, const XmlNode *shape);

/* slides.c, sections.c, links.c */

/* Lists a slide's part in the deck, in the section of the slide before it. */
int slides_insert(DeckEditor *editor, Part *part, size_t index);
int slides_create(Page *out, DeckEditor *editor, Part *layout, size_t index);
int slides_delete(DeckEditor *editor, size_t index);
/* What a slide's number field shows. A deck may count from another number than 1. */
const char *slide_shown_number(const Deck *deck, size_t index);
/* PowerPoint works these fields out as it draws them, but other readers show their stored text. */
int slides_renumber(DeckEditor *editor);
void deck_sections_enter(Deck *deck, size_t index);
/* The p14:section that a slide is in, or NULL. */
XmlNode *deck_section_of(const Deck *deck, size_t index);
/* A slide that has moved to just before its old section becomes the first of that. */
void deck_sections_return(Deck *deck, size_t index, XmlNode *section);
void deck_sections_leave(Deck *deck, const XmlNode *entry);
/* Removes the sections that have no slide, and gives their number. */
size_t deck_sections_prune(Deck *deck);
/* Starts a section at a slide or renames the one that starts there. With "" it joins the section before. */
int deck_sections_start(Deck *deck, size_t index, const char *name);
/* Before a slide moves: keeps the range that the show plays on its slides. A slide that comes has no old number, 0,
 * and one that goes no new one. */
int shows_follow_range(Deck *deck, size_t old_number, size_t new_number);
/* Takes a slide out of the custom shows. One that it leaves empty goes, with the links to it. */
int shows_drop_slide(Deck *deck, const XmlNode *entry);
/* Removes the custom shows, and has the show play every slide. */
int shows_reset(Deck *deck);
/* An a:hlinkClick to a URL, or to a slide as "#3". */
int slide_link_new(XmlNode **out, Page *page, const char *target);
/* Notes that a part has been given text which may hold such links. */
int links_expect(DeckEditor *editor, Part *part);
/* Removes a relationship, and the elements that use it. */
int slide_link_remove(Part *from, Relationship *link);
/* Points the pending links at the slides that have their numbers now. */
int links_resolve(DeckEditor *editor);
/* The same before an operation that may renumber slides. A link to a slide that is yet to come waits for it. */
int links_pin(DeckEditor *editor);
/* The slide at `index` went on over `added` more, which the writer of a link that is still a number could not know. */
int links_skip_continued(DeckEditor *editor, size_t index, size_t added);
/* As links_resolve, and removes the links to deleted slides. */
int links_finish(DeckEditor *editor);

/* timing.c: removes the animations that name a shape. */
void timing_forget(Page *page, int64_t id);
bool timing_has_effect(const Page *page, int64_t id);
/* Has each animation of a shape's paragraphs follow them to their new `places`, or go with those that have SIZE_MAX. */
void timing_follow(Page *page, int64_t id, const size_t *places, size_t count);
/* animate.c, after that: where the shape comes in by paragraph, new ones do too, and all in their new order. */
int animate_rewritten(Page *page, const XmlNode *shape, const size_t *places, size_t count);
/* As timing_follow, when a paragraph is about to become so many, which then share its animation. */
void timing_repeat(Page *page, const XmlNode *paragraph, size_t copies);
/* Before a slide's text changes: notes the paragraphs of the animations that count characters. */
int timing_note_characters(DeckEditor *editor, XmlNode *root);
/* Has those whose shape's text has changed since name their paragraphs instead. */
void timing_follow_characters(DeckEditor *editor);
/* Removes the animations of the series and categories that a chart no longer has. */
void timing_fit_chart(Page *page, int64_t id, const XmlNode *chart);

/* settings.c, notes.c, comments.c, footers.c */

/* Applies hidden, notes, background, transition and advance_after. */
int page_apply_settings(Page *page, const Json *op);
int page_set_notes(Page *page, const char *text);
/* Makes the comments that came with a copied slide its own, and their authors this deck's. */
int page_adopt_comments(Page *page, Package *source);
int page_delete_comments(Page *page, const Json *op);
int notes_master(Part **out, DeckEditor *editor);
/* Gives a new slide the design's footer, or that of its neighbours. */
int page_inherit_footers(Page *page);

/* Calls `visit` for each slide that `slide` (one, a list, or "1-3,7") chooses, and by default for all. */
typedef int (*PageVisitor)(Page *page, const Json *op);
int pages_visit(Edit *edit, const Json *op, Json *change, PageVisitor visit);

int pptx_generate(Edit *edit);

/* A paragraph that was written ahead of the table, chart or picture that it stands beside. Those count from 1. */
typedef struct Forerunner {
    Json *paragraph;
    int64_t object;
} Forerunner;

typedef struct LetteredItem {
    Json *paragraph;
    const char *scheme;
} LetteredItem;

/* Code or a footnote, whose type is at most this share of the text's around it. */
typedef struct SmallType {
    Json *paragraph;
    double share;
} SmallType;

typedef struct MarkdownDeck {
    Json *slides;
    /* Where a slide must go on over further slides to keep its order: their descriptions, under its index. */
    Json *sequels;
    LIST(Forerunner) forerunners;
    LIST(LetteredItem) lettered;
    LIST(Json *) further; /* The paragraphs of items, after their first. */
    LIST(SmallType) small_type;
    LIST(int64_t) crowded; /* Given: the objects whose forerunners have been found not to fit beside them. */
} MarkdownDeck;

/* Markdown as the `slides` that it stands for. */
int slides_from_markdown(MarkdownDeck *deck, Context *ctx, Slice markdown);
/* Once the slides have been checked, generate.c gives each forerunner its object, each lettered item its scheme, an
 * item's further paragraphs a flag and small type its share, as these members. */
#define FORERUNS "foreruns"
#define NUMBER_SCHEME "scheme"
#define CONTINUES_ITEM "continues"
#define SHARE_OF_TYPE "share"
/* The schema of a slide leaves its columns to this, which comes before slide_compose. */
int slide_check_columns(DeckEditor *editor, const Json *spec);
/* Adds the slide that `spec` describes, and the slides that continue it. `sequels` may be NULL. If a forerunner would
 * come after its object it adds none, and `crowded` gets that object; else 0. */
int slide_compose(int64_t *crowded, DeckEditor *editor, const Json *spec, const Json *sequels, size_t index);
/* What a slide hands on to those that continue it. */
#define CONTINUED_ARGUMENTS "title layout source panels min_font_size hidden background transition advance_after"

/* The operations. */

int pptx_add_slide(Edit *edit, const Json *op, Json *change);
int pptx_duplicate_slide(Edit *edit, const Json *op, Json *change);
int pptx_move_slide(Edit *edit, const Json *op, Json *change);
int pptx_delete_slide(Edit *edit, const Json *op, Json *change);
int pptx_copy_slides(Edit *edit, const Json *op, Json *change);
int pptx_apply_template(Edit *edit, const Json *op, Json *change);
int pptx_set_slide(Edit *edit, const Json *op, Json *change);
int pptx_set_section(Edit *edit, const Json *op, Json *change);
int pptx_set_footer(Edit *edit, const Json *op, Json *change);
int pptx_set_theme(Edit *edit, const Json *op, Json *change);
int pptx_set_text(Edit *edit, const Json *op, Json *change);
int pptx_set_segments(Edit *edit, const Json *op, Json *change);
int pptx_add_shape(Edit *edit, const Json *op, Json *change);
int pptx_add_connector(Edit *edit, const Json *op, Json *change);
int pptx_add_picture(Edit *edit, const Json *op, Json *change);
int pptx_add_table(Edit *edit, const Json *op, Json *change);
int pptx_add_chart(Edit *edit, const Json *op, Json *change);
int pptx_add_diagram(Edit *edit, const Json *op, Json *change);
int pptx_animate(Edit *edit, const Json *op, Json *change);
int pptx_set_shape(Edit *edit, const Json *op, Json *change);
int pptx_arrange_shapes(Edit *edit, const Json *op, Json *change);
int pptx_group_shapes(Edit *edit, const Json *op, Json *change);
int pptx_ungroup_shapes(Edit *edit, const Json *op, Json *change);
int pptx_delete_shape(Edit *edit, const Json *op, Json *change);
int pptx_replace_picture(Edit *edit, const Json *op, Json *change);
int pptx_set_table(Edit *edit, const Json *op, Json *change);
int pptx_set_chart(Edit *edit, const Json *op, Json *change);
int pptx_set_chart_data(Edit *edit, const Json *op, Json *change);
int pptx_add_comment(Edit *edit, const Json *op, Json *change);
int pptx_delete_comments(Edit *edit, const Json *op, Json *change);
int pptx_replace_text(Edit *edit, const Json *op, Json *change);
int pptx_fill(Edit *edit, const Json *op, Json *change);
int pptx_refresh_data(Edit *edit, const Json *op, Json *change);
int pptx_scrub(Edit *edit, const Json *op, Json *change);

/* Data links: what a chart, a table or a figure in a text remembers of the workbook that it came from.
 *
 * A link is {kind: "chart", "table", "text", "string" or "form", from, ...}, whose path is relative to the file that
 * holds it. The links of one thing are stored together as {version, links}: in a q:link in the extension list of a
 * shape, a cell or a chart, or, since Word's paragraphs and tables have no such list, in a document variable that has
 * the name of a bookmark. */
#pragma once

#include "format/format.h"
#include "text/fill.h"

#define LINK_VARIABLE "_QuireLink"

/* link/store.c */

Json *link_new(const Edit *edit, const char *kind, const SourceTable *table);
/* The `rows` of a table as they are given, or those of its `from` and a link for them. */
int link_read_table(SourceTable *out, Json **link, Edit *edit, const Json *spec);
/* Rows and columns, as "6 by 3". A table's link has that of the rows that were last read for it as its `size`. */
const char *link_table_size(Context *ctx, const Json *rows);
/* Whether a cell is a name or a remark, and no figure. */
bool link_is_wording(const Json *cell);
/* A checksum of all such cells, in any order. The link of a table or a chart has that of what it was last given as its
 * `words`. */
const char *link_table_words(Context *ctx, const Json *rows);
/* The source's, or none for a table that was made with header: false. */
size_t link_header_rows(const Json *link, const SourceTable *source);
/* Has it find what was just read. */
void link_renew(const Edit *edit, Json *link, const SourceTable *table);
/* The q:link of a p:sp, p:graphicFrame, a:tc, wp:docPr, c:chartSpace, p:sld or p:presentation, or NULL; and the other
 * way round. A w:docVar is its own store. */
XmlNode *link_store_of(const XmlNode *holder);
XmlNode *link_holder_of(const XmlNode *store);
/* The array in a q:link or a w:docVar, which is empty for NULL. */
int links_read(Json **out, Context *ctx, const XmlNode *store);
/* With no links, the store goes. */
void links_write(Context *ctx, XmlNode *store, const Json *links);
/* Adds one to a holder's. */
int link_add(Context *ctx, XmlNode *holder, Json *link);
/* Replaces a holder's. NULL removes them. */
int link_set(Context *ctx, XmlNode *holder, Json *link);

/* Whether a package has any. */
int data_links_exist(bool *out, Package *package);
/* Keeps the paths right for a package that goes from one folder of the workspace to another. */
int data_links_move(Package *package, const char *from, const char *to);
/* The same for the file at `path`, which the edit is about to copy from. */
int data_links_adopt(Edit *edit, Package *package, const char *path);
/* For scrub: removes them all, and reports how many. */
int data_links_remove(Edit *edit, Json *change);
/* The path from the root that a link names. */
const char *link_source_path(Context *ctx, const char *folder, const Json *link);

/* link/refresh.c */

/* One refresh_data. */
typedef struct Refresh {
    Context *ctx;
    Edit *edit;
    const Json *op;
    Json *change;
    bool only_checks;
    LIST(XmlNode *) spent; /* Rows and paragraphs of lists, for the format to remove before link_refill. Some twice. */
    const char *where; /* Of the link at hand, for the result and for errors. NULL in a twin, which is not listed. */
    Map used_changes;  /* The keys of a deck's `changes` that have found their big number. */

    /* The rest is this module's own. */
    Json *entry;
    Map tables, used_sources;
    Map named_lines; /* The single cells that have been read, by their row or column and its name. */
    TextList sources;
    size_t links, figures;
    Json *refills; /* The `from` of the lists that have another length now, and are placeholders again. */
} Refresh;

Refresh refresh_begin(Edit *edit, const Json *op, Json *change);
int refresh_end(Refresh *refresh);
/* The `from` of a link, with a path from the root that `sources` may have changed. */
int refresh_from(Json **out, Refresh *refresh, const Json *link);
/* Reads it, once for all the links that are alike, and renews the link. The rows must not be changed. */
int refresh_read(const SourceTable **out, Refresh *refresh, Json *link, SourceUse use);
/* Lists a figure that is not what it was. Either value may be NULL. */
void refresh_note(Refresh *refresh, const Json *link, const char *name, const Json *before, const Json *after);
/* The same for all of two tables, whose rows and columns are paired by name. A cell is a value or {text}. Gives whether
 * they differ in any way. */
int refresh_compare(bool *differs, Refresh *refresh, const Json *link, const Json *before, const Json *after,
                    size_t header_rows);
/* Refuses new rows that would undo words which were redacted, translated or typed over since the link was made. */
int refresh_guard_words(Refresh *refresh, const Json *link, const Json *before, const Json *after);
/* Compares a table that is about to get the new rows. Refuses one that has been given another size or other words. */
int refresh_compare_table(bool *differs, Refresh *refresh, Json *link, const Json *before, const Json *after,
                          size_t header_rows);
/* Takes the status of one link. A failure names its place; when only checking, it is listed instead. */
int refresh_outcome(Refresh *refresh, const Json *link, int status);

/* link/record.c, places.c and text.c */

/* The text of the one cell that `from` names, and a link for it. */
int link_read_figure(const char **text, Json **link, Edit *edit, const Json *from);
/* Notes in a link where its figure stands: between two offsets of the text of its holder's nth paragraph. */
void link_place(Context *ctx, Json *link, Slice text, size_t paragraph, size_t start, size_t end);

typedef struct LinkRecorder {
    Fill *fill;
    Json *link;        /* NULL if the fill has no `from`. */
    const Json *typed; /* The values that the caller gave, which have no link. */
    /* Stores the link of a w:p. May be NULL. */
    int (*keep)(void *payload, XmlNode *paragraph, Json *link);
    void *payload;
    XmlNode *owner; /* Keeps the links of the strings outside charts. May be NULL. */
} LinkRecorder;

/* As fill_read_source, and sets `link` and `typed`. */
int link_begin_fill(const Json **whole, LinkRecorder *recorder, Edit *edit, const Json *op);
/* A walk that gives a link to each placeholder which the fill, once it has repeated its lists, is about to fill. */
int link_recording_walk(Walk *out, LinkRecorder *recorder);

typedef struct LinkedText {
    XmlNode *holder; /* A w:p, or what has a:p below it. */
    Scribe *scribe;
    bool has_changed;
} LinkedText;

/* Brings the figures of one store up to date. */
int link_refresh_text(Refresh *refresh, XmlNode *store, LinkedText *text);
/* The same for all the DrawingML text of a part, which may be NULL. */
int link_refresh_part(Refresh *refresh, Part *part);
/* Fills the lists again that link_refresh_text has made placeholders of. */
int link_refill(Refresh *refresh, int (*fill)(Edit *edit, const Json *op, Json *change));

/* Finds a link's figure in a string, outside the `taken` matches. With `is_strict`, only among the same words. */
bool link_find_in_string(Match *out, Json *link, Slice text, const MatchList *taken, bool is_strict, Context *ctx);
/* Sets `with` to what the workbook has now for that figure, and lists a difference. */
int link_look_up_string(Match *match, Refresh *refresh, Json *link, Slice text, bool is_address);
/* The text as it is once the matches are replaced, with each moved to where its new text stands. */
Slice link_replace_matches(Context *ctx, Slice text, Match *matches, size_t count);

/* link/strings.c */

/* A string is a text with no place for a link beside it: a chart's label, alt text, an address, a property, a section's
 * name or SmartArt. Its link is kept by its chart, its slide, the deck or the document, with a `slot` that says which
 * string it is.
 */
#define LINKED_SPOTS (SPOTS_SHOWN | SPOT_DESCRIPTION | SPOT_ADDRESS | SPOT_PROPERTY)

const char *link_slot_of(Context *ctx, const Spot *spot);
/* Leads a walk to the strings whose links one holder keeps. */
typedef int (*StringGuide)(Walk *walk, void *payload);
/* Brings those up to date whose links a holder keeps. It may be NULL. */
int link_refresh_strings(Refresh *refresh, const XmlNode *holder, StringGuide guide, void *payload);

/* link/conditions.c */

/* Notes in the recorder's link how the workbook decides the sections below `root`. It comes before any is settled. */
void link_note_conditions(LinkRecorder *recorder, const XmlNode *root, const char *paragraph,
                          const char *(*text_of)(Context *ctx, const XmlNode *node));
/* Fails if these values would decide one otherwise. */
int link_check_conditions(Context *ctx, const Json *link, const Json *values);

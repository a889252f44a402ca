/* One walk over every place in a package that holds text. Searching, replacing, filling in, translating, comparing and
 * scrubbing all go by it, so that what one sees the others reach.
 *
 * A chart, a SmartArt diagram or an imported chunk is walked where it is used. Text that a tracked change has deleted
 * is in its paragraph's passage. The cells of a large sheet are never a tree, so xlsx/walk.h walks those. */
#pragma once

#include "text/scribe.h"

typedef enum SpotKind {
    SPOT_PROSE = 1,       /* Paragraphs, cells, comments, headers, watermarks. */
    SPOT_LABEL = 2,       /* A chart's copy of a cell. */
    SPOT_DESCRIPTION = 4, /* Alternative text, tips, prompts, index terms, and the names of sections and shows. */
    SPOT_ADDRESS = 8,     /* Of a link. */
    SPOT_PROPERTY = 16,   /* The file's title and the like. */
    SPOT_NAME = 32,       /* Of a shape, a bookmark, a sheet and so on. Other things may refer to it. */
    SPOT_AUTHOR = 64,
    SPOT_CODE = 128,     /* A formula, a field's instruction, or the text of an equation. */
    SPOT_DATA = 256,     /* Custom properties and XML, caches, filters. */
    SPOT_EMBEDDED = 512, /* No kind of its own: the walk goes into embedded packages, such as a chart's workbook. */
    SPOT_OPAQUE = 1024,  /* A part that may hold text and cannot be read, such as an OLE object. It has no node. */
    SPOTS_SHOWN = SPOT_PROSE | SPOT_LABEL,
    SPOTS_ALL = 2047
} SpotKind;

typedef struct Spot {
    SpotKind kind;
    const char *noun; /* "description", "bookmark". NULL for a paragraph of the place itself. */
    Part *part;
    XmlNode *node;
    const char *attribute; /* NULL if the text is the node's own. */

    bool is_passage; /* Then it is read with spot_read. */
    unsigned options;
    const Map *styles;
    const XmlNode *font;
    const char *text; /* Of any other, decoded. The visitor changes it by setting this. */

    bool is_twin;          /* It repeats another: in an mc:Fallback, or in the shapes that were drawn from SmartArt. */
    bool is_imported;      /* In an imported chunk or an embedded package. */
    const XmlNode *anchor; /* The node itself, or the one that leads to its chart, diagram or chunk. */
} Spot;

typedef struct Walk Walk;
typedef int (*SpotVisitor)(Walk *walk, Spot *spot);

struct Walk {
    Context *ctx;
    unsigned kinds;
    SpotVisitor visit;
    void *payload;
    bool is_reading;     /* Nothing will be changed, so parts need not stay parsed. */
    const Map *styles;   /* A document's. */
    const XmlNode *font; /* That of the cell that is being walked. */

    PartList charts;           /* Those that it went through. */
    LIST(Spot) changed_labels; /* Their workbooks are still to be changed: see drawing/chart.h. */

    /* The rest is the walk's own. */
    Map rules, visited;
    MapEntry rule_room[256]; /* So that each operation of a batch leaves no table behind. */
    Spot around;             /* What the spots below take from where they lie. */
    int depth;
};

int walk_open(Walk *out, Context *ctx, unsigned kinds, SpotVisitor visit, void *payload);
/* At and below a node of a part. With no part, it stays within the tree. */
int walk_tree(Walk *walk, Part *part, XmlNode *top);
/* A whole part, unless the walk has been there. `part` may be NULL. */
int walk_part(Walk *walk, Part *part);
/* The parts that one leads to by the space-separated kinds of relationship. */
int walk_related(Walk *walk, Part *part, const char *kinds);
/* The file's properties. */
int walk_properties(Walk *walk, Package *package);
/* Every part that the walk has not been to. */
int walk_package(Walk *walk, Package *package);
/* Has the walk pass over a part from now on. */
int walk_skip(Walk *walk, Part *part);
/* Has it go again to the parts and links that it has been to. */
void walk_forget(Walk *walk);

/* Whether it is what a layout's or a master's empty placeholder says, which no slide shows. */
bool spot_is_prompt(const Spot *spot);
/* passage_read for a spot that is a passage. */
int spot_read(Passage *passage, const Spot *spot, unsigned options);
/* Its text, as passage_add_plain gives it. */
int spot_plain_text(const char **out, Context *ctx, const Spot *spot);

/* Who writes in each dialect. `word` and `imported` are zero outside a document. */
typedef struct Scribes {
    Scribe word, imported, drawing, sheet;
} Scribes;

Scribes scribes_new(Context *ctx);
Scribe *scribe_of(Scribes *scribes, const Spot *spot);

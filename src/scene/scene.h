/* What a person sees of a file and can point at: slides and their shapes, paragraphs, and cells with their looks.
 * Lengths are in points. It only reads, except where a function says that it changes a throwaway copy. */
#pragma once

#include "docx/document.h"
#include "opc/sniff.h"
#include "pptx/deck.h"
#include "xlsx/workbook.h"

/* One of the body that shows something, or that is all there is in a table's cell. */
typedef struct SceneParagraph {
    XmlNode *node;
    const char *id;
    const char *row; /* "[k3x9a] row 2" if it lies in a table; else NULL. */
    double room;     /* The width within the cell, if it shows nothing; else 0. */
} SceneParagraph;

typedef struct SceneSheet SceneSheet;

/* Of its members, those of the package's family are set. */
typedef struct Scene {
    Context *ctx;
    Family family;
    Deck *deck;
    Document *document;
    LIST(SceneParagraph) paragraphs;
    Workbook *book;
    Map sheets;          /* By name: the SceneSheet of each that has been opened. */
    struct Model *model; /* For conditional formats, once one is met. */
} Scene;

/* It lives as long as the package. */
int scene_open(Scene *out, Package *package, Family family);

/* Decks */

/* Adds {width, height, key, title, hidden} for each slide. Slides that look different have different keys. */
int scene_list_slides(Json *out, Context *ctx, const Scene *scene);
/* Adds {id, shape, name, kind, text, box, turn, groups, print} for each shape that shows, from the back. `shape` is
 * what office_edit takes for it, and is left out if nothing names it alone. `slide` counts from 0. */
int scene_list_shapes(Json *out, Context *ctx, const Scene *scene, size_t slide);
/* Leaves in a copy as little as draws the wanted slides as they are, and gives their numbers in it as "1,4". */
int scene_keep_slides(const char **pages, Package *copy, const bool *wanted);

/* Documents */

int scene_find_paragraphs(Scene *scene);
/* Puts a bookmark at both ends of each paragraph of a copy, so that its PDF tells where they lie. */
void scene_bookmark_paragraphs(Scene *copy);
/* Which of the paragraphs such a bookmark is in. False for another name. */
bool scene_read_bookmark(size_t *paragraph, const Scene *scene, Slice name);

/* Workbooks */

/* Adds {name, hidden, is_chart, is_active} for each sheet. */
int scene_list_sheets(Json *out, Context *ctx, const Scene *scene);
/* Adds what lays a sheet out: its extent, the sizes of its rows and columns, merges, tables, drawings and notes. */
int scene_describe_sheet(Json *out, Context *ctx, Scene *scene, const char *name);
/* Adds `cells`, and the `looks` of the styles among them. */
int scene_list_cells(Json *out, Context *ctx, Scene *scene, const char *name, Range range);
/* Leaves a copy printing only one of a sheet's drawings, at this size. */
int scene_keep_drawing(Package *copy, const char *sheet, size_t drawing, double width, double height);

/* Pointing */

/* Adds to `mark` what it takes to find again what was chosen: {slide, shapes}, {blocks}, {sheet, range} or {sheet,
 * drawing}. It holds none of the file's text. */
int scene_mark(Json *mark, Context *ctx, Scene *scene, const Json *choice);
/* Finds that in the same version of the file or a later one, and adds {address, targets, text, changed}. A conflict if
 * it has gone, or cannot be told from something else. */
int scene_find_mark(Json *out, Context *ctx, Scene *scene, const Json *mark);

/* A hash as JSON can hold it. */
const char *scene_print(Context *ctx, uint64_t hash);
/* Adds an array of numbers, rounded to hundredths. */
Json *scene_add_numbers(Context *ctx, Json *parent, const char *key, const double *numbers, size_t count);

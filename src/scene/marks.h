/* What the files about marks share. Each kind of thing has a pair, which serve scene_mark and scene_find_mark. */
#pragma once

#include "scene/sheet.h"

int mark_shapes(Json *mark, Context *ctx, const Scene *scene, const Json *choice);
int mark_find_shapes(Json *out, Context *ctx, const Scene *scene, const Json *mark);
int mark_paragraphs(Json *mark, Context *ctx, const Scene *scene, const Json *choice);
int mark_find_paragraphs(Json *out, Context *ctx, const Scene *scene, const Json *mark);
int mark_cells(Json *mark, Context *ctx, Scene *scene, const Json *choice);
int mark_find_cells(Json *out, Context *ctx, Scene *scene, const Json *mark);
int mark_drawing(Json *mark, Context *ctx, Scene *scene, const Json *choice);
int mark_find_drawing(Json *out, Context *ctx, Scene *scene, const Json *mark);

/* The hash of a text. */
const char *mark_print(Context *ctx, const char *text);
/* Whether two objects have different strings under a key. */
bool marks_differ(const Json *a, const Json *b, const char *key);
void mark_tell(Json *out, Context *ctx, Buffer *address, Buffer *text, bool has_changed);
int mark_fail_gone(Context *ctx, const char *what);
int mark_fail_choice(Context *ctx);

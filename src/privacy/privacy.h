/* Keeping out of a file what its sender cannot see. This works on whole packages, nested ones too, and so across the
 * formats. */
#pragma once

#include "format/check.h"
#include "format/format.h"

/* After an edit: removes the copies of what it has removed or changed, such as the thumbnail. */
int privacy_drop_leftovers(Edit *edit);
/* Before a new file is made on a template: removes what tells of the template's own life and content. */
int privacy_clear_template(Edit *edit, bool keeps_content);
/* Removes the parts, notes, comments and links that nothing refers to, and adds their number to `count`. */
int package_drop_orphans(size_t *count, Package *package);

/* The parts of a picture that are cut off at each edge, from 0 to 1. */
typedef struct Crop {
    double left, top, right, bottom;
} Crop;

/* The host decodes no picture, so this is done in the sandbox. */
typedef struct Cropper {
    void *self;
    int (*crop)(Buffer *out, void *self, Slice picture, Crop crop);
} Cropper;

/* What an a:srcRect or a v:imagedata cuts off. It may be NULL. */
Crop picture_crop_of(const XmlNode *node);

/* The operations. Each finishes the edit's model, and opens it anew. */
int privacy_scrub(Edit *edit, const Json *op, Json *change, Cropper cropper);
int privacy_redact(Edit *edit, const Json *op, Json *change);

/* In a copy of a document that becomes text or a web page: turns its tracked changes and comments into text that shows
 * them, as the markdown view's marks or with `uses_looks` as struck and underlined words. */
int privacy_spell_markup(Package *package, bool uses_looks);
/* A web page from the engine, less its scripts, its unsafe links and all that only its source would show. */
int privacy_clean_web_page(Buffer *out, Context *ctx, Slice page);

/* office_check's findings for a sender. */
int privacy_check(Check *check);

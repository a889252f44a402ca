/* Pictures from the workspace, stored in a package. */
#pragma once

#include "format/format.h"

enum { EMU_PER_INCH = 914400, EMU_PER_POINT = 12700, EMU_PER_PIXEL = 9525 };

typedef struct ImageInfo {
    const char *extension; /* "png", "jpeg", "gif" or "bmp" */
    uint32_t width, height;
    int orientation; /* As EXIF counts: 2 to 8 if the pixels are stored turned or mirrored. */
    Slice exif;      /* The TIFF structure that says so, inside the bytes. */
} ImageInfo;

/* From the header alone; no picture is ever decoded. */
bool image_inspect(ImageInfo *out, Slice bytes);

/* That of the TIFF structure in which EXIF data is kept (CIPA DC-008, 4.5.4), or 0 if it is upright or does not say. */
int exif_orientation(Slice tiff);

typedef struct Picture {
    const char *relationship_id;
    int64_t width, height; /* In EMU, at 96 pixels an inch. */
    const char *vector_id; /* The relationship to an SVG, for which the other one is a PNG; or NULL. */
    int orientation;       /* As in ImageInfo. The width and the height are those of the upright picture. */
} Picture;

/* Stores the file at `path` beside the main part, once however often it is used, and links `from` to it. Office and
 * LibreOffice do not agree on what a photo's EXIF orientation means, so that is cleared and left to picture_turn. */
int picture_add(Picture *out, Edit *edit, Part *from, const char *path);
/* The same for a fill, which has no frame to turn: the sandbox turns a photo's pixels. */
int picture_add_as_fill(Picture *out, Edit *edit, Part *from, const char *path);
/* Makes an a:blip that has no extensions show it. */
void picture_fill_blip(Context *ctx, XmlNode *blip, const Picture *picture);
/* Shrinks it, keeping its shape, until it fits. */
void picture_shrink_to(Picture *picture, int64_t width, int64_t height);

/* turn.c. `properties` is a picture's spPr. */

bool orientation_is_sideways(int orientation);
/* Turns and mirrors a frame that has the upright picture's box, so that the picture stands upright in it. */
void picture_turn(Context *ctx, XmlNode *properties, const Picture *picture);
void picture_turn_back(Context *ctx, XmlNode *properties);
/* Whether picture_turn has swapped the frame's width and height. */
bool picture_frame_is_sideways(const XmlNode *properties);
/* The part of the frame's `rot` that picture_turn gave it. */
int64_t picture_frame_turn(const XmlNode *properties);

/* Pictures from the workspace, stored in a package. */
#pragma once

#include "format/format.h"

enum { EMU_PER_INCH = 914400, EMU_PER_POINT = 12700, EMU_PER_PIXEL = 9525 };

typedef struct ImageInfo {
    const char *extension; /* "png", "jpeg", "gif" or "bmp" */
    uint32_t width, height;
} ImageInfo;

/* From the header alone; no picture is ever decoded. */
bool image_inspect(ImageInfo *out, Slice bytes);

typedef struct Picture {
    const char *relationship_id;
    int64_t width, height; /* In EMU, at 96 pixels an inch. */
} Picture;

/* Stores the file at `path` beside the main part, once however often it is used, and links `from` to it. */
int picture_add(Picture *out, Edit *edit, Part *from, const char *path);
/* Shrinks it, keeping its shape, until it fits. */
void picture_shrink_to(Picture *picture, int64_t width, int64_t height);

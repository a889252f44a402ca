/* What a picture file says beside its pixels: EXIF with its place and camera, XMP, IPTC and comments. */
#pragma once

#include "base/buffer.h"

/* Splits a JPEG, PNG or GIF file into the picture and the rest, decoding nothing. False for any other kind, or a
 * damaged one. The colour profile and the way up stay with the picture. */
bool picture_split_metadata(Buffer *picture, Buffer *metadata, Slice file);
/* The same for a TIFF file, whose metadata is zeroed where it lies. False if it is none, or has none. */
bool tiff_blank_metadata(Buffer *picture, Slice file);

/* What a picture file says beside its pixels: EXIF with its place and camera, XMP, IPTC and comments. */
#pragma once

#include "base/buffer.h"

/* Splits a JPEG, PNG or GIF file into the picture and the rest, decoding nothing. False for any other kind, or a
 * damaged one. The colour profile and the way up stay with the picture. */
bool picture_split_metadata(Buffer *picture, Buffer *metadata, Slice file);

/* What scrub does for every format, after the format's own part. Each reports as format/scrub.h says. */
#pragma once

#include "format/scrub.h"
#include "privacy/contents.h"

/* traces.c: custom XML, printer settings, connections and people's names in the long tail. */
int scrub_traces(Contents *contents, Json *change);
/* paths.c: leaves a file's name of each path on a disk or a server. */
int scrub_paths(Contents *contents, Json *change);
/* objects.c: leaves the picture of each OLE object whose part is a key of `unread`. */
int scrub_objects(Contents *contents, const Map *unread, bool takes_attachments, Json *change);
/* pictures.c */
int scrub_picture_metadata(Contents *contents, Json *change);
int scrub_crops(Contents *contents, Json *change, Cropper cropper);
/* The greatest part, from 0 to 1, that an a:srcRect or a v:imagedata cuts off one edge. 0 for any other node. */
double picture_cropped_part(const XmlNode *node);

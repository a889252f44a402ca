/* A workbook's text, in which a character that XML cannot hold is written as _x000D_ (ST_Xstring). */
#pragma once

#include "opc/xml.h"

/* Each gives the text itself when it has nothing to change. */
Slice escapes_decode(Context *ctx, Slice stored);
Slice escapes_encode(Context *ctx, Slice text);
/* The stored text of an x:si, x:is or a comment's x:text: its runs joined, without phonetic guides. */
Slice rich_text_stored(Context *ctx, const XmlNode *holder);

/* Base64. */
#pragma once

#include "base/buffer.h"

void base64_add(Buffer *out, Slice bytes);
/* Takes the standard alphabet and the one for URLs, with or without padding. */
bool base64_decode(Buffer *out, Slice text);

/* A JSON object with its nested values emptied. It gives the id of a message that is too long, too deep or too damaged
 * to be parsed: a client that gets a refusal with no id goes on waiting. */
#pragma once

#include "base/text.h"

typedef struct Outline {
    char text[1024]; /* Ends with a NUL. What does not fit is dropped. */
    size_t size, depth;
    bool is_in_string, is_escaped;
} Outline;

/* Takes the next piece of the message. */
void outline_add(Outline *outline, Slice piece);

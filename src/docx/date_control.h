/* What a date picker shows for a date. */
#pragma once

#include "docx/document.h"

typedef struct PickedDate {
    const char *shown;
    const char *full; /* As w:fullDate has it, or NULL for a text that is no ISO date. */
} PickedDate;

/* Puts an ISO date into the mask, language and calendar of a w:date. The text shows as it is if it is no such date, if
 * `picker` is NULL, or if that has no mask that Word's rules explain. */
int date_control_pick(PickedDate *out, Context *ctx, const XmlNode *picker, const char *text);

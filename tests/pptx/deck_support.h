/* What the tests of decks share. */
#pragma once

#include "support/test.h"

#define SLIDE_1 "ppt/slides/slide1.xml"

static inline Json *deck(const char *slides) {
    return call("office_generate", "{'path':'a.pptx','overwrite':true,'slides':[%s]}", slides);
}

static inline const char *warnings_of(const Json *result) {
    return json_get(result, "warnings") ? text_at(result, "warnings") : "";
}

/* The json view of the shape of a name, on a slide that counts from 1. */
static inline Json *shape_named(int slide, const char *name) {
    EACH_JSON (shape, at(content_of("a.pptx"), text_format(fixture.ctx, "slides/%d/shapes", slide - 1)))
        if (text_equal(json_string(shape, "name", NULL), name))
            return shape;
    fail_msg("slide %d has no shape %s", slide, name);
    return NULL;
}

static inline const char *repeated(const char *text, size_t count) {
    BUFFER(all, fixture.ctx);
    while (count--)
        buffer_add(&all, text);
    return buffer_keep(&all, fixture.ctx);
}

static inline size_t occurrences(const char *text, const char *part) {
    size_t count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

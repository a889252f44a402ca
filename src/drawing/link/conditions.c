/* The {{#sections}} that a workbook's values kept or removed. What was removed is not in the file any more, so new
 * figures must not be put beside the outcome of old conditions. */
#include "drawing/link.h"

#include <zlib.h>

/* A checksum of whether a value is true, or with `list` of which items have it true. -1 if there is no such value. */
static double outcome_of(Context *ctx, const Json *values, const char *list, const char *name) {
    const Json *items = list ? json_get(values, list) : NULL;
    uLong sum = 1;
    uint32_t number = 0;
    if (!list)
        return json_get(values, name) ? fill_is_true(ctx, json_get(values, name)) : -1;
    if (!json_get(json_first(items), name))
        return -1;
    EACH_JSON (item, items) {
        number++;
        if (fill_is_true(ctx, json_get(item, name)))
            sum = crc32_z(sum, (const Bytef[]){(Bytef)number, (Bytef)(number >> 8), (Bytef)(number >> 16)}, 3);
    }
    return (double)sum;
}

static const char *list_of(const Json *link) {
    return json_string(json_get(link, "from"), "as", NULL);
}

void link_note_conditions(LinkRecorder *recorder, const XmlNode *root, const char *paragraph,
                          const char *(*text_of)(Context *ctx, const XmlNode *node)) {
    Fill *fill = recorder->fill;
    Json *link = recorder->link;
    const char *list = list_of(link);
    EACH_BELOW (node, link ? root : NULL, paragraph) {
        SCRATCH(scratch, fill->ctx);
        const char *marker = fill_marker(fill, slice_of(text_of(&scratch, node)));
        if (!marker || *marker == '/')
            continue;
        const char *name = marker + 1;
        if (list && text_starts(name, text_format(&scratch, "%s.", list)))
            name = text_after_last(name, '.');
        double outcome = outcome_of(&scratch, json_get(fill->op, "values"), list, name);
        if (outcome < 0 || json_get(recorder->typed, text_or(list, name)))
            continue;
        if (!json_get(link, "conditions"))
            json_add_object(fill->ctx, link, "conditions");
        json_set(json_get(link, "conditions"), name, json_new_number(fill->ctx, outcome));
    }
}

int link_check_conditions(Context *ctx, const Json *link, const Json *values) {
    EACH_JSON (condition, json_get(link, "conditions"))
        if (condition->string && outcome_of(ctx, values, list_of(link), condition->string) != condition->valuedouble)
            return FAIL(ctx, QUIRE_REFUSED, "Fill the template again.",
                        "\"%s\" decided which sections stayed, and would now decide otherwise",
                        text_brief(ctx, condition->string, 60));
    return 0;
}

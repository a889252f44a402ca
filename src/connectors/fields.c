/* Picks fields out of a service's JSON, and copies them into a result. */
#include "connectors/api.h"
#include "connectors/tokens.h"

enum { LONGEST_TEXT = 2000, MOST_LISTED = 50 };

Json *field_at(const Json *value, const char *path) {
    Slice rest = slice_of(path), step;
    while (value && slice_split(&step, &rest, '/')) {
        const Json *member = json_first(value);
        while (member && !(member->string ? slice_is(step, member->string) : slice_is(step, "0")))
            member = member->next;
        value = member;
    }
    return (Json *)value;
}

const char *field_text(const Json *value, const char *path) {
    value = field_at(value, path);
    return value && cJSON_IsString(value) && *value->valuestring ? value->valuestring : NULL;
}

/* Secrets go before the text is cut, or half of one could get through. */
static const char *shortened(Cloud *cloud, const char *text) {
    return text && strlen(text) > LONGEST_TEXT ? text_brief(cloud->ctx, secrets_mask(cloud, text), LONGEST_TEXT) : text;
}

void fields_copy(Cloud *cloud, Json *to, const Json *from, const char *fields) {
    Context *ctx = cloud->ctx;
    for (Slice rest = slice_of(fields), field; slice_split(&field, &rest, ' ');) {
        const char *pair = slice_copy(ctx, field), *path = text_after_last(pair, '=');
        const char *key = slice_copy(ctx, (Slice){pair, strcspn(pair, "=")});
        const Json *value = field_at(from, path);
        if (cJSON_IsNumber(value) || cJSON_IsTrue(value))
            json_add(to, key, json_copy(ctx, value));
        else
            json_add_string(ctx, to, key, shortened(cloud, field_text(from, path)));
    }
}

Json *fields_add_item(Cloud *cloud, const char *key, const Json *from, const char *fields) {
    Json *item = json_add_object(cloud->ctx, json_array_at(cloud->ctx, cloud->result, key), NULL);
    fields_copy(cloud, item, from, fields);
    return item;
}

void fields_copy_each(Cloud *cloud, Json *to, const char *key, const Json *items, const char *path) {
    EACH_JSON (item, items)
        json_add_string(cloud->ctx, json_array_at(cloud->ctx, to, key), NULL, shortened(cloud, field_text(item, path)));
    if (json_first(items))
        json_cut_list(cloud->ctx, to, key, MOST_LISTED);
}

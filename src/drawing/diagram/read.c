/* Reads a diagram's items. */
#include "base/number.h"
#include "base/schema.h"
#include "base/schema_resource.h"
#include "drawing/diagram/internal.h"

enum { MOST_ITEMS = 150, SENTENCE_WORDS = 8 };

typedef struct ItemReader {
    Sketch *sketch;
    Json *schema;
    size_t count;
    int depth;
} ItemReader;

const char *member_text(Context *ctx, const Json *object, const char *key) {
    const Json *value = json_get(object, key);
    return cJSON_IsNumber(value) ? number_shown(ctx, value->valuedouble) : json_string(object, key, NULL);
}

static int read_item(Item *out, Sketch *sketch, const Json *value, bool is_bullet) {
    *out = (Item){.spec = cJSON_IsObject(value) ? value : NULL};
    const char *text = out->spec ? json_string(value, "text", "") : value->valuestring,
               *detail = json_string(out->spec, "detail", NULL);
    if (is_bullet && !text_is_empty(detail))
        text = text_format(sketch->ctx, "%s: %s", text, detail);
    TRY(phrase_read(&out->text, sketch, text));
    if (!out->text.words.count)
        return FAIL(sketch->ctx, QUIRE_INVALID_ARGUMENT, "Give each item a text.", "an item of the diagram is blank");
    if (is_bullet)
        return 0;
    TRY(phrase_read(&out->detail, sketch, detail));
    if (json_get(out->spec, "color"))
        return paint_parse(&out->paint, sketch->ctx, &sketch->palette, json_string(out->spec, "color", ""));
    if (json_boolean(out->spec, "highlight", false))
        out->paint = sketch->palette.mark;
    return 0;
}

/* A schema cannot hold itself, so the items below the first level are checked here. */
static int read_level(ItemList *out, ItemReader *reader, const Json *values, int level, const char *place) {
    Context *ctx = reader->sketch->ctx;
    const char *type = json_string(reader->sketch->spec, "type", "");
    EACH_JSON (value, values) {
        Item item;
        const char *own = text_format(ctx, "%s[%zu]", place, out->count);
        if (level > reader->depth)
            return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Nest them less deeply, or use a tree for up to eight levels.",
                        "a %s shows %d levels of items, and %s is below those", type, reader->depth, own);
        if (++reader->count > MOST_ITEMS)
            return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Split it into several diagrams.",
                        "the %s has more than %d items, which no page shows legibly", type, MOST_ITEMS);
        if (level > 1)
            TRY(schema_check(ctx, reader->schema, value, own));
        TRY(read_item(&item, reader->sketch, value, level > 1 && !text_in(type, "tree gantt")));
        TRY(read_level(&item.items, reader, json_get(item.spec, "items"), level + 1,
                       text_format(ctx, "%s.items", own)));
        TRY(LIST_ADD(ctx, out, item));
    }
    return 0;
}

int items_read(Sketch *sketch, int depth) {
    ItemReader reader = {.sketch = sketch, .depth = depth};
    TRY(schema_resource(&reader.schema, sketch->ctx, "drawing/diagram_item.json"));
    return read_level(&sketch->items, &reader, json_get(sketch->spec, "items"), 1, "items");
}

bool item_has_body(const Item *item) {
    return item->detail.words.count || item->items.count;
}

bool items_have_body(const ItemList *items) {
    EACH (item, items)
        if (item_has_body(item))
            return true;
    return false;
}

bool items_are_wordy(const ItemList *items) {
    EACH (item, items)
        if (item->items.count || item->detail.words.count >= SENTENCE_WORDS)
            return true;
    return false;
}

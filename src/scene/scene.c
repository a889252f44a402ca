/* Opening a scene. */
#include "scene/scene.h"

#include <math.h>

int scene_open(Scene *out, Package *package, Family family) {
    *out = (Scene){.ctx = package->ctx, .family = family};
    if (family == FAMILY_DECK)
        return deck_open(&out->deck, package);
    if (family == FAMILY_WORKBOOK)
        return workbook_open(&out->book, package);
    TRY(document_open(&out->document, package));
    TRY(document_assign_ids(out->document));
    return scene_find_paragraphs(out);
}

const char *scene_print(Context *ctx, uint64_t hash) {
    return text_format(ctx, "%016" PRIx64, hash);
}

Json *scene_add_numbers(Context *ctx, Json *parent, const char *key, const double *numbers, size_t count) {
    Json *list = json_add_array(ctx, parent, key);
    for (size_t index = 0; index < count; index++)
        json_add_number(ctx, list, NULL, isfinite(numbers[index] * 100) ? round(numbers[index] * 100) / 100 : 0);
    return list;
}

#include "base/resource.h"

/* scripts/embed.cmake defines these. The table holds offsets, so that loading the library relocates nothing. */
typedef struct Resource {
    uint32_t name, data, size;
} Resource;
extern const char resource_bytes[];
extern const Resource resource_table[];
extern const uint32_t resource_count;

Slice resource_get(const char *name) {
    for (const Resource *item = resource_table; item < resource_table + resource_count; item++)
        if (text_equal(resource_bytes + item->name, name))
            return (Slice){resource_bytes + item->data, item->size};
    return (Slice){0};
}

TextList resource_names(Context *ctx, const char *prefix) {
    TextList names = {0};
    for (const Resource *item = resource_table; item < resource_table + resource_count; item++)
        if (text_starts(resource_bytes + item->name, prefix) && LIST_ADD(ctx, &names, resource_bytes + item->name))
            break;
    return names;
}

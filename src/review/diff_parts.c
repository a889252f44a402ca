/* Which parts of two packages are stored differently. */
#include "opc/checksum.h"
#include "review/review.h"

enum { MOST_LISTED = 5 };

/* These change with every save. */
static bool is_routine(const Part *part) {
    return part->removed || *part->name == '[' || text_starts(part->name, "docProps/") ||
           text_starts(part->name, "_rels/") || text_ends(part->name, "calcChain.xml");
}

int diff_parts(Json *out, Context *ctx, Package *before, Package *after) {
    static const char key[] = "parts_that_differ";
    EACH (part, &after->parts) {
        Part *old = package_find(before, (*part)->name);
        uint64_t was = 0, is;
        if (is_routine(*part))
            continue;
        TRY(part_own_checksum(&is, ctx, *part));
        if (old)
            TRY(part_own_checksum(&was, ctx, old));
        if (was != is)
            json_add_string(ctx, json_array_at(ctx, out, key), NULL, (*part)->name);
    }
    EACH (part, &before->parts)
        if (!is_routine(*part) && !package_find(after, (*part)->name))
            json_add_string(ctx, json_array_at(ctx, out, key), NULL, (*part)->name);
    json_cut_list(ctx, out, key, MOST_LISTED);
    return 0;
}

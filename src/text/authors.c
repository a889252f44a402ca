#include "text/authors.h"

#include "format/scrub.h"

typedef struct Renaming {
    Json *change;
    bool is_numbered;
    Map names;
} Renaming;

static int new_name(const char **out, Context *ctx, Renaming *renaming, const char *name) {
    *out = renaming->is_numbered ? map_get(&renaming->names, name) : "Author";
    if (*out)
        return 0;
    *out = text_format(ctx, "Author %zu", renaming->names.count + 1);
    return map_put(ctx, &renaming->names, text_copy(ctx, name), *out);
}

static int rename_author(Walk *walk, Spot *spot) {
    Renaming *renaming = walk->payload;
    const char *old = spot->text;
    /* A note that stands for a threaded comment has that comment's id for its author. */
    if (text_starts(old, "tc="))
        return 0;
    if (text_ends(spot->attribute, "initials") || text_ends(spot->attribute, "userId")) {
        spot->text = text_ends(spot->attribute, "initials") ? "A" : "Author";
        return 0;
    }
    TRY(new_name(&spot->text, walk->ctx, renaming, old));
    if (!spot->is_twin && !text_equal(old, spot->text))
        scrub_report(walk->ctx, renaming->change, "author_names", 1);
    return 0;
}

int authors_walk(Walk *out, Context *ctx, const Json *op, Json *change) {
    Renaming *renaming = NEW(ctx, Renaming);
    NEED(renaming);
    *renaming = (Renaming){change, text_equal(json_string(op, "authors", NULL), "numbered"), {0}};
    return walk_open(out, ctx, SPOT_AUTHOR, rename_author, renaming);
}

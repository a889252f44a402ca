#include "format/fills.h"

bool fill_is_followed(const Json *op) {
    for (const Json *later = op->next; later; later = later->next)
        if (text_equal(json_string(later, "op", NULL), "fill") && !json_get(later, "slide") &&
            !json_get(later, "brackets") && !json_get(op, "brackets"))
            return true;
    return json_boolean(op, "is_followed", false);
}

static int fill_again(Edit *edit, const Operation *fill, const WaitingFill *earlier) {
    Context *ctx = edit->ctx;
    Json *op = json_copy(ctx, earlier->op), *change = json_new_object(ctx);
    json_set(op, "report_unused", json_new_boolean(ctx, false));
    json_add_flag(ctx, op, "is_again", true);
    json_add_flag(ctx, op, "is_continued", true);
    TRY(fill->run(edit, op, change));
    json_set(earlier->change, "filled",
             json_new_number(ctx, json_number(earlier->change, "filled", 0) + json_number(change, "filled", 0)));
    return 0;
}

int fills_run(Edit *edit, const Operation *fill, WaitingFills *waiting, Json *op, Json *change) {
    Context *ctx = edit->ctx;
    Json *last = waiting->count ? json_copy(ctx, op) : NULL, *left = json_new_object(ctx);
    json_add_flag(ctx, op, "is_continued", waiting->count > 0);
    TRY(fill->run(edit, op, change));
    EACH (earlier, waiting)
        TRY(fill_again(edit, fill, earlier));
    if (last) {
        json_remove(last, json_get(last, "from"));
        json_set(last, "values", json_new_object(ctx));
        json_add_flag(ctx, last, "is_again", true);
        json_add_flag(ctx, last, "is_followed", fill_is_followed(op));
        TRY(fill->run(edit, last, left));
        json_add(change, "unfilled", json_get(left, "unfilled") ? json_copy(ctx, json_get(left, "unfilled")) : NULL);
    }
    if (!json_get(change, "waits"))
        return 0;
    json_remove(change, json_get(change, "waits"));
    return LIST_ADD(ctx, waiting, (WaitingFill){op, change});
}

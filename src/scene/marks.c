/* Noting what a person has pointed at, and finding it again once the file has changed. Addresses shift and are used
 * anew, so a mark also holds hashes of the thing and of what lies around it. */
#include "scene/marks.h"

enum { MOST_CHOSEN = 200, BRIEF_TEXT = 400 };

const char *mark_print(Context *ctx, const char *text) {
    return scene_print(ctx, hash_bytes(slice_of(text), 0));
}

int mark_fail_gone(Context *ctx, const char *what) {
    return FAIL(ctx, QUIRE_CONFLICT, "Ask the person to select it again, or find it with office_parse.",
                "the selection is out of date: %s", what);
}

int mark_fail_choice(Context *ctx) {
    return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Select from 1 to 200 of the shapes or paragraphs that are shown.",
                "that cannot be selected");
}

bool marks_differ(const Json *a, const Json *b, const char *key) {
    return !text_equal(json_string(a, key, ""), json_string(b, key, ""));
}

void mark_tell(Json *out, Context *ctx, Buffer *address, Buffer *text, bool has_changed) {
    json_add_string(ctx, out, "address", buffer_keep(address, ctx));
    json_add_string(ctx, out, "text", text_brief(ctx, buffer_text(text), BRIEF_TEXT));
    json_add_flag(ctx, out, "changed_since", has_changed);
}

int scene_mark(Json *mark, Context *ctx, Scene *scene, const Json *choice) {
    json_add_string(ctx, mark, "family", family_format(scene->family));
    if (json_count(json_get(choice, "shapes")) + json_count(json_get(choice, "blocks")) > MOST_CHOSEN)
        return mark_fail_choice(ctx);
    if (scene->family == FAMILY_DECK)
        return mark_shapes(mark, ctx, scene, choice);
    if (scene->family == FAMILY_DOCUMENT)
        return mark_paragraphs(mark, ctx, scene, choice);
    return json_get(choice, "drawing") ? mark_drawing(mark, ctx, scene, choice) : mark_cells(mark, ctx, scene, choice);
}

int scene_find_mark(Json *out, Context *ctx, Scene *scene, const Json *mark) {
    if (!text_equal(json_string(mark, "family", NULL), family_format(scene->family)))
        return mark_fail_gone(ctx, "the file is now of another kind");
    if (scene->family == FAMILY_DECK)
        return mark_find_shapes(out, ctx, scene, mark);
    if (scene->family == FAMILY_DOCUMENT)
        return mark_find_paragraphs(out, ctx, scene, mark);
    return json_get(mark, "drawing") ? mark_find_drawing(out, ctx, scene, mark)
                                     : mark_find_cells(out, ctx, scene, mark);
}

/* Finding selected paragraphs again. */
#include "docx/line.h"
#include "scene/marks.h"

/* From 1; 0 if there is none. */
static size_t paragraph_number(const Scene *scene, const char *id) {
    const XmlNode *node = map_get(&scene->document->blocks_by_id, id);
    for (size_t index = 0; node && index < scene->paragraphs.count; index++)
        if (scene->paragraphs.items[index].node == node)
            return index + 1;
    return 0;
}

/* Of the text and the place of every paragraph but the marked ones. */
static const char *print_of_rest(Context *ctx, const Scene *scene, const Json *items) {
    SCRATCH(scratch, ctx);
    uint64_t sum = scene->paragraphs.count;
    for (size_t index = 0; index < scene->paragraphs.count; index++) {
        context_reset(&scratch);
        sum += hash_bytes(slice_of(line_text(&scratch, scene->paragraphs.items[index].node)), index);
    }
    EACH_JSON (item, items) {
        size_t index = (size_t)json_integer(item, "number", 0) - 1;
        if (index < scene->paragraphs.count)
            sum -= hash_bytes(slice_of(line_text(&scratch, scene->paragraphs.items[index].node)), index);
    }
    return scene_print(ctx, sum);
}

int mark_paragraphs(Json *mark, Context *ctx, const Scene *scene, const Json *choice) {
    BUFFER(ids, ctx);
    size_t first = SIZE_MAX, last = 0;
    Json *items = json_add_array(ctx, mark, "items");
    EACH_JSON (block, json_get(choice, "blocks")) {
        size_t number = paragraph_number(scene, block->valuestring);
        if (!number)
            return mark_fail_choice(ctx);
        first = MIN(first, number);
        last = MAX(last, number);
        Json *item = json_add_object(ctx, items, NULL);
        json_add_string(ctx, item, "block", scene->paragraphs.items[number - 1].id);
        json_add_count(ctx, item, "number", number);
        json_add_string(ctx, item, "print", scene_print(ctx, xml_hash(scene->paragraphs.items[number - 1].node)));
    }
    if (!last)
        return mark_fail_choice(ctx);
    EACH (paragraph, &scene->paragraphs)
        buffer_format(&ids, "%s ", paragraph->id);
    json_add_string(ctx, mark, "ids", buffer_keep(&ids, ctx));
    json_add_string(ctx, mark, "rest", print_of_rest(ctx, scene, items));
    json_add_count(ctx, mark, "first", first);
    json_add_count(ctx, mark, "last", last);
    json_add_string(ctx, mark, "before", first > 1 ? scene->paragraphs.items[first - 2].id : NULL);
    json_add_string(ctx, mark, "after", last < scene->paragraphs.count ? scene->paragraphs.items[last].id : NULL);
    return 0;
}

/* An id changes with its paragraph's text. Then the paragraph is found by its neighbours, if they are both there with
 * as many paragraphs between them as before. Gives how far they have moved. */
static bool find_between(int64_t *shift, const Scene *scene, const Json *mark) {
    const char *before = json_string(mark, "before", NULL), *after = json_string(mark, "after", NULL);
    size_t start = paragraph_number(scene, before),
           end = after ? paragraph_number(scene, after) : scene->paragraphs.count + 1;
    *shift = (int64_t)start + 1 - json_integer(mark, "first", 0);
    return (start || !before) && end && (int64_t)end - 1 == json_integer(mark, "last", 0) + *shift;
}

int mark_find_paragraphs(Json *out, Context *ctx, const Scene *scene, const Json *mark) {
    BUFFER(address, ctx);
    BUFFER(text, ctx);
    Json *targets = json_add_array(ctx, out, "targets");
    int64_t shift = 0;
    /* Twins change their ids together, so where nothing else has changed the place alone decides. */
    bool is_in_place = text_equal(json_string(mark, "rest", ""), print_of_rest(ctx, scene, json_get(mark, "items"))),
         is_between = is_in_place || find_between(&shift, scene, mark), has_changed = false;
    EACH_JSON (item, json_get(mark, "items")) {
        size_t by_id = paragraph_number(scene, json_string(item, "block", NULL)),
               by_place = is_between ? (size_t)(json_integer(item, "number", 0) + shift) : 0,
               number = by_id ? by_id : by_place;
        if (is_in_place && json_count(json_get(mark, "items")) == 1)
            number = by_place;
        if (!number || number > scene->paragraphs.count || (by_place && by_place != number) ||
            (!by_id && !is_in_place && strstr(json_string(mark, "ids", ""), scene->paragraphs.items[number - 1].id)))
            return mark_fail_gone(ctx, "a selected paragraph was deleted, or rewritten along with those around it");
        const SceneParagraph *paragraph = &scene->paragraphs.items[number - 1];
        json_add_string(ctx, json_add_object(ctx, targets, NULL), "block", paragraph->id);
        buffer_format(&address, "%s[%s]", address.size ? " " : "", paragraph->id);
        buffer_format(&text, "%s%s", text.size ? " | " : "", line_text(ctx, paragraph->node));
        has_changed |= !text_equal(json_string(item, "print", ""), scene_print(ctx, xml_hash(paragraph->node)));
    }
    mark_tell(out, ctx, &address, &text, has_changed);
    return 0;
}

/* Finding selected shapes again. */
#include "scene/marks.h"
#include "text/passage.h"

static Json *shape_prints(Context *ctx, const Json *shape) {
    Json *prints = json_new_object(ctx);
    json_add_string(ctx, prints, "identity",
                    text_format(ctx, "%s %s", json_string(shape, "id", ""), json_string(shape, "kind", "")));
    json_add_string(ctx, prints, "name", mark_print(ctx, json_string(shape, "name", "")));
    json_add_string(ctx, prints, "text", mark_print(ctx, json_string(shape, "text", "")));
    json_add_string(ctx, prints, "print", json_string(shape, "print", ""));
    json_add(prints, "box", json_copy(ctx, json_get(shape, "box")));
    return prints;
}

static bool boxes_meet(const Json *a, const Json *b) {
    const Json *start = json_first(a), *other = json_first(b);
    if (json_count(a) != 4 || json_count(b) != 4)
        return false;
    for (int axis = 0; axis < 2; axis++, start = start->next, other = other->next)
        if (start->valuedouble > other->valuedouble + other->next->next->valuedouble ||
            other->valuedouble > start->valuedouble + start->next->next->valuedouble)
            return false;
    return true;
}

/* A new shape may get the id and the name of one that went. It is another if it says something else somewhere else. */
static bool is_same_shape(Context *ctx, const Json *was, const Json *now) {
    const Json *old_box = json_get(was, "box"), *box = json_get(now, "box");
    if (marks_differ(was, now, "identity"))
        return false;
    if (marks_differ(was, now, "name"))
        return !marks_differ(was, now, "text") && text_equal(json_print(ctx, old_box), json_print(ctx, box));
    return !marks_differ(was, now, "text") || boxes_meet(old_box, box);
}

/* Where each text of a deck lies. A field is left out, since a slide's number goes by its place. */
typedef struct Homes {
    Map slides; /* By a text's print: the id of its slide, or "" if several have it. */
    Map here;   /* Those on the slide in question. */
    TextList prints;
} Homes;

static int find_homes(Homes *homes, Context *ctx, const Deck *deck, size_t slide) {
    SCRATCH(scratch, ctx);
    for (size_t index = 0; index < deck->slides.count; index++) {
        const char *id = text_or(xml_get(deck->slides.items[index].entry, "id"), "");
        XmlNode *root;
        context_reset(&scratch);
        TRY(part_peek_xml(&root, &scratch, deck->slides.items[index].part));
        EACH_BELOW (shape, root, NULL) {
            if (!xml_is_any(shape, "p:sp p:graphicFrame") || xml_find(shape, "a:fld"))
                continue;
            const char *text = drawing_literal_text(&scratch, shape), *print = mark_print(ctx, text),
                       *home = map_get(&homes->slides, print);
            if (!slice_trim(slice_of(text)).size)
                continue;
            if (!home)
                TRY(LIST_ADD(ctx, &homes->prints, print));
            TRY(map_put(ctx, &homes->slides, print, !home || text_equal(home, id) ? id : ""));
            if (index == slide)
                TRY(map_put(ctx, &homes->here, print, id));
        }
    }
    return 0;
}

int mark_shapes(Json *mark, Context *ctx, const Scene *scene, const Json *choice) {
    size_t slide = (size_t)json_integer(choice, "slide", 0) - 1;
    Json *shapes = json_new_array(ctx), *items = json_add_array(ctx, mark, "items"),
         *texts = json_add_object(ctx, mark, "texts");
    Homes homes = {0};
    if (slide >= scene->deck->slides.count)
        return mark_fail_choice(ctx);
    TRY(find_homes(&homes, ctx, scene->deck, slide));
    EACH (print, &homes.prints)
        if (*(const char *)map_get(&homes.slides, *print))
            json_add_string(ctx, texts, *print, map_get(&homes.slides, *print));
    TRY(scene_list_shapes(shapes, ctx, scene, slide));
    json_add_string(ctx, mark, "slide", xml_get(scene->deck->slides.items[slide].entry, "id"));
    json_add_count(ctx, mark, "position", slide);
    EACH_JSON (shape, shapes) {
        bool is_chosen = false;
        EACH_JSON (chosen, json_get(shape, "shape") ? json_get(choice, "shapes") : NULL)
            is_chosen |= text_equal(json_print(ctx, chosen), json_print(ctx, json_get(shape, "shape")));
        if (is_chosen)
            json_add(items, NULL, shape_prints(ctx, shape));
    }
    size_t count = json_count(items);
    return count && count == json_count(json_get(choice, "shapes")) ? 0 : mark_fail_choice(ctx);
}

static size_t find_slide(const Deck *deck, const Json *mark) {
    size_t found = SIZE_MAX;
    for (size_t index = 0; index < deck->slides.count; index++)
        if (text_equal(xml_get(deck->slides.items[index].entry, "id"), json_string(mark, "slide", NULL)) &&
            (found == SIZE_MAX || (int64_t)index == json_integer(mark, "position", 0)))
            found = index;
    return found;
}

/* A deck that is written anew numbers its slides anew, and a new slide may get the id of one that went. So a slide goes
 * by the texts that it alone had. It is another if it has lost all of several, or has traded one with another slide. */
static int is_another_slide(bool *out, Context *ctx, const Deck *deck, size_t slide, const Json *mark) {
    const char *id = json_string(mark, "slide", "");
    size_t own = 0, lost = 0, traded = 0;
    Homes homes = {0};
    TRY(find_homes(&homes, ctx, deck, slide));
    EACH_JSON (text, json_get(mark, "texts")) {
        const char *home = map_get(&homes.slides, text->string);
        bool was_here = text_equal(text->valuestring, id), is_here = map_get(&homes.here, text->string);
        own += was_here;
        lost += was_here && !is_here;
        traded += was_here ? home && !is_here : text_equal(home, id);
    }
    *out = (traded && (lost || !own)) || (own > 1 && lost == own);
    return 0;
}

int mark_find_shapes(Json *out, Context *ctx, const Scene *scene, const Json *mark) {
    BUFFER(address, ctx);
    BUFFER(text, ctx);
    Json *shapes = json_new_array(ctx), *targets = json_add_array(ctx, out, "targets");
    size_t slide = find_slide(scene->deck, mark);
    bool has_changed = false, is_gone = true;
    if (slide != SIZE_MAX)
        TRY(is_another_slide(&is_gone, ctx, scene->deck, slide, mark));
    if (is_gone)
        return mark_fail_gone(ctx, "its slide was deleted or written anew");
    TRY(scene_list_shapes(shapes, ctx, scene, slide));
    buffer_format(&address, "slide %zu", slide + 1);
    EACH_JSON (item, json_get(mark, "items")) {
        const Json *found = NULL;
        EACH_JSON (shape, shapes)
            if (json_get(shape, "shape") && is_same_shape(ctx, item, shape_prints(ctx, shape)) &&
                (!found || !marks_differ(item, shape, "print")))
                found = shape;
        if (!found)
            return mark_fail_gone(ctx, "a selected shape was deleted, hidden or replaced");
        Json *target = json_add_object(ctx, targets, NULL);
        json_add_count(ctx, target, "slide", slide + 1);
        json_add(target, "shape", json_copy(ctx, json_get(found, "shape")));
        buffer_format(&address, " [%s]", json_print(ctx, json_get(found, "shape")));
        buffer_format(&text, "%s%s", text.size ? " | " : "",
                      *json_string(found, "text", "") ? json_string(found, "text", "")
                                                      : json_string(found, "name", ""));
        json_add(json_array_at(ctx, out, "boxes"), NULL, json_copy(ctx, json_get(found, "box")));
        json_add_string(ctx, json_array_at(ctx, out, "kinds"), NULL, json_string(found, "kind", ""));
        has_changed |= marks_differ(item, found, "print");
    }
    mark_tell(out, ctx, &address, &text, has_changed);
    return 0;
}

/* office_generate for a deck. */
#include "base/schema.h"

#include "base/effect.h"
#include "base/schema_resource.h"
#include "format/properties.h"
#include "pptx/edit/design.h"

/* What they teach stays, for the slides that take their place. */
static int replace_slides(DeckEditor *editor, const Json *slides) {
    Deck *deck = editor->deck;
    Lessons *lessons;
    TRY(editor_lessons(&lessons, editor));
    lessons->slides = slides;
    EACH (slide, &deck->slides)
        TRY(LIST_ADD(editor->ctx, &lessons->template, slide->part));
    editor->old_themes = (Map){0};
    TRY(shows_reset(deck));
    xml_remove(xml_ancestor(xml_find(deck->root, "p14:sectionLst"), "p:ext"));
    while (deck->slides.count)
        TRY(slides_delete(editor, deck->slides.count - 1));
    return 0;
}

static int read_slides(MarkdownDeck *out, Slice *markdown, Edit *edit) {
    out->slides = json_get(edit->arguments, "slides");
    TRY(edit_markdown(markdown, edit));
    if (out->slides && markdown->data)
        return FAIL(edit->ctx, QUIRE_INVALID_ARGUMENT, "Give one of them.", "both slides and markdown are given");
    return markdown->data ? slides_from_markdown(out, edit->ctx, *markdown) : 0;
}

static int check_columns(DeckEditor *editor, const Json *slide, const Json *sequels) {
    TRY(slide_check_columns(editor, slide));
    EACH_JSON (sequel, sequels)
        TRY(slide_check_columns(editor, sequel));
    return 0;
}

static void mark_paragraphs(Context *ctx, const MarkdownDeck *deck) {
    EACH (forerunner, &deck->forerunners)
        json_set(forerunner->paragraph, FORERUNS, json_new_number(ctx, (double)forerunner->object));
    EACH (item, &deck->lettered)
        json_add_string(ctx, item->paragraph, NUMBER_SCHEME, item->scheme);
    EACH (paragraph, &deck->further)
        json_add_flag(ctx, *paragraph, CONTINUES_ITEM, true);
    EACH (small, &deck->small_type)
        json_add_number(ctx, small->paragraph, SHARE_OF_TYPE, small->share);
}

static int check_and_mark(DeckEditor *editor, Context *ctx, const MarkdownDeck *deck) {
    Json *schema;
    size_t index = 0;
    TRY(schema_resource(&schema, ctx, "pptx/generate.json"));
    const Json *slides = json_get(json_get(schema, "properties"), "slides");
    TRY(schema_check(ctx, slides, deck->slides, "slides"));
    EACH_JSON (list, deck->sequels)
        TRY(schema_check(ctx, slides, list, text_format(ctx, "slides[%s].continued", list->string)));
    EACH_JSON (slide, deck->slides) {
        int status = check_columns(editor, slide, json_get(deck->sequels, text_format(ctx, "%zu", index)));
        if (status) {
            context_locate_error(ctx, "slides[%zu]", index);
            return status;
        }
        index++;
    }
    mark_paragraphs(ctx, deck);
    return 0;
}

/* Only the made slide shows how much text fits beside an object. Where too little does, the Markdown is read again with
 * that known. */
static int compose_in_order(DeckEditor *editor, const MarkdownDeck *given, Slice markdown, const Json *slide,
                            size_t index) {
    Context *ctx = editor->ctx;
    const char *key = text_format(ctx, "%zu", index);
    const Json *sequels = json_get(given->sequels, key);
    MarkdownDeck again = {0};
    for (;;) {
        int64_t crowded;
        TRY(slide_compose(&crowded, editor, slide, sequels, editor->deck->slides.count));
        if (!crowded)
            return 0;
        SCRATCH(scratch, ctx);
        TRY(LIST_ADD(ctx, &again.crowded, crowded));
        TRY(slides_from_markdown(&again, &scratch, markdown));
        TRY(check_and_mark(editor, &scratch, &again));
        slide = json_copy(ctx, cJSON_GetArrayItem(again.slides, (int)index));
        sequels = json_copy(ctx, json_get(again.sequels, key));
        TRY(context_check(ctx));
    }
}

int pptx_generate(Edit *edit) {
    Context *ctx = edit->ctx;
    DeckEditor *editor = edit->model;
    Json *schema, *design = json_get(edit->arguments, "design");
    MarkdownDeck given = {0};
    Slice markdown;
    size_t index = 0;
    TRY(schema_resource(&schema, ctx, "pptx/generate.json"));
    TRY(read_slides(&given, &markdown, edit));
    Json *slides = given.slides;
    if (design) {
        TRY(schema_check(ctx, json_get(json_get(schema, "properties"), "design"), design, "design"));
        if (json_get(design, "name") && json_peek(edit->arguments, "template"))
            return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Give one of them.",
                        "both a template and the name of a built-in design are given");
        if (json_get(design, "name"))
            TRY(design_apply(editor, json_string(design, "name", "")));
        TRY(pptx_set_theme(edit, design, NULL));
    }
    if (json_get(edit->arguments, "author"))
        TRY(property_set(edit->package, "author", json_string(edit->arguments, "author", "")));
    if (!slides)
        return 0;
    TRY(check_and_mark(editor, ctx, &given));
    effect_allow(design, "min_font_size continued");
    editor->design = design ? design : json_new_object(ctx);
    TRY(replace_slides(editor, slides));
    size_t *added = NEW_ARRAY(ctx, size_t, json_count(slides) + 1);
    NEED(added);
    EACH_JSON (slide, slides) {
        size_t before = editor->deck->slides.count;
        int status = compose_in_order(editor, &given, markdown, slide, index);
        if (status) {
            context_locate_error(ctx, "slides[%zu]", index);
            return status;
        }
        added[index++] = editor->deck->slides.count - before - 1;
    }
    while (index--)
        TRY(links_skip_continued(editor, index, added[index]));
    editor->design = NULL;
    editor->lessons = NULL;
    json_add_count(ctx, edit->result, "slides", editor->deck->slides.count);
    return links_resolve(editor);
}

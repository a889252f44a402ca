/* What belongs to a slide as a whole, and the theme. */
#include "drawing/color.h"
#include "drawing/theme.h"
#include "pptx/edit/content.h"

#include <math.h>

static int picture_fill(XmlNode **out, Page *page, const char *path) {
    Picture picture;
    TRY(picture_add_as_fill(&picture, page->editor->edit, page->part, path));
    *out = xml_build(page->ctx, NULL, "<a:blipFill><a:blip/><a:stretch><a:fillRect/></a:stretch></a:blipFill>");
    picture_fill_blip(page->ctx, xml_child(*out, "a:blip"), &picture);
    picture_crop(page, *out, &picture, deck_box(page->editor->deck));
    return 0;
}

static int set_background(Page *page, const Json *wanted) {
    XmlNode *old = xml_child(page->tree->parent, "p:bg"), *fill = NULL;
    if (cJSON_IsObject(wanted))
        TRY(picture_fill(&fill, page, json_string(wanted, "image", "")));
    else if (!text_equal(wanted->valuestring, "none"))
        TRY(color_fill(&fill, page->ctx, wanted->valuestring));
    xml_remove(old);
    if (fill)
        xml_prepend(xml_child(xml_prepend(page->tree->parent,
                                          xml_build(page->ctx, NULL, "<p:bg><p:bgPr><a:effectLst/></p:bgPr></p:bg>")),
                              "p:bgPr"),
                    fill);
    return page_release_links(page, old);
}

/* Morph came with PowerPoint 2016, so the plain transition stays as the choice of other programs. */
static void offer_morph(Context *ctx, XmlNode *plain) {
    XmlNode *choices = xml_insert_before(
        plain,
        xml_build(
            ctx, NULL,
            "<mc:AlternateContent><mc:Choice xmlns:p159='http://schemas.microsoft.com/office/powerpoint/2015/09/main' "
            "Requires='p159'/><mc:Fallback/></mc:AlternateContent>"));
    XmlNode *morph = xml_append(xml_child(choices, "mc:Choice"), xml_copy_empty(ctx, plain));
    xml_set(ctx, morph, "spd", "slow");
    xml_set(ctx, xml_add(ctx, morph, "p159:morph"), "option", "byObject");
    xml_append(morph, xml_copy(ctx, xml_child(plain, "p:sndAc")));
    xml_append(xml_child(choices, "mc:Fallback"), plain);
}

static int set_transition(Page *page, const char *kind) {
    static const char *const effects[] = {NULL,      "p:fade", "p:push",     "p:wipe", "p:split",
                                          "p:cover", "p:cut",  "p:dissolve", "p:zoom"};
    bool is_morph = text_equal(kind, "morph");
    const char *after = xml_get(xml_find(page->root, "p:transition"), "advTm"),
               *effect =
                   effects[text_index(is_morph ? "fade" : kind, "fade push wipe split cover cut dissolve zoom") + 1];
    const char *on_click = xml_get(xml_find(page->root, "p:transition"), "advClick");
    XmlNode *sound = xml_copy(page->ctx, effect ? xml_find(page->root, "p:sndAc") : NULL),
            *old = xml_new(page->ctx, "p:transition");
    EACH_CHILD (child, page->root) {
        if (!xml_is(child, "p:transition") &&
            !(xml_is(child, "mc:AlternateContent") && xml_find(child, "p:transition")))
            continue;
        xml_append(old, child);
    }
    XmlNode *transition = effect || after || on_click ? xml_ensure(page->ctx, page->root, "p:transition") : NULL;
    xml_set(page->ctx, transition, "spd", "med");
    xml_set(page->ctx, transition, "advTm", after);
    xml_add(page->ctx, effect ? transition : NULL, effect);
    xml_set(page->ctx, transition, "advClick", on_click);
    xml_append(transition, sound);
    if (is_morph)
        offer_morph(page->ctx, transition);
    return page_release_links(page, old);
}

int page_apply_settings(Page *page, const Json *op) {
    Context *ctx = page->ctx;
    if (json_get(op, "hidden"))
        xml_set(ctx, page->root, "show", json_boolean(op, "hidden", false) ? "0" : NULL);
    if (json_get(op, "background"))
        TRY(set_background(page, json_get(op, "background")));
    if (json_get(op, "transition"))
        TRY(set_transition(page, json_string(op, "transition", "")));
    if (json_get(op, "advance_after")) {
        long milliseconds = lround(json_number(op, "advance_after", 0) * 1000);
        if (milliseconds && !xml_find(page->root, "p:transition"))
            xml_ensure(ctx, page->root, "p:transition");
        EACH_BELOW (transition, page->root, "p:transition")
            xml_set(ctx, transition, "advTm", milliseconds ? text_format(ctx, "%ld", milliseconds) : NULL);
    }
    return json_get(op, "notes") ? page_set_notes(page, json_string(op, "notes", "")) : 0;
}

static int set_slide(Page *page, const Json *op) {
    Part *layout;
    if (json_get(op, "layout")) {
        TRY(layout_by_name(&layout, page->editor, json_string(op, "layout", ""), true));
        TRY(page_set_layout(page, layout, RELAYOUT_AFRESH, NULL));
    }
    if (json_boolean(op, "reset", false))
        TRY(page_reset(page));
    return page_apply_settings(page, op);
}

int pptx_set_slide(Edit *edit, const Json *op, Json *change) {
    Page page;
    if (json_peek(op, "slide") && !json_peek(op, "master"))
        return pages_visit(edit, op, change, set_slide);
    TRY(page_of(&page, edit, op));
    if (!json_get(op, "background"))
        return FAIL(edit->ctx, QUIRE_INVALID_ARGUMENT, "Give `slide` to change slides.",
                    "a master or a layout takes only a background here");
    return set_background(&page, json_get(op, "background"));
}

/* A theme that has got other fonts or colours. */
typedef struct ThemeChange {
    const XmlNode *theme;
    XmlNode *before;
    bool has_new_fonts;
} ThemeChange;

typedef LIST(ThemeChange) ThemeChanges;

static int refit_slide(DeckEditor *editor, size_t index, const ThemeChanges *changes) {
    SCRATCH(scratch, editor->ctx);
    Page page;
    OldTexts texts;
    TRY(page_open(&page, editor, index));
    EACH (change, changes) {
        Styling before = page.styling;
        if (before.theme != change->theme)
            continue;
        before.theme = change->before;
        TRY(page_keep_fills_legible(&page, &before));
        if (!map_get(&editor->old_themes, page.part->name))
            TRY(map_put(editor->ctx, &editor->old_themes, page.part->name, change->before));
        if (!change->has_new_fonts)
            continue;
        TRY(page_note_texts(&texts, &scratch, &page));
        page_refit_texts(&page, &texts, &before);
    }
    return 0;
}

int themes_follow(DeckEditor *editor) {
    for (size_t index = 0; index < editor->deck->slides.count; index++) {
        const Part *part = editor->deck->slides.items[index].part;
        const XmlNode *theme = part ? map_get(&editor->old_themes, part->name) : NULL;
        Page page;
        if (!theme)
            continue;
        TRY(page_open(&page, editor, index));
        Styling before = page.styling;
        before.theme = theme;
        TRY(page_keep_grounds_legible(&page, &before));
    }
    editor->old_themes = (Map){0};
    return 0;
}

int pptx_set_theme(Edit *edit, const Json *op, Json *change) {
    DeckEditor *editor = edit->model;
    ThemeChanges changes = {0};
    size_t count = 0;
    EACH_CHILD (entry, xml_child(editor->deck->root, "p:sldMasterIdLst")) {
        Part *master;
        XmlNode *root, *theme;
        TRY(part_target(&master, edit->package->main, xml_get(entry, "r:id")));
        TRY(part_xml(&root, master));
        TRY(part_related_xml(&theme, master, "theme"));
        XmlNode *before = xml_copy(edit->ctx, theme);
        TRY(theme_apply(edit->ctx, theme, xml_child(root, "p:clrMap"), op));
        const XmlNode *fonts = xml_find(before, "a:fontScheme");
        bool has_new_fonts = fonts && !xml_equal(fonts, xml_find(theme, "a:fontScheme"));
        if (theme && !xml_equal(before, theme))
            TRY(LIST_ADD(edit->ctx, &changes, (ThemeChange){theme, before, has_new_fonts}));
        count += theme != NULL;
    }
    for (size_t index = 0; changes.count && index < editor->deck->slides.count; index++)
        if (editor->deck->slides.items[index].part)
            TRY(refit_slide(editor, index, &changes));
    json_add_count(edit->ctx, change, "themes", count);
    return 0;
}

/* Links to slides, as LibreOffice needs them. It takes the number in a target's file name for the slide's, and in a
 * PDF of some slides it takes that number for the page's. */
#include "pptx/thin.h"
#include "text/passage.h"

#include <stdlib.h>

typedef struct Jumps {
    Deck *deck;
    Map pages;      /* The page of each slide that is shown, by its part's name. */
    PartList shown; /* By page. */
    bool is_changed, is_web_page;
} Jumps;

/* The page that "next slide" and its like lead to from a page; 0 for none. */
static size_t page_of_jump(const char *jump, size_t from, size_t count) {
    if (text_equal(jump, "firstslide"))
        return 1;
    if (text_equal(jump, "lastslide"))
        return count;
    if (text_equal(jump, "previousslide"))
        return from - 1;
    return text_equal(jump, "nextslide") && from < count ? from + 1 : 0;
}

/* A shape's link reaches the PDF only if the slide of that number has a title, and one other than "Slide 3". So this
 * one has a no-break space. It lies beside the slide, since LibreOffice prints a title that is hidden. */
static int ensure_title(Jumps *job, const char *number) {
    Context *ctx = job->deck->ctx;
    XmlNode *root;
    TRY(part_xml(&root, job->deck->slides.items[strtoul(number, NULL, 10) - 1].part));
    XmlNode *tree = xml_at(root, "p:cSld/p:spTree");
    EACH_BELOW (shape, tree, "p:sp")
        if (shape_is_title(shape) && *drawing_text(ctx, shape))
            return 0;
    if (tree)
        xml_build(ctx, tree,
                  "<p:sp><p:nvSpPr><p:cNvPr id='2147483647' name=''/><p:cNvSpPr/><p:nvPr>"
                  "<p:ph type='title'/></p:nvPr></p:nvSpPr><p:spPr><a:xfrm><a:off x='-9000000' y='-9000000'/>"
                  "<a:ext cx='4000000' cy='1000000'/></a:xfrm></p:spPr><p:txBody><a:bodyPr/><a:p><a:r>"
                  "<a:t>Slide\u00a0%s</a:t></a:r></a:p></p:txBody></p:sp>",
                  number);
    return 0;
}

/* Gives each link of a slide a target that the PDF has, or takes it away. */
static int settle_links(Jumps *job, Part *part, size_t page) {
    Context *ctx = job->deck->ctx;
    LIST(XmlNode *) dead = {0};
    XmlNode *root;
    TRY(part_xml(&root, part));
    EACH_BELOW (click, root, "a:hlinkClick") {
        const char *action = text_or(xml_get(click, "action"), "");
        Relationship *link;
        Part *target = NULL;
        if (text_starts(action, "ppaction://hlinksldjump")) {
            TRY(part_target(&target, part, xml_get(click, "r:id")));
        } else if (page && text_starts(action, "ppaction://hlinkshowjump")) {
            size_t to = page_of_jump(text_after_last(action, '='), page, job->shown.count);
            target = to ? job->shown.items[to - 1] : NULL;
        } else {
            continue;
        }
        job->is_changed = true;
        const char *number = target ? map_get(&job->pages, target->name) : NULL;
        if (!number) {
            TRY(LIST_ADD(ctx, &dead, click));
            continue;
        }
        if (job->is_web_page) {
            TRY(part_link_external(&link, part, "hyperlink", text_format(ctx, SLIDE_SCHEME "%s", number)));
            xml_set(ctx, click, "r:id", link->id);
            xml_set(ctx, click, "action", NULL);
            continue;
        }
        if (!xml_ancestor(click, "a:p"))
            TRY(ensure_title(job, number));
        TRY(part_link(&link, part, "slide", target));
        xml_set(ctx, click, "r:id", link->id);
        xml_set(ctx, click, "action", "ppaction://hlinksldjump");
    }
    EACH (click, &dead)
        xml_remove(*click);
    return 0;
}

/* Only the name changes. Nothing opens the part by it. */
static int name_targets(Jumps *job, Part *part) {
    TRY(part_load_relationships(part));
    EACH (link, &part->relationships) {
        const char *page = (*link)->part ? map_get(&job->pages, (*link)->part->name) : NULL;
        if (!page || !text_equal((*link)->kind, "slide"))
            continue;
        xml_set(job->deck->ctx, (*link)->node, "Target", text_format(job->deck->ctx, "slide%s.xml", page));
        job->is_changed = true;
    }
    return 0;
}

static int set_shown(Context *ctx, Part *slide, bool is_shown) {
    XmlNode *root;
    TRY(part_xml(&root, slide));
    if (!is_shown || xml_get(root, "show"))
        xml_set(ctx, root, "show", is_shown ? NULL : "0");
    return 0;
}

static int number_links(bool *is_changed, Deck *deck, const bool *printed, bool is_web_page) {
    Context *ctx = deck->ctx;
    Jumps job = {.deck = deck, .is_web_page = is_web_page};
    PartList layouts = {0}, masters = {0};
    for (size_t index = 0; index < deck->slides.count; index++) {
        Part *slide = deck->slides.items[index].part;
        if (slide && printed)
            TRY(set_shown(ctx, slide, printed[index]));
        if (!slide || (printed && !printed[index]))
            continue;
        TRY(LIST_ADD(ctx, &job.shown, slide));
        TRY(map_put(ctx, &job.pages, slide->name, (void *)text_format(ctx, "%zu", job.shown.count)));
    }
    TRY(deck_layouts(&layouts, deck));
    TRY(deck_masters(&masters, deck));
    const PartList *const lists[] = {&job.shown, &layouts, &masters};
    for (size_t list = 0; list < COUNT(lists); list++) {
        for (size_t index = 0; index < lists[list]->count; index++) {
            Part *part = lists[list]->items[index];
            if (printed || is_web_page)
                TRY(settle_links(&job, part, lists[list] == &job.shown ? index + 1 : 0));
            TRY(name_targets(&job, part));
        }
    }
    *is_changed = job.is_changed;
    return 0;
}

int deck_number_links(bool *is_changed, Deck *deck, const bool *printed) {
    return number_links(is_changed, deck, printed, false);
}

int deck_anchor_links(bool *is_changed, Deck *deck) {
    return number_links(is_changed, deck, NULL, true);
}

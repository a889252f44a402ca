/* The type of a new slide: as large as suits how much there is to say, and spaced to fill its place. */
#include "pptx/edit/compose.h"

#include <math.h>

/* More than any slide holds, so that a long list is not written out anew for each of its slides. */
enum { MOST_PARAGRAPHS = 120 };

/* What a level of a body has before it is sized. Lengths are in EMU. */
typedef struct Level {
    double size, margin, indent;
    bool needs_indent; /* It has a bullet, and no room for it. */
} Level;

typedef struct Body {
    Block *block;
    Paragraphs shown;
    Level levels[TEXT_LEVELS];
    int deepest;
} Body;

typedef LIST(Body) Bodies;

double composition_type(const Composition *work, double points) {
    return fmax(round(points * work->unit), fmin(points, 9));
}

double composition_floor(const Composition *work) {
    return json_number(work->spec, "min_font_size", json_number(work->page.editor->design, "min_font_size", 0));
}

static TextExtent measure(Composition *work, const XmlNode *shape, double scale) {
    Page *page = &work->page;
    return text_measure(page->editor->metrics, &page->styling, shape, page_box_of(page, shape), scale);
}

static int write_plain(Composition *work, XmlNode *shape, const char *text, const Json *look, Bullet bullet) {
    Paragraphs paragraphs = {0};
    TRY(paragraphs_from_lines(&paragraphs, work->page.ctx, text, look, false));
    EACH (paragraph, &paragraphs)
        paragraph->bullet = bullet;
    return text_write(&work->page, shape, &paragraphs);
}

/* A text box lines up with the text of the placeholders, and those wrap their lines whatever the layout says. */
static XmlNode *add_aligned_shape(Page *page, const Slot *slot) {
    XmlNode *shape = page_add_text_shape(page, slot);
    if (!text_measure(page->editor->metrics, &page->styling, shape, slot->box, 1).wraps)
        xml_set(page->ctx, xml_find(shape, "a:bodyPr"), "wrap", "square");
    EACH_CHILD (model, slot->model ? NULL : xml_at(page->styling.lineage.master, "p:cSld/p:spTree"))
        if (text_equal(shape_placeholder_type(model), "body"))
            xml_set(page->ctx, xml_find(shape, "a:bodyPr"), "lIns", xml_get(xml_find(model, "a:bodyPr"), "lIns"));
    return shape;
}

int composition_write_lines(XmlNode **out, Composition *work, const Slot *slot, const char *text, const Json *look) {
    NEED(*out = add_aligned_shape(&work->page, slot));
    /* Some old templates centre whatever is no placeholder. */
    if (!slot->model && text_equal(xml_get(xml_child(work->own_styling.defaults, "a:lvl1pPr"), "algn"), "ctr"))
        xml_build(work->page.ctx, xml_find(*out, "a:p"), "<a:pPr algn='l'/>");
    return write_plain(work, *out, text, look, BULLET_NONE);
}

/* The next whole size, or of large type a few points less. */
static double smaller(double size, double least) {
    return fmax(size > 30 ? floor(size * 0.95) : ceil(size) - 1, least);
}

/* A title reads best on two lines at most, and a sentence of two lines in moderate type. */
static double title_size(Composition *work, const XmlNode *shape, double given, bool is_cover) {
    double least = fmin(given, composition_type(work, 20)), size = given;
    while (size > least) {
        TextExtent extent = measure(work, shape, size / given);
        bool is_large = size > composition_type(work, 28) && !xml_get(xml_find(shape, "a:rPr"), "sz");
        double most = (size * (is_large ? 1.7 : 2.9) + 12) * EMU_PER_POINT;
        if (!text_overflows(&extent) && !extent.splits_word && (is_cover || (double)extent.height < most))
            break;
        size = smaller(size, least);
    }
    return size;
}

static bool has_content(const Json *slide) {
    EACH_JSON (member, slide)
        if (text_in(member->string, "text bullets table chart image columns numbers diagram"))
            return true;
    return false;
}

/* The size at which the longest titles of the deck would fit this shape, which is still empty. */
static int common_title_size(double *out, Composition *work, XmlNode *shape, double given) {
    Context *ctx = work->page.ctx;
    Lessons *lessons;
    TRY(editor_lessons(&lessons, work->page.editor));
    const char *key =
        text_format(ctx, "%" PRId64 " %" PRId64 " %g", work->title.box.width, work->title.box.height, given);
    double *size = map_get(&lessons->title_sizes, key);
    if (!size) {
        size_t longest = 0;
        NEED(size = NEW(ctx, double));
        *size = given;
        EACH_JSON (slide, lessons->slides) {
            const char *title = cJSON_GetStringValue(json_peek(slide, "title"));
            if (!title || strlen(title) * 10 <= longest * 8 || strstr(title, "](") || !has_content(slide))
                continue;
            longest = MAX(longest, strlen(title));
            XmlNode *trial = xml_insert_after(shape, xml_copy(ctx, shape));
            TRY(write_plain(work, trial, title, NULL, BULLET_KEPT));
            *size = fmin(*size, title_size(work, trial, given, false));
            xml_remove(trial);
        }
        TRY(map_put(ctx, &lessons->title_sizes, key, size));
    }
    *out = *size;
    return 0;
}

int composition_write_title(Composition *work, const char *text) {
    Page *page = &work->page;
    Context *ctx = page->ctx;
    XmlNode *shape = add_aligned_shape(page, &work->title);
    bool is_cover = !work->blocks.count && !json_get(work->spec, "numbers");
    NEED(shape);
    if (!work->title.model) {
        xml_set(ctx, shape_identity(shape), "name", "Title");
        xml_set(ctx, xml_find(shape, "p:cNvSpPr"), "txBox", NULL);
        xml_set(ctx, xml_add(ctx, xml_find(shape, "p:nvPr"), "p:ph"), "type", "title");
        xml_set(ctx, xml_find(shape, "a:bodyPr"), "anchor", page->index || !is_cover ? "ctr" : "b");
        xml_build(ctx, xml_find(shape, "a:p"), "<a:pPr algn='l'/><a:endParaRPr sz='%ld' b='1'/>",
                  lround(composition_type(work, is_cover ? 36 : 26) * 100));
    }
    if (text_in(work->title.type, "body obj"))
        xml_build(ctx, xml_find(shape, "a:p"), "<a:pPr marL='0' indent='0'/>");
    composition_seed(work, shape, &work->habit->title, true);
    ParagraphStyle style = text_style_of(&page->styling, shape, NULL);
    double given = text_style_font(&page->styling, &style, xml_find(shape, "a:endParaRPr")).size, size = given;
    if (!is_cover)
        TRY(common_title_size(&size, work, shape, given));
    TRY(write_plain(work, shape, text, NULL, text_in(work->title.type, "body obj") ? BULLET_NONE : BULLET_KEPT));
    work->title_size = fmin(size, title_size(work, shape, given, is_cover));
    if (work->title_size < given)
        TRY(text_apply_look(ctx, shape, text_look_of(ctx, work->title_size, NULL)));
    text_fit(page, shape, 0);
    page->title = shape;
    return page_make_legible(page, shape);
}

static double inherited_length(const ParagraphStyle *style, const char *attribute) {
    for (size_t index = 0; index < COUNT(style->sources); index++)
        if (xml_get(style->sources[index], attribute))
            return fmin(fmax(xml_number(style->sources[index], attribute, 0), -1e7), 1e7);
    return 0;
}

/* Takes the sizes that a habit gave out of the empty paragraphs, since the list style is to hold them. */
static void read_levels(Body *body, Composition *work) {
    Page *page = &work->page;
    XmlNode *shape = body->block->shape, *probe = xml_build(page->ctx, NULL, "<a:p><a:pPr/></a:p>");
    EACH (paragraph, &body->shown)
        body->deepest = MAX(body->deepest, paragraph->level);
    for (int level = 0; level <= body->deepest; level++) {
        xml_set_integer(page->ctx, xml_child(probe, "a:pPr"), "lvl", level);
        ParagraphStyle style = text_style_of(&page->styling, shape, probe);
        body->levels[level] = (Level){text_style_font(&page->styling, &style, NULL).size,
                                      inherited_length(&style, "marL"), inherited_length(&style, "indent"),
                                      text_style_bullet(&style) && inherited_length(&style, "indent") >= 0};
    }
    EACH_BELOW (look, shape, "a:endParaRPr") {
        Level *level = &body->levels[text_level(look->parent)];
        level->size = fmin(fmax(xml_number(look, "sz", level->size * 100) / 100, 1), 4000);
        xml_set(page->ctx, look, "sz", NULL);
        XmlNode *properties = xml_previous(look, "a:pPr");
        if (xml_child(properties, "a:buChar") && xml_integer(properties, "indent", 0) >= 0) {
            level->needs_indent = true;
            xml_set(page->ctx, properties, "marL", NULL);
            xml_set(page->ctx, properties, "indent", NULL);
        }
    }
}

/* In the shape's list style, so that text which is typed later takes it too. `air` is added between the points. */
static void set_type(const Composition *work, const Body *body, double size, double air) {
    static const char *const names[] = {"a:lvl1pPr", "a:lvl2pPr", "a:lvl3pPr", "a:lvl4pPr", "a:lvl5pPr",
                                        "a:lvl6pPr", "a:lvl7pPr", "a:lvl8pPr", "a:lvl9pPr"};
    Context *ctx = work->page.ctx;
    XmlNode *list = xml_child(text_body(body->block->shape), "a:lstStyle");
    double scale = size / body->levels[0].size;
    xml_remove_children(list, NULL);
    for (int index = 0; index <= body->deepest; index++) {
        const Level *level = &body->levels[index];
        double own = scale == 1 ? level->size : fmin(size, fmax(round(level->size * scale), round(size * 0.85))),
               gap = index ? size * 0.2 + air / 8 : size * 0.45 + air;
        XmlNode *style = xml_add(ctx, list, names[index]);
        xml_build(ctx, style, "<a:spcBef><a:spcPts val='%ld'/></a:spcBef><a:defRPr sz='%ld'/>",
                  lround(fmin(gap, 1584)) * 100, lround(own * 100));
        if (level->needs_indent) {
            xml_set_integer(ctx, style, "marL", llround(size * (index + 1) * EMU_PER_POINT));
            xml_set_integer(ctx, style, "indent", llround(-size * EMU_PER_POINT));
        } else if (scale < 1 && level->margin > 0) {
            xml_set_integer(ctx, style, "marL", llround(level->margin * fmax(scale, 0.6)));
            xml_set_integer(ctx, style, "indent", llround(level->indent * fmax(scale, 0.6)));
        }
    }
}

/* Code and footnotes have a size of their own, which gives way where the text of their level is small. */
static void size_small_type(Composition *work, const Body *body) {
    Page *page = &work->page;
    XmlNode *shape = body->block->shape, *node = xml_child(text_body(shape), "a:p");
    for (size_t index = 0; node && index < body->shown.count; index++, node = xml_next(node, "a:p")) {
        const Json *look = body->shown.items[index].look;
        if (!json_get(look, SHARE_OF_TYPE))
            continue;
        ParagraphStyle style = text_style_of(&page->styling, shape, node);
        double around = text_style_font(&page->styling, &style, NULL).size,
               size = fmin(round(around * json_number(look, SHARE_OF_TYPE, 1)), around);
        size = fmax(fmin(size, json_number(look, "font_size", size)), 1);
        EACH_BELOW (run, node, NULL)
            if (xml_is_any(run, "a:rPr a:endParaRPr"))
                xml_set_integer(page->ctx, run, "sz", lround(size * 100));
    }
}

static bool fits(Composition *work, const Body *body, double share) {
    TextExtent extent = measure(work, body->block->shape, 1);
    return (double)extent.height <= (double)extent.room_height * share + EMU_PER_POINT && !extent.splits_word;
}

/* How many paragraphs stay on this slide: an even share if one more slide will do, and not parted from their children
 * or their heading.
 */
static size_t break_point(const Paragraphs *all, size_t fitting) {
    size_t count = MAX(all->count < 2 * fitting ? MIN((all->count + 1) / 2, fitting) : fitting, 1);
    for (size_t at = count; at > count / 2 && at < all->count; at--)
        if (!all->items[at].level && !json_get(all->items[at].look, CONTINUES_ITEM) &&
            !json_boolean(all->items[at - 1].look, "bold", false))
            return at;
    return count;
}

static bool is_alone(const Composition *work) {
    return work->blocks.count == 1 && !json_get(work->spec, "numbers");
}

static int open_body(Body *body, Composition *work, Block *block) {
    *body = (Body){.block = block, .shown = block->paragraphs};
    if (json_boolean(work->spec, "continue", true))
        body->shown.count = MIN(body->shown.count, MOST_PARAGRAPHS);
    NEED(block->shape = add_aligned_shape(&work->page, &block->slot));
    XmlNode *frame = xml_find(block->shape, "a:bodyPr");
    if (json_get(work->spec, "quote"))
        xml_set(work->page.ctx, frame, "anchor", "ctr");
    else
        composition_seed(work, block->shape, &work->habit->body, is_alone(work));
    if (!is_alone(work))
        xml_set(work->page.ctx, frame, "anchor", "t");
    read_levels(body, work);
    return composition_set_off(work, block);
}

/* A few lines may be somewhat larger than the template has them, unless its slides show that they never are. */
static double largest_size(const Composition *work, double given, double largest) {
    double below_title =
        work->title_size > 0 ? fmax(floor(work->title_size * 0.86), composition_type(work, 16)) : given;
    if (json_get(work->spec, "quote"))
        return given;
    if (work->text_size > 0)
        return work->text_size;
    if (!is_alone(work))
        return fmin(fmin(round(given * 1.15), below_title), largest);
    if (work->habit->body.voters && !work->page.editor->design)
        return work->title_size < given ? fmin(given, below_title) : given;
    double grown = work->habit->body.voters ? given : fmin(round(given * 1.15), composition_type(work, 22));
    return fmin(fmax(given, grown), below_title);
}

/* How much of its place text may fill. It grows beyond the template's size only if there is little of it. */
static double share_for(const Composition *work, const Body *body, double size) {
    if (size > body->levels[0].size)
        return 0.65;
    return size == body->levels[0].size && is_alone(work) ? 1 : 0.92;
}

static double choose_size(Composition *work, const Bodies *bodies, double size, double least) {
    for (;; size = smaller(size, least)) {
        bool all_fit = true;
        EACH (body, bodies) {
            set_type(work, body, size, 0);
            size_small_type(work, body);
            all_fit = all_fit && fits(work, body, share_for(work, body, size));
        }
        if (all_fit || size <= least)
            return size;
    }
}

static bool is_beside_figure(const Composition *work, const Bodies *bodies) {
    return bodies->count < work->blocks.count;
}

/* The same for all, so that the points of columns line up where they can. Points beside a figure reach down its whole
 * height if they can do so and still belong together. Else they stay close, and their panel is trimmed. */
static double choose_air(Composition *work, const Bodies *bodies, double size) {
    double filling = INFINITY;
    EACH (body, bodies) {
        TextExtent extent = measure(work, body->block->shape, 1);
        double gaps = 0;
        for (size_t index = 1; index < body->shown.count; index++)
            gaps += body->shown.items[index].level ? 0.125 : 1;
        if (gaps > 0)
            filling = fmin(filling, ((double)extent.room_height * 0.9 - (double)extent.height) / EMU_PER_POINT / gaps);
    }
    if (is_beside_figure(work, bodies) && filling <= size * 3)
        return fmax(filling, 0);
    return fmax(fmin(filling, size * (is_alone(work) ? 2 : 1.4)), 0);
}

/* Cards that would stay mostly empty end sooner. Columns still reach below the middle of the slide. */
static void trim_cards(Composition *work, const Bodies *bodies) {
    bool is_beside = is_beside_figure(work, bodies);
    int64_t needed = 0;
    if (work->blocks.count < 2 || (!is_beside && (work->keeps_places || json_get(work->spec, "takeaway"))))
        return;
    EACH (body, bodies)
        needed = MAX(needed, measure(work, body->block->shape, 1).height + composition_length(work, 12));
    EACH (body, bodies) {
        Box box = body->block->slot.box;
        if (needed * 5 > box.height * 4 || (is_beside && !xml_at(body->block->shape, "p:spPr/a:solidFill")))
            continue;
        box.height = is_beside ? needed : MAX(needed + composition_length(work, 16), box.height * 3 / 5);
        shape_set_box(work->page.ctx, body->block->shape, box);
        /* It has little room to spare now, so it grows with whatever is added. */
        XmlNode *frame = is_beside ? xml_find(body->block->shape, "a:bodyPr") : NULL;
        xml_remove_children(frame, "a:noAutofit a:normAutofit a:spAutoFit");
        xml_add(work->page.ctx, frame, "a:spAutoFit");
    }
}

/* A few lines that have a slide to themselves stand somewhat above its middle. */
static void lower_text(Composition *work, const Body *body) {
    TextExtent extent = measure(work, body->block->shape, 1);
    int64_t spare = extent.room_height * 9 / 10 - extent.height;
    if (is_alone(work) && !extent.top && !body->block->heading && spare > composition_length(work, 20))
        xml_set_integer(work->page.ctx, xml_find(body->block->shape, "a:bodyPr"), "tIns", spare * 2 / 5);
}

/* Beside neighbours that leave the body as the layout has it, so does this. */
static bool stays_as_given(Composition *work, const Body *body, double size) {
    if (!is_alone(work) || size != body->levels[0].size)
        return false;
    XmlNode *list = xml_child(text_body(body->block->shape), "a:lstStyle");
    if (!json_get(work->spec, "quote") && (work->page.editor->design || !work->habit->body.voters))
        return false;
    EACH_CHILD (style, list)
        xml_remove_children(style, "a:spcBef");
    if (!xml_get(xml_find(work->habit->body.model, "a:endParaRPr"), "sz"))
        xml_remove_children(list, NULL);
    return fits(work, body, 1);
}

static int cut_to_fit(Composition *work, Body *body, double size) {
    TextExtent extent = measure(work, body->block->shape, 1);
    if (!json_boolean(work->spec, "continue", true) || body->shown.count < 2 || !text_overflows(&extent))
        return 0;
    work->text_size = size;
    body->shown.count = break_point(&body->block->paragraphs, extent.fitting);
    TRY(text_write(&work->page, body->block->shape, &body->shown));
    size_small_type(work, body);
    return 0;
}

int composition_write_text(Composition *work, double largest) {
    Bodies bodies = {0};
    double size = INFINITY, asked = composition_floor(work);
    EACH (block, &work->blocks) {
        Body body;
        if (block->kind != BLOCK_TEXT || !block->paragraphs.count)
            continue;
        TRY(open_body(&body, work, block));
        TRY(LIST_ADD(work->page.ctx, &bodies, body));
        size = fmin(size, fmax(largest_size(work, body.levels[0].size, largest), fmin(asked, body.levels[0].size)));
    }
    double least = fmin(size, asked > 0 ? asked : composition_type(work, is_alone(work) ? 14 : 12));
    EACH (body, &bodies) {
        set_type(work, body, size, 0);
        TRY(text_write(&work->page, body->block->shape, &body->shown));
    }
    size = choose_size(work, &bodies, size, least);
    EACH (body, &bodies)
        TRY(cut_to_fit(work, body, size));
    double air = choose_air(work, &bodies, size);
    EACH (body, &bodies) {
        Paragraphs *rest = &body->block->paragraphs;
        if (!stays_as_given(work, body, size)) {
            set_type(work, body, size, air);
            lower_text(work, body);
        }
        text_fit(&work->page, body->block->shape, least);
        rest->items += body->shown.count;
        rest->count = rest->capacity = rest->count - body->shown.count;
    }
    trim_cards(work, &bodies);
    return 0;
}

/* A new slide from its description, and the slides that continue it. */
#include "pptx/edit/compose.h"

#include "base/number.h"
#include "base/suggest.h"

/* More than any slide holds, so that a long list is not written out anew for each of its slides. */
enum { MOST_PARAGRAPHS = 120 };

static Json *look_with(Context *ctx, const char *flag) {
    Json *look = json_new_object(ctx);
    json_add_flag(ctx, look, flag, true);
    return look;
}

static int read_blocks(Composition *work, Edit *edit, const Json *spec) {
    static const char *const keys[] = {[BLOCK_CHART] = "chart", [BLOCK_TABLE] = "table", [BLOCK_PICTURE] = "image"};
    Context *ctx = edit->ctx;
    size_t first = work->blocks.count;
    Block text = {.kind = BLOCK_TEXT};
    if (json_get(spec, "quote"))
        TRY(paragraphs_from_lines(&text.paragraphs, ctx, json_string(spec, "quote", ""), look_with(ctx, "italic"),
                                  false));
    EACH (paragraph, &text.paragraphs)
        paragraph->bullet = BULLET_NONE;
    TRY(paragraphs_read(&text.paragraphs, ctx, json_get(spec, "text"), BULLET_NONE));
    TRY(paragraphs_read(&text.paragraphs, ctx, json_get(spec, "bullets"), BULLET_DOT));
    for (BlockKind kind = BLOCK_CHART; kind <= BLOCK_PICTURE; kind++) {
        Block block = {.kind = kind, .spec = json_get(spec, keys[kind])};
        if (kind == BLOCK_TABLE)
            TRY(slide_table_read_rows(&block.rows, edit, block.spec));
        if (block.spec)
            TRY(LIST_ADD(ctx, &work->blocks, block));
    }
    if (text.paragraphs.count || (json_get(spec, "heading") && first == work->blocks.count))
        TRY(LIST_ADD(ctx, &work->blocks, text));
    if (first < work->blocks.count)
        work->blocks.items[first].heading = json_string(spec, "heading", NULL);
    return 0;
}

static Role role_of(const Composition *work, size_t index) {
    static const Role alone[] = {ROLE_CONTENT, ROLE_CHART, ROLE_TABLE, ROLE_CONTENT};
    const Block *blocks = work->blocks.items;
    if (json_get(work->spec, "numbers"))
        return work->blocks.count == 1 && blocks[0].kind == BLOCK_TEXT ? ROLE_NUMBERS : ROLE_TITLE_ONLY;
    if (json_get(work->spec, "quote") && work->blocks.count == 1)
        return ROLE_QUOTE;
    if (!work->blocks.count)
        return !json_get(work->spec, "title") || json_get(work->spec, "placeholders") ? ROLE_CONTENT
               : !index                                                               ? ROLE_TITLE
               : json_get(work->spec, "subtitle") || work->page.editor->design        ? ROLE_SECTION
                                                                                      : ROLE_CONTENT;
    if (work->blocks.count != 2)
        return work->blocks.count == 1 ? alone[blocks[0].kind] : ROLE_CONTENT;
    if (blocks[0].heading || blocks[1].heading)
        return ROLE_COMPARISON;
    if (json_get(work->spec, "columns") || blocks[1].kind != BLOCK_TEXT)
        return ROLE_TWO_COLUMNS;
    return blocks[0].kind == BLOCK_PICTURE ? ROLE_PICTURE : ROLE_CONTENT;
}

static double floor_of(const Composition *work) {
    return json_number(work->spec, "min_font_size", json_number(work->page.editor->design, "min_font_size", 0));
}

static int write_into(Composition *work, const Slot *slot, const Paragraphs *paragraphs) {
    XmlNode *shape = page_add_text_shape(&work->page, slot);
    NEED(shape);
    /* A text box lines up with the text of the placeholders. */
    EACH_CHILD (model, slot->model ? NULL : xml_at(work->page.styling.lineage.master, "p:cSld/p:spTree"))
        if (text_equal(shape_placeholder_type(model), "body"))
            xml_set(work->page.ctx, xml_find(shape, "a:bodyPr"), "lIns", xml_get(xml_find(model, "a:bodyPr"), "lIns"));
    TRY(text_write(&work->page, shape, paragraphs));
    text_fit(&work->page, shape, shape_is_title(shape) ? 0 : floor_of(work));
    return 0;
}

static int write_lines(Composition *work, const Slot *slot, const char *text, const Json *look) {
    Paragraphs paragraphs = {0};
    TRY(paragraphs_from_lines(&paragraphs, work->page.ctx, text, look, false));
    EACH (paragraph, &paragraphs)
        paragraph->bullet = text_in(slot->type, "title ctrTitle") ? BULLET_KEPT : BULLET_NONE;
    return write_into(work, slot, &paragraphs);
}

static int write_title(Composition *work, const char *title) {
    const Slot *slot = slots_take(&work->slots, "title ctrTitle");
    if (slot)
        return write_lines(work, slot, title, NULL);
    Box slide = deck_box(work->page.editor->deck);
    Slot own = {.type = "title", .box = {slide.width / 20, slide.height / 25, slide.width * 9 / 10, slide.height / 7}};
    Json *look = look_with(work->page.ctx, "bold");
    json_add_number(work->page.ctx, look, "font_size", 28);
    return write_lines(work, &own, title, look);
}

static int write_named(Composition *work, const Json *value) {
    Context *ctx = work->page.ctx;
    TextList names = {0};
    Paragraphs paragraphs = {0};
    XmlNode *shape;
    EACH (slot, &work->slots) {
        const char *name = text_or(xml_get(shape_identity(slot->model), "name"), "");
        int64_t index = xml_integer(shape_placeholder(slot->model), "idx", 0);
        if (slot->is_used)
            continue;
        TRY(LIST_ADD(ctx, &names, text_format(ctx, "%" PRId64 " (%s)", index, name)));
        if (index != integer_or(value->string, -1) && !text_equal(name, value->string))
            continue;
        slot->is_used = true;
        if (text_equal(slot->type, "pic"))
            return page_add_picture(&shape, &work->page, slot, value);
        TRY(paragraphs_read(&paragraphs, ctx, value, BULLET_KEPT));
        return write_into(work, slot, &paragraphs);
    }
    return FAIL(ctx, QUIRE_NOT_FOUND, suggest_hint(ctx, value->string, "free placeholders", &names),
                "the layout has no placeholder \"%s\"", text_brief(ctx, value->string, 60));
}

/* How many paragraphs stay on this slide: an even share if one more slide will do, and not parted from their children.
 */
static size_t break_point(const Paragraphs *all, size_t fitting) {
    size_t count = MAX(all->count < 2 * fitting ? MIN((all->count + 1) / 2, fitting) : fitting, 1);
    for (size_t at = count; at > count / 2 && at < all->count; at--)
        if (!all->items[at].level)
            return at;
    return count;
}

static int write_text(Composition *work, Block *block) {
    Page *page = &work->page;
    Paragraphs shown = block->paragraphs;
    bool may_continue = json_boolean(work->spec, "continue", true);
    XmlNode *shape = page_add_text_shape(page, &block->slot);
    NEED(shape);
    shown.count = may_continue ? MIN(shown.count, MOST_PARAGRAPHS) : shown.count;
    TRY(text_write(page, shape, &shown));
    if (may_continue && shown.count > 1 && text_fitting_scale(page, shape, floor_of(work)) <= 0) {
        shown.count = break_point(
            &block->paragraphs, text_measure(page->editor->metrics, &page->styling, shape, block->slot.box, 1).fitting);
        TRY(text_write(page, shape, &shown));
    }
    /* A few lines beside a chart or a picture stand level with its middle. */
    BlockKind first = work->blocks.items[0].kind;
    if (work->blocks.count == 2 && !block->heading && !json_get(work->spec, "columns") &&
        (first == BLOCK_CHART || first == BLOCK_PICTURE))
        xml_set(page->ctx, xml_find(shape, "a:bodyPr"), "anchor", "ctr");
    text_fit(page, shape, floor_of(work));
    block->paragraphs.items += shown.count;
    block->paragraphs.count = block->paragraphs.capacity = block->paragraphs.count - shown.count;
    return 0;
}

static int write_heading(Composition *work, Block *block) {
    Json *look = NULL;
    if (!block->heading_slot.model) {
        int64_t height = MIN(40 * EMU_PER_POINT, block->slot.box.height / 3);
        block->heading_slot.box = (Box){block->slot.box.x, block->slot.box.y, block->slot.box.width, height};
        block->slot.box.y += height;
        block->slot.box.height -= height;
        look = look_with(work->page.ctx, "bold");
        json_add_number(work->page.ctx, look, "font_size", 22);
    }
    return write_lines(work, &block->heading_slot, block->heading, look);
}

static int write_block(Composition *work, Block *block) {
    XmlNode *shape;
    if (block->heading)
        TRY(write_heading(work, block));
    if (block->kind == BLOCK_TEXT)
        return block->paragraphs.count ? write_text(work, block) : 0;
    if (block->kind == BLOCK_TABLE)
        return page_add_table(&shape, &work->page, &block->slot, block->spec, block->rows, &block->next_row,
                              json_boolean(work->spec, "continue", true));
    return (block->kind == BLOCK_CHART ? page_add_chart : page_add_picture)(&shape, &work->page, &block->slot,
                                                                            block->spec);
}

/* A subtitle or an attribution takes a placeholder that is left, or else a strip of the content's place. */
static int write_aside(Composition *work, const char *text, bool is_above) {
    Context *ctx = work->page.ctx;
    const Slot *slot = text ? slots_take(&work->slots, "subTitle body obj") : NULL;
    if (!text || slot)
        return text ? write_lines(work, slot, text, NULL) : 0;
    Slot strip = {.box = page_content_area(&work->page)};
    int64_t height = 34 * EMU_PER_POINT;
    bool has_numbers = json_get(work->spec, "numbers");
    EACH (block, &work->blocks) {
        Box *box = &block->slot.box;
        strip.box = block == work->blocks.items ? *box : box_around(strip.box, *box);
        box->y += is_above && !has_numbers ? height : 0;
        box->height -= is_above && has_numbers ? 0 : MIN(height, box->height / 2);
    }
    if (has_numbers && is_above) {
        strip.box = work->numbers;
        work->numbers.y += height;
        work->numbers.height -= height;
    }
    strip.box.y += is_above ? 0 : strip.box.height - height;
    strip.box.height = height;
    Json *look = json_new_object(ctx);
    json_add_number(ctx, look, "font_size", 18);
    return write_lines(work, &strip, text, look);
}

static int fill_slide(Composition *work, bool is_first) {
    Context *ctx = work->page.ctx;
    const char *title = json_string(work->spec, "title", NULL),
               *attribution = json_string(work->spec, "attribution", NULL);
    if (!text_is_empty(title))
        TRY(write_title(work, is_first
                                  ? title
                                  : text_format(ctx, "%s%s", title,
                                                json_string(work->page.editor->design, "continued", " (continued)"))));
    EACH_JSON (value, is_first ? json_get(work->spec, "placeholders") : NULL)
        TRY(write_named(work, value));
    TRY(composition_place(work));
    TRY(write_aside(work, is_first ? json_string(work->spec, "subtitle", NULL) : NULL, true));
    if (json_get(work->spec, "numbers"))
        TRY(page_add_numbers(&work->page, work->numbers, json_get(work->spec, "numbers"), !work->blocks.count));
    TRY(write_aside(work, attribution && is_first ? text_format(ctx, "— %s", attribution) : NULL, false));
    EACH (block, &work->blocks)
        TRY(write_block(work, block));
    /* A slide given no content is to be filled by later operations, so it offers its places. */
    bool is_bare = !work->blocks.count && !json_get(work->spec, "numbers") && !json_get(work->spec, "subtitle") &&
                   !json_get(work->spec, "placeholders") && !work->page.editor->design;
    EACH (slot, &work->slots)
        if (is_bare && !slot->is_used)
            page_add_text_shape(&work->page, slot);
    return page_inherit_footers(&work->page);
}

static int start_slide(Composition *work, Editor *editor, size_t index) {
    Part *layout;
    bool has_text = false;
    EACH (block, &work->blocks)
        has_text |= block->kind == BLOCK_TEXT;
    if (json_get(work->spec, "layout"))
        TRY(layout_by_name(&layout, editor, json_string(work->spec, "layout", ""), has_text));
    else
        TRY(layout_for_role(&layout, editor, role_of(work, index), has_text));
    TRY(layout_slots(&work->slots, editor, layout));
    return slides_create(&work->page, editor, layout, index);
}

/* Leaves the blocks that have more to show, and gives a description without what a first slide alone has. */
static const Json *keep_the_rest(Composition *work) {
    Json *spec = json_new_object(work->page.ctx);
    for (size_t index = work->blocks.count; index--;)
        if (!work->blocks.items[index].paragraphs.count && !work->blocks.items[index].next_row)
            LIST_REMOVE(&work->blocks, index);
    EACH_JSON (member, work->spec)
        if (text_in(member->string, "title layout min_font_size hidden background transition advance_after"))
            json_add(spec, member->string, json_copy(work->page.ctx, member));
    return spec;
}

int slide_compose(Editor *editor, const Json *spec, size_t index) {
    Composition work = {.page.editor = editor, .spec = spec};
    size_t count = 0;
    EACH_JSON (column, json_get(spec, "columns"))
        TRY(read_blocks(&work, editor->edit, column));
    TRY(read_blocks(&work, editor->edit, spec));
    do {
        TRY(context_check(editor->ctx));
        TRY(start_slide(&work, editor, index + count));
        TRY(fill_slide(&work, !count++));
        TRY(page_apply_settings(&work.page, work.spec));
        work.spec = keep_the_rest(&work);
    } while (work.blocks.count);
    if (count > 1)
        context_warn(editor->ctx, "continued",
                     "Slide %zu did not hold all its content, which continues to slide %zu; later slides' numbers are "
                     "higher by %zu.",
                     index + 1, index + count, count - 1);
    return text_is_empty(json_string(spec, "section", NULL))
               ? 0
               : deck_sections_start(editor->deck, index, json_string(spec, "section", ""));
}

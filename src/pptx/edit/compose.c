/* A new slide from its description, and the slides that continue it. */
#include "pptx/edit/compose.h"
#include "base/effect.h"
#include "base/schema.h"
#include "base/schema_resource.h"

#include <math.h>

static int read_blocks(Composition *work, Edit *edit, const Json *spec) {
    static const char *const keys[] = {
        [BLOCK_CHART] = "chart", [BLOCK_TABLE] = "table", [BLOCK_PICTURE] = "image", [BLOCK_DIAGRAM] = "diagram"};
    Context *ctx = edit->ctx;
    size_t first = work->blocks.count;
    Block text = {.kind = BLOCK_TEXT};
    if (json_get(spec, "quote"))
        TRY(paragraphs_from_lines(&text.paragraphs, ctx, json_string(spec, "quote", ""), text_look_with(ctx, "italic"),
                                  false));
    EACH (paragraph, &text.paragraphs)
        paragraph->bullet = BULLET_NONE;
    TRY(paragraphs_read(&text.paragraphs, ctx, json_get(spec, "text"), BULLET_NONE));
    TRY(paragraphs_read(&text.paragraphs, ctx, json_get(spec, "bullets"), BULLET_DOT));
    for (BlockKind kind = BLOCK_CHART; kind <= BLOCK_DIAGRAM; kind++) {
        Block block = {.kind = kind, .spec = json_get(spec, keys[kind])};
        if (kind == BLOCK_TABLE && block.spec)
            TRY(slide_table_read_rows(&block.rows, edit, block.spec));
        if (block.spec)
            TRY(LIST_ADD(ctx, &work->blocks, block));
    }
    if (text.paragraphs.count || (json_get(spec, "heading") && first == work->blocks.count))
        TRY(LIST_ADD(ctx, &work->blocks, text));
    if (first < work->blocks.count)
        work->blocks.items[first].heading = json_string(spec, "heading", NULL);
    if (first < work->blocks.count && spec != work->spec)
        work->blocks.items[first].is_highlighted = json_boolean(spec, "highlight", false);
    return 0;
}

int slide_check_columns(DeckEditor *editor, const Json *spec) {
    size_t index = 0;
    EACH_JSON (column, json_get(spec, "columns")) {
        SCRATCH(scratch, editor->ctx);
        const char *place = text_format(&scratch, "columns[%zu]", index++);
        if (!editor->column_schema)
            TRY(schema_resource(&editor->column_schema, editor->ctx, "pptx/schemas/listed_column.json"));
        TRY(schema_check(editor->ctx, editor->column_schema, column, place));
    }
    return 0;
}

static Role role_of(const Composition *work, size_t index) {
    static const Role alone[] = {ROLE_CONTENT, ROLE_CHART, ROLE_TABLE, ROLE_CONTENT, ROLE_TITLE_ONLY};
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
    if (json_get(work->spec, "columns") && (blocks[0].heading || blocks[1].heading))
        return ROLE_COMPARISON;
    if (json_get(work->spec, "columns") || blocks[1].kind != BLOCK_TEXT)
        return ROLE_TWO_COLUMNS;
    return blocks[0].kind == BLOCK_PICTURE ? ROLE_PICTURE : ROLE_CONTENT;
}

static int start_slide(Composition *work, DeckEditor *editor, size_t index) {
    Part *layout;
    bool has_text = false;
    EACH (block, &work->blocks)
        has_text |= block->kind == BLOCK_TEXT;
    if (json_get(work->spec, "layout"))
        TRY(layout_by_name(&layout, editor, json_string(work->spec, "layout", ""), has_text));
    else if (work->like.layout)
        layout = work->like.layout;
    else
        TRY(layout_for_role(&layout, editor, role_of(work, index), has_text));
    TRY(layout_slots(&work->slots, editor, layout));
    TRY(slides_create(&work->page, editor, layout, index));
    int panels = text_index(json_string(work->spec, "panels", json_string(editor->design, "panels", NULL)),
                            "cards rules solid none");
    work->panels = panels < 0 ? design_panels(work->page.styling.theme) : (Panels)panels;
    return composition_follow(work);
}

/* While office_generate makes its slides, it counts those of the template. */
static int read_like(Composition *work, DeckEditor *editor) {
    Lessons *lessons;
    size_t index;
    TRY(editor_lessons(&lessons, editor));
    if (!json_get(work->spec, "like"))
        return 0;
    if (!editor->design) {
        TRY(slide_index(&index, editor, work->spec, "like"));
        return slide_sample(&work->like, editor->deck, editor->deck->slides.items[index].part);
    }
    double number = json_number(work->spec, "like", 0);
    if (number > (double)lessons->template.count)
        return FAIL(editor->ctx, QUIRE_NOT_FOUND,
                    text_format(editor->ctx, "It counts the slides of the template, of which there are %zu.",
                                lessons->template.count),
                    "like is %g, and there is no such slide", number);
    return slide_sample(&work->like, editor->deck, lessons->template.items[(size_t)number - 1]);
}

static void add_continued_arguments(Context *ctx, Json *spec, const Json *first) {
    EACH_JSON (member, first)
        if (text_in(member->string, CONTINUED_ARGUMENTS))
            json_add(spec, member->string, json_copy(ctx, member));
}

/* Leaves the blocks that have more to show, and gives a description without what a first slide alone has. */
static const Json *keep_the_rest(Composition *work) {
    Json *spec = json_new_object(work->page.ctx);
    for (size_t index = work->blocks.count; index--;)
        if (!work->blocks.items[index].paragraphs.count && !work->blocks.items[index].next_row)
            LIST_REMOVE(&work->blocks, index);
    add_continued_arguments(work->page.ctx, spec, work->spec);
    return spec;
}

/* The object that some text which is still to be shown was written ahead of, or 0. */
static int64_t overtaking_object(const Composition *work) {
    EACH (block, &work->blocks)
        if (block->paragraphs.count && json_get(block->paragraphs.items->look, FORERUNS))
            return json_integer(block->paragraphs.items->look, FORERUNS, 0);
    return 0;
}

/* Makes the slides that `spec` needs, after the `count` that stand from `index` on already. */
static int compose_run(size_t *count, int64_t *crowded, DeckEditor *editor, const Json *spec, size_t index) {
    Box slide = deck_box(editor->deck);
    /* Type on a low slide is a little larger than in proportion, as templates have it. */
    double share = fmin((double)slide.height / 540, (double)slide.width / 720) / EMU_PER_POINT;
    Composition work = {.page.editor = editor, .spec = spec, .unit = share < 1 ? pow(share, 0.8) : share};
    effect_allow(spec, "min_font_size");
    TRY(read_like(&work, editor));
    EACH_JSON (column, json_get(spec, "columns"))
        TRY(read_blocks(&work, editor->edit, column));
    TRY(read_blocks(&work, editor->edit, spec));
    do {
        TRY(context_check(editor->ctx));
        TRY(start_slide(&work, editor, index + *count));
        TRY(page_apply_settings(&work.page, work.spec));
        TRY(composition_write(&work, !(*count)++));
        work.spec = keep_the_rest(&work);
        *crowded = overtaking_object(&work);
    } while (work.blocks.count && !*crowded);
    return 0;
}

int slide_compose(int64_t *crowded, DeckEditor *editor, const Json *spec, const Json *sequels, size_t index) {
    size_t count = 0;
    TRY(compose_run(&count, crowded, editor, spec, index));
    EACH_JSON (sequel, sequels) {
        if (*crowded)
            break;
        Json *whole = json_copy(editor->ctx, sequel);
        add_continued_arguments(editor->ctx, whole, spec);
        if (json_get(spec, "like"))
            json_add_number(editor->ctx, whole, "like", json_number(spec, "like", 0));
        TRY(compose_run(&count, crowded, editor, whole, index));
    }
    if (*crowded) {
        while (count--)
            TRY(slides_delete(editor, index + count));
        return 0;
    }
    if (count > 1)
        context_warn(editor->ctx, "continued",
                     "Slide %zu did not hold all its content, which continues to slide %zu; later slides' numbers are "
                     "higher by %zu.",
                     index + 1, index + count, count - 1);
    return text_is_empty(json_string(spec, "section", NULL))
               ? 0
               : deck_sections_start(editor->deck, index, json_string(spec, "section", ""));
}

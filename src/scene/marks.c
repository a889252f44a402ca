/* Noting what a person has pointed at, and finding it again once the file has changed. Addresses shift and are used
 * anew, so a mark also holds hashes of the thing and of what lies around it. */
#include "base/number.h"
#include "docx/line.h"
#include "scene/sheet.h"
#include "xlsx/value.h"

enum { MOST_CHOSEN = 200, BRIEF_TEXT = 400, ROWS_ABOVE = 200, HEAD_ROWS = 20, CELLS_TOLD = 12 };

static const char *print_of(Context *ctx, const char *text) {
    return scene_print(ctx, hash_bytes(slice_of(text), 0));
}

static int fail_gone(Context *ctx, const char *what) {
    return FAIL(ctx, QUIRE_CONFLICT, "Ask the person to select it again, or find it with office_parse.",
                "the selection is out of date: %s", what);
}

static int fail_choice(Context *ctx) {
    return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Select from 1 to 200 of the shapes or paragraphs that are shown.",
                "that cannot be selected");
}

static bool differs(const Json *a, const Json *b, const char *key) {
    return !text_equal(json_string(a, key, ""), json_string(b, key, ""));
}

static void add_told(Json *out, Context *ctx, Buffer *address, Buffer *text, bool has_changed) {
    json_add_string(ctx, out, "address", buffer_keep(address, ctx));
    json_add_string(ctx, out, "text", text_brief(ctx, buffer_text(text), BRIEF_TEXT));
    json_add_flag(ctx, out, "changed_since", has_changed);
}

/* Shapes */

static Json *shape_prints(Context *ctx, const Json *shape) {
    Json *prints = json_new_object(ctx);
    json_add_string(ctx, prints, "identity",
                    print_of(ctx, text_format(ctx, "%s %s %s", json_string(shape, "id", ""),
                                              json_string(shape, "kind", ""), json_string(shape, "name", ""))));
    json_add_string(ctx, prints, "text", print_of(ctx, json_string(shape, "text", "")));
    json_add_string(ctx, prints, "print", json_string(shape, "print", ""));
    return prints;
}

static int mark_shapes(Json *mark, Context *ctx, const Scene *scene, const Json *choice) {
    size_t slide = (size_t)json_integer(choice, "slide", 0) - 1;
    Json *shapes = json_new_array(ctx), *items = json_add_array(ctx, mark, "items"),
         *texts = json_add_object(ctx, mark, "texts");
    if (slide >= scene->deck->slides.count)
        return fail_choice(ctx);
    TRY(scene_list_shapes(shapes, ctx, scene, slide));
    json_add_string(ctx, mark, "slide", xml_get(scene->deck->slides.items[slide].entry, "id"));
    json_add_count(ctx, mark, "position", slide);
    EACH_JSON (shape, shapes) {
        bool is_chosen = false;
        EACH_JSON (chosen, json_get(shape, "shape") ? json_get(choice, "shapes") : NULL)
            is_chosen |= text_equal(json_print(ctx, chosen), json_print(ctx, json_get(shape, "shape")));
        if (is_chosen)
            json_add(items, NULL, shape_prints(ctx, shape));
        if (*json_string(shape, "text", ""))
            json_add_boolean(ctx, texts, print_of(ctx, json_string(shape, "text", "")), true);
    }
    size_t count = json_count(items);
    return count && count == json_count(json_get(choice, "shapes")) ? 0 : fail_choice(ctx);
}

static size_t find_slide(const Deck *deck, const Json *mark) {
    size_t found = SIZE_MAX;
    for (size_t index = 0; index < deck->slides.count; index++)
        if (text_equal(xml_get(deck->slides.items[index].entry, "id"), json_string(mark, "slide", NULL)) &&
            (found == SIZE_MAX || (int64_t)index == json_integer(mark, "position", 0)))
            found = index;
    return found;
}

/* A new slide may get the id of one that went. It is another if it has none of several texts. */
static bool is_another_slide(Context *ctx, const Json *mark, const Json *shapes) {
    EACH_JSON (shape, shapes)
        if (json_get(json_get(mark, "texts"), print_of(ctx, json_string(shape, "text", ""))))
            return false;
    return json_count(json_get(mark, "texts")) > 1;
}

static int find_shapes(Json *out, Context *ctx, const Scene *scene, const Json *mark) {
    BUFFER(address, ctx);
    BUFFER(text, ctx);
    Json *shapes = json_new_array(ctx), *targets = json_add_array(ctx, out, "targets");
    size_t slide = find_slide(scene->deck, mark);
    bool has_changed = false;
    if (slide != SIZE_MAX)
        TRY(scene_list_shapes(shapes, ctx, scene, slide));
    if (slide == SIZE_MAX || is_another_slide(ctx, mark, shapes))
        return fail_gone(ctx, "its slide was deleted or written anew");
    buffer_format(&address, "slide %zu", slide + 1);
    EACH_JSON (item, json_get(mark, "items")) {
        const Json *found = NULL;
        EACH_JSON (shape, shapes)
            if (!found && json_get(shape, "shape") && !differs(item, shape_prints(ctx, shape), "identity"))
                found = shape;
        if (!found)
            return fail_gone(ctx, "a selected shape was deleted, hidden or replaced");
        Json *target = json_add_object(ctx, targets, NULL);
        json_add_count(ctx, target, "slide", slide + 1);
        json_add(target, "shape", json_copy(ctx, json_get(found, "shape")));
        buffer_format(&address, " [%s]", json_print(ctx, json_get(found, "shape")));
        buffer_format(&text, "%s%s", text.size ? " | " : "",
                      *json_string(found, "text", "") ? json_string(found, "text", "")
                                                      : json_string(found, "name", ""));
        json_add(json_array_at(ctx, out, "boxes"), NULL, json_copy(ctx, json_get(found, "box")));
        json_add_string(ctx, json_array_at(ctx, out, "kinds"), NULL, json_string(found, "kind", ""));
        has_changed |= differs(item, found, "print");
    }
    add_told(out, ctx, &address, &text, has_changed);
    return 0;
}

/* Paragraphs */

/* From 1; 0 if there is none. */
static size_t paragraph_number(const Scene *scene, const char *id) {
    const XmlNode *node = map_get(&scene->document->blocks_by_id, id);
    for (size_t index = 0; node && index < scene->paragraphs.count; index++)
        if (scene->paragraphs.items[index].node == node)
            return index + 1;
    return 0;
}

static int mark_paragraphs(Json *mark, Context *ctx, const Scene *scene, const Json *choice) {
    size_t first = SIZE_MAX, last = 0;
    Json *items = json_add_array(ctx, mark, "items");
    EACH_JSON (block, json_get(choice, "blocks")) {
        size_t number = paragraph_number(scene, block->valuestring);
        if (!number)
            return fail_choice(ctx);
        first = MIN(first, number);
        last = MAX(last, number);
        Json *item = json_add_object(ctx, items, NULL);
        json_add_string(ctx, item, "block", scene->paragraphs.items[number - 1].id);
        json_add_count(ctx, item, "number", number);
        json_add_string(ctx, item, "print", scene_print(ctx, xml_hash(scene->paragraphs.items[number - 1].node)));
    }
    if (!last)
        return fail_choice(ctx);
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

static int find_paragraphs(Json *out, Context *ctx, const Scene *scene, const Json *mark) {
    BUFFER(address, ctx);
    BUFFER(text, ctx);
    Json *targets = json_add_array(ctx, out, "targets");
    int64_t shift;
    bool is_between = find_between(&shift, scene, mark), has_changed = false;
    EACH_JSON (item, json_get(mark, "items")) {
        size_t by_id = paragraph_number(scene, json_string(item, "block", NULL)),
               by_place = is_between ? (size_t)(json_integer(item, "number", 0) + shift) : 0,
               number = by_id ? by_id : by_place;
        if (!number || number > scene->paragraphs.count || (by_place && by_place != number))
            return fail_gone(ctx, "a selected paragraph was deleted, or rewritten along with those around it");
        const SceneParagraph *paragraph = &scene->paragraphs.items[number - 1];
        json_add_string(ctx, json_add_object(ctx, targets, NULL), "block", paragraph->id);
        buffer_format(&address, "%s[%s]", address.size ? " " : "", paragraph->id);
        buffer_format(&text, "%s%s", text.size ? " | " : "", line_text(ctx, paragraph->node));
        has_changed |= !text_equal(json_string(item, "print", ""), scene_print(ctx, xml_hash(paragraph->node)));
    }
    add_told(out, ctx, &address, &text, has_changed);
    return 0;
}

/* Cells */

typedef struct Survey {
    Workbook *book;
    Context *scratch;
    Range range;
    uint64_t inside, around;
    size_t count;
    Buffer *text;
} Survey;

/* Around a range are the cells above it and to its left. Of those, only the labels count, and which are filled. */
static int survey_row(void *payload, Row *row) {
    Survey *survey = payload;
    context_reset(survey->scratch);
    EACH (cell, &row->cells) {
        Address at = {row->number, cell->column};
        Value value = {.kind = VALUE_NONE};
        if (!cell_has_content(cell) || at.column > survey->range.last.column)
            continue;
        if (!cell->formula)
            TRY(value_of_cell(&value, survey->scratch, survey->book, cell));
        uint64_t place = (uint64_t)at.row << 16 | at.column;
        if (!range_contains(survey->range, at)) {
            survey->around += hash_bytes(value.kind == VALUE_TEXT ? value.text : slice_of("-"), place);
            continue;
        }
        survey->inside += hash_bytes(cell->formula ? cell->formula->text : value.text, place);
        if (++survey->count > CELLS_TOLD)
            continue;
        buffer_add(survey->text, survey->count > 1 ? " | " : "");
        TRY(value_add_displayed(survey->text, survey->scratch, survey->book, cell));
    }
    return 0;
}

static int survey_cells(Json *prints, Buffer *text, Context *ctx, Sheet *sheet, Range range) {
    SCRATCH(scratch, ctx);
    Survey survey = {.book = sheet->book, .scratch = &scratch, .range = range, .text = text};
    uint32_t near = range.first.row > ROWS_ABOVE ? range.first.row - ROWS_ABOVE : 1;
    if (near > 1)
        TRY(grid_visit(sheet->grid, 1, MIN(near - 1, HEAD_ROWS), false, survey_row, &survey));
    TRY(grid_visit(sheet->grid, near, range.last.row, false, survey_row, &survey));
    buffer_add(text, survey.count > CELLS_TOLD ? " | …" : "");
    json_add_string(ctx, prints, "inside", scene_print(ctx, survey.inside));
    json_add_string(ctx, prints, "around", scene_print(ctx, survey.around));
    json_add_string(ctx, prints, "extent", sheet->grid->used.first.row ? range_text(ctx, sheet->grid->used) : "");
    json_add_flag(ctx, prints, "is_empty", !survey.count);
    return grid_trim(sheet->grid);
}

static int mark_cells(Json *mark, Context *ctx, Scene *scene, const Json *choice) {
    BUFFER(text, ctx);
    SceneSheet *shown;
    Range range;
    TRY(scene_sheet(&shown, scene, json_string(choice, "sheet", "")));
    TRY(range_argument(&range, ctx, json_string(choice, "range", "")));
    json_add_string(ctx, mark, "sheet", xml_get(shown->sheet->node, "sheetId"));
    json_add_string(ctx, mark, "name", print_of(ctx, shown->sheet->name));
    json_add_string(ctx, mark, "range", json_string(choice, "range", ""));
    return survey_cells(mark, &text, ctx, shown->sheet, range);
}

/* By its name, or if it was renamed by its id. */
static const Sheet *find_sheet(bool *is_renamed, Context *ctx, const Workbook *book, const Json *mark) {
    const Sheet *by_id = NULL;
    *is_renamed = false;
    EACH (sheet, &book->sheets) {
        if (text_equal(print_of(ctx, (*sheet)->name), json_string(mark, "name", NULL)))
            return *sheet;
        if (text_equal(xml_get((*sheet)->node, "sheetId"), json_string(mark, "sheet", NULL)))
            by_id = *sheet;
    }
    *is_renamed = true;
    return by_id;
}

/* Cells have no identity. An edit of them, or beside them, changes one of three signs; rows or columns that come, go or
 * move change more. */
static int find_cells(Json *out, Context *ctx, Scene *scene, const Json *mark) {
    BUFFER(address, ctx);
    BUFFER(text, ctx);
    Json *now = json_new_object(ctx);
    const char *cells = json_string(mark, "range", "");
    SceneSheet *shown;
    Range range;
    bool is_renamed;
    const Sheet *sheet = find_sheet(&is_renamed, ctx, scene->book, mark);
    if (!sheet || !sheet->has_cells)
        return fail_gone(ctx, "its sheet was deleted");
    TRY(scene_sheet(&shown, scene, sheet->name));
    TRY(range_argument(&range, ctx, cells));
    TRY(survey_cells(now, &text, ctx, shown->sheet, range));
    sheet_name_add(&address, slice_of(sheet->name));
    buffer_format(&address, "!%s", cells);
    int signs = differs(mark, now, "inside") + differs(mark, now, "around") + differs(mark, now, "extent") + is_renamed;
    if (signs > 1 || (json_get(mark, "is_empty") && differs(mark, now, "around")))
        return fail_gone(
            ctx, text_format(ctx, "it was %s, and cells have since moved or changed around it", buffer_text(&address)));
    Json *target = json_add_object(ctx, json_add_array(ctx, out, "targets"), NULL);
    json_add_string(ctx, target, "sheet", sheet->name);
    json_add_string(ctx, target, "range", cells);
    add_told(out, ctx, &address, &text, differs(mark, now, "inside"));
    return 0;
}

int scene_mark(Json *mark, Context *ctx, Scene *scene, const Json *choice) {
    json_add_string(ctx, mark, "family", family_format(scene->family));
    if (json_count(json_get(choice, "shapes")) + json_count(json_get(choice, "blocks")) > MOST_CHOSEN)
        return fail_choice(ctx);
    if (scene->family == FAMILY_DECK)
        return mark_shapes(mark, ctx, scene, choice);
    return scene->family == FAMILY_DOCUMENT ? mark_paragraphs(mark, ctx, scene, choice)
                                            : mark_cells(mark, ctx, scene, choice);
}

int scene_find_mark(Json *out, Context *ctx, Scene *scene, const Json *mark) {
    if (!text_equal(json_string(mark, "family", NULL), family_format(scene->family)))
        return fail_gone(ctx, "the file is now of another kind");
    if (scene->family == FAMILY_DECK)
        return find_shapes(out, ctx, scene, mark);
    return scene->family == FAMILY_DOCUMENT ? find_paragraphs(out, ctx, scene, mark)
                                            : find_cells(out, ctx, scene, mark);
}

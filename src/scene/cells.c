/* The cells of a part of a sheet, as they show. */
#include "base/number.h"
#include "base/unicode.h"
#include "scene/sheet.h"
#include "xlsx/escapes.h"
#include "xlsx/value.h"

enum { MOST_CELLS = 8192, LONGEST_SHOWN = 2000 };

typedef struct Slot {
    Cell cell;
    const char *formula;
    bool is_there;
} Slot;

/* The cells are gathered first, since a conditional format reads the sheet too. */
typedef struct Window {
    Context *ctx;
    Scene *scene;
    SceneSheet *shown;
    Range range;
    Slot *slots;
    int64_t *row_styles; /* -1 for none. */
    Json *cells, *looks;
} Window;

static int gather_row(void *payload, Row *row) {
    Window *window = payload;
    Context *ctx = window->ctx;
    size_t line = row->number - window->range.first.row;
    if (attributes_flag(row->attributes, "customFormat"))
        integer_parse(&window->row_styles[line], attributes_get(row->attributes, "s"));
    EACH (cell, &row->cells) {
        if (!range_contains(window->range, (Address){row->number, cell->column}))
            continue;
        Slot *slot = &window->slots[line * range_width(window->range) + cell->column - window->range.first.column];
        Slice stored = shared_formulas_expand(&window->shown->shared, ctx, cell, row->number);
        BUFFER(typed, ctx);
        slot->is_there = true;
        TRY(cell_copy(&slot->cell, ctx, cell));
        if (!stored.data)
            continue;
        buffer_put(&typed, '=');
        formula_add_typed(&typed, escapes_decode(ctx, slice_from(stored, slice_starts(stored, "="))));
        slot->formula = buffer_keep(&typed, ctx);
    }
    return 0;
}

static const char *shortened(Context *ctx, const Buffer *text) {
    Slice head = utf8_head(buffer_slice(text), LONGEST_SHOWN);
    return text_format(ctx, "%.*s%s", SLICE_ARGS(head), head.size < text->size ? "…" : "");
}

static int add_value(Json *entry, const Window *window, const Slot *slot, const NumberFormat *format,
                     const double *number) {
    static const char *const kinds[] = {[VALUE_NUMBER] = "number", [VALUE_DATE] = "number", [VALUE_TEXT] = "text",
                                        [VALUE_BOOLEAN] = "truth", [VALUE_ERROR] = "error", [VALUE_NONE] = NULL};
    Context *ctx = window->ctx;
    BUFFER(shown, ctx);
    BUFFER(plain, ctx);
    Value value;
    TRY(value_of_cell(&value, ctx, window->scene->book, &slot->cell));
    if (number)
        number_format_show(&shown, format, *number, window->scene->book->date1904);
    else
        TRY(value_add_displayed(&shown, ctx, window->scene->book, &slot->cell));
    value_add_plain(&plain, value);
    json_add_string(ctx, entry, "kind", slot->formula && !slot->cell.value.data ? "missing" : kinds[value.kind]);
    json_add_string(ctx, entry, "text", shortened(ctx, &shown));
    if (slot->formula)
        json_add_string(ctx, entry, "typed", slot->formula);
    else if (!slice_equal(buffer_slice(&plain), buffer_slice(&shown)))
        json_add_string(ctx, entry, "typed", shortened(ctx, &plain));
    return 0;
}

static int add_cell(Window *window, Address address, const Slot *slot, uint32_t style) {
    Context *ctx = window->ctx;
    Workbook *book = window->scene->book;
    Json *over = json_new_object(ctx);
    const NumberFormat *format;
    double number;
    bool is_number = slot->cell.type == CELL_NUMBER && number_parse(&number, slice_trim(slot->cell.value));
    TRY(rules_apply(over, ctx, window->scene, window->shown, address, is_number ? &number : NULL));
    TRY(workbook_number_format(&format, book, style));
    bool is_general = text_equal_caseless(text_or(format->code, "General"), "General");
    NumberFormat conditional;
    if (json_get(over, "number_format")) {
        TRY(number_format_parse(&conditional, ctx, json_string(over, "number_format", "")));
        json_add_boolean(ctx, over, "is_general", false);
        format = &conditional;
    }
    if (is_number && look_number_color(format, number))
        json_set(over, "color", json_new_string(ctx, look_number_color(format, number)));
    if (!style && !cell_has_content(&slot->cell) && !json_first(over))
        return 0;
    Json *entry = json_add_object(ctx, window->cells, NULL);
    const char *key = text_format(ctx, "%u", style);
    json_add_count(ctx, entry, "row", address.row);
    json_add_count(ctx, entry, "column", address.column);
    json_add_count(ctx, entry, "style", style);
    if (json_first(over))
        json_add(entry, "over", over);
    if (!json_get(window->looks, key)) {
        Json *look = json_add_object(ctx, window->looks, key);
        look_of_style(look, ctx, book, style);
        json_add_flag(ctx, look, "is_general", is_general);
    }
    return cell_has_content(&slot->cell) ? add_value(entry, window, slot, format, is_number ? &number : NULL) : 0;
}

int scene_list_cells(Json *out, Context *ctx, Scene *scene, const char *name, Range range) {
    size_t width = range_width(range), height = range_height(range);
    Window window = {.ctx = ctx, .scene = scene, .range = range};
    if (width * height > MOST_CELLS)
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Ask for fewer.", "at most %d cells are given at once", MOST_CELLS);
    TRY(scene_sheet(&window.shown, scene, name));
    Grid *grid = window.shown->sheet->grid;
    NEED(window.slots = NEW_ARRAY(ctx, Slot, width * height));
    NEED(window.row_styles = NEW_ARRAY(ctx, int64_t, height));
    for (size_t line = 0; line < height; line++)
        window.row_styles[line] = -1;
    TRY(grid_visit(grid, range.first.row, range.last.row, false, gather_row, &window));
    window.cells = json_add_array(ctx, out, "cells");
    window.looks = json_add_object(ctx, out, "looks");
    for (uint32_t across = 0; across < width; across++) {
        uint32_t column_style = grid_inherited_style(grid, NULL, range.first.column + across);
        for (uint32_t line = 0; line < height; line++) {
            const Slot *slot = &window.slots[line * width + across];
            uint32_t inherited = window.row_styles[line] >= 0 ? (uint32_t)window.row_styles[line] : column_style;
            TRY(add_cell(&window, (Address){range.first.row + line, range.first.column + across}, slot,
                         slot->is_there ? slot->cell.style : inherited));
        }
    }
    return grid_trim(grid);
}

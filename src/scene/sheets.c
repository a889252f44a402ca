/* How a workbook's sheets are laid out. */
#include "base/number.h"
#include "scene/sheet.h"
#include "text/xstring.h"
#include "xlsx/recalc/recalc.h"
#include "xlsx/tables.h"

#include <math.h>

/* A column's width counts digits of the default font, which are 7 pixels wide in 11 point Calibri. */
static const double DIGIT = 5.25, TALLEST = 409.5, LINE_SPACING = 1.33;
enum { LONGEST_NOTE = 1000 };

int scene_list_sheets(Json *out, Context *ctx, const Scene *scene) {
    int64_t active = xml_integer(xml_at(scene->book->root, "x:bookViews/x:workbookView"), "activeTab", 0);
    EACH (sheet, &scene->book->sheets) {
        Json *entry = json_add_object(ctx, out, NULL);
        json_add_string(ctx, entry, "name", (*sheet)->name);
        json_add_flag(ctx, entry, "hidden", !text_equal(sheet_state(*sheet), "visible"));
        json_add_flag(ctx, entry, "is_chart", !(*sheet)->has_cells);
        json_add_flag(ctx, entry, "is_active", sheet - scene->book->sheets.items == active);
    }
    return 0;
}

/* A row that the file gives no height is as tall as its cells need, which Excel works out when it opens the file. */
typedef struct Measuring {
    Scene *scene;
    SceneSheet *shown;
    Context *scratch;
    double *sizes; /* Of each style's type. */
    bool *wraps;
    double *widths; /* Of each column. */
    Map merged;     /* The first cells of merges, which make no row taller. */
} Measuring;

static double digit_width(Workbook *book) {
    const XmlNode *font = workbook_style_at(book, "x:fonts", 0);
    double size = fmin(fmax(xml_number(xml_child(font, "x:sz"), "val", 11), 6), 72);
    bool is_narrow = text_in(text_or(xml_get(xml_child(font, "x:name"), "val"), "Calibri"), "Calibri Carlito");
    return round(size * (is_narrow ? 7.0 / 11 : 0.7)) * DIGIT / 7;
}

static double usual_width(Workbook *book, const XmlNode *frame) {
    return fmin(fmax(frame_usual_width(frame), 1), 255) * digit_width(book);
}

static double column_width(const SceneSheet *shown, const XmlNode *column) {
    if (xml_boolean(column, "hidden", false))
        return 0;
    return xml_get(column, "width") ? fmin(fabs(xml_number(column, "width", 0)), 255) * digit_width(shown->sheet->book)
                                    : shown->column_width;
}

static int wrapped_lines(double *out, const Measuring *job, const Cell *cell) {
    Slice text, line;
    double room = fmax(job->widths[cell->column] - 3, 1) / (job->sizes[cell->style] * 0.47);
    *out = 0;
    context_reset(job->scratch);
    TRY(cell_text(&text, job->scratch, job->scene->book, cell));
    while (slice_split(&line, &text, '\n'))
        *out += fmax(ceil((double)line.size / room), 1);
    return 0;
}

static int measure_row(void *payload, Row *row) {
    Measuring *job = payload;
    SceneSheet *shown = job->shown;
    double height = shown->row_height;
    shown->has_formulas |= row_has_formula(row);
    TRY(shared_formulas_note(&shown->shared, job->scene->ctx, row));
    if (attributes_flag(row->attributes, "hidden")) {
        height = 0;
    } else if (!number_parse(&height, attributes_get(row->attributes, "ht"))) {
        height = shown->row_height;
        EACH (cell, &row->cells) {
            double lines = 1;
            if (!cell->style || cell->style >= job->scene->book->cell_styles.count || !cell->value.data ||
                map_find(&job->merged, (Slice){(const char *)&(Address){row->number, cell->column}, sizeof(Address)}))
                continue;
            if (job->wraps[cell->style] && cell->type >= CELL_SHARED && cell->type <= CELL_STRING)
                TRY(wrapped_lines(&lines, job, cell));
            height = fmax(height, lines * job->sizes[cell->style] * LINE_SPACING);
        }
    }
    height = fmin(fabs(height), TALLEST);
    Stretch *last = shown->rows.count ? &shown->rows.items[shown->rows.count - 1] : NULL;
    if (last && last->last + 1 == row->number && last->size == height)
        last->last++;
    else if (height != shown->row_height)
        return LIST_ADD(job->scene->ctx, &shown->rows, (Stretch){row->number, row->number, height});
    return 0;
}

static int prepare_measuring(Measuring *job, Context *ctx, const XmlNode *frame) {
    Workbook *book = job->scene->book;
    SceneSheet *shown = job->shown;
    double usual = xml_number(xml_child(workbook_style_at(book, "x:fonts", 0), "x:sz"), "val", 11);
    shown->row_height = fmin(fmax(xml_number(xml_child(frame, "x:sheetFormatPr"), "defaultRowHeight", 15), 3), TALLEST);
    shown->column_width = usual_width(book, frame);
    NEED(job->sizes = NEW_ARRAY(ctx, double, book->cell_styles.count + 1));
    NEED(job->wraps = NEW_ARRAY(ctx, bool, book->cell_styles.count + 1));
    NEED(job->widths = NEW_ARRAY(ctx, double, LAST_COLUMN + 1));
    for (uint32_t style = 0; style < book->cell_styles.count; style++) {
        job->sizes[style] = fmax(usual * workbook_font_scale(book, style), 1);
        job->wraps[style] = xml_boolean(xml_child(book->cell_styles.items[style], "x:alignment"), "wrapText", false);
    }
    for (size_t column = 0; column <= LAST_COLUMN; column++)
        job->widths[column] = shown->column_width;
    EACH_NAMED (node, xml_child(frame, "x:cols"), "x:col") {
        double width = column_width(shown, node);
        int64_t last = MIN(xml_integer(node, "max", 0), LAST_COLUMN);
        for (int64_t column = MAX(xml_integer(node, "min", 0), 1); column <= last; column++)
            job->widths[column] = width;
    }
    EACH_CHILD (merge, xml_child(frame, "x:mergeCells")) {
        Range range;
        if (range_parse(&range, slice_of(xml_get(merge, "ref"))))
            TRY(map_store(ctx, &job->merged, slice_keep(ctx, (Slice){(const char *)&range.first, sizeof(Address)}),
                          merge));
    }
    return 0;
}

/* What follows the rows is not known while they stream by. It matters only to a sheet that has merges, whose rows are
 * measured again. */
static int measure(Scene *scene, SceneSheet *shown) {
    SCRATCH(memory, scene->ctx);
    SCRATCH(scratch, scene->ctx);
    Measuring job = {.scene = scene, .shown = shown, .scratch = &scratch};
    Sheet *sheet = shown->sheet;
    if (!sheet->grid) {
        Records *records;
        XmlNode *head;
        TRY(records_open(&records, &memory, sheet->part, "sheetData"));
        TRY(records_head(&head, &memory, records));
        TRY(prepare_measuring(&job, &memory, head));
        TRY(grid_open(&sheet->grid, sheet->part, measure_row, &job));
        if (!xml_child(sheet->grid->frame, "x:mergeCells") || !shown->rows.count)
            return 0;
    }
    shown->rows.count = 0;
    TRY(prepare_measuring(&job, &memory, sheet->grid->frame));
    return grid_visit(sheet->grid, 1, LAST_ROW, false, measure_row, &job);
}

int scene_sheet(SceneSheet **out, Scene *scene, const char *name) {
    Sheet *sheet;
    TRY(workbook_sheet(&sheet, scene->book, name));
    if ((*out = map_get(&scene->sheets, sheet->name)) != NULL)
        return 0;
    if (!sheet->has_cells || !sheet->part)
        return FAIL(scene->ctx, QUIRE_INVALID_ARGUMENT, "Choose another sheet.", "the sheet %s has no cells",
                    sheet->name);
    NEED(*out = NEW(scene->ctx, SceneSheet));
    (*out)->sheet = sheet;
    TRY(workbook_load_styles(scene->book));
    TRY(measure(scene, *out));
    /* As for reading, a workbook that asks to be calculated on opening is so only once a formula is met. */
    if ((*out)->has_formulas && workbook_awaits_calculation(scene->book)) {
        TRY(workbook_calculate_on_opening(scene->book));
        scene->sheets = (Map){0};
        scene->model = NULL;
        **out = (SceneSheet){.sheet = sheet};
        TRY(measure(scene, *out));
    }
    return map_put(scene->ctx, &scene->sheets, sheet->name, *out);
}

static void add_range(Context *ctx, Json *parent, const char *key, Range range) {
    scene_add_numbers(ctx, parent, key,
                      (double[]){range.first.row, range.first.column, range.last.row, range.last.column}, 4);
}

static int add_tables(Json *out, Context *ctx, Sheet *sheet) {
    TRY(sheet_load_tables(sheet));
    EACH (table, &sheet->tables) {
        const XmlNode *style = xml_child((*table)->root, "x:tableStyleInfo");
        Json *entry = json_add_object(ctx, out, NULL);
        add_range(ctx, entry, "range", (*table)->range);
        json_add_flag(ctx, entry, "has_header", table_has_header(*table) && xml_get(style, "name"));
        json_add_flag(ctx, entry, "has_totals", table_has_totals(*table) && xml_get(style, "name"));
        json_add_flag(ctx, entry, "has_stripes", xml_boolean(style, "showRowStripes", false));
        look_of_table(entry, ctx, sheet->book, text_or(xml_get(style, "name"), ""));
    }
    return 0;
}

static int add_notes(Json *out, Context *ctx, const Sheet *sheet) {
    XmlNode *root;
    TRY(part_related_xml(&root, sheet->part, "comments"));
    EACH_BELOW (comment, root, "x:comment") {
        BUFFER(text, ctx);
        EACH_BELOW (piece, comment, "x:t")
            buffer_add(&text, xstring_text(ctx, xml_text(piece)));
        json_add_string(ctx, out, text_or(xml_get(comment, "ref"), ""),
                        text_brief(ctx, buffer_text(&text), LONGEST_NOTE));
    }
    return 0;
}

static void add_lines(Json *out, Context *ctx, const SceneSheet *shown) {
    Json *rows = json_add_array(ctx, out, "rows"), *columns = json_add_array(ctx, out, "columns");
    json_add_number(ctx, out, "row_height", shown->row_height);
    json_add_number(ctx, out, "column_width", shown->column_width);
    EACH (run, &shown->rows)
        scene_add_numbers(ctx, rows, NULL, (double[]){run->first, run->last, run->size}, 3);
    EACH_NAMED (node, xml_child(shown->sheet->grid->frame, "x:cols"), "x:col")
        scene_add_numbers(ctx, columns, NULL,
                          (double[]){fmax(xml_number(node, "min", 1), 1), fmin(xml_number(node, "max", 0), LAST_COLUMN),
                                     column_width(shown, node)},
                          3);
}

int scene_describe_sheet(Json *out, Context *ctx, Scene *scene, const char *name) {
    SceneSheet *shown;
    TRY(scene_sheet(&shown, scene, name));
    const Grid *grid = shown->sheet->grid;
    const XmlNode *view = xml_at(grid->frame, "x:sheetViews/x:sheetView"), *pane = xml_child(view, "x:pane");
    bool is_frozen = text_starts(text_or(xml_get(pane, "state"), ""), "frozen");
    add_range(ctx, out, "used", grid->used);
    add_lines(out, ctx, shown);
    json_add_integer(ctx, out, "frozen_rows", is_frozen ? xml_integer(pane, "ySplit", 0) : 0);
    json_add_integer(ctx, out, "frozen_columns", is_frozen ? xml_integer(pane, "xSplit", 0) : 0);
    json_add_boolean(ctx, out, "has_lines", xml_boolean(view, "showGridLines", true));
    Json *merges = json_add_array(ctx, out, "merges");
    EACH_CHILD (merge, xml_child(grid->frame, "x:mergeCells")) {
        Range range;
        if (range_parse(&range, slice_of(xml_get(merge, "ref"))))
            add_range(ctx, merges, NULL, range);
    }
    TRY(add_tables(json_add_array(ctx, out, "tables"), ctx, shown->sheet));
    TRY(add_notes(json_add_object(ctx, out, "notes"), ctx, shown->sheet));
    return sheet_list_drawings(json_add_array(ctx, out, "drawings"), ctx, shown->sheet);
}

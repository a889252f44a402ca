/* Giving a table new rows. Each row and column keeps the look of the old one of its name. */
#include "docx/edit/grid.h"
#include "docx/edit/links.h"

static const XmlNode *type_of(const XmlNode *cell) {
    const XmlNode *paragraph = xml_find(cell, "w:p");
    return paragraph ? paragraph_look(paragraph) : NULL;
}

/* Without the text boxes that are anchored in it. */
static const char *cell_text(Context *ctx, const XmlNode *cell) {
    BUFFER(text, ctx);
    size_t count = 0;
    EACH_PARAGRAPH (paragraph, cell)
        if (!paragraph_is_deleted(paragraph) && xml_ancestor(paragraph, "w:p") == xml_ancestor(cell, "w:p"))
            buffer_format(&text, "%s%s", count++ ? "\n" : "", line_text(ctx, paragraph));
    return slice_copy(ctx, slice_trim(buffer_slice(&text)));
}

static void describe_cell(Json *out, const TableGrid *grid, const XmlNode *cell, size_t row, size_t column) {
    Context *ctx = grid->editor->ctx;
    const XmlNode *type = type_of(cell), *shade = xml_at(cell, "w:tcPr/w:shd"), *paragraph = xml_find(cell, "w:p");
    size_t height = 1, start;
    while (row + height < grid->rows.count &&
           cell_is_merged_up(grid_cell(&start, grid->rows.items[row + height], column)))
        height++;
    json_add_string(ctx, out, "look",
                    text_format(ctx, "%d %d %s %s %s", word_is_on(xml_child(type, "w:b")),
                                word_is_on(xml_child(type, "w:i")), text_or(word_value(type, "w:sz"), ""),
                                text_or(word_value(paragraph, "w:pPr/w:pStyle"), ""),
                                text_or(xml_get(xml_at(paragraph, "w:pPr/w:ind"), "w:left"), "")));
    json_add_flag(ctx, out, "bold", word_is_on(xml_child(type, "w:b")));
    json_add_string(ctx, out, "color", word_value(type, "w:color"));
    json_add_flag(ctx, out, "shows_red", text_equal(word_value(type, "w:color"), SOURCE_RED));
    json_add_string(ctx, out, "fill", text_equal(xml_get(shade, "w:fill"), "auto") ? NULL : xml_get(shade, "w:fill"));
    if (height > 1)
        json_add_count(ctx, out, "rows", height);
    if (cell_span(cell) > 1)
        json_add_count(ctx, out, "columns", cell_span(cell));
}

Json *table_describe_rows(const TableGrid *grid) {
    Context *ctx = grid->editor->ctx;
    Json *rows = json_new_array(ctx);
    for (size_t row = 0; row < grid->rows.count; row++) {
        Json *cells = json_add_array(ctx, rows, NULL);
        for (size_t column = 0, start; column < grid->columns; column++) {
            const XmlNode *cell = grid_cell(&start, grid->rows.items[row], column);
            Json *described = json_add_object(ctx, cells, NULL);
            bool is_own = cell && start == column && !cell_is_merged_up(cell);
            json_add_string(ctx, described, "text", is_own ? cell_text(ctx, cell) : "");
            if (is_own)
                describe_cell(described, grid, cell, row, column);
        }
    }
    return rows;
}

typedef struct Rewrite {
    Context *ctx;
    TableGrid *grid;
    TablePlan plan;
    NodeList models; /* Copies of the old rows, since those change on the way. */
    bool keeps_columns, is_from_sheet;
} Rewrite;

static const XmlNode *model_cell(const Rewrite *work, size_t row, size_t column) {
    size_t start;
    const XmlNode *cell = grid_cell(&start, work->models.items[row], column);
    return cell ? cell : xml_find(work->models.items[row], "w:tc");
}

/* Whether an old row has the very cells that a new one needs. */
static bool has_cells_for(const Rewrite *work, const XmlNode *line, size_t row) {
    for (size_t column = 0, start; column < work->plan.fresh.width; column++) {
        Merge merge = table_plan_merge(&work->plan, row, column);
        const XmlNode *cell = grid_cell(&start, line, column);
        if (!cell && merge.width * merge.height == 1 && !*rows_text(work->ctx, &work->plan.fresh, row, column))
            continue;
        if (!cell || start != merge.left || cell_span(cell) != merge.width ||
            cell_is_merged_up(cell) != (row > merge.top) || (merge.height > 1 && !xml_at(cell, "w:tcPr/w:vMerge")))
            return false;
    }
    return work->keeps_columns;
}

/* A tracked change leaves the cell where it is, so a copy goes in its stead. */
static int copy_cell(XmlNode **cell, DocumentEditor *editor) {
    TRY(refuse_tracking_anchors(editor, *cell));
    NEED(*cell = xml_copy(editor->ctx, *cell));
    xml_remove_children(xml_child(*cell, "w:tcPr"), "w:cellIns w:cellMerge");
    TRY(copy_make_distinct(editor, *cell));
    return settle_below(&(Settling){.editor = editor, .accepts = true}, *cell);
}

/* An old cell that is still wanted moves to its new place with all that it holds. */
static int lay_cells(const Rewrite *work, XmlNode *line, size_t row, XmlNode *old) {
    Context *ctx = work->ctx;
    const TablePlan *plan = &work->plan;
    XmlNode *heirs[MOST_COLUMNS] = {0};
    for (size_t column = 0, start; old && column < plan->old.width; column++) {
        XmlNode *cell = grid_cell(&start, old, column);
        size_t heir = plan->heirs[1][column];
        if (!cell || start != column || heir == NO_MATCH)
            continue;
        if (work->grid->editor->tracking)
            TRY(copy_cell(&cell, work->grid->editor));
        heirs[heir] = cell;
    }
    for (size_t column = 0; column < plan->fresh.width; column++) {
        Merge merge = table_plan_merge(plan, row, column);
        if (column == merge.left)
            cell_set_merge(ctx,
                           xml_append(line, heirs[column] ? heirs[column]
                                                          : cell_like(ctx, model_cell(work, plan->models[0][row],
                                                                                      plan->models[1][column]))),
                           merge, row);
    }
    return context_check(ctx);
}

/* Changes one property of all the runs, or with a NULL model removes it. */
static void put_on_runs(DocumentEditor *editor, XmlNode *cell, const char *name, const XmlNode *model) {
    EACH_BELOW (run, cell, "w:r") {
        const XmlNode *own = xml_child(xml_child(run, "w:rPr"), name);
        if (word_is_deleted(run) || (own && model ? xml_equal(own, model) : own == model))
            continue;
        XmlNode *properties = format_begin(editor, properties_of(editor->ctx, run));
        xml_remove_children(properties, name);
        if (model)
            property_put(properties, xml_copy(editor->ctx, model));
        format_end(properties);
    }
}

/* With a NULL model, it has no shade. */
static void copy_shade(DocumentEditor *editor, XmlNode *cell, const XmlNode *model) {
    const XmlNode *shade = xml_at(model, "w:tcPr/w:shd"), *own = xml_at(cell, "w:tcPr/w:shd");
    if (own && shade ? xml_equal(own, shade) : own == shade)
        return;
    XmlNode *properties = format_begin(editor, properties_of(editor->ctx, cell));
    xml_remove_children(properties, "w:shd");
    if (shade)
        property_put(properties, xml_copy(editor->ctx, shade));
    format_end(properties);
}

static int write_cell(const Rewrite *work, XmlNode *cell, size_t row, size_t column) {
    Context *ctx = work->ctx;
    DocumentEditor *editor = work->grid->editor;
    const TablePlan *plan = &work->plan;
    const Json *value = rows_cell(&plan->fresh, row, column);
    const char *text = rows_text(ctx, &plan->fresh, row, column), *old = cell_text(ctx, cell);
    size_t band = table_plan_band(plan, row);
    Tint tint = table_plan_tint(plan, plan->models[0][row], plan->models[1][column], text);
    const XmlNode *model = tint.has_color && tint.row != NO_MATCH ? model_cell(work, tint.row, tint.column) : NULL;
    if (!text_equal(old, text))
        TRY(table_cell_write(editor, cell, text));
    if (tint.has_fill)
        copy_shade(editor, cell, model);
    else if (band != NO_MATCH)
        copy_shade(editor, cell, model_cell(work, band, plan->models[1][column]));
    if (tint.has_color)
        put_on_runs(editor, cell, "w:color", xml_child(type_of(model), "w:color"));
    else if (work->is_from_sheet && !json_get(value, "red") && strpbrk(old, "-(") &&
             !(json_number(value, "value", -1) < 0) && text_equal(word_value(type_of(cell), "w:color"), SOURCE_RED))
        put_on_runs(editor, cell, "w:color", NULL);
    if (table_plan_ends_red(plan, row, column) && text_equal(word_value(type_of(cell), "w:color"), SOURCE_RED))
        put_on_runs(editor, cell, "w:color", NULL);
    EACH_CHILD (property, row < plan->fresh.header_rows ? NULL : source_cell_look(ctx, value))
        put_on_runs(editor, cell, property->name, property);
    if (json_get(value, "indent") && !xml_at(cell, "w:p/w:pPr/w:ind")) {
        XmlNode *properties = format_begin(editor, properties_of(ctx, xml_child(cell, "w:p")));
        source_cell_indent(ctx, properties, value);
        format_end(properties);
    }
    return 0;
}

static int write_cells(const Rewrite *work, XmlNode *line, size_t row) {
    for (size_t column = 0, start; column < work->plan.fresh.width; column++) {
        XmlNode *cell = grid_cell(&start, line, column);
        if (cell && start == column)
            TRY(write_cell(work, cell, row, column));
    }
    return 0;
}

/* Deleted columns are still drawn, so a new row needs cells in them to line up with the others. */
static void add_deleted_cells(DocumentEditor *editor, XmlNode *line, const XmlNode *guide) {
    size_t column = 0, start;
    EACH_NAMED (cell, guide, "w:tc") {
        if (!xml_at(cell, "w:tcPr/w:cellDel")) {
            column += cell_span(cell);
            continue;
        }
        XmlNode *next = grid_cell(&start, line, column), *filler = cell_like(editor->ctx, cell);
        property_put(properties_of(editor->ctx, filler), track_new(editor, "w:cellDel"));
        track_inserted(editor, filler, "w:ins");
        if (next)
            xml_insert_before(next, filler);
        else
            xml_append(line, filler);
    }
}

/* A row that is new, or that a tracked change cannot move or reshape, is made after its model. */
static int make_row(XmlNode **out, const Rewrite *work, size_t row, XmlNode *old) {
    DocumentEditor *editor = work->grid->editor;
    const XmlNode *model = work->models.items[work->plan.models[0][row]];
    bool was_tracking = editor->tracking;
    NEED(*out = xml_new(work->ctx, "w:tr"));
    xml_append(*out, properties_copy(work->ctx, xml_child(model, "w:tblPrEx")));
    xml_remove_children(xml_append(*out, properties_copy(work->ctx, xml_child(model, "w:trPr"))),
                        row < work->plan.fresh.header_rows ? "w:gridBefore w:gridAfter w:wBefore w:wAfter"
                                                           : "w:gridBefore w:gridAfter w:wBefore w:wAfter w:tblHeader");
    TRY(lay_cells(work, *out, row, old));
    xml_append(work->grid->table, *out);
    editor->tracking = false;
    int status = write_cells(work, *out, row);
    editor->tracking = was_tracking;
    track_inserted(editor, *out, "w:ins");
    if (status || !was_tracking)
        return status;
    add_deleted_cells(editor, *out, work->models.items[work->models.count - 1]);
    return notes_track_inserted(editor, *out);
}

static int set_columns(const Rewrite *work) {
    TableGrid *grid = work->grid;
    NodeList columns;
    int64_t before = 0, after = 0;
    TRY(grid_columns(&columns, grid));
    XmlNode *list = xml_child(grid->table, "w:tblGrid");
    xml_remove_children(list, NULL);
    EACH (column, &columns)
        before += word_twips(*column, "w:w", 0);
    for (size_t column = 0; column < work->plan.fresh.width; column++)
        after +=
            word_twips(xml_append(list, xml_copy(work->ctx, columns.items[work->plan.models[1][column]])), "w:w", 0);
    EACH_CHILD (column, after > 0 ? list : NULL)
        xml_set_integer(work->ctx, column, "w:w", word_twips(column, "w:w", 0) * before / after);
    return 0;
}

/* What holds a row among the table's children: itself, or a content control. */
static XmlNode *outer_of(const TableGrid *grid, XmlNode *row) {
    while (row->parent && row->parent != grid->table)
        row = row->parent;
    return row;
}

/* A box may stand anywhere on the page, so new data for the table is no reason for it to go. */
static int refuse_losing_box(Context *ctx, const XmlNode *row) {
    EACH_BELOW (box, row, "w:txbxContent")
        if (!word_is_deleted(box) && *line_text(ctx, box))
            return FAIL(ctx, QUIRE_REFUSED,
                        "Keep that row and column, rename them first with set_cells, or first move or delete the box's "
                        "paragraphs.",
                        "the text box \"%s\" is anchored in a cell that the new table does not have",
                        text_brief(ctx, line_text(ctx, box), 60));
    return 0;
}

static int write_rows(NodeList *written, const Rewrite *work) {
    TableGrid *grid = work->grid;
    const TablePlan *plan = &work->plan;
    bool *stays = NEW_ARRAY(work->ctx, bool, grid->rows.count);
    XmlNode *last = NULL;
    NEED(stays);
    for (size_t row = 0, passed = 0; row < plan->fresh.height; row++) {
        size_t model = plan->models[0][row];
        XmlNode *old = plan->heirs[0][model] == row ? grid->rows.items[model] : NULL, *line = old;
        bool is_in_order = old && model >= passed;
        stays[model] |= old && has_cells_for(work, old, row) && (is_in_order || !grid->editor->tracking);
        if (old && stays[model])
            TRY(write_cells(work, old, row));
        else
            TRY(make_row(&line, work, row, old));
        if (line == old && is_in_order)
            passed = model + 1;
        else if (last)
            xml_insert_after(outer_of(grid, last), line);
        else
            xml_insert_before(outer_of(grid, grid->rows.items[0]), line);
        TRY(LIST_ADD(work->ctx, written, last = line));
        TRY(context_check(work->ctx));
    }
    for (size_t row = 0; row < grid->rows.count; row++) {
        if (stays[row])
            continue;
        if (!grid->editor->tracking || plan->heirs[0][row] == NO_MATCH)
            TRY(refuse_losing_box(work->ctx, grid->rows.items[row]));
        TRY(content_delete(grid->editor, grid->rows.items[row]));
    }
    return 0;
}

/* Word cannot track that a column has moved, so one that is out of order goes and comes again. */
static int track_columns(TableGrid *grid, const TablePlan *plan) {
    size_t sources[MOST_COLUMNS];
    for (size_t column = 0, passed = 0; column < plan->fresh.width; column++) {
        size_t model = plan->models[1][column];
        bool stays = plan->heirs[1][model] == column && model >= passed;
        sources[column] = stays ? model : SIZE_MAX;
        passed = stays ? model + 1 : passed;
    }
    return grid_change_columns(grid, sources, plan->fresh.width);
}

int table_rewrite(TableGrid *grid, const Json *rows, size_t header_rows, Json *link) {
    Context *ctx = grid->editor->ctx;
    Rewrite work = {.ctx = ctx, .grid = grid, .is_from_sheet = link != NULL};
    const XmlNode *look = xml_at(grid->table, "w:tblPr/w:tblLook");
    NodeList written = {0};
    TRY(table_plan(&work.plan, ctx, table_describe_rows(grid), rows, header_rows,
                   xml_boolean(look, "w:lastRow", false)));
    size_t width = work.plan.fresh.width;
    if (!width || width > MOST_COLUMNS)
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Give it from 1 to 63.", "a table in Word cannot have %zu columns",
                    width);
    TRY(table_set_link(grid->editor, grid->table, NULL));
    if (grid->editor->tracking && width != grid->columns) {
        TRY(track_columns(grid, &work.plan));
        TRY(table_plan(&work.plan, ctx, table_describe_rows(grid), rows, header_rows,
                       xml_boolean(look, "w:lastRow", false)));
    }
    work.keeps_columns = width == grid->columns;
    /* Columns that roll on, as months do, stay where they are while changes are tracked. */
    for (size_t column = 0; work.keeps_columns && grid->editor->tracking && column < width; column++)
        work.plan.models[1][column] = work.plan.heirs[1][column] = column;
    for (size_t column = 0; column < width; column++)
        work.keeps_columns &= work.plan.models[1][column] == column;
    EACH (row, &grid->rows)
        TRY(LIST_ADD(ctx, &work.models, xml_copy(ctx, *row)));
    if (!work.keeps_columns)
        TRY(set_columns(&work));
    TRY(write_rows(&written, &work));
    grid->rows = written;
    grid->columns = width;
    if (!work.keeps_columns)
        TRY(grid_apply_widths(grid));
    return table_set_link(grid->editor, grid->table, link);
}

int docx_set_table(Edit *edit, const Json *op, Json *change) {
    TableGrid grid;
    SourceTable source;
    Json *link;
    TRY(table_grid_open(&grid, edit->model, op));
    TRY(link_read_table(&source, &link, edit, op));
    TRY(table_rewrite(&grid, source.rows, source.header_rows, link));
    json_add_count(edit->ctx, change, "rows", grid.rows.count);
    return editor_mention(edit->model, change, grid.table);
}

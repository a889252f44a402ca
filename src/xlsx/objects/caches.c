/* The copies of cells' values that charts keep. */
#include "base/number.h"
#include "drawing/chart.h"
#include "text/xstring.h"
#include "xlsx/edit/unseen.h"
#include "xlsx/graph/dependencies.h"
#include "xlsx/objects/objects.h"
#include "xlsx/pivot/pivot.h"
#include "xlsx/range_set.h"
#include "xlsx/recalc/model.h"
#include "xlsx/structure/shift.h"
#include "xlsx/value.h"

typedef struct Collector {
    Context *ctx;
    Workbook *book;
    Range range;
    Json *values;
    uint64_t count;
    const char *format;
    bool as_text;
} Collector;

static int collect_row(void *payload, Row *row) {
    Collector *job = payload;
    EACH (cell, &row->cells) {
        const NumberFormat *format;
        double number;
        if (!cell->value.data || !range_contains(job->range, (Address){row->number, cell->column}))
            continue;
        uint64_t position = (uint64_t)(row->number - job->range.first.row) * range_width(job->range) + cell->column -
                            job->range.first.column;
        for (; job->count < position && !job->ctx->call->exhausted; job->count++)
            json_add(job->values, NULL, json_new_null(job->ctx));
        job->count++;
        BUFFER(text, job->ctx);
        if (!job->as_text && cell->type == CELL_NUMBER && number_parse(&number, slice_trim(cell->value))) {
            TRY(workbook_number_format(&format, job->book, cell->style));
            job->format = job->format ? job->format : format->code;
            json_add_number(job->ctx, job->values, NULL, number);
        } else {
            TRY(value_add_displayed(&text, job->ctx, job->book, cell));
            json_add_string(job->ctx, job->values, NULL, buffer_keep(&text, job->ctx));
        }
    }
    return 0;
}

int chart_read_cells(Json **values, const char **format, Context *ctx, Sheet *sheet, Range range, bool as_text) {
    enum { MOST_PADDED = 100000 };
    Collector job = {ctx, sheet->book, range, json_new_array(ctx), .as_text = as_text};
    TRY(sheet_grid(sheet));
    TRY(grid_visit(sheet->grid, range.first.row, range.last.row, false, collect_row, &job));
    for (; job.count < MIN((uint64_t)range_height(range) * range_width(range), MOST_PADDED); job.count++)
        json_add(job.values, NULL, json_new_null(ctx));
    *values = job.values;
    *format = job.format;
    return context_check(ctx);
}

int chart_read_levels(Json **categories, Context *ctx, Sheet *sheet, Range range, bool in_columns) {
    Json *levels = json_new_array(ctx);
    for (uint32_t line = line_of(range.first, in_columns); line <= line_of(range.last, in_columns); line++) {
        Range level = range;
        Json *names;
        const char *format;
        *along(&level.first, in_columns) = *along(&level.last, in_columns) = line;
        TRY(chart_read_cells(&names, &format, ctx, sheet, level, true));
        json_add(levels, NULL, names);
    }
    *categories = chart_join_levels(ctx, levels);
    return 0;
}

static bool point_agrees(Context *ctx, const XmlNode *point, const Json *value) {
    double number;
    const char *text = xstring_text(ctx, xml_text(xml_child(point, "c:v")));
    return cJSON_IsString(value) ? text_equal(text, value->valuestring)
                                 : number_parse(&number, slice_of(text)) && number == value->valuedouble;
}

/* The points that are right already stay as they are, so that an unchanged chart is not saved. */
static void write_points(Context *ctx, XmlNode *cache, const Json *values, bool is_text) {
    XmlNode *count = xml_ensure(ctx, cache, "c:ptCount"), *last = count;
    int64_t index = -1;
    if (xml_integer(count, "val", -1) != (int64_t)json_count(values))
        xml_set_integer(ctx, count, "val", (int64_t)json_count(values));
    EACH_JSON (value, values) {
        XmlNode *point = xml_next(last, "c:pt");
        bool is_wanted = is_text ? cJSON_IsString(value) : cJSON_IsNumber(value),
             is_there = xml_integer(point, "idx", -1) == ++index;
        if (is_there && is_wanted && point_agrees(ctx, point, value)) {
            last = point;
            continue;
        }
        xml_remove(is_there ? point : NULL);
        if (!is_wanted)
            continue;
        last = xml_insert_after(last, xml_new(ctx, "c:pt"));
        xml_set_integer(ctx, last, "idx", index);
        xml_set_text(ctx, xml_add(ctx, last, "c:v"),
                     is_text ? xstring_stored(ctx, value->valuestring) : number_text(ctx, value->valuedouble));
    }
    while (xml_next(last, "c:pt"))
        xml_remove(xml_next(last, "c:pt"));
}

/* A pass over charts. The model is opened for the first name that has to be calculated. */
typedef struct CachePass {
    Workbook *book;
    Context *memory;
    Model *model;
    bool skips_hidden;       /* The points of hidden rows and columns are left out. */
    Map hidden;              /* A RangeSet for each sheet that was asked about. */
    bool has_adopted_format; /* In the chart at hand. */
} CachePass;

/* What a token of a chart's formula reads. */
typedef struct Plotted {
    Sheet *sheet; /* NULL unless it is one range. */
    Range range;
    const XmlNode *computed; /* A name that is no plain reference, such as one by OFFSET. */
} Plotted;

static bool is_outdated(Plotted *out, Workbook *book, Context *scratch, const Token *token) {
    const XmlNode *name = token->kind == TOKEN_NAME && !token_is_linked(token)
                              ? workbook_find_name(book, token_sheet(scratch, book, NULL, token), token->body)
                              : NULL;
    Token meant = *token;
    if (name && (!formula_is_operand(&meant, slice_of(xml_text(name))) ||
                 (meant.kind != TOKEN_REFERENCE && meant.kind != TOKEN_ERROR))) {
        bool edited = book->outdated_names.count;
        EACH (each, &book->sheets)
            edited |= (*each)->edited.count > 0;
        *out = (Plotted){.computed = name};
        return edited;
    }
    *out = (Plotted){.sheet = meant.kind == TOKEN_REFERENCE ? token_sheet(scratch, book, NULL, &meant) : NULL,
                     .range = area_range(meant.area)};
    if (!out->sheet)
        return meant.kind == TOKEN_ERROR;
    return book->layout_changed || sheet_was_edited(out->sheet, out->range) ||
           (name && workbook_name_is_outdated(book, scratch, xml_get(name, "name")));
}

static int find_computed_cells(Plotted *plotted, CachePass *job) {
    if (!job->model)
        TRY(model_open_settled(&job->model, job->memory, job->book, job->book->calculator));
    return model_name_cells(&plotted->sheet, &plotted->range, job->model, plotted->computed);
}

static int is_hidden(bool *out, CachePass *job, Sheet *sheet, Range range) {
    RangeSet *hidden = map_get(&job->hidden, sheet->name);
    if (!hidden) {
        RangeList runs;
        NEED(hidden = NEW(job->memory, RangeSet));
        TRY(sheet_list_hidden(&runs, &(size_t){0}, job->memory, sheet));
        EACH (run, &runs)
            TRY(range_set_add(hidden, job->memory, *run));
        TRY(map_put(job->memory, &job->hidden, sheet->name, hidden));
    }
    *out = range_set_overlaps(hidden, range);
    return 0;
}

/* The points were read from `range`, one for each column if they run `sideways`, and else for each row. */
static int drop_hidden_points(Json *points, CachePass *job, Sheet *sheet, Range range, bool sideways) {
    uint32_t line = line_of(range.first, sideways);
    for (Json *point = points->child, *next; point && job->skips_hidden; point = next, line++) {
        bool goes;
        next = point->next;
        *along(&range.first, sideways) = *along(&range.last, sideways) = line;
        TRY(is_hidden(&goes, job, sheet, range));
        if (goes)
            json_remove(points, point);
    }
    return 0;
}

static Json *point_of(Context *ctx, Datum value, bool as_text) {
    if (value.kind == DATUM_TEXT)
        return json_new_string(ctx, slice_copy(ctx, text_of(value)));
    if (value.kind != DATUM_NUMBER)
        return json_new_null(ctx);
    return as_text ? json_new_string(ctx, number_text(ctx, value.number)) : json_new_number(ctx, value.number);
}

/* The points of a name that gives values rather than cells; NULL unless all are known and form one line. */
static int read_computed(Json **out, Context *scratch, Model *model, const XmlNode *name, bool as_text) {
    Datum all;
    *out = NULL;
    TRY(model_name_values(&all, model, name));
    const Array *array = all.kind == DATUM_ARRAY ? all.array : NULL;
    if (array && array->rows > 1 && array->columns > 1)
        return 0;
    Json *points = json_new_array(scratch);
    for (uint32_t index = 0; index < (array ? array->rows * array->columns : 1); index++) {
        Datum value = array ? array_at(array, index / array->columns, index % array->columns) : all;
        if (value.kind >= DATUM_MISSING)
            return 0;
        json_add(points, NULL, point_of(scratch, value, as_text));
    }
    *out = points;
    return context_check(scratch);
}

/* The values of a series in several pieces, such as (B2:B3,B7); NULL if it is none, or a piece is no line of cells. */
static int read_pieces(Json **out, const char **format, Context *scratch, CachePass *job, const Tree *tree,
                       bool as_text) {
    const Term *pieces = term_inside(tree->root);
    Json *all = json_new_array(scratch);
    *out = NULL;
    *format = NULL;
    if (pieces->kind != TERM_OPERATION)
        return 0;
    EACH_PART (piece, pieces) {
        if (piece->kind != TERM_REFERENCE || (piece != pieces->first && piece->joint != SIGN_UNION))
            return 0;
        Token token = term_token(piece);
        Sheet *sheet = token_sheet(scratch, job->book, NULL, &token);
        Range range = area_range(token.area);
        if (!sheet || !sheet->has_cells || (range_width(range) > 1 && range_height(range) > 1))
            return 0;
        Json *values;
        const char *own_format;
        TRY(chart_read_cells(&values, &own_format, scratch, sheet, range, as_text));
        TRY(drop_hidden_points(values, job, sheet, range, range_width(range) > 1));
        *format = *format ? *format : own_format;
        EACH_JSON (value, values)
            json_add(all, NULL, json_copy(scratch, value));
    }
    *out = all;
    return context_check(scratch);
}

/* Categories are taken for numbers if their formulas had no values yet when the chart was made. A cache of numbers
 * would leave out their texts. */
static bool has_become_text(const XmlNode *reference, const Json *values) {
    if (!xml_is(reference, "c:numRef") || !xml_is(reference->parent, "c:cat") ||
        xml_child(xml_ancestor(reference, "c:plotArea"), "c:dateAx"))
        return false;
    EACH_JSON (value, values)
        if (cJSON_IsString(value) && *value->valuestring && *value->valuestring != '#')
            return true;
    return false;
}

/* A cache that cannot be read anew goes when it may be outdated. */
static int refresh_reference(CachePass *job, XmlNode *reference, bool outdated) {
    Workbook *book = job->book;
    SCRATCH(scratch, book->ctx);
    Tree *tree;
    bool is_label = xml_is(reference, "c15:datalabelsRange");
    Plotted plotted = {0};
    TRY(tree_parse(&tree, &scratch, slice_of(xml_text(xml_child(reference, is_label ? "c15:f" : "c:f"))),
                   (Address){1, 1}));
    EACH_TERM (term, tree->root) {
        Token token = term_token(term);
        outdated |= !term->first && is_outdated(&plotted, book, &scratch, &token);
    }
    if (!outdated)
        return 0;
    bool is_computed = !tree->root->first && plotted.computed;
    if (is_computed)
        TRY(find_computed_cells(&plotted, job));
    Sheet *sheet = plotted.sheet;
    Range range = plotted.range;
    Json *values;
    const char *format = NULL;
    bool is_plain = !tree->root->first && sheet && sheet->has_cells,
         is_text = is_label || xml_is(reference, "c:strRef");
    size_t levels = xml_count(xml_child(reference, "c:multiLvlStrCache"), "c:lvl");
    if (is_plain && levels && (range_width(range) == levels || range_height(range) == levels)) {
        TRY(chart_read_levels(&values, &scratch, sheet, range, range_width(range) == levels));
        TRY(drop_hidden_points(values, job, sheet, range, range_width(range) != levels));
        TRY(pivot_chart_points(&values, &scratch, sheet, range, reference));
        chart_cache_levels(book->ctx, reference, values);
        return 0;
    }
    if (is_plain && (range_width(range) == 1 || range_height(range) == 1)) {
        TRY(chart_read_cells(&values, &format, &scratch, sheet, range, is_text));
        TRY(drop_hidden_points(values, job, sheet, range, range_width(range) > 1));
        TRY(pivot_chart_points(&values, &scratch, sheet, range, reference));
    } else if (is_computed) {
        TRY(read_computed(&values, &scratch, job->model, plotted.computed, is_text));
    } else {
        TRY(read_pieces(&values, &format, &scratch, job, tree, is_text));
    }
    if (has_become_text(reference, values)) {
        xml_remove_children(reference, "c:numCache");
        xml_rename(reference, "c:strRef");
        return refresh_reference(job, reference, true);
    }
    if (!values || xml_is(reference, "c:multiLvlStrRef")) {
        xml_remove_children(reference, "c:numCache c:strCache c:multiLvlStrCache c15:dlblRangeCache");
        return 0;
    }
    const char *name = is_text ? "c:strCache" : "c:numCache";
    XmlNode *cache = xml_ensure(book->ctx, reference, is_label ? "c15:dlblRangeCache" : name);
    write_points(book->ctx, cache, values, is_text);
    /* The cells had no values or no format yet when the chart was made. */
    job->has_adopted_format |= chart_adopt_format(book->ctx, cache, format);
    return 0;
}

/* The same in a chart of Office 2016, for a cx:numDim, a cx:strDim or a cx:txData. */
static int refresh_dimension(CachePass *job, XmlNode *holder) {
    Workbook *book = job->book;
    SCRATCH(scratch, book->ctx);
    const XmlNode *formula = xml_child(holder, "cx:f");
    Token token;
    Plotted plotted;
    Json *values;
    const char *format = NULL;
    if (!formula_is_operand(&token, slice_of(xml_text(formula))) || !is_outdated(&plotted, book, &scratch, &token) ||
        !xml_child(holder, xml_is(holder, "cx:txData") ? "cx:v" : "cx:lvl"))
        return 0;
    if (plotted.computed)
        TRY(find_computed_cells(&plotted, job));
    Sheet *sheet = plotted.sheet;
    Range range = plotted.range;
    if (!sheet || !sheet->has_cells)
        return 0;
    bool in_columns = !text_equal(xml_get(formula, "dir"), "row");
    if (line_of(range.first, in_columns) < line_of(range.last, in_columns) && xml_is(holder, "cx:strDim"))
        TRY(chart_read_levels(&values, &scratch, sheet, range, in_columns));
    else
        TRY(chart_read_cells(&values, &format, &scratch, sheet, range, !xml_is(holder, "cx:numDim")));
    if (xml_is(holder, "cx:txData"))
        xml_set_text(book->ctx, xml_child(holder, "cx:v"),
                     xstring_stored(&scratch, text_or(cJSON_GetStringValue(json_first(values)), "")));
    else
        chart_cache_dimension(book->ctx, holder, values, format);
    return 0;
}

static int reads_hidden(bool *out, CachePass *job, const XmlNode *reference) {
    Token token;
    *out = false;
    for (Slice rest = slice_of(xml_text(xml_child(reference, "c:f"))); !*out && token_next(&token, &rest);) {
        Plotted plotted;
        is_outdated(&plotted, job->book, job->memory, &token);
        if (plotted.computed)
            TRY(find_computed_cells(&plotted, job));
        if (plotted.sheet && plotted.sheet->has_cells)
            TRY(is_hidden(out, job, plotted.sheet, plotted.range));
    }
    return 0;
}

XmlNode *chart_cache_of(const XmlNode *reference) {
    EACH_CHILD (child, reference)
        if (xml_is_any(child, "c:numCache c:strCache c:multiLvlStrCache"))
            return child;
    return NULL;
}

int chart_cache_shown(Workbook *book, const NodeList *references) {
    SCRATCH(memory, book->ctx);
    CachePass job = {.book = book, .memory = &memory};
    EACH (reference, references) {
        const XmlNode *setting = xml_child(xml_ancestor(*reference, "c:chart"), "c:plotVisOnly");
        /* A title or a series' name shows wherever its cell is. */
        job.skips_hidden = xml_boolean(setting, "val", true) && !xml_is((*reference)->parent, "c:tx");
        if (job.skips_hidden)
            TRY(reads_hidden(&job.skips_hidden, &job, *reference));
        if (job.skips_hidden || !chart_cache_of(*reference))
            TRY(refresh_reference(&job, *reference, true));
    }
    return 0;
}

static int refresh_chart(CachePass *job, XmlNode *root) {
    job->has_adopted_format = false;
    EACH_BELOW (node, root, NULL)
        if (xml_is_any(node, "cx:numDim cx:strDim cx:txData"))
            TRY(refresh_dimension(job, node));
        else if (xml_is_any(node, "c:numRef c:strRef c:multiLvlStrRef c15:datalabelsRange"))
            TRY(refresh_reference(job, node, false));
    if (job->has_adopted_format && job->book->edit)
        chart_drop_unshared_units(job->book->edit, xml_at(root, "c:chart/c:plotArea"));
    return 0;
}

int chart_refresh_caches(Workbook *book, Part *chart) {
    SCRATCH(memory, book->ctx);
    XmlNode *root;
    TRY(part_xml(&root, chart));
    return refresh_chart(&(CachePass){.book = book, .memory = &memory}, root);
}

int workbook_refresh_caches(Workbook *book) {
    SCRATCH(memory, book->ctx);
    CachePass job = {.book = book, .memory = &memory};
    bool edited = book->layout_changed || book->outdated_names.count;
    EACH (sheet, &book->sheets)
        edited |= (*sheet)->edited.count > 0;
    EACH (part, &book->package->parts) {
        XmlNode *root;
        if (!edited || (*part)->removed ||
            (!text_ends(part_content_type(*part), "drawingml.chart+xml") &&
             !text_ends(part_content_type(*part), "chartex+xml")))
            continue;
        TRY(part_xml(&root, *part));
        TRY(refresh_chart(&job, root));
    }
    return 0;
}

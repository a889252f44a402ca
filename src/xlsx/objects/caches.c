/* The copies of cells' values that charts keep. */
#include "base/number.h"
#include "drawing/chart.h"
#include "text/xstring.h"
#include "xlsx/graph/dependencies.h"
#include "xlsx/objects/objects.h"
#include "xlsx/pivot/pivot.h"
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

static bool is_outdated(Workbook *book, Context *scratch, const Token *token, Range *range, Sheet **sheet) {
    const XmlNode *name = token->kind == TOKEN_NAME
                              ? workbook_find_name(book, token_sheet(scratch, book, NULL, token), token->body)
                              : NULL;
    Token meant = *token;
    bool is_plain = !name || formula_is_operand(&meant, slice_of(xml_text(name)));
    *sheet = is_plain && meant.kind == TOKEN_REFERENCE ? token_sheet(scratch, book, NULL, &meant) : NULL;
    *range = area_range(meant.area);
    if (*sheet)
        return book->layout_changed || sheet_was_edited(*sheet, *range) ||
               (name && workbook_name_is_outdated(book, scratch, xml_get(name, "name")));
    bool edited = false;
    EACH (each, &book->sheets)
        edited |= (*each)->edited.count && name && !is_plain;
    return edited || meant.kind == TOKEN_ERROR;
}

/* The values of a series in several pieces, such as (B2:B3,B7); NULL if it is none, or a piece is no line of cells. */
static int read_pieces(Json **out, const char **format, Context *scratch, Workbook *book, const Tree *tree,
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
        Sheet *sheet = token_sheet(scratch, book, NULL, &token);
        Range range = area_range(token.area);
        if (!sheet || !sheet->has_cells || (range_width(range) > 1 && range_height(range) > 1))
            return 0;
        Json *values;
        const char *own_format;
        TRY(chart_read_cells(&values, &own_format, scratch, sheet, range, as_text));
        *format = *format ? *format : own_format;
        EACH_JSON (value, values)
            json_add(all, NULL, json_copy(scratch, value));
    }
    *out = all;
    return context_check(scratch);
}

/* A cache that cannot be read anew, as of a computed name, goes when it may be outdated. */
static int refresh_reference(Workbook *book, XmlNode *reference) {
    SCRATCH(scratch, book->ctx);
    Tree *tree;
    bool outdated = false, is_label = xml_is(reference, "c15:datalabelsRange");
    Sheet *sheet = NULL;
    Range range = {0};
    TRY(tree_parse(&tree, &scratch, slice_of(xml_text(xml_child(reference, is_label ? "c15:f" : "c:f"))),
                   (Address){1, 1}));
    EACH_TERM (term, tree->root) {
        Token token = term_token(term);
        outdated |= !term->first && is_outdated(book, &scratch, &token, &range, &sheet);
    }
    if (!outdated)
        return 0;
    Json *values;
    const char *format;
    bool is_plain = !tree->root->first && sheet && sheet->has_cells,
         is_text = is_label || xml_is(reference, "c:strRef");
    size_t levels = xml_count(xml_child(reference, "c:multiLvlStrCache"), "c:lvl");
    if (is_plain && levels && (range_width(range) == levels || range_height(range) == levels)) {
        TRY(chart_read_levels(&values, &scratch, sheet, range, range_width(range) == levels));
        TRY(pivot_chart_points(&values, &scratch, sheet, range, reference));
        chart_cache_levels(book->ctx, reference, values);
        return 0;
    }
    if (is_plain && (range_width(range) == 1 || range_height(range) == 1)) {
        TRY(chart_read_cells(&values, &format, &scratch, sheet, range, is_text));
        TRY(pivot_chart_points(&values, &scratch, sheet, range, reference));
    } else {
        TRY(read_pieces(&values, &format, &scratch, book, tree, is_text));
    }
    if (!values || xml_is(reference, "c:multiLvlStrRef")) {
        xml_remove_children(reference, "c:numCache c:strCache c:multiLvlStrCache c15:dlblRangeCache");
        return 0;
    }
    const char *name = is_text ? "c:strCache" : "c:numCache";
    XmlNode *cache = xml_ensure(book->ctx, reference, is_label ? "c15:dlblRangeCache" : name);
    write_points(book->ctx, cache, values, is_text);
    /* The cells had no values or no format yet when the chart was made. */
    chart_adopt_format(book->ctx, cache, format);
    return 0;
}

/* The same in a chart of Office 2016, for a cx:numDim, a cx:strDim or a cx:txData. */
static int refresh_dimension(Workbook *book, XmlNode *holder) {
    SCRATCH(scratch, book->ctx);
    const XmlNode *formula = xml_child(holder, "cx:f");
    Token token;
    Sheet *sheet;
    Range range;
    Json *values;
    const char *format = NULL;
    if (!formula_is_operand(&token, slice_of(xml_text(formula))) ||
        !is_outdated(book, &scratch, &token, &range, &sheet) || !sheet || !sheet->has_cells ||
        !xml_child(holder, xml_is(holder, "cx:txData") ? "cx:v" : "cx:lvl"))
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

int workbook_refresh_caches(Workbook *book) {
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
        EACH_BELOW (node, root, NULL)
            if (xml_is_any(node, "cx:numDim cx:strDim cx:txData"))
                TRY(refresh_dimension(book, node));
            else if (xml_is_any(node, "c:numRef c:strRef c:multiLvlStrRef c15:datalabelsRange"))
                TRY(refresh_reference(book, node));
    }
    return 0;
}

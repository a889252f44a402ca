/* New tables, from Markdown or from rows of values. */
#include "base/number.h"
#include "base/unicode.h"
#include "docx/compose/compose.h"
#include "docx/edit/links.h"
#include "text/script.h"

#include <cmark-gfm-core-extensions.h>
#include <math.h>

/* Widths are in twips, and sizes of type in half points. A character is that wide at the usual size. */
enum { MOST_COLUMNS = 63, LONGEST_COUNTED = 60, LONGEST_WORD = 24, CHARACTER_WIDTH = 115, PADDING = 260 };
enum { USUAL_SIZE = 22, SMALLEST_SIZE = 15, TIGHT_MARGIN = 50, TIGHT_PADDING = 130 };

/* The table whose look a new one takes, unless that is given a style. */
static const XmlNode *model_of(const Composer *composer, const char *style) {
    const XmlNode *near = style ? NULL : table_model_near(composer->editor->document, composer->near);
    return near || style ? near : composer->editor->table_model;
}

/* Type and margins that were squeezed to fit one table are not the document's. */
static int dress(Composer *composer, XmlNode *table, const XmlNode *model) {
    bool is_squeezed = xml_integer(xml_at(model, "w:tblPr/w:tblCellMar/w:left"), "w:w", 0) == TIGHT_MARGIN;
    return model ? table_dress_like(composer->editor, table, model, !is_squeezed) : 0;
}

static int add_table(XmlNode **out, Composer *composer, XmlNode *parent, size_t columns, const char *style,
                     const XmlNode *like) {
    DocumentEditor *editor = composer->editor;
    Context *ctx = editor->ctx;
    const char *id = NULL;
    if (!columns || columns > MOST_COLUMNS)
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Give it from 1 to 63.", "a table in Word cannot have %zu columns",
                    columns);
    const XmlNode *model = composer->near;
    while (model && !xml_is(model, "w:tbl"))
        model = xml_previous(model, NULL);
    if (style)
        TRY(style_address(&id, editor, style, "table"));
    else if (like)
        id = word_value(like, "w:tblPr/w:tblStyle");
    else if (!(id = xml_get(map_get(&editor->document->styles_by_id,
                                    text_or(word_value(model, "w:tblPr/w:tblStyle"), editor->table_style)),
                            "w:styleId")))
        TRY(document_style_id(&id, editor->document, "Report Table"));
    if (xml_is(parent->last, "w:tbl"))
        xml_add(ctx, parent, "w:p");
    *out = xml_build(ctx, parent,
                     "<w:tbl><w:tblPr><w:tblStyle w:val='%s'/><w:tblW w:w='5000' w:type='pct'/><w:tblLook w:val='0420' "
                     "w:firstRow='1' w:lastRow='0' w:firstColumn='0' w:lastColumn='0' w:noHBand='0' "
                     "w:noVBand='1'/></w:tblPr><w:tblGrid/></w:tbl>",
                     text_or(id, ""));
    if (!id || !map_get(&editor->document->styles_by_id, id))
        xml_remove(xml_at(*out, "w:tblPr/w:tblStyle"));
    return context_check(ctx);
}

static XmlNode *add_row(Context *ctx, XmlNode *table, bool is_header) {
    XmlNode *row = xml_add(ctx, table, "w:tr"), *properties = properties_of(ctx, row);
    xml_add(ctx, properties, "w:cantSplit");
    if (is_header)
        xml_add(ctx, properties, "w:tblHeader");
    return row;
}

/* Gives the cell's paragraph. */
static XmlNode *add_cell(Context *ctx, XmlNode *row, const char *align) {
    XmlNode *paragraph = xml_add(ctx, xml_add(ctx, row, "w:tc"), "w:p");
    if (xml_at(row, "w:trPr/w:tblHeader"))
        property_set_value(ctx, properties_of(ctx, paragraph), "w:keepNext", NULL);
    if (align)
        property_set_value(ctx, properties_of(ctx, paragraph), "w:jc", align);
    return paragraph;
}

static void set_type_size(Context *ctx, XmlNode *table, int64_t size) {
    const char *value = text_format(ctx, "%" PRId64, size);
    EACH_BELOW (node, table, NULL) {
        if (!xml_is_any(node, "w:r w:p"))
            continue;
        XmlNode *look =
            xml_is(node, "w:p") ? property_ensure(ctx, properties_of(ctx, node), "w:rPr") : properties_of(ctx, node);
        property_set_value(ctx, look, "w:sz", value);
        property_set_value(ctx, look, "w:szCs", value);
    }
}

/* A table whose words would break gets narrower margins, and then smaller type. Gives a character's width. */
static double squeeze(double *padding, Composer *composer, XmlNode *table, double characters, size_t columns) {
    Context *ctx = composer->editor->ctx;
    const Document *document = composer->editor->document;
    int64_t own = xml_integer(
        style_property(document, document->default_style, "w:rPr/w:sz"), "w:val",
        xml_integer(xml_at(document->styles, "w:docDefaults/w:rPrDefault/w:rPr/w:sz"), "w:val", USUAL_SIZE));
    const XmlNode *last = xml_at(table->last, "w:tc/w:p");
    if (xml_at(last, "w:pPr/w:rPr/w:sz") || xml_at(last, "w:pPr/w:pStyle"))
        own = paragraph_size(document, last);
    double room = (double)composer_width(composer), unit = (double)CHARACTER_WIDTH / USUAL_SIZE;
    own = own >= SMALLEST_SIZE && own <= 4 * USUAL_SIZE ? own : USUAL_SIZE;
    *padding = PADDING;
    if (characters * unit * (double)own + PADDING * (double)columns <= room)
        return unit * (double)own;
    *padding = TIGHT_PADDING;
    property_put(
        properties_of(ctx, table),
        xml_build(ctx, NULL,
                  "<w:tblCellMar><w:left w:w='%d' w:type='dxa'/><w:right w:w='%d' w:type='dxa'/></w:tblCellMar>",
                  TIGHT_MARGIN, TIGHT_MARGIN));
    double fitting = (room - TIGHT_PADDING * (double)columns) / (fmax(characters, 1) * unit);
    int64_t size = (int64_t)fmax(fmin(fitting, (double)own), SMALLEST_SIZE);
    if (size < own) {
        set_type_size(ctx, table, size);
        context_warn(
            ctx, fitting < SMALLEST_SIZE ? "text_overflow" : "text_shrunk",
            "A table of %zu columns was set in %g pt%s. Fewer columns, or a landscape section, would give it room.",
            columns, (double)size / 2,
            fitting < SMALLEST_SIZE ? ", and some of its words still break" : " to keep its words whole");
    }
    return unit * (double)size;
}

/* The first cell gives the table its direction. A column keeps to one side, whichever way each of its cells runs. */
static void set_directions(DocumentEditor *editor, XmlNode *table) {
    Context *ctx = editor->ctx;
    EACH_BELOW (cell, table, "w:tc")
        paragraph_set_direction(editor, xml_child(cell, "w:p"));
    bool is_right_to_left =
        word_is_on(paragraph_property(editor->document, xml_at(table, "w:tr/w:tc/w:p"), "w:pPr/w:bidi"));
    if (is_right_to_left)
        property_set_value(ctx, properties_of(ctx, table), "w:bidiVisual", NULL);
    EACH_BELOW (cell, table, "w:tc") {
        XmlNode *paragraph = xml_child(cell, "w:p");
        const char *side = word_value(paragraph, "w:pPr/w:jc");
        if (!is_right_to_left && word_is_on(paragraph_property(editor->document, paragraph, "w:pPr/w:bidi")) &&
            !text_direction(slice_of(line_text(ctx, paragraph))))
            paragraph_direct(editor, paragraph, false);
        if (!side && is_right_to_left)
            side = "right";
        if (side)
            properties_align(editor, properties_of(ctx, paragraph), side);
    }
}

/* Each column gets room for its longest word, and the rest is shared by how much more each could use. */
static void set_widths(Composer *composer, XmlNode *table, size_t columns) {
    Context *ctx = composer->editor->ctx;
    double least[MOST_COLUMNS] = {0}, most[MOST_COLUMNS] = {0}, least_sum = 0, most_sum = 0, characters = 0, padding,
           room = (double)composer_width(composer);
    EACH_NAMED (row, table, "w:tr") {
        size_t column = 0;
        EACH_NAMED (cell, row, "w:tc") {
            size_t span = (size_t)xml_integer(xml_at(cell, "w:tcPr/w:gridSpan"), "w:val", 1);
            Slice rest = slice_of(span > 1 ? "" : line_text(ctx, cell)), word;
            most[column] = fmax(most[column], (double)MIN(utf8_length(rest) + 1, LONGEST_COUNTED));
            while (slice_split(&word, &rest, ' '))
                least[column] = fmax(least[column], (double)MIN(utf8_length(word), LONGEST_WORD));
            column += span;
        }
    }
    for (size_t column = 0; column < columns; column++)
        characters += least[column];
    double character = squeeze(&padding, composer, table, characters, columns);
    for (size_t column = 0; column < columns; column++) {
        least_sum += least[column] = least[column] * character + padding;
        most_sum += most[column] = most[column] * character + padding;
    }
    for (size_t column = 0; column < columns; column++) {
        double width = most_sum <= room    ? most[column] * room / most_sum
                       : least_sum >= room ? least[column] * room / least_sum
                                           : least[column] + (most[column] - least[column]) * (room - least_sum) /
                                                                 (most_sum - least_sum);
        xml_set_integer(ctx, xml_add(ctx, xml_child(table, "w:tblGrid"), "w:gridCol"), "w:w", llround(width));
    }
    EACH_NAMED (row, table, "w:tr") {
        const XmlNode *column = xml_at(table, "w:tblGrid/w:gridCol");
        EACH_NAMED (cell, row, "w:tc") {
            XmlNode *width = property_ensure(ctx, properties_of(ctx, cell), "w:tcW");
            int64_t twips = 0;
            for (int64_t span = xml_integer(xml_at(cell, "w:tcPr/w:gridSpan"), "w:val", 1); span--;
                 column = xml_next(column, NULL))
                twips += xml_integer(column, "w:w", 0);
            xml_set_integer(ctx, width, "w:w", twips);
            xml_set(ctx, width, "w:type", "dxa");
        }
    }
    set_directions(composer->editor, table);
}

int compose_table(Composer *composer, XmlNode *parent, cmark_node *table) {
    Context *ctx = composer->editor->ctx;
    size_t columns = cmark_gfm_extensions_get_table_columns(table);
    const uint8_t *alignments = cmark_gfm_extensions_get_table_alignments(table);
    XmlNode *node;
    const char *caption = composer->table_caption;
    composer->table_caption = NULL;
    TRY(compose_caption(composer, parent, "Table", caption, CAPTION_ABOVE));
    const XmlNode *model = model_of(composer, NULL);
    TRY(add_table(&node, composer, parent, columns, NULL, model));
    size_t number = 0;
    EACH_MARKDOWN (source, table) {
        XmlNode *row = add_row(ctx, node, !number);
        cmark_node *cell = cmark_node_first_child(source);
        for (size_t column = 0; column < columns; column++, cell = cmark_node_next(cell)) {
            MarkdownSpan span = markdown_span(cell, number, column);
            if (column > span.left)
                continue;
            XmlNode *paragraph = add_cell(ctx, row,
                                          alignments[column] == 'r'   ? "right"
                                          : alignments[column] == 'c' ? "center"
                                                                      : NULL);
            cell_set_merge(ctx, paragraph->parent, (Merge){span.top, span.left, span.height, span.width}, number);
            if (number == span.top)
                TRY(compose_inlines(composer, paragraph, NULL, cell));
        }
        number++;
    }
    TRY(dress(composer, node, model));
    set_widths(composer, node, columns);
    return compose_caption(composer, parent, "Table", caption, CAPTION_BELOW);
}

const char *cell_value_text(Context *ctx, const Json *value) {
    if (cJSON_IsNumber(value))
        return number_shown(ctx, value->valuedouble);
    return cJSON_IsString(value) ? value->valuestring : json_string(value, "text", "");
}

XmlNode *source_cell_look(Context *ctx, const Json *cell) {
    XmlNode *look = xml_new(ctx, "w:rPr");
    if (json_get(cell, "bold"))
        xml_build(ctx, look, "<w:b/><w:bCs/>");
    if (json_get(cell, "italic"))
        xml_build(ctx, look, "<w:i/><w:iCs/>");
    if (json_get(cell, "red"))
        property_set_value(ctx, look, "w:color", SOURCE_RED);
    return xml_child(look, NULL) ? look : NULL;
}

void source_cell_indent(Context *ctx, XmlNode *properties, const Json *cell) {
    enum { STEP = 200 };
    xml_set_integer(ctx, property_ensure(ctx, properties, "w:ind"), "w:left", json_integer(cell, "indent", 0) * STEP);
}

void cell_set_merge(Context *ctx, XmlNode *cell, Merge merge, size_t row) {
    xml_remove_children(xml_child(cell, "w:tcPr"), "w:gridSpan w:hMerge w:vMerge");
    if (merge.width > 1)
        property_set_value(ctx, properties_of(ctx, cell), "w:gridSpan", text_format(ctx, "%zu", merge.width));
    if (merge.height > 1)
        property_set_value(ctx, properties_of(ctx, cell), "w:vMerge", row == merge.top ? "restart" : NULL);
}

/* Whether most of what a column has below its header is numbers. */
static bool holds_numbers(Context *ctx, const Rows *rows, size_t column) {
    int64_t lean = 0;
    for (size_t row = rows->header_rows; row < rows->height; row++) {
        const Json *cell = rows_cell(rows, row, column);
        if (*cell_value_text(ctx, cell))
            lean += cJSON_IsNumber(cell) || cJSON_IsNumber(json_get(cell, "value")) ? 1 : -1;
    }
    return lean > 0;
}

static void add_source_row(DocumentEditor *editor, XmlNode *table, const TablePlan *plan, size_t number,
                           const char *const *aligns) {
    Context *ctx = editor->ctx;
    bool is_header = number < plan->fresh.header_rows;
    XmlNode *row = add_row(ctx, table, is_header);
    for (size_t column = 0; column < plan->fresh.width; column++) {
        const Json *cell = rows_cell(&plan->fresh, number, column);
        Merge merge = table_plan_merge(plan, number, column);
        if (column > merge.left)
            continue;
        XmlNode *paragraph = add_cell(ctx, row, is_header && merge.width > 1 ? "center" : aligns[column]);
        cell_set_merge(ctx, paragraph->parent, merge, number);
        if (json_get(cell, "indent"))
            source_cell_indent(ctx, properties_of(ctx, paragraph), cell);
        /* The table's style sets off the first row. */
        XmlNode *look = is_header ? NULL : source_cell_look(ctx, cell);
        if (is_header && number)
            look = xml_build(ctx, NULL, "<w:rPr><w:b/><w:bCs/></w:rPr>");
        runs_add_text(editor, paragraph, look, cell_value_text(ctx, cell));
    }
}

int compose_table_of(Composer *composer, XmlNode *parent, const Json *spec) {
    DocumentEditor *editor = composer->editor;
    Context *ctx = editor->ctx;
    bool has_header = json_boolean(spec, "header", true);
    const char *aligns[MOST_COLUMNS];
    SourceTable source;
    TablePlan plan;
    Json *link;
    XmlNode *table;
    TRY(link_read_table(&source, &link, editor->edit, spec));
    TRY(table_plan(&plan, ctx, NULL, source.rows, has_header ? source.header_rows : 0, false));
    const char *caption = json_string(spec, "caption", NULL);
    TRY(compose_caption(composer, parent, "Table", caption, CAPTION_ABOVE));
    const char *style = json_string(spec, "style", NULL);
    const XmlNode *model = model_of(composer, style);
    TRY(add_table(&table, composer, parent, plan.fresh.width, style, model));
    for (size_t column = 0; column < plan.fresh.width; column++)
        aligns[column] = holds_numbers(ctx, &plan.fresh, column) ? "right" : NULL;
    for (size_t row = 0; row < plan.fresh.height; row++)
        add_source_row(editor, table, &plan, row, aligns);
    if (!has_header) {
        xml_set(ctx, xml_at(table, "w:tblPr/w:tblLook"), "w:firstRow", "0");
        xml_set(ctx, xml_at(table, "w:tblPr/w:tblLook"), "w:val", "0400");
    }
    TRY(dress(composer, table, model));
    set_widths(composer, table, plan.fresh.width);
    TRY(compose_caption(composer, parent, "Table", caption, CAPTION_BELOW));
    return link ? table_set_link(editor, table, link) : 0;
}

/* A table's cells, and the room that they need. */
#include "base/number.h"
#include "drawing/color.h"
#include "drawing/length.h"
#include "drawing/link.h"
#include "pptx/edit/content.h"

const char *content_text(Context *ctx, const Json *value) {
    if (cJSON_IsObject(value))
        value = json_get(value, "text");
    if (!value)
        return "";
    if (cJSON_IsBool(value))
        return cJSON_IsTrue(value) ? "true" : "false";
    return cJSON_IsNumber(value)   ? number_shown(ctx, value->valuedouble)
           : cJSON_IsString(value) ? value->valuestring
                                   : "";
}

int slide_cell_write(Page *page, XmlNode *cell, const Json *value) {
    Paragraphs paragraphs = {0};
    const Json *look = cJSON_IsObject(value) ? value : NULL;
    if (!look || json_get(look, "text")) {
        TRY(paragraphs_for_cell(&paragraphs, page, cell, content_text(page->ctx, value),
                                json_boolean(look, "literal", false)));
        TRY(text_write(page, cell, &paragraphs));
    }
    if (json_get(look, "fill"))
        TRY(color_set_fill(page->ctx, xml_ensure(page->ctx, cell, "a:tcPr"), json_string(look, "fill", NULL)));
    EACH_NAMED (paragraph, json_get(look, "indent") ? text_body(cell) : NULL, "a:p")
        xml_set_integer(page->ctx, xml_ensure(page->ctx, paragraph, "a:pPr"), "marL",
                        json_integer(look, "indent", 0) * 14 * EMU_PER_POINT);
    TRY(slide_cell_set_borders(page->ctx, cell, look));
    TRY(text_apply_look(page->ctx, cell, look));
    return shape_format_words(page, cell, look);
}

TableRows slide_table_rows_of(Context *ctx, const SourceTable *source, Json *link) {
    Json *rows = json_copy(ctx, source->rows);
    size_t index = 0;
    EACH_JSON (row, rows) {
        bool is_header = index++ < (size_t)json_integer(link, "header_rows", 1);
        EACH_JSON (cell, row) {
            json_add_flag(ctx, cell, "literal", true);
            json_add_string(ctx, cell, "color", json_get(cell, "red") && !is_header ? SOURCE_RED : NULL);
        }
    }
    return (TableRows){rows, link_header_rows(link, source), link};
}

/* A heading that is merged downwards makes the rows beside it a part of the header. */
static size_t typed_header_rows(const Json *rows) {
    enum { MOST_HEADER_ROWS = 3 };
    int64_t count = 1;
    EACH_JSON (cell, json_first(rows))
        count = MAX(count, json_integer(cell, "rows", 1));
    return count <= MOST_HEADER_ROWS && (size_t)count < json_count(rows) ? (size_t)count : 1;
}

int slide_table_read_rows(TableRows *out, Edit *edit, const Json *spec) {
    SourceTable source;
    Json *link;
    TRY(link_read_table(&source, &link, edit, spec));
    *out = link ? slide_table_rows_of(edit->ctx, &source, link)
                : (TableRows){source.rows, typed_header_rows(source.rows), NULL};
    return 0;
}

int64_t slide_table_settle(Page *page, XmlNode *frame) {
    XmlNode *table = xml_find(frame, "a:tbl"), *extent = xml_child(shape_transform(frame), "a:ext");
    int64_t width = 0, height = 0;
    bool splits_word = false;
    EACH_CHILD (column, xml_child(table, "a:tblGrid"))
        width += text_grid_length(column, "w");
    EACH_NAMED (row, table, "a:tr") {
        xml_set_integer(page->ctx, row, "h", text_row_height(page->editor->metrics, &page->styling, row, &splits_word));
        height += text_grid_length(row, "h");
    }
    xml_set_integer(page->ctx, extent, "cx", width);
    xml_set_integer(page->ctx, extent, "cy", height);
    if (page_box_of(page, frame).y + height > deck_box(page->editor->deck).height)
        misfit_note(page, frame, (Misfit){.kind = MISFIT_HEIGHT});
    return height;
}

int slide_table_set_widths(Context *ctx, XmlNode *table, const Json *widths, int64_t whole) {
    const Json *wanted = json_first(widths);
    if (json_count(widths) != xml_count(xml_child(table, "a:tblGrid"), NULL))
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Give one width for each column.",
                    "column_widths has %zu widths for %zu columns", json_count(widths),
                    xml_count(xml_child(table, "a:tblGrid"), NULL));
    EACH_CHILD (column, xml_child(table, "a:tblGrid")) {
        int64_t width = 0;
        TRY(length_parse(&width, ctx, wanted, "a column's width", whole));
        xml_set_integer(ctx, column, "w", MAX(width, 16 * EMU_PER_POINT));
        wanted = wanted->next;
    }
    return 0;
}

int slide_table_style_add(DeckEditor *editor, XmlNode *style) {
    Part *part, *main = editor->deck->package->main;
    XmlNode *list;
    const char *id = text_or(xml_get(style, "styleId"), "");
    TRY(part_related(&part, main, "tableStyles"));
    if (!part)
        TRY(package_add_xml(&part, NULL, main, "tableStyles", "ppt/tableStyles.xml", DECK_TYPE("tableStyles"),
                            xml_build(editor->ctx, NULL, "<a:tblStyleLst def=\"%s\"/>", id)));
    TRY(part_xml(&list, part));
    if (!xml_child_with(list, NULL, "styleId", id))
        xml_append(list, style);
    return 0;
}

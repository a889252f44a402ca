/* refresh_data in a document. */
#include "docx/edit/grid.h"
#include "docx/edit/links.h"
#include "drawing/chart.h"

static int refresh_table(Refresh *refresh, XmlNode *variable, XmlNode *table, Json *links) {
    Json *link = json_first(links);
    const SourceTable *source;
    TableGrid grid;
    bool differs;
    TRY(refresh_read(&source, refresh, link, SOURCE_TABLE));
    TRY(table_grid_of(&grid, refresh->edit->model, table));
    const Json *shown = table_describe_rows(&grid);
    size_t header_rows = link_header_rows(link, source);
    TRY(refresh_compare_table(&differs, refresh, link, shown, source->rows, header_rows));
    if (grid.editor->tracking) {
        json_set(link, "size_if_rejected", json_new_string(refresh->ctx, link_table_size(refresh->ctx, shown)));
        json_set(link, "words_if_rejected", json_new_string(refresh->ctx, link_table_words(refresh->ctx, shown)));
    }
    if (refresh->only_checks)
        return 0;
    links_write(refresh->ctx, variable, links);
    return differs ? table_rewrite(&grid, source->rows, header_rows, link) : 0;
}

static int refresh_chart(Refresh *refresh, XmlNode *reference, XmlNode *about, Json *link) {
    DocumentEditor *editor = refresh->edit->model;
    Part *chart;
    Json *spec;
    TRY(part_target(&chart, editor_part_of(editor, reference), xml_get(reference, "r:id")));
    TRY(chart_compare(&spec, refresh, chart, link));
    if (spec)
        return document_set_chart(editor, reference, spec);
    return refresh->only_checks ? 0 : link_set(refresh->ctx, about, link);
}

static int read_values(Json **out, Refresh *refresh, Json *link) {
    const SourceTable *table;
    *out = json_new_object(refresh->ctx);
    TRY(refresh_read(&table, refresh, link, SOURCE_TABLE));
    TRY(fill_add_values(*out, refresh->ctx, table, json_string(table->again, "as", NULL), false));
    return link_check_conditions(refresh->ctx, link, *out);
}

/* A control is found again by its label. A blank of underscores, or an empty cell, is none once it is filled. */
static int refresh_form(Refresh *refresh, Json *link) {
    Context *ctx = refresh->ctx;
    Json *values, *op = json_new_object(ctx), *changed = json_add_object(ctx, op, "values"),
                  *filled = json_new_object(ctx);
    Fill *fill;
    TRY(read_values(&values, refresh, link));
    EACH_JSON (checksum, json_get(link, "checksums")) {
        const char *name = text_or(checksum->string, ""),
                   *text = json_get(values, name) ? fill_text(ctx, json_get(values, name)) : NULL;
        if (!text)
            return FAIL(ctx, QUIRE_NOT_FOUND, "Put it back, or fill the form again.",
                        "the workbook has no value \"%s\"", text_brief(ctx, name, 60));
        if (link_checksum(text) == checksum->valuedouble)
            continue;
        refresh_note(refresh, link, name, NULL, json_add(changed, name, json_new_string(ctx, text)));
        cJSON_SetNumberHelper(checksum, link_checksum(text));
    }
    if (refresh->only_checks || !json_first(changed))
        return 0;
    TRY(fill_open(&fill, ctx, op));
    TRY(forms_fill(filled, refresh->edit->model, fill, json_new_object(ctx)));
    EACH_JSON (value, changed)
        if (!json_get(filled, value->string))
            return FAIL(ctx, QUIRE_REFUSED, "Fill the empty form again.",
                        "\"%s\" has a new value, and the blank that it filled cannot be found again",
                        text_brief(ctx, value->string, 60));
    return 0;
}

static int refresh_own_links(Refresh *refresh) {
    DocumentEditor *editor = refresh->edit->model;
    XmlNode *variable;
    Json *links;
    TRY(links_own_variable(&variable, editor));
    TRY(links_read(&links, refresh->ctx, variable));
    refresh->where = "the document";
    EACH_JSON (link, links)
        if (json_get(link, "checksums"))
            TRY(refresh_outcome(refresh, link, refresh_form(refresh, link)));
    if (variable && !refresh->only_checks)
        links_write(refresh->ctx, variable, links);
    size_t figures = refresh->figures;
    TRY(link_refresh_strings(refresh, variable, links_walk, editor));
    return refresh->only_checks || figures == refresh->figures
               ? 0
               : editor_refuse_tracking(editor, "changes to a description, an address, a property or SmartArt");
}

/* Blocks are named as they were before the edit. */
static const char *place_of(DocumentEditor *editor, const XmlNode *node, const char *block_name) {
    if (xml_ancestor(node, "mc:Fallback"))
        return NULL;
    for (const XmlNode *block = xml_ancestor(node, block_name); block; block = block->parent)
        if (document_block_id(editor->document, block))
            return text_format(editor->ctx, "[%s]", document_block_id(editor->document, block));
    const Part *part = editor_part_of(editor, node);
    return part && part != editor->main ? text_after_last(part->name, '/') : "a new block";
}

static int refresh_mark(Refresh *refresh, XmlNode *mark) {
    DocumentEditor *editor = refresh->edit->model;
    XmlNode *store = mark, *paragraph = xml_ancestor(mark, "w:p"), *table = xml_ancestor(mark, "w:tbl");
    Json *links;
    Scribes scribes = scribes_new(editor->ctx);
    if (xml_is(mark, "w:bookmarkStart"))
        TRY(link_variable(&store, editor, mark));
    TRY(links_read(&links, editor->ctx, store));
    Json *link = json_first(links);
    const char *kind = json_string(link, "kind", "");
    if (!editor_part_of(editor, mark) || word_is_deleted(mark) || (paragraph && paragraph_is_deleted(paragraph)))
        return 0;
    refresh->where = place_of(editor, mark, text_equal(kind, "table") ? "w:tbl" : "w:p");
    if (text_equal(kind, "table") && table)
        return refresh_outcome(refresh, link, refresh_table(refresh, store, table, links));
    if (text_equal(kind, "conditions")) {
        TRY(refresh_outcome(refresh, link, read_values(&(Json *){NULL}, refresh, link)));
        if (!refresh->only_checks)
            links_write(editor->ctx, store, links);
        return 0;
    }
    XmlNode *chart = drawing_chart(xml_ancestor(mark, "w:drawing"));
    if (text_equal(kind, "chart") && chart)
        return refresh_outcome(refresh, link, refresh_chart(refresh, chart, link_holder_of(store), link));
    if (!text_equal(kind, "text") || !paragraph || store == mark)
        return 0;
    TRY(editor_scribes(&scribes, editor));
    return link_refresh_text(refresh, store, &(LinkedText){.holder = paragraph, .scribe = &scribes.word});
}

/* A chart's title may hold a figure. */
static int refresh_titles(Refresh *refresh, Part *chart) {
    size_t figures = refresh->figures;
    TRY(link_refresh_part(refresh, chart));
    return refresh->only_checks || figures == refresh->figures
               ? 0
               : editor_refuse_tracking(refresh->edit->model, "changes inside a chart");
}

int docx_refresh_data(Edit *edit, const Json *op, Json *change) {
    DocumentEditor *editor = edit->model;
    Refresh refresh = refresh_begin(edit, op, change);
    NodeList stories, marks = {0};
    TRY(address_scope(&stories, editor, NULL));
    EACH (root, &stories)
        EACH_BELOW (node, *root, NULL)
            if (xml_is_any(node, "w:bookmarkStart q:link c:chart"))
                TRY(LIST_ADD(edit->ctx, &marks, node));
    EACH (mark, &marks) {
        Part *owner = editor_part_of(editor, *mark), *chart = NULL;
        if (!xml_is(*mark, "c:chart")) {
            TRY(refresh_mark(&refresh, *mark));
            continue;
        }
        if (owner)
            TRY(part_target(&chart, owner, xml_get(*mark, "r:id")));
        refresh.where = place_of(editor, *mark, "w:p");
        TRY(refresh_titles(&refresh, chart));
    }
    TRY(refresh_own_links(&refresh));
    EACH (node, &refresh.spent)
        if (editor_part_of(editor, *node) && (node == refresh.spent.items || node[-1] != *node))
            TRY(content_delete(editor, *node));
    TRY(link_refill(&refresh, docx_fill));
    return refresh_end(&refresh);
}

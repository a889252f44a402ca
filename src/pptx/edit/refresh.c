/* refresh_data in a deck. */
#include "drawing/chart.h"
#include "pptx/edit/content.h"

static int refresh_table(Refresh *refresh, Page *page, XmlNode *frame, Json *link) {
    Context *ctx = page->ctx;
    const SourceTable *source;
    TableFlow flow;
    bool differs;
    TRY(refresh_read(&source, refresh, link, SOURCE_TABLE));
    TRY(slide_table_pieces(&flow, page, frame));
    TableRows rows = slide_table_rows_of(ctx, source, link);
    TRY(refresh_compare_table(&differs, refresh, link, slide_table_describe_all(&flow), rows.rows, rows.header_rows));
    if (refresh->only_checks)
        return 0;
    if (!differs)
        return link_set(ctx, frame, link);
    TRY(slide_table_gather(&flow));
    TRY(slide_table_rewrite(page, xml_find(frame, "a:tbl"), &rows));
    lengths_scale(ctx, xml_find(frame, "a:tblGrid"), "a:gridCol", "w", flow.old_box.width);
    return slide_table_flow(&flow, &rows, json_boolean(link, "continue", true));
}

static int refresh_chart(Refresh *refresh, Page *page, XmlNode *frame, Json *link) {
    Part *chart;
    Json *spec;
    TRY(part_target(&chart, page->part, xml_get(drawing_chart(frame), "r:id")));
    TRY(chart_compare(&spec, refresh, chart, link));
    if (spec)
        return page_set_chart(page, frame, spec);
    return refresh->only_checks ? 0 : link_set(page->ctx, frame, link);
}

static int refresh_store(Refresh *refresh, Page *page, XmlNode *store) {
    XmlNode *holder = link_holder_of(store),
            *shape = xml_is(holder, "a:tc") ? xml_ancestor(holder, "p:graphicFrame") : holder;
    Json *link;
    if (!shape_is(shape))
        return 0;
    refresh->where = xml_ancestor(store, "mc:Fallback")
                         ? NULL
                         : text_format(page->ctx, "slide %zu [%" PRId64 "]", page->index + 1, shape_id(shape));
    if (xml_is(holder, "p:graphicFrame")) {
        TRY(shape_first_link(&link, page->ctx, holder));
        if (text_equal(json_string(link, "kind", NULL), "table") && xml_find(holder, "a:tbl"))
            return refresh_outcome(refresh, link, refresh_table(refresh, page, holder, link));
        if (text_equal(json_string(link, "kind", NULL), "chart") && drawing_chart(holder))
            return refresh_outcome(refresh, link, refresh_chart(refresh, page, holder, link));
        return 0;
    }
    Scribe scribe = page_scribe(page);
    LinkedText text = {.holder = holder, .scribe = &scribe};
    TRY(shape_first_link(&link, page->ctx, holder));
    TRY(link_refresh_text(refresh, store, &text));
    if (text.has_changed && shape == holder && !json_get(link, "name"))
        page_refit_number(page, shape);
    if (text.has_changed && shape != holder)
        slide_table_settle(page, shape);
    else if (text.has_changed)
        text_fit(page, shape, 0);
    return 0;
}

static int refresh_page(Refresh *refresh, Page *page) {
    NodeList stores = {0};
    EACH_BELOW (store, page->tree, "q:link")
        TRY(LIST_ADD(page->ctx, &stores, store));
    if (stores.count && !refresh->only_checks)
        TRY(timing_note_characters(page->editor, page->root));
    EACH (store, &stores)
        if (xml_ancestor(*store, "p:spTree"))
            TRY(refresh_store(refresh, page, *store));
    timing_follow_characters(page->editor);
    TRY(part_load_relationships(page->part));
    EACH (link, &page->part->relationships) {
        refresh->where = text_format(page->ctx, "slide %zu (%s)", page->index + 1,
                                     text_equal((*link)->kind, "chart") ? "chart" : "notes");
        if (text_in((*link)->kind, "chart notesSlide"))
            TRY(link_refresh_part(refresh, (*link)->part));
    }
    return 0;
}

int pptx_refresh_data(Edit *edit, const Json *op, Json *change) {
    TRY(links_pin(edit->model));
    DeckEditor *editor = edit->model;
    Refresh refresh = refresh_begin(edit, op, change);
    for (size_t index = 0; index < editor->deck->slides.count; index++) {
        Page page;
        if (!editor->deck->slides.items[index].part)
            continue;
        TRY(page_open(&page, editor, index));
        TRY(refresh_page(&refresh, &page));
    }
    refresh.where = "the masters and layouts";
    for (size_t index = 0; index < edit->package->parts.count; index++) {
        Part *part = edit->package->parts.items[index];
        if (!part->removed && text_in(part_content_type(part), DECK_TYPE("slideLayout") " " DECK_TYPE("slideMaster")))
            TRY(link_refresh_part(&refresh, part));
    }
    EACH (node, &refresh.spent)
        xml_remove(*node);
    TRY(link_refill(&refresh, pptx_fill));
    return refresh_end(&refresh);
}

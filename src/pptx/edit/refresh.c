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
    misfit_watch_rows(page, frame);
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

/* One that came from a cell; or a card whose first line was filled in, with a change below that was not. */
static int holds_big_number(bool *out, Context *ctx, const XmlNode *store) {
    const XmlNode *holder = link_holder_of(store);
    Json *links;
    TRY(links_read(&links, ctx, store));
    *out = xml_is(holder, "p:sp");
    if (!*out || !json_get(json_first(links), "name"))
        return 0;
    const char *text = drawing_text(ctx, holder);
    int64_t number = 0, change = -1;
    for (const char *line = strchr(text, '\n'); line && change < 0; line = strchr(line + 1, '\n')) {
        number++;
        if (text_starts(line, "\n▲\u00A0") || text_starts(line, "\n▼\u00A0"))
            change = number;
    }
    *out = change > 0 && !json_integer(json_get(json_first(links), "place"), "paragraph", -1);
    EACH_JSON (link, links)
        *out &= json_integer(json_get(link, "place"), "paragraph", -1) != change;
    return 0;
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
    size_t figures = refresh->figures;
    bool is_number;
    TRY(holds_big_number(&is_number, page->ctx, store));
    TRY(link_refresh_text(refresh, store, &text));
    if (is_number)
        TRY(refresh_outcome(refresh, link,
                            page_refresh_change(page, shape, refresh, link, figures != refresh->figures)));
    if (text.has_changed && shape == holder && !json_get(link, "name"))
        page_refit_number(page, shape);
    if (text.has_changed && shape != holder)
        slide_table_squeeze(page, shape, 0);
    else if (text.has_changed)
        text_fit(page, shape, 0);
    return 0;
}

static int guide_on_slide(Walk *walk, void *slide) {
    return slide_walk(walk, slide);
}

static int guide_beyond_slides(Walk *walk, void *payload) {
    Deck *deck = payload;
    return deck_walk_beyond_slides(walk, deck, deck->package);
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
    refresh->where = text_format(page->ctx, "slide %zu", page->index + 1);
    return link_refresh_strings(refresh, page->root, guide_on_slide, page->part);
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
    refresh.where = "the deck";
    TRY(link_refresh_strings(&refresh, editor->deck->root, guide_beyond_slides, editor->deck));
    EACH (node, &refresh.spent)
        xml_remove(*node);
    TRY(link_refill(&refresh, pptx_fill));
    EACH_JSON (given, json_get(op, "changes"))
        if (!map_get(&refresh.used_changes, given->string))
            return FAIL(edit->ctx, QUIRE_NOT_FOUND, "Name it by its label, or by its place, as \"slide 3 [6]\".",
                        "no linked big number \"%s\" has a change", text_brief(edit->ctx, given->string, 60));
    return refresh_end(&refresh);
}

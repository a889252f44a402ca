/* What lies on a sheet beside its cells, and the workbook's names. */
#include "base/number.h"
#include "drawing/chart_read.h"
#include "text/passage.h"
#include "xlsx/escapes.h"
#include "xlsx/pivot/pivot.h"
#include "xlsx/read/scan.h"

static bool touches(const Scan *scan, const char *reference) {
    Range range;
    return !range_parse(&range, slice_of(reference)) || range_overlaps(range, scan->range);
}

static const char *decoded(Context *ctx, const char *stored) {
    return stored ? slice_copy(ctx, escapes_decode(ctx, slice_of(stored))) : NULL;
}

static Json *add_entry(Json *out, Scan *scan, const char *list, const char *key, const char *place) {
    Json *entry = json_add_object(scan->ctx, json_array_at(scan->ctx, out, list), NULL);
    json_add_string(scan->ctx, entry, key, place);
    return entry;
}

static void describe_hidden(Json *out, Scan *scan) {
    Context *ctx = scan->ctx;
    EACH (rows, &scan->hidden_rows)
        json_add_string(ctx, json_array_at(ctx, out, "hidden_rows"), NULL,
                        text_format(ctx, "%u:%u", rows->first.row, rows->last.row));
    EACH_NAMED (node, xml_child(scan->frame, "x:cols"), "x:col") {
        int64_t first = xml_integer(node, "min", 0), last = xml_integer(node, "max", 0);
        if (!xml_boolean(node, "hidden", false) || first < 1 || first > scan->range.last.column ||
            last < scan->range.first.column)
            continue;
        BUFFER(text, ctx);
        column_add(&text, (uint32_t)first);
        buffer_put(&text, ':');
        column_add(&text, (uint32_t)MIN(last, LAST_COLUMN));
        json_add_string(ctx, json_array_at(ctx, out, "hidden_columns"), NULL, buffer_keep(&text, ctx));
    }
}

static int describe_frame(Json *out, Scan *scan) {
    Context *ctx = scan->ctx;
    EACH_NAMED (node, xml_child(scan->frame, "x:mergeCells"), "x:mergeCell")
        if (touches(scan, xml_get(node, "ref")))
            json_add_string(ctx, json_array_at(ctx, out, "merged"), NULL, xml_get(node, "ref"));
    EACH_NAMED (node, xml_child(scan->frame, "x:hyperlinks"), "x:hyperlink") {
        Relationship *link;
        TRY(part_relationship(&link, scan->sheet->part, xml_get(node, "r:id")));
        const char *location = decoded(ctx, xml_get(node, "location"));
        if (touches(scan, xml_get(node, "ref")))
            json_add_string(
                ctx, add_entry(out, scan, "links", "cell", xml_get(node, "ref")), "url",
                text_format(ctx, "%s%s%s", link ? link->target : "", location ? "#" : "", text_or(location, "")));
    }
    EACH_CHILD (node, xml_child(scan->frame, "x:headerFooter"))
        if (*xml_text(node))
            json_add_string(ctx, add_entry(out, scan, "header_footer", "name", xml_local(node)), "text",
                            decoded(ctx, xml_text(node)));
    return 0;
}

static void describe_table(Json *out, Scan *scan, const XmlNode *root) {
    Context *ctx = scan->ctx;
    if (!touches(scan, xml_get(root, "ref")))
        return;
    Json *table = add_entry(out, scan, "tables", "name", xml_get(root, "displayName"));
    json_add_string(ctx, table, "range", xml_get(root, "ref"));
    EACH_NAMED (column, xml_child(root, "x:tableColumns"), "x:tableColumn")
        json_add_string(ctx, json_array_at(ctx, table, "columns"), NULL, decoded(ctx, xml_get(column, "name")));
    json_add_flag(ctx, table, "totals", xml_integer(root, "totalsRowCount", 0) > 0);
}

/* A threaded comment has a twin here, whose text holds the whole thread. */
static void describe_comments(Json *out, Scan *scan, const XmlNode *root) {
    Context *ctx = scan->ctx;
    EACH_NAMED (node, xml_child(root, "x:commentList"), "x:comment") {
        if (!touches(scan, xml_get(node, "ref")))
            continue;
        const XmlNode *author = xml_at(root, "x:authors/x:author");
        for (int64_t index = xml_integer(node, "authorId", 0); author && index > 0; index--)
            author = xml_next(author, NULL);
        Json *comment = add_entry(out, scan, "comments", "cell", xml_get(node, "ref"));
        const char *text = decoded(ctx, rich_text_stored(ctx, xml_child(node, "x:text")).data);
        bool threaded = text_starts(xml_text(author), "tc=");
        const char *thread = threaded ? strstr(text, "Comment:\n") : NULL;
        json_add_string(ctx, comment, "author", author && !threaded ? decoded(ctx, xml_text(author)) : NULL);
        json_add_string(ctx, comment, "text",
                        thread ? slice_copy(ctx, slice_trim(slice_of(thread + strlen("Comment:")))) : text);
        PASSAGE(passage, ctx);
        BUFFER(shown, ctx);
        if (!passage_read(&passage, xml_child(node, "x:text"), 0))
            passage_add_literal(&shown, &passage);
        json_add_string(ctx, comment, "shown", slice_is(buffer_slice(&shown), text) ? NULL : buffer_keep(&shown, ctx));
    }
}

static int describe_anchor(Json *out, Scan *scan, Part *drawing, const XmlNode *anchor) {
    Context *ctx = scan->ctx;
    const XmlNode *from = xml_child(anchor, "xdr:from");
    Address corner = {(uint32_t)integer_or(xml_text(xml_child(from, "xdr:row")), 0) + 1,
                      (uint32_t)integer_or(xml_text(xml_child(from, "xdr:col")), 0) + 1};
    const char *at = from ? address_text(ctx, corner) : NULL;
    EACH_BELOW (node, touches(scan, at) ? anchor : NULL, NULL) {
        if (!xml_is_any(node, "c:chart cx:chart xdr:pic xdr:txBody") || xml_ancestor(node, "mc:Fallback"))
            continue;
        if (xml_is(node, "xdr:pic")) {
            const XmlNode *about = xml_find(node, "xdr:cNvPr");
            Json *picture = add_entry(out, scan, "pictures", "at", at);
            json_add_string(ctx, picture, "name", xml_get(about, "name"));
            json_add_string(ctx, picture, "alt", xml_get(about, "descr"));
        } else if (!xml_is(node, "xdr:txBody")) {
            Part *part;
            Json *chart;
            TRY(part_target(&part, drawing, xml_get(node, "r:id")));
            TRY(chart_describe(&chart, ctx, part));
            json_add_string(ctx, chart, "at", at);
            json_add_string(ctx, chart, "name",
                            xml_get(xml_find(xml_ancestor(node, "xdr:graphicFrame"), "xdr:cNvPr"), "name"));
            json_add(json_array_at(ctx, out, "charts"), NULL, chart);
        } else if (*drawing_text(ctx, node)) {
            drawing_describe_text(add_entry(out, scan, "shapes", "at", at), ctx, node);
        }
    }
    return 0;
}

static int describe_related(Json *out, Scan *scan, const Relationship *link) {
    XmlNode *root;
    if (!text_in(link->kind, "table comments pivotTable drawing"))
        return 0;
    TRY(part_peek_xml(&root, scan->ctx, link->part));
    const char *location = xml_get(xml_child(root, "x:location"), "ref");
    if (xml_is(root, "x:table"))
        describe_table(out, scan, root);
    else if (xml_is(root, "x:comments"))
        describe_comments(out, scan, root);
    else if (xml_is(root, "x:pivotTableDefinition") && touches(scan, location))
        TRY(pivot_describe(add_entry(out, scan, "pivot_tables", "name", decoded(scan->ctx, xml_get(root, "name"))),
                           scan->ctx, root, link->part));
    EACH_CHILD (anchor, xml_is(root, "xdr:wsDr") ? root : NULL)
        TRY(describe_anchor(out, scan, link->part,
                            xml_is(anchor, "mc:AlternateContent") ? xml_child(xml_chosen_branch(anchor), NULL)
                                                                  : anchor));
    return 0;
}

int scan_describe(Json *out, Scan *scan) {
    Part *part = scan->sheet->part;
    if (!part)
        return 0;
    describe_hidden(out, scan);
    TRY(describe_frame(out, scan));
    TRY(part_load_relationships(part));
    EACH (link, &part->relationships)
        TRY(describe_related(out, scan, *link));
    return 0;
}

Json *workbook_describe_names(Context *ctx, const Workbook *book) {
    Json *names = json_new_array(ctx);
    EACH_NAMED (node, xml_child(book->root, "x:definedNames"), "x:definedName") {
        BUFFER(typed, ctx);
        formula_add_typed(&typed, escapes_decode(ctx, slice_of(xml_text(node))));
        int64_t sheet = xml_integer(node, "localSheetId", -1);
        Json *name = json_add_object(ctx, names, NULL);
        json_add_string(ctx, name, "name", text_or(xml_get(node, "name"), ""));
        json_add_string(ctx, name, "refers_to", buffer_keep(&typed, ctx));
        json_add_string(ctx, name, "sheet",
                        sheet >= 0 && sheet < (int64_t)book->sheets.count ? book->sheets.items[sheet]->name : NULL);
        json_add_flag(ctx, name, "hidden", xml_boolean(node, "hidden", false));
    }
    return names;
}

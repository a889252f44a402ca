/* What stands outside the body: headers, footers, notes and comments; and the list of tracked changes. */
#include "docx/field_numbers.h"
#include "docx/read/read.h"

static int describe_story(Json *entry, Reader *reader, Part *part, const XmlNode *container) {
    if (reader->stories)
        TRY(node_map_put(reader->ctx, reader->stories, (const XmlNode *)entry, container));
    reader->part = part;
    int status = blocks_describe(json_add_array(reader->ctx, entry, "blocks"), reader, container);
    reader->part = reader->document->package->main;
    return status;
}

static int describe_margins(Json *out, Reader *reader, const char *kind, const char *reference_name) {
    Context *ctx = reader->ctx;
    int64_t number = 0;
    Part *any;
    TRY(part_related(&any, reader->part, kind));
    EACH_BELOW (section, any ? reader->document->body : NULL, "w:sectPr") {
        number += !xml_is(section->parent, "w:sectPrChange");
        EACH_NAMED (reference, section, reference_name) {
            Part *part;
            XmlNode *root;
            TRY(part_target(&part, reader->part, xml_get(reference, "r:id")));
            TRY(part_xml(&root, part));
            Json *entry = json_add_object(ctx, out, NULL);
            json_add_integer(ctx, entry, "section", number);
            json_add_string(ctx, entry, "type", text_or(xml_get(reference, "w:type"), "default"));
            TRY(describe_story(entry, reader, part, root));
        }
    }
    return 0;
}

static int describe_notes(Json *out, Reader *reader, const char *kind) {
    Context *ctx = reader->ctx;
    Part *part;
    XmlNode *root;
    TRY(part_related(&part, reader->part, kind));
    TRY(part_xml(&root, part));
    EACH_CHILD (note, root) {
        if (xml_get(note, "w:type") && !text_equal(xml_get(note, "w:type"), "normal"))
            continue;
        Json *entry = json_add_object(ctx, out, NULL);
        json_add_string(ctx, entry, "id", xml_get(note, "w:id"));
        json_add_string(ctx, entry, "author", xml_get(note, "w:author"));
        json_add_string(ctx, entry, "date", xml_get(note, "w:date"));
        TRY(describe_story(entry, reader, part, note));
    }
    return 0;
}

static const char *anchored_text(Context *ctx, const XmlNode *start, const XmlNode *body) {
    enum { LONGEST = 200, MOST_NODES = 5000 };
    BUFFER(text, ctx);
    const XmlNode *node = start;
    for (int step = 0; node && step < MOST_NODES && text.size <= LONGEST;
         step++, node = xml_find_next(node, body, NULL)) {
        if (xml_is(node, "w:commentRangeEnd") && text_equal(xml_get(node, "w:id"), xml_get(start, "w:id")))
            break;
        buffer_add(&text, xml_is(node, "w:t") ? xml_text(node) : xml_is(node, "w:p") && text.size ? " " : "");
    }
    return text_brief(ctx, buffer_text(&text), LONGEST);
}

/* Replies and resolution are in commentsExtended, under the id of each comment's last paragraph. */
static int place_comments(Json *comments, Reader *reader) {
    Context *ctx = reader->ctx;
    const XmlNode *body = reader->document->body;
    XmlNode *root, *extended;
    Map by_id = {0}, by_paragraph = {0};
    EACH_JSON (comment, comments)
        TRY(map_put(ctx, &by_id, json_string(comment, "id", ""), comment));
    EACH_BELOW (start, by_id.count ? body : NULL, "w:commentRangeStart") {
        Json *comment = map_get(&by_id, xml_get(start, "w:id"));
        json_set(comment, "block",
                 json_new_string(ctx, document_block_id(reader->document, xml_ancestor(start, "w:p"))));
        json_set(comment, "on", json_new_string(ctx, anchored_text(ctx, start, body)));
    }
    TRY(part_related_xml(&root, reader->part, "comments"));
    TRY(part_related_xml(&extended, reader->part, "commentsExtended"));
    EACH_BELOW (paragraph, root, "w:p")
        TRY(map_put(ctx, &by_paragraph, xml_get(paragraph, "w14:paraId"),
                    map_get(&by_id, xml_get(xml_ancestor(paragraph, "w:comment"), "w:id"))));
    EACH_CHILD (extra, extended) {
        Json *comment = map_get(&by_paragraph, xml_get(extra, "w15:paraId"));
        json_add_string(ctx, comment, "reply_to",
                        json_string(map_get(&by_paragraph, xml_get(extra, "w15:paraIdParent")), "id", NULL));
        json_add_flag(ctx, comment, "resolved", xml_boolean(extra, "w15:done", false));
    }
    return 0;
}

int stories_describe(Json *out, Reader *reader) {
    static const char *const kinds[] = {"footnotes", "endnotes", "comments"};
    Context *ctx = reader->ctx;
    TRY(field_numbers_count_stories(reader->document));
    TRY(describe_margins(json_add_array(ctx, out, "headers"), reader, "header", "w:headerReference"));
    TRY(describe_margins(json_add_array(ctx, out, "footers"), reader, "footer", "w:footerReference"));
    for (size_t index = 0; index < COUNT(kinds); index++)
        TRY(describe_notes(json_add_array(ctx, out, kinds[index]), reader, kinds[index]));
    return place_comments(json_get(out, "comments"), reader);
}

static void describe_revision(Json *out, Reader *reader, const XmlNode *node, const char *type) {
    Context *ctx = reader->ctx;
    BUFFER(content, ctx);
    EACH_BELOW (text, node, NULL)
        buffer_add(&content, xml_is_any(text, "w:t w:delText") ? xml_text(text) : "");
    Json *entry = json_add_object(ctx, out, NULL);
    json_add_string(ctx, entry, "id", xml_get(node, "w:id"));
    json_add_string(ctx, entry, "type", type);
    json_add_string(ctx, entry, "of",
                    xml_is(node->parent, "w:trPr")                                           ? "row"
                    : xml_is(node->parent, "w:rPr") && xml_is(node->parent->parent, "w:pPr") ? "paragraph_mark"
                                                                                             : NULL);
    json_add_string(ctx, entry, "author", xml_get(node, "w:author"));
    json_add_string(ctx, entry, "date", xml_get(node, "w:date"));
    const XmlNode *paragraph = xml_ancestor(node, "w:p");
    json_add_string(ctx, entry, "block",
                    document_block_id(reader->document, paragraph ? paragraph : xml_ancestor(node, "w:tbl")));
    json_add_string(ctx, entry, "content", content.size ? buffer_keep(&content, ctx) : NULL);
}

int revisions_describe(Json *out, Reader *reader) {
    static const char *const types[] = {"insert", "delete", "move_from", "move_to", "insert", "delete"};
    PartList stories;
    TRY(document_stories(&stories, reader->document));
    EACH (part, &stories) {
        XmlNode *root;
        TRY(part_xml(&root, *part));
        EACH_BELOW (node, root, NULL) {
            if (!xml_get(node, "w:author") || xml_ancestor(node, "mc:Fallback"))
                continue;
            int kind = text_index(node->name, "w:ins w:del w:moveFrom w:moveTo w:cellIns w:cellDel");
            if (kind >= 0 || text_ends(node->name, "Change"))
                describe_revision(out, reader, node, kind >= 0 ? types[kind] : "format");
        }
    }
    return 0;
}

#include "docx/check/check.h"

#include "docx/check/contract.h"

#include <math.h>

/* In twentieths of a point. A table may hang out by its cells' margins. */
enum { EMU_PER_TWIP = 635, SLACK = 300 };

typedef struct Audit {
    Check *check;
    Document *document;
    Map bookmarks;
    Map broken; /* The places and names that have been reported. Word cuts a link wherever its look changes. */
    bool has_ids;
    int heading_level;
    const XmlNode *section; /* The one that the blocks in hand belong to. */
    size_t changes;
} Audit;

static const char *place_of(void *payload, const XmlNode *node) {
    Audit *audit = payload;
    if (!audit->has_ids && document_assign_ids(audit->document))
        return "";
    audit->has_ids = true;
    while (node && !document_block_id(audit->document, node))
        node = node->parent;
    return node ? text_format(audit->check->ctx, "[%s]", document_block_id(audit->document, node))
                : "a header, footer or note";
}

static void check_target(Audit *audit, const XmlNode *node, Slice name) {
    Context *ctx = audit->check->ctx;
    const char *folded = text_lower(ctx, slice_copy(ctx, name));
    if (!name.size || slice_is_caseless(name, "_top") || map_get(&audit->bookmarks, folded))
        return;
    const char *place = place_of(audit, node), *key = text_format(ctx, "%s %s", place, folded);
    if (!map_get(&audit->broken, key) && !map_put(ctx, &audit->broken, key, key))
        check_report(
            audit->check, SEVERITY_WARNING, "broken_reference", place,
            "Add the bookmark, or point the reference elsewhere. Word shows an error there once fields are updated.",
            "a cross-reference names the bookmark %.*s, which does not exist", SLICE_ARGS(name));
}

static void check_field(Audit *audit, const XmlNode *node, Slice instruction) {
    Slice word, name;
    instruction = slice_trim(instruction);
    if (!slice_split(&word, &instruction, ' ') ||
        !(slice_is(word, "REF") || slice_is(word, "PAGEREF") || slice_is(word, "NOTEREF")))
        return;
    instruction = slice_trim(instruction);
    if (slice_split(&name, &instruction, ' '))
        check_target(audit, node,
                     slice_starts(name, "\"") && name.size > 1 ? (Slice){name.data + 1, name.size - 2} : name);
}

static bool is_typed_bullet(Slice text) {
    static const char *const bullets[] = {"• ", "•\t", "- ", "-\t", "* ", "· ", "▪ ", "◦ ", "● "};
    for (size_t index = 0; index < COUNT(bullets); index++)
        if (slice_starts(slice_trim(text), bullets[index]))
            return true;
    return false;
}

static void check_paragraph(Audit *audit, const XmlNode *paragraph) {
    Check *check = audit->check;
    BUFFER(text, check->ctx);
    BUFFER(field, check->ctx);
    EACH_BELOW (node, paragraph, NULL) {
        if (xml_is(node, "w:t") || xml_is(node, "w:instrText")) {
            buffer_add(xml_is(node, "w:t") ? &text : &field,
                       xml_ancestor(node, "w:p") == paragraph ? xml_text(node) : "");
        } else if (xml_is(node, "w:fldChar")) {
            check_field(audit, node, buffer_slice(&field));
            field.size = 0;
        } else if (xml_is(node, "w:tab") && xml_is(node->parent, "w:r")) {
            buffer_put(&text, '\t');
        }
    }
    Slice whole = buffer_slice(&text);
    if (slice_contains(whole, "{{") || slice_contains(whole, "Lorem") || slice_contains(whole, "Click"))
        check_placeholders(check, place_of(audit, paragraph), whole);
    if (is_typed_bullet(whole) && !paragraph_property(audit->document, paragraph, "w:pPr/w:numPr") &&
        !xml_find(paragraph_style(audit->document, paragraph), "w:rFonts"))
        check_report(check, SEVERITY_NOTE, "typed_bullet", place_of(audit, paragraph),
                     "Replace it with a real list item, as Markdown's - makes.",
                     "the bullet is typed text, not a list: %s", text_brief(check->ctx, buffer_text(&text), 40));
    int level =
        whole.size && xml_ancestor(paragraph, "w:body") ? paragraph_heading_level(audit->document, paragraph) : 0;
    if (audit->heading_level && level > audit->heading_level + 1)
        check_report(check, SEVERITY_WARNING, "skipped_heading_level", place_of(audit, paragraph),
                     "Use the next level down.", "a heading of level %d follows one of level %d: %s", level,
                     audit->heading_level, text_brief(check->ctx, buffer_text(&text), 40));
    audit->heading_level = level ? level : audit->heading_level;
}

static void check_width(Audit *audit, const XmlNode *node) {
    const XmlNode *size = xml_child(audit->section, "w:pgSz"), *margins = xml_child(audit->section, "w:pgMar");
    bool is_table = xml_is(node, "w:tbl"),
         floats = is_table ? xml_at(node, "w:tblPr/w:tblpPr") != NULL : xml_is(node->parent, "wp:anchor");
    double page = xml_number(size, "w:w", 0),
           room = page - (floats ? 0 : xml_number(margins, "w:left", 0) + xml_number(margins, "w:right", 0));
    double width = xml_number(node, "cx", 0) / EMU_PER_TWIP;
    const XmlNode *declared = xml_at(node, "w:tblPr/w:tblW");
    /* Word shrinks a table of automatic width to fit. */
    if (text_equal(word_value(node, "w:tblPr/w:tblLayout"), "fixed") ||
        text_equal(xml_get(xml_at(node, "w:tblPr/w:tblLayout"), "w:type"), "fixed"))
        EACH_NAMED (column, xml_child(node, "w:tblGrid"), "w:gridCol")
            width += xml_number(column, "w:w", 0);
    else if (text_equal(xml_get(declared, "w:type"), "dxa"))
        width = xml_number(declared, "w:w", 0);
    if (page > 0 && width > room + SLACK && !word_is_deleted(node))
        check_report(audit->check, SEVERITY_WARNING, "wider_than_page", place_of(audit, node),
                     "Make it narrower, or turn its section to landscape.",
                     "the %s is %.0f pt wide, and the page has room for %.0f", is_table ? "table" : "picture",
                     fmin(width, 1e9) / 20, fmax(room, 0) / 20);
}

static void check_story(Audit *audit, const XmlNode *root) {
    audit->section = xml_find(root, "w:sectPr");
    bool has_ended = false;
    EACH_BELOW (node, root, NULL) {
        /* A section's properties come before the content of its last paragraph. */
        if (has_ended && xml_is_any(node, "w:p w:tbl") && !xml_ancestor(node, "w:txbxContent")) {
            audit->section = xml_find_next(audit->section, root, "w:sectPr");
            has_ended = false;
        }
        has_ended |= node == audit->section;
        if (xml_is(node, "w:p") && !xml_ancestor(node, "mc:Fallback"))
            check_paragraph(audit, node);
        else if (xml_is(node, "w:tbl") || xml_is(node, "wp:extent"))
            check_width(audit, node);
        else if (xml_is(node, "w:hyperlink") && !xml_get(node, "r:id"))
            check_target(audit, node, slice_of(xml_get(node, "w:anchor")));
        else if (xml_is(node, "w:fldSimple"))
            check_field(audit, node, slice_of(xml_get(node, "w:instr")));
        else if (xml_is(node, "w:tc") && !xml_find(node, "w:p"))
            check_report(audit->check, SEVERITY_ERROR, "empty_cell", place_of(audit, node),
                         "Give the cell a paragraph with edit_xml.",
                         "a table cell has no paragraph, which Word refuses");
        audit->changes += xml_get(node, "w:author") && !xml_is(node, "w:comment");
    }
}

static int check_open_ends(Audit *audit) {
    XmlNode *comments, *extended;
    TRY(part_related_xml(&comments, audit->document->package->main, "comments"));
    TRY(part_related_xml(&extended, audit->document->package->main, "commentsExtended"));
    size_t count = xml_count(comments, "w:comment");
    EACH_CHILD (extra, extended)
        count -= count && xml_boolean(extra, "w15:done", false);
    if (count)
        check_report(audit->check, SEVERITY_NOTE, "unresolved_comments", "the document",
                     "Resolve them, or scrub the file before it is sent.", "%zu comment(s) are open", count);
    if (audit->changes)
        check_report(audit->check, SEVERITY_NOTE, "unresolved_changes", "the document",
                     "Unless it is a redline, use accept_changes or reject_changes.", "%zu change(s) are tracked",
                     audit->changes);
    return 0;
}

int docx_check(Check *check) {
    Audit audit = {.check = check};
    PartList stories;
    TRY(document_open(&audit.document, check->package));
    TRY(document_stories(&stories, audit.document));
    EACH (part, &stories) {
        XmlNode *root;
        TRY(part_xml(&root, *part));
        EACH_BELOW (bookmark, root, "w:bookmarkStart")
            TRY(map_put(check->ctx, &audit.bookmarks, text_lower(check->ctx, xml_get(bookmark, "w:name")), bookmark));
    }
    EACH (part, &stories)
        if (check_wants(check, *part))
            check_story(&audit, (*part)->root);
    if (check->touched_only)
        return 0;
    TRY(check_contract(check, audit.document, place_of, &audit));
    return check_open_ends(&audit);
}

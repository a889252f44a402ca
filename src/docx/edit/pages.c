/* Sections: page set-up, breaks, headers, footers and watermarks. */
#include "base/unicode.h"
#include "docx/assemble/sections.h"
#include "docx/core/page_starts.h"
#include "docx/edit/operations.h"

static int set_margins(Context *ctx, XmlNode *section, const Json *margins) {
    static const char *const sides[] = {"w:top", "w:right", "w:bottom", "w:left", "w:header", "w:footer", "w:gutter"};
    static const int64_t usual[] = {1440, 1440, 1440, 1440, 720, 720, 0};
    XmlNode *node = property_ensure(ctx, section, "w:pgMar");
    for (size_t side = 0; side < COUNT(sides); side++) {
        const Json *value = cJSON_IsObject(margins) ? json_get(margins, sides[side] + 2) : side < 4 ? margins : NULL;
        int64_t twips = word_twips(node, sides[side], usual[side]);
        TRY(twips_parse(&twips, ctx, value, 0));
        if (value && twips < 0)
            return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Give 0 or more.", "a margin is negative");
        xml_set_integer(ctx, node, sides[side], twips);
    }
    const XmlNode *size = xml_child(section, "w:pgSz");
    if (word_twips(node, "w:left", 0) + word_twips(node, "w:right", 0) + 720 > word_twips(size, "w:w", 12240) ||
        word_twips(node, "w:top", 0) + word_twips(node, "w:bottom", 0) + 720 > word_twips(size, "w:h", 15840))
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "A number is in points; or give a unit, as in \"2cm\".",
                    "the margins leave no room for text");
    return 0;
}

int section_set_page(DocumentEditor *editor, XmlNode *section, const Json *op) {
    static const int64_t papers[][2] = {{11906, 16838}, {16838, 23811}, {8391, 11906},
                                        {12240, 15840}, {12240, 20160}, {15840, 24480}};
    Context *ctx = editor->ctx;
    int paper = text_index(json_string(op, "paper", NULL), "A4 A3 A5 Letter Legal Tabloid");
    if (paper >= 0 || json_get(op, "orientation")) {
        int64_t width = word_twips(xml_child(section, "w:pgSz"), "w:w", 12240),
                height = word_twips(xml_child(section, "w:pgSz"), "w:h", 15840);
        int64_t narrow = paper < 0 ? MIN(width, height) : papers[paper][0],
                wide = paper < 0 ? MAX(width, height) : papers[paper][1];
        bool lies = text_equal(json_string(op, "orientation", width > height ? "landscape" : ""), "landscape");
        xml_set(ctx,
                property_put(section, xml_build(ctx, NULL, "<w:pgSz w:w='%ld' w:h='%ld'/>", lies ? wide : narrow,
                                                lies ? narrow : wide)),
                "w:orient", lies ? "landscape" : NULL);
    }
    if (json_get(op, "columns"))
        property_put(section,
                     xml_build(ctx, NULL, "<w:cols w:num='%ld' w:space='567'/>", json_integer(op, "columns", 1)));
    if (json_get(op, "first_page_number"))
        xml_set_integer(ctx, property_ensure(ctx, section, "w:pgNumType"), "w:start",
                        json_integer(op, "first_page_number", 1));
    int format = text_index(json_string(op, "page_number_format", NULL), "1 i I a A");
    if (format >= 0)
        xml_set(ctx, property_ensure(ctx, section, "w:pgNumType"), "w:fmt",
                (const char *[]){"decimal", "lowerRoman", "upperRoman", "lowerLetter", "upperLetter"}[format]);
    return json_get(op, "margins") ? set_margins(ctx, section, json_get(op, "margins")) : 0;
}

static int change_page(DocumentEditor *editor, XmlNode *section, const Json *op) {
    const XmlNode *old = xml_copy(editor->ctx, section);
    TRY(section_set_page(editor, section, op));
    const XmlNode *anchor = drawing_pushed_off(editor, section, old, section);
    if (!anchor)
        return section_refit(editor, section, old);
    const char *words = line_text(editor->ctx, xml_find(anchor, "w:txbxContent"));
    return FAIL(
        editor->ctx, QUIRE_REFUSED,
        "First move it: set its wp:posOffset in word/document.xml with edit_xml. Or give it a section of its "
        "own with insert_break, and set the others with section.",
        "the floating drawing \"%s\" would run off the new page",
        text_brief(editor->ctx, *words ? words : text_or(xml_get(xml_child(anchor, "wp:docPr"), "name"), ""), 60));
}

int docx_set_page(Edit *edit, const Json *op, Json *change) {
    NodeList sections;
    TRY(address_sections(&sections, edit->model, op));
    EACH (section, &sections) {
        TRY(change_page(edit->model, format_begin(edit->model, *section), op));
        format_end(*section);
    }
    json_add_count(edit->ctx, change, "sections", sections.count);
    return 0;
}

/* A w:sectPr ends its section, so the break gets a copy, and the old one now describes what follows the break. */
int docx_insert_break(Edit *edit, const Json *op, Json *change) {
    DocumentEditor *editor = edit->model;
    Context *ctx = edit->ctx;
    const char *type = json_string(op, "type", "page");
    XmlNode *holder = xml_new(ctx, "holder");
    NodeList sections;
    Place place;
    if (text_in(type, "page column")) {
        TRY(address_place(&place, editor, op));
        XmlNode *paragraph = xml_build(ctx, holder, "<w:p><w:r><w:br w:type='%s'/></w:r></w:p>", type);
        TRY(insert_blocks(editor, &place, holder, change));
        paragraph_drop_second_break(editor, heading_after(editor, paragraph));
        return 0;
    }
    TRY(document_sections(&sections, editor));
    TRY(address_place(&place, editor, op));
    if (place.parent != editor->body)
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Name a block of the body itself.",
                    "a section cannot start inside a table, a text box or a control");
    place.near = NULL;
    XmlNode *section = place_section(editor, &place), *copy = xml_copy(ctx, section);
    xml_remove_children(copy, "w:sectPrChange");
    XmlNode *closing = xml_add(ctx, holder, "w:p");
    xml_append(properties_of(ctx, closing), copy);
    place_insert(editor, &place, holder);
    /* A section that starts a page takes the place of a page break beside it, since the two would leave a blank page.
     */
    if (closing && !text_equal(type, "continuous_section")) {
        TRY(page_break_drop(editor, block_beside(closing, xml_previous), true));
        TRY(page_break_drop(editor, block_beside(closing, xml_next), false));
    }
    format_begin(editor, section);
    property_set_value(ctx, section, "w:type",
                       text_equal(type, "section")       ? "nextPage"
                       : text_equal(type, "odd_section") ? "oddPage"
                                                         : "continuous");
    xml_remove_children(section, editor->tracking ? "w:titlePg" : "w:titlePg w:headerReference w:footerReference");
    xml_set(ctx, xml_child(section, "w:pgNumType"), "w:start", NULL);
    TRY(change_page(editor, section, op));
    format_end(section);
    for (size_t index = 0; index < sections.count; index++)
        if (sections.items[index] == section)
            json_add_count(ctx, change, "section", index + 2);
    return 0;
}

/* Before one section's is changed, the next one keeps what it shows now, and a part that others share is left to them.
 */
static int detach(DocumentEditor *editor, XmlNode *section, const char *kind, const char *type) {
    NodeList all;
    const XmlNode *shown = NULL, *own = margin_reference(section, kind, type);
    XmlNode *root;
    bool is_shared = false;
    TRY(document_sections(&all, editor));
    for (size_t index = 0; index < all.count; index++) {
        const XmlNode *reference = margin_reference(all.items[index], kind, type);
        is_shared |= reference && reference != own && text_equal(xml_get(reference, "r:id"), xml_get(own, "r:id"));
        if (!reference && index && all.items[index - 1] == section) {
            is_shared |= own != NULL;
            if (shown)
                xml_prepend(all.items[index], xml_copy(editor->ctx, shown));
            else
                TRY(margin_add(&root, editor, all.items[index], kind, type));
        }
        shown = reference ? reference : shown;
    }
    if (is_shared || (!own && shown))
        TRY(editor_refuse_tracking(editor, "giving a section a header or footer of its own"));
    if (is_shared)
        xml_remove((XmlNode *)own);
    return 0;
}

/* Gives a section a header or footer of a type that is a copy of the one that `model` refers to. */
static int copy_margin(DocumentEditor *editor, XmlNode *section, MarginSlot slot, const XmlNode *model) {
    Graft graft = {.from = editor->edit->package, .to = editor->edit->package};
    XmlNode *root, *source;
    Part *part;
    if (!model && !margin_reference(section, slot.kind, slot.type))
        return 0;
    TRY(part_target(&part, editor->main, xml_get(model, "r:id")));
    TRY(part_xml(&source, part));
    TRY(margin_add(&root, editor, section, slot.kind, slot.type));
    if (!xml_find(source, "w:p"))
        return 0;
    xml_remove_children(root, NULL);
    EACH_CHILD (block, source) {
        XmlNode *copy = xml_append(root, xml_copy(editor->ctx, block));
        TRY(copy_make_distinct(editor, copy));
        TRY(copy->parent ? graft_nodes(&graft, copy, part, editor_part_of(editor, root)) : 0);
    }
    return 0;
}

/* One switch sets first or even pages apart, for both headers and footers. Before it is turned on, those pages get
 * copies of what they have been showing. `only` is the section, or NULL for all. */
static int set_pages_apart(DocumentEditor *editor, const XmlNode *only, const char *type) {
    NodeList all;
    XmlNode *root;
    TRY(document_sections(&all, editor));
    for (size_t index = all.count; index--;) {
        for (int kind = 0; kind < 2 && (!only || only == all.items[index]); kind++) {
            MarginSlot slot = {kind ? "footer" : "header", type}, usual = {slot.kind, "default"};
            const XmlNode *model = margin_shown(&all, index, usual), *dormant = margin_shown(&all, index, slot);
            /* The first pages of later sections stay as they are. */
            for (size_t later = index + 1; only && later < all.count; later++) {
                if (margin_reference(all.items[later], slot.kind, type))
                    break;
                if (!word_is_on(xml_child(all.items[later], "w:titlePg")))
                    continue;
                xml_prepend(all.items[later], xml_copy(editor->ctx, dormant));
                TRY(dormant ? 0 : margin_add(&root, editor, all.items[later], slot.kind, type));
                break;
            }
            if (only && dormant && !model)
                TRY(margin_add(&root, editor, all.items[index], slot.kind, type));
            else if (only || margin_reference(all.items[index], usual.kind, usual.type) ||
                     margin_reference(all.items[index], slot.kind, type))
                TRY(copy_margin(editor, all.items[index], slot, model));
        }
    }
    return 0;
}

static int margin_shown_root(XmlNode **out, DocumentEditor *editor, const NodeList *all, const XmlNode *section,
                             MarginSlot slot) {
    Part *part;
    size_t index = 0;
    while (index + 1 < all->count && all->items[index] != section)
        index++;
    TRY(part_target(&part, editor->main, xml_get(margin_shown(all, index, slot), "r:id")));
    return part_xml(out, part);
}

/* With no type, the new one is also for even pages, and for a first page that says what the others do. A title page
 * keeps its own, and so do pages that the call has given one. `not_on` lists those. */
static int list_alike(NodeList *out, DocumentEditor *editor, const NodeList *sections, MarginSlot slot, Json *change) {
    SCRATCH(scratch, editor->ctx);
    NodeList all;
    bool is_even = text_equal(slot.type, "even"), has_even, is_left = false;
    TRY(has_even_margins(&has_even, editor->edit->package));
    TRY(document_sections(&all, editor));
    EACH (section, sections) {
        XmlNode *own, *usual;
        if (is_even ? !has_even : !word_is_on(xml_child(*section, "w:titlePg")))
            continue;
        TRY(margin_shown_root(&own, editor, &all, *section, slot));
        TRY(margin_shown_root(&usual, editor, &all, *section, (MarginSlot){slot.kind, "default"}));
        const char *text = line_text(&scratch, own);
        bool repeats = slice_trim(slice_of(text)).size && text_equal(text, line_text(&scratch, usual)) &&
                       !xml_find(own, "w:drawing") == !xml_find(usual, "w:drawing");
        if ((is_even || repeats) && !(own && node_map_get(&editor->typed_margins, own)))
            TRY(LIST_ADD(editor->ctx, out, *section));
        else
            is_left = true;
    }
    if (is_left)
        json_add_string(editor->ctx, json_array_at(editor->ctx, change, "not_on"), NULL, slot.type);
    return 0;
}

static int write_margins(DocumentEditor *editor, const NodeList *sections, MarginSlot slot, const Json *op) {
    Map done = {0};
    if (sections->count && json_get(op, "section"))
        TRY(detach(editor, sections->items[0], slot.kind, slot.type));
    EACH (section, sections) {
        XmlNode *root;
        TRY(margin_root(&root, editor, *section, slot.kind, slot.type));
        if (section != sections->items && (!root || node_map_get(&done, root)))
            continue;
        TRY(margin_set(editor, *section, slot.kind, slot.type, json_string(op, "markdown", ""),
                       json_string(op, "align", NULL)));
        TRY(margin_root(&root, editor, *section, slot.kind, slot.type));
        TRY(node_map_put(editor->ctx, &done, root, root));
        if (json_get(op, "type"))
            TRY(node_map_put(editor->ctx, &editor->typed_margins, root, root));
    }
    return 0;
}

static int set_margin(DocumentEditor *editor, const Json *op, Json *change, const char *kind) {
    const char *type = json_string(op, "type", "default");
    MarginSlot first = {kind, "first"}, even = {kind, "even"};
    NodeList sections, with_first = {0}, with_even = {0};
    bool has_even;
    TRY(address_sections(&sections, editor, op));
    TRY(has_even_margins(&has_even, editor->edit->package));
    json_add_count(editor->ctx, change, "sections", sections.count);
    if (!json_get(op, "type")) {
        TRY(list_alike(&with_first, editor, &sections, first, change));
        TRY(list_alike(&with_even, editor, &sections, even, change));
    } else if (text_equal(type, "even")) {
        if (!has_even)
            TRY(set_pages_apart(editor, NULL, type));
        TRY(editor_set_setting(editor, "w:evenAndOddHeaders", true));
    } else if (text_equal(type, "first")) {
        if (!word_is_on(xml_child(sections.items[0], "w:titlePg")))
            TRY(set_pages_apart(editor, sections.items[0], type));
        property_set_value(editor->ctx, format_begin(editor, sections.items[0]), "w:titlePg", NULL);
        format_end(sections.items[0]);
    }
    TRY(write_margins(editor, &sections, (MarginSlot){kind, type}, op));
    TRY(write_margins(editor, &with_first, first, op));
    return write_margins(editor, &with_even, even, op);
}

int docx_set_header(Edit *edit, const Json *op, Json *change) {
    return set_margin(edit->model, op, change, "header");
}

int docx_set_footer(Edit *edit, const Json *op, Json *change) {
    return set_margin(edit->model, op, change, "footer");
}

/* A watermark whose deletion is tracked is still in its header, and keeps its ids. */
static const char *unused_id(Context *ctx, const XmlNode *header, const char *name, const char *wanted) {
    EACH_BELOW (node, header, name)
        if (text_equal(xml_get(node, "id"), wanted))
            return unused_id(ctx, header, name, text_format(ctx, "%s_", wanted));
    return wanted;
}

/* Word's own kind is VML, which Strict lacks. Its commands know a watermark by the name. */
static XmlNode *new_watermark(DocumentEditor *editor, const XmlNode *header, const char *text, const char *color) {
    Context *ctx = editor->ctx;
    int64_t id = editor_next_drawing_id(editor), length = (int64_t)MAX(utf8_length(slice_of(text)), 4);
    const char *name = text_format(ctx, "PowerPlusWaterMarkObject%" PRId64, id);
    XmlNode *run = xml_resource(ctx, editor->document->package->strict ? "docx/parts/watermark_strict.xml"
                                                                       : "docx/parts/watermark.xml"),
            *shape = xml_find(run, "v:shape");
    const char *type = unused_id(ctx, header, "v:shapetype", "_x0000_t136");
    xml_set(ctx, xml_find(run, "v:shapetype"), "id", type);
    xml_set(ctx, shape, "type", text_format(ctx, "#%s", type));
    xml_set(ctx, shape, "id", unused_id(ctx, header, "v:shape", name));
    xml_set(ctx, shape, "fillcolor", text_format(ctx, "#%s", color));
    xml_set(ctx, shape, "style",
            text_format(ctx, "%s;height:%" PRId64 "pt", text_or(xml_get(shape, "style"), ""), 800 / length));
    xml_set(ctx, xml_child(shape, "v:textpath"), "string", text);
    xml_set(ctx, xml_find(run, "wp:docPr"), "name", name);
    xml_set_integer(ctx, xml_find(run, "wp:docPr"), "id", id);
    xml_set(ctx, xml_find(run, "w:color"), "w:val", color);
    xml_set_integer(ctx, xml_find(run, "w:sz"), "w:val", MAX(1200 / length, 8));
    xml_set_spaced_text(ctx, xml_find(run, "w:t"), text);
    return run;
}

static int mark_header(DocumentEditor *editor, XmlNode *root, const char *text, const char *color) {
    NodeList old = {0};
    EACH_BELOW (run, root, "w:r")
        if (is_watermark(run))
            TRY(LIST_ADD(editor->ctx, &old, run));
    EACH (run, &old)
        TRY(content_delete(editor, *run));
    if (!*text)
        return 0;
    XmlNode *holder = xml_new(editor->ctx, "holder");
    xml_append(holder, new_watermark(editor, root, text, color));
    inlines_append(editor, xml_child(root, "w:p") ? xml_child(root, "w:p") : xml_add(editor->ctx, root, "w:p"), holder);
    return 0;
}

int docx_set_watermark(Edit *edit, const Json *op, Json *change) {
    static const char *const types[] = {"default", "first", "even"};
    DocumentEditor *editor = edit->model;
    const char *text = json_string(op, "text", ""), *color;
    NodeList sections;
    Map done = {0};
    XmlNode *settings, *root;
    TRY(color_hex(&color, editor, json_string(op, "color", "C0C0C0")));
    TRY(document_sections(&sections, editor));
    TRY(part_related_xml(&settings, editor->main, "settings"));
    for (size_t type = 0; type < COUNT(types); type++) {
        bool inherits = false;
        EACH (section, &sections) {
            bool is_shown = !type || word_is_on(type == 1 ? xml_child(*section, "w:titlePg")
                                                          : xml_child(settings, "w:evenAndOddHeaders"));
            TRY(margin_root(&root, editor, *section, "header", types[type]));
            if (!root && !inherits && is_shown && *text)
                TRY(margin_add(&root, editor, *section, "header", types[type]));
            if (root && !node_map_get(&done, root)) {
                TRY(mark_header(editor, root, text, color));
                TRY(node_map_put(edit->ctx, &done, root, root));
            }
            inherits |= root != NULL;
        }
    }
    json_add_count(edit->ctx, change, "headers", done.count);
    return 0;
}

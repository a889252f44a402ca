/* Bookmarks for links and cross-references to point at. */
#include "base/suggest.h"
#include "base/unicode.h"
#include "docx/caption_label.h"
#include "docx/core/clauses.h"
#include "docx/refresh/refresh.h"

int bookmark_add(DocumentEditor *editor, const char *name, XmlNode *first, XmlNode *last) {
    Context *ctx = editor->ctx;
    XmlNode *start = xml_insert_before(first, xml_new(ctx, "w:bookmarkStart"));
    xml_set_integer(ctx, start, "w:id", editor_next_id(editor));
    xml_set(ctx, start, "w:name", name);
    xml_set(ctx, xml_insert_after(last, xml_new(ctx, "w:bookmarkEnd")), "w:id", xml_get(start, "w:id"));
    return map_put(ctx, &editor->bookmarks, text_lower(ctx, name), start);
}

const char *bookmark_new_name(DocumentEditor *editor, const char *prefix) {
    const char *name;
    do
        name = text_format(editor->ctx, "%s%09" PRId64, prefix, editor_next_id(editor));
    while (editor_bookmark(editor, name));
    return name;
}

void field_put_around(DocumentEditor *editor, const NodeList *runs, const char *instruction) {
    Context *ctx = editor->ctx;
    const XmlNode *look = xml_child(runs->items[0], "w:rPr");
    XmlNode *opening = xml_new(ctx, "holder"), *closing = xml_new(ctx, "holder");
    runs_add_field(ctx, opening, look, instruction, NULL);
    run_add_field_mark(ctx, closing, look, "end");
    inlines_insert_before(editor, runs->items[0], opening);
    inlines_insert_after(editor, runs->items[runs->count - 1], closing);
}

/* The run or simple field with which a caption's number ends. */
static XmlNode *end_of_label(DocumentEditor *editor, XmlNode *paragraph) {
    FieldList fields = {0};
    if (fields_scan(&fields, editor->ctx, paragraph))
        return NULL;
    EACH (field, &fields) {
        if (field_is(field, "SEQ"))
            return field->begin == field->end ? field->end : field->end->parent;
    }
    return NULL;
}

/* LibreOffice puts plain headings in a list whose levels show nothing. */
static bool has_counted_number(DocumentEditor *editor, const XmlNode *paragraph) {
    SCRATCH(scratch, editor->ctx);
    Numbering numbering;
    ListLabel label;
    return !clauses_numbering(&numbering, &scratch, editor->document) &&
           !numbering_next(&label, &numbering, &scratch, paragraph) && !label.is_bullet &&
           slice_trim(slice_of(label.text)).size;
}

/* The "Table 3" of "Table 3: Sales", or the "5.1" of a clause, where that is typed. Empty if neither is. */
static Slice typed_label_of(DocumentEditor *editor, const XmlNode *paragraph, Slice text) {
    if (has_counted_number(editor, paragraph))
        return (Slice){0};
    text = slice_trim(text);
    CaptionLabel label = caption_label_read(text);
    if (caption_kind(label.word) == CAPTION_UNKNOWN)
        return typed_label(text);
    bool has_letter = label.rest.size && is_letter(*label.rest.data); /* 3a */
    return slice_between(text.data, label.rest.data + has_letter);
}

static int isolate_typed_label(NodeList *runs, DocumentEditor *editor, XmlNode *paragraph) {
    TRY(passage_read(&editor->line, paragraph, 0));
    Slice text = buffer_slice(&editor->line.text), label = typed_label_of(editor, paragraph, text);
    size_t start = label.size ? (size_t)(label.data - text.data) : 0;
    return label.size ? line_isolate(runs, editor, &editor->line, start, start + label.size) : 0;
}

static bool is_shared(DocumentEditor *editor, const char *name) {
    return editor_bookmark(editor, name) && map_get(&editor->shared_bookmarks, text_lower(editor->ctx, name));
}

/* The last page or column break before a paragraph's first words, which are on the page after it. Or NULL. */
static XmlNode *opening_break(const XmlNode *paragraph) {
    XmlNode *last = NULL;
    EACH_BELOW (node, paragraph, NULL) {
        if (!xml_is_any(node, "w:t w:br") || word_is_deleted(node) || xml_ancestor(node, "w:p") != paragraph)
            continue;
        if (slice_trim(slice_of(xml_text(node))).size)
            return last;
        if (text_in(xml_get(node, "w:type"), "page column") && xml_is(node->parent, "w:r"))
            last = node;
    }
    return NULL;
}

/* A bookmark of the contents that starts in a paragraph, after a node or with NULL anywhere. */
static const char *contents_bookmark(DocumentEditor *editor, const XmlNode *paragraph, const XmlNode *after) {
    for (const XmlNode *node = after ? after : paragraph; (node = xml_find_next(node, paragraph, "w:bookmarkStart"));)
        if (text_starts(xml_get(node, "w:name"), "_Toc") && !is_shared(editor, xml_get(node, "w:name")))
            return xml_get(node, "w:name");
    return NULL;
}

int bookmark_of(const char **name, DocumentEditor *editor, XmlNode *paragraph, const char *prefix, bool label_only) {
    Context *ctx = editor->ctx;
    XmlNode *label = label_only ? end_of_label(editor, paragraph) : NULL;
    XmlNode *turn = opening_break(paragraph);
    if (text_equal(prefix, "_Toc") && (*name = contents_bookmark(editor, paragraph, turn)))
        return 0;
    *name = bookmark_new_name(editor, prefix);
    NodeList typed = {0};
    if (label_only && !label)
        TRY(isolate_typed_label(&typed, editor, paragraph));
    if (typed.count)
        return bookmark_add(editor, *name, typed.items[0], typed.items[typed.count - 1]);
    XmlNode *lead = turn ? run_isolate(editor, turn) : xml_child(paragraph, "w:pPr"), *place = xml_new(ctx, "holder");
    if (lead)
        xml_insert_after(lead, place);
    else
        xml_prepend(paragraph, place);
    TRY(bookmark_add(editor, *name, place, label ? label : paragraph->last));
    xml_remove(place);
    return 0;
}

const char *reference_instruction(DocumentEditor *editor, const char *bookmark, const char *show) {
    XmlNode *paragraph = xml_ancestor(editor_bookmark(editor, bookmark), "w:p");
    bool is_numbered = paragraph && has_counted_number(editor, paragraph);
    bool has_label = paragraph && (end_of_label(editor, paragraph) ||
                                   typed_label_of(editor, paragraph, slice_of(line_text(editor->ctx, paragraph))).size);
    bool shows_number = show ? text_equal(show, "number") && !has_label : is_numbered && *bookmark == '_';
    return text_format(editor->ctx, "%sREF %s %s\\h", text_equal(show, "page") ? "PAGE" : "", bookmark,
                       shows_number ? "\\w " : "");
}

/* As GitHub makes it: lower case, with hyphens for spaces and no punctuation. */
static const char *slug_of(Context *ctx, const char *text) {
    BUFFER(slug, ctx);
    for (Slice rest = slice_of(unicode_fold(ctx, slice_trim(slice_of(text)))); rest.size;) {
        int32_t character = utf8_next(&rest);
        if (character == ' ' || character == '-' || character == '_' || character_is_of_word(character))
            utf8_add(&slug, character == ' ' ? '-' : character);
    }
    return buffer_keep(&slug, ctx);
}

/* Headings go by their text, and captions by theirs after the number. */
static int index_targets(Map *targets, TextList *slugs, DocumentEditor *editor) {
    Context *ctx = editor->ctx;
    NodeList captions = {0};
    EACH_BELOW (paragraph, editor->body, "w:p") {
        bool is_caption =
            text_equal_caseless(word_value(paragraph_style(editor->document, paragraph), "w:name"), "caption");
        if ((!is_caption && !paragraph_heading_level(editor->document, paragraph)) || paragraph_is_deleted(paragraph))
            continue;
        const char *text = line_text(ctx, paragraph),
                   *slug = slug_of(ctx, is_caption && strchr(text, ':') ? strchr(text, ':') + 1 : text), *unique = slug;
        for (int twin = 1; map_get(targets, unique) && twin < 100; twin++)
            unique = text_format(ctx, "%s-%d", slug, twin);
        TRY(map_put(ctx, targets, unique, paragraph));
        TRY(LIST_ADD(ctx, slugs, unique));
        if (is_caption && end_of_label(editor, paragraph))
            TRY(LIST_ADD(ctx, &captions, paragraph));
    }
    /* Another sign than a colon may follow the number, as in "Table 3 – Fees". */
    EACH (caption, &captions) {
        const char *slug = slug_of(ctx, slice_copy(ctx, caption_label_read(slice_of(line_text(ctx, *caption))).rest));
        slug += strspn(slug, "-");
        if (*slug && !map_get(targets, slug))
            TRY(map_put(ctx, targets, slug, *caption));
    }
    return 0;
}

int anchors_resolve(DocumentEditor *editor) {
    Context *ctx = editor->ctx;
    Map targets = {0};
    TextList slugs = {0};
    if (editor->loose_links.count)
        TRY(index_targets(&targets, &slugs, editor));
    EACH (link, &editor->loose_links) {
        const char *name = xml_get(*link, "w:anchor");
        XmlNode *target = map_get(&targets, slug_of(ctx, name)), *run = xml_find(*link, "w:r");
        bool is_reference = run && xml_count(run, NULL) == xml_count(run, "w:rPr");
        target = target ? target : map_get(&editor->document->blocks_by_id, name);
        if (!editor_bookmark(editor, name) && xml_is(target, "w:p")) {
            TRY(bookmark_of(&name, editor, target, "_Ref", is_reference));
        } else if (!editor_bookmark(editor, name)) {
            if (is_reference)
                return FAIL(ctx, QUIRE_NOT_FOUND, suggest_hint(ctx, name, "headings and captions", &slugs),
                            "the cross-reference to #%s has no target", text_brief(ctx, name, 60));
            context_warn(ctx, "broken_link", "The link to #%s leads to no heading, caption or bookmark.",
                         text_brief(ctx, name, 60));
        }
        xml_set(ctx, *link, "w:anchor", name);
        if (is_reference) {
            runs_add_field(ctx, run->parent, xml_child(run, "w:rPr"), reference_instruction(editor, name, NULL), "");
            xml_remove(run);
            xml_unwrap(*link);
        }
    }
    editor->loose_links.count = 0;
    return 0;
}

/* Page numbers come from a real layout, or stay as they were. Each target briefly gets a tiny mark with a PAGE field in
 * it, so the laid-out text tells the number as that page shows it, restarts and Roman numerals included. */
#include "base/number.h"
#include "docx/core/address.h"
#include "docx/refresh/refresh.h"
#include "text/counter.h"

#include <stdlib.h>

typedef struct Pending {
    const Field *field;
    XmlNode *mark;
    const char *page;
    const XmlNode *target;
} Pending;

typedef LIST(Pending) PendingList;

static XmlNode *add_mark(DocumentEditor *editor, XmlNode *start, size_t number) {
    Context *ctx = editor->ctx;
    XmlNode *look = xml_build(ctx, NULL, "<w:rPr><w:caps w:val='0'/><w:sz w:val='2'/><w:szCs w:val='2'/></w:rPr>"),
            *mark = xml_new(ctx, "w:smartTag");
    xml_set(ctx, mark, "w:element", "page");
    run_add(ctx, mark, look, text_format(ctx, "qpg%zux", number));
    runs_add_field(ctx, mark, look, "PAGE", "0");
    run_add(ctx, mark, look, "qpe");
    if (xml_ancestor(start, "w:p"))
        return xml_insert_after(start, mark);
    return xml_append(xml_next(start, "w:p"), mark);
}

static void read_marks(PendingList *pending, Context *ctx, const char *text) {
    BUFFER(squeezed, ctx);
    for (; *text; text++)
        buffer_repeat(&squeezed, *text, !is_space(*text));
    for (const char *at = buffer_text(&squeezed); (at = strstr(at, "qpg")); at++) {
        char *rest;
        size_t number = strtoul(at + 3, &rest, 10);
        const char *end = *rest == 'x' ? memmem(rest, strnlen(rest, 24), "qpe", 3) : NULL;
        if (end && number < pending->count && !pending->items[number].page)
            pending->items[number].page = slice_copy(ctx, slice_between(rest + 1, end));
    }
}

static bool has_style_reference(const DocumentEditor *editor) {
    EACH (field, &editor->before->fields)
        if (field_is(field, "STYLEREF"))
            return true;
    return false;
}

/* A STYLEREF would repeat a heading with its mark, on a page that may have another number. */
static int freeze_style_references(DocumentEditor *copy) {
    Context *ctx = copy->ctx;
    NodeList stories, unwanted = {0};
    FieldList fields = {0};
    TRY(address_scope(&stories, copy, NULL));
    EACH (root, &stories)
        TRY(fields_scan(&fields, ctx, *root));
    EACH (field, &fields)
        if (field_is(field, "STYLEREF"))
            TRY(field_freeze(&unwanted, ctx, field));
    fields_drop(&unwanted);
    return 0;
}

/* Numbers and entries are those of the text with its changes accepted, so the pages have to be as well. */
static int as_accepted(Package **out, Context *scratch, const DocumentEditor *editor) {
    Edit edit = {.ctx = scratch};
    DocumentEditor copy = {.ctx = scratch, .edit = &edit};
    int file;
    *out = editor->document->package;
    if (!xml_find(editor->body, "w:del") && !xml_find(editor->body, "w:moveFrom") && !has_style_reference(editor))
        return 0;
    TRY(package_save_temporary(&file, *out));
    TRY(package_open(out, scratch, file));
    TRY(document_open(&copy.document, *out));
    edit.package = *out;
    copy.main = edit.package->main;
    copy.body = copy.document->body;
    TRY(settle_all(&copy, true));
    TRY(freeze_style_references(&copy));
    return discard_finish(&copy);
}

static int lay_out(PendingList *pending, bool *has_engine, DocumentEditor *editor) {
    const Host *host = editor->edit->host;
    const char *text = NULL;
    SCRATCH(scratch, editor->ctx);
    Package *package;
    int status = as_accepted(&package, &scratch, editor);
    if (!status && host->lay_out)
        status = host->lay_out(&text, host->self, package);
    EACH (item, pending)
        xml_remove(item->mark);
    *has_engine = status || text;
    if (!status && text)
        read_marks(pending, editor->ctx, text);
    return status == QUIRE_CANCELLED ? status : context_check(editor->ctx);
}

/* The engine gives digits whatever the section's format, where a header has a STYLEREF field. */
static int put_in_format(Pending *item, Counter *counter, const DocumentEditor *editor) {
    int64_t number = integer_or(item->page, -1);
    const XmlNode *block = item->target;
    while (block && block->parent != editor->body)
        block = block->parent;
    if (number < 1 || !block)
        return 0;
    while (block && !xml_at(block, "w:pPr/w:sectPr"))
        block = block->next;
    const XmlNode *section = block ? xml_at(block, "w:pPr/w:sectPr") : final_section(editor);
    const char *format = xml_get(xml_child(section, "w:pgNumType"), "w:fmt");
    if (!format)
        return 0;
    BUFFER(text, counter->ctx);
    TRY(counter_add(&text, counter, format, NULL, number));
    item->page = buffer_keep(&text, counter->ctx);
    return 0;
}

static bool shapes_pages(const XmlNode *node) {
    if (xml_is(node->parent, "w:sectPr"))
        return xml_is_any(node, "w:pgSz w:pgMar w:pgNumType w:cols w:type") && !xml_ancestor(node, "w:sectPrChange");
    if (xml_is(node, "w:br"))
        return text_in(xml_get(node, "w:type"), "page column") && !word_is_deleted(node->parent);
    return xml_is(node, "w:pageBreakBefore") && !xml_ancestor(node, "w:pPrChange");
}

static uint64_t hash_paging(const DocumentEditor *editor) {
    const XmlNode *tops[] = {editor->body, editor->document->styles};
    uint64_t hash = 0;
    for (size_t top = 0; top < COUNT(tops); top++) {
        EACH_BELOW (node, tops[top], NULL) {
            if (!shapes_pages(node) || paragraph_is_deleted(xml_ancestor(node, "w:p")))
                continue;
            uint64_t own = xml_hash(node);
            hash = hash_bytes((Slice){(const char *)&own, sizeof own}, hash);
        }
    }
    return hash | 1;
}

void pages_note(DocumentEditor *editor) {
    bool shows_pages = false;
    EACH (field, &editor->before->fields)
        shows_pages |= field_is(field, "PAGEREF") || field_is(field, "TOC");
    editor->paging = shows_pages ? hash_paging(editor) : 0;
}

/* A reviewer's copy brings its own page numbers. */
bool pages_have_changed(const DocumentEditor *editor) {
    return editor->paging && !editor->has_combined && editor->paging != hash_paging(editor);
}

/* Not "3-2", which has a chapter before it, nor words that someone put in its place. */
static bool shows_plain_page(Context *ctx, const Field *field) {
    const char *text = field_result(ctx, field);
    bool is_letter_alone = is_letter(*text) && !text[1];
    return *text && (is_letter_alone || !text[strspn(text, "0123456789ivxlcdmIVXLCDM")]) &&
           !xml_boolean(field->begin, "w:fldLock", false);
}

static bool is_page_reference(const Field *field) {
    return field_is(field, "PAGEREF") && !field_switch(field, "\\p");
}

static bool is_new_and_empty(const DocumentEditor *editor, Context *ctx, const Field *field) {
    return !node_map_get(&editor->before->values, field->begin) && !*field_result(ctx, field);
}

/* Headers and notes have page references too. */
static int scan_stories(FieldList *out, Context *ctx, DocumentEditor *editor) {
    NodeList stories = {0};
    if (editor->has_fields)
        TRY(address_scope(&stories, editor, NULL));
    EACH (root, &stories)
        TRY(fields_scan(out, ctx, *root));
    return 0;
}

/* For a new field whose bookmark is nowhere. One whose own file lacked it too was broken before, and the check of the
 * result reports it. */
static int report_no_target(DocumentEditor *editor, const Field *field) {
    EACH (begin, &editor->new_references)
        if (*begin == field->begin)
            return FAIL(editor->ctx, QUIRE_REFUSED, "Point it at a block or a bookmark that stays.",
                        "the new page reference would show nothing: the call takes its target away");
    Context *ctx = editor->ctx;
    const char *name = text_brief(ctx, field_argument(field), 60), *key = text_lower(ctx, field_argument(field));
    if (!map_get(&editor->bookmarks, key) && !map_get(&editor->offered_bookmarks, key))
        return 0;
    return FAIL(
        ctx, QUIRE_REFUSED,
        text_format(ctx, "Keep its target, or give a block the name %s with add_bookmark in the same call.", name),
        "a page reference that the call adds would show nothing: its bookmark %s would not be in the document", name);
}

/* One layout serves all page numbers, so that two lists do not come from different ones. */
int refresh_pages(DocumentEditor *editor) {
    SCRATCH(scratch, editor->ctx);
    Context *ctx = &scratch;
    FieldList fields = {0};
    PendingList pending = {0};
    size_t unknown = 0;
    bool has_changed = pages_have_changed(editor), has_engine = false;
    if (has_changed)
        pages_note(editor);
    TRY(scan_stories(&fields, ctx, editor));
    EACH (field, &fields)
        has_changed |= is_page_reference(field) && is_new_and_empty(editor, ctx, field);
    EACH (field, &fields) {
        bool wanted = is_page_reference(field) && (editor->updates_all || is_new_and_empty(editor, ctx, field) ||
                                                   (has_changed && shows_plain_page(ctx, field)));
        XmlNode *start = wanted ? editor_bookmark(editor, field_argument(field)) : NULL;
        if (start && editor_part_of(editor, start))
            TRY(LIST_ADD(ctx, &pending, (Pending){field, add_mark(editor, start, pending.count), NULL, start}));
        else if (wanted && is_new_and_empty(editor, ctx, field))
            TRY(report_no_target(editor, field));
    }
    if (pending.count)
        TRY(lay_out(&pending, &has_engine, editor));
    Counter counter = {.ctx = ctx};
    EACH (item, &pending) {
        if (!text_is_empty(item->page)) {
            TRY(put_in_format(item, &counter, editor));
            TRY(field_set_result(editor, item->field, item->page));
        } else if (node_map_get(&editor->old_pages, item->field->begin)) {
            TRY(field_set_result(editor, item->field, node_map_get(&editor->old_pages, item->field->begin)));
        }
        unknown += text_is_empty(item->page);
    }
    editor->updates_all = false;
    if (!unknown)
        return 0;
    context_warn(ctx, "page_numbers_pending",
                 "%zu page numbers could not be laid out here, %s. Word offers to fill them in when it opens the file.",
                 unknown, has_engine ? "since LibreOffice did not give them" : "which takes a sandbox");
    return editor_set_setting(editor, "w:updateFields", true);
}

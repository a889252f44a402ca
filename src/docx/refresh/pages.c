/* Page numbers come from a real layout or not at all. Each target briefly gets a tiny mark with a PAGE field in it, so
 * the laid-out text tells the number as that page shows it, restarts and Roman numerals included. */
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

/* Numbers and entries are those of the text with its changes accepted, so the pages have to be as well. */
static int as_accepted(Package **out, Context *scratch, const DocumentEditor *editor) {
    Edit edit = {.ctx = scratch};
    DocumentEditor copy = {.ctx = scratch, .edit = &edit};
    int file;
    *out = editor->document->package;
    if (!xml_find(editor->body, "w:del") && !xml_find(editor->body, "w:moveFrom"))
        return 0;
    TRY(package_save_temporary(&file, *out));
    TRY(package_open(out, scratch, file));
    TRY(document_open(&copy.document, *out));
    edit.package = *out;
    copy.main = edit.package->main;
    copy.body = copy.document->body;
    TRY(settle_all(&copy, true));
    return discard_finish(&copy);
}

static int lay_out(PendingList *pending, DocumentEditor *editor) {
    const Host *host = editor->edit->host;
    const char *text = NULL;
    SCRATCH(scratch, editor->ctx);
    Package *package;
    int status = as_accepted(&package, &scratch, editor);
    if (!status && host->lay_out)
        status = host->lay_out(&text, host->self, package);
    EACH (item, pending)
        xml_remove(item->mark);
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

int refresh_pages(DocumentEditor *editor) {
    SCRATCH(scratch, editor->ctx);
    Context *ctx = &scratch;
    FieldList fields = {0};
    PendingList pending = {0};
    size_t unknown = 0;
    TRY(fields_scan(&fields, ctx, editor->has_fields ? editor->body : NULL));
    EACH (field, &fields) {
        bool wanted = field_is(field, "PAGEREF") && !field_switch(field, "\\p") &&
                      (editor->updates_all ||
                       (!node_map_get(&editor->before->values, field->begin) && !*field_result(ctx, field)));
        XmlNode *start = wanted ? editor_bookmark(editor, field_argument(field)) : NULL;
        if (start)
            TRY(LIST_ADD(ctx, &pending, (Pending){field, add_mark(editor, start, pending.count), NULL, start}));
    }
    if (pending.count)
        TRY(lay_out(&pending, editor));
    Counter counter = {.ctx = ctx};
    EACH (item, &pending) {
        if (!text_is_empty(item->page)) {
            TRY(put_in_format(item, &counter, editor));
            TRY(field_set_result(editor, item->field, item->page));
        }
        unknown += text_is_empty(item->page);
    }
    editor->updates_all = false;
    if (!unknown)
        return 0;
    context_warn(ctx, "page_numbers_pending",
                 "%zu page numbers could not be laid out here, which takes a sandbox. Word offers to fill them in when "
                 "it opens the file.",
                 unknown);
    return editor_set_setting(editor, "w:updateFields", true);
}

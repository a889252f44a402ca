/* Tables of contents and of figures. */
#include "docx/compose/compose.h"
#include "docx/refresh/refresh.h"

static bool same_targets(const EntryList *before, const EntryList *now) {
    for (size_t index = 0; before && before->count == now->count && index < now->count; index++)
        if (before->items[index].target != now->items[index].target ||
            before->items[index].level != now->items[index].level)
            return false;
    return before && before->count == now->count;
}

/* The paragraphs from the field's first to its last. Empty if they are not siblings. */
static int list_paragraphs(NodeList *out, Context *ctx, const Field *field) {
    const XmlNode *last = xml_ancestor(field->end, "w:p");
    *out = (NodeList){0};
    for (XmlNode *node = xml_ancestor(field->begin, "w:p"); node; node = xml_next(node, "w:p")) {
        TRY(LIST_ADD(ctx, out, node));
        if (node == last)
            return 0;
    }
    out->count = 0;
    return 0;
}

static bool shows_page(const Field *field, const Entry *entry) {
    const char *without = field_switch(field, "\\n");
    if (entry->omits_page)
        return false;
    return !without || (strlen(without) == 3 && (entry->level < without[0] - '0' || entry->level > without[2] - '0'));
}

/* With the same headings as before, only the words that changed need to. False if the entries do not match them. */
static int reword(bool *done, DocumentEditor *editor, const Field *field, const NodeList *paragraphs,
                  const EntryList *before, const EntryList *now) {
    NodeList shown = {0};
    EACH (paragraph, paragraphs)
        if (*line_text(editor->ctx, *paragraph))
            TRY(LIST_ADD(editor->ctx, &shown, *paragraph));
    *done = true;
    for (size_t index = 0; index < now->count && *done; index++) {
        Passage *line = &editor->line;
        if (text_equal(before->items[index].text, now->items[index].text))
            continue;
        if (!(*done = shown.count == now->count))
            break;
        TRY(passage_read(line, shown.items[index], 0));
        const char *text = buffer_text(&line->text), *tab = strrchr(text, '\t');
        size_t end = tab && strlen(tab) < 8 ? (size_t)(tab - text) : line->text.size;
        /* With no page number, or another separator, the last tab does not end the words. */
        if (field_switch(field, "\\p") || !shows_page(field, &now->items[index])) {
            end = strlen(before->items[index].text);
            if (!(*done = text_starts(text, before->items[index].text)))
                break;
        }
        if (!(*done = !memchr(text, BARRIER, end)))
            break;
        TRY(line_replace(editor, &(Match){0, end, now->items[index].text}, REPLACE_WORDS));
    }
    return 0;
}

static int add_entry(DocumentEditor *editor, XmlNode *holder, const Field *field, const Entry *entry, int64_t width) {
    Context *ctx = editor->ctx;
    const char *bookmark, *tab = strchr(entry->text, '\t'), *separator = field_switch(field, "\\p");
    XmlNode *paragraph;
    TRY(bookmark_of(&bookmark, editor, entry->target, "_Toc", false));
    TRY(compose_paragraph(&paragraph, editor, holder,
                          field_switch(field, "\\c") || field_switch(field, "\\a")
                              ? "table of figures"
                              : text_format(ctx, "toc %d", entry->level)));
    if (!paragraph_property(editor->document, paragraph, "w:pPr/w:tabs")) {
        XmlNode *stops = property_ensure(ctx, properties_of(ctx, paragraph), "w:tabs");
        if (tab)
            xml_build(ctx, stops, "<w:tab w:val='left' w:pos='%ld'/>",
                      word_twips(paragraph_property(editor->document, paragraph, "w:pPr/w:ind"), "w:left", 0) +
                          MAX(160 + 160 * (int64_t)entry->level + 120, 120 * (tab - entry->text) + 120));
        xml_build(ctx, stops, "<w:tab w:val='right' w:leader='dot' w:pos='%ld'/>", width);
    }
    if (paragraph == holder->first)
        runs_add_field(ctx, paragraph, NULL, slice_copy(ctx, slice_trim(slice_of(field->instruction))), NULL);
    XmlNode *link = xml_add(ctx, paragraph, "w:hyperlink");
    xml_set(ctx, link, "w:anchor", bookmark);
    runs_add_text(editor, link, NULL, entry->text);
    if (shows_page(field, entry)) {
        run_add(ctx, link, NULL, text_is_empty(separator) ? "\t" : separator);
        runs_add_field(ctx, link, NULL, text_format(ctx, "PAGEREF %s \\h", bookmark), "");
    }
    paragraph_set_direction(editor, paragraph);
    return 0;
}

/* The new line that leads where an old one did, or else the first. */
static XmlNode *line_like(Context *ctx, const XmlNode *holder, const XmlNode *old) {
    const char *anchor = xml_get(xml_find(old, "w:hyperlink"), "w:anchor");
    EACH_CHILD (line, holder) {
        const XmlNode *link = xml_child(line, "w:hyperlink");
        if (anchor ? text_equal(xml_get(link, "w:anchor"), anchor)
                   : text_starts(line_text(ctx, old), line_text(ctx, link)))
            return line;
    }
    return holder->first;
}

/* The comments and notes that were put on the old lines go to the new ones. A tracked rebuild shows them as deleted. */
static int carry_marks(Context *ctx, const NodeList *paragraphs, const XmlNode *holder) {
    EACH (paragraph, paragraphs) {
        NodeList marks = {0};
        EACH_BELOW (node, *paragraph, NULL)
            if (xml_is_any(node, "w:commentRangeStart w:commentRangeEnd") ||
                (xml_is(node, "w:r") && run_holds_mark(node)))
                TRY(LIST_ADD(ctx, &marks, node));
        XmlNode *line = marks.count ? line_like(ctx, holder, *paragraph) : NULL, *link = xml_child(line, "w:hyperlink");
        EACH (mark, &marks) {
            xml_remove(*mark);
            if (link && xml_is(*mark, "w:commentRangeStart"))
                xml_insert_before(link, *mark);
            else
                xml_append(link ? link : line, *mark);
        }
    }
    return 0;
}

/* A paragraph that holds nothing else goes whole. */
static int delete_old(DocumentEditor *editor, const Field *field, const NodeList *paragraphs) {
    bool inside = false;
    EACH (paragraph, paragraphs) {
        NodeList runs = {0}, doomed = {0};
        TRY(runs_below(&runs, editor->ctx, *paragraph));
        EACH (run, &runs) {
            inside |= *run == field->begin->parent;
            if (inside)
                TRY(LIST_ADD(editor->ctx, &doomed, *run));
            inside &= *run != field->end->parent;
        }
        if (doomed.count == runs.count && !xml_at(*paragraph, "w:pPr/w:sectPr"))
            doomed = (NodeList){paragraph, 1, 1};
        EACH (node, &doomed)
            TRY(content_delete(editor, *node));
    }
    return 0;
}

static int rebuild(DocumentEditor *editor, const Field *field, const NodeList *paragraphs, const EntryList *entries) {
    XmlNode *holder = xml_new(editor->ctx, "holder"), *first = paragraphs->items[0];
    Place place = {.parent = first->parent, .next = first};
    int64_t width = place_width(editor, &place);
    NEED(holder);
    EACH (entry, entries)
        TRY(add_entry(editor, holder, field, entry, width));
    if (entries->count)
        run_add_field_mark(editor->ctx, holder->last, NULL, "end");
    else
        runs_add_field(editor->ctx, xml_add(editor->ctx, holder, "w:p"), NULL,
                       slice_copy(editor->ctx, slice_trim(slice_of(field->instruction))), "");
    if (!editor->tracking)
        TRY(carry_marks(editor->ctx, paragraphs, holder));
    place_insert(editor, &place, holder);
    return delete_old(editor, field, paragraphs);
}

int contents_refresh(DocumentEditor *editor, const Survey *survey, const Field *field) {
    const EntryList *before = node_map_get(&editor->before->entries, field->begin);
    EntryList now;
    NodeList paragraphs;
    bool done = false, was_tracking = editor->tracking;
    TRY(survey_entries(&now, editor, survey, field));
    TRY(list_paragraphs(&paragraphs, editor->ctx, field));
    if (!editor->updates_all && same_targets(before, &now))
        TRY(reword(&done, editor, field, &paragraphs, before, &now));
    if (done)
        return 0;
    if (!paragraphs.count || field->begin == field->end || field_switch(field, "\\s")) {
        context_warn(editor->ctx, "field_outdated",
                     "A table of contents is of a kind that only Word rebuilds. It offers to when it opens the file.");
        return editor_set_setting(editor, "w:updateFields", true);
    }
    editor->tracking &= before || xml_ancestor(field->begin, "w:ins");
    int status = rebuild(editor, field, &paragraphs, &now);
    editor->tracking = was_tracking;
    return status;
}

/* Tables of contents and of figures. */
#include "base/unicode.h"
#include "docx/compose/compose.h"
#include "docx/refresh/refresh.h"
#include "text/align.h"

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

/* A table that is being written anew. */
typedef struct Table {
    DocumentEditor *editor;
    const Field *field;
    XmlNode *holder;
    int64_t width;
    Map models; /* The first and the last of the old lines of each kind, and the last for each length of number. */
} Table;

static const char *model_key(Context *ctx, const char *style, bool is_numbered, bool is_last) {
    return text_format(ctx, "%d%d%s", is_numbered, is_last, text_or(style, ""));
}

enum { LONGEST_LABEL = 24 };

static const char *label_key(Context *ctx, const char *style, int length) {
    return text_format(ctx, "label %d %s", length, text_or(style, ""));
}

static int label_length(const char *text) {
    return (int)MIN(utf8_length((Slice){text, strcspn(text, "\t")}), LONGEST_LABEL);
}

/* Word sets a line's first tab stop by its number's width, so that of "Appendix A" does not suit "1". */
static const XmlNode *model_by_label(const Table *table, const char *style, const char *text) {
    const XmlNode *model = NULL;
    int length = label_length(text);
    for (int distance = 0; distance <= LONGEST_LABEL && !model; distance++)
        for (int side = 1; side >= -1 && !model; side -= 2)
            model = map_get(&table->models, label_key(table->editor->ctx, style, length + side * distance));
    return model;
}

/* New lines look like the old ones that have their style and, as they do, a number or none. */
static int find_models(Table *table, const NodeList *paragraphs) {
    Context *ctx = table->editor->ctx;
    EACH (paragraph, paragraphs) {
        const char *text = line_text(ctx, *paragraph), *style = word_value(*paragraph, "w:pPr/w:pStyle"),
                   *tab = strchr(text, '\t');
        if (!tab || !style)
            continue;
        const char *key = model_key(ctx, style, tab != strrchr(text, '\t'), false);
        if (!map_get(&table->models, key))
            TRY(map_put(ctx, &table->models, key, *paragraph));
        TRY(map_put(ctx, &table->models, model_key(ctx, style, tab != strrchr(text, '\t'), true), *paragraph));
        if (tab != strrchr(text, '\t'))
            TRY(map_put(ctx, &table->models, label_key(ctx, style, label_length(text)), *paragraph));
    }
    return 0;
}

static const XmlNode *look_of_words(const XmlNode *line) {
    const XmlNode *text = xml_find(line, "w:t");
    return text ? xml_child(text->parent, "w:rPr") : NULL;
}

static void set_tab_stops(const Table *table, XmlNode *paragraph, const Entry *entry) {
    DocumentEditor *editor = table->editor;
    Context *ctx = editor->ctx;
    const char *tab = strchr(entry->text, '\t');
    bool has_left = false, has_right = false;
    for (int own = 0; own < 2; own++) {
        const XmlNode *stops =
            own ? xml_at(paragraph, "w:pPr/w:tabs")
                : style_property(editor->document, paragraph_style(editor->document, paragraph), "w:pPr/w:tabs");
        EACH_CHILD (stop, stops) {
            has_left |= text_in(xml_get(stop, "w:val"), "left start num");
            has_right |= text_in(xml_get(stop, "w:val"), "right end");
        }
    }
    const XmlNode *indent = paragraph_property(editor->document, paragraph, "w:pPr/w:ind");
    if (tab && !has_left && !word_twips(indent, "w:hanging", 0)) {
        int64_t length = (int64_t)utf8_length(slice_between(entry->text, tab));
        xml_prepend(property_ensure(ctx, properties_of(ctx, paragraph), "w:tabs"),
                    xml_build(ctx, NULL, "<w:tab w:val='left' w:pos='%ld'/>",
                              word_twips(indent, "w:left", 0) +
                                  MIN(MAX(160 * (int64_t)entry->level + 280, 120 * length + 120), table->width / 2)));
    }
    if (!has_right)
        xml_build(ctx, property_ensure(ctx, properties_of(ctx, paragraph), "w:tabs"),
                  "<w:tab w:val='right' w:leader='dot' w:pos='%ld'/>", table->width);
}

/* What is raised or lowered in a heading is so in its line, since m² is not m2. */
static void add_words(DocumentEditor *editor, XmlNode *link, const XmlNode *look, const Entry *entry) {
    Context *ctx = editor->ctx;
    const char *written = entry->text, *tab = strchr(written, '\t'), *rest = written;
    if (tab && !text_starts(line_text(ctx, entry->target), slice_copy(ctx, slice_between(written, tab))))
        rest = tab;
    EACH_BELOW (run, entry->is_whole && xml_find(entry->target, "w:vertAlign") ? entry->target : NULL, "w:r") {
        const char *words = slice_copy(ctx, slice_trim(slice_of(line_text(ctx, run)))),
                   *script = word_value(run, "w:rPr/w:vertAlign"),
                   *found =
                       *words && entry_shows_run(editor->document, entry->target, run) ? strstr(rest, words) : NULL;
        rest = found ? found + strlen(words) : rest;
        if (!found || !text_in(script, "superscript subscript"))
            continue;
        XmlNode *shifted = look ? xml_copy(ctx, look) : xml_new(ctx, "w:rPr");
        property_set_value(ctx, shifted, "w:vertAlign", script);
        runs_add_text(editor, link, look, slice_copy(ctx, slice_between(written, found)));
        runs_add_text(editor, link, shifted, words);
        written = rest;
    }
    if (*written)
        runs_add_text(editor, link, look, written);
}

static int add_entry(Table *table, const Entry *entry) {
    DocumentEditor *editor = table->editor;
    Context *ctx = editor->ctx;
    const Field *field = table->field;
    const char *bookmark, *separator = field_switch(field, "\\p");
    XmlNode *paragraph;
    TRY(bookmark_of(&bookmark, editor, entry->target, "_Toc", false));
    TRY(compose_paragraph(&paragraph, editor, table->holder,
                          contents_caption_label(field) ? "table of figures"
                                                        : text_format(ctx, "toc %d", entry->level)));
    const char *style = word_value(paragraph, "w:pPr/w:pStyle");
    bool is_numbered = strchr(entry->text, '\t');
    const XmlNode *first = map_get(&table->models, model_key(ctx, style, is_numbered, false)),
                  *last = map_get(&table->models, model_key(ctx, style, is_numbered, true)),
                  *look = looks_alike(look_of_words(first), look_of_words(last)) ? look_of_words(last) : NULL;
    const XmlNode *model = is_numbered && last ? model_by_label(table, style, entry->text) : last;
    if (model) {
        xml_remove_children(paragraph, "w:pPr");
        xml_remove_children(xml_prepend(paragraph, properties_copy(ctx, xml_child(model, "w:pPr"))),
                            "w:rPr w:pageBreakBefore w:bidi");
    }
    set_tab_stops(table, paragraph, entry);
    /* Word draws a link in the contents as plain text, which other readers do not. */
    XmlNode *plain = properties_copy(ctx, look);
    xml_remove_children(plain, "w:rStyle w:noProof w:webHidden w:vertAlign w:lang w:rtl w:cs");
    if (paragraph == table->holder->first)
        runs_add_field(ctx, paragraph, NULL, slice_copy(ctx, slice_trim(slice_of(field->instruction))), NULL);
    XmlNode *link = xml_add(ctx, paragraph, "w:hyperlink");
    xml_set(ctx, link, "w:anchor", bookmark);
    add_words(editor, link, plain, entry);
    if (shows_page(field, entry)) {
        run_add(ctx, link, plain, text_is_empty(separator) ? "\t" : separator);
        runs_add_field(ctx, link, plain, text_format(ctx, "PAGEREF %s \\h", bookmark), "");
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

/* The comments and notes that were put on the old lines go to the new ones. */
static int carry_marks(Context *ctx, const NodeList *paragraphs, const XmlNode *holder) {
    EACH (paragraph, paragraphs) {
        NodeList marks = {0};
        EACH_BELOW (node, *paragraph, NULL)
            if (xml_is_any(node, "w:commentRangeStart w:commentRangeEnd") ||
                (xml_is(node, "w:r") && run_holds_mark(node) && !word_is_deleted(node)))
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

/* The page at the end of a line, or NULL. The words of "1<tab>Mix" are none. */
static const char *page_in(Context *ctx, const XmlNode *line, const Field *field) {
    const char *text = line_text(ctx, line), *separator = field_switch(field, "\\p"), *page = NULL;
    separator = text_is_empty(separator) ? "\t" : separator;
    for (const char *at = text; (at = strstr(at, separator)); at++)
        page = at + strlen(separator);
    bool is_page = !text_is_empty(page) && (!page[strspn(page, "0123456789")] || !page[strspn(page, "ivxlcdm")] ||
                                            !page[strspn(page, "IVXLCDM")] || (is_letter(*page) && !page[1]));
    return is_page ? page : NULL;
}

/* The paragraph that an old line leads to, by its link, its page reference or else its words. NULL if that is gone. */
static const XmlNode *target_of(DocumentEditor *editor, const XmlNode *line, const EntryList *before, size_t place) {
    Context *ctx = editor->ctx;
    const char *name = xml_get(xml_find(line, "w:hyperlink"), "w:anchor");
    BUFFER(code, ctx);
    EACH_BELOW (node, name ? NULL : line, NULL)
        if (xml_is_any(node, "w:instrText w:fldSimple"))
            buffer_add(&code, text_or(xml_get(node, "w:instr"), xml_text(node)));
    const char *reference = strstr(buffer_text(&code), "PAGEREF ");
    if (reference) {
        reference += strlen("PAGEREF ");
        reference += strspn(reference, " ");
        name = slice_copy(ctx, (Slice){reference, strcspn(reference, " \\")});
    }
    const XmlNode *start = name ? editor_bookmark(editor, name) : NULL;
    if (start)
        return xml_ancestor(start, "w:p") ? xml_ancestor(start, "w:p") : xml_next(start, "w:p");
    const Entry *entry = before && place < before->count ? &before->items[place] : NULL;
    return entry && text_starts(text_without_spaces(ctx, line_text(ctx, line)), text_without_spaces(ctx, entry->text))
               ? entry->target
               : NULL;
}

/* Notes the old page of each entry that has kept its place among the others, in case there is no layout. */
static int note_old_pages(const Table *table, const NodeList *paragraphs, const EntryList *entries) {
    DocumentEditor *editor = table->editor;
    SCRATCH(scratch, editor->ctx);
    const EntryList *before = node_map_get(&editor->before->entries, table->field->begin);
    Prints earlier = {0}, later = {0};
    NodeList old_lines = {0}, new_lines = {0};
    Pairings pairs;
    EACH (line, paragraphs) {
        if (!*line_text(&scratch, *line))
            continue;
        const XmlNode *target = target_of(editor, *line, before, old_lines.count);
        TRY(LIST_ADD(&scratch, &earlier, (Print){.hash = (uintptr_t)target}));
        TRY(LIST_ADD(&scratch, &old_lines, *line));
    }
    EACH (entry, entries)
        TRY(LIST_ADD(&scratch, &later, (Print){.hash = (uintptr_t)entry->target}));
    EACH_NAMED (line, table->holder, "w:p")
        TRY(LIST_ADD(&scratch, &new_lines, line));
    TRY(align(&pairs, &scratch, &earlier, &later, false));
    EACH (pair, &pairs) {
        if (pair->before == UNPAIRED || pair->after >= new_lines.count ||
            earlier.items[pair->before].hash != later.items[pair->after].hash)
            continue;
        const XmlNode *begin = xml_find(xml_child(new_lines.items[pair->after], "w:hyperlink"), "w:fldChar");
        const char *page = page_in(editor->ctx, old_lines.items[pair->before], table->field);
        if (begin && page)
            TRY(node_map_put(editor->ctx, &editor->old_pages, begin, page));
    }
    return 0;
}

/* A paragraph that holds nothing else goes whole, but for the empty one in which Word ends the field. */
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
        bool is_gap = paragraph != paragraphs->items && paragraph == paragraphs->items + paragraphs->count - 1 &&
                      !*line_text(editor->ctx, *paragraph) && !xml_find(*paragraph, "w:instrText");
        if (doomed.count == runs.count && !is_gap && !xml_at(*paragraph, "w:pPr/w:sectPr"))
            doomed = (NodeList){paragraph, 1, 1};
        EACH (node, &doomed)
            TRY(content_delete(editor, *node));
    }
    return 0;
}

/* Whether a title, a break or a picture stands before the field in its first paragraph. */
static bool has_lead(const Field *field, const XmlNode *paragraph) {
    for (const XmlNode *node = paragraph; node && node != field->begin; node = xml_find_next(node, paragraph, NULL))
        if (xml_is_any(node, "w:t w:br w:drawing w:pict") && node->parent != field->begin->parent)
            return true;
    return false;
}

static bool is_pending(const Field *field) {
    return xml_ancestor(field->begin, "w:ins");
}

static int rebuild(DocumentEditor *editor, const Field *field, const NodeList *paragraphs, const EntryList *entries) {
    XmlNode *holder = xml_new(editor->ctx, "holder"), *first = paragraphs->items[0];
    Place place = {.parent = first->parent, .next = has_lead(field, first) ? xml_next(first, NULL) : first};
    Table table = {editor, field, holder, .width = place_width(editor, &place)};
    NEED(holder);
    TRY(find_models(&table, paragraphs));
    EACH (entry, entries)
        TRY(add_entry(&table, entry));
    TRY(note_old_pages(&table, paragraphs, entries));
    if (entries->count)
        run_add_field_mark(editor->ctx, holder->last, NULL, "end");
    else
        runs_add_field(editor->ctx, xml_add(editor->ctx, holder, "w:p"), NULL,
                       slice_copy(editor->ctx, slice_trim(slice_of(field->instruction))), "");
    /* Pending lines go for good, where others stay as deleted and show their marks so. */
    if (!editor->tracking || is_pending(field))
        TRY(carry_marks(editor->ctx, paragraphs, holder));
    place_insert(editor, &place, holder);
    return delete_old(editor, field, paragraphs);
}

/* LibreOffice writes page numbers as plain text, so that they change only with the whole table. */
static bool has_plain_pages(const Survey *survey, const Field *field, const NodeList *paragraphs,
                            const EntryList *entries) {
    EACH (other, &survey->fields) {
        const XmlNode *line = field_is(other, "PAGEREF") ? xml_ancestor(other->begin, "w:p") : NULL;
        for (size_t index = 0; line && index < paragraphs->count; index++)
            if (paragraphs->items[index] == line)
                return false;
    }
    EACH (entry, entries)
        if (shows_page(field, entry))
            return true;
    return false;
}

static int refresh_table(DocumentEditor *editor, const Survey *survey, const Field *field) {
    const EntryList *before = node_map_get(&editor->before->entries, field->begin);
    EntryList now;
    NodeList paragraphs;
    bool done = false, was_tracking = editor->tracking;
    TRY(survey_entries(&now, editor, survey, field));
    TRY(list_paragraphs(&paragraphs, editor->ctx, field));
    bool has_old_pages = has_plain_pages(survey, field, &paragraphs, &now) && pages_have_changed(editor);
    if (!editor->updates_all && !has_old_pages && same_targets(before, &now))
        TRY(reword(&done, editor, field, &paragraphs, before, &now));
    if (done)
        return 0;
    if (!paragraphs.count || field->begin == field->end || field_switch(field, "\\s")) {
        context_warn(editor->ctx, "field_outdated",
                     "A table of contents is of a kind that only Word rebuilds. It offers to when it opens the file.");
        return editor_set_setting(editor, "w:updateFields", true);
    }
    editor->tracking &= before || is_pending(field) || xml_ancestor(field->begin, "w:moveTo");
    int status = rebuild(editor, field, &paragraphs, &now);
    editor->tracking = was_tracking;
    return status;
}

/* A table that is a pending insertion stays one, or rejecting it would leave it beside the table that it replaced. */
int contents_refresh(DocumentEditor *editor, const Survey *survey, const Field *field) {
    const char *author = editor->author;
    bool was_tracking = editor->tracking;
    editor->tracking |= is_pending(field);
    editor->author = field_author(editor, field);
    int status = refresh_table(editor, survey, field);
    editor->author = author;
    editor->tracking = was_tracking;
    return status;
}

int contents_are_current(bool *out, Context *ctx, const Field *field, const EntryList *entries) {
    NodeList paragraphs;
    size_t count = 0;
    TRY(list_paragraphs(&paragraphs, ctx, field));
    *out = false;
    EACH (paragraph, &paragraphs) {
        const char *line = text_without_spaces(ctx, line_text(ctx, *paragraph));
        if (!*line)
            continue;
        const char *words = count < entries->count ? text_without_spaces(ctx, entries->items[count++].text) : NULL;
        if (!words || !text_starts(line, words))
            return 0;
        /* Only a page number may follow, after any separator. */
        const char *page = line + strlen(words);
        if (!field_switch(field, "\\p") && page[strspn(page, "0123456789ivxlcdmIVXLCDM-")])
            return 0;
    }
    *out = count == entries->count;
    return 0;
}

/* Inserting and deleting blocks. */
#include "docx/core/page_starts.h"
#include "docx/edit/operations.h"
#include "docx/refresh/refresh.h"

int insert_blocks(DocumentEditor *editor, const Place *place, XmlNode *holder, Json *change) {
    json_add_count(editor->ctx, change, "blocks", xml_count(holder, NULL));
    TRY(editor_mention(editor, change, xml_child(holder, NULL)));
    place_insert(editor, place, holder);
    return 0;
}

int compose_at(XmlNode **holder, DocumentEditor *editor, const Place *place, const Json *op, const char *markdown) {
    Composer composer = composer_at(editor, place);
    composer.only_adds = !json_get(op, "block"); /* replace names those that go. */
    XmlNode *like;
    const char *id;
    const XmlNode *clause;
    TRY(clause_model(&clause, editor, place));
    composer.follows_clause = clause && !json_get(op, "like");
    composer.takes_field = clause || json_get(op, "like");
    if (!composer.only_adds && !json_get(op, "through") && paragraph_is_code(editor->document, place->near))
        composer.like = place->near;
    composer.like = clause ? clause : composer.like;
    if (json_get(op, "like")) {
        TRY(address_block(&like, editor, json_string(op, "like", "")));
        composer.near = composer.like = word_first(like, "w:p");
    }
    if (json_get(op, "style")) {
        TRY(style_address(&id, editor, json_string(op, "style", ""), "paragraph"));
        composer.style = word_value(map_get(&editor->document->styles_by_id, id), "w:name");
    }
    TRY(compose_markdown(holder, &composer, slice_of(markdown)));
    return typed_order_add(editor, *holder, place);
}

/* The level of the heading that Markdown starts with, or 0. */
static int opening_level(const char *markdown) {
    markdown += strspn(markdown, " \r\n");
    size_t level = strspn(markdown, "#");
    return level <= 6 && markdown[level] == ' ' ? (int)level : 0;
}

/* A new chapter does not join the turned pages on which the one before ends. They count as turned if the next section
 * lies as that chapter's start does, or the document's. */
static int pass_turned_pages(DocumentEditor *editor, Place *place, int level) {
    const XmlNode *closing = place_closing_break(place);
    NodeList sections;
    if (!closing || !level || level > paragraph_heading_level(editor->document, place->head))
        return 0;
    TRY(document_sections(&sections, editor));
    const XmlNode *start = place_section(editor, &(Place){.parent = place->head->parent, .next = place->head});
    bool next = section_is_landscape(place_section(editor, &(Place){.parent = place->parent, .next = place->next}));
    place->is_past_break = next != section_is_landscape(closing) &&
                           (next == section_is_landscape(start) || next == section_is_landscape(sections.items[0]));
    return 0;
}

/* Where the other headings of their level start a page, the new ones do. One whose break they take keeps its page. */
static int insert_chapters(DocumentEditor *editor, const Place *place, XmlNode *holder, Json *change) {
    enum { LEVELS = 10 };
    bool is_known[LEVELS] = {0}, starts_pages[LEVELS] = {0};
    NodeList headings = {0};
    XmlNode *last = NULL;
    int highest = LEVELS;
    EACH_CHILD (block, holder) {
        int level = xml_is(block, "w:p") ? paragraph_heading_level(editor->document, block) : 0;
        last = block;
        if (!level || level >= LEVELS)
            continue;
        highest = MIN(highest, level);
        if (!is_known[level])
            starts_pages[level] = level_starts_pages(editor, level);
        is_known[level] = true;
        if (starts_pages[level])
            TRY(LIST_ADD(editor->ctx, &headings, block));
    }
    const XmlNode *previous = highest < LEVELS && place->next ? block_beside(place->next, xml_previous) : NULL;
    bool had_page = previous && heading_starts_page(editor, heading_after(editor, previous));
    TRY(insert_blocks(editor, place, holder, change));
    EACH (heading, &headings) {
        paragraph_drop_second_break(editor, *heading);
        heading_give_page(editor, *heading);
    }
    XmlNode *next = had_page || headings.count ? heading_after(editor, last) : NULL;
    int level = next ? MIN(paragraph_heading_level(editor->document, next), LEVELS - 1) : 0;
    if (starts_pages[level] || (had_page && level == highest))
        heading_give_page(editor, next);
    return 0;
}

int docx_insert(Edit *edit, const Json *op, Json *change) {
    Place place;
    XmlNode *holder;
    TRY(address_place(&place, edit->model, op));
    const char *markdown = json_string(op, "markdown", "");
    if (place.head)
        TRY(pass_turned_pages(edit->model, &place, opening_level(markdown)));
    TRY(compose_at(&holder, edit->model, &place, op, markdown));
    return insert_chapters(edit->model, &place, holder, change);
}

void blocks_end_before(NodeList *blocks, const XmlNode *block) {
    for (size_t index = 1; index < blocks->count; index++)
        if (blocks->items[index] == block)
            blocks->count = index;
}

XmlNode *section_leave_page_break(DocumentEditor *editor, NodeList *blocks, const Json *op) {
    XmlNode *first = blocks->items[0], *last = blocks->items[blocks->count - 1], *next = heading_after(editor, last);
    if (!next || !json_boolean(op, "section", false) || !heading_starts_page(editor, next))
        return NULL;
    const XmlNode *page_break = closing_page_break(editor, first, last);
    int level = xml_is(first, "w:p") ? paragraph_heading_level(editor->document, first) : 0;
    /* A chapter that follows a break of its own takes this one, and leaves that to the next. */
    if (!page_break || (level && heading_starts_page(editor, first)))
        return next;
    blocks_end_before(blocks, page_break);
    return next;
}

bool blocks_have_whole_fields(const NodeList *blocks) {
    int64_t open = 0;
    EACH (block, blocks) {
        EACH_BELOW (mark, *block, "w:fldChar") {
            const char *type = word_is_deleted(mark) ? NULL : xml_get(mark, "w:fldCharType");
            open += open < 0 ? 0 : text_equal(type, "begin") - text_equal(type, "end");
        }
    }
    return !open;
}

int require_whole_fields(DocumentEditor *editor, const NodeList *blocks) {
    return !blocks_have_whole_fields(blocks)
               ? FAIL(editor->ctx, QUIRE_INVALID_ARGUMENT,
                      "Take in all of its paragraphs with through. A table of contents refreshes by itself.",
                      "the blocks hold only one end of a field")
               : 0;
}

/* A note starts with its own number, which stays when its first paragraph goes. */
static XmlNode *take_note_number(DocumentEditor *editor, const XmlNode *block) {
    XmlNode *mark = xml_find(block, xml_is(block->parent, "w:endnote") ? "w:endnoteRef" : "w:footnoteRef");
    if (!mark || !xml_is(mark->parent, "w:r"))
        return NULL;
    XmlNode *holder = xml_new(editor->ctx, "holder");
    xml_append(holder, xml_copy(editor->ctx, run_isolate(editor, mark)));
    run_add(editor->ctx, holder, NULL, " ");
    return holder;
}

static void put_note_number(DocumentEditor *editor, XmlNode *note, XmlNode *holder) {
    EACH_NAMED (paragraph, holder ? note : NULL, "w:p") {
        if (paragraph_is_deleted(paragraph))
            continue;
        inlines_insert_after(editor, properties_of(editor->ctx, paragraph), holder);
        return;
    }
}

bool parts_tables(const NodeList *blocks) {
    const XmlNode *previous = block_beside(blocks->items[0], xml_previous),
                  *next = block_beside(blocks->items[blocks->count - 1], xml_next);
    return xml_is(previous, "w:tbl") && xml_is(next, "w:tbl");
}

/* The paragraph whose mark has to stay between two tables, unless empty ones are deleted so as to join those. */
static const XmlNode *table_divider(const NodeList *blocks) {
    const XmlNode *last = NULL;
    bool shows = false;
    if (!parts_tables(blocks))
        return NULL;
    EACH (block, blocks) {
        last = xml_is(*block, "w:p") ? *block : last;
        shows |= block_shows_anything(*block);
    }
    return shows ? last : NULL;
}

/* An empty paragraph has no use for the number or the heading's style that it had. */
static void make_plain(DocumentEditor *editor, XmlNode *paragraph) {
    if (!paragraph_heading_level(editor->document, paragraph) &&
        !paragraph_property(editor->document, paragraph, "w:pPr/w:numPr"))
        return;
    XmlNode *properties = format_begin(editor, properties_of(editor->ctx, paragraph));
    xml_remove_children(properties, "w:pStyle w:numPr w:outlineLvl");
    format_end(properties);
}

/* A marker between blocks is treated like one inside them: it goes only with its partner. */
static int delete_block(DocumentEditor *editor, XmlNode *block) {
    if (editor->tracking || xml_is_any(block, BLOCK_ELEMENTS))
        return content_delete(editor, block);
    XmlNode *holder = xml_insert_before(block, xml_new(editor->ctx, "holder"));
    xml_append(holder, block);
    return node_discard(editor, holder);
}

static bool ends_a_section(const XmlNode *block) {
    return xml_at(block, "w:pPr/w:sectPr") && !paragraph_is_deleted(block);
}

/* A section that ran on from one that goes, on its page or in its page numbers, starts as that one did. */
static void hand_down_start(DocumentEditor *editor, XmlNode *closing) {
    Context *ctx = editor->ctx;
    const XmlNode *section = xml_at(closing, "w:pPr/w:sectPr"), *numbers = xml_child(section, "w:pgNumType");
    XmlNode *next = place_section(editor, &(Place){.parent = closing->parent, .next = closing->next});
    const char *type = text_or(word_value(section, "w:type"), "nextPage");
    bool takes_page = text_equal(word_value(next, "w:type"), "continuous") && !text_equal(type, "continuous"),
         /* The 0 of a cover is there to give the page after it the 1. */
        takes_number = xml_integer(numbers, "w:start", 0) > 0 && !xml_get(xml_child(next, "w:pgNumType"), "w:start");
    if (!next || (!takes_page && !takes_number))
        return;
    format_begin(editor, next);
    if (takes_page)
        property_set_value(ctx, next, "w:type", type);
    if (takes_number)
        xml_set(ctx, property_ensure(ctx, next, "w:pgNumType"), "w:start", xml_get(numbers, "w:start"));
    format_end(next);
}

/* A field that shows nothing, and starts a count anew for all that follows. MathType begins each chapter with one. */
static bool restarts_a_count(const Field *field) {
    return !field->is_nested &&
           ((field_is(field, "MACROBUTTON") && text_starts(field_argument(field), "MTEditEquationSection")) ||
            (field_is(field, "SEQ") && field_switch(field, "\\h") && field_switch(field, "\\r")));
}

static int copy_restarts(XmlNode *holder, DocumentEditor *editor, XmlNode *paragraph) {
    SCRATCH(scratch, editor->ctx);
    FieldList fields = {0};
    TRY(fields_scan(&fields, &scratch, paragraph));
    EACH (field, &fields) {
        if (!restarts_a_count(field) || xml_ancestor(field->begin, "w:p") != paragraph)
            continue;
        XmlNode *last = field->end, *node = field->begin;
        if (node != last) {
            run_isolate(editor, field->begin);
            last = run_isolate(editor, field->end);
            node = field->begin->parent;
        }
        for (const XmlNode *copied = NULL; node; node = node == last ? NULL : xml_find_next(node, paragraph, NULL))
            if (xml_is_any(node, "w:r w:fldSimple") && !word_is_deleted(node) &&
                (!copied || xml_ancestor(node, "w:fldSimple") != copied))
                xml_append(holder, xml_copy(editor->ctx, copied = node));
    }
    return 0;
}

/* The nearest paragraph that stays, on one side of a block. */
static XmlNode *paragraph_beside(XmlNode *block, XmlNode *(*step)(const XmlNode *, const char *)) {
    do
        block = block_beside(block, step);
    while (xml_is(block, "w:p") && paragraph_is_deleted(block));
    return xml_is(block, "w:p") ? block : NULL;
}

/* Nobody sees a restart, and it belongs to its chapter. So it goes only with a heading that is not replaced. */
static int hand_down_restarts(DocumentEditor *editor, const NodeList *blocks, bool is_replacement) {
    XmlNode *holder = xml_new(editor->ctx, "holder");
    for (size_t index = 0; index < blocks->count; index++) {
        XmlNode *block = blocks->items[index];
        if (!xml_is(block, "w:p"))
            continue;
        if (!is_replacement && paragraph_heading_level(editor->document, block))
            return 0;
        TRY(copy_restarts(holder, editor, block));
        if (!holder || !holder->first)
            continue;
        size_t first = index, last = index;
        while (first && block_beside(blocks->items[first], xml_previous) == blocks->items[first - 1])
            first--;
        while (last + 1 < blocks->count && block_beside(blocks->items[last], xml_next) == blocks->items[last + 1])
            last++;
        XmlNode *previous = paragraph_beside(blocks->items[first], xml_previous),
                *next = paragraph_beside(blocks->items[last], xml_next);
        if (next && (is_replacement || !previous || !paragraph_heading_level(editor->document, next)))
            inlines_insert_after(editor, properties_of(editor->ctx, next), holder);
        else if (previous)
            inlines_append(editor, previous, holder);
        holder = xml_new(editor->ctx, "holder");
    }
    return 0;
}

/* A section break holds the page set-up of all before it. So it goes when it is named alone and has no text, or with
 * the whole of its section, which would otherwise stay as a blank page. */
int blocks_delete(DocumentEditor *editor, const NodeList *blocks, bool keeps_breaks) {
    XmlNode *parent = blocks->items[0]->parent,
            *outer = xml_is(parent, "w:sdtContent") ? parent->parent->parent : parent;
    TRY(require_whole_fields(editor, blocks));
    TRY(blank_pages_note(editor));
    TRY(hand_down_restarts(editor, blocks, keeps_breaks));
    const XmlNode *divider = table_divider(blocks);
    XmlNode *number = take_note_number(editor, blocks->items[0]);
    const XmlNode *previous = block_beside(blocks->items[0], xml_previous);
    bool may_take_sections = !keeps_breaks && blocks->count > 1 && parent == editor->body,
         is_from_start = !previous || ends_a_section(previous);
    EACH (block, blocks) {
        bool ends_whole = may_take_sections && is_from_start && ends_a_section(*block),
             keeps_mark = xml_at(*block, "w:pPr/w:sectPr") &&
                          (keeps_breaks || blocks->count > 1 || block_shows_anything(*block));
        is_from_start |= ends_a_section(*block);
        if (ends_whole) {
            hand_down_start(editor, *block);
            TRY(delete_block(editor, *block));
            continue;
        }
        keeps_mark |= *block == divider;
        keeps_mark |= xml_is(*block, "w:p") && xml_is(parent, "w:tc") && !xml_next(*block, "w:p") &&
                      !xml_is(xml_previous(blocks->items[0], NULL), "w:p");
        EACH_CHILD (child, keeps_mark ? *block : NULL)
            if (!xml_is(child, "w:pPr") && child->first)
                TRY(content_delete(editor, child));
        if (keeps_mark && !xml_is(parent, "w:tc"))
            make_plain(editor, *block);
        if (!keeps_mark && *block && (*block)->parent)
            TRY(delete_block(editor, *block));
    }
    container_mend(editor->ctx, outer);
    put_note_number(editor, outer, number);
    return 0;
}

static bool is_deleted_whole(const XmlNode *block) {
    EACH_FROM (node, block, NULL)
        if ((xml_is(node, "w:p") && !paragraph_is_deleted(node)) || (xml_is(node, "w:r") && !word_is_deleted(node)))
            return false;
    return true;
}

/* Word cannot track that the last section goes, so it runs on from the page before instead. */
static void run_on_from(DocumentEditor *editor, XmlNode *final, const XmlNode *section) {
    XmlNode *wanted = xml_copy(editor->ctx, section);
    xml_remove_children(wanted, "w:sectPrChange w:titlePg");
    xml_set(editor->ctx, xml_child(wanted, "w:pgNumType"), "w:start", NULL);
    property_set_value(editor->ctx, wanted, "w:type", "continuous");
    format_become(editor, final, wanted);
}

/* The last section has no break that could go with it. When nothing is left of it, the one before ends the document. */
static int drop_empty_last_section(DocumentEditor *editor) {
    XmlNode *final = final_section(editor), *last = final ? block_beside(final, xml_previous) : NULL;
    while (last && !ends_a_section(last) && is_deleted_whole(last))
        last = block_beside(last, xml_previous);
    if (!last || !ends_a_section(last))
        return 0;
    XmlNode *section = xml_at(last, "w:pPr/w:sectPr"), *previous = block_beside(last, xml_previous);
    if (block_beside(last, xml_next)) {
        run_on_from(editor, final, section);
        return 0;
    }
    if (editor->tracking) /* All that went was this author's own insertion. */
        return 0;
    xml_insert_before(final, section);
    properties_prune(xml_child(last, "w:pPr"));
    TRY(node_discard(editor, final));
    bool is_spare =
        !xml_find(last, "w:r") && !block_shows_anything(last) && xml_is(previous, "w:p") && !ends_a_section(previous);
    return is_spare ? node_discard(editor, last) : 0;
}

bool last_section_is_empty(const DocumentEditor *editor) {
    const XmlNode *final = final_section(editor);
    return final && xml_at(block_beside(final, xml_previous), "w:pPr/w:sectPr");
}

int last_section_settle(DocumentEditor *editor) {
    const XmlNode *final = final_section(editor);
    if (!last_section_is_empty(editor) || !text_equal(word_value(final, "w:type"), "continuous") ||
        xml_child(final, "w:sectPrChange") || xml_at(block_beside(final, xml_previous), "w:pPr/w:rPr/w:ins"))
        return 0;
    bool was_tracking = editor->tracking;
    editor->tracking = false;
    int status = drop_empty_last_section(editor);
    editor->tracking = was_tracking;
    return status;
}

int docx_delete(Edit *edit, const Json *op, Json *change) {
    NodeList blocks;
    TRY(address_range(&blocks, edit->model, op, "block"));
    XmlNode *note = blocks.items[0]->parent;
    if (xml_is_any(note, "w:footnote w:endnote") && blocks.count == xml_count(note, NULL))
        return note_delete(edit->model, xml_is(note, "w:endnote"), xml_get(note, "w:id"), change);
    XmlNode *next = section_leave_page_break(edit->model, &blocks, op);
    json_add_count(edit->ctx, change, "blocks", blocks.count);
    const DocumentEditor *editor = edit->model;
    bool reaches_end = note == editor->body && !block_beside(blocks.items[blocks.count - 1], xml_next);
    bool may_end_in_break = !json_boolean(op, "section", false) || last_page_break(edit->model);
    TRY(blocks_delete(edit->model, &blocks, false));
    if (!may_end_in_break)
        TRY(page_break_drop(edit->model, last_page_break(edit->model), true));
    heading_give_page(edit->model, next);
    paragraph_drop_second_break(edit->model, next);
    return reaches_end ? drop_empty_last_section(edit->model) : 0;
}

static int copy_note(DocumentEditor *editor, XmlNode *reference) {
    XmlNode *root;
    TRY(part_related_xml(&root, editor->main, xml_is(reference, "w:footnoteReference") ? "footnotes" : "endnotes"));
    XmlNode *note =
        xml_append(root, xml_copy(editor->ctx, xml_child_with(root, NULL, "w:id", xml_get(reference, "w:id"))));
    if (!note)
        return 0;
    xml_set_integer(editor->ctx, note, "w:id", editor_next_number(editor, root, note->name, "w:id"));
    xml_set(editor->ctx, reference, "w:id", xml_get(note, "w:id"));
    /* No note refers to another, but in a damaged file one may refer to itself. */
    return xml_find(note, "w:footnoteReference") || xml_find(note, "w:endnoteReference")
               ? 0
               : copy_make_distinct(editor, note);
}

int copy_make_distinct(DocumentEditor *editor, XmlNode *copy) {
    Context *ctx = editor->ctx;
    NodeList doomed = {0};
    EACH_FROM (node, copy, NULL) {
        xml_set(ctx, node, "w14:paraId", NULL);
        xml_set(ctx, node, "w14:textId", NULL);
        if (xml_is_any(
                node,
                "w:bookmarkStart w:bookmarkEnd w:commentRangeStart w:commentRangeEnd w:permStart w:permEnd w:id") ||
            xml_child(node, "w:commentReference"))
            TRY(LIST_ADD(ctx, &doomed, node));
        else if (xml_is_any(node, "w:footnoteReference w:endnoteReference"))
            TRY(copy_note(editor, node));
        else if (xml_is(node, "wp:docPr"))
            xml_set_integer(ctx, node, "id", editor_next_drawing_id(editor));
        else if (xml_get(node, "w:author") && !text_ends(node->name, "RangeStart"))
            xml_set_integer(ctx, node, "w:id", editor_next_id(editor));
    }
    EACH (node, &doomed)
        xml_remove(*node);
    return 0;
}

#include "docx/core/cut_fields.h"

#include "docx/core/address.h"
#include "docx/core/track.h"
#include "docx/field_numbers.h"

/* The fields that show text which Word works out, or that are links. */
static int find_showing_fields(FieldList *out, Context *ctx, const FieldList *all, const XmlNode *paragraph) {
    EACH (field, all)
        if (field->words.count && !field->is_in_code && xml_ancestor(field->begin, "w:p") == paragraph &&
            text_in(
                text_lower(ctx, field->words.items[0]),
                "ref pageref noteref styleref seq hyperlink page numpages sectionpages date time createdate savedate "
                "printdate author title subject filename docproperty docvariable mergefield citation") &&
            *field_result(ctx, field))
            TRY(LIST_ADD(ctx, out, *field));
    return 0;
}

Field field_spell_out(Context *ctx, XmlNode *simple) {
    const XmlNode *look = xml_child(xml_find(simple, "w:r"), "w:rPr");
    XmlNode *begin = xml_child(xml_insert_before(simple, run_add_field_mark(ctx, NULL, look, "begin")), "w:fldChar"),
            *instruction = xml_add(ctx, xml_insert_before(simple, run_add(ctx, NULL, look, "")), "w:instrText"),
            *separate = xml_insert_before(simple, run_add_field_mark(ctx, NULL, look, "separate")),
            *end = xml_insert_after(simple, run_add_field_mark(ctx, NULL, look, "end"));
    xml_set(ctx, begin, "w:fldLock", xml_get(simple, "w:fldLock"));
    xml_set(ctx, begin, "w:dirty", xml_get(simple, "w:dirty"));
    xml_append(begin, xml_child(simple, "w:fldData"));
    xml_set(ctx, instruction, "xml:space", "preserve");
    xml_set_text(ctx, instruction, xml_get(simple, "w:instr"));
    xml_unwrap(simple);
    return (Field){.begin = begin, .separate = xml_child(separate, "w:fldChar"), .end = xml_child(end, "w:fldChar")};
}

static int delete_simple_if_bare(DocumentEditor *editor, XmlNode *simple) {
    EACH_BELOW (run, simple, "w:r")
        if (!editor->tracking || !word_is_deleted(run))
            return 0;
    return editor->tracking ? content_delete(editor, simple) : node_discard(editor, simple);
}

static int delete_if_bare(DocumentEditor *editor, const Field *field) {
    NodeList runs = {0};
    if (field->begin == field->end)
        return delete_simple_if_bare(editor, field->begin);
    if (!xml_is(field->begin->parent, "w:r") || !xml_is(field->end->parent, "w:r"))
        return 0;
    XmlNode *first = run_isolate(editor, field->begin);
    run_isolate(editor, field->end);
    for (XmlNode *node = first; node && node != field->end; node = xml_find_next(node, NULL, NULL)) {
        if (!xml_is(node, "w:r") || word_is_deleted(node))
            continue;
        bool stays = run_holds_mark(node);
        EACH_CHILD (child, node)
            if (xml_is(child, "w:t") ? *xml_text(child) != 0
                : stays              ? xml_is_any(child, "w:fldChar w:instrText")
                                     : !xml_is_any(child, "w:rPr w:fldChar w:instrText w:lastRenderedPageBreak"))
                return 0;
        TRY(stays ? 0 : LIST_ADD(editor->ctx, &runs, node));
    }
    EACH (run, &runs)
        TRY(content_delete(editor, *run));
    return 0;
}

static const Field *owner_at(const Map *owners, const Passage *line, size_t offset) {
    size_t index = passage_piece_at(line, offset);
    return index < line->pieces.count ? node_map_get(owners, line->pieces.items[index].node->parent) : NULL;
}

/* What a button shows, with any words that were put into it. `holder` gets those as plain runs, and may be NULL. */
static const char *label_of(Context *ctx, const Field *button, const Map *shown, XmlNode *holder) {
    BUFFER(label, ctx);
    for (const XmlNode *node = button->begin; node && node != button->end; node = xml_find_next(node, NULL, NULL)) {
        size_t size = label.size;
        if (!xml_is(node->parent, "w:r") || word_is_deleted(node))
            continue;
        word_add_run_child(&label, node);
        buffer_add(&label, text_or(node_map_get(shown, node), ""));
        if (holder && label.size > size)
            run_add(ctx, holder, xml_child(node->parent, "w:rPr"), buffer_text(&label) + size);
    }
    return buffer_keep(&label, ctx);
}

static int find_buttons(CutFields *out, Context *ctx, const FieldList *all, const XmlNode *paragraph) {
    TRY(buttons_note_shown(&out->shown, ctx, paragraph));
    EACH (field, all) {
        if (!field_shows_no_result(field) || xml_ancestor(field->begin, "w:p") != paragraph)
            continue;
        TRY(LIST_ADD(ctx, &out->buttons, *field));
        TRY(LIST_ADD(ctx, &out->labels, label_of(ctx, field, &out->shown, NULL)));
    }
    return 0;
}

int cut_fields_find(CutFields *out, Context *ctx, const XmlNode *paragraph, const Passage *line,
                    const MatchList *changes) {
    FieldList all = {0};
    Map owners = {0};
    *out = (CutFields){0};
    TRY(changes->count ? fields_scan(&all, ctx, paragraph) : 0);
    if (!all.count)
        return 0;
    TRY(find_showing_fields(&out->showing, ctx, &all, paragraph));
    TRY(find_buttons(out, ctx, &all, paragraph));
    EACH (field, &out->showing) {
        NodeList runs = {0};
        TRY(LIST_ADD(ctx, &out->results, field_result(ctx, field)));
        TRY(field_is(field, "HYPERLINK") ? 0 : field_result_runs(&runs, ctx, field));
        EACH (run, &runs)
            if (!node_map_get(&owners, *run))
                TRY(node_map_put(ctx, &owners, *run, field));
    }
    EACH (change, changes) {
        const Field *field = owners.count && *change->with && change->start < change->end
                                 ? owner_at(&owners, line, change->start)
                                 : NULL;
        if (field && field != owner_at(&owners, line, change->end - 1))
            TRY(node_map_put(ctx, &out->overrun, field->begin, field));
    }
    return 0;
}

int field_keep_result_only(DocumentEditor *editor, const Field *field) {
    NodeList runs = {0};
    if (field_is_counted(field) && field->begin != field->end) {
        XmlNode *holder = xml_new(editor->ctx, "holder");
        label_of(editor->ctx, field, &(Map){0}, holder);
        return field_replace(editor, field, holder);
    }
    if (field->begin == field->end) {
        xml_remove_children(field->begin, "w:fldData");
        if (!editor->tracking) {
            xml_unwrap(field->begin);
            return 0;
        }
        Field whole = field_spell_out(editor->ctx, field->begin);
        TRY(context_check(editor->ctx));
        return field_keep_result_only(editor, &whole);
    }
    if (!xml_is(field->begin->parent, "w:r") || !xml_is(field->separate->parent, "w:r") ||
        !xml_is(field->end->parent, "w:r"))
        return 0;
    XmlNode *first = run_isolate(editor, field->begin);
    run_isolate(editor, field->separate);
    TRY(LIST_ADD(editor->ctx, &runs, run_isolate(editor, field->end)));
    for (XmlNode *node = first; node && node != field->separate; node = xml_find_next(node, NULL, NULL))
        if (xml_is(node, "w:r") && !word_is_deleted(node) && !run_holds_mark(node))
            TRY(LIST_ADD(editor->ctx, &runs, node));
    EACH (run, &runs)
        TRY(content_delete(editor, *run));
    return 0;
}

int field_replace(DocumentEditor *editor, const Field *field, XmlNode *holder) {
    XmlNode *first = field->begin, *last = field->end;
    NodeList runs = {0};
    if (first != last) {
        run_isolate(editor, field->begin);
        last = run_isolate(editor, field->end);
        first = field->begin->parent;
    }
    for (XmlNode *node = first; node; node = node == last ? NULL : xml_find_next(node, NULL, "w:r"))
        TRY(LIST_ADD(editor->ctx, &runs, node));
    inlines_insert_after(editor, last, holder);
    EACH (run, &runs)
        TRY(content_delete(editor, *run));
    return 0;
}

/* As in Word, words that are typed over a button take its place. */
static int settle_button(DocumentEditor *editor, const CutFields *fields, size_t index) {
    const Field *button = &fields->buttons.items[index];
    XmlNode *holder = xml_new(editor->ctx, "holder");
    if (!editor_part_of(editor, button->begin) || !editor_part_of(editor, button->end) ||
        word_is_deleted(button->begin) ||
        text_equal(label_of(editor->ctx, button, &fields->shown, holder), fields->labels.items[index]))
        return 0;
    return field_replace(editor, button, holder);
}

int cut_fields_settle(DocumentEditor *editor, const CutFields *fields) {
    for (size_t index = 0; index < fields->buttons.count; index++)
        TRY(settle_button(editor, fields, index));
    EACH (field, &fields->showing) {
        if (!editor_part_of(editor, field->begin) || !editor_part_of(editor, field->separate) ||
            !editor_part_of(editor, field->end))
            continue;
        SCRATCH(scratch, editor->ctx);
        const char *result = field_result(&scratch, field);
        if (!*result)
            TRY(delete_if_bare(editor, field));
        else if (node_map_get(&fields->overrun, field->begin))
            TRY(field_keep_result_only(editor, field));
        else if (!field_is(field, "HYPERLINK") &&
                 !text_equal(result, fields->results.items[field - fields->showing.items]))
            TRY(node_map_put(editor->ctx, &editor->retyped_fields, field->begin, field->begin));
    }
    return 0;
}

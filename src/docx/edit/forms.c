/* Filling in forms that have no braces, and adding content controls. */

#include "docx/forms.h"
#include "base/suggest.h"
#include "base/unicode.h"
#include "docx/core/cut_fields.h"
#include "docx/date_control.h"
#include "docx/edit/operations.h"
#include "docx/refresh/refresh.h"
#include "text/fill.h"
#include "text/symbols.h"

#include <stdlib.h>

/* In a font of symbols, a sign's code is its place in that font and no character. Word writes it as a w:sym. */
static int show_symbol(DocumentEditor *editor, XmlNode *content, const char *font, long code) {
    enum { PRIVATE_PAGE = 0xF000 };
    Context *ctx = editor->ctx;
    const char *stored = text_format(ctx, "%04lX", code | PRIVATE_PAGE);
    XmlNode *holder = xml_new(ctx, "holder"), *run = xml_add(ctx, holder, "w:r");
    NodeList runs = {0};
    TRY(runs_below(&runs, ctx, content));
    const XmlNode *old = runs.count ? runs.items[0] : NULL;
    if (text_equal_caseless(xml_get(xml_child(old, "w:sym"), "w:char"), stored) &&
        text_equal(xml_get(xml_child(old, "w:sym"), "w:font"), font))
        return 0;
    xml_append(run, properties_copy(ctx, xml_child(old, "w:rPr")));
    xml_build(ctx, run, "<w:sym w:font='%s' w:char='%s'/>", font, stored);
    if (old)
        return inlines_replace(editor, &runs, holder);
    inlines_append(editor, content, holder);
    return 0;
}

static int set_check_box(DocumentEditor *editor, const Blank *blank, const char *text) {
    Context *ctx = editor->ctx;
    const char *word = text_lower(ctx, text);
    bool on = text_in(word, "true yes x 1 checked ☒");
    if (!on && *word && !text_in(word, "false no 0 unchecked ☐"))
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Give true or false.", "\"%s\" is no value for a check box",
                    text_brief(ctx, text, 40));
    if (blank->kind == BLANK_FORM_FIELD) {
        TRY(editor_refuse_tracking(editor, "a legacy check box"));
        property_set_value(ctx, xml_at(blank->field.begin, "w:ffData/w:checkBox"), "w:checked", on ? "1" : "0");
        return 0;
    }
    XmlNode *box = xml_at(blank->node, "w:sdtPr/w14:checkbox"), *content = xml_child(blank->node, "w:sdtContent");
    xml_set(ctx, xml_ensure(ctx, box, "w14:checked"), "w14:val", on ? "1" : "0");
    const XmlNode *state = xml_child(box, on ? "w14:checkedState" : "w14:uncheckedState");
    const char *font = text_or(xml_get(state, "w14:font"), "");
    long sign = strtol(text_or(xml_get(state, "w14:val"), ""), NULL, 16);
    bool is_code = (sign > ' ' && sign <= 0xFF) || (sign > 0xF020 && sign <= 0xF0FF);
    if (xml_find(content, "w:p"))
        content = xml_find(content, "w:p");
    if (is_code && (symbol_font(font) || text_starts(font, "Wingdings")))
        return show_symbol(editor, content, font, sign);
    BUFFER(shown, ctx);
    utf8_add(&shown, sign > ' ' && sign < 0x110000 ? (int32_t)sign : on ? 0x2612 : 0x2610);
    return paragraph_set_text(editor, content, buffer_keep(&shown, ctx));
}

int control_set_checked(DocumentEditor *editor, XmlNode *control, const char *text) {
    return set_check_box(editor, &(Blank){.kind = BLANK_CONTROL, .node = control}, text);
}

static int choose(const char **text, DocumentEditor *editor, const Blank *blank) {
    Context *ctx = editor->ctx;
    XmlNode *list = blank_choices(blank);
    TextList options = {0};
    EACH_CHILD (choice, list) {
        if (!choice_text(choice))
            continue;
        if (text_equal_caseless(choice_text(choice), *text) || text_equal(xml_get(choice, "w:value"), *text)) {
            *text = choice_text(choice);
            if (blank->kind == BLANK_CONTROL)
                return 0;
            xml_set_integer(ctx, xml_ensure(ctx, list, "w:result"), "w:val", (int64_t)options.count);
            return editor_refuse_tracking(editor, "a legacy drop-down list");
        }
        TRY(LIST_ADD(ctx, &options, choice_text(choice)));
    }
    return xml_is(list, "w:comboBox") ? 0
                                      : FAIL(ctx, QUIRE_INVALID_ARGUMENT, suggest_hint(ctx, *text, "options", &options),
                                             "\"%s\" is not an option of %s", text_brief(ctx, *text, 60),
                                             text_or(blank->label, text_or(blank->id, "the list")));
}

int table_cell_write(DocumentEditor *editor, XmlNode *cell, const char *text) {
    Context *ctx = editor->ctx;
    XmlNode *control = xml_is(cell->parent, "w:sdtContent") ? cell->parent->parent : xml_find(cell, "w:sdt");
    if (*text && xml_at(control, "w:sdtPr/w:dropDownList")) {
        const char *shown = line_text(ctx, xml_child(control, "w:sdtContent"));
        if (text_equal(shown, line_text(ctx, cell)) && !text_equal(shown, text))
            TRY(choose(&text, editor,
                       &(Blank){.kind = BLANK_CONTROL,
                                .node = control,
                                .label = word_value(xml_child(control, "w:sdtPr"), "w:alias")}));
    }
    return container_set_text(editor, cell, text);
}

/* Each line takes the place of one paragraph of the prompt, and then paragraphs come or go to match the lines. */
static int replace_prompt_paragraphs(DocumentEditor *editor, XmlNode *container, const XmlNode *look,
                                     const char *text) {
    Context *ctx = editor->ctx;
    Slice rest = slice_of(text), line;
    for (XmlNode *paragraph = xml_child(container, "w:p"); paragraph && slice_split(&line, &rest, '\n');
         paragraph = xml_next(paragraph, "w:p")) {
        XmlNode *holder = xml_new(ctx, "holder");
        NodeList runs = {0};
        TRY(runs_below(&runs, ctx, paragraph));
        runs_add_text(editor, holder, look, slice_copy(ctx, line));
        if (runs.count)
            TRY(inlines_replace(editor, &runs, holder));
        else
            inlines_append(editor, paragraph, holder);
    }
    return container_set_text(editor, container, text);
}

/* The prompt of an empty control is grey, and the value takes the control's own look. */
int control_set_text(DocumentEditor *editor, XmlNode *control, const char *text) {
    Context *ctx = editor->ctx;
    XmlNode *properties = xml_child(control, "w:sdtPr"), *content = xml_child(control, "w:sdtContent"),
            *holder = xml_new(ctx, "holder");
    NodeList runs = {0};
    PickedDate date;
    TRY(date_control_pick(&date, ctx, xml_child(properties, "w:date"), text));
    xml_set(ctx, xml_child(properties, "w:date"), "w:fullDate", date.full);
    text = date.shown;
    /* The date that it had may be picked again, and is then not outdated by other words. */
    if (date.full)
        TRY(node_map_put(ctx, &editor->bound, xml_child(properties, "w:date"), ""));
    TRY(runs_below(&runs, ctx, content));
    bool is_prompt = xml_child(properties, "w:showingPlcHdr");
    if (is_prompt && !*text)
        return 0;
    xml_remove_children(properties, "w:showingPlcHdr");
    if (strchr(text, '\n'))
        xml_set(ctx, xml_child(properties, "w:text"), "w:multiLine", "1");
    XmlNode *cell = xml_child(content, "w:tc"), *container = cell ? cell : content,
            *first = xml_child(container, "w:p");
    if (!is_prompt || !runs.count)
        return xml_find(content, "w:p") ? container_set_text(editor, container, text)
                                        : paragraph_set_text(editor, content, text);
    if (first && xml_next(first, "w:p") && !xml_child(container, "w:tbl") && !xml_child(container, "w:sdt"))
        return replace_prompt_paragraphs(editor, container, xml_child(properties, "w:rPr"), text);
    runs_add_text(editor, holder, xml_child(properties, "w:rPr"), text);
    return inlines_replace(editor, &runs, holder);
}

/* As a merge in Word does, it leaves text in the field's place. */
static int set_merge_field(DocumentEditor *editor, const Field *field, const char *text) {
    Context *ctx = editor->ctx;
    XmlNode *holder = xml_new(ctx, "holder"), *first = field->begin == field->end ? field->begin : field->begin->parent;
    NodeList runs;
    TRY(field_result_runs(&runs, ctx, field));
    if (*text)
        text = text_format(ctx, "%s%s%s", text_or(field_switch(field, "\\b"), ""), text,
                           text_or(field_switch(field, "\\f"), ""));
    runs_add_text(editor, holder, xml_child(runs.count ? runs.items[0] : first, "w:rPr"), text);
    return field_replace(editor, field, holder);
}

static int set_blank(DocumentEditor *editor, const Blank *blank, const char *text) {
    if (blank_is_check_box(blank))
        return set_check_box(editor, blank, text);
    if (blank_choices(blank))
        TRY(choose(&text, editor, blank));
    if (blank->kind == BLANK_CONTROL)
        return control_set_text(editor, blank->node, text);
    if (blank->kind == BLANK_FORM_FIELD)
        return blank_choices(blank) ? 0 : field_set_result(editor, &blank->field, text);
    if (blank->kind == BLANK_CELL)
        return container_set_text(editor, blank->node, text);
    TRY(map_put(editor->ctx, &editor->filled, blank->id, editor));
    if (blank->kind == BLANK_MERGE_FIELD)
        return set_merge_field(editor, &blank->field, text);
    TRY(passage_read(&editor->line, blank->node, 0));
    return *text ? line_replace(editor, &(Match){blank->start, blank->end, text}, REPLACE_WHOLE) : 0;
}

static const char *key_of(Context *ctx, const char *label) {
    Slice text = slice_trim(slice_of(text_or(label, "")));
    text.size -= text.size && text.data[text.size - 1] == ':';
    return text.size ? unicode_fold(ctx, text) : NULL;
}

/* Named things may repeat, and all are filled. A label beside a blank is only a guess, so it has to be the only one,
 * and gives way to a {{placeholder}} of its name. */
static int match_values(const Json **values, Fill *fill, const BlankList *blanks) {
    Context *ctx = fill->ctx;
    Map by_key = {0}, guessed = {0};
    EACH_JSON (value, json_get(fill->op, "values"))
        TRY(map_put(ctx, &by_key, key_of(ctx, value->string), value));
    EACH (blank, blanks) {
        const Json *value = map_get(&by_key, blank->id);
        value = value ? value : map_get(&by_key, key_of(ctx, blank->name));
        bool is_guess = !value && (blank->is_guessed || blank->kind >= BLANK_UNDERSCORES);
        value = value ? value : map_get(&by_key, key_of(ctx, blank->label));
        if (!fill_text(ctx, value) || (is_guess && map_get(&fill->used, value->string)))
            continue;
        values[blank - blanks->items] = value;
        const Blank *rival = is_guess ? map_get(&guessed, value->string) : NULL;
        if (rival && !xml_ancestor(blank->node ? blank->node : blank->field.begin, "mc:Fallback"))
            return FAIL(ctx, QUIRE_INVALID_ARGUMENT,
                        text_format(ctx, "Name each by its id, such as %s and %s. The outline view lists them.",
                                    text_or(rival->id, "?"), text_or(blank->id, "?")),
                        "more than one blank has the label \"%s\"", text_brief(ctx, value->string, 60));
        if (is_guess)
            TRY(map_put(ctx, &guessed, value->string, blank));
    }
    return 0;
}

int forms_fill(Json *filled, DocumentEditor *editor, Fill *fill, Json *change) {
    NodeList stories;
    BlankList blanks = {0};
    TRY(address_scope(&stories, editor, NULL));
    EACH (root, &stories)
        TRY(blanks_scan(&blanks, editor->document, *root, &editor->filled));
    const Json **values = NEW_ARRAY(editor->ctx, const Json *, blanks.count + 1);
    NEED(values);
    TRY(match_values(values, fill, &blanks));
    /* Last first, since underscores are known by their offsets. */
    for (size_t index = blanks.count; index--;) {
        const Blank *blank = &blanks.items[index];
        if (!values[index] && blank->kind == BLANK_MERGE_FIELD)
            json_add_string(editor->ctx, json_array_at(editor->ctx, change, "unfilled_merge_fields"), NULL,
                            blank->label);
        if (!values[index])
            continue;
        TRY(fill_check_digits(editor->ctx, values[index], slice_of(values[index]->string)));
        const char *text = fill_text(editor->ctx, values[index]);
        TRY(set_blank(editor, blank, text));
        json_set(filled, values[index]->string, json_new_string(editor->ctx, text));
        fill_mark_used(fill, slice_of(values[index]->string));
        fill->replacement->count++;
    }
    json_cut_list(editor->ctx, change, "unfilled_merge_fields", 30);
    return 0;
}

static int new_control(XmlNode **out, DocumentEditor *editor, const Json *op, const XmlNode *run) {
    Context *ctx = editor->ctx;
    const char *type = json_string(op, "type", json_get(op, "options") ? "list" : "text"),
               *label = json_string(op, "label", "");
    if (text_equal(type, "check_box")) {
        *out = compose_check_box(editor, editor_part_of(editor, run), false);
    } else {
        *out = xml_build(ctx, NULL, "<w:sdt><w:sdtPr><w:showingPlcHdr/></w:sdtPr><w:sdtContent/></w:sdt>");
        TRY(run_set_style(
            editor,
            run_add(ctx, xml_child(*out, "w:sdtContent"), xml_child(run, "w:rPr"), text_format(ctx, "[%s]", label)),
            "Placeholder Text"));
        XmlNode *kind = xml_add(ctx, xml_child(*out, "w:sdtPr"),
                                *type == 't'   ? "w:text"
                                : *type == 'd' ? "w:date"
                                               : "w:dropDownList");
        if (*type == 'd')
            property_set_value(ctx, kind, "w:dateFormat", "yyyy-MM-dd");
        EACH_JSON (option, *type == 'l' ? json_get(op, "options") : NULL)
            xml_build(ctx, kind, "<w:listItem w:displayText='%s' w:value='%s'/>", option->valuestring,
                      option->valuestring);
    }
    XmlNode *properties = xml_child(*out, "w:sdtPr");
    xml_prepend(properties, xml_build(ctx, NULL, "<w:id w:val='%ld'/>", editor_next_id(editor)));
    xml_prepend(properties, xml_build(ctx, NULL, "<w:tag w:val='%s'/>", label));
    xml_prepend(properties, xml_build(ctx, NULL, "<w:alias w:val='%s'/>", label));
    xml_prepend(properties, properties_copy(ctx, xml_child(run, "w:rPr")));
    return 0;
}

int docx_add_control(Edit *edit, const Json *op, Json *change) {
    XmlNode *holder = xml_new(edit->ctx, "holder"), *control;
    NodeList runs;
    if (text_equal(json_string(op, "type", NULL), "list") && !json_get(op, "options"))
        return FAIL(edit->ctx, QUIRE_INVALID_ARGUMENT, "Give options.", "a list has nothing to choose from");
    TRY(address_outer_span(&runs, edit->model, op, change));
    TRY(new_control(&control, edit->model, op, runs.items[0]));
    xml_append(holder, control);
    return inlines_replace(edit->model, &runs, holder);
}

#include "docx/core/choices.h"

#include "base/suggest.h"
#include "base/unicode.h"
#include "docx/forms.h"

static int note_list(Choices *out, Context *ctx, XmlNode *control) {
    if (!xml_at(control, "w:sdtPr/w:dropDownList/w:listItem"))
        return 0;
    TRY(LIST_ADD(ctx, &out->controls, control));
    return node_map_put(ctx, &out->shown, control, line_text(ctx, control));
}

int choices_note(Choices *out, Context *ctx, const XmlNode *paragraph) {
    *out = (Choices){0};
    for (XmlNode *outer = xml_ancestor(paragraph, "w:sdt"); outer; outer = xml_ancestor(outer, "w:sdt"))
        TRY(note_list(out, ctx, outer));
    EACH_BELOW (inner, paragraph, "w:sdt")
        TRY(note_list(out, ctx, inner));
    return 0;
}

/* The longest option that stands in the words as a whole. `with` is NULL if there is none. */
static Match option_in(Slice words, const TextList *options) {
    Match best = {0};
    EACH (option, options) {
        Slice found = unicode_find_caseless(words, slice_of(*option));
        if (!found.data || found.size <= best.end - best.start)
            continue;
        size_t start = (size_t)(found.data - words.data), end = start + found.size;
        Slice before = utf8_tail((Slice){words.data, start}, 1), after = slice_from(words, end);
        bool starts_word = !start || (before.size && !character_is_of_word(*before.data));
        if (starts_word && (!after.size || !character_is_of_word(utf8_next(&after))))
            best = (Match){start, end, *option};
    }
    return best;
}

/* Takes a stretch of a control's words out of it, to one side. */
static int move_out(DocumentEditor *editor, XmlNode *control, size_t start, size_t end, bool is_after) {
    XmlNode *holder = xml_new(editor->ctx, "holder");
    NodeList runs;
    if (start == end)
        return 0;
    TRY(passage_read(&editor->line, xml_child(control, "w:sdtContent"), 0));
    TRY(line_isolate(&runs, editor, &editor->line, start, end));
    EACH (run, &runs)
        xml_append(holder, xml_copy(editor->ctx, *run));
    (is_after ? inlines_insert_after : inlines_insert_before)(editor, control, holder);
    EACH (run, &runs)
        TRY(content_delete(editor, *run));
    return 0;
}

static int keep_choice(DocumentEditor *editor, XmlNode *control, const char *text) {
    Context *ctx = editor->ctx;
    XmlNode *content = xml_child(control, "w:sdtContent"), *paragraph = xml_find(content, "w:p");
    TextList options = {0};
    EACH_NAMED (item, xml_at(control, "w:sdtPr/w:dropDownList"), "w:listItem") {
        if (text_equal(choice_text(item), text))
            return 0;
        TRY(LIST_ADD(ctx, &options, text_or(choice_text(item), "")));
    }
    TRY(passage_read(&editor->line, paragraph ? paragraph : content, 0));
    Slice words = buffer_slice(&editor->line.text);
    Match option = option_in(words, &options);
    if (!option.with || (paragraph && option.end - option.start < words.size))
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT, suggest_hint(ctx, text, "options", &options),
                    "\"%s\" is not an option of %s", text_brief(ctx, text, 60),
                    text_or(word_value(xml_child(control, "w:sdtPr"), "w:alias"), "the drop-down list"));
    bool is_spelled_so = slice_is((Slice){words.data + option.start, option.end - option.start}, option.with);
    TRY(move_out(editor, control, option.end, words.size, true));
    TRY(move_out(editor, control, 0, option.start, false));
    if (is_spelled_so)
        return 0;
    TRY(passage_read(&editor->line, paragraph ? paragraph : content, 0));
    return line_replace(editor, &(Match){0, editor->line.text.size, option.with}, REPLACE_WHOLE);
}

int choices_keep(const Choices *choices, DocumentEditor *editor) {
    EACH (control, &choices->controls) {
        const char *text = line_text(editor->ctx, *control);
        if (slice_trim(slice_of(text)).size && !text_equal(text, node_map_get(&choices->shown, *control)))
            TRY(keep_choice(editor, *control, text));
    }
    return 0;
}

#include "text/buttons.h"

static bool is_button(const OpenField *field) {
    return field->words && !field->is_in_result &&
           (text_equal_caseless(field->type, "MACROBUTTON") || text_equal_caseless(field->type, "GOTOBUTTON"));
}

static void pass_mark(ButtonScan *scan, const char *type) {
    if (text_equal(type, "begin") && scan->depth++ < DEEPEST_BUTTON)
        scan->open[scan->depth - 1] = (OpenField){0};
    else if (text_equal(type, "separate") && scan->depth && scan->depth <= DEEPEST_BUTTON)
        scan->open[scan->depth - 1].is_in_result = true;
    else if (text_equal(type, "end") && scan->depth)
        scan->depth--;
}

/* The type, the name of a macro or a bookmark, and switches such as "\* MERGEFORMAT" are not shown. */
static bool shows_character(OpenField *field, char character) {
    bool was_in_word = field->is_in_word;
    field->is_in_word = !is_space(character);
    if (field->words < 2) {
        size_t size = strlen(field->type);
        if (!field->words && field->is_in_word && size + 1 < sizeof field->type)
            field->type[size] = character;
        field->words += was_in_word && !field->is_in_word;
        return false;
    }
    if (character == '\\' && !was_in_word)
        field->skipped = 2;
    if (field->skipped) {
        field->skipped -= was_in_word && !field->is_in_word;
        return false;
    }
    field->has_shown |= field->is_in_word;
    return field->has_shown;
}

void buttons_pass(Buffer *shown, ButtonScan *scan, const XmlNode *node) {
    if (xml_is(node, "w:fldChar"))
        pass_mark(scan, xml_get(node, "w:fldCharType"));
    if (!xml_is(node, "w:instrText") || !scan->depth || scan->depth > DEEPEST_BUTTON)
        return;
    OpenField *field = &scan->open[scan->depth - 1];
    if (field->is_in_result ? scan->depth > 1 && is_button(field - 1)
                            : is_button(field) && xml_is(node->parent->parent, "w:fldSimple")) {
        buffer_add(shown, xml_text(node));
        return;
    }
    for (const char *at = xml_text(node); *at && !field->is_in_result && (!field->words || is_button(field)); at++)
        if (shows_character(field, *at))
            buffer_put(shown, *at);
}

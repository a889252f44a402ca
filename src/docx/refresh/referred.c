/* What the fields that refer to another place should show: REF, NOTEREF and STYLEREF. */
#include "base/number.h"
#include "base/unicode.h"
#include "docx/refresh/refresh.h"
#include "text/counter.h"

#include <utf8proc.h>

enum { LONGEST_REFERENCE = 2000 };

int heading_level_of_name(Slice name) {
    static const char *const words[] = {
        "Heading", "Überschrift", "Titre",   "Título",    "Titolo",     "Títol",       "Titlu",    "Kop",
        "Rubrik",  "Overskrift",  "Otsikko", "Pealkiri",  "Virsraksts", "Antraštė",    "Nagłówek", "Nadpis",
        "Naslov",  "Címsor",      "Başlık",  "Заголовок", "Заглавие",   "Επικεφαλίδα", "כותרת",    "عنوان",
        "見出し",  "标题",        "標題",    "제목",      "หัวเรื่อง",     "Judul",       "Đầu đề"};
    int level = name.size ? name.data[name.size - 1] - '0' : 0;
    for (size_t index = 0; level >= 1 && level <= 9 && index < COUNT(words); index++)
        if (unicode_equal_caseless(slice_trim((Slice){name.data, name.size - 1}), slice_of(words[index])))
            return level;
    return 0;
}

static const Numbered *paragraph_of(const Survey *survey, const XmlNode *node) {
    return node_map_get(&survey->by_node, xml_ancestor(node, "w:p"));
}

static const char *in_case(Context *ctx, const char *text, const char *format) {
    BUFFER(out, ctx);
    bool starts_word = true, is_caps = text_equal(format, "caps");
    for (Slice rest = slice_of(text); rest.size;) {
        int32_t character = utf8_next(&rest);
        if (text_equal(format, "lower"))
            character = utf8proc_tolower(character);
        else if (text_equal(format, "upper") || (is_caps ? starts_word : !out.size))
            character = utf8proc_toupper(character);
        starts_word = character == ' ';
        utf8_add(&out, character);
    }
    return buffer_keep(&out, ctx);
}

/* By the field's \* switches. NULL for one that quire does not know. */
static const char *formatted(Context *ctx, const Field *field, const char *text) {
    for (size_t index = 1; text && index < field->words.count; index++) {
        if (!text_equal(field->words.items[index - 1], "\\*"))
            continue;
        const char *format = text_lower(ctx, field->words.items[index]);
        if (text_in(format, "upper lower caps firstcap"))
            text = in_case(ctx, text, format);
        else if (!text_in(format, "mergeformat charformat"))
            return NULL;
    }
    return field_switch(field, "\\#") || field_switch(field, "\\@") ? NULL : text;
}

/* \r leaves out the levels that the field's own clause has in common with its target. */
static const char *relative_number(const Numbered *target, const Numbered *own) {
    for (const Numbered *shared = target->parent; shared; shared = shared->parent) {
        size_t size = strlen(shared->path);
        if (strlen(target->path) - strlen(target->label) < size || !text_starts(target->path, shared->path))
            break;
        for (const Numbered *above = own; above; above = above->parent)
            if (above == shared)
                return target->path + size + (target->path[size] == '.');
    }
    return target->path;
}

static const char *number_of(const Field *field, const Numbered *target, const Numbered *own) {
    if (!target || !target->path)
        return NULL;
    const char *number = field_switch(field, "\\r") ? relative_number(target, own) : target->path;
    if (field_switch(field, "\\n"))
        number = target->label;
    return field_switch(field, "\\t") || field_switch(field, "\\s") ? text_after_last(number, ' ') : number;
}

static bool shows_number(const Field *field) {
    return field_switch(field, "\\n") || field_switch(field, "\\r") || field_switch(field, "\\w");
}

/* \p adds "above" or "below". Word has these in the document's language, so any other word is left to it. */
static const char *with_position(const Survey *survey, const Field *field, const Numbered *target, const char *text) {
    const Numbered *own = paragraph_of(survey, field->begin);
    if (!text || !field_switch(field, "\\p"))
        return text;
    if (!own || !target || own == target ||
        !text_in(text_lower(survey->memory, text_after_last(field_result(survey->memory, field), ' ')), "above below"))
        return NULL;
    return text_format(survey->memory, "%s%s%s", text, *text ? " " : "",
                       target->place < own->place ? "above" : "below");
}

static const char *bookmarked_text(DocumentEditor *editor, Context *ctx, const XmlNode *start, const XmlNode *end) {
    BUFFER(text, ctx);
    Map buttons = {0};
    if (buttons_note_shown(&buttons, ctx, xml_ancestor(start, "w:p")))
        return NULL;
    for (const XmlNode *node = start; node != end; node = xml_find_next(node, editor->body, NULL)) {
        if (!node || text.size > LONGEST_REFERENCE || (xml_is(node, "w:p") && text.size))
            return NULL;
        if (xml_is(node, "w:r") && !word_is_deleted(node) &&
            !word_is_hidden(editor->document, node, xml_ancestor(node, "w:p")))
            line_add_text(&text, node);
        buffer_add(&text, text_or(node_map_get(&buttons, node), ""));
    }
    return text.size ? buffer_keep(&text, ctx) : NULL;
}

/* The paragraph that a field's bookmark starts in. */
static const Numbered *find_target(const XmlNode **start, const XmlNode **end, const Survey *survey,
                                   const Field *field) {
    *start = map_get(&survey->starts, text_lower(survey->memory, field_argument(field)));
    *end = map_get(&survey->ends, xml_get(*start, "w:id"));
    const XmlNode *paragraph = xml_ancestor(*start, "w:p");
    const Numbered *target = node_map_get(&survey->by_node, paragraph ? paragraph : xml_next(*start, "w:p"));
    /* If its clause is deleted, it reaches into the one that takes its place. */
    return target ? target : paragraph_of(survey, *end);
}

/* The spaces around a heading's words do not show there, but would in a sentence. They stay in the bookmark, so that it
 * takes in words that are added later. A field that shows them already keeps them, as its sentence may rely on them. */
static const char *without_outer_spaces(Context *ctx, const Field *field, const char *text) {
    Slice words = slice_trim(slice_of(text)), shown = slice_of(field_result(ctx, field));
    return words.size && slice_trim(shown).size == shown.size ? slice_copy(ctx, words) : text;
}

const char *survey_reference(DocumentEditor *editor, const Survey *survey, const Field *field) {
    const XmlNode *start, *end;
    const Numbered *target = find_target(&start, &end, survey, field);
    const char *text = "";
    if (!end || field_switch(field, "\\f"))
        return NULL;
    if (shows_number(field))
        text = number_of(field, target, paragraph_of(survey, field->begin));
    else if (!field_switch(field, "\\p"))
        text = without_outer_spaces(survey->memory, field, bookmarked_text(editor, survey->memory, start, end));
    return formatted(survey->memory, field, with_position(survey, field, target, text));
}

const char *survey_style_reference(const Survey *survey, const Field *field) {
    const char *name = field_argument(field);
    int64_t level = integer_or(name, heading_level_of_name(slice_of(name)));
    const Numbered *own = paragraph_of(survey, field->begin), *heading = own ? own->heading : NULL;
    while (heading && heading->heading_level > level)
        heading = heading->heading;
    if (!heading || heading->heading_level != level || own->heading_level || field_switch(field, "\\p"))
        return NULL;
    return formatted(survey->memory, field,
                     shows_number(field) || field_switch(field, "\\s") ? number_of(field, heading, NULL)
                                                                       : line_text(survey->memory, heading->node));
}

/* One kind of notes, while they are counted. */
typedef struct NoteCount {
    const char *reference, *properties, *usual_format;
    NodeList waiting; /* Those of the section in hand. */
    int64_t count;
} NoteCount;

static int number_section(Survey *survey, NoteCount *notes, const XmlNode *section) {
    Context *ctx = survey->memory;
    const XmlNode *own = xml_child(section, notes->properties);
    const char *restart = word_value(own, "w:numRestart");
    notes->count = text_equal(restart, "eachSect") ? 0 : notes->count;
    EACH (reference, &notes->waiting) {
        BUFFER(text, ctx);
        TRY(counter_add(&text, &(Counter){.ctx = ctx}, text_or(word_value(own, "w:numFmt"), notes->usual_format), NULL,
                        MIN(xml_integer(xml_child(own, "w:numStart"), "w:val", 1), INT32_MAX) + notes->count++));
        if (!text_equal(restart, "eachPage"))
            TRY(node_map_put(ctx, &survey->note_numbers, *reference, buffer_keep(&text, ctx)));
    }
    notes->waiting.count = 0;
    return 0;
}

static int number_notes(Survey *survey, const XmlNode *body, NoteCount notes) {
    EACH_CHILD (block, body) {
        EACH_BELOW (reference, block, notes.reference)
            if (!word_is_deleted(reference) && !xml_boolean(reference, "w:customMarkFollows", false))
                TRY(LIST_ADD(survey->memory, &notes.waiting, reference));
        if (word_first(block, "w:sectPr"))
            TRY(number_section(survey, &notes, word_first(block, "w:sectPr")));
    }
    return number_section(survey, &notes, NULL);
}

int survey_number_notes(Survey *survey, const DocumentEditor *editor) {
    if (survey->note_numbers.count)
        return 0;
    TRY(node_map_put(survey->memory, &survey->note_numbers, editor->body, ""));
    TRY(number_notes(survey, editor->body,
                     (NoteCount){"w:footnoteReference", "w:footnotePr", .usual_format = "decimal"}));
    return number_notes(survey, editor->body,
                        (NoteCount){"w:endnoteReference", "w:endnotePr", .usual_format = "lowerRoman"});
}

int survey_note_reference(const char **out, DocumentEditor *editor, Survey *survey, const Field *field) {
    const XmlNode *start, *end;
    const Numbered *target = find_target(&start, &end, survey, field);
    const char *number = NULL;
    TRY(survey_number_notes(survey, editor));
    for (const XmlNode *node = end ? start : NULL; node && node != end && !number;
         node = xml_find_next(node, editor->body, NULL))
        number = node_map_get(&survey->note_numbers, node);
    *out = formatted(survey->memory, field, with_position(survey, field, target, number));
    return 0;
}

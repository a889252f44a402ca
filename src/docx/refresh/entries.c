/* What a table of contents lists, by the switches of its field (ECMA-376 17.16.5.68). */
#include "base/number.h"
#include "base/unicode.h"
#include "docx/refresh/refresh.h"

enum { LEVELS = 9 };

typedef struct Levels {
    int64_t lowest, highest;
} Levels;

typedef LIST(const Field *) FieldPointers;

/* From "1-3". All of them if there is no such range. */
static Levels levels_of(const char *range) {
    return range && strlen(range) == 3 ? (Levels){range[0] - '0', range[2] - '0'} : (Levels){1, LEVELS};
}

static bool is_called(const XmlNode *style, Slice name) {
    const char *own = word_value(style, "w:name");
    Slice aliases = slice_of(word_value(style, "w:aliases")), alias;
    while (aliases.size && slice_split(&alias, &aliases, ','))
        if (unicode_equal_caseless(slice_trim(alias), name))
            return true;
    return own && unicode_equal_caseless(name, slice_of(own));
}

/* 0 unless it is one of Word's own nine. */
static int built_in_level(const XmlNode *style) {
    Slice name = slice_of(word_value(style, "w:name"));
    return slice_starts_caseless(name, "heading ") ? heading_level_of_name(name) : 0;
}

/* From \t "Name,1,Other,2". A name that has no level is on the first. */
static int level_by_style(const char *list, const XmlNode *style) {
    Slice rest = slice_of(list), name;
    char separator = list && strchr(list, ';') ? ';' : ',';
    int built_in = list ? built_in_level(style) : 0;
    while (rest.size && slice_split(&name, &rest, separator)) {
        Slice after = rest, level = {0};
        bool has_level = after.size && slice_split(&level, &after, separator) &&
                         (level = slice_trim(level)).size == 1 && is_digit(*level.data);
        rest = has_level ? after : rest;
        if (is_called(style, slice_trim(name)) || (built_in && built_in == heading_level_of_name(slice_trim(name))))
            return has_level ? *level.data - '0' : 1;
    }
    return 0;
}

const char *contents_caption_label(const Field *contents) {
    const char *label = text_or(field_switch(contents, "\\c"), field_switch(contents, "\\a"));
    return text_is_empty(label) && field_switch(contents, "\\t") ? NULL : label;
}

static bool lists_marks(const Field *contents) {
    return field_switch(contents, "\\f") || field_switch(contents, "\\l");
}

/* The level that paragraphs of a style are listed on, or 0. `direct` is a paragraph's own level, which \u goes by. */
static int listed_level(const Document *document, const Field *contents, const XmlNode *style, int direct) {
    const char *range = field_switch(contents, "\\o"), *styles = field_switch(contents, "\\t");
    Levels levels = levels_of(range);
    bool takes_outline = field_switch(contents, "\\u"),
         takes_headings = range || (!styles && (takes_outline || !lists_marks(contents)));
    int named = level_by_style(styles, style);
    if (named || !takes_headings)
        return named;
    int64_t level = takes_outline ? direct : built_in_level(style);
    if (!level && !takes_outline)
        level = xml_integer(style_property(document, style, "w:pPr/w:outlineLvl"), "w:val", -1) + 1;
    return level >= MAX(levels.lowest, 1) && level <= MIN(levels.highest, LEVELS) ? (int)level : 0;
}

bool entry_shows_run(const Document *document, const XmlNode *paragraph, const XmlNode *run) {
    return xml_ancestor(run, "w:p") == paragraph && !word_is_deleted(run) && !xml_ancestor(run, "w:ruby") &&
           !xml_ancestor(run, "mc:Fallback") && !word_is_hidden(document, run, paragraph);
}

/* All that a paragraph shows, or with `style` what it starts with in that character style. */
static const char *shown_words(Context *ctx, const Document *document, const XmlNode *paragraph, const char *style) {
    BUFFER(text, ctx);
    EACH_BELOW (run, paragraph, "w:r") {
        if (style && xml_child(run, "w:t") && !text_equal(word_value(run, "w:rPr/w:rStyle"), style))
            break;
        if (entry_shows_run(document, paragraph, run))
            line_add_text(&text, run);
    }
    return buffer_keep(&text, ctx);
}

/* The letter of \f, by which a TC field belongs to a table. */
static const char *table_letter(const Field *field) {
    const char *letter = field_switch(field, "\\f");
    return text_is_empty(letter) ? "C" : letter;
}

/* Gathers, by paragraph, the SEQ fields of the captions that are listed, or else the TC fields. */
static int find_marks(Map *out, const Survey *survey, const Field *contents) {
    Context *ctx = survey->memory;
    const char *label = contents_caption_label(contents);
    EACH (field, &survey->fields) {
        bool is_listed = label ? field_is(field, "SEQ") && text_equal_caseless(field_argument(field), label)
                               : lists_marks(contents) && field_is(field, "TC") &&
                                     text_equal_caseless(table_letter(field), table_letter(contents));
        if (!is_listed)
            continue;
        const XmlNode *paragraph = xml_ancestor(field->begin, "w:p");
        FieldPointers *marks = node_map_get(out, paragraph);
        if (!marks) {
            NEED(marks = NEW(ctx, FieldPointers));
            TRY(node_map_put(ctx, out, paragraph, marks));
        }
        TRY(LIST_ADD(ctx, marks, field));
    }
    return 0;
}

/* The paragraphs that a bookmark reaches into. */
static int find_bookmarked(Map *out, const DocumentEditor *editor, const Survey *survey, const char *name) {
    const XmlNode *start = map_get(&survey->starts, text_lower(survey->memory, name)),
                  *end = map_get(&survey->ends, xml_get(start, "w:id"));
    for (const XmlNode *node = start; node && node != end; node = xml_find_next(node, editor->body, NULL))
        if (xml_is(node, "w:r"))
            TRY(node_map_put(survey->memory, out, xml_ancestor(node, "w:p"), node));
    return 0;
}

static const char *words_after_number(Context *ctx, const XmlNode *paragraph, const Field *number) {
    BUFFER(text, ctx);
    bool is_past = false;
    EACH_BELOW (node, paragraph, NULL) {
        if (is_past && xml_is(node, "w:r") && !word_is_deleted(node) && node->parent != number->end)
            line_add_text(&text, node);
        is_past |= node == number->end;
    }
    const char *words = buffer_keep(&text, ctx);
    words += strspn(words, ":.- \t");
    while (text_starts(words, "–") || text_starts(words, "—") || text_starts(words, "\u00A0")) {
        words += text_starts(words, "\u00A0") ? strlen("\u00A0") : strlen("–");
        words += strspn(words, ":.- \t");
    }
    return words;
}

/* As in Word, the first tab stays, since it follows a typed number. */
static int add_entry(EntryList *out, Context *ctx, Entry entry, const char *number) {
    Slice words = slice_trim(slice_of(entry.text));
    const char *tab = words.size && !number ? memchr(words.data, '\t', words.size) : NULL;
    if (!words.size)
        return 0;
    if (tab) {
        number = text_brief(ctx, slice_copy(ctx, slice_between(words.data, tab)), SIZE_MAX);
        words = slice_trim(slice_between(tab, words.data + words.size));
    }
    entry.text = text_brief(ctx, slice_copy(ctx, words), SIZE_MAX);
    if (number)
        entry.text = text_format(ctx, "%s\t%s", number, entry.text);
    return LIST_ADD(ctx, out, entry);
}

static int add_marked(EntryList *out, Context *ctx, const Field *contents, XmlNode *node, const FieldPointers *marks) {
    Levels levels = levels_of(field_switch(contents, "\\l"));
    EACH (mark, marks) {
        int64_t level = integer_or(field_switch(*mark, "\\l"), 1);
        if (level >= MAX(levels.lowest, 1) && level <= MIN(levels.highest, LEVELS))
            TRY(add_entry(
                out, ctx,
                (Entry){node, (int)level, field_argument(*mark), .omits_page = field_switch(*mark, "\\n") != NULL},
                NULL));
    }
    return 0;
}

/* A paragraph of body text may start with a heading, whose words have the character half of the heading's style. */
static int add_run_in(EntryList *out, Context *ctx, const Document *document, const Field *contents, XmlNode *node) {
    const XmlNode *text = xml_find(node, "w:t");
    const char *id = text ? word_value(text->parent, "w:rPr/w:rStyle") : NULL;
    const XmlNode *linked =
        map_get(&document->styles_by_id, word_value(map_get(&document->styles_by_id, id), "w:link"));
    int level = linked ? listed_level(document, contents, linked, built_in_level(linked)) : 0;
    return level ? add_entry(out, ctx, (Entry){node, level, .text = shown_words(ctx, document, node, id)}, NULL) : 0;
}

static int add_paragraph(EntryList *out, Context *ctx, const Document *document, const Field *contents,
                         const Numbered *paragraph, const FieldPointers *marks) {
    XmlNode *node = paragraph->node;
    int level = contents_caption_label(contents) ? marks != NULL
                                                 : listed_level(document, contents, paragraph_style(document, node),
                                                                paragraph_outline_level(document, node));
    if (marks && field_switch(contents, "\\a"))
        return add_entry(out, ctx, (Entry){node, 1, .text = words_after_number(ctx, node, marks->items[0])}, NULL);
    if (level)
        TRY(add_entry(out, ctx, (Entry){node, level, shown_words(ctx, document, node, NULL), .is_whole = true},
                      paragraph->shown));
    else if (!contents_caption_label(contents) && !paragraph->heading_level)
        TRY(add_run_in(out, ctx, document, contents, node));
    return marks && !contents_caption_label(contents) ? add_marked(out, ctx, contents, node, marks) : 0;
}

int survey_entries(EntryList *out, DocumentEditor *editor, const Survey *survey, const Field *field) {
    const char *bookmark = field_switch(field, "\\b");
    Map marked = {0}, bookmarked = {0};
    *out = (EntryList){0};
    TRY(find_marks(&marked, survey, field));
    if (bookmark)
        TRY(find_bookmarked(&bookmarked, editor, survey, bookmark));
    EACH (paragraph, &survey->paragraphs) {
        if (bookmark && !node_map_get(&bookmarked, (*paragraph)->node))
            continue;
        const FieldPointers *marks = node_map_get(&marked, (*paragraph)->node);
        TRY(add_paragraph(out, survey->memory, editor->document, field, *paragraph, marks));
    }
    return 0;
}

/* What a table of contents lists, by the switches of its field (ECMA-376 17.16.5.68). */
#include "base/number.h"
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

/* From \t "Name,1,Other,2". */
static int level_by_style(const char *list, const char *style) {
    Slice rest = slice_of(list), name, level;
    char separator = list && strchr(list, ';') ? ';' : ',';
    while (style && slice_split(&name, &rest, separator) && slice_split(&level, &rest, separator))
        if (slice_is_caseless(slice_trim(name), style) && (level = slice_trim(level)).size == 1 &&
            is_digit(*level.data))
            return *level.data - '0';
    return 0;
}

static const char *caption_label(const Field *contents) {
    return text_or(field_switch(contents, "\\c"), field_switch(contents, "\\a"));
}

static bool lists_marks(const Field *contents) {
    return field_switch(contents, "\\f") || field_switch(contents, "\\l");
}

/* 0 for a paragraph that is not listed as a heading. */
static int heading_level(const DocumentEditor *editor, const Field *contents, const Numbered *paragraph) {
    const char *range = field_switch(contents, "\\o"), *styles = field_switch(contents, "\\t"),
               *style = word_value(paragraph_style(editor->document, paragraph->node), "w:name");
    Levels levels = levels_of(range);
    bool takes_outline = field_switch(contents, "\\u"),
         takes_headings = range || (!styles && (takes_outline || !lists_marks(contents)));
    if (takes_headings && paragraph->heading_level >= levels.lowest && paragraph->heading_level <= levels.highest &&
        (takes_outline || slice_starts_caseless(slice_of(style), "heading ")))
        return paragraph->heading_level;
    return level_by_style(styles, style);
}

/* The letter of \f, by which a TC field belongs to a table. */
static const char *table_letter(const Field *field) {
    const char *letter = field_switch(field, "\\f");
    return text_is_empty(letter) ? "C" : letter;
}

/* Gathers, by paragraph, the SEQ fields of the captions that are listed, or else the TC fields. */
static int find_marks(Map *out, const Survey *survey, const Field *contents) {
    Context *ctx = survey->memory;
    const char *label = caption_label(contents);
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

static int add_entry(EntryList *out, Context *ctx, Entry entry, const char *number) {
    entry.text = text_brief(ctx, entry.text, SIZE_MAX);
    if (!slice_trim(slice_of(entry.text)).size)
        return 0;
    if (number)
        entry.text = text_format(ctx, "%s\t%s", number, entry.text);
    return LIST_ADD(ctx, out, entry);
}

static int add_marked(EntryList *out, Context *ctx, const Field *contents, XmlNode *node, const FieldPointers *marks) {
    Levels levels = levels_of(field_switch(contents, "\\l"));
    EACH (mark, marks) {
        int64_t level = integer_or(field_switch(*mark, "\\l"), 1);
        if (level >= MAX(levels.lowest, 1) && level <= MIN(levels.highest, LEVELS))
            TRY(add_entry(out, ctx,
                          (Entry){node, (int)level, field_argument(*mark), field_switch(*mark, "\\n") != NULL}, NULL));
    }
    return 0;
}

static int add_paragraph(EntryList *out, Context *ctx, const Field *contents, const Numbered *paragraph, int level,
                         const FieldPointers *marks) {
    XmlNode *node = paragraph->node;
    if (marks && field_switch(contents, "\\a"))
        return add_entry(out, ctx, (Entry){node, 1, words_after_number(ctx, node, marks->items[0]), false}, NULL);
    if (level)
        TRY(add_entry(out, ctx, (Entry){node, level, line_text(ctx, node), false}, paragraph->shown));
    return marks && !caption_label(contents) ? add_marked(out, ctx, contents, node, marks) : 0;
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
        int level = caption_label(field) ? marks != NULL : heading_level(editor, field, *paragraph);
        TRY(add_paragraph(out, survey->memory, field, *paragraph, level, marks));
    }
    return 0;
}

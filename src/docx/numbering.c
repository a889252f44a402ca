#include "docx/numbering.h"

#include "text/symbols.h"

#include <stdlib.h>

enum { LEVELS = 9 };

/* Lists that share a definition share its count. */
typedef struct Definition {
    const XmlNode *node;
    int64_t values[LEVELS];
    bool started[LEVELS];
} Definition;

typedef struct List {
    const XmlNode *node;
    bool used[LEVELS];
} List;

int numbering_open(Numbering *numbering, Document *document) {
    Context *ctx = document->ctx;
    XmlNode *root;
    *numbering = (Numbering){.document = document, .counter.ctx = ctx};
    TRY(part_related_xml(&root, document->package->main, "numbering"));
    numbering->root = root;
    EACH_NAMED (node, root, "w:abstractNum") {
        Definition *definition = NEW(ctx, Definition);
        NEED(definition);
        definition->node = node;
        TRY(map_put(ctx, &numbering->definitions, xml_get(node, "w:abstractNumId"), definition));
    }
    EACH_NAMED (node, root, "w:num") {
        List *list = NEW(ctx, List);
        NEED(list);
        list->node = node;
        TRY(map_put(ctx, &numbering->lists, xml_get(node, "w:numId"), list));
    }
    return 0;
}

static Definition *definition_of(const Numbering *numbering, const List *list) {
    Definition *definition = list ? map_get(&numbering->definitions, word_value(list->node, "w:abstractNumId")) : NULL;
    const XmlNode *style =
        definition ? map_get(&numbering->document->styles_by_id, word_value(definition->node, "w:numStyleLink")) : NULL;
    const List *linked = map_get(&numbering->lists, word_value(style, "w:pPr/w:numPr/w:numId"));
    return linked ? map_get(&numbering->definitions, word_value(linked->node, "w:abstractNumId")) : definition;
}

static const XmlNode *at_level(const XmlNode *parent, const char *name, int level) {
    return xml_child_with(parent, name, "w:ilvl", (char[]){(char)('0' + level), 0});
}

static const XmlNode *level_of(const List *list, const Definition *definition, int level) {
    const XmlNode *own = xml_child(at_level(list->node, "w:lvlOverride", level), "w:lvl");
    return own ? own : at_level(definition->node, "w:lvl", level);
}

/* A custom format, such as "001, 002, 003, ...", is in the first branch of an alternative. */
static const char *format_of(const XmlNode *level) {
    const XmlNode *format = xml_child(level, "w:numFmt");
    format = format ? format : xml_find(xml_child(level, "mc:AlternateContent"), "w:numFmt");
    return text_or(xml_get(format, "w:format"), text_or(xml_get(format, "w:val"), "decimal"));
}

/* Numbers in words are in the language of the level, or else of the paragraph's mark. */
static const char *number_language(const Document *document, const XmlNode *level, const XmlNode *paragraph) {
    const XmlNode *languages[] = {xml_at(level, "w:rPr/w:lang"), xml_at(paragraph, "w:pPr/w:rPr/w:lang"),
                                  style_property(document, paragraph_style(document, paragraph), "w:rPr/w:lang"),
                                  xml_at(document->styles, "w:docDefaults/w:rPrDefault/w:rPr/w:lang")};
    for (size_t index = 0; index < COUNT(languages); index++)
        if (xml_get(languages[index], "w:val"))
            return xml_get(languages[index], "w:val");
    return NULL;
}

static int64_t start_of(const List *list, const Definition *definition, int level) {
    int64_t usual = xml_integer(xml_child(level_of(list, definition, level), "w:start"), "w:val", 0);
    return list->used[level] ? usual
                             : xml_integer(xml_child(at_level(list->node, "w:lvlOverride", level), "w:startOverride"),
                                           "w:val", usual);
}

/* A list's new start for a level waits for a paragraph on that level. */
static void advance(List *list, Definition *definition, int level) {
    for (int each = 0; each <= level; each++) {
        if (each < level && definition->started[each])
            continue;
        bool restarts = !list->used[each] && xml_child(at_level(list->node, "w:lvlOverride", each), "w:startOverride");
        if (!definition->started[each] || restarts)
            definition->values[each] = start_of(list, definition, each);
        else
            definition->values[each]++;
        definition->started[each] = list->used[each] = true;
    }
    for (int deeper = level + 1; deeper < LEVELS; deeper++)
        if (level < xml_integer(xml_child(level_of(list, definition, deeper), "w:lvlRestart"), "w:val", deeper))
            definition->started[deeper] = false;
}

/* A style's level is the one that names the style. Of several, it is the one that the style names, or else the last. */
static int level_number(const Document *document, const Definition *definition, const XmlNode *paragraph) {
    int64_t level = xml_integer(paragraph_property(document, paragraph, "w:pPr/w:numPr/w:ilvl"), "w:val", 0);
    const char *style = word_value(paragraph, "w:pPr/w:pStyle");
    bool is_settled = xml_at(paragraph, "w:pPr/w:numPr") ||
                      (level >= 0 && level < LEVELS &&
                       text_equal(word_value(at_level(definition->node, "w:lvl", (int)level), "w:pStyle"), style));
    EACH_NAMED (node, is_settled ? NULL : definition->node, "w:lvl")
        if (text_equal(word_value(node, "w:pStyle"), style))
            level = xml_integer(node, "w:ilvl", 0);
    return (int)MIN(MAX(level, 0), LEVELS - 1);
}

const XmlNode *numbering_list(const Numbering *numbering, const char *id) {
    const List *list = map_get(&numbering->lists, id);
    return list ? list->node : NULL;
}

const XmlNode *numbering_definition(const Numbering *numbering, const char *id) {
    const Definition *definition = definition_of(numbering, map_get(&numbering->lists, id));
    return definition ? definition->node : NULL;
}

const XmlNode *numbering_level(const Numbering *numbering, const char *id, int level) {
    const List *list = map_get(&numbering->lists, id);
    const Definition *definition = definition_of(numbering, list);
    return definition ? level_of(list, definition, level) : NULL;
}

ListPlace numbering_place(const Numbering *numbering, const XmlNode *paragraph) {
    const char *id = xml_get(paragraph_property(numbering->document, paragraph, "w:pPr/w:numPr/w:numId"), "w:val");
    const List *list = map_get(&numbering->lists, id);
    const Definition *definition = definition_of(numbering, list);
    if (!definition)
        return (ListPlace){0};
    int level = level_number(numbering->document, definition, paragraph);
    return (ListPlace){definition->node, id, level, format_of(level_of(list, definition, level))};
}

static const char *bullet_of(Context *ctx, const XmlNode *level) {
    return text_or(
        bullet_with_meaning(ctx, xml_get(xml_at(level, "w:rPr/w:rFonts"), "w:ascii"), word_value(level, "w:lvlText")),
        "•");
}

/* A paragraph that is nothing but a section break shows no number, and takes none. */
static bool is_bare_break(const XmlNode *paragraph) {
    if (!xml_at(paragraph, "w:pPr/w:sectPr"))
        return false;
    EACH_BELOW (run, paragraph, "w:r")
        EACH_CHILD (child, run)
            if (!xml_is_any(child, "w:rPr w:lastRenderedPageBreak"))
                return false;
    return true;
}

static int label_of(ListLabel *out, Numbering *numbering, Context *ctx, const List *list, int level,
                    const XmlNode *paragraph) {
    const Definition *definition = definition_of(numbering, list);
    const XmlNode *node = level_of(list, definition, level);
    if (text_equal(format_of(node), "bullet")) {
        *out = (ListLabel){bullet_of(ctx, node), level, true};
        return 0;
    }
    BUFFER(label, ctx);
    for (const char *at = text_or(word_value(node, "w:lvlText"), ""); *at; at++) {
        if (*at != '%' || at[1] < '1' || at[1] > '9') {
            buffer_put(&label, *at);
            continue;
        }
        int shown = *++at - '1';
        const char *format = format_of(level_of(list, definition, shown));
        if (word_is_on(xml_child(node, "w:isLgl")) && !text_equal(format, "decimalZero"))
            format = "decimal";
        const char *language = strstr(format, "Text") || text_equal(format, "ordinal")
                                   ? number_language(numbering->document, node, paragraph)
                                   : NULL;
        TRY(counter_add(&label, &numbering->counter, format, language, definition->values[shown]));
    }
    *out = (ListLabel){label.size ? buffer_keep(&label, ctx) : NULL, level, false};
    return 0;
}

/* Gives NULL if there is no such list. */
static List *take_step(Numbering *numbering, ListStep step) {
    List *list = map_get(&numbering->lists, step.list);
    Definition *definition = definition_of(numbering, list);
    if (!list || !definition)
        return NULL;
    advance(list, definition, step.level);
    if (step.start >= 0)
        definition->values[step.level] = step.start;
    return list;
}

/* A step is noted as "LEVEL START LIST". */
static void take_noted_steps(Numbering *numbering, const XmlNode *paragraph) {
    EACH_BELOW (mark, paragraph, "w:fldChar") {
        if (!xml_note(mark) || word_is_deleted(mark) || xml_ancestor(mark, "w:p") != paragraph)
            continue;
        char *rest;
        int64_t start = strtoll(xml_note(mark) + 1, &rest, 10);
        take_step(numbering, (ListStep){rest + 1, *xml_note(mark) - '0', start});
    }
}

int numbering_next(ListLabel *out, Numbering *numbering, Context *ctx, const XmlNode *paragraph) {
    List *list = map_get(&numbering->lists,
                         xml_get(paragraph_property(numbering->document, paragraph, "w:pPr/w:numPr/w:numId"), "w:val"));
    Definition *definition = definition_of(numbering, list);
    *out = (ListLabel){0};
    if (list && definition && !is_bare_break(paragraph)) {
        int level = level_number(numbering->document, definition, paragraph);
        advance(list, definition, level);
        TRY(label_of(out, numbering, ctx, list, level, paragraph));
    }
    if (numbering->document->has_counted_fields)
        take_noted_steps(numbering, paragraph);
    return 0;
}

int numbering_next_field(ListLabel *out, Numbering *numbering, Context *ctx, XmlNode *begin, ListStep step) {
    const List *list = take_step(numbering, step);
    *out = (ListLabel){0};
    if (!list)
        return 0;
    xml_set_note(numbering->document->package->ctx, begin,
                 text_format(ctx, "%d %" PRId64 " %s", step.level, step.start, step.list));
    return label_of(out, numbering, ctx, list, step.level, xml_ancestor(begin, "w:p"));
}

const char *numbering_named(const Numbering *numbering, const char *name) {
    EACH_NAMED (node, numbering->root, "w:num")
        if (text_equal_caseless(word_value(numbering_definition(numbering, xml_get(node, "w:numId")), "w:name"), name))
            return xml_get(node, "w:numId");
    return NULL;
}

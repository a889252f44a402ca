/* What a property comes to once styles, lists and defaults have had their say (ECMA-376 part 1, 17.7.2). */
#include "docx/looks.h"

enum { LONGEST_CHAIN = 32 };

/* The elements of one name that bear on a paragraph or a run, the strongest first. */
typedef struct Cascade {
    const XmlNode *nodes[3 * LONGEST_CHAIN + 4];
    size_t count;
    const char *group, *name;
} Cascade;

static void cascade_add(Cascade *cascade, const XmlNode *node) {
    if (node && cascade->count < COUNT(cascade->nodes))
        cascade->nodes[cascade->count++] = node;
}

static void add_from(Cascade *cascade, const XmlNode *owner) {
    cascade_add(cascade, xml_child(xml_child(owner, cascade->group), cascade->name));
}

/* A list's indents rank just below whatever puts the paragraph in the list. */
static void add_styles(Cascade *cascade, const Document *document, const XmlNode *style, const XmlNode **level) {
    for (int step = 0; style && step < LONGEST_CHAIN; step++) {
        add_from(cascade, style);
        if (xml_at(style, "w:pPr/w:numPr")) {
            add_from(cascade, *level);
            *level = NULL;
        }
        style = map_get(&document->styles_by_id, word_value(style, "w:basedOn"));
    }
}

static const XmlNode *table_style_of(const Wearer *wearer) {
    const XmlNode *table = xml_ancestor(wearer->paragraph ? wearer->paragraph : wearer->properties, "w:tbl");
    return map_get(&wearer->looks->numbering->document->styles_by_id, word_value(table, "w:tblPr/w:tblStyle"));
}

/* As if `place` had these properties. */
static void cascade_open(Cascade *cascade, const Wearer *place, const XmlNode *properties) {
    const Numbering *numbering = place->looks->numbering;
    const Document *document = numbering->document;
    bool is_run = text_equal(cascade->group, "w:rPr");
    const XmlNode *level = NULL, *none = NULL;
    cascade->count = 0;
    if (place->paragraph && (!is_run || place->is_number)) {
        ListPlace list = numbering_place(numbering, place->paragraph);
        level = list.definition ? numbering_level(numbering, list.list, list.level) : NULL;
    }
    if (place->is_number) { /* A number's own format outranks its paragraph mark's. */
        add_from(cascade, level);
        level = NULL;
    }
    cascade_add(cascade, xml_child(properties, cascade->name));
    if (!place->paragraph)
        return;
    if (xml_child(properties, "w:numPr")) {
        add_from(cascade, level);
        level = NULL;
    }
    add_styles(cascade, document, map_get(&document->styles_by_id, word_value(place->properties, "w:rStyle")), &none);
    add_styles(cascade, document, paragraph_style(document, place->paragraph), &level);
    add_styles(cascade, document, table_style_of(place), &none);
    add_from(cascade, xml_at(document->styles, is_run ? "w:docDefaults/w:rPrDefault" : "w:docDefaults/w:pPrDefault"));
}

/* Whether it says what holds where nothing is said. */
static bool is_neutral(const XmlNode *property) {
    static const char *const usual[][2] = {
        {"w:vertAlign", "baseline"}, {"w:u", "none"},          {"w:highlight", "none"}, {"w:color", "auto"},
        {"w:jc", "left start"},      {"w:w", "100"},           {"w:effect", "none"},    {"w:em", "none"},
        {"w:type", "nextPage"},      {"w:vAlign", "top"},      {"w:gridSpan", "1"},     {"w:bdr", "none nil"},
        {"w:gridBefore", "0"},       {"w:gridAfter", "0"},     {"w:position", "0"},     {"w:kern", "0"},
        {"w:spacing", "0"},          {"w14:ligatures", "none"}};
    const char *value = text_or(xml_get(property, "w:val"), xml_get(property, "w14:val"));
    for (size_t index = 0; index < COUNT(usual); index++)
        if (xml_is(property, usual[index][0]))
            return text_in(value, usual[index][1]);
    if (xml_is_any(property, LOOK_SWITCHES))
        return !word_is_on(property);
    if (xml_is(property, "w:widowControl"))
        return word_is_on(property);
    if (xml_is(property, "w:shd"))
        return text_in(value, "clear nil") && text_in(text_or(xml_get(property, "w:fill"), "auto"), "auto");
    if (xml_is(property, "w:cols"))
        return xml_integer(property, "w:num", 1) == 1;
    if (xml_is_any(property, "w:tblW w:tblInd"))
        return xml_number(property, "w:w", 0) == 0;
    EACH_CHILD (border, property)
        if (!text_in(xml_get(border, "w:val"), "nil none"))
            return false;
    return xml_is(property, "w:pBdr");
}

/* Indents, spacing and fonts are inherited attribute by attribute. Each pair says one thing in two ways. */
typedef const char *const Facet[2];

static Facet indents[] = {{"w:left", "w:start"},          {"w:right", "w:end"},
                          {"w:hanging", "w:firstLine"},   {"w:leftChars", "w:startChars"},
                          {"w:rightChars", "w:endChars"}, {"w:hangingChars", "w:firstLineChars"}};
static Facet spacings[] = {{"w:before", NULL},
                           {"w:after", NULL},
                           {"w:line", NULL},
                           {"w:lineRule", NULL},
                           {"w:beforeLines", NULL},
                           {"w:afterLines", NULL},
                           {"w:beforeAutospacing", NULL},
                           {"w:afterAutospacing", NULL}};
static Facet fonts[] = {
    {"w:asciiTheme", "w:ascii"}, {"w:hAnsiTheme", "w:hAnsi"}, {"w:eastAsiaTheme", "w:eastAsia"}, {"w:cstheme", "w:cs"}};

/* 0 where it says what goes without saying. */
static uint64_t hash_facet(const Cascade *cascade, Facet facet) {
    for (size_t index = 0; index < cascade->count; index++) {
        const char *name = xml_get(cascade->nodes[index], facet[0]) || !facet[1] ? facet[0] : facet[1],
                   *value = xml_get(cascade->nodes[index], name);
        if (!value)
            continue;
        uint64_t hash = look_hash_value(name, value);
        if (hash == look_hash_value(name, text_equal(name, "w:line") ? "240" : "0") || text_equal(value, "auto"))
            return 0;
        return hash + text_starts(name, "w:hanging");
    }
    return 0;
}

static bool facets_differ(const Cascade *old, const Cascade *now, Facet *facets, size_t count) {
    for (size_t index = 0; index < count; index++)
        if (hash_facet(old, facets[index]) != hash_facet(now, facets[index]))
            return true;
    return false;
}

/* `own` is the wearer's own property, whose ids are those of its document. */
static uint64_t hash_outcome(const Cascade *cascade, const XmlNode *own, const LookIds *own_ids, const LookIds *ids,
                             Showing showing) {
    if (!cascade->count || is_neutral(cascade->nodes[0]))
        return 0;
    return look_hash_property(cascade->nodes[0] == own ? own_ids : ids, cascade->nodes[0], showing);
}

static bool is_in_same_list(const Wearer *old, const Wearer *now) {
    const XmlNode *stated = xml_child(old->properties, "w:numPr");
    ListPlace place = numbering_place(now->looks->numbering, now->paragraph);
    /* With none of its own, it would be in the list of the style. */
    if (!stated) {
        const Document *document = now->looks->numbering->document;
        const XmlNode *style = paragraph_style(document, now->paragraph);
        const char *id = xml_get(style_property(document, style, "w:pPr/w:numPr/w:numId"), "w:val");
        if (!numbering_definition(now->looks->numbering, id) || !place.definition)
            return !numbering_definition(now->looks->numbering, id) && !place.definition;
        return text_equal(id, place.list) &&
               place.level == xml_integer(style_property(document, style, "w:pPr/w:numPr/w:ilvl"), "w:val", 0);
    }
    const char *id = word_value(stated, "w:numId");
    if (!numbering_definition(old->looks->numbering, id) || !place.definition)
        return id && !numbering_definition(old->looks->numbering, id) && !place.definition;
    return text_equal(id, now->looks->lists ? map_get(now->looks->lists, place.list) : place.list) &&
           place.level == xml_integer(xml_child(stated, "w:ilvl"), "w:val", 0);
}

static bool has_tabs(const Wearer *wearer) {
    EACH_BELOW (tab, wearer->paragraph, "w:tab")
        if (xml_is(tab->parent, "w:r"))
            return true;
    return !wearer->paragraph ||
           paragraph_property(wearer->looks->numbering->document, wearer->paragraph, "w:pPr/w:numPr");
}

/* A table's style may say something for only some of its cells, and a style's own base is not looked into. */
static bool is_in_doubt(const Wearer *now, const XmlNode *stated) {
    if (!now->paragraph && (xml_ancestor(stated, "w:styles") || xml_ancestor(stated, "w:style")))
        return xml_ancestor(stated, "w:style") && xml_child(xml_ancestor(stated, "w:style"), "w:basedOn");
    EACH_NAMED (condition, table_style_of(now), "w:tblStylePr")
        if (xml_find(condition, stated->name))
            return true;
    return !now->paragraph && xml_find(table_style_of(now), stated->name);
}

bool looks_differ_in(const Wearer *old, const Wearer *now, const char *name, Showing showing) {
    const XmlNode *one = xml_child(old->properties, name), *other = xml_child(now->properties, name),
                  *stated = one ? one : other;
    if (look_hash_property(old->looks, one, showing) == look_hash_property(now->looks, other, showing))
        return false;
    if (xml_is(stated, "w:numPr") && now->paragraph)
        return !is_in_same_list(old, now);
    /* A cell with no width of its own has that of its columns. */
    if ((xml_is(stated, "w:tcW") && !(one && other)) || (xml_is(stated, "w:tabs") && !has_tabs(now)))
        return false;
    /* Emphasis that is stated is meant, and outlasts a change of style. */
    if ((xml_is_any(stated, "w:b w:i") && !now->is_number && word_is_on(one) != word_is_on(other)) ||
        (!(one && other) && is_in_doubt(now, stated)))
        return true;
    Cascade before, after;
    before.group = after.group = stated->parent->name;
    before.name = after.name = name;
    cascade_open(&before, now, old->properties);
    cascade_open(&after, now, now->properties);
    if (xml_is(stated, "w:ind"))
        return facets_differ(&before, &after, indents, COUNT(indents));
    if (xml_is(stated, "w:spacing") && xml_is(stated->parent, "w:pPr"))
        return facets_differ(&before, &after, spacings, COUNT(spacings));
    if (xml_is(stated, "w:rFonts"))
        return facets_differ(&before, &after, fonts, showing == SHOWS_ALL ? COUNT(fonts) : 2);
    return hash_outcome(&before, one, old->looks, now->looks, showing) !=
           hash_outcome(&after, other, now->looks, now->looks, showing);
}

static bool has_ids(const XmlNode *properties) {
    EACH_CHILD (property, properties)
        if (xml_is_any(property, "w:pStyle w:rStyle w:tblStyle w:numPr"))
            return true;
    return false;
}

bool looks_are_alike(const Wearer *old, const Wearer *now, Showing showing) {
    if (xml_equal(old->properties, now->properties) && !has_ids(old->properties))
        return true;
    EACH_CHILD (property, old->properties)
        if (looks_differ_in(old, now, property->name, showing))
            return false;
    EACH_CHILD (property, now->properties)
        if (!xml_child(old->properties, property->name) && looks_differ_in(old, now, property->name, showing))
            return false;
    return true;
}

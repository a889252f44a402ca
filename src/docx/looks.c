/* Formats reduced to what they show. */
#include "docx/looks.h"

#include "base/unicode.h"

#define UNSEEN                                                                                             \
    "w:lang w:noProof w:webHidden w:cnfStyle w:divId w:ins w:del w:moveFrom w:moveTo w:cellIns w:cellDel " \
    "w:cellMerge w:headerReference w:footerReference w:printerSettings w:paperSrc w:nsid w:tmpl w:rsid w:sectPr"
/* Off unless they are stated. */
#define SWITCHES                                                                                                    \
    "w:b w:i w:bCs w:iCs w:caps w:smallCaps w:strike w:dstrike w:outline w:shadow w:emboss w:imprint w:vanish "     \
    "w:rtl w:cs w:specVanish w:keepNext w:keepLines w:pageBreakBefore w:suppressLineNumbers w:suppressAutoHyphens " \
    "w:bidi w:contextualSpacing w:mirrorIndents w:cantSplit w:tblHeader w:noWrap w:hideMark w:titlePg w:isLgl "     \
    "w:rtlGutter w:formProt w:bidiVisual"
#define OF_OTHER_SCRIPTS "w:bCs w:iCs w:szCs w:eastAsianLayout"
#define SEEN_ON_SPACE "w:u w:strike w:dstrike w:highlight w:shd w:bdr w:vanish"

Showing showing_of(Slice text) {
    enum { FIRST_RIGHT_TO_LEFT = 0x590, FIRST_PUNCTUATION = 0x2010, LAST_SYMBOL = 0x2BFF };
    if (!slice_trim(text).size)
        return SHOWS_SPACE;
    for (size_t at = 0; at < text.size; at++) {
        Slice rest = slice_from(text, at);
        int32_t character = (uint8_t)text.data[at] < 0xD6 ? 0 : utf8_next(&rest);
        if (character >= FIRST_RIGHT_TO_LEFT && (character < FIRST_PUNCTUATION || character > LAST_SYMBOL))
            return SHOWS_ALL;
    }
    return SHOWS_LATIN;
}

static uint64_t hash_caseless(const char *text, size_t size, uint64_t hash) {
    for (size_t at = 0; at < size; at++)
        hash = (hash ^ (uint8_t)to_lower(text[at])) * UINT64_C(0x100000001B3);
    return hash_bytes((Slice){0}, hash);
}

/* "FF0000" is "ff0000", "true" is "1", "720.0" is "720" and "start" is "left". */
static uint64_t hash_value(const char *value, uint64_t seed) {
    static const char *const plain[] = {"1", "1", "0", "0", "left", "right"};
    int synonym = is_letter(*value) ? text_index(value, "true on false off start end") : -1;
    value = synonym < 0 ? value : plain[synonym];
    size_t size = strlen(value);
    return hash_caseless(value, size > 2 && !strcmp(value + size - 2, ".0") ? size - 2 : size, seed);
}

static uint64_t hash_name(const char *name) {
    if (xml_names_equal(name, "w:start"))
        name = "w:left";
    else if (xml_names_equal(name, "w:end"))
        name = "w:right";
    return hash_bytes(slice_of(name), 0);
}

static uint64_t hash_style(const LookIds *looks, const XmlNode *reference) {
    const char *id = xml_get(reference, "w:val");
    const XmlNode *style = id && *id ? map_get(&looks->document->styles_by_id, id) : NULL;
    if (!style || xml_boolean(style, "w:default", false))
        return 0;
    return hash_value(text_or(word_value(style, "w:name"), id), hash_name(reference->name));
}

static uint64_t hash_list(const LookIds *looks, const XmlNode *reference) {
    const char *id = text_or(xml_get(reference, "w:val"), "0"), *known = looks->lists ? map_get(looks->lists, id) : id;
    return hash_value(text_or(known, id), known || text_equal(id, "0") ? 1 : 2);
}

static bool is_unseen_attribute(const XmlNode *node, const XmlAttribute *item, Showing showing) {
    if (item->name[0] != 'w' || item->name[1] != ':')
        return !text_starts(item->name, "w14:") || text_in(item->name, "w14:paraId w14:textId");
    if (xml_is(node, "w:rFonts"))
        return showing == SHOWS_ALL ? xml_names_equal(item->name, "w:hint")
                                    : !text_in(item->name, "w:ascii w:hAnsi w:asciiTheme w:hAnsiTheme");
    if (xml_names_equal(item->name, "w:val"))
        return text_in(item->value, "1 true on") && (xml_is_any(node, SWITCHES) || xml_is(node, "w:widowControl"));
    if (xml_is(node, "w:tblLook"))
        return xml_get(node, "w:val");
    return text_starts(item->name, "w:rsid") || text_in(item->name, "w:tplc w:tentative w:code");
}

static bool is_unseen(const XmlNode *node, Showing showing) {
    if (xml_is(node->parent, "w:rPr") && showing != SHOWS_ALL &&
        (showing == SHOWS_SPACE ? !xml_is_any(node, SEEN_ON_SPACE) : xml_is_any(node, OF_OTHER_SCRIPTS)))
        return true;
    return xml_is_any(node, UNSEEN) || text_ends(node->name, "Change") ||
           (xml_is(node, "w:rPr") && xml_is(node->parent, "w:pPr")) ||
           (xml_is(node, "w:ilvl") && text_equal(xml_get(node, "w:val"), "0"));
}

static uint64_t hash_child(const LookIds *looks, const XmlNode *node, Showing showing) {
    return !node || is_unseen(node, showing) ? 0 : look_hash(looks, node, showing);
}

uint64_t look_hash(const LookIds *looks, const XmlNode *node, Showing showing) {
    if (!node)
        return 0;
    if (xml_is(node, "w:pStyle") || xml_is(node, "w:rStyle") || xml_is(node, "w:tblStyle"))
        return hash_style(looks, node);
    if (xml_is(node, "w:numId"))
        return hash_list(looks, node);
    uint64_t sum = 0;
    for (const XmlAttribute *item = node->attributes; item; item = item->next)
        if (!is_unseen_attribute(node, item, showing))
            sum += hash_value(item->value, hash_name(item->name));
    EACH_CHILD (child, node)
        sum += hash_child(looks, child, showing);
    if (!sum && (text_ends(node->name, "Pr") || xml_is_any(node, "w:rFonts w:tblPrEx")))
        return 0;
    return hash_bytes((Slice){0}, sum + hash_name(node->name));
}

static bool has_only_zeros(const XmlNode *node) {
    for (const XmlAttribute *item = node->attributes; item; item = item->next)
        if (!text_in(item->value, "0 0.0 false"))
            return false;
    return true;
}

/* Whether it says what holds where nothing is said. */
static bool is_neutral(const XmlNode *property) {
    static const char *const usual[][2] = {
        {"w:vertAlign", "baseline"}, {"w:u", "none"},      {"w:highlight", "none"},  {"w:color", "auto"},
        {"w:jc", "left start"},      {"w:w", "100"},       {"w:effect", "none"},     {"w:em", "none"},
        {"w:type", "nextPage"},      {"w:vAlign", "top"},  {"w:gridSpan", "1"},      {"w:bdr", "none nil"},
        {"w:gridBefore", "0"},       {"w:gridAfter", "0"}, {"w14:ligatures", "none"}};
    const char *value = text_or(xml_get(property, "w:val"), xml_get(property, "w14:val"));
    for (size_t index = 0; index < COUNT(usual); index++)
        if (xml_is(property, usual[index][0]))
            return text_in(value, usual[index][1]);
    if (xml_is_any(property, SWITCHES))
        return !word_is_on(property);
    if (xml_is(property, "w:widowControl"))
        return word_is_on(property);
    if (xml_is(property, "w:shd"))
        return text_in(value, "clear nil") && text_in(text_or(xml_get(property, "w:fill"), "auto"), "auto");
    if (xml_is(property, "w:pBdr")) {
        EACH_CHILD (border, property)
            if (!text_in(xml_get(border, "w:val"), "nil none"))
                return false;
        return true;
    }
    return xml_is_any(property, "w:ind w:spacing w:position w:kern") && has_only_zeros(property);
}

static const XmlNode *handed_down(const Document *document, const XmlNode *style, const char *group, const char *name) {
    enum { LONGEST_CHAIN = 32 };
    for (int step = 0; style && step < LONGEST_CHAIN; step++) {
        const XmlNode *found = xml_child(xml_child(style, group), name);
        if (found)
            return found;
        style = map_get(&document->styles_by_id, word_value(style, "w:basedOn"));
    }
    return NULL;
}

/* A table's style may say something for only some cells, and a list has indents of its own. */
static bool is_in_doubt(const Wearer *wearer, const XmlNode *property) {
    const Document *document = wearer->looks->document;
    const XmlNode *table = xml_ancestor(wearer->paragraph ? wearer->paragraph : wearer->properties, "w:tbl");
    const char *style = word_value(table, "w:tblPr/w:tblStyle");
    if (style && xml_find(map_get(&document->styles_by_id, style), property->name))
        return true;
    return xml_is(property, "w:ind") && paragraph_property(document, wearer->paragraph, "w:pPr/w:numPr");
}

/* Whether a wearer shows the same with a property as without it. `hash` is the property's. */
static bool is_redundant(const Wearer *wearer, const XmlNode *property, uint64_t hash, Showing showing) {
    const Document *document = wearer->looks->document;
    const char *group = property->parent->name, *own = word_value(wearer->properties, "w:rStyle");
    const XmlNode *inherited = NULL;
    if (wearer->paragraph) {
        const XmlNode *defaults =
            xml_at(document->styles, xml_is(property->parent, "w:rPr") ? "w:docDefaults/w:rPrDefault/w:rPr"
                                                                       : "w:docDefaults/w:pPrDefault/w:pPr");
        inherited = handed_down(document, map_get(&document->styles_by_id, own), group, property->name);
        if (!inherited)
            inherited = handed_down(document, paragraph_style(document, wearer->paragraph), group, property->name);
        if (!inherited)
            inherited = xml_child(defaults, property->name);
    } else if (xml_ancestor(property, "w:style") || !xml_is_any(property->parent, "w:trPr w:tcPr w:sectPr")) {
        return false;
    }
    /* Emphasis that is stated is meant, and outlasts a change of style. */
    if (xml_is_any(property, "w:b w:i") && word_is_on(property))
        return false;
    bool repeats = inherited ? hash_child(wearer->looks, inherited, showing) == hash : is_neutral(property);
    return repeats && !is_in_doubt(wearer, property);
}

bool looks_differ_in(const Wearer *first, const Wearer *second, const char *name, Showing showing) {
    const XmlNode *one = xml_child(first->properties, name), *other = xml_child(second->properties, name);
    uint64_t hash = hash_child(first->looks, one, showing), rival = hash_child(second->looks, other, showing);
    if (hash == rival || (hash && rival))
        return hash != rival;
    const XmlNode *stated = hash ? one : other;
    return !is_redundant(first, stated, hash + rival, showing) || !is_redundant(second, stated, hash + rival, showing);
}

bool looks_are_alike(const Wearer *first, const Wearer *second, Showing showing) {
    EACH_CHILD (property, first->properties)
        if (looks_differ_in(first, second, property->name, showing))
            return false;
    EACH_CHILD (property, second->properties)
        if (!xml_child(first->properties, property->name) && looks_differ_in(first, second, property->name, showing))
            return false;
    return true;
}

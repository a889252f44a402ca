/* One spelling for each format. */
#include "docx/looks.h"

#include "base/number.h"
#include "base/unicode.h"

#include <math.h>
#include <stdlib.h>

#define UNSEEN                                                                                             \
    "w:lang w:noProof w:webHidden w:cnfStyle w:divId w:ins w:del w:moveFrom w:moveTo w:cellIns w:cellDel " \
    "w:cellMerge w:headerReference w:footerReference w:printerSettings w:paperSrc w:nsid w:tmpl w:rsid w:sectPr"
#define OF_OTHER_SCRIPTS "w:bCs w:iCs w:szCs w:eastAsianLayout"
#define SEEN_ON_SPACE "w:u w:strike w:dstrike w:highlight w:shd w:bdr w:vanish"
#define LENGTHS "w:w w:pos w:left w:right w:start w:end w:hanging w:firstLine w:top w:bottom w:h"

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

static uint64_t mixed(uint64_t number) {
    return hash_bytes((Slice){0}, number);
}

static uint64_t hash_caseless(const char *text) {
    uint64_t hash = 0;
    for (; *text; text++)
        hash = (hash ^ (uint8_t)to_lower(*text)) * UINT64_C(0x100000001B3);
    return mixed(hash);
}

/* "FF0000" is "ff0000", "true" is "1", "720.0" is "720" and "start" is "left". */
uint64_t look_hash_value(const char *attribute, const char *value) {
    static const char *const plain[] = {"1", "1", "0", "0", "left", "right"};
    enum { TWIPS_PER_POINT = 20 };
    double number;
    if (is_letter(*value)) {
        int synonym = text_index(value, "true on false off start end");
        return hash_caseless(synonym < 0 ? value : plain[synonym]);
    }
    bool is_length = !xml_names_equal(attribute, "w:val") && text_in(attribute, LENGTHS);
    if ((!is_length && !strchr(value, '.')) || !number_parse(&number, slice_of(value)) || fabs(number) > 1e9)
        return hash_caseless(value);
    if (is_length)
        return mixed((uint64_t)llround(number / TWIPS_PER_POINT));
    char digits[UNSIGNED_DIGITS + 2] = "-";
    Slice spelled = unsigned_spell(digits + 1, (uint64_t)llabs(llround(number)));
    memmove(digits + 1, spelled.data, spelled.size);
    digits[1 + spelled.size] = 0;
    return hash_caseless(digits + (llround(number) >= 0));
}

static uint64_t hash_name(const char *name) {
    if (xml_names_equal(name, "w:start"))
        name = "w:left";
    else if (xml_names_equal(name, "w:end"))
        name = "w:right";
    return hash_bytes(slice_of(name), 0);
}

static uint64_t hash_style(const LookIds *looks, const XmlNode *reference) {
    enum { LONGEST_CHAIN = 8 };
    const Map *styles = &looks->numbering->document->styles_by_id;
    const char *id = xml_get(reference, "w:val");
    const XmlNode *style = id && *id ? map_get(styles, id) : NULL;
    uint64_t sum = 0;
    if (!style || xml_boolean(style, "w:default", false))
        return 0;
    if (!xml_is(reference, "w:tblStyle"))
        return hash_caseless(text_or(word_value(style, "w:name"), id)) + hash_name(reference->name);
    if (xml_ancestor(reference, "w:style"))
        return 0;
    for (int step = 0; style && !xml_boolean(style, "w:default", false) && step < LONGEST_CHAIN; step++) {
        EACH_CHILD (child, style)
            sum += text_ends(child->name, "Pr") ? look_hash(looks, child, SHOWS_LATIN) : 0;
        style = map_get(styles, word_value(style, "w:basedOn"));
    }
    return sum;
}

static uint64_t hash_list(const LookIds *looks, const XmlNode *reference) {
    const char *id = text_or(xml_get(reference, "w:val"), "0"), *known = looks->lists ? map_get(looks->lists, id) : id;
    return hash_caseless(text_or(known, id)) + (known || text_equal(id, "0") ? 1 : 2);
}

/* Old versions of Word give the switches as the bits of a number, and new ones by name. */
static uint64_t hash_table_look(const XmlNode *node) {
    static const char *const names[] = {"w:firstRow",   "w:lastRow", "w:firstColumn",
                                        "w:lastColumn", "w:noHBand", "w:noVBand"};
    enum { FIRST_BIT = 5 };
    uint64_t stated = strtoull(text_or(xml_get(node, "w:val"), "0"), NULL, 16) >> FIRST_BIT, bits = 0;
    for (size_t index = 0; index < COUNT(names); index++)
        bits = 2 * bits + xml_boolean(node, names[index], stated >> index & 1);
    return mixed(bits);
}

static bool goes_without_saying(const XmlAttribute *item) {
    static const char *const usual[][2] = {{"w:leader", "none"},     {"w:lineRule", "auto"}, {"w:hRule", "atLeast"},
                                           {"w:orient", "portrait"}, {"w:gutter", "0"},      {"w:color", "auto"},
                                           {"w:fill", "auto"},       {"w:space", "0"},       {"w:num", "1"}};
    for (size_t index = 0; index < COUNT(usual); index++)
        if (xml_names_equal(item->name, usual[index][0]))
            return text_equal(item->value, usual[index][1]);
    return text_starts(item->name, "w:rsid") || text_in(item->name, "w:tplc w:tentative w:code");
}

static bool is_unseen_attribute(const XmlNode *node, const XmlAttribute *item, Showing showing) {
    if (item->name[0] != 'w' || item->name[1] != ':')
        return !text_starts(item->name, "w14:") || text_in(item->name, "w14:paraId w14:textId");
    if (xml_is(node, "w:rFonts"))
        return showing == SHOWS_ALL ? xml_names_equal(item->name, "w:hint")
                                    : !text_in(item->name, "w:ascii w:hAnsi w:asciiTheme w:hAnsiTheme");
    if (xml_names_equal(item->name, "w:val"))
        return text_in(item->value, "1 true on") && (xml_is_any(node, LOOK_SWITCHES) || xml_is(node, "w:widowControl"));
    return goes_without_saying(item);
}

static bool is_unseen(const XmlNode *node, Showing showing) {
    if (showing != SHOWS_ALL && xml_is(node->parent, "w:rPr")) {
        if (showing == SHOWS_HEIGHT)
            return !xml_is_any(node, "w:sz w:vanish");
        if (showing == SHOWS_SPACE ? !xml_is_any(node, SEEN_ON_SPACE) : xml_is_any(node, OF_OTHER_SCRIPTS))
            return true;
    }
    return xml_is_any(node, UNSEEN) || text_ends(node->name, "Change") ||
           (xml_is(node, "w:rPr") && xml_is(node->parent, "w:pPr")) ||
           (xml_is(node, "w:tab") && text_equal(xml_get(node, "w:val"), "num")) ||
           (xml_is(node, "w:ilvl") && text_equal(xml_get(node, "w:val"), "0"));
}

uint64_t look_hash_property(const LookIds *looks, const XmlNode *property, Showing showing) {
    return !property || is_unseen(property, showing) ? 0 : look_hash(looks, property, showing);
}

uint64_t look_hash(const LookIds *looks, const XmlNode *node, Showing showing) {
    if (!node)
        return 0;
    if (xml_is(node, "w:pStyle") || xml_is(node, "w:rStyle") || xml_is(node, "w:tblStyle"))
        return hash_style(looks, node);
    if (xml_is(node, "w:numId"))
        return hash_list(looks, node);
    if (xml_is(node, "w:tblLook"))
        return hash_table_look(node);
    /* A line that is not drawn has no width or colour. */
    if (node->attributes && text_in(xml_get(node, "w:val"), "nil none") && !xml_is(node, "w:shd"))
        return mixed(hash_name(node->name) + 1);
    uint64_t sum = 0;
    for (const XmlAttribute *item = node->attributes; item; item = item->next)
        if (!is_unseen_attribute(node, item, showing))
            sum += mixed(look_hash_value(item->name, item->value) + hash_name(item->name));
    EACH_CHILD (child, node)
        sum += look_hash_property(looks, child, showing);
    if (!sum && (text_ends(node->name, "Pr") || xml_is_any(node, "w:rFonts w:tblPrEx w:tabs")))
        return 0;
    return mixed(sum + hash_name(node->name));
}

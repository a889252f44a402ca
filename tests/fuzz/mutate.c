/* Changes to XML and JSON that keep them well formed. */
#include "base/file.h"
#include "base/unicode.h"
#include "fuzz/fuzz.h"
#include "opc/xml.h"

#include <stdlib.h>

enum { MOST_GROWTH = 64, DEEPEST_MADE_UP = 4, NUMBERS_AMONG_EDGES = 26 };

/* Values at the edges of what the formats hold. */
static const char edges[] =
    "|0|1|-1|2|3|9|63|255|256|16384|16385|65536|1048576|1048577|2147483647|2147483648|-2147483649|4294967295|"
    "9223372036854775807|-9223372036854775808|1e308|-1e308|1e-320|0.5|NaN|INF|true|false|A1|B2|A1:B3|C3:A1|A:A|1:1|"
    "A:XFD|XFD1048576|A1:XFD1048576|B2:B1048576|Plan!A1|Other!A1:B2|Sales[Amount]|#REF!|rId1|rId2|rId3|rId4|/|../..|"
    "100%|-5%|1e30cm|0pt|#FFFFFF|accent1|2026-02-30|{{a}}|{{#a}}|{{/a}}|_x000D_|é😀|<&>\"'|\n| |Plan|Other|Sales|North|"
    "Anchor|Risks";

static unsigned random_state;
static TextList values, words, names;

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t most);

void mutator_begin(unsigned state) {
    random_state = state;
}

unsigned pick(size_t count) {
    return count ? (unsigned)((size_t)rand_r(&random_state) % count) : 0;
}

static const char *any_of(const TextList *list) {
    return list->count ? list->items[pick(list->count)] : "a";
}

/* The words are those of the dictionary that scripts/fuzz makes from the source: one to a line, in quotes. */
void mutator_load_words(void) {
    Context *ctx = fixture.ctx;
    BUFFER(text, ctx);
    Slice rest = slice_of(edges), piece;
    while (slice_split(&piece, &rest, '|'))
        (void)LIST_ADD(ctx, &values, slice_copy(ctx, piece));
    file_read_path(&text, AT_FDCWD, text_or(getenv("QUIRE_FUZZ_WORDS"), ""));
    for (rest = buffer_slice(&text); slice_split(&piece, &rest, '\n') && piece.size > 2;) {
        const char *word = slice_copy(ctx, (Slice){piece.data + 1, piece.size - 2}), *colon = strchr(word, ':');
        TextList *list =
            colon && is_letter(colon[1]) && namespace_by_prefix(slice_between(word, colon)) ? &names : &words;
        (void)LIST_ADD(ctx, list, word);
    }
}

void mutate_text(Buffer *out, Context *ctx, Slice text) {
    uint8_t *room = NEW_ARRAY(ctx, uint8_t, text.size + MOST_GROWTH);
    unsigned way = pick(text.size > 24 ? 16 : 4);
    if (way < 2) {
        buffer_add(out, any_of(way || pick(2) ? &values : &words));
        return;
    }
    memcpy(room, text_or(text.data, ""), text.size);
    size_t size = LLVMFuzzerMutate(room, text.size, text.size + MOST_GROWTH);
    for (size_t index = 0; index < size; index++)
        room[index] = room[index] ? room[index] : ' ';
    utf8_add_cleaned(out, (Slice){(const char *)room, size});
}

static const char *mutated(Context *ctx, const char *text) {
    BUFFER(out, ctx);
    mutate_text(&out, ctx, slice_of(text));
    return buffer_keep(&out, ctx);
}

static XmlNode *any_element(XmlNode *root) {
    XmlNode *chosen = root;
    size_t seen = 1;
    EACH_BELOW (node, root, NULL)
        chosen = pick(++seen) ? chosen : node;
    return chosen;
}

/* Mostly one with the same prefix. */
static const char *any_name(const XmlNode *like) {
    const char *name = any_of(&names);
    for (int tries = 0; tries < 20 && strncmp(name, like->name, 2); tries++)
        name = any_of(&names);
    return name;
}

static void mutate_attribute(Context *ctx, XmlNode *node) {
    const XmlAttribute *chosen = NULL;
    size_t seen = 0;
    for (const XmlAttribute *item = node->attributes; item; item = item->next)
        chosen = text_starts(item->name, "xmlns") || pick(++seen) ? chosen : item;
    const char *word = any_of(&words);
    if (chosen && pick(8))
        xml_set(ctx, node, chosen->name, pick(5) ? mutated(ctx, chosen->value) : NULL);
    else if (!chosen && !xml_child(node, NULL) && pick(2))
        xml_set_text(ctx, node, mutated(ctx, xml_text(node)));
    else if (*node->name == 'w' || (is_letter(*word) && !strpbrk(word, ":.")))
        xml_set(ctx, node, *node->name != 'w' ? word : pick(2) ? "w:val" : any_name(node), any_of(&values));
}

static void mutate_element(Context *ctx, XmlNode *root) {
    XmlNode *node = any_element(root);
    switch (node == root ? 5 + pick(5) : pick(14)) {
    case 0:
    case 1:
        xml_remove(node);
        break;
    case 2:
        xml_insert_after(node, xml_copy(ctx, node));
        break;
    case 3:
        xml_unwrap(node);
        break;
    case 4:
        xml_append(xml_insert_before(node, xml_new(ctx, any_name(node))), node);
        break;
    case 5:
        xml_remove_children(node, NULL);
        break;
    case 6:
        xml_append(any_element(root), xml_copy(ctx, node));
        break;
    case 7:
        mutate_attribute(ctx, xml_add(ctx, node, any_name(node)));
        break;
    case 8:
        xml_rename(node, any_name(node));
        break;
    default:
        mutate_attribute(ctx, node);
    }
}

/* A call costs milliseconds, so one input tries a value in many places. */
static void replace_numbers(Context *ctx, XmlNode *root) {
    const char *value = pick(8) ? values.items[pick(NUMBERS_AMONG_EDGES)] : NULL;
    unsigned share = 1U << pick(5);
    EACH_BELOW (node, root, NULL)
        for (const XmlAttribute *item = node->attributes; item; item = item->next)
            if (is_digit(*item->value) && !pick(share))
                xml_set(ctx, node, item->name, value);
}

void mutate_xml(Buffer *out, Context *ctx, Slice xml) {
    XmlNode *root;
    if (xml_parse(&root, ctx, xml, "the input")) {
        buffer_append(out, xml);
        return;
    }
    if (!pick(4))
        replace_numbers(ctx, root);
    for (unsigned count = 1 + pick(2U << pick(5)); count; count--)
        mutate_element(ctx, root);
    xml_write(out, ctx, root->parent, false);
}

static Json *any_member(const Json *parent) {
    return cJSON_GetArrayItem(parent, (int)pick(json_count(parent)));
}

static Json *made_up(Context *ctx, const Json *schema, unsigned depth) {
    const Json *types = json_get(schema, "type"), *type = cJSON_IsArray(types) ? any_member(types) : types;
    const char *kind = type ? type->valuestring : (const char *[]){"string", "number", "boolean", "null"}[pick(4)];
    if (json_get(schema, "enum"))
        return json_copy(ctx, any_member(json_get(schema, "enum")));
    if (text_equal(kind, "string"))
        return json_new_string(ctx, mutated(ctx, any_of(&values)));
    if (text_equal(kind, "boolean"))
        return json_new_boolean(ctx, pick(2));
    if (text_in(kind, "number integer"))
        return pick(4) ? json_new_number(ctx, pick(2) ? pick(8) : strtod(values.items[pick(NUMBERS_AMONG_EDGES)], NULL))
                       : json_new_number(ctx, json_number(schema, pick(2) ? "minimum" : "maximum", 1));
    if (!text_in(kind, "array object") || depth > DEEPEST_MADE_UP)
        return json_new_null(ctx);
    Json *value = *kind == 'a' ? json_new_array(ctx) : json_new_object(ctx);
    for (unsigned count = pick(4); count; count--) {
        const Json *property = any_member(json_get(schema, "properties"));
        if (*kind == 'a')
            json_add(value, NULL, made_up(ctx, json_get(schema, "items"), depth + 1));
        else
            json_set(value, property ? property->string : any_of(&values),
                     made_up(ctx, property ? property : json_get(schema, "additionalProperties"), depth + 1));
    }
    return value;
}

void mutate_json(Json *value, Context *ctx, const Json *schema) {
    bool is_array = cJSON_IsArray(value);
    Json *member = any_member(value), *fresh = NULL;
    const Json *properties = json_get(schema, "properties"), *property = any_member(properties);
    if (!is_array && !cJSON_IsObject(value))
        return;
    if (!is_array && property && (!member || !pick(3))) {
        json_set(value, property->string, made_up(ctx, property, 0));
        return;
    }
    if (!member)
        return;
    const Json *own = is_array ? json_get(schema, "items") : json_get(properties, member->string);
    const char *key = member->string;
    unsigned way = pick(8);
    if (way > 1 && member->child) {
        mutate_json(member, ctx, own);
        return;
    }
    if (way == 1 && (is_array || !own)) {
        json_add(value, is_array ? NULL : mutated(ctx, key), json_copy(ctx, member));
        return;
    }
    if (way)
        fresh = way > 2 && cJSON_IsString(member) && !json_get(own, "enum")
                    ? json_new_string(ctx, mutated(ctx, member->valuestring))
                    : made_up(ctx, own, 0);
    json_remove(value, member);
    json_add(value, is_array ? NULL : key, fresh);
}

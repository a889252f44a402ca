/* What a fill repeats, keeps or removes before it writes any value. */
#include "base/unicode.h"
#include "text/fill.h"

const char *fill_marker(const Fill *fill, Slice text) {
    Slice name = fill_sole_name(fill, text);
    if (name.size < 2 || !strchr("#^/", *name.data))
        return NULL;
    return text_format(fill->ctx, "%c%.*s", *name.data, SLICE_ARGS(slice_trim(slice_from(name, 1))));
}

/* "No" as a form or an export has it, and FALSE as Excel shows it, in many languages. NE is a state or a direction. */
static bool says_no(Context *ctx, const char *text) {
    static const char words[] =
        "false no n ☐ nein non nei nej nee nie ne nem nu ei não nao hayır hayir tidak нет ні не "
        "όχι לא لا नहीं 否 いいえ 아니요 아니오 falsch faux falso onwaar falskt falsk usann epätosi "
        "fałsz nepravda hamis ложь";
    SCRATCH(scratch, ctx);
    Slice word = slice_trim(slice_of(text));
    return !word.size || (!slice_is(word, "NE") && text_in(unicode_fold(&scratch, word), words));
}

bool fill_is_true(Context *ctx, const Json *value) {
    if (text_equal(json_string(value, "type", NULL), "number"))
        value = json_get(value, "value");
    return cJSON_IsTrue(value) || json_first(value) || (cJSON_IsNumber(value) && value->valuedouble != 0) ||
           (cJSON_IsString(value) && !says_no(ctx, value->valuestring));
}

SectionFate fill_section_fate(Fill *fill, const char *opening) {
    const Json *value = fill_value(fill, slice_of(opening + 1));
    if (!value || *opening == '/')
        return SECTION_UNFILLED;
    fill_mark_used(fill, slice_of(opening + 1));
    bool is_true = fill_is_true(fill->ctx, value);
    if (cJSON_IsString(value) && map_get(&fill->shown, opening + 1)) {
        Slice word = slice_trim(slice_of(value->valuestring));
        is_true = word.size && !slice_in_caseless(word, "false no");
    }
    if (is_true != (*opening == '#'))
        return SECTION_GOES;
    return *opening == '#' && cJSON_IsArray(value) ? SECTION_REPEATS : SECTION_STAYS;
}

int fill_fail_unclosed(const Fill *fill, const char *opening) {
    return FAIL(fill->ctx, QUIRE_INVALID_ARGUMENT,
                "Give each of the two a paragraph of its own in one text, or a row of its own in one table or sheet.",
                "%s%s%s has no %s/%s%s", fill->opening, opening, fill->closing, fill->opening, opening + 1,
                fill->closing);
}

static const char *marker_of(const FillTree *tree, const XmlNode *node) {
    SCRATCH(scratch, tree->fill->ctx);
    if (!xml_is(node, tree->paragraph) && !xml_is(node, tree->row))
        return NULL;
    return fill_marker(tree->fill, slice_of(tree->text_of(&scratch, node)));
}

/* Puts a copy of some siblings before `place` for each item of a list. */
static int repeat(const FillTree *tree, const NodeList *nodes, XmlNode *place, const char *list, bool in_section) {
    Context *ctx = tree->fill->ctx;
    size_t number = 0;
    EACH_JSON (item, fill_value(tree->fill, slice_of(list))) {
        XmlNode *holder = xml_new(ctx, "holder");
        NEED(holder);
        EACH (node, nodes)
            xml_append(holder, xml_copy(ctx, *node));
        TRY(tree->insert(tree, place, holder, fill_renamer(tree->fill, list, ++number, in_section)));
    }
    return context_check(ctx);
}

/* What its names mean is not known until it has a value. */
static int leave_section(const FillTree *tree, const NodeList *inside) {
    EACH (node, inside) {
        SCRATCH(scratch, tree->fill->ctx);
        fill_wait_for(tree->fill, slice_of(tree->text_of(&scratch, *node)));
        TRY(replacement_spare(tree->fill->replacement, *node));
    }
    return 0;
}

/* Gives the node to go on from. */
static int expand_section(XmlNode **next, const FillTree *tree, XmlNode *opening, const char *marker) {
    Context *ctx = tree->fill->ctx;
    const char *closer = text_format(ctx, "/%s", marker + 1);
    NodeList inside = {0};
    XmlNode *closing = xml_next(opening, NULL);
    if (*marker == '/')
        return 0;
    for (; closing && !text_equal(marker_of(tree, closing), closer); closing = xml_next(closing, NULL))
        TRY(LIST_ADD(ctx, &inside, closing));
    EACH (node, &inside) {
        SCRATCH(scratch, ctx);
        TRY(fill_note_shown(tree->fill, marker, slice_of(tree->text_of(&scratch, *node))));
    }
    SectionFate fate = fill_section_fate(tree->fill, marker);
    if (!closing)
        return fate == SECTION_UNFILLED ? 0 : fill_fail_unclosed(tree->fill, marker);
    if (fate == SECTION_UNFILLED) {
        *next = xml_next(closing, NULL);
        return leave_section(tree, &inside);
    }
    if (fate == SECTION_REPEATS)
        TRY(repeat(tree, &inside, opening, marker + 1, true));
    *next = xml_next(fate == SECTION_STAYS && inside.count ? opening : closing, NULL);
    EACH (node, &inside)
        if (fate != SECTION_STAYS && (*node)->parent)
            TRY(tree->remove(tree->self, *node));
    TRY(tree->remove(tree->self, opening));
    return tree->remove(tree->self, closing);
}

static const char *list_to_repeat(const FillTree *tree, const XmlNode *node) {
    Fill *fill = tree->fill;
    SCRATCH(scratch, fill->ctx);
    if ((!xml_is(node, tree->paragraph) && !xml_is(node, tree->row)) || xml_find(node, tree->table))
        return NULL;
    const char *text = tree->text_of(&scratch, node), *list = fill_list_in(fill, slice_of(text));
    if (!list || !xml_is(node, tree->row))
        return list;
    const Json *first = json_first(fill_value(fill, slice_of(list)));
    bool has_section = strstr(text, text_format(&scratch, "%s#", fill->opening));
    return has_section || (first && !cJSON_IsObject(first)) ? NULL : list;
}

int fill_expand(const FillTree *tree, XmlNode *parent) {
    bool has_changed = false;
    for (XmlNode *node = xml_child(parent, NULL), *next; node; node = next) {
        const char *marker = marker_of(tree, node), *list = marker ? NULL : list_to_repeat(tree, node);
        next = xml_next(node, NULL);
        if (marker) {
            TRY(expand_section(&next, tree, node, marker));
        } else if (list) {
            TRY(repeat(tree, &(NodeList){&node, 1, 1}, node, list, false));
            TRY(tree->remove(tree->self, node));
        } else if (node->first) {
            TRY(fill_expand(tree, node));
        }
        tree->fill->reshaped += marker || list;
        has_changed |= marker || list;
    }
    return has_changed && tree->mend ? tree->mend(tree->self, parent) : 0;
}

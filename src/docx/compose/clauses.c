/* New paragraphs among clauses: which level they take, and whose look. */
#include "docx/core/clauses.h"
#include "docx/compose/compose.h"
#include "docx/refresh/refresh.h"

#include <stdlib.h>

enum { FARTHEST = 400, LEVELS = 9, STEP = 567, LONG_TEXT = 80, ALPHABET = 26 };

/* How a label such as "(iv)" counts. */
typedef struct Counting {
    const char *format;
    int64_t value;
} Counting;

XmlNode *live_block_beside(const XmlNode *node, bool forwards) {
    XmlNode *other = (XmlNode *)node;
    do
        other = forwards ? xml_next(other, NULL) : xml_previous(other, NULL);
    while (other && (!xml_is_any(other, BLOCK_ELEMENTS) || paragraph_is_deleted(other)));
    return other;
}

bool paragraph_is_provision(Context *scratch, const XmlNode *paragraph) {
    Slice text = slice_trim(slice_of(line_text(scratch, paragraph)));
    const char *end = text.size ? text.data + text.size - 1 : "";
    bool has_lower_word = false;
    for (size_t at = 1; at + 4 < text.size; at++)
        has_lower_word |=
            text.data[at - 1] == ' ' && text.data[at] >= 'a' && text.data[at] <= 'z' && !memchr(text.data + at, ' ', 4);
    return text.size > LONG_TEXT || (*end && strchr(".;:,", *end) && has_lower_word) || text_ends(text.data, " and") ||
           text_ends(text.data, " or");
}

static bool has_legal_label(const Numbering *numbering, ListPlace place) {
    const char *text = text_or(word_value(numbering_level(numbering, place.list, place.level), "w:lvlText"), "");
    return *text == '(' || strchr(text, '%') != strrchr(text, '%');
}

static ListPlace place_of(const Numbering *numbering, const XmlNode *block) {
    ListPlace place = xml_is(block, "w:p") ? numbering_place(numbering, block) : (ListPlace){0};
    return place_is_numbered(place) ? place : (ListPlace){0};
}

int clause_model(const XmlNode **out, DocumentEditor *editor, const Place *place) {
    SCRATCH(scratch, editor->ctx);
    Numbering numbering;
    const XmlNode *near = place->near;
    *out = NULL;
    if (!xml_is(near, "w:p"))
        return 0;
    if (!paragraph_property(editor->document, near, "w:pPr/w:numPr"))
        return field_clause_model(out, editor, place);
    TRY(clauses_numbering(&numbering, &scratch, editor->document));
    bool is_before = near == place->next;
    const XmlNode *other = live_block_beside(near, !is_before);
    ListPlace own = place_of(&numbering, near), beside = place_of(&numbering, other);
    bool is_between = own.definition && beside.definition == own.definition;
    if (!own.definition)
        return field_clause_model(out, editor, place);
    if (paragraph_is_provision(&scratch, near) || (!paragraph_heading_level(editor->document, near) && own.level))
        *out = is_between || has_legal_label(&numbering, own) ? near : NULL;
    /* After a clause's title, it is the first under that; before one, the last under the one before. */
    if (is_between && beside.level > own.level && paragraph_is_provision(&scratch, other) &&
        (!*out || !paragraph_is_provision(&scratch, near)))
        *out = other;
    return 0;
}

static const XmlNode *find_at_level(const Numbering *numbering, const XmlNode *near, const XmlNode *definition,
                                    int level, const char *format) {
    for (int forwards = 0; forwards < 2; forwards++) {
        const XmlNode *node = near;
        for (int step = 0; node && step < FARTHEST; step++, node = live_block_beside(node, forwards)) {
            ListPlace place = xml_is(node, "w:p") ? numbering_place(numbering, node) : (ListPlace){0};
            if (place.definition == definition && place.level == level && (!format || text_equal(place.format, format)))
                return node;
        }
    }
    return NULL;
}

/* Puts a paragraph that has the look of one of another level on its own. */
static void set_level(DocumentEditor *editor, const Numbering *numbering, ClausePlan *plan, const char *list,
                      int level) {
    const char *style = word_value(numbering_level(numbering, list, level), "w:pStyle");
    plan->list = text_copy(editor->ctx, list);
    plan->level = level;
    plan->style = map_get(&editor->document->styles_by_id, style) ? style : NULL;
}

int clause_plan_below(ClausePlan *out, DocumentEditor *editor, const XmlNode *item, int depth) {
    SCRATCH(scratch, editor->ctx);
    Numbering numbering;
    TRY(clauses_numbering(&numbering, &scratch, editor->document));
    ListPlace place = numbering_place(&numbering, item);
    int level = MIN(place.level + depth, LEVELS - 1);
    *out = (ClausePlan){.model = find_at_level(&numbering, item, place.definition, level, NULL)};
    if (!out->model && place.definition) {
        out->model = item;
        set_level(editor, &numbering, out, place.list, level);
    }
    return 0;
}

static int64_t roman_value(Slice letters) {
    static const int values[] = {1, 5, 10, 50};
    int64_t total = 0, greatest = 0;
    for (size_t at = letters.size; at--;) {
        const char *digit = strchr("ivxl", to_lower(letters.data[at]));
        int64_t value = digit ? values[strlen("ivxl") - strlen(digit)] : 0;
        if (!value)
            return 0;
        total += value < greatest ? -value : value;
        greatest = MAX(greatest, value);
    }
    return total;
}

/* "(i)" is a letter only after "(h)". */
static Counting counting_of(Slice label, const char *previous) {
    Slice inner = {label.data + 1, label.size - 2};
    bool is_upper = *inner.data == to_upper(*inner.data);
    char before[] = {'(', (char)(*inner.data - 1), ')', 0};
    if (is_digit(*inner.data))
        return (Counting){"decimal", strtol(inner.data, NULL, 10)};
    if (roman_value(inner) && (inner.size > 1 || (*inner.data != 'l' && !strstr(text_or(previous, ""), before))))
        return (Counting){is_upper ? "upperRoman" : "lowerRoman", roman_value(inner)};
    if (inner.size > 2 || inner.data[inner.size - 1] != *inner.data)
        return (Counting){0};
    return (Counting){is_upper ? "upperLetter" : "lowerLetter",
                      to_lower(*inner.data) - 'a' + 1 + ALPHABET * ((int64_t)inner.size - 1)};
}

static bool counts_as(const Numbering *numbering, const char *list, int level, const char *format) {
    const XmlNode *node = numbering_level(numbering, list, level);
    const char *text = text_or(word_value(node, "w:lvlText"), "");
    return text_equal(text_or(word_value(node, "w:numFmt"), "decimal"), format) && *text == '(';
}

/* A list like another, which shares its count but shows one level in brackets. */
static int add_bracketed(const char **out, DocumentEditor *editor, const Numbering *numbering, ListPlace parent,
                         Counting counting, int64_t indent) {
    Context *ctx = editor->ctx;
    XmlNode *list = xml_copy(ctx, numbering_list(numbering, parent.list));
    int level = parent.level + 1;
    xml_set(ctx, list, "w16cid:durableId", NULL);
    EACH_NAMED (override, list, "w:lvlOverride") {
        xml_remove_children(override, "w:startOverride");
        if (xml_integer(override, "w:ilvl", 0) >= level || !xml_child(override, NULL))
            xml_remove(override);
    }
    xml_build(
        ctx, list,
        "<w:lvlOverride w:ilvl='%d'><w:startOverride w:val='%ld'/><w:lvl w:ilvl='%d'><w:start w:val='1'/><w:numFmt "
        "w:val='%s'/><w:lvlText w:val='(%%%d)'/><w:lvlJc w:val='left'/><w:pPr><w:ind w:left='%ld' "
        "w:hanging='%d'/></w:pPr></w:lvl></w:lvlOverride>",
        level, counting.value, level, counting.format, level + 1, indent + STEP, STEP);
    if (level)
        xml_append(xml_child(list->last, "w:lvl"),
                   xml_copy(ctx, xml_child(numbering_level(numbering, parent.list, parent.level), "w:rPr")));
    return numbering_add_list(out, editor, list);
}

/* The clause that a new one follows: the last that was composed, or else the one before the place. */
static const XmlNode *clause_before(const Composer *composer, const XmlNode *paragraph) {
    const XmlNode *previous = xml_previous(paragraph, NULL), *near = composer->near;
    if (previous || !near)
        return previous;
    return near == composer->place.next && live_block_beside(near, false) ? live_block_beside(near, false) : near;
}

/* The nearest clause before, on a level, among the new ones and then in the document. */
static const XmlNode *sibling_at(const Composer *composer, const Numbering *numbering, const XmlNode *previous,
                                 int level) {
    const XmlNode *definition = place_of(numbering, previous).definition;
    for (int round = 0; round < 2; round++, previous = composer->near) {
        const XmlNode *node = previous;
        for (int step = 0; node && step < FARTHEST; step++, node = live_block_beside(node, false)) {
            ListPlace place = place_of(numbering, node);
            if (place.definition == definition && place.level <= level)
                return place.level == level ? node : NULL;
        }
    }
    return NULL;
}

static const char *label_of(const DocumentEditor *editor, const XmlNode *paragraph) {
    const Numbered *numbered = node_map_get(&editor->before->by_node, paragraph);
    return numbered ? numbered->path : NULL;
}

static int plan_bracketed(ClausePlan *out, Composer *composer, const Numbering *numbering, const XmlNode *previous,
                          Slice label) {
    DocumentEditor *editor = composer->editor;
    Counting counting = counting_of(label, composer->last_label ? composer->last_label : label_of(editor, previous));
    ListPlace parent = place_of(numbering, previous);
    const char *list;
    if (!counting.format)
        return 0;
    /* Beside a clause that it replaces or precedes, it is that one's like. */
    ListPlace near = composer->last_label ? (ListPlace){0} : place_of(numbering, composer->near);
    if (near.definition && previous != composer->near && previous && previous->parent == composer->near->parent &&
        counts_as(numbering, near.list, near.level, counting.format))
        out->model = composer->near;
    for (int level = parent.level; parent.definition && level >= 0 && !out->model; level--)
        if (counts_as(numbering, parent.list, level, counting.format))
            out->model = sibling_at(composer, numbering, previous, level);
    if (out->model)
        return 0;
    if (parent.definition && parent.level + 1 < LEVELS) {
        bool has_level = counts_as(numbering, parent.list, parent.level + 1, counting.format);
        out->model = find_at_level(numbering, has_level ? composer->near : NULL, parent.definition, parent.level + 1,
                                   counting.format);
        if (out->model)
            return 0;
        out->model = paragraph_heading_level(editor->document, previous) &&
                             !paragraph_is_provision(numbering->document->ctx, previous)
                         ? composer->body
                         : previous;
        /* Where clauses have indents of their own, the list's are not the ones to go by. */
        if (has_level && !xml_at(previous, "w:pPr/w:ind")) {
            set_level(editor, numbering, out, parent.list, parent.level + 1);
            return 0;
        }
        out->level = parent.level + 1;
        return add_bracketed(&out->list, editor, numbering, parent, counting,
                             clause_indent(numbering, previous) +
                                 word_twips(xml_at(previous, "w:pPr/w:ind"), "w:firstLine", 0));
    }
    Numbering wider;
    TRY(list_new_plain(&list, editor));
    TRY(clauses_numbering(&wider, numbering->document->ctx, editor->document));
    out->model = composer->body;
    return add_bracketed(&out->list, editor, &wider, (ListPlace){.list = list, .level = -1}, counting, 0);
}

/* "2.3" is a label only where the clauses beside it count so. */
static int plan_dotted(ClausePlan *out, Composer *composer, const Numbering *numbering, const XmlNode *previous,
                       Slice label) {
    const XmlNode *near = place_of(numbering, composer->near).definition ? composer->near : previous;
    const char *path = label_of(composer->editor, near);
    ListPlace place = place_of(numbering, near);
    int level = 0;
    for (size_t at = 0; at < label.size; at++)
        level += label.data[at] == '.';
    if (!path || !place.definition || level >= LEVELS ||
        labs(strtol(path, NULL, 10) - strtol(label.data, NULL, 10)) > 1)
        return 0;
    out->model = find_at_level(numbering, near, place.definition, level, "decimal");
    if (!out->model && level > place.level) {
        out->model = near;
        set_level(composer->editor, numbering, out, place.list, level);
    }
    return 0;
}

int clause_plan(ClausePlan *out, Composer *composer, const XmlNode *paragraph, Slice label) {
    SCRATCH(scratch, composer->editor->ctx);
    Numbering numbering;
    const XmlNode *previous = clause_before(composer, paragraph);
    *out = (ClausePlan){0};
    TRY(clauses_numbering(&numbering, &scratch, composer->editor->document));
    /* Where the numbers are typed, so is the new one. */
    if (xml_is(composer->near, "w:p") && !place_of(&numbering, composer->near).definition &&
        typed_label(slice_of(line_text(&scratch, composer->near))).size)
        return 0;
    if (*label.data == '(')
        TRY(plan_bracketed(out, composer, &numbering, previous, label));
    else
        TRY(plan_dotted(out, composer, &numbering, previous, label));
    if (out->model || out->list)
        composer->last_label =
            text_format(composer->editor->ctx, "%s%.*s",
                        *label.data == '(' && composer->last_label && label.size > 3 ? composer->last_label : "",
                        SLICE_ARGS(label));
    return 0;
}

static TypedItem typed_item_of(Context *scratch, DocumentEditor *editor, const XmlNode *block) {
    const char *list;
    if (!xml_is(block, "w:p") || paragraph_heading_level(editor->document, block) ||
        list_kind_of(&list, editor, block) >= 0)
        return (TypedItem){0};
    return typed_item(slice_of(line_text(scratch, block)));
}

/* The nearest typed item from a block on, short of a heading. */
static TypedItem typed_item_from(Context *scratch, DocumentEditor *editor, const XmlNode *block, bool forwards) {
    for (int step = 0; block && step < FARTHEST; step++, block = live_block_beside(block, forwards)) {
        TypedItem item = typed_item_of(scratch, editor, block);
        if (item.size || (xml_is(block, "w:p") && paragraph_heading_level(editor->document, block)))
            return item;
    }
    return (TypedItem){0};
}

/* The typed item whose own text lies between it and the new one, if `number` goes on from it. */
static const XmlNode *item_above_text(Context *scratch, const Composer *composer, int64_t number) {
    DocumentEditor *editor = composer->editor;
    const XmlNode *block = composer->near;
    const char *list;
    if (number < 2 || !block || !composer->only_adds)
        return NULL;
    if (block == composer->place.next)
        block = live_block_beside(block, false);
    for (int step = 0; block && step < FARTHEST; step++, block = live_block_beside(block, false)) {
        TypedItem item = typed_item_of(scratch, editor, block);
        if (item.size)
            return item.value + 1 == number ? block : NULL;
        if (xml_is(block, "w:p") &&
            (paragraph_heading_level(editor->document, block) || list_kind_of(&list, editor, block) == LIST_NUMBERS))
            break;
    }
    return NULL;
}

int typed_item_model(const XmlNode **out, const Composer *composer, int64_t start, int64_t count) {
    DocumentEditor *editor = composer->editor;
    SCRATCH(scratch, editor->ctx);
    const XmlNode *near = composer->near;
    bool is_before = near == composer->place.next;
    while (xml_is(near, "w:p") && !block_shows_anything(near))
        near = live_block_beside(near, is_before);
    TypedItem own = typed_item_of(&scratch, editor, near);
    *out = NULL;
    if (!own.size) {
        *out = item_above_text(&scratch, composer, start);
        return 0;
    }
    if (!composer->only_adds) {
        *out = near;
        return 0;
    }
    TypedItem other = typed_item_from(&scratch, editor, live_block_beside(near, !is_before), !is_before),
              previous = is_before ? other : own, next = is_before ? own : other;
    /* One that does not count on is of another list. */
    if (other.size && next.value <= previous.value)
        *(is_before ? &previous : &next) = (TypedItem){0};
    if ((!previous.size || start == previous.value + 1) && (!next.size || start + count <= next.value)) {
        *out = near;
        return 0;
    }
    /* Under a title in bold, a list is one of its own. */
    if (start == 1 && !is_before && word_is_on(xml_child(paragraph_look(near), "w:b")))
        return 0;
    return FAIL(editor->ctx, QUIRE_REFUSED,
                "First make them a list, with format_paragraph and list: \"number\"; or renumber the later ones, and "
                "write the number that is free. For a list of its own, give like a plain paragraph.",
                "the numbers there are typed, so a new item %" PRId64 " %s item %" PRId64
                " would put them out of order",
                start, is_before ? "before" : "after", own.value);
}

void clause_apply(Context *ctx, XmlNode *paragraph, const ClausePlan *plan) {
    if (!plan->list)
        return;
    list_set_number(ctx, paragraph, plan->list, plan->level);
    xml_remove_children(xml_child(paragraph, "w:pPr"), "w:ind w:keepNext w:tabs");
    if (plan->style)
        property_set_value(ctx, properties_of(ctx, paragraph), "w:pStyle", plan->style);
}

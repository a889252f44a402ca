#include "docx/labels.h"

#include "base/unicode.h"
#include "docx/edit/grid.h"
#include "docx/line.h"

enum { MOST_NEIGHBOURS = 30 };

#define BOXES "w:checkBox w14:checkbox"

/* Word fills an empty form field with en spaces. */
static Slice with_single_spaces(Context *ctx, Slice text) {
    BUFFER(out, ctx);
    for (bool after_space = true; text.size;) {
        size_t space = is_space(*text.data)           ? 1
                       : slice_starts(text, "\u00A0") ? 2
                       : slice_starts(text, "\u2002") ? 3
                                                      : 0;
        if (!space || !after_space)
            buffer_put(&out, space ? ' ' : *text.data);
        after_space = space;
        text = slice_from(text, MAX(space, 1));
    }
    return slice_keep(ctx, buffer_slice(&out));
}

const char *label_clean(Context *ctx, Slice text, bool keeps_end) {
    text = with_single_spaces(ctx, text);
    while (text.size && strchr(" :*_\xFF", text.data[text.size - 1]))
        text.size--;
    while (text.size && strchr(" ,;.\xFF", *text.data))
        text = slice_from(text, 1);
    const char *barrier = text.size ? memrchr(text.data, '\xFF', text.size) : NULL;
    text = barrier ? slice_between(barrier + 1, text.data + text.size) : text;
    return text.size ? slice_copy(ctx, (keeps_end ? utf8_tail : utf8_head)(text, LONGEST_LABEL)) : NULL;
}

/* The words of a cell or a paragraph that has a blank are that blank's. */
static const char *free_words(Context *ctx, const XmlNode *node) {
    const char *text = xml_find(node, "w:ffData") || xml_find(node, "w14:checkbox") || xml_find(node, "w:showingPlcHdr")
                           ? ""
                           : line_text(ctx, node);
    return strstr(text, "___") ? NULL : label_clean(ctx, slice_of(text), false);
}

const char *label_to_the_left(Context *ctx, const XmlNode *cell) {
    return free_words(ctx, xml_previous(cell, "w:tc"));
}

static const XmlNode *cell_above(const XmlNode *cell) {
    size_t column =
               (size_t)MIN(MAX(xml_integer(xml_at(cell->parent, "w:trPr/w:gridBefore"), "w:val", 0), 0), MOST_COLUMNS),
           start;
    const XmlNode *row = xml_previous(cell->parent, "w:tr");
    for (const XmlNode *other = cell; (other = xml_previous(other, "w:tc"));)
        column += cell_span(other);
    return row ? grid_cell(&start, row, column) : NULL;
}

const char *label_around(Context *ctx, const XmlNode *node) {
    const XmlNode *cell = xml_ancestor(node, "w:tc"), *block = node;
    if (!cell)
        return NULL;
    while (block->parent != cell)
        block = block->parent;
    const char *label = free_words(ctx, xml_previous(block, "w:p"));
    label = label ? label : label_to_the_left(ctx, cell);
    return label ? label : free_words(ctx, cell_above(cell));
}

/* As far as the next field or control in the paragraph. */
static const char *words_beside(Context *ctx, const XmlNode *node, bool follows) {
    const char *text = "";
    const XmlNode *child = node;
    while (child && !xml_is(child->parent, "w:p"))
        child = child->parent;
    for (int step = 0; step < MOST_NEIGHBOURS && (child = (follows ? xml_next : xml_previous)(child, NULL)) &&
                       !xml_is_any(child, "w:sdt w:fldSimple") && !xml_child(child, "w:fldChar");
         step++)
        text = follows ? text_format(ctx, "%s%s", text, line_text(ctx, child))
                       : text_format(ctx, "%s%s", line_text(ctx, child), text);
    return label_clean(ctx, slice_of(text), !follows);
}

const char *label_before(Context *ctx, const XmlNode *node) {
    const char *label = words_beside(ctx, node, false);
    return label ? label : label_around(ctx, node);
}

typedef struct Boxes {
    const XmlNode *first, *last;
} Boxes;

static Boxes boxes_below(const XmlNode *top) {
    Boxes boxes = {0};
    EACH_BELOW (node, top, NULL)
        if (xml_is_any(node, BOXES))
            boxes = (Boxes){boxes.first ? boxes.first : node, node};
    return boxes;
}

/* "Yes ☐ No ☐" ends in a box, and "☐ Yes ☐ No" in words. */
static bool ends_in_box(Context *ctx, const XmlNode *paragraph) {
    const XmlNode *end = boxes_below(paragraph).last;
    if (xml_is(end, "w:checkBox"))
        while (end && !text_equal(xml_get(end, "w:fldCharType"), "end"))
            end = xml_find_next(end, paragraph, "w:fldChar");
    return !words_beside(ctx, end, true);
}

static const char *words_to_the_right(Context *ctx, const XmlNode *node) {
    return free_words(ctx, xml_next(xml_ancestor(node, "w:tc"), "w:tc"));
}

const char *label_of_box(Context *ctx, const XmlNode *first, const XmlNode *last) {
    const char *before = words_beside(ctx, first, false), *after = words_beside(ctx, last, true);
    if (before || after)
        return before && ends_in_box(ctx, xml_ancestor(first, "w:p")) ? before : after;
    Boxes row = boxes_below(xml_ancestor(first, "w:tr"));
    bool follows = words_to_the_right(ctx, row.last) &&
                   (row.first != row.last || !label_to_the_left(ctx, xml_ancestor(first, "w:tc")));
    return follows ? words_to_the_right(ctx, first) : label_around(ctx, first);
}

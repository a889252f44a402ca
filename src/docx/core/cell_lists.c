#include "docx/core/cell_lists.h"

#include "docx/core/clauses.h"

/* Each paragraph's label as it is counted now, by its node, up to `last`. */
static int count_labels(Map *out, Context *scratch, const Document *document, const XmlNode *last) {
    Numbering numbering;
    const XmlNode *root = last;
    TRY(clauses_numbering(&numbering, scratch, document));
    while (root->parent && !xml_is_any(root, "w:body w:footnote w:endnote w:comment"))
        root = root->parent;
    EACH_PARAGRAPH (paragraph, root) {
        ListLabel label = {0};
        if (!paragraph_is_deleted(paragraph) &&
            xml_ancestor(paragraph, "mc:Fallback") == xml_ancestor(last, "mc:Fallback"))
            TRY(numbering_next(&label, &numbering, scratch, paragraph));
        if (label.text)
            TRY(node_map_put(scratch, out, paragraph, slice_copy(scratch, slice_trim(slice_of(label.text)))));
        if (paragraph == last)
            break;
    }
    return 0;
}

/* How much of a text is a number in the format of one that is shown. */
static size_t number_size(const char *text, const char *format) {
    enum { LONGEST_DIGITS = 3 };
    size_t digits = strspn(text, "0123456789");
    if (text_equal(format, "lowerRoman"))
        return strspn(text, "ivxl");
    if (text_equal(format, "upperRoman"))
        return strspn(text, "IVXL");
    if (text_ends(format, "Letter"))
        return is_letter(*text) && (*text == to_upper(*text)) == text_equal(format, "upperLetter");
    return digits <= LONGEST_DIGITS ? digits : 0;
}

/* The size of the label at the start of a line, if it is `shown` or another of that level, and words follow. */
static size_t label_size(const Numbering *numbering, ListPlace place, const char *shown, const char *line) {
    const char *pattern = text_or(word_value(numbering_level(numbering, place.list, place.level), "w:lvlText"), "");
    const char *at = line;
    if (!text_is_empty(shown) && text_starts(line, shown) && is_space(line[strlen(shown)])) {
        at += strlen(shown);
    } else if (!place_is_numbered(place)) {
        return text_equal(place.format, "bullet") ? typed_bullet(slice_of(line)) : 0;
    } else if (!pattern[strspn(pattern, "%0123456789 ")]) {
        return 0; /* A bare number is more likely an amount. */
    }
    for (bool is_open = at == line; is_open && pattern[strspn(pattern, " ")]; pattern++) {
        size_t size = *at == *pattern;
        if (*pattern == '%' && is_digit(pattern[1])) {
            const XmlNode *level = numbering_level(numbering, place.list, *++pattern - '1');
            size = number_size(at, text_or(word_value(level, "w:numFmt"), "decimal"));
        }
        if (!size)
            return 0;
        at += size;
    }
    return is_space(*at) && slice_trim(slice_of(at)).size ? (size_t)(at - line) : 0;
}

static bool has_words(Context *ctx, const XmlNode *paragraph, const char *text) {
    return slice_equal(slice_trim(slice_of(line_text(ctx, paragraph))), slice_trim(slice_of(text)));
}

/* Of several lists that could have its label, a line goes to that of its own words, then to that of its label. */
static void read_line(CellLine *out, const char **text, Context *ctx, const Numbering *numbering, const Map *labels,
                      const NodeList *old) {
    const char *line = *text + strspn(*text, " ");
    int best = -1;
    EACH (paragraph, old)
        if (has_words(ctx, *paragraph, line))
            return;
    EACH (paragraph, old) {
        ListPlace place = numbering_place(numbering, *paragraph);
        const char *shown = node_map_get(labels, *paragraph);
        size_t size = place.definition ? label_size(numbering, place, shown, line) : 0;
        if (!size)
            continue;
        Slice label = slice_trim((Slice){line, size});
        bool has_label = slice_is(label, text_or(shown, "")), is_same = has_words(ctx, *paragraph, line + size);
        if (2 * is_same + has_label <= best)
            continue;
        best = 2 * is_same + has_label;
        *out = (CellLine){.label = slice_copy(ctx, label), .model = *paragraph, .is_as_read = is_same && has_label};
        *text = slice_copy(ctx, slice_trim(slice_of(line + size)));
    }
}

/* Among lines with labels, one that has none is no item, unless an old paragraph has just its words. */
static const XmlNode *plain_model(Context *ctx, const Numbering *numbering, const NodeList *old, const char *text) {
    EACH (paragraph, old)
        if (*text && has_words(ctx, *paragraph, text))
            return xml_copy(ctx, *paragraph);
    EACH (paragraph, old)
        if (!numbering_place(numbering, *paragraph).definition && !has_words(ctx, *paragraph, ""))
            return xml_copy(ctx, *paragraph);
    XmlNode *plain = xml_copy(ctx, old->items[0]);
    property_put(properties_of(ctx, plain), xml_build(ctx, NULL, "<w:numPr><w:numId w:val='0'/></w:numPr>"));
    return plain;
}

int cell_lines_read(CellLine **out, TextList *texts, DocumentEditor *editor, const NodeList *old) {
    Context *ctx = editor->ctx;
    bool has_list = false, has_labels = false;
    NEED(*out = NEW_ARRAY(ctx, CellLine, texts->count));
    EACH (paragraph, old)
        has_list |= paragraph_property(editor->document, *paragraph, "w:pPr/w:numPr") != NULL;
    if (!has_list)
        return 0;
    SCRATCH(scratch, ctx);
    Numbering numbering;
    Map labels = {0};
    TRY(clauses_numbering(&numbering, &scratch, editor->document));
    TRY(count_labels(&labels, &scratch, editor->document, old->items[old->count - 1]));
    for (size_t index = 0; index < texts->count; index++) {
        read_line(&(*out)[index], &texts->items[index], ctx, &numbering, &labels, old);
        has_labels |= (*out)[index].label != NULL;
    }
    for (size_t index = 0; has_labels && index < texts->count; index++) {
        CellLine *line = &(*out)[index];
        line->model = line->model ? xml_copy(ctx, line->model) : plain_model(ctx, &numbering, old, texts->items[index]);
    }
    return context_check(ctx);
}

static bool is_same_place(ListPlace a, ListPlace b) {
    return a.definition == b.definition && (!a.definition || (a.level == b.level && text_equal(a.list, b.list)));
}

int cell_lines_finish(DocumentEditor *editor, const CellLine *lines, size_t count) {
    Context *ctx = editor->ctx;
    if (!lines->model)
        return 0;
    SCRATCH(scratch, ctx);
    Numbering numbering;
    Map labels = {0};
    TRY(context_check(ctx));
    TRY(clauses_numbering(&numbering, &scratch, editor->document));
    for (const CellLine *line = lines; line < lines + count; line++)
        if (!is_same_place(numbering_place(&numbering, line->written), numbering_place(&numbering, line->model)))
            format_become(editor, properties_of(ctx, line->written),
                          properties_copy(ctx, xml_child(line->model, "w:pPr")));
    TRY(count_labels(&labels, &scratch, editor->document, lines[count - 1].written));
    for (const CellLine *line = lines; line < lines + count; line++) {
        const char *shown = node_map_get(&labels, line->written);
        if (line->label && !line->is_as_read && place_is_numbered(numbering_place(&numbering, line->model)) &&
            !text_equal(shown, line->label))
            return FAIL(ctx, QUIRE_REFUSED,
                        "Give the items without their numbers, or with those that the list counts. format_paragraph "
                        "restarts a list, or ends it.",
                        "\"%s %s\" goes into a list that counts it as %s", line->label,
                        text_brief(ctx, line_text(ctx, line->written), 60), text_or(shown, "nothing"));
    }
    return 0;
}

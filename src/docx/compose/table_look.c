/* A new table takes the paragraph styles and direct formats that most cells of a table near it have. */
#include "docx/compose/compose.h"

enum { MOST_ROWS = 40, MOST_LEAD_ROWS = 5, MOST_STYLES = 16, FARTHEST_TABLE = 20, BODY_LEVEL = 9 };

/* What a cell has, or else its first paragraph, or the words of that. */
typedef enum Owner { OF_CELL, OF_PARAGRAPH, OF_WORDS } Owner;

/* The cells of a kind of row. */
typedef struct Sample {
    NodeList cells;
    const NodeList *fills, *borders; /* Those that tell these two, if not all. */
} Sample;

static bool shows_border(const XmlNode *borders) {
    EACH_CHILD (side, borders)
        if (!text_in(xml_get(side, "w:val"), "nil none"))
            return true;
    return false;
}

static bool shows_fill(const XmlNode *shading) {
    return xml_get(shading, "w:fill") && !slice_in_caseless(slice_of(xml_get(shading, "w:fill")), "auto ffffff");
}

/* Not a box around a note, nor one with no lines that only sets out a letterhead or signatures. */
static bool holds_data(const Document *document, const XmlNode *table) {
    const XmlNode *first = xml_child(table, "w:tr"), *second = xml_next(first, "w:tr"),
                  *borders = xml_at(table, "w:tblPr/w:tblBorders"),
                  *style = map_get(&document->styles_by_id, text_or(word_value(table, "w:tblPr/w:tblStyle"), " "));
    if (xml_count(second, "w:tc") < 2 || xml_at(first, "w:trPr/w:del"))
        return false;
    size_t marked = 0;
    EACH_NAMED (cell, first, "w:tc")
        marked += shows_border(xml_at(cell, "w:tcPr/w:tcBorders")) || shows_fill(xml_at(cell, "w:tcPr/w:shd"));
    if (2 * marked > xml_count(first, "w:tc") || shows_border(borders))
        return true;
    return !borders && (shows_border(style_property(document, style, "w:tblPr/w:tblBorders")) ||
                        style_property(document, style, "w:tblStylePr"));
}

const XmlNode *table_model_near(const Document *document, const XmlNode *block) {
    for (int forwards = 0; block && forwards < 2; forwards++) {
        const XmlNode *node = block;
        for (int step = 0; node && step < FARTHEST_TABLE;
             step++, node = (forwards ? xml_next : xml_previous)(node, "w:tbl"))
            if (xml_is(node, "w:tbl") && holds_data(document, node))
                return node;
    }
    return NULL;
}

static const XmlNode *properties_in(const XmlNode *cell, Owner owner) {
    const XmlNode *paragraph = xml_child(cell, "w:p");
    if (owner == OF_CELL)
        return xml_child(cell, "w:tcPr");
    return owner == OF_PARAGRAPH ? xml_child(paragraph, "w:pPr") : paragraph_look(paragraph);
}

static bool are_alike(const XmlNode *one, const XmlNode *other) {
    return one && other ? xml_equal(one, other) : one == other;
}

/* Whether more than half of the cells agree on a property, if only in lacking it. Empty ones have no say on words. */
static bool find_usual(const XmlNode **out, const NodeList *cells, Owner owner, const char *path) {
    size_t lead = 0, votes = 0, voters = 0;
    *out = NULL;
    for (int round = 0; round < 2; round++) {
        EACH (cell, cells) {
            if (owner == OF_WORDS && !xml_find(*cell, "w:t"))
                continue;
            const XmlNode *own = xml_at(properties_in(*cell, owner), path);
            if (round) {
                votes += are_alike(own, *out);
                voters++;
                continue;
            }
            *out = lead ? *out : own;
            lead = are_alike(own, *out) ? lead + 1 : lead - 1;
        }
    }
    *out = 2 * votes > voters ? *out : NULL;
    return 2 * votes > voters;
}

static const XmlNode *usual(const NodeList *cells, Owner owner, const char *path) {
    const XmlNode *found;
    find_usual(&found, cells, owner, path);
    return found;
}

static void add_usual(XmlNode *properties, Context *ctx, const NodeList *cells, Owner owner, const char *names) {
    for (Slice rest = slice_of(names), name; slice_split(&name, &rest, ' ');)
        property_put(properties, xml_copy(ctx, usual(cells, owner, slice_copy(ctx, name))));
}

/* That of a cell's first paragraph, unless it would make a heading or an item of a list. */
static const XmlNode *style_in(const Document *document, const XmlNode *cell) {
    const XmlNode *style = map_get(&document->styles_by_id, text_or(word_value(cell, "w:p/w:pPr/w:pStyle"), " "));
    bool is_listed = xml_integer(style_property(document, style, "w:pPr/w:numPr/w:numId"), "w:val", 0),
         is_heading =
             xml_integer(style_property(document, style, "w:pPr/w:outlineLvl"), "w:val", BODY_LEVEL) < BODY_LEVEL;
    return is_listed || is_heading ? NULL : style;
}

static bool colours_words(const Document *document, const XmlNode *style) {
    const char *colour = xml_get(style_property(document, style, "w:rPr/w:color"), "w:val");
    return colour && !text_in(colour, "auto 000000");
}

/* The commonest, if most cells with words have a style. Where columns differ, one that centres its words or sets them
 * right suits only some, so it gives way to another that a fifth of the cells have. */
static const XmlNode *usual_style(const Document *document, const NodeList *cells) {
    struct Vote {
        const XmlNode *style;
        size_t count;
    } votes[MOST_STYLES] = {0}, commonest = {0}, flush = {0};
    size_t voters = 0, styled = 0;
    EACH (cell, cells) {
        if (!xml_find(*cell, "w:t"))
            continue;
        const XmlNode *style = style_in(document, *cell);
        size_t index = 0;
        voters++;
        while (index < MOST_STYLES && votes[index].style && votes[index].style != style)
            index++;
        if (!style || index == MOST_STYLES)
            continue;
        styled++;
        votes[index] = (struct Vote){style, votes[index].count + 1};
        if (votes[index].count > commonest.count)
            commonest = votes[index];
        if (votes[index].count > flush.count &&
            !text_in(xml_get(style_property(document, style, "w:pPr/w:jc"), "w:val"), "center right end"))
            flush = votes[index];
    }
    if (2 * styled <= voters)
        return NULL;
    return 5 * flush.count >= voters ? flush.style : commonest.style;
}

/* The w:pStyle of a cell that has the style. Its copies share its strings, which outlast the pattern. */
static const XmlNode *naming_of(const Document *document, const NodeList *cells, const XmlNode *style) {
    EACH (cell, cells)
        if (style_in(document, *cell) == style)
            return xml_at(*cell, "w:p/w:pPr/w:pStyle");
    return NULL;
}

static bool is_styled_bold(const Document *document, const XmlNode *row) {
    EACH_NAMED (cell, row, "w:tc")
        if (!word_is_on(style_property(document, style_in(document, cell), "w:rPr/w:b")))
            return false;
    return xml_count(row, "w:tc") > 1;
}

static bool has_empty_cell(const XmlNode *row) {
    EACH_NAMED (cell, row, "w:tc")
        if (!xml_find(cell, "w:t"))
            return true;
    return false;
}

/* The first row, unless a few half-empty ones lead in to a row whose style is bold. */
static const XmlNode *header_row(const Document *document, const XmlNode *table) {
    const XmlNode *first = xml_child(table, "w:tr"), *row = first;
    for (int lead = 0; lead <= MOST_LEAD_ROWS && xml_next(row, "w:tr"); lead++, row = xml_next(row, "w:tr")) {
        if (is_styled_bold(document, row))
            return row;
        if (!has_empty_cell(row))
            break;
    }
    return first;
}

/* A w:tc with what a row's cells are to have: in its w:tcPr, in its paragraph's w:pPr, and in the w:rPr of a run. */
static XmlNode *pattern_of(Context *ctx, const Document *document, const Sample *sample, bool takes_size) {
    XmlNode *cell = xml_build(ctx, NULL, "<w:tc><w:tcPr/><w:p><w:pPr/><w:r><w:rPr/></w:r></w:p></w:tc>"),
            *own = xml_child(cell, "w:tcPr"), *paragraph = xml_at(cell, "w:p/w:pPr"),
            *words = xml_at(cell, "w:p/w:r/w:rPr");
    const NodeList *cells = &sample->cells, *fills = sample->fills ? sample->fills : cells;
    for (Slice rest = slice_of("w:top w:left w:start w:bottom w:right w:end"), side; slice_split(&side, &rest, ' ');) {
        const XmlNode *border = usual(sample->borders ? sample->borders : cells, OF_CELL,
                                      text_format(ctx, "w:tcBorders/%.*s", SLICE_ARGS(side)));
        if (border)
            xml_append(property_ensure(ctx, own, "w:tcBorders"), xml_copy(ctx, border));
    }
    add_usual(own, ctx, cells, OF_CELL, "w:tcMar w:vAlign");
    add_usual(paragraph, ctx, cells, OF_PARAGRAPH, "w:spacing w:ind");
    add_usual(words, ctx, cells, OF_WORDS,
              takes_size ? "w:rFonts w:b w:bCs w:caps w:sz w:szCs" : "w:rFonts w:b w:bCs w:caps");
    /* Light words would be lost without the fill that they stand on. */
    const XmlNode *fill, *style = usual_style(document, cells);
    bool has_one_fill = find_usual(&fill, fills, OF_CELL, "w:shd");
    if (style && (has_one_fill || !colours_words(document, style)))
        property_put(paragraph, xml_copy(ctx, naming_of(document, cells, style)));
    if (!has_one_fill)
        return cell;
    property_put(own, xml_copy(ctx, fill));
    add_usual(paragraph, ctx, fills, OF_PARAGRAPH, "w:shd");
    add_usual(words, ctx, fills, OF_WORDS, "w:color w:shd");
    return cell;
}

/* What the new content says for itself stays, such as the typeface of code and the colour of a link. */
static void add_missing(Context *ctx, XmlNode *properties, const XmlNode *pattern) {
    EACH_CHILD (property, pattern)
        if (!xml_child(properties, property->name) &&
            !(xml_child(properties, "w:rStyle") && xml_is_any(property, "w:rFonts w:color")))
            property_put(properties, xml_copy(ctx, property));
    properties_prune(properties);
}

static void dress_row(Context *ctx, XmlNode *row, const XmlNode *pattern) {
    const XmlNode *words = xml_at(pattern, "w:p/w:r/w:rPr");
    EACH_NAMED (cell, row, "w:tc") {
        XmlNode *paragraph = xml_child(cell, "w:p");
        add_missing(ctx, properties_of(ctx, cell), xml_child(pattern, "w:tcPr"));
        if (xml_child(words, NULL)) {
            add_missing(ctx, property_ensure(ctx, properties_of(ctx, paragraph), "w:rPr"), words);
            EACH_BELOW (run, paragraph, "w:r")
                add_missing(ctx, properties_of(ctx, run), words);
        }
        add_missing(ctx, properties_of(ctx, paragraph), xml_at(pattern, "w:p/w:pPr"));
    }
}

static int add_cells(NodeList *out, Context *ctx, const XmlNode *row) {
    EACH_NAMED (cell, row, "w:tc")
        TRY(LIST_ADD(ctx, out, cell));
    return 0;
}

int table_dress_like(DocumentEditor *editor, XmlNode *table, const XmlNode *model, bool takes_size) {
    Context *ctx = editor->ctx;
    SCRATCH(scratch, ctx);
    Sample head = {0}, body = {0};
    NodeList bands[2] = {0}, foot = {0};
    size_t count = 0;
    const XmlNode *last = NULL;
    for (const XmlNode *row = header_row(editor->document, model); row; row = xml_next(row, "w:tr")) {
        bool is_head = !last || (!count && word_is_on(xml_at(row, "w:trPr/w:tblHeader")) && xml_next(row, "w:tr"));
        last = row;
        if (count < MOST_ROWS)
            TRY(add_cells(is_head ? &head.cells : &body.cells, &scratch, row));
        if (!is_head && count < MOST_ROWS)
            TRY(add_cells(&bands[count++ % 2], &scratch, row));
    }
    TRY(add_cells(&foot, &scratch, last));
    /* With fewer rows, a band could not be told from a total. */
    bool is_banded = count > 3;
    XmlNode *heading = pattern_of(&scratch, editor->document, &head, takes_size), *patterns[2][2];
    for (int band = 0; band < 2; band++)
        for (int is_last = 0; is_last < 2; is_last++)
            patterns[band][is_last] =
                pattern_of(&scratch, editor->document,
                           &(Sample){body.cells, is_banded ? &bands[band] : NULL, is_last ? &foot : NULL}, takes_size);
    const XmlNode *side = usual(&head.cells, OF_PARAGRAPH, "w:jc");
    if (text_equal(xml_get(side, "w:val"), "center") && !are_alike(side, usual(&body.cells, OF_PARAGRAPH, "w:jc")))
        property_put(xml_at(heading, "w:p/w:pPr"), xml_copy(&scratch, side));
    EACH_CHILD (property, xml_child(model, "w:tblPr"))
        if (xml_is_any(property, "w:tblBorders w:shd w:tblCellSpacing") ||
            (takes_size && xml_is(property, "w:tblCellMar")))
            property_put(properties_of(ctx, table), xml_copy(ctx, property));
    size_t number = 0;
    EACH_NAMED (row, table, "w:tr")
        dress_row(ctx, row,
                  xml_at(row, "w:trPr/w:tblHeader") ? heading : patterns[number++ % 2][!xml_next(row, "w:tr")]);
    return context_check(&scratch);
}

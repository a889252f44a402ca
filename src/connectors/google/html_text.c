/* The text of an HTML body. What a reader sees apart stays apart, so that 12 and 5 never read as 125. */
#include "base/number.h"
#include "base/unicode.h"
#include "connectors/google/google.h"

#include <libxml/HTMLparser.h>

/* Tags that are never closed nest without end. libxml2 stops silently at 2,048. */
enum { DEEPEST = 2000, MOST_COLUMNS = 64 };

static const char BLOCKS[] = "address article aside blockquote caption center dd details div dl dt fieldset figcaption "
                             "figure footer form h1 h2 h3 h4 h5 h6 header hr legend li main nav ol option p pre "
                             "section summary table textarea tr ul";

typedef struct HtmlTable {
    size_t row, column;
    size_t free_from[MOST_COLUMNS]; /* The first row that no cell from above reaches into. */
} HtmlTable;

/* What the elements around a node say of it. */
typedef struct Place {
    Context *ctx;
    Buffer *out;
    HtmlTable *grid;
    int64_t *number; /* Of the next item, in a numbered list. */
    unsigned depth;
    bool keeps_spaces;
} Place;

static const char *attribute(const xmlNode *node, const char *name) {
    const xmlAttr *found = xmlHasProp(node, (const xmlChar *)name);
    return found && found->children ? text_or((const char *)found->children->content, "") : "";
}

static Slice style_of(const xmlNode *node, const char *property) {
    Slice found = slice_of(""), name;
    for (Slice rest = slice_of(attribute(node, "style")), rule; slice_split(&rule, &rest, ';');)
        if (slice_split(&name, &rule, ':') && slice_is_caseless(slice_trim(name), property))
            found = slice_trim(rule);
    return found;
}

static bool ends_in_space(const Buffer *out) {
    return !out->size || is_space(out->data[out->size - 1]);
}

static void drop_last_space(Buffer *out) {
    out->size -= out->size && out->data[out->size - 1] == ' ';
}

/* A block in a table's cell, which mail programs write for every cell, leaves the row on one line. */
static void start_line(Buffer *out) {
    drop_last_space(out);
    if (!ends_in_space(out))
        buffer_put(out, '\n');
}

static void add_words(const Place *place, const char *text) {
    for (Slice rest = slice_of(text); rest.size;) {
        char first = *rest.data;
        int32_t character = utf8_next(&rest);
        if (character >= 0x80 && character < 0xA0) /* In HTML, &#128; is the euro and &#150; a dash. */
            (void)charset_decode(place->out, place->ctx, (Slice){&(char){(char)character}, 1}, "");
        else if (place->keeps_spaces || !is_space(first))
            utf8_add(place->out, character);
        else if (!ends_in_space(place->out))
            buffer_put(place->out, ' ');
    }
}

static void add_space(Buffer *out) {
    if (!ends_in_space(out))
        buffer_put(out, ' ');
}

static int add_nodes(Place place, xmlNode *node);

/* A cell that spans columns or rows keeps the others under their headings. */
static int add_cell(Place place, xmlNode *cell) {
    Buffer *out = place.out;
    HtmlTable *grid = place.grid;
    for (; grid->column < MOST_COLUMNS && grid->free_from[grid->column] > grid->row; grid->column++)
        buffer_put(out, '\t');
    size_t start = out->size;
    int64_t columns = integer_or(attribute(cell, "colspan"), 1), rows = integer_or(attribute(cell, "rowspan"), 1);
    TRY(add_nodes(place, cell->children));
    bool is_last = !xmlNextElementSibling(cell);
    while (!is_last && out->size > start && is_space(out->data[out->size - 1]))
        out->size--;
    for (int64_t index = 0; !index || index < MIN(columns, (int64_t)MOST_COLUMNS); index++, grid->column++) {
        if (grid->column < MOST_COLUMNS && rows > 1)
            grid->free_from[grid->column] = grid->row + (size_t)rows;
        if (!is_last)
            buffer_put(out, '\t');
    }
    return 0;
}

/* A number that the reader does not see would mislead. */
static bool is_decimal(const xmlNode *list) {
    const char *type = attribute(list, "type");
    return (!*type || text_equal(type, "1")) && !xmlHasProp(list, (const xmlChar *)"reversed") &&
           !strcasestr(attribute(list, "style"), "list-style");
}

static int add_content(Place place, xmlNode *node, const char *name) {
    Buffer *out = place.out;
    size_t start = out->size;
    int64_t number = integer_or(attribute(node, "start"), 1);
    if (text_in(name, "td th"))
        return add_cell(place, node);
    if (text_equal(name, "table"))
        NEED(place.grid = NEW(place.ctx, HtmlTable));
    if (text_equal(name, "tr")) {
        place.grid->row++;
        place.grid->column = 0;
    }
    if (text_in(name, "ol ul"))
        place.number = text_equal(name, "ol") && is_decimal(node) ? &number : NULL;
    if (text_equal(name, "li") && place.number) {
        *place.number = integer_or(attribute(node, "value"), *place.number) % INT32_MAX;
        buffer_format(out, "%" PRId64 ". ", (*place.number)++);
    }
    if (text_equal(name, "img"))
        add_words(&place, attribute(node, "alt"));
    TRY(add_nodes(place, node->children));
    const char *link = text_equal(name, "a") ? attribute(node, "href") : "";
    if (text_starts(link, "http") &&
        !slice_is(slice_trim(slice_from(buffer_slice(out), MIN(start, out->size))), link)) {
        add_space(out);
        buffer_format(out, "<%s>", link);
    }
    return 0;
}

static int add_element(Place place, xmlNode *node, const char *name) {
    Buffer *out = place.out;
    Slice display = style_of(node, "display");
    bool is_cell = text_in(name, "td th");
    /* Hidden text may show on another screen, so it is kept, on a line of its own. */
    bool is_block = text_in(name, BLOCKS) || (!is_cell && display.size && !slice_starts_caseless(display, "inline"));
    bool is_box = text_in(name, "img button input select") || slice_starts_caseless(display, "inline-");
    bool is_struck = text_in(name, "s strike del") || (!is_cell && !text_in(name, "table tbody tr") &&
                                                       strcasestr(attribute(node, "style"), "line-through"));
    bool is_shifted = text_in(name, "sup sub");
    place.keeps_spaces |= text_in(name, "pre textarea") || slice_starts_caseless(style_of(node, "white-space"), "pre");
    if (is_block)
        start_line(out);
    if (is_box)
        add_space(out);
    /* Else 10<sup>6</sup> would read as 106, and a price that is struck out as part of the next. */
    const char *mark = is_struck ? "~~" : "";
    buffer_format(out, is_shifted ? "<%s>" : "%s", is_shifted ? name : mark);
    TRY(add_content(place, node, name));
    buffer_format(out, is_shifted ? "</%s>" : "%s", is_shifted ? name : mark);
    bool ends_row = text_equal(name, "tr") && out->size && out->data[out->size - 1] == '\t';
    if (text_equal(name, "br") || ends_row) {
        drop_last_space(out);
        buffer_put(out, '\n');
    } else if (is_block)
        start_line(out);
    else if (is_box && !is_cell)
        add_space(out);
    return 0;
}

/* libxml2 leaves text in a head that is not closed, so only what holds none is passed over. */
static int add_nodes(Place place, xmlNode *node) {
    if (++place.depth > DEEPEST)
        return FAIL(place.ctx, QUIRE_UNSUPPORTED_FORMAT, "The user can read it in Gmail.",
                    "the message's HTML is nested more than %d deep", DEEPEST);
    for (; node; node = node->next) {
        const char *name = (const char *)node->name;
        if (node->type == XML_TEXT_NODE && node->content)
            add_words(&place, (const char *)node->content);
        if (node->type == XML_ELEMENT_NODE && !text_in(name, "title style script template xml"))
            TRY(add_element(place, node, name));
    }
    return 0;
}

/* What browsers know and libxml2 does not: </br> breaks the line, and Outlook's <![if ...]> is no text. */
static void add_mended(Buffer *out, Slice html) {
    while (html.size) {
        size_t taken = 1;
        bool is_condition = slice_starts_caseless(html, "<![if ") || slice_starts_caseless(html, "<![endif]>");
        if (is_condition) {
            const char *end = memchr(html.data, '>', html.size);
            taken = end ? (size_t)(end - html.data) + 1 : html.size;
        } else if (slice_starts_caseless(html, "</br>")) {
            buffer_put(out, '<');
            taken = strlen("</");
        } else
            buffer_put(out, *html.data);
        html = slice_from(html, taken);
    }
}

int html_text(Buffer *out, Context *ctx, Slice html) {
    BUFFER(mended, ctx);
    add_mended(&mended, html);
    if (!slice_trim(buffer_slice(&mended)).size)
        return 0;
    htmlDocPtr page = htmlReadMemory(mended.data, (int)mended.size, NULL, "UTF-8",
                                     HTML_PARSE_NONET | HTML_PARSE_IGNORE_ENC | HTML_PARSE_NOERROR |
                                         HTML_PARSE_NOWARNING | XML_PARSE_HUGE);
    NEED(page);
    int status = add_nodes((Place){.ctx = ctx, .out = out, .grid = &(HtmlTable){0}}, page->children);
    xmlFreeDoc(page);
    return status;
}

/* Markdown as slides. A # heading or a rule starts one, and what follows is sorted into its parts. */
#include "base/markdown.h"
#include "base/map.h"
#include "pptx/edit/content.h"

#include <cmark-gfm-core-extensions.h>

/* More are too narrow to read. */
enum { MOST_COLUMNS = 4 };

typedef struct Outline {
    Context *ctx;
    MarkdownDeck *deck;
    Json *slides, *sequels;
    int64_t objects;     /* How many have been read. */
    Json *head;          /* The slide that the latest heading or rule began. */
    Json *slide;         /* That, or its latest sequel. */
    Json *target;        /* The slide, or its latest column. */
    size_t leading;      /* How many of the target's paragraphs came before its latest object. */
    const char *heading; /* The latest ## that began a column. */
    int64_t number;      /* Of the list's item that is being read. */
    int title_level;     /* Headings down to this level start slides. */
    Paragraphs lines;    /* Those of the source, with the schemes and numbers of lettered items. */
} Outline;

typedef LIST(cmark_node *) References;

/* An HTML tag is passed on as it is, since some of them are marks. */
static void add_literal(Buffer *out, const char *text, bool is_tag) {
    for (; text && *text; text++) {
        buffer_add(out, strchr("*~`[]", *text) || (*text == '<' && !is_tag) ? "\\" : "");
        buffer_put(out, *text);
    }
}

/* Writes inline content with the marks that a paragraph takes. */
static void add_inline(Buffer *out, Context *ctx, cmark_node *node) {
    cmark_node_type type = cmark_node_get_type(node);
    const char *mark = type == CMARK_NODE_STRONG            ? "**"
                       : type == CMARK_NODE_EMPH            ? "*"
                       : markdown_is(node, "strikethrough") ? "~~"
                                                            : "",
               *literal = cmark_node_get_literal(node);
    if (type == CMARK_NODE_SOFTBREAK || type == CMARK_NODE_LINEBREAK ||
        (type == CMARK_NODE_HTML_INLINE && text_starts(literal, "<br")))
        buffer_put(out, type == CMARK_NODE_SOFTBREAK ? ' ' : '\v');
    else if (type == CMARK_NODE_CODE && !strchr(literal, '`'))
        buffer_format(out, "`%s`", literal);
    else if (type == CMARK_NODE_FOOTNOTE_REFERENCE)
        buffer_format(out, "<sup>%s</sup>", text_or(literal, ""));
    else
        add_literal(out, literal, type == CMARK_NODE_HTML_INLINE);
    buffer_add(out, type == CMARK_NODE_LINK ? "[" : mark);
    EACH_MARKDOWN (child, type == CMARK_NODE_IMAGE ? NULL : node)
        add_inline(out, ctx, child);
    buffer_add(out, type == CMARK_NODE_LINK ? "](" : mark);
    for (const char *url = type == CMARK_NODE_LINK ? cmark_node_get_url(node) : ""; *url; url++)
        buffer_append(out, *url == ')' ? slice_of("%29") : *url == '(' ? slice_of("%28") : (Slice){url, 1});
    buffer_add(out, type == CMARK_NODE_LINK ? ")" : "");
}

static const char *inline_text(Context *ctx, cmark_node *node) {
    BUFFER(text, ctx);
    add_inline(&text, ctx, node);
    return slice_copy(ctx, slice_trim(buffer_slice(&text)));
}

static void start_slide(Outline *outline) {
    outline->head = outline->slide = outline->target = json_add_object(outline->ctx, outline->slides, NULL);
}

static bool is_object(const Json *member) {
    return text_in(member->string, "table chart image diagram");
}

static bool has_object(const Json *part) {
    EACH_JSON (member, part)
        if (is_object(member))
            return true;
    return false;
}

static Json *open_column(Outline *outline) {
    Json *columns = json_array_at(outline->ctx, outline->slide, "columns");
    return outline->target = json_add_object(outline->ctx, columns, NULL);
}

static void move(Json *to, const char *key, Json *from, Json *item) {
    if (!item)
        return;
    json_remove(from, item);
    json_add(to, key, item);
}

/* A heading, or a short line that ends with a colon, names the object that follows it. */
static bool is_label(const Json *paragraph) {
    enum { LONGEST_LABEL = 60 };
    const char *text = json_string(paragraph, "text", "");
    size_t size = strlen(text);
    return size && size <= LONGEST_LABEL && !json_get(paragraph, "level") && !json_get(paragraph, "literal") &&
           (json_get(paragraph, "bold") || text[size - 1] == ':');
}

/* Makes a column of the first `count` paragraphs, and opens one for the object after them. `heading` goes over
 * whichever is first. */
static void open_after(Outline *outline, Json *paragraphs, size_t count, const char *heading) {
    Context *ctx = outline->ctx;
    json_add_string(ctx, open_column(outline), "heading", heading);
    for (; count; count--) {
        Json *paragraph = json_first(paragraphs);
        if (count == 1 && is_label(paragraph) && (!heading || json_get(outline->target, "text"))) {
            json_remove(paragraphs, paragraph);
            json_add_string(ctx, json_first(outline->target) ? open_column(outline) : outline->target, "heading",
                            json_string(paragraph, "text", ""));
            return;
        }
        move(json_array_at(ctx, outline->target, "text"), NULL, paragraphs, paragraph);
    }
    if (json_get(outline->target, "text"))
        open_column(outline);
}

/* Lays the target's leading text and its objects out as columns, in the order in which they were written. Gives the
 * paragraphs that came after them. */
static Json *unfold(Outline *outline) {
    Json *part = outline->target, *paragraphs = json_get(part, "text"), *heading = json_get(part, "heading");
    if (part != outline->slide)
        json_remove(json_get(outline->slide, "columns"), part);
    if (!cJSON_IsArray(paragraphs))
        paragraphs = NULL;
    open_after(outline, paragraphs, MIN(outline->leading, json_count(paragraphs)), json_string(part, "heading", NULL));
    for (Json *member = json_first(part), *next; member; member = next) {
        next = member->next;
        if (is_object(member))
            move(has_object(outline->target) ? open_column(outline) : outline->target, member->string, part, member);
        else if (member == paragraphs || member == heading)
            json_remove(part, member);
    }
    return paragraphs;
}

/* An estimate, for the smallest type in the column beside an object. */
static size_t narrow_lines(const Json *paragraph) {
    enum { BYTES_A_LINE = 36 };
    size_t count = 0;
    for (Slice line, rest = slice_of(json_string(paragraph, "text", "")); slice_split(&line, &rest, '\v');)
        count += 1 + line.size / BYTES_A_LINE;
    return count;
}

/* A heading, or a line that is bold throughout. */
static bool reads_as_heading(const Json *paragraph) {
    const char *text = json_string(paragraph, "text", ""),
               *end = text_starts(text, "**") ? strstr(text + 2, "**") : NULL;
    return json_get(paragraph, "bold") || text_equal(end, "**");
}

/* The first of the paragraphs that introduce the coming object: a short one that is no item of a list, and the
 * headings over it. NULL if there is none. */
static Json *introduction(const Json *paragraphs, size_t skipped, bool follows_object) {
    enum { MOST_LINES = 8 };
    Json *first = NULL;
    size_t index = 0;
    /* The line after an object is its caption unless it is a label, and a slide with no object keeps some text. */
    const Json *next = cJSON_GetArrayItem(paragraphs, (int)skipped);
    skipped += !(follows_object && is_label(next));
    EACH_JSON (paragraph, paragraphs) {
        bool is_heading = reads_as_heading(paragraph), is_last = !paragraph->next;
        if (index++ < skipped || json_get(paragraph, "level") || json_get(paragraph, "literal") ||
            narrow_lines(paragraph) > MOST_LINES || !(is_heading || is_last))
            first = NULL;
        else if (!first)
            first = (Json *)paragraph;
    }
    return first;
}

static bool may_continue(const Outline *outline) {
    return json_boolean(outline->head, "continue", true);
}

static void start_sequel(Outline *outline) {
    Context *ctx = outline->ctx;
    Json *sequels = json_array_at(ctx, outline->sequels, text_format(ctx, "%zu", json_count(outline->slides) - 1));
    outline->slide = outline->target = json_add_object(ctx, sequels, NULL);
}

/* A part shows its text in one piece and one object of each kind, so a second of a kind, or one that text parts from
 * the last, makes columns. */
static bool needs_column(const Outline *outline, const char *key) {
    return json_get(outline->target, key) ||
           (has_object(outline->target) && json_count(json_get(outline->target, "text")) > outline->leading);
}

/* Whether the target's paragraphs from `first` up to `end` are more than a label for the object after them. */
static bool fill_column(const Outline *outline, size_t first, size_t end) {
    const Json *paragraph = cJSON_GetArrayItem(json_get(outline->target, "text"), (int)first);
    return end > first + is_label(paragraph);
}

/* Whether one more object would make too many columns. */
static bool is_full(const Outline *outline, const char *key) {
    if (!needs_column(outline, key))
        return false;
    size_t others = json_count(json_get(outline->slide, "columns")) - (outline->target != outline->slide),
           texts = fill_column(outline, 0, outline->leading) +
                   fill_column(outline, outline->leading, json_count(json_get(outline->target, "text"))),
           objects = 1;
    EACH_JSON (member, outline->target)
        objects += is_object(member);
    return others + texts + objects > MOST_COLUMNS;
}

/* Objects stand on the first of the slides over which their text continues. So one that follows more text than fits
 * beside it begins a sequel, or it would come before what was written ahead of it. So does one that is crowded out.
 * Gives whether it did. */
static bool go_on_in_sequel(Outline *outline, bool is_crowded) {
    enum { LINES_BESIDE = 24 };
    Context *ctx = outline->ctx;
    Json *paragraphs = json_get(outline->target, "text");
    size_t skipped = has_object(outline->target) ? outline->leading : 0, index = 0, lines = 0;
    if (!may_continue(outline))
        return false;
    if (!cJSON_IsArray(paragraphs))
        paragraphs = NULL;
    EACH_JSON (paragraph, paragraphs)
        lines += index++ < skipped ? 0 : narrow_lines(paragraph);
    if (lines <= LINES_BESIDE && !is_crowded)
        return false;
    const char *heading = outline->target == outline->slide ? NULL : json_string(outline->target, "heading", NULL);
    Json *first = introduction(paragraphs, skipped, has_object(outline->target));
    start_sequel(outline);
    /* A label named its own object alone. */
    if (heading && text_equal(heading, outline->heading))
        json_add_string(ctx, open_column(outline), "heading", heading);
    for (Json *paragraph = first, *next; paragraph; paragraph = next) {
        next = paragraph->next;
        move(json_array_at(ctx, outline->target, "text"), NULL, paragraphs, paragraph);
    }
    return true;
}

static void note_forerunners(Outline *outline) {
    Json *paragraphs = json_get(outline->target, "text");
    size_t skipped = has_object(outline->target) ? outline->leading : 0, index = 0;
    EACH_JSON (paragraph, cJSON_IsArray(paragraphs) ? paragraphs : NULL)
        if (index++ >= skipped && cJSON_IsObject(paragraph))
            (void)LIST_ADD(outline->ctx, &outline->deck->forerunners,
                           (Forerunner){(Json *)paragraph, outline->objects});
}

/* Where a table, a chart or a picture goes. */
static Json *room_for(Outline *outline, const char *key) {
    bool is_crowded = false;
    outline->objects++;
    EACH (object, &outline->deck->crowded)
        is_crowded |= *object == outline->objects;
    if (!go_on_in_sequel(outline, is_crowded || is_full(outline, key)) && !is_crowded)
        note_forerunners(outline);
    if (needs_column(outline, key)) {
        Json *between = unfold(outline);
        open_after(outline, between, json_count(between), NULL);
    }
    outline->leading = json_count(json_get(outline->target, "text"));
    return outline->target;
}

static Json *add_paragraph(Outline *outline, const char *text) {
    Json *paragraph = json_add_object(outline->ctx, json_array_at(outline->ctx, outline->target, "text"), NULL);
    json_add_string(outline->ctx, paragraph, "text", text);
    json_add_boolean(outline->ctx, paragraph, "bullet", false);
    return paragraph;
}

static void add_pictures(Outline *outline, cmark_node *node) {
    if (cmark_node_get_type(node) == CMARK_NODE_IMAGE) {
        Json *image = json_add_object(outline->ctx, room_for(outline, "image"), "image");
        json_add_string(outline->ctx, image, "path", cmark_node_get_url(node));
        json_add_string(outline->ctx, image, "alt", markdown_plain_text(outline->ctx, node));
    }
    EACH_MARKDOWN (child, node)
        add_pictures(outline, child);
}

static void add_cell(Context *ctx, Json *cells, cmark_node *node, size_t row, size_t column) {
    MarkdownSpan span = markdown_span(node, row, column);
    bool is_first = span.top == row && span.left == column;
    if (!is_first || span.height * span.width == 1) {
        json_add_string(ctx, cells, NULL, is_first ? inline_text(ctx, node) : "");
        return;
    }
    Json *cell = json_add_object(ctx, cells, NULL);
    json_add_string(ctx, cell, "text", inline_text(ctx, node));
    json_add_count(ctx, cell, "rows", span.height);
    json_add_count(ctx, cell, "columns", span.width);
}

static void add_table(Outline *outline, cmark_node *node) {
    Context *ctx = outline->ctx;
    Json *table = json_add_object(ctx, room_for(outline, "table"), "table"), *rows = json_add_array(ctx, table, "rows"),
         *align = json_add_array(ctx, table, "align");
    const uint8_t *alignments = cmark_gfm_extensions_get_table_alignments(node);
    for (size_t index = 0; index < cmark_gfm_extensions_get_table_columns(node); index++)
        json_add_string(ctx, align, NULL,
                        alignments[index] == 'r'   ? "right"
                        : alignments[index] == 'c' ? "center"
                        : alignments[index] == 'l' ? "left"
                                                   : "auto");
    size_t number = 0;
    EACH_MARKDOWN (row, node) {
        Json *cells = json_add_array(ctx, rows, NULL);
        size_t column = 0;
        EACH_MARKDOWN (cell, row)
            add_cell(ctx, cells, cell, number, column++);
        number++;
    }
}

static void add_notes(Outline *outline, Slice text) {
    const char *earlier = json_string(outline->slide, "notes", NULL);
    json_set(outline->slide, "notes",
             json_new_string(outline->ctx, text_format(outline->ctx, "%s%s%.*s", text_or(earlier, ""),
                                                       earlier ? "\n" : "", SLICE_ARGS(slice_trim(text)))));
}

/* NULL unless the node is an item of a lettered list. */
static const Paragraph *lettered_line(const Outline *outline, cmark_node *node) {
    size_t index = (size_t)cmark_node_get_start_line(node) - 1;
    if (cmark_node_get_type(node) != CMARK_NODE_ITEM || index >= outline->lines.count ||
        cmark_node_get_list_delim(cmark_node_parent(node)) != CMARK_PAREN_DELIM)
        return NULL;
    return outline->lines.items[index].scheme ? &outline->lines.items[index] : NULL;
}

/* An item's first block has its bullet or number, and the others stand under its words. */
static void place_in_list(Outline *outline, Json *paragraph, cmark_node *node, int depth) {
    Context *ctx = outline->ctx;
    if (!paragraph || !depth)
        return;
    json_add_integer(ctx, paragraph, "level", MIN(depth, TEXT_LEVELS) - 1);
    while (!cmark_node_previous(node) && cmark_node_get_type(cmark_node_parent(node)) == CMARK_NODE_BLOCK_QUOTE)
        node = cmark_node_parent(node);
    if (cmark_node_previous(node)) {
        (void)LIST_ADD(ctx, &outline->deck->further, paragraph);
        return;
    }
    cmark_node *item = cmark_node_parent(node);
    bool is_numbered = cmark_node_get_list_type(cmark_node_parent(item)) == CMARK_ORDERED_LIST;
    json_add_integer(ctx, paragraph, "number", MIN(outline->number, 30000));
    json_set(paragraph, "bullet", is_numbered ? json_new_string(ctx, "number") : json_new_boolean(ctx, true));
    const Paragraph *lettered = lettered_line(outline, item);
    if (lettered)
        (void)LIST_ADD(ctx, &outline->deck->lettered, (LetteredItem){paragraph, lettered->scheme});
}

/* A block marked chart, table or numbers holds that part as JSON, and one marked slide any of a slide's arguments. */
static int add_code(Outline *outline, cmark_node *node, int depth) {
    Context *ctx = outline->ctx;
    const char *kind = cmark_node_get_fence_info(node);
    Slice code = slice_of(cmark_node_get_literal(node));
    Json *value;
    if (text_equal(kind, "notes")) {
        add_notes(outline, code);
    } else if (text_in(kind, "chart table diagram numbers slide")) {
        TRY(json_parse(&value, ctx, code,
                       text_format(ctx, "the %s block on line %d", kind, cmark_node_get_start_line(node))));
        EACH_JSON (member, text_equal(kind, "slide") && cJSON_IsObject(value) ? value : NULL)
            json_set(text_in(member->string, CONTINUED_ARGUMENTS " section like") ? outline->head : outline->slide,
                     member->string, json_copy(ctx, member));
        if (!text_equal(kind, "slide"))
            json_set(text_equal(kind, "numbers") ? outline->slide : room_for(outline, kind), kind, value);
    } else {
        char *lines = (char *)slice_copy(ctx, (Slice){code.data, code.size - (code.size > 0)});
        for (char *at = lines; (at = strchr(at, '\n'));)
            *at = '\v';
        Json *paragraph = add_paragraph(outline, lines);
        json_add_flag(ctx, paragraph, "literal", true);
        json_add_string(ctx, paragraph, "font", "Courier New");
        json_add_number(ctx, paragraph, "font_size", 16);
        (void)LIST_ADD(ctx, &outline->deck->small_type, (SmallType){paragraph, 1});
        place_in_list(outline, paragraph, node, depth);
    }
    return 0;
}

static void add_text(Outline *outline, cmark_node *node, int depth) {
    Context *ctx = outline->ctx;
    cmark_node *item = cmark_node_parent(node);
    const char *text = inline_text(ctx, node);
    if (!depth && text_starts(text, "Notes: ")) {
        add_notes(outline, slice_from(slice_of(markdown_plain_text(ctx, node)), strlen("Notes:")));
        return;
    }
    if (markdown_is(item, "tasklist") && !cmark_node_previous(node))
        text = text_format(ctx, "%s %s", cmark_gfm_extensions_get_tasklist_item_checked(item) ? "☑" : "☐", text);
    Json *paragraph = *text ? add_paragraph(outline, text) : NULL;
    json_add_flag(ctx, paragraph, "bold", cmark_node_get_heading_level(node));
    json_add_flag(ctx, paragraph, "italic", cmark_node_get_type(item) == CMARK_NODE_BLOCK_QUOTE);
    place_in_list(outline, paragraph, node, depth);
    add_pictures(outline, node);
}

static bool ends_slide(const Outline *outline, cmark_node *node) {
    int level = cmark_node_get_heading_level(node);
    return !node || cmark_node_get_type(node) == CMARK_NODE_THEMATIC_BREAK ||
           cmark_node_get_type(node) == CMARK_NODE_FOOTNOTE_DEFINITION || (level && level <= outline->title_level);
}

static int add_block(Outline *outline, cmark_node *node, int depth);

static int add_children(Outline *outline, cmark_node *node, int depth) {
    bool is_list = cmark_node_get_type(node) == CMARK_NODE_LIST;
    int64_t number = MAX(cmark_node_get_list_start(node), 1);
    EACH_MARKDOWN (child, node) {
        const Paragraph *lettered = lettered_line(outline, child);
        if (is_list)
            outline->number = lettered ? lettered->number : number++;
        TRY(add_block(outline, child, depth + is_list));
    }
    return 0;
}

static int add_block(Outline *outline, cmark_node *node, int depth) {
    cmark_node_type type = cmark_node_get_type(node);
    Slice html = slice_trim(slice_of(type == CMARK_NODE_HTML_BLOCK ? cmark_node_get_literal(node) : ""));
    if (type == CMARK_NODE_CODE_BLOCK)
        return add_code(outline, node, depth);
    if (markdown_is(node, "table"))
        add_table(outline, node);
    else if (html.size >= 7 && slice_starts(html, "<!--") && slice_is(slice_from(html, html.size - 3), "-->"))
        add_notes(outline, (Slice){html.data + 4, html.size - 7});
    else if (html.size)
        json_add_flag(outline->ctx, add_paragraph(outline, slice_copy(outline->ctx, html)), "literal", true);
    else if (type == CMARK_NODE_PARAGRAPH || type == CMARK_NODE_HEADING)
        add_text(outline, node, depth);
    else
        return add_children(outline, node, depth);
    return 0;
}

/* A quotation that is all of a slide, whose last line may name its source after a dash. */
static bool take_quote(Outline *outline, cmark_node *node) {
    static const char *const dashes[] = {"\n— ", " — ", "\v— ", "\n-- ", " -- "};
    BUFFER(text, outline->ctx);
    if (cmark_node_get_type(node) != CMARK_NODE_BLOCK_QUOTE || json_get(outline->slide, "text") ||
        outline->target != outline->slide ||
        !(ends_slide(outline, cmark_node_next(node)) ||
          cmark_node_get_type(cmark_node_next(node)) == CMARK_NODE_HTML_BLOCK))
        return false;
    EACH_MARKDOWN (child, node) {
        if (cmark_node_get_type(child) != CMARK_NODE_PARAGRAPH)
            return false;
        buffer_format(&text, "%s%s", text.size ? "\n" : "", inline_text(outline->ctx, child));
    }
    for (size_t index = 0; index < COUNT(dashes); index++) {
        const char *dash = strstr(buffer_text(&text), dashes[index]);
        if (!dash || dash == text.data || (*dash == ' ' && !strchr(".!?\"\x9D", dash[-1])))
            continue;
        json_add_string(outline->ctx, outline->slide, "attribution",
                        text_copy(outline->ctx, dash + strlen(dashes[index])));
        text.size = (size_t)(dash - text.data);
        break;
    }
    json_add_string(outline->ctx, outline->slide, "quote", buffer_keep(&text, outline->ctx));
    return true;
}

/* Two to four ## headings that begin a slide's content head its columns. */
static bool heads_columns(const Outline *outline, cmark_node *node) {
    size_t count = 0;
    for (; !ends_slide(outline, node); node = cmark_node_next(node))
        count += cmark_node_get_heading_level(node) == outline->title_level + 1;
    return count >= 2 && count <= MOST_COLUMNS && !json_get(outline->slide, "text");
}

static int add_top_block(Outline *outline, cmark_node *node) {
    Context *ctx = outline->ctx;
    int level = cmark_node_get_heading_level(node);
    bool is_break = ends_slide(outline, node);
    if (!outline->slide || (is_break && json_first(outline->slide)))
        start_slide(outline);
    bool is_bare = json_count(outline->slide) == 1 && json_get(outline->slide, "title");
    if (is_break) {
        json_add_string(ctx, outline->slide, "title", level ? inline_text(ctx, node) : NULL);
    } else if (level == outline->title_level + 1 &&
               (outline->target != outline->slide || heads_columns(outline, node))) {
        if (outline->target == outline->slide && has_object(outline->slide))
            unfold(outline);
        if (json_count(json_get(outline->slide, "columns")) >= MOST_COLUMNS && may_continue(outline))
            start_sequel(outline);
        outline->heading = inline_text(ctx, node);
        json_add_string(ctx, open_column(outline), "heading", outline->heading);
    } else if (is_bare && ends_slide(outline, cmark_node_next(node)) &&
               (level || (outline->slide == json_first(outline->slides) && cmark_node_next(node) &&
                          cmark_node_get_type(node) == CMARK_NODE_PARAGRAPH && *inline_text(ctx, node) &&
                          strlen(inline_text(ctx, node)) < 160 && !text_starts(inline_text(ctx, node), "Notes: ")))) {
        json_add_string(ctx, outline->slide, "subtitle", inline_text(ctx, node));
        add_pictures(outline, node);
    } else if (!take_quote(outline, node)) {
        return add_block(outline, node, 0);
    }
    return 0;
}

static int gather_references(References *out, Context *ctx, cmark_node *node) {
    if (cmark_node_get_type(node) == CMARK_NODE_FOOTNOTE_REFERENCE)
        return LIST_ADD(ctx, out, node);
    EACH_MARKDOWN (child, node)
        TRY(gather_references(out, ctx, child));
    return 0;
}

/* A footnote stands in small type under the text of each slide that refers to it. With no text, it joins the notes. */
static void place_footnotes(Outline *outline, References *references) {
    enum { FOOTNOTE_SIZE = 12 };
    Context *ctx = outline->ctx;
    Map placed = {0};
    EACH (reference, references) {
        const char *number = text_or(cmark_node_get_literal(*reference), "");
        BUFFER(text, ctx);
        if (map_get(&placed, number) || map_put(ctx, &placed, number, number))
            continue;
        cmark_node *definition = markdown_footnote(*reference);
        EACH_MARKDOWN (block, definition)
            buffer_format(&text, " %s",
                          json_get(outline->target, "text") ? inline_text(ctx, block)
                                                            : markdown_plain_text(ctx, block));
        if (!json_get(outline->target, "text")) {
            add_notes(outline, slice_of(text_format(ctx, "%s.%s", number, buffer_text(&text))));
            continue;
        }
        Json *paragraph = add_paragraph(outline, text_format(ctx, "<sup>%s</sup>%s", number, buffer_text(&text)));
        json_add_number(ctx, paragraph, "font_size", FOOTNOTE_SIZE);
        (void)LIST_ADD(ctx, &outline->deck->small_type, (SmallType){paragraph, 0.85});
    }
    references->count = 0;
}

/* Front matter with a title makes the title slide. Gives the text after it. */
static Slice take_title_slide(Outline *outline, Slice markdown) {
    static const char *const keys[] = {"subtitle", "author", "date"};
    Context *ctx = outline->ctx;
    Json *front = json_new_object(ctx);
    Slice rest = markdown_take_front_matter(front, ctx, markdown);
    BUFFER(lines, ctx);
    if (!json_get(front, "title"))
        return markdown;
    for (size_t index = 0; index < COUNT(keys); index++)
        if (*json_string(front, keys[index], ""))
            buffer_format(&lines, "%s%s", lines.size ? "\n" : "", json_string(front, keys[index], ""));
    Json *slide = json_add_object(ctx, outline->slides, NULL);
    json_add_string(ctx, slide, "title", json_string(front, "title", ""));
    json_add_string(ctx, slide, "subtitle", lines.size ? buffer_keep(&lines, ctx) : NULL);
    return rest;
}

static int refuse_too_many_columns(const Outline *outline) {
    enum { MOST_ON_REQUEST = 6 };
    if (may_continue(outline) || json_count(json_get(outline->slide, "columns")) <= MOST_ON_REQUEST)
        return 0;
    return FAIL(outline->ctx, QUIRE_INVALID_ARGUMENT,
                "Leave out continue: false, or part them with --- or a # heading.",
                "more than six pictures, tables and texts would stand side by side on the slide \"%s\"",
                text_brief(outline->ctx, json_string(outline->head, "title", ""), 60));
}

int slides_from_markdown(MarkdownDeck *deck, Context *ctx, Slice markdown) {
    *deck = (MarkdownDeck){.slides = json_new_array(ctx), .sequels = json_new_object(ctx), .crowded = deck->crowded};
    Outline outline = {.ctx = ctx, .deck = deck, .slides = deck->slides, .sequels = deck->sequels, .title_level = 1};
    cmark_node *root;
    size_t counts[7] = {0};
    BUFFER(plain, ctx);
    TRY(markdown_source_prepare(&plain, &outline.lines, ctx, take_title_slide(&outline, markdown)));
    TRY(markdown_parse(&root, ctx, buffer_slice(&plain)));
    EACH_MARKDOWN (node, root)
        counts[cmark_node_get_heading_level(node)]++;
    /* A text with one title and many ## headings was written with those as its slides. */
    outline.title_level = counts[1] <= 1 && counts[2] > 2 * counts[1] ? 2 : 1;
    References references = {0};
    EACH_MARKDOWN (node, root) {
        if (cmark_node_get_type(node) == CMARK_NODE_FOOTNOTE_DEFINITION)
            continue;
        TRY(add_top_block(&outline, node));
        TRY(refuse_too_many_columns(&outline));
        TRY(gather_references(&references, ctx, node));
        if (ends_slide(&outline, cmark_node_next(node)))
            place_footnotes(&outline, &references);
    }
    if (outline.slide && !json_first(outline.slide))
        json_remove(outline.slides, outline.slide);
    return 0;
}

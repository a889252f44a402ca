#include "base/markdown.h"

#include "base/map.h"
#include "base/number.h"
#include "base/unicode.h"

#include <cmark-gfm-core-extensions.h>
#include <pthread.h>
#include <setjmp.h>
#include <stdlib.h>

enum { DEEPEST = 100, TREE_BYTES_PER_BYTE = 40 };

/* cmark-gfm registers its extensions, and the characters that they watch for, in globals. */
static pthread_mutex_t parser_lock = PTHREAD_MUTEX_INITIALIZER;

/* cmark-gfm aborts when memory runs out. This allocator jumps out of it instead, and keeps a ring of what to free. */
typedef struct Block {
    struct Block *previous, *next;
} Block;

/* Under the lock. */
static Block *ring;
static jmp_buf escape;

static void *link_block(Block *block) {
    block->previous->next = block->next->previous = block;
    return block + 1;
}

static void *reallocate(void *memory, size_t size) {
    Block *block = realloc(memory ? (Block *)memory - 1 : NULL, sizeof *block + size);
    if (!block)
        longjmp(escape, 1);
    if (!memory)
        *block = (Block){ring, ring->next};
    return link_block(block);
}

static void *allocate(size_t count, size_t size) {
    return memset(reallocate(NULL, count * size), 0, count * size);
}

static void release(void *memory) {
    if (!memory)
        return;
    Block *block = (Block *)memory - 1;
    block->next->previous = block->previous;
    block->previous->next = block->next;
    free(block);
}

static void release_ring(void *head) {
    for (Block *block = ((Block *)head)->next, *next; block != head; block = next) {
        next = block->next;
        free(block);
    }
}

/* cmark-gfm copies a node's texts when they are first asked for, so all are asked for here. False if it is too deep. */
static bool settle(cmark_node *node, int depth) {
    (void)cmark_node_get_literal(node);
    (void)cmark_node_get_fence_info(node);
    (void)cmark_node_get_url(node);
    (void)cmark_node_get_title(node);
    EACH_MARKDOWN (child, node)
        if (depth >= DEEPEST || !settle(child, depth + 1))
            return false;
    return true;
}

/* The size of an address up to the first Chinese or Japanese punctuation. */
static size_t address_size(const char *text) {
    static const char *const stops[] = {"，", "。", "、", "；", "：", "！", "？", "”", "」", "（", "）"};
    size_t size = strlen(text);
    for (size_t index = 0; index < COUNT(stops); index++) {
        const char *stop = strstr(text, stops[index]);
        if (stop)
            size = MIN(size, (size_t)(stop - text));
    }
    return size;
}

/* The addresses in <…> and in ](…), which are meant as they stand. */
static int list_written_addresses(Map *out, Context *ctx, Slice text) {
    for (size_t at = 1; at < text.size; at++) {
        if (text.data[at - 1] != '<' && (at < 2 || text.data[at - 2] != ']' || text.data[at - 1] != '('))
            continue;
        size_t start = at;
        bool is_ascii = true;
        for (; at < text.size && !strchr("<>) \n", text.data[at]); at++)
            is_ascii &= (uint8_t)text.data[at] < 0x80;
        if (!is_ascii)
            TRY(map_store(ctx, out, (Slice){text.data + start, at - start}, out));
    }
    return 0;
}

/* GitHub's Markdown ends a bare address at a space (section 6.9), and these scripts have none after a comma. */
static void end_bare_addresses(Context *ctx, cmark_node *node, const Map *written, cmark_mem *allocator) {
    cmark_node *words = cmark_node_first_child(node);
    if (!markdown_is(node, "link")) {
        EACH_MARKDOWN (child, node)
            end_bare_addresses(ctx, child, written, allocator);
        return;
    }
    if (!markdown_is(words, "text") || cmark_node_next(words))
        return;
    const char *text = cmark_node_get_literal(words), *url = cmark_node_get_url(node);
    size_t size = address_size(text);
    if (!size || !text[size] || !text_ends(url, text) || map_get(written, url))
        return;
    cmark_node *rest = cmark_node_new_with_mem(CMARK_NODE_TEXT, allocator);
    cmark_node_set_literal(rest, text + size);
    cmark_node_insert_after(node, rest);
    cmark_node_set_url(node, slice_copy(ctx, (Slice){url, strlen(url) - strlen(text + size)}));
    cmark_node_set_literal(words, slice_copy(ctx, (Slice){text, size}));
}

static int parse(cmark_node **out, Context *ctx, Slice text) {
    static const char *const extensions[] = {"table", "strikethrough", "autolink", "tasklist"};
    static cmark_mem allocator = {allocate, reallocate, release};
    cmark_gfm_core_extensions_ensure_registered();
    cmark_parser *parser =
        cmark_parser_new_with_mem(CMARK_OPT_FOOTNOTES | CMARK_OPT_STRIKETHROUGH_DOUBLE_TILDE, &allocator);
    for (size_t index = 0; index < COUNT(extensions); index++)
        cmark_parser_attach_syntax_extension(parser, cmark_find_syntax_extension(extensions[index]));
    cmark_parser_feed(parser, text.data, text.size);
    *out = cmark_parser_finish(parser);
    cmark_parser_free(parser);
    if (!settle(*out, 0))
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Flatten its lists and quotes.",
                    "the Markdown nests more than %d levels deep", DEEPEST);
    Map written = {0};
    TRY(list_written_addresses(&written, ctx, text));
    end_bare_addresses(ctx, *out, &written, &allocator);
    return 0;
}

static int parse_or_escape(cmark_node **out, Context *ctx, Slice text) {
    if (setjmp(escape))
        return call_out_of_memory(ctx->call);
    return parse(out, ctx, text);
}

/* Where # is typed with the Option key, the space after it often comes out as a no-break space. */
static Slice mend_headings(Context *ctx, Slice text) {
    static const char no_break[] = "\xC2\xA0";
    if (!slice_contains(text, "#\xC2\xA0"))
        return text;
    BUFFER(mended, ctx);
    for (Slice line; slice_split(&line, &text, '\n'); buffer_put(&mended, '\n')) {
        size_t marks = 0;
        while (marks < line.size && line.data[marks] == '#')
            marks++;
        if (marks && slice_starts(slice_from(line, marks), no_break)) {
            buffer_format(&mended, "%.*s ", (int)marks, line.data);
            line = slice_from(line, marks + strlen(no_break));
        }
        buffer_append(&mended, line);
    }
    return slice_keep(ctx, buffer_slice(&mended));
}

/* A place in the source, which only moves forward. */
typedef struct Lines {
    Slice rest;
    int passed;
} Lines;

static Slice line_at(Lines *lines, int number) {
    Slice line = {0};
    for (; lines->passed < number; lines->passed++) {
        line = (Slice){lines->rest.data, 0};
        while (line.size < lines->rest.size && line.data[line.size] != '\n' && line.data[line.size] != '\r')
            line.size++;
        lines->rest = slice_from(lines->rest, line.size);
        lines->rest = slice_from(lines->rest, slice_starts(lines->rest, "\r\n") ? 2 : lines->rest.size > 0);
    }
    return line;
}

/* What a row has after its first cells, less the empty ones. */
static Slice cells_after(Slice row, size_t count) {
    size_t at = 0;
    while (at < row.size && strchr(" \t>", row.data[at]))
        at++;
    for (at += at < row.size && row.data[at] == '|'; at < row.size && count; at++)
        count -= row.data[at] == '|' && row.data[at - 1] != '\\';
    while (at < row.size && strchr(" \t|", row.data[at]))
        at++;
    return slice_from(row, at);
}

/* GitHub's Markdown drops the cells of a row that go beyond the table's head (section 4.10). */
static int check_row(Context *ctx, Slice row, size_t columns) {
    enum { LONGEST_SHOWN = 200 };
    if (!cells_after(row, columns).size)
        return 0;
    row = slice_trim(row);
    for (size_t size = LONGEST_SHOWN; size < row.size; size++)
        if (((uint8_t)row.data[size] & 0xC0) != 0x80)
            row.size = size;
    return FAIL(
        ctx, QUIRE_INVALID_ARGUMENT, "Give the head as many cells. Write a bar within a cell as \\|, in backticks too.",
        "a table's head has %zu cells, and this row has more, which would be lost: %.*s", columns, SLICE_ARGS(row));
}

/* cmark-gfm gives a head the first line of the paragraph that it ends, so its own is counted back from the rule. */
static int line_of_row(cmark_node *row) {
    if (cmark_node_previous(row))
        return cmark_node_get_start_line(row);
    cmark_node *next = cmark_node_next(row);
    return next ? cmark_node_get_start_line(next) - 2 : cmark_node_get_end_line(cmark_node_parent(row)) - 1;
}

static int read_table(Context *ctx, cmark_node *table, Lines *lines) {
    SCRATCH(scratch, ctx);
    LIST(Slice) rows = {0};
    EACH_MARKDOWN (row, table) {
        Slice line = line_at(lines, line_of_row(row));
        if (rows.count)
            TRY(check_row(ctx, line, cmark_gfm_extensions_get_table_columns(table)));
        TRY(LIST_ADD(&scratch, &rows, line));
    }
    return markdown_find_merges(ctx, table, rows.items, rows.count);
}

static int read_tables(Context *ctx, cmark_node *node, Lines *lines) {
    if (markdown_is(node, "table"))
        return read_table(ctx, node, lines);
    EACH_MARKDOWN (child, node)
        TRY(read_tables(ctx, child, lines));
    return 0;
}

int markdown_parse(cmark_node **out, Context *ctx, Slice text) {
    if (!utf8_is_valid(text))
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Save it as UTF-8.", "the Markdown is not UTF-8 text");
    text = mend_headings(ctx, text);
    TRY(call_charge(ctx->call, text.size * TREE_BYTES_PER_BYTE));
    Block *head = NEW(ctx, Block);
    NEED(head);
    *head = (Block){head, head};
    TRY(context_defer(ctx, release_ring, head));
    pthread_mutex_lock(&parser_lock);
    ring = head;
    int status = parse_or_escape(out, ctx, text);
    pthread_mutex_unlock(&parser_lock);
    return status ? status : read_tables(ctx, *out, &(Lines){text, 0});
}

Slice markdown_take_front_matter(Json *front, Context *ctx, Slice text) {
    Slice rest = text, line, key;
    Json *found = json_new_object(ctx);
    if (!slice_split(&line, &rest, '\n') || !slice_is(slice_trim(line), "---"))
        return text;
    while (slice_split(&line, &rest, '\n')) {
        if (slice_is(slice_trim(line), "---") && json_first(found)) {
            EACH_JSON (member, found)
                json_add_string(ctx, front, member->string, member->valuestring);
            return rest.data ? rest : slice_of("");
        }
        if (!slice_trim(line).size || !slice_split(&key, &line, ':') || !line.data)
            return text;
        const char *name = text_lower(ctx, slice_copy(ctx, slice_trim(key)));
        line = slice_trim(line);
        if (line.size > 1 && strchr("\"'", *line.data) && line.data[line.size - 1] == *line.data)
            line = (Slice){line.data + 1, line.size - 2};
        if (text_in(name, "title subtitle author date"))
            json_add_string(ctx, found, name, slice_copy(ctx, line));
    }
    return text;
}

bool markdown_is(cmark_node *node, const char *type) {
    return node && text_equal(cmark_node_get_type_string(node), type);
}

/* cmark-gfm moves the definitions that are used to the end, in order, and gives each reference its number. */
cmark_node *markdown_footnote(cmark_node *reference) {
    int64_t number = integer_or(cmark_node_get_literal(reference), 0);
    cmark_node *root = reference;
    while (cmark_node_parent(root))
        root = cmark_node_parent(root);
    EACH_MARKDOWN (node, root)
        if (cmark_node_get_type(node) == CMARK_NODE_FOOTNOTE_DEFINITION && !--number)
            return node;
    return NULL;
}

void markdown_drop_start(cmark_node *text, size_t size) {
    char *literal = (char *)cmark_node_get_literal(text);
    memmove(literal, literal + size, strlen(literal + size) + 1);
}

static void add_plain_text(Buffer *out, cmark_node *node) {
    cmark_node_type type = cmark_node_get_type(node);
    if (type == CMARK_NODE_SOFTBREAK || type == CMARK_NODE_LINEBREAK)
        buffer_put(out, type == CMARK_NODE_SOFTBREAK ? ' ' : '\n');
    else if (type != CMARK_NODE_FOOTNOTE_REFERENCE && type != CMARK_NODE_FOOTNOTE_DEFINITION)
        buffer_add(out, cmark_node_get_literal(node));
    EACH_MARKDOWN (child, node)
        add_plain_text(out, child);
}

const char *markdown_plain_text(Context *ctx, cmark_node *node) {
    BUFFER(text, ctx);
    add_plain_text(&text, node);
    return buffer_keep(&text, ctx);
}

void markdown_add_cell(Buffer *out, Slice text) {
    static const bool is_special[256] = {['|'] = true, ['\n'] = true, ['\r'] = true};
    size_t start = 0;
    if (markdown_is_operator(text)) {
        buffer_format(out, " %.*s ", SLICE_ARGS(text));
        return;
    }
    for (size_t at = 0; at < text.size; at++) {
        char c = text.data[at];
        if (!is_special[(uint8_t)c])
            continue;
        buffer_append(out, (Slice){text.data + start, at - start});
        if (c != '\r' || at + 1 == text.size || text.data[at + 1] != '\n')
            buffer_add(out, c == '|' ? "\\|" : "<br>");
        start = at + 1;
    }
    buffer_append(out, slice_from(text, start));
}

void markdown_add_rule(Buffer *out, size_t columns) {
    for (size_t column = 0; column < columns; column++)
        buffer_add(out, "|-");
    buffer_add(out, "|\n");
}

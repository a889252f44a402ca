/* Rewrites what people mean as Markdown, and its parser would not take so. Each line stays on its number. */
#include "pptx/edit/content.h"

static bool is_fence(Slice line) {
    return slice_starts(slice_trim(line), "```") || slice_starts(slice_trim(line), "~~~");
}

/* The size of a line's indent and the marker of a heading, an item or a quotation that follows it. */
static size_t marker_size(const char *line) {
    size_t indent = strspn(line, " "), digits = strspn(line + indent, "0123456789");
    if (digits)
        return indent + (line[indent + digits] == '.' || line[indent + digits] == ')' ? digits + 1 : 0);
    return indent + (line[indent] && strchr("-*+>", line[indent]) ? 1 : strspn(line + indent, "#"));
}

/* Text that was pasted from a page has no-break spaces after its markers and on its blank lines. Markdown would take
 * those for words, and so miss where slides begin. Fenced blocks stay as they are. */
static void add_with_plain_markers(Buffer *out, Context *ctx, Slice markdown) {
    static const char no_break[] = "\u00A0";
    SCRATCH(scratch, ctx);
    bool is_fenced = false;
    for (Slice line; slice_split(&line, &markdown, '\n');) {
        context_reset(&scratch);
        is_fenced ^= is_fence(line);
        size_t size = is_fenced ? line.size : MIN(marker_size(slice_copy(&scratch, line)), line.size);
        Slice rest = slice_from(line, size);
        bool has_marker = slice_trim((Slice){line.data, size}).size;
        while (slice_starts(rest, no_break))
            rest = slice_from(rest, strlen(no_break));
        if (rest.size < line.size - size && (has_marker || !slice_trim(rest).size))
            buffer_format(out, "%.*s %.*s", (int)size, line.data, SLICE_ARGS(rest));
        else
            buffer_append(out, line);
        buffer_put(out, '\n');
    }
}

/* An item of a list that later lines may belong to. */
typedef struct OpenItem {
    size_t indent;    /* As it was written. */
    size_t column;    /* Where its words start now. */
    bool is_lettered; /* It, or an item above it. */
} OpenItem;

/* The size of a bullet or a number with the spaces after it, or 0. */
static size_t item_marker_size(const char *words) {
    size_t size = strchr("#>", *words) ? 0 : marker_size(words);
    return size && words[size] == ' ' ? size + strspn(words + size, " ") : 0;
}

/* A paragraph for each line, which is empty for one of code. */
static int read_lines(Paragraphs *out, Context *ctx, Slice markdown) {
    bool is_fenced = false;
    for (Slice line; slice_split(&line, &markdown, '\n');) {
        is_fenced ^= is_fence(line);
        bool is_empty = is_fenced || is_fence(line) || !slice_trim(line).size;
        TRY(LIST_ADD(ctx, out, (Paragraph){.text = is_empty ? "" : slice_copy(ctx, line)}));
    }
    return 0;
}

/* Markdown has no lettered lists. Their items become numbered ones, within the item that they are indented under. */
static int add_with_numbers(Buffer *out, Paragraphs *lines, Context *ctx, Slice markdown) {
    enum { CODE_INDENT = 4 };
    static const char number[] = "1) ";
    LIST(OpenItem) open = {0};
    TRY(read_lines(lines, ctx, markdown));
    EACH (line, lines) {
        Slice written = {0};
        slice_split(&written, &markdown, '\n');
        const char *source = slice_copy(ctx, written);
        size_t indent = strspn(source, " "), marker = *line->text ? item_marker_size(source + indent) : 0;
        while (*line->text && open.count && open.items[open.count - 1].indent >= indent)
            open.count--;
        const OpenItem *parent = open.count ? &open.items[open.count - 1] : NULL;
        if (!marker && !line->scheme && (parent || indent < CODE_INDENT) && text_begins_list(source + indent))
            TRY(paragraphs_read_lettered(lines, ctx, line));
        OpenItem item = {indent, indent, line->scheme || (parent && parent->is_lettered)};
        if (parent && item.is_lettered && (marker || line->scheme))
            item.column = parent->column;
        buffer_repeat(out, ' ', item.column);
        buffer_format(out, "%s%s\n", line->scheme ? number : "", line->scheme ? line->text : source + indent);
        item.column += line->scheme ? strlen(number) + strspn(line->text, " ") : marker;
        if (marker || line->scheme)
            TRY(LIST_ADD(ctx, &open, item));
    }
    return 0;
}

int markdown_source_prepare(Buffer *out, Paragraphs *lines, Context *ctx, Slice markdown) {
    BUFFER(plain, ctx);
    add_with_plain_markers(&plain, ctx, markdown);
    TRY(context_check(ctx));
    return add_with_numbers(out, lines, ctx, buffer_slice(&plain));
}

/* What Markdown's parser does not know: front matter, labels such as (a), and equations. An equation's backslashes and
 * underscores would be read as Markdown, so each is swapped for its number between two private-use characters before
 * parsing. */
#include "base/markdown.h"
#include "docx/compose/compose.h"
#include "docx/core/clauses.h"
#include "text/math/equation.h"

#include <stdlib.h>

#define OPEN "\uF8F0"
#define CLOSE "\uF8F1"
#define LABEL "\uF8F2"

static int hide_equations(Buffer *out, Source *source, Context *ctx, Slice text) {
    for (size_t at = 0, size; at < text.size; at += size) {
        size = text.data[at] == '$' ? equation_size(text, at) : 0;
        if (!size) {
            size = text.data[at] == '\\' && at + 1 < text.size ? 2 : 1;
            buffer_append(out, (Slice){text.data + at, size});
            continue;
        }
        size_t fence = text.data[at + 1] == '$' ? 2 : 1;
        buffer_format(out, OPEN "%zu" CLOSE, source->equations.count);
        TRY(LIST_ADD(ctx, &source->equations,
                     (Equation){slice_copy(ctx, (Slice){text.data + at, size}),
                                slice_copy(ctx, (Slice){text.data + at + fence, size - 2 * fence}), fence == 2}));
    }
    return 0;
}

/* Where the text of a list's item starts in its line, or 0 for a line that starts none. */
static size_t item_offset(Slice line) {
    size_t at = 0, digits = 0;
    while (at < line.size && line.data[at] == ' ')
        at++;
    while (at + digits < line.size && is_digit(line.data[at + digits]))
        digits++;
    at += digits;
    return at + 1 < line.size && line.data[at] && strchr(digits ? ".)" : "-*+", line.data[at]) &&
                   line.data[at + 1] == ' '
               ? at + 2
               : 0;
}

/* A wrapped line may start with "(b)" too, but not after one that ends as a clause does. */
static bool may_start_clause(Slice label, Slice text, Slice previous, bool follows_label) {
    Slice rest = slice_trim(slice_from(text, label.size + (text.data[label.size] == '.')));
    if (slice_starts(slice_from(text, label.size), ".-"))
        return false;
    if (is_digit(*label.data) &&
        (!memchr(label.data, '.', label.size) || !rest.size || (*rest.data >= 'a' && *rest.data <= 'z')))
        return false;
    if (!previous.size || follows_label || item_offset(previous) || *previous.data == '#')
        return true;
    return *label.data == '(' && (strchr(":;", previous.data[previous.size - 1]) ||
                                  (previous.size > 4 && (!memcmp(previous.data + previous.size - 4, " and", 4) ||
                                                         !memcmp(previous.data + previous.size - 4, "; or", 4))));
}

/* Makes each line that starts with a label a paragraph of its own, within the item that it follows. Its label says how
 * deep it is, so its indentation does not matter. */
static void mark_labels(Buffer *out, Slice text) {
    Slice line, previous = {0};
    size_t indent = 0;
    bool is_fenced = false, follows_label = false, is_among_labels = false;
    while (slice_split(&line, &text, '\n')) {
        Slice bare = slice_trim(line), label = typed_label(bare);
        is_fenced ^= slice_starts(bare, "```") || slice_starts(bare, "~~~");
        bool is_code = slice_starts(line, "    ") && !indent && !previous.size && !is_among_labels;
        follows_label = !is_fenced && !is_code && label.size && may_start_clause(label, bare, previous, follows_label);
        if (follows_label) {
            buffer_put(out, '\n');
            buffer_repeat(out, ' ', indent);
            buffer_add(out, LABEL);
            line = bare;
        } else if (!is_fenced && item_offset(line)) {
            /* A list that does not start at 1 cannot interrupt a paragraph. */
            buffer_add(out, is_among_labels ? "\n" : "");
            indent = item_offset(line);
        } else if (bare.size && !previous.size && line.data == bare.data) {
            indent = 0;
        }
        is_among_labels = follows_label || (is_among_labels && !bare.size);
        buffer_append(out, line);
        buffer_add(out, text.data ? "\n" : "");
        previous = bare;
    }
}

Slice source_take_label(cmark_node *paragraph) {
    cmark_node *first = cmark_node_first_child(paragraph);
    if (!markdown_is(first, "text") || !text_starts(cmark_node_get_literal(first), LABEL))
        return (Slice){0};
    markdown_drop_start(first, strlen(LABEL));
    /* What follows the label may be in another node, and the space before that is the last of this one. */
    const char *text = cmark_node_get_literal(first);
    return (Slice){text, strcspn(text, " \t") - (text[0] && text[strcspn(text, " \t") - 1] == '.')};
}

int source_parse(Source **out, Context *ctx, Slice markdown) {
    Source *source = *out = NEW(ctx, Source);
    NEED(source);
    BUFFER(text, ctx);
    BUFFER(marked, ctx);
    source->front = json_new_object(ctx);
    markdown = slice_from(markdown, slice_starts(markdown, "\xEF\xBB\xBF") ? 3 : 0);
    TRY(hide_equations(&text, source, ctx, markdown_take_front_matter(source->front, ctx, markdown)));
    mark_labels(&marked, buffer_slice(&text));
    TRY(markdown_parse(&source->root, ctx, buffer_slice(&marked)));
    EACH_MARKDOWN (node, source->root)
        if (cmark_node_get_type(node) == CMARK_NODE_FOOTNOTE_DEFINITION)
            TRY(LIST_ADD(ctx, &source->notes, node));
    return 0;
}

Slice source_next_equation(const Equation **equation, const Source *source, const char **text) {
    const char *start = *text;
    for (const char *open = strstr(start, OPEN); open; open = strstr(open + 1, OPEN)) {
        char *end;
        size_t number = strtoul(open + strlen(OPEN), &end, 10);
        if (number < source->equations.count && text_starts(end, CLOSE)) {
            *equation = &source->equations.items[number];
            *text = end + strlen(CLOSE);
            return slice_between(start, open);
        }
    }
    *equation = NULL;
    *text += strlen(start);
    return slice_between(start, *text);
}

const char *source_restore(Context *ctx, const Source *source, const char *text) {
    BUFFER(restored, ctx);
    for (text = text_or(text, ""); *text;) {
        const Equation *equation;
        buffer_append(&restored, source_next_equation(&equation, source, &text));
        buffer_add(&restored, equation ? equation->source : "");
    }
    for (char *mark; restored.size && (mark = memmem(restored.data, restored.size, LABEL, strlen(LABEL)));) {
        restored.size -= strlen(LABEL);
        memmove(mark, mark + strlen(LABEL), restored.size - (size_t)(mark - restored.data));
    }
    return buffer_keep(&restored, ctx);
}

/* The marks inside a paragraph. They are Markdown's, but only these few: a mark with no partner, an underscore, an
 * angle bracket or an entity is text. A vertical tab breaks the line. */
#include "pptx/edit/content.h"

const char text_run_order[] =
    "a:ln a:noFill a:solidFill a:gradFill a:blipFill a:pattFill a:grpFill a:effectLst a:effectDag a:highlight a:uLnTx "
    "a:uLn a:uFillTx a:uFill a:latin a:ea a:cs a:sym a:hlinkClick a:hlinkMouseOver a:rtl a:extLst";

enum { LONGEST_SPAN = 2000, DEEPEST_SPAN = 8 };

typedef struct Style {
    bool bold, italic, struck, code;
    const char *link;
    int depth;
} Style;

typedef struct Writer {
    Page *page;
    XmlNode *paragraph;
    const XmlNode *look;
    Buffer text;
} Writer;

static int flush(Writer *writer, Style style) {
    Context *ctx = writer->page->ctx;
    Slice rest = buffer_slice(&writer->text), line;
    while (slice_split(&line, &rest, '\v')) {
        XmlNode *run = line.size ? xml_add(ctx, writer->paragraph, "a:r") : NULL,
                *look = xml_append(run, xml_copy(ctx, writer->look)), *click;
        xml_set(ctx, style.bold ? look : NULL, "b", "1");
        xml_set(ctx, style.italic ? look : NULL, "i", "1");
        xml_set(ctx, style.struck ? look : NULL, "strike", "sngStrike");
        xml_set(ctx, xml_ensure(ctx, style.code ? look : NULL, "a:latin", text_run_order), "typeface", "Courier New");
        if (style.link && run) {
            TRY(slide_link_new(&click, writer->page, style.link));
            xml_place(look, click, text_run_order);
        }
        xml_set_text(ctx, xml_add(ctx, run, "a:t"), slice_copy(ctx, line));
        if (rest.data)
            xml_append(xml_add(ctx, writer->paragraph, "a:br"), xml_copy(ctx, writer->look));
    }
    writer->text.size = 0;
    return 0;
}

static bool is_escape(Slice text, size_t at) {
    return text.data[at] == '\\' && at + 1 < text.size && strchr("*~`[]", text.data[at + 1]);
}

static size_t repeats(Slice text, size_t at) {
    size_t count = 1;
    while (count < 4 && at + count < text.size && text.data[at + count] == text.data[at])
        count++;
    return count;
}

/* Where the partner of the mark at the front stands, or 0. */
static size_t partner(Slice text, size_t width) {
    size_t inner = 0;
    if (width >= text.size || is_space(text.data[width]))
        return 0;
    for (size_t at = width; at < MIN(text.size, LONGEST_SPAN);) {
        size_t count = is_escape(text, at) ? 2 : repeats(text, at);
        if (text.data[at] == text.data[0]) {
            if (!is_space(text.data[at - 1]) && count >= width + inner)
                return at + count - width;
            inner = inner ? 0 : count;
        }
        at += count;
    }
    return 0;
}

/* The size of the span at the front, with what it holds and its style; 0 if none starts here. */
static size_t read_span(Slice *inner, Style *style, Context *ctx, Slice text, char before) {
    char mark = text.data[0];
    size_t reach = MIN(text.size, LONGEST_SPAN);
    if (mark == '[') {
        const char *middle = memmem(text.data, reach, "](", 2),
                   *end = middle ? memchr(middle, ')', reach - (size_t)(middle - text.data)) : NULL;
        if (!end || end == middle + 2 || memchr(text.data + 1, '[', (size_t)(middle - text.data)))
            return 0;
        *inner = slice_between(text.data + 1, middle);
        style->link = slice_copy(ctx, slice_between(middle + 2, end));
        return (size_t)(end + 1 - text.data);
    }
    size_t width = repeats(text, 0);
    /* A lone star after a word is a product or a footnote's sign. */
    if (!(mark == '*'   ? width <= 3 && (width > 1 || !(is_digit(before) || is_letter(before)))
          : mark == '~' ? width == 2
                        : mark == '`' && width == 1))
        return 0;
    size_t end = partner(text, width);
    *inner = (Slice){text.data + width, end ? end - width : 0};
    style->bold |= mark == '*' && width >= 2;
    style->italic |= mark == '*' && width != 2;
    style->struck |= mark == '~';
    style->code |= mark == '`';
    return end ? end + width : 0;
}

static int write_span(Writer *writer, Slice text, Style style) {
    for (size_t at = 0; at < text.size;) {
        Slice inner;
        Style inside = style;
        size_t size =
            style.code || style.depth >= DEEPEST_SPAN
                ? 0
                : read_span(&inner, &inside, writer->page->ctx, slice_from(text, at), at ? text.data[at - 1] : ' ');
        if (size) {
            inside.depth++;
            TRY(flush(writer, style));
            TRY(write_span(writer, inner, inside));
        } else {
            at += !style.code && is_escape(text, at);
            buffer_put(&writer->text, text.data[at]);
        }
        at += MAX(size, 1);
    }
    return flush(writer, style);
}

int text_write_runs(Page *page, XmlNode *node, const Paragraph *paragraph, const XmlNode *look) {
    Writer writer = {page, node, look, {.call = page->ctx->call}};
    if (paragraph->is_literal)
        buffer_add(&writer.text, paragraph->text);
    int status =
        paragraph->is_literal ? flush(&writer, (Style){0}) : write_span(&writer, slice_of(paragraph->text), (Style){0});
    buffer_release(&writer.text);
    return status;
}

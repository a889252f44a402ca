/* Gmail takes and gives messages in their own form. All that a user wrote is encoded, so it cannot become a header. */
#include "base/base64.h"
#include "base/file.h"
#include "base/unicode.h"
#include "connectors/google/google.h"

#include <iconv.h>
#include <libxml/HTMLparser.h>

/* Base64 has no hyphens, so nothing in a part can look like this. */
#define BOUNDARY "quire-part-boundary"

enum { LINE_BYTES = 57, WORD_BYTES = 39 };

static void add_content(Buffer *out, Slice bytes) {
    buffer_add(out, "Content-Transfer-Encoding: base64\r\n\r\n");
    for (size_t at = 0; at < bytes.size; at += LINE_BYTES) {
        base64_add(out, (Slice){bytes.data + at, MIN(bytes.size - at, LINE_BYTES)});
        buffer_add(out, "\r\n");
    }
}

static void add_headers(Buffer *out, const Cloud *cloud) {
    const char *names[][2] = {{"to", "To: "}, {"cc", "Cc: "}, {"bcc", "Bcc: "}};
    for (size_t index = 0; index < COUNT(names); index++) {
        const Json *addresses = json_get(cloud->arguments, names[index][0]);
        EACH_JSON (address, addresses)
            buffer_format(out, "%s%s%s\r\n", address == json_first(addresses) ? names[index][1] : " ",
                          address->valuestring, address->next ? "," : "");
    }
    buffer_add(out, "Subject:");
    Slice rest = slice_of(text_brief(cloud->ctx, argument(cloud, "subject"), SIZE_MAX));
    do {
        Slice word = utf8_head(rest, WORD_BYTES);
        buffer_add(out, " =?UTF-8?B?");
        base64_add(out, word);
        buffer_add(out, "?=\r\n");
        rest = slice_from(rest, word.size);
    } while (rest.size);
    buffer_add(out, "MIME-Version: 1.0\r\n");
}

int mime_write(Buffer *out, Cloud *cloud, const Attachments *attachments) {
    Context *ctx = cloud->ctx;
    BUFFER(text, ctx);
    for (const char *at = text_or(argument(cloud, "body"), ""); *at; at++)
        buffer_append(&text, *at == '\n' ? slice_of("\r\n") : (Slice){at, *at != '\r' || at[1] != '\n'});
    add_headers(out, cloud);
    if (attachments->count)
        buffer_add(out, "Content-Type: multipart/mixed; boundary=\"" BOUNDARY "\"\r\n\r\n--" BOUNDARY "\r\n");
    buffer_add(out, "Content-Type: text/plain; charset=UTF-8\r\n");
    add_content(out, buffer_slice(&text));
    EACH (attachment, attachments) {
        BUFFER(bytes, ctx);
        TRY(file_read_all(&bytes, ctx, attachment->file));
        buffer_format(out,
                      "\r\n--" BOUNDARY
                      "\r\nContent-Type: %s\r\nContent-Disposition: attachment;\r\n filename*=UTF-8''%s\r\n",
                      media_type_of(ctx, attachment->name), url_encode(ctx, attachment->name));
        add_content(out, buffer_slice(&bytes));
    }
    buffer_add(out, attachments->count ? "\r\n--" BOUNDARY "--\r\n" : "");
    return context_check(ctx);
}

static Slice to_utf8(Context *ctx, Slice bytes, const char *content_type) {
    const char *named = strcasestr(content_type, "charset=");
    if (!named || (utf8_is_valid(bytes) && !strcasestr(named, "iso-2022")))
        return bytes;
    named += strlen("charset=");
    named += *named == '"';
    size_t left = bytes.size, room = 4 * bytes.size;
    char *from = (char *)bytes.data, *start = context_allocate(ctx, room), *to = start;
    iconv_t converter = iconv_open("UTF-8", slice_copy(ctx, (Slice){named, strcspn(named, "\"; /")}));
    if ((intptr_t)converter == -1)
        return bytes;
    bool is_converted = start && iconv(converter, &from, &left, &to, &room) != (size_t)-1;
    iconv_close(converter);
    return is_converted ? slice_between(start, to) : bytes;
}

static const char BLOCKS[] = "address article aside blockquote caption center dd details div dl dt fieldset figcaption "
                             "figure footer form h1 h2 h3 h4 h5 h6 header hr li main nav ol p pre section summary "
                             "table tr ul";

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

static void end_cell(Buffer *out, size_t start) {
    while (out->size > start && is_space(out->data[out->size - 1]))
        out->size--;
    buffer_put(out, '\t');
}

static void add_words(Buffer *out, const char *text, bool keeps_spaces) {
    for (; *text; text++)
        if (keeps_spaces || !is_space(*text))
            buffer_put(out, *text);
        else if (!ends_in_space(out))
            buffer_put(out, ' ');
}

static void add_html_text(Buffer *out, xmlNode *node, bool keeps_spaces) {
    for (; node; node = node->next) {
        const char *name = (const char *)node->name;
        if (node->type == XML_TEXT_NODE && node->content)
            add_words(out, (const char *)node->content, keeps_spaces);
        if (node->type != XML_ELEMENT_NODE || text_in(name, "head style script template"))
            continue;
        if (text_in(name, BLOCKS))
            start_line(out);
        size_t start = out->size;
        /* Else 10<sup>6</sup> would read as 106, and a price that is struck out as part of the next. */
        const char *mark = text_in(name, "s strike del") ? "~~" : "";
        bool is_shifted = text_in(name, "sup sub");
        buffer_format(out, is_shifted ? "<%s>" : "%s", is_shifted ? name : mark);
        add_html_text(out, node->children, keeps_spaces || text_equal(name, "pre"));
        buffer_format(out, is_shifted ? "</%s>" : "%s", is_shifted ? name : mark);
        bool ends_row = text_equal(name, "tr") && out->size && out->data[out->size - 1] == '\t';
        if (text_equal(name, "br") || ends_row) {
            drop_last_space(out);
            buffer_put(out, '\n');
        } else if (text_in(name, BLOCKS))
            start_line(out);
        else if (text_in(name, "td th") && xmlNextElementSibling(node))
            end_cell(out, start);
    }
}

const char *mime_text(Context *ctx, Slice bytes, const char *content_type, bool is_html) {
    BUFFER(text, ctx);
    utf8_add_cleaned(&text, to_utf8(ctx, bytes, content_type));
    htmlDocPtr page =
        is_html && text.size
            ? htmlReadMemory(text.data, (int)text.size, NULL, "UTF-8",
                             HTML_PARSE_NONET | HTML_PARSE_IGNORE_ENC | HTML_PARSE_NOERROR | HTML_PARSE_NOWARNING)
            : NULL;
    if (page) {
        text.size = 0;
        add_html_text(&text, page->children, false);
        xmlFreeDoc(page);
    }
    return buffer_keep(&text, ctx);
}

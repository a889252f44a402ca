/* Searching bytes whose format is not parsed here, such as an OLE object or a metafile. */
#include "privacy/redact/redactor.h"

#include "base/unicode.h"

#include <zlib.h>

enum { ZIP_HEADER = 30, MOST_INFLATED = 64 << 20, STEP = 1 << 16, MOST_STREAMS = 20000 };

typedef struct Search {
    Redactor *redactor;
    bool is_found;
    size_t streams;
} Search;

static void search_text(Search *search, Buffer *text) {
    Redactor *redactor = search->redactor;
    bool was_searching = redactor->is_searching;
    size_t count = redactor->count;
    redactor->is_searching = true;
    redactor_find(redactor, buffer_slice(text), AS_TEXT);
    search->is_found |= redactor->count > count;
    redactor->is_searching = was_searching;
    redactor->count = count;
    text->size = 0;
}

/* Characters of one byte or of two. Control characters part the texts, and no match spans the byte 0xFF. */
static void search_units(Search *search, Slice bytes, size_t width) {
    BUFFER(text, search->redactor->ctx);
    for (size_t at = 0; at + width <= bytes.size && !search->is_found; at += width) {
        int32_t unit = (uint8_t)bytes.data[at] | (width > 1 ? (uint8_t)bytes.data[at + 1] << 8 : 0);
        bool parts = (unit < ' ' && !is_space((char)unit)) || (unit >= 0xD800 && unit <= 0xDFFF);
        if (parts && text.size > STEP)
            search_text(search, &text);
        else if (parts)
            buffer_put(&text, '\xFF');
        else
            utf8_add(&text, unit);
    }
    search_text(search, &text);
}

/* As much as there is of it, since a stream in an OLE file may go on elsewhere. */
static int inflate_some(Buffer *out, Context *ctx, Slice bytes, int window) {
    z_stream stream = {.next_in = (Bytef *)bytes.data, .avail_in = (uInt)MIN(bytes.size, UINT32_MAX)};
    if (inflateInit2(&stream, window) != Z_OK)
        return call_out_of_memory(ctx->call);
    for (int status = Z_OK; status == Z_OK && out->size < MOST_INFLATED && buffer_room(out, STEP);) {
        stream.next_out = (Bytef *)out->data + out->size;
        stream.avail_out = STEP;
        status = inflate(&stream, Z_NO_FLUSH);
        out->size += STEP - stream.avail_out;
    }
    inflateEnd(&stream);
    return context_check(ctx);
}

/* Where the deflated bytes of a zip entry, a gzip file or a PDF's stream start, and zlib's name for their framing. */
static size_t stream_start(int *window, Slice rest) {
    *window = MAX_WBITS + 32;
    if (slice_starts(rest, "stream\n") || slice_starts(rest, "stream\r\n"))
        return strlen("stream\n") + (rest.data[strlen("stream")] == '\r');
    if (slice_starts(rest, "\x1F\x8B\x08"))
        return 0;
    if (!slice_starts(rest, "PK\3\4") || rest.size < ZIP_HEADER)
        return SIZE_MAX;
    const uint8_t *header = (const uint8_t *)rest.data;
    *window = -MAX_WBITS;
    return ZIP_HEADER + (size_t)(header[26] + header[28] + (header[27] + header[29]) * 256);
}

/* Inflated XML is searched with its tags left out too, since a name may lie in several runs. */
static void search_between_tags(Search *search, Slice xml) {
    BUFFER(text, search->redactor->ctx);
    for (Slice rest = xml, tag, words; slice_split(&tag, &rest, '>') && slice_split(&words, &rest, '<');)
        buffer_append(&text, words);
    search_text(search, &text);
}

static int search_bytes(Search *search, Slice bytes, int depth) {
    Context *ctx = search->redactor->ctx;
    BUFFER(inner, ctx);
    buffer_append(&inner, bytes);
    search_text(search, &inner);
    search_units(search, bytes, 1);
    search_units(search, bytes, 2);
    search_units(search, slice_from(bytes, MIN(bytes.size, 1)), 2);
    if (slice_starts(bytes, "<"))
        search_between_tags(search, bytes);
    for (size_t at = 0; at < bytes.size && depth < 2 && !search->is_found && search->streams < MOST_STREAMS; at++) {
        int window;
        size_t start = strchr("sP\x1F", bytes.data[at]) ? stream_start(&window, slice_from(bytes, at)) : SIZE_MAX;
        if (start >= bytes.size - at)
            continue;
        search->streams++;
        inner.size = 0;
        TRY(inflate_some(&inner, ctx, slice_from(bytes, at + start), window));
        TRY(search_bytes(search, buffer_slice(&inner), depth + 1));
    }
    return search->redactor->status;
}

int bytes_have_match(bool *out, Redactor *redactor, Slice bytes) {
    Search search = {.redactor = redactor};
    TRY(search_bytes(&search, bytes, 0));
    *out = search.is_found;
    return 0;
}

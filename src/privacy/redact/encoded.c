/* Redacting what XML holds in base64: a field's data, a picture, a shape's copy, a query, an add-in's settings. */
#include "privacy/redact/redactor.h"

#include "base/base64.h"
#include "base/unicode.h"
#include "privacy/metadata.h"

#define ALPHABET "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"

/* Below the second size, bytes that are no text are a hash or a word that only looks like base64. */
enum { SHORTEST_ENCODED = 8, FEWEST_BINARY_BYTES = 72 };

/* Word leaves stray bits before the padding, as in "AG==", which a decoder refuses if it sees that. */
static bool decode(Buffer *out, const char *text) {
    return base64_decode(out, (Slice){text, strcspn(text, "=")});
}

static void decode_or_copy(Buffer *out, const char *text) {
    if (!decode(out, text))
        buffer_add(out, text);
}

/* Leaves the bytes as they are unless they are XML with a match in one of its texts. */
static int redact_stored_xml(Redactor *redactor, Buffer *bytes) {
    SCRATCH(scratch, redactor->ctx);
    BUFFER(written, redactor->ctx);
    Slice xml = buffer_slice(bytes);
    XmlNode *root;
    bool is_changed = false, ends_with_nul = xml.size && !xml.data[xml.size - 1];
    xml.size -= ends_with_nul;
    if (!slice_starts(xml, "<"))
        return 0;
    int status = xml_parse(&root, &scratch, xml, "encoded data");
    if (status)
        return status == QUIRE_CORRUPT ? 0 : status;
    EACH_BELOW (node, root->parent, NULL) {
        bool is_leaf = xml_is_element(node) && !xml_child(node, NULL);
        const char *changed = is_leaf ? redact_string(redactor, xml_text(node), AS_TEXT) : NULL;
        if (changed)
            xml_set_text(&scratch, node, changed);
        is_changed |= changed != NULL;
    }
    if (!is_changed)
        return redactor->status;
    xml_write(&written, &scratch, root, false);
    if (ends_with_nul)
        buffer_put(&written, '\0');
    bytes->size = 0;
    buffer_append(bytes, buffer_slice(&written));
    return context_check(&scratch);
}

/* An add-in keeps its own data with a field, in base64: EndNote the XML of the cited records. Data that cannot be
 * rewritten goes, and the field keeps what it shows. */
int redact_field_data(Redactor *redactor, XmlNode *data) {
    BUFFER(bytes, redactor->ctx);
    BUFFER(encoded, redactor->ctx);
    size_t before = redactor->count;
    bool has_match;
    decode_or_copy(&bytes, xml_text(data));
    TRY(redact_stored_xml(redactor, &bytes));
    TRY(bytes_have_match(&has_match, redactor, buffer_slice(&bytes)));
    if (redactor_count(redactor, has_match)) {
        xml_remove(data);
    } else if (redactor->count > before && !redactor->is_searching) {
        base64_add(&encoded, buffer_slice(&bytes));
        xml_set_text(redactor->ctx, data, buffer_text(&encoded));
    }
    return 0;
}

int redact_shape_copy(Redactor *redactor, XmlNode *shape, const XmlAttribute *copy) {
    BUFFER(bytes, redactor->ctx);
    bool has_match;
    decode_or_copy(&bytes, copy->value);
    TRY(bytes_have_match(&has_match, redactor, buffer_slice(&bytes)));
    redactor_count(redactor, has_match);
    if (!redactor->is_searching)
        xml_set(redactor->ctx, shape, copy->name, NULL);
    return 0;
}

/* Where the base64 starts, in a value that is all that or a data URL. NULL for any other. */
static const char *encoded_part(const char *value) {
    const char *comma = text_starts(value, "data:") ? strstr(value, ";base64,") : NULL,
               *start = comma ? comma + strlen(";base64,") : value + strspn(value, " \t\r\n"), *end = start;
    /* Ids and figures are in hexadecimal or in digits. */
    if (strspn(start, ALPHABET "=") < SHORTEST_ENCODED || !start[strspn(start, "0123456789ABCDEFabcdef")])
        return NULL;
    /* Spaces may indent its lines, but those between words make it prose. */
    for (end += strspn(end, ALPHABET); *end == '\r' || *end == '\n'; end += strspn(end, ALPHABET))
        end += strspn(end, " \t\r\n");
    return end[strspn(end, "= \t\r\n")] ? NULL : start;
}

static bool is_plain_text(Slice bytes) {
    for (size_t at = 0; at < bytes.size; at++)
        if ((uint8_t)bytes.data[at] < ' ' && !is_space(bytes.data[at]))
            return false;
    return utf8_is_valid(bytes);
}

/* What cannot be rewritten counts only in a search, so the last of those refuses the call. */
static int redact_decoded(Redactor *redactor, Buffer *bytes) {
    BUFFER(picture, redactor->ctx);
    BUFFER(metadata, redactor->ctx);
    Slice old = buffer_slice(bytes), changed = {0};
    bool has_match;
    if (picture_split_metadata(&picture, &metadata, old)) {
        TRY(bytes_have_match(&has_match, redactor, buffer_slice(&metadata)));
        if (redactor_count(redactor, has_match))
            changed = buffer_slice(&picture);
    } else if (is_plain_text(old) && !slice_starts(old, "<")) {
        const char *text = redact_string(redactor, buffer_text(bytes), AS_QUOTED);
        if (text)
            changed = slice_of(text);
    } else if (old.size >= FEWEST_BINARY_BYTES || utf8_is_valid(old)) {
        TRY(redact_stored_xml(redactor, bytes));
        TRY(bytes_have_match(&has_match, redactor, buffer_slice(bytes)));
        redactor_count(redactor, has_match && redactor->is_searching);
    }
    if (changed.data) {
        bytes->size = 0;
        buffer_append(bytes, changed);
    }
    return redactor->status;
}

const char *redact_encoded(Redactor *redactor, const char *value) {
    const char *start = redactor->status ? NULL : encoded_part(value);
    if (!start)
        return NULL;
    BUFFER(bytes, redactor->ctx);
    BUFFER(encoded, redactor->ctx);
    size_t before = redactor->count;
    /* A pattern such as \d would match in most words of Office's own, if they were decoded. */
    if (!decode(&bytes, start) || (redactor->has_patterns && bytes.size < FEWEST_BINARY_BYTES && !strchr(start, '=')))
        return NULL;
    redactor->status = redact_decoded(redactor, &bytes);
    if (redactor->count == before || redactor->is_searching)
        return NULL;
    buffer_append(&encoded, slice_between(value, start));
    base64_add(&encoded, buffer_slice(&bytes));
    return buffer_keep(&encoded, redactor->ctx);
}

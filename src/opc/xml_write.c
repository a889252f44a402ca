/* Writes a tree, choosing and declaring prefixes as it goes. */
#include "opc/xml.h"

#include "base/unicode.h"

typedef struct Binding {
    const char *prefix, *uri;
    const Namespace *known;
} Binding;

typedef struct Writer {
    Buffer *out;
    Context *ctx;
    bool strict;
    LIST(Binding) scope;
    size_t last_found;
} Writer;

static const char *escape_of(Slice text, size_t at, bool in_value, size_t *size) {
    uint8_t byte = (uint8_t)text.data[at];
    *size = 1;
    switch (byte) {
    case '&':
        return "&amp;";
    case '<':
        return "&lt;";
    case '>':
        return "&gt;";
    case '\r':
        return "&#13;";
    case '"':
        return in_value ? "&quot;" : NULL;
    case '\n':
        return in_value ? "&#10;" : NULL;
    case '\t':
        return in_value ? "&#9;" : NULL;
    default:
        break;
    }
    Slice rest = slice_from(text, at);
    int32_t character = utf8_next(&rest);
    *size = text.size - at - rest.size;
    return character < 0x20 || character == 0xFFFE || character == 0xFFFF ? "\xEF\xBF\xBD" : NULL;
}

static void escape(Buffer *out, Slice text, bool in_value) {
    size_t start = 0;
    for (size_t at = 0, size; at < text.size; at += size) {
        signed char c = (signed char)text.data[at];
        size = 1;
        const char *escaped = c > '>' || (c > '&' && c < '<') || c == ' ' ? NULL : escape_of(text, at, in_value, &size);
        if (escaped) {
            buffer_append(out, (Slice){text.data + start, at - start});
            buffer_add(out, escaped);
            start = at + size;
        }
    }
    buffer_append(out, slice_from(text, start));
}

void xml_escape(Buffer *out, Slice text) {
    escape(out, text, false);
}

void xml_escape_value(Buffer *out, Slice text) {
    escape(out, text, true);
}

static const Binding *bound(Writer *writer, const char *prefix) {
    if (writer->last_found < writer->scope.count && text_equal(writer->scope.items[writer->last_found].prefix, prefix))
        return &writer->scope.items[writer->last_found];
    for (size_t index = writer->scope.count; index--;)
        if (text_equal(writer->scope.items[index].prefix, prefix))
            return &writer->scope.items[writer->last_found = index];
    return NULL;
}

static void bind(Writer *writer, const char *prefix, const char *uri) {
    writer->last_found = SIZE_MAX;
    (void)LIST_ADD(writer->ctx, &writer->scope, (Binding){prefix, uri, namespace_by_uri(uri)});
}

static bool binds(const Binding *binding, const XmlSpelling *name) {
    return binding && (name->known ? binding->known == name->known : text_equal(binding->uri, name->uri));
}

static XmlSpelling spelling_of(const char *name, const XmlSpelling *spelling) {
    if (spelling)
        return *spelling;
    const char *colon = strchr(name, ':');
    const Namespace *known = colon ? namespace_by_prefix(slice_between(name, colon)) : NULL;
    return known ? (XmlSpelling){name, colon + 1, known->prefix, known->transitional, known, {0}, NULL}
                 : (XmlSpelling){name, name, "", "", NULL, {0}, NULL};
}

void xml_set_note(Context *ctx, XmlNode *node, const char *note) {
    if (!xml_is_element(node) || (note ? text_equal(xml_note(node), note) : !xml_note(node)))
        return;
    XmlSpelling *own = NEW(ctx, XmlSpelling);
    if (!own)
        return;
    *own = spelling_of(node->name, node->spelling);
    own->note = note ? text_copy(ctx, note) : NULL;
    node->spelling = own;
}

/* The prefix to write a name with. It is bound here if the scope has none. An attribute cannot use the default. */
static const char *prefix_for(Writer *writer, const XmlSpelling *name, bool attribute) {
    if (!*name->uri) {
        const Binding *by_default = attribute ? NULL : bound(writer, "");
        if (by_default && *by_default->uri)
            bind(writer, "", "");
        return "";
    }
    if (text_equal(name->prefix, "xml") || binds(bound(writer, name->prefix), name))
        return name->prefix;
    EACH (binding, &writer->scope)
        if (binds(binding, name) && (*binding->prefix || !attribute) && bound(writer, binding->prefix) == binding)
            return binding->prefix;
    const char *prefix = *name->prefix || !name->known ? name->prefix : name->known->prefix;
    for (unsigned number = 1; bound(writer, prefix) && !writer->ctx->call->exhausted; number++)
        prefix = text_format(writer->ctx, "ns%u", number);
    bind(writer, prefix, name->uri);
    return prefix;
}

static void write_name(Buffer *out, const char *prefix, const char *local) {
    buffer_add(out, prefix);
    if (*prefix)
        buffer_put(out, ':');
    buffer_add(out, local);
}

static void write_attribute(Buffer *out, const char *prefix, const char *local, const char *value) {
    buffer_put(out, ' ');
    write_name(out, prefix, local);
    buffer_add(out, "=\"");
    xml_escape_value(out, slice_of(value));
    buffer_put(out, '"');
}

static const char *uri_to_write(const Writer *writer, const char *uri) {
    const Namespace *known = writer->strict ? namespace_by_uri(uri) : NULL;
    return known ? namespace_uri(known, true) : uri;
}

static bool is_declaration(const XmlAttribute *attribute) {
    return !attribute->spelling && text_starts(attribute->name, "xmlns");
}

static void write_declarations(Writer *writer, size_t from) {
    for (size_t index = from; index < writer->scope.count; index++) {
        const Binding *binding = &writer->scope.items[index];
        write_attribute(writer->out, *binding->prefix ? "xmlns" : "", *binding->prefix ? binding->prefix : "xmlns",
                        uri_to_write(writer, binding->uri));
    }
}

/* mc:Choice names its namespaces by prefix in a value, so one that came from another tree needs them declared. */
static void bind_required(Writer *writer, const XmlNode *node) {
    Slice rest = slice_of(xml_get(node, "Requires")), prefix;
    while (slice_split(&prefix, &rest, ' ')) {
        const Namespace *known = namespace_by_prefix(prefix);
        if (known && !bound(writer, known->prefix))
            bind(writer, known->prefix, known->transitional);
    }
}

static void write_node(Writer *writer, const XmlNode *node);

static void write_element(Writer *writer, const XmlNode *node) {
    Buffer *out = writer->out;
    size_t outer = writer->scope.count;
    for (const XmlAttribute *item = node->attributes; item; item = item->next)
        if (is_declaration(item))
            bind(writer, item->name + (item->name[5] ? 6 : 5), item->value);
    if (xml_is(node, "mc:Choice"))
        bind_required(writer, node);
    XmlSpelling name = spelling_of(node->name, node->spelling);
    const char *prefix = prefix_for(writer, &name, false);
    buffer_put(out, '<');
    write_name(out, prefix, name.local);
    write_declarations(writer, outer);
    size_t declared = writer->scope.count;
    bool names_a_namespace = writer->strict && xml_is(node, "a:graphicData");
    for (const XmlAttribute *item = node->attributes; item; item = item->next) {
        if (is_declaration(item))
            continue;
        XmlSpelling own = spelling_of(item->name, item->spelling);
        write_attribute(out, prefix_for(writer, &own, true), own.local,
                        names_a_namespace ? uri_to_write(writer, item->value) : item->value);
    }
    write_declarations(writer, declared);
    buffer_add(out, node->first ? ">" : "/>");
    for (const XmlNode *child = node->first; child; child = child->next)
        write_node(writer, child);
    if (node->first) {
        buffer_add(out, "</");
        write_name(out, prefix, name.local);
        buffer_put(out, '>');
    }
    writer->scope.count = MIN(writer->scope.count, outer);
}

static void write_node(Writer *writer, const XmlNode *node) {
    if (xml_is_element(node)) {
        write_element(writer, node);
    } else if (xml_is(node, "#text")) {
        xml_escape(writer->out, slice_of(node->text));
    } else if (xml_is(node, "#document")) {
        buffer_add(writer->out, "<?xml version=\"1.0\" encoding=\"UTF-8\" standalone=\"yes\"?>\r\n");
        for (const XmlNode *child = node->first; child; child = child->next)
            write_node(writer, child);
    } else {
        buffer_format(writer->out, xml_is(node, "#comment") ? "<!--%s-->" : "<?%s?>", node->text);
    }
}

void xml_write(Buffer *out, Context *ctx, const XmlNode *node, bool strict) {
    SCRATCH(scratch, ctx);
    Writer writer = {.out = out, .ctx = &scratch, .strict = strict};
    if (node)
        write_node(&writer, node);
}

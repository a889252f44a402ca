/* Builds a tree from libxml2's SAX events. */
#include "opc/internal.h"

#include <errno.h>
#include <libxml/parser.h>
#include <pthread.h>

enum { SPELLINGS = 256, PUSHED_AT_ONCE = 64 << 10 };

/* libxml2 interns names, so three pointers identify one. */
typedef struct SeenName {
    const xmlChar *local, *prefix, *uri;
    const XmlSpelling *spelling;
    struct SeenName *next;
} SeenName;

typedef struct Builder {
    Context *ctx;
    const char *what;
    xmlParserCtxtPtr parser;
    XmlNode *current;
    Buffer text;
    uint64_t depth;
    int status;
    SeenName *seen[SPELLINGS];
    const xmlChar *last_uri;
    XmlSpelling last_namespace;
} Builder;

static void halt(Builder *builder, int status) {
    builder->status = builder->status ? builder->status : status;
    xmlStopParser(builder->parser);
}

static const XmlSpelling *new_spelling(Builder *builder, const char *local, const char *prefix, const xmlChar *uri) {
    Context *ctx = builder->ctx;
    if (uri && uri != builder->last_uri) {
        builder->last_uri = uri;
        builder->last_namespace =
            (XmlSpelling){.uri = text_copy(ctx, (const char *)uri), .known = namespace_by_uri((const char *)uri)};
    }
    XmlSpelling *spelling = NEW(ctx, XmlSpelling);
    if (!spelling)
        return NULL;
    *spelling = uri ? builder->last_namespace : (XmlSpelling){.uri = ""};
    BUFFER(name, ctx);
    if (spelling->known) {
        buffer_add(&name, spelling->known->prefix);
        buffer_put(&name, ':');
    } else if (uri) {
        buffer_format(&name, "{%s}", spelling->uri);
    }
    size_t local_at = name.size;
    buffer_add(&name, local);
    spelling->name = buffer_keep(&name, ctx);
    spelling->prefix = text_copy(ctx, prefix);
    if (ctx->call->exhausted)
        return NULL;
    spelling->local = spelling->name + local_at;
    return spelling;
}

static const XmlSpelling *spell(Builder *builder, const xmlChar *local, const xmlChar *prefix, const xmlChar *uri) {
    SeenName **bucket = &builder->seen[((uintptr_t)local * UINT64_C(0x9E3779B97F4A7C15) >> 40) % SPELLINGS];
    int steps = 0;
    for (const SeenName *seen = *bucket; seen && steps++ < 16; seen = seen->next)
        if (seen->local == local && seen->prefix == prefix && seen->uri == uri)
            return seen->spelling;
    SeenName *seen = NEW(builder->ctx, SeenName);
    if (!seen)
        return NULL;
    *seen =
        (SeenName){local, prefix, uri, new_spelling(builder, (const char *)local, (const char *)prefix, uri), *bucket};
    *bucket = seen;
    return seen->spelling;
}

static XmlNode *add_node(Builder *builder, const char *name, const char *text) {
    XmlNode *node = context_allocate(builder->ctx, sizeof *node), *parent = builder->current;
    if (!node) {
        halt(builder, QUIRE_LIMIT_EXCEEDED);
        return NULL;
    }
    *node = (XmlNode){.name = name, .parent = parent, .previous = parent->last, .text = text};
    *(parent->last ? &parent->last->next : &parent->first) = node;
    parent->last = node;
    return node;
}

static void flush_text(Builder *builder) {
    if (builder->text.size)
        add_node(builder, "#text", buffer_keep(&builder->text, builder->ctx));
    builder->text.size = 0;
}

static XmlAttribute **add_attribute(Builder *builder, XmlAttribute **last, XmlAttribute attribute) {
    *last = context_allocate(builder->ctx, sizeof **last);
    if (!*last)
        return last;
    **last = attribute;
    return &(*last)->next;
}

static void on_start(void *payload, const xmlChar *local, const xmlChar *prefix, const xmlChar *uri, int declared,
                     const xmlChar **declarations, int count, int defaulted, const xmlChar **attributes) {
    (void)defaulted;
    Builder *builder = payload;
    Context *ctx = builder->ctx;
    if (++builder->depth > ctx->call->limits->xml_depth) {
        halt(builder, FAIL_LIMIT(ctx, xml_depth, "the nesting of %s", builder->what));
        return;
    }
    flush_text(builder);
    const XmlSpelling *spelling = spell(builder, local, prefix, uri);
    XmlNode *node = spelling ? add_node(builder, spelling->name, NULL) : NULL;
    if (!node) {
        halt(builder, QUIRE_LIMIT_EXCEEDED);
        return;
    }
    node->spelling = spelling;
    builder->current = node;
    XmlAttribute **last = &node->attributes;
    for (; declared--; declarations += 2) {
        const char *name = declarations[0] ? text_format(ctx, "xmlns:%s", declarations[0]) : "xmlns";
        last = add_attribute(builder, last,
                             (XmlAttribute){.name = name, .value = text_copy(ctx, (const char *)declarations[1])});
    }
    for (; count--; attributes += 5) {
        spelling = spell(builder, attributes[0], attributes[1], attributes[2]);
        const char *value = slice_copy(ctx, slice_between((const char *)attributes[3], (const char *)attributes[4]));
        if (spelling)
            last = add_attribute(builder, last, (XmlAttribute){spelling->name, value, spelling, NULL});
    }
}

static void on_end(void *payload, const xmlChar *local, const xmlChar *prefix, const xmlChar *uri) {
    (void)local, (void)prefix, (void)uri;
    Builder *builder = payload;
    if (builder->status)
        return;
    flush_text(builder);
    builder->depth--;
    builder->current = builder->current->parent;
}

static void on_text(void *payload, const xmlChar *text, int size) {
    buffer_append(&((Builder *)payload)->text, (Slice){(const char *)text, (size_t)size});
}

/* Text that is waiting stays so, and comes out in one node after the comment. */
static void on_comment(void *payload, const xmlChar *text) {
    Builder *builder = payload;
    add_node(builder, "#comment", text_copy(builder->ctx, (const char *)text));
}

static void on_instruction(void *payload, const xmlChar *target, const xmlChar *data) {
    Builder *builder = payload;
    add_node(builder, "#instruction", text_format(builder->ctx, "%s %s", target, text_or((const char *)data, "")));
}

/* Entities can expand without end or name outside files, and ECMA-376 part 2 forbids the DTD that declares them. */
static void on_dtd(void *payload, const xmlChar *name, const xmlChar *public_id, const xmlChar *system_id) {
    (void)name, (void)public_id, (void)system_id;
    Builder *builder = payload;
    halt(builder, FAIL(builder->ctx, QUIRE_CORRUPT, "Office does not open such a file either. Ask for a sound copy.",
                       "%s has a DTD, which Office files may not have", builder->what));
}

#if LIBXML_VERSION >= 21200
static void on_error(void *payload, const xmlError *error) {
#else
static void on_error(void *payload, xmlError *error) {
#endif
    Builder *builder = payload;
    if (builder->status || (error->level != XML_ERR_FATAL && error->code != XML_NS_ERR_UNDEFINED_NAMESPACE &&
                            error->code != XML_ERR_NO_MEMORY))
        return;
    /* libxml2 reports some failures of memory as damage, and then only errno tells. */
    builder->status =
        error->code == XML_ERR_NO_MEMORY || errno == ENOMEM
            ? call_out_of_memory(builder->ctx->call)
            : FAIL(builder->ctx, QUIRE_CORRUPT, DAMAGED_HINT, "%s is not well-formed XML at line %d: %.*s",
                   builder->what, error->line, SLICE_ARGS(slice_trim(slice_of(error->message))));
}

static int push_all(Builder *builder, XmlSource source, void *payload) {
    errno = 0;
    for (Slice chunk = {0}; !builder->status;) {
        if (!chunk.size)
            TRY(source(&chunk, payload));
        TRY(context_check(builder->ctx));
        size_t size = MIN(chunk.size, (size_t)PUSHED_AT_ONCE);
        xmlParseChunk(builder->parser, chunk.data, (int)size, !size);
        if (!size)
            break;
        chunk = slice_from(chunk, size);
    }
    if (!builder->status && (!builder->parser->wellFormed || builder->depth || !xml_child(builder->current, NULL)))
        return errno == ENOMEM ? call_out_of_memory(builder->ctx->call)
                               : FAIL(builder->ctx, QUIRE_CORRUPT, "Ask for a sound copy of the file.",
                                      "%s is not well-formed XML", builder->what);
    return builder->status ? builder->status : context_check(builder->ctx);
}

void xml_start(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, xmlInitParser);
}

int xml_parse_from(XmlNode **root, Context *ctx, XmlSource source, void *payload, const char *what) {
    xml_start();
    xmlSAXHandler events = {.initialized = XML_SAX2_MAGIC,
                            .startElementNs = on_start,
                            .endElementNs = on_end,
                            .characters = on_text,
                            .ignorableWhitespace = on_text,
                            .cdataBlock = on_text,
                            .comment = on_comment,
                            .processingInstruction = on_instruction,
                            .internalSubset = on_dtd,
                            .serror = on_error};
    XmlNode *document = xml_new(ctx, "#document");
    NEED(document);
    Builder builder = {.ctx = ctx, .what = what, .current = document, .text = {.call = ctx->call}};
    builder.parser = xmlCreatePushParserCtxt(&events, &builder, NULL, 0, NULL);
    if (!builder.parser) {
        call_out_of_memory(ctx->call);
        return QUIRE_LIMIT_EXCEEDED;
    }
    /* With no DTD, NOENT only decodes &amp; in attributes. HUGE lifts libxml2's limits in favour of quire's own. */
    xmlCtxtUseOptions(builder.parser, XML_PARSE_NONET | XML_PARSE_NOENT | XML_PARSE_HUGE);
    int status = push_all(&builder, source, payload);
    xmlFreeParserCtxt(builder.parser);
    buffer_release(&builder.text);
    *root = status ? NULL : xml_child(document, NULL);
    return status;
}

static int take_whole(Slice *chunk, void *payload) {
    *chunk = *(Slice *)payload;
    *(Slice *)payload = (Slice){0};
    return 0;
}

int xml_parse(XmlNode **root, Context *ctx, Slice text, const char *what) {
    return xml_parse_from(root, ctx, take_whole, &text, what);
}

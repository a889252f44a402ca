#include "xlsx/sheet/records.h"

enum { LOOK_AHEAD = 32 << 10 };

typedef enum MarkKind { MARK_START, MARK_EMPTY, MARK_END, MARK_OTHER, MARK_NONE } MarkKind;

/* A tag, comment or the like, by its offsets from `records->at`. */
typedef struct Mark {
    MarkKind kind;
    size_t start, end;
} Mark;

static Slice pending(const Records *records) {
    return slice_from(buffer_slice(&records->bytes), records->at);
}

static int pad(Records *records) {
    char *room = buffer_room(&records->bytes, RECORDS_PADDING);
    NEED(room);
    memset(room, 0, RECORDS_PADDING);
    return 0;
}

static int read_more(Records *records) {
    buffer_consume(&records->bytes, records->at);
    records->dropped += records->at;
    records->at = 0;
    size_t before = records->bytes.size;
    TRY(part_reader_next(&records->bytes, records->reader));
    if (records->bytes.size == before)
        records->reader = NULL;
    return pad(records);
}

static const char *find_tag_end(const char *at, const char *end) {
    for (; at && at < end; at++) {
        if (*at == '>')
            return at + 1;
        if ((*at == '"' || *at == '\'') && (at = memchr(at + 1, *at, (size_t)(end - at - 1))) == NULL)
            break;
    }
    return NULL;
}

/* Where the mark that starts the text ends, or NULL if that is not in memory yet. */
static const char *find_mark_end(MarkKind *kind, Slice text) {
    const char *closer = is_letter(text.data[1]) || text.data[1] == '/' ? NULL
                         : slice_starts(text, "<!--")                   ? "-->"
                         : slice_starts(text, "<![")                    ? "]]>"
                         : slice_starts(text, "<?")                     ? "?>"
                                                                        : NULL;
    *kind = MARK_OTHER;
    if (closer) {
        const char *found = memmem(text.data + 2, text.size - 2, closer, strlen(closer));
        return found ? found + strlen(closer) : NULL;
    }
    const char *end = find_tag_end(text.data, text.data + text.size);
    if (end && text.data[1] != '!')
        *kind = text.data[1] == '/' ? MARK_END : end[-2] == '/' ? MARK_EMPTY : MARK_START;
    return end;
}

static int next_mark(Mark *mark, Records *records, size_t from) {
    for (;;) {
        Slice text = pending(records);
        const char *start = memchr(text.data + from, '<', text.size - from);
        const char *end = start ? find_mark_end(&mark->kind, slice_between(start, text.data + text.size)) : NULL;
        from = start ? (size_t)(start - text.data) : text.size;
        if (end || !records->reader) {
            *mark = (Mark){end ? mark->kind : MARK_NONE, from, end ? (size_t)(end - text.data) : text.size};
            return 0;
        }
        /* Doubling keeps the search for the end of a huge mark linear. */
        for (size_t wanted = text.size + (text.size - from); records->reader && pending(records).size <= wanted;)
            TRY(read_more(records));
    }
}

static Slice tag_name(Slice tag) {
    return (Slice){tag.data + 1, strcspn(tag.data + 1, " \t\r\n/>")};
}

/* The scanner reads UTF-8 alone, so libxml2 turns any other encoding into that first. */
static int recode(Records *records, Part *part) {
    Slice start = {buffer_slice(&records->bytes).data, MIN(records->bytes.size, 100)};
    const char *declared = memmem(start.data, start.size, "encoding=", strlen("encoding="));
    if (!memchr(start.data, 0, start.size) &&
        (!declared || slice_starts_caseless(slice_of(declared + strlen("encoding=") + 1), "utf-8")))
        return 0;
    SCRATCH(scratch, records->ctx);
    XmlNode *root;
    TRY(part_peek_xml(&root, &scratch, part));
    records->reader = NULL;
    records->bytes.size = 0;
    xml_write(&records->bytes, &scratch, root, false);
    return pad(records);
}

static void enter_container(Records *records, Slice root_tag, Slice tag, Mark mark) {
    Context *ctx = records->ctx;
    Slice name = tag_name(tag), front = {pending(records).data, mark.end - (mark.kind == MARK_EMPTY ? 2 : 1)};
    const char *colon = memchr(name.data, ':', name.size);
    RecordScope *scope = &records->scope;
    scope->prefix = slice_keep(ctx, colon ? slice_between(name.data, colon + 1) : (Slice){0});
    scope->opening =
        slice_of(text_format(ctx, "%.*s%.*s>", SLICE_ARGS(root_tag), SLICE_ARGS(slice_from(front, mark.start))));
    const char *root_end = root_tag.size ? text_format(ctx, "</%.*s>", SLICE_ARGS(tag_name(root_tag))) : "";
    scope->closing = slice_of(text_format(ctx, "</%.*s>%s", SLICE_ARGS(name), root_end));
    records->head = slice_of(text_format(ctx, "%.*s>", SLICE_ARGS(front)));
    records->has_container = true;
    records->ended = mark.kind == MARK_EMPTY;
    records->at += mark.end;
}

static int find_container(Records *records, const char *container) {
    Slice root_tag = {0};
    size_t depth = 0;
    for (Mark mark = {0};;) {
        TRY(next_mark(&mark, records, mark.end));
        if (mark.kind == MARK_NONE) {
            records->head = slice_keep(records->ctx, pending(records));
            records->at += mark.end;
            records->ended = true;
            return 0;
        }
        Slice tag = {pending(records).data + mark.start, mark.end - mark.start}, name = tag_name(tag);
        const char *colon = memchr(name.data, ':', name.size);
        if (mark.kind <= MARK_EMPTY && depth <= 1 &&
            slice_is(colon ? slice_between(colon + 1, name.data + name.size) : name, container)) {
            enter_container(records, root_tag, tag, mark);
            return 0;
        }
        if (mark.kind == MARK_START && !depth++)
            root_tag = slice_keep(records->ctx, tag);
        depth -= mark.kind == MARK_END && depth;
    }
}

int records_open(Records **out, Context *ctx, Part *part, const char *container) {
    Records *records = *out = NEW(ctx, Records);
    NEED(records);
    *records = (Records){.ctx = ctx, .scope.part_name = part->name};
    TRY(buffer_attach(&records->bytes, ctx));
    TRY(part_reader_open(&records->reader, ctx, part));
    records->declared_size = part_reader_declared_size(records->reader);
    TRY(read_more(records));
    TRY(recode(records, part));
    return find_container(records, container);
}

int records_open_bytes(Records **out, Context *ctx, const RecordScope *scope, Slice bytes) {
    NEED(*out = NEW(ctx, Records));
    **out = (Records){.ctx = ctx, .scope = *scope};
    TRY(buffer_attach(&(*out)->bytes, ctx));
    buffer_append(&(*out)->bytes, bytes);
    buffer_add(&(*out)->bytes, "</>");
    TRY(pad(*out));
    return context_check(ctx);
}

int records_peek(Slice *out, Records *records) {
    if (records->reader && pending(records).size < LOOK_AHEAD)
        TRY(read_more(records));
    *out = slice_from(pending(records), records->ended ? pending(records).size : 0);
    return 0;
}

int records_next(Slice *element, Slice *before, Records *records) {
    *element = *before = (Slice){0};
    size_t start = 0, depth = 0;
    for (Mark mark = {0}; !records->ended;) {
        TRY(next_mark(&mark, records, mark.end));
        if (mark.kind == MARK_NONE)
            return FAIL(records->ctx, QUIRE_CORRUPT, "Ask for a sound copy of the file.",
                        "%s ends in the middle of its data", records->scope.part_name);
        start = depth ? start : mark.start;
        records->ended = mark.kind == MARK_END && !depth;
        depth += mark.kind == MARK_START;
        depth -= mark.kind == MARK_END && depth;
        if (depth || mark.kind == MARK_OTHER)
            continue;
        *before = (Slice){pending(records).data, start};
        *element = records->ended ? (Slice){0} : (Slice){before->data + start, mark.end - start};
        records->at += mark.end;
        break;
    }
    return 0;
}

int records_skip(Records *records, uint64_t most) {
    if (records->declared_size - MIN(records->dropped, records->declared_size) > most)
        return 0;
    uint64_t limit = records->dropped + most;
    for (Slice element, before; !records->ended && records->dropped < limit;)
        TRY(records_next(&element, &before, records));
    return 0;
}

static int parse_joined(XmlNode **root, Context *ctx, const char *name, const Slice pieces[3]) {
    BUFFER(text, ctx);
    for (size_t index = 0; index < 3; index++)
        buffer_append(&text, pieces[index]);
    return xml_parse(root, ctx, buffer_slice(&text), name);
}

int records_parse(XmlNode **element, Context *ctx, const RecordScope *scope, Slice bytes) {
    TRY(parse_joined(element, ctx, scope->part_name, (Slice[]){scope->opening, bytes, scope->closing}));
    for (size_t at = 0; at < scope->closing.size; at++)
        if (scope->closing.data[at] == '<')
            *element = xml_child(*element, NULL);
    return 0;
}

int records_head(XmlNode **root, Context *ctx, const Records *records) {
    return parse_joined(root, ctx, records->scope.part_name, (Slice[]){records->head, records->scope.closing, {0}});
}

int records_frame(XmlNode **root, Context *ctx, Records *records) {
    for (Slice element, before; !records->ended;)
        TRY(records_next(&element, &before, records));
    while (records->reader)
        TRY(read_more(records));
    Slice closing = records->scope.closing;
    Slice own_end = {closing.data, records->has_container ? strcspn(closing.data, ">") + 1 : 0};
    return parse_joined(root, ctx, records->scope.part_name, (Slice[]){records->head, own_end, pending(records)});
}

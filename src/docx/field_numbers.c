#include "docx/field_numbers.h"

#include "base/number.h"
#include "docx/core/cut_fields.h"
#include "docx/line.h"
#include "docx/numbering.h"

enum { LEVELS = 9, BODY_LEVEL = LEVELS };

/* The lists that Word has built in. A sign stands for the number: 1, a, A, i or I. */
static const char *const number_default[LEVELS] = {"1)", "a)", "i)", "(1)", "(a)", "(i)", "1.", "a.", "i."},
                         *const outline_default[LEVELS] = {"I.", "A.", "1.", "a)", "(1)", "(a)", "(i)", "(a)", "(i)"};

typedef struct Tally {
    int64_t values[LEVELS + 1];
    bool is_started[LEVELS + 1];
} Tally;

typedef struct Counting {
    Context *ctx;
    Document *document;
    Numbering numbering;
    /* The AUTONUM fields share one count, with a level for body text. So do the built-in lists. */
    Tally automatic, built_in;
    const XmlNode *counted; /* The last paragraph with an AUTONUM field. */
    int heading_depth;      /* The level of the last heading with one, from 1. */

    /* The last item of a list, which a LISTNUM field with no name follows. */
    const char *list, *name; /* A list's id, or else the name of one that is built in. */
    int level;
    const XmlNode *paragraph;
    const Field *field; /* NULL if it is the paragraph's own number. */
} Counting;

bool field_is_counted(const Field *field) {
    Slice rest = slice_trim(slice_of(field->instruction));
    return !field->is_in_code && (slice_starts_caseless(rest, "AUTONUM") || slice_starts_caseless(rest, "LISTNUM"));
}

const char *field_number(const Field *field) {
    const XmlNode *code = xml_find_next(field->begin, xml_ancestor(field->begin, "w:p"), "w:instrText");
    return code ? text_or(xml_note(code), "") : "";
}

int field_label_of(FieldLabel *out, Context *ctx, const XmlNode *paragraph) {
    FieldList fields = {0};
    const Field *first = NULL;
    *out = (FieldLabel){0};
    if (xml_find(paragraph, "w:instrText"))
        TRY(fields_scan(&fields, ctx, paragraph));
    EACH (field, &fields)
        if (!first && field_is_counted(field) && xml_ancestor(field->begin, "w:p") == paragraph)
            first = field;
    if (!first)
        return 0;
    BUFFER(before, ctx);
    for (const XmlNode *run = xml_find(paragraph, "w:r"); run && run != first->begin->parent;
         run = xml_find_next(run, paragraph, "w:r"))
        if (!word_is_deleted(run) && xml_ancestor(run, "w:p") == paragraph)
            line_add_text(&before, run);
    Slice word = slice_trim(buffer_slice(&before));
    for (size_t at = 0; at < word.size; at++)
        if (is_space(word.data[at]) || is_digit(word.data[at]))
            return 0;
    const char *line = line_text(ctx, paragraph), *number = field_number(first);
    NEED(line);
    size_t size = MIN(before.size + strlen(number), strlen(line));
    *out = (FieldLabel){*first, buffer_keep(&before, ctx), number, line + size};
    return context_check(ctx);
}

bool field_shows_no_result(const Field *field) {
    return (field_is_button(field) && !field->is_in_code) || field_is_counted(field);
}

/* As field_switch, but Word also takes "Name\l3" and "\s:" here. */
static const char *switch_of(Context *ctx, const Field *field, char letter) {
    for (const char *at = field->instruction; (at = strchr(at, '\\')); at++) {
        if (at[1] != letter && at[1] != letter - 'a' + 'A')
            continue;
        at += 2 + strspn(at + 2, " ");
        return *at == '"' ? slice_copy(ctx, (Slice){at + 1, strcspn(at + 1, "\"")})
                          : slice_copy(ctx, (Slice){at, strcspn(at, " \\")});
    }
    return NULL;
}

/* `start` is negative for the next number. */
static void tally_advance(Tally *tally, int level, int64_t start) {
    tally->values[level] = start >= 0 ? start : tally->is_started[level] ? tally->values[level] + 1 : 1;
    tally->is_started[level] = true;
    for (int deeper = level + 1; deeper <= LEVELS; deeper++)
        tally->is_started[deeper] = false;
}

/* "2.1." for the first `count` levels. One that was skipped counts as 1, as in a list. */
static void add_path(Buffer *out, Tally *tally, int count) {
    for (int level = 0; level < count; level++) {
        if (!tally->is_started[level])
            tally->values[level] = tally->is_started[level] = true;
        buffer_format(out, "%" PRId64 ".", tally->values[level]);
    }
}

static int add_by_pattern(Buffer *out, Counting *job, const char *pattern, int64_t value) {
    static const char signs[] = "1aAiI";
    static const char *const formats[] = {"decimal", "lowerLetter", "upperLetter", "lowerRoman", "upperRoman"};
    for (const char *at = pattern; *at; at++) {
        const char *sign = strchr(signs, *at);
        if (sign)
            TRY(counter_add(out, &job->numbering.counter, formats[sign - signs], NULL, value));
        else
            buffer_put(out, *at);
    }
    return 0;
}

/* A paragraph has one number, however many of these fields it has. */
static int count_automatic(Buffer *out, Counting *job, const Field *field, const XmlNode *paragraph) {
    int heading = MIN(paragraph_heading_level(job->document, paragraph), LEVELS),
        level = heading ? heading - 1 : BODY_LEVEL;
    if (paragraph != job->counted)
        tally_advance(&job->automatic, level, -1);
    job->counted = paragraph;
    job->heading_depth = heading ? heading : job->heading_depth;
    int64_t value = job->automatic.values[level];
    Slice type = slice_trim(slice_of(field->instruction));
    if (slice_starts_caseless(type, "AUTONUMOUT"))
        return add_by_pattern(out, job, heading ? outline_default[level] : "1.", value);
    if (slice_starts_caseless(type, "AUTONUMLGL"))
        add_path(out, &job->automatic, heading ? level : job->heading_depth);
    TRY(counter_add(out, &job->numbering.counter, counter_format_of_switch(text_or(field_switch(field, "\\*"), "")),
                    NULL, value));
    if (!switch_of(job->ctx, field, 'e'))
        buffer_add(out, text_or(switch_of(job->ctx, field, 's'), "."));
    return 0;
}

static bool has_text_between(const XmlNode *from, const XmlNode *to) {
    for (; from && from != to; from = xml_find_next(from, NULL, NULL))
        if (xml_is(from, "w:t") && !word_is_deleted(from) && slice_trim(slice_of(xml_text(from))).size)
            return true;
    return false;
}

/* A field goes a level below its paragraph's own number, or a field just before it. Any other stays on the level. */
static int usual_level(const Counting *job, const Field *field, const XmlNode *paragraph) {
    return job->level +
           (job->paragraph == paragraph && (!job->field || !has_text_between(job->field->end, field->begin)));
}

static int count_item(Buffer *out, Counting *job, const Field *field, const XmlNode *paragraph) {
    Context *ctx = job->ctx;
    const char *word = field_argument(field), *name = slice_copy(ctx, (Slice){word, strcspn(word, "\\")}),
               *list = *name ? numbering_named(&job->numbering, name) : job->list;
    bool goes_on = list
                       ? numbering_definition(&job->numbering, list) == numbering_definition(&job->numbering, job->list)
                       : !job->list;
    int64_t wanted = integer_or(switch_of(ctx, field, 'l'), (goes_on ? usual_level(job, field, paragraph) : 0) + 1),
            start = MIN(integer_or(switch_of(ctx, field, 's'), -1), INT16_MAX);
    int level = (int)MIN(MAX(wanted, 1), LEVELS) - 1;
    job->name = *name ? name : job->name;
    job->list = list;
    job->level = level;
    job->paragraph = paragraph;
    job->field = field;
    if (list) {
        ListLabel label;
        TRY(numbering_next_field(&label, &job->numbering, ctx, field->begin, (ListStep){list, level, start}));
        buffer_add(out, text_or(label.text, ""));
        return 0;
    }
    tally_advance(&job->built_in, level, start);
    if (!text_equal_caseless(job->name, "LegalDefault"))
        return add_by_pattern(
            out, job, (text_equal_caseless(job->name, "OutlineDefault") ? outline_default : number_default)[level],
            job->built_in.values[level]);
    add_path(out, &job->built_in, level + 1);
    return 0;
}

static int count_field(Counting *job, const Field *field) {
    Context *keeper = job->document->package->ctx;
    const XmlNode *paragraph = xml_ancestor(field->begin, "w:p");
    BUFFER(number, job->ctx);
    xml_set_note(keeper, field->begin, NULL);
    if (slice_starts_caseless(slice_trim(slice_of(field->instruction)), "LISTNUM"))
        TRY(count_item(&number, job, field, paragraph));
    else
        TRY(count_automatic(&number, job, field, paragraph));
    const char *note = buffer_text(&number);
    for (XmlNode *node = field->begin; node && node != field->end; node = xml_find_next(node, NULL, NULL)) {
        if (!xml_is_any(node, "w:instrText w:t") || word_is_deleted(node))
            continue;
        xml_set_note(keeper, node, note);
        note = "";
    }
    return 0;
}

static int count_paragraph(Counting *job, const XmlNode *paragraph) {
    ListLabel label;
    TRY(numbering_next(&label, &job->numbering, job->ctx, paragraph));
    if (!label.text || label.is_bullet)
        return 0;
    job->list = numbering_place(&job->numbering, paragraph).list;
    job->level = label.level;
    job->paragraph = paragraph;
    job->field = NULL;
    return 0;
}

/* By their first marks. One that was spelled out is put in the place of its w:fldSimple. */
static int find_counted(Map *out, Context *ctx, Document *document, const FieldList *fields) {
    EACH (field, fields) {
        if (!field_is_counted(field) || !xml_ancestor(field->begin, "w:p") || xml_ancestor(field->begin, "mc:Fallback"))
            continue;
        if (field->begin == field->end) {
            XmlNode *insertion = xml_count(field->begin, NULL) == 1 ? xml_child(field->begin, "w:ins") : NULL;
            if (insertion) { /* The marks are a part of the insertion too. */
                xml_append(xml_insert_before(field->begin, xml_copy_empty(document->package->ctx, insertion)),
                           field->begin);
                xml_unwrap(insertion);
            }
            Field whole = field_spell_out(document->package->ctx, field->begin);
            TRY(context_check(document->package->ctx));
            field->begin = whole.begin;
            field->end = whole.end;
        }
        TRY(node_map_put(ctx, out, field->begin, field));
    }
    return 0;
}

int field_numbers_count(Document *document, XmlNode *root) {
    SCRATCH(scratch, document->ctx);
    FieldList fields = {0};
    Map counted = {0};
    TRY(fields_scan(&fields, &scratch, root));
    TRY(find_counted(&counted, &scratch, document, &fields));
    if (!counted.count)
        return 0;
    Document borrowed = *document;
    borrowed.ctx = &scratch;
    borrowed.has_counted_fields = false;
    Counting job = {.ctx = &scratch, .document = &borrowed};
    TRY(numbering_open(&job.numbering, &borrowed));
    document->has_counted_fields = true;
    EACH_BELOW (node, root, NULL) {
        if (xml_is(node, "w:p") && !paragraph_is_deleted(node) && !xml_ancestor(node, "mc:Fallback"))
            TRY(count_paragraph(&job, node));
        else if (xml_is(node, "w:fldChar") && node_map_get(&counted, node))
            TRY(count_field(&job, node_map_get(&counted, node)));
    }
    return context_check(&scratch);
}

int field_numbers_count_stories(Document *document) {
    PartList stories;
    TRY(document_stories(&stories, document));
    for (size_t index = 1; index < stories.count; index++) {
        XmlNode *root;
        TRY(part_xml(&root, stories.items[index]));
        TRY(field_numbers_count(document, root));
    }
    return 0;
}

/* The numbers of a document's paragraphs, and what its fields should show. */
#include "base/number.h"
#include "docx/core/address.h"
#include "docx/core/clauses.h"
#include "docx/field_numbers.h"
#include "docx/property_fields.h"
#include "docx/refresh/citations.h"
#include "text/counter.h"

enum { LEVELS = 9 };

/* The paragraphs above the one in hand, in each list. */
typedef struct Lineage {
    Numbered *parents[LEVELS];
} Lineage;

static void set_label(Numbered *paragraph, Context *ctx, ListLabel label, Lineage *lineage) {
    Slice text = slice_trim(slice_of(label.is_bullet ? NULL : label.text));
    Numbered *parent = NULL;
    if (!text.size)
        return;
    for (int level = label.level; level-- && !parent;)
        parent = lineage->parents[level];
    paragraph->shown = label.text;
    text.size -= text.data[text.size - 1] == '.';
    paragraph->label = paragraph->path = slice_copy(ctx, text);
    if (parent && !strchr(paragraph->label, '.') && !strchr(paragraph->label, ' '))
        paragraph->path =
            text_format(ctx, "%s%s%s", parent->path, *paragraph->label == '(' ? "" : ".", paragraph->label);
    paragraph->parent = parent;
    if (parent)
        parent->has_children = true;
    for (int level = label.level; level < LEVELS; level++)
        lineage->parents[level] = level == label.level ? paragraph : NULL;
}

/* Past a few with one number, they are the items of many short lists, and none is meant. */
static int index_name(Map *index, Context *ctx, Numbered *paragraph) {
    enum { MOST_TWINS = 50 };
    const char *key = text_after_last(paragraph->name, ' ');
    Numbered *twin = map_get(index, key);
    if (!twin)
        return map_put(ctx, index, key, paragraph);
    for (int count = 0; twin->twin && count < MOST_TWINS; count++)
        twin = twin->twin;
    if (!twin->twin)
        twin->twin = paragraph;
    return 0;
}

const char *moved_text_of(Context *ctx, const XmlNode *paragraph) {
    if (!xml_child(paragraph, "w:moveFrom") && !xml_child(paragraph, "w:moveTo"))
        return NULL;
    BUFFER(text, ctx);
    EACH_BELOW (run, paragraph, "w:r")
        if (!xml_ancestor(run, "w:del"))
            line_add_text(&text, run);
    return buffer_keep(&text, ctx);
}

static bool is_inserted(const XmlNode *paragraph) {
    const XmlNode *mark = xml_at(paragraph, "w:pPr/w:rPr");
    return xml_child(mark, "w:ins") || xml_child(mark, "w:moveTo") ||
           xml_at(xml_ancestor(paragraph, "w:tr"), "w:trPr/w:ins");
}

/* Words whose own mark was inserted after them run on into the next paragraph once that is rejected. */
static const XmlNode *opening_of(const XmlNode *paragraph, bool is_rejected) {
    const XmlNode *first = paragraph;
    while (is_rejected && xml_is(xml_previous(first, NULL), "w:p") && is_inserted(xml_previous(first, NULL)))
        first = xml_previous(first, NULL);
    for (;; first = xml_next(first, NULL)) {
        EACH_BELOW (text, first, NULL)
            if (is_rejected ? xml_is_any(text, "w:t w:delText") && !xml_ancestor(text, "w:ins") &&
                                  !xml_ancestor(text, "w:moveTo")
                            : xml_is(text, "w:t") && !word_is_deleted(text))
                return text;
        if (first == paragraph)
            return NULL;
    }
}

/* A clause that a field's "(a)" or "(i)" may be under. */
typedef struct Opened {
    const char *name;
    char kind;    /* Of its own label: '1', 'a', 'A', 'i' or 'I'; 0 for the outermost. */
    char initial; /* The first letter of that. */
} Opened;

typedef struct Counting {
    Survey *survey;
    Numbering numbering;
    Map lineages;
    const Numbered *previous;
    bool is_rejected;
    Opened opened[LEVELS];
    int depth;
    bool has_pending_fields; /* A tracked change so far adds or takes away a field that numbers a clause. */
    /* Where the words are read from a copy of the body: its paragraphs and field marks by the body's, and back. */
    Map copies, originals;
    const XmlNode *naming_field; /* The begin of the last field that gave a paragraph its name. */
} Counting;

/* The paragraph that has the words by which another is named. */
static const XmlNode *wording_of(const Counting *counting, const Numbered *paragraph) {
    return counting->copies.count ? node_map_get(&counting->copies, paragraph->node) : paragraph->node;
}

/* A clause whose number is typed. One of the first level ends the list that came before it. */
static int note_typed_number(Counting *counting, Numbered *paragraph) {
    Survey *survey = counting->survey;
    const XmlNode *wording = wording_of(counting, paragraph);
    Slice opening = slice_trim(slice_of(xml_text(xml_find(wording, "w:t"))));
    if (!opening.size || !is_digit(*opening.data) || is_contents_entry(counting->numbering.document, paragraph->node))
        return 0;
    Slice label = typed_label(slice_of(line_text(survey->memory, wording)));
    if (!label.size)
        return 0;
    if (!memchr(label.data, '.', label.size))
        paragraph->series = NULL;
    paragraph->typed = slice_copy(survey->memory, label);
    return map_put(survey->memory, &survey->typed, paragraph->typed, paragraph);
}

/* A heading's number may also be typed as in "3 Results" or "Chapter 3". */
static int read_heading_name(const char **out, Context *ctx, const XmlNode *heading) {
    enum { LONGEST_DIGITS = 2 };
    CitationList citations = {0};
    Slice text = slice_trim(slice_of(line_text(ctx, heading)));
    size_t digits = text.size ? strspn(text.data, "0123456789") : 0;
    if (digits && digits <= LONGEST_DIGITS && digits < text.size && is_space(text.data[digits]))
        *out = slice_copy(ctx, (Slice){text.data, digits});
    TRY(citations_scan(&citations, ctx, text));
    const Citation *first = citations.items;
    if (citations.count && !citation_names_source(first) && !citation_is_label(first) && citation_is_title(first, text))
        *out = text_format(ctx, "%s %s", first->word, first->number);
    return 0;
}

/* "(i)" is a letter only after "(h)". */
static char kind_of_label(const Counting *counting, Slice label) {
    char initial = *label.data;
    bool is_small = initial >= 'a', is_roman = strspn(label.data, "ivxIVX") >= label.size;
    if (is_digit(initial))
        return '1';
    for (int level = 0; level < counting->depth && label.size == 1; level++)
        is_roman &= counting->opened[level].initial != initial - 1;
    if (is_roman)
        return is_small ? 'i' : 'I';
    return is_small ? 'a' : 'A';
}

/* "7.2(b)" for a "(b)" or "b)". It stands beside the last label of its kind, or else under the last clause. */
static const char *name_below(Counting *counting, Slice label) {
    char kind = kind_of_label(counting, label);
    int level = 1;
    while (level < MIN(counting->depth, LEVELS - 1) && counting->opened[level].kind != kind)
        level++;
    const char *name = text_format(counting->survey->memory, "%s(%.*s)", text_or(counting->opened[level - 1].name, ""),
                                   SLICE_ARGS(label));
    counting->opened[level] = (Opened){name, kind, *label.data};
    counting->depth = level + 1;
    return name;
}

/* What references call the number that a field shows. NULL if it shows none. */
static const char *name_of_shown(bool *is_label, Counting *counting, const char *shown) {
    bool is_bracketed = *shown == '(';
    Slice number = slice_of(shown + is_bracketed);
    while (number.size && strchr(".):- ", number.data[number.size - 1]))
        number.size--;
    *is_label = is_bracketed || (*shown >= 'a' && *shown <= 'z');
    if (!number.size)
        return NULL;
    return *is_label ? name_below(counting, number) : slice_copy(counting->survey->memory, number);
}

/* A number that an AUTONUM or LISTNUM field shows is a part of the text, so it names its clause as a typed one does. */
static int note_field_name(Counting *counting, Numbered *paragraph) {
    Survey *survey = counting->survey;
    FieldLabel label;
    TRY(field_label_of(&label, survey->memory, wording_of(counting, paragraph)));
    if (text_is_empty(label.number))
        return 0;
    bool is_label = true;
    if (slice_trim(slice_of(label.before)).size)
        TRY(read_heading_name(&paragraph->name, survey->memory, wording_of(counting, paragraph)));
    else
        paragraph->name = name_of_shown(&is_label, counting, label.number);
    if (paragraph->name)
        counting->naming_field = label.field.begin;
    return paragraph->name && !is_label ? map_put(survey->memory, &survey->typed, paragraph->name, paragraph) : 0;
}

/* The other LISTNUM fields of a paragraph, as in "Fuel is extra: (a) diesel; (b) oil". A bare "2)" names nothing. */
static int note_items(Counting *counting, Numbered *paragraph) {
    Survey *survey = counting->survey;
    const XmlNode *wording = wording_of(counting, paragraph);
    FieldList fields = {0};
    Numbered *last = paragraph;
    if (xml_find(wording, "w:instrText"))
        TRY(fields_scan(&fields, survey->memory, wording));
    EACH (field, &fields) {
        if (!field_is_counted(field) || field->begin == counting->naming_field ||
            xml_ancestor(field->begin, "w:p") != wording)
            continue;
        bool is_label;
        const char *name = name_of_shown(&is_label, counting, field_number(field));
        XmlNode *begin = counting->copies.count ? node_map_get(&counting->originals, field->begin) : field->begin;
        if (!name || !begin || !is_digit(*text_after_last(name, ' ')) || !strpbrk(name, ".(") ||
            text_equal(name, paragraph->name))
            continue;
        NEED(last = last->next_item = NEW(survey->memory, Numbered));
        *last =
            (Numbered){.node = begin, .name = name, .has_changes = counting->has_pending_fields, .holder = paragraph};
        TRY(index_name(&survey->by_typed_name, survey->memory, last));
        TRY(node_map_put(survey->memory, &survey->by_node, begin, last));
    }
    return 0;
}

static bool is_pending_field(const XmlNode *node) {
    if (!xml_is_any(node, "w:instrText w:delInstrText") || !field_is_counted(&(Field){.instruction = xml_text(node)}))
        return false;
    return word_is_deleted(node) || xml_ancestor(node, "w:ins") || xml_ancestor(node, "w:moveTo");
}

static int note_typed_name(Counting *counting, Numbered *paragraph) {
    Survey *survey = counting->survey;
    const XmlNode *node = paragraph->node;
    if (counting->numbering.document->has_counted_fields)
        TRY(note_field_name(counting, paragraph));
    paragraph->is_counted = paragraph->name != NULL;
    if (!paragraph->is_counted) {
        TRY(note_typed_number(counting, paragraph));
        paragraph->name = paragraph->typed;
    }
    if (!paragraph->name && paragraph->heading_level)
        TRY(read_heading_name(&paragraph->name, survey->memory, wording_of(counting, paragraph)));
    if (!paragraph->name)
        return 0;
    paragraph->opening = opening_of(node, counting->copies.count > 0);
    paragraph->moved_text = moved_text_of(survey->memory, node);
    paragraph->has_changes = paragraph->is_counted ? counting->has_pending_fields : xml_find(node, "w:del") != NULL;
    return index_name(&survey->by_typed_name, survey->memory, paragraph);
}

static int count_paragraph(Counting *counting, XmlNode *node) {
    Survey *survey = counting->survey;
    Context *ctx = survey->memory;
    const Numbered *previous = counting->previous;
    const XmlNode *old = counting->is_rejected ? xml_at(node, "w:pPr/w:pPrChange") : NULL, *counted = old ? old : node;
    Numbered *paragraph = NEW(ctx, Numbered);
    ListLabel label;
    NEED(paragraph);
    *paragraph = (Numbered){.node = node,
                            .place = survey->paragraphs.count,
                            .heading_level = paragraph_heading_level(counting->numbering.document, counted),
                            .heading = previous && !previous->heading_level ? previous->heading : previous,
                            .series = previous ? previous->series : NULL};
    while (paragraph->heading_level && paragraph->heading &&
           paragraph->heading->heading_level >= paragraph->heading_level)
        paragraph->heading = paragraph->heading->heading;
    TRY(numbering_next(&label, &counting->numbering, ctx, counted));
    if (label.text && !label.is_bullet) {
        const XmlNode *definition = numbering_place(&counting->numbering, counted).definition;
        Lineage *lineage = node_map_get(&counting->lineages, definition);
        if (!lineage) {
            NEED(lineage = NEW(ctx, Lineage));
            TRY(node_map_put(ctx, &counting->lineages, definition, lineage));
        }
        set_label(paragraph, ctx, label, lineage);
        paragraph->series = definition;
    }
    if (paragraph->path) {
        paragraph->opening = opening_of(node, counting->is_rejected);
        paragraph->moved_text = moved_text_of(ctx, node);
        paragraph->name = paragraph->path;
        TRY(index_name(&survey->by_path, ctx, paragraph));
    } else {
        TRY(note_typed_name(counting, paragraph));
    }
    if (paragraph->name && paragraph->name != counting->opened[MAX(counting->depth, 1) - 1].name) {
        counting->opened[0].name = paragraph->name;
        counting->depth = 1;
    }
    if (counting->numbering.document->has_counted_fields)
        TRY(note_items(counting, paragraph));
    counting->previous = paragraph;
    TRY(LIST_ADD(ctx, &survey->paragraphs, paragraph));
    return node_map_put(ctx, &survey->by_node, node, paragraph);
}

static int number_paragraphs(Counting counting, DocumentEditor *editor) {
    Survey *survey = counting.survey;
    Context *ctx = survey->memory;
    TRY(clauses_numbering(&counting.numbering, ctx, editor->document));
    EACH_BELOW (node, editor->body, NULL) {
        const char *name =
            xml_is(node, "w:bookmarkStart") ? text_lower(ctx, text_or(xml_get(node, "w:name"), "")) : NULL;
        if (name && !map_get(&survey->starts, name))
            TRY(map_put(ctx, &survey->starts, name, node));
        else if (xml_is(node, "w:bookmarkEnd"))
            TRY(map_put(ctx, &survey->ends, xml_get(node, "w:id"), node));
        if (editor->document->has_counted_fields)
            counting.has_pending_fields |= is_pending_field(node);
        if (xml_is(node, "w:p") && !(counting.is_rejected ? is_inserted(node) : paragraph_is_deleted(node)) &&
            !xml_ancestor(node, "mc:Fallback"))
            TRY(count_paragraph(&counting, node));
    }
    return 0;
}

typedef struct Sequence {
    int64_t value;
    const Numbered *chapter;
} Sequence;

static int count_sequence(const char **out, Context *ctx, Map *sequences, const Survey *survey, const Field *field) {
    const char *key = text_lower(ctx, field_argument(field)), *format = text_or(field_switch(field, "\\*"), "");
    const Numbered *chapter = node_map_get(&survey->by_node, xml_ancestor(field->begin, "w:p"));
    Sequence *sequence = map_get(sequences, key);
    BUFFER(text, ctx);
    if (!sequence) {
        NEED(sequence = NEW(ctx, Sequence));
        TRY(map_put(ctx, sequences, key, sequence));
    }
    const char *restart = field_switch(field, "\\r");
    int64_t level = integer_or(field_switch(field, "\\s"), 0), start = restart ? integer_or(restart, 0) : -1;
    while (chapter && (!chapter->heading_level || chapter->heading_level > level))
        chapter = chapter->heading;
    sequence->value = chapter == sequence->chapter ? sequence->value : 0;
    sequence->chapter = chapter;
    /* The twin of a caption in a text box has the same number. */
    sequence->value = start >= 0 && start < INT32_MAX ? start
                                                      : sequence->value + !(field_switch(field, "\\c") ||
                                                                            xml_ancestor(field->begin, "mc:Fallback"));
    TRY(counter_add(&text, &(Counter){.ctx = ctx}, counter_format_of_switch(format), NULL, sequence->value));
    *out = field_switch(field, "\\h") ? NULL : buffer_keep(&text, ctx);
    return 0;
}

static int survey_new(Survey **out, DocumentEditor *editor) {
    Context *ctx = context_child(editor->ctx);
    NEED(ctx && (*out = NEW(ctx, Survey)));
    (*out)->memory = ctx;
    return 0;
}

int survey_take_rejected(Survey **out, DocumentEditor *editor) {
    TRY(survey_new(out, editor));
    return number_paragraphs((Counting){.survey = *out, .is_rejected = true}, editor);
}

int survey_take_rejected_text(Survey **out, DocumentEditor *editor) {
    TRY(survey_new(out, editor));
    SCRATCH(scratch, editor->ctx);
    Counting counting = {.survey = *out, .is_rejected = true};
    DocumentEditor apart = {.ctx = &scratch, .edit = editor->edit, .document = editor->document, .main = editor->main};
    NEED(apart.body = xml_copy(&scratch, editor->body));
    TRY(context_check(&scratch));
    const XmlNode *copy = apart.body;
    EACH_BELOW (node, editor->body, NULL) {
        copy = xml_find_next(copy, apart.body, NULL);
        if (xml_is(node, "w:p"))
            TRY(node_map_put(&scratch, &counting.copies, node, copy));
        else if (xml_is(node, "w:fldChar"))
            TRY(node_map_put(&scratch, &counting.originals, copy, node));
    }
    TRY(settle_below(&(Settling){.editor = &apart}, apart.body));
    TRY(field_numbers_count(editor->document, apart.body));
    return number_paragraphs(counting, editor);
}

int survey_take(Survey **out, DocumentEditor *editor) {
    NodeList stories;
    Map sequences = {0};
    TRY(survey_new(out, editor));
    Survey *survey = *out;
    Context *ctx = survey->memory;
    TRY(address_scope(&stories, editor, NULL));
    EACH (root, &stories) {
        TRY(field_numbers_count(editor->document, *root));
        TRY(fields_scan(&survey->fields, ctx, *root));
    }
    TRY(number_paragraphs((Counting){.survey = survey}, editor));
    EACH (field, &survey->fields) {
        const char *value = field_is(field, "REF") ? survey_reference(editor, survey, field) : NULL;
        if (field_is(field, "SEQ") && xml_ancestor(field->begin, "w:body"))
            TRY(count_sequence(&value, ctx, &sequences, survey, field));
        else if (field_is(field, "NOTEREF"))
            TRY(survey_note_reference(&value, editor, survey, field));
        else if (field_is(field, "STYLEREF"))
            value = survey_style_reference(survey, field);
        if (!value)
            TRY(field_property_text(&value, editor->document->package, field));
        TRY(node_map_put(ctx, &survey->values, field->begin, text_or(value, "")));
        if (!field_is(field, "TOC"))
            continue;
        EntryList *entries = NEW(ctx, EntryList);
        NEED(entries);
        TRY(survey_entries(entries, editor, survey, field));
        TRY(node_map_put(ctx, &survey->entries, field->begin, entries));
    }
    return running_heads_note(editor, survey);
}

/* A new heading or clause among those that AUTONUM or LISTNUM fields number gets such a field too. */
#include "base/number.h"
#include "docx/compose/compose.h"
#include "docx/core/clauses.h"
#include "docx/field_numbers.h"

#include <stdlib.h>

enum { FARTHEST = 200 };

/* The size of the spaces and punctuation that part a number from its title. */
static size_t gap_size(const char *text) {
    static const char *const marks[] = {" ", "\t", "\u00A0", "\u2003", ".", ":", ")", "- ", "– ", "— "};
    size_t size = 0;
    for (size_t index = 0; index < COUNT(marks);) {
        bool is_there = text_starts(text + size, marks[index]);
        size += is_there ? strlen(marks[index]) : 0;
        index = is_there ? 0 : index + 1;
    }
    return size;
}

/* Whether a heading's first word is a number such as the model shows, and not that of "2.5 million" or "10 Ways". */
static bool is_number_like(Context *ctx, const char *text, const FieldLabel *model) {
    Slice word = {text, strcspn(text, " \t")};
    const char *title = text + word.size + gap_size(text + word.size);
    size_t digits = strspn(text, "0123456789"), size = strlen(model->number);
    if (!word.size || (*title >= 'a' && *title <= 'z' && is_digit(text[word.size - 1])))
        return false;
    if (digits == word.size)
        return slice_trim(slice_of(model->before)).size ||
               llabs(integer_or(slice_copy(ctx, word), 0) - strtoll(model->number, NULL, 10)) <= 1;
    if (digits)
        return typed_label(slice_of(text)).size || typed_item(slice_of(text)).size;
    if (!size || is_digit(*model->number) || (*text == '(') != (*model->number == '('))
        return false;
    const char *letters = text + (*text == '(');
    size_t count = MAX(strspn(letters, "IVXivx"), (size_t)1);
    bool is_closed = letters + count + 1 == text + word.size && strchr(".):", letters[count]);
    return is_closed || (letters + count == text + word.size && slice_trim(slice_of(model->before)).size);
}

/* The field takes the place of a number that is typed, as a read shows it. */
static void drop_typed_number(Context *ctx, cmark_node *heading, const FieldLabel *model) {
    cmark_node *first = cmark_node_first_child(heading);
    const char *text = markdown_is(first, "text") ? cmark_node_get_literal(first) : "",
               *word = slice_copy(ctx, slice_trim(slice_of(model->before)));
    if (!word || !slice_starts_caseless(slice_of(text), word))
        return;
    const char *number = text + strlen(word) + gap_size(text + strlen(word));
    size_t size = strcspn(number, " \t");
    if (is_number_like(ctx, number, model))
        markdown_drop_start(first, (size_t)(number - text) + size + gap_size(number + size));
}

/* A LISTNUM's \s starts the count anew, which a heading that goes on from it must not. */
static const char *instruction_after(Context *ctx, const Field *field) {
    const char *code = slice_copy(ctx, slice_trim(slice_of(field->instruction))),
               *start = slice_starts_caseless(slice_of(code), "LISTNUM") ? strcasestr(code, "\\s") : NULL;
    if (!start)
        return code;
    const char *rest = start + strlen("\\s");
    return text_format(ctx, "%.*s%s", (int)(start - code), code, rest + strspn(rest, " \"0123456789"));
}

int paragraph_number_like(DocumentEditor *editor, XmlNode *paragraph, const XmlNode *model, cmark_node *heading) {
    Context *ctx = editor->ctx;
    FieldLabel label;
    TRY(field_label_of(&label, ctx, model));
    if (!label.field.begin)
        return 0;
    const XmlNode *look = properties_copy(ctx, xml_child(label.field.begin->parent, "w:rPr"));
    size_t gap = gap_size(label.after);
    if (heading)
        drop_typed_number(ctx, heading, &label);
    if (*label.before)
        runs_add_text(editor, paragraph, look, label.before);
    runs_add_field(ctx, paragraph, look, instruction_after(ctx, &label.field), "");
    runs_add_text(editor, paragraph, look, gap ? slice_copy(ctx, (Slice){label.after, gap}) : " ");
    return context_check(ctx);
}

/* What the field that a block starts with shows, or NULL. A word before it, as in "Either (a)", makes it an item of a
 * sentence, unless that is a word such as "Section". */
static int read_number(const char **out, Context *scratch, const XmlNode *block) {
    FieldLabel label = {0};
    if (xml_is(block, "w:p"))
        TRY(field_label_of(&label, scratch, block));
    Slice word = slice_trim(slice_of(label.before));
    *out = !word.size || slice_in_caseless(word, "section clause article paragraph §") ? label.number : NULL;
    return 0;
}

/* How many numbers "2.3." has. */
static size_t count_parts(Slice number) {
    size_t count = 1;
    for (size_t at = 0; at + 1 < number.size; at++)
        count += number.data[at] == '.' && is_digit(number.data[at + 1]);
    return count;
}

int field_clause_model(const XmlNode **out, DocumentEditor *editor, const Place *place) {
    const Document *document = editor->document;
    if (!document->has_counted_fields)
        return 0;
    SCRATCH(scratch, editor->ctx);
    const XmlNode *near = place->near, *other = live_block_beside(near, near != place->next);
    const char *own, *beside;
    TRY(read_number(&own, &scratch, near));
    TRY(read_number(&beside, &scratch, other));
    if (!own)
        return 0;
    /* After the last of a plain "1.", "2.", "3.", the text goes on unnumbered, as it does after a list. */
    if (!paragraph_heading_level(document, near) && paragraph_is_provision(&scratch, near))
        *out = beside || *own == '(' || count_parts(slice_of(own)) > 1 ? near : NULL;
    else if (beside && !paragraph_heading_level(document, other) && paragraph_is_provision(&scratch, other))
        *out = other;
    return 0;
}

/* 'a' for "(b)", 'i' for "(ii)", and so on. "(i)" is taken to be Roman. */
static char kind_of(Slice label) {
    const char *inner = label.data + (*label.data == '(');
    if (is_digit(*inner))
        return '1';
    if (*inner && strchr("ivxIVX", *inner))
        return *inner >= 'a' ? 'i' : 'I';
    return *inner >= 'a' ? 'a' : 'A';
}

static bool has_form_of(const char *number, Slice label) {
    return !text_is_empty(number) && (*number == '(') == (*label.data == '(') &&
           kind_of(slice_of(number)) == kind_of(label) && count_parts(slice_of(number)) == count_parts(label);
}

int field_clause_like(const XmlNode **out, const Composer *composer, Slice label) {
    const Document *document = composer->editor->document;
    *out = NULL;
    if (!document->has_counted_fields)
        return 0;
    SCRATCH(scratch, composer->editor->ctx);
    const char *number;
    TRY(read_number(&number, &scratch, composer->near));
    bool is_among_them = number != NULL;
    for (int forwards = 0; is_among_them && forwards < 2; forwards++) {
        const XmlNode *node = composer->near;
        for (int step = 0; node && step < FARTHEST; step++, node = live_block_beside(node, forwards)) {
            TRY(read_number(&number, &scratch, node));
            if (has_form_of(number, label) && !paragraph_heading_level(document, node)) {
                *out = node;
                return 0;
            }
        }
    }
    return 0;
}

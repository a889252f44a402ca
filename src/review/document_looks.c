/* Differences of format, named by the properties that differ. */
#include "review/document_looks.h"

#include "base/unicode.h"
#include "docx/looks.h"
#include "text/words.h"

/* They are reported under kinds of their own. */
#define REPORTED_APART "w:pStyle w:numPr"

typedef struct Span {
    size_t end;
    const XmlNode *look;
} Span;

typedef LIST(Span) SpanList;

static void describe_attributes(Buffer *out, const XmlNode *node) {
    for (const XmlAttribute *item = node->attributes; item; item = item->next) {
        if (xml_names_equal(item->name, "w:val"))
            buffer_format(out, " %s", item->value);
        else if (text_starts(item->name, "w:"))
            buffer_format(out, " %s=%s", item->name + strlen("w:"), item->value);
    }
}

static void describe(Buffer *out, const XmlNode *property) {
    static const char *const names[][2] = {
        {"w:b", "bold"},         {"w:i", "italic"},          {"w:u", "underline"},        {"w:jc", "aligned"},
        {"w:ind", "indent"},     {"w:shd", "shading"},       {"w:color", "colour"},       {"w:rStyle", "style"},
        {"w:tcW", "width"},      {"w:tblW", "width"},        {"w:gridSpan", "columns"},   {"w:vMerge", "merged down"},
        {"w:pgSz", "page size"}, {"w:pgMar", "margins"},     {"w:vanish", "hidden"},      {"w:strike", "struck"},
        {"w:pBdr", "borders"},   {"w:tcBorders", "borders"}, {"w:tblBorders", "borders"}, {"w:tblStyle", "style"}};
    const char *name = xml_local(property);
    if (!property)
        return;
    buffer_add(out, out->size ? ", " : "");
    for (size_t index = 0; index < COUNT(names); index++)
        name = xml_is(property, names[index][0]) ? names[index][1] : name;
    if (xml_is(property, "w:sz")) {
        buffer_format(out, "%gpt", xml_number(property, "w:val", 0) / 2);
    } else if (xml_is(property, "w:rFonts")) {
        buffer_add(out, text_or(xml_get(property, "w:ascii"), text_or(xml_get(property, "w:asciiTheme"), "font")));
    } else if (xml_is_any(property, LOOK_SWITCHES)) {
        buffer_format(out, "%s%s", word_is_on(property) ? "" : "not ", name);
    } else {
        buffer_add(out, name);
        describe_attributes(out, property);
    }
}

/* Gives whether they differ. */
static bool report(Diff *diff, const char *where, const Wearer *before, const Wearer *after, Showing showing) {
    BUFFER(old, diff->ctx);
    BUFFER(now, diff->ctx);
    EACH_CHILD (property, before->properties) {
        if (xml_is_any(property, REPORTED_APART) || !looks_differ_in(before, after, property->name, showing))
            continue;
        describe(&old, property);
        describe(&now, xml_child(after->properties, property->name));
    }
    EACH_CHILD (property, after->properties)
        if (!xml_child(before->properties, property->name) && !xml_is_any(property, REPORTED_APART) &&
            looks_differ_in(before, after, property->name, showing))
            describe(&now, property);
    if (!old.size && !now.size)
        return false;
    if (slice_equal(buffer_slice(&old), buffer_slice(&now)))
        buffer_add(&now, " (other details changed)");
    diff_report(diff, "format", where, old.size ? buffer_text(&old) : "plain", now.size ? buffer_text(&now) : "plain");
    return true;
}

void diff_properties(Diff *diff, const char *where, const Item *before, const Item *after, const char *name) {
    LookIds old = {.numbering = before->numbering}, now = {.numbering = after->numbering};
    bool is_paragraph = xml_is(before->node, "w:p") && xml_is(after->node, "w:p");
    const XmlNode *first = xml_child(before->node, name), *second = xml_child(after->node, name);
    if (!xml_equal(first, second))
        report(diff, where, &(Wearer){&old, is_paragraph ? before->node : NULL, first, false},
               &(Wearer){&now, is_paragraph ? after->node : NULL, second, false}, SHOWS_ALL);
}

static int read_spans(SpanList *out, Buffer *text, Context *scratch, const XmlNode *paragraph) {
    EACH_BELOW (piece, paragraph, "w:t") {
        if (xml_is(piece->parent->parent, "w:moveFrom") || !*xml_text(piece))
            continue;
        const XmlNode *look = xml_child(piece->parent, "w:rPr");
        buffer_add(text, xml_text(piece));
        if (out->count && xml_equal(out->items[out->count - 1].look, look))
            out->items[out->count - 1].end = text->size;
        else
            TRY(LIST_ADD(scratch, out, (Span){text->size, look}));
    }
    return 0;
}

/* Whether both have the same looks, and go from one to the next beside the same letters. */
static bool change_looks_alike(const SpanList *old, Slice old_text, const SpanList *now, Slice new_text) {
    enum { AROUND = 12 };
    for (size_t index = 0; old->count == now->count && index < old->count; index++) {
        size_t first = old->items[index].end, second = now->items[index].end;
        if (!xml_equal(old->items[index].look, now->items[index].look))
            return false;
        if (index + 1 < old->count && !(slice_equal(utf8_tail((Slice){old_text.data, first}, AROUND),
                                                    utf8_tail((Slice){new_text.data, second}, AROUND)) &&
                                        slice_equal(utf8_head(slice_from(old_text, first), AROUND),
                                                    utf8_head(slice_from(new_text, second), AROUND))))
            return false;
    }
    return old->count == now->count;
}

/* Each pair of looks is reported once for a paragraph. */
static int diff_runs(Diff *diff, const Item *before, const Item *after) {
    enum { MOST_REPORTS = 4 };
    SCRATCH(scratch, diff->ctx);
    BUFFER(old_text, diff->ctx);
    BUFFER(new_text, diff->ctx);
    LookIds ids[] = {{.numbering = before->numbering}, {.numbering = after->numbering}};
    SpanList old = {0}, now = {0};
    CommonList commons = {0};
    size_t reports = 0;
    TRY(read_spans(&old, &old_text, &scratch, before->node));
    TRY(read_spans(&now, &new_text, &scratch, after->node));
    if (!old.count || !now.count || change_looks_alike(&old, buffer_slice(&old_text), &now, buffer_slice(&new_text)))
        return 0;
    if (slice_equal(buffer_slice(&old_text), buffer_slice(&new_text)))
        TRY(LIST_ADD(&scratch, &commons, (Common){0, old_text.size, 0, new_text.size, false}));
    else
        TRY(words_for_reader(&commons, &scratch, buffer_slice(&old_text), buffer_slice(&new_text)));
    const Span *first = old.items, *second = now.items;
    EACH (common, &commons) {
        for (size_t at = common->old_start, other = common->new_start;
             at < common->old_end && reports < MOST_REPORTS;) {
            while (first->end <= at)
                first++;
            while (second->end <= other)
                second++;
            size_t size = MIN(MIN(first->end - at, second->end - other), common->old_end - at);
            if (!xml_equal(first->look, second->look))
                reports += report(diff, after->where, &(Wearer){&ids[0], before->node, first->look, false},
                                  &(Wearer){&ids[1], after->node, second->look, false},
                                  showing_of((Slice){old_text.data + at, size}));
            at += size;
            other += size;
        }
    }
    return 0;
}

/* A number that only follows from a change further up is no change of its own. */
static void diff_numbers(Diff *diff, const Item *before, const Item *after) {
    if (!before->number || !after->number)
        return;
    if (before->counted_from == after->counted_from && !text_equal(before->number, after->number))
        diff_report(diff, "numbering", after->where, before->number, after->number);
    const XmlNode *old = xml_at(before->node, "w:pPr/w:rPr"), *now = xml_at(after->node, "w:pPr/w:rPr");
    if (!xml_equal(old, now))
        report(diff, text_format(diff->ctx, "%s number", after->where),
               &(Wearer){&(LookIds){.numbering = before->numbering}, before->node, old, true},
               &(Wearer){&(LookIds){.numbering = after->numbering}, after->node, now, true}, SHOWS_LATIN);
}

int diff_document_looks(Diff *diff, const Item *before, const Item *after) {
    static const char *const names[] = {"w:pPr", "w:tblPr", "w:trPr", "w:tcPr"};
    int kind = text_index(after->node->name, "w:p w:tbl w:tr w:tc");
    if (kind < 0 || !xml_is(before->node, after->node->name))
        return 0;
    diff_properties(diff, after->where, before, after, names[kind]);
    diff_numbers(diff, before, after);
    return xml_is(after->node, "w:p") ? diff_runs(diff, before, after) : 0;
}

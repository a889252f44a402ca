/* What replace_text reaches on a slide beyond plain runs: equations, and fields that never change. */
#include "drawing/chart.h"
#include "pptx/edit/content.h"
#include "text/replace.h"

/* One with no type, or a date whose format is all in quotes, as think-cell writes its labels. */
static bool is_fixed_field(const XmlNode *node) {
    const char *type = text_or(xml_get(node, "type"), "");
    bool is_quoted = false;
    if (!xml_is(node, "a:fld") || (*type && !text_starts(type, "datetime'")))
        return false;
    for (const char *at = strchrnul(type, '\''); *at; at++) {
        is_quoted ^= *at == '\'';
        if (!is_quoted && is_letter(*at))
            return false;
    }
    return true;
}

static const char *words_of(const XmlNode *node) {
    return xml_is(node, "a:br") ? "\n" : xml_text(xml_child(node, "a:t"));
}

static void type_out_fields(Replacement *replacement, XmlNode *paragraph) {
    SCRATCH(scratch, replacement->ctx);
    BUFFER(text, &scratch);
    size_t start = 0;
    EACH_CHILD (node, paragraph)
        buffer_add(&text, words_of(node));
    if (!replacement_would_match(replacement, buffer_slice(&text)))
        return;
    EACH_CHILD (node, paragraph) {
        size_t end = start + strlen(words_of(node));
        EACH (match, &replacement->matches)
            if (match->start < end && match->end > start && is_fixed_field(node))
                chart_type_out_field(replacement->ctx, node, words_of(node));
        start = end;
    }
}

/* A match may span the runs from `first` on that stand side by side. Its new text goes into the one where it starts. */
static void replace_in_math_runs(Replacement *replacement, XmlNode *first) {
    SCRATCH(scratch, replacement->ctx);
    BUFFER(text, &scratch);
    size_t start = 0;
    for (XmlNode *run = first; xml_is(run, "m:r"); run = xml_next(run, NULL))
        buffer_add(&text, xml_text(xml_child(run, "m:t")));
    if (!replacement_would_match(replacement, buffer_slice(&text)))
        return;
    if (!xml_ancestor(first, "mc:Fallback"))
        replacement_note_followed(replacement, "equations", replacement->matches.count);
    const Match *match = replacement->matches.items, *last = match + replacement->matches.count;
    for (XmlNode *run = first; xml_is(run, "m:r"); run = xml_next(run, NULL)) {
        BUFFER(own, &scratch);
        size_t end = start + strlen(xml_text(xml_child(run, "m:t")));
        for (; start < end; start++) {
            match += match < last && start >= match->end;
            if (match == last || start < match->start)
                buffer_put(&own, text.data[start]);
            else if (start == match->start)
                buffer_add(&own, match->with);
        }
        xml_set_text(replacement->ctx, xml_child(run, "m:t"), buffer_text(&own));
    }
}

int part_replace_beyond_runs(Part *part, Replacement *replacement) {
    XmlNode *root;
    TRY(part_xml(&root, part));
    EACH_BELOW (paragraph, root, "a:p")
        if (xml_child(paragraph, "a:fld"))
            type_out_fields(replacement, paragraph);
    EACH_BELOW (run, replacement->occurrence ? NULL : root, "m:r")
        if (!xml_is(xml_previous(run, NULL), "m:r"))
            replace_in_math_runs(replacement, run);
    return 0;
}

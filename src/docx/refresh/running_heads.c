/* STYLEREF fields whose text depends on the page, as in a header. Word works that out as it lays the pages out, but the
 * file keeps a copy of one such text, which must not outlive its source. */
#include "base/number.h"
#include "base/unicode.h"
#include "docx/refresh/refresh.h"

/* What one paragraph has in a style. */
typedef struct Source {
    size_t place;
    const char *shown;
    const char *keys[2]; /* Without and with its hidden words. */
} Source;

typedef LIST(Source) Sources;

/* Copies differ in their letter case, and in what stands for a line break. */
static const char *key_of(Context *ctx, const char *text) {
    return unicode_fold(ctx, slice_of(text_without_spaces(ctx, text)));
}

static int add_source(Sources *out, Context *ctx, const Document *document, const Numbered *paragraph,
                      const XmlNode *style, bool is_whole) {
    const char *id = xml_get(style, "w:styleId"), *link = word_value(style, "w:link");
    BUFFER(shown, ctx);
    BUFFER(all, ctx);
    EACH_BELOW (run, paragraph->node, "w:r") {
        const char *own = word_value(run, "w:rPr/w:rStyle");
        if (!(is_whole || (own && (text_equal(own, id) || text_equal(own, link)))) || word_is_deleted(run) ||
            xml_ancestor(run, "w:p") != paragraph->node)
            continue;
        line_add_text(&all, run);
        if (!word_is_hidden(document, run, paragraph->node))
            line_add_text(&shown, run);
    }
    if (!all.size)
        return 0;
    return LIST_ADD(ctx, out,
                    (Source){paragraph->place,
                             slice_copy(ctx, slice_trim(buffer_slice(&shown))),
                             {key_of(ctx, buffer_text(&shown)), key_of(ctx, buffer_text(&all))}});
}

/* NULL for any other field, and for one that names no style of the document. */
static int sources_of(Sources **out, DocumentEditor *editor, Survey *survey, const Field *field) {
    static const char *const not_text[] = {"\\n", "\\r", "\\w", "\\s", "\\t", "\\p"};
    Context *ctx = survey->memory;
    *out = NULL;
    if (!field_is(field, "STYLEREF") || !text_is_empty(node_map_get(&survey->values, field->begin)))
        return 0;
    for (size_t index = 0; index < COUNT(not_text); index++)
        if (field_switch(field, not_text[index]))
            return 0;
    const char *name = field_argument(field);
    const XmlNode *style = document_style(editor->document, name);
    int64_t level = style ? 0 : integer_or(name, heading_level_of_name(slice_of(name)));
    *out = map_get(&survey->styled, name);
    if (*out || (!style && !level))
        return 0;
    NEED(*out = NEW(ctx, Sources));
    EACH (paragraph, &survey->paragraphs)
        TRY(add_source(*out, ctx, editor->document, *paragraph, style,
                       style ? paragraph_style(editor->document, (*paragraph)->node) == style
                             : (*paragraph)->heading_level == level));
    return map_put(ctx, &survey->styled, name, *out);
}

static bool has_source(Context *ctx, const Sources *sources, const Field *field) {
    const char *key = key_of(ctx, field_result(ctx, field));
    EACH (source, sources)
        if (text_equal(source->keys[0], key) || text_equal(source->keys[1], key))
            return true;
    return false;
}

/* The nearest before a field of the body, or else the first. */
static const char *text_for(const Survey *survey, const Sources *sources, const Field *field) {
    const Numbered *own = node_map_get(&survey->by_node, xml_ancestor(field->begin, "w:p"));
    const char *text = "";
    EACH (source, sources)
        if (*source->shown && (!*text || (own && source->place < own->place)))
            text = source->shown;
    return text;
}

int running_heads_note(DocumentEditor *editor, Survey *survey) {
    EACH (field, &survey->fields) {
        Sources *sources;
        TRY(sources_of(&sources, editor, survey, field));
        if (sources && has_source(survey->memory, sources, field))
            TRY(node_map_put(survey->memory, &survey->sourced, field->begin, sources));
    }
    return 0;
}

int running_heads_refresh(DocumentEditor *editor, Survey *now, bool also_stale) {
    EACH (field, &now->fields) {
        Sources *sources;
        TRY(sources_of(&sources, editor, now, field));
        if (sources && !node_map_get(&now->sourced, field->begin) && !xml_boolean(field->begin, "w:fldLock", false) &&
            (also_stale || node_map_get(&editor->before->sourced, field->begin)))
            TRY(field_set_result(editor, field, text_for(now, sources, field)));
    }
    return 0;
}

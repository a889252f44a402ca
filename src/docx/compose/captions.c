/* A new caption is numbered and punctuated as the document's own are. */
#include "base/unicode.h"
#include "docx/caption_label.h"
#include "docx/compose/compose.h"
#include "docx/core/track.h"
#include "docx/fields.h"
#include "text/script.h"

enum { LONGEST_LEAD = 24 };

/* Where a caption stands, and all that comes before its words, as in "Figure 2-1: ". */
struct CaptionForm {
    const char *label;            /* The name of its sequence. */
    const char *style;            /* Its id, or NULL for the built-in one. */
    const char *lead;             /* "Figure " */
    const char *chapter, *joint;  /* The instruction that gives the "2", or NULL; and the "-". */
    const char *number, *divider; /* The one that gives the "1"; and the ": ". */
    const char *typed;            /* A caption whose number is typed, if none has a field. */
    bool is_above;                /* Of its table or figure. */
    const char *align;            /* A w:jc that the caption itself has, or NULL. */
};

static size_t divider_size(const char *text) {
    static const char *const signs[] = {":", ".", "-", " ", "\t", "–", "—", "\u00A0", "：", "\u3000"};
    for (size_t index = 0, size = 0;;) {
        if (index == COUNT(signs) || size > LONGEST_LEAD)
            return size;
        bool is_sign = text_starts(text + size, signs[index]);
        size += is_sign ? strlen(signs[index]) : 0;
        index = is_sign ? 0 : index + 1;
    }
}

/* `chapter` is the STYLEREF before the number, or NULL. */
static void learn_form(CaptionForm *form, DocumentEditor *editor, const Field *chapter, const Field *number) {
    Context *ctx = editor->ctx;
    const XmlNode *paragraph = xml_ancestor(number->begin, "w:p");
    const char *text = line_text(ctx, paragraph), *first = chapter ? field_result(ctx, chapter) : "",
               *second = field_result(ctx, number), *start = strstr(text, *first ? first : second),
               *count = start ? strstr(start + strlen(first), second) : NULL, *format = field_switch(number, "\\*"),
               *level = field_switch(number, "\\s");
    form->label = text_copy(ctx, field_argument(number));
    form->lead = text_format(ctx, "%s ", form->label);
    form->number = text_format(ctx, "SEQ %s \\* %s%s%s", field_argument(number),
                               text_is_empty(format) || text_equal_caseless(format, "MERGEFORMAT") ? "ARABIC" : format,
                               level ? " \\s " : "", text_or(level, ""));
    if (!count || !*second || count - text > LONGEST_LEAD)
        return;
    if (!paragraph_heading_level(editor->document, paragraph))
        form->style = word_value(paragraph, "w:pPr/w:pStyle");
    /* A typed chapter's number would be wrong in another chapter. */
    if (strcspn(text, "0123456789") >= (size_t)(start - text))
        form->lead = slice_copy(ctx, slice_between(text, start));
    if (*first) {
        form->chapter = slice_copy(ctx, slice_trim(slice_of(chapter->instruction)));
        form->joint = slice_copy(ctx, slice_between(start + strlen(first), count));
    }
    const char *rest = count + strlen(second);
    if (divider_size(rest) && rest[divider_size(rest)])
        form->divider = slice_copy(ctx, (Slice){rest, divider_size(rest)});
}

/* "Figure 2: ", but not a sentence such as "Figure 2 shows", unless it has the style of a caption. */
static bool is_typed_caption(DocumentEditor *editor, const XmlNode *paragraph, const char *text, CaptionKind kind) {
    CaptionLabel label = caption_label_read(slice_trim(slice_of(text)));
    const char *rest = label.rest.data;
    if (caption_kind(label.word) != kind)
        return false;
    return !*rest || divider_size(rest) > strspn(rest, " ") ||
           text_equal_caseless(text_or(word_value(paragraph_style(editor->document, paragraph), "w:name"), ""),
                               "caption");
}

static bool has_picture(const XmlNode *block) {
    return xml_is(block, "w:p") && (xml_find(block, "w:drawing") || xml_find(block, "w:pict"));
}

/* By the name of its sequence, or the word before its number. */
static CaptionKind kind_of(Context *ctx, const Field *number) {
    const XmlNode *paragraph = xml_ancestor(number->begin, "w:p");
    CaptionKind kind = caption_kind(slice_of(field_argument(number)));
    if (kind != CAPTION_UNKNOWN || !paragraph)
        return kind;
    Slice word = caption_label_read(slice_trim(slice_of(line_text(ctx, paragraph)))).word;
    return word.size ? caption_kind(word) : CAPTION_OTHER;
}

/* Whether most captions of a sequence stand beside things of a kind, and not beside those of the other. */
static bool stands_beside(const FieldList *fields, const char *sequence, CaptionKind kind) {
    size_t all = 0, beside[2] = {0};
    EACH (field, fields) {
        const XmlNode *paragraph = xml_ancestor(field->begin, "w:p");
        if (!paragraph || !field_is(field, "SEQ") || !text_equal(field_argument(field), sequence))
            continue;
        const XmlNode *before = block_beside(paragraph, xml_previous), *after = block_beside(paragraph, xml_next);
        beside[CAPTION_FIGURE] += has_picture(before) || has_picture(paragraph) || has_picture(after);
        beside[CAPTION_TABLE] += xml_is(before, "w:tbl") || xml_is(after, "w:tbl");
        all++;
    }
    return 2 * beside[kind] > all && beside[kind] > beside[!kind];
}

/* Whether a thing of a kind is next to a caption on one side, with only blank paragraphs between. */
static bool has_beside(const XmlNode *caption, XmlNode *(*step)(const XmlNode *, const char *), CaptionKind kind) {
    const XmlNode *block = block_beside(caption, step);
    while (xml_is(block, "w:p") && !has_picture(block) && !xml_find(block, "w:t"))
        block = block_beside(block, step);
    return kind == CAPTION_TABLE ? xml_is(block, "w:tbl") : has_picture(block);
}

/* The side and the alignment that most captions of the sequence have. One between two tables counts for both sides. */
static void learn_place(CaptionForm *form, const FieldList *fields, CaptionKind kind) {
    size_t above = 0, below = 0, lead = 0;
    EACH (field, fields) {
        const XmlNode *paragraph = xml_ancestor(field->begin, "w:p");
        if (!paragraph || !field_is(field, "SEQ") || !text_equal(field_argument(field), form->label))
            continue;
        /* A caption in its picture's own paragraph is not that of the next picture. */
        if (has_picture(paragraph))
            continue;
        above += has_beside(paragraph, xml_next, kind);
        below += has_beside(paragraph, xml_previous, kind);
        /* Boyer and Moore's majority vote. */
        const char *align = word_value(paragraph, "w:pPr/w:jc");
        if (!lead)
            form->align = align;
        lead = text_equal(text_or(align, ""), text_or(form->align, "")) ? lead + 1 : lead - 1;
    }
    if (above != below)
        form->is_above = above > below;
}

/* The number of the first caption of a kind, or NULL. A sequence with a known name goes before any other. */
static int first_of_kind(const Field **out, Context *ctx, const FieldList *fields, CaptionKind kind) {
    Map tried = {0};
    *out = NULL;
    EACH (field, fields) {
        const char *sequence = field_argument(field);
        if (!field_is(field, "SEQ") || map_get(&tried, sequence))
            continue;
        TRY(map_put(ctx, &tried, sequence, field));
        CaptionKind named = kind_of(ctx, field);
        if (named == kind) {
            *out = field;
            return 0;
        }
        if (!*out && named == CAPTION_UNKNOWN && stands_beside(fields, sequence, kind))
            *out = field;
    }
    return 0;
}

/* Which of w:lang's three languages Word takes for a text. */
static const char *language_slot(Slice text) {
    Script script = text_script(text);
    if (script >= SCRIPT_CHINESE)
        return "w:eastAsia";
    return script >= SCRIPT_HEBREW ? "w:bidi" : "w:val";
}

/* `run` may be NULL. */
static const char *run_language(const Document *document, const XmlNode *run, const char *slot) {
    const XmlNode *paragraph = xml_ancestor(run, "w:p"),
                  *style = paragraph ? paragraph_style(document, paragraph) : document->default_style;
    const char *language = text_or(xml_get(xml_at(run, "w:rPr/w:lang"), slot),
                                   xml_get(style_property(document, style, "w:rPr/w:lang"), slot));
    return text_or(language, xml_get(xml_at(document->styles, "w:docDefaults/w:rPrDefault/w:rPr/w:lang"), slot));
}

/* Whether a text has Latin letters alone, and its language is written in others. */
static bool is_mistagged(Slice text, const char *language) {
    enum { FIRST_GREEK = 0x370 };
    Slice word = slice_of(caption_usual_word(CAPTION_TABLE, language));
    bool has_latin = false;
    for (size_t at = 0; at < text.size; at++)
        has_latin |= is_letter(text.data[at]);
    return has_latin && utf8_is_ascii(text) && utf8_next(&word) >= FIRST_GREEK;
}

/* That of most of the text, since the styles often keep the language of whoever made the template. */
static int document_language(const char **out, Context *ctx, const DocumentEditor *editor) {
    Map sizes = {0};
    size_t most = 0;
    *out = json_string(json_get(editor->edit->arguments, "design"), "language", NULL);
    if (*out)
        return 0;
    *out = run_language(editor->document, NULL, "w:val");
    EACH_BELOW (node, editor->body, "w:t") {
        Slice text = slice_of(xml_text(node));
        const char *language = text_or(run_language(editor->document, node->parent, language_slot(text)), "");
        if (is_mistagged(text, language))
            language = "";
        size_t *size = map_get(&sizes, language);
        if (!size) {
            NEED(size = NEW(ctx, size_t));
            TRY(map_put(ctx, &sizes, language, size));
        }
        *size += text.size;
        if (*size > most) {
            most = *size;
            *out = language;
        }
    }
    return 0;
}

/* The first table of a document that has an "Abbildung 1", or is in German, is "Tabelle 1". A list of tables that waits
 * for its first entry has the last word. */
static int first_label(const char **out, Context *ctx, DocumentEditor *editor, const FieldList *fields,
                       CaptionKind kind) {
    const char *language;
    const Field *other;
    EACH (field, fields) {
        const char *listed = field_is(field, "TOC") ? field_switch(field, "\\c") : NULL;
        if (!text_is_empty(listed) && caption_kind(slice_of(listed)) == kind) {
            *out = text_copy(editor->ctx, listed);
            return 0;
        }
    }
    TRY(document_language(&language, ctx, editor));
    TRY(first_of_kind(&other, ctx, fields, kind == CAPTION_TABLE ? CAPTION_FIGURE : CAPTION_TABLE));
    const XmlNode *paragraph = other ? xml_ancestor(other->begin, "w:p") : NULL;
    Slice word = paragraph ? caption_label_read(slice_trim(slice_of(line_text(ctx, paragraph)))).word : (Slice){0};
    *out = caption_usual_word(kind, language);
    if (word.size && caption_kind(word) != kind)
        *out = text_or(caption_counterpart(word, language), *out);
    return 0;
}

static int find_form(const CaptionForm **out, DocumentEditor *editor, const char *kind) {
    SCRATCH(scratch, editor->ctx);
    FieldList fields = {0};
    bool is_table = text_equal(kind, "Table");
    CaptionForm *form;
    if ((*out = editor->caption_forms[is_table]))
        return 0;
    NEED(*out = editor->caption_forms[is_table] = form = NEW(editor->ctx, CaptionForm));
    CaptionKind wanted = is_table ? CAPTION_TABLE : CAPTION_FIGURE;
    const Field *field;
    const char *label = kind;
    TRY(fields_scan(&fields, &scratch, editor->body));
    TRY(first_of_kind(&field, &scratch, &fields, wanted));
    if (!field)
        TRY(first_label(&label, &scratch, editor, &fields, wanted));
    *form = (CaptionForm){.label = label,
                          .lead = text_format(editor->ctx, "%s ", label),
                          .number = text_format(editor->ctx, "SEQ %s \\* ARABIC", label),
                          .divider = ": ",
                          .is_above = is_table};
    if (field) {
        bool has_chapter = field > fields.items && field_is(field - 1, "STYLEREF") &&
                           xml_ancestor(field[-1].begin, "w:p") == xml_ancestor(field->begin, "w:p");
        learn_form(form, editor, has_chapter ? field - 1 : NULL, field);
        learn_place(form, &fields, wanted);
        return 0;
    }
    EACH_PARAGRAPH (paragraph, editor->body) {
        context_reset(&scratch);
        const char *text = line_text(&scratch, paragraph);
        if (!is_typed_caption(editor, paragraph, text, wanted))
            continue;
        form->typed = text_brief(editor->ctx, text, 40);
        break;
    }
    return 0;
}

int caption_label(const char **out, DocumentEditor *editor, const char *kind) {
    const CaptionForm *form;
    TRY(find_form(&form, editor, kind));
    *out = form->label;
    return 0;
}

/* Word keeps a row with what follows if its paragraphs say so. */
static void keep_with_caption(Context *ctx, XmlNode *block) {
    if (xml_is(block, "w:p"))
        property_set_value(ctx, properties_of(ctx, block), "w:keepNext", NULL);
    else if (xml_is(block, "w:tbl"))
        EACH_BELOW (paragraph, block->last, "w:p")
            property_set_value(ctx, properties_of(ctx, paragraph), "w:keepNext", NULL);
}

int compose_caption(Composer *composer, XmlNode *parent, const char *kind, const char *text, CaptionSide side) {
    DocumentEditor *editor = composer->editor;
    Context *ctx = editor->ctx;
    const CaptionForm *form;
    XmlNode *paragraph;
    if (text_is_empty(text))
        return 0;
    TRY(find_form(&form, editor, kind));
    if (form->typed)
        return FAIL(ctx, QUIRE_REFUSED,
                    "Leave the caption out. Insert it as a paragraph with its number and `like`, and correct the later "
                    "numbers and their mentions with replace_text.",
                    "the document's captions have typed numbers, as \"%s\" has, so a new one would be counted from 1",
                    form->typed);
    if (form->is_above != (side == CAPTION_ABOVE))
        return 0;
    if (!form->is_above)
        keep_with_caption(ctx, parent->last);
    TRY(compose_paragraph(&paragraph, editor, parent, form->style ? NULL : "caption"));
    if (form->style)
        property_set_value(ctx, properties_of(ctx, paragraph), "w:pStyle", form->style);
    if (form->is_above)
        property_set_value(ctx, properties_of(ctx, paragraph), "w:keepNext", NULL);
    const char *align = text_equal(kind, "Table") ? form->align : "center";
    if (align)
        property_set_value(ctx, properties_of(ctx, paragraph), "w:jc", align);
    run_add(ctx, paragraph, NULL, form->lead);
    if (form->chapter) {
        runs_add_field(ctx, paragraph, NULL, form->chapter, "");
        run_add(ctx, paragraph, NULL, form->joint);
    }
    runs_add_field(ctx, paragraph, NULL, form->number, "");
    runs_add_text(editor, paragraph, NULL, text_format(ctx, "%s%s", form->divider, text));
    /* Its label may be in another script than its words. */
    Direction direction = text_direction(slice_of(text));
    if (direction)
        paragraph_direct(editor, paragraph, direction == DIRECTION_RIGHT_TO_LEFT);
    return 0;
}

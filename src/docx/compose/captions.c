/* A new caption is numbered and punctuated as the document's own are. */
#include "docx/compose/compose.h"
#include "docx/fields.h"

enum { LONGEST_LEAD = 24 };

/* All that comes before a caption's words, as in "Figure 2-1: ". */
struct CaptionForm {
    const char *label;            /* The name of its sequence. */
    const char *style;            /* Its id, or NULL for the built-in one. */
    const char *lead;             /* "Figure " */
    const char *chapter, *joint;  /* The instruction that gives the "2", or NULL; and the "-". */
    const char *number, *divider; /* The one that gives the "1"; and the ": ". */
    const char *typed;            /* A caption whose number is typed, if none has a field. */
};

/* Word names the kinds of caption in its own language. */
static bool names_kind(const char *word, bool is_table) {
    static const char figures[] = "Figure Fig. Abbildung Abb. Figura Figuur Afbeelding Figur Ilustración Illustration "
                                  "Kuva Rysunek Obrázek ábra Şekil Рисунок Εικόνα 图 圖 図 그림",
                      tables[] = "Table Tabelle Tab. Tableau Tabla Tabella Tabela Tabel Tabell Taulukko Tabulka "
                                 "táblázat Tablo Таблица Πίνακας 表 표";
    return text_in(word, is_table ? tables : figures);
}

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
static bool is_typed_caption(Context *ctx, DocumentEditor *editor, const XmlNode *paragraph, const char *text,
                             bool is_table) {
    const char *number = text + strcspn(text, "0123456789"), *rest = number + strspn(number, "0123456789");
    if (!*number || number - text > LONGEST_LEAD)
        return false;
    const char *space = strstr(text, "\u00A0");
    if (!names_kind(slice_copy(ctx, slice_trim(slice_between(text, space && space < number ? space : number))),
                    is_table))
        return false;
    return !*rest || divider_size(rest) > strspn(rest, " ") ||
           text_equal_caseless(text_or(word_value(paragraph_style(editor->document, paragraph), "w:name"), ""),
                               "caption");
}

static int find_form(const CaptionForm **out, DocumentEditor *editor, const char *kind) {
    SCRATCH(scratch, editor->ctx);
    FieldList fields = {0};
    bool is_table = text_equal(kind, "Table");
    CaptionForm *form;
    if ((*out = editor->caption_forms[is_table]))
        return 0;
    NEED(*out = editor->caption_forms[is_table] = form = NEW(editor->ctx, CaptionForm));
    *form = (CaptionForm){.label = kind,
                          .lead = text_format(editor->ctx, "%s ", kind),
                          .number = text_format(editor->ctx, "SEQ %s \\* ARABIC", kind),
                          .divider = ": "};
    TRY(fields_scan(&fields, &scratch, editor->body));
    EACH (field, &fields) {
        if (!field_is(field, "SEQ") || !names_kind(field_argument(field), is_table))
            continue;
        bool has_chapter = field > fields.items && field_is(field - 1, "STYLEREF") &&
                           xml_ancestor(field[-1].begin, "w:p") == xml_ancestor(field->begin, "w:p");
        learn_form(form, editor, has_chapter ? field - 1 : NULL, field);
        return 0;
    }
    EACH_PARAGRAPH (paragraph, editor->body) {
        context_reset(&scratch);
        const char *text = line_text(&scratch, paragraph);
        if (!is_typed_caption(&scratch, editor, paragraph, text, is_table))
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

int compose_caption(Composer *composer, XmlNode *parent, const char *kind, const char *text) {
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
    TRY(compose_paragraph(&paragraph, editor, parent, form->style ? NULL : "caption"));
    if (form->style)
        property_set_value(ctx, properties_of(ctx, paragraph), "w:pStyle", form->style);
    if (text_equal(kind, "Table"))
        property_set_value(ctx, properties_of(ctx, paragraph), "w:keepNext", NULL);
    else
        property_set_value(ctx, properties_of(ctx, paragraph), "w:jc", "center");
    run_add(ctx, paragraph, NULL, form->lead);
    if (form->chapter) {
        runs_add_field(ctx, paragraph, NULL, form->chapter, "");
        run_add(ctx, paragraph, NULL, form->joint);
    }
    runs_add_field(ctx, paragraph, NULL, form->number, "");
    runs_add_text(editor, paragraph, NULL, text_format(ctx, "%s%s", form->divider, text));
    return 0;
}

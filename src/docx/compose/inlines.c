/* What stands inside a paragraph of Markdown. */
#include "base/number.h"
#include "docx/compose/compose.h"
#include "docx/core/track.h"
#include "text/math/equation.h"

static const struct {
    const char *tags, *property, *value;
} formats[] = {
    {"strong b", "w:b", NULL},         {"emph i em", "w:i", NULL},          {"strikethrough s del", "w:strike", NULL},
    {"u ins", "w:u", "single"},        {"sub", "w:vertAlign", "subscript"}, {"sup", "w:vertAlign", "superscript"},
    {"mark", "w:highlight", "yellow"},
};

/* A copy of a look with the format that a tag or a type of node names; NULL if it names none. */
static XmlNode *look_with_format(Context *ctx, const XmlNode *look, const char *tag) {
    for (size_t index = 0; index < COUNT(formats); index++) {
        if (text_in(tag, formats[index].tags)) {
            XmlNode *copy = look ? xml_copy(ctx, look) : xml_new(ctx, "w:rPr");
            property_set_value(ctx, copy, formats[index].property, formats[index].value);
            return copy;
        }
    }
    return NULL;
}

static int look_with_style(const XmlNode **look, DocumentEditor *editor, const char *name) {
    XmlNode *run = run_add(editor->ctx, NULL, *look, "");
    TRY(run_set_style(editor, run, name));
    xml_remove_children(xml_child(run, "w:rPr"), text_equal(name, "Hyperlink") ? "w:color" : "w:rFonts");
    *look = xml_child(run, "w:rPr");
    return 0;
}

static void add_words(Composer *composer, XmlNode *parent, const XmlNode *look, const char *text) {
    Context *ctx = composer->editor->ctx;
    for (const char *code = text; composer->has_page_codes && (code = strstr(code, "{page")); code++) {
        bool is_total = text_starts(code, "{pages}");
        if ((!is_total && !text_starts(code, "{page}")) || (code > text && code[-1] == '{'))
            continue;
        runs_add_text(composer->editor, parent, look, slice_copy(ctx, slice_between(text, code)));
        runs_add_field(ctx, parent, look, is_total ? "NUMPAGES" : "PAGE", "#");
        text = strchr(code, '}') + 1;
    }
    runs_add_text(composer->editor, parent, look, text);
}

static int add_text(Composer *composer, XmlNode *parent, const XmlNode *look, const char *text) {
    Context *ctx = composer->editor->ctx;
    while (*text) {
        const Equation *equation;
        XmlNode *node;
        add_words(composer, parent, look, slice_copy(ctx, source_next_equation(&equation, composer->source, &text)));
        if (equation) {
            TRY(equation_parse(&node, ctx, equation->latex));
            xml_append(equation->is_display ? xml_add(ctx, parent, "m:oMathPara") : parent, node);
        }
    }
    return 0;
}

/* A link to #name is resolved when the edit ends, since its heading may come later. One with no text is a REF field. */
static int add_link(Composer *composer, XmlNode *parent, const XmlNode *look, cmark_node *node) {
    DocumentEditor *editor = composer->editor;
    Context *ctx = editor->ctx;
    const char *url = source_restore(ctx, composer->source, cmark_node_get_url(node));
    if (!*url)
        return compose_inlines(composer, parent, look, node);
    XmlNode *link = xml_add(ctx, parent, "w:hyperlink");
    if (*url == '#') {
        xml_set(ctx, link, "w:anchor", url + 1);
        TRY(LIST_ADD(ctx, &editor->loose_links, link));
    } else {
        Relationship *target;
        TRY(part_link_external(&target, composer->part, "hyperlink", url));
        xml_set(ctx, link, "r:id", target->id);
    }
    if (!cmark_node_first_child(node)) {
        run_add(ctx, link, look, *url == '#' ? "" : url);
        return 0;
    }
    TRY(look_with_style(&look, editor, "Hyperlink"));
    return compose_inlines(composer, link, look, node);
}

int compose_note(DocumentEditor *editor, XmlNode *parent, bool is_endnote, Source *source, cmark_node *blocks) {
    static const char *const names[][7] = {{"footnotes", "w:footnote", "w:footnoteRef", "w:footnoteReference",
                                            "footnote text", "footnote reference", "w:footnotePr"},
                                           {"endnotes", "w:endnote", "w:endnoteRef", "w:endnoteReference",
                                            "endnote text", "endnote reference", "w:endnotePr"}};
    enum { KIND, NOTE, MARK, REFERENCE, TEXT_STYLE, MARK_STYLE, SETTING };
    const char *const *name = names[is_endnote];
    Context *ctx = editor->ctx;
    Composer inner = {.editor = editor, .width = 9000, .style = name[TEXT_STYLE], .source = source};
    XmlNode *root, *settings;
    TRY(part_related_xml(&root, editor->main, name[KIND]));
    if (!root) {
        TRY(editor_ensure_part(&settings, NULL, editor, "settings"));
        XmlNode *separators = property_ensure(ctx, settings, name[SETTING]);
        for (int id = xml_child(separators, name[NOTE]) ? 1 : -1; id <= 0; id++)
            xml_set_integer(ctx, xml_add(ctx, separators, name[NOTE]), "w:id", id);
    }
    TRY(editor_ensure_part(&root, &inner.part, editor, name[KIND]));
    int64_t id = editor_next_number(editor, root, name[NOTE], "w:id");
    XmlNode *note = xml_add(ctx, root, name[NOTE]), *mark = xml_new(ctx, "w:r"),
            *reference = xml_add(ctx, parent, "w:r");
    xml_set_integer(ctx, note, "w:id", id);
    TRY(compose_blocks(&inner, note, blocks));
    container_mend(ctx, note);
    XmlNode *first = properties_of(ctx, xml_child(note, "w:p"));
    xml_insert_after(first, run_add(ctx, NULL, NULL, " "));
    xml_add(ctx, xml_insert_after(first, mark), name[MARK]);
    xml_set_integer(ctx, xml_add(ctx, reference, name[REFERENCE]), "w:id", id);
    TRY(run_set_style(editor, mark, name[MARK_STYLE]));
    track_inserted(editor, note, "w:ins");
    return run_set_style(editor, reference, name[MARK_STYLE]);
}

static int add_note(Composer *composer, XmlNode *parent, cmark_node *reference) {
    size_t number = (size_t)integer_or(cmark_node_get_literal(reference), 0);
    if (composer->part != composer->editor->main)
        return FAIL(composer->editor->ctx, QUIRE_INVALID_ARGUMENT, "Put its text in place.",
                    "Word has no footnotes inside notes, headers or comments");
    return number && number <= composer->source->notes.count
               ? compose_note(composer->editor, parent, false, composer->source,
                              composer->source->notes.items[number - 1])
               : 0;
}

/* Pandoc's {width=50%} may follow a picture. */
Json *picture_spec(Composer *composer, cmark_node *image) {
    Context *ctx = composer->editor->ctx;
    Json *spec = json_new_object(ctx);
    cmark_node *next = cmark_node_next(image);
    const char *after = markdown_is(next, "text") ? cmark_node_get_literal(next) : "", *end = strchr(after, '}');
    json_add_string(ctx, spec, "path", source_restore(ctx, composer->source, cmark_node_get_url(image)));
    json_add_string(ctx, spec, "alt", source_restore(ctx, composer->source, markdown_plain_text(ctx, image)));
    json_add_string(ctx, spec, "caption", source_restore(ctx, composer->source, cmark_node_get_title(image)));
    if (!end || (!text_starts(after, "{width=") && !text_starts(after, "{height=")))
        return spec;
    for (Slice rest = slice_between(after + 1, end), pair, key; slice_split(&pair, &rest, ' ');)
        if (slice_split(&key, &pair, '=') && pair.data)
            json_add_string(ctx, spec, slice_copy(ctx, key), slice_copy(ctx, pair));
    markdown_drop_start(next, (size_t)(end + 1 - after));
    return spec;
}

/* Tags that mean a format change `look` until they close. Any other stays as text. */
static int add_tag(Composer *composer, XmlNode *parent, NodeList *looks, const char *html) {
    Context *ctx = composer->editor->ctx;
    const char *start = html + 1 + (html[1] == '/'),
               *tag = text_lower(ctx, slice_copy(ctx, (Slice){start, strcspn(start, " />")}));
    XmlNode *look = looks->items[looks->count - 1], *changed = look_with_format(ctx, look, tag);
    if (changed && html[1] == '/')
        looks->count -= looks->count > 1;
    else if (changed)
        return LIST_ADD(ctx, looks, changed);
    else if (!text_starts(html, "<!--"))
        return add_text(composer, parent, look, text_equal(tag, "br") ? "\n" : html);
    return 0;
}

int compose_inlines(Composer *composer, XmlNode *paragraph, const XmlNode *look, cmark_node *container) {
    Context *ctx = composer->editor->ctx;
    NodeList looks = {0};
    TRY(LIST_ADD(ctx, &looks, (XmlNode *)look));
    EACH_MARKDOWN (node, container) {
        cmark_node_type type = cmark_node_get_type(node);
        look = looks.items[looks.count - 1];
        if (type == CMARK_NODE_TEXT) {
            TRY(add_text(composer, paragraph, look, cmark_node_get_literal(node)));
        } else if (type == CMARK_NODE_SOFTBREAK || type == CMARK_NODE_LINEBREAK) {
            run_add(ctx, paragraph, look, type == CMARK_NODE_SOFTBREAK ? " " : "\n");
        } else if (type == CMARK_NODE_CODE) {
            TRY(look_with_style(&look, composer->editor, "HTML Code"));
            runs_add_text(composer->editor, paragraph, look,
                          source_restore(ctx, composer->source, cmark_node_get_literal(node)));
        } else if (type == CMARK_NODE_HTML_INLINE) {
            TRY(add_tag(composer, paragraph, &looks, cmark_node_get_literal(node)));
        } else if (type == CMARK_NODE_LINK) {
            TRY(add_link(composer, paragraph, look, node));
        } else if (type == CMARK_NODE_IMAGE) {
            TRY(compose_picture_run(composer, paragraph, picture_spec(composer, node)));
        } else if (type == CMARK_NODE_FOOTNOTE_REFERENCE) {
            TRY(add_note(composer, paragraph, node));
        } else {
            XmlNode *changed = look_with_format(ctx, look, cmark_node_get_type_string(node));
            TRY(compose_inlines(composer, paragraph, changed ? changed : look, node));
        }
    }
    return 0;
}

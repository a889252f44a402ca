/* The blocks of Markdown, as paragraphs in real styles or in the look of their neighbours. */
#include "base/schema.h"
#include "base/schema_resource.h"
#include "docx/compose/compose.h"
#include "docx/core/clauses.h"
#include "docx/core/track.h"
#include "text/math/equation.h"

#include <cmark-gfm-core-extensions.h>

enum { FARTHEST_MODEL = 200, LIST_INDENT = 360, DEEPEST_LEVEL = 8, TITLE_SIZE = 28, SHORT_LINE = 100 };

/* What the blocks lie in. */
typedef struct Setting {
    const char *style;
    int depth;           /* Of lists. */
    const XmlNode *item; /* A paragraph of the document's own list, which this one continues. */
    const char *clauses; /* The id of the list of clauses that it is in. */
} Setting;

static int add_block(Composer *composer, XmlNode *parent, cmark_node *node, Setting setting);

static int64_t stated_size(const XmlNode *paragraph) {
    return xml_integer(xml_child(paragraph_look(paragraph), "w:sz"), "w:val", 0);
}

/* A short line in large type, with smaller text after it. */
static bool is_set_as_title(Context *ctx, const XmlNode *paragraph) {
    const XmlNode *next = stated_size(paragraph) >= TITLE_SIZE ? xml_next(paragraph, NULL) : NULL;
    while (next && (!xml_find(next, "w:t") || stated_size(word_first(next, "w:p")) >= stated_size(paragraph)))
        next = xml_next(next, NULL);
    if (!next)
        return false;
    BUFFER(text, ctx);
    line_add_text(&text, paragraph);
    Slice line = slice_trim(buffer_slice(&text));
    return line.size && line.size < SHORT_LINE && line.data[line.size - 1] != '.';
}

/* A spacer, or a title by its style. In a table's cell, such a look is the cell's own and is to be kept. */
static bool is_spacer_or_title(DocumentEditor *editor, const XmlNode *paragraph) {
    const Document *document = editor->document;
    if (xml_ancestor(paragraph, "w:tc"))
        return false;
    BUFFER(text, editor->ctx);
    line_add_text(&text, paragraph);
    const XmlNode *own_bold = xml_child(paragraph_look(paragraph), "w:b");
    return !slice_trim(buffer_slice(&text)).size ||
           text_equal(xml_get(paragraph_property(document, paragraph, "w:pPr/w:jc"), "w:val"), "center") ||
           (!own_bold && word_is_on(style_property(document, paragraph_style(document, paragraph), "w:rPr/w:b")));
}

bool font_is_for_code(const char *font) {
    static const char *const typefaces[] = {"mono ", "courier", "consol", "menlo", "monaco", " code", "typewriter"};
    for (size_t index = 0; font && index < COUNT(typefaces); index++)
        if (strcasestr(font, typefaces[index]))
            return true;
    return font && text_ends(font, "Mono");
}

bool paragraph_is_code(const Document *document, const XmlNode *paragraph) {
    if (!xml_is(paragraph, "w:p"))
        return false;
    const char *font =
        text_or(xml_get(xml_child(paragraph_look(paragraph), "w:rFonts"), "w:ascii"),
                xml_get(style_property(document, paragraph_style(document, paragraph), "w:rPr/w:rFonts"), "w:ascii"));
    return font_is_for_code(font);
}

static bool is_body_text(DocumentEditor *editor, const XmlNode *paragraph) {
    const char *style = text_lower(editor->ctx,
                                   text_or(word_value(paragraph_style(editor->document, paragraph), "w:name"), "")),
               *id;
    bool is_item =
        list_kind_of(&id, editor, paragraph) >= 0 && (xml_at(paragraph, "w:pPr/w:numPr") || text_starts(style, "list"));
    const XmlNode *look = paragraph_look(paragraph);
    bool stands_out = word_is_on(xml_child(look, "w:b")) || text_equal(word_value(paragraph, "w:pPr/w:jc"), "center") ||
                      xml_at(paragraph, "w:pPr/w:framePr") || is_set_as_title(editor->ctx, paragraph) ||
                      is_spacer_or_title(editor, paragraph);
    return !is_item && !stands_out && !text_starts(style, "toc ") && !strstr(style, "quote") &&
           !text_in(style, "title subtitle caption date byline figure") && !text_starts(style, "html") &&
           !text_starts(style, "list");
}

static bool is_prose(DocumentEditor *editor, const XmlNode *paragraph) {
    return is_body_text(editor, paragraph) && !paragraph_is_code(editor->document, paragraph);
}

static bool has_code_style(DocumentEditor *editor, const XmlNode *paragraph) {
    const char *name = text_or(word_value(paragraph_style(editor->document, paragraph), "w:name"), "");
    return (strcasestr(name, "code") || strcasestr(name, "listing") || strcasestr(name, "verbatim")) &&
           paragraph_is_code(editor->document, paragraph);
}

/* The nearest paragraph that is a heading of a level, or with 0 none, and passes any test. */
static const XmlNode *find_nearest(DocumentEditor *editor, const XmlNode *near, int level,
                                   bool (*fits)(DocumentEditor *, const XmlNode *)) {
    for (int forwards = 0; forwards < 2; forwards++) {
        const XmlNode *node = near;
        for (int step = 0; node && step < FARTHEST_MODEL;
             step++, node = (forwards ? xml_next : xml_previous)(node, NULL))
            if (xml_is(node, "w:p") && xml_find(node, "w:t") &&
                paragraph_heading_level(editor->document, node) == level && (!fits || fits(editor, node)))
                return node;
    }
    return NULL;
}

/* The nearest paragraph that is a heading of a level, or with 0 body text. That is code only if there is no prose. */
static const XmlNode *find_model(DocumentEditor *editor, const XmlNode *near, int level) {
    const XmlNode *model = find_nearest(editor, near, level, level ? NULL : is_prose);
    return model || level ? model : find_nearest(editor, near, 0, is_body_text);
}

Composer composer_at(DocumentEditor *editor, const Place *place) {
    bool is_in_code = paragraph_is_code(editor->document, place->next) &&
                      paragraph_is_code(editor->document, block_beside(place->next, xml_previous));
    const XmlNode *body =
        is_in_code ? find_nearest(editor, place->near, 0, is_body_text) : find_model(editor, place->near, 0);
    Part *part = editor_part_of(editor, place->parent);
    return (Composer){.editor = editor,
                      .part = part ? part : editor->main,
                      .place = *place,
                      .near = place->near,
                      .like = body,
                      .body = body};
}

int64_t composer_width(Composer *composer) {
    composer->width = composer->width ? composer->width : place_width(composer->editor, &composer->place);
    return composer->width;
}

int compose_paragraph(XmlNode **out, DocumentEditor *editor, XmlNode *parent, const char *style) {
    NEED(*out = xml_add(editor->ctx, parent, "w:p"));
    return style ? paragraph_set_style(editor, *out, style) : 0;
}

static bool has_words_without(const XmlNode *paragraph, const char *property) {
    EACH_BELOW (text, paragraph, "w:t")
        for (const char *at = xml_text(text); *at && !xml_child(xml_child(text->parent, "w:rPr"), property); at++)
            if (is_letter(*at) || (unsigned char)*at >= 0xC3)
                return true;
    return false;
}

/* A new list has a style of its own, and so would lack the typeface and size that the text around it has by hand. */
static XmlNode *list_look(const Composer *composer, XmlNode *paragraph) {
    Context *ctx = composer->editor->ctx;
    XmlNode *look = NULL;
    EACH_CHILD (property, paragraph_look(composer->body)) {
        if (!xml_is_any(property, "w:rFonts w:sz w:szCs"))
            continue;
        look = look ? look : xml_new(ctx, "w:rPr");
        xml_append(look, xml_copy(ctx, property));
    }
    if (look) /* The number has the look of the paragraph's mark. */
        property_put(properties_of(ctx, paragraph), xml_copy(ctx, look));
    return look;
}

static int fill_with_look(Composer *composer, XmlNode *paragraph, const XmlNode *look, cmark_node *node) {
    TRY(compose_inlines(composer, paragraph, look, node));
    paragraph_set_direction(composer->editor, paragraph);
    return 0;
}

static int fill_paragraph(Composer *composer, XmlNode *paragraph, const XmlNode *model, cmark_node *node) {
    Context *ctx = composer->editor->ctx;
    XmlNode *look = properties_copy(ctx, paragraph_look(model));
    if (model) {
        xml_remove_children(paragraph, "w:pPr");
        xml_remove_children(xml_prepend(paragraph, properties_copy(ctx, xml_child(model, "w:pPr"))),
                            "w:pageBreakBefore w:framePr");
        xml_remove_children(look, "w:vanish w:highlight w:vertAlign w:strike");
        if (word_is_on(xml_child(look, "w:i")) && has_words_without(model, "w:i"))
            xml_remove_children(look, "w:i w:iCs");
        if (word_is_on(xml_child(look, "w:b")) && has_words_without(model, "w:b"))
            xml_remove_children(look, "w:b w:bCs");
    }
    return fill_with_look(composer, paragraph, look, node);
}

/* A paragraph of its own would leave a blank page after a full one, so the break goes to what follows if it can. */
static void settle_page_breaks(Context *ctx, XmlNode *parent) {
    EACH_NAMED (mark, parent, "page_break") {
        XmlNode *next = xml_next(mark, NULL);
        if (xml_is(next, "w:p"))
            property_set_value(ctx, properties_of(ctx, next), "w:pageBreakBefore", NULL);
        else
            xml_insert_before(mark, xml_build(ctx, NULL, "<w:p><w:r><w:br w:type='page'/></w:r></w:p>"));
        xml_remove(mark);
    }
}

static const char *table_caption_of(Composer *composer, cmark_node *node) {
    Context *ctx = composer->editor->ctx;
    const char *text =
        markdown_is(node, "paragraph") ? source_restore(ctx, composer->source, markdown_plain_text(ctx, node)) : "";
    return text_starts(text, "Table: ") ? text + strlen("Table: ") : NULL;
}

static bool is_lone_image(cmark_node *paragraph) {
    cmark_node *first = cmark_node_first_child(paragraph), *next = cmark_node_next(first);
    const char *after = markdown_is(next, "text") && !cmark_node_next(next) ? cmark_node_get_literal(next) : "";
    return markdown_is(first, "image") &&
           (!next ||
            ((text_starts(after, "{width=") || text_starts(after, "{height=")) && !strcmp(strchrnul(after, '}'), "}")));
}

/* The field for a table of contents, or for a list of figures or of tables. NULL for any other text. */
static int listing_instruction(const char **out, DocumentEditor *editor, const char *text) {
    bool of_tables = text_in(text, "[LOT] [[LOT]] [lot]");
    const char *label;
    *out = text_in(text, "[TOC] [[TOC]] [toc]") ? "TOC \\o \"1-3\" \\h \\z \\u" : NULL;
    if (!of_tables && !text_in(text, "[LOF] [[LOF]] [lof]"))
        return 0;
    TRY(caption_label(&label, editor, of_tables ? "Table" : "Figure"));
    *out = text_format(editor->ctx, "TOC \\h \\z \\c \"%s\"", label);
    return 0;
}

/* Sets `is_added` unless the paragraph has no label, or that is to stay as typed text. */
static int add_labelled(bool *is_added, Composer *composer, XmlNode *parent, cmark_node *node, Setting setting) {
    Slice label = source_take_label(node);
    ClausePlan plan = {0};
    *is_added = false;
    if (!label.size || setting.style || composer->style)
        return 0;
    XmlNode *paragraph = xml_add(composer->editor->ctx, parent, "w:p");
    TRY(field_clause_like(&plan.model, composer, label));
    bool has_field = plan.model != NULL;
    if (!has_field)
        TRY(clause_plan(&plan, composer, paragraph, label));
    *is_added = plan.model || plan.list;
    if (!*is_added) {
        xml_remove(paragraph);
        /* A typed number does not go beside one that is counted, and takes the look of the others that are typed. */
        composer->like = composer->like && xml_at(composer->like, "w:pPr/w:numPr") ? composer->body : composer->like;
        composer->takes_field = false;
        return 0;
    }
    size_t size = label.size + (label.data[label.size] == '.');
    markdown_drop_start(cmark_node_first_child(node), size + strspn(label.data + size, " \t"));
    if (has_field)
        TRY(paragraph_number_like(composer->editor, paragraph, plan.model, NULL));
    TRY(fill_paragraph(composer, paragraph, plan.model, node));
    clause_apply(composer->editor->ctx, paragraph, &plan);
    return 0;
}

static bool is_among_clauses(const Composer *composer, const XmlNode *paragraph) {
    const XmlNode *previous = xml_previous(paragraph, NULL);
    return !previous || (xml_equal(xml_at(previous, "w:pPr/w:numPr"), xml_at(composer->like, "w:pPr/w:numPr")) &&
                         xml_equal(xml_at(previous, "w:pPr/w:pStyle"), xml_at(composer->like, "w:pPr/w:pStyle")));
}

static int add_paragraph(Composer *composer, XmlNode *parent, cmark_node *node, Setting setting) {
    DocumentEditor *editor = composer->editor;
    Context *ctx = editor->ctx;
    cmark_node *first = cmark_node_first_child(node);
    const char *only =
        first && !cmark_node_next(first) && markdown_is(first, "text") ? cmark_node_get_literal(first) : "";
    XmlNode *paragraph;
    bool is_added;
    TRY(add_labelled(&is_added, composer, parent, node, setting));
    if (is_added)
        return 0;
    if (text_in(only, "\\pagebreak \\newpage")) {
        xml_add(ctx, parent, "page_break");
        return 0;
    }
    const char *listing;
    TRY(listing_instruction(&listing, editor, only));
    if (listing) {
        if (markdown_is(cmark_node_previous(node), "heading")) /* It is the table's title, and no entry of it. */
            TRY(paragraph_set_style(editor, parent->last, "TOC Heading"));
        runs_add_field(ctx, xml_add(ctx, parent, "w:p"), NULL, listing, "");
        return 0;
    }
    if (markdown_is(cmark_node_next(node), "table") && table_caption_of(composer, node)) {
        composer->table_caption = table_caption_of(composer, node);
        return 0;
    }
    if (first && is_lone_image(node) && composer->part == editor->main)
        return compose_figure(composer, parent, picture_spec(composer, first));
    const char *style = setting.depth ? "List Paragraph" : text_or(setting.style, composer->style);
    TRY(compose_paragraph(&paragraph, editor, parent, style));
    if (setting.depth)
        xml_set_integer(ctx, property_ensure(ctx, properties_of(ctx, paragraph), "w:ind"), "w:left",
                        (setting.depth + 1) * LIST_INDENT);
    else if (!composer->like && xml_is(xml_previous(paragraph, NULL), "w:tbl"))
        xml_set(ctx, property_ensure(ctx, properties_of(ctx, paragraph), "w:spacing"), "w:before", "200");
    /* Under a new heading or list, text is body text again. */
    if (composer->follows_clause && !is_among_clauses(composer, paragraph)) {
        composer->like = composer->body;
        composer->takes_field = false;
    }
    if (composer->takes_field && !style)
        TRY(paragraph_number_like(editor, paragraph, composer->like, NULL));
    if (setting.depth)
        return fill_with_look(composer, paragraph, list_look(composer, paragraph), node);
    return fill_paragraph(composer, paragraph, style ? NULL : composer->like, node);
}

/* Whether a heading of a higher rank stands at a node or before it, and after `stop`. */
static bool follows_higher(const Document *document, const XmlNode *node, const XmlNode *stop, int level) {
    for (int step = 0; node && node != stop && step < FARTHEST_MODEL; step++, node = xml_previous(node, NULL)) {
        int own = xml_is(node, "w:p") ? paragraph_heading_level(document, node) : 0;
        if (own && own < level)
            return true;
    }
    return false;
}

/* One heading style may serve 1.1, 1.1.1 and (i). This is the outermost of those in a heading's chapter, up to it. */
static const XmlNode *outermost_like(const Document *document, const XmlNode *heading, int level) {
    const XmlNode *best = heading;
    for (const XmlNode *node = heading; node; node = xml_previous(node, "w:p")) {
        int own = paragraph_heading_level(document, node);
        if (own && own < level)
            break;
        if (own == level && paragraph_list_level(document, node) &&
            paragraph_list_level(document, node) < paragraph_list_level(document, best))
            best = node;
    }
    return best;
}

static int add_heading(Composer *composer, XmlNode *parent, cmark_node *node) {
    DocumentEditor *editor = composer->editor;
    XmlNode *paragraph;
    int level = cmark_node_get_heading_level(node);
    const XmlNode *model = find_model(editor, composer->near, level);
    if (model && paragraph_list_level(editor->document, model) >= level &&
        (follows_higher(editor->document, parent->last, NULL, level) ||
         follows_higher(editor->document, composer->near, model, level)))
        model = outermost_like(editor->document, model, level);
    TRY(compose_paragraph(&paragraph, editor, parent, model ? NULL : text_format(editor->ctx, "heading %d", level)));
    if (model)
        TRY(paragraph_number_like(editor, paragraph, model, node));
    return fill_paragraph(composer, paragraph, model, node);
}

/* An item beside the place, if the Markdown starts with a list of its kind. After a whole clause, it is that clause. */
static const XmlNode *item_to_continue(Composer *composer, cmark_node *list, ListKind kind) {
    const XmlNode *candidates[] = {composer->place.head, composer->near};
    const char *id;
    if (cmark_node_previous(list) || cmark_node_parent(list) != composer->source->root)
        return NULL;
    for (size_t index = 0; index < COUNT(candidates); index++)
        if (xml_is(candidates[index], "w:p") && list_kind_of(&id, composer->editor, candidates[index]) == (int)kind)
            return candidates[index];
    return NULL;
}

static int add_item(Composer *composer, XmlNode *parent, cmark_node *item, Setting setting, ListKind kind,
                    const char *id) {
    DocumentEditor *editor = composer->editor;
    Context *ctx = editor->ctx;
    cmark_node *first = cmark_node_first_child(item), *text = markdown_is(first, "paragraph") ? first : NULL;
    XmlNode *paragraph = xml_add(ctx, parent, "w:p");
    source_take_label(text);
    if (!setting.item)
        TRY(list_apply(editor, paragraph, kind, id, MIN(setting.depth, DEEPEST_LEVEL)));
    if (markdown_is(item, "tasklist")) {
        xml_append(paragraph,
                   compose_check_box(editor, composer->part, cmark_gfm_extensions_get_tasklist_item_checked(item)));
        run_add(ctx, paragraph, NULL, " ");
    }
    ClausePlan plan = {.model = setting.item};
    if (setting.item && setting.depth)
        TRY(clause_plan_below(&plan, editor, setting.item, setting.depth));
    if (plan.model)
        TRY(fill_paragraph(composer, paragraph, plan.model, text));
    else
        TRY(fill_with_look(composer, paragraph, list_look(composer, paragraph), text));
    clause_apply(ctx, paragraph, &plan);
    setting.depth++;
    for (cmark_node *node = text ? cmark_node_next(text) : first; node; node = cmark_node_next(node))
        TRY(add_block(composer, parent, node, setting));
    return 0;
}

/* Sets `is_added` if the Markdown starts with a list that goes on from numbers that are typed, or that fields show. */
static int add_typed_items(bool *is_added, Composer *composer, XmlNode *parent, cmark_node *list) {
    Context *ctx = composer->editor->ctx;
    const XmlNode *model = NULL;
    int64_t number = cmark_node_get_list_start(list), count = 0;
    EACH_MARKDOWN (item, list)
        count++;
    bool is_first = !cmark_node_previous(list) && cmark_node_parent(list) == composer->source->root;
    if (is_first)
        TRY(field_clause_like(&model, composer, slice_of("1")));
    bool has_field = model != NULL;
    if (is_first && !has_field)
        TRY(typed_item_model(&model, composer, number, count));
    *is_added = model != NULL;
    if (!model)
        return 0;
    Slice suffix = typed_item(slice_of(line_text(ctx, model))).suffix;
    EACH_MARKDOWN (item, list) {
        cmark_node *first = cmark_node_first_child(item), *text = markdown_is(first, "paragraph") ? first : NULL;
        XmlNode *paragraph = xml_add(ctx, parent, "w:p");
        source_take_label(text);
        if (has_field)
            TRY(paragraph_number_like(composer->editor, paragraph, model, NULL));
        else
            run_add(ctx, paragraph, properties_copy(ctx, xml_child(xml_find(model, "w:r"), "w:rPr")),
                    text_format(ctx, "%" PRId64 "%.*s", number++, SLICE_ARGS(suffix)));
        TRY(fill_paragraph(composer, paragraph, model, text));
        for (cmark_node *node = text ? cmark_node_next(text) : first; node; node = cmark_node_next(node))
            TRY(add_block(composer, parent, node, (Setting){.depth = 1}));
    }
    return 0;
}

static int add_list(Composer *composer, XmlNode *parent, cmark_node *list, Setting setting) {
    ListKind kind = cmark_node_get_list_type(list) == CMARK_ORDERED_LIST ? LIST_NUMBERS : LIST_BULLETS;
    const char *id = NULL, *tasks = NULL;
    setting.item = setting.depth ? setting.item : item_to_continue(composer, list, kind);
    if (setting.item && list_kind_of(&id, composer->editor, setting.item) != (int)kind)
        setting.item = NULL;
    bool is_added = false;
    if (!setting.item && kind == LIST_NUMBERS)
        TRY(add_typed_items(&is_added, composer, parent, list));
    if (is_added)
        return 0;
    if (!setting.item && !(id = kind == LIST_NUMBERS ? setting.clauses : NULL))
        TRY(list_new(&id, composer->editor, kind, MIN(setting.depth, DEEPEST_LEVEL), cmark_node_get_list_start(list)));
    setting.clauses = kind == LIST_NUMBERS && composer->editor->numbers_clauses ? id : NULL;
    EACH_MARKDOWN (item, list) {
        bool is_task = kind == LIST_BULLETS && !setting.item && markdown_is(item, "tasklist");
        if (is_task && !tasks)
            TRY(list_new(&tasks, composer->editor, LIST_TASKS, 0, 1));
        TRY(add_item(composer, parent, item, setting, is_task ? LIST_TASKS : kind, is_task ? tasks : id));
    }
    return 0;
}

/* A fence that holds the arguments of add_chart, add_diagram or add_table. */
static int add_described(Composer *composer, XmlNode *parent, const char *kind, const char *text) {
    Context *ctx = composer->editor->ctx;
    Json *spec, *schema;
    TRY(json_parse(&spec, ctx, slice_of(text), text_format(ctx, "a %s block", kind)));
    TRY(schema_resource(&schema, ctx, text_format(ctx, "docx/ops/add_%s.json", kind)));
    if (!cJSON_IsObject(spec))
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT, text_format(ctx, "Give the arguments of add_%s.", kind),
                    "a %s block holds no JSON object", kind);
    TRY(schema_check(ctx, schema, spec, kind));
    return (text_equal(kind, "table") ? compose_table_of : compose_figure)(composer, parent, spec);
}

static int add_code(Composer *composer, XmlNode *parent, cmark_node *node) {
    Context *ctx = composer->editor->ctx;
    const char *text = source_restore(ctx, composer->source, cmark_node_get_literal(node)),
               *info = cmark_node_get_fence_info(node);
    XmlNode *paragraph, *equation;
    if (text_in(info, "chart diagram table"))
        return add_described(composer, parent, info, text);
    if (text_equal(info, "math")) {
        TRY(equation_parse(&equation, ctx, text));
        xml_append(xml_add(ctx, xml_add(ctx, parent, "w:p"), "m:oMathPara"), equation);
        return 0;
    }
    const XmlNode *sample = find_nearest(composer->editor, composer->near, 0, has_code_style);
    TRY(compose_paragraph(&paragraph, composer->editor, parent,
                          sample ? word_value(paragraph_style(composer->editor->document, sample), "w:name")
                                 : "HTML Preformatted"));
    runs_add_text(composer->editor, paragraph, NULL,
                  slice_copy(ctx, (Slice){text, strlen(text) - text_ends(text, "\n")}));
    return 0;
}

static int add_html(Composer *composer, XmlNode *parent, cmark_node *node) {
    Context *ctx = composer->editor->ctx;
    const char *text =
        slice_copy(ctx, slice_trim(slice_of(source_restore(ctx, composer->source, cmark_node_get_literal(node)))));
    XmlNode *paragraph;
    if (text_equal(text, "<!-- pagebreak -->"))
        xml_add(ctx, parent, "page_break");
    if (text_starts(text, "<!--") && text_ends(text, "-->"))
        return 0;
    TRY(compose_paragraph(&paragraph, composer->editor, parent, composer->style));
    if (text_in(text, "<br> <br/>"))
        return 0;
    context_warn(ctx, "html_as_text", "Blocks of HTML are not converted, and stand as text.");
    runs_add_text(composer->editor, paragraph, NULL, text);
    return 0;
}

static int add_block(Composer *composer, XmlNode *parent, cmark_node *node, Setting setting) {
    switch (cmark_node_get_type(node)) {
    case CMARK_NODE_PARAGRAPH:
        return add_paragraph(composer, parent, node, setting);
    case CMARK_NODE_HEADING:
        return add_heading(composer, parent, node);
    case CMARK_NODE_LIST:
        return add_list(composer, parent, node, setting);
    case CMARK_NODE_CODE_BLOCK:
        return add_code(composer, parent, node);
    case CMARK_NODE_HTML_BLOCK:
        return add_html(composer, parent, node);
    case CMARK_NODE_THEMATIC_BREAK:
        xml_build(composer->editor->ctx, parent,
                  "<w:p><w:pPr><w:pBdr><w:bottom w:val='single' w:sz='4' w:space='1' "
                  "w:color='BFC7D1'/></w:pBdr></w:pPr></w:p>");
        return 0;
    case CMARK_NODE_BLOCK_QUOTE:
        EACH_MARKDOWN (child, node)
            TRY(add_block(composer, parent, child, (Setting){.style = "Quote"}));
        return 0;
    default:
        return markdown_is(node, "table") ? compose_table(composer, parent, node) : 0;
    }
}

int compose_blocks(Composer *composer, XmlNode *parent, cmark_node *container) {
    EACH_MARKDOWN (node, container) {
        TRY(add_block(composer, parent, node, (Setting){0}));
        TRY(context_check(composer->editor->ctx));
    }
    settle_page_breaks(composer->editor->ctx, parent);
    return 0;
}

static int add_title_block(Composer *composer, XmlNode *parent) {
    Context *ctx = composer->editor->ctx;
    const Json *front = composer->source->front;
    const char *author = json_string(front, "author", ""), *date = json_string(front, "date", "");
    const char *const lines[][2] = {
        {"Title", json_string(front, "title", "")},
        {"Subtitle", json_string(front, "subtitle", "")},
        {"Byline", text_format(ctx, "%s%s%s", author, *author && *date ? "  ·  " : "", date)}};
    for (size_t index = 0; index < COUNT(lines); index++) {
        XmlNode *paragraph;
        if (!*lines[index][1])
            continue;
        TRY(compose_paragraph(&paragraph, composer->editor, parent, lines[index][0]));
        runs_add_text(composer->editor, paragraph, NULL, lines[index][1]);
        paragraph_set_direction(composer->editor, paragraph);
    }
    return 0;
}

int compose_markdown(XmlNode **holder, Composer *composer, Slice markdown) {
    NEED(*holder = xml_new(composer->editor->ctx, "holder"));
    TRY(source_parse(&composer->source, composer->editor->ctx, markdown));
    TRY(add_title_block(composer, *holder));
    return compose_blocks(composer, *holder, composer->source->root);
}

/* Formatting phrases and paragraphs. */
#include "base/unicode.h"
#include "docx/core/clauses.h"
#include "docx/core/page_starts.h"
#include "docx/edit/operations.h"
#include "drawing/color.h"
#include "drawing/length.h"
#include "drawing/theme.h"
#include "text/script.h"

#include <math.h>

enum { EMU_PER_TWIP = 635, MOST_TWIPS = 31680 };

int twips_parse(int64_t *out, Context *ctx, const Json *value, int64_t whole) {
    int64_t emu;
    if (!value)
        return 0;
    const char *what = text_or(value->string, "a length");
    TRY(length_parse(&emu, ctx, value, what, whole * EMU_PER_TWIP));
    *out = llround((double)emu / EMU_PER_TWIP);
    return *out < -MOST_TWIPS || *out > MOST_TWIPS
               ? FAIL(ctx, QUIRE_INVALID_ARGUMENT, "A number is in points; or give a unit, as in \"2cm\".",
                      "%s is past Word's limit of 22 inches", what)
               : 0;
}

int color_hex(const char **out, DocumentEditor *editor, const char *color) {
    Color parsed;
    XmlNode *theme;
    uint32_t rgb;
    TRY(color_parse(&parsed, editor->ctx, color));
    TRY(part_related_xml(&theme, editor->main, "theme"));
    if (!color_resolve(&rgb, color_node(editor->ctx, parsed), theme, NULL))
        return FAIL(editor->ctx, QUIRE_INVALID_ARGUMENT, "Give it as \"#1F5F9E\".",
                    "the document's theme has no colour %s", color);
    *out = text_format(editor->ctx, "%06" PRIX32, rgb);
    return 0;
}

int format_shading(DocumentEditor *editor, XmlNode *properties, const char *color) {
    const char *hex = "auto";
    if (!color)
        return 0;
    if (!text_equal(color, "none"))
        TRY(color_hex(&hex, editor, color));
    XmlNode *shading = property_set_value(editor->ctx, properties, "w:shd", "clear");
    xml_set(editor->ctx, shading, "w:color", "auto");
    xml_set(editor->ctx, shading, "w:fill", hex);
    return 0;
}

typedef struct Toggle {
    const char *key, *element;
} Toggle;

static void set_toggles(Context *ctx, XmlNode *properties, const Json *op, const Toggle *toggles, size_t count) {
    for (const Toggle *toggle = toggles; toggle < toggles + count; toggle++)
        if (json_get(op, toggle->key))
            property_set_value(ctx, properties, toggle->element, json_boolean(op, toggle->key, false) ? NULL : "0");
}

static void set_font_slot(Context *ctx, XmlNode *properties, const char *slot, const char *theme_slot,
                          const char *font) {
    XmlNode *fonts = property_ensure(ctx, properties, "w:rFonts");
    xml_set(ctx, fonts, slot, font);
    xml_set(ctx, fonts, theme_slot, NULL);
}

/* Word has a font for each kind of script. East Asian text keeps its own beside a font that has no such characters. */
static void set_font(Context *ctx, XmlNode *properties, const char *font) {
    set_font_slot(ctx, properties, "w:ascii", "w:asciiTheme", font);
    set_font_slot(ctx, properties, "w:hAnsi", "w:hAnsiTheme", font);
    if (font_is_east_asian(font))
        set_font_slot(ctx, properties, "w:eastAsia", "w:eastAsiaTheme", font);
    else
        set_font_slot(ctx, properties, "w:cs", "w:cstheme", font);
}

int format_font(DocumentEditor *editor, XmlNode *properties, const Json *op) {
    static const Toggle toggles[] = {{"bold", "w:b"},
                                     {"bold", "w:bCs"},
                                     {"italic", "w:i"},
                                     {"italic", "w:iCs"},
                                     {"strike", "w:strike"},
                                     {"caps", "w:caps"},
                                     {"small_caps", "w:smallCaps"},
                                     {"hidden", "w:vanish"}};
    Context *ctx = editor->ctx;
    const char *font = json_string(op, "font", NULL), *color = json_string(op, "color", NULL),
               *script = json_string(op, "script", NULL), *language = json_string(op, "language", NULL);
    set_toggles(ctx, properties, op, toggles, COUNT(toggles));
    if (json_get(op, "underline"))
        property_set_value(ctx, properties, "w:u", json_boolean(op, "underline", false) ? "single" : "none");
    if (json_get(op, "highlight"))
        property_set_value(ctx, properties, "w:highlight", json_string(op, "highlight", ""));
    if (script)
        property_set_value(ctx, properties, "w:vertAlign", text_equal(script, "none") ? "baseline" : script);
    if (language)
        properties_set_language(ctx, properties, language);
    for (int twin = 0; twin < 2 && json_get(op, "font_size"); twin++)
        property_set_value(ctx, properties, twin ? "w:szCs" : "w:sz",
                           text_format(ctx, "%ld", lround(2 * json_number(op, "font_size", 0))));
    if (font)
        set_font(ctx, properties, font);
    if (color) {
        TRY(color_hex(&color, editor, color));
        property_set_value(ctx, properties, "w:color", color);
    }
    return 0;
}

static int set_distances(Context *ctx, XmlNode *properties, const Json *op) {
    static const struct {
        const char *key, *element, *attribute, *rivals[3];
    } distances[] = {
        {"space_before", "w:spacing", "w:before", {"w:beforeLines", "w:beforeAutospacing"}},
        {"space_after", "w:spacing", "w:after", {"w:afterLines", "w:afterAutospacing"}},
        {"indent", "w:ind", "w:left", {"w:start", "w:leftChars"}},
        {"indent_right", "w:ind", "w:right", {"w:end", "w:rightChars"}},
        {"first_line", "w:ind", "w:firstLine", {"w:firstLine", "w:hanging", "w:firstLineChars"}},
    };
    for (size_t index = 0; index < COUNT(distances); index++) {
        const char *key = distances[index].key;
        int64_t twips = 0;
        if (!json_get(op, key))
            continue;
        TRY(twips_parse(&twips, ctx, json_get(op, key), 0));
        if (twips < 0 && *key == 's')
            return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Give 0 or more.", "%s is negative", key);
        XmlNode *node = property_ensure(ctx, properties, distances[index].element);
        for (size_t rival = 0; rival < 3 && distances[index].rivals[rival]; rival++)
            xml_set(ctx, node, distances[index].rivals[rival], NULL);
        bool hangs = *key == 'f' && twips < 0;
        xml_set_integer(ctx, node, hangs ? "w:hanging" : distances[index].attribute, hangs ? -twips : twips);
    }
    return 0;
}

int format_layout(DocumentEditor *editor, XmlNode *properties, const Json *op) {
    static const Toggle toggles[] = {{"keep_with_next", "w:keepNext"},
                                     {"keep_together", "w:keepLines"},
                                     {"page_break_before", "w:pageBreakBefore"},
                                     {"right_to_left", "w:bidi"}};
    Context *ctx = editor->ctx;
    const char *align = json_string(op, "align", NULL);
    set_toggles(ctx, properties, op, toggles, COUNT(toggles));
    if (align)
        properties_align(editor, properties, text_equal(align, "justify") ? "both" : align);
    if (json_get(op, "line_spacing")) {
        xml_set_integer(ctx, property_ensure(ctx, properties, "w:spacing"), "w:line",
                        llround(240 * json_number(op, "line_spacing", 1)));
        xml_set(ctx, xml_child(properties, "w:spacing"), "w:lineRule", "auto");
    }
    return set_distances(ctx, properties, op);
}

static void clear_format(XmlNode *properties) {
    EACH_CHILD (child, properties)
        if (!text_ends(child->name, "Change") &&
            !xml_is_any(child,
                        "w:rPr w:sectPr w:pStyle w:rStyle w:numPr w:bidi w:rtl w:cs w:lang w:vanish w:specVanish "
                        "w:ins w:del w:moveFrom w:moveTo"))
            xml_remove(child);
}

static int format_run(DocumentEditor *editor, XmlNode *run, const Json *op, const char *style) {
    XmlNode *properties = format_begin(editor, properties_of(editor->ctx, run));
    if (json_boolean(op, "clear", false))
        clear_format(properties);
    if (style)
        property_set_value(editor->ctx, properties, "w:rStyle", style);
    TRY(format_font(editor, properties, op));
    format_end(properties);
    return 0;
}

/* A paragraph's number, and what is typed into an empty one, take the look of its mark. */
static int format_mark(DocumentEditor *editor, XmlNode *paragraph, const Json *op) {
    Context *ctx = editor->ctx;
    XmlNode *wanted = xml_new(ctx, "w:rPr");
    bool clears = json_boolean(op, "clear", false) && xml_at(paragraph, "w:pPr/w:rPr");
    TRY(format_font(editor, wanted, op));
    if (!clears && !xml_child(wanted, NULL))
        return 0;
    XmlNode *properties = format_begin(editor, property_ensure(ctx, properties_of(ctx, paragraph), "w:rPr"));
    if (clears)
        clear_format(properties);
    TRY(format_font(editor, properties, op));
    format_end(properties);
    properties_prune(xml_child(paragraph, "w:pPr"));
    return 0;
}

/* An equation has a font, weights and scripts of its own, and takes the rest. `owner` holds a sign's w:rPr. */
static void format_sign(DocumentEditor *editor, XmlNode *owner, const XmlNode *wanted) {
    EACH_CHILD (child, wanted) {
        if (!xml_is_any(child, "w:vanish w:color w:highlight w:strike w:sz w:szCs"))
            continue;
        XmlNode *properties = xml_child(owner, "w:rPr"), *own = xml_child(owner, "m:rPr");
        if (!properties)
            properties = own ? xml_insert_after(own, xml_new(editor->ctx, "w:rPr"))
                             : xml_prepend(owner, xml_new(editor->ctx, "w:rPr"));
        property_put(format_begin(editor, properties), xml_copy(editor->ctx, child));
        format_end(properties);
    }
}

static int format_equations(DocumentEditor *editor, XmlNode *top, const Json *op) {
    if (!xml_find(top, "m:oMath"))
        return 0;
    XmlNode *wanted = xml_new(editor->ctx, "w:rPr");
    NodeList owners = {0};
    TRY(format_font(editor, wanted, op));
    EACH_BELOW (node, top, NULL) {
        if (xml_is(node, "m:t") && !word_is_deleted(node))
            TRY(LIST_ADD(editor->ctx, &owners, node->parent));
        else if (xml_is(node, "m:ctrlPr") && !xml_child(node, "w:del"))
            TRY(LIST_ADD(editor->ctx, &owners, xml_child(node, "w:ins") ? xml_child(node, "w:ins") : node));
    }
    EACH (owner, &owners)
        format_sign(editor, *owner, wanted);
    return 0;
}

int format_runs_below(DocumentEditor *editor, XmlNode *top, const Json *op) {
    NodeList runs = {0};
    TRY(runs_below(&runs, editor->ctx, top));
    EACH (run, &runs)
        TRY(format_run(editor, *run, op, NULL));
    EACH_PARAGRAPH (paragraph, top)
        TRY(format_mark(editor, paragraph, op));
    return format_equations(editor, top, op);
}

static bool is_east_asian(const NodeList *runs) {
    bool has_any = false;
    EACH (run, runs) {
        EACH_NAMED (text, *run, "w:t") {
            for (Slice rest = slice_of(xml_text(text)); rest.size;) {
                Script script = script_of(utf8_next(&rest));
                if (script != SCRIPT_NEUTRAL && script < SCRIPT_CHINESE)
                    return false;
                has_any |= script >= SCRIPT_CHINESE;
            }
        }
    }
    return has_any;
}

/* A font that is given for East Asian words alone is meant for them, whatever its name. */
static void set_east_asian_font(DocumentEditor *editor, const NodeList *runs, const char *font) {
    EACH (run, runs) {
        XmlNode *properties = format_begin(editor, properties_of(editor->ctx, *run));
        set_font_slot(editor->ctx, properties, "w:eastAsia", "w:eastAsiaTheme", font);
        format_end(properties);
    }
}

int docx_format_text(Edit *edit, const Json *op, Json *change) {
    SpanList spans;
    const char *style = NULL;
    if (json_get(op, "style"))
        TRY(style_address(&style, edit->model, json_string(op, "style", ""), "character"));
    TRY(address_spans(&spans, edit->model, op));
    EACH (span, &spans) {
        EACH (run, span)
            TRY(format_run(edit->model, *run, op, style));
        if (json_get(op, "font") && is_east_asian(span))
            set_east_asian_font(edit->model, span, json_string(op, "font", ""));
    }
    json_add_count(edit->ctx, change, "matches", spans.count);
    return 0;
}

/* Of the paragraph that is in the editor's line. */
static int remove_start(DocumentEditor *editor, size_t size) {
    NodeList runs;
    TRY(line_isolate(&runs, editor, &editor->line, 0, size));
    EACH (run, &runs)
        TRY(content_delete(editor, *run));
    return 0;
}

/* A list's own mark takes the place of a typed bullet. A dash before a figure may be its sign, and stays. */
static int remove_typed_bullet(DocumentEditor *editor, XmlNode *paragraph) {
    const char *list;
    if (list_kind_of(&list, editor, paragraph) >= 0)
        return 0;
    TRY(passage_read(&editor->line, paragraph, 0));
    Slice text = buffer_slice(&editor->line.text), mark = slice_trim((Slice){text.data, typed_bullet(text)});
    size_t size = typed_bullet(text);
    if (!size || (is_digit(text.data[size]) && (slice_starts(mark, "-") || slice_starts(mark, "–"))))
        return 0;
    return remove_start(editor, size);
}

/* A counted number takes the place of a typed one, whose value is then the `start`. */
static int remove_typed_number(int64_t *start, DocumentEditor *editor, XmlNode *paragraph) {
    const char *list;
    if (list_kind_of(&list, editor, paragraph) == LIST_NUMBERS)
        return 0;
    TRY(passage_read(&editor->line, paragraph, 0));
    Slice text = buffer_slice(&editor->line.text), label = typed_label(text);
    TypedItem item = typed_item(text);
    if (!item.size && label.size) {
        Slice rest = slice_trim(slice_from(slice_trim(text), label.size + 1));
        bool is_figure = is_digit(*label.data) && rest.size && *rest.data >= 'a' && *rest.data <= 'z'; /* 1.5 million */
        if (!is_figure)
            return FAIL(editor->ctx, QUIRE_REFUSED, "Take it out first with replace_text, and give level.",
                        "\"%s\" starts with the typed number %.*s, which the list would not count so",
                        text_brief(editor->ctx, line_text(editor->ctx, paragraph), 60), SLICE_ARGS(label));
    }
    if (!item.size)
        return 0;
    *start = item.value;
    return remove_start(editor, item.size);
}

/* `id` is the list that the range's paragraphs share. */
static int set_list(const char **id, DocumentEditor *editor, XmlNode *paragraph, const Json *op) {
    Context *ctx = editor->ctx;
    const char *kind = json_string(op, "list", NULL), *own;
    int64_t old_level =
        xml_integer(paragraph_property(editor->document, paragraph, "w:pPr/w:numPr/w:ilvl"), "w:val", 0);
    int level = (int)json_integer(op, "level", MIN(MAX(old_level, 0), 8) + 1) - 1;
    if (text_equal(kind, "none")) {
        list_set_number(ctx, paragraph, "0", 0);
    } else if (kind) {
        ListKind wanted = text_equal(kind, "bullet") ? LIST_BULLETS : LIST_NUMBERS;
        int64_t start = 1;
        if (wanted == LIST_NUMBERS)
            TRY(remove_typed_number(&start, editor, paragraph));
        TRY(remove_typed_bullet(editor, paragraph));
        if (!*id)
            TRY(list_new(id, editor, wanted, level, json_integer(op, "start", start)));
        return list_apply(editor, paragraph, wanted, *id, level);
    } else if (json_get(op, "level") || json_get(op, "start")) {
        if (list_kind_of(&own, editor, paragraph) < 0)
            return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Give list too. A heading's level is its style.",
                        "level and start are for the items of a list");
        if (!*id && json_get(op, "start"))
            TRY(list_restart(id, editor, own, level, json_integer(op, "start", 1)));
        list_set_number(ctx, paragraph, text_or(*id, own), level);
    }
    return 0;
}

static bool has_typed_number(DocumentEditor *editor, const XmlNode *paragraph) {
    const char *list;
    return list_kind_of(&list, editor, paragraph) != LIST_NUMBERS &&
           typed_item(slice_of(line_text(editor->ctx, paragraph))).size;
}

/* Whether the range is a list already, with typed numbers. What stands between its items is then not one of them. */
static bool is_typed_list(DocumentEditor *editor, const NodeList *blocks) {
    size_t count = 0;
    EACH (block, blocks)
        EACH_PARAGRAPH (paragraph, *block)
            count += has_typed_number(editor, paragraph);
    return count > 1;
}

static bool has_no_number(DocumentEditor *editor, const XmlNode *paragraph) {
    const char *list;
    return list_kind_of(&list, editor, paragraph) != LIST_NUMBERS && !has_typed_number(editor, paragraph) &&
           !typed_label(slice_of(line_text(editor->ctx, paragraph))).size;
}

/* The nearest other paragraph of a heading's style, before it if there is one. */
static const XmlNode *peer_of(const XmlNode *heading) {
    const char *style = word_value(heading, "w:pPr/w:pStyle");
    for (int forwards = 0; forwards < 2; forwards++)
        for (const XmlNode *node = heading; (node = (forwards ? xml_next : xml_previous)(node, "w:p"));)
            if (text_equal(word_value(node, "w:pPr/w:pStyle"), style) && xml_find(node, "w:t") &&
                !paragraph_is_deleted(node) && !text_equal(word_value(node, "w:pPr/w:numPr/w:numId"), "0"))
                return node;
    return NULL;
}

/* Where the headings of a style were numbered by hand, a new one is counted with them, and not by the style's list. */
static int join_peers(DocumentEditor *editor, XmlNode *paragraph) {
    const XmlNode *peer = paragraph_heading_level(editor->document, paragraph) ? peer_of(paragraph) : NULL;
    if (!xml_at(peer, "w:pPr/w:numPr/w:numId") || has_typed_number(editor, paragraph) ||
        typed_label(slice_of(line_text(editor->ctx, paragraph))).size)
        return 0;
    TRY(remove_typed_bullet(editor, paragraph));
    XmlNode *properties = properties_of(editor->ctx, paragraph);
    list_set_number(editor->ctx, paragraph, word_value(peer, "w:pPr/w:numPr/w:numId"),
                    (int)MIN(MAX(paragraph_list_level(editor->document, peer), 0), 8));
    xml_remove_children(properties, "w:ind");
    if (xml_at(peer, "w:pPr/w:ind"))
        property_put(properties, xml_copy(editor->ctx, xml_at(peer, "w:pPr/w:ind")));
    return 0;
}

int docx_format_paragraph(Edit *edit, const Json *op, Json *change) {
    DocumentEditor *editor = edit->model;
    NodeList blocks;
    const char *style = NULL, *list = NULL;
    size_t count = 0, unnumbered = 0;
    if (json_get(op, "style"))
        TRY(style_address(&style, editor, json_string(op, "style", ""), "paragraph"));
    TRY(address_range(&blocks, editor, op, "block"));
    TRY(blank_pages_note(editor));
    bool keeps_items = text_equal(json_string(op, "list", NULL), "number") && is_typed_list(editor, &blocks);
    EACH (block, &blocks) {
        EACH_PARAGRAPH (paragraph, *block) {
            XmlNode *properties = format_begin(editor, properties_of(edit->ctx, paragraph));
            if (json_boolean(op, "clear", false))
                clear_format(properties);
            bool is_restyled = style && !text_equal(style, word_value(properties, "w:pStyle")) &&
                               !json_get(op, "level") && !json_get(op, "start");
            /* A style that numbers its paragraphs would not show under a number that is set on one. */
            if (is_restyled &&
                style_property(editor->document, map_get(&editor->document->styles_by_id, style), "w:pPr/w:numPr"))
                xml_remove_children(properties, "w:numPr");
            if (keeps_items && has_no_number(editor, paragraph))
                unnumbered++;
            else
                TRY(set_list(&list, editor, paragraph, op));
            if (style)
                property_set_value(edit->ctx, properties, "w:pStyle", style);
            if (is_restyled && !json_get(op, "list"))
                TRY(join_peers(editor, paragraph));
            TRY(format_layout(editor, properties, op));
            TRY(format_shading(editor, properties, json_string(op, "fill", NULL)));
            format_end(properties);
            TRY(format_runs_below(editor, paragraph, op));
            count++;
        }
    }
    json_add_count(edit->ctx, change, "paragraphs", count);
    if (unnumbered)
        json_add_count(edit->ctx, change, "left_unnumbered", unnumbered);
    return 0;
}

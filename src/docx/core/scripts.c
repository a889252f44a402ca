/* Word picks a run's font and direction by its properties, not by its characters, so new text has to say its script. */
#include "base/unicode.h"
#include "docx/core/editor.h"
#include "text/script.h"

static const char *const fonts[] = {[SCRIPT_HEBREW] = "Arial",
                                    [SCRIPT_ARABIC] = "Arial",
                                    [SCRIPT_CHINESE] = "Microsoft YaHei",
                                    [SCRIPT_JAPANESE] = "Yu Gothic",
                                    [SCRIPT_KOREAN] = "Malgun Gothic"};

static const char *language_attribute(const char *language) {
    Script script = language_script(language);
    if (script >= SCRIPT_CHINESE)
        return "w:eastAsia";
    return script >= SCRIPT_HEBREW || language_complex_script(language) ? "w:bidi" : "w:val";
}

/* With w:rtl or w:cs, a run goes by the language, font, size and weight for complex scripts. */
static void make_complex(Context *ctx, XmlNode *properties, const char *name) {
    static const char *const twins[][2] = {{"w:b", "w:bCs"}, {"w:i", "w:iCs"}, {"w:sz", "w:szCs"}};
    property_set_value(ctx, properties, name, NULL);
    for (size_t index = 0; index < COUNT(twins); index++)
        if (xml_child(properties, twins[index][0]) && !xml_child(properties, twins[index][1]))
            property_set_value(ctx, properties, twins[index][1], word_value(properties, twins[index][0]));
}

void properties_set_language(Context *ctx, XmlNode *properties, const char *language) {
    const char *script = language_complex_script(language);
    xml_set(ctx, property_ensure(ctx, properties, "w:lang"), language_attribute(language), language);
    EACH_NAMED (text, script && properties ? properties->parent : NULL, "w:t")
        if (text_equal(text_complex_script(slice_of(xml_text(text))), script))
            make_complex(ctx, properties, "w:cs");
}

/* An attribute as the run has it, or else the document's defaults. */
static const char *inherited(const DocumentEditor *editor, const XmlNode *properties, const char *name,
                             const char *attribute) {
    const XmlNode *sources[] = {properties, xml_child(editor->document->default_style, "w:rPr"),
                                xml_at(editor->document->styles, "w:docDefaults/w:rPrDefault/w:rPr")};
    for (size_t index = 0; index < COUNT(sources); index++)
        if (xml_get(xml_child(sources[index], name), attribute))
            return xml_get(xml_child(sources[index], name), attribute);
    return NULL;
}

static void mark_run(DocumentEditor *editor, XmlNode *run, Script script) {
    Context *ctx = editor->ctx;
    XmlNode *properties = properties_of(ctx, run);
    bool is_asian = script >= SCRIPT_CHINESE;
    const char *language_slot = is_asian ? "w:eastAsia" : "w:bidi", *font_slot = is_asian ? "w:eastAsia" : "w:cs";
    const char *language = text_or(inherited(editor, properties, "w:lang", language_slot), "");
    /* Japanese and Korean are written with Chinese characters too. */
    Script written = *language ? language_script(language) : SCRIPT_NEUTRAL;
    if (written != script && !(script == SCRIPT_CHINESE && written > script))
        xml_set(ctx, property_ensure(ctx, properties, "w:lang"), language_slot, script_language(script));
    if (!inherited(editor, properties, "w:rFonts", font_slot) &&
        !inherited(editor, properties, "w:rFonts", is_asian ? "w:eastAsiaTheme" : "w:cstheme"))
        xml_set(ctx, property_ensure(ctx, properties, "w:rFonts"), font_slot, fonts[script]);
    if (is_asian) {
        xml_set(ctx, property_ensure(ctx, properties, "w:rFonts"), "w:hint", "eastAsia");
        return;
    }
    make_complex(ctx, properties, "w:rtl");
}

static void mark_complex_run(DocumentEditor *editor, XmlNode *run, const char *script) {
    XmlNode *properties = properties_of(editor->ctx, run);
    const char *language = inherited(editor, properties, "w:lang", "w:bidi");
    if (!language || !text_equal(language_complex_script(language), script))
        xml_set(editor->ctx, property_ensure(editor->ctx, properties, "w:lang"), "w:bidi", script);
    make_complex(editor->ctx, properties, "w:cs");
}

/* Takes a stretch of one script. Spaces between it and a right-to-left one go with the latter. */
static Script take_stretch(Slice *out, Slice *rest, Script asian) {
    Script own = SCRIPT_NEUTRAL;
    const char *own_complex = NULL;
    size_t size = 0, last_letter = 0;
    for (Slice ahead = *rest; ahead.size; size = rest->size - ahead.size) {
        int32_t character = utf8_next(&ahead);
        Script script = script_of(character);
        script = script >= SCRIPT_CHINESE ? asian : script;
        if (script && own && script != own) {
            size = own == SCRIPT_OTHER && script <= SCRIPT_ARABIC ? last_letter : size;
            break;
        }
        if (script && own && complex_script_of(character) != own_complex)
            break;
        own = script ? script : own;
        own_complex = script ? complex_script_of(character) : own_complex;
        last_letter = script ? rest->size - ahead.size : last_letter;
    }
    *out = (Slice){rest->data, size};
    *rest = slice_from(*rest, size);
    return own;
}

void runs_add_text(DocumentEditor *editor, XmlNode *parent, const XmlNode *look, const char *text) {
    if (*text && !text_needs_script(slice_of(text)) && !text_complex_script(slice_of(text)) &&
        !word_is_on(xml_child(look, "w:rtl")) && !word_is_on(xml_child(look, "w:cs"))) {
        run_add(editor->ctx, parent, look, text);
        return;
    }
    Slice rest = slice_of(text), stretch;
    for (Script asian = text_script(rest); rest.size;) {
        Script script = take_stretch(&stretch, &rest, asian);
        XmlNode *run = run_add(editor->ctx, parent, look, slice_copy(editor->ctx, stretch));
        if (script > SCRIPT_OTHER)
            mark_run(editor, run, script);
        else if (script == SCRIPT_OTHER)
            xml_remove_children(xml_child(run, "w:rPr"), "w:rtl w:cs");
        if (text_complex_script(stretch))
            mark_complex_run(editor, run, text_complex_script(stretch));
    }
}

void paragraph_direct(DocumentEditor *editor, XmlNode *paragraph, bool is_right_to_left) {
    if (is_right_to_left != word_is_on(paragraph_property(editor->document, paragraph, "w:pPr/w:bidi")))
        property_set_value(editor->ctx, properties_of(editor->ctx, paragraph), "w:bidi", is_right_to_left ? NULL : "0");
}

void paragraph_set_direction(DocumentEditor *editor, XmlNode *paragraph) {
    Direction direction = DIRECTION_UNKNOWN;
    for (XmlNode *text = xml_find(paragraph, "w:t"); text && !direction; text = xml_find_next(text, paragraph, "w:t"))
        direction = text_direction(slice_of(xml_text(text)));
    if (direction)
        paragraph_direct(editor, paragraph, direction == DIRECTION_RIGHT_TO_LEFT);
}

const char *side_value(const char *side, bool is_right_to_left) {
    if (!is_right_to_left || !text_in(side, "left right"))
        return side;
    return text_equal(side, "left") ? "right" : "left";
}

void properties_align(DocumentEditor *editor, XmlNode *properties, const char *side) {
    const Document *document = editor->document;
    const XmlNode *owner = properties->parent;
    const XmlNode *direction = xml_is(owner, "w:style") ? style_property(document, owner, "w:pPr/w:bidi")
                                                        : paragraph_property(document, owner, "w:pPr/w:bidi");
    if (!direction)
        direction = xml_at(document->styles, "w:docDefaults/w:pPrDefault/w:pPr/w:bidi");
    property_set_value(editor->ctx, properties, "w:jc", side_value(side, word_is_on(direction)));
}

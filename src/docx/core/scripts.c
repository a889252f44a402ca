/* Word picks a run's font and direction by its properties, not by its characters, so new text has to say its script. */
#include "base/unicode.h"
#include "docx/core/editor.h"

#include <utf8proc.h>

typedef enum Script { NEUTRAL, OTHER, HEBREW, ARABIC, CHINESE, JAPANESE, KOREAN } Script;

static const struct {
    const char *language, *family, *font; /* `family`: languages that are written in it. */
} needs[] = {
    [HEBREW] = {"he-IL", "he yi", "Arial"},
    [ARABIC] = {"ar-SA", "ar fa ur ps", "Arial"},
    [CHINESE] = {"zh-CN", "zh ja ko", "Microsoft YaHei"},
    [JAPANESE] = {"ja-JP", "ja", "Yu Gothic"},
    [KOREAN] = {"ko-KR", "ko", "Malgun Gothic"},
};

static const struct {
    int32_t first, last;
    Script script;
} ranges[] = {
    {0x590, 0x5FF, HEBREW},    {0x600, 0x6FF, ARABIC},    {0x750, 0x77F, ARABIC},     {0x8A0, 0x8FF, ARABIC},
    {0x1100, 0x11FF, KOREAN},  {0x3000, 0x303F, CHINESE}, {0x3040, 0x30FF, JAPANESE}, {0x3130, 0x318F, KOREAN},
    {0x3400, 0x9FFF, CHINESE}, {0xAC00, 0xD7AF, KOREAN},  {0xF900, 0xFAFF, CHINESE},  {0xFB1D, 0xFB4F, HEBREW},
    {0xFB50, 0xFDFF, ARABIC},  {0xFE70, 0xFEFC, ARABIC},  {0xFF00, 0xFFEF, CHINESE},  {0x20000, 0x323AF, CHINESE},
};

static Script script_of(int32_t character) {
    for (size_t index = 0; index < COUNT(ranges) && character >= ranges[index].first; index++)
        if (character <= ranges[index].last)
            return ranges[index].script;
    utf8proc_category_t category = utf8proc_category(character);
    return category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_LO ? OTHER : NEUTRAL;
}

static Script greatest_script(Slice text) {
    Script greatest = NEUTRAL;
    while (text.size) {
        Script script = script_of(utf8_next(&text));
        greatest = MAX(greatest, script);
    }
    return greatest;
}

bool text_needs_script(const char *text) {
    for (const char *at = text; *at; at++)
        if ((uint8_t)*at >= 0xD6)
            return greatest_script(slice_of(text)) > OTHER;
    return false;
}

/* An attribute as the run has it, or else the document's defaults. */
static const char *inherited(const Editor *editor, const XmlNode *properties, const char *name, const char *attribute) {
    const XmlNode *sources[] = {properties, xml_child(editor->document->default_style, "w:rPr"),
                                xml_at(editor->document->styles, "w:docDefaults/w:rPrDefault/w:rPr")};
    for (size_t index = 0; index < COUNT(sources); index++)
        if (xml_get(xml_child(sources[index], name), attribute))
            return xml_get(xml_child(sources[index], name), attribute);
    return NULL;
}

static void mark_run(Editor *editor, XmlNode *run, Script script) {
    static const char *const twins[][2] = {{"w:b", "w:bCs"}, {"w:i", "w:iCs"}, {"w:sz", "w:szCs"}};
    Context *ctx = editor->ctx;
    XmlNode *properties = properties_of(ctx, run);
    bool is_asian = script >= CHINESE;
    const char *language_slot = is_asian ? "w:eastAsia" : "w:bidi", *font_slot = is_asian ? "w:eastAsia" : "w:cs";
    const char *language = text_or(inherited(editor, properties, "w:lang", language_slot), "");
    if (!text_in(slice_copy(ctx, (Slice){language, strcspn(language, "-")}), needs[script].family))
        xml_set(ctx, property_ensure(ctx, properties, "w:lang"), language_slot, needs[script].language);
    if (!inherited(editor, properties, "w:rFonts", font_slot) &&
        !inherited(editor, properties, "w:rFonts", is_asian ? "w:eastAsiaTheme" : "w:cstheme"))
        xml_set(ctx, property_ensure(ctx, properties, "w:rFonts"), font_slot, needs[script].font);
    if (is_asian) {
        xml_set(ctx, property_ensure(ctx, properties, "w:rFonts"), "w:hint", "eastAsia");
        return;
    }
    property_set_value(ctx, properties, "w:rtl", NULL);
    for (size_t index = 0; index < COUNT(twins); index++)
        if (xml_child(properties, twins[index][0]) && !xml_child(properties, twins[index][1]))
            property_set_value(ctx, properties, twins[index][1], word_value(properties, twins[index][0]));
}

/* Takes a stretch of one script. Spaces between it and a right-to-left one go with the latter. */
static Script take_stretch(Slice *out, Slice *rest, Script asian) {
    Script own = NEUTRAL;
    size_t size = 0, last_letter = 0;
    for (Slice ahead = *rest; ahead.size; size = rest->size - ahead.size) {
        Script script = script_of(utf8_next(&ahead));
        script = script >= CHINESE ? asian : script;
        if (script && own && script != own) {
            size = own == OTHER && script <= ARABIC ? last_letter : size;
            break;
        }
        own = script ? script : own;
        last_letter = script ? rest->size - ahead.size : last_letter;
    }
    *out = (Slice){rest->data, size};
    *rest = slice_from(*rest, size);
    return own;
}

void runs_add_text(Editor *editor, XmlNode *parent, const XmlNode *look, const char *text) {
    if (*text && !text_needs_script(text) && !xml_child(look, "w:rtl")) {
        run_add(editor->ctx, parent, look, text);
        return;
    }
    Slice rest = slice_of(text), stretch;
    for (Script asian = greatest_script(rest); rest.size;) {
        Script script = take_stretch(&stretch, &rest, asian);
        XmlNode *run = run_add(editor->ctx, parent, look, slice_copy(editor->ctx, stretch));
        if (script > OTHER)
            mark_run(editor, run, script);
        else if (script == OTHER)
            xml_remove_children(xml_child(run, "w:rPr"), "w:rtl");
    }
}

void paragraph_set_direction(Editor *editor, XmlNode *paragraph) {
    Script script = NEUTRAL;
    for (XmlNode *text = xml_find(paragraph, "w:t"); text && !script; text = xml_find_next(text, paragraph, "w:t"))
        for (Slice rest = slice_of(xml_text(text)); rest.size && !script;)
            script = script_of(utf8_next(&rest));
    bool wanted = script == HEBREW || script == ARABIC;
    if (script && wanted != word_is_on(paragraph_property(editor->document, paragraph, "w:pPr/w:bidi")))
        property_set_value(editor->ctx, properties_of(editor->ctx, paragraph), "w:bidi", wanted ? NULL : "0");
}

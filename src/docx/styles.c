/* Styles: what they hand down, and finding one by its built-in name. */
#include "base/number.h"
#include "docx/document.h"

enum { LONGEST_CHAIN = 32 };

const XmlNode *paragraph_style(const Document *document, const XmlNode *paragraph) {
    const XmlNode *style = map_get(&document->styles_by_id, word_value(paragraph, "w:pPr/w:pStyle"));
    return style ? style : document->default_style;
}

const XmlNode *style_property(const Document *document, const XmlNode *style, const char *path) {
    for (int step = 0; style && step < LONGEST_CHAIN; step++) {
        const XmlNode *found = xml_at(style, path);
        if (found)
            return found;
        style = map_get(&document->styles_by_id, word_value(style, "w:basedOn"));
    }
    return NULL;
}

const XmlNode *paragraph_property(const Document *document, const XmlNode *paragraph, const char *path) {
    const XmlNode *own = xml_at(paragraph, path);
    return own ? own : style_property(document, paragraph_style(document, paragraph), path);
}

int paragraph_heading_level(const Document *document, const XmlNode *paragraph) {
    Slice name = slice_of(word_value(paragraph_style(document, paragraph), "w:name"));
    int64_t level = slice_starts_caseless(name, "heading ") ? integer_or(name.data + strlen("heading "), 0) : 0;
    if (!level)
        level = xml_integer(paragraph_property(document, paragraph, "w:pPr/w:outlineLvl"), "w:val", -1) + 1;
    return level >= 1 && level <= 9 ? (int)level : 0;
}

static XmlNode *style_named(const XmlNode *styles, const char *name) {
    EACH_NAMED (style, styles, "w:style")
        if (text_equal_caseless(word_value(style, "w:name"), name) && xml_get(style, "w:styleId"))
            return style;
    return NULL;
}

int document_style_id(const char **out, Document *document, const char *name) {
    Context *ctx = document->ctx;
    *out = xml_get(style_named(document->styles, name), "w:styleId");
    if (*out)
        return 0;
    Part *part;
    if (!document->styles) {
        document->styles = xml_new(ctx, "w:styles");
        TRY(package_add_xml(&part, NULL, document->package->main, "styles", "word/styles.xml", WORD_TYPE("styles"),
                            document->styles));
    }
    XmlNode *style = style_named(xml_resource(ctx, "docx/blank/word/styles.xml"), name);
    NEED(style);
    for (*out = text_or(xml_get(style, "w:styleId"), ""); **out && map_get(&document->styles_by_id, *out);)
        *out = text_format(ctx, "%s1", *out);
    xml_set(ctx, style, "w:styleId", *out);
    EACH_CHILD (child, style) {
        if (xml_is_any(child, "w:basedOn w:next") && document->default_style)
            xml_set(ctx, child, "w:val", xml_get(document->default_style, "w:styleId"));
        else if (xml_is_any(child, "w:basedOn w:next"))
            xml_remove(child);
    }
    return map_put(ctx, &document->styles_by_id, *out, xml_append(document->styles, style));
}

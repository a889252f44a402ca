/* Styles: what they hand down, and finding one by its built-in name. */
#include "base/number.h"
#include "docx/caption_label.h"
#include "docx/line.h"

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

int paragraph_outline_level(const Document *document, const XmlNode *paragraph) {
    Slice name = slice_of(word_value(paragraph_style(document, paragraph), "w:name"));
    int64_t level = slice_starts_caseless(name, "heading ") ? integer_or(name.data + strlen("heading "), 0) : 0;
    if (!level)
        level = xml_integer(paragraph_property(document, paragraph, "w:pPr/w:outlineLvl"), "w:val", -1) + 1;
    return level >= 1 && level <= 9 ? (int)level : 0;
}

static bool has_heading_style(const Document *document, const XmlNode *paragraph) {
    return slice_starts_caseless(slice_of(word_value(paragraph_style(document, paragraph), "w:name")), "heading ");
}

static bool is_caption(const Document *document, const XmlNode *paragraph) {
    if (has_heading_style(document, paragraph))
        return false;
    BUFFER(text, document->ctx);
    line_add_text(&text, paragraph);
    return caption_kind(caption_label_read(slice_trim(buffer_slice(&text))).word) != CAPTION_UNKNOWN;
}

/* A caption is often given a level to show in Word's navigation pane. It still belongs to the heading above it. */
static bool is_caption_in_section(const Document *document, const XmlNode *paragraph, int level) {
    enum { MOST_CAPTIONS = 64 }; /* A longer run of them is a book of tables, whose headings they are. */
    if (!is_caption(document, paragraph))
        return false;
    for (int captions = 0; captions < MOST_CAPTIONS && (paragraph = xml_previous(paragraph, "w:p"));) {
        int above = paragraph_outline_level(document, paragraph);
        if (!above || above == 9)
            continue;
        if (!is_caption(document, paragraph))
            return level <= above;
        captions++;
    }
    return false;
}

/* Some programs write the ninth level for body text, so there it takes the style or the look of a heading too. */
int paragraph_heading_level(const Document *document, const XmlNode *paragraph) {
    static const char *const looks[] = {"w:pPr/w:keepNext", "w:rPr/w:b", "w:rPr/w:i", "w:rPr/w:caps"};
    int level = paragraph_outline_level(document, paragraph);
    if (level < 9)
        return level && is_caption_in_section(document, paragraph, level) ? 0 : level;
    const XmlNode *style = paragraph_style(document, paragraph);
    bool is_heading = has_heading_style(document, paragraph);
    for (size_t index = 0; index < COUNT(looks); index++)
        is_heading |= word_is_on(style_property(document, style, looks[index]));
    return is_heading ? level : 0;
}

static int index_style(Document *document, XmlNode *style) {
    const char *name = word_value(style, "w:name"), *key = text_lower(document->ctx, text_or(name, ""));
    return name && xml_get(style, "w:styleId") && !map_get(&document->styles_by_name, key)
               ? map_put(document->ctx, &document->styles_by_name, key, style)
               : 0;
}

XmlNode *document_style(Document *document, const char *name) {
    if (!document->styles_by_name.count)
        EACH_NAMED (style, document->styles, "w:style")
            if (index_style(document, style))
                return NULL;
    return map_get(&document->styles_by_name, text_lower(document->ctx, text_or(name, "")));
}

int document_add_style(const char **out, Document *document, XmlNode *style) {
    Context *ctx = document->ctx;
    Part *part;
    if (!document->styles) {
        document->styles = xml_new(ctx, "w:styles");
        TRY(package_add_xml(&part, NULL, document->package->main, "styles", "word/styles.xml", WORD_TYPE("styles"),
                            document->styles));
    }
    for (*out = text_or(xml_get(style, "w:styleId"), ""); **out && map_get(&document->styles_by_id, *out);)
        *out = text_format(ctx, "%s1", *out);
    xml_set(ctx, style, "w:styleId", *out);
    xml_set(ctx, style, "w:default", NULL);
    TRY(map_put(ctx, &document->styles_by_id, *out, xml_append(document->styles, style)));
    return document->styles_by_name.count ? index_style(document, style) : 0;
}

int document_resolve_colors(Document *document, XmlNode *top) {
    static const char *const slots[] = {"a:dk1", "a:lt1", "a:dk2", "a:lt2", "a:accent1", "a:accent6", "a:hlink"};
    XmlNode *theme;
    TRY(part_related_xml(&theme, document->package->main, "theme"));
    EACH_FROM (node, top, NULL) {
        const char *fill = xml_get(node, "w:themeFill");
        int slot = text_index(text_or(fill, xml_get(node, "w:themeColor")),
                              "text1 background1 text2 background2 accent1 accent6 hyperlink");
        if (slot < 0)
            continue;
        const XmlNode *color = xml_child(xml_child(xml_find(theme, "a:clrScheme"), slots[slot]), NULL);
        const char *hex = xml_get(color, xml_is(color, "a:sysClr") ? "lastClr" : "val");
        if (hex)
            xml_set(document->ctx, node, fill ? "w:fill" : xml_is(node, "w:color") ? "w:val" : "w:color", hex);
        else
            xml_set(document->ctx, node, fill ? "w:themeFill" : "w:themeColor", NULL);
    }
    return 0;
}

int document_style_id(const char **out, Document *document, const char *name) {
    Context *ctx = document->ctx;
    *out = xml_get(document_style(document, name), "w:styleId");
    XmlNode *own = *out ? NULL : xml_resource(ctx, "docx/blank/word/styles.xml"), *style = NULL;
    EACH_NAMED (candidate, own, "w:style")
        style = text_equal_caseless(word_value(candidate, "w:name"), name) ? candidate : style;
    if (!style)
        return 0;
    EACH_CHILD (child, style) {
        if (!xml_is_any(child, "w:basedOn w:next"))
            continue;
        const char *other = word_value(xml_child_with(own, "w:style", "w:styleId", xml_get(child, "w:val")), "w:name");
        const XmlNode *target = text_equal(other, "Normal") ? document->default_style : document_style(document, other);
        if (xml_get(target, "w:styleId"))
            xml_set(ctx, child, "w:val", xml_get(target, "w:styleId"));
        else
            xml_remove(child);
    }
    TRY(document_resolve_colors(document, style));
    return document_add_style(out, document, style);
}

bool word_is_hidden(const Document *document, const XmlNode *owner, const XmlNode *paragraph) {
    const XmlNode *vanish = xml_at(owner, "w:rPr/w:vanish");
    vanish = vanish ? vanish
                    : style_property(document, map_get(&document->styles_by_id, word_value(owner, "w:rPr/w:rStyle")),
                                     "w:rPr/w:vanish");
    return word_is_on(vanish ? vanish
                             : style_property(document, paragraph_style(document, paragraph), "w:rPr/w:vanish"));
}

/* Merges a format into a style, adding only the fonts, fills, borders and styles that the workbook lacks. */
#include "base/number.h"
#include "drawing/color.h"
#include "drawing/theme.h"
#include "text/xstring.h"
#include "xlsx/formatting/formatting.h"

const char *number_format_named(const char *name) {
    static const char *const codes[] = {"General",          "#,##0", "#,##0.00", "0.0%", "yyyy-mm-dd",
                                        "yyyy-mm-dd hh:mm", "h:mm",  "mmm yyyy", "@",    "#,##0_);(#,##0);\"-\"_)"};
    int index = text_index(name, "general integer decimal percent date datetime time month text accounting");
    return index < 0 ? name : codes[index];
}

int look_color(XmlNode **out, Workbook *book, const char *name, const char *text) {
    Context *ctx = book->ctx;
    Color color;
    Part *theme;
    TRY(color_parse(&color, ctx, text));
    TRY(part_related(&theme, book->package->main, "theme"));
    if (!theme && color.theme_index >= 0 && theme_default_color(&color.rgb, ctx, color_node(ctx, color)))
        color.theme_index = -1;
    *out = xml_new(ctx, name);
    if (color.theme_index < 0)
        xml_set(ctx, *out, "rgb", text_format(ctx, "FF%06X", color.rgb));
    else
        xml_set_integer(ctx, *out, "theme", color.theme_index);
    if (color.theme_index >= 0 && color.lighter)
        xml_set(ctx, *out, "tint", number_text(ctx, color.lighter / 100.0));
    return 0;
}

static bool has_any(const Json *look, const char *keys) {
    EACH_JSON (member, look)
        if (text_in(member->string, keys))
            return true;
    return false;
}

static void set_child(XmlNode *parent, XmlNode *child) {
    xml_remove_children(parent, child ? child->name : "");
    xml_place(parent, child);
}

#define FONT_KEYS "bold italic strike underline size color font"

static int change_font(Workbook *book, XmlNode *font, const Json *look) {
    Context *ctx = book->ctx;
    static const char *const flags[][2] = {
        {"bold", "x:b"}, {"italic", "x:i"}, {"strike", "x:strike"}, {"underline", "x:u"}};
    for (size_t index = 0; index < COUNT(flags); index++) {
        if (json_get(look, flags[index][0]))
            xml_remove_children(font, flags[index][1]);
        if (json_boolean(look, flags[index][0], false))
            xml_place(font, xml_new(ctx, flags[index][1]));
    }
    if (json_get(look, "size"))
        xml_set(ctx, xml_ensure(ctx, font, "x:sz"), "val", number_text(ctx, json_number(look, "size", 0)));
    if (json_get(look, "font")) {
        xml_remove_children(font, "x:scheme x:family x:charset");
        xml_set(ctx, xml_ensure(ctx, font, "x:name"), "val", xstring_stored(ctx, json_string(look, "font", "")));
    }
    XmlNode *color;
    if (!json_get(look, "color"))
        return 0;
    TRY(look_color(&color, book, "x:color", json_string(look, "color", "")));
    set_child(font, color);
    return 0;
}

/* A rule's solid fill shows its background colour, and a cell's its foreground colour. */
static int make_fill(XmlNode **out, Workbook *book, const char *text, bool for_rule) {
    XmlNode *color = NULL;
    TRY(text_equal(text, "none") ? 0 : look_color(&color, book, for_rule ? "x:bgColor" : "x:fgColor", text));
    *out = xml_build(book->ctx, NULL, "<x:fill><x:patternFill patternType=\"%s\"/></x:fill>", color ? "solid" : "none");
    xml_append(xml_child(*out, NULL), color);
    return 0;
}

static int change_border(Workbook *book, XmlNode *border, const Json *wanted, unsigned sides) {
    static const char *const keys[] = {"left", "right", "top", "bottom"};
    static const char *const names[][4] = {{"x:left", "x:right", "x:top", "x:bottom"},
                                           {"x:start", "x:end", "x:top", "x:bottom"}};
    Context *ctx = book->ctx;
    for (unsigned side = 0; side < COUNT(keys); side++) {
        const char *all = cJSON_IsString(wanted) ? wanted->valuestring : json_string(wanted, "all", NULL);
        const char *line = sides & 1U << side ? json_string(wanted, keys[side], json_string(wanted, "outline", all))
                                              : json_string(wanted, side < 2 ? "vertical" : "horizontal", all);
        if (!line)
            continue;
        XmlNode *edge = xml_new(ctx, names[book->package->strict][side]), *color = NULL;
        TRY(json_get(wanted, "color") && !text_equal(line, "none")
                ? look_color(&color, book, "x:color", json_string(wanted, "color", ""))
                : 0);
        xml_set(ctx, edge, "style", text_equal(line, "none") ? NULL : line);
        xml_append(edge, color);
        xml_remove_children(border, names[!book->package->strict][side]);
        set_child(border, edge);
    }
    return 0;
}

static void change_alignment(Context *ctx, XmlNode *style, const Json *look) {
    enum { RIGHT_ANGLE = 90 };
    XmlNode *alignment = xml_ensure(ctx, style, "x:alignment");
    const char *across = json_string(look, "align", NULL), *down = json_string(look, "valign", NULL);
    int64_t indent = json_integer(look, "indent", -1), rotation = json_integer(look, "rotate", 0);
    if (across)
        xml_set(ctx, alignment, "horizontal",
                text_equal(across, "general")         ? NULL
                : text_equal(across, "center_across") ? "centerContinuous"
                                                      : across);
    if (down)
        xml_set(ctx, alignment, "vertical",
                text_equal(down, "bottom")   ? NULL
                : text_equal(down, "middle") ? "center"
                                             : down);
    if (json_get(look, "wrap"))
        xml_set(ctx, alignment, "wrapText", json_boolean(look, "wrap", false) ? "1" : NULL);
    if (json_get(look, "shrink"))
        xml_set(ctx, alignment, "shrinkToFit", json_boolean(look, "shrink", false) ? "1" : NULL);
    if (indent >= 0)
        xml_set(ctx, alignment, "indent", indent ? text_format(ctx, "%" PRId64, indent) : NULL);
    if (indent > 0 && !xml_get(alignment, "horizontal"))
        xml_set(ctx, alignment, "horizontal", "left");
    if (json_get(look, "rotate"))
        xml_set(ctx, alignment, "textRotation",
                rotation ? text_format(ctx, "%" PRId64, rotation < 0 ? RIGHT_ANGLE - rotation : rotation) : NULL);
    if (alignment && !alignment->attributes)
        xml_remove(alignment);
    xml_set(ctx, style, "applyAlignment", xml_child(style, "x:alignment") ? "1" : NULL);
}

static XmlNode *copy_entry(Workbook *book, const char *list, const char *name, int64_t index) {
    const XmlNode *entry = workbook_style_at(book, list, index);
    entry = xml_is(entry, "mc:AlternateContent") ? xml_find(entry, name) : entry;
    return entry ? xml_copy(book->ctx, entry) : xml_new(book->ctx, name);
}

static void point_at(Context *ctx, XmlNode *style, const char *id, const char *flag, int64_t index) {
    if (xml_integer(style, id, 0) == index)
        return;
    xml_set_integer(ctx, style, id, index);
    xml_set(ctx, style, flag, index || xml_integer(style, "xfId", 0) ? "1" : NULL);
}

static int check_format(Context *ctx, const char *code) {
    enum { LONGEST = 255 };
    size_t sections = 1;
    const char *at = code;
    for (; at && *at; at += at ? 1 : 0) {
        sections += *at == ';';
        at = *at == '"'                     ? strchr(at + 1, '"')
             : *at == '['                   ? strchr(at, ']')
             : strchr("\\_*", *at) && at[1] ? at + 1
                                            : at;
    }
    if (at && *code && sections <= 4 && strlen(code) <= LONGEST &&
        (strpbrk(code, "0#?@ymdhsYMDHS\";") || slice_is_caseless(slice_of(code), "General")) &&
        strspn(code, "abcdefghijklmnopqrstuvwxyz") <= strspn(code, "ymdhse"))
        return 0;
    return FAIL(ctx, QUIRE_INVALID_ARGUMENT,
                "Give an Excel code such as $#,##0.00, or one of general, integer, decimal, percent, date, datetime, "
                "time, month, text, accounting.",
                "\"%s\" is not a number format", text_brief(ctx, code, 80));
}

int style_merge(uint32_t *out, Workbook *book, uint32_t base, const Json *look, unsigned sides) {
    Context *ctx = book->ctx;
    TRY(workbook_ensure_styles(book));
    NEED(book->cell_styles.count);
    XmlNode *style = xml_copy(ctx, book->cell_styles.items[base < book->cell_styles.count ? base : 0]), *entry;
    if (has_any(look, FONT_KEYS)) {
        TRY(change_font(book, entry = copy_entry(book, "x:fonts", "x:font", xml_integer(style, "fontId", 0)), look));
        point_at(ctx, style, "fontId", "applyFont", workbook_style_entry(book, "x:fonts", entry));
    }
    if (json_get(look, "fill")) {
        TRY(make_fill(&entry, book, json_string(look, "fill", ""), false));
        point_at(ctx, style, "fillId", "applyFill", workbook_style_entry(book, "x:fills", entry));
    }
    if (json_get(look, "border")) {
        TRY(change_border(book, entry = copy_entry(book, "x:borders", "x:border", xml_integer(style, "borderId", 0)),
                          json_get(look, "border"), sides));
        point_at(ctx, style, "borderId", "applyBorder", workbook_style_entry(book, "x:borders", entry));
    }
    if (json_get(look, "number_format")) {
        const char *code = number_format_named(json_string(look, "number_format", ""));
        TRY(check_format(ctx, code));
        point_at(ctx, style, "numFmtId", "applyNumberFormat", workbook_format_id(book, code));
    }
    if (has_any(look, "align valign wrap shrink indent rotate"))
        change_alignment(ctx, style, look);
    if (json_get(look, "locked")) {
        xml_set(ctx, xml_ensure(ctx, style, "x:protection"), "locked", json_boolean(look, "locked", true) ? "1" : "0");
        xml_set(ctx, style, "applyProtection", "1");
    }
    return workbook_cell_style(out, book, style);
}

int style_differential(uint32_t *out, Workbook *book, const Json *look) {
    Context *ctx = book->ctx;
    XmlNode *format = xml_new(ctx, "x:dxf"), *fill = NULL;
    const char *code =
        json_get(look, "number_format") ? number_format_named(json_string(look, "number_format", "")) : NULL;
    TRY(workbook_ensure_styles(book));
    TRY(has_any(look, FONT_KEYS) ? change_font(book, xml_add(ctx, format, "x:font"), look) : 0);
    TRY(code ? check_format(ctx, code) : 0);
    if (code)
        xml_build(ctx, format, "<x:numFmt numFmtId=\"%ld\" formatCode=\"%s\"/>", workbook_format_id(book, code),
                  xstring_stored(ctx, code));
    TRY(json_get(look, "fill") ? make_fill(&fill, book, json_string(look, "fill", ""), true) : 0);
    xml_append(format, fill);
    *out = workbook_style_entry(book, "x:dxfs", format);
    return 0;
}

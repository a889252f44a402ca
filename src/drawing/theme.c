#include "drawing/theme.h"

#include "base/file.h"
#include "drawing/color.h"
#include "text/script.h"

static XmlNode *latin_font(const XmlNode *theme, bool heading) {
    return xml_at(xml_at(theme, "a:themeElements/a:fontScheme"),
                  heading ? "a:majorFont/a:latin" : "a:minorFont/a:latin");
}

bool font_is_east_asian(const char *family) {
    static const char *const names[] = {"MS Gothic", "PGothic",  "UI Gothic", "Yu Gothic", "YuGothic", "Mincho",
                                        "Meiryo",    "Hiragino", "BIZ UD",    "UD Digi",   "IPAex",    "IPAGothic",
                                        "M PLUS",    "Osaka",    "YaHei",     "JhengHei",  "SimSun",   "SimHei",
                                        "DengXian",  "FangSong", "KaiTi",     "MingLiU",   "PingFang", "Malgun",
                                        "Nanum",     "Batang",   "Gulim",     "Dotum",     "CJK",      "Source Han"};
    for (size_t index = 0; index < COUNT(names); index++)
        if (strcasestr(family, names[index]))
            return true;
    return text_script(slice_of(family)) >= SCRIPT_CHINESE || text_starts(family, "HG") ||
           (text_starts(family, "Noto ") && text_in(text_after_last(family, ' '), "JP KR SC TC HK"));
}

int theme_apply(Context *ctx, XmlNode *theme, const XmlNode *color_map, const Json *design) {
    static const char *const slots[] = {"a:lt1",     "a:dk1",     "a:lt2",     "a:dk2",     "a:accent1", "a:accent2",
                                        "a:accent3", "a:accent4", "a:accent5", "a:accent6", "a:hlink"};
    EACH_JSON (entry, json_get(design, "colors")) {
        Color slot, color;
        TRY(color_parse(&slot, ctx, entry->string));
        TRY(color_parse(&color, ctx, text_or(entry->valuestring, "")));
        if (color.scheme || !slot.scheme)
            return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Write it as {\"accent1\": \"#1F5F9E\"}.",
                        "colors.%s must give a theme colour a fixed value", entry->string);
        const char *mapped = xml_get(color_map, slot.scheme);
        XmlNode *holder = xml_child(xml_at(theme, "a:themeElements/a:clrScheme"),
                                    mapped ? text_format(ctx, "a:%s", mapped) : slots[slot.theme_index]);
        xml_remove_children(holder, NULL);
        xml_append(holder, color_node(ctx, color));
    }
    for (int heading = 0; heading < 2; heading++) {
        const char *family = json_string(design, heading ? "heading_font" : "body_font", NULL);
        if (family) {
            xml_set(ctx, latin_font(theme, heading), "typeface", family);
            xml_set(ctx, latin_font(theme, heading), "panose", NULL);
        }
        if (family && font_is_east_asian(family)) {
            xml_set(ctx, xml_next(latin_font(theme, heading), "a:ea"), "typeface", family);
            xml_set(ctx, xml_next(latin_font(theme, heading), "a:ea"), "panose", NULL);
        }
    }
    return 0;
}

const char *theme_font(const XmlNode *theme, const char *typeface) {
    if (!text_is_empty(typeface) && *typeface != '+')
        return typeface;
    return text_or(xml_get(latin_font(theme, text_starts(typeface, "+mj")), "typeface"), "Calibri");
}

int theme_ensure(Package *package) {
    Context *ctx = package->ctx;
    Part *theme;
    XmlNode *styles;
    TRY(part_related(&theme, package->main, "theme"));
    if (theme)
        return 0;
    TRY(part_related_xml(&styles, package->main, "styles"));
    EACH_BELOW (node, styles, NULL)
        if (xml_is(node, "x:scheme") || xml_get(node, "w:asciiTheme") || xml_get(node, "w:themeColor") ||
            xml_integer(node, "theme", 0) > 1)
            return 0;
    const char *folder = path_folder(ctx, package->main->name);
    return package_add_xml(
        &theme, NULL, package->main, "theme", text_format(ctx, "%s%stheme/theme#.xml", folder, *folder ? "/" : ""),
        "application/vnd.openxmlformats-officedocument.theme+xml", xml_resource(ctx, "drawing/theme.xml"));
}

bool theme_default_color(uint32_t *rgb, Context *ctx, const XmlNode *color) {
    SCRATCH(scratch, ctx);
    return color_resolve(rgb, color, xml_resource(&scratch, "drawing/theme.xml"), NULL);
}

void theme_fix_colors(Context *ctx, XmlNode *root) {
    EACH_BELOW (color, root, "a:schemeClr") {
        uint32_t rgb;
        /* Its children, which lighten it or let it shine through, apply to a fixed colour as well. */
        XmlNode *plain = xml_build(ctx, NULL, "<a:schemeClr val=\"%s\"/>", text_or(xml_get(color, "val"), ""));
        if (!theme_default_color(&rgb, ctx, plain))
            continue;
        xml_rename(color, "a:srgbClr");
        xml_set(ctx, color, "val", text_format(ctx, "%06X", rgb));
    }
}

/* A text box has its look from its presentation's default text style, which does not go along to another deck. */
#include "pptx/edit/transfer.h"

/* One level of a shape's text, or with `is_of_runs` the a:defRPr of that: in the old deck, in the new one, and where no
 * style says otherwise. */
typedef struct Defaults {
    Context *ctx;
    XmlNode *shape;
    const char *level;
    bool is_of_runs;
    const XmlNode *old, *fresh, *usual;
} Defaults;

static XmlNode *own_settings(const Defaults *defaults, bool makes) {
    const char *path[] = {"a:lstStyle", defaults->level, "a:defRPr"};
    XmlNode *node = text_body(defaults->shape);
    for (size_t index = 0; index < COUNT(path) - !defaults->is_of_runs; index++)
        node = makes ? xml_ensure(defaults->ctx, node, path[index]) : xml_child(node, path[index]);
    return node;
}

static bool is_set_by_shape(const Defaults *defaults, const char *name) {
    bool is_fill = text_equal(name, "a:solidFill");
    const XmlNode *font = defaults->is_of_runs ? xml_at(defaults->shape, "p:style/a:fontRef") : NULL;
    EACH_CHILD (child, own_settings(defaults, false))
        if (is_fill ? text_ends(child->name, "Fill") : xml_is(child, name))
            return true;
    return is_fill ? xml_child(font, NULL) != NULL : font && !text_equal(xml_get(font, "idx"), "none");
}

static void keep_settings(const Defaults *defaults) {
    for (const XmlAttribute *usual = defaults->usual->attributes; usual; usual = usual->next) {
        const char *old = text_or(xml_get(defaults->old, usual->name), usual->value);
        if (!text_equal(old, text_or(xml_get(defaults->fresh, usual->name), usual->value)) &&
            !xml_get(own_settings(defaults, false), usual->name))
            xml_set(defaults->ctx, own_settings(defaults, true), usual->name, old);
    }
    EACH_CHILD (usual, defaults->usual) {
        const XmlNode *old = xml_child(defaults->old, usual->name), *fresh = xml_child(defaults->fresh, usual->name);
        if (xml_hash(old ? old : usual) != xml_hash(fresh ? fresh : usual) && !is_set_by_shape(defaults, usual->name))
            xml_place(own_settings(defaults, true), xml_copy(defaults->ctx, old ? old : usual));
    }
}

int page_keep_defaults(Page *page) {
    const XmlNode *styles = xml_child(page->editor->deck->root, "p:defaultTextStyle"),
                  *of_level = xml_build(page->ctx, NULL,
                                        "<a:lvl1pPr marL='0' indent='0'><a:lnSpc><a:spcPct val='100000'/></a:lnSpc>"
                                        "<a:spcBef><a:spcPts val='0'/></a:spcBef>"
                                        "<a:spcAft><a:spcPts val='0'/></a:spcAft></a:lvl1pPr>"),
                  *of_runs = xml_build(page->ctx, NULL,
                                       "<a:defRPr b='0' i='0' u='none' cap='none'>"
                                       "<a:solidFill><a:schemeClr val='tx1'/></a:solidFill><a:latin typeface='+mn-lt'/>"
                                       "<a:ea typeface='+mn-ea'/><a:cs typeface='+mn-cs'/></a:defRPr>");
    if (!of_level || !of_runs)
        return context_check(page->ctx);
    EACH_BELOW (shape, page->tree, "p:sp") {
        EACH_NAMED (paragraph, shape_placeholder(shape) ? NULL : text_body(shape), "a:p") {
            const char *level = text_format(page->ctx, "a:lvl%dpPr", text_level(paragraph) + 1);
            const XmlNode *old = xml_child(page->styling.defaults, level), *fresh = xml_child(styles, level);
            keep_settings(&(Defaults){page->ctx, shape, level, false, old, fresh, of_level});
            keep_settings(&(Defaults){page->ctx, shape, level, true, xml_child(old, "a:defRPr"),
                                      xml_child(fresh, "a:defRPr"), of_runs});
        }
    }
    return 0;
}

/* Actions that run a macro, in a deck that has none to run. */
#include "pptx/macros.h"

#include "pptx/deck.h"

#define MACRO_ACTION "ppaction://macro"

static bool runs_macro(const XmlNode *node) {
    return text_starts(text_or(xml_get(node, "action"), ""), MACRO_ACTION);
}

static bool is_page(Part *part) {
    return !part->removed && text_in(part_content_type(part),
                                     DECK_TYPE("slide") " " DECK_TYPE("slideLayout") " " DECK_TYPE("slideMaster"));
}

int page_find_macro(const char **out, Context *ctx, Part *part) {
    SCRATCH(scratch, ctx);
    XmlNode *root;
    *out = NULL;
    TRY(part_peek_xml(&root, &scratch, is_page(part) ? part : NULL));
    EACH_BELOW (node, root, NULL) {
        if (!runs_macro(node))
            continue;
        const char *name = strstr(xml_get(node, "action"), "name=");
        *out = text_copy(ctx, name ? name + strlen("name=") : "");
        break;
    }
    return context_check(ctx);
}

int pages_drop_macro_actions(Context *ctx, const PartList *parts) {
    EACH (part, parts) {
        const char *macro;
        XmlNode *root;
        NodeList actions = {0};
        TRY(page_find_macro(&macro, ctx, *part));
        TRY(part_xml(&root, macro ? *part : NULL));
        EACH_BELOW (node, root, NULL)
            if (runs_macro(node))
                TRY(LIST_ADD(ctx, &actions, node));
        /* A click that also plays a sound goes on doing so. */
        EACH (action, &actions) {
            if (xml_child(*action, "a:snd"))
                xml_set(ctx, *action, "action", "ppaction://noaction");
            else
                xml_remove(*action);
        }
    }
    return 0;
}

int package_drop_macros(Package *package) {
    Part *macros;
    TRY(part_related(&macros, package->main, "vbaProject"));
    TRY(part_unlink_kind(package->main, "vbaProject"));
    return macros ? pages_drop_macro_actions(package->ctx, &package->parts) : 0;
}

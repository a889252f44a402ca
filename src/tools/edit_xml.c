/* The operation for what no other does. The format's model is saved before it and opened again after it. */
#include "opc/xpath.h"
#include "tools/tool.h"
#include "xlsx/xlsx.h"

static int apply_to(Context *ctx, const XmlMatch *match, const char *action, const XmlNode *fragment, const Json *op) {
    XmlNode *node = match->node;
    const char *attribute = match->attribute ? match->attribute : json_string(op, "attribute", NULL);
    if (text_equal(action, "set") && attribute) {
        xml_set(ctx, node, attribute, json_string(op, "value", NULL));
    } else if (text_equal(action, "set")) {
        xml_set_spaced_text(ctx, node, json_string(op, "value", ""));
    } else if (text_equal(action, "remove") && match->attribute) {
        xml_set(ctx, node, match->attribute, NULL);
    } else if (match->value || (!xml_is_element(node->parent) && !text_in(action, "append prepend"))) {
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT,
                    "Select an element below the root. For an attribute or a text, use set.",
                    "%s does not apply to what the xpath matched", action);
    } else {
        XmlNode *next = text_in(action, "before replace") ? node
                        : text_equal(action, "after")     ? node->next
                        : text_equal(action, "prepend")   ? node->first
                                                          : NULL;
        EACH_CHILD (child, fragment) {
            if (next)
                xml_insert_before(next, xml_copy(ctx, child));
            else
                xml_append(text_equal(action, "after") ? node->parent : node, xml_copy(ctx, child));
        }
        xml_remove(text_in(action, "replace remove") ? node : NULL);
    }
    return 0;
}

static int check_operands(Context *ctx, const Json *op, const char *action, const XmlNode *fragment) {
    const char *attribute = json_string(op, "attribute", "a"), *colon = strchr(attribute, ':'),
               *local = colon ? colon + 1 : attribute;
    bool is_name = is_letter(*local) && (!colon || namespace_by_prefix(slice_between(attribute, colon)));
    for (; *local; local++)
        is_name &= is_letter(*local) || is_digit(*local) || *local == '_';
    if (!is_name)
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Write it like w:val or ref.",
                    "\"%s\" is not the name of an attribute", attribute);
    if (text_in(action, "set remove") == (xml_child(fragment, NULL) != NULL))
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT,
                    "set takes value, remove takes nothing, and the others take elements in xml.", "%s %s xml", action,
                    xml_child(fragment, NULL) ? "takes no" : "needs");
    return 0;
}

/* An element with no prefix belongs to the part's own default namespace, as it would in the file. */
static int parse_elements(XmlNode **out, Context *ctx, const XmlNode *root, const char *xml) {
    BUFFER(text, ctx);
    buffer_add(&text, "<holder");
    for (const XmlAttribute *item = root->attributes; item; item = item->next) {
        if (!text_starts(item->name, "xmlns"))
            continue;
        buffer_format(&text, " %s=\"", item->name);
        xml_escape_value(&text, slice_of(item->value));
        buffer_put(&text, '"');
    }
    buffer_format(&text, ">%s</holder>", xml);
    int status = xml_parse_fragment(out, ctx, buffer_slice(&text), "xml");
    *out = status ? NULL : xml_child(*out, NULL);
    return status == QUIRE_CORRUPT
               ? FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Close each element, and escape & and < in text.", "%s",
                      ctx->call->error.message)
               : status;
}

int edit_xml(Edit *edit, const Json *op, Json *change) {
    Context *ctx = edit->ctx;
    const Format *format = ((Change *)edit->owner)->format;
    const char *action = json_string(op, "action", "");
    Part *part;
    XmlNode *root, *fragment;
    XmlMatches matches;
    Json *known;
    if (format->finish)
        TRY(format->finish(edit));
    TRY(refuse_new_errors(edit->package, NULL, &known));
    TRY(tool_find_part(&part, edit->package, json_string(op, "part", "")));
    if (text_ends(part->name, ".rels") || *part->name == '[')
        return FAIL(ctx, QUIRE_REFUSED, "Use the operations that add and remove things, which keep these true.",
                    "%s is the package's own bookkeeping", part->name);
    TRY(part_xml(&root, part));
    TRY(parse_elements(&fragment, ctx, root, json_string(op, "xml", "")));
    TRY(check_operands(ctx, op, action, fragment));
    TRY(xml_select(&matches, ctx, root, edit->package->strict, json_string(op, "xpath", "")));
    if (!matches.count || !matches.items[0].node)
        return FAIL(ctx, QUIRE_NO_MATCH,
                    "Try it with office_parse's part and xpath. Every element needs its prefix: w:, a:, p:, c:, or x: "
                    "in a workbook.",
                    "the xpath matches nothing in %s", part->name);
    EACH (match, &matches)
        TRY(apply_to(ctx, match, action, fragment, op));
    json_add_count(ctx, change, "matches", matches.count);
    bool feeds_formulas = xml_is_any(root, "x:worksheet x:workbook x:sst x:table x:externalLink");
    TRY(part_pack(part));
    part->root = NULL;
    TRY(refuse_new_errors(edit->package, known, NULL));
    TRY(format->open(edit));
    return feeds_formulas ? xlsx_outdate_all(edit) : 0;
}

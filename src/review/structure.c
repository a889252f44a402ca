/* The faults of a package itself: relationships, content types, ids and the order of children. */
#include "docx/check/check.h"
#include "opc/child_order.h"
#include "pptx/check/check.h"
#include "review/review.h"
#include "xlsx/check/check.h"
#include "xlsx/sheet/records.h"

#define REPAIR_HINT \
    "Office may ask to repair the file. Restore an earlier version with work_history, or mend it with edit_xml."

typedef struct Survey {
    Check *check;
    Map orders; /* Each ChildOrder, by parent. */
    Part *part;
    Context *scratch;
    Map ids;
} Survey;

static void check_order(Survey *inspection, const XmlNode *parent) {
    const ChildOrder *order =
        parent->first && parent->first != parent->last ? map_get(&inspection->orders, parent->name) : NULL;
    const XmlNode *latest = NULL;
    int highest = 0;
    if (!order || order->force == ORDER_USUAL)
        return;
    EACH_CHILD (child, parent) {
        int rank = child_rank(order, child->name);
        if (rank < 0)
            continue;
        if (latest && rank < highest) {
            check_report(inspection->check, order->force == ORDER_REQUIRED ? SEVERITY_ERROR : SEVERITY_NOTE,
                         "child_order", inspection->part->name, REPAIR_HINT, "in %s, %s must come before %s",
                         parent->name, child->name, latest->name);
            return;
        }
        latest = child;
        highest = rank;
    }
}

static int check_id(Survey *inspection, const XmlNode *node) {
    static const char *const keys[] = {"id",        "sheetId", "w:id", "w:id", "w:id", "w:numId", "w:abstractNumId",
                                       "w:styleId", "id",      "w:id", "id"};
    enum { FIRST_TOLERATED = 7 };
    int kind = text_index(
        node->name,
        "p:sldId x:sheet w:comment w:footnote w:endnote w:num w:abstractNum w:style wp:docPr w:bookmarkStart p:cNvPr");
    const char *id = kind < 0 ? NULL : xml_get(node, keys[kind]);
    if (!id || xml_ancestor(node, "mc:Fallback") || xml_ancestor(node, "a:graphicData") ||
        xml_ancestor(node, "p:custShow"))
        return 0;
    const char *key = text_format(inspection->scratch, "%d %s", kind, id);
    if (map_get(&inspection->ids, key))
        check_report(inspection->check, kind < FIRST_TOLERATED ? SEVERITY_ERROR : SEVERITY_NOTE, "duplicate_id",
                     inspection->part->name, REPAIR_HINT, "two %s have the %s %s", node->name, keys[kind], id);
    return map_put(inspection->scratch, &inspection->ids, key, node);
}

static int check_attributes(Survey *inspection, const XmlNode *node) {
    for (const XmlAttribute *item = node->attributes; item; item = item->next) {
        Relationship *link = NULL;
        if (!text_starts(item->name, "r:") || !*item->value)
            continue;
        TRY(part_relationship(&link, inspection->part, item->value));
        if (!link)
            check_report(inspection->check, SEVERITY_ERROR, "broken_relationship", inspection->part->name, REPAIR_HINT,
                         "%s names the relationship %s, which does not exist", node->name, item->value);
    }
    Slice rest = slice_of(xml_get(node, "mc:Ignorable")), prefix;
    while (slice_split(&prefix, &rest, ' ')) {
        const char *declaration = text_format(inspection->scratch, "xmlns:%.*s", SLICE_ARGS(prefix));
        const XmlNode *scope = node;
        while (scope && !xml_get(scope, declaration))
            scope = scope->parent;
        if (prefix.size && !scope)
            check_report(inspection->check, SEVERITY_ERROR, "undeclared_prefix", inspection->part->name, REPAIR_HINT,
                         "mc:Ignorable names %.*s, which is not declared", SLICE_ARGS(prefix));
    }
    return 0;
}

/* A sheet's rows and the other large lists are passed over. */
static int load_part(XmlNode **root, Context *scratch, Part *part) {
    const char *type = part_content_type(part);
    Records *records;
    *root = NULL;
    /* Word gives a whole document that is imported the type of its main part. */
    if (part != part->package->main && text_ends(type, ".main+xml"))
        return 0;
    if (!text_ends(type, "+xml") || text_ends(part->name, ".rels") || text_ends(type, "sharedStrings+xml") ||
        text_ends(type, "Records+xml") || text_ends(type, "svg+xml"))
        return 0;
    if (!text_ends(type, "worksheet+xml") || part->root)
        return part_peek_xml(root, scratch, part);
    TRY(records_open(&records, scratch, part, "sheetData"));
    return records_frame(root, scratch, records);
}

static int check_content(Survey *inspection) {
    SCRATCH(scratch, inspection->check->ctx);
    XmlNode *root;
    int status = load_part(&root, &scratch, inspection->part);
    if (status == QUIRE_CORRUPT)
        check_report(inspection->check, SEVERITY_ERROR, "malformed_xml", inspection->part->name, REPAIR_HINT, "%s",
                     scratch.call->error.message);
    inspection->scratch = &scratch;
    inspection->ids = (Map){0};
    for (const XmlNode *node = status ? NULL : root; node && !status; node = xml_find_next(node, root, NULL)) {
        check_order(inspection, node);
        status = node->attributes ? check_attributes(inspection, node) : 0;
        status = status || !node->attributes ? status : check_id(inspection, node);
    }
    inspection->scratch = NULL;
    return status == QUIRE_CORRUPT ? 0 : status;
}

static int check_relationships(Check *check, Part *part) {
    const char *where = *part->name ? part->name : "_rels/.rels";
    int status = part_load_relationships(part);
    if (status == QUIRE_CORRUPT)
        check_report(check, SEVERITY_ERROR, "malformed_xml", where, REPAIR_HINT, "%s", check->ctx->call->error.message);
    EACH (item, &part->relationships) {
        const Relationship *link = *item;
        if (!link->external && (!link->part || link->part->removed))
            check_report(check,
                         text_in(link->kind, "hyperlink thumbnail") || *link->target == '#' ? SEVERITY_WARNING
                                                                                            : SEVERITY_ERROR,
                         "broken_relationship", where, REPAIR_HINT, "its %s %s is missing", link->kind, link->target);
        else if (map_get(&part->relationships_by_id, link->id) != link)
            check_report(check, SEVERITY_ERROR, "duplicate_id", where, REPAIR_HINT, "two relationships have the id %s",
                         link->id);
        else if (link->part && !*part_content_type(link->part))
            check_report(check, SEVERITY_ERROR, "no_content_type", link->part->name, REPAIR_HINT,
                         "the part has no content type");
        else if (text_equal(link->kind, "vbaProject"))
            check_report(check, SEVERITY_NOTE, "macros", where,
                         "quire keeps macros and never runs them. office_convert with drop leaves them out.",
                         "the file has macros");
        else if (link->external && !text_equal(link->kind, "hyperlink"))
            check_report(check, SEVERITY_NOTE, "external_link", where, "A recipient may not be able to reach it.",
                         "its %s lies outside the file: %s", link->kind, text_brief(check->ctx, link->target, 120));
    }
    return status == QUIRE_CORRUPT ? 0 : status;
}

int review_structure(Check *check) {
    Survey inspection = {.check = check};
    for (const ChildOrder *order = child_orders; order->parents; order++)
        for (Slice rest = slice_of(order->parents), name; slice_split(&name, &rest, ' ');)
            TRY(map_store(check->ctx, &inspection.orders, name, order));
    if (!check->touched_only)
        TRY(check_relationships(check, check->package->root));
    for (size_t index = 0; index < check->package->parts.count; index++) {
        inspection.part = check->package->parts.items[index];
        if (inspection.part->removed)
            continue;
        TRY(check_relationships(check, inspection.part));
        if (check_wants(check, inspection.part))
            TRY(check_content(&inspection));
    }
    return 0;
}

/* After an edit the structure is left out: quire's own operations keep it sound, and edit_xml checks it by itself. */
int review_package(Check *check, Family family) {
    static int (*const formats[])(Check *) = {
        [FAMILY_WORKBOOK] = xlsx_check, [FAMILY_DOCUMENT] = docx_check, [FAMILY_DECK] = deck_check};
    if (!check->touched_only)
        TRY(review_structure(check));
    int status = formats[family](check);
    if (status == QUIRE_CORRUPT && !map_get(&check->counts, "malformed_xml"))
        check_report(check, SEVERITY_ERROR, "malformed_xml", check->package->main->name, REPAIR_HINT, "%s",
                     check->ctx->call->error.message);
    return status == QUIRE_CORRUPT ? 0 : status;
}

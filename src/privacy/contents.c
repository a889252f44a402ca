#include "privacy/contents.h"

#include "docx/docx.h"
#include "pptx/pptx.h"
#include "xlsx/objects/vml.h"
#include "xlsx/xlsx.h"

bool part_is_bookkeeping(const Part *part) {
    return text_equal_caseless(text_after_last(part->name, '.'), "rels") ||
           text_equal_caseless(text_after_last(part->name, '/'), "[Content_Types].xml");
}

const Format *format_of_package(Package *package) {
    XmlNode *root;
    if (!text_ends(part_content_type(package->main), "xml") || part_xml(&root, package->main))
        return NULL;
    if (xml_is(root, "x:workbook"))
        return &xlsx_format;
    if (xml_is(root, "w:document"))
        return &docx_format;
    return xml_is(root, "p:presentation") ? &pptx_format : NULL;
}

int edit_open_inner(Edit *out, const Edit *outer, Package *package) {
    Context *ctx = package->ctx;
    *out = (Edit){.ctx = ctx,
                  .package = package,
                  .arguments = json_new_object(ctx),
                  .host = outer->host,
                  .result = json_new_object(ctx),
                  .calculator = outer->calculator,
                  .original = -1};
    return format_of_package(package)->open(out);
}

static int add_sheets(Contents *contents, Map *added) {
    TRY(workbook_open(&contents->book, contents->package));
    EACH (sheet, &contents->book->sheets) {
        if (!(*sheet)->has_cells)
            continue;
        TRY(sheet_grid(*sheet));
        TRY(map_put(contents->ctx, added, (*sheet)->part->name, *sheet));
        TRY(LIST_ADD(contents->ctx, &contents->trees, (PartTree){(*sheet)->part, (*sheet)->grid->frame}));
    }
    return 0;
}

static int add_part(Contents *contents, Part *part) {
    const char *type = part_content_type(part);
    XmlNode *root = NULL;
    int status = 0;
    if (text_ends(type, "vmlDrawing"))
        status = vml_open(&root, part);
    else if (text_ends(type, "xml") && !text_in(type, "image/svg+xml application/xhtml+xml"))
        status = part_xml(&root, part);
    if (status && status != QUIRE_CORRUPT)
        return status;
    if (status || !root)
        return LIST_ADD(contents->ctx, &contents->others, part);
    return LIST_ADD(contents->ctx, &contents->trees, (PartTree){part, root});
}

int contents_open(Contents *out, Package *package) {
    Map added = {0};
    *out = (Contents){.ctx = package->ctx, .package = package};
    TRY(package_sweep(package));
    if (format_of_package(package) == &xlsx_format)
        TRY(add_sheets(out, &added));
    EACH (part, &package->parts)
        if (!(*part)->removed && !part_is_bookkeeping(*part) && !map_get(&added, (*part)->name))
            TRY(add_part(out, *part));
    return 0;
}

int contents_save(Contents *contents) {
    return contents->book ? workbook_save(contents->book) : 0;
}

bool attribute_names_link(const XmlAttribute *item) {
    return text_starts(item->name, "r:") || text_in(item->name, "o:relid relId");
}

static bool node_uses(const XmlNode *node, const char *id) {
    for (const XmlAttribute *item = node->attributes; item; item = item->next)
        if (text_equal(item->value, id) && attribute_names_link(item))
            return true;
    return false;
}

bool tree_uses_relationship(const XmlNode *root, const char *id) {
    for (const XmlNode *node = root; node; node = xml_find_next(node, root, NULL))
        if (node_uses(node, id))
            return true;
    return false;
}

int part_drop_link(Part *part, XmlNode *root, Relationship *link) {
    Context *ctx = part->package->ctx;
    LIST(XmlNode *) users = {0};
    EACH_BELOW (node, root, NULL)
        if (node_uses(node, link->id))
            TRY(LIST_ADD(ctx, &users, node));
    EACH (user, &users) {
        XmlNode *parent = (*user)->parent;
        if (xml_is(*user, "x:pageSetup"))
            xml_set(ctx, *user, "r:id", NULL);
        else
            xml_remove(*user);
        if (xml_is_any(parent, "x:customProperties p:custDataLst") && !xml_child(parent, NULL))
            xml_remove(parent);
    }
    part_unlink(part, link);
    return 0;
}

int part_drop_related(Part *part, XmlNode *root, const char *kinds) {
    TRY(part_load_relationships(part));
    for (size_t index = part->relationships.count; index--;)
        if (text_in(part->relationships.items[index]->kind, kinds))
            TRY(part_drop_link(part, root, part->relationships.items[index]));
    return 0;
}

void part_drop_unused(Part *part, const XmlNode *root, const char *kinds) {
    for (size_t index = part->relationships.count; index--;) {
        Relationship *link = part->relationships.items[index];
        if (text_in(link->kind, kinds) && !tree_uses_relationship(root, link->id))
            part_unlink(part, link);
    }
}

void workbook_forget_folder(XmlNode *root) {
    EACH_NAMED (alternate, root, "mc:AlternateContent")
        if (text_equal(xml_local(xml_child(xml_child(alternate, NULL), NULL)), "absPath"))
            xml_remove(alternate);
}

int tree_rewrite_instructions(size_t *count, Context *ctx, XmlNode *root, InstructionRewriter rewrite, void *payload) {
    SCRATCH(scratch, ctx);
    BUFFER(whole, ctx);
    LIST(XmlNode *) pieces = {0};
    for (XmlNode *node = root;; node = xml_find_next(node, root, NULL)) {
        bool is_piece = xml_is(node, "w:instrText") || xml_is(node, "w:delInstrText");
        if (pieces.count &&
            (!node || xml_is(node, "w:fldChar") || (is_piece && !xml_is(pieces.items[0], node->name)))) {
            const char *changed = rewrite(payload, buffer_text(&whole));
            for (size_t index = 0; changed && index < pieces.count; index++)
                xml_set_spaced_text(ctx, pieces.items[index], index ? "" : changed);
            *count += changed != NULL;
            pieces.count = whole.size = 0;
        }
        if (!node)
            return 0;
        if (is_piece) {
            buffer_add(&whole, xml_text(node));
            TRY(LIST_ADD(&scratch, &pieces, node));
        }
    }
}

/* A template lends its design. What it says of itself stays only where the new file shows it or fills it in. */
#include "format/properties.h"
#include "privacy/contents.h"

#include "base/unicode.h"

/* The fields that show a property, where their names differ. */
static const char *const field_names[][2] = {{"creator", "AUTHOR"},
                                             {"description", "COMMENTS"},
                                             {"lastModifiedBy", "LASTSAVEDBY"},
                                             {"created", "CREATEDATE"},
                                             {"revision", "REVNUM"}};

/* Adds the instructions of a part's fields, and what its controls are bound to. */
static int add_uses(Buffer *out, Context *ctx, Part *part) {
    SCRATCH(scratch, ctx);
    XmlNode *root;
    TRY(part_peek_xml(&root, &scratch, part));
    EACH_BELOW (node, root, NULL) {
        if (xml_is(node, "w:instrText"))
            buffer_add(out, xml_text(node));
        else if (xml_is(node, "w:fldSimple"))
            buffer_format(out, " %s ", text_or(xml_get(node, "w:instr"), ""));
        else if (xml_is_any(node, "w:dataBinding w15:dataBinding"))
            buffer_format(out, " %s %s ", text_or(xml_get(node, "w:xpath"), ""),
                          text_or(xml_get(node, "w:storeItemID"), ""));
    }
    return 0;
}

static int list_uses(Buffer *out, Package *package, bool keeps_content) {
    if (!xml_is(package->main->root, "w:document"))
        return 0;
    if (keeps_content)
        TRY(add_uses(out, package->ctx, package->main));
    EACH (link, &package->main->relationships)
        if (text_in((*link)->kind, "header footer"))
            TRY(add_uses(out, package->ctx, (*link)->part));
    return 0;
}

static bool is_wanted(Slice uses, const char *name, const char *value) {
    for (size_t index = 0; index < COUNT(field_names); index++)
        if (text_equal(name, field_names[index][0]) &&
            unicode_find_caseless(uses, slice_of(field_names[index][1])).data)
            return true;
    return strstr(value, "{{") || (name && unicode_find_caseless(uses, slice_of(name)).data);
}

/* A sensitivity label protects the new file too. */
static int clear_properties(Package *package, Slice uses) {
    XmlNode *root;
    TRY(properties_drop_twins(package));
    TRY(properties_root(&root, package, PROPERTIES_CORE, false));
    EACH_CHILD (node, root)
        if (!xml_is(node, "dc:language") && !is_wanted(uses, xml_local(node), xml_text(node)))
            xml_remove(node);
    TRY(properties_root(&root, package, PROPERTIES_EXTENDED, false));
    EACH_CHILD (node, root)
        if (!xml_is_any(node, "ep:Application ep:AppVersion ep:PresentationFormat") &&
            !is_wanted(uses, xml_local(node), xml_text(node)))
            xml_remove(node);
    TRY(properties_root(&root, package, PROPERTIES_CUSTOM, false));
    EACH_CHILD (node, root)
        if (!text_starts(xml_get(node, "name"), "MSIP_Label_") &&
            !is_wanted(uses, xml_get(node, "name"), xml_text(xml_child(node, NULL))))
            xml_remove(node);
    return 0;
}

static int clear_custom_xml(Package *package, Slice uses) {
    Part *main = package->main;
    for (size_t index = main->relationships.count; index--;) {
        Relationship *link = main->relationships.items[index];
        XmlNode *identity = NULL;
        if (!text_equal(link->kind, "customXml") || part_related_xml(&identity, link->part, "customXmlProps"))
            continue;
        if (!is_wanted(uses, xml_get(identity, "ds:itemID"), "") && !tree_uses_relationship(main->root, link->id))
            part_unlink(main, link);
    }
    return 0;
}

/* What belongs with content that is about to be replaced. */
static int clear_records(Package *package, Slice uses) {
    Part *main = package->main, *settings;
    XmlNode *root;
    TRY(part_drop_related(main, main->root, "changesInfo revisionInfo people commentAuthors authors tags"));
    if (xml_is(main->root, "p:presentation"))
        return part_drop_related(main, main->root, "customXml");
    TRY(clear_custom_xml(package, uses));
    TRY(part_related(&settings, main, "settings"));
    TRY(part_xml(&root, settings));
    EACH_CHILD (variable, xml_child(root, "w:docVars"))
        if (!is_wanted(uses, xml_get(variable, "w:name"), ""))
            xml_remove(variable);
    if (!xml_at(root, "w:docVars/w:docVar"))
        xml_remove_children(root, "w:docVars");
    xml_remove_children(root, "w:mailMerge w14:docId w15:docId");
    return settings ? part_drop_related(settings, root,
                                        "attachedTemplate mailMergeSource mailMergeHeaderSource recipientData")
                    : 0;
}

int privacy_clear_template(Edit *edit, bool keeps_content) {
    Package *package = edit->package;
    BUFFER(uses, edit->ctx);
    TRY(part_load_relationships(package->main));
    TRY(list_uses(&uses, package, keeps_content));
    TRY(part_unlink_kind(package->root, "thumbnail"));
    TRY(clear_properties(package, buffer_slice(&uses)));
    workbook_forget_folder(package->main->root);
    return keeps_content ? 0 : clear_records(package, buffer_slice(&uses));
}

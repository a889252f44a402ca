/* The cell metadata that tells a dynamic array from one entered with Ctrl+Shift+Enter. */
#include "xlsx/formula/spelling.h"

static int64_t count_children(Context *ctx, XmlNode *list) {
    int64_t count = (int64_t)xml_count(list, NULL);
    xml_set_integer(ctx, list, "count", count);
    return count;
}

int workbook_dynamic_mark(const char **out, Workbook *book) {
    Context *ctx = book->ctx;
    *out = book->dynamic_mark;
    if (*out)
        return 0;
    XmlNode *root, *model = xml_resource(ctx, "xlsx/formula/metadata.xml");
    Part *part;
    TRY(part_related_xml(&root, book->package->main, "sheetMetadata"));
    if (!root) {
        TRY(workbook_add_part(&part, NULL, book->package->main, "sheetMetadata", "metadata.xml", "sheetMetadata",
                              xml_copy_empty(ctx, model)));
        TRY(part_xml(&root, part));
    }
    XmlNode *types = xml_ensure(ctx, root, "x:metadataTypes");
    XmlNode *type = xml_child_with(types, "x:metadataType", "name", "XLDAPR");
    if (!type) {
        type = xml_append(types, xml_find(model, "x:metadataType"));
        count_children(ctx, types);
        xml_place(root, xml_child(model, "x:futureMetadata"));
    }
    int64_t position = 0, mark = 1;
    for (; type; type = xml_previous(type, NULL))
        position++;
    XmlNode *blocks = xml_ensure(ctx, root, "x:cellMetadata"), *block = xml_child(blocks, NULL);
    for (; block && xml_integer(xml_child(block, "x:rc"), "t", 0) != position; block = xml_next(block, NULL))
        mark++;
    if (!block) {
        xml_build(ctx, blocks, "<x:bk><x:rc t=\"%ld\" v=\"0\"/></x:bk>", position);
        count_children(ctx, blocks);
    }
    *out = book->dynamic_mark = text_format(ctx, "%" PRId64, mark);
    return 0;
}

/* The charts, pictures and shapes that float over a sheet. */
#include "base/file.h"
#include "base/number.h"
#include "drawing/picture.h"
#include "opc/checksum.h"
#include "scene/sheet.h"
#include "xlsx/export/snapshot.h"

#include <math.h>

static int list_anchors(NodeList *out, Context *ctx, const Sheet *sheet) {
    XmlNode *root;
    TRY(part_related_xml(&root, sheet->part, "drawing"));
    EACH_BELOW (node, root, NULL)
        if (xml_is_any(node, "xdr:twoCellAnchor xdr:oneCellAnchor xdr:absoluteAnchor") &&
            !xml_ancestor(node, "mc:Fallback") && !xml_boolean(xml_find(node, "xdr:cNvPr"), "hidden", false))
            TRY(LIST_ADD(ctx, out, node));
    return 0;
}

static double number_in(const XmlNode *corner, const char *name) {
    return (double)integer_or(xml_text(xml_child(corner, name)), 0);
}

/* Its row and column, and how far into each it lies. An absolute anchor counts from A1. */
static void add_corner(Json *entry, const char *key, Context *ctx, const XmlNode *corner, const XmlNode *position) {
    scene_add_numbers(ctx, entry, key,
                      (double[]){number_in(corner, "xdr:row") + 1, number_in(corner, "xdr:col") + 1,
                                 (number_in(corner, "xdr:rowOff") + xml_number(position, "y", 0)) / EMU_PER_POINT,
                                 (number_in(corner, "xdr:colOff") + xml_number(position, "x", 0)) / EMU_PER_POINT},
                      4);
}

static const char *name_of(const XmlNode *anchor) {
    return text_or(xml_get(xml_find(anchor, "xdr:cNvPr"), "name"), "");
}

static const char *cell_of(Context *ctx, const XmlNode *anchor) {
    const XmlNode *from = xml_find(anchor, "xdr:from");
    return address_text(ctx, (Address){(uint32_t)fmin(fmax(number_in(from, "xdr:row") + 1, 1), LAST_ROW),
                                       (uint32_t)fmin(fmax(number_in(from, "xdr:col") + 1, 1), LAST_COLUMN)});
}

static const XmlNode *chart_in(const XmlNode *anchor) {
    return xml_find(anchor, "c:chart") ? xml_find(anchor, "c:chart") : xml_find(anchor, "cx:chart");
}

/* An operation takes the first chart or picture, hidden or not, that has what it is given as its name or its cell. */
static bool is_meant_by(Context *ctx, const XmlNode *anchor, const char *handle) {
    EACH_CHILD (each, xml_ancestor(anchor, "xdr:wsDr"))
        if ((chart_in(anchor) ? chart_in(each) : xml_find(each, "xdr:pic")) &&
            (text_equal_caseless(handle, name_of(each)) || text_equal_caseless(handle, cell_of(ctx, each))))
            return *handle && xml_find(each, "xdr:cNvPr") == xml_find(anchor, "xdr:cNvPr");
    return false;
}

static int add_identity(Json *entry, Context *ctx, const Sheet *sheet, const XmlNode *anchor) {
    SCRATCH(scratch, ctx);
    const XmlNode *chart = chart_in(anchor);
    const char *kind = chart ? "chart" : "picture", *name = name_of(anchor), *cell = cell_of(ctx, anchor),
               *id = text_or(xml_get(xml_find(anchor, "xdr:cNvPr"), "id"), "");
    Part *drawing, *content;
    uint64_t sum;
    if (!chart && !xml_find(anchor, "xdr:pic"))
        return 0;
    TRY(part_related(&drawing, sheet->part, "drawing"));
    TRY(part_target(&content, drawing,
                    chart ? xml_get(chart, "r:id") : xml_get(xml_find(anchor, "a:blip"), "r:embed")));
    TRY(part_checksum(&sum, &scratch, content, ""));
    json_add_string(ctx, entry, "kind", kind);
    json_add_string(ctx, entry, "cell", cell);
    if (is_meant_by(&scratch, anchor, name))
        json_add_string(ctx, entry, "handle", name);
    else if (is_meant_by(&scratch, anchor, cell))
        json_add_string(ctx, entry, "handle", cell);
    json_add_string(ctx, entry, "identity",
                    scene_print(ctx, hash_bytes(slice_of(text_format(ctx, "%s %s %s", kind, id, name)), 0)));
    json_add_string(ctx, entry, "content", scene_print(ctx, sum));
    json_add_string(ctx, entry, "print", scene_print(ctx, xml_hash(anchor)));
    return 0;
}

int sheet_list_drawings(Json *out, Context *ctx, const Sheet *sheet) {
    NodeList anchors = {0};
    TRY(list_anchors(&anchors, ctx, sheet));
    EACH (anchor, &anchors) {
        const XmlNode *to = xml_child(*anchor, "xdr:to"), *size = xml_child(*anchor, "xdr:ext");
        Json *entry = json_add_object(ctx, out, NULL);
        json_add_string(ctx, entry, "name", name_of(*anchor));
        TRY(add_identity(entry, ctx, sheet, *anchor));
        json_add_flag(ctx, entry, "is_shape", !xml_find(*anchor, "xdr:pic") && !xml_find(*anchor, "xdr:graphicFrame"));
        add_corner(entry, "from", ctx, xml_child(*anchor, "xdr:from"), xml_child(*anchor, "xdr:pos"));
        if (to)
            add_corner(entry, "to", ctx, to, NULL);
        else
            scene_add_numbers(
                ctx, entry, "size",
                (double[]){xml_number(size, "cx", 0) / EMU_PER_POINT, xml_number(size, "cy", 0) / EMU_PER_POINT}, 2);
    }
    return 0;
}

/* The drawing moves to an empty sheet, whose page is as large as it is and has no margins. */
int scene_keep_drawing(Package *copy, const char *sheet, size_t drawing, double width, double height) {
    Context *ctx = copy->ctx;
    Workbook *book;
    Sheet *home, *stage;
    Part *part;
    Relationship *link;
    NodeList anchors = {0};
    TRY(workbook_open(&book, copy));
    TRY(workbook_sheet(&home, book, sheet));
    TRY(list_anchors(&anchors, ctx, home));
    if (drawing >= anchors.count)
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Open the sheet again.", "the sheet has no drawing %zu", drawing);
    XmlNode *anchor = anchors.items[drawing], *root = xml_ancestor(anchor, "xdr:wsDr");
    xml_remove_children(root, NULL);
    XmlNode *moved = xml_build(ctx, root,
                               "<xdr:absoluteAnchor><xdr:pos x=\"0\" y=\"0\"/><xdr:ext cx=\"%ld\" cy=\"%ld\"/>"
                               "</xdr:absoluteAnchor>",
                               lround(width * EMU_PER_POINT), lround(height * EMU_PER_POINT));
    xml_remove_children(anchor, "xdr:from xdr:to xdr:pos xdr:ext");
    xml_set(ctx, xml_child(anchor, "xdr:clientData"), "fPrintsWithSheet", NULL);
    xml_unwrap(xml_append(moved, anchor));
    TRY(part_related(&part, home->part, "drawing"));
    TRY(part_unlink_kind(home->part, "drawing"));
    TRY(workbook_add_sheet(&stage, book, random_name(ctx)));
    TRY(sheet_grid(stage));
    TRY(part_link(&link, stage->part, "drawing", part));
    XmlNode *frame = stage->grid->frame;
    xml_remove_children(frame, "x:pageMargins x:pageSetup");
    xml_place(frame,
              xml_build(ctx, NULL,
                        "<x:pageMargins left=\"0\" right=\"0\" top=\"0\" bottom=\"0\" header=\"0\" footer=\"0\"/>"));
    xml_place(frame, xml_build(ctx, NULL, "<x:pageSetup paperWidth=\"%gmm\" paperHeight=\"%gmm\"/>",
                               ceil(width * 25.4 / 72) + 40, ceil(height * 25.4 / 72) + 20));
    xml_place(frame, xml_build(ctx, NULL, "<x:drawing r:id=\"%s\"/>", link->id));
    workbook_show_only(book, stage, NULL);
    return workbook_save(book);
}

/* A sheet's drawing: anchors, and pictures. */
#include "base/number.h"
#include "base/suggest.h"
#include "drawing/picture.h"
#include "xlsx/objects/objects.h"
#include "xlsx/objects/workings.h"
#include "xlsx/structure/shift.h"

static uint32_t marker_line(const XmlNode *marker, bool sideways) {
    int64_t line = integer_or(xml_text(xml_child(marker, sideways ? "xdr:col" : "xdr:row")), 0);
    return (uint32_t)MIN(MAX(line, 0), (sideways ? LAST_COLUMN : LAST_ROW) - 1) + 1;
}

static void set_marker(Context *ctx, XmlNode *marker, bool sideways, int64_t line) {
    BUFFER(text, ctx);
    if (!marker || line == marker_line(marker, sideways))
        return;
    buffer_add_unsigned(&text, (uint64_t)MIN(MAX(line, 1), sideways ? LAST_COLUMN : LAST_ROW) - 1);
    xml_rewrite_text(ctx, xml_child(marker, sideways ? "xdr:col" : "xdr:row"), buffer_text(&text));
}

/* An object moves with its first cell. It keeps its size unless it is set to follow its cells, and they are not all
 * gone. */
static void shift_anchor(const Shift *shift, XmlNode *from) {
    Context *ctx = shift->sheet->book->ctx;
    XmlNode *anchor = from->parent, *to = xml_next(from, NULL);
    bool sideways = shift->sideways, is_control = xml_is(anchor, "x:anchor");
    to = xml_is_any(to, "xdr:to x:to") ? to : NULL;
    const char *mode = is_control ? xml_boolean(anchor, "sizeWithCells", false) ? "twoCell" : "oneCell"
                                  : text_or(xml_get(anchor, "editAs"), "twoCell");
    uint32_t first = marker_line(from, sideways), last = MAX(marker_line(to, sideways), first);
    Range cells = lines_range(first, last, sideways), before = lines_range(1, first - 1, sideways),
          start = lines_range(first, first, sideways);
    if (text_equal(mode, "absolute"))
        return;
    uint32_t now = shift_place(shift, &start)                 ? line_of(start.first, sideways)
                   : first > 1 && shift_place(shift, &before) ? line_of(before.last, sideways) + 1
                                                              : 1;
    bool resizes = text_equal(mode, "twoCell") && shift_place(shift, &cells) && line_of(cells.last, sideways) > now;
    set_marker(ctx, from, sideways, now);
    set_marker(ctx, to, sideways, resizes ? line_of(cells.last, sideways) : now + last - first);
}

/* Whether an object lies in the path of cells that shift in part of a sheet, or on the empty ones that a table takes.
 */
static bool is_in_path(const Shift *shift, const XmlNode *from) {
    const XmlNode *to = xml_next(from, NULL);
    bool across = !shift->sideways;
    Address corner = {marker_line(from, false), marker_line(from, true)};
    return range_contains(shift_zone(shift), corner) &&
           (shift->stays || !xml_is_any(to, "xdr:to x:to") ||
            marker_line(to, across) <= line_of(shift->block.last, across) + 1);
}

int shift_objects(const Shift *shift) {
    XmlNode *root;
    TRY(comments_shift(shift));
    bool is_whole = shift_spans(shift, WHOLE_SHEET);
    if (shift->kind > SHIFT_DELETE || (shift->stays && is_whole))
        return 0;
    Shift whole = *shift;
    whole.block = lines_range(line_of(shift->block.first, shift->sideways), line_of(shift->block.last, shift->sideways),
                              shift->sideways);
    whole.stays = false;
    TRY(part_related_xml(&root, shift->sheet->part, "drawing"));
    EACH_BELOW (from, root, "xdr:from")
        if (is_whole || is_in_path(shift, from))
            shift_anchor(&whole, from);
    EACH_BELOW (from, shift->sheet->grid->frame, "x:from")
        if (is_whole || is_in_path(shift, from))
            shift_anchor(&whole, from);
    return 0;
}

int drawing_open(Part **out, Sheet *sheet) {
    Context *ctx = sheet->book->ctx;
    Relationship *link;
    TRY(part_target(out, sheet->part, xml_get(xml_child(sheet->grid->frame, "x:drawing"), "r:id")));
    if (*out)
        return 0;
    TRY(workbook_add_part(out, &link, sheet->part, "drawing", "drawings/drawing#.xml",
                          "application/vnd.openxmlformats-officedocument.drawing+xml", xml_new(ctx, "xdr:wsDr")));
    xml_set(ctx, xml_ensure(ctx, sheet->grid->frame, "x:drawing"), "r:id", link->id);
    return 0;
}

static void add_marker(Context *ctx, XmlNode *anchor, const char *name, uint32_t row, uint32_t column) {
    xml_build(ctx, xml_add(ctx, anchor, name),
              "<xdr:col>%u</xdr:col><xdr:colOff>0</xdr:colOff><xdr:row>%u</xdr:row><xdr:rowOff>0</xdr:rowOff>",
              MIN(column, LAST_COLUMN - 1), MIN(row, LAST_ROW - 1));
}

int drawing_add_anchor(XmlNode **anchor, Sheet *sheet, Part *drawing, Range cells, int64_t width, int64_t height) {
    Context *ctx = sheet->book->ctx;
    XmlNode *root;
    TRY(part_xml(&root, drawing));
    NEED(*anchor = xml_add(ctx, root, range_is_cell(cells) ? "xdr:oneCellAnchor" : "xdr:twoCellAnchor"));
    add_marker(ctx, *anchor, "xdr:from", cells.first.row - 1, cells.first.column - 1);
    if (range_is_cell(cells)) {
        xml_build(ctx, *anchor, "<xdr:ext cx=\"%ld\" cy=\"%ld\"/>", width, height);
    } else {
        xml_set(ctx, *anchor, "editAs", "oneCell");
        add_marker(ctx, *anchor, "xdr:to", cells.last.row, cells.last.column);
    }
    xml_add(ctx, *anchor, "xdr:clientData");
    return 0;
}

bool drawing_move_anchor(Context *ctx, XmlNode *anchor, Address corner) {
    XmlNode *from = xml_child(anchor, "xdr:from"), *to = xml_child(anchor, "xdr:to");
    for (int sideways = 0; from && sideways < 2; sideways++) {
        int64_t distance = (int64_t)line_of(corner, sideways) - marker_line(from, sideways);
        set_marker(ctx, to, sideways, marker_line(to, sideways) + distance);
        set_marker(ctx, from, sideways, line_of(corner, sideways));
    }
    return from != NULL;
}

int64_t drawing_next_id(const XmlNode *anchor) {
    return MIN(xml_greatest(anchor->parent, "xdr:cNvPr", "id", 1), INT32_MAX - 1) + 1;
}

int drawing_find(XmlNode **anchor, Part **drawing, Step *step, const char *kind) {
    Context *ctx = step->ctx;
    const char *wanted = json_string(step->op, "name", NULL), *noun = text_equal(kind, "xdr:pic") ? "picture" : "chart";
    XmlNode *root;
    TextList names = {0};
    *anchor = NULL;
    TRY(part_related(drawing, step->sheet->part, "drawing"));
    TRY(part_xml(&root, *drawing));
    EACH_CHILD (each, root) {
        if (!xml_find(each, kind) && (text_equal(noun, "picture") || !xml_find(each, "cx:chart")))
            continue;
        const XmlNode *from = xml_find(each, "xdr:from");
        const char *name = text_or(xml_get(xml_find(each, "xdr:cNvPr"), "name"), ""),
                   *at = address_text(ctx, (Address){marker_line(from, false), marker_line(from, true)});
        if (!*anchor && (!wanted || text_equal_caseless(wanted, name) || text_equal_caseless(wanted, at)))
            *anchor = each;
        TRY(LIST_ADD(ctx, &names, text_format(ctx, "%s (at %s)", name, at)));
    }
    if (*anchor && (wanted || names.count == 1))
        return 0;
    return FAIL(ctx, QUIRE_NOT_FOUND, suggest_hint(ctx, text_or(wanted, ""), text_format(ctx, "%ss", noun), &names),
                "name must give one %s of \"%s\", by its name or its top left cell", noun, step->sheet->name);
}

static const char *linked_id(const XmlNode *node) {
    return text_or(xml_get(node, "r:id"), xml_get(node, "r:embed"));
}

/* Removes the anchor and what only it used. */
static int drawing_remove(Sheet *sheet, Part *drawing, XmlNode *anchor) {
    XmlNode *root = anchor->parent;
    Relationship *link;
    xml_remove(anchor);
    EACH_BELOW (node, anchor, NULL) {
        bool is_used = !linked_id(node);
        EACH_BELOW (other, is_used ? NULL : root, NULL)
            is_used |= text_equal(linked_id(other), linked_id(node));
        TRY(part_relationship(&link, drawing, is_used ? NULL : linked_id(node)));
        if (link)
            part_unlink(drawing, link);
    }
    if (xml_child(root, NULL))
        return 0;
    xml_remove_children(sheet->grid->frame, "x:drawing");
    return part_unlink_kind(sheet->part, "drawing");
}

int xlsx_add_picture(Step *step) {
    Context *ctx = step->ctx;
    Part *drawing;
    Picture picture;
    XmlNode *anchor;
    Range cells;
    TRY(step_range(&cells, step, "at"));
    TRY(drawing_open(&drawing, step->sheet));
    TRY(picture_add(&picture, step->edit, drawing, json_string(step->op, "path", "")));
    double across = json_number(step->op, "width", 0) * EMU_PER_POINT / (double)MAX(picture.width, 1),
           down = json_number(step->op, "height", 0) * EMU_PER_POINT / (double)MAX(picture.height, 1);
    int64_t width = (int64_t)((double)picture.width * (across > 0 ? across
                                                       : down > 0 ? down
                                                                  : 1)),
            height = (int64_t)((double)picture.height * (down > 0     ? down
                                                         : across > 0 ? across
                                                                      : 1));
    TRY(drawing_add_anchor(&anchor, step->sheet, drawing, cells, width, height));
    int64_t id = drawing_next_id(anchor);
    const char *name = json_string(step->op, "name", text_format(ctx, "Picture %" PRId64, id - 1));
    xml_insert_before(
        anchor->last,
        xml_build(ctx, NULL,
                  "<xdr:pic><xdr:nvPicPr><xdr:cNvPr id=\"%ld\" name=\"%s\" descr=\"%s\"/><xdr:cNvPicPr><a:picLocks "
                  "noChangeAspect=\"1\"/></xdr:cNvPicPr></xdr:nvPicPr>"
                  "<xdr:blipFill><a:blip/><a:stretch><a:fillRect/></a:stretch></xdr:blipFill><xdr:spPr><a:xfrm><a:off "
                  "x=\"0\" "
                  "y=\"0\"/><a:ext cx=\"%ld\" cy=\"%ld\"/></a:xfrm><a:prstGeom "
                  "prst=\"rect\"><a:avLst/></a:prstGeom></xdr:spPr></xdr:pic>",
                  id, name, json_string(step->op, "alt", ""), width, height));
    picture_fill_blip(ctx, xml_find(anchor, "a:blip"), &picture);
    picture_turn(ctx, xml_find(anchor, "xdr:spPr"), &picture);
    json_add_string(ctx, step->change, "name", name);
    return 0;
}

static int delete_object(Step *step, const char *kind) {
    XmlNode *anchor;
    Part *drawing;
    TRY(drawing_find(&anchor, &drawing, step, kind));
    json_add_string(step->ctx, step->change, "name", xml_get(xml_find(anchor, "xdr:cNvPr"), "name"));
    TRY(chart_drop_workings(step, drawing, anchor));
    return drawing_remove(step->sheet, drawing, anchor);
}

int xlsx_delete_picture(Step *step) {
    return delete_object(step, "xdr:pic");
}

int xlsx_delete_chart(Step *step) {
    return delete_object(step, "c:chart");
}

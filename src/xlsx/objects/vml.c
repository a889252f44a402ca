#include "xlsx/objects/vml.h"

#include "base/number.h"

#include <stdlib.h>

/* Each sheet's legacy shapes are numbered from a multiple of this. */
enum { SHAPES_IN_BLOCK = 1024, ANCHOR_NUMBERS = 8 };

int vml_open(XmlNode **root, Part *part) {
    int status = part_xml(root, part);
    if (status != QUIRE_CORRUPT || !part)
        return status;
    /* Excel writes HTML's <br> into a control's text. */
    Context *ctx = part->package->ctx;
    BUFFER(bytes, ctx);
    BUFFER(mended, ctx);
    TRY(part_read(&bytes, part));
    for (Slice rest = buffer_slice(&bytes); rest.size; rest = slice_from(rest, slice_starts(rest, "<br>") ? 4 : 1))
        slice_starts(rest, "<br>") ? buffer_add(&mended, "<br/>") : buffer_put(&mended, rest.data[0]);
    if (!xml_parse(root, ctx, buffer_slice(&mended), part->name)) {
        TRY(part_set_bytes(part, buffer_slice(&mended)));
        return part_xml(root, part);
    }
    return FAIL(ctx, QUIRE_CORRUPT, "Open and save the file in Excel to repair it.",
                "%s, which places the comments and controls of a sheet, cannot be read", part->name);
}

int vml_of_sheet(XmlNode **root, Sheet *sheet) {
    Part *part;
    TRY(part_target(&part, sheet->part, xml_get(xml_child(sheet->grid->frame, "x:legacyDrawing"), "r:id")));
    return vml_open(root, part);
}

int64_t vml_shape_number(const XmlNode *shape) {
    const char *id = text_or(xml_get(shape, "o:spid"), text_or(xml_get(shape, "id"), ""));
    return text_starts(id, "_x0000_s") ? MIN(integer_or(id + strlen("_x0000_s"), 0), INT32_MAX) : 0;
}

static int free_block(int64_t *block, Workbook *book) {
    *block = 1;
    EACH (sheet, &book->sheets) {
        TRY((*sheet)->part ? part_load_relationships((*sheet)->part) : 0);
        for (size_t index = 0; (*sheet)->part && index < (*sheet)->part->relationships.count; index++) {
            const Relationship *link = (*sheet)->part->relationships.items[index];
            XmlNode *root;
            TRY(vml_open(&root, text_equal(link->kind, "vmlDrawing") ? link->part : NULL));
            EACH_NAMED (shape, root, "v:shape")
                *block = MAX(*block, vml_shape_number(shape) / SHAPES_IN_BLOCK + 1);
        }
    }
    return 0;
}

int vml_renumber(Sheet *sheet) {
    Context *ctx = sheet->book->ctx;
    XmlNode *root = NULL;
    int64_t block;
    TRY(sheet->grid ? vml_of_sheet(&root, sheet) : 0);
    /* Controls and embedded objects are tied to their shapes by number in several parts, so those stay. */
    if (!root || xml_find(sheet->grid->frame, "x:control") || xml_find(sheet->grid->frame, "x:oleObject"))
        return 0;
    TRY(free_block(&block, sheet->book));
    xml_set_integer(ctx, xml_find(root, "o:idmap"), "data", block);
    int64_t number = block * SHAPES_IN_BLOCK;
    EACH_NAMED (shape, root, "v:shape")
        xml_set(ctx, shape, xml_get(shape, "o:spid") ? "o:spid" : "id", text_format(ctx, "_x0000_s%" PRId64, ++number));
    return 0;
}

bool vml_note_address(Address *out, const XmlNode *data) {
    int64_t row = integer_or(xml_text(xml_child(data, "xv:Row")), -1),
            column = integer_or(xml_text(xml_child(data, "xv:Column")), -1);
    *out = (Address){(uint32_t)row + 1, (uint32_t)column + 1};
    return text_equal(xml_get(data, "ObjectType"), "Note") && row >= 0 && row < LAST_ROW && column >= 0 &&
           column < LAST_COLUMN;
}

/* The anchor is the left column and top row, then the right and bottom ones, each with an offset. */
static void move_shape(Context *ctx, XmlNode *data, int64_t rows, int64_t columns) {
    BUFFER(text, ctx);
    Slice rest = slice_of(xml_text(xml_child(data, "xv:Anchor"))), word;
    for (int index = 0; index < ANCHOR_NUMBERS && slice_split(&word, &rest, ','); index++) {
        const int64_t moves[] = {columns, 0, rows, 0};
        int64_t number;
        if (!integer_parse(&number, slice_trim(word)))
            number = 0;
        buffer_add(&text, index ? ", " : "");
        buffer_add_unsigned(&text, (uint64_t)MAX(MIN(MAX(number, 0), LAST_ROW) + moves[index % 4], 0));
    }
    xml_rewrite_text(ctx, xml_child(data, "xv:Anchor"), buffer_text(&text));
}

static void set_line(Context *ctx, XmlNode *node, uint32_t line) {
    BUFFER(text, ctx);
    buffer_add_unsigned(&text, line - 1);
    xml_rewrite_text(ctx, node, buffer_text(&text));
}

static void shift_shape(const Shift *shift, XmlNode *data) {
    Context *ctx = shift->sheet->book->ctx;
    Address old;
    bool is_note = vml_note_address(&old, data);
    if (!is_note) {
        const char *anchor = xml_text(xml_child(data, "xv:Anchor")), *row = strchr(anchor, ',');
        row = row ? strchr(row + 1, ',') : NULL;
        old = (Address){(uint32_t)strtoul(row ? row + 1 : "", NULL, 10) + 1, (uint32_t)strtoul(anchor, NULL, 10) + 1};
    }
    Range place = range_of(old);
    if (!is_note && (shift->kind > SHIFT_DELETE || !range_covers(WHOLE_SHEET, place)))
        return;
    bool survives = shift_place(shift, &place);
    if (!survives && is_note) {
        xml_remove(data->parent);
        return;
    }
    if (!survives) /* A control lands where the lines after its own do. */
        place = range_of(shift_landing(shift, old));
    if (!address_equal(place.first, old)) {
        move_shape(ctx, data, (int64_t)place.first.row - old.row, (int64_t)place.first.column - old.column);
        set_line(ctx, xml_child(data, "xv:Row"), place.first.row);
        set_line(ctx, xml_child(data, "xv:Column"), place.first.column);
    }
}

int vml_update(Sheet *sheet, XmlNode *shapes, const Shift *shift, Range cleared) {
    Address address;
    EACH_NAMED (shape, shapes, "v:shape") {
        XmlNode *data = xml_child(shape, "xv:ClientData");
        if (shift && data)
            shift_shape(shift, data);
        else if (vml_note_address(&address, data) && range_contains(cleared, address))
            xml_remove(shape);
    }
    if (!shapes || xml_find(shapes, "xv:ClientData") || xml_find(shapes, "v:shape"))
        return 0;
    Relationship *link;
    TRY(part_relationship(&link, sheet->part, xml_get(xml_child(sheet->grid->frame, "x:legacyDrawing"), "r:id")));
    part_unlink(sheet->part, link);
    xml_remove_children(sheet->grid->frame, "x:legacyDrawing");
    return 0;
}

int vml_add_note_box(Sheet *sheet, NoteBoxes *boxes, Address at, size_t length) {
    enum { CHARACTERS_IN_ROW = 28, LEAST_ROWS = 3, MOST_ROWS = 30, COLUMNS = 3 };
    Context *ctx = sheet->book->ctx;
    XmlNode *root, *model = xml_copy(ctx, boxes->model), *shape = xml_child(model, "v:shape");
    TRY(vml_of_sheet(&root, sheet));
    if (!root && xml_child(sheet->grid->frame, "x:legacyDrawing"))
        return FAIL(ctx, QUIRE_CORRUPT, "Open and save the file in Excel to repair it.",
                    "the legacy drawing of \"%s\" cannot be read", sheet->name);
    if (!root) {
        Part *part;
        Relationship *link;
        int64_t block;
        TRY(free_block(&block, sheet->book));
        xml_set_integer(ctx, xml_find(model, "o:idmap"), "data", block);
        boxes->last_shape = block * SHAPES_IN_BLOCK;
        TRY(workbook_add_part(&part, &link, sheet->part, "vmlDrawing", "drawings/vmlDrawing#.vml",
                              "application/vnd.openxmlformats-officedocument.vmlDrawing", model));
        xml_place(sheet->grid->frame, xml_build(ctx, NULL, "<x:legacyDrawing r:id=\"%s\"/>", link->id));
    } else {
        if (!xml_child_with(root, "v:shapetype", "id", "_x0000_t202"))
            xml_append(root, xml_child(model, "v:shapetype"));
        xml_append(root, shape);
    }
    uint32_t top = MAX(at.row, 2) - 2, rows = (uint32_t)MIN(LEAST_ROWS + length / CHARACTERS_IN_ROW, MOST_ROWS);
    xml_set(ctx, shape, "id", text_format(ctx, "_x0000_s%" PRId64, ++boxes->last_shape));
    xml_set_text(ctx, xml_find(shape, "xv:Anchor"),
                 text_format(ctx, "%u, 15, %u, 10, %u, 15, %u, 4", at.column, top, at.column + COLUMNS, top + rows));
    xml_set_text(ctx, xml_find(shape, "xv:Row"), text_format(ctx, "%u", at.row - 1));
    xml_set_text(ctx, xml_find(shape, "xv:Column"), text_format(ctx, "%u", at.column - 1));
    return 0;
}

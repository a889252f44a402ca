/* Comments, and the shapes in the legacy drawing that show them. */
#include "base/number.h"
#include "xlsx/escapes.h"
#include "xlsx/objects/objects.h"
#include "xlsx/range_set.h"
#include "xlsx/structure/shift.h"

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
    context_warn(ctx, "unreadable_part", "%s cannot be read, so its comment boxes and controls stay as they are.",
                 part->name);
    *root = NULL;
    return 0;
}

static int open_shapes(XmlNode **root, Sheet *sheet) {
    Part *part;
    TRY(part_target(&part, sheet->part, xml_get(xml_child(sheet->grid->frame, "x:legacyDrawing"), "r:id")));
    return vml_open(root, part);
}

static int64_t shape_number(const XmlNode *shape) {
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
                *block = MAX(*block, shape_number(shape) / SHAPES_IN_BLOCK + 1);
        }
    }
    return 0;
}

int vml_renumber(Sheet *sheet) {
    Context *ctx = sheet->book->ctx;
    XmlNode *root = NULL;
    int64_t block;
    TRY(sheet->grid ? open_shapes(&root, sheet) : 0);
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

static bool note_address(Address *out, const XmlNode *data) {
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
        int64_t number = MIN(integer_or(slice_copy(ctx, slice_trim(word)), 0), LAST_ROW);
        buffer_format(&text, "%s%" PRId64, index ? ", " : "",
                      MAX(number + (index % 2   ? 0
                                    : index % 4 ? rows
                                                : columns),
                          0));
    }
    xml_set_text(ctx, xml_child(data, "xv:Anchor"), buffer_text(&text));
}

static void shift_shape(const Shift *shift, XmlNode *data) {
    Context *ctx = shift->sheet->book->ctx;
    Address old;
    bool is_note = note_address(&old, data);
    if (!is_note) {
        const char *anchor = xml_text(xml_child(data, "xv:Anchor")), *row = strchr(anchor, ',');
        row = row ? strchr(row + 1, ',') : NULL;
        old = (Address){(uint32_t)strtoul(row ? row + 1 : "", NULL, 10) + 1, (uint32_t)strtoul(anchor, NULL, 10) + 1};
    }
    Range place = range_of(old);
    if (!is_note && (shift->kind > SHIFT_DELETE || !range_covers(WHOLE_SHEET, place)))
        return;
    if (!shift_place(shift, &place)) {
        xml_remove(is_note ? data->parent : NULL);
    } else if (!address_equal(place.first, old)) {
        move_shape(ctx, data, (int64_t)place.first.row - old.row, (int64_t)place.first.column - old.column);
        xml_set_text(ctx, xml_child(data, "xv:Row"), text_format(ctx, "%u", place.first.row - 1));
        xml_set_text(ctx, xml_child(data, "xv:Column"), text_format(ctx, "%u", place.first.column - 1));
    }
}

/* With a shift the comments move. Without one, those in `cleared` go. */
static int update_comments(Sheet *sheet, const Shift *shift, Range cleared) {
    Context *ctx = sheet->book->ctx;
    XmlNode *notes, *threads, *shapes;
    Address address;
    TRY(part_related_xml(&notes, sheet->part, "comments"));
    TRY(part_related_xml(&threads, sheet->part, "threadedComment"));
    TRY(open_shapes(&shapes, sheet));
    XmlNode *lists[] = {xml_child(notes, "x:commentList"), threads};
    for (size_t index = 0; index < COUNT(lists); index++) {
        EACH_CHILD (comment, lists[index]) {
            if (!address_parse(&address, slice_of(xml_get(comment, "ref"))))
                continue;
            Range place = range_of(address);
            if (shift ? !shift_place(shift, &place) : range_contains(cleared, address))
                xml_remove(comment);
            else if (!address_equal(place.first, address))
                xml_set(ctx, comment, "ref", range_text(ctx, place));
        }
        if (lists[index] && !xml_child(lists[index], NULL))
            TRY(part_unlink_kind(sheet->part, index ? "threadedComment" : "comments"));
    }
    EACH_NAMED (shape, shapes, "v:shape") {
        XmlNode *data = xml_child(shape, "xv:ClientData");
        if (shift && data)
            shift_shape(shift, data);
        else if (note_address(&address, data) && range_contains(cleared, address))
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

int comments_shift(const Shift *shift) {
    return update_comments(shift->sheet, shift, (Range){0});
}

int comments_clear(Sheet *sheet, Range range) {
    return update_comments(sheet, NULL, range);
}

/* What adding one comment after another needs to know of those that are there. */
typedef struct Notes {
    RangeSet cells;
    int64_t last_shape;
    XmlNode *model;
} Notes;

static int survey_notes(Notes **out, Sheet *sheet) {
    Context *ctx = sheet->book->ctx;
    XmlNode *notes, *threads, *shapes;
    Address at;
    NEED(*out = NEW(ctx, Notes));
    (*out)->model = xml_resource(ctx, "xlsx/objects/note.xml");
    TRY(part_related_xml(&notes, sheet->part, "comments"));
    TRY(part_related_xml(&threads, sheet->part, "threadedComment"));
    TRY(open_shapes(&shapes, sheet));
    XmlNode *lists[] = {xml_child(notes, "x:commentList"), threads};
    for (size_t index = 0; index < COUNT(lists); index++)
        EACH_CHILD (comment, lists[index])
            if (address_parse(&at, slice_of(xml_get(comment, "ref"))))
                TRY(range_set_add(&(*out)->cells, ctx, range_of(at)));
    EACH_NAMED (shape, shapes, "v:shape") {
        (*out)->last_shape = MAX((*out)->last_shape, shape_number(shape));
        if (note_address(&at, xml_child(shape, "xv:ClientData")))
            TRY(range_set_add(&(*out)->cells, ctx, range_of(at)));
    }
    return 0;
}

static int add_shape(Sheet *sheet, Notes *notes, Address at, size_t length) {
    enum { CHARACTERS_IN_ROW = 28, LEAST_ROWS = 3, MOST_ROWS = 30, COLUMNS = 3 };
    Context *ctx = sheet->book->ctx;
    XmlNode *root, *model = xml_copy(ctx, notes->model), *shape = xml_child(model, "v:shape");
    TRY(open_shapes(&root, sheet));
    if (!root && xml_child(sheet->grid->frame, "x:legacyDrawing"))
        return FAIL(ctx, QUIRE_CORRUPT, "Open and save the file in Excel to repair it.",
                    "the legacy drawing of \"%s\" cannot be read", sheet->name);
    if (!root) {
        Part *part;
        Relationship *link;
        int64_t block;
        TRY(free_block(&block, sheet->book));
        xml_set_integer(ctx, xml_find(model, "o:idmap"), "data", block);
        notes->last_shape = block * SHAPES_IN_BLOCK;
        TRY(workbook_add_part(&part, &link, sheet->part, "vmlDrawing", "drawings/vmlDrawing#.vml",
                              "application/vnd.openxmlformats-officedocument.vmlDrawing", model));
        xml_place(sheet->grid->frame, xml_build(ctx, NULL, "<x:legacyDrawing r:id=\"%s\"/>", link->id),
                  worksheet_order);
    } else {
        if (!xml_child_with(root, "v:shapetype", "id", "_x0000_t202"))
            xml_append(root, xml_child(model, "v:shapetype"));
        xml_append(root, shape);
    }
    uint32_t top = MAX(at.row, 2) - 2, rows = (uint32_t)MIN(LEAST_ROWS + length / CHARACTERS_IN_ROW, MOST_ROWS);
    xml_set(ctx, shape, "id", text_format(ctx, "_x0000_s%" PRId64, ++notes->last_shape));
    xml_set_text(ctx, xml_find(shape, "xv:Anchor"),
                 text_format(ctx, "%u, 15, %u, 10, %u, 15, %u, 4", at.column, top, at.column + COLUMNS, top + rows));
    xml_set_text(ctx, xml_find(shape, "xv:Row"), text_format(ctx, "%u", at.row - 1));
    xml_set_text(ctx, xml_find(shape, "xv:Column"), text_format(ctx, "%u", at.column - 1));
    return 0;
}

static int add_comment(Sheet *sheet, Notes *notes, Address at, const char *author, XmlNode *text) {
    Context *ctx = sheet->book->ctx;
    XmlNode *root;
    Part *part;
    TRY(range_set_overlaps(&notes->cells, range_of(at)) ? comments_clear(sheet, range_of(at)) : 0);
    TRY(range_set_add(&notes->cells, ctx, range_of(at)));
    TRY(part_related(&part, sheet->part, "comments"));
    if (!part)
        TRY(workbook_add_part(&part, NULL, sheet->part, "comments", "comments#.xml", "comments",
                              xml_build(ctx, NULL, "<x:comments><x:authors/><x:commentList/></x:comments>")));
    TRY(part_xml(&root, part));
    XmlNode *authors = xml_child(root, "x:authors"), *known = xml_child(authors, NULL);
    unsigned id = 0;
    for (; known && !text_equal(xml_text(known), author); known = xml_next(known, NULL))
        id++;
    if (!known)
        xml_build(ctx, authors, "<x:author>%s</x:author>", author);
    xml_append(xml_build(ctx, xml_child(root, "x:commentList"), "<x:comment ref=\"%s\" authorId=\"%u\"/>",
                         address_text(ctx, at), id),
               text);
    return add_shape(sheet, notes, at, rich_text_stored(ctx, text).size);
}

int comments_copy(Sheet *from, Range range, Sheet *to, Address corner) {
    Context *ctx = to->book->ctx;
    XmlNode *root;
    Address at;
    TRY(part_related_xml(&root, from->part, "comments"));
    root = xml_copy(ctx, root);
    Notes *notes = NULL;
    EACH_CHILD (comment, xml_child(root, "x:commentList")) {
        if (!address_parse(&at, slice_of(xml_get(comment, "ref"))) || !range_contains(range, at))
            continue;
        const XmlNode *author = xml_at(root, "x:authors/x:author");
        for (int64_t index = xml_integer(comment, "authorId", 0); author && index > 0; index--)
            author = xml_next(author, NULL);
        at = (Address){at.row - range.first.row + corner.row, at.column - range.first.column + corner.column};
        TRY(notes ? 0 : survey_notes(&notes, to));
        TRY(add_comment(to, notes, at, text_starts(xml_text(author), "tc=") ? "" : xml_text(author),
                        xml_child(comment, "x:text")));
    }
    return 0;
}

int xlsx_add_comment(Step *step) {
    Context *ctx = step->ctx;
    Range range;
    TRY(step_range(&range, step, "cell"));
    XmlNode *text = xml_new(ctx, "x:text");
    xml_set_spaced_text(ctx, xml_add(ctx, text, "x:t"),
                        slice_copy(ctx, escapes_encode(ctx, slice_of(json_string(step->op, "text", "")))));
    step_report(step, range_of(range.first));
    Notes *notes = map_get(&step->sheet->claims, "comments");
    TRY(notes ? 0 : survey_notes(&notes, step->sheet));
    TRY(map_put(ctx, &step->sheet->claims, "comments", notes));
    return add_comment(step->sheet, notes, range.first,
                       json_string(step->op, "author", json_string(step->edit->arguments, "author", "quire")), text);
}

/* Adding, moving, copying and clearing comments. */
#include "opc/graft.h"
#include "text/xstring.h"
#include "xlsx/escapes.h"
#include "xlsx/objects/objects.h"
#include "xlsx/objects/vml.h"
#include "xlsx/range_set.h"
#include "xlsx/structure/places.h"

/* With a shift the comments move. Without one, those in `cleared` go. */
static int update_comments(Sheet *sheet, const Shift *shift, Range cleared) {
    Context *ctx = sheet->book->ctx;
    SCRATCH(scratch, ctx);
    XmlNode *notes, *threads, *shapes;
    Address address;
    TRY(part_related_xml(&notes, sheet->part, "comments"));
    TRY(part_related_xml(&threads, sheet->part, "threadedComment"));
    TRY(vml_of_sheet(&shapes, sheet));
    XmlNode *lists[] = {xml_child(notes, "x:commentList"), threads};
    for (size_t index = 0; index < COUNT(lists); index++) {
        EACH_CHILD (comment, lists[index]) {
            if (!address_parse(&address, slice_of(xml_get(comment, "ref"))))
                continue;
            Range place = range_of(address);
            if (shift ? !shift_place(shift, &place) : range_contains(cleared, address))
                xml_remove(comment);
            else if (!address_equal(place.first, address))
                xml_rewrite(ctx, comment, "ref", range_text(&scratch, place));
        }
        if (lists[index] && !xml_child(lists[index], NULL))
            TRY(part_unlink_kind(sheet->part, index ? "threadedComment" : "comments"));
    }
    return vml_update(sheet, shapes, shift, cleared);
}

int comments_shift(const Shift *shift) {
    return update_comments(shift->sheet, shift, (Range){0});
}

int comments_clear(Sheet *sheet, Range range) {
    return update_comments(sheet, NULL, range);
}

int comments_find(Address *out, Sheet *sheet, Range range) {
    XmlNode *notes, *threads;
    TRY(part_related_xml(&notes, sheet->part, "comments"));
    TRY(part_related_xml(&threads, sheet->part, "threadedComment"));
    XmlNode *lists[] = {xml_child(notes, "x:commentList"), threads};
    for (size_t index = 0; index < COUNT(lists); index++)
        EACH_CHILD (comment, lists[index])
            if (address_parse(out, slice_of(xml_get(comment, "ref"))) && range_contains(range, *out))
                return 0;
    *out = (Address){0};
    return 0;
}

/* What adding one comment after another needs to know of those that are there. */
typedef struct Notes {
    Context *memory;
    RangeSet cells;
    NoteBoxes boxes;
} Notes;

static int survey_notes(Notes **out, Context *ctx, Sheet *sheet) {
    XmlNode *notes, *threads, *shapes;
    Address at;
    NEED(*out = NEW(ctx, Notes));
    (*out)->memory = ctx;
    (*out)->boxes.model = xml_resource(sheet->book->ctx, "xlsx/objects/note.xml");
    TRY(part_related_xml(&notes, sheet->part, "comments"));
    TRY(part_related_xml(&threads, sheet->part, "threadedComment"));
    TRY(vml_of_sheet(&shapes, sheet));
    XmlNode *lists[] = {xml_child(notes, "x:commentList"), threads};
    for (size_t index = 0; index < COUNT(lists); index++)
        EACH_CHILD (comment, lists[index])
            if (address_parse(&at, slice_of(xml_get(comment, "ref"))))
                TRY(range_set_add(&(*out)->cells, ctx, range_of(at)));
    EACH_NAMED (shape, shapes, "v:shape") {
        (*out)->boxes.last_shape = MAX((*out)->boxes.last_shape, vml_shape_number(shape));
        if (vml_note_address(&at, xml_child(shape, "xv:ClientData")))
            TRY(range_set_add(&(*out)->cells, ctx, range_of(at)));
    }
    return 0;
}

static int add_comment(Sheet *sheet, Notes *notes, Address at, const char *author, XmlNode *text) {
    Context *ctx = sheet->book->ctx;
    XmlNode *root;
    Part *part;
    TRY(range_set_overlaps(&notes->cells, range_of(at)) ? comments_clear(sheet, range_of(at)) : 0);
    TRY(range_set_add(&notes->cells, notes->memory, range_of(at)));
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
    XmlNode *note = xml_build(ctx, xml_child(root, "x:commentList"), "<x:comment ref=\"%s\" authorId=\"%u\"/>",
                              address_text(ctx, at), id);
    xml_append(note, text);
    if (text_starts(author, "tc={")) { /* It stands for that thread. */
        xml_allow_extension(ctx, root, "xr", "http://schemas.microsoft.com/office/spreadsheetml/2014/revision");
        xml_set(ctx, note, "xr:uid", author + strlen("tc="));
    }
    return vml_add_note_box(sheet, &notes->boxes, at, rich_text_stored(ctx, text).size);
}

/* All are taken before any is put, since the two ranges may overlap. */
int comments_copy(Sheet *from, Range range, Sheet *to, Address corner) {
    typedef struct Copied {
        Address at;
        const char *author;
        XmlNode *text;
    } Copied;
    SCRATCH(scratch, to->book->ctx);
    LIST(Copied) copies = {0};
    XmlNode *root;
    Notes *notes;
    Address at;
    Threads threads;
    TRY(threads_take(&threads, from, range, to, corner));
    TRY(part_related_xml(&root, from->part, "comments"));
    EACH_CHILD (comment, xml_child(root, "x:commentList")) {
        if (!address_parse(&at, slice_of(xml_get(comment, "ref"))) || !range_contains(range, at))
            continue;
        const XmlNode *author = xml_at(root, "x:authors/x:author");
        for (int64_t index = xml_integer(comment, "authorId", 0); author && index > 0; index--)
            author = xml_next(author, NULL);
        Copied copy = {{at.row - range.first.row + corner.row, at.column - range.first.column + corner.column},
                       text_starts(xml_text(author), "tc=") ? "" : xml_text(author),
                       xml_copy(to->book->ctx, xml_child(comment, "x:text"))};
        const char *thread = map_get(&threads.ids, address_text(&scratch, copy.at));
        if (thread)
            copy.author = text_format(to->book->ctx, "tc=%s", thread);
        TRY(LIST_ADD(&scratch, &copies, copy));
    }
    if (!copies.count)
        return threads_put(&threads, to);
    TRY(survey_notes(&notes, &scratch, to));
    EACH (copy, &copies)
        TRY(add_comment(to, notes, copy->at, copy->author, copy->text));
    return threads_put(&threads, to);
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
    Context *memory = sheet_claim_memory(step->sheet);
    NEED(memory);
    if (!notes)
        TRY(survey_notes(&notes, memory, step->sheet));
    TRY(map_put(memory, &step->sheet->claims, "comments", notes));
    return add_comment(
        step->sheet, notes, range.first,
        xstring_stored(ctx, json_string(step->op, "author", json_string(step->edit->arguments, "author", "quire"))),
        text);
}

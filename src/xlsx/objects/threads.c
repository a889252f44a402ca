/* The threaded comments of a copied sheet or range. A thread is tied to its note and its replies by an id that is
 * unique in the workbook, and names its author in the workbook's list of persons. */
#include "xlsx/objects/objects.h"

#include <zlib.h>

/* The same for the same id and salt, so that all that names it still agrees. Only its first group changes. */
static const char *salted_id(Context *ctx, const char *salt, const char *id) {
    const char *rest = id ? strchr(id, '-') : NULL, *seed = text_format(ctx, "%s%s", salt, text_or(id, ""));
    return rest ? text_format(ctx, "{%08lX%s", crc32_z(0, (const Bytef *)seed, strlen(seed)), rest) : id;
}

static const char *own_id(const Sheet *copy, const char *id) {
    return salted_id(copy->book->ctx, copy->part->name, id);
}

static int open_persons(XmlNode **out, Workbook *book, const XmlNode *model) {
    Context *ctx = book->ctx;
    Part *part;
    TRY(part_related_xml(out, book->package->main, "person"));
    if (*out)
        return 0;
    NEED(*out = xml_copy(ctx, model));
    xml_remove_children(*out, NULL);
    TRY(package_add_xml(&part, NULL, book->package->main,
                        "http://schemas.microsoft.com/office/2017/10/relationships/person", "xl/persons/person.xml",
                        "application/vnd.ms-excel.person+xml", *out));
    return part_xml(out, part);
}

static int carry_persons(Workbook *book, Workbook *origin, const Map *named) {
    XmlNode *theirs, *ours;
    Map known = {0};
    TRY(part_related_xml(&theirs, origin->package->main, "person"));
    if (!theirs)
        return 0;
    TRY(open_persons(&ours, book, theirs));
    EACH_CHILD (person, ours)
        TRY(map_put(book->ctx, &known, text_or(xml_get(person, "id"), ""), person));
    EACH_CHILD (person, theirs)
        if (map_get(named, xml_get(person, "id")) && !map_get(&known, xml_get(person, "id")))
            xml_prepend(ours, xml_copy(book->ctx, person));
    return 0;
}

int threads_adopt(Sheet *copy, Workbook *origin) {
    Context *ctx = copy->book->ctx;
    XmlNode *threads, *notes;
    Map named = {0};
    TRY(part_related_xml(&threads, copy->part, "threadedComment"));
    if (!threads)
        return 0;
    EACH_BELOW (node, threads, NULL) {
        const char *person = text_or(xml_get(node, "personId"), xml_get(node, "mentionpersonId"));
        xml_set(ctx, node, "id", own_id(copy, xml_get(node, "id")));
        xml_set(ctx, node, "parentId", own_id(copy, xml_get(node, "parentId")));
        if (person)
            TRY(map_put(ctx, &named, person, node));
    }
    TRY(part_related_xml(&notes, copy->part, "comments"));
    EACH_CHILD (author, xml_child(notes, "x:authors"))
        if (text_starts(xml_text(author), "tc="))
            xml_set_text(ctx, author, text_format(ctx, "tc=%s", own_id(copy, xml_text(author) + strlen("tc="))));
    EACH_CHILD (note, xml_child(notes, "x:commentList"))
        xml_set(ctx, note, "xr:uid", own_id(copy, xml_get(note, "xr:uid")));
    return origin == copy->book ? 0 : carry_persons(copy->book, origin, &named);
}

int threads_take(Threads *out, Sheet *from, Range range, Sheet *to, Address corner) {
    Context *ctx = to->book->ctx;
    XmlNode *threads, *there;
    Address at;
    uLong known = 0;
    *out = (Threads){0};
    TRY(part_related_xml(&threads, from->part, "threadedComment"));
    TRY(part_related_xml(&there, to->part, "threadedComment"));
    /* An earlier copy to the same place may have been moved since. */
    EACH_CHILD (comment, there)
        known =
            crc32_z(known, (const Bytef *)text_or(xml_get(comment, "id"), ""), slice_of(xml_get(comment, "id")).size);
    const char *salt = text_format(ctx, "%s %lx", to->part->name, known);
    EACH_CHILD (comment, threads) {
        if (!address_parse(&at, slice_of(xml_get(comment, "ref"))) || !range_contains(range, at))
            continue;
        if (!out->root) {
            NEED(out->root = xml_copy(ctx, threads));
            xml_remove_children(out->root, NULL);
        }
        XmlNode *copy = xml_append(out->root, xml_copy(ctx, comment));
        const char *place = address_text(ctx, (Address){at.row - range.first.row + corner.row,
                                                        at.column - range.first.column + corner.column}),
                   *id = salted_id(ctx, salt, xml_get(comment, "id"));
        xml_set(ctx, copy, "ref", place);
        xml_set(ctx, copy, "id", id);
        xml_set(ctx, copy, "parentId", salted_id(ctx, salt, xml_get(comment, "parentId")));
        if (id && !xml_get(comment, "parentId"))
            TRY(map_put(ctx, &out->ids, place, id));
    }
    return context_check(ctx);
}

int threads_put(const Threads *threads, Sheet *to) {
    XmlNode *root;
    Part *part;
    if (!threads->root)
        return 0;
    TRY(part_related_xml(&root, to->part, "threadedComment"));
    if (!root)
        return package_add_xml(
            &part, NULL, to->part, "http://schemas.microsoft.com/office/2017/10/relationships/threadedComment",
            "xl/threadedComments/threadedComment#.xml", "application/vnd.ms-excel.threadedcomments+xml", threads->root);
    XmlNode *extensions = xml_child(root, "xtc:extLst");
    EACH_CHILD (comment, threads->root) {
        XmlNode *copy = xml_copy(to->book->ctx, comment);
        if (extensions)
            xml_insert_before(extensions, copy);
        else
            xml_append(root, copy);
    }
    return 0;
}

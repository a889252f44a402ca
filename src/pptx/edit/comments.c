/* Comments on slides. */
#include "pptx/edit/edit.h"

#include <time.h>

static int ensure_part(XmlNode **root, Part *owner, const char *kind, const char *name, const char *type,
                       const char *element) {
    Part *part;
    TRY(part_related(&part, owner, kind));
    if (!part)
        TRY(package_add_xml(&part, NULL, owner, kind, name, type, xml_new(owner->package->ctx, element)));
    return part_xml(root, part);
}

static int find_author(XmlNode **out, Edit *edit, const char *name) {
    XmlNode *authors;
    TRY(ensure_part(&authors, edit->package->main, "commentAuthors", "ppt/commentAuthors.xml",
                    DECK_TYPE("commentAuthors"), "p:cmAuthorLst"));
    *out = xml_child_with(authors, "p:cmAuthor", "name", name);
    int64_t id = MIN(xml_greatest(authors, "p:cmAuthor", "id", -1), INT32_MAX) + 1;
    if (!*out)
        *out = xml_build(edit->ctx, authors, "<p:cmAuthor id='%ld' name=\"%s\" initials='' lastIdx='0' clrIdx='%ld'/>",
                         id, name, id);
    return 0;
}

/* Comments of the newer kind have their own list of authors, and a slide has only one kind. */
static int add_threaded(Page *page, XmlNode *list, const char *name, const char *time, const char *text) {
    Context *ctx = page->ctx;
    XmlNode *authors;
    TRY(part_related_xml(&authors, page->part->package->main, "authors"));
    if (!authors)
        return FAIL(ctx, QUIRE_CORRUPT, "Remove them with delete_comments first.",
                    "the comments of slide %zu have no list of authors", page->index + 1);
    const char *slide = text_or(xml_get(page->editor->deck->slides.items[page->index].entry, "id"), "");
    XmlNode *author = xml_child_with(authors, NULL, "name", name), *anchor;
    if (!author)
        author =
            xml_build(ctx, authors, "<p188:author id=\"%s\" name=\"%s\" initials='' userId=\"%s\" providerId='None'/>",
                      deck_guid(ctx, name), name, name);
    XmlNode *comment = xml_build(ctx, list,
                                 "<p188:cm id=\"%s\" authorId=\"%s\" "
                                 "created=\"%s\"><p188:txBody><a:bodyPr/></p188:txBody></p188:cm>",
                                 deck_guid(ctx, text_format(ctx, "%s %s %zu", slide, time, xml_count(list, NULL))),
                                 text_or(xml_get(author, "id"), ""), time);
    for (Slice rest = slice_of(*text ? text : " "), line; slice_split(&line, &rest, '\n');)
        xml_build(ctx, xml_child(comment, NULL), "<a:p><a:r><a:t>%s</a:t></a:r></a:p>", slice_copy(ctx, line));
    anchor = xml_build(
        ctx, NULL,
        "<pc:sldMkLst xmlns:pc='http://schemas.microsoft.com/office/powerpoint/2013/main/command'><pc:docMk/><pc:sldMk "
        "cId=\"%s\" sldId=\"%s\"/></pc:sldMkLst>",
        text_or(xml_get(xml_find(page->root, "p14:creationId"), "val"), "0"), slide);
    xml_prepend(comment, anchor);
    return 0;
}

/* A slide's first comment is of the kind that the deck uses. */
static int begin_threads(Page *page) {
    Context *ctx = page->ctx;
    Part *authors, *part;
    Relationship *link;
    TRY(part_related(&authors, page->part->package->main, "authors"));
    TRY(part_related(&part, page->part, "comments"));
    if (part || !authors)
        return 0;
    TRY(package_add_xml(&part, &link, page->part, "http://schemas.microsoft.com/office/2018/10/relationships/comments",
                        "ppt/comments/modernComment#.xml", "application/vnd.ms-powerpoint.comments+xml",
                        xml_new(ctx, "p188:cmLst")));
    xml_build(ctx, xml_ensure(ctx, page->root, "p:extLst"),
              "<p:ext uri='{6950BFC3-D8DA-4A85-94F7-54DA5524770B}'><p188:commentRel r:id=\"%s\"/></p:ext>", link->id);
    return 0;
}

int pptx_add_comment(Edit *edit, const Json *op, Json *change) {
    enum { EMU_PER_POSITION = EMU_PER_INCH / 576 };
    Context *ctx = edit->ctx;
    const char *name = json_string(op, "author", json_string(edit->arguments, "author", "quire")),
               *text = json_string(op, "text", "");
    Page page;
    XmlNode *author, *list, *shape = NULL;
    char stamp[32];
    struct tm parts;
    time_t now = time(NULL);
    strftime(stamp, sizeof stamp, "%Y-%m-%dT%H:%M:%S", gmtime_r(&now, &parts));
    TRY(page_of(&page, edit, op));
    if (json_get(op, "shape"))
        TRY(page_find_shape(&shape, &page, json_get(op, "shape")));
    json_add_count(ctx, change, "slide", page.index + 1);
    TRY(begin_threads(&page));
    TRY(ensure_part(&list, page.part, "comments", "ppt/comments/comment#.xml", DECK_TYPE("comments"), "p:cmLst"));
    if (!xml_is(list, "p:cmLst"))
        return add_threaded(&page, list, name, stamp, text);
    TRY(find_author(&author, edit, name));
    int64_t index = MIN(xml_integer(author, "lastIdx", 0), INT32_MAX) + 1;
    Box box = shape ? page_box_of(&page, shape) : (Box){0};
    xml_set_integer(ctx, author, "lastIdx", index);
    xml_build(ctx, list, "<p:cm authorId='%ld' dt=\"%s\" idx='%ld'><p:pos x='%ld' y='%ld'/><p:text>%s</p:text></p:cm>",
              xml_integer(author, "id", 0), stamp, index, box.x / EMU_PER_POSITION + 10, box.y / EMU_PER_POSITION + 10,
              text);
    return 0;
}

/* A comment is known by its author and that author's count, and a reply names its parent so. */
static int adopt_plain(Page *page, XmlNode *list, const XmlNode *their_authors) {
    Context *ctx = page->ctx;
    Map renumbered = {0};
    EACH_NAMED (comment, list, "p:cm") {
        const XmlNode *theirs = xml_child_with(their_authors, NULL, "id", xml_get(comment, "authorId"));
        XmlNode *author;
        TRY(find_author(&author, page->editor->edit, text_or(xml_get(theirs, "name"), "")));
        TRY(map_put(ctx, &renumbered,
                    text_format(ctx, "%" PRId64 " %" PRId64, xml_integer(comment, "authorId", 0),
                                xml_integer(comment, "idx", 0)),
                    comment));
        if (text_is_empty(xml_get(author, "initials")))
            xml_set(ctx, author, "initials", text_or(xml_get(theirs, "initials"), ""));
        xml_set_integer(ctx, author, "lastIdx", MIN(xml_integer(author, "lastIdx", 0), INT32_MAX) + 1);
        xml_set(ctx, comment, "authorId", xml_get(author, "id"));
        xml_set(ctx, comment, "idx", xml_get(author, "lastIdx"));
    }
    EACH_BELOW (node, list, NULL) {
        if (!text_equal(xml_local(node), "parentCm"))
            continue;
        const XmlNode *parent =
            map_get(&renumbered, text_format(ctx, "%" PRId64 " %" PRId64, xml_integer(node, "authorId", 0),
                                             xml_integer(node, "idx", 0)));
        xml_set(ctx, parent ? node : NULL, "authorId", xml_get(parent, "authorId"));
        xml_set(ctx, parent ? node : NULL, "idx", xml_get(parent, "idx"));
    }
    return 0;
}

static int adopt_threaded(Page *page, XmlNode *list, const XmlNode *their_authors) {
    Context *ctx = page->ctx;
    const char *slide = text_or(xml_get(page->editor->deck->slides.items[page->index].entry, "id"), "");
    Part *main = page->part->package->main, *part;
    XmlNode *authors;
    TRY(part_related(&part, main, "authors"));
    if (!part)
        TRY(package_add_xml(&part, NULL, main, "http://schemas.microsoft.com/office/2018/10/relationships/authors",
                            "ppt/authors.xml", "application/vnd.ms-powerpoint.authors+xml",
                            xml_new(ctx, "p188:authorLst")));
    TRY(part_xml(&authors, part));
    EACH_BELOW (node, list, NULL) {
        if (xml_is_any(node, "p188:cm p188:reply"))
            xml_set(ctx, node, "id",
                    deck_guid(ctx, text_format(ctx, "%s %s", slide, text_or(xml_get(node, "id"), ""))));
        if (text_equal(xml_local(node), "sldMk")) {
            xml_set(ctx, node, "sldId", slide);
            xml_set(ctx, node, "cId", "0");
        }
        for (const XmlAttribute *own = node->attributes; own; own = own->next)
            EACH_CHILD (author, text_in(own->name, "authorId assignedTo id") ? their_authors : NULL)
                if (text_in(xml_get(author, "id"), own->value) &&
                    !xml_child_with(authors, NULL, "id", xml_get(author, "id")))
                    xml_append(authors, xml_copy(ctx, author));
    }
    return 0;
}

int page_adopt_comments(Page *page, Package *source) {
    XmlNode *list, *authors;
    TRY(part_related_xml(&list, page->part, "comments"));
    if (!list)
        return 0;
    TRY(part_related_xml(&authors, source->main, xml_is(list, "p:cmLst") ? "commentAuthors" : "authors"));
    return xml_is(list, "p:cmLst") ? adopt_plain(page, list, authors) : adopt_threaded(page, list, authors);
}

int page_delete_comments(Page *page, const Json *op) {
    const char *name = json_string(op, "author", NULL);
    XmlNode *list, *authors;
    TRY(part_related_xml(&list, page->part, "comments"));
    if (!list)
        return 0;
    TRY(part_related_xml(&authors, page->part->package->main, xml_is(list, "p:cmLst") ? "commentAuthors" : "authors"));
    EACH_CHILD (comment, list)
        if (!name ||
            text_equal(name, xml_get(xml_child_with(authors, NULL, "id", xml_get(comment, "authorId")), "name")))
            xml_remove(comment);
    if (xml_child(list, NULL))
        return 0;
    xml_remove(xml_ancestor(xml_find(page->root, "p188:commentRel"), "p:ext"));
    return part_unlink_kind(page->part, "comments");
}

int pptx_delete_comments(Edit *edit, const Json *op, Json *change) {
    return pages_visit(edit, op, change, page_delete_comments);
}

/* A document's paragraphs, and the bookmarks by which they are found on its pages. */
#include "base/number.h"
#include "scene/scene.h"

/* A PDF spells any other character of a name in hexadecimal. */
#define BOOKMARK "quirePlace"

static bool shows_something(const Document *document, const XmlNode *paragraph) {
    EACH_BELOW (run, paragraph, "w:r") {
        if (xml_ancestor(run, "w:p") != paragraph || word_is_deleted(run) || word_is_hidden(document, run, paragraph))
            continue;
        EACH_NAMED (text, run, "w:t")
            if (slice_trim(slice_of(xml_text(text))).size)
                return true;
        if (xml_find(run, "wp:inline") || xml_child(run, "w:object"))
            return true;
    }
    return xml_child(paragraph, "m:oMath") || xml_child(paragraph, "m:oMathPara");
}

/* By the table's grid, less the usual margins. 0 unless the paragraph is all of a cell that shows. */
static double room_in_cell(const XmlNode *paragraph) {
    static const double MARGINS = 10.8, LEAST = 4;
    const XmlNode *cell = paragraph->parent, *row = xml_ancestor(cell, "w:tr"),
                  *merge = xml_at(cell, "w:tcPr/w:vMerge");
    if (!row || !xml_is(cell, "w:tc") || xml_child(cell, "w:p") != paragraph || xml_next(paragraph, "w:p") ||
        xml_child(cell, "w:tbl") || xml_child(cell, "w:sdt") || xml_at(paragraph, "w:pPr/w:numPr") ||
        xml_find(paragraph, "w:delText") || word_is_deleted(paragraph) ||
        (merge && !text_equal(xml_get(merge, "w:val"), "restart")))
        return 0;
    double start = xml_number(xml_at(row, "w:trPr/w:gridBefore"), "w:val", 0), width = 0, column = 0;
    for (const XmlNode *each = xml_find(row, "w:tc"); each && each != cell; each = xml_next(each, "w:tc"))
        start += xml_number(xml_at(each, "w:tcPr/w:gridSpan"), "w:val", 1);
    double end = start + xml_number(xml_at(cell, "w:tcPr/w:gridSpan"), "w:val", 1);
    EACH_NAMED (each, xml_child(xml_ancestor(row, "w:tbl"), "w:tblGrid"), "w:gridCol") {
        if (column >= start && column < end)
            width += xml_number(each, "w:w", 0) / 20;
        column++;
    }
    return MAX(width - MARGINS, LEAST);
}

static int name_rows(Map *rows, const Scene *scene) {
    EACH_BELOW (table, scene->document->body, "w:tbl") {
        size_t number = 0;
        EACH_BELOW (row, table, "w:tr")
            if (xml_ancestor(row, "w:tbl") == table)
                TRY(node_map_put(scene->ctx, rows, row,
                                 text_format(scene->ctx, "[%s] row %zu",
                                             text_or(document_block_id(scene->document, table), ""), ++number)));
    }
    return 0;
}

int scene_find_paragraphs(Scene *scene) {
    Map rows = {0};
    TRY(name_rows(&rows, scene));
    EACH_BELOW (node, scene->document->body, "w:p") {
        const char *id = document_block_id(scene->document, node);
        if (!id || xml_ancestor(node, "mc:Fallback"))
            continue;
        bool shows = shows_something(scene->document, node);
        double room = shows ? 0 : room_in_cell(node);
        if (shows || room > 0)
            TRY(LIST_ADD(scene->ctx, &scene->paragraphs,
                         (SceneParagraph){node, id, node_map_get(&rows, xml_ancestor(node, "w:tr")), room}));
    }
    return 0;
}

static XmlNode *new_bookmark(Context *ctx, size_t number, int64_t id) {
    XmlNode *holder = xml_new(ctx, "w:smartTag");
    xml_build(ctx, holder, "<w:bookmarkStart w:id=\"%ld\" w:name=\"" BOOKMARK "%zu\"/><w:bookmarkEnd w:id=\"%ld\"/>",
              id, number, id);
    return holder;
}

/* So that the bookmark of an empty paragraph lies at the left of its cell. */
static void align_left(Context *ctx, XmlNode *paragraph) {
    XmlNode *properties = xml_child(paragraph, "w:pPr");
    if (!properties)
        properties = xml_prepend(paragraph, xml_new(ctx, "w:pPr"));
    xml_remove_children(properties, "w:bidi w:ind w:jc");
    xml_place(properties, xml_build(ctx, NULL, "<w:bidi w:val=\"0\"/>"));
    xml_place(properties, xml_build(ctx, NULL, "<w:ind w:left=\"0\" w:firstLine=\"0\"/>"));
    xml_place(properties, xml_build(ctx, NULL, "<w:jc w:val=\"left\"/>"));
}

void scene_bookmark_paragraphs(Scene *copy) {
    enum { FIRST_ID = 1000000000 };
    size_t number = 0;
    EACH (paragraph, &copy->paragraphs) {
        if (paragraph->room > 0)
            align_left(copy->ctx, paragraph->node);
        XmlNode *properties = xml_child(paragraph->node, "w:pPr"),
                *start = new_bookmark(copy->ctx, number, FIRST_ID + (int64_t)number),
                *end = new_bookmark(copy->ctx, number + 1, FIRST_ID + (int64_t)number + 1);
        xml_unwrap(properties ? xml_insert_after(properties, start) : xml_prepend(paragraph->node, start));
        xml_unwrap(xml_append(paragraph->node, end));
        number += 2;
    }
}

bool scene_read_bookmark(size_t *paragraph, const Scene *scene, Slice name) {
    int64_t number;
    if (!slice_starts(name, BOOKMARK) || !integer_parse(&number, slice_from(name, strlen(BOOKMARK))) || number < 0)
        return false;
    *paragraph = (size_t)number / 2;
    return *paragraph < scene->paragraphs.count;
}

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
        if (id && !xml_ancestor(node, "mc:Fallback") && shows_something(scene->document, node))
            TRY(LIST_ADD(scene->ctx, &scene->paragraphs,
                         (SceneParagraph){node, id, node_map_get(&rows, xml_ancestor(node, "w:tr"))}));
    }
    return 0;
}

static XmlNode *new_bookmark(Context *ctx, size_t number, int64_t id) {
    XmlNode *holder = xml_new(ctx, "w:smartTag");
    xml_build(ctx, holder, "<w:bookmarkStart w:id=\"%ld\" w:name=\"" BOOKMARK "%zu\"/><w:bookmarkEnd w:id=\"%ld\"/>",
              id, number, id);
    return holder;
}

void scene_bookmark_paragraphs(Scene *copy) {
    enum { FIRST_ID = 1000000000 };
    size_t number = 0;
    EACH (paragraph, &copy->paragraphs) {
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

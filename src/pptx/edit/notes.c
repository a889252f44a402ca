/* Speaker notes. */
#include "pptx/edit/content.h"

int notes_master(Part **out, DeckEditor *editor) {
    Context *ctx = editor->ctx;
    Part *main = editor->deck->package->main, *theme;
    Relationship *link;
    TRY(part_related(out, main, "notesMaster"));
    if (*out)
        return 0;
    TRY(package_add_xml(out, &link, main, "notesMaster", "ppt/notesMasters/notesMaster#.xml", DECK_TYPE("notesMaster"),
                        xml_resource(ctx, "pptx/parts/notes_master.xml")));
    XmlNode *list = xml_ensure(ctx, editor->deck->root, "p:notesMasterIdLst");
    xml_remove_children(list, NULL);
    xml_build(ctx, list, "<p:notesMasterId r:id=\"%s\"/>", link->id);
    return package_add_xml(&theme, NULL, *out, "theme", "ppt/theme/theme#.xml",
                           "application/vnd.openxmlformats-officedocument.theme+xml",
                           xml_resource(ctx, "drawing/theme.xml"));
}

static int add_notes_part(Part **out, Page *page) {
    Part *master;
    Relationship *link;
    TRY(notes_master(&master, page->editor));
    TRY(package_add_xml(out, NULL, page->part, "notesSlide", "ppt/notesSlides/notesSlide#.xml", DECK_TYPE("notesSlide"),
                        xml_resource(page->ctx, "pptx/parts/notes.xml")));
    TRY(part_link(&link, *out, "notesMaster", master));
    return part_link(&link, *out, "slide", page->part);
}

/* The view spells struck and raised text in other characters. A line that comes back so is that paragraph again. */
static int recognise_lines(Paragraphs *paragraphs, Context *ctx, const XmlNode *body) {
    Map shown = {0};
    EACH_NAMED (node, text_body(body), "a:p") {
        PASSAGE(passage, ctx);
        BUFFER(line, ctx);
        TRY(passage_read(&passage, node, 0));
        if (!passage_has_meaning_in_marks(&passage))
            continue;
        passage_add_literal(&line, &passage);
        TRY(map_put(ctx, &shown, buffer_keep(&line, ctx), node));
    }
    EACH (paragraph, paragraphs)
        paragraph->same = map_get(&shown, paragraph->text);
    return 0;
}

/* The style of the notes master, or the deck's defaults if that names no direction. */
static int inherit_defaults(Page *notes) {
    XmlNode *master;
    TRY(part_related_xml(&master, notes->part, "notesMaster"));
    const XmlNode *style = xml_child(master, "p:notesStyle");
    notes->styling.defaults = xml_get(xml_child(style, "a:lvl1pPr"), "rtl")
                                  ? style
                                  : xml_child(notes->editor->deck->root, "p:defaultTextStyle");
    return 0;
}

int page_set_notes(Page *page, const char *text) {
    Page notes = {.ctx = page->ctx, .editor = page->editor, .index = page->index};
    Paragraphs paragraphs = {0};
    XmlNode *body = NULL;
    if (!*text)
        return part_unlink_kind(page->part, "notesSlide");
    TRY(part_related(&notes.part, page->part, "notesSlide"));
    if (!notes.part)
        TRY(add_notes_part(&notes.part, page));
    TRY(part_xml(&notes.root, notes.part));
    notes.tree = xml_at(notes.root, "p:cSld/p:spTree");
    if (!notes.tree)
        return FAIL(page->ctx, QUIRE_CORRUPT, "Remove them with \"notes\": \"\" first.",
                    "the notes of slide %zu are damaged", page->index + 1);
    TRY(inherit_defaults(&notes));
    TRY(twins_note(&notes));
    EACH_SHAPE (shape, notes.tree)
        body = !body && xml_is(shape, "p:sp") && text_equal(shape_placeholder_type(shape), "body") ? shape : body;
    if (!body) {
        body = xml_next(xml_find(xml_resource(page->ctx, "pptx/parts/notes.xml"), "p:sp"), "p:sp");
        xml_set_integer(page->ctx, shape_identity(body), "id", page_next_id(&notes));
        page_append(&notes, body);
    }
    TRY(paragraphs_from_lines(&paragraphs, page->ctx, text, NULL, true));
    TRY(recognise_lines(&paragraphs, page->ctx, body));
    return text_write(&notes, body, &paragraphs);
}

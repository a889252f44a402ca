/* office_check's findings for whoever is about to send a file: what is in it that they do not see. */
#include "docx/document.h"
#include "pptx/deck.h"
#include "privacy/chart_data.h"
#include "privacy/pivot_caches.h"
#include "privacy/scrub/scrub.h"
#include "text/imported.h"
#include "text/passage.h"
#include "xlsx/edit/unseen.h"
#include "xlsx/links/links.h"
#include "xlsx/xlsx.h"

#define SCRUB "scrub removes it, if the file is to be sent."

/* A new chart's workbook has a line of advice under its data, and a trimmed edge hides nothing. */
enum { USUAL_STRAY_CELLS = 1, LONGEST_QUOTE = 60, LONGEST_PATH = 200 };
static const double NOTABLE_CROP = 0.1;

static int check_embedded(Check *check, const char *where, const PartTree *chart) {
    SCRATCH(scratch, check->ctx);
    Part *data;
    Imported *nested = NULL;
    size_t cells = 0;
    TRY(chart_data_part(&data, chart));
    if (data)
        TRY(imported_open(&nested, &scratch, data));
    if (nested && nested->package && format_of_package(nested->package) == &xlsx_format)
        TRY(chart_data_beyond(&cells, NULL, chart->root, nested->package));
    if (cells > USUAL_STRAY_CELLS)
        check_report(check, SEVERITY_NOTE, "data_behind_chart", where, SCRUB,
                     "the chart's workbook has %zu cells that the chart does not show", cells);
    return 0;
}

/* The charts and pictures at or below a node. */
static int check_graphics(Check *check, const char *where, Part *part, const XmlNode *top) {
    EACH_BELOW (node, top, NULL) {
        SCRATCH(scratch, check->ctx);
        PartTree chart;
        if (picture_cropped_part(node) >= NOTABLE_CROP && !xml_ancestor(node, "mc:Fallback"))
            check_report(check, SEVERITY_NOTE, "cropped_picture", where, SCRUB,
                         "the cropped-off part of a picture is still there");
        if (!xml_is_any(node, "c:chart cx:chart"))
            continue;
        TRY(part_target(&chart.part, part, xml_get(node, "r:id")));
        TRY(part_peek_xml(&chart.root, &scratch, chart.part));
        if (chart.root)
            TRY(check_embedded(check, where, &chart));
    }
    return 0;
}

static int check_sheet(Check *check, Sheet *sheet) {
    SCRATCH(scratch, check->ctx);
    RangeList hidden = {0};
    XmlNode *notes;
    size_t cells = 0;
    if (!text_equal(sheet_state(sheet), "visible")) {
        check_report(check, SEVERITY_NOTE, "hidden_sheet", sheet->name, SCRUB, "the sheet is hidden%s",
                     text_equal(sheet_state(sheet), "veryHidden") ? ", and Excel does not list it" : "");
        return 0;
    }
    if (sheet->has_cells && !map_get(&check->plain_sheets, sheet->part->name))
        TRY(sheet_list_hidden(&hidden, &cells, &scratch, sheet));
    if (hidden.count)
        check_report(check, SEVERITY_NOTE, "hidden_cells",
                     place_text(&scratch, sheet->name, range_common(hidden.items[0], sheet->grid->used)), SCRUB,
                     "%zu cell(s) of the sheet are in hidden rows or columns", cells);
    TRY(part_related_xml(&notes, sheet->part, "comments"));
    if (xml_find(notes, "x:comment"))
        check_report(check, SEVERITY_NOTE, "comments", sheet->name, SCRUB, "%zu cell(s) have a comment",
                     xml_count(xml_child(notes, "x:commentList"), "x:comment"));
    return 0;
}

static int check_links(Check *check, Workbook *book) {
    BookLinks links;
    TRY(workbook_links(&links, check->ctx, book));
    EACH (link, &links) {
        size_t cells = 0;
        EACH_BELOW (value, link->book, "x:v")
            cells++;
        if (cells)
            check_report(check, SEVERITY_NOTE, "data_behind_link", link->own->part->name, SCRUB,
                         "the link keeps %zu cell(s) of %s", cells,
                         text_brief(check->ctx, link_address(check->ctx, link), LONGEST_PATH));
    }
    return 0;
}

static int check_workbook(Check *check) {
    Workbook *book;
    PartList caches;
    TRY(workbook_open(&book, check->package));
    EACH (sheet, &book->sheets)
        TRY(check_sheet(check, *sheet));
    TRY(workbook_list_pivot_caches(&caches, book));
    EACH (cache, &caches) {
        Part *rows;
        bool has_source;
        TRY(pivot_cache_has_source(&has_source, book, *cache));
        TRY(part_related(&rows, *cache, "pivotCacheRecords"));
        if (rows && !has_source)
            check_report(check, SEVERITY_NOTE, "data_behind_pivot_table", rows->name, SCRUB,
                         "a pivot table keeps the rows of a source that is not in the workbook");
    }
    return check_links(check, book);
}

static const char *block_of(Context *ctx, const Document *document, const Part *part, const XmlNode *node) {
    for (; node; node = node->parent)
        if (document_block_id(document, node))
            return text_format(ctx, "[%s]", document_block_id(document, node));
    return part->name;
}

static int check_paragraph(Check *check, Document *document, Part *part, const XmlNode *paragraph) {
    BUFFER(hidden, check->ctx);
    bool has_graphics = false;
    EACH_BELOW (run, paragraph, "w:r") {
        has_graphics |=
            xml_child(run, "w:drawing") || xml_child(run, "w:pict") || xml_child(run, "mc:AlternateContent");
        if (xml_child(run, "w:t") && (word_is_hidden(document, run, xml_ancestor(run, "w:p")) || word_is_covered(run)))
            buffer_add(&hidden, xml_text(xml_child(run, "w:t")));
    }
    EACH_BELOW (sign, paragraph, "m:t")
        if (word_is_hidden(document, sign->parent, xml_ancestor(sign, "w:p")))
            buffer_add(&hidden, xml_text(sign));
    if (!slice_trim(buffer_slice(&hidden)).size && !has_graphics)
        return 0;
    if (!document->ids_by_block.count)
        TRY(document_assign_ids(document));
    const char *where = block_of(check->ctx, document, part, paragraph);
    if (slice_trim(buffer_slice(&hidden)).size)
        check_report(check, SEVERITY_NOTE, "hidden_text", where, SCRUB, "\"%s\" is hidden",
                     text_brief(check->ctx, buffer_text(&hidden), LONGEST_QUOTE));
    return has_graphics ? check_graphics(check, where, part, paragraph) : 0;
}

static int check_document(Check *check) {
    Document *document;
    PartList stories;
    TRY(document_open(&document, check->package));
    TRY(document_stories(&stories, document));
    EACH (part, &stories) {
        XmlNode *root;
        TRY(part_xml(&root, *part));
        EACH_PARAGRAPH (paragraph, root)
            if (!xml_ancestor(paragraph, "w:p"))
                TRY(check_paragraph(check, document, *part, paragraph));
    }
    return 0;
}

static int check_remarks(Check *check, Context *scratch, const char *where, Part *slide) {
    Part *part;
    XmlNode *root;
    TRY(part_related(&part, slide, "notesSlide"));
    TRY(part_peek_xml(&root, scratch, part));
    EACH_BELOW (shape, root, "p:sp") {
        const char *text = text_equal(shape_placeholder_type(shape), "body") ? drawing_text(scratch, shape) : "";
        if (slice_trim(slice_of(text)).size)
            check_report(check, SEVERITY_NOTE, "notes", where, SCRUB, "it has notes: \"%s\"",
                         text_brief(scratch, text, LONGEST_QUOTE));
    }
    TRY(part_related(&part, slide, "comments"));
    TRY(part_peek_xml(&root, scratch, part));
    if (xml_child(root, NULL))
        check_report(check, SEVERITY_NOTE, "comments", where, SCRUB, "it has %zu comment(s)", xml_count(root, NULL));
    return 0;
}

static int check_slide(Check *check, const Deck *deck, size_t index) {
    SCRATCH(scratch, check->ctx);
    Part *part = deck->slides.items[index].part;
    const char *where = text_format(&scratch, "slide %zu", index + 1);
    XmlNode *root;
    Lineage lineage;
    TRY(part_peek_xml(&root, &scratch, part));
    TRY(slide_lineage(&lineage, part));
    if (!xml_boolean(root, "show", true))
        check_report(check, SEVERITY_NOTE, "hidden_slide", where, SCRUB, "the slide is hidden");
    EACH_BELOW (shape, xml_at(root, "p:cSld/p:spTree"), NULL) {
        if (!shape_is(shape))
            continue;
        const char *place = text_format(&scratch, "%s [%s]", where, text_or(xml_get(shape_identity(shape), "id"), ""));
        if (xml_boolean(shape_identity(shape), "hidden", false))
            check_report(check, SEVERITY_NOTE, "hidden_shape", place, SCRUB, "the shape is hidden");
        else if (!xml_is(shape->parent, "p:grpSp") && shape_is_unseen(shape, lineage, deck))
            check_report(check, SEVERITY_NOTE, "off_slide_content", place, SCRUB,
                         "it lies beside the slide, where no show has it");
        if (!xml_is(shape, "p:grpSp"))
            TRY(check_graphics(check, place, part, shape));
    }
    return check_remarks(check, &scratch, where, part);
}

static int check_deck(Check *check) {
    Deck *deck;
    TRY(deck_open(&deck, check->package));
    for (size_t index = 0; index < deck->slides.count; index++)
        if (deck->slides.items[index].part)
            TRY(check_slide(check, deck, index));
    return 0;
}

int privacy_check(Check *check) {
    const Format *format = format_of_package(check->package);
    int status = 0;
    if (format == &xlsx_format)
        status = check_workbook(check);
    else if (format)
        status = text_equal(format->name, "docx") ? check_document(check) : check_deck(check);
    /* Damage has been reported as such. */
    return status == QUIRE_CORRUPT || status == QUIRE_UNSUPPORTED_FORMAT ? 0 : status;
}

#include "docx/assemble/ranks.h"

#include "docx/compose/compose.h"
#include "docx/core/clauses.h"
#include "docx/line.h"

int ranks_note(Ranks *ranks, DocumentEditor *editor, const Numbering *numbering, XmlNode *story) {
    EACH_BELOW (paragraph, story, "w:p") {
        Rank rank = {paragraph, numbering_place(numbering, paragraph),
                     paragraph_heading_level(editor->document, paragraph)};
        ranks->numbers_headings |=
            rank.heading_level &&
            (place_is_numbered(rank.place) || typed_label(slice_of(line_text(editor->ctx, paragraph))).size);
        TRY(LIST_ADD(editor->ctx, &ranks->all, rank));
    }
    return 0;
}

static void keep_list(const Rank *rank, bool may_take_number, DocumentEditor *editor) {
    if (xml_at(rank->paragraph, "w:pPr/w:numPr/w:numId"))
        return;
    bool has_list =
        xml_integer(paragraph_property(editor->document, rank->paragraph, "w:pPr/w:numPr/w:numId"), "w:val", 0);
    if (place_is_numbered(rank->place) || (rank->place.definition && !has_list))
        list_set_number(editor->ctx, rank->paragraph, rank->place.list, rank->place.level);
    else if (!rank->place.definition && has_list && !may_take_number)
        list_set_number(editor->ctx, rank->paragraph, "0", 0);
}

void ranks_keep(const Ranks *ranks, DocumentEditor *editor) {
    enum { BODY_TEXT = 9 };
    Context *ctx = editor->ctx;
    EACH (rank, &ranks->all) {
        /* An empty line in a heading's style only makes room. */
        bool has_title = rank->heading_level && slice_trim(slice_of(line_text(ctx, rank->paragraph))).size;
        keep_list(rank, has_title && !ranks->numbers_headings, editor);
        if (paragraph_heading_level(editor->document, rank->paragraph) != rank->heading_level)
            xml_set_integer(ctx, property_ensure(ctx, properties_of(ctx, rank->paragraph), "w:outlineLvl"), "w:val",
                            rank->heading_level ? rank->heading_level - 1 : BODY_TEXT);
    }
}

/* scrub in a workbook. */
#include "format/scrub.h"

#include "text/authors.h"
#include "xlsx/edit/unseen.h"
#include "xlsx/objects/objects.h"
#include "xlsx/structure/sheets.h"

/* Hidden cells often feed the visible ones, so nothing goes that would break a formula. */
static int scrub_hidden(Step *step) {
    Workbook *book = step->book;
    size_t cells = 0;
    TRY(workbook_refuse_reaches_into_hidden(book, "set hidden to false"));
    for (size_t index = book->sheets.count; index-- > 0;) {
        Sheet *sheet = book->sheets.items[index];
        size_t broken = 0;
        if (text_equal(sheet_state(sheet), "visible"))
            continue;
        TRY(sheet_delete(&broken, sheet));
        scrub_report(step->ctx, step->change, "hidden_sheets", 1);
        if (broken)
            return INVALID(step, "Paste the values of what uses it and delete it first, or set hidden to false.",
                           "the hidden sheet \"%s\" is used by %zu references", sheet->name, broken);
    }
    TRY(workbook_clear_hidden_cells(&cells, book, "set hidden to false"));
    scrub_report(step->ctx, step->change, "hidden_cells", cells);
    return 0;
}

int xlsx_scrub(Step *step) {
    Workbook *book = step->book;
    Part *main = book->package->main;
    book->doubts_all_strings = true;
    TRY(scrub_wants(step->op, "hidden") ? scrub_hidden(step) : 0);
    EACH (sheet, &book->sheets) {
        XmlNode *notes = NULL;
        TRY((*sheet)->has_cells && scrub_wants(step->op, "comments")
                ? part_related_xml(&notes, (*sheet)->part, "comments")
                : 0);
        scrub_report(step->ctx, step->change, "comments", xml_count(xml_child(notes, "x:commentList"), NULL));
        TRY(notes ? sheet_grid(*sheet) : 0);
        TRY(notes ? comments_clear(*sheet, WHOLE_SHEET) : 0);
    }
    TRY(scrub_wants(step->op, "comments") ? scrub_related(step->change, main, "person", NULL) : 0);
    TRY(scrub_wants(step->op, "tracked_changes")
            ? scrub_related(step->change, main, "revisionHeaders usernames", "tracked_changes")
            : 0);
    if (!scrub_wants(step->op, "metadata"))
        return 0;
    Walk walk;
    TRY(authors_walk(&walk, step->ctx, step->op, step->change));
    TRY(walk_related(&walk, main, "person"));
    EACH (sheet, &book->sheets)
        TRY(walk_related(&walk, (*sheet)->part, "comments"));
    return scrub_metadata(step->edit, step->change);
}

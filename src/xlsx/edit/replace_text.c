/* replace_text and set_segments in a workbook. */
#include "format/properties.h"
#include "xlsx/edit/edit.h"
#include "xlsx/edit/follow.h"

int xlsx_replace_text(Step *step) {
    Walk walk;
    BookWalk job = {&walk, step->book, .unshares = json_get(step->op, "occurrence")};
    TRY(replacement_open(&job.replacement, step->ctx, step->op));
    TRY(replacement_walk(&walk, job.replacement));
    TRY(book_walk_sheets(&job));
    TRY(walk_properties(&walk, step->book->package));
    if (!job.unshares)
        TRY(workbook_follow_texts(&job, NULL, step->change));
    return replacement_report(job.replacement, step->change);
}

int xlsx_set_segments(Step *step) {
    Segments *segments;
    TRY(segments_open_editing(&segments, step->ctx, step->op));
    BookWalk job = {&segments->walk, step->book, .unshares = false};
    TRY(book_walk_sheets(&job));
    TRY(workbook_follow_texts(&job, segments, step->change));
    if (segments->language)
        TRY(property_set(step->book->package, "language", segments->language));
    return segments_end(segments, step->change);
}

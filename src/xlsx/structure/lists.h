/* Where the records lie in a list that is no Excel table: under its titles, above its totals and notes. */
#pragma once

#include "xlsx/edit/edit.h"

/* The rows of a list that total others. Each is 0 where there is none. */
typedef struct ListTotals {
    uint32_t foot;        /* The first that no record follows. */
    uint32_t inner;       /* The first that stands among the records or over them. */
    uint32_t last_record; /* The row before the body, if it has none. */
    uint32_t last_typed;  /* Records after this one have only formulas, which wait for their inputs. */
    bool has_label;       /* Some row has a word such as Total. */
    bool is_rigid;        /* The foot would not take in a new record: a figure is typed, or added cell by cell. */
} ListTotals;

/* `body` is the list less its header. */
int list_find_totals(ListTotals *out, Sheet *sheet, Range body);
/* The same for its end alone, which spares a long list the pass if that is plain. `inner` may be missed. */
int list_find_foot(ListTotals *out, Sheet *sheet, Range body);
/* Cuts the totals off a list with its header, and reports that. Fails for one among the records. */
int list_leave_totals_out(Step *step, Sheet *sheet, Range *range);
/* Cuts the titles above the header, and the notes or the summary under the records, off what a sheet holds. */
int list_drop_titles_and_notes(Range *list, Sheet *sheet);
/* Moves a list's top down to the last row of its header, where that has several. */
int list_drop_upper_headings(Range *list, Sheet *sheet);
/* The first row under a list that runs on past the list's side, where nothing stands right beside the list itself. It
 * would be torn if the list's columns shifted alone. 0 if there is none. */
int list_find_wider_row(uint32_t *out, Sheet *sheet, Range list);
/* Cuts off what only stands beside a list, past an empty column at `from` or after it. */
int list_drop_side(Range *list, Sheet *sheet, uint32_t from);
/* Cuts off the pivot tables beside and under a list. Sets `has_side` if one stood beside it. */
int list_drop_pivots(Range *data, bool *has_side, Sheet *sheet);

/* The order of a calculation. A formula is tried; if it read cells that are stale, those are calculated and it is tried
 * again. What waits for the other engine, for iteration or for a data table is put off to a later round. */
#include "calc/functions/toolkit.h"

#include <sys/random.h>

enum { MOST_IN_CIRCLE = 8, MOST_SPILL_ROUNDS = 64 };

int calc_open(Calc **out, Context *ctx, const Source *source) {
    Calc *calc = *out = NEW(ctx, Calc);
    NEED(calc);
    *calc = (Calc){.ctx = ctx, .source = source};
    NEED(calc->sheets = NEW_ARRAY(ctx, Cells, source->sheet_count));
    NEED(calc->scratch = calc->own_scratch = context_child(ctx));
    NEED(calc->cache = context_child(ctx));
    NEED(calc->collation = collation_new(ctx));
    return getrandom(&calc->seed, sizeof calc->seed, 0) < 0 ? FAIL_IO(ctx, "cannot get random numbers") : 0;
}

Entry *calc_entry(Calc *calc, uint32_t index) {
    return &calc->entries.items[index];
}

const CircleList *calc_circles(const Calc *calc) {
    return &calc->circles;
}

int calc_outdate(Calc *calc, uint32_t index) {
    Entry *entry = &calc->entries.items[index];
    if (entry->standing == STANDING_STALE)
        return 0;
    entry->was_outdated = true;
    calc_set_standing(calc, entry, STANDING_STALE);
    return LIST_ADD(calc->ctx, &calc->stale, index);
}

static int leave(Calc *calc, uint32_t index, Standing standing, const Cause *cause) {
    Entry *entry = &calc->entries.items[index];
    calc_set_standing(calc, entry, standing);
    entry->cause = cause;
    if (standing != STANDING_UNRESOLVED)
        TRY(LIST_ADD(calc->ctx, &calc->postponed, index));
    return calc->log ? LIST_ADD(calc->ctx, calc->log, index) : calc->status;
}

static int compare_indexes(const void *a, const void *b) {
    return (*(const uint32_t *)a > *(const uint32_t *)b) - (*(const uint32_t *)a < *(const uint32_t *)b);
}

/* The path of active entries has come back to one of its own. */
static int close_circle(Calc *calc, uint32_t start) {
    Context *ctx = calc->ctx;
    EntryList members = {0};
    TextList places = {0};
    while (!members.count || members.items[members.count - 1] != start)
        TRY(LIST_ADD(ctx, &members, calc->path.items[--calc->path.count]));
    LIST_SORT(&members, compare_indexes);
    EACH (member, &members) {
        Entry *entry = &calc->entries.items[*member];
        const char *sheet = calc->source->sheet_names.items[entry->sheet];
        entry->is_in_loop = true;
        TRY(LIST_ADD(ctx, &places,
                     places.count < MOST_IN_CIRCLE ? place_text(ctx, sheet, range_of(entry->range.first)) : ""));
    }
    const char *reason = text_format(ctx, "circular reference: %s", text_join(ctx, &places, MOST_IN_CIRCLE));
    EACH (member, &members) {
        if (calc->source->iterations)
            TRY(leave(calc, *member, STANDING_LOOPING, NULL));
        else
            TRY(leave(calc, *member, STANDING_UNRESOLVED, calc_cause(calc, CAUSE_CIRCLE, *member, reason)));
    }
    return calc->keeps_journal ? 0 : LIST_ADD(ctx, &calc->circles, members);
}

/* Tries an entry. It stays active if it left tasks. */
static int try_entry(Calc *calc, uint32_t index) {
    Entry *entry = &calc->entries.items[index];
    const Attempt *now = &calc->now;
    if (entry->kind == ENTRY_TABLE)
        return leave(calc, index, STANDING_WAITING, NULL);
    if (entry->standing == STANDING_STALE)
        TRY(LIST_ADD(calc->ctx, &calc->path, index));
    entry->standing = STANDING_ACTIVE;
    Datum result = calc_attempt(calc, index);
    if (calc->status || now->has_tasks)
        return calc->status;
    if (now->circle != NO_ENTRY)
        return close_circle(calc, now->circle);
    calc->path.count--;
    if (now->cause)
        return leave(calc, index, STANDING_UNRESOLVED, now->cause);
    if (now->misses)
        return leave(calc, index, now->loops && !now->waits ? STANDING_LOOPING : STANDING_WAITING, NULL);
    TRY(calc_store(calc, index, result));
    return calc->log ? LIST_ADD(calc->ctx, calc->log, index) : 0;
}

/* The next stale entry of a task's range. A cell that is unsettled otherwise ends the task: it keeps the reader from a
 * value whatever the rest hold. */
static uint32_t next_in_range(Calc *calc, Task *task) {
    Address at;
    if (!cells_find_unsettled(&at, &calc->sheets[task->sheet], task->range))
        return NO_ENTRY;
    task->range.first.column = at.column;
    const Entry *entry = calc_entry_at(calc, task->sheet, at);
    return entry->standing == STANDING_STALE ? (uint32_t)(entry - calc->entries.items) : NO_ENTRY;
}

int calc_work(Calc *calc) {
    while (calc->tasks.count) {
        Task *task = &calc->tasks.items[calc->tasks.count - 1];
        uint32_t index = task->entry == NO_ENTRY ? next_in_range(calc, task) : task->entry;
        Standing standing = index == NO_ENTRY ? STANDING_SETTLED : calc->entries.items[index].standing;
        if (standing != STANDING_STALE && standing != STANDING_ACTIVE)
            calc->tasks.count--;
        else if (task->entry == NO_ENTRY)
            TRY(LIST_ADD(calc->ctx, &calc->tasks, (Task){.entry = index}));
        else
            TRY(try_entry(calc, index));
    }
    return 0;
}

/* Arrays come first, so that few formulas read a cell before something spills into it. */
static int work_off_stale(Calc *calc) {
    for (int turn = 0; turn < 2; turn++) {
        EACH (index, &calc->stale) {
            const Entry *entry = &calc->entries.items[*index];
            if (entry->standing != STANDING_STALE || (!turn && entry->kind != ENTRY_DYNAMIC))
                continue;
            TRY(LIST_ADD(calc->ctx, &calc->tasks, (Task){.entry = *index}));
            TRY(calc_work(calc));
        }
    }
    calc->stale.count = 0;
    return 0;
}

static int outdate_postponed(Calc *calc) {
    EACH (index, &calc->postponed) {
        Standing standing = calc->entries.items[*index].standing;
        if (standing == STANDING_WAITING || standing == STANDING_LOOPING)
            TRY(calc_outdate(calc, *index));
    }
    calc->postponed.count = 0;
    return 0;
}

/* What read a cell before an array took it is stale again, and so is a blocked array once another has made room. */
static int follow_spills(Calc *calc, unsigned round) {
    const Reference *cells = calc->surprised;
    for (size_t at = 0; calc->has_shrunk && at < calc->blocked.count; at++) {
        const Entry *entry = &calc->entries.items[calc->blocked.items[at]];
        Reference *anchor = NEW(calc->ctx, Reference);
        NEED(anchor);
        *anchor = (Reference){entry->sheet, entry->sheet, entry->range, cells};
        cells = anchor;
        TRY(calc_outdate(calc, calc->blocked.items[at]));
    }
    calc->blocked.count = calc->has_shrunk ? 0 : calc->blocked.count;
    calc->surprised = NULL;
    calc->has_shrunk = false;
    if (!cells)
        return 0;
    calc_forget(calc);
    TRY(calc->source->outdate_readers(calc->source->self, cells));
    for (; cells && round >= MOST_SPILL_ROUNDS; cells = cells->next) {
        uint32_t index = cells_owner(&calc->sheets[cells->sheet], cells->range.first) - 1;
        TRY(leave(calc, index, STANDING_UNRESOLVED,
                  calc_cause(calc, CAUSE_OTHER, index, "the size of its result did not settle")));
    }
    return 0;
}

static bool has_postponed(const Calc *calc, Standing standing) {
    EACH (index, &calc->postponed)
        if (calc->entries.items[*index].standing == standing)
            return true;
    return false;
}

static int fill_tables(Calc *calc) {
    EntryList tables = {0};
    bool has_moved = false;
    EACH (index, &calc->postponed)
        if (calc->entries.items[*index].kind == ENTRY_TABLE)
            TRY(LIST_ADD(calc->ctx, &tables, *index));
    EACH (index, &tables) {
        if (calc->entries.items[*index].standing != STANDING_WAITING)
            continue;
        TRY(calc_fill_table(calc, *index));
        has_moved |= calc->entries.items[*index].standing != STANDING_WAITING;
    }
    if (has_moved || calc->unasked.count)
        return 0;
    /* Nothing more will come, so what still waits does so for itself. */
    for (size_t at = 0; at < calc->postponed.count; at++) {
        uint32_t index = calc->postponed.items[at];
        if (calc->entries.items[index].standing == STANDING_WAITING)
            TRY(leave(calc, index, STANDING_UNRESOLVED,
                      calc_cause(calc, CAUSE_OTHER, index, "a data table depends on its own results")));
    }
    return 0;
}

int calc_run(Calc *calc) {
    calc_forget(calc);
    for (unsigned spill_rounds = 0;;) {
        TRY(work_off_stale(calc));
        TRY(follow_spills(calc, spill_rounds));
        spill_rounds += calc->stale.count > 0;
        if (calc->stale.count)
            continue;
        if (!calc->postponed.count)
            return calc->status;
        if (calc->unasked.count)
            TRY(calc_send_requests(calc));
        else if (has_postponed(calc, STANDING_LOOPING))
            TRY(calc_iterate(calc));
        else
            TRY(fill_tables(calc));
        TRY(outdate_postponed(calc));
    }
}

int calc_run_again(Calc *calc, EntryList *entries, bool learns_order) {
    EntryList order = {0};
    EACH (index, entries) {
        TRY(calc_outdate(calc, *index));
        /* A spill may outdate others, and a data table keeps the log for itself. */
        learns_order = learns_order && calc->entries.items[*index].kind == ENTRY_PLAIN;
    }
    calc->circles.count = 0;
    calc->rounds = 0;
    calc->log = learns_order ? &order : NULL;
    int status = calc_run(calc);
    calc->log = NULL;
    if (order.count == entries->count)
        *entries = order;
    return status;
}

/* Calculates formulas as Excel does. It knows values, references and trees, and gets all else from its Source.
 *
 * Add the formulas and their stored values, outdate some, and run. A formula that reads a cell which is not ready is
 * put off until that cell is, so no order is needed beforehand, and a chain of any length takes no stack. */
#pragma once

#include "calc/number_format.h"
#include "calc/syntax/tree.h"

typedef LIST(uint32_t) EntryList;

typedef enum EntryKind {
    ENTRY_PLAIN,
    ENTRY_ARRAY,   /* Entered with Ctrl+Shift+Enter. */
    ENTRY_DYNAMIC, /* It spills, and its range follows its result. */
    ENTRY_TABLE    /* A data table. */
} EntryKind;

typedef enum Standing {
    STANDING_SETTLED,
    STANDING_STALE,
    STANDING_ACTIVE,  /* It has been tried, and what it needs is being calculated. */
    STANDING_WAITING, /* For the other engine, or for a data table. */
    STANDING_LOOPING, /* For iteration. */
    STANDING_UNRESOLVED
} Standing;

typedef enum CauseKind {
    CAUSE_OTHER,
    CAUSE_CIRCLE,
    CAUSE_CELL,  /* A cell with no formula holds what quire cannot read. It has no entry. */
    CAUSE_ENGINE /* The other engine gave no answer to a single call. */
} CauseKind;

/* Why formulas have no value. */
typedef struct Cause {
    CauseKind kind;
    const char *reason;
    uint32_t entry; /* Where it starts. */
} Cause;

/* A formula in its cell. */
typedef struct Entry {
    const Tree *tree; /* NULL for a data table. */
    uint32_t sheet;
    Range range;
    uint8_t kind, standing;
    bool was_outdated;
    bool has_changed; /* Some cell's value, or its range, is not the stored one. */
    bool is_blocked;  /* It would spill, and has no room. */
    bool is_in_loop;
    const Cause *cause; /* If it is unresolved. */
} Entry;

/* One call of a function that the other engine calculates. Its arguments are values, or arrays of them. */
typedef struct Request {
    const char *function; /* As stored. */
    DatumList arguments;
    Datum answer;        /* DATUM_MISSING until there is one. */
    const char *refusal; /* Why there will be none. */
} Request;

typedef LIST(Request *) RequestList;

typedef enum RowState { ROW_SHOWN, ROW_HIDDEN, ROW_FILTERED } RowState;

/* What CELL and FORMULATEXT tell. */
typedef struct CellFacts {
    const NumberFormat *format;
    const char *alignment; /* NULL for none. */
    Slice formula;         /* As typed; no data if it has none. */
    double width;
    bool is_locked;
} CellFacts;

/* A data table's input cells, on its own sheet, and all the formulas downstream of them. */
typedef struct WhatIf {
    Address row_input, column_input; /* Zeroed where it has none. */
    EntryList affected;
} WhatIf;

typedef struct Source {
    void *self;
    bool date1904;
    bool rounds_as_shown;
    uint32_t iterations; /* 0 if a circular reference is a fault. */
    double tolerance;
    bool goes_on_past_limits; /* A formula that passes one is unresolved, and the call does not fail. */
    const char *file_name;    /* With its folder; NULL if it has none. */
    TextList sheet_names;     /* The workbook's own. Those of linked workbooks follow them, with no name. */
    size_t sheet_count;

    /* Gives calc_put the cells of these rows, unless it has already. `*is_whole` once the sheet has no more. */
    int (*load)(bool *is_whole, void *self, uint32_t sheet, uint32_t first, uint32_t last);
    /* Whether a link lists a cell that has no value, and so knows it to be empty. */
    bool (*is_known_empty)(void *self, uint32_t sheet, Address address);
    /* Sets the meanings in a tree that INDIRECT made. */
    int (*bind)(void *self, Context *ctx, Tree *tree, uint32_t sheet);
    /* Of a row that has been loaded. */
    RowState (*row_state)(void *self, uint32_t sheet, uint32_t row);
    /* Whether a table or merged cells keep an array from spilling there. */
    int (*is_obstructed)(bool *out, void *self, uint32_t sheet, Range range);
    /* The facts have a formula only if its entry is given. */
    int (*describe)(CellFacts *out, void *self, Context *ctx, uint32_t sheet, Address address, const Entry *entry);
    /* The cell of a pivot table that GETPIVOTDATA means by a value's name and pairs of a field and an item. Zeroed if
     * there is none; and with a `doubt`, if quire cannot tell. */
    int (*find_in_pivot)(Address *out, const char **doubt, void *self, Context *ctx, const Reference *pivot,
                         const Datum *names, size_t count);
    int (*what_if)(WhatIf *out, void *self, Context *ctx, uint32_t entry);
    /* Sets `is_in_loop` on the formulas that refer to themselves. */
    int (*find_loops)(void *self);
    /* Calls calc_outdate for all that is downstream of these cells. */
    int (*outdate_readers)(void *self, const Reference *cells);
    /* Gives each request its answer or its refusal. */
    int (*ask)(void *self, const RequestList *requests);
    /* If set, is told each range that INDIRECT or OFFSET gives. */
    int (*hear_reach)(void *listener, const Reference *cells);
    void *listener;
} Source;

/* It lives in `ctx`, and keeps `source`. */
int calc_open(Calc **out, Context *ctx, const Source *source);
/* Sets what a cell holds. Its text must last as long as the calculation. DATUM_MISSING is for what cannot be known. */
int calc_put(Calc *calc, uint32_t sheet, Address address, Datum value);
/* The same for a cell of a pivot table, which no formula gets a value from while it `is_withheld`. One that a formula
 * fills is left alone. */
int calc_put_or_withhold(Calc *calc, uint32_t sheet, Address address, Datum value, bool is_withheld);
/* A copy in `ctx`, texts and items included. False for what holds a LAMBDA, which cannot be copied. */
bool datum_copy(Datum *datum, Context *ctx);
/* What a cell holds now, whatever its formula's standing. */
int calc_get(Datum *out, Calc *calc, uint32_t sheet, Address address);
/* Makes room for all the entries, before the first is added. */
int calc_expect(Calc *calc, size_t entries);
/* Entries are numbered from 0, in the order that they come. */
int calc_add(Calc *calc, Entry entry);
/* Valid until the next is added. */
Entry *calc_entry(Calc *calc, uint32_t index);
/* The entry that fills a cell, or NULL. One for a cell that cannot be read has no tree. */
const Entry *calc_entry_at(const Calc *calc, uint32_t sheet, Address address);
int calc_outdate(Calc *calc, uint32_t index);
/* Makes an entry unresolved; or with no cause, settled. */
void calc_abandon(Calc *calc, uint32_t index, const Cause *cause);
/* Leaves every entry settled or unresolved. */
int calc_run(Calc *calc);
/* Outdates the entries, and runs. With `learns_order` they are left in an order in which none waits for a later one. */
int calc_run_again(Calc *calc, EntryList *entries, bool learns_order);
/* What a bound tree would come to in a cell, from the settled cells; DATUM_MISSING if they do not tell. It lasts until
 * the next evaluation, and is a reference only with `keeps_reference`. */
int calc_consult(Datum *out, Calc *calc, const Tree *tree, uint32_t sheet, Address cell, bool keeps_reference);

/* The members of each circular reference that the run met. */
typedef LIST(EntryList) CircleList;
const CircleList *calc_circles(const Calc *calc);

/* Calculates each of the entries from the stored values alone, and lists those whose own stored value is another. One
 * that cannot be calculated so, or gives another value each time, is not listed. */
int calc_judge(EntryList *wrong, Calc *calc, const EntryList *entries);
/* Whether a stored value and a new one are the same, but for digits in which two programs may differ. */
bool calc_agrees(const Tree *tree, Datum stored, Datum value);

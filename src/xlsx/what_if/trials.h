/* Tries other values in a model's input cells, again and again, without writing any. Only the formulas between the
 * inputs and the outputs are calculated. */
#pragma once

#include "xlsx/recalc/model.h"
#include "xlsx/what_if/watch.h"

typedef struct TrialInput {
    uint32_t sheet;
    Address address;
    Datum usual;
    Entry *entry;     /* If it holds a formula, */
    const Tree *tree; /* which this is, */
    Tree *constant;   /* and this takes its place. */
} TrialInput;

typedef struct Trials {
    Model *model;
    LIST(TrialInput) inputs;
    Map places; /* Among those. */
    EntryList affected;
    Datum *starts; /* For each of those, where loops are iterated. */
    bool is_ordered;
    bool is_connected; /* Some output may depend on an input. */
    /* The way leads through a pivot table, or an input is part of an array, so each trial takes a real edit. */
    bool needs_edits;
} Trials;

/* The workbook's values are up to date. */
int trials_open(Trials *trials, Context *ctx, Workbook *book, const Calculator *calculator);
/* Finds an input, or before trials_prepare adds it. It is valid until the next is added. */
int trials_input(TrialInput **out, Trials *trials, const Sheet *sheet, Address address);
int trials_prepare(Trials *trials, const Watches *outputs);
/* The text must outlast the trials. */
int trials_set(Trials *trials, const TrialInput *input, Datum value);
int trials_restore(Trials *trials, const TrialInput *input);
int trials_run(Trials *trials);
/* DATUM_MISSING, with a reason, if it has no value. */
int trials_read(Datum *out, const char **reason, Trials *trials, const Watched *output);

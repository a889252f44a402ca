/* A displacement of cells, and where it takes each range. Everything that points at cells moves by these rules. */
#pragma once

#include "xlsx/edit/edit.h"

/* The longest list of places in a change, such as "grown". */
enum { MOST_LISTED_PLACES = 40 };

typedef enum ShiftKind { SHIFT_INSERT, SHIFT_DELETE, SHIFT_MOVE, SHIFT_SORT } ShiftKind;

/* Rows or columns that go, or that come. Those that come have the numbers that they will have. */
typedef struct Span {
    uint32_t first, last;
    uint32_t before; /* How many the earlier spans hold. */
} Span;

typedef LIST(Span) LineSpans;

typedef struct Shift {
    ShiftKind kind;
    Sheet *sheet;
    /* All the new or deleted cells, and any between them; or the cells that move or are sorted. */
    Range block;
    bool sideways; /* Cells make way to the right, or close up to the left. */

    LineSpans spans;    /* In order. Inserting, none stands for the block. */
    bool grows;         /* Inserting: a range that ends just before the new cells takes them in. */
    bool stays;         /* Inserting: the new cells are empty ones that were there, so nothing makes way. */
    bool adds_period;   /* Inserting: other sheets may refer to the new cells already. */
    bool was_empty;     /* Adding a period: nothing stood in its place. */
    bool is_alone;      /* Those on other sheets that are applied with it are no group with it. */
    bool closes_chains; /* Deleting rows: a formula among them that read one reads the row above instead. */
    bool keeps_labels;  /* Deleting rows: a label that a group has only once goes to its next row. */
    bool ends_move;     /* Deleting: it closes the gap that moved lines have left. */
    Range mover;        /* The rows or columns that this is a step in moving, if any. */
    Range records;      /* Deleting rows: the list that they are taken from, if the operation knows it. */
    /* Adding a period, and not kept in the record: for each line, how many periods its heading says that it totals. */
    const uint8_t *periods_in;
    uint32_t last_headed; /* The last line that `periods_in` holds. */
    Json *grown;          /* If set, gets a line for each thing that grew. */
    Sheet *to_sheet;      /* Moving. */
    Address to;
    const uint32_t *new_rows; /* Sorting: for each row of the block. */
    const uint32_t *old_rows; /* Its inverse, once the shift is recorded. */
} Shift;

/* A row's or a column's number, whichever the shift changes. */
static inline uint32_t *along(Address *address, bool sideways) {
    return sideways ? &address->column : &address->row;
}

static inline uint32_t line_of(Address address, bool sideways) {
    return sideways ? address.column : address.row;
}

/* Whole rows, or whole columns. */
Range lines_range(uint32_t first, uint32_t last, bool columns);
/* Each joins it to the last if they touch. */
int spans_add(LineSpans *spans, Context *ctx, uint32_t first, uint32_t last);
int shift_add_span(Shift *shift, uint32_t first, uint32_t last);
/* How many blocks of cells an insertion makes, and each of them. */
size_t shift_block_count(const Shift *shift);
Range shift_block_at(const Shift *shift, size_t index);
/* The first of those that does not end before a line. */
size_t shift_block_from(const Shift *shift, uint32_t line);
/* How many lines it adds before the one that had this number. */
uint32_t shift_added_before(const Shift *shift, uint32_t line);
/* The cells that an insertion or deletion displaces. */
Range shift_zone(const Shift *shift);
/* Where a move puts its block. */
Range shift_target(const Shift *shift);
/* Whether a range lies across no more than the rows or columns that are shifted. */
bool shift_spans(const Shift *shift, Range range);
bool shift_would_grow(const Shift *shift, Range range);
/* Whether the room is at an edge of a range, for lines that only change their place within it. */
bool shift_reorders(const Shift *shift, Range range);
/* Changes a range and its sheet to where they will be. False if it is gone. */
bool shift_range(const Shift *shift, Sheet **sheet, Range *range);
/* The same for what cannot leave the shift's sheet. */
bool shift_place(const Shift *shift, Range *range);
/* Changes a cell and its sheet to where they were. False for one that the shift made or left empty. */
bool shift_back(const Shift *shift, Sheet **sheet, Address *address);
/* For a cell that is deleted: the place of the first that follows it and stays. */
Address shift_landing(const Shift *shift, Address address);
/* Adds a copy to the workbook's `shifts`. */
int shift_record(const Shift *shift);
void shift_note_growth(const Shift *shift, const char *what, const char *now);

/* Does it all: checks, references, cells and all that lies on them. */
int shift_apply(Shift *shift);
/* The same for one shift on each of several sheets, with one pass over the formulas. No cell changes its sheet. */
int shift_apply_all(Shift *shifts, size_t count);

/* The parts of that. */
int shift_check(const Shift *shift);
int shift_check_tables(const Shift *shift);
int shift_tables(const Shift *shift);
/* After the cells have moved: headers and calculated columns for a table's new cells. */
int shift_fill_tables(const Shift *shift);
int shift_references(const Shift *shifts, size_t count);
/* Whether a move takes some of the cells of a conditional format or a validation, and leaves others. */
bool shift_divides_rule(const Shift *shift, const XmlNode *rule, Context *scratch);
/* Before the frame: where only some columns shift, keeps the records of a list hidden or shown as they were. */
int shift_hiding(const Shift *shift);
int shift_frame(const Shift *shift);
int shift_objects(const Shift *shift);
/* Gives inserted cells the formats of the row or column before them, and unless it `stays` its rules; or of the one
 * after them. `like` is "before", "after", "none", or NULL to go by what a person would expect. */
int shift_copy_formats(const Shift *shift, const char *like);
/* The two parts of that, for whole rows that are inserted ahead of their turn: the rules for all, and in its turn the
 * formats of one block, whose rows are counted without the vacant ones. */
int shift_extend_rules(const Shift *shift, const char *like);
int shift_format_rows(const Shift *shift, const char *like);
/* The last row under which a new row does not look like the one above it; 0 for none. */
uint32_t sheet_last_header(const Sheet *sheet);
/* Whether an operation moves whole lines or blocks of cells, and so can be run on several sheets together. */
bool shifts_together(int (*run)(Step *));
int shift_sheets_together(Step *steps, size_t count, int (*run)(Step *));
/* delete_rows for an excerpt, which must keep nothing of those rows, not even the label of a group. */
int sheet_cut_rows(Step *step);

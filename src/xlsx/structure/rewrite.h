/* Changes tokens in every formula of a workbook: in cells, names, rules, links, tables, charts, shapes and controls. */
#pragma once

#include "xlsx/structure/shift.h"

typedef struct Rewrite Rewrite;

struct Rewrite {
    Workbook *book;
    /* Writes what takes a token's place, and says so; or writes nothing. It sees references, names and tables. */
    bool (*replace)(Rewrite *rewrite, Buffer *out, const Token *token);
    /* If set, the same for the text in quotes that starts the address of an INDIRECT, or is the whole of it. */
    bool (*respell)(Rewrite *rewrite, Buffer *out, Slice text, bool is_whole);
    /* If set, the same for a whole text in quotes that is an argument of GETPIVOTDATA. */
    bool (*requote)(Rewrite *rewrite, Buffer *out, const Term *quote);
    const void *payload;
    /* If set, gives `shift` for each sheet in turn. */
    const Shift *(*shift_of)(const Rewrite *rewrite, const Sheet *sheet);
    const Shift *shift; /* If the formulas' own cells are about to move. */

    /* Where the formula at hand stands. */
    Context *scratch;
    const Tree *tree;
    const Term *term; /* That the token is of. */
    Sheet *home;
    Address cell;        /* Zeroed outside a cell. */
    const XmlNode *node; /* Outside a cell. */
    const Table *table;  /* In a table's own formulas. */
    bool is_outdated;    /* `replace` sets it if the formula's value may change. */
    Buffer operand;
    int status; /* Of the first formula that could not be rewritten. */
};

int workbook_rewrite(Rewrite *rewrite);
/* Only what belongs to one sheet, less its names. */
int sheet_rewrite(Rewrite *rewrite, Sheet *sheet);
/* The defined names that some formula uses, as keys with their case folded. */
int workbook_list_used_names(Map *out, Workbook *book);
/* One formula. The result is in `rewrite->scratch`, or is the formula itself. */
Slice rewrite_formula(Rewrite *rewrite, Slice formula);

/* For a shift: writes an argument of a call anew if it numbers a line of a lookup's table, and says so. */
bool shift_lookup_number(Rewrite *rewrite, Buffer *out, const Term *number);
/* Whether moving columns gives a span such as Sales[[Jan]:[Jun]] other ends, and its headers before and after. */
bool table_span_moves(Range *old, Range *now, const Rewrite *rewrite, const Table *table, const TableReference *span);
/* Writes such a span anew if a shift moves one of its ends or adds a period to it, and says so. */
bool shift_table_span(Rewrite *rewrite, Buffer *out, const Token *token);
/* How far a total of `count` periods grows: to the last new line, or until it is the quarter or the year that heads it.
 */
uint32_t shift_last_taken_in(const Rewrite *rewrite, const Shift *shift, uint32_t count);
/* A table loses its columns only after the references have moved, so that lookups can still count them. */
bool shift_narrows(const Shift *shift, const Table *table);
int shift_narrow_tables(const Shift *shift);
/* A shifted range on the shift's sheet, with the room that is made at its edge for lines that stay within it. */
Range shift_with_moved_lines(const Rewrite *rewrite, const Shift *shift, Range old, Range now);

/* Each x:worksheetSource of the pivot caches that lies in this workbook. */
int workbook_pivot_sources(NodeList *out, Workbook *book);

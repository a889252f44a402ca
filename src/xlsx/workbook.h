/* A workbook: its sheets, shared strings and styles, each read when it is first needed. */
#pragma once

#include "base/json.h"
#include "calc/number_format.h"
#include "xlsx/sheet/grid.h"

typedef struct Workbook Workbook;
typedef struct SharedString SharedString;
typedef struct Table Table;
typedef struct Binder Binder;
typedef struct StoredFormulas StoredFormulas;

/* A spill that an operation has cut back to its first cell, and after how many shifts. */
typedef struct FormerSpill {
    Range range;
    size_t shifts;
} FormerSpill;

typedef struct Sheet {
    Workbook *book;
    const char *name;
    XmlNode *node;  /* Its x:sheet. */
    Part *part;     /* NULL if the file lacks it. */
    bool has_cells; /* False for a chart sheet. */
    bool is_being_edited;
    bool is_new;                  /* This edit added it, empty. */
    bool awaits_look;             /* It was given a header alone, whose rows the operations may bring. */
    bool had_shift;               /* This edit displaced some of its cells, */
    bool had_move;                /* and not only by inserting or deleting. */
    const struct Sheet *original; /* If this edit made it as a copy, */
    size_t copied_after;          /* and after how many shifts. */
    struct Vacancies *vacancies;  /* See structure/vacancies.h. */
    Grid *grid;                   /* See sheet_grid. */
    LIST(Range) edited;           /* What this edit wrote, for finding the values that it outdated. */

    LIST(FormerSpill) former_spills; /* See objects/spills.h. */

    Map claims; /* See sheet_claim. */
    Context *claim_memory;

    /* See sheet_load_tables. */
    bool tables_loaded;
    LIST(Table *) tables, pivots;
} Sheet;

/* A pivot cache that this edit refreshed, and how far the edit had got. Only what comes later outdates it. */
typedef struct FreshPivot {
    const XmlNode *cache;
    const Sheet *sheet;
    Range source, latest; /* The second is the last of the sheet's edits. */
    size_t edits, shifts;
} FreshPivot;

/* The rows or columns that `extend` added in this edit. */
typedef struct FreshPeriod {
    const Sheet *sheet;
    Range block;
} FreshPeriod;

/* See structure/remarks.h. */
typedef struct Remark {
    Sheet *sheet;
    Range range;
    size_t shifts; /* How many there had been. */
} Remark;

typedef LIST(Remark) RemarkList;

/* The rows that one append_rows made ready for those that follow it directly. */
typedef struct AppendRoom {
    Sheet *sheet;
    Range headed, block; /* The data with its header, and the rows that were last written. */
    uint32_t left;
} AppendRoom;

/* The operations that follow one which inserts or deletes, and do the same. See structure/runs.h. */
typedef struct LineRun {
    size_t left;
    bool is_done;    /* The first has done their work. */
    Context *memory; /* Of the sheets' vacancies. NULL unless cells are written between them. */
} LineRun;

struct Workbook {
    Context *ctx;
    Package *package;
    XmlNode *root;
    LIST(Sheet *) sheets;
    bool date1904;
    bool formulas_changed;
    bool has_moved_pivot_readers;      /* A refresh has changed formulas, which a calculation under way has not seen. */
    LIST(const struct Shift *) shifts; /* Each displacement of cells, in order. */
    LIST(FreshPivot) fresh_pivots;
    LIST(FreshPeriod) fresh_periods;
    RemarkList changed_lookups, empty_inputs;
    AppendRoom room;
    LineRun run;
    bool has_waiting_formulas; /* Some formula waits for a name or table that a later operation may add. */
    bool has_moved_points;     /* Cells were shifted or sorted, so a chart's cache may have its points elsewhere. */
    bool layout_changed;       /* Cells or sheets moved, which outdates INDIRECT and OFFSET, and the charts' caches. */
    bool visibility_changed;   /* Rows were hidden or shown, which outdates SUBTOTAL and AGGREGATE. */
    bool looks_changed;        /* Formats or widths may have, which outdates CELL and "precision as displayed". */
    bool is_renamed;           /* It will be saved under another name, which outdates CELL. */
    bool doubts_all_strings;   /* Any shared string may be out of use, as after a sheet was deleted. */
    bool has_lost_originals;   /* Outside the edited ranges, values are no longer all as the file stored them. */
    bool drops_broken_rules;   /* It is being cut to an excerpt, after which the rules that lost their cells go. */
    bool was_never_calculated; /* It does not ask to be, but its formulas have only the 0 of their writer. */
    bool had_placeholders;     /* As it was opened. */
    bool was_calculated;       /* An operation that needed values has had some written. */
    Json *result;              /* The call's, while it is edited. It lists the pivot tables that are refreshed. */
    const struct Edit *edit;
    Map other_books;    /* See links/links.h. */
    Map outdated_names; /* The names and tables that mean something else now, by their folded name. */

    /* The rest is read through functions. */
    bool strings_opened, styles_loaded;
    Records *string_records;
    LIST(SharedString *) string_shelves;
    size_t string_count;
    Map rich_strings;            /* The XML of those that have runs, by their index. See rich.h. */
    LIST(uint8_t) font_meanings; /* By style. */
    XmlNode *styles;
    LIST(XmlNode *) cell_styles;
    LIST(const NumberFormat *) formats;
    Map sheets_by_first_name; /* A sheet may have been renamed or deleted since. */
    Map style_lists, formats_by_id, names;
    const Calculator *calculator; /* While it is edited, if its formulas are to be calculated. */
    Binder *binder;               /* For storing formulas. */
    StoredFormulas *stored_formulas;
    bool names_indexed;
    const char *dynamic_mark;
};

/* The order of a workbook's children, for xml_place and xml_ensure. */

int workbook_open(Workbook **out, Package *package);
/* Whether the file asks to be calculated on opening or never was, so that its stored values may be placeholders. */
bool workbook_has_placeholders(const Workbook *book);
/* Its x:calcPr, to be changed. One that is added says whether the values are placeholders. */
XmlNode *workbook_calculation_settings(Workbook *book);
/* Writes the sheets that changed into the package. */
int workbook_save(Workbook *book);
/* After that: empties the shared strings that the edit has put out of use. */
int workbook_sweep_strings(Workbook *book);

/* Whatever the letter case. NULL if there is none. */
Sheet *workbook_find_sheet(const Workbook *book, Slice name);
/* The same for an argument, with an error that lists the sheets. */
int workbook_sheet(Sheet **out, Workbook *book, const char *name);
/* The sheet of an operation, ready to edit. `name` may be NULL when there is only one. */
int workbook_sheet_to_edit(Sheet **out, Workbook *book, const char *name);
/* Fails if Excel would refuse the name, or another sheet than `self` has it. */
int workbook_check_sheet_name(Workbook *book, const char *name, const Sheet *self);
int workbook_add_sheet(Sheet **out, Workbook *book, const char *name);
/* Adds a sheet whose part is there already, under this relationship. */
int workbook_adopt_sheet(Sheet **out, Workbook *book, const char *name, const Relationship *link);
/* Its position, from 0. */
size_t sheet_index(const Sheet *sheet);
/* Adds a part beside the workbook's, as in "tables/table#.xml". `type` ends its SpreadsheetML content type. */
int workbook_add_part(Part **out, Relationship **link, Part *from, const char *kind, const char *name, const char *type,
                      XmlNode *root);
/* Records that cells were written, so that what depends on them loses its value. */
int sheet_mark_edited(Sheet *sheet, Range range);
bool sheet_was_edited(const Sheet *sheet, Range range);
/* "visible", "hidden" or "veryHidden" */
const char *sheet_state(const Sheet *sheet);
/* Sets `sheet->grid`, once. The sheet has cells. */
int sheet_grid(Sheet *sheet);
/* The same, and shows `visit` at least the rows that have formulas, in one pass with opening it if it is not open. */
int sheet_read_formulas(Sheet *sheet, RowVisitor visit, void *payload);

/* The text of a cell of any of the three text types, with its escapes decoded. */
int cell_text(Slice *out, Context *scratch, Workbook *book, const Cell *cell);
/* Call it after changing the shared strings as a tree. */
void workbook_forget_strings(Workbook *book);

/* Sets `book->styles` (NULL if the file has none) and `book->cell_styles`, once. */
int workbook_load_styles(Workbook *book);
int workbook_number_format(const NumberFormat **out, Workbook *book, uint32_t style);
int workbook_format_by_id(const NumberFormat **out, Workbook *book, uint32_t id);
/* The style that is like `style` but has this number format. It is added unless there is one. */
int workbook_style_with_format(uint32_t *out, Workbook *book, uint32_t style, const char *code);
/* Gives the workbook styles if it has none. */
int workbook_ensure_styles(Workbook *book);
/* The id of a number format, which is added if need be. */
int64_t workbook_format_id(Workbook *book, const char *code);
/* An entry of one of the styles' lists, such as x:fonts, or NULL. */
const XmlNode *workbook_style_at(Workbook *book, const char *list_name, int64_t index);
/* How much larger than the default a style's type is. */
double workbook_font_scale(Workbook *book, uint32_t style);
/* The position in such a list of an entry like this one. It is added if need be. */
uint32_t workbook_style_entry(Workbook *book, const char *list_name, XmlNode *entry);
/* The same for an x:xf of the cells. */
int workbook_cell_style(uint32_t *out, Workbook *book, XmlNode *wanted);

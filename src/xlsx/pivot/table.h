/* One pivot table during a refresh. It is loaded, summed up, laid out in lines and painted, all in memory, and only
 * then written. Items are known by their members in the cache. */
#pragma once

#include "xlsx/pivot/cache.h"

/* Stands for the values among the fields of an axis. */
enum { VALUES_FIELD = -2 };
/* As a value's base item, and in a line for the levels that a collapsed item leaves out. */
enum { PREVIOUS_ITEM = 1048828, NEXT_ITEM = 1048829, NO_ITEM = 1048832 };

typedef enum Aggregate {
    AGGREGATE_SUM,
    AGGREGATE_COUNT,
    AGGREGATE_AVERAGE,
    AGGREGATE_MAX,
    AGGREGATE_MIN,
    AGGREGATE_PRODUCT,
    AGGREGATE_COUNT_NUMBERS,
    AGGREGATE_STDEV,
    AGGREGATE_STDEVP,
    AGGREGATE_VAR,
    AGGREGATE_VARP,
    AGGREGATE_OWN /* In a subtotal: that of each value. */
} Aggregate;

/* As an operation, a value and a subtotal spell it, and as Excel shows it. */
typedef struct AggregateNames {
    const char *argument, *of_value, *of_subtotal, *caption;
} AggregateNames;

extern const AggregateNames aggregate_names[AGGREGATE_OWN + 1];

typedef enum Showing {
    SHOW_NORMAL,
    SHOW_OF_TOTAL,
    SHOW_OF_ROW,
    SHOW_OF_COLUMN,
    SHOW_INDEX,
    SHOW_OF_PARENT_ROW,
    SHOW_OF_PARENT_COLUMN,
    SHOW_OF_PARENT, /* From here on they have a base field, */
    SHOW_RUNNING,
    SHOW_RUNNING_PERCENT,
    SHOW_RANK_UP,
    SHOW_RANK_DOWN,
    SHOW_DIFFERENCE, /* and from here on a base item. */
    SHOW_PERCENT,
    SHOW_PERCENT_DIFFERENCE,
    SHOWINGS
} Showing;

typedef struct ShowingNames {
    const char *argument, *stored;
    bool is_extension, is_percent;
} ShowingNames;

extern const ShowingNames showing_names[SHOWINGS];

typedef struct PivotItem {
    uint32_t member;
    XmlNode *node; /* NULL if it is new. */
    const char *caption;
    bool is_hidden, is_collapsed;
    bool is_filtered; /* By a rule on its label. */
    uint32_t written;
} PivotItem;

typedef struct PivotAxis PivotAxis;

typedef struct PivotField {
    CacheField *cached;
    XmlNode *node;
    const char *name;
    Members *members; /* NULL if it lists no items. */
    LIST(PivotItem) items;
    uint32_t *places;      /* Among those, by member; NO_INDEX for one that it lacks. */
    LIST(uint32_t) by_old; /* The members, by the file's places. */
    LIST(Aggregate) subtotals;

    PivotAxis *axis;
    uint32_t depth;  /* On it, from 1, not counting the values. */
    XmlNode *page;   /* Its x:pageField. */
    uint32_t chosen; /* There, or NO_INDEX. */
    bool is_filtering, is_resorted;
} PivotField;

typedef struct PivotValue {
    XmlNode *node;
    const char *name;
    uint32_t field;
    Aggregate aggregate;
    Showing showing;
    PivotField *base;
    uint32_t base_item; /* A member, PREVIOUS_ITEM, NEXT_ITEM or NO_INDEX. */
} PivotValue;

/* The records that have certain items in the outer fields of an axis. */
typedef struct Branch {
    struct Branch *parent;
    uint32_t member, depth;
    uint32_t place; /* Among its parent's, once they are in order. */
    LIST(struct Branch *) children;
    bool is_dropped;
} Branch;

typedef enum LineKind { LINE_ITEM, LINE_SUBTOTAL, LINE_GRAND, LINE_BLANK } LineKind;

/* A row or a column of the table. */
typedef struct Line {
    LineKind kind;
    Aggregate aggregate;
    const Branch *branch;
    uint32_t value;
    uint32_t repeated, levels; /* It has labels for the levels from the first of these up to the second. */
    bool has_data;
} Line;

struct PivotAxis {
    LIST(PivotField *) fields;
    uint32_t levels;       /* Its fields, and the values if they are on it. */
    uint32_t values_level; /* NO_INDEX if they are not. */
    Branch *root;
    Branch **leaves; /* By record. */
    LIST(Line) lines;
};

/* What a cell is to hold. */
typedef struct Paint {
    Datum value;
    uint32_t format;
    uint8_t indent;
    bool is_label;
} Paint;

/* Where the table stands, and where its parts begin within it. */
typedef struct Frame {
    Range body, filters;
    uint32_t header_row, data_row, data_column;
} Frame;

/* The words that Excel writes in its user's language. */
typedef struct Words {
    const char *rows, *columns, *grand_total, *total_before, *total_after, *blank, *all;
} Words;

/* The table as the sheet has it. */
typedef struct Former {
    Frame frame;
    Range read; /* The part of its body that `styles` has. */
    uint32_t *styles;
    uint32_t *twins[2]; /* For each row and each column, the line whose look it takes; or NO_INDEX. */
    uint32_t items[2];  /* How many lines come before the grand totals. */
    bool is_dressed;
} Former;

typedef struct Pivot {
    Context *ctx;
    PivotCache *cache;
    Table *table;
    XmlNode *root;
    Address corner;     /* Of its filters, or else of its body; zeroed to stay where it is. */
    bool is_new;        /* It has no cells yet. */
    bool is_redesigned; /* Its lines have nothing to do with those in the file. */

    PivotField *fields; /* One for each of the cache's. */
    LIST(PivotField *) pages;
    LIST(PivotValue) values;
    PivotAxis rows, columns;

    bool *passes;    /* By record. */
    uint32_t *slots; /* For each field, its place among the tallies of a crossing; or NO_INDEX. */
    uint32_t slot_count;
    Map branches, crossings, series;

    Former former;
    Words words;
    Frame frame;
    Paint *body, *filters;
} Pivot;

static inline PivotItem *pivot_item(const PivotField *field, uint32_t member) {
    return &field->items.items[field->places[member]];
}

static inline bool pivot_has_item(const PivotField *field, uint32_t member) {
    return field->members && member < field->members->list.count && field->places[member] != NO_INDEX;
}

/* NULL at the values' level. */
static inline PivotField *axis_field(const PivotAxis *axis, uint32_t level) {
    return level == axis->values_level ? NULL : axis->fields.items[level - (level > axis->values_level)];
}

static inline const Branch *branch_at(const Branch *branch, uint32_t depth) {
    while (branch->depth > depth)
        branch = branch->parent;
    return branch;
}

/* Gives the table an x:pivotField for each field of the cache, without putting the new ones into the file. */
int pivot_load_fields(Pivot *pivot);
/* Then reads the axes, the values and the items. */
int pivot_load(Pivot *pivot);
int pivot_load_items(Pivot *pivot, PivotField *field);
/* The member at a place that the file gives, or NO_INDEX. */
uint32_t pivot_old_member(const PivotField *field, int64_t place);
/* NULL unless the attribute is the number of a field. */
PivotField *pivot_field_at(const Pivot *pivot, const XmlNode *node, const char *attribute);
/* An item as its cell shows it. */
const char *pivot_item_text(const Pivot *pivot, const PivotField *field, uint32_t member);
/* The id of the number format of a field's items. */
uint32_t pivot_item_format(const PivotField *field, Datum value);

/* Filters the records, and adds up those that pass. */
int pivot_summarise(Pivot *pivot);
/* The adding up alone. */
int pivot_tally(Pivot *pivot);
/* NULL if no record has that. */
Branch *pivot_child(const Pivot *pivot, const Branch *parent, uint32_t member);
/* Makes it if need be. */
int pivot_ensure_child(Branch **out, Pivot *pivot, Branch *parent, uint32_t member);
/* A value where a row and a column cross, either of which may be NULL. Empty if no record has one. */
int pivot_total(Datum *out, Pivot *pivot, const Branch *row, const Branch *column, const PivotValue *value,
                Aggregate aggregate);
/* The same as the value is to be shown. The lines are laid out. */
int pivot_shown(Datum *out, Pivot *pivot, const Branch *row, const Branch *column, const PivotValue *value,
                Aggregate aggregate);

int pivot_lay_out(Pivot *pivot);
/* The member or the value that a line has at a level; or NO_ITEM. */
uint32_t line_member(const PivotAxis *axis, const Line *line, uint32_t level);
/* Its `t` in the file. */
const char *line_type(const Line *line);
/* Reads the looks and the words of the table's cells, and matches the new lines with the old. */
int pivot_read_former(Pivot *pivot);
int pivot_paint(Pivot *pivot);
/* Refuses if the table would cover anything. `others` are refreshed with it. */
int pivot_check_room(Pivot *pivot, const Pivot *others, size_t count, const LiveValues *live);
int pivot_mark_touched(Table *table, Range range);
/* Empties the cells that the table leaves. */
int pivot_vacate(Pivot *pivot);
int pivot_write_cells(Pivot *pivot);
/* The charts, the conditional formats and the references that covered its lines do so again. */
int pivot_stretch_followers(const Pivot *pivot);
/* Gives each GETPIVOTDATA that reads it the new names of its fields. */
int pivot_follow_renamed_fields(const Pivot *pivot);
/* After the cache is written. */
int pivot_write_definition(Pivot *pivot);
/* An x:pivotArea, with the format or the sort that it is for. */
void pivot_remove_area(const Pivot *pivot, XmlNode *area);

/* Refreshes loaded tables, which are all those of the cache, and lists them in `result` unless that is NULL. */
int pivots_refresh(Pivot *pivots, PivotCache *cache, const PivotSource *source, const LiveValues *live, Json *result);
/* One for each table of the cache's family, with nothing loaded. */
Pivot *pivots_open(PivotCache *cache);

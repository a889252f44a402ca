/* A pivot cache during a refresh: its fields, their items, and the records of its source.
 *
 * Fields and items keep the numbers that the file gave them, and new ones follow. Only writing numbers them anew, and
 * nothing is changed before that. A function that meets what cannot be refreshed gives STOP, by pivot_refuse. */
#pragma once

#include "base/collation.h"
#include "xlsx/pivot/pivot.h"

enum { NO_INDEX = INT32_MAX };

/* One of the different values of a field, or one of its groups. */
typedef struct Member {
    Datum value;
    XmlNode *node; /* As the file has it, or NULL. */
    bool is_used;  /* Some record has it. */
    bool is_kept;  /* It is written all the same, since a filter names it. */
    uint32_t written;
} Member;

typedef struct Members {
    LIST(Member) list;
    Map by_key;
    LIST(uint32_t) by_old; /* From the file's numbers. */
    uint32_t *of_record;   /* NULL while the values are not told apart. */
} Members;

/* The limits and the step of a field that is grouped by ranges. */
typedef struct Ranging {
    double start, end, step;
} Ranging;

typedef struct PivotFormula PivotFormula;

typedef struct CacheField {
    XmlNode *node; /* It has no parent if the field is new. */
    const char *name, *old_name;
    const char *header; /* As the source has it, with no number to tell it from another; or NULL. */
    uint32_t column;    /* In the source, from 0; or NO_INDEX. */
    bool is_gone;       /* The source no longer has it, or what it is made from. */
    int64_t format;     /* The id of its numbers' format. */
    Datum *values;      /* For each record. */
    Members shared;

    uint32_t base; /* The field that it groups, which may be itself; or NO_INDEX. */
    Members groups;
    Ranging ranging;
    const Members *grouped; /* The members of the base, */
    uint32_t *group_of;     /* and the group of each. */

    PivotFormula *formula;
    uint32_t written;
} CacheField;

typedef struct PivotCache {
    Context *ctx;
    Workbook *book;
    const PivotFamily *family;
    LIST(CacheField *) fields;
    uint32_t records;
    LIST(XmlNode *) slicers; /* The caches of the slicers and timelines on its tables. */
    Collation *collation;
    struct Calc *calc; /* For formulas. */
    const char *obstacle;
} PivotCache;

/* A number that its cell shows as a date has a size. */
static inline bool is_dated(Datum value) {
    return value.kind == DATUM_NUMBER && value.size;
}

/* Records why there can be no refresh, and gives STOP. */
int pivot_refuse(PivotCache *cache, const char *format, ...) PRINTF(2, 3);

/* The cells of a table, a name or a reference, as a cache names them. False if there are none. */
bool pivot_source_named(PivotSource *out, Context *ctx, Workbook *book, Sheet *home, const char *name);
/* Reads the fields from the file and the records from the source. */
int pivot_cache_open(PivotCache *cache, const PivotSource *source, const LiveValues *live);
/* Matches the source's columns with the fields, adds the new ones, and reads the records. */
int pivot_read_source(PivotCache *cache, const PivotSource *source, const LiveValues *live);
/* Takes an x:cacheField as the next field. */
int pivot_add_field(CacheField **out, PivotCache *cache, XmlNode *node);
/* Whatever the letter case; or NO_INDEX. */
uint32_t pivot_field_named(const PivotCache *cache, Slice name);

/* What a table's items stand for: a field's groups if it has any, and else its values. */
int pivot_members(Members **out, PivotCache *cache, CacheField *field);
/* Tells its own values apart. */
int pivot_list_values(PivotCache *cache, CacheField *field);
int pivot_make_groups(PivotCache *cache, CacheField *field);
/* Finds a value, or adds it. */
int members_take(uint32_t *out, Members *members, Context *ctx, Datum value);
/* NO_INDEX for each. */
uint32_t *members_unplaced(const Members *members, Context *ctx);
/* Takes the children of x:sharedItems or x:groupItems. */
int members_load(Members *members, PivotCache *cache, const XmlNode *list);
/* An x:s or one of its kin. */
Datum pivot_stored_value(const PivotCache *cache, const XmlNode *node);
/* As an attribute of a cache spells a date. */
const char *pivot_date_text(Context *ctx, double serial, bool date1904);

/* Calculated fields, and other formulas that read no cells. */

/* Names in the text are fields. `*out` is NULL if quire cannot calculate it. */
int pivot_formula_open(PivotFormula **out, PivotCache *cache, const char *text);
/* Gives the sum of a field. */
typedef Datum (*FieldSum)(const void *payload, uint32_t field);
int pivot_formula_value(Datum *out, PivotCache *cache, const PivotFormula *formula, FieldSum sum, const void *payload);
/* Sets `reads` for each of the source's fields that it needs. */
void pivot_formula_reads(bool *reads, const PivotFormula *formula);
/* The text with the fields' present names. NULL if one of them is gone. */
const char *pivot_formula_renamed(PivotCache *cache, const char *text);

/* Gives the fields and members their `written` numbers, and writes the cache's parts. */
int pivot_cache_write(PivotCache *cache);
/* Finds `cache->slicers`. */
int pivot_find_slicers(PivotCache *cache);
/* Whether one of them filters a table by a field. */
bool pivot_is_sliced(const PivotCache *cache, const Table *table, const CacheField *field);
/* After the cache is written. `is_hidden` is by member. */
void pivot_write_slicers(PivotCache *cache, const Table *table, const CacheField *field, const bool *is_hidden);

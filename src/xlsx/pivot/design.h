/* The arguments of add_pivot_table and set_pivot_table, as changes to a table and its cache. */
#pragma once

#include "xlsx/edit/edit.h"
#include "xlsx/pivot/table.h"

/* One entry of rows, columns, filters or values, and the field that it means. */
typedef struct Wish {
    const Json *json;
    uint32_t field;
    bool is_regrouped;
} Wish;

typedef LIST(Wish) Wishes;

typedef enum Zone { ZONE_ROWS, ZONE_COLUMNS, ZONE_FILTERS, ZONE_VALUES, ZONES } Zone;

typedef struct Design {
    Step *step;
    PivotCache *cache;
    Pivot *pivot;
    Range source; /* Zeroed if it is not in this workbook. */
    Wishes wishes[ZONES];
} Design;

extern const char *const zone_names[ZONES];

/* In this order. The first adds groups and calculated fields to the cache, */
int design_find_fields(Design *design);
/* the second changes the definition once pivot_load_fields has read it, */
int design_arrange(Design *design);
/* and the third chooses among the items, after pivot_load. */
int design_choose_items(Design *design);

/* Part of the second: the sorts and the rules of a field. */
int design_sort_and_filter(Design *design, const Wish *wish);
int design_field_named(uint32_t *out, const Design *design, const char *name);
/* Whether a value of the source is the one that an argument gives. */
bool design_means(const Design *design, const Json *wanted, Datum value);

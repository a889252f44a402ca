/* Where each child stands in its parent. */
#pragma once

#include "base/text.h"

typedef enum OrderForce {
    ORDER_USUAL,     /* Office writes them so, and the schema allows any order. */
    ORDER_TOLERATED, /* The schema fixes it, and Office opens a file that has another. */
    ORDER_REQUIRED
} OrderForce;

typedef struct ChildOrder {
    const char *parents;  /* Separated by spaces. */
    const char *children; /* The same. Those that are joined by | share a place. */
    OrderForce force;
} ChildOrder;

/* The last has no parents. */
extern const ChildOrder child_orders[];

/* NULL for an element that the table lacks. */
const ChildOrder *child_order_of(const char *parent);
/* From 0; or -1 for a child that has no fixed place. `order` may be NULL. */
int child_rank(const ChildOrder *order, const char *name);

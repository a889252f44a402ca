/* A sheet's conditional formats, and whether they hold for a cell. */
#pragma once

#include "xlsx/workbook.h"

enum { SCALE_STOPS = 3 }; /* The most that a colour scale has. */

typedef struct SheetRule {
    const XmlNode *node;
    RangeList ranges;
    Address origin;
    bool is_prepared;
    struct Tree *test; /* Of a rule that gives a format. */
    /* Of a colour scale, a data bar or an icon set: the values at which it turns, once rule_holds has been asked. */
    double stops[SCALE_STOPS + 2];
    size_t stop_count;
} SheetRule;

typedef LIST(SheetRule) SheetRules;

typedef struct Judging {
    Context *ctx;    /* For one question. */
    Context *memory; /* For the model and the rule's formula. */
    Workbook *book;
    struct Model **model; /* Opened when it is first needed. */
    const Sheet *sheet;
    SheetRule *rule;
} Judging;

/* Those of a sheet's frame, by priority. */
int rules_read(SheetRules *out, Context *ctx, const XmlNode *frame);
bool rule_covers(const SheetRule *rule, Address cell);
/* False too for a rule that cannot be calculated. */
int rule_holds(bool *out, const Judging *job, Address cell);
/* The differential format that it gives, or NULL. */
const XmlNode *rule_look(Workbook *book, const SheetRule *rule);
/* Its colour scale, data bar or icon set, or NULL. */
const XmlNode *rule_gauge(const SheetRule *rule);
/* NULL for a rule that leaves the number format alone. */
const char *rule_format_code(Workbook *book, const SheetRule *rule);
/* Those that decide number formats; none if no rule gives one. */
int rules_read_formats(SheetRules *out, Context *ctx, Workbook *book, const XmlNode *frame);
/* The one of them whose number format a cell shows, or NULL. Nothing is calculated for a cell that none could reach. */
int rules_find_format(const SheetRule **out, Judging *job, const SheetRules *rules, Address cell);

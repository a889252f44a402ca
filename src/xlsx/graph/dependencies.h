/* What follows from the dependencies between a workbook's formulas. */
#pragma once

#include "xlsx/graph/graph.h"

/* Make the graph once with graph_build(&graph, ctx, book, NULL), and ask it any number of questions. */

/* [["Plan!B2", "Plan!B3"], ...]: the cells and names of each circular reference, at most `most` of each. They are
 * listed even if the workbook allows them, which workbook_iterates tells. */
int dependencies_cycles(Json **out, Graph *graph, size_t most);
bool workbook_iterates(const Workbook *book);

/* {cell, formula, precedents, dependants, downstream} for office_parse. */
int dependencies_trace(Json **out, Graph *graph, Sheet *sheet, Address address);
/* Adds a node's "formula", as typed. */
int dependencies_describe_formula(Json *entry, Context *ctx, Graph *graph, const Node *node);

/* Drops the stored value of every formula, and the charts' copies of them. Call workbook_save afterwards. */
int workbook_drop_all_values(Workbook *book);
/* The same for those downstream of what was edited. Says whether any formula then has no value. */
int workbook_drop_stale_values(bool *lacks_values, Workbook *book);
/* False if nothing was edited that a formula could see. */
bool workbook_may_be_outdated(const Workbook *book);
/* The same for one node's cells, which count as edited. */
int graph_drop_value(Graph *graph, const Node *node);
/* Brings the charts' caches in step with the edited cells. */
int workbook_refresh_caches(Workbook *book);

/* office_check, as a format sees it. A format's checks are its Format's `check`. */
#pragma once

#include "base/json.h"
#include "opc/package.h"

/* An error is what makes Office ask to repair the file, or a formula's error value. */
typedef enum Severity { SEVERITY_ERROR, SEVERITY_WARNING, SEVERITY_NOTE } Severity;

typedef struct Check {
    Context *ctx;
    Package *package;
    /* Set after an edit: look only at the parts for which check_wants is true, and skip what is costly. */
    bool touched_only;
    Package *like; /* If set, the parts that count as touched are those that have changed in this package. */
    Json *findings;
    Map counts;       /* By code. Past a few of a code, findings are only counted. */
    Map plain_sheets; /* By their parts' names: those that were read to the end, and hide no row or column. */
} Check;

/* `code` is in static storage. `where` names the cell, block or slide, as in "Plan!B2", "[k3x9a]" or "slide 3 [5]". */
void check_report(Check *check, Severity severity, const char *code, const char *where, const char *hint,
                  const char *format, ...) PRINTF(6, 7);
bool check_wants(const Check *check, const Part *part);
/* Reports a {{name}}, or filler such as "Lorem ipsum", as placeholder_left. */
void check_placeholders(Check *check, const char *where, Slice text);
/* Sorts the findings by severity, and adds them to a result with the count of each code that was cut. */
void check_finish(Check *check, Json *result);

/* Judging a package, and comparing two. */
#pragma once

#include "format/check.h"
#include "opc/sniff.h"

/* What makes Office ask to repair any package. */
int review_structure(Check *check);
/* That, and then the checks of the family's format. */
int review_package(Check *check, Family family);

typedef struct Diff {
    Context *ctx;
    Json *changes;
    size_t count, most;    /* Past `most`, changes are only counted. */
    bool names_all_places; /* Of a change of format that several share, and not only the first few. */
    /* While it is set, changes of format wait here, and equal ones are one entry that lists its places. */
    Json *groups;
    Map groups_by_change;
} Diff;

/* `before` and `after` may be NULL. Long texts are cut down to the words that differ. */
void diff_report(Diff *diff, const char *kind, const char *where, const char *before, const char *after);
int diff_workbooks(Diff *diff, Package *before, Package *after);
int diff_documents(Diff *diff, Package *before, Package *after);
int diff_decks(Diff *diff, Package *before, Package *after);
/* Adds `parts_that_differ` to `out`, so that no change that was found is not taken for no difference. */
int diff_parts(Json *out, Context *ctx, Package *before, Package *after);
/* Lines of text, as for two PDF or text files. */
int diff_lines(Diff *diff, Slice before, Slice after);

/* Warns if an Office file that a script saved has lost parts or stored values. */
void warn_of_damage(Context *ctx, const char *path, int before, int after);

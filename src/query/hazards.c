/* Whether a statement uses a column in a way that its content would make wrong. */
#include "query/query.h"
#include "query/statement.h"

int source_note_hazard(Database *database, Source *source, const char *column, Hazard hazard) {
    Hazard *kept = map_get(&source->hazards, column);
    if (kept && kept->kind <= hazard.kind)
        return 0;
    NEED(kept = NEW(database->ctx, Hazard));
    *kept = hazard;
    return map_put(database->ctx, &source->hazards, column, kept);
}

static bool mentions(const char *sql, const char *const *words) {
    for (; *words; words++)
        if (strcasestr(sql, *words))
            return true;
    return false;
}

const Hazard *source_hazard(const Database *database, const Source *source, const char *column) {
    const Hazard *hazard = map_get(&source->hazards, column);
    const char *sql = database->sql;
    if (source->second_list && sql && !strcasestr(sql, "_row"))
        return source->second_list;
    if (!hazard || hazard->kind == HAZARD_UNCALCULATED)
        return hazard;
    if (!sql)
        return NULL;
    if (hazard->kind == HAZARD_AMBIGUOUS || hazard->kind == HAZARD_MISUSED)
        return hazard;
    bool is_heeded = hazard->kind == HAZARD_CURRENCIES
                         ? strcasestr(sql, hazard->key) || strcasestr(sql, "currency")
                         : mentions(sql, (const char *[]){"typeof", "cast(", "date(", NULL});
    return !is_heeded && statement_uses(sql, column) & USES_CALCULATED ? hazard : NULL;
}

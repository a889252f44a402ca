/* What refresh_data does alike in decks and documents: finding the sources, and listing what changed. */
#include "base/effect.h"
#include "base/suggest.h"
#include "drawing/link.h"
#include "drawing/rows.h"

#include <math.h>

enum { MOST_FIGURES_LISTED = 500 };

Refresh refresh_begin(Edit *edit, const Json *op, Json *change) {
    effect_allow(op, "unlink");
    return (Refresh){
        .ctx = edit->ctx, .edit = edit, .op = op, .change = change, .only_checks = json_boolean(op, "check", false)};
}

/* A source is named by its path from the root, as the file has it, or by its file's name alone. */
int refresh_from(Json **out, Refresh *refresh, const Json *link) {
    Context *ctx = refresh->ctx;
    const char *path = link_source_path(ctx, text_or(refresh->edit->folder, ""), link),
               *const names[] = {path, text_format(ctx, "./%s", path), json_string(json_get(link, "from"), "path", ""),
                                 text_after_last(path, '/')};
    const Json *other = NULL;
    for (size_t index = 0; index < COUNT(names) && !other; index++)
        other = json_get(json_get(refresh->op, "sources"), names[index]);
    if (!map_get(&refresh->used_sources, text_format(ctx, "=%s", path)))
        TRY(LIST_ADD(ctx, &refresh->sources, path));
    TRY(map_put(ctx, &refresh->used_sources, text_format(ctx, "=%s", path), path));
    if (other)
        TRY(map_put(ctx, &refresh->used_sources, other->string, other));
    *out = cJSON_IsObject(json_get(link, "from")) ? json_copy(ctx, json_get(link, "from")) : json_new_object(ctx);
    json_set(*out, "path", json_new_string(ctx, other ? other->valuestring : path));
    refresh->links += refresh->where != NULL;
    return context_check(ctx);
}

/* The letters or the digits of an address such as "Top!B2". */
static const char *line_of(Context *ctx, const Json *from, bool is_column) {
    const char *cell = text_after_last(json_string(from, "range", ""), '!');
    size_t letters = strcspn(cell, "0123456789");
    return is_column ? slice_copy(ctx, (Slice){cell, letters}) : cell + letters;
}

/* A figure follows the name of its row, while the cell that held that name gives whatever it holds now. Shown together
 * after the rows were sorted, they would give one person another's figure. So too with columns. */
static int refuse_parting(Refresh *refresh, const Json *from, const Json *now, bool is_column) {
    Context *ctx = refresh->ctx;
    const Json *follow = json_get(from, "follow");
    const char *kind = is_column ? "column" : "row", *own = json_string(follow, "text", NULL),
               *range = json_string(from, "range", "");
    if (!own)
        return 0;
    const char *name = json_string(json_first(json_get(follow, kind)), "mark", ""),
               *const marks[] = {own, slice_copy(ctx, (Slice){name, strnlen(name, strlen(own))})},
               *line = line_of(ctx, now, is_column),
               *place = text_format(ctx, "%s|%s|%.*s|%s", json_string(from, "path", ""), json_string(from, "sheet", ""),
                                    (int)(text_after_last(range, '!') - range), range, line_of(ctx, from, is_column));
    /* The cell is noted as a name and as a figure, and each looks for its counterpart. */
    for (size_t role = 0; role < COUNT(marks); role++) {
        const Json *other = map_get(&refresh->named_lines, text_format(ctx, "%s|%s|%zu", place, marks[role], 1 - role));
        if (other && !text_equal(line_of(ctx, other, is_column), line))
            return FAIL(ctx, QUIRE_REFUSED,
                        "To show whichever comes first or last, link both to defined names, which take exactly their "
                        "cells. Otherwise link the name anew with from, or type it.",
                        "a linked name and its figure were in one %s, and would now come from %s and %s", kind,
                        json_string(role ? other : now, "range", ""), json_string(role ? now : other, "range", ""));
        TRY(map_put(ctx, &refresh->named_lines, text_format(ctx, "%s|%s|%zu", place, marks[role], role), now));
    }
    return 0;
}

int refresh_read(const SourceTable **out, Refresh *refresh, Json *link, SourceUse use) {
    Context *ctx = refresh->ctx;
    const Host *host = refresh->edit->host;
    Json *from;
    TRY(refresh_from(&from, refresh, link));
    const char *key = text_format(ctx, "%d%s", use, json_print(ctx, from));
    SourceTable *table = map_get(&refresh->tables, key);
    if (!table) {
        NEED(table = NEW(ctx, SourceTable));
        TRY(host->read_source(table, host->self, from, use));
        TRY(map_put(ctx, &refresh->tables, key, table));
    }
    TRY(refuse_parting(refresh, from, table->again, false));
    TRY(refuse_parting(refresh, from, table->again, true));
    link_renew(refresh->edit, link, table);
    *out = table;
    return 0;
}

static Json *entry_for(Refresh *refresh, const Json *link) {
    Context *ctx = refresh->ctx;
    const char *source = link_source_path(ctx, text_or(refresh->edit->folder, ""), link);
    if (text_equal(json_string(refresh->entry, "where", NULL), refresh->where) &&
        text_equal(json_string(refresh->entry, "source", NULL), source))
        return refresh->entry;
    refresh->entry = json_add_object(ctx, json_array_at(ctx, refresh->change, "changed"), NULL);
    json_add_string(ctx, refresh->entry, "where", refresh->where);
    json_add_string(ctx, refresh->entry, "kind", json_string(link, "kind", NULL));
    json_add_string(ctx, refresh->entry, "source", source);
    return refresh->entry;
}

void refresh_note(Refresh *refresh, const Json *link, const char *name, const Json *before, const Json *after) {
    Context *ctx = refresh->ctx;
    if (!refresh->where)
        return;
    Json *entry = entry_for(refresh, link);
    /* Each thing that changed has at least its first figure listed. */
    if (++refresh->figures > MOST_FIGURES_LISTED && json_get(entry, "figures")) {
        json_set(entry, "more", json_new_number(ctx, json_number(entry, "more", 0) + 1));
        return;
    }
    Json *figure = json_add_object(ctx, json_array_at(ctx, entry, "figures"), NULL);
    json_add_string(ctx, figure, "name", name);
    json_add(figure, "old", before ? json_copy(ctx, before) : json_new_null(ctx));
    json_add(figure, "new", after ? json_copy(ctx, after) : json_new_null(ctx));
}

/* NULL for an empty cell. */
static const Json *figure_of(const Json *cell) {
    cell = cJSON_IsObject(cell) ? json_get(cell, "text") : cell;
    return cJSON_IsNull(cell) || text_equal(cJSON_GetStringValue(cell), "") ? NULL : cell;
}

static bool are_alike(const Json *a, const Json *b) {
    if (cJSON_IsNumber(a) && cJSON_IsNumber(b))
        return fabs(a->valuedouble - b->valuedouble) <= 1e-11 * fabs(a->valuedouble);
    return a == b || text_equal(cJSON_GetStringValue(a), cJSON_GetStringValue(b));
}

/* Where red is the only sign, a figure can change and keep its text. */
static bool turns_sign(const Json *shown, const Json *cell) {
    return json_get(cell, "red_by_sign") && figure_of(cell) && !strpbrk(json_string(cell, "text", ""), "-(") &&
           are_alike(figure_of(shown), figure_of(cell)) && !json_get(shown, "shows_red") != !json_get(cell, "red");
}

/* Positions past the new table's end stand for the old lines that are gone. */
static size_t old_line(const LinePairs *pairs, size_t line, size_t count) {
    if (line < count)
        return pairs->same[line];
    return pairs->heirs[line - count] == NO_MATCH ? line - count : NO_MATCH;
}

static const char *line_name(const LinePairs *pairs, size_t line, size_t old) {
    return line < pairs->names.count ? pairs->names.items[line] : pairs->old_names.items[old];
}

int refresh_compare(bool *differs, Refresh *refresh, const Json *link, const Json *before, const Json *after,
                    size_t header_rows) {
    Context *ctx = refresh->ctx;
    Rows old, fresh;
    LinePairs rows, columns;
    size_t figures = refresh->figures;
    TRY(rows_of(&old, ctx, before, header_rows));
    TRY(rows_of(&fresh, ctx, after, header_rows));
    TRY(rows_pair(&rows, ctx, &old, &fresh, false));
    TRY(rows_pair(&columns, ctx, &old, &fresh, true));
    *differs = old.height != fresh.height || old.width != fresh.width;
    for (size_t row = 0; row < fresh.height + old.height; row++) {
        for (size_t column = 0; column < fresh.width + old.width; column++) {
            size_t old_row = old_line(&rows, row, fresh.height), old_column = old_line(&columns, column, fresh.width);
            const Json *was = figure_of(rows_cell(&old, old_row, old_column)),
                       *is = figure_of(rows_cell(&fresh, row, column));
            *differs |= !are_alike(figure_of(rows_cell(&old, row, column)), is);
            bool is_name = row < header_rows || (!column && fresh.width > 1) || column == fresh.width;
            const Json *cell = rows_cell(&fresh, row, column);
            bool turns = row >= header_rows && turns_sign(rows_cell(&old, old_row, old_column), cell);
            *differs |= turns;
            if (turns) {
                const Json *negative =
                    json_new_string(ctx, text_format(ctx, "%s in red", json_string(cell, "text", "")));
                *(json_get(cell, "red") ? &is : &was) = negative;
            }
            if (are_alike(was, is) || (is_name && (!was || !is)))
                continue;
            const char *own = line_name(&rows, row, old_row), *heading = line_name(&columns, column, old_column);
            refresh_note(refresh, link,
                         is_name ? NULL : text_format(ctx, "%s%s%s", own, *own && *heading ? ", " : "", heading), was,
                         is);
        }
        TRY(context_check(ctx));
    }
    if (*differs && figures == refresh->figures && refresh->where)
        json_add_flag(ctx, entry_for(refresh, link), "rearranged", true);
    return 0;
}

/* The first few words of one table that the other lacks, each in quotes. */
static int list_lost_words(Buffer *out, Context *ctx, const Json *before, const Json *after) {
    enum { MOST_NAMED = 5 };
    Map known = {0};
    size_t count = 0;
    EACH_JSON (row, after)
        EACH_JSON (cell, row)
            if (link_is_wording(cell))
                TRY(map_put(ctx, &known, figure_of(cell)->valuestring, cell));
    EACH_JSON (row, before) {
        EACH_JSON (cell, row) {
            const char *text = link_is_wording(cell) ? figure_of(cell)->valuestring : NULL;
            if (!text || map_get(&known, text) || count == MOST_NAMED)
                continue;
            buffer_format(out, "%s\"%s\"", count++ ? ", " : ": the workbook lacks ", text_brief(ctx, text, 40));
            TRY(map_put(ctx, &known, text, cell));
        }
    }
    return 0;
}

int refresh_guard_words(Refresh *refresh, const Json *link, const Json *before, const Json *after) {
    Context *ctx = refresh->ctx;
    const char *words = link_table_words(ctx, before);
    if (text_equal(words, json_string(link, "words", words)) || text_equal(words, link_table_words(ctx, after)) ||
        text_equal(words, json_string(link, "words_if_rejected", "")))
        return 0;
    bool is_chart = text_equal(json_string(link, "kind", NULL), "chart");
    BUFFER(lost, ctx);
    TRY(list_lost_words(&lost, ctx, before, after));
    return FAIL(ctx, QUIRE_REFUSED,
                text_format(ctx,
                            "Refresh the file as it was before, and change the words afterwards. Or give %s its from "
                            "again to take the workbook's words, or %s to keep your own and end the link.",
                            is_chart ? "set_chart_data" : "set_table", is_chart ? "series" : "rows"),
                "words in the %s were changed since it was linked, which a refresh would undo%s",
                is_chart ? "chart" : "table", buffer_text(&lost));
}

int refresh_compare_table(bool *differs, Refresh *refresh, Json *link, const Json *before, const Json *after,
                          size_t header_rows) {
    Context *ctx = refresh->ctx;
    const char *size = link_table_size(ctx, before), *linked = json_string(link, "size", size);
    TRY(refresh_compare(differs, refresh, link, before, after, header_rows));
    if (*differs && !text_equal(size, linked) && !text_equal(size, json_string(link, "size_if_rejected", "")))
        return FAIL(ctx, QUIRE_REFUSED,
                    "Give set_table its from again to take the workbook's rows and columns, or rows to keep your own "
                    "and end the link.",
                    "rows or columns were added to the table or deleted from it, which a refresh would undo: it was "
                    "linked as %s, and is %s",
                    linked, size);
    if (*differs)
        TRY(refresh_guard_words(refresh, link, before, after));
    json_remove(link, json_get(link, "size_if_rejected"));
    json_remove(link, json_get(link, "words_if_rejected"));
    json_set(link, "words", json_new_string(ctx, link_table_words(ctx, after)));
    json_set(link, "size", json_new_string(ctx, link_table_size(ctx, after)));
    return 0;
}

int refresh_outcome(Refresh *refresh, const Json *link, int status) {
    Context *ctx = refresh->ctx;
    if (!status || context_check(ctx))
        return status;
    if (refresh->only_checks) {
        if (!refresh->where)
            return 0;
        Json *entry = entry_for(refresh, link);
        json_set(entry, "problem", json_new_string(ctx, text_copy(ctx, ctx->call->error.message)));
        if (status == QUIRE_REFUSED)
            json_set(entry, "remedy", json_new_string(ctx, text_copy(ctx, ctx->call->error.hint)));
        return 0;
    }
    const char *path = link_source_path(ctx, text_or(refresh->edit->folder, ""), link);
    int file;
    if (status == QUIRE_NOT_FOUND && !json_get(refresh->op, "sources")) {
        const char *message = text_copy(ctx, ctx->call->error.message), *hint = text_copy(ctx, ctx->call->error.hint);
        if (refresh->edit->host->open_file(&file, refresh->edit->host->self, path))
            hint = text_format(ctx, "Say where it is now with sources: {\"%s\": PATH}.", path);
        context_fail(ctx, status, hint, "%s", message);
    }
    context_locate_error(ctx, "%s", text_or(refresh->where, "a linked figure"));
    return status;
}

int refresh_end(Refresh *refresh) {
    Context *ctx = refresh->ctx;
    if (!refresh->links && !refresh->only_checks)
        return FAIL(ctx, QUIRE_NOT_FOUND,
                    "Give a chart, a table or a fill its data with from: {path, sheet, range} once, which links it.",
                    "the file has no links to a workbook");
    EACH_JSON (source, json_get(refresh->op, "sources"))
        if (!map_get(&refresh->used_sources, source->string))
            return FAIL(ctx, QUIRE_NOT_FOUND, suggest_hint(ctx, source->string, "sources", &refresh->sources),
                        "nothing is linked to %s", text_brief(ctx, source->string, 120));
    for (size_t index = 0; refresh->only_checks && index < refresh->sources.count; index++)
        json_add_string(ctx, json_array_at(ctx, refresh->change, "sources"), NULL, refresh->sources.items[index]);
    json_add_count(ctx, refresh->change, "links", refresh->links);
    json_add_count(ctx, refresh->change, "figures", refresh->figures);
    return 0;
}

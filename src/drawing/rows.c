/* Pairing a table's new rows and columns with its old ones. */
#include "drawing/rows.h"

#include "base/map.h"
#include "base/number.h"

int rows_of(Rows *out, Context *ctx, const Json *rows, size_t header_rows) {
    *out = (Rows){.height = json_count(rows)};
    out->header_rows = MIN(header_rows, out->height);
    EACH_JSON (row, rows)
        out->width = MAX(out->width, json_count(row));
    NEED(out->cells = NEW_ARRAY(ctx, const Json *, out->height * out->width + 1));
    size_t line = 0;
    EACH_JSON (row, rows) {
        const Json **next = out->cells + out->width * line++;
        EACH_JSON (cell, row)
            *next++ = cell;
    }
    return 0;
}

const Json *rows_cell(const Rows *rows, size_t row, size_t column) {
    return row < rows->height && column < rows->width ? rows->cells[row * rows->width + column] : NULL;
}

const char *rows_text(Context *ctx, const Rows *rows, size_t row, size_t column) {
    const Json *cell = rows_cell(rows, row, column);
    cell = cJSON_IsObject(cell) ? json_get(cell, "text") : cell;
    if (cJSON_IsBool(cell))
        return cJSON_IsTrue(cell) ? "true" : "false";
    return cJSON_IsNumber(cell) ? number_shown(ctx, cell->valuedouble) : text_or(cJSON_GetStringValue(cell), "");
}

/* 1 or -1 for a figure such as "$1,200", "(3.5)" or "−4 pp"; 0 for other text. */
static int sign_of(const char *text) {
    size_t lead = strcspn(text, "0123456789"), letters = 0;
    for (const char *at = text; *at; at++)
        letters += is_letter(*at);
    Slice before = {text, lead};
    if (!text[lead] || letters > 3 || lead > 6)
        return 0;
    return slice_contains(before, "-") || slice_contains(before, "−") || slice_contains(before, "(") ? -1 : 1;
}

/* A figure that is no year, number or code: "0.14", "12%" or "$5". */
static bool is_amount(const char *text) {
    const char *point = strchr(text, '.');
    return sign_of(text) && (strpbrk(text, "%$") || strstr(text, "€") || strstr(text, "£") ||
                             (point && !strchr(point + 1, '.') && !text[strspn(text, "-0123456789,.")]));
}

/* Whether the first column holds values, which name nothing: one that turns up in another row is there by chance. */
static bool begins_with_values(Context *ctx, const Rows *rows) {
    for (size_t row = rows->header_rows; row < rows->height; row++) {
        const char *first = rows_text(ctx, rows, row, 0);
        if (!is_amount(first) && (rows->width > 1 || first[strspn(first, "-0123456789, ")]))
            return false;
    }
    return true;
}

/* Whether the first column only counts the rows, as in a ranking, or leaves some unnamed. */
static bool needs_second_column(Context *ctx, const Rows *rows, bool *is_rank) {
    size_t blanks = 0, words = 0;
    *is_rank = true;
    for (size_t row = rows->header_rows; row < rows->height; row++) {
        const char *first = rows_text(ctx, rows, row, 0), *second = rows_text(ctx, rows, row, 1);
        blanks += !*first || (row && text_equal(first, rows_text(ctx, rows, row - 1, 0)));
        words += *second && !sign_of(second);
        *is_rank &= !*first || (sign_of(first) && strlen(first) <= 3) || is_amount(first);
    }
    return (blanks || *is_rank) && 2 * words > rows->height - rows->header_rows;
}

static int name_rows(TextList *out, Context *ctx, const Rows *rows, bool takes_second, bool is_rank) {
    const char *group = "";
    for (size_t row = 0; row < rows->height; row++) {
        const char *name = rows_text(ctx, rows, row, 0), *second = rows_text(ctx, rows, row, 1);
        group = *name ? name : group;
        if (takes_second && *second)
            name = is_rank ? second : text_format(ctx, "%s %s", group, second);
        TRY(LIST_ADD(ctx, out, name));
    }
    return 0;
}

static int name_columns(TextList *out, Context *ctx, const Rows *rows) {
    for (size_t column = 0; column < rows->width; column++) {
        BUFFER(name, ctx);
        for (size_t row = 0; row < rows->header_rows; row++) {
            size_t own = column;
            while (row + 1 < rows->header_rows && own > 1 && !*rows_text(ctx, rows, row, own))
                own--;
            if (*rows_text(ctx, rows, row, own))
                buffer_format(&name, "%s%s", name.size ? " " : "", rows_text(ctx, rows, row, own));
        }
        TRY(LIST_ADD(ctx, out, buffer_keep(&name, ctx)));
    }
    return 0;
}

static TextList without_first(const TextList *names, size_t count) {
    return count < names->count ? (TextList){names->items + count, names->count - count, 0} : (TextList){0};
}

int rows_pair(LinePairs *out, Context *ctx, const Rows *old, const Rows *fresh, bool columns) {
    bool is_rank, takes_second = needs_second_column(ctx, old, &is_rank);
    *out = (LinePairs){0};
    TRY(columns ? name_columns(&out->old_names, ctx, old)
                : name_rows(&out->old_names, ctx, old, takes_second, is_rank));
    TRY(columns ? name_columns(&out->names, ctx, fresh) : name_rows(&out->names, ctx, fresh, takes_second, is_rank));
    size_t fixed = MIN(columns ? 1 : fresh->header_rows, MIN(out->names.count, out->old_names.count)), *matches,
           old_fixed = columns ? fixed : MAX(old->header_rows, fixed);
    TextList old_rest = without_first(&out->old_names, old_fixed), rest = without_first(&out->names, fixed);
    TRY(names_match(&matches, &out->matched, ctx, &old_rest, &rest));
    NEED(out->same = NEW_ARRAY(ctx, size_t, out->names.count + 1));
    for (size_t line = 0; line < out->names.count; line++) {
        if (line < fixed)
            out->same[line] = line + old_fixed - fixed;
        else
            out->same[line] = matches[line - fixed] == NO_MATCH ? NO_MATCH : matches[line - fixed] + old_fixed;
    }
    return names_invert(&out->heirs, ctx, out->same, out->names.count, out->old_names.count);
}

static const char *trait(const Rows *rows, size_t row, size_t column, const char *key) {
    return json_string(rows_cell(rows, row, column), key, "");
}

static bool is_banded(const TablePlan *plan) {
    const Rows *old = &plan->old;
    size_t first = old->header_rows, end = old->height - plan->has_total;
    bool alternates = end >= first + 3 && !text_equal(trait(old, first, 0, "fill"), trait(old, first + 1, 0, "fill"));
    for (size_t row = first + 2; row < end; row++)
        alternates &= text_equal(trait(old, row, 0, "fill"), trait(old, row - 2, 0, "fill"));
    /* One row of three that stands out is a highlight. */
    return alternates && end > first + 3;
}

/* The first body row that has the look of most of them. Of two looks that are as common, the plainer. */
static int usual_row(size_t *out, const TablePlan *plan) {
    const Rows *old = &plan->old;
    size_t most = 0, end = MAX(old->height - plan->has_total, 1),
           *counts = NEW_ARRAY(plan->ctx, size_t, old->height + 1);
    Map firsts = {0};
    NEED(counts);
    *out = MIN(old->header_rows, old->height - 1);
    for (size_t row = old->header_rows; row < end; row++) {
        const char *look =
            text_format(plan->ctx, "%s %s %s %s", trait(old, row, 0, "look"), trait(old, row, old->width - 1, "look"),
                        trait(old, row, 0, "color"), plan->is_banded ? "" : trait(old, row, 0, "fill"));
        if (!map_get(&firsts, look))
            TRY(map_put(plan->ctx, &firsts, look, &counts[row]));
        const Json *first = rows_cell(old, row, 0);
        bool is_plain = !json_get(first, "bold") && !json_get(first, "columns") && *rows_text(plan->ctx, old, row, 0);
        *(size_t *)map_get(&firsts, look) += is_plain ? 4U + !*trait(old, row, 0, "fill") : 1U;
    }
    for (size_t row = old->header_rows; row < end; row++) {
        *out = counts[row] > most ? row : *out;
        most = MAX(most, counts[row]);
    }
    return 0;
}

/* Where no name is known, lines keep their positions, and come and go before a total. */
static void pair_by_position(size_t *models, size_t count, size_t old_count, bool has_total) {
    bool keeps_last = has_total && count > 2 && old_count > 2;
    for (size_t line = 0; line < MIN(count, old_count) - keeps_last; line++)
        models[line] = line;
    if (keeps_last)
        models[count - 1] = old_count - 1;
}

static int choose_models(TablePlan *plan, bool columns) {
    Context *ctx = plan->ctx;
    LinePairs pairs;
    size_t usual = 0, *taken;
    TRY(rows_pair(&pairs, ctx, &plan->old, &plan->fresh, columns));
    size_t count = pairs.names.count, old_count = pairs.old_names.count, *models = plan->models[columns] = pairs.same;
    bool is_rank;
    if (!columns && begins_with_values(ctx, &plan->old) && !needs_second_column(ctx, &plan->old, &is_rank)) {
        pairs.matched = 0;
        for (size_t line = plan->fresh.header_rows; line < count; line++)
            models[line] = NO_MATCH;
    }
    if (pairs.matched)
        TRY(names_match_stems(models, ctx, &pairs.old_names, &pairs.names));
    else
        pair_by_position(models, count, old_count, plan->has_total && !columns);
    TRY(names_invert(&taken, ctx, models, count, old_count));
    for (size_t line = 0; line < count; line++) {
        /* A column that has a new name is the one in its place, and so is a total. */
        size_t old = columns ? line : old_count - 1;
        bool is_total = line + 1 == count && (plan->has_total || json_get(rows_cell(&plan->fresh, line, 0), "total"));
        if (models[line] == NO_MATCH && old < old_count && taken[old] == NO_MATCH && (columns || is_total))
            taken[models[line] = old] = line;
    }
    plan->heirs[columns] = taken;
    if (!columns)
        TRY(usual_row(&usual, plan));
    for (size_t line = 0; line < count; line++) {
        if (columns)
            usual = line > 1 ? models[line - 1] : MIN(1, old_count - 1);
        models[line] = models[line] == NO_MATCH ? usual : models[line];
    }
    return 0;
}

static bool is_free(const TablePlan *plan, Merge merge) {
    bool is_free = merge.top + merge.height <= plan->fresh.height && merge.left + merge.width <= plan->fresh.width;
    for (size_t row = merge.top; is_free && row < merge.top + merge.height; row++)
        for (size_t column = merge.left; column < merge.left + merge.width; column++)
            is_free &=
                !plan->merges[row * plan->fresh.width + column] &&
                ((row == merge.top && column == merge.left) || !*rows_text(plan->ctx, &plan->fresh, row, column));
    return is_free;
}

static int add_merge(TablePlan *plan, Merge merge) {
    if (merge.height * merge.width < 2 || !is_free(plan, merge))
        return 0;
    Merge *kept = NEW(plan->ctx, Merge);
    NEED(kept);
    *kept = merge;
    for (size_t row = merge.top; row < merge.top + merge.height; row++)
        for (size_t column = merge.left; column < merge.left + merge.width; column++)
            plan->merges[row * plan->fresh.width + column] = kept;
    return 0;
}

static Merge merge_at(const Rows *rows, size_t row, size_t column) {
    const Json *cell = rows_cell(rows, row, column);
    return (Merge){row, column, (size_t)MAX(json_integer(cell, "rows", 1), 1),
                   (size_t)MAX(json_integer(cell, "columns", 1), 1)};
}

bool rows_show_mark(Context *ctx, const Rows *old, const char *mark) {
    bool has_merge = false;
    for (size_t at = 0; at < old->height * old->width; at++) {
        Merge merge = merge_at(old, at / old->width, at % old->width);
        if (text_equal(rows_text(ctx, old, merge.top, merge.left), mark))
            return false;
        has_merge |= (text_equal(mark, "^") ? merge.height : merge.width) > 1;
    }
    return has_merge;
}

static bool has_mark(const TablePlan *plan, size_t row, size_t column, const char *mark) {
    return text_equal(cJSON_GetStringValue(rows_cell(&plan->fresh, row, column)), mark);
}

/* Rows that come back as the view showed them have their merges as marks. */
static int add_marked_merges(TablePlan *plan) {
    Rows *fresh = &plan->fresh;
    bool joins_up = rows_show_mark(plan->ctx, &plan->old, "^"), joins_left = rows_show_mark(plan->ctx, &plan->old, "<");
    for (size_t at = 0; at < fresh->height * fresh->width; at++) {
        Merge merge = {at / fresh->width, at % fresh->width, 1, 1};
        while (joins_left && has_mark(plan, merge.top, merge.left + merge.width, "<"))
            merge.width++;
        while (joins_up && has_mark(plan, merge.top + merge.height, merge.left, "^"))
            merge.height++;
        for (size_t inner = 1; inner < merge.height * merge.width; inner++) {
            size_t row = merge.top + inner / merge.width, column = merge.left + inner % merge.width;
            if (has_mark(plan, row, column, "^") || has_mark(plan, row, column, "<"))
                fresh->cells[row * fresh->width + column] = NULL;
        }
        TRY(add_merge(plan, merge));
    }
    return 0;
}

static bool is_blank(const TablePlan *plan, size_t row, size_t column) {
    return row < plan->old.height && column < plan->old.width && !*rows_text(plan->ctx, &plan->old, row, column);
}

/* An old merge goes with its first cell, and reaches as far as the new cells are empty, so that it hides no value. */
static int keep_merge(TablePlan *plan, Merge old) {
    Merge merge = {plan->heirs[0][old.top], plan->heirs[1][old.left], 1, 1};
    bool is_in_header = old.top < plan->old.header_rows;
    if (old.height * old.width < 2 || merge.top == NO_MATCH || merge.left == NO_MATCH)
        return 0;
    size_t widest = old.width > 1 && (is_in_header || old.left + old.width == plan->old.width) ? SIZE_MAX : old.width,
           tallest = old.height > 1 && !is_in_header ? SIZE_MAX : old.height;
    /* Where an empty cell followed it before, being empty does not say that a cell belongs to it. */
    if (is_blank(plan, old.top, old.left + old.width))
        widest = old.width;
    if (is_blank(plan, old.top + old.height, old.left))
        tallest = old.height;
    while (merge.width < widest && is_free(plan, (Merge){merge.top, merge.left, 1, merge.width + 1}))
        merge.width++;
    while (merge.height < tallest && is_free(plan, (Merge){merge.top + merge.height, merge.left, 1, merge.width}) &&
           !*rows_text(plan->ctx, &plan->fresh, merge.top + merge.height, merge.left))
        merge.height++;
    return add_merge(plan, merge);
}

/* Colour tells the sign if all that is below zero has one colour, and nothing above zero has it. */
static void find_negative(TablePlan *plan) {
    const Rows *old = &plan->old;
    for (int sign = -1; sign <= 1; sign += 2) {
        for (size_t at = old->header_rows * old->width; at < old->height * old->width; at++) {
            size_t row = at / old->width, column = at % old->width;
            if (!column || sign_of(rows_text(plan->ctx, old, row, column)) != sign)
                continue;
            if (sign < 0 && plan->negative[0] == NO_MATCH)
                memcpy(plan->negative, (size_t[]){row, column}, sizeof plan->negative);
            if (text_equal(trait(old, row, column, "color"),
                           trait(old, plan->negative[0], plan->negative[1], "color")) != (sign < 0)) {
                plan->negative[0] = NO_MATCH;
                return;
            }
        }
    }
}

/* What the colours of a column say about its words. */
typedef struct Legend {
    Map rows;         /* For each status, the first row that has it. */
    bool is_sound;    /* All its texts are short words, and those that are equal have the same colours. */
    bool has_several; /* Statuses stand out in more than one way. */
} Legend;

static const char *status_of(Context *ctx, const char *text) {
    BUFFER(status, ctx);
    Slice words = slice_trim(slice_of(text));
    for (size_t at = 0; at < words.size; at++)
        buffer_put(&status, (char)to_upper(words.data[at]));
    return buffer_keep(&status, ctx);
}

static bool has_colors_of(const Rows *rows, size_t row, size_t column, size_t other_row, size_t other_column) {
    return text_equal(trait(rows, row, column, "fill"), trait(rows, other_row, other_column, "fill")) &&
           text_equal(trait(rows, row, column, "color"), trait(rows, other_row, other_column, "color"));
}

/* Whether a cell has colours of its own, and not those of its row, whose first cell may be set off. */
static bool stands_out(const TablePlan *plan, size_t row, size_t column) {
    const Rows *old = &plan->old;
    bool has_other_words = false;
    if ((!*trait(old, row, column, "fill") && !*trait(old, row, column, "color")) ||
        has_colors_of(old, row, column, row, 0))
        return false;
    for (size_t other = 1; other < old->width; other++) {
        if (!has_colors_of(old, row, column, row, other))
            return true;
        has_other_words |= !text_equal(trait(old, row, column, "text"), trait(old, row, other, "text"));
    }
    return !has_other_words;
}

static int read_legend(Legend *out, const TablePlan *plan, size_t column) {
    enum { LONGEST_STATUS = 24 };
    Context *ctx = plan->ctx;
    const Rows *old = &plan->old;
    size_t coded = NO_MATCH;
    for (size_t row = old->header_rows; row < old->height; row++) {
        const char *text = rows_text(ctx, old, row, column);
        if (sign_of(text) || strlen(text) > LONGEST_STATUS)
            return 0;
        if (!*text)
            continue;
        const char *status = status_of(ctx, text);
        size_t *first = map_get(&out->rows, status);
        if (first && !has_colors_of(old, row, column, *first, column) &&
            (stands_out(plan, row, column) || stands_out(plan, *first, column)))
            return 0;
        if (first)
            continue;
        NEED(first = NEW(ctx, size_t));
        *first = row;
        TRY(map_put(ctx, &out->rows, status, first));
        if (stands_out(plan, row, column)) {
            out->has_several |= coded != NO_MATCH && !has_colors_of(old, row, column, coded, column);
            coded = row;
        }
    }
    out->is_sound = true;
    return 0;
}

static int read_colors(TablePlan *plan) {
    plan->negative[0] = plan->negative[1] = NO_MATCH;
    find_negative(plan);
    NEED(plan->legends = NEW_ARRAY(plan->ctx, Legend, plan->old.width + 1));
    for (size_t column = 1; column < plan->old.width; column++)
        TRY(read_legend(&plan->legends[column], plan, column));
    return 0;
}

int table_plan_in_place(TablePlan *out, Context *ctx, const Json *old, size_t header_rows) {
    *out = (TablePlan){.ctx = ctx};
    TRY(rows_of(&out->old, ctx, old, header_rows));
    return read_colors(out);
}

int table_plan(TablePlan *out, Context *ctx, const Json *old, const Json *fresh, size_t header_rows, bool has_total) {
    *out = (TablePlan){.ctx = ctx, .has_total = has_total};
    TRY(rows_of(&out->old, ctx, old, header_rows));
    TRY(rows_of(&out->fresh, ctx, fresh, header_rows));
    NEED(out->merges = NEW_ARRAY(ctx, const Merge *, out->fresh.height * out->fresh.width + 1));
    for (size_t at = 0; at < out->fresh.height * out->fresh.width; at++)
        TRY(add_merge(out, merge_at(&out->fresh, at / out->fresh.width, at % out->fresh.width)));
    if (!out->old.width || !out->fresh.width)
        return 0;
    TRY(add_marked_merges(out));
    /* A banner across the top of the old table is not what a row of headings should look like. */
    if (out->old.width > 1 && merge_at(&out->old, 0, 0).width == out->old.width && *rows_text(ctx, &out->fresh, 0, 1))
        out->old.header_rows = MIN(out->old.header_rows + 1, out->old.height);
    out->is_banded = is_banded(out);
    TRY(read_colors(out));
    for (int columns = 0; columns < 2; columns++)
        TRY(choose_models(out, columns));
    for (size_t at = 0; at < out->old.height * out->old.width; at++)
        TRY(keep_merge(out, merge_at(&out->old, at / out->old.width, at % out->old.width)));
    return context_check(ctx);
}

Merge table_plan_merge(const TablePlan *plan, size_t row, size_t column) {
    const Merge *merge = plan->merges[row * plan->fresh.width + column];
    return merge ? *merge : (Merge){row, column, 1, 1};
}

size_t table_plan_band(const TablePlan *plan, size_t row) {
    size_t first = plan->old.header_rows;
    if (!plan->is_banded || row < first || (plan->has_total && plan->models[0][row] + 1 == plan->old.height))
        return NO_MATCH;
    return first + (row - first) % 2;
}

static Tint tint_by_sign(const TablePlan *plan, size_t row, size_t column, int sign) {
    const Rows *old = &plan->old;
    if (plan->negative[0] == NO_MATCH ||
        (sign < 0) ==
            text_equal(trait(old, row, column, "color"), trait(old, plan->negative[0], plan->negative[1], "color")))
        return (Tint){0};
    if (sign < 0)
        return (Tint){.has_color = true, .row = plan->negative[0], .column = plan->negative[1]};
    for (size_t other = old->header_rows; other < old->height; other++)
        if (sign_of(rows_text(plan->ctx, old, other, column)) > 0)
            return (Tint){.has_color = true, .row = other, .column = column};
    return (Tint){.has_color = true, .row = row};
}

/* Which light a usual status has: 1 for green, 2 for amber, 3 for red. 0 for a text that starts with none. */
static int light_of(const char *status) {
    static const char *const lights[] = {
        "ON TRACK,ON TIME,ON SCHEDULE,ON PLAN,ON TARGET,DONE,COMPLETE,COMPLETED,GREEN,OK,GOOD,PASS,PASSED,APPROVED",
        "AT RISK,AMBER,YELLOW,WARNING,ON HOLD,PENDING",
        "OFF TRACK,LATE,DELAYED,OVERDUE,BEHIND,BLOCKED,CRITICAL,RED,BAD,FAIL,FAILED,REJECTED"};
    while (*status && !is_letter(*status))
        status++;
    for (size_t index = 0; index < COUNT(lights); index++)
        for (Slice rest = slice_of(lights[index]), words; slice_split(&words, &rest, ',');)
            if (!strncmp(status, words.data, words.size) && !is_letter(status[words.size]))
                return (int)index + 1;
    return 0;
}

/* In a column whose colours do not go strictly by the word, only a usual status that turns into another light is sure
 * to have the wrong ones. It gets those on which the cells with its new word agree, or else none. */
static Tint tint_by_light(const TablePlan *plan, size_t row, size_t column, const char *text) {
    Context *ctx = plan->ctx;
    const Rows *old = &plan->old;
    const char *status = status_of(ctx, text);
    int old_light = light_of(status_of(ctx, rows_text(ctx, old, row, column))), light = light_of(status);
    size_t model = NO_MATCH;
    if (!old_light || !light || old_light == light || !stands_out(plan, row, column))
        return (Tint){0};
    for (size_t other = old->header_rows; other < old->height; other++) {
        if (!text_equal(status_of(ctx, rows_text(ctx, old, other, column)), status) || !stands_out(plan, other, column))
            continue;
        if (model != NO_MATCH && !has_colors_of(old, other, column, model, column))
            return (Tint){true, true, NO_MATCH, column};
        model = other;
    }
    return (Tint){true, true, model, column};
}

static Tint tint_by_status(const TablePlan *plan, size_t row, size_t column, const char *text) {
    const Legend *legend = &plan->legends[column];
    const size_t *known = map_get(&legend->rows, status_of(plan->ctx, text));
    bool is_coded = stands_out(plan, row, column);
    if (!legend->is_sound)
        return tint_by_light(plan, row, column, text);
    if (known && (is_coded || stands_out(plan, *known, column)))
        return (Tint){true, true, *known, column};
    const char *old = rows_text(plan->ctx, &plan->old, row, column);
    if (known || !is_coded || text_equal(text, old))
        return (Tint){0};
    int old_light = light_of(status_of(plan->ctx, old)), light = light_of(status_of(plan->ctx, text));
    /* One colour alone may be a highlight, which stays when its words change. */
    bool is_false = old_light && light ? old_light != light : legend->has_several;
    return is_false ? (Tint){true, true, NO_MATCH, column} : (Tint){0};
}

Tint table_plan_tint(const TablePlan *plan, size_t old_row, size_t old_column, const char *text) {
    if (!old_column || old_row < plan->old.header_rows)
        return (Tint){0};
    int sign = sign_of(text);
    return sign ? tint_by_sign(plan, old_row, old_column, sign) : tint_by_status(plan, old_row, old_column, text);
}

bool table_plan_ends_red(const TablePlan *plan, size_t row, size_t column) {
    const Json *cell = rows_cell(&plan->fresh, row, column);
    return json_get(cell, "red_by_sign") && !json_get(cell, "red");
}

/* Knowing a row or a column again by its name, in a sheet that has changed. */
#include "base/unicode.h"
#include "xlsx/read/source.h"

#include <zlib.h>

enum { MOST_LABELS = 4, MOST_PEERS = 24, HEADING_WITHIN = 500 };

/* The ways to know a line, the surest first. A stem is a name less its period, which each month changes. */
typedef enum Way { BY_NAME_AND_GROUP, BY_NAME, BY_STEMS, BY_STEM, WAYS } Way;

typedef struct Label {
    const char *text;
    uint32_t line, place;
} Label;

typedef struct Labels {
    Label items[MOST_LABELS]; /* The farthest from the figure first. */
    size_t count;
} Labels;

const char *source_mark(Context *ctx, const char *text) {
    return text_format(ctx, "%08lx", crc32_z(0, (const Bytef *)text, strlen(text)));
}

bool source_is_year(const SourceCell *cell) {
    return cell->number >= 1900 && cell->number <= 2200 && strlen(cell->text) == 4;
}

const char *source_stem(Context *ctx, const char *name) {
    static const char months[] =
        "jan feb mar apr may jun jul aug sep sept oct nov dec january february march april june july august september "
        "october november december januar februar mär mrz märz mai juni juli okt oktober dez dezember janvier février "
        "mars avril juin juillet août septembre octobre novembre décembre enero febrero marzo abril mayo junio julio "
        "agosto septiembre octubre noviembre diciembre";
    BUFFER(stem, ctx);
    for (const char *at = unicode_fold(ctx, slice_of(name)), *end; *at; at = end) {
        for (end = at; is_letter(*end) || (unsigned char)*end >= 0x80;)
            end++;
        if (end > at) {
            const char *word = slice_copy(ctx, (Slice){at, (size_t)(end - at)});
            buffer_format(&stem, "%s", text_in(word, months) ? "M" : word);
            continue;
        }
        end += MAX(strspn(at, "0123456789"), 1);
        buffer_format(&stem, "%c", is_digit(*at) ? '#' : *at);
    }
    return buffer_keep(&stem, ctx);
}

static const SourceCell *cell_at(const SourceSight *sight, uint32_t line, uint32_t place) {
    return source_cell(sight->sheet, line, place, sight->columns);
}

static void put_first(Labels *labels, Label label) {
    memmove(labels->items + 1, labels->items, (MOST_LABELS - 1) * sizeof label);
    labels->items[0] = label;
    labels->count = MIN(labels->count + 1, MOST_LABELS);
}

/* The words before a figure, as far as its table goes. Failing those, a row goes by its first number, and a sum by
 * being one. */
static Labels labels_of(const SourceSight *sight, uint32_t line) {
    Labels labels = {0};
    Label number = {0};
    uint32_t place = sight->place;
    const SourceCell *own = cell_at(sight, line, place);
    if (sight->is_own) {
        own = own ? own : cell_at(sight, line, ++place);
        if (own)
            put_first(&labels, (Label){own->text, line, place});
        return labels;
    }
    while (place-- > source_first(sight->sheet->used, !sight->columns)) {
        const SourceCell *cell = cell_at(sight, line, place);
        if (!cell && labels.count && source_shows(sight->sheet, place, !sight->columns))
            break;
        if (!cell || text_in(cell->text, "- – — n/a N/A") || (*cell->text == '#' && is_letter(cell->text[1])))
            continue;
        if (!cell->is_number || (source_is_year(cell) && !cell_at(sight, line, place - 1)))
            put_first(&labels, (Label){cell->text, line, place});
        else if (!sight->columns || source_is_year(cell))
            number = (Label){cell->text, line, place};
    }
    if (!labels.count && number.text)
        put_first(&labels, number);
    else if (!labels.count && own && own->sums[sight->columns])
        put_first(&labels, (Label){"=", line, sight->place});
    return labels;
}

/* What a label stands under: the label before it, which may be written once for several lines, or a heading. */
static const char *group_of(const SourceSight *sight, const Label *label) {
    uint32_t first = MAX(label->line, HEADING_WITHIN + 1) - HEADING_WITHIN;
    for (uint32_t line = label->line; label->place > 1 && line >= first; line--) {
        const SourceCell *cell = cell_at(sight, line, label->place - 1);
        if (cell && (!cell->is_number || source_is_year(cell)))
            return cell->text;
        if (cell || !cell_at(sight, line, label->place))
            break;
    }
    for (uint32_t line = label->line - 1; !sight->columns && line >= first; line--) {
        uint32_t place = label->place - (sight->is_own && label->place > sight->place);
        const SourceCell *cell = cell_at(sight, line, place);
        if (cell && !cell->is_number && !cell_at(sight, line, place + 1) &&
            (sight->is_own || !cell_at(sight, line, sight->place)))
            return cell->text;
    }
    return "";
}

static const char *name_mark(Context *ctx, const Label *label, Way way) {
    return source_mark(ctx, way >= BY_STEMS ? source_stem(ctx, label->text) : label->text);
}

static const char *group_mark(Context *ctx, const SourceSight *sight, const Label *label, Way way) {
    if (way == BY_NAME || way == BY_STEM)
        return "";
    const char *group = group_of(sight, label);
    return source_mark(ctx, way == BY_STEMS ? source_stem(ctx, group) : group);
}

static const char *mark_of(Context *ctx, const SourceSight *sight, const Label *label, Way way) {
    return text_format(ctx, "%s%s", name_mark(ctx, label, way), group_mark(ctx, sight, label, way));
}

typedef LIST(Label) Matches;

static int find_all(Matches *out, const SourceSight *sight, const char *mark, Way way) {
    const SourceSheet *sheet = sight->sheet;
    *out = (Matches){0};
    for (uint32_t line = source_first(sheet->used, sight->columns); line <= source_last(sheet->used, sight->columns);
         line++) {
        SCRATCH(scratch, sheet->ctx);
        Labels labels = labels_of(sight, line);
        EACH (label, &labels) {
            if (text_starts(mark, name_mark(&scratch, label, way)) &&
                text_equal(mark, mark_of(&scratch, sight, label, way))) {
                TRY(LIST_ADD(sheet->ctx, out, *label));
                break;
            }
        }
    }
    return context_check(sheet->ctx);
}

/* Whether a label is written once for this line and the next, or the one before. */
static bool spans_lines(const SourceSight *sight, const Label *label) {
    for (uint32_t line = label->line - 1; line <= label->line + 1; line += 2)
        if (!cell_at(sight, line, label->place) && cell_at(sight, line, label[1].place))
            return true;
    return false;
}

int source_name_line(Json **out, const SourceSight *sight, uint32_t line) {
    Context *ctx = sight->sheet->ctx;
    Labels labels = labels_of(sight, line);
    const Label *label = labels.items;
    Matches matches;
    *out = labels.count ? json_new_array(ctx) : NULL;
    /* The first that tells the line apart is its name. Later ones may be remarks, which change. */
    for (; label + 1 < labels.items + labels.count; label++) {
        TRY(find_all(&matches, sight, mark_of(ctx, sight, label, BY_NAME), BY_NAME));
        if (matches.count == 1 && !spans_lines(sight, label))
            break;
    }
    for (Way way = 0; *out && way < WAYS; way++) {
        const char *mark = mark_of(ctx, sight, label, way);
        Json *known = json_add_object(ctx, *out, NULL);
        size_t nth = 0;
        TRY(find_all(&matches, sight, mark, way));
        while (nth < matches.count && matches.items[nth].line != line)
            nth++;
        if (matches.count > 1 && (way == BY_NAME || way == BY_STEM))
            continue;
        json_add_string(ctx, known, "mark", mark);
        if (matches.count == 1)
            continue;
        json_add_count(ctx, known, "nth", nth);
        json_add_count(ctx, known, "of", matches.count);
        for (size_t peer = MAX(nth, MOST_PEERS / 2) - MOST_PEERS / 2;
             way == BY_STEMS && peer < MIN(matches.count, nth + MOST_PEERS / 2); peer++)
            json_add_string(ctx, json_array_at(ctx, known, "peers"), NULL,
                            mark_of(ctx, sight, &matches.items[peer], BY_NAME_AND_GROUP));
    }
    return context_check(ctx);
}

/* If one of several periods is still there, the line that is looked for has not been renamed: it has dropped out. */
static bool keeps_a_peer(const SourceSight *sight, const Matches *matches, const Json *peers) {
    EACH (match, matches) {
        const char *mark = peers ? mark_of(sight->sheet->ctx, sight, match, BY_NAME_AND_GROUP) : NULL;
        EACH_JSON (peer, peers)
            if (text_equal(cJSON_GetStringValue(peer), mark))
                return true;
    }
    return false;
}

int source_find_line(uint32_t *out, bool *is_doubtful, const SourceSight *sight, const Json *name) {
    const Json *known = json_first(name);
    *out = 0;
    *is_doubtful = false;
    for (Way way = 0; known && way < WAYS && !*out && !*is_doubtful; way++, known = known->next) {
        Matches matches;
        size_t nth = (size_t)json_integer(known, "nth", 0);
        if (!json_get(known, "mark"))
            continue;
        TRY(find_all(&matches, sight, json_string(known, "mark", ""), way));
        if (matches.count == (size_t)json_integer(known, "of", 1) && nth < matches.count &&
            !keeps_a_peer(sight, &matches, json_get(known, "peers")))
            *out = matches.items[nth].line;
        *is_doubtful = !*out && matches.count && way <= BY_NAME;
    }
    return 0;
}

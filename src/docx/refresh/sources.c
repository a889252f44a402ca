/* Typed citations of a counted list of sources: "[3]", "[18, 21]", "[4-6]", "[2, p. 14]". */
#include "docx/line.h"
#include "docx/refresh/citations.h"

#define TITLES                                                                                                      \
    "references bibliography sources literature literatur literaturverzeichnis quellen bibliographie références " \
    "referencias bibliografía bibliografia literatuur"

static size_t dash_size(Slice text) {
    return slice_starts(text, "–") ? strlen("–") : slice_starts(text, "-");
}

static size_t digits_size(Slice text) {
    size_t size = 0;
    while (size < text.size && is_digit(text.data[size]))
        size++;
    return size;
}

static bool ends_with(Slice text, const char *end) {
    return text.size >= strlen(end) && slice_is(slice_from(text, text.size - strlen(end)), end);
}

/* An entry's own typed label, an index as in "a[2]", an interval, a judgment's "at [12]", or an end of "[4]-[6]". */
static bool is_unsure(Slice before, Slice after) {
    static const char *const leads[] = {"=", "∈", "interval", "range", " at", "]-", "]–"};
    enum { SHORTEST_WORD = 3 };
    size_t letters = 0;
    while (letters < before.size && is_letter(before.data[before.size - 1 - letters]))
        letters++;
    before = slice_trim(before);
    for (size_t index = 0; index < COUNT(leads); index++)
        if (ends_with(before, leads[index]))
            return true;
    return !before.size || (letters && letters < SHORTEST_WORD) ||
           (dash_size(after) && slice_starts(slice_from(after, dash_size(after)), "["));
}

int sources_scan(CitationList *out, Context *ctx, Slice text, size_t offset) {
    enum { LONGEST = 80 };
    const char *opening = text.data + offset, *closing = memchr(opening, ']', MIN(text.size - offset, (size_t)LONGEST));
    if (!closing)
        return 0;
    size_t end = (size_t)(closing + 1 - text.data), first = out->count;
    bool are_unsure = is_unsure((Slice){text.data, offset}, slice_from(text, end)), ends_range = false;
    Slice rest = slice_between(opening + 1, closing);
    for (size_t size; (size = digits_size(rest)) != 0;) {
        Slice number = {rest.data, size}, next = slice_trim(slice_from(rest, size));
        size_t start = (size_t)(number.data - text.data), dash = dash_size(next);
        /* "[0, 1]", "[1.5]" and "[30 days]" cite nothing. */
        if (slice_is(number, "0") || (next.size && !dash && *next.data != ',' && *next.data != ';')) {
            out->count = first;
            return 0;
        }
        TRY(LIST_ADD(ctx, out,
                     (Citation){offset, end, start, start + size, "", slice_copy(ctx, number),
                                .is_unsure = are_unsure || ends_range || dash}));
        ends_range = dash;
        rest = slice_trim(slice_from(next, dash ? dash : next.size > 0));
    }
    return 0;
}

static bool is_under_sources(Context *ctx, const Numbered *entry) {
    return entry->heading && !entry->heading_level &&
           slice_in_caseless(slice_trim(slice_of(line_text(ctx, entry->heading->node))), TITLES);
}

const Numbered *source_target(bool *is_doubtful, const Survey *survey, const Numbered *citing, const char *number) {
    const Numbered *found = map_get(&survey->by_path, text_format(survey->memory, "[%s]", number));
    *is_doubtful = found && found->twin;
    for (const Numbered *entry = found ? NULL : map_get(&survey->by_path, number); entry; entry = entry->twin) {
        if (!is_under_sources(survey->memory, entry))
            continue;
        *is_doubtful = found;
        found = found ? found : entry;
    }
    /* A judgment counts its own paragraphs so, and cites those of others in the same way. */
    *is_doubtful |= found && citing && citing->path && citing->series == found->series;
    return found;
}

const char *source_number(Context *ctx, const Numbered *entry) {
    const char *number = entry->path + (*entry->path == '[');
    return slice_copy(ctx, (Slice){number, strcspn(number, "]")});
}

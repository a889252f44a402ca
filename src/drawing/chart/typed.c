/* Figures that were typed into a label: "31 (ours)", "€4.2M", "+12%". One that showed the point's value, its share, its
 * stack or the change of either shows the new one, written the same way. Any other, such as a year, stays. */
#include "drawing/chart/internal.h"
#include "text/replace.h"

#include <math.h>

enum { MEASURES = 8, MOST_DECIMALS = 9 };

typedef struct Figure {
    size_t start, digits, end; /* Its sign lies between the first two. */
    double size;
    int decimals;
    char point, group; /* 0 for none. */
    bool is_percent, has_plus, has_minus;
} Figure;

typedef struct Typed {
    double before[MEASURES], after[MEASURES];
} Typed;

static void measure(double *out, const ChartPoints *points, size_t index) {
    double value = chart_number_at(points->values, index), previous = chart_number_at(points->values, index - 1),
           stack = chart_number_at(points->stacks, index), previous_stack = chart_number_at(points->stacks, index - 1),
           sum = 0;
    for (size_t other = 0; other < points->values.count; other++)
        sum += isnan(points->values.items[other]) ? 0 : fabs(points->values.items[other]);
    const double all[MEASURES] = {value,
                                  value / sum,
                                  stack,
                                  value / stack,
                                  value - previous,
                                  (value - previous) / fabs(previous),
                                  stack - previous_stack,
                                  (stack - previous_stack) / fabs(previous_stack)};
    memcpy(out, all, sizeof all);
}

static bool is_group_of_three(Slice text, size_t at) {
    return at + 3 <= text.size && is_digit(text.data[at]) && is_digit(text.data[at + 1]) &&
           is_digit(text.data[at + 2]) && (at + 3 == text.size || !is_digit(text.data[at + 3]));
}

/* Reads the figure at an offset, with `point` as its decimal mark and the other mark or a space between thousands. */
static Figure read_figure(Slice text, size_t at, char point) {
    Figure figure = {.start = at, .digits = at};
    for (; at < text.size; at++) {
        char next = text.data[at];
        if (is_digit(next)) {
            figure.size = figure.size * 10 + (next - '0');
            figure.decimals += figure.point != 0;
        } else if (next == point && !figure.point && at + 1 < text.size && is_digit(text.data[at + 1])) {
            figure.point = point;
        } else if (next && next != point && strchr(".,' ", next) && !figure.point && is_group_of_three(text, at + 1)) {
            figure.group = next;
        } else {
            break;
        }
    }
    figure.end = at;
    figure.size /= pow(10, figure.decimals);
    figure.is_percent = slice_starts(slice_trim(slice_from(text, at)), "%");
    Slice lead = {text.data, figure.digits};
    if (lead.size >= 3 && !memcmp(lead.data + lead.size - 3, "−", 3))
        figure.start -= 3;
    else if (lead.size && strchr("+-", lead.data[lead.size - 1]) &&
             (lead.size < 2 || !is_digit(lead.data[lead.size - 2])))
        figure.start--;
    figure.has_plus = text.data[figure.start] == '+';
    figure.has_minus = figure.start < figure.digits && !figure.has_plus;
    return figure;
}

static const char *write_figure(Context *ctx, const Figure *like, double old, double value, char point) {
    int decimals = like->decimals;
    /* A label that was exact stays so. */
    while (fabs(fabs(old) - like->size) < 1e-9 && decimals < MAX(like->decimals, 2) &&
           fabs(value * pow(10, decimals) - round(value * pow(10, decimals))) > 1e-6)
        decimals++;
    const char *plain = text_format(ctx, "%.*f", decimals, round(fabs(value) * pow(10, decimals)) / pow(10, decimals));
    size_t whole = strcspn(plain, ".");
    BUFFER(text, ctx);
    /* A negative number that was typed with no sign is in brackets, or said in words. */
    bool was_unsigned = old < 0 && !like->has_minus;
    if (value < 0 && !was_unsigned)
        buffer_add(&text, like->digits - like->start == 3 ? "−" : "-");
    else if (value > 0 && (like->has_plus || was_unsigned))
        buffer_put(&text, '+');
    for (size_t at = 0; plain[at]; at++) {
        if (like->group && at && at < whole && (whole - at) % 3 == 0)
            buffer_put(&text, like->group);
        buffer_put(&text, plain[at] == '.' ? point : plain[at]);
    }
    return buffer_keep(&text, ctx);
}

/* NULL if the figure shows none of the measures. */
static const char *follow_figure(Context *ctx, const Typed *typed, const Figure *figure, char point) {
    static const double plain_scales[] = {1, 1e-3, 1e-6, 1e-9}, percent_scales[] = {100, 1, 1, 1};
    for (size_t index = 0; index < MEASURES && figure->decimals <= MOST_DECIMALS; index++) {
        bool is_ratio = index % 2;
        if (is_ratio && !figure->is_percent)
            continue;
        for (size_t step = 0; step < (is_ratio ? 1 : COUNT(plain_scales)); step++) {
            double scale = (figure->is_percent ? percent_scales : plain_scales)[step],
                   old = typed->before[index] * scale;
            bool agrees = fabs(fabs(old) - figure->size) <= 0.5 * pow(10, -figure->decimals) + 1e-9 &&
                          (figure->size > 0 || (index == 0 && step == 0)) && !(figure->has_minus && old > 0);
            if (agrees)
                return isfinite(typed->after[index])
                           ? write_figure(ctx, figure, old, typed->after[index] * scale, point)
                           : "–";
        }
    }
    return NULL;
}

static int find_figures(Replacement *replacement, Slice text) {
    for (size_t at = 0; at < text.size; at++) {
        if (!is_digit(text.data[at]))
            continue;
        /* The 3 of "Q3" is a part of a name, and the 31 of "EUR31" is not. */
        bool is_in_name = at && is_letter(text.data[at - 1]) && (at < 2 || !is_letter(text.data[at - 2]));
        Figure figure = read_figure(text, at, '.'), other = read_figure(text, at, ',');
        const char *with = follow_figure(replacement->ctx, replacement->payload, &figure, '.');
        if (!with || other.end > figure.end) {
            figure = other.end >= figure.end ? other : figure;
            with = figure.end == other.end ? follow_figure(replacement->ctx, replacement->payload, &other, ',') : NULL;
        }
        if (with && !is_in_name && !slice_is(slice_between(text.data + figure.start, text.data + figure.end), with))
            TRY(LIST_ADD(replacement->ctx, &replacement->matches, (Match){figure.start, figure.end, with}));
        at = figure.end;
    }
    return 0;
}

/* Such as "16.7%" or "€4.2M", but not "Q3", "2026" or "Store 12". */
static bool is_bare_figure(const char *text) {
    enum { LONGEST_UNIT = 3 };
    size_t digits = 0, letters = 0;
    for (const char *at = text; *at; at++) {
        if (is_letter(*at) && !digits)
            return false;
        digits += is_digit(*at);
        letters += is_letter(*at);
    }
    bool is_year =
        digits == 4 && (text_starts(text, "19") || text_starts(text, "20")) && strspn(text, "0123456789") == 4;
    return digits && letters <= LONGEST_UNIT && !is_year;
}

bool chart_is_foreign_figure(Context *ctx, const char *label, const ChartPoints *points, size_t index) {
    Typed typed;
    if (!is_bare_figure(label))
        return false;
    measure(typed.before, points, index);
    measure(typed.after, points, index);
    size_t at = strcspn(label, "0123456789");
    Figure figure = read_figure(slice_of(label), at, '.'), other = read_figure(slice_of(label), at, ',');
    return !(figure.end >= other.end && follow_figure(ctx, &typed, &figure, '.')) &&
           !(other.end >= figure.end && follow_figure(ctx, &typed, &other, ','));
}

int chart_follow_typed(Context *ctx, XmlNode *label, const ChartPoints *before, size_t was, const ChartPoints *after,
                       size_t is) {
    Typed typed;
    Replacement *replacement;
    if (!label)
        return 0;
    measure(typed.before, before, was);
    measure(typed.after, after, is);
    /* A label that repeats a cell is typed out, since that cell may be written over. */
    XmlNode *cell = xml_child(label, "c:strRef");
    if (cell) {
        xml_build(ctx, label, "<c:rich><a:bodyPr/><a:p><a:r><a:t>%s</a:t></a:r></a:p></c:rich>",
                  xml_text(xml_find(cell, "c:v")));
        xml_remove(cell);
    }
    /* Office fills these in, so what they show now is only a trace of the old data. */
    EACH_BELOW (field, label, "a:fld")
        if (text_in(xml_get(field, "type"), "VALUE PERCENTAGE XVALUE YVALUE BUBBLESIZE CELLREF"))
            xml_set_text(ctx, xml_child(field, "a:t"), text_format(ctx, "[%s]", xml_get(field, "type")));
    TRY(replacement_new(&replacement, ctx, find_figures, &typed));
    return replacement_in_drawing(replacement, label);
}

/* Word's date masks, as ECMA-376 part 1 gives them in 17.16.4.1. */
#include "docx/date_control.h"

#include "base/calendar.h"
#include "calc/dates.h"

#include <math.h>

enum { SERIAL_OF_1970 = 25569, SECONDS_A_DAY = 86400 };

/* The pattern of UTS 35 for one to four or more of a letter. */
static const struct {
    const char *letters, *patterns[4];
} codes[] = {
    {"dD", {"d", "dd", "EEE", "EEEE"}}, {"M", {"M", "MM", "MMM", "MMMM"}}, {"yY", {"yy", "yy", "y", "y"}},
    {"h", {"h", "hh", "hh", "hh"}},     {"H", {"H", "HH", "HH", "HH"}},    {"m", {"m", "mm", "mm", "mm"}},
    {"sS", {"s", "ss", "ss", "ss"}},    {"e", {"y", "yy", "yy", "yy"}},    {"g", {"GGGGG", "G", "GGGG", "GGGG"}},
};

static const char *pattern_of(char letter, size_t count) {
    for (size_t index = 0; index < COUNT(codes); index++)
        if (strchr(codes[index].letters, letter))
            return codes[index].patterns[MIN(count, (size_t)4) - 1];
    return NULL;
}

/* Where `mask` goes on after its first code, quoted text or other byte. */
static const char *after_token(const char *mask) {
    if (*mask == '\'' || *mask == '"') {
        const char *end = strchr(mask + 1, *mask);
        return end ? end + 1 : mask + strlen(mask);
    }
    if (text_starts(mask, "am/pm") || text_starts(mask, "AM/PM"))
        return mask + strlen("am/pm");
    return mask + (pattern_of(*mask, 1) ? strspn(mask, (char[]){*mask, '\0'}) : 1);
}

static bool shows_day(const char *mask) {
    for (; *mask; mask = after_token(mask))
        if (strchr("dD", *mask) && after_token(mask) - mask <= 2)
            return true;
    return false;
}

static void add_date(Buffer *out, Calendar *calendar, const char *mask, int64_t seconds) {
    /* In many languages a month has another form beside its day than alone. */
    bool is_month_alone = !shows_day(mask);
    for (const char *next; *mask; mask = next) {
        next = after_token(mask);
        size_t size = (size_t)(next - mask);
        if (*mask == '\'' || *mask == '"')
            buffer_append(out, slice_between(mask + 1, next - (size > 1 && next[-1] == *mask)));
        else if (*mask == 'M' && size > 2 && is_month_alone)
            calendar_add(out, calendar, size == 3 ? "LLL" : "LLLL", seconds);
        else if (pattern_of(*mask, size))
            calendar_add(out, calendar, pattern_of(*mask, size), seconds);
        else if (size > 1)
            calendar_add(out, calendar, "a", seconds);
        else
            buffer_append(out, (Slice){mask, 1});
    }
}

static const char *system_of(const XmlNode *picker) {
    static const char *const systems[] = {"japanese", "buddhist", "roc"};
    const char *name = text_or(xml_get(xml_child(picker, "w:calendar"), "w:val"), "gregorian");
    int index = text_index(name, "japan thai taiwan");
    return index >= 0 ? systems[index] : text_in(name, "gregorian gregorianUs none") ? "gregorian" : NULL;
}

int date_control_pick(PickedDate *out, Context *ctx, const XmlNode *picker, const char *text) {
    double serial;
    Moment at;
    *out = (PickedDate){.shown = text};
    DateShape shape = picker ? date_parse_iso(&serial, slice_of(text), false) : DATE_INVALID;
    if ((shape != DATE_ONLY && shape != DATE_AND_TIME) || !date_from_serial(&at, serial, false, 1000))
        return 0;
    out->full =
        text_format(ctx, "%04d-%02d-%02dT%02d:%02d:%02dZ", at.year, at.month, at.day, at.hour, at.minute, at.second);
    const char *mask = xml_get(xml_child(picker, "w:dateFormat"), "w:val"), *system = system_of(picker);
    if (!mask || !*mask || strchr(mask, '[') || !system)
        return 0;
    Calendar *calendar;
    BUFFER(shown, ctx);
    TRY(calendar_open(&calendar, ctx, xml_get(xml_child(picker, "w:lid"), "w:val"), system));
    /* Before March 1900, serial numbers lack the false 29 February. */
    add_date(&shown, calendar, mask,
             llround((serial + (at.year == 1900 && at.month < 3) - SERIAL_OF_1970) * SECONDS_A_DAY));
    out->shown = buffer_keep(&shown, ctx);
    return 0;
}

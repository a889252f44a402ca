/* The points of a cache: numbers, names, names of several levels, and dates. */
#include "base/number.h"
#include "drawing/chart/internal.h"
#include "text/xstring.h"

#include <math.h>
#include <time.h>

enum { MOST_POINTS = 1 << 20, LONGEST_GAP = 1000, MOST_LEVELS = 16 };
/* The serial numbers of 1 January 1970, 1 January 1904, 1 March 1900 and the last date. */
enum { UNIX_DAY = 25569, DAY_1904 = 1462, FIRST_TRUE_DAY = 61, LAST_DAY = 2958465, SECONDS = 86400 };

static Json *read_level(Context *ctx, const XmlNode *level, bool numeric, int64_t declared) {
    Json *points = json_new_array(ctx);
    int64_t count = 0;
    EACH_CHILD (point, level) {
        if (!xml_is_any(point, "c:pt cx:pt") || count >= MOST_POINTS)
            continue;
        int64_t index = xml_integer(point, "idx", count);
        for (; count < index && index - count <= LONGEST_GAP; count++)
            json_add(points, NULL, json_new_null(ctx));
        const char *text = xml_text(xml_is(point, "c:pt") ? xml_child(point, "c:v") : point);
        double number;
        json_add(points, NULL,
                 numeric && number_parse(&number, slice_of(text)) ? json_new_number(ctx, number)
                                                                  : json_new_string(ctx, xstring_text(ctx, text)));
        count++;
    }
    for (; count < declared && declared - count <= LONGEST_GAP; count++)
        json_add(points, NULL, json_new_null(ctx));
    return points;
}

Json *chart_join_levels(Context *ctx, const Json *levels) {
    const Json *next[MOST_LEVELS];
    const char *names[MOST_LEVELS];
    size_t depth = 0, count = 0;
    Json *categories = json_new_array(ctx);
    for (const Json *level = json_first(levels); level && depth < MOST_LEVELS; level = level->next) {
        count = MAX(count, json_count(level));
        names[depth] = "";
        next[depth++] = json_first(level);
    }
    while (count--) {
        Json *category = json_add_array(ctx, categories, NULL);
        bool is_fresh = false;
        for (size_t level = 0; level < depth; level++) {
            const char *own = chart_point_name(ctx, next[level]);
            is_fresh |= *own || level + 1 == depth;
            names[level] = is_fresh ? own : names[level];
            json_add_string(ctx, category, NULL, names[level]);
            next[level] = next[level] ? next[level]->next : NULL;
        }
    }
    return categories;
}

Json *chart_read_points(Context *ctx, const XmlNode *holder, bool numeric) {
    if (!holder)
        return NULL;
    const XmlNode *counted = xml_find(holder, "c:ptCount"), *point = xml_find(holder, "c:pt");
    const XmlNode *first = xml_find(holder, xml_child(holder, "cx:lvl") ? "cx:lvl" : "c:lvl");
    int64_t declared = xml_integer(counted, "val", xml_integer(first, "ptCount", 0));
    if (!first)
        return read_level(ctx, point ? point->parent : NULL, numeric, declared);
    if (!xml_next(first, first->name))
        return read_level(ctx, first, numeric, declared);
    /* A cache has the innermost level first. */
    Json *levels = json_new_array(ctx);
    const XmlNode *level = first;
    for (int depth = 1; xml_next(level, first->name) && depth < MOST_LEVELS; depth++)
        level = xml_next(level, first->name);
    for (; level; level = xml_previous(level, first->name))
        json_add(levels, NULL, read_level(ctx, level, false, declared));
    return chart_join_levels(ctx, levels);
}

/* Office names the format General in its own language in some caches. Read as a code, "Standard" would be a date. */
static const char *portable_format(const char *code) {
    static const char *const generals[] = {
        "Standard", "Standaard", "Standardowy", "Estándar", "Geral",         "Generale", "Genel",      "Allmänt",
        "Yleinen",  "Normál",    "Všeobecný",   "Основной", "Γενικός τύπος", "G/標準",   "G/通用格式", "G/표준"};
    for (size_t index = 0; code && index < COUNT(generals); index++)
        if (text_equal_caseless(code, generals[index]))
            return "General";
    return code;
}

ChartCells chart_read_cache(Context *ctx, const XmlNode *holder) {
    const XmlNode *formula = xml_find(holder, xml_child(holder, "cx:f") ? "cx:f" : "c:f"),
                  *format = xml_find(holder, "c:formatCode");
    bool numeric = xml_is_any(holder, "c:val c:yVal c:bubbleSize cx:numDim") || xml_child(holder, "c:numRef") ||
                   xml_child(holder, "c:numLit");
    return (ChartCells){formula ? xml_text(formula) : NULL, chart_read_points(ctx, holder, numeric),
                        portable_format(format ? xstring_text(ctx, xml_text(format))
                                               : xml_get(xml_child(holder, "cx:lvl"), "formatCode"))};
}

const char *chart_point_name(Context *ctx, const Json *point) {
    if (cJSON_IsNumber(point))
        return number_text(ctx, point->valuedouble);
    if (!cJSON_IsArray(point))
        return cJSON_IsString(point) ? point->valuestring : "";
    BUFFER(name, ctx);
    EACH_JSON (level, point)
        if (*chart_point_name(ctx, level))
            buffer_format(&name, "%s%s", name.size ? " / " : "", chart_point_name(ctx, level));
    return buffer_keep(&name, ctx);
}

size_t chart_depth_of(const Json *categories) {
    return json_count(cJSON_IsArray(json_first(categories)) ? json_first(categories) : NULL);
}

Json *chart_level_of(Context *ctx, const Json *categories, size_t level) {
    Json *names = json_new_array(ctx);
    EACH_JSON (category, categories)
        json_add(names, NULL, json_copy(ctx, cJSON_GetArrayItem(category, (int)level)));
    return names;
}

Json *chart_split_level(Context *ctx, const Json *categories, size_t level) {
    Json *names = json_new_array(ctx);
    const Json *previous = NULL;
    EACH_JSON (category, categories) {
        const Json *own = json_first(category), *above = json_first(previous);
        bool goes_on = previous != NULL;
        for (size_t depth = 0; own; depth++, own = own->next, above = above ? above->next : NULL) {
            goes_on &= own->next && text_equal(chart_point_name(ctx, own), chart_point_name(ctx, above));
            if (depth == level)
                break;
        }
        json_add(names, NULL, goes_on ? json_new_null(ctx) : json_new_string(ctx, chart_point_name(ctx, own)));
        previous = category;
    }
    return names;
}

ChartNumbers chart_numbers(Context *ctx, const Json *values) {
    ChartNumbers numbers = {NEW_ARRAY(ctx, double, json_count(values) + 1), 0};
    EACH_JSON (value, numbers.items ? values : NULL)
        numbers.items[numbers.count++] = cJSON_IsNumber(value) ? value->valuedouble : NAN;
    return numbers;
}

double chart_number_at(ChartNumbers numbers, size_t index) {
    return index < numbers.count ? numbers.items[index] : NAN;
}

bool chart_has_dates(const ChartCells *cells) {
    bool is_date = false;
    for (const char *at = text_or(cells->format, ""); *at && !is_date; at++) {
        if (*at == '"' || *at == '[')
            at = strchrnul(at + 1, *at == '"' ? '"' : ']');
        else if (*at == '\\' || *at == '_' || *at == '*')
            at++;
        else
            is_date = strchr("dy", to_lower(*at)) || slice_starts_caseless(slice_of(at), "mmm");
        if (!*at)
            break;
    }
    EACH_JSON (value, cells->values)
        is_date &= cJSON_IsNumber(value) || cJSON_IsNull(value);
    return is_date && json_first(cells->values);
}

static int first_day(const XmlNode *root) {
    const XmlNode *flag = xml_child(root, "c:date1904");
    return flag && xml_boolean(flag, "val", true) ? DAY_1904 : 0;
}

const char *chart_date_text(Context *ctx, const XmlNode *root, double serial) {
    serial += first_day(root);
    if (serial < FIRST_TRUE_DAY || serial > LAST_DAY)
        return number_text(ctx, serial - first_day(root));
    int64_t seconds = llround((serial - UNIX_DAY) * SECONDS);
    const char *whole = time_iso(ctx, seconds);
    return slice_copy(ctx, (Slice){whole, strcspn(whole, seconds % SECONDS ? "Z" : "T")});
}

bool chart_date_parse(double *serial, Context *ctx, const XmlNode *root, const char *text) {
    struct tm moment = {0};
    const char *rest = strptime(text, "%Y-%m-%d", &moment);
    if (rest && *rest == 'T')
        rest = strptime(rest, "T%H:%M:%S", &moment);
    if (!rest || *rest)
        return false;
    *serial = (double)timegm(&moment) / SECONDS + UNIX_DAY - first_day(root);
    return text_starts(text, chart_date_text(ctx, root, *serial)) && *serial >= FIRST_TRUE_DAY;
}

Json *chart_shown_categories(Context *ctx, const XmlNode *root, const ChartCells *cells) {
    Json *names = cells->values ? json_new_array(ctx) : NULL;
    bool are_dates = chart_has_dates(cells);
    EACH_JSON (value, cells->values) {
        if (!cJSON_IsNumber(value))
            json_add(names, NULL, json_copy(ctx, value));
        else
            json_add_string(ctx, names, NULL,
                            are_dates ? chart_date_text(ctx, root, value->valuedouble) : chart_point_name(ctx, value));
    }
    return names;
}

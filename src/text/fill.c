#include "text/fill.h"

#include "base/number.h"

enum { LONGEST_NAME = 200, MOST_LISTED = 30 };

typedef struct Placeholder {
    Slice name;
    size_t start, end;
} Placeholder;

static bool starts_with_bracket(const Fill *fill, Slice text) {
    const char *const brackets[] = {fill->opening, fill->closing};
    for (size_t index = 0; index < COUNT(brackets); index++) {
        /* Of "{{", one "{" is enough. */
        bool is_doubled = brackets[index][0] == brackets[index][1];
        if (is_doubled ? *text.data == *brackets[index] : slice_starts(text, brackets[index]))
            return true;
    }
    return false;
}

/* Finds the first one at or after the end of `out`. A name holds no bracket. */
static bool next_placeholder(Placeholder *out, const Fill *fill, Slice text) {
    size_t opening = strlen(fill->opening), closing = strlen(fill->closing);
    for (size_t at = out->end; at + opening + closing < text.size; at++) {
        if (text.data[at] != *fill->opening || !slice_starts(slice_from(text, at), fill->opening))
            continue;
        size_t end = at + opening;
        while (end + closing < text.size && end - at < LONGEST_NAME && text.data[end] != '\n' &&
               text.data[end] != BARRIER && !starts_with_bracket(fill, slice_from(text, end)))
            end++;
        Slice name = slice_trim(slice_between(text.data + at + opening, text.data + end));
        if (name.size && slice_starts(slice_from(text, end), fill->closing)) {
            *out = (Placeholder){name, at, end + closing};
            return true;
        }
    }
    return false;
}

Slice fill_sole_name(const Fill *fill, Slice text) {
    Placeholder place = {0};
    text = slice_trim(text);
    return next_placeholder(&place, fill, text) && !place.start && place.end == text.size ? place.name : (Slice){0};
}

const Json *fill_value(const Fill *fill, Slice name) {
    return map_find(&fill->values, name);
}

const char *fill_text(Context *ctx, const Json *value) {
    if (!value)
        return NULL;
    /* A typed cell, such as a date, which may say how it is shown. */
    if (cJSON_IsObject(value))
        return json_get(value, "type") && json_get(value, "value")
                   ? json_string(value, "text", json_string(value, "value", NULL))
                   : NULL;
    if (cJSON_IsNumber(value))
        return number_shown(ctx, value->valuedouble);
    if (!cJSON_IsArray(value))
        return cJSON_IsString(value) ? value->valuestring : cJSON_IsNull(value) ? "" : json_print(ctx, value);
    BUFFER(lines, ctx);
    EACH_JSON (item, value) {
        const char *line = fill_text(ctx, item);
        if (!line)
            return NULL;
        buffer_format(&lines, "%s%s", line, item->next ? "\n" : "");
    }
    return buffer_keep(&lines, ctx);
}

int fill_check_digits(Context *ctx, const Json *value, Slice name) {
    if (cJSON_IsNumber(value) && number_has_lost_digits(value->valuedouble))
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Give it as a string, in quotes.",
                    "the value of %.*s has more digits than a JSON number keeps", SLICE_ARGS(name));
    return 0;
}

/* Whether an address so far ends in the value of a query's parameter. A field's code has more words after it. */
static bool ends_in_parameter(Slice address) {
    bool in_query = false, in_value = false;
    for (size_t at = 0; at < address.size; at++) {
        char letter = address.data[at];
        in_query = letter == '?' || (in_query && letter != '"');
        in_value = in_query && (letter == '=' || (in_value && letter != '&'));
    }
    return in_value;
}

const char *fill_text_in_address(Context *ctx, Slice before, const char *value) {
    if (!value || !ends_in_parameter(before))
        return value;
    BUFFER(escaped, ctx);
    for (const char *at = value; *at; at++) {
        bool is_escape = *at == '%' && strspn(at + 1, "0123456789ABCDEFabcdef") >= 2,
             is_unsafe = (uint8_t)*at <= ' ' || strchr("&#+%\"<>^`|{}\\", *at);
        buffer_format(&escaped, is_unsafe && !is_escape ? "%%%02X" : "%c", *at);
    }
    return buffer_keep(&escaped, ctx);
}

/* Whatever the name leads through is used too. */
void fill_mark_used(Fill *fill, Slice name) {
    for (size_t size = 1; size <= name.size; size++) {
        Slice head = {name.data, size};
        if ((size == name.size || name.data[size] == '.') && !map_find(&fill->used, head) &&
            map_store(fill->ctx, &fill->used, slice_keep(fill->ctx, head), fill))
            return;
    }
}

static int find_values(Replacement *replacement, Slice text) {
    Fill *fill = replacement->payload;
    for (Placeholder place = {0}; next_placeholder(&place, fill, text);) {
        TRY(fill_check_digits(fill->ctx, fill_value(fill, place.name), place.name));
        const char *value = fill_text(fill->ctx, fill_value(fill, place.name));
        if (replacement->in_address)
            value = fill_text_in_address(fill->ctx, (Slice){text.data, place.start}, value);
        if (value) {
            fill_mark_used(fill, place.name);
            TRY(LIST_ADD(fill->ctx, &replacement->matches, (Match){place.start, place.end, value}));
        } else if (!map_find(&fill->missing, place.name)) {
            const char *name = slice_copy(fill->ctx, place.name);
            TRY(map_put(fill->ctx, &fill->missing, name, name));
            TRY(LIST_ADD(fill->ctx, &fill->unfilled, name));
        }
    }
    return 0;
}

/* The start of a name that is a list and is not followed by an item's number. */
static Slice list_of(const Fill *fill, Slice name) {
    for (size_t size = 1; size <= name.size; size++) {
        bool ends =
            size == name.size || (name.data[size] == '.' && (size + 1 == name.size || !is_digit(name.data[size + 1])));
        if (ends && cJSON_IsArray(fill_value(fill, (Slice){name.data, size})))
            return (Slice){name.data, size};
    }
    return (Slice){0};
}

const char *fill_list_in(Fill *fill, Slice text) {
    for (Placeholder place = {0}; next_placeholder(&place, fill, text);) {
        Slice list = list_of(fill, place.name);
        if (list.size) {
            fill_mark_used(fill, list);
            return slice_copy(fill->ctx, list);
        }
    }
    return NULL;
}

int fill_note_shown(Fill *fill, const char *opening, Slice text) {
    for (Placeholder place = {0}; *opening == '#' && next_placeholder(&place, fill, text);)
        if (slice_is(place.name, opening + 1))
            return map_put(fill->ctx, &fill->shown, opening + 1, fill);
    return 0;
}

void fill_wait_for(Fill *fill, Slice text) {
    for (Placeholder place = {0}; next_placeholder(&place, fill, text);) {
        Slice name = slice_from(place.name, strchr("#^/", *place.name.data) != NULL), list = list_of(fill, name);
        if (!list.size && !fill_value(fill, name))
            continue;
        fill_mark_used(fill, list.size ? list : name);
        fill->is_waiting = true;
    }
}

/* What a bare name becomes in the item at hand, or NULL. One that several lists have gets a name of its own for the
 * same value, by which a section further in knows that it was bare. */
static int rename_bare(const char **out, Fill *fill, Slice name) {
    Context *ctx = fill->ctx;
    const char *bare = map_find(&fill->bare, name);
    name = bare ? slice_of(bare) : name;
    const char *renamed = slice_is(name, ".")
                              ? text_format(ctx, "%s.%zu", fill->list, fill->item)
                              : text_format(ctx, "%s.%zu.%.*s", fill->list, fill->item, SLICE_ARGS(name));
    const Json *value = fill_value(fill, slice_of(renamed));
    *out = value || list_of(fill, slice_of(renamed)).size ? renamed : NULL;
    if (!value || cJSON_IsArray(value) || map_find(&fill->owners, name) != fill || json_get(fill->op, "from"))
        return 0;
    *out = text_format(ctx, "%s.0", renamed);
    TRY(map_put(ctx, &fill->bare, *out, slice_copy(ctx, name)));
    return map_put(ctx, &fill->values, *out, value);
}

static int find_renames(Replacement *replacement, Slice text) {
    Fill *fill = replacement->payload;
    Context *ctx = fill->ctx;
    for (Placeholder place = {0}; next_placeholder(&place, fill, text);) {
        int sign = strchr("#^/", *place.name.data) != NULL;
        Slice name = slice_from(place.name, (size_t)sign);
        const char *renamed = NULL;
        if (slice_is(list_of(fill, name), fill->list)) {
            renamed = text_format(ctx, "%s.%zu%.*s", fill->list, fill->item,
                                  SLICE_ARGS(slice_from(name, strlen(fill->list))));
        } else if (fill->in_section) {
            TRY(rename_bare(&renamed, fill, name));
        }
        if (renamed)
            TRY(LIST_ADD(
                ctx, &replacement->matches,
                (Match){place.start, place.end,
                        text_format(ctx, "%s%.*s%s%s", fill->opening, sign, place.name.data, renamed, fill->closing)}));
    }
    return 0;
}

Replacement *fill_renamer(Fill *fill, const char *list, size_t item, bool in_section) {
    fill->list = list;
    fill->item = item;
    fill->in_section = in_section;
    return fill->renamer;
}

static int index_values(Fill *fill, const Json *parent, const char *path) {
    size_t number = 0;
    EACH_JSON (value, parent) {
        const char *key = cJSON_IsArray(parent) ? text_format(fill->ctx, "%zu", ++number) : value->string;
        const char *name = path ? text_format(fill->ctx, "%s.%s", path, key) : key;
        TRY(map_put(fill->ctx, &fill->values, name, value));
        TRY(index_values(fill, value, name));
        EACH_JSON (member, cJSON_IsArray(parent) && cJSON_IsObject(value) ? value : NULL) {
            const void *owner = map_get(&fill->owners, member->string);
            TRY(map_put(fill->ctx, &fill->owners, member->string,
                        owner && owner != parent ? (const void *)fill : parent));
        }
    }
    return 0;
}

int fill_open(Fill **out, Context *ctx, const Json *op) {
    Fill *fill = *out = NEW(ctx, Fill);
    NEED(fill);
    TextList brackets = json_strings(ctx, json_get(op, "brackets"));
    *fill = (Fill){.ctx = ctx, .op = op, .opening = "{{", .closing = "}}"};
    if (json_get(op, "brackets") && (brackets.count != 2 || !*brackets.items[0] || !*brackets.items[1]))
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Give them as in [\"{\", \"}\"].",
                    "brackets needs an opening and a closing one");
    if (brackets.count) {
        fill->opening = brackets.items[0];
        fill->closing = brackets.items[1];
    }
    TRY(replacement_new(&fill->replacement, ctx, find_values, fill));
    TRY(replacement_new(&fill->renamer, ctx, find_renames, fill));
    return index_values(fill, json_get(op, "values"), NULL);
}

static void report_names(Context *ctx, Json *change, const char *key, const TextList *names) {
    EACH (name, names)
        json_add_string(ctx, json_array_at(ctx, change, key), NULL, *name);
    json_cut_list(ctx, change, key, MOST_LISTED);
}

int fill_end(Fill *fill, Json *change) {
    Context *ctx = fill->ctx;
    TextList unused = {0};
    TRY(fill->replacement->status);
    if (fill->replacement->untracked)
        return FAIL(ctx, QUIRE_REFUSED, "Fill them in with track_changes: false.",
                    "%zu placeholder(s) are where Word cannot track a change: in a chart, SmartArt, imported text, a "
                    "description, an address or a property",
                    fill->replacement->untracked);
    EACH_JSON (value, json_boolean(fill->op, "report_unused", true) ? json_get(fill->op, "values") : NULL)
        if (!map_get(&fill->used, value->string))
            TRY(LIST_ADD(ctx, &unused, value->string));
    if (json_boolean(fill->op, "is_continued", false))
        fill->unfilled.count = 0;
    if (json_boolean(fill->op, "strict", false) && fill->unfilled.count)
        return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Give each a value; \"\" leaves its place empty.", "no value for %s",
                    text_join(ctx, &fill->unfilled, MOST_LISTED));
    if (!fill->replacement->count && !fill->used.count && json_boolean(fill->op, "strict", false) &&
        !json_boolean(fill->op, "is_again", false))
        return FAIL(ctx, QUIRE_NO_MATCH, "If its placeholders look like {name} or [name], give those as brackets.",
                    "the file has no %sname%s and no blank for any of the values", fill->opening, fill->closing);
    json_add_count(ctx, change, "filled", fill->replacement->count);
    json_add_flag(ctx, change, "waits", fill->is_waiting);
    report_names(ctx, change, "unfilled", &fill->unfilled);
    report_names(ctx, change, "unused", &unused);
    if (fill->unfilled.count && !fill_is_followed(fill->op))
        context_warn(ctx, "unfilled", "These placeholders got no value and still show: %s.",
                     text_join(ctx, &fill->unfilled, 5));
    if (unused.count)
        context_warn(ctx, "unused", "The file has no place for these values: %s.", text_join(ctx, &unused, 5));
    return 0;
}

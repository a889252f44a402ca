#include "base/schema.h"

#include "base/effect.h"
#include "base/number.h"
#include "base/suggest.h"
#include "base/unicode.h"

#include <math.h>

/* The way down to a value. It is spelled out only for an error. */
typedef struct Place {
    const struct Place *parent;
    const char *key;
    size_t index;
} Place;

static int check(Context *ctx, const Json *schema, Json *value, const Place *place);

static const char *spell(Context *ctx, const Place *place) {
    const char *above = place->parent ? spell(ctx, place->parent) : "";
    return place->key ? text_format(ctx, "%s%s%s", above, *above ? "." : "", place->key)
                      : text_format(ctx, "%s[%zu]", above, place->index);
}

static const char *subject(Context *ctx, const Place *place) {
    const char *spelled = spell(ctx, place);
    return *spelled ? spelled : "the arguments";
}

static bool has_type(const Json *value, const char *type) {
    if (cJSON_IsNumber(value))
        return isfinite(value->valuedouble) &&
               (text_equal(type, "number") ||
                (text_equal(type, "integer") && value->valuedouble == floor(value->valuedouble)));
    return text_equal(type, cJSON_IsString(value)   ? "string"
                            : cJSON_IsBool(value)   ? "boolean"
                            : cJSON_IsArray(value)  ? "array"
                            : cJSON_IsObject(value) ? "object"
                                                    : "null");
}

static bool type_allows(const Json *type, const Json *value) {
    EACH_JSON (choice, type)
        if (has_type(value, choice->valuestring))
            return true;
    return !type || has_type(value, type->valuestring);
}

/* What stands in the wrong place may hold a secret, so only a plain value that cannot be JSON is quoted. */
static const char *describe(Context *ctx, const Json *schema, const Json *value) {
    if (json_boolean(schema, "secret", false))
        return "what was given";
    if (cJSON_IsObject(value))
        return "an object";
    if (cJSON_IsArray(value))
        return text_format(ctx, "a list of %zu", json_count(value));
    if (cJSON_IsString(value) && strchr(value->valuestring, '{'))
        return "a string";
    return text_brief(ctx, json_print(ctx, value), 60);
}

static int wrong(Context *ctx, const Json *schema, const Json *value, const Place *place, const char *wanted) {
    return FAIL(ctx, QUIRE_INVALID_ARGUMENT, json_string(schema, "description", "Correct it and call again."),
                "%s must be %s, not %s", subject(ctx, place), wanted, describe(ctx, schema, value));
}

static int check_choice(Context *ctx, const Json *choices, const Json *value, const Place *place) {
    EACH_JSON (choice, choices)
        if (text_equal(choice->valuestring, value->valuestring))
            return 0;
    TextList names = json_strings(ctx, choices);
    return FAIL(ctx, QUIRE_INVALID_ARGUMENT, suggest_hint(ctx, value->valuestring, "choices", &names),
                "%s cannot be \"%s\"", subject(ctx, place), text_brief(ctx, value->valuestring, 60));
}

static int check_bounds(Context *ctx, const Json *schema, const Json *value, const Place *place, double size,
                        const char *const keys[3]) {
    double least = json_number(schema, keys[0], -INFINITY), most = json_number(schema, keys[1], INFINITY);
    if (size >= least && size <= most)
        return 0;
    return wrong(ctx, schema, value, place,
                 text_format(ctx, "at %s %s%s", size < least ? "least" : "most",
                             number_text(ctx, size < least ? least : most), keys[2]));
}

static int check_members(Context *ctx, const Json *schema, Json *object, const Place *place) {
    const Json *properties = json_get(schema, "properties"), *others = json_get(schema, "additionalProperties");
    for (Json *member = object->child, *next; member; member = next) {
        next = member->next;
        const Place below = {place, member->string, 0};
        const Json *own = json_get(properties, member->string);
        if (!own && properties && !others) {
            TextList names = json_keys(ctx, properties);
            return FAIL(ctx, QUIRE_INVALID_ARGUMENT, suggest_hint(ctx, member->string, "arguments", &names),
                        "unknown argument \"%s\"", text_brief(ctx, spell(ctx, &below), 120));
        }
        if (own && json_peek(object, member->string) != member)
            return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Give it once.", "%s is given twice", spell(ctx, &below));
        if (own)
            member->valueint |= JSON_DECLARED;
        if (own && cJSON_IsNull(member) && !type_allows(json_get(own, "type"), member))
            json_remove(object, member);
        else
            TRY(check(ctx, own ? own : others, member, &below));
    }
    EACH_JSON (name, json_get(schema, "required")) {
        const char *hint =
            json_string(json_get(properties, name->valuestring), "description", "Add it and call again.");
        if (!json_peek(object, name->valuestring))
            return FAIL(ctx, QUIRE_INVALID_ARGUMENT, hint, "%s is required",
                        spell(ctx, &(Place){place, name->valuestring, 0}));
    }
    return 0;
}

/* Some clients send a list, an object or a number as its JSON text. Where the schema takes no string, that has one
 * reading. So has a list's text for one of a tool's own arguments, none of which takes both a list and free text. */
static void take_json_text(Context *ctx, const Json *type, Json *value, const Place *place) {
    bool is_own = place->parent && !place->parent->parent && text_equal(place->parent->key, "");
    Json *meant;
    if (!cJSON_IsString(value) || (type_allows(type, value) && !(is_own && *value->valuestring == '[')))
        return;
    quire_error before = ctx->call->error;
    int status = json_parse(&meant, ctx, slice_of(value->valuestring), "");
    if (!ctx->call->exhausted)
        ctx->call->error = before;
    if (status || cJSON_IsString(meant) || !type_allows(type, meant))
        return;
    if (value->valueint & JSON_UNLISTED)
        effect_watch(meant);
    value->type = meant->type;
    value->child = meant->child;
    value->valuestring = meant->valuestring;
    value->valuedouble = meant->valuedouble;
}

static int check(Context *ctx, const Json *schema, Json *value, const Place *place) {
    if (!json_first(schema))
        return 0;
    const Json *type = json_get(schema, "type");
    take_json_text(ctx, type, value, place);
    if (!type_allows(type, value))
        return wrong(ctx, schema, value, place, text_format(ctx, "of type %s", json_print(ctx, type)));
    if (cJSON_IsNumber(value))
        return check_bounds(ctx, schema, value, place, value->valuedouble, (const char *[]){"minimum", "maximum", ""});
    if (cJSON_IsString(value) && json_get(schema, "enum"))
        return check_choice(ctx, json_get(schema, "enum"), value, place);
    if (cJSON_IsString(value))
        return check_bounds(ctx, schema, value, place, (double)utf8_length(slice_of(value->valuestring)),
                            (const char *[]){"minLength", "maxLength", " character(s) long"});
    if (cJSON_IsObject(value))
        return check_members(ctx, schema, value, place);
    if (!cJSON_IsArray(value))
        return 0;
    Place below = {place, NULL, 0};
    EACH_JSON (item, value) {
        TRY(check(ctx, json_get(schema, "items"), item, &below));
        below.index++;
    }
    return check_bounds(ctx, schema, value, place, (double)below.index,
                        (const char *[]){"minItems", "maxItems", " item(s) long"});
}

int schema_check(Context *ctx, const Json *schema, Json *value, const char *place) {
    return check(ctx, schema, value, &(Place){.key = place});
}

bool schema_may_show(const Json *schema, const Json *value) {
    return schema && !json_boolean(schema, "secret", false) && type_allows(json_get(schema, "type"), value);
}

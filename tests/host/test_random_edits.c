/* Random batches of operations give a sound package, or an error and an unchanged file.
 *
 * QUIRE_RANDOM_FILES and QUIRE_RANDOM_SEED make it a longer or another run. With QUIRE_KEEP naming a folder, the files
 * are left there, each with the calls that made it, for scripts/check-validity to show to other programs. */
#include "base/file.h"
#include "base/number.h"
#include "review/review.h"
#include "support/test.h"
#include "tools/tool.h"

#include <stdlib.h>

enum { USUAL_FILES = 6, BATCHES = 20, MOST_IN_BATCH = 3, DEEPEST = 3 };

typedef struct Trial {
    Context *ctx;
    const char *format;
    Json *examples,
        *values; /* `values` has lists of plausible ones, under the names of the arguments that they suit. */
} Trial;

static Json *any_member(const Json *parent) {
    return cJSON_GetArrayItem(parent, (int)random_below((uint32_t)MAX(json_count(parent), 1)));
}

static Json *plausible(const Trial *trial, const char *key) {
    const Json *pools[] = {json_get(trial->values, trial->format), json_get(trial->values, "any")};
    for (size_t index = 0; index < COUNT(pools); index++)
        EACH_JSON (pool, pools[index])
            if (text_in(key, pool->string) || !*pool->string)
                return json_copy(trial->ctx, any_member(pool));
    return NULL;
}

static Json *random_number(Context *ctx, const Json *schema, bool is_whole) {
    double least = json_number(schema, "minimum", -2), most = json_number(schema, "maximum", 40);
    if (!random_below(4))
        return json_new_number(ctx, random_below(2) ? least : MIN(most, 2000));
    return json_new_number(ctx, MIN(MAX(least, 0) + random_below(5) + (is_whole ? 0 : 0.25 * random_below(4)), most));
}

static Json *random_value(const Trial *trial, const Json *schema, const char *key, int depth);

static void add_random_members(const Trial *trial, Json *object, const Json *schema, uint32_t count, int depth) {
    for (const Json *property; count-- && (property = any_member(json_get(schema, "properties")));)
        json_set(object, property->string, random_value(trial, property, property->string, depth + 1));
}

static Json *random_value(const Trial *trial, const Json *schema, const char *key, int depth) {
    Context *ctx = trial->ctx;
    const Json *types = json_get(schema, "type");
    const char *type = cJSON_GetStringValue(cJSON_IsArray(types) ? any_member(types) : types);
    if (text_equal(type, "boolean"))
        return json_new_boolean(ctx, random_below(3));
    if (json_get(schema, "enum") && !text_in(type, "object array"))
        return json_copy(ctx, any_member(json_get(schema, "enum")));
    if (text_in(type, "number integer"))
        return random_number(ctx, schema, *type == 'i');
    if (!text_in(type, "array object") || depth > DEEPEST)
        return plausible(trial, key);
    if (*type == 'o' && !json_get(schema, "properties"))
        return plausible(trial, text_format(ctx, "%s{}", key));
    Json *value = *type == 'a' ? json_new_array(ctx) : json_new_object(ctx);
    for (uint32_t count = *type == 'a' ? 1 + random_below(3) : 0; count; count--)
        json_add(value, NULL, random_value(trial, json_get(schema, "items"), key, depth + 1));
    EACH_JSON (name, *type == 'o' ? json_get(schema, "required") : NULL)
        json_set(value, name->valuestring,
                 random_value(trial, json_get(json_get(schema, "properties"), name->valuestring), name->valuestring,
                              depth + 1));
    add_random_members(trial, value, schema, *type == 'o' ? 1 + random_below(3) : 0, depth);
    return value;
}

/* An example, with some arguments added or changed. */
static Json *random_operation(const Trial *trial) {
    Json *op = json_copy(trial->ctx, any_member(trial->examples)), *schema;
    const char *name = json_string(op, "op", "");
    const Format *format = tool_format(trial->ctx, package_kind_by_extension(trial->format)->family);
    assert_int_equal(format_operation_schema(&schema, trial->ctx, format, name), 0);
    add_random_members(trial, op, schema, text_equal(name, "edit_xml") ? 0 : random_below(4), 0);
    return op;
}

static void keep(const char *path, const char *name, Slice calls) {
    const char *folder = getenv("QUIRE_KEEP");
    for (int is_log = 0; folder && is_log < 2; is_log++) {
        AUTO_CLOSE int file = open(text_format(fixture.ctx, "%s/%s%s", folder, name, is_log ? ".calls" : ""),
                                   O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0644);
        assert_true(file_write_all(file, is_log ? calls : read_file(path)));
    }
}

/* Whether the edit was made. */
static bool edit_soundly(Buffer *calls, const Trial *trial, const char *path, Json *ops, bool tracks) {
    Context *ctx = trial->ctx;
    Json *arguments = json_new_object(ctx), *result;
    json_add_string(ctx, arguments, "path", path);
    json_add(arguments, "ops", ops);
    json_add_flag(ctx, arguments, "track_changes", text_equal(trial->format, "docx") && tracks);
    Slice before = read_file(path);
    char *reply;
    const char *text = json_print(ctx, arguments);
    int status = quire_call(&reply, fixture.composition, "office_edit", text, NULL);
    assert_int_equal(json_parse(&result, ctx, slice_of(reply), "the reply"), 0);
    quire_free(reply);
    if (status) {
        if (!text_in(text_at(result, "error/code"),
                     "invalid_argument not_found no_match refused conflict unsupported_format sandbox_unavailable") ||
            !*text_at(result, "error/hint") || !slice_equal(before, read_file(path)))
            fail_msg("%s%s gave %s", buffer_text(calls), text, json_print(ctx, result));
        return false;
    }
    buffer_format(calls, "%s\n", text);
    Check check = {.ctx = ctx};
    assert_int_equal(package_open_bytes(&check.package, ctx, read_file(path)), 0);
    assert_int_equal(review_structure(&check), 0);
    EACH_JSON (finding, check.findings)
        if (text_equal(json_string(finding, "severity", ""), "error"))
            fail_msg("%sleft %s", buffer_text(calls), json_print(ctx, finding));
    return true;
}

/* Each must succeed: `edit` fails the test with the error. */
static void try_examples(const Trial *trial, Slice sample) {
    const char *path = text_format(trial->ctx, "a.%s", trial->format);
    const Json *fits = json_get(json_get(trial->values, "examples"), trial->format);
    EACH_JSON (example, trial->examples) {
        BUFFER(calls, trial->ctx);
        Json *ops = json_new_array(trial->ctx);
        EACH_JSON (member, json_get(fits, json_string(example, "op", "")))
            json_set(example, member->string, json_copy(trial->ctx, member));
        json_add(ops, NULL, json_copy(trial->ctx, example));
        write_file(path, sample);
        if (!edit_soundly(&calls, trial, path, ops, false))
            edit(path, "%s", json_print(trial->ctx, example));
        keep(path, text_format(trial->ctx, "%s.%s", json_string(example, "op", ""), trial->format),
             buffer_slice(&calls));
    }
}

static void try_format(const char *format) {
    Trial trial = {fixture.ctx, format, sample_operations(format), NULL};
    BUFFER(values, fixture.ctx);
    assert_true(file_read_path(&values, AT_FDCWD, QUIRE_SOURCE "/tests/host/random_values.json"));
    assert_int_equal(json_parse(&trial.values, fixture.ctx, buffer_slice(&values), "the values"), 0);
    Slice sample = read_file(make_sample(format));
    const char *path = text_format(fixture.ctx, "a.%s", format);
    int64_t files = integer_or(getenv("QUIRE_RANDOM_FILES"), USUAL_FILES), made = 0;
    try_examples(&trial, sample);
    for (int64_t skipped = integer_or(getenv("QUIRE_RANDOM_SEED"), 0); skipped > 0; skipped--)
        random_below(2);
    for (int64_t file = 0; file < files; file++) {
        SCRATCH(scratch, fixture.ctx);
        BUFFER(calls, &scratch);
        trial.ctx = &scratch;
        write_file(path, sample);
        for (int batch = 0; batch < BATCHES; batch++) {
            Json *ops = json_new_array(&scratch);
            for (uint32_t count = 1 + random_below(1 + random_below(MOST_IN_BATCH)); count; count--)
                json_add(ops, NULL, random_operation(&trial));
            made += edit_soundly(&calls, &trial, path, ops, !random_below(3));
        }
        call("office_parse", "{'path':'%s','view':'json'}", path);
        keep(path, text_format(&scratch, "random-%" PRId64 ".%s", file, format), buffer_slice(&calls));
    }
    print_message("%" PRId64 " of %" PRId64 " batches were accepted\n", made, files * BATCHES);
    assert_in_range(made, files * BATCHES / 5, files * BATCHES - 1);
}

TEST(workbooks) {
    try_format("xlsx");
}

TEST(documents) {
    try_format("docx");
}

TEST(decks) {
    try_format("pptx");
}

int main(void) {
    const struct CMUnitTest tests[] = {CASE(workbooks), CASE(documents), CASE(decks)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* One XML part of a sample is replaced. The input is three choices (the part, a reading, an operation) and its XML. */
#include "base/file.h"
#include "fuzz/fuzz.h"
#include "tools/tool.h"

enum { CHOICE_BYTES = 3, SEEDS_OF_A_PART = 4 };

static struct {
    const char *format, *const *readings;
    size_t reading_count;
    Slice bytes;
    TextList parts;
    Json *operations;
} sample;

static const char *replaced(Context *ctx, const char *text, const char *old, const char *new) {
    const char *found = strstr(text, old);
    return found ? text_format(ctx, "%.*s%s%s", (int)(found - text), text, new, found + strlen(old)) : text;
}

Json *sample_operations(const char *format) {
    static const char *const fits[][2] = {{"chart_data\",\"block\":\"k3x9a\"", "chart_data\""},
                                          {"\"ids\":[\"12\",\"13\"]", "\"author\":\"Ann Lee\""},
                                          {"\"shapes\":[4,5]", "\"shapes\":[\"Steps\",\"Picture 1\"]"},
                                          {"k3x9a", "Anchor"},
                                          {"m2p4q", "Risks"},
                                          {"t7m2c", "North"},
                                          {"site.png", "logo.png"},
                                          {"new.png", "logo.png"},
                                          {"appendix.docx", "sample.docx"},
                                          {"other.pptx", "sample.pptx"},
                                          {"\"comment\":3", "\"comment\":6"},
                                          {"\"note\":2", "\"note\":1"},
                                          {"\"slide\":5", "\"slide\":4"},
                                          {"A1:D20", "A1:B3"},
                                          {"Email", "Region"},
                                          {"Picture 1", "Picture 2"},
                                          {"A1:D1", "A8:D8"},
                                          {"\"block\":\"Anchor\",\"path", "\"path"},
                                          {"\"70%\"", "\"40%\",\"30%\""}};
    Context *ctx = fixture.ctx;
    const Format *table = tool_format(ctx, package_kind_by_extension(format)->family);
    Json *operations = json_new_array(ctx), *schema, *fitted;
    for (const Operation *operation = table->operations; operation->name; operation++) {
        assert_int_equal(format_operation_schema(&schema, ctx, table, operation->name), 0);
        const char *text = json_print(ctx, json_get(schema, "example"));
        for (size_t index = 0; index < COUNT(fits); index++)
            text = replaced(ctx, text, fits[index][0], fits[index][1]);
        assert_int_equal(json_parse(&fitted, ctx, slice_of(text), "an example"), 0);
        json_add(operations, NULL, fitted);
    }
    return operations;
}

void parts_prepare(const char *format, const char *const *readings) {
    Context *ctx = fixture.ctx;
    Package *package;
    sample.format = format;
    sample.readings = readings;
    while (readings[sample.reading_count])
        sample.reading_count++;
    sample.bytes = read_file(make_sample(format));
    sample.operations = sample_operations(format);
    assert_int_equal(package_open_bytes(&package, ctx, sample.bytes), 0);
    EACH (part, &package->parts) {
        const char *name = (*part)->name;
        if (!text_in(path_extension(ctx, name), "xml rels vml") ||
            (strstr(name, "slideLayout") && !strstr(name, "slideLayout2.")))
            continue;
        BUFFER(xml, ctx);
        assert_int_equal(part_read(&xml, *part), 0);
        /* The parts that hold the content get every operation. */
        bool is_content = text_in(name, "xl/worksheets/sheet1.xml word/document.xml ppt/slides/slide2.xml");
        for (size_t index = 0; index < (is_content ? json_count(sample.operations) : SEEDS_OF_A_PART); index++)
            seed(
                CHOICES((uint8_t)sample.parts.count, (uint8_t)index, (uint8_t)(is_content ? index : random_below(256))),
                buffer_slice(&xml));
        (void)LIST_ADD(ctx, &sample.parts, name);
    }
}

void parts_run(Context *ctx, Slice input) {
    const char *name = sample.parts.items[take_choice(&input, sample.parts.count)];
    const char *reading = sample.readings[take_choice(&input, sample.reading_count)], *format = sample.format;
    const Json *operation =
        cJSON_GetArrayItem(sample.operations, (int)take_choice(&input, json_count(sample.operations)));
    const char *path = text_format(ctx, "input.%s", format), *out = text_format(ctx, "tmp/out.%s", format);
    replace_part_bytes(path, sample.bytes, name, input);
    size_t tool_size = strcspn(reading, " ");
    fuzz_call(NULL, slice_copy(ctx, (Slice){reading, tool_size}), quoted("%s", reading + tool_size));
    XmlNode *root;
    if (!fuzz_call(NULL, "office_edit",
                   text_format(ctx, "{\"path\":\"%s\",\"out\":\"%s\",%s\"ops\":[%s]}", path, out,
                               *format == 'd' && input.size % 2 ? "\"track_changes\":true," : "",
                               json_print(ctx, operation))) &&
        input.size % 8 < 2 && !xml_parse(&root, ctx, input, name))
        require_well_formed(out);
}

void parts_mutate(Buffer *out, Context *ctx, Slice input) {
    if (input.size < CHOICE_BYTES)
        return;
    buffer_put(out, input.data[0]);
    for (size_t index = 1; index < CHOICE_BYTES; index++)
        buffer_put(out, (char)(pick(2) ? pick(256) : (uint8_t)input.data[index]));
    mutate_xml(out, ctx, slice_from(input, CHOICE_BYTES));
}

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

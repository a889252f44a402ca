/* CSV in any encoding, into typed cells; and any text out to a field and back. */
#include "base/csv.h"
#include "base/segments.h"
#include "base/unicode.h"
#include "fuzz/fuzz.h"
#include "xlsx/csv/import.h"

static const char *const options[] = {"{}", "{'decimal':',','date_order':'dmy'}",
                                      "{'separator':';','encoding':'utf-16'}",
                                      "{'types':{'A':'date','B':'number','C':'text'},'date_order':'mdy'}"};

static void prepare(void) {
    for (size_t index = 0; index < COUNT(options); index++) {
        seed(CHOICES((uint8_t)index),
             slice_of("Day,Sum,Note\r\n2026-01-31 14:30,\"1,250.5\",\"a\"\"b\n\"\n1/2/26,(3%),TRUE"));
        seed(CHOICES((uint8_t)index),
             slice_of("\xEF\xBB\xBFsep=;\nA;B\n31.01.2026;1.250,50 €\n3 Mar 2026 2:30 PM;-1e5\n"));
        seed(CHOICES((uint8_t)index), (Slice){"\xFF\xFEx\0\t\0y\0\n\0", 10});
    }
}

static void run(Context *ctx, Slice input) {
    Json *chosen;
    Package *package;
    assert_int_equal(json_parse(&chosen, ctx, slice_of(quoted("%s", options[take_choice(&input, COUNT(options))])), ""),
                     0);
    looks_like_text(input);
    csv_to_workbook(&package, &(Csv){0}, ctx, input, chosen, input.size % 2 ? json_new_array(ctx) : NULL);
    if (!input.size || !utf8_is_valid(input))
        return;
    sentences_count(input);
    if (memchr(input.data, '\r', input.size))
        return; /* It is read as a line feed. */
    BUFFER(line, ctx);
    CsvFields fields = {0};
    csv_add_text(&line, input, false);
    buffer_add(&line, ",end\n");
    Slice rest = buffer_slice(&line);
    REQUIRE(!csv_next(&fields, ctx, &rest, ',') && fields.count == 2 && slice_equal(fields.items[0], input),
            "a field did not come back as it was written");
}

const Target target = {prepare, run, NULL};

/* The scanner against libxml2: where both read a row or a shared string, they read the same. */
#include "fuzz/fuzz.h"
#include "xlsx/escapes.h"
#include "xlsx/sheet/scanner.h"

#define SCOPE(prefix, colon)                                                                        \
    {                                                                                               \
        "sheet",                                                                                    \
            slice_of("<" prefix "sheetData xmlns" colon                                             \
                     "='http://schemas.openxmlformats.org/spreadsheetml/2006/main' "                \
                     "xmlns:x14ac='http://schemas.microsoft.com/office/spreadsheetml/2009/9/ac'>"), \
            slice_of("</" prefix "sheetData>"), slice_of(prefix)                                    \
    }

static void prepare(void) {
    const char *rows = strstr(read_part(make_sample("xlsx"), "xl/worksheets/sheet1.xml"), "<row");
    seed(CHOICES(0), slice_between(rows, strstr(rows, "</sheetData>")));
    seed(CHOICES(0),
         slice_of(quoted("<row r='2' spans='1:3' ht='9' x14ac:dyDescent='0.2'><c r='A2' s='1' t='s'><v>0</v>"
                         "</c> <c cm='1'><f t='shared' ref='B2:B9' si='0'>A1&amp;1</f><v/></c></row><row/>")));
    seed(CHOICES(1), slice_of(quoted("<x:row><x:c t='inlineStr'><x:is><x:t>é\r\n&#10;</x:t></x:is></x:c></x:row>")));
    seed(CHOICES(0), slice_of(quoted("<si><t xml:space='preserve'> a&lt;_x000D_</t></si>")));
}

static void require_same(const char *what, Slice scanned, Slice parsed) {
    REQUIRE(slice_equal(scanned, parsed), "%s: the scanner read [%.*s], and libxml2 [%.*s]", what, SLICE_ARGS(scanned),
            SLICE_ARGS(parsed));
}

/* From its members, so that any difference in them shows. */
static Slice rewritten(Row *row, Slice prefix) {
    BUFFER(text, row->memory);
    row_changed(row);
    EACH (cell, &row->cells) {
        buffer_put(&text, cell->value.data ? '+' : '-');
        cell->inline_xml = (Slice){0};
    }
    row_write(&text, row, prefix);
    return slice_keep(row->memory, buffer_slice(&text));
}

static void compare_rows(Context *ctx, const RecordScope *scope, Slice input) {
    Records *fast, *slow;
    Row scanned = {0}, parsed;
    if (records_open_bytes(&fast, ctx, scope, input) || records_open_bytes(&slow, ctx, scope, input))
        return;
    do {
        uint32_t previous = scanned.number;
        int status = row_next(&scanned, ctx, fast, previous);
        /* The scanner does not look for an attribute that is given twice, or whose prefix is not declared. */
        if (row_next_by_tree(&parsed, ctx, slow, previous))
            return;
        REQUIRE(!status, "only libxml2 read the row: %s", ctx->call->error.message);
        REQUIRE(fast->at == slow->at, "the row ends at %zu and at %zu", fast->at, slow->at);
        require_same("a row", rewritten(&scanned, scope->prefix), rewritten(&parsed, scope->prefix));
    } while (scanned.number);
}

static void run(Context *ctx, Slice input) {
    const RecordScope scopes[] = {SCOPE("", ""), SCOPE("x:", ":x")}, *scope = &scopes[take_choice(&input, 2)];
    compare_rows(ctx, scope, input);
    Slice text;
    XmlNode *node;
    input.data = memcpy(NEW_ARRAY(ctx, char, input.size + RECORDS_PADDING), input.data, input.size);
    const char *end = scan_shared_string(&text, ctx, input.data, scope->prefix);
    if (!end)
        return;
    REQUIRE(!records_parse(&node, ctx, scope, slice_between(input.data, end)), "only the scanner read the string");
    require_same("a shared string", text, rich_text_stored(ctx, node));
}

const Target target = {prepare, run, NULL};

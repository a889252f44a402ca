/* Shared strings, read only as far as the highest one that has been asked for. */
#include "base/number.h"
#include "xlsx/escapes.h"
#include "xlsx/sheet/scanner.h"
#include "xlsx/workbook.h"

static int read_next(Workbook *book, Context *scratch) {
    Records *records = book->string_records;
    Slice ahead, text, element, before;
    TRY(records_peek(&ahead, records));
    const char *end = scan_shared_string(&text, scratch, ahead.data, records->scope.prefix);
    if (end) {
        records->at += (size_t)(end - ahead.data);
    } else {
        XmlNode *node = NULL;
        TRY(records_next(&element, &before, records));
        if (element.data)
            TRY(records_parse(&node, scratch, &records->scope, element));
        if (!xml_is(node, "x:si"))
            return 0;
        text = rich_text_stored(scratch, node);
    }
    return LIST_ADD(book->ctx, &book->strings, slice_keep(book->ctx, escapes_decode(scratch, text)));
}

static int read_up_to(Workbook *book, size_t index) {
    SCRATCH(scratch, book->ctx);
    if (!book->strings_opened) {
        Part *part;
        XmlNode *head;
        TRY(part_related(&part, book->package->main, "sharedStrings"));
        book->string_records = NULL;
        if (part) {
            TRY(records_open(&book->string_records, book->ctx, part, "sst"));
            TRY(records_head(&head, &scratch, book->string_records));
        }
        book->strings_opened = true;
    }
    while (book->strings.count <= index && book->string_records && !book->string_records->ended) {
        TRY(read_next(book, &scratch));
        context_reset(&scratch);
    }
    return 0;
}

int cell_text(Slice *out, Context *scratch, Workbook *book, const Cell *cell) {
    if (cell->type != CELL_SHARED) {
        *out = escapes_decode(scratch, cell->value);
        return 0;
    }
    int64_t index = -1;
    if (integer_parse(&index, slice_trim(cell->value)) && index >= (int64_t)book->strings.count)
        TRY(read_up_to(book, (size_t)index));
    bool found = index >= 0 && index < (int64_t)book->strings.count;
    *out = found ? book->strings.items[index] : slice_of("");
    if (!found)
        context_warn(book->ctx, "damaged",
                     "Some cells refer to shared strings that the file lacks. They read as empty text.");
    return 0;
}

void workbook_forget_strings(Workbook *book) {
    book->strings.count = 0;
    book->strings_opened = false;
}

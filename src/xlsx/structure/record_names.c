#include "xlsx/structure/record_names.h"

#include "base/unicode.h"
#include "xlsx/names.h"
#include "xlsx/value.h"

#define WORDS_FOR_ENDS                                                                                              \
    "first last top bottom start end begin anchor latest earliest newest oldest best worst highest lowest largest " \
    "smallest min max winner"
#define WORDS_FOR_RANKS "second third median middle previous runner rank"

typedef enum Referent { MEANS_RECORD, MEANS_PLACE, MEANS_EITHER } Referent;

typedef struct RecordName {
    XmlNode *node;
    Range cells;
    Referent referent;
} RecordName;

static bool is_in_word(char c) {
    return is_letter(c) || (unsigned char)c > 127;
}

/* Folded. A capital after a small letter starts one, as in TinMass. */
static int add_words(TextList *words, Context *ctx, Slice text) {
    for (size_t start = 0, end; start < text.size; start = end) {
        end = start + 1;
        if (!is_in_word(text.data[start]))
            continue;
        while (end < text.size && is_in_word(text.data[end]) &&
               (!is_capital(text.data[end]) || is_capital(text.data[end - 1])))
            end++;
        TRY(LIST_ADD(ctx, words, unicode_fold(ctx, (Slice){text.data + start, end - start})));
    }
    return 0;
}

static int find_record_words(Map *out, Context *ctx, const Shift *sort, uint32_t number) {
    TextList words = {0};
    Row *row;
    TRY(grid_find_row(&row, sort->sheet->grid, number));
    if (!row)
        return 0;
    EACH (cell, &row->cells) {
        Value value;
        TRY(value_of_cell(&value, ctx, sort->sheet->book, cell));
        if (value.kind == VALUE_TEXT && range_contains(sort->block, (Address){number, cell->column}))
            TRY(add_words(&words, ctx, value.text));
    }
    EACH (word, &words)
        TRY(map_put(ctx, out, *word, *word));
    return 0;
}

/* Only the first and the last row are commonly named for their place. A word that the next record has too, such as a
 * unit, tells nothing. */
static int find_referent(Referent *out, const Shift *sort, const char *name, uint32_t row) {
    SCRATCH(scratch, sort->sheet->book->ctx);
    bool is_at_end = row == sort->block.first.row || row == sort->block.last.row;
    TextList words = {0};
    Map own = {0}, others = {0};
    TRY(add_words(&words, &scratch, slice_of(name)));
    TRY(find_record_words(&own, &scratch, sort, row));
    TRY(find_record_words(&others, &scratch, sort, row < sort->block.last.row ? row + 1 : row - 1));
    *out = is_at_end ? MEANS_EITHER : MEANS_RECORD;
    EACH (word, &words) {
        if (map_get(&own, *word) && !map_get(&others, *word)) {
            *out = MEANS_RECORD;
            break;
        }
        if (text_in(*word, is_at_end ? WORDS_FOR_ENDS : WORDS_FOR_RANKS))
            *out = MEANS_PLACE;
    }
    return 0;
}

/* The cells of a name that is one fixed reference within a sorted row. */
static bool names_record(Range *out, Context *scratch, const Shift *sort, const XmlNode *name) {
    Workbook *book = sort->sheet->book;
    Token token;
    return !xml_boolean(name, "hidden", false) && !text_starts(text_or(xml_get(name, "name"), ""), "_xlnm.") &&
           reference_cells(out, scratch, book, name_scope(book, name), name) == sort->sheet &&
           range_height(*out) == 1 && range_covers(sort->block, *out) &&
           formula_is_operand(&token, slice_of(xml_text(name))) && token.area.first.fixed_row &&
           token.area.last.fixed_row && token.area.first.fixed_column && token.area.last.fixed_column;
}

static bool is_staying(const Clip *staying, Range cells) {
    EACH (row, &staying->rows)
        if (row->number == cells.first.row)
            return range_is_cell(cells) && row_find(row, cells.first.column);
    return false;
}

int sort_record_names(const Shift *sort, const Clip *staying) {
    Workbook *book = sort->sheet->book;
    Context *ctx = book->ctx;
    SCRATCH(scratch, ctx);
    LIST(RecordName) names = {0};
    bool are_records_named = false;
    if (range_height(sort->block) < 2)
        return 0;
    EACH_NAME (node, book) {
        RecordName name = {.node = node};
        if (!names_record(&name.cells, &scratch, sort, node) || is_staying(staying, name.cells))
            continue;
        TRY(find_referent(&name.referent, sort, text_or(xml_get(node, "name"), ""), name.cells.first.row));
        are_records_named |= name.referent == MEANS_RECORD;
        TRY(LIST_ADD(&scratch, &names, name));
    }
    EACH (name, &names) {
        const char *called = text_or(xml_get(name->node, "name"), "");
        Range now = name->cells;
        shift_place(sort, &now);
        if (name->referent == MEANS_PLACE || range_equal(now, name->cells))
            continue;
        if (name->referent == MEANS_EITHER && !are_records_named)
            return FAIL(ctx, QUIRE_REFUSED,
                        "First use set_name to make it an INDEX into the list for the place, or an XLOOKUP of its "
                        "label for the record.",
                        "the name %s may stand for the record in row %u or for that end of the list, and sorting "
                        "would part the two",
                        called, name->cells.first.row);
        xml_set_text(ctx, name->node, fixed_reference(ctx, sort->sheet, now));
        TRY(workbook_outdate_name(book, called));
    }
    return 0;
}

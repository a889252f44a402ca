/* What conditional formats change in how the cells that `from` takes are displayed. */
#include "base/number.h"
#include "xlsx/formatting/rules.h"
#include "xlsx/read/source.h"
#include "xlsx/rich.h"

/* A rule that turns what is below zero red. */
static void mark_red(const SourceSheet *sheet, Workbook *book, const XmlNode *frame) {
    EACH_BELOW (rule, frame, "x:cfRule") {
        const XmlNode *look = workbook_style_at(book, "x:dxfs", xml_integer(rule, "dxfId", -1));
        Slice rest = slice_of(xml_get(rule->parent, "sqref")), piece;
        Range range;
        if (!text_equal(xml_get(rule, "operator"), "lessThan") ||
            !text_equal(xml_text(xml_child(rule, "x:formula")), "0") || !source_is_red(xml_at(look, "x:font/x:color")))
            continue;
        while (slice_split(&piece, &rest, ' '))
            for (size_t index = 0; index < sheet->cells.count && (index || range_parse(&range, piece)); index++)
                if (range_contains(range, sheet->cells.items[index].address))
                    json_set(sheet->cells.items[index].described,
                             sheet->cells.items[index].number < 0 ? "red" : "red_by_sign",
                             json_new_boolean(sheet->ctx, true));
    }
}

/* A chart gives a whole series one format, so a cell only takes `code` as its own if the rule `is_uniform`. */
static int show_as(SourceCell *cell, Context *scratch, Workbook *book, const char *code, bool is_uniform) {
    const char *words = json_string(cell->described, "value", NULL);
    NumberFormat format;
    double number;
    BUFFER(text, scratch);
    TRY(number_format_parse(&format, scratch, code));
    if (cell->stored && number_parse(&number, slice_of(cell->stored)))
        number_format_show(&text, &format, number, book->date1904);
    else if (words && !json_get(cell->described, "type"))
        number_format_show_text(&text, &format, slice_of(words));
    else
        return 0;
    if (!cell->stored && slice_is(buffer_slice(&text), words))
        return 0;
    TRY(value_mark_shown(&text, scratch, book, cell->style));
    cell->text = slice_copy(book->ctx, slice_trim(buffer_slice(&text)));
    json_set(cell->described, "text", json_new_string(book->ctx, cell->text));
    if (is_uniform && cell->stored && format.is_date != cell->is_number)
        json_set(cell->described, "format", json_new_string(book->ctx, code));
    return 0;
}

int source_apply_rules(SourceSheet *sheet, const XmlNode *frame) {
    Workbook *book = sheet->origin->book;
    SheetRules rules = {0};
    struct Model *model = NULL;
    mark_red(sheet, book, frame);
    TRY(rules_read_formats(&rules, sheet->ctx, book, frame));
    if (!rules.count)
        return 0;
    SCRATCH(scratch, sheet->ctx);
    Judging job = {.ctx = &scratch, .memory = sheet->ctx, .book = book, .model = &model, .sheet = sheet->origin};
    const SheetRule **winners = NEW_ARRAY(sheet->ctx, const SheetRule *, sheet->cells.count + 1);
    bool *is_partial = NEW_ARRAY(sheet->ctx, bool, rules.count);
    NEED(winners);
    NEED(is_partial);
    EACH (cell, &sheet->cells) {
        const SheetRule **winner = &winners[cell - sheet->cells.items];
        context_reset(&scratch);
        if (cell->described)
            TRY(rules_find_format(winner, &job, &rules, cell->address));
        EACH (rule, &rules)
            is_partial[rule - rules.items] |= cell->stored && rule != *winner && rule_covers(rule, cell->address);
        TRY(context_check(sheet->ctx));
    }
    EACH (cell, &sheet->cells) {
        const SheetRule *winner = winners[cell - sheet->cells.items];
        context_reset(&scratch);
        if (winner)
            TRY(show_as(cell, &scratch, book, rule_format_code(book, winner), !is_partial[winner - rules.items]));
    }
    return 0;
}

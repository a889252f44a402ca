/* Cells as passages. */
#include "xlsx/rich.h"

#include "base/number.h"
#include "text/symbols.h"
#include "xlsx/escapes.h"
#include "xlsx/value.h"

int cell_font(const XmlNode **out, Workbook *book, uint32_t style) {
    TRY(workbook_load_styles(book));
    const XmlNode *own = style < book->cell_styles.count ? book->cell_styles.items[style] : NULL;
    *out = workbook_style_at(book, "x:fonts", xml_integer(own, "fontId", 0));
    return 0;
}

int cell_font_has_meaning(bool *out, Workbook *book, uint32_t style) {
    if (style >= book->font_meanings.count || !book->font_meanings.items[style]) {
        const XmlNode *font;
        TRY(cell_font(&font, book, style));
        *out = sheet_font_marks(font) & MARKS_OF_MEANING || symbol_font(xml_get(xml_child(font, "x:name"), "val"));
        while (book->font_meanings.count < MAX(book->cell_styles.count, 1))
            TRY(LIST_ADD(book->ctx, &book->font_meanings, MEANING_UNKNOWN));
        if (style >= book->font_meanings.count)
            return 0;
        book->font_meanings.items[style] = *out ? MEANING_SOME : MEANING_NONE;
    }
    *out = book->font_meanings.items[style] == MEANING_SOME;
    return 0;
}

static bool may_have_runs(const Workbook *book, const Cell *cell) {
    /* A plain <is><t>...</t></is> is hardly longer than its text. */
    enum { PLAIN_MARKUP = 20 };
    if (cell->type == CELL_SHARED)
        return book->rich_strings.count;
    return cell->inline_xml.size > cell->value.size + PLAIN_MARKUP && slice_contains(cell->inline_xml, "rPr");
}

int cell_rich_text(XmlNode **out, Context *scratch, Workbook *book, const RecordScope *scope, const Cell *cell) {
    Slice text;
    int64_t index;
    *out = NULL;
    if (cell->type == CELL_SHARED)
        TRY(cell_text(&text, scratch, book, cell));
    if (!may_have_runs(book, cell))
        return 0;
    if (cell->type != CELL_SHARED)
        return records_parse(out, scratch, scope, cell->inline_xml);
    const char *stored = integer_parse(&index, slice_trim(cell->value))
                             ? map_find(&book->rich_strings, (Slice){(const char *)&index, sizeof index})
                             : NULL;
    if (stored)
        TRY(records_parse(out, scratch, &book->string_records->scope, slice_of(stored)));
    xml_rename(*out, "x:is");
    return 0;
}

XmlNode *rich_text_new(Context *ctx, Slice text) {
    XmlNode *holder = xml_new(ctx, "x:is");
    xml_set_spaced_text(ctx, xml_add(ctx, holder, "x:t"), slice_copy(ctx, escapes_encode(ctx, text)));
    return holder;
}

void cell_set_rich_text(Cell *cell, Row *row, Workbook *book, XmlNode *text) {
    SCRATCH(scratch, book->ctx);
    BUFFER(xml, &scratch);
    xml_rename(text, "x:is");
    /* Some readers know these elements only without a prefix. */
    const Namespace *own = namespace_by_prefix(slice_of("x"));
    xml_set(&scratch, text, "xmlns", book->package->strict ? own->strict : own->transitional);
    if (xml_child(text, "x:r"))
        xml_write(&xml, &scratch, text, book->package->strict);
    cell_set_value(cell, row->memory, CELL_INLINE, rich_text_stored(&scratch, text));
    cell->inline_xml = xml.size ? slice_keep(row->memory, buffer_slice(&xml)) : (Slice){0};
    row_changed(row);
}

/* Writes again, with its looks, what has been displayed from `start` on. */
static int show_looks(Buffer *out, size_t start, Context *scratch, Workbook *book, const RecordScope *scope,
                      const Cell *cell, Grammar grammar) {
    bool has_meaning, is_text = cell->type >= CELL_SHARED && cell->type <= CELL_STRING;
    XmlNode *rich = NULL;
    TRY(cell_font_has_meaning(&has_meaning, book, cell->style));
    if (is_text && may_have_runs(book, cell))
        TRY(cell_rich_text(&rich, scratch, book, scope, cell));
    Slice displayed = slice_from(buffer_slice(out), start);
    if (!rich && !has_meaning && (!is_text || grammar == GRAMMAR_PLAIN || markup_is_inert(displayed)))
        return 0;
    /* A number format that adds to a text, or hides it, takes its runs away. */
    if (!rich || !slice_equal(escapes_decode(scratch, rich_text_stored(scratch, rich)), displayed))
        rich = rich_text_new(scratch, displayed);
    PASSAGE(passage, scratch);
    TRY(cell_font(&passage.font, book, cell->style));
    TRY(passage_read(&passage, rich, 0));
    out->size = start;
    if (grammar != GRAMMAR_PLAIN)
        return markup_write(out, &passage, grammar);
    passage_add_literal(out, &passage);
    return 0;
}

int value_add_shown(Buffer *out, Context *scratch, Workbook *book, const RecordScope *scope, const Cell *cell,
                    Grammar grammar) {
    const NumberFormat *format;
    TRY(workbook_number_format(&format, book, cell->style));
    return value_add_shown_as(out, scratch, book, scope, cell, format, grammar);
}

int value_add_shown_as(Buffer *out, Context *scratch, Workbook *book, const RecordScope *scope, const Cell *cell,
                       const NumberFormat *format, Grammar grammar) {
    size_t start = out->size;
    TRY(value_add_formatted(out, scratch, book, cell, format));
    if (cell_is_plain(book, cell) &&
        (cell->type == CELL_NUMBER || markup_is_inert(slice_from(buffer_slice(out), start))))
        return 0;
    return show_looks(out, start, scratch, book, scope, cell, grammar);
}

int value_mark_shown(Buffer *text, Context *scratch, Workbook *book, uint32_t style) {
    return show_looks(text, 0, scratch, book, NULL, &(Cell){.type = CELL_NUMBER, .style = style}, GRAMMAR_PLAIN);
}

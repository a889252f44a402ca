/* A cell's text with its looks: its runs, and what its font does to it. */
#pragma once

#include "text/markup.h"
#include "xlsx/workbook.h"

/* The x:font of a cell's style, or NULL. */
int cell_font(const XmlNode **out, Workbook *book, uint32_t style);
/* Whether that font is struck, raised, lowered or one of symbols, so that the cell's value alone would mislead. */
int cell_font_has_meaning(bool *out, Workbook *book, uint32_t style);

typedef enum FontMeaning { MEANING_UNKNOWN, MEANING_NONE, MEANING_SOME } FontMeaning;

/* A quick test, for most cells of a large sheet, that no look changes how one reads. Its text must have been read. */
static inline bool cell_is_plain(const Workbook *book, const Cell *cell) {
    return cell->style < book->font_meanings.count && book->font_meanings.items[cell->style] == MEANING_NONE &&
           (cell->type == CELL_SHARED ? !book->rich_strings.count : !cell->inline_xml.data);
}

/* The x:is of a text cell that has runs, in `scratch`. NULL for any other. */
int cell_rich_text(XmlNode **out, Context *scratch, Workbook *book, const RecordScope *scope, const Cell *cell);
/* An x:is with one plain text. */
XmlNode *rich_text_new(Context *ctx, Slice text);
/* Makes an x:is or an x:si the cell's value. */
void cell_set_rich_text(Cell *cell, Row *row, Workbook *book, XmlNode *text);

/* value_add_displayed with what the looks say: in GRAMMAR_CELL as Markdown, and in GRAMMAR_PLAIN as
 * passage_add_literal gives it. */
int value_add_shown(Buffer *out, Context *scratch, Workbook *book, const RecordScope *scope, const Cell *cell,
                    Grammar grammar);
/* The same under another number format than its own. */
int value_add_shown_as(Buffer *out, Context *scratch, Workbook *book, const RecordScope *scope, const Cell *cell,
                       const NumberFormat *format, Grammar grammar);
/* The same in GRAMMAR_PLAIN, for a text that a cell of this style displays in place of its own. */
int value_mark_shown(Buffer *text, Context *scratch, Workbook *book, uint32_t style);

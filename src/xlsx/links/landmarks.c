#include "xlsx/links/landmarks.h"

#include "base/number.h"
#include "text/xstring.h"
#include "xlsx/layout.h"
#include "xlsx/structure/shift.h"
#include "xlsx/value.h"

#include <stdlib.h>

#define LANDMARKS_URI "{7C1B0E52-3A64-4D0B-9E57-51A7E0C4B2D9}"

/* So few bits tell a label from its neighbours, and do not give it away. */
enum { LABEL_BITS = 0xFFFF };

/* What stood in a cell when a range was last read. */
typedef struct Landmark {
    Range read;
    Address at;
    bool sideways; /* It heads a column. Else it labels a row. */
    uint64_t print;
    bool has_stayed;
    uint32_t found; /* The nearest other line that has it. */
} Landmark;

typedef struct Survey {
    Context *ctx, *scratch;
    Sheet *sheet;
    LIST(Landmark) marks;
    size_t next;
    Map groups;         /* Checking: by Key, the marks that are looked for there. */
    Landmark *headings; /* Noting: by column, its latest text. */
    Context *lasting;   /* Of the workbook that has the link. */
    XmlNode *list;
} Survey;

typedef struct Key {
    uint64_t print;
    uint32_t line, sideways;
} Key;

enum { LANDMARKS_VERSION = 1 };

typedef LIST(Landmark *) Group;

/* FNV-1a, since prints are stored and must not vary between runs or versions. */
static uint64_t print_of(Slice text) {
    uint64_t print = UINT64_C(14695981039346656037);
    for (size_t at = 0; at < text.size; at++)
        print = (print ^ (unsigned char)text.data[at]) * UINT64_C(1099511628211);
    return print ^ print >> 32;
}

static uint64_t print_of_number(double number) {
    return print_of((Slice){(const char *)&number, sizeof number});
}

/* `is_label` is set for a text. The print is 0 for what is neither that nor a number. */
static int read_print(uint64_t *print, bool *is_label, const Survey *survey, const Cell *cell) {
    Value value;
    double number;
    TRY(value_of_cell(&value, survey->scratch, survey->sheet->book, cell));
    *is_label = value.kind == VALUE_TEXT && value.text.size;
    *print = *is_label ? print_of(value.text) & LABEL_BITS : 0;
    if (value.kind && cell->type == CELL_NUMBER && number_parse(&number, cell->value))
        *print = print_of_number(number);
    return 0;
}

static void write_mark(const Survey *survey, Range read, Landmark mark) {
    if (mark.at.row)
        xml_build(survey->lasting, survey->list, "<q:mark ref=\"%s\" at=\"%s\" print=\"%u\" sideways=\"%u\"/>",
                  range_text(survey->scratch, read), address_text(survey->scratch, mark.at), (unsigned)mark.print,
                  (unsigned)mark.sideways);
}

/* The marks are wishes here, in the order of their rows. A row's label is its first text. */
static int note_row(void *payload, Row *row) {
    Survey *survey = payload;
    uint64_t print;
    bool is_label;
    context_reset(survey->scratch);
    for (; survey->next < survey->marks.count && survey->marks.items[survey->next].at.row <= row->number;
         survey->next++) {
        const Landmark *wish = &survey->marks.items[survey->next];
        Landmark mark = wish->sideways ? survey->headings[wish->at.column] : (Landmark){0};
        EACH (cell, &row->cells) {
            if (wish->at.row != row->number || cell->column > wish->at.column ||
                (wish->sideways && cell->column < wish->at.column))
                continue;
            TRY(read_print(&print, &is_label, survey, cell));
            if (is_label && (wish->sideways || !mark.at.row))
                mark = (Landmark){.at = {row->number, cell->column}, .sideways = wish->sideways, .print = print};
        }
        write_mark(survey, wish->read, mark);
    }
    EACH (cell, &row->cells) {
        TRY(read_print(&print, &is_label, survey, cell));
        if (is_label)
            survey->headings[cell->column] =
                (Landmark){.at = {row->number, cell->column}, .sideways = true, .print = print};
    }
    return 0;
}

static int by_row(const void *one, const void *other) {
    const Landmark *first = one, *second = other;
    return first->at.row != second->at.row ? (int)first->at.row - (int)second->at.row
                                           : (int)first->at.column - (int)second->at.column;
}

/* The row after a range tells when rows have gone from it, and it would take in what follows, such as its total. */
static int add_wishes(Survey *survey, Range read) {
    const uint32_t rows[] = {read.first.row, range_height(read) > 1 ? read.last.row : 0,
                             range_height(read) > 1 ? read.last.row + 1 : 0},
                   columns[] = {read.first.column, range_width(read) > 1 ? read.last.column : 0};
    for (size_t index = 0; index < COUNT(rows); index++)
        if (rows[index] && range_height(read) < LAST_ROW)
            TRY(LIST_ADD(survey->ctx, &survey->marks,
                         (Landmark){.read = read, .at = {rows[index], read.first.column}}));
    for (size_t index = 0; index < COUNT(columns); index++)
        if (columns[index] && range_width(read) < LAST_COLUMN)
            TRY(LIST_ADD(survey->ctx, &survey->marks,
                         (Landmark){.read = read, .at = {read.first.row, columns[index]}, .sideways = true}));
    return 0;
}

/* Whether a cell's formula gathers several cells of a range. One that is shared has no text to tell by. */
static bool gathers(const Cell *cell, const Cell *before, Range read) {
    uint64_t count = 0;
    if (!cell->formula)
        return false;
    Slice rest = cell->formula->text;
    if (!rest.size)
        return !before->formula;
    for (Token token; token_next(&token, &rest);) {
        if (token.kind == TOKEN_FUNCTION && slice_is_caseless(token.text, "SUBTOTAL"))
            return true;
        Range own = token.kind == TOKEN_REFERENCE && !token.prefix.size ? area_range(token.area) : (Range){0};
        if (own.first.row && range_covers(read, own))
            count += (uint64_t)range_height(own) * range_width(own);
    }
    return count > 1;
}

/* Whether a row starts as a total or a note does. */
static int closes_list(bool *out, Context *scratch, Sheet *sheet, Address end) {
    Row *row;
    *out = false;
    TRY(grid_find_row(&row, sheet->grid, end.row));
    for (size_t index = 0; row && index < row->cells.count && row->cells.items[index].column <= end.column; index++) {
        Value value;
        TRY(value_of_cell(&value, scratch, sheet->book, &row->cells.items[index]));
        if (value.kind != VALUE_TEXT || !value.text.size)
            continue;
        *out = layout_label(scratch, value.text) == LABEL_TOTAL || layout_names_statistic(scratch, value.text) ||
               layout_starts_as_note(value.text);
        break;
    }
    return 0;
}

/* The line right after a range, if it goes on with the range's last: with figures under figures, or where there are
 * none, with anything. Else a zeroed range. A single row goes on to the right. */
static int find_sequel(Range *out, Context *scratch, Sheet *sheet, Range read) {
    bool sideways = range_height(read) == 1, has_figures = false, goes_on = false, figures_go_on = false,
         closes = false;
    Range next = read;
    *out = (Range){0};
    context_reset(scratch);
    if (range_is_cell(read) || line_of(read.last, sideways) == (sideways ? LAST_COLUMN : LAST_ROW))
        return 0;
    *along(&next.first, sideways) = ++*along(&next.last, sideways);
    for (Address at = next.first; at.column <= MIN(next.last.column, sheet->grid->used.last.column); at.column++) {
        Address previous = at;
        Cell *cell, *before;
        --*along(&previous, sideways);
        TRY(grid_find_cell(&before, sheet->grid, previous));
        TRY(grid_find_cell(&cell, sheet->grid, at));
        if (!cell_has_content(before))
            continue;
        has_figures |= before->type == CELL_NUMBER;
        if (!cell_has_content(cell))
            continue;
        if (gathers(cell, before, (Range){{sideways ? at.row : 1, sideways ? 1 : at.column}, previous}) &&
            !(before->formula && cell->formula->text.size && gathers(before, cell, read)))
            return 0;
        goes_on = true;
        figures_go_on |= before->type == CELL_NUMBER && cell->type == CELL_NUMBER;
    }
    if (!(has_figures ? figures_go_on : goes_on))
        return 0;
    if (!sideways)
        TRY(closes_list(&closes, scratch, sheet, next.last));
    *out = closes ? (Range){0} : next;
    return 0;
}

/* Lists the ranges that end where their list does. */
static int note_ends(const Survey *survey, const RangeList *read) {
    EACH (range, read) {
        Range sequel;
        TRY(find_sequel(&sequel, survey->scratch, survey->sheet, *range));
        if (!sequel.first.row && !range_is_cell(*range))
            xml_build(survey->lasting, survey->list, "<q:end ref=\"%s\"/>", range_text(survey->scratch, *range));
    }
    return 0;
}

static XmlNode *find_extension(const XmlNode *link) {
    EACH_CHILD (extension, xml_child(link->parent, "x:extLst"))
        if (text_equal(xml_get(extension, "uri"), LANDMARKS_URI))
            return extension;
    return NULL;
}

void link_forget(XmlNode *link) {
    XmlNode *extension = find_extension(link), *list = xml_child(link->parent, "x:extLst");
    if (extension)
        xml_remove(extension);
    if (list && !xml_child(list, NULL))
        xml_remove(list);
    xml_remove_children(link, "x:sheetNames x:definedNames x:sheetDataSet");
}

int link_note_landmarks(XmlNode *link, Context *ctx, Sheet *sheet, const RangeList *read) {
    SCRATCH(memory, ctx);
    SCRATCH(scratch, ctx);
    Survey survey = {.ctx = &memory, .scratch = &scratch, .sheet = sheet, .lasting = ctx};
    EACH (range, read)
        TRY(add_wishes(&survey, *range));
    if (!survey.marks.count)
        return 0;
    LIST_SORT(&survey.marks, by_row);
    NEED(survey.headings = NEW_ARRAY(&memory, Landmark, LAST_COLUMN + 1));
    XmlNode *extension = find_extension(link), *list = xml_child(link->parent, "x:extLst");
    if (!extension)
        extension =
            xml_build(ctx, list ? list : xml_add(ctx, link->parent, "x:extLst"),
                      "<x:ext uri=\"%s\"><q:landmarks version=\"%d\"/></x:ext>", LANDMARKS_URI, LANDMARKS_VERSION);
    survey.list =
        xml_build(ctx, xml_child(extension, NULL), "<q:sheet name=\"%s\"/>", xstring_stored(ctx, sheet->name));
    TRY(note_ends(&survey, read));
    return grid_visit(sheet->grid, 1, survey.marks.items[survey.marks.count - 1].at.row, false, note_row, &survey);
}

static int read_marks(Survey *survey, const XmlNode *list, const Map *read) {
    EACH_CHILD (node, list) {
        Landmark mark = {.sideways = xml_boolean(node, "sideways", false),
                         .print = (uint64_t)xml_integer(node, "print", 0)};
        Range at;
        if (!map_get(read, text_or(xml_get(node, "ref"), "")) ||
            !range_parse(&mark.read, slice_of(xml_get(node, "ref"))) ||
            !range_parse(&at, slice_of(xml_get(node, "at"))))
            continue;
        mark.at = at.first;
        TRY(LIST_ADD(survey->ctx, &survey->marks, mark));
    }
    return 0;
}

/* For a link that Excel made: the figures of single cells, unless they are so short that others may equal them. */
static int read_stored_figures(Survey *survey, const XmlNode *data, const Map *read) {
    enum { LEAST_DIGITS = 3 };
    EACH_BELOW (node, data, "x:cell") {
        const char *address = text_or(xml_get(node, "r"), "");
        Slice text = slice_of(xml_text(xml_child(node, "x:v")));
        Range cell;
        double number;
        if (xml_get(node, "t") || text.size < LEAST_DIGITS || !map_get(read, address) || !number_parse(&number, text) ||
            !range_parse(&cell, slice_of(address)))
            continue;
        TRY(LIST_ADD(survey->ctx, &survey->marks,
                     (Landmark){.read = cell, .at = cell.first, .print = print_of_number(number)}));
    }
    return 0;
}

static Key key_of(uint64_t print, Address at, bool sideways) {
    return (Key){print, line_of(at, !sideways), sideways};
}

static int group_marks(Survey *survey) {
    EACH (mark, &survey->marks) {
        Key key = key_of(mark->print, mark->at, mark->sideways);
        Slice bytes = {(const char *)&key, sizeof key};
        Group *group = map_find(&survey->groups, bytes);
        if (!group) {
            NEED(group = NEW(survey->ctx, Group));
            TRY(map_store(survey->ctx, &survey->groups, slice_keep(survey->ctx, bytes), group));
        }
        TRY(LIST_ADD(survey->ctx, group, mark));
    }
    return 0;
}

static void note_found(Landmark *mark, uint32_t line) {
    int own = (int)line_of(mark->at, mark->sideways);
    mark->has_stayed |= (int)line == own;
    if (!mark->found || abs((int)line - own) < abs((int)mark->found - own))
        mark->found = line;
}

static int search_row(void *payload, Row *row) {
    Survey *survey = payload;
    context_reset(survey->scratch);
    EACH (cell, &row->cells) {
        Address at = {row->number, cell->column};
        uint64_t print;
        bool is_label;
        TRY(read_print(&print, &is_label, survey, cell));
        for (int sideways = 0; print && sideways < 2; sideways++) {
            Key key = key_of(print, at, sideways);
            Group *group = map_find(&survey->groups, (Slice){(const char *)&key, sizeof key});
            for (size_t index = 0; group && index < group->count; index++)
                note_found(group->items[index], line_of(at, sideways));
        }
    }
    return 0;
}

static bool is_within(const Landmark *mark, uint32_t line) {
    return line_of(mark->read.first, mark->sideways) <= line && line <= line_of(mark->read.last, mark->sideways);
}

static int check_ends(Context *ctx, const Survey *survey, const OtherBook *other, const Map *read) {
    EACH_NAMED (end, survey->list, "q:end") {
        const Range *range = map_get(read, text_or(xml_get(end, "ref"), ""));
        Range sequel = {0};
        if (range)
            TRY(find_sequel(&sequel, survey->scratch, survey->sheet, *range));
        if (sequel.first.row)
            return FAIL(ctx, QUIRE_REFUSED,
                        "Give the formulas the longer range with set_cells, or a defined name of that file, which "
                        "grows with append_rows. If the old range is meant, give update_links with by_address: true.",
                        "formulas read %s of %s, which was its list to the end, but that now goes on in %s",
                        place_text(ctx, survey->sheet->name, *range), other->path, range_text(ctx, sequel));
    }
    return 0;
}

int link_check_landmarks(const XmlNode *link, Context *ctx, const OtherBook *other, Sheet *sheet,
                         const RangeList *read) {
    SCRATCH(memory, ctx);
    SCRATCH(scratch, ctx);
    Survey survey = {.ctx = &memory, .scratch = &scratch, .sheet = sheet};
    const XmlNode *stored = xml_child(find_extension(link), NULL);
    Map ranges = {0};
    EACH (range, read)
        TRY(map_put(&memory, &ranges, range_text(&memory, *range), range));
    EACH_CHILD (list, xml_integer(stored, "version", 0) == LANDMARKS_VERSION ? stored : NULL)
        if (text_equal_caseless(xstring_text(&memory, text_or(xml_get(list, "name"), "")), sheet->name))
            survey.list = list;
    TRY(read_marks(&survey, survey.list, &ranges));
    if (!survey.marks.count)
        TRY(read_stored_figures(&survey, link_sheet_data(&memory, link, slice_of(sheet->name)), &ranges));
    TRY(group_marks(&survey));
    if (survey.marks.count)
        TRY(grid_visit(sheet->grid, 1, LAST_ROW, false, search_row, &survey));
    /* Rows that only change places within a range, as in a sort, leave it what it was. */
    EACH (mark, &survey.marks) {
        if (mark->has_stayed || !mark->found ||
            is_within(mark, mark->found) == is_within(mark, line_of(mark->at, mark->sideways)))
            continue;
        Address now = mark->at;
        *along(&now, mark->sideways) = mark->found;
        return FAIL(
            ctx, QUIRE_REFUSED,
            "Give update_links with by_address: true, and after it in the same call set_cells with the formulas' "
            "new addresses, unless the old ones are meant. A defined name of that file follows its cells.",
            "formulas read %s of %s, but cells there have moved: what stood in %s is now in %s",
            place_text(ctx, sheet->name, mark->read), other->path, address_text(ctx, mark->at), address_text(ctx, now));
    }
    return check_ends(ctx, &survey, other, &ranges);
}

#include "xlsx/sheet/scanner.h"

#include "base/number.h"
#include "base/unicode.h"
#include "base/vector.h"

#include <stdlib.h>

typedef struct Scanner {
    const char *at;
    Slice prefix;
    Context *memory;
} Scanner;

typedef struct Attribute {
    Slice name, value, whole;
} Attribute;

/* Copying it is faster than the string instruction that compilers zero a cell with. */
static const Cell no_cell;

#define INLINE static inline __attribute__((always_inline))

INLINE bool take(Scanner *scanner, const char *literal) {
    size_t size = strlen(literal);
    if (memcmp(scanner->at, literal, size))
        return false;
    scanner->at += size;
    return true;
}

INLINE bool take_tag(Scanner *scanner, const char *opener, const char *rest) {
    const char *start = scanner->at;
    bool taken = take(scanner, opener);
    if (taken && scanner->prefix.size) {
        taken = !strncmp(scanner->at, scanner->prefix.data, scanner->prefix.size);
        scanner->at += taken ? scanner->prefix.size : 0;
    }
    if (taken && take(scanner, rest))
        return true;
    scanner->at = start;
    return false;
}

INLINE void skip_space(Scanner *scanner) {
    while ((uint8_t)*scanner->at <= ' ' && is_space(*scanner->at))
        scanner->at++;
}

INLINE bool take_unsigned(uint32_t *out, Scanner *scanner) {
    const char *start = scanner->at;
    for (*out = 0; is_digit(*scanner->at); scanner->at++)
        *out = *out * 10 + (uint32_t)(*scanner->at - '0');
    return scanner->at > start && scanner->at - start <= 9 && *scanner->at++ == '"';
}

/* One space, a name, and plain ASCII in double quotes. */
INLINE bool take_attribute(Attribute *out, Scanner *scanner) {
    const char *start = scanner->at, *at = start + 1;
    if (*start != ' ' || !is_letter(*at))
        return false;
    while (is_letter(*at) || is_digit(*at) || *at == ':')
        at++;
    out->name = slice_between(start + 1, at);
    if (at[0] != '=' || at[1] != '"' || slice_starts(out->name, "xmlns"))
        return false;
    const char *value = at += 2;
    while (*at != '"' && (signed char)*at >= ' ' && *at != '&' && *at != '<' && *at != '>')
        at++;
    if (*at != '"')
        return false;
    out->value = slice_between(value, at);
    out->whole = slice_between(start, scanner->at = at + 1);
    return true;
}

static void keep_attribute(Slice *kept, Context *memory, Slice whole) {
    if (!kept->size)
        *kept = whole;
    else if (kept->data + kept->size == whole.data)
        kept->size += whole.size;
    else
        *kept = slice_of(text_format(memory, "%.*s%.*s", SLICE_ARGS(*kept), SLICE_ARGS(whole)));
}

static bool decode_reference(Buffer *out, Scanner *scanner) {
    static const char *const names[] = {"&amp;", "&lt;", "&gt;", "&quot;", "&apos;", "&#10;", "&#13;", "&#9;"};
    for (size_t index = 0; index < COUNT(names); index++) {
        if (text_starts(scanner->at, names[index])) {
            scanner->at += strlen(names[index]);
            buffer_put(out, "&<>\"'\n\r\t"[index]);
            return true;
        }
    }
    return false;
}

/* Text with references, line ends or other scripts. */
static bool take_text_slowly(Slice *out, Scanner *scanner, const char *start) {
    BUFFER(text, scanner->memory);
    Slice rest = {start, strcspn(start, "<")};
    const char *end = start + rest.size;
    if (!utf8_is_valid(rest) || slice_contains(rest, "]]>") || slice_contains(rest, "\xEF\xBF\xBE") ||
        slice_contains(rest, "\xEF\xBF\xBF"))
        return false;
    for (; scanner->at < end;) {
        char c = *scanner->at;
        if (c == '&' || c == '\r') {
            buffer_append(&text, slice_between(start, scanner->at));
            if (c == '\r')
                buffer_add(&text, *++scanner->at == '\n' ? "" : "\n");
            else if (!decode_reference(&text, scanner))
                return false;
            start = scanner->at;
        } else if ((uint8_t)c < ' ' && !is_space(c)) {
            return false;
        } else {
            scanner->at++;
        }
    }
    if (start != rest.data)
        buffer_append(&text, slice_between(start, end));
    *out = start == rest.data ? rest : slice_keep(scanner->memory, buffer_slice(&text));
    return true;
}

INLINE bool take_text(Slice *out, Scanner *scanner) {
    const char *start = scanner->at, *at = start;
    for (size_t plain = VECTOR_SIZE; plain == VECTOR_SIZE; at += plain) {
        Vector bytes = vector_load(at);
        plain = vector_first((bytes < ' ') | (bytes == '<') | (bytes == '&') | (bytes == '>'));
    }
    scanner->at = at;
    *out = slice_between(start, at);
    if (*at == '<')
        return true;
    Scanner copy = *scanner; /* So that the original, whose address no call takes, can stay in registers. */
    bool taken = take_text_slowly(out, &copy, start);
    scanner->at = copy.at;
    return taken;
}

/* A lone <t>. */
INLINE bool take_plain_string(Slice *out, Scanner *scanner) {
    skip_space(scanner);
    if (!take_tag(scanner, "<", "t"))
        return false;
    take(scanner, " xml:space=\"preserve\"");
    *out = slice_of("");
    if (!take(scanner, "/>") && !(take(scanner, ">") && take_text(out, scanner) && take_tag(scanner, "</", "t>")))
        return false;
    skip_space(scanner);
    return true;
}

const char *scan_shared_string(Slice *text, Context *memory, const char *at, Slice prefix) {
    Scanner scanner = {at, prefix, memory};
    skip_space(&scanner);
    return take_tag(&scanner, "<", "si>") && take_plain_string(text, &scanner) && take_tag(&scanner, "</", "si>")
               ? scanner.at
               : NULL;
}

bool cell_type_parse(CellType *out, Slice name) {
    static const char *const names[] = {"n", "s", "inlineStr", "str", "b", "e", "d"};
    for (*out = CELL_NUMBER; *out <= CELL_DATE; ++*out)
        if (slice_is(name, names[*out]))
            return true;
    return false;
}

bool formula_take_attribute(Formula *formula, Slice name, Slice value) {
    int64_t group;
    if (slice_is(name, "t")) {
        formula->kind = slice_is(value, "shared")      ? FORMULA_SHARED
                        : slice_is(value, "array")     ? FORMULA_ARRAY
                        : slice_is(value, "dataTable") ? FORMULA_DATA_TABLE
                                                       : FORMULA_NORMAL;
        return formula->kind != FORMULA_NORMAL;
    }
    if (slice_is(name, "si") && integer_parse(&group, value)) {
        formula->group = (uint32_t)group;
        return true;
    }
    return slice_is(name, "ref") && range_parse(&formula->ref, value);
}

void cell_settle(Cell *cell) {
    /* Space around a number does not count (xsd:double), and R pads a column's numbers to one width. */
    if (cell->value.size && !cell->inline_xml.data && cell->type != CELL_STRING && cell->type != CELL_INLINE)
        cell->value = slice_trim(cell->value);
    if (!cell->value.size && cell->type != CELL_STRING && cell->type != CELL_INLINE)
        cell->value.data = NULL;
}

INLINE bool take_formula(Cell *cell, Scanner *scanner) {
    Formula *formula = cell->formula = NEW(scanner->memory, Formula);
    if (!formula)
        return false;
    for (Attribute attribute; take_attribute(&attribute, scanner);)
        if (!formula_take_attribute(formula, attribute.name, attribute.value))
            keep_attribute(&formula->attributes, scanner->memory, attribute.whole);
    skip_space(scanner);
    return take(scanner, "/>") ||
           (take(scanner, ">") && take_text(&formula->text, scanner) && take_tag(scanner, "</", "f>"));
}

INLINE bool take_cell_attributes(Cell *cell, Scanner *scanner) {
    if (take(scanner, " r=\"")) {
        uint32_t row;
        const char *start = scanner->at;
        for (cell->column = 0; *scanner->at >= 'A' && *scanner->at <= 'Z'; scanner->at++)
            cell->column = cell->column * 26 + (uint32_t)(*scanner->at & 31);
        if (scanner->at == start || scanner->at - start > 3 || !take_unsigned(&row, scanner) || row - 1 >= LAST_ROW)
            return false;
    }
    for (Attribute attribute; *scanner->at == ' ';) {
        if (take(scanner, " s=\"")) {
            cell->spells_style = true;
            if (!take_unsigned(&cell->style, scanner))
                return false;
        } else if (take(scanner, " t=\"s\"")) {
            cell->spells_type = true;
            cell->type = CELL_SHARED;
        } else if (take(scanner, " t=\"inlineStr\"")) {
            cell->spells_type = true;
            cell->type = CELL_INLINE;
        } else if (!take_attribute(&attribute, scanner)) {
            skip_space(scanner);
        } else if (slice_is(attribute.name, "t")) {
            cell->spells_type = true;
            if (!cell_type_parse(&cell->type, attribute.value))
                return false;
        } else if (slice_is(attribute.name, "r")) {
            return false;
        } else {
            keep_attribute(&cell->attributes, scanner->memory, attribute.whole);
        }
    }
    return cell->column <= LAST_COLUMN;
}

INLINE bool take_cell(Cell *cell, Scanner *scanner) {
    if (!take_cell_attributes(cell, scanner))
        return false;
    if (!take(scanner, ">"))
        return take(scanner, "/>");
    skip_space(scanner);
    if (scanner->at[0] == '<' && scanner->at[1] != 'v' && take_tag(scanner, "<", "f") && !take_formula(cell, scanner))
        return false;
    skip_space(scanner);
    const char *start = scanner->at;
    if (take_tag(scanner, "<", "v>")) {
        if (!take_text(&cell->value, scanner) || !take_tag(scanner, "</", "v>"))
            return false;
    } else if (take_tag(scanner, "<", "is>")) {
        if (!take_plain_string(&cell->value, scanner) || !take_tag(scanner, "</", "is>"))
            return false;
        cell->inline_xml = slice_between(start, scanner->at);
    } else if (take_tag(scanner, "<", "v/>") || take_tag(scanner, "<", "v />")) {
        cell->value = slice_of("");
    }
    skip_space(scanner);
    if (!cell->value.size || (unsigned char)cell->value.data[0] <= ' ' ||
        (unsigned char)cell->value.data[cell->value.size - 1] <= ' ')
        cell_settle(cell);
    return take_tag(scanner, "</", "c>");
}

INLINE const char *take_row(Row *row, const char *at, Slice prefix, uint32_t previous) {
    Scanner scanner = {at, prefix, row->memory};
    skip_space(&scanner);
    row->before = slice_between(at, scanner.at);
    const char *start = scanner.at;
    if (!take_tag(&scanner, "<", "row"))
        return NULL;
    row->number = previous + 1;
    bool numbered = take(&scanner, " r=\"");
    if ((numbered && !take_unsigned(&row->number, &scanner)) || row->number - 1 >= LAST_ROW)
        return NULL;
    for (Attribute attribute; take_attribute(&attribute, &scanner);) {
        if (slice_is(attribute.name, "r"))
            return NULL;
        if (!slice_is(attribute.name, "spans"))
            keep_attribute(&row->attributes, row->memory, attribute.whole);
    }
    skip_space(&scanner);
    if (!take(&scanner, "/>")) {
        if (!take(&scanner, ">"))
            return NULL;
        uint32_t column = 0;
        for (skip_space(&scanner); take_tag(&scanner, "<", "c"); skip_space(&scanner)) {
            if (LIST_GROW(row->memory, &row->cells))
                return NULL;
            Cell *cell = &row->cells.items[row->cells.count++];
            *cell = no_cell;
            cell->column = column + 1;
            if (!take_cell(cell, &scanner))
                return NULL;
            column = cell->column;
        }
        if (!take_tag(&scanner, "</", "row>"))
            return NULL;
    }
    row->xml = numbered ? slice_between(start, scanner.at) : (Slice){0};
    return scanner.at;
}

/* Nearly no file has a prefix, and the compiler makes a faster scanner when it knows that. */
const char *scan_row(Row *row, const char *at, Slice prefix, uint32_t previous) {
    return prefix.size ? take_row(row, at, prefix, previous) : take_row(row, at, (Slice){0}, previous);
}

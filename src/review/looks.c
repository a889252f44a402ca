#include "review/looks.h"

#include "base/number.h"
#include "xlsx/read/scan.h"

typedef struct Look {
    const char *text;
    uint64_t hash;
} Look;

typedef struct Block {
    Range range;
    const Look *before, *after;
} Block;

typedef struct Styles {
    Workbook *book;
    Look *looks; /* By style, filled as they are met. One more stands for every style that the file lacks. */
} Styles;

struct Looks {
    Context *ctx;
    Styles before, after;
    Block run; /* In the current row. */
    LIST(Block) blocks;
    size_t latest[LAST_COLUMN + 1]; /* By first column, a block's place from 1. */
};

Looks *looks_new(Context *ctx, Workbook *before, Workbook *after) {
    Looks *looks = NEW(ctx, Looks);
    if (!looks)
        return NULL;
    looks->ctx = ctx;
    looks->before.book = before;
    looks->after.book = after;
    return looks;
}

/* Each program that saves a workbook spells out other defaults, in another order. 0 for what only states defaults. */
static uint64_t meaning(Context *ctx, const XmlNode *node) {
    if (!node || xml_is_any(node, "x:family x:charset x:scheme x:bgColor x:extLst"))
        return 0;
    if (xml_is_any(node, "x:b x:i x:strike x:outline x:shadow x:condense x:extend"))
        return xml_boolean(node, "val", true) ? hash_bytes(slice_of(node->name), 0) : 0;
    uint64_t sum = xml_is(node, "x:u") && !text_equal(xml_get(node, "val"), "none");
    for (const XmlAttribute *item = node->attributes; item; item = item->next) {
        double number;
        const char *value = number_parse(&number, slice_of(item->value)) && !text_equal(item->name, "rgb")
                                ? number_text(ctx, number)
                            : text_equal(item->value, "true") ? "1"
                                                              : item->value;
        if (!text_in(value, "0 false none general bottom baseline single") || text_in(item->name, "theme indexed"))
            sum += hash_bytes(slice_of(value), hash_bytes(slice_of(item->name), 0));
    }
    EACH_CHILD (child, node)
        sum += meaning(ctx, child);
    return sum ? hash_bytes(slice_of(node->name), sum) : 0;
}

static bool is_on(const XmlNode *font, const char *name) {
    return xml_child(font, name) && xml_boolean(xml_child(font, name), "val", true);
}

static int look_of(const Look **out, Context *ctx, Styles *styles, uint32_t index) {
    Workbook *book = styles->book;
    const NumberFormat *format;
    TRY(workbook_number_format(&format, book, index));
    if (!styles->looks)
        NEED(styles->looks = NEW_ARRAY(ctx, Look, book->cell_styles.count + 1));
    Look *look = &styles->looks[MIN(index, book->cell_styles.count)];
    *out = look;
    if (look->text)
        return 0;
    const XmlNode *style = index < book->cell_styles.count ? book->cell_styles.items[index] : NULL;
    const XmlNode *font = workbook_style_at(book, "x:fonts", xml_integer(style, "fontId", 0)),
                  *fill = workbook_style_at(book, "x:fills", xml_integer(style, "fillId", 0));
    const char *colour = xml_get(xml_at(fill, "x:patternFill/x:fgColor"), "rgb");
    look->text = text_format(ctx, "%s%s%s%s%s", format->code, is_on(font, "x:b") ? ", bold" : "",
                             is_on(font, "x:i") ? ", italic" : "", colour ? ", fill " : "", text_or(colour, ""));
    look->hash = hash_bytes(slice_of(look->text),
                            meaning(ctx, font) + meaning(ctx, fill) +
                                meaning(ctx, workbook_style_at(book, "x:borders", xml_integer(style, "borderId", 0))) +
                                meaning(ctx, xml_child(style, "x:alignment")));
    return 0;
}

static bool is_same_change(const Block *a, const Block *b) {
    return a->before && a->before->hash == b->before->hash && a->after->hash == b->after->hash;
}

/* A run joins the block above it if that is as wide. */
static int end_run(Looks *looks) {
    Block run = looks->run;
    if (!run.before)
        return 0;
    size_t *latest = &looks->latest[run.range.first.column];
    Block *above = *latest ? &looks->blocks.items[*latest - 1] : NULL;
    if (above && is_same_change(above, &run) &&
        address_equal(above->range.last, (Address){run.range.last.row - 1, run.range.last.column})) {
        above->range.last = run.range.last;
        return 0;
    }
    TRY(LIST_ADD(looks->ctx, &looks->blocks, run));
    *latest = looks->blocks.count;
    return 0;
}

int looks_compare(Looks *looks, Address address, uint32_t old_style, uint32_t new_style) {
    Block cell = {.range = range_of(address)};
    TRY(look_of(&cell.before, looks->ctx, &looks->before, old_style));
    TRY(look_of(&cell.after, looks->ctx, &looks->after, new_style));
    if (cell.before->hash == cell.after->hash)
        return 0;
    if (is_same_change(&looks->run, &cell) &&
        address_equal(looks->run.range.last, (Address){address.row, address.column - 1})) {
        looks->run.range.last = address;
        return 0;
    }
    TRY(end_run(looks));
    looks->run = cell;
    return 0;
}

int looks_report(Looks *looks, Diff *diff, const char *sheet) {
    TRY(end_run(looks));
    EACH (block, &looks->blocks)
        diff_report(diff, "format", place_text(looks->ctx, sheet, block->range), block->before->text,
                    text_equal(block->before->text, block->after->text) ? "its font, fill, border or alignment changed"
                                                                        : block->after->text);
    return 0;
}

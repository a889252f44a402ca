/* The references by which a chart names cells. */
#include "drawing/chart/internal.h"

#include <stdlib.h>

const char *chart_address(Context *ctx, long column, long row, const char *mark) {
    char letters[8] = "", *first = letters + sizeof letters - 1;
    for (; column > 0 && first > letters; column = (column - 1) / 26)
        *--first = (char)('A' + (column - 1) % 26);
    return text_format(ctx, "%s%s%s%ld", mark, first, mark, row);
}

static const char *parse_cell(long *column, long *row, const char *text) {
    char *end;
    *column = 0;
    for (text += *text == '$'; is_letter(*text) && *column < 1000; text++)
        *column = *column * 26 + to_upper(*text) - 'A' + 1;
    *row = strtol(text + (*text == '$'), &end, 10);
    return end;
}

bool chart_block_parse(ChartBlock *out, Context *ctx, const char *text) {
    if (!text)
        return false;
    const char *cells = text_after_last(text, '!'), *end = parse_cell(&out->left, &out->top, cells);
    BUFFER(sheet, ctx);
    bool quoted = *text == '\'';
    for (const char *at = text + quoted; at + 1 + quoted < cells; at += 1 + (quoted && *at == '\''))
        buffer_put(&sheet, *at);
    out->sheet = buffer_keep(&sheet, ctx);
    end = parse_cell(&out->right, &out->bottom, *end == ':' ? end + 1 : cells);
    return !*end && *text != '(' && out->left > 0 && out->top > 0 && out->right >= out->left &&
           out->bottom >= out->top && out->bottom <= 1 << 20;
}

const char *chart_block_text(Context *ctx, ChartBlock block) {
    BUFFER(text, ctx);
    const char *sheet = block.sheet,
               *quote = text_starts(sheet, "Sheet") && !sheet[5 + strspn(sheet + 5, "0123456789")] ? "" : "'";
    buffer_add(&text, quote);
    for (const char *at = sheet; *at; at++)
        buffer_repeat(&text, *at, *at == '\'' ? 2 : 1);
    buffer_format(&text, "%s!%s", quote, chart_address(ctx, block.left, block.top, "$"));
    if (block.right > block.left || block.bottom > block.top)
        buffer_format(&text, ":%s", chart_address(ctx, block.right, block.bottom, "$"));
    return buffer_keep(&text, ctx);
}

const char *chart_slice(Context *ctx, const char *reference, size_t first, size_t last) {
    ChartBlock block;
    if (!chart_block_parse(&block, ctx, reference) || (block.right > block.left && block.bottom > block.top))
        return NULL;
    if (block.right > block.left)
        return chart_block_text(
            ctx, (ChartBlock){block.sheet, block.left + (long)first, block.top, block.left + (long)last, block.top});
    return chart_block_text(
        ctx, (ChartBlock){block.sheet, block.left, block.top + (long)first, block.left, block.top + (long)last});
}

const char *chart_cell_of(const char **sheet, Context *ctx, const XmlNode *point) {
    const XmlNode *level = xml_ancestor(point, "c:lvl"), *cache = level ? level->parent : point->parent;
    long index = xml_integer(point, "idx", -1), depth = 0;
    ChartBlock block;
    if (!chart_block_parse(&block, ctx, xml_text(xml_child(cache->parent, "c:f"))) || index < 0)
        return NULL;
    while ((level = xml_previous(level, "c:lvl")))
        depth++;
    long width = block.right - block.left + 1, height = block.bottom - block.top + 1,
         levels = MAX((long)xml_count(cache, "c:lvl"), 1);
    *sheet = block.sheet;
    if (width == levels && index < height)
        return chart_address(ctx, block.right - depth, block.top + index, "");
    return height == levels && index < width ? chart_address(ctx, block.left + index, block.bottom - depth, "") : NULL;
}

Json *chart_add_operation(Context *ctx, Json *ops, const char *name, const char *sheet) {
    Json *op = json_add_object(ctx, ops, NULL);
    json_add_string(ctx, op, "op", name);
    json_add_string(ctx, op, text_equal(name, "add_sheet") ? "name" : "sheet", sheet);
    return op;
}

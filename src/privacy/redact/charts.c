/* Redacting the numbers that a chart shows in a format of its own: the point goes, and its cell is marked to follow. */
#include "privacy/redact/redactor.h"

#include "calc/number_format.h"
#include "drawing/chart_read.h"

typedef struct Pass {
    Redactor *redactor;
    const char *workbook; /* What the names of its parts start with in `redactor->part`. */
    LIST(XmlNode *) found;
} Pass;

/* With no sheet in it, since that may get another name. Row 0 stands for any cell that holds the number. */
static const char *key_of(Context *ctx, const char *workbook, Address cell, double number) {
    return text_format(ctx, "%s %ld %ld %.13g", workbook, (long)cell.row, (long)cell.column, number);
}

static int note_figure(void *payload, const ChartFigure *figure) {
    Pass *pass = payload;
    Redactor *redactor = pass->redactor;
    Context *ctx = redactor->ctx;
    SCRATCH(scratch, ctx);
    BUFFER(text, ctx);
    NumberFormat format;
    Address cell;
    TRY(number_format_parse(&format, &scratch, figure->format));
    if (number_format_can_show(&format, figure->shown, figure->date1904))
        number_format_show(&text, &format, figure->shown, figure->date1904);
    Slice shown = buffer_slice(&text);
    if (!redactor_sees(redactor, shown))
        return redactor->status;
    if (figure->is_share)
        return FAIL(ctx, QUIRE_REFUSED, "Give that chart other labels or other data, or delete it, and call again.",
                    "the label %.*s in %s is a share that is worked out from all the slices, so nothing was changed",
                    SLICE_ARGS(shown), redactor->part);
    if (pass->found.count && pass->found.items[pass->found.count - 1] == figure->point)
        return 0;
    if (!figure->cell || !address_parse(&cell, slice_of(figure->cell)))
        cell = (Address){0};
    if (redactor_find(redactor, shown, AS_TEXT))
        TRY(LIST_ADD(ctx, &pass->found, figure->point));
    if (xml_is(figure->point->parent, "c:numLit"))
        return 0;
    return map_put(ctx, &redactor->charted, key_of(ctx, pass->workbook, cell, figure->number), redactor);
}

int redact_chart_figures(Redactor *redactor, Part *part, const XmlNode *root, const char *outer) {
    Pass pass = {.redactor = redactor, .workbook = outer};
    Part *workbook;
    if (!redactor->may_match_numbers || !xml_is_any(root, "c:chartSpace cx:chartSpace"))
        return 0;
    TRY(part_related(&workbook, part, "package"));
    if (workbook)
        pass.workbook = text_format(redactor->ctx, "%s%s!", outer, workbook->name);
    TRY(chart_each_figure(redactor->ctx, root, note_figure, &pass));
    EACH (point, &pass.found)
        xml_remove(*point);
    return 0;
}

bool redactor_has_charted(const Redactor *redactor, const char *workbook, Address cell, double number) {
    SCRATCH(scratch, redactor->ctx);
    return map_get(&redactor->charted, key_of(&scratch, workbook, cell, number)) ||
           map_get(&redactor->charted, key_of(&scratch, workbook, (Address){0}, number));
}

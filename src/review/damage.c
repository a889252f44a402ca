/* Libraries that rebuild a file from their own model of it drop what the model lacks, and say nothing. */
#include "review/review.h"
#include "xlsx/read/scan.h"

typedef struct Stock {
    Json *kinds; /* How many relationships of each kind lead to a part. */
    size_t uncalculated;
} Stock;

static int count_uncalculated(Stock *stock, Package *package) {
    Workbook *book;
    TRY(workbook_open(&book, package));
    EACH (sheet, &book->sheets) {
        SCRATCH(pass, package->ctx);
        Scan *scan;
        TRY(scan_open(&scan, &pass, *sheet, WHOLE_SHEET));
        for (bool more = true; more;)
            TRY(scan_next(&more, scan));
        stock->uncalculated += scan->uncalculated;
    }
    return 0;
}

static int take_stock(Stock *stock, Context *ctx, int file, const char *path) {
    Sniffed kind;
    *stock = (Stock){.kinds = json_new_object(ctx)};
    TRY(sniff_file(&kind, ctx, file, path));
    if (!kind.package)
        return QUIRE_UNSUPPORTED_FORMAT;
    EACH (part, &kind.package->parts) {
        TRY(part_load_relationships(*part));
        EACH (link, &(*part)->relationships)
            if ((*link)->part &&
                !text_in((*link)->kind, "calcChain printerSettings sharedStrings slideLayout vmlDrawing drawing"))
                json_set(stock->kinds, (*link)->kind,
                         json_new_number(ctx, json_number(stock->kinds, (*link)->kind, 0) + 1));
    }
    return kind.family == FAMILY_WORKBOOK ? count_uncalculated(stock, kind.package) : 0;
}

/* It has a call of its own, so that a file which is past a limit here fails nothing. */
void warn_of_damage(Context *ctx, const char *path, int before, int after) {
    Call own;
    Context apart;
    Stock old = {0}, new = {0};
    TextList lost = {0};
    context_begin(&apart, &own, ctx->call->limits, NULL);
    bool was_office = !take_stock(&old, &apart, before, path),
         is_office = was_office && !take_stock(&new, &apart, after, path);
    EACH_JSON (kind, is_office ? old.kinds : NULL) {
        double fewer = kind->valuedouble - json_number(new.kinds, kind->string, 0);
        if (fewer > 0 && LIST_ADD(ctx, &lost, text_format(ctx, "%g %s", fewer, kind->string)))
            break;
    }
    if (was_office && !is_office)
        context_warn(ctx, "file_damaged", "%s no longer opens as an Office file. work_history can restore it.", path);
    if (lost.count)
        context_warn(ctx, "parts_lost",
                     "Saving %s lost parts: %s. work_history can restore it, and office_edit keeps them.", path,
                     text_join(ctx, &lost, 10));
    if (is_office && new.uncalculated > old.uncalculated)
        context_warn(ctx, "values_lost", "Saving %s left %zu formula(s) with no value. office_recalc calculates them.",
                     path, new.uncalculated);
    context_release(&apart);
}

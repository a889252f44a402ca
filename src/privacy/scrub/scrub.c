/* The operation scrub: the format's own, then what any package may hold, and the same in each package inside it. */
#include "privacy/scrub/scrub.h"

#include "base/effect.h"
#include "privacy/chart_data.h"
#include "privacy/pivot_caches.h"
#include "text/imported.h"
#include "xlsx/xlsx.h"

enum { MOST_LISTED = 10 };

typedef struct Job {
    const Edit *edit;
    const Json *op;
    Json *change;
    Cropper cropper;
} Job;

static int scrub_package(const Job *job, Edit *edit, int depth);

/* The copies of cells that lie elsewhere. The formulas keep their values. */
static int scrub_caches(Contents *contents, Json *change) {
    Workbook *book = contents->book;
    PartList caches;
    TRY(workbook_list_pivot_caches(&caches, book));
    EACH (cache, &caches) {
        Part *rows;
        TRY(part_related(&rows, *cache, "pivotCacheRecords"));
        scrub_report(book->ctx, change, "pivot_caches", rows != NULL);
        TRY(pivot_cache_empty(book, *cache));
    }
    EACH (tree, &contents->trees) {
        EACH_CHILD (sheet, xml_at(tree->root, "x:externalBook/x:sheetDataSet")) {
            if (!xml_child(sheet, NULL))
                continue;
            scrub_report(book->ctx, change, "linked_sheets", 1);
            xml_remove_children(sheet, NULL);
        }
    }
    return 0;
}

static int refuse_data_model(const Job *job, Package *package) {
    Part *model;
    TRY(part_related(&model, package->main, "powerPivotData"));
    if (!model || (!scrub_wants(job->op, "hidden") && !scrub_wants(job->op, "metadata")))
        return 0;
    return FAIL(package->ctx, QUIRE_REFUSED, "Remove the data model in Excel, or send a PDF.",
                "%s is a data model, whose tables and connections quire cannot take out", model->name);
}

static int scrub_nested(bool *is_read, const Job *job, Part *part, const XmlNode *chart, int depth) {
    Context *ctx = part->package->ctx;
    Imported *nested = NULL;
    Edit edit;
    Job inner = *job;
    size_t cells = 0;
    if (depth < DEEPEST_NESTING)
        TRY(imported_open(&nested, ctx, part));
    const Format *format = nested && nested->package ? format_of_package(nested->package) : NULL;
    *is_read = format;
    if (!format)
        return 0;
    /* That takes out what is hidden, and knows what of it the chart shows. */
    if (chart && format == &xlsx_format && scrub_wants(job->op, "hidden")) {
        Json *op = json_copy(ctx, job->op);
        json_set(op, "hidden", json_new_boolean(ctx, false));
        inner.op = op;
        TRY(chart_data_beyond(&cells, job->edit, chart, nested->package));
        scrub_report(ctx, job->change, "cells_behind_charts", cells);
    }
    int status = edit_open_inner(&edit, job->edit, nested->package);
    status = status ? status : scrub_package(&inner, &edit, depth + 1);
    if (status)
        context_locate_error(ctx, "%s", part->name);
    return status ? status : imported_save(nested);
}

/* An older Excel file behind a chart cannot be read, so it goes, and the chart keeps its own copy of the figures. */
static int scrub_charts(const Job *job, Contents *contents, Map *done, int depth) {
    EACH (tree, &contents->trees) {
        Part *data;
        bool is_read;
        TRY(chart_data_part(&data, tree));
        if (!data || map_get(done, data->name))
            continue;
        TRY(map_put(contents->ctx, done, data->name, data));
        size_t users = 0;
        EACH (other, &contents->trees) {
            Part *its;
            TRY(chart_data_part(&its, other));
            users += its == data;
        }
        TRY(scrub_nested(&is_read, job, data, users == 1 ? tree->root : NULL, depth));
        if (is_read || (!scrub_wants(job->op, "hidden") && !scrub_wants(job->op, "metadata")))
            continue;
        TRY(part_drop_related(tree->part, tree->root, "package oleObject"));
        scrub_report(contents->ctx, job->change, "charts_workbooks", 1);
    }
    return 0;
}

static int scrub_embedded(const Job *job, Contents *contents, int depth) {
    Context *ctx = job->edit->ctx;
    Map done = {0}, unread = {0};
    TRY(scrub_charts(job, contents, &done, depth));
    EACH (part, &contents->others) {
        const char *type = part_content_type(*part);
        bool is_read;
        if (map_get(&done, (*part)->name) || !text_starts(type, "application/") || strcasestr(type, "font") ||
            strstr(type, "printerSettings"))
            continue;
        TRY(scrub_nested(&is_read, job, *part, NULL, depth));
        if (!is_read)
            TRY(map_put(ctx, &unread, (*part)->name, *part));
    }
    if (unread.count && json_boolean(job->op, "objects", scrub_wants(job->op, "hidden")))
        TRY(scrub_objects(contents, &unread, json_boolean(job->op, "objects", false), job->change));
    EACH (part, &contents->others)
        if (!(*part)->removed && map_get(&unread, (*part)->name))
            json_add_string(ctx, json_array_at(ctx, job->change, "not_read"), NULL, (*part)->name);
    return 0;
}

static int run_own_scrub(const Job *job, Edit *edit) {
    const Format *format = format_of_package(edit->package);
    for (const Operation *operation = format->operations; operation->name; operation++)
        if (text_equal(operation->name, "scrub"))
            TRY(operation->run(edit, job->op, job->change));
    return format->finish(edit);
}

static int scrub_package(const Job *job, Edit *edit, int depth) {
    Contents contents;
    size_t strays = 0;
    bool takes_hidden = scrub_wants(job->op, "hidden"), takes_metadata = scrub_wants(job->op, "metadata");
    TRY(refuse_data_model(job, edit->package));
    TRY(run_own_scrub(job, edit));
    if (takes_hidden || takes_metadata)
        TRY(package_drop_orphans(&strays, edit->package));
    scrub_report(edit->ctx, job->change, "stray_parts", strays);
    TRY(contents_open(&contents, edit->package));
    if (takes_hidden && contents.book)
        TRY(scrub_caches(&contents, job->change));
    if (takes_metadata) {
        TRY(scrub_traces(&contents, job->change));
        TRY(scrub_paths(&contents, job->change));
    }
    if (json_boolean(job->op, "crops", takes_hidden))
        TRY(scrub_crops(&contents, job->change, job->cropper));
    TRY(contents_save(&contents));
    TRY(contents_open(&contents, edit->package));
    if (takes_metadata)
        TRY(scrub_picture_metadata(&contents, job->change));
    return scrub_embedded(job, &contents, depth);
}

int privacy_scrub(Edit *edit, const Json *op, Json *change, Cropper cropper) {
    effect_allow(op, "objects");
    TRY(scrub_package(&(Job){edit, op, change, cropper}, edit, 0));
    json_cut_list(edit->ctx, change, "not_read", MOST_LISTED);
    return format_of_package(edit->package)->open(edit);
}

/* office_parse for a workbook: picks the sheets and the range, and hands each sheet to its view. */
#include "calc/syntax/tree.h"
#include "text/search.h"
#include "xlsx/edit/follow.h"
#include "xlsx/links/links.h"
#include "xlsx/read/scan.h"

enum { MOST_NAMES_SHOWN = 100 };

int workbook_choose(Sheet **sheet, Range *range, Workbook *book, const char *name, const char *cells, bool needs_one) {
    Context *ctx = book->ctx;

    EACH_NAMED (node, xml_child(book->root, "x:definedNames"), "x:definedName")
        if (text_equal_caseless(xml_get(node, "name"), cells))
            cells = xml_text(node);
    Token token;
    if (formula_is_operand(&token, slice_of(cells)) && token.sheet.size && !token.book.size && !token.last_sheet.size) {
        name = slice_copy(ctx, token_sheet_name(ctx, token.sheet));
        cells = token.body.data;
    }
    if (cells)
        TRY(range_argument(range, ctx, cells));
    if (name)
        return workbook_sheet(sheet, book, name);
    EACH (each, &book->sheets)
        if (!*sheet && (*each)->has_cells && needs_one)
            *sheet = *each;
    return 0;
}

static int write_sheet(const Reading *reading, Search *search, Sheet *sheet, Range range) {
    static int (*const writers[])(Scan *, View *) = {sheet_write_markdown, sheet_write_outline, sheet_write_json,
                                                     sheet_write_csv};
    SCRATCH(pass, reading->ctx);
    Scan *scan;
    TRY(scan_open(&scan, &pass, sheet, range));
    int status = search ? sheet_write_matches(scan, search) : writers[reading->kind](scan, reading->view);
    if (scan->uncalculated)
        context_warn(reading->ctx, "not_calculated",
                     "Formulas on \"%s\" have no value. office_recalc calculates them, or says why it cannot.",
                     sheet->name);
    return status;
}

static int write_names(const Reading *reading, const Workbook *book) {
    Context *ctx = reading->ctx;
    View *view = reading->view;
    Json *holder = json_new_object(ctx), *names = json_add(holder, "names", workbook_describe_names(ctx, book));
    Json *links;
    TRY(workbook_describe_links(&links, ctx, book));
    json_add(holder, "linked_workbooks", links);
    if (reading->kind == VIEW_OUTLINE)
        json_cut_list(ctx, holder, "names", MOST_NAMES_SHOWN);
    if (view->is_json && !reading->find)
        return view_members(view, holder);
    bool first = true;
    EACH_JSON (item, names) {
        const char *name = json_string(item, "name", ""), *sheet = json_string(item, "sheet", NULL);
        if (json_get(item, "hidden") || text_starts(name, "_xlnm."))
            continue;
        const char *line = text_format(ctx, "%s%s%s =%s", text_or(sheet, ""), sheet ? "!" : "", name,
                                       json_string(item, "refers_to", ""));
        if (!reading->find)
            buffer_format(&view->text, "%s%s\n", first ? "\n## Defined names\n" : "", line);
        TRY(reading->find ? view_match(view, reading->find, "defined name", slice_of(line)) : view_flush(view));
        first = false;
    }
    EACH_JSON (link, reading->find ? NULL : links)
        buffer_format(&view->text, "%s[%" PRId64 "] %s\n", link == json_first(links) ? "\n## Linked workbooks\n" : "",
                      json_integer(link, "link", 0), text_brief(ctx, json_string(link, "path", ""), 200));
    return links && !reading->find ? view_flush(view) : 0;
}

static int list_segments(const Reading *reading, Workbook *book, Sheet *only) {
    Segments *segments;
    TRY(segments_open_reading(&segments, reading));
    BookWalk job = {&segments->walk, book, .unshares = false};
    TRY(book_walk_begin(&job));
    EACH (sheet, &book->sheets) {
        if (only && only != *sheet)
            continue;
        TRY(book_walk_sheet(&job, *sheet));
        TRY(sheet_list_quoted_segments(*sheet, segments));
    }
    return 0;
}

/* The shared texts have been searched as cells, and the defined names with what they refer to. */
static int search_beyond_sheets(Search *search, Workbook *book) {
    Part *main = book->package->main;
    search->address = NULL;
    TRY(walk_tree(&search->walk, main, xml_child(book->root, "x:sheets")));
    TRY(walk_skip(&search->walk, main));
    EACH (part, &book->package->parts) {
        const char *type = part_content_type(*part);
        if (text_ends(type, "sharedStrings+xml") || text_ends(type, "pivotCacheRecords+xml") ||
            text_ends(type, "worksheet+xml"))
            TRY(walk_skip(&search->walk, *part));
    }
    return search_the_rest(search);
}

int workbook_read(const Reading *reading) {
    Workbook *book;
    Sheet *only = NULL;
    Range range = WHOLE_SHEET;
    View *view = reading->view;
    TRY(workbook_open(&book, reading->package));
    if (json_get(reading->arguments, "trace") || json_boolean(reading->arguments, "formats", false))
        return workbook_read_insight(reading, book);
    TRY(workbook_choose(&only, &range, book, json_string(reading->arguments, "sheet", NULL),
                        json_string(reading->arguments, "range", NULL), reading->kind == VIEW_CSV && !reading->find));
    if (reading->kind == VIEW_SEGMENTS)
        return list_segments(reading, book, only);
    Search *search = NULL;
    if (reading->find)
        TRY(search_open(&search, reading));
    bool listed = view->is_json && !reading->find;
    if (listed)
        TRY(view_open_array(view, "sheets"));
    EACH (sheet, &book->sheets) {
        if (!only && !view->is_json && !reading->find && sheet != book->sheets.items)
            buffer_put(&view->text, '\n');
        if (!only || only == *sheet)
            TRY(write_sheet(reading, search, *sheet, range));
    }
    if (listed)
        view_close(view);
    bool narrowed = only || json_get(reading->arguments, "range");
    if (narrowed)
        return 0;
    TRY(write_names(reading, book));
    return search ? search_beyond_sheets(search, book) : 0;
}

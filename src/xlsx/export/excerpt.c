#include "xlsx/export/excerpt.h"
#include "xlsx/pivot/pivot.h"

#include "base/number.h"
#include "base/unicode.h"
#include "calc/syntax/tree.h"
#include "xlsx/export/drop_downs.h"
#include "xlsx/objects/imports.h"
#include "xlsx/objects/objects.h"
#include "xlsx/structure/places.h"
#include "xlsx/structure/rewrite.h"
#include "xlsx/structure/sheets.h"
#include "xlsx/tables.h"

static bool is_broken(const char *formula) {
    Token token;
    for (Slice rest = slice_of(formula); token_next(&token, &rest);)
        if (token_is_linked(&token) || (token.kind == TOKEN_ERROR && slice_contains(token.text, "#REF!")))
            return true;
    return false;
}

/* A rule may use a name that has gone. */
static bool has_broken_formula(Workbook *book, const Sheet *home, const XmlNode *rule) {
    Token token;
    EACH_BELOW (node, rule, NULL) {
        const char *formula = xml_is_any(node, "x:formula x:formula1 x:formula2 xm:f") ? xml_text(node) : "";
        for (Slice rest = slice_of(formula); token_next(&token, &rest);)
            if (token.kind == TOKEN_NAME && !slice_starts(token.body, "_xl") &&
                !workbook_find_name(book, home, token.body))
                return true;
        if (is_broken(formula))
            return true;
    }
    return is_broken(text_or(xml_get(rule, "location"), ""));
}

/* With the lists that it leaves empty, which the schema does not allow. */
static void remove_entry(Context *ctx, XmlNode *node) {
    XmlNode *list = node->parent;
    bool is_last = xml_count(list, node->name) == 1;
    xml_remove(node);
    if (is_last && xml_is_element(list->parent))
        remove_entry(ctx, list);
    else if (xml_get(list, "count"))
        xml_set_integer(ctx, list, "count", (int64_t)xml_count(list, NULL));
}

/* Those that use such a name are broken in turn. */
static void drop_broken_names(Workbook *book) {
    Map gone = {0};
    for (bool goes_on = true; goes_on;) {
        goes_on = false;
        EACH_NAME (node, book) {
            const char *name = text_or(xml_get(node, "name"), "");
            bool goes = is_broken(xml_text(node));
            Token token;
            for (Slice rest = slice_of(xml_text(node)); !goes && token_next(&token, &rest);)
                goes = token.kind == TOKEN_NAME && map_get(&gone, unicode_fold(book->ctx, token.body)) &&
                       !workbook_find_name(book, name_scope(book, node), token.body);
            if (!goes)
                continue;
            const char *folded = unicode_fold(book->ctx, slice_of(name));
            goes_on |= !map_get(&gone, folded) && !map_put(book->ctx, &gone, folded, node);
            workbook_set_name(book, name_scope(book, node), name, NULL);
        }
    }
}

static int drop_broken(ExcerptLosses *losses, Workbook *book) {
    LIST(XmlNode *) broken = {0};
    drop_broken_names(book);
    EACH (sheet, &book->sheets)
        EACH_BELOW (node, (*sheet)->grid ? (*sheet)->grid->frame : NULL, NULL)
            if (xml_is_any(node, "x:dataValidation x14:dataValidation x:cfRule x14:cfRule x:hyperlink x14:sparkline") &&
                has_broken_formula(book, *sheet, node))
                TRY(LIST_ADD(book->ctx, &broken, node));
    EACH (node, &broken) {
        losses->validations += xml_is_any(*node, VALIDATIONS);
        losses->conditional_formats += xml_is_any(*node, "x:cfRule x14:cfRule");
        losses->links += xml_is(*node, "x:hyperlink");
        losses->sparklines += xml_is(*node, "x14:sparkline");
        remove_entry(book->ctx, *node);
    }
    return 0;
}

int workbook_drop_broken(Workbook *book) {
    return drop_broken(&(ExcerptLosses){0}, book);
}

/* A chart that loses its cells keeps the figures that it shows, as its own. */
static void detach_reference(Context *ctx, XmlNode *reference) {
    XmlNode *cache = xml_child(reference, "c:numCache");
    cache = cache ? cache : xml_child(reference, "c:strCache");
    cache = cache ? cache : xml_at(reference, "c:multiLvlStrCache/c:lvl");
    const char *first = xml_text(xml_at(cache, "c:pt/c:v"));
    XmlNode *parent = reference->parent, *own;
    if (xml_is(parent, "c:tx") && xml_is(parent->parent, "c:ser")) {
        own = xml_build(ctx, NULL, "<c:v>%s</c:v>", first);
    } else if (xml_is(parent, "c:tx")) {
        own = xml_build(ctx, NULL, "<c:rich><a:bodyPr/><a:p><a:r><a:t>%s</a:t></a:r></a:p></c:rich>", first);
    } else {
        own = xml_new(ctx, xml_is(reference, "c:numRef") ? "c:numLit" : "c:strLit");
        xml_append(own, xml_copy(ctx, xml_at(reference, "c:multiLvlStrCache/c:ptCount")));
        EACH_CHILD (child, cache)
            xml_append(own, child);
    }
    xml_insert_before(reference, own);
    xml_remove(reference);
}

static int detach_references(Sheet *sheet, const NodeList *references) {
    Context *ctx = sheet->book->ctx;
    TRY(chart_cache_shown(sheet->book, references));
    EACH (reference, references) {
        const char *formula = xml_text(xml_child(*reference, "c:f"));
        const XmlNode *cache = chart_cache_of(*reference);
        XmlNode *holder = (*reference)->parent;
        if (!cache && *formula && !is_broken(formula))
            return FAIL(ctx, QUIRE_REFUSED, "Give the chart its cells with set_chart, or convert the whole workbook.",
                        "quire cannot tell the figures that a chart on \"%s\" shows for %s", sheet->name, formula);
        /* A series whose cells are all hidden is not in the legend either. */
        if (xml_is_any(holder, "c:val c:yVal") && !xml_integer(xml_child(cache, "c:ptCount"), "val", 1))
            xml_remove(holder->parent);
        detach_reference(ctx, *reference);
    }
    return 0;
}

static bool reads_only(Sheet *sheet, const char *formula) {
    Token token;
    for (Slice rest = slice_of(formula); token_next(&token, &rest);)
        if (token.kind == TOKEN_NAME ||
            (token.prefix.size && token_sheet(sheet->book->ctx, sheet->book, NULL, &token) != sheet))
            return false;
    return true;
}

static int detach_chart(Sheet *sheet, Part *chart, bool is_cut) {
    Context *ctx = sheet->book->ctx;
    XmlNode *root;
    NodeList filtered = {0}, references = {0};
    TRY(part_xml(&root, chart));
    xml_remove_children(root, "c:pivotSource");
    EACH_BELOW (node, root, NULL) {
        if (xml_is(node, "cx:f") && (is_cut || !reads_only(sheet, xml_text(node))))
            return FAIL(ctx, QUIRE_REFUSED, "Convert it to pdf, or the whole workbook.",
                        "a chart on \"%s\" is of a kind that cannot be shown without the cells that it reads",
                        sheet->name);
        /* A series that a filter hides has its figures all the same. */
        if (text_starts(node->name, "c15:filtered") || xml_is(node, "c15:fullRef"))
            TRY(LIST_ADD(ctx, &filtered, node));
    }
    EACH (node, &filtered)
        xml_remove(xml_ancestor(*node, "c:ext"));
    EACH_BELOW (node, root, NULL)
        if (xml_is_any(node, "c:numRef c:strRef c:multiLvlStrRef") &&
            (is_cut || !reads_only(sheet, xml_text(xml_child(node, "c:f")))))
            TRY(LIST_ADD(ctx, &references, node));
    return detach_references(sheet, &references);
}

static bool stays(const XmlNode *anchor, const Range *range) {
    const XmlNode *from = xml_find(anchor, "xdr:from");
    Address corner = {(uint32_t)integer_or(xml_text(xml_child(from, "xdr:row")), 0) + 1,
                      (uint32_t)integer_or(xml_text(xml_child(from, "xdr:col")), 0) + 1};
    EACH_BELOW (node, anchor, NULL)
        if (text_in(xml_local(node), "slicer timeslicer"))
            return false;
    return !range || range_contains(*range, corner);
}

static int cut_drawing(Sheet *sheet, const Range *range) {
    Part *drawing;
    XmlNode *root;
    Map used = {0};
    TRY(part_related(&drawing, sheet->part, "drawing"));
    TRY(part_xml(&root, drawing));
    if (!root)
        return 0;
    EACH_CHILD (anchor, root)
        if (!stays(anchor, range))
            xml_remove(anchor);
    EACH_BELOW (node, root, NULL)
        for (const XmlAttribute *item = node->attributes; item; item = item->next)
            if (text_starts(item->name, "r:"))
                TRY(map_put(sheet->book->ctx, &used, item->value, node));
    TRY(part_load_relationships(drawing));
    for (size_t index = drawing->relationships.count; index--;) {
        Relationship *link = drawing->relationships.items[index];
        if (!text_in(link->kind, "chart chartEx image hdphoto hyperlink"))
            continue;
        if (!map_get(&used, link->id))
            part_unlink(drawing, link);
        else if (text_starts(link->kind, "chart"))
            TRY(detach_chart(sheet, link->part, range));
    }
    return 0;
}

/* An XML map names the fields of every sheet that it fills, and its source. */
static int drop_xml_maps(Sheet *sheet) {
    Context *ctx = sheet->book->ctx;
    EACH (table, &sheet->tables) {
        if (!text_equal(xml_get((*table)->root, "tableType"), "xml"))
            continue;
        xml_set(ctx, (*table)->root, "tableType", NULL);
        xml_set(ctx, (*table)->root, "connectionId", NULL);
        EACH_CHILD (column, xml_child((*table)->root, "x:tableColumns")) {
            xml_set(ctx, column, "uniqueName", NULL);
            xml_remove_children(column, "x:xmlColumnPr");
        }
    }
    TRY(part_unlink_kind(sheet->part, "tableSingleCells"));
    return part_unlink_kind(sheet->book->package->main, "xmlMaps");
}

/* Slicers list the items of what they filter, and linked workbooks have their cells cached. */
static int drop_outside_data(Sheet *sheet) {
    Workbook *book = sheet->book;
    XmlNode *roots[] = {book->root, sheet->grid ? sheet->grid->frame : NULL};
    while (sheet->pivots.count)
        TRY(pivot_delete(sheet->pivots.items[0]));
    for (size_t index = 0; index < COUNT(roots); index++)
        EACH_CHILD (extension, xml_child(roots[index], "x:extLst"))
            if (text_in(xml_local(xml_child(extension, NULL)),
                        "slicerList slicerCaches timelineRefs timelineCacheRefs pivotCaches timelineCachePivotCaches"))
                remove_entry(book->ctx, extension);
    EACH_NAME (name, book)
        if (text_starts(xml_get(name, "name"), "Slicer_") || text_starts(xml_get(name, "name"), "NativeTimeline_"))
            workbook_set_name(book, name_scope(book, name), xml_get(name, "name"), NULL);
    xml_remove_children(book->root, "x:externalReferences x:pivotCaches x:customWorkbookViews");
    xml_remove_children(roots[1], "x:customSheetViews");
    TRY(part_unlink_kind(sheet->part, "slicer"));
    TRY(part_unlink_kind(sheet->part, "timeline"));
    for (const char *const *kind =
             (const char *[]){"slicerCache", "timelineCache", "externalLink", "pivotCacheDefinition", NULL};
         *kind; kind++)
        TRY(part_unlink_kind(book->package->main, *kind));
    return drop_xml_maps(sheet);
}

int sheet_keep_only_cells(Sheet *sheet) {
    TRY(sheet_grid(sheet));
    TRY(drop_outside_data(sheet));
    EACH_CHILD (child, sheet->grid->frame)
        if (!xml_is_any(child, "x:sheetPr x:dimension x:sheetViews x:sheetFormatPr x:cols x:sheetData x:mergeCells "
                               "x:pageMargins x:tableParts"))
            xml_remove(child);
    TRY(part_load_relationships(sheet->part));
    for (size_t index = sheet->part->relationships.count; index--;)
        if (!text_equal(sheet->part->relationships.items[index]->kind, "table"))
            part_unlink(sheet->part, sheet->part->relationships.items[index]);
    return 0;
}

static int delete_lines(const Step *step, uint32_t first, uint32_t last, bool are_columns) {
    BUFFER(place, step->ctx);
    if (first > last)
        return 0;
    if (!are_columns)
        return step_run(step, sheet_cut_rows, "{\"rows\":[%s]}", text_format(step->ctx, "%u:%u", first, last));
    Step own = *step;
    Json *op = json_new_object(step->ctx);
    column_add(&place, first);
    json_add_string(step->ctx, op, "at", buffer_keep(&place, step->ctx));
    json_add_count(step->ctx, op, "count", last - first + 1);
    own.op = op;
    own.change = json_new_object(step->ctx);
    return xlsx_delete_columns(&own);
}

static int cut_to_range(Edit *edit, Sheet *sheet, Range range) {
    Step step = {edit->ctx, edit, sheet->book, sheet, NULL, NULL};
    while (sheet->tables.count)
        TRY(table_delete(sheet->tables.items[0], true));
    xml_remove_children(sheet->grid->frame, "x:autoFilter x:sortState x:scenarios");
    sheet->book->drops_broken_rules = true;
    TRY(delete_lines(&step, range.last.row + 1, LAST_ROW, false));
    TRY(delete_lines(&step, range.last.column + 1, LAST_COLUMN, true));
    TRY(delete_lines(&step, 1, range.first.row - 1, false));
    return delete_lines(&step, 1, range.first.column - 1, true);
}

/* A name that holds a figure or a formula of its own, and that nothing uses now, served what has been cut away. */
static int drop_idle_names(Workbook *book) {
    for (size_t before = 0, count; (count = xml_count(xml_child(book->root, "x:definedNames"), NULL)) != before;
         before = count) {
        Map used = {0};
        Token token;
        TRY(workbook_list_used_names(&used, book));
        EACH_NAME (node, book) {
            const char *name = text_or(xml_get(node, "name"), "");
            if (text_starts(name, "_xl") || map_get(&used, unicode_fold(book->ctx, slice_of(name))) ||
                (formula_is_operand(&token, slice_of(xml_text(node))) && token.kind == TOKEN_REFERENCE))
                continue;
            workbook_set_name(book, name_scope(book, node), name, NULL);
        }
    }
    return 0;
}

int xlsx_cut_excerpt(ExcerptLosses *out, Edit *edit, const char *sheet_name, const Range *range) {
    Workbook *book = edit->model;
    Sheet *sheet;
    TRY(workbook_sheet(&sheet, book, sheet_name));
    TRY(workbook_load_tables(book));
    *out = (ExcerptLosses){0};
    xml_set(book->ctx, sheet->node, "state", NULL);
    if (sheet->has_cells) {
        TRY(sheet_grid(sheet));
        TRY(sheet_detach_drop_downs(sheet, range));
    }
    TRY(cut_drawing(sheet, range));
    for (size_t index = book->sheets.count; index--;)
        if (book->sheets.items[index] != sheet)
            TRY(sheet_delete(&(size_t){0}, book->sheets.items[index]));
    TRY(drop_outside_data(sheet));
    if (range && sheet->has_cells)
        TRY(cut_to_range(edit, sheet, *range));
    book->doubts_all_strings = true;
    TRY(sheet_activate(sheet));
    TRY(workbook_settle_imports(book));
    TRY(drop_broken(out, book));
    return drop_idle_names(book);
}

/* The steps of copying sheets from another workbook. */
#include "xlsx/links/import.h"

#include "text/xstring.h"
#include "xlsx/objects/objects.h"
#include "xlsx/pivot/pivot.h"
#include "xlsx/structure/sheets.h"

const Imported *import_of(const Import *import, const Sheet *original) {
    EACH (sheet, &import->sheets)
        if (sheet->original == original)
            return sheet;
    return NULL;
}

static int choose_sheets(Import *import) {
    Step *step = import->step;
    TextList names = json_strings(step->ctx, json_get(step->op, "sheet"));
    if (!names.count)
        TRY(LIST_ADD(step->ctx, &names, json_string(step->op, "sheet", "")));
    if (names.count > 1 && json_get(step->op, "name"))
        return INVALID(step, "Leave it out, and use rename_sheet afterwards.", "name is for one sheet");
    EACH (name, &names) {
        Imported sheet = {0};
        TRY(workbook_sheet(&sheet.original, import->other.book, *name));
        sheet.name = json_string(step->op, "name", sheet.original->name);
        TRY(workbook_check_sheet_name(import->book, sheet.name, NULL));
        if (import_of(import, sheet.original))
            return INVALID(step, "Name each sheet once.", "sheet has \"%s\" twice", sheet.original->name);
        TRY(LIST_ADD(step->ctx, &import->sheets, sheet));
    }
    return 0;
}

static int rename_clashing_tables(const Import *import, const Sheet *sheet) {
    EACH (table, &sheet->tables) {
        const char *name = table_name(*table);
        for (unsigned number = 2;
             workbook_name_is_used(import->book, name) || (number > 2 && workbook_name_is_used(sheet->book, name));
             number++)
            name = text_format(import->book->ctx, "%s_%u", table_name(*table), number);
        if (name != table_name(*table))
            TRY(table_rename(*table, name, NULL));
    }
    return 0;
}

/* A pivot table comes with its cache, which must find its source here. */
static int prepare_pivots(PivotFamilies *coming, Import *import) {
    Context *ctx = import->book->ctx;
    PivotFamilies families;
    TRY(workbook_pivot_families(&families, ctx, import->other.book));
    EACH (family, &families) {
        const Table *table = NULL;
        PivotSources sources;
        EACH (each, &family->tables)
            table = import_of(import, (*each)->sheet) ? *each : table;
        if (!table)
            continue;
        TRY(pivot_sources(&sources, ctx, family));
        XmlNode *source = xml_at(family->root, "x:cacheSource/x:worksheetSource");
        const Imported *home = sources.count == 1 ? import_of(import, sources.items[0].sheet) : NULL;
        if (!source || !home)
            return INVALID(
                import->step,
                "Give sheet a list that has its source too, or delete it with keep_values in a copy of that file.",
                "the pivot table on \"%s\" needs data that would stay behind", table->sheet->name);
        if (xml_get(source, "sheet"))
            xml_set(ctx, source, "sheet", xstring_stored(ctx, home->name));
        if (sources.items[0].computed)
            TRY(LIST_ADD(ctx, &import->names, (XmlNode *)sources.items[0].computed));
        xml_remove_children(family->root, "x:extLst");
        TRY(workbook_load_styles(import->other.book));
        TRY(workbook_ensure_styles(import->book));
        TRY(import_formats(import, family->root));
        TRY(LIST_ADD(ctx, coming, *family));
    }
    return 0;
}

static int list_cache(const Import *import, const PivotFamily *family) {
    Workbook *book = import->book;
    Part *cache = graft_counterpart(&import->graft, family->part), *own;
    int64_t id;
    NEED(cache);
    TRY(workbook_list_pivot_cache(&id, book, cache));
    EACH (sheet, &import->sheets) {
        EACH (pivot, &sheet->copy->pivots) {
            TRY(part_related(&own, (*pivot)->link->part, "pivotCacheDefinition"));
            xml_set_integer(book->ctx, own == cache ? (*pivot)->root : NULL, "cacheId", id);
        }
    }
    return 0;
}

/* A pivot chart names its table with the file and the sheet, and is a plain chart without it. */
static int follow_pivot_charts(const Import *import) {
    Context *ctx = import->book->ctx;
    EACH (original, &import->graft.originals) {
        XmlNode *root = NULL;
        if (text_ends(part_content_type(*original), "drawingml.chart+xml"))
            TRY(part_xml(&root, graft_counterpart(&import->graft, *original)));
        XmlNode *name = xml_at(root, "c:pivotSource/c:name");
        const char *text = text_after_last(xml_text(name), ']'), *table = text_after_last(text, '!');
        const Imported *home =
            name && table > text
                ? import_of(import, workbook_find_sheet(import->other.book, slice_between(text, table - 1)))
                : NULL;
        if (home)
            xml_set_text(
                ctx, name,
                text_format(ctx, "%.*s%s!%s", (int)(text - xml_text(name)), xml_text(name), home->name, table));
        else
            xml_remove(name ? name->parent : NULL);
    }
    return 0;
}

static int adopt_sheets(Import *import) {
    Step *step = import->step;
    int64_t at = json_integer(step->op, "at", (int64_t)import->book->sheets.count + 1);
    EACH (sheet, &import->sheets) {
        TRY(sheet_graft(&sheet->copy, import->book, &import->graft, sheet->original, sheet->name));
        TRY(sheet_move(sheet->copy, at++));
        if (import->sheets.count > 1)
            json_add_string(step->ctx, json_array_at(step->ctx, step->change, "sheets"), NULL, sheet->name);
        else
            json_add_string(step->ctx, step->change, "sheet", sheet->name);
    }
    return 0;
}

int xlsx_import_sheets(Step *step) {
    Workbook *book = step->book;
    Import import = {step, book, .stays_local = text_equal(json_string(step->op, "references", NULL), "local")};
    PivotFamilies families = {0};
    TRY(workbook_open_other(&import.other, book, json_string(step->op, "from", "")));
    TRY(workbook_load_tables(book));
    TRY(workbook_load_tables(import.other.book));
    TRY(choose_sheets(&import));
    import.graft = (Graft){.from = import.other.book->package, .to = book->package};
    EACH (sheet, &import.sheets)
        TRY(rename_clashing_tables(&import, sheet->original));
    TRY(import_find_read_cells(&import));
    TRY(prepare_pivots(&families, &import));
    TRY(import_formulas(&import));
    EACH (sheet, &import.sheets)
        TRY(import_looks(&import, sheet->original));
    TRY(adopt_sheets(&import));
    TRY(import_names(&import));
    EACH (family, &families)
        TRY(list_cache(&import, family));
    json_add_string(step->ctx, step->change, "linked_to", import.is_linked ? import.other.path : NULL);
    return follow_pivot_charts(&import);
}

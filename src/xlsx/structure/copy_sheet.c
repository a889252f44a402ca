/* copy_sheet. The copy gets its own tables, comments, drawings and charts, and shares pictures and pivot caches. */
#include "opc/graft.h"
#include "text/xstring.h"
#include "xlsx/graph/dependencies.h"
#include "xlsx/links/import.h"
#include "xlsx/objects/objects.h"
#include "xlsx/objects/vml.h"
#include "xlsx/structure/sheets.h"

static int route_link(Route *out, Graft *graft, const Relationship *link) {
    out->is_dropped = text_equal(link->kind, "queryTable");
    if (graft->from == graft->to && text_equal(link->kind, "pivotCacheDefinition"))
        out->target = link->part;
    return 0;
}

static int rename_tables(Sheet *copy) {
    EACH (table, &copy->tables) {
        const char *name = table_name(*table);
        for (unsigned number = 2; workbook_name_is_used(copy->book, name); number++)
            name = text_format(copy->book->ctx, "%s_%u", table_name(*table), number);
        TRY(table_rename(*table, name, copy));
    }
    return 0;
}

typedef struct Twins {
    Sheet *original, *copy;
} Twins;

/* A chart writes a name of the whole workbook as [0]!name, which passes over a sheet's own. */
static bool localize_token(Rewrite *rewrite, Buffer *out, const Token *token) {
    const Twins *twins = rewrite->payload;
    if (token->kind != TOKEN_NAME || !token->book.size || token->sheet.size || token_is_linked(token) ||
        !workbook_name_in(rewrite->book, twins->copy, token->body) ||
        workbook_name_in(twins->original->book, twins->original, token->body))
        return false;
    sheet_prefix_add(out, xstring_stored(rewrite->scratch, twins->copy->name), NULL);
    buffer_append(out, token->body);
    return true;
}

/* In a name's formula: the sheet, its tables and the names that the copy has become the copy's. */
static bool repoint_token(Rewrite *rewrite, Buffer *out, const Token *token) {
    const Twins *twins = rewrite->payload;
    Rewrite renaming = *rewrite;
    TableReference reference;
    renaming.payload = &(Renaming){twins->original, twins->copy->name};
    if (token->prefix.size)
        return localize_token(rewrite, out, token) || rename_sheet_token(&renaming, out, token);
    if (token->kind == TOKEN_NAME && workbook_name_in(rewrite->book, twins->copy, token->body)) {
        sheet_prefix_add(out, xstring_stored(rewrite->scratch, twins->copy->name), NULL);
        buffer_append(out, token->body);
        return true;
    }
    const Table *table =
        (token->kind == TOKEN_TABLE || token->kind == TOKEN_NAME) && table_reference_parse(&reference, token->body)
            ? workbook_find_table(rewrite->book, reference.table)
            : NULL;
    const Table *twin =
        table && table->sheet == twins->original ? sheet_table_at(twins->copy, table->range.first) : NULL;
    if (!twin)
        return false;
    reference.table = slice_of(table_name(twin));
    token->kind == TOKEN_NAME ? buffer_append(out, reference.table) : table_reference_add(out, &reference);
    return true;
}

/* The copy gets the sheet's own names, and its own version of the workbook's names that lead into the sheet: by its
 * cells, by its tables, or by another such name, which takes a pass for each link. */
static int copy_names(Sheet *original, Sheet *copy) {
    Workbook *book = copy->book;
    Rewrite rewrite = {
        .book = book, .scratch = book->ctx, .replace = repoint_token, .payload = &(Twins){original, copy}};
    for (bool has_added = true; has_added;) {
        has_added = false;
        EACH_NAME (name, book) {
            const Sheet *scope = name_scope(book, name);
            const char *label = text_or(xml_get(name, "name"), "");
            if (scope ? scope != original : workbook_name_in(book, original, slice_of(label)) != NULL)
                continue;
            if (text_starts(label, "_xlcn.")) /* It is a connection's source, of which there stays one. */
                continue;
            Slice text = rewrite_formula(&rewrite, slice_of(xml_text(name)));
            if (!scope && text.data == xml_text(name))
                continue;
            has_added |= !workbook_name_in(book, copy, slice_of(label));
            xml_set(book->ctx, workbook_set_name(book, copy, label, text.data), "hidden", xml_get(name, "hidden"));
        }
        TRY(context_check(book->ctx));
    }
    return 0;
}

int sheet_use_own_names(Sheet *copy, Sheet *original) {
    Workbook *book = copy->book;
    Rewrite rewrite = {.book = book, .replace = localize_token, .payload = &(Twins){original, copy}};
    TRY(sheet_rewrite(&rewrite, copy));
    rewrite.scratch = book->ctx;
    EACH_NAME (name, book)
        if (name_scope(book, name) == copy)
            xml_set_text(book->ctx, name, rewrite_formula(&rewrite, slice_of(xml_text(name))).data);
    return rewrite.status;
}

static void drop_identity(Sheet *copy, XmlNode *root) {
    Context *ctx = copy->book->ctx;
    xml_set(ctx, xml_at(root, "x:sheetViews/x:sheetView"), "tabSelected", NULL);
    xml_set(ctx, xml_child(root, "x:sheetPr"), "codeName", NULL);
    xml_set(ctx, root, "xr:uid", NULL);
}

static int refuse_slicers(const Sheet *sheet) {
    TRY(part_load_relationships(sheet->part));
    EACH (link, &sheet->part->relationships)
        if (text_in((*link)->kind, "slicer timeline"))
            return FAIL(sheet->book->ctx, QUIRE_REFUSED, "Add a sheet, and take the cells over with copy_range.",
                        "the sheet \"%s\" has a %s, which quire cannot copy", sheet->name, (*link)->kind);
    return 0;
}

int sheet_graft(Sheet **out, Workbook *book, Graft *graft, Sheet *original, const char *name) {
    Context *ctx = book->ctx;
    Relationship *link;
    Part *part;
    TRY(part_relationship(&link, original->book->package->main, xml_get(original->node, "r:id")));
    if (!link || !original->part)
        return FAIL(ctx, QUIRE_CORRUPT, "Open and save the file in Excel to repair it.", "the sheet \"%s\" has no part",
                    original->name);
    TRY(refuse_slicers(original));
    if (original->grid)
        TRY(grid_save(original->grid));
    graft->route = route_link;
    TRY(graft_part(&part, graft, original->part));
    TRY(graft_finish(graft));
    TRY(part_link(&link, book->package->main,
                  graft->from == graft->to ? text_or(xml_get(link->node, "Type"), link->kind) : link->kind, part));
    TRY(workbook_adopt_sheet(out, book, name, link));
    XmlNode *root = (*out)->grid ? (*out)->grid->frame : NULL;
    if (!root)
        TRY(part_xml(&root, part));
    drop_identity(*out, root);
    TRY(threads_adopt(*out, original->book));
    TRY(sheet_load_tables(*out));
    EACH (table, &(*out)->tables) {
        xml_set_integer(ctx, (*table)->root, "id", workbook_next_table_id(book));
        xml_set(ctx, (*table)->root, "xr:uid", NULL);
        xml_set(ctx, (*table)->root, "tableType", NULL);
        EACH_CHILD (column, table_columns(*table))
            xml_set(ctx, column, "queryTableFieldId", NULL);
    }
    book->formulas_changed = book->layout_changed = true;
    return vml_renumber(*out);
}

int xlsx_copy_sheet(Step *step) {
    Workbook *book = step->book;
    Sheet *original, *copy;
    const char *name = json_string(step->op, "name", NULL);
    if (json_get(step->op, "from"))
        return xlsx_import_sheets(step);
    if (!name || !json_string(step->op, "sheet", NULL) || json_get(step->op, "references"))
        return INVALID(step, "Give sheet and name, or from.",
                       "within a workbook, copy_sheet takes one sheet and the copy's name");
    TRY(workbook_sheet(&original, book, json_string(step->op, "sheet", "")));
    TRY(workbook_check_sheet_name(book, name, NULL));
    /* The copy must not keep values that this edit has outdated in the original. */
    TRY(workbook_drop_stale_values(&(bool){false}, book));
    TRY(workbook_load_tables(book));
    TRY(sheet_graft(&copy, book, &(Graft){.from = book->package, .to = book->package}, original, name));
    copy->original = original;
    copy->copied_after = book->shifts.count;
    TRY(rename_tables(copy));
    Rewrite rewrite = {.book = book,
                       .replace = rename_sheet_token,
                       .respell = rename_sheet_in_text,
                       .payload = &(Renaming){original, name}};
    TRY(sheet_rewrite(&rewrite, copy));
    TRY(copy_names(original, copy));
    if (xml_child(book->root, "x:definedNames"))
        TRY(sheet_use_own_names(copy, original));
    json_add_string(step->ctx, step->change, "sheet", name);
    return sheet_move(copy, json_integer(step->op, "at", (int64_t)sheet_index(original) + 2));
}

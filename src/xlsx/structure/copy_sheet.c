/* copy_sheet. The copy gets its own tables, comments, drawings and charts, and shares pictures and pivot caches. */
#include "opc/graft.h"
#include "text/xstring.h"
#include "xlsx/audit.h"
#include "xlsx/objects/objects.h"
#include "xlsx/objects/vml.h"
#include "xlsx/structure/sheets.h"

static int route_link(Route *out, Graft *graft, const Relationship *link) {
    out->is_dropped = text_in(link->kind, "threadedComment slicer timeline queryTable");
    if (graft->from == graft->to && text_equal(link->kind, "pivotCacheDefinition"))
        out->target = link->part;
    return 0;
}

static int rename_tables(Sheet *copy) {
    Context *ctx = copy->book->ctx;
    TRY(sheet_load_tables(copy));
    EACH (table, &copy->tables) {
        const char *name;
        unsigned number = 2;
        do
            name = text_format(ctx, "%s_%u", table_name(*table), number++);
        while (workbook_find_table(copy->book, slice_of(name)) || workbook_find_name(copy->book, NULL, slice_of(name)));
        xml_set_integer(ctx, (*table)->root, "id", workbook_next_table_id(copy->book));
        xml_set(ctx, (*table)->root, "xr:uid", NULL);
        xml_set(ctx, (*table)->root, "tableType", NULL);
        EACH_CHILD (column, table_columns(*table))
            xml_set(ctx, column, "queryTableFieldId", NULL);
        TRY(table_rename(*table, name, copy));
    }
    return 0;
}

typedef struct Twins {
    Sheet *original, *copy;
} Twins;

/* In a name's formula: the sheet, its tables and the names that the copy has become the copy's. */
static bool repoint_token(Rewrite *rewrite, Buffer *out, const Token *token) {
    const Twins *twins = rewrite->payload;
    Rewrite renaming = *rewrite;
    TableReference reference;
    renaming.payload = &(Renaming){twins->original, twins->copy->name};
    if (token->prefix.size)
        return rename_sheet_token(&renaming, out, token);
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
        EACH_NAME(name, book) {
            const Sheet *scope = name_scope(book, name);
            const char *label = text_or(xml_get(name, "name"), "");
            if (scope ? scope != original : workbook_name_in(book, original, slice_of(label)) != NULL)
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

static void drop_what_is_not_copied(Sheet *copy, XmlNode *root) {
    Context *ctx = copy->book->ctx;
    xml_set(ctx, xml_at(root, "x:sheetViews/x:sheetView"), "tabSelected", NULL);
    xml_set(ctx, xml_child(root, "x:sheetPr"), "codeName", NULL);
    xml_set(ctx, root, "xr:uid", NULL);
    XmlNode *extensions = xml_child(root, "x:extLst");
    EACH_CHILD (extension, extensions) {
        if (!xml_is_any(xml_child(extension, NULL), "x14:slicerList x15:timelineRefs"))
            continue;
        context_warn(ctx, "not_copied", "Slicers and timelines are not copied with a sheet.");
        xml_remove(extension);
    }
    if (!xml_child(extensions, NULL))
        xml_remove(extensions);
}

int xlsx_copy_sheet(Step *step) {
    Workbook *book = step->book;
    Sheet *original, *copy;
    const char *name = json_string(step->op, "name", "");
    TRY(workbook_sheet(&original, book, json_string(step->op, "sheet", "")));
    TRY(workbook_check_sheet_name(book, name, NULL));
    Relationship *link;
    TRY(part_relationship(&link, book->package->main, xml_get(original->node, "r:id")));
    if (!link || !original->part)
        return FAIL(step->ctx, QUIRE_CORRUPT, "Open and save the file in Excel to repair it.",
                    "the sheet \"%s\" has no part", original->name);
    /* The copy must not keep values that this edit has outdated in the original. */
    bool needs_recalc;

    TRY(workbook_drop_stale_values(&needs_recalc, book));
    TRY(workbook_load_tables(book));
    if (original->grid)
        TRY(grid_save(original->grid));
    Part *part;
    Graft graft = {.from = book->package, .to = book->package, .route = route_link};
    TRY(graft_part(&part, &graft, original->part));
    TRY(graft_finish(&graft));
    TRY(part_link(&link, book->package->main, text_or(xml_get(link->node, "Type"), link->kind), part));
    TRY(workbook_adopt_sheet(&copy, book, name, link));
    copy->original = original;
    copy->copied_after = book->shifts.count;
    XmlNode *root = copy->grid ? copy->grid->frame : NULL;
    if (!root)
        TRY(part_xml(&root, part));
    drop_what_is_not_copied(copy, root);
    TRY(rename_tables(copy));
    TRY(vml_renumber(copy));
    Rewrite rewrite = {.book = book, .replace = rename_sheet_token, .payload = &(Renaming){original, name}};
    TRY(sheet_rewrite(&rewrite, copy));
    TRY(copy_names(original, copy));
    book->formulas_changed = book->layout_changed = true;
    json_add_string(step->ctx, step->change, "sheet", name);
    return sheet_move(copy, json_integer(step->op, "at", (int64_t)sheet_index(original) + 2));
}

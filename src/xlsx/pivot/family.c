/* Which pivot tables share a cache, what it is made from, and whether it is out of date. */
#include "text/xstring.h"
#include "xlsx/pivot/cache.h"

static int join_family(PivotFamilies *families, Context *ctx, Table *pivot) {
    PivotFamily family = {.book = pivot->sheet->book};
    TRY(part_related(&family.part, pivot->link->part, "pivotCacheDefinition"));
    EACH (known, families)
        if (known->part == family.part)
            return LIST_ADD(ctx, &known->tables, pivot);
    TRY(part_xml(&family.root, family.part));
    if (!family.root)
        return 0;
    TRY(LIST_ADD(ctx, &family.tables, pivot));
    return LIST_ADD(ctx, families, family);
}

int workbook_pivot_families(PivotFamilies *out, Context *ctx, Workbook *book) {
    *out = (PivotFamilies){0};
    if (!xml_child(book->root, "x:pivotCaches"))
        return 0;
    TRY(workbook_load_tables(book));
    EACH (sheet, &book->sheets)
        EACH (pivot, &(*sheet)->pivots)
            TRY(join_family(out, ctx, *pivot));
    return 0;
}

static bool source_in_table(PivotSource *out, Context *ctx, const Workbook *book, const Token *token) {
    TableReference reference;
    if ((token->kind != TOKEN_NAME && token->kind != TOKEN_TABLE) || !table_reference_parse(&reference, token->body))
        return false;
    const Table *table = workbook_find_table(book, reference.table);
    if (!table || !table_reference_range(&out->range, ctx, table, &reference, 0))
        return false;
    out->range.first.row = table->range.first.row;
    out->range.last.row = table_body(table).last.row;
    out->sheet = table->sheet;
    out->table = table;
    return true;
}

bool pivot_source_named(PivotSource *out, Context *ctx, Workbook *book, Sheet *home, const char *name) {
    const XmlNode *defined = workbook_find_name(book, home, slice_of(name));
    Slice text = slice_of(defined ? xml_text(defined) : name);
    Token token;
    Tree *tree;
    *out = (PivotSource){.range = WHOLE_SHEET, .name = name};
    bool is_one = formula_is_operand(&token, text);
    if (is_one && source_in_table(out, ctx, book, &token))
        return true;
    if (is_one && token.kind == TOKEN_REFERENCE) {
        out->sheet = token_sheet(ctx, book, home, &token);
        out->range = area_range(token.area);
    } else if (defined && !tree_parse(&tree, ctx, text, (Address){1, 1})) {
        out->computed = defined;
        out->sheet = home;
        EACH (reference, &tree->references) {
            token = term_token(*reference);
            out->sheet = out->sheet ? out->sheet : token_sheet(ctx, book, home, &token);
        }
    }
    return out->sheet && out->sheet->has_cells;
}

static int add_source(PivotSources *out, Context *ctx, Workbook *book, const XmlNode *node) {
    PivotSource source = {.sheet = workbook_find_sheet(book, slice_of(xstring_text(ctx, xml_get(node, "sheet"))))};
    const char *name = xstring_text(ctx, xml_get(node, "name"));
    if (xml_get(node, "r:id"))
        return 0;
    if (name)
        return pivot_source_named(&source, ctx, book, source.sheet, name) ? LIST_ADD(ctx, out, source) : 0;
    if (!source.sheet || !source.sheet->has_cells || !range_parse(&source.range, slice_of(xml_get(node, "ref"))))
        return 0;
    source.name = place_text(ctx, source.sheet->name, source.range);
    return LIST_ADD(ctx, out, source);
}

/* Excel defines a hidden name for each range or table that it has loaded into the data model. */
static int add_model_sources(PivotSources *out, Context *ctx, Workbook *book, const char *connection) {
    XmlNode *connections;
    PivotSource source;
    TRY(part_related_xml(&connections, book->package->main, "connections"));
    const XmlNode *own = xml_child_with(connections, "x:connection", "id", connection);
    if (!xml_boolean(xml_find(own, "x15:connection"), "model", false))
        return 0;
    EACH_NAME (name, book) {
        if (text_starts(text_or(xml_get(name, "name"), ""), "_xlcn.") &&
            pivot_source_named(&source, ctx, book, name_scope(book, name), xml_get(name, "name")))
            TRY(LIST_ADD(ctx, out, source));
    }
    return 0;
}

int pivot_sources(PivotSources *out, Context *ctx, const PivotFamily *family) {
    const XmlNode *holder = xml_child(family->root, "x:cacheSource");
    *out = (PivotSources){0};
    if (text_equal(xml_get(holder, "type"), "external"))
        return add_model_sources(out, ctx, family->book, text_or(xml_get(holder, "connectionId"), ""));
    EACH_BELOW (node, holder, NULL)
        if (xml_is_any(node, "x:worksheetSource x:rangeSet"))
            TRY(add_source(out, ctx, family->book, node));
    return 0;
}

bool pivot_source_was_edited(const PivotFamily *family, const PivotSource *source) {
    const Workbook *book = family->book;
    const Sheet *sheet = source->sheet;
    const FreshPivot *fresh = NULL;
    EACH (each, &book->fresh_pivots)
        if (each->cache == family->root && each->sheet == sheet && each->shifts == book->shifts.count)
            fresh = each;
    size_t from = fresh ? fresh->edits : 0;
    /* The latest edit may have been lengthened since. */
    if (from && !range_equal(sheet->edited.items[from - 1], fresh->latest))
        from--;
    for (; from < sheet->edited.count; from++)
        if (range_overlaps(sheet->edited.items[from], source->range))
            return true;
    if (fresh)
        return !source->computed && !range_equal(fresh->source, source->range);
    SCRATCH(scratch, book->ctx);
    return workbook_name_is_outdated(book, &scratch, source->name) ||
           (source->table && workbook_name_is_outdated(book, &scratch, table_name(source->table)));
}

bool pivot_is_out_of_date(const PivotFamily *family) {
    return xml_boolean(family->root, "invalid", false);
}

int workbook_mark_stale_pivots(bool *is_any, Workbook *book) {
    SCRATCH(scratch, book->ctx);
    PivotFamilies families;
    *is_any = false;
    TRY(workbook_pivot_families(&families, &scratch, book));
    EACH (family, &families) {
        PivotSources sources;
        TRY(pivot_sources(&sources, &scratch, family));
        EACH (source, &sources) {
            if (pivot_is_out_of_date(family) || !pivot_source_was_edited(family, source))
                continue;
            *is_any = true;
            TRY(pivot_mark_out_of_date(family, "nothing was calculated. office_recalc refreshes it", book->result));
        }
    }
    return 0;
}

int workbook_outdate_pivots(Workbook *book) {
    PivotFamilies families;
    TRY(workbook_pivot_families(&families, book->ctx, book));
    EACH (family, &families) {
        PivotSources sources;
        TRY(pivot_sources(&sources, book->ctx, family));
        EACH (source, &sources)
            TRY(workbook_outdate_name(book, source->name));
    }
    return 0;
}

int sheet_stale_pivot(const Table **out, Sheet *sheet, Range range) {
    SCRATCH(scratch, sheet->book->ctx);
    *out = NULL;
    TRY(sheet_load_tables(sheet));
    EACH (pivot, &sheet->pivots) {
        PivotFamilies own = {0};
        PivotSources sources = {0};
        if (range_overlaps((*pivot)->range, range))
            TRY(join_family(&own, &scratch, *pivot));
        if (own.count)
            TRY(pivot_sources(&sources, &scratch, own.items));
        if (own.count && pivot_is_out_of_date(own.items))
            *out = *pivot;
        EACH (source, &sources)
            if (!source->computed && pivot_source_was_edited(own.items, source))
                *out = *pivot;
    }
    return 0;
}

Range pivot_whole_range(const Table *pivot) {
    Range range = pivot->range;
    if (pivot->filter_rows)
        range.first.row -= MIN(pivot->filter_rows + 1, range.first.row - 1);
    return range;
}

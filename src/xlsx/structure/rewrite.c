#include "xlsx/structure/rewrite.h"

#include "base/unicode.h"
#include "xlsx/formula/spelling.h"
#include "xlsx/objects/objects.h"
#include "xlsx/objects/vml.h"

/* A shared formula, before and after. It stays shared in the cells where that still gives the right text. */
typedef struct Group {
    uint32_t number;
    Tree *tree, *new_tree;
    Range new_ref; /* Zeroed if its first cell goes. */
} Group;

typedef struct CellPass {
    Rewrite *rewrite;
    Context *ctx;
    Map groups;
    Forest forest;
} CellPass;

/* A link's target such as #Plan!B2. Writes it anew if it changes, and says so. */
static bool rewrite_link_target(Rewrite *rewrite, Buffer *out, Slice target) {
    Token token;
    if (!slice_starts(target, "#") || !formula_is_operand(&token, slice_from(target, 1)) || !token.prefix.size)
        return false;
    Rewrite link = *rewrite;
    link.cell = (Address){0};
    link.node = NULL;
    Slice text = rewrite_formula(&link, token.text);
    if (text.data == token.text.data || slice_contains(text, "["))
        return false;
    buffer_put(out, '#');
    buffer_append(out, text);
    return true;
}

/* HYPERLINK("#Plan!B2") follows its cell, as a link on a cell does. */
static bool rewrite_link_text(Rewrite *rewrite, Buffer *out, const Term *term) {
    BUFFER(target, rewrite->scratch);
    Slice quoted = term->text;
    if (!rewrite_link_target(rewrite, &target, (Slice){quoted.data + 1, quoted.size - 2}) ||
        slice_contains(buffer_slice(&target), "\""))
        return false;
    buffer_format(out, "\"%s\"", buffer_text(&target));
    rewrite->is_outdated |= term->parent->count == 1;
    return true;
}

static bool starts_indirect(const Term *term) {
    while (term->parent && term->parent->first == term && term->parent->text.data == term->text.data)
        term = term->parent;
    return term->parent && term->parent->first == term && term_calls(term->parent, "INDIRECT");
}

/* Offers an operand as it reads in the cell at hand, which need not be the one that its tree was parsed in. */
static bool rewrite_term(void *payload, Buffer *out, const Term *term) {
    Rewrite *rewrite = payload;
    const Tree *tree = rewrite->tree;
    const Term *call = term->parent;
    rewrite->term = term;
    if (rewrite->shift_of && call && call->kind == TERM_CALL && shift_lookup_number(rewrite, out, term))
        return true;
    if (term->kind == TERM_CONSTANT && term->constant.kind == DATUM_TEXT && call && call->first == term &&
        term_calls(call, "HYPERLINK"))
        return rewrite_link_text(rewrite, out, term);
    if (rewrite->requote && term->kind == TERM_CONSTANT && term->constant.kind == DATUM_TEXT && call &&
        term_calls(call, "GETPIVOTDATA"))
        return rewrite->requote(rewrite, out, term);
    if (rewrite->respell && term->kind == TERM_CONSTANT && term->constant.kind == DATUM_TEXT && starts_indirect(term))
        return rewrite->respell(rewrite, out, (Slice){term->text.data + 1, term->text.size - 2},
                                term_calls(call, "INDIRECT"));
    if (term->kind > TERM_TABLE || term->kind == TERM_OMITTED ||
        (term->kind == TERM_CONSTANT && term->constant.kind != DATUM_ERROR))
        return false;
    if (term->kind != TERM_REFERENCE || address_equal(tree->origin, rewrite->cell)) {
        Token token = term_token(term);
        return rewrite->replace(rewrite, out, &token);
    }
    Token token = term->prefix_size ? term_token(term) : (Token){.kind = TOKEN_REFERENCE, .area = term->area};
    Buffer *moved = &rewrite->operand;
    moved->size = 0;
    buffer_append(moved, token.prefix);
    if (area_move(&token.area, (int64_t)rewrite->cell.row - tree->origin.row,
                  (int64_t)rewrite->cell.column - tree->origin.column)) {
        area_add(moved, token.area);
    } else {
        buffer_add(moved, "#REF!");
        token.kind = TOKEN_ERROR;
    }
    token.text = buffer_slice(moved);
    token.body = slice_from(token.text, MIN(token.prefix.size, token.text.size));
    if (!rewrite->replace(rewrite, out, &token))
        buffer_append(out, token.text);
    return true;
}

static void refuse_too_long(Rewrite *rewrite) {
    Context *ctx = rewrite->scratch;
    const char *place = rewrite->cell.row ? place_text(ctx, rewrite->home->name, range_of(rewrite->cell))
                                          : text_or(xml_get(rewrite->node, "name"), "a rule or a chart");
    rewrite->status =
        FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Choose a shorter name, or split that formula over cells first.",
             "the formula of %s would be longer than the %d characters that Excel allows", place, LONGEST_FORMULA);
}

/* `formula` is the tree's text in the cell at hand. */
static Slice rewrite_parsed(Rewrite *rewrite, const Tree *tree, Slice formula) {
    BUFFER(out, rewrite->scratch);
    rewrite->tree = tree;
    rewrite->is_outdated = false;
    rewrite->operand = (Buffer){.call = out.call};
    tree_write(&out, tree, rewrite_term, rewrite);
    buffer_release(&rewrite->operand);
    if (out.size > formula.size && !rewrite->status && formula_is_too_long(rewrite->scratch, buffer_slice(&out)))
        refuse_too_long(rewrite);
    return slice_equal(buffer_slice(&out), formula) ? formula : slice_keep(rewrite->scratch, buffer_slice(&out));
}

Slice rewrite_formula(Rewrite *rewrite, Slice formula) {
    SCRATCH(parsing, rewrite->scratch);
    Tree *tree;
    return tree_parse(&tree, &parsing, formula, rewrite->cell) ? formula : rewrite_parsed(rewrite, tree, formula);
}

static int begin_group(CellPass *pass, Formula *formula, Slice text, Range place, bool survives) {
    Group *group = NEW(pass->ctx, Group);
    NEED(group);
    group->number = formula->group;
    TRY(tree_parse(&group->tree, pass->ctx, formula->text, pass->rewrite->cell));
    TRY(tree_parse(&group->new_tree, pass->ctx, text, place.first));
    if (survives)
        group->new_ref = formula->ref.first.row ? formula->ref : WHOLE_SHEET;
    return map_store(pass->ctx, &pass->groups, (Slice){(const char *)&group->number, sizeof group->number}, group);
}

/* A cell's formula, written out if it is shared, and its tree. */
static int read_formula(Slice *text, Tree **tree, CellPass *pass, const Formula *formula, const Group *group) {
    enum { MOST_TREES = 4096 };
    Rewrite *rewrite = pass->rewrite;
    if (pass->forest.by_pattern.count > MOST_TREES) {
        context_reset(pass->forest.ctx);
        pass->forest = (Forest){.ctx = pass->forest.ctx};
    }
    *text = formula->text;
    if (!group)
        return forest_tree(tree, &pass->forest, *text, rewrite->cell);
    BUFFER(moved, rewrite->scratch);
    tree_add_at(&moved, group->tree, rewrite->cell);
    *text = slice_keep(rewrite->scratch, buffer_slice(&moved));
    *tree = group->tree;
    return 0;
}

static void shift_input_cells(Rewrite *rewrite, Row *row, Formula *formula) {
    for (int index = 0; index < 2; index++) {
        Range input;
        if (!range_parse(&input, attributes_get(formula->attributes, index ? "r2" : "r1")))
            continue;
        Sheet *of_input = rewrite->home, *of_table = rewrite->home;
        shift_range(rewrite->shift, &of_table, &(Range){rewrite->cell, rewrite->cell});
        if (shift_range(rewrite->shift, &of_input, &input) && of_input == of_table)
            attributes_set(&formula->attributes, row->memory, index ? "r2" : "r1", range_text(row->memory, input));
        else
            attributes_set(&formula->attributes, row->memory, index ? "del2" : "del1", "1");
        row_changed(row);
    }
}

static int rewrite_cell(CellPass *pass, Row *row, Cell *cell) {
    Rewrite *rewrite = pass->rewrite;
    Formula *formula = cell->formula;
    rewrite->cell = (Address){row->number, cell->column};
    Range place = range_of(rewrite->cell),
          filled = formula->kind >= FORMULA_ARRAY && formula->ref.first.row ? formula->ref : place, ref = formula->ref;
    bool is_shifted = rewrite->shift && rewrite->shift->sheet == rewrite->home;
    bool survives = !is_shifted || shift_range(rewrite->shift, &(Sheet *){rewrite->home}, &place);
    const Group *group = formula->kind == FORMULA_SHARED && !formula->text.size
                             ? map_find(&pass->groups, (Slice){(const char *)&formula->group, sizeof formula->group})
                             : NULL;
    Slice old;
    Tree *tree;
    TRY(read_formula(&old, &tree, pass, formula, group));
    Slice text = rewrite_parsed(rewrite, tree, old);
    TRY(rewrite->status);
    if (is_shifted && rewrite->shift->kind != SHIFT_MOVE && ref.first.row && shift_place(rewrite->shift, &ref) &&
        !range_equal(ref, formula->ref)) {
        formula->ref = ref;
        row_changed(row);
    }
    if (is_shifted && formula->kind == FORMULA_DATA_TABLE)
        shift_input_cells(rewrite, row, formula);
    if (formula->kind == FORMULA_SHARED && formula->text.size)
        TRY(begin_group(pass, formula, text, place, survives));
    bool leaves_group =
        group && (!range_contains(group->new_ref, place.first) || !tree_matches(group->new_tree, text, place.first));
    if (leaves_group)
        *formula = (Formula){.attributes = formula->attributes};
    if (leaves_group || (!group && text.data != old.data)) {
        formula->text = slice_keep(row->memory, text);
        row_changed(row);
    }
    bool has_moved = text.data != old.data || !address_equal(place.first, rewrite->cell);
    if (!rewrite->is_outdated && !(has_moved && tree->traits & SEES_PLACE))
        return 0;
    rewrite->book->has_lost_originals = true;
    cell_drop_value(cell, row->memory);
    row_changed(row);
    return sheet_mark_edited(rewrite->home, filled);
}

static int rewrite_row(void *payload, Row *row) {
    CellPass *pass = payload;
    context_reset(pass->rewrite->scratch);
    EACH (cell, &row->cells)
        if (cell->formula)
            TRY(rewrite_cell(pass, row, cell));
    return 0;
}

/* A series in several pieces, (B2:B3,B7), closes up over a piece that is deleted, as one range does over a cell. */
static Slice without_deleted_pieces(Context *scratch, Slice series) {
    Tree *tree;
    if (tree_parse(&tree, scratch, series, (Address){1, 1}))
        return series;
    BUFFER(kept, scratch);
    size_t count = 0;
    const Term *pieces = term_inside(tree->root);
    EACH_PART (piece, pieces) {
        if (piece != pieces->first && piece->joint != SIGN_UNION)
            return series;
        if (term_token(piece).kind == TOKEN_ERROR)
            continue;
        buffer_add(&kept, count++ ? "," : "");
        buffer_append(&kept, piece->text);
    }
    if (!count || count == pieces->count)
        return series;
    return slice_of(text_format(scratch, count > 1 ? "(%s)" : "%s", buffer_text(&kept)));
}

static void rewrite_text(Rewrite *rewrite, XmlNode *node) {
    Slice old = slice_of(xml_text(node));
    rewrite->node = node;
    Slice text = rewrite_formula(rewrite, old);
    if (text.data != old.data && rewrite->shift && rewrite->shift->kind == SHIFT_DELETE &&
        xml_is_any(node, "c:f c15:f c15:sqref"))
        text = without_deleted_pieces(rewrite->scratch, text);
    if (text.data != old.data)
        xml_set_text(rewrite->book->ctx, node, text.data);
}

static void rewrite_attribute(Rewrite *rewrite, XmlNode *node, const char *attribute) {
    Slice old = slice_of(xml_get(node, attribute));
    rewrite->node = node;
    Slice text = old.size ? rewrite_formula(rewrite, old) : old;
    if (text.data != old.data)
        xml_set(rewrite->book->ctx, node, attribute, text.data);
}

static void rewrite_tree(Rewrite *rewrite, XmlNode *root) {
    static const char *const control_attributes[] = {"fmlaLink", "fmlaRange", "fmlaTxbx", "fmlaGroup"};
    rewrite->cell = (Address){0};
    for (size_t index = 0; xml_is(root, "x14:formControlPr") && index < COUNT(control_attributes); index++)
        rewrite_attribute(rewrite, root, control_attributes[index]);
    EACH_BELOW (node, root, NULL) {
        if (xml_is_any(node, "x:formula x:formula1 x:formula2 xm:f c:f c15:f c15:sqref cx:f x:calculatedColumnFormula "
                             "x:totalsRowFormula xv:FmlaLink xv:FmlaRange xv:FmlaTxbx"))
            rewrite_text(rewrite, node);
        else if (xml_is_any(node, "x:hyperlink x:cfvo xdr:sp"))
            rewrite_attribute(rewrite, node,
                              xml_is(node, "x:cfvo")   ? "val"
                              : xml_is(node, "xdr:sp") ? "textlink"
                                                       : "location");
        else if (xml_is(node, "x:controlPr"))
            rewrite_attribute(rewrite, node, "linkedCell"), rewrite_attribute(rewrite, node, "listFillRange");
    }
}

/* A button or a picture that leads to a cell has its target among the relationships. */
static int rewrite_link(Rewrite *rewrite, Part *part, Relationship *link) {
    BUFFER(target, rewrite->scratch);
    return text_equal(link->kind, "hyperlink") && rewrite_link_target(rewrite, &target, slice_of(link->target))
               ? part_readdress(part, link, buffer_text(&target))
               : 0;
}

static int rewrite_related(Rewrite *rewrite, Part *part, const char *kinds) {
    TRY(part_load_relationships(part));
    EACH (link, &part->relationships) {
        XmlNode *root;
        TRY(rewrite_link(rewrite, part, *link));
        if (!(*link)->part || !text_in((*link)->kind, kinds))
            continue;
        TRY(text_equal((*link)->kind, "vmlDrawing") ? vml_open(&root, (*link)->part) : part_xml(&root, (*link)->part));
        rewrite_tree(rewrite, root);
        if (xml_is(root, "xdr:wsDr") && text_equal((*link)->kind, "drawing"))
            TRY(rewrite_related(rewrite, (*link)->part, "chart chartEx"));
    }
    return 0;
}

int sheet_rewrite(Rewrite *rewrite, Sheet *sheet) {
    SCRATCH(scratch, rewrite->book->ctx);
    SCRATCH(groups, rewrite->book->ctx);
    SCRATCH(trees, rewrite->book->ctx);
    rewrite->scratch = &scratch;
    rewrite->home = sheet;
    if (rewrite->shift_of)
        rewrite->shift = rewrite->shift_of(rewrite, sheet);
    rewrite->node = NULL;
    int status = sheet->has_cells ? sheet_grid(sheet) : 0;
    if (!status && sheet->has_cells)
        status = grid_visit(sheet->grid, 1, LAST_ROW, true, rewrite_row,
                            &(CellPass){rewrite, &groups, .forest.ctx = &trees});
    rewrite_tree(rewrite, sheet->grid ? sheet->grid->frame : NULL);
    EACH (table, &sheet->tables) {
        rewrite->table = *table;
        rewrite_tree(rewrite, (*table)->root);
    }
    rewrite->table = NULL;
    if (!status && sheet->part)
        status = rewrite_related(rewrite, sheet->part, "drawing ctrlProp vmlDrawing");
    rewrite->scratch = NULL;
    return status ? status : rewrite->status;
}

int workbook_rewrite(Rewrite *rewrite) {
    Workbook *book = rewrite->book;
    TRY(workbook_load_tables(book));
    EACH (sheet, &book->sheets)
        TRY(sheet_rewrite(rewrite, *sheet));
    rewrite->scratch = book->ctx;
    rewrite->cell = (Address){0};
    EACH_NAME (name, book) {
        rewrite->home = name_scope(book, name);
        rewrite_text(rewrite, name);
        if (rewrite->is_outdated)
            TRY(workbook_outdate_name(book, text_or(xml_get(name, "name"), "")));
    }
    return rewrite->status ? rewrite->status : context_check(book->ctx);
}

int workbook_pivot_sources(NodeList *out, Workbook *book) {
    Part *main = book->package->main;
    *out = (NodeList){0};
    TRY(part_load_relationships(main));
    EACH (link, &main->relationships) {
        XmlNode *root;
        TRY(part_xml(&root, text_equal((*link)->kind, "pivotCacheDefinition") ? (*link)->part : NULL));
        EACH_BELOW (source, xml_child(root, "x:cacheSource"), NULL)
            if (xml_is_any(source, "x:worksheetSource x:rangeSet") && !xml_get(source, "r:id"))
                TRY(LIST_ADD(book->ctx, out, source));
    }
    return 0;
}

static bool note_name(Rewrite *rewrite, Buffer *out, const Token *token) {
    Context *ctx = rewrite->book->ctx;
    Map *used = (Map *)rewrite->payload;
    (void)out;
    if (token->kind == TOKEN_NAME && !rewrite->status && !map_get(used, unicode_fold(rewrite->scratch, token->body)))
        rewrite->status = map_put(ctx, used, unicode_fold(ctx, token->body), used);
    return false;
}

int workbook_list_used_names(Map *out, Workbook *book) {
    return workbook_rewrite(&(Rewrite){.book = book, .replace = note_name, .payload = out});
}

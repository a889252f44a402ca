/* Adding, renaming, moving and deleting sheets. */
#include "xlsx/structure/sheets.h"
#include "base/unicode.h"
#include "format/properties.h"
#include "text/xstring.h"
#include "xlsx/escapes.h"
#include "xlsx/objects/objects.h"
#include "xlsx/pivot/pivot.h"
#include "xlsx/structure/places.h"
#include "xlsx/structure/rewrite.h"

static bool names_sheet(Rewrite *rewrite, Slice quoted, const Sheet *sheet) {
    Context *scratch = rewrite->scratch;
    return quoted.size &&
           unicode_equal_caseless(escapes_decode(scratch, token_sheet_name(scratch, quoted)), slice_of(sheet->name));
}

bool rename_sheet_token(Rewrite *rewrite, Buffer *out, const Token *token) {
    const Renaming *job = rewrite->payload;
    bool is_first = names_sheet(rewrite, token->sheet, job->sheet),
         is_last = names_sheet(rewrite, token->last_sheet, job->sheet);
    if (token->book.size || (!is_first && !is_last))
        return false;
    const char *name = xstring_stored(rewrite->scratch, job->name);
    sheet_prefix_add(
        out, is_first ? name : slice_copy(rewrite->scratch, token_sheet_name(rewrite->scratch, token->sheet)),
        is_last                  ? name
        : token->last_sheet.size ? slice_copy(rewrite->scratch, token_sheet_name(rewrite->scratch, token->last_sheet))
                                 : NULL);
    buffer_append(out, token->body);
    return true;
}

bool rename_sheet_in_text(Rewrite *rewrite, Buffer *out, Slice text, bool is_whole) {
    (void)is_whole;
    BUFFER(prefix, rewrite->scratch);
    Token token;
    const char *mark = memrchr(text.data, '!', text.size);
    if (!mark)
        return false;
    Slice head = slice_between(text.data, mark + 1);
    if (!formula_is_operand(&token, slice_of(text_format(rewrite->scratch, "%.*sA1", SLICE_ARGS(head)))))
        return false;
    token.body = slice_of("");
    if (!rename_sheet_token(rewrite, &prefix, &token))
        return false;
    buffer_put(out, '"');
    for (const char *at = buffer_text(&prefix); *at; at++)
        buffer_repeat(out, *at, *at == '"' ? 2 : 1);
    buffer_append(out, slice_from(text, head.size));
    buffer_put(out, '"');
    return true;
}

/* The properties list the sheets' names, which is optional, so the list goes rather than being wrong. */
static int forget_titles(Workbook *book) {
    XmlNode *root;
    TRY(properties_root(&root, book->package, PROPERTIES_EXTENDED, false));
    xml_remove_children(root, "ep:HeadingPairs ep:TitlesOfParts");
    book->layout_changed = true;
    return 0;
}

int xlsx_rename_sheet(Step *step) {
    Renaming job = {.name = json_string(step->op, "to", "")};
    NodeList sources;
    TRY(workbook_sheet(&job.sheet, step->book, json_string(step->op, "sheet", "")));
    TRY(workbook_check_sheet_name(step->book, job.name, job.sheet));
    TRY(workbook_rewrite(&(Rewrite){.book = step->book, .replace = rename_sheet_token, .payload = &job}));
    TRY(workbook_pivot_sources(&sources, step->book));
    EACH (source, &sources)
        if (unicode_equal_caseless(slice_of(xml_get(*source, "sheet")), slice_of(job.sheet->name)))
            xml_set(step->ctx, *source, "sheet", job.name);
    job.sheet->name = job.name;
    xml_set(step->ctx, job.sheet->node, "name", slice_copy(step->ctx, escapes_encode(step->ctx, slice_of(job.name))));
    json_add_string(step->ctx, step->change, "sheet", job.name);
    return forget_titles(step->book);
}

static bool outdate_spans(Rewrite *rewrite, Buffer *out, const Token *token) {
    (void)out;
    rewrite->is_outdated |= token->last_sheet.size && !token->book.size;
    return false;
}

typedef struct Move {
    const Sheet *sheet;
    size_t position;
} Move;

/* As in Excel, an end of a span of sheets that moves past the other end leaves the span. */
static bool drop_passing_end(Rewrite *rewrite, Buffer *out, const Token *token) {
    const Move *move = rewrite->payload;
    Sheet **sheets = rewrite->book->sheets.items;
    size_t first, last;
    if (!token_sheet_span(&first, &last, rewrite->scratch, rewrite->book, token) || first >= last)
        return outdate_spans(rewrite, out, token);
    rewrite->is_outdated = true;
    if (sheets[first] == move->sheet && move->position >= last)
        first++;
    else if (sheets[last] == move->sheet && move->position <= first)
        last--;
    else
        return false;
    sheet_prefix_add(out, xstring_stored(rewrite->scratch, sheets[first]->name),
                     first < last ? xstring_stored(rewrite->scratch, sheets[last]->name) : NULL);
    buffer_append(out, token->body);
    return true;
}

/* Puts a sheet at a position, or with -1 takes it out, and renumbers all that counts sheets. */
static int reposition(Sheet *sheet, int64_t position) {
    Workbook *book = sheet->book;
    Context *ctx = book->ctx;
    int64_t from = (int64_t)sheet_index(sheet);
    EACH_BELOW (node, book->root, NULL) {
        const char *key = xml_is(node, "x:definedName")    ? "localSheetId"
                          : xml_is(node, "x:workbookView") ? "activeTab"
                                                           : NULL;
        int64_t index = key ? xml_integer(node, key, xml_is(node, "x:workbookView") ? 0 : -1) : -1,
                rest = index - (index > from);
        if (index >= 0)
            xml_set_integer(ctx, node, key,
                            index == from ? MAX(position, 0) : rest + (position >= 0 && rest >= position));
        if (xml_is(node, "x:workbookView"))
            xml_set(ctx, node, "firstSheet", NULL);
    }
    LIST_REMOVE(&book->sheets, (size_t)from);
    xml_remove(sheet->node);
    if (position >= (int64_t)book->sheets.count)
        xml_append(xml_child(book->root, "x:sheets"), sheet->node);
    else if (position >= 0)
        xml_insert_before(book->sheets.items[position]->node, sheet->node);
    if (position >= 0)
        TRY(LIST_INSERT(ctx, &book->sheets, (size_t)position, sheet));
    return forget_titles(book);
}

int sheet_move(Sheet *sheet, int64_t number) {
    Workbook *book = sheet->book;
    if (number < 1 || number > (int64_t)book->sheets.count)
        return FAIL(book->ctx, QUIRE_INVALID_ARGUMENT, "Positions count from 1.",
                    "there is no position %" PRId64 " among %zu sheets", number, book->sheets.count);
    if ((size_t)number == sheet_index(sheet) + 1)
        return 0;
    TRY(workbook_rewrite(
        &(Rewrite){.book = book, .replace = drop_passing_end, .payload = &(Move){sheet, (size_t)number - 1}}));
    return reposition(sheet, number - 1);
}

int xlsx_move_sheet(Step *step) {
    Sheet *sheet;
    TRY(workbook_sheet(&sheet, step->book, json_string(step->op, "sheet", "")));
    json_add_string(step->ctx, step->change, "sheet", sheet->name);
    return sheet_move(sheet, json_integer(step->op, "to", 0));
}

int xlsx_add_sheet(Step *step) {
    TRY(workbook_add_sheet(&step->sheet, step->book, json_string(step->op, "name", "")));
    TRY(forget_titles(step->book));
    TRY(sheet_move(step->sheet, json_integer(step->op, "at", (int64_t)step->book->sheets.count)));
    json_add_string(step->ctx, step->change, "sheet", step->sheet->name);
    TRY(sheet_write_content(step->edit, step->sheet, step->op));
    return json_first(json_get(step->op, "rows")) || step->sheet->grid->used.first.row
               ? sheet_finish_look(step->edit, step->sheet, step->op)
               : 0;
}

int sheet_activate(Sheet *sheet) {
    Workbook *book = sheet->book;
    XmlNode *views = xml_ensure(book->ctx, book->root, "x:bookViews");
    xml_set_integer(book->ctx, xml_ensure(book->ctx, views, "x:workbookView"), "activeTab",
                    (int64_t)sheet_index(sheet));
    EACH (each, &book->sheets) {
        XmlNode *root = NULL;
        TRY((*each)->has_cells ? sheet_grid(*each) : part_xml(&root, (*each)->part));
        XmlNode *view = xml_at((*each)->grid ? (*each)->grid->frame : root, "x:sheetViews/x:sheetView");
        if (xml_boolean(view, "tabSelected", false) != (*each == sheet))
            xml_set(book->ctx, view, "tabSelected", *each == sheet ? "1" : NULL);
    }
    return 0;
}

int workbook_keep_visible(Workbook *book) {
    int64_t active = xml_integer(xml_at(book->root, "x:bookViews/x:workbookView"), "activeTab", 0);
    if (active >= 0 && active < (int64_t)book->sheets.count &&
        text_equal(sheet_state(book->sheets.items[active]), "visible"))
        return 0;
    EACH (sheet, &book->sheets)
        if (text_equal(sheet_state(*sheet), "visible"))
            return sheet_activate(*sheet);
    return FAIL(book->ctx, QUIRE_INVALID_ARGUMENT, "Add or show another sheet first.",
                "a workbook needs one visible sheet");
}

typedef struct Deletion {
    const Sheet *sheet;
    size_t *broken;
} Deletion;

/* A span of sheets shrinks when one of its ends goes. */
static bool delete_sheet_token(Rewrite *rewrite, Buffer *out, const Token *token) {
    const Deletion *job = rewrite->payload;
    size_t first, last, index = sheet_index(job->sheet);
    if (token_sheet_span(&first, &last, rewrite->scratch, rewrite->book, token) && first < last) {
        rewrite->is_outdated |= first <= index && index <= last;
        if (index != first && index != last)
            return false;
        first += index == first;
        last -= index == last;
        sheet_prefix_add(out, rewrite->book->sheets.items[first]->name,
                         first < last ? rewrite->book->sheets.items[last]->name : NULL);
        buffer_append(out, token->body);
        return true;
    }
    if (token->book.size || !names_sheet(rewrite, token->sheet, job->sheet))
        return false;
    buffer_add(out, "#REF!");
    *job->broken += rewrite->home != job->sheet;
    return rewrite->is_outdated = true;
}

int sheet_delete(size_t *broken, Sheet *sheet) {
    Workbook *book = sheet->book;
    Relationship *link;
    TRY(workbook_load_tables(book));
    while (sheet->pivots.count)
        TRY(pivot_delete(sheet->pivots.items[0]));
    while (sheet->tables.count)
        TRY(table_delete(sheet->tables.items[0], true));
    TRY(workbook_rewrite(
        &(Rewrite){.book = book, .replace = delete_sheet_token, .payload = &(Deletion){sheet, broken}}));
    EACH_NAME (name, book)
        if (name_scope(book, name) == sheet)
            workbook_set_name(book, sheet, text_or(xml_get(name, "name"), ""), NULL);
    TRY(part_relationship(&link, book->package->main, xml_get(sheet->node, "r:id")));
    if (link)
        part_unlink(book->package->main, link);
    book->formulas_changed = book->doubts_all_strings = true;
    TRY(reposition(sheet, -1));
    return workbook_keep_visible(book);
}

typedef struct WorkingRule {
    const Sheet *sheet;
    const XmlNode *node;
} WorkingRule;

typedef LIST(WorkingRule) WorkingRules;

/* By this operation or by a later one of its batch. */
static bool is_to_be_deleted(const Step *step, const Sheet *sheet) {
    for (const Json *op = step->op; op; op = op->next)
        if (text_equal(json_string(op, "op", NULL), "delete_sheet") &&
            workbook_find_sheet(step->book, slice_of(json_string(op, "sheet", ""))) == sheet)
            return true;
    return false;
}

/* Those that work, on the sheets that stay. */
static int list_working_rules(WorkingRules *out, Context *memory, const Step *step) {
    EACH (sheet, &step->book->sheets) {
        if (!(*sheet)->has_cells || is_to_be_deleted(step, *sheet))
            continue;
        TRY(sheet_grid(*sheet));
        NodeList rules = sheet_places(memory, *sheet, CONDITIONAL_FORMATS " " VALIDATIONS);
        EACH (rule, &rules)
            if (!rule_has_lost_cells(*sheet, *rule))
                TRY(LIST_ADD(memory, out, (WorkingRule){*sheet, *rule}));
    }
    return 0;
}

/* A cell shows its #REF!, but a rule would stop working without a sign. */
static int refuse_broken_rules(Context *ctx, const WorkingRules *rules, const Sheet *deleted) {
    EACH (rule, rules) {
        if (!rule_has_lost_cells(rule->sheet, rule->node))
            continue;
        RangeList places = place_ranges(ctx, rule->node);
        return FAIL(ctx, QUIRE_REFUSED,
                    "First give it other cells, or remove it with clear_range. Or hide the sheet with set_sheet.",
                    "the %s in %s!%s reads \"%s\", and would stop working", rule_noun(rule->node), rule->sheet->name,
                    text_brief(ctx, ranges_text(ctx, &places), 80), deleted->name);
    }
    return 0;
}

int xlsx_delete_sheet(Step *step) {
    Sheet *sheet;
    size_t broken = 0;
    SCRATCH(memory, step->ctx);
    WorkingRules rules = {0};
    TRY(workbook_sheet(&sheet, step->book, json_string(step->op, "sheet", "")));
    json_add_string(step->ctx, step->change, "sheet", sheet->name);
    TRY(list_working_rules(&rules, &memory, step));
    TRY(sheet_delete(&broken, sheet));
    TRY(refuse_broken_rules(step->ctx, &rules, sheet));
    if (broken)
        context_warn(step->ctx, "broken_references", "%zu references to \"%s\" are now #REF!.", broken, sheet->name);
    return 0;
}

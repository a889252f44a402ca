/* What a defined name's formula comes to, from cells that are settled. */
#include "xlsx/recalc/model.h"

static int consult(Datum *out, Model *model, const XmlNode *name, bool keeps_reference) {
    const Sheet *scope = name_scope(model->book, name);
    Tree *tree;
    TRY(binder_definition(&tree, &model->graph->binder, name));
    return calc_consult(out, model->calc, tree, scope ? (uint32_t)sheet_index(scope) : 0, tree->origin,
                        keeps_reference);
}

int model_name_cells(Sheet **sheet, Range *range, Model *model, const XmlNode *name) {
    Datum value;
    TRY(consult(&value, model, name, true));
    const Reference *cells = value.kind == DATUM_REFERENCE ? value.reference : NULL;
    bool is_one =
        cells && !cells->next && cells->sheet == cells->last_sheet && cells->sheet < model->book->sheets.count;
    *sheet = is_one ? model->book->sheets.items[cells->sheet] : NULL;
    *range = is_one ? cells->range : *range;
    return 0;
}

int model_name_values(Datum *out, Model *model, const XmlNode *name) {
    return consult(out, model, name, false);
}

int model_name_value(Datum *out, Model *model, const XmlNode *name) {
    TRY(model_name_values(out, model, name));
    if (out->kind == DATUM_ARRAY && out->array->rows == 1 && out->array->columns == 1)
        *out = out->array->items[0];
    if (out->kind > DATUM_ERROR)
        *out = MISSING;
    return 0;
}

int model_open_settled(Model **out, Context *ctx, Workbook *book, const Calculator *calculator) {
    static const Calculator none = {0};
    static const Cause valueless = {CAUSE_CELL, "a formula that it needs has no value: office_recalc says why", 0};
    Recalculation *job = NEW(ctx, Recalculation);
    NEED(job);
    *job = (Recalculation){calculator ? calculator : &none, .is_for_reading = !calculator, .original = -1};
    TRY(model_open(out, ctx, book, job));
    for (uint32_t index = 0; index < model_entry_count(*out); index++)
        if (model_node(*out, index)->lacks_value)
            calc_abandon((*out)->calc, index, &valueless);
    return 0;
}

int workbook_name_cells(Sheet **sheet, Range *range, Workbook *book, const XmlNode *name) {
    SCRATCH(memory, book->ctx);
    Model *model;
    TRY(model_open_settled(&model, &memory, book, book->calculator));
    return model_name_cells(sheet, range, model, name);
}

int workbook_name_value(Datum *out, Context *ctx, Workbook *book, const XmlNode *name) {
    SCRATCH(memory, book->ctx);
    Model *model;
    TRY(model_open_settled(&model, &memory, book, book->calculator));
    TRY(model_name_value(out, model, name));
    datum_copy(out, ctx);
    return 0;
}

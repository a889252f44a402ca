/* replace_text in a workbook: text cells, comments, headers and footers, text boxes and chart titles. */
#include "base/number.h"
#include "drawing/runs.h"
#include "xlsx/edit/edit.h"
#include "xlsx/escapes.h"

typedef struct Replacing {
    Replacement *replacement;
    Sheet *sheet;
    LIST(size_t) matches; /* In each shared string. */
} Replacing;

static void write_run(Context *ctx, XmlNode *node, const char *text) {
    if (!*text && xml_is(node->parent, "x:r") && xml_count(node->parent->parent, "x:r") > 1)
        xml_remove(node->parent);
    else
        xml_set_spaced_text(ctx, node, text);
}

static int replace_in_rich_text(Replacement *replacement, XmlNode *holder) {
    size_t before = replacement->count;
    EACH_CHILD (child, holder)
        if (xml_is_any(child, "x:t x:r"))
            TRY(run_text_add(&replacement->text, xml_is(child, "x:r") ? xml_child(child, "x:t") : child, NULL));
    TRY(replacement_apply(replacement, write_run));
    if (replacement->count > before) /* Phonetic guides count characters of the old text. */
        xml_remove_children(holder, "x:rPh");
    return 0;
}

/* Matches are counted later, for each cell that shows the string. */
static int replace_in_shared_strings(Replacing *job, Workbook *book) {
    XmlNode *root;
    TRY(part_related_xml(&root, book->package->main, "sharedStrings"));
    EACH_NAMED (item, root, "x:si") {
        TRY(replace_in_rich_text(job->replacement, item));
        TRY(LIST_ADD(book->ctx, &job->matches, job->replacement->count));
        job->replacement->count = 0;
    }
    workbook_forget_strings(book);
    return 0;
}

static int replace_in_cell(Replacing *job, Row *row, Cell *cell) {
    Replacement *replacement = job->replacement;
    int64_t index;
    if (cell->type == CELL_SHARED) {
        if (integer_parse(&index, cell->value) && index >= 0 && index < (int64_t)job->matches.count)
            replacement->count += job->matches.items[index];
        return 0;
    }
    size_t before = replacement->count;
    SCRATCH(scratch, row->memory);
    const char *changed = replacement_in_string(replacement, slice_copy(&scratch, cell->value));
    if (changed && cell->inline_xml.data) {
        XmlNode *holder;
        BUFFER(xml, row->memory);
        replacement->count = before;
        TRY(records_parse(&holder, &scratch, &job->sheet->grid->scope, cell->inline_xml));
        TRY(replace_in_rich_text(replacement, holder));
        if (xml_child(holder, "x:r"))
            xml_write(&xml, &scratch, holder, job->sheet->book->package->strict);
        cell->inline_xml = xml.size ? slice_keep(row->memory, buffer_slice(&xml)) : (Slice){0};
    }
    if (changed) {
        cell->value = slice_of(changed);
        row_changed(row);
    }
    return 0;
}

static int replace_in_row(void *payload, Row *row) {
    Replacing *job = payload;
    EACH (cell, &row->cells) {
        size_t before = job->replacement->count;
        if (!cell->formula && cell->type >= CELL_SHARED && cell->type <= CELL_STRING)
            TRY(replace_in_cell(job, row, cell));
        if (job->replacement->count > before)
            TRY(sheet_mark_edited(job->sheet, range_of((Address){row->number, cell->column})));
    }
    return 0;
}

static int replace_in_related(Replacement *literal, Replacement *escaped, Part *part, const char *kinds) {
    TRY(part_load_relationships(part));
    EACH (link, &part->relationships) {
        XmlNode *root;
        if (!(*link)->part || !text_in((*link)->kind, kinds))
            continue;
        TRY(part_xml(&root, (*link)->part));
        EACH_BELOW (text, root, "x:text")
            TRY(replace_in_rich_text(escaped, text));
        EACH_BELOW (text, root, "xtc:text")
            xml_set_text(literal->ctx, text, text_or(replacement_in_string(literal, xml_text(text)), xml_text(text)));
        TRY(replacement_in_drawing(literal, root));
        if (xml_is(root, "xdr:wsDr"))
            TRY(replace_in_related(literal, escaped, (*link)->part, "chart"));
    }
    return 0;
}

/* & starts a code there, such as &P for the page, so the codes are passed over and a literal & is doubled. */
static void replace_in_header(Replacement *literal, XmlNode *node) {
    BUFFER(changed, literal->ctx);
    BUFFER(plain, literal->ctx);
    for (const char *at = xml_text(node);;) {
        if (*at && (*at != '&' || at[1] == '&')) {
            buffer_put(&plain, *at);
            at += *at == '&' ? 2 : 1;
            continue;
        }
        for (const char *text = text_or(replacement_in_string(literal, buffer_text(&plain)), buffer_text(&plain));
             *text; text++)
            buffer_repeat(&changed, *text, *text == '&' ? 2 : 1);
        plain.size = 0;
        if (!*at)
            break;
        size_t size = at[1] == '"'   ? strcspn(at + 2, "\"") + 3
                      : at[1] == 'K' ? 8
                                     : MAX(strspn(at + 1, "0123456789"), 1) + 1;
        size = strnlen(at, size);
        buffer_append(&changed, (Slice){at, size});
        at += size;
    }
    xml_set_text(literal->ctx, node, buffer_text(&changed));
}

int xlsx_replace_text(Edit *edit, const Json *op, Json *change) {
    Context *ctx = edit->ctx;
    Workbook *book = edit->model;
    const char *find = json_string(op, "find", ""), *with = json_string(op, "with", "");
    Replacement *literal = NEW(ctx, Replacement), *escaped = NEW(ctx, Replacement);
    NEED(literal && escaped);
    TRY(replacement_begin(literal, ctx, find, with));
    TRY(replacement_begin(escaped, ctx, escapes_encode(ctx, slice_of(find)).data,
                          escapes_encode(ctx, slice_of(with)).data));
    Replacing job = {.replacement = escaped};
    TRY(replace_in_shared_strings(&job, book));
    EACH (sheet, &book->sheets) {
        job.sheet = *sheet;
        if (job.sheet->part)
            TRY(replace_in_related(literal, escaped, job.sheet->part, "comments drawing threadedComment"));
        if (!job.sheet->has_cells)
            continue;
        TRY(sheet_grid(job.sheet));
        TRY(grid_visit(job.sheet->grid, 1, LAST_ROW, false, replace_in_row, &job));
        EACH_CHILD (node, xml_child(job.sheet->grid->frame, "x:headerFooter"))
            replace_in_header(literal, node);
    }
    escaped->count += literal->count;
    json_add_count(ctx, change, "replaced", escaped->count);
    return replacement_end(escaped);
}

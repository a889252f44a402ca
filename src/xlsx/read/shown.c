#include "xlsx/read/shown.h"

#include "xlsx/formatting/rules.h"

struct ScanRules {
    SheetRules rules;
    NumberFormat *formats; /* By rule. */
    struct Model *model;
};

static int has_differential_formats(bool *out, Workbook *book) {
    XmlNode *styles;
    TRY(part_related_xml(&styles, book->package->main, "styles"));
    *out = xml_find(xml_child(styles, "x:dxfs"), "x:numFmt");
    return 0;
}

/* The rules follow the rows, so finding them takes a pass, which few workbooks need. */
static int read_rules(Scan *scan) {
    Workbook *book = scan->sheet->book;
    ScanRules *own = scan->rules = NEW(scan->ctx, ScanRules);
    Records *records;
    XmlNode *frame;
    bool may_have_any;
    NEED(own);
    TRY(has_differential_formats(&may_have_any, book));
    if (!may_have_any)
        return 0;
    TRY(workbook_load_styles(book));
    TRY(records_open(&records, scan->ctx, scan->sheet->part, "sheetData"));
    TRY(records_frame(&frame, scan->ctx, records));
    TRY(rules_read_formats(&own->rules, scan->ctx, book, frame));
    NEED(own->formats = NEW_ARRAY(scan->ctx, NumberFormat, own->rules.count + 1));
    EACH (rule, &own->rules)
        if (rule_format_code(book, rule))
            TRY(number_format_parse(&own->formats[rule - own->rules.items], scan->ctx, rule_format_code(book, rule)));
    return 0;
}

int scan_add_shown(Buffer *out, Scan *scan, const Cell *cell, Grammar grammar) {
    Workbook *book = scan->sheet->book;
    const SheetRule *winner = NULL;
    if (!scan->rules)
        TRY(read_rules(scan));
    ScanRules *own = scan->rules;
    if (own->rules.count) {
        Judging job = {
            .ctx = scan->scratch, .memory = scan->ctx, .book = book, .model = &own->model, .sheet = scan->sheet};
        TRY(rules_find_format(&winner, &job, &own->rules, (Address){scan->row.number, cell->column}));
    }
    if (!winner)
        return value_add_shown(out, scan->scratch, book, &scan->records->scope, cell, grammar);
    return value_add_shown_as(out, scan->scratch, book, &scan->records->scope, cell,
                              &own->formats[winner - own->rules.items], grammar);
}

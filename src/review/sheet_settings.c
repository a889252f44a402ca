#include "review/sheet_settings.h"

#include "xlsx/names.h"

typedef struct Listing {
    const Settings *settings;
    const Side *side;
    const char *name;
} Listing;

static const struct {
    const char *noun, *path, *attributes;
} sheet_settings[] = {
    {"protection", "x:sheetProtection", NULL},
    {"view", "x:sheetViews/x:sheetView", "showGridLines showRowColHeaders showZeros showFormulas rightToLeft"},
    {"tab colour", "x:sheetPr/x:tabColor", NULL},
    {"page", "x:pageSetup", "orientation paperSize scale fitToWidth fitToHeight"},
    {"page", "x:sheetPr/x:pageSetUpPr", "fitToPage"},
    {"printing", "x:printOptions", "gridLines headings horizontalCentered verticalCentered"},
};

static const char *respelled(const Listing *job, const char *formula) {
    return job->settings->respell ? job->settings->respell(job->settings->payload, formula) : formula;
}

static const char *place_of(const Listing *job, const char *ranges) {
    BUFFER(place, job->settings->ctx);
    sheet_name_add(&place, slice_of(job->name));
    buffer_format(&place, "!%s", respelled(job, text_or(ranges, "")));
    return buffer_keep(&place, job->settings->ctx);
}

static const char *ranges_of(const XmlNode *node) {
    return text_or(xml_get(node, "sqref"), xml_text(xml_child(node, "xm:sqref")));
}

static int add_rule(const Listing *job, const XmlNode *rule) {
    const Settings *settings = job->settings;
    BUFFER(text, settings->ctx);
    setting_describe(&text, settings, rule, NULL);
    if (xml_get(rule, "dxfId"))
        setting_describe(&text, settings,
                         workbook_style_at(job->side->sheet->book, "x:dxfs", xml_integer(rule, "dxfId", 0)), NULL);
    return setting_add_text(settings, "conditional format", place_of(job, ranges_of(rule->parent)),
                            buffer_keep(&text, settings->ctx));
}

static int add_sparkline(const Listing *job, const XmlNode *line) {
    const Settings *settings = job->settings;
    BUFFER(text, settings->ctx);
    setting_describe(&text, settings, line, NULL);
    setting_describe(&text, settings, line->parent->parent, "type markers high low first last negative");
    return setting_add_text(settings, "sparkline", place_of(job, ranges_of(line)), buffer_keep(&text, settings->ctx));
}

static int add_filter(const Listing *job, const XmlNode *filter) {
    Range range;
    if (!range_parse(&range, slice_of(text_or(xml_get(filter, "ref"), ""))))
        return 0;
    TRY(setting_add_text(job->settings, "filter", place_of(job, address_text(job->settings->ctx, range.first)), "on"));
    EACH_NAMED (column, filter, "x:filterColumn") {
        Address header = {range.first.row, range.first.column + (uint16_t)xml_integer(column, "colId", 0)};
        if (header.column <= LAST_COLUMN)
            TRY(setting_add(job->settings, "filter", place_of(job, address_text(job->settings->ctx, header)), column,
                            NULL));
    }
    return 0;
}

/* By the last row and the last column, which move with their cells. */
static int add_frozen(const Listing *job, const XmlNode *pane) {
    Context *ctx = job->settings->ctx;
    int64_t rows = xml_integer(pane, "ySplit", 0), columns = xml_integer(pane, "xSplit", 0);
    BUFFER(letters, ctx);
    if (!text_starts(xml_get(pane, "state"), "frozen"))
        return 0;
    if (rows > 0)
        TRY(setting_add_text(job->settings, "last frozen row", job->name,
                             respelled(job, text_format(ctx, "%" PRId64 ":%" PRId64, rows, rows))));
    if (columns <= 0 || columns > LAST_COLUMN)
        return 0;
    column_add(&letters, (uint32_t)columns);
    const char *column = buffer_text(&letters);
    return setting_add_text(job->settings, "last frozen column", job->name,
                            respelled(job, text_format(ctx, "%s:%s", column, column)));
}

/* Its look, whatever its cells hold. */
static uint64_t hash_chart(const XmlNode *node) {
    uint64_t hash = hash_bytes(slice_of(node->name), 0);
    if (!xml_child(node, NULL))
        return xml_is(node, "c:numFmt") && xml_boolean(node, "sourceLinked", false) ? 0 : xml_fingerprint(node);
    EACH_CHILD (child, node)
        if (!xml_is_any(child,
                        "c:numCache c:strCache c:multiLvlStrCache cx:lvl c:extLst c:printSettings c:axId c:crossAx"))
            hash += 31 * hash_chart(child);
    return hash;
}

static int add_chart(const Listing *job, Part *chart) {
    Context *ctx = job->settings->ctx;
    XmlNode *root;
    BUFFER(text, ctx);
    TRY(part_peek_xml(&root, ctx, chart));
    EACH_BELOW (node, root, NULL)
        if (xml_is_any(node, "c:f cx:f"))
            buffer_format(&text, "%s, ", respelled(job, xml_text(node)));
    buffer_format(&text, "look %08" PRIx32, (uint32_t)(root ? hash_chart(root) : 0));
    return setting_add_text(job->settings, "chart", job->name, buffer_keep(&text, ctx));
}

static int add_related(const Listing *job, const Relationship *link) {
    XmlNode *root;
    if (!link->part)
        return 0;
    if (text_equal(link->kind, "table")) {
        TRY(part_peek_xml(&root, job->settings->ctx, link->part));
        TRY(setting_add(job->settings, "table style", xml_get(root, "displayName"), xml_child(root, "x:tableStyleInfo"),
                        NULL));
        return add_filter(job, xml_child(root, "x:autoFilter"));
    }
    if (!text_equal(link->kind, "drawing"))
        return 0;
    TRY(part_load_relationships(link->part));
    EACH (inner, &link->part->relationships)
        if (text_in((*inner)->kind, "chart chartEx"))
            TRY(add_chart(job, (*inner)->part));
    return 0;
}

int sheet_list_settings(const Settings *settings, const Side *side, const char *name) {
    Listing job = {settings, side, name};
    for (size_t index = 0; index < COUNT(sheet_settings); index++)
        TRY(setting_add(settings, sheet_settings[index].noun, name, xml_at(side->frame, sheet_settings[index].path),
                        sheet_settings[index].attributes));
    TRY(add_frozen(&job, xml_at(side->frame, "x:sheetViews/x:sheetView/x:pane")));
    TRY(add_filter(&job, xml_child(side->frame, "x:autoFilter")));
    EACH_BELOW (node, side->frame, NULL) {
        if (xml_is_any(node, "x:cfRule x14:cfRule"))
            TRY(add_rule(&job, node));
        else if (xml_is_any(node, "x:dataValidation x14:dataValidation"))
            TRY(setting_add(settings, "validation", place_of(&job, ranges_of(node)), node, NULL));
        else if (xml_is(node, "x14:sparkline") && node->parent->parent)
            TRY(add_sparkline(&job, node));
    }
    EACH_NAME (node, side->sheet->book)
        if (name_scope(side->sheet->book, node) == side->sheet && text_starts(xml_get(node, "name"), "_xlnm.Print_"))
            TRY(setting_add_text(settings, text_ends(xml_get(node, "name"), "Area") ? "print area" : "print titles",
                                 name, respelled(&job, xml_text(node))));
    if (!side->sheet->part)
        return 0;
    TRY(part_load_relationships(side->sheet->part));
    EACH (link, &side->sheet->part->relationships)
        TRY(add_related(&job, *link));
    return 0;
}

int workbook_list_settings(const Settings *settings, const Workbook *book) {
    TRY(setting_add(settings, "calculation", NULL, xml_child(book->root, "x:calcPr"),
                    "calcMode iterate iterateCount iterateDelta fullPrecision"));
    TRY(setting_add(settings, "dates", NULL, xml_child(book->root, "x:workbookPr"), "date1904"));
    TRY(setting_add(settings, "protection", NULL, xml_child(book->root, "x:workbookProtection"), NULL));
    return settings_add_properties(settings, book->package);
}

void sheet_list_widths(double *out, const Side *side) {
    int64_t done = 0;
    EACH_NAMED (node, xml_child(side->frame, "x:cols"), "x:col") {
        int64_t last = MIN(xml_integer(node, "max", 0), LAST_COLUMN);
        bool is_set = xml_boolean(node, "customWidth", false) && !xml_boolean(node, "bestFit", false);
        for (int64_t column = MAX(xml_integer(node, "min", 1), done + 1); column <= last; done = column++)
            out[column] = is_set ? xml_number(node, "width", 0) : 0;
    }
}

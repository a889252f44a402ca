/* A sheet as a whole: its tab and view, protection and print set-up. */
#include "base/number.h"
#include "text/xstring.h"
#include "xlsx/formatting/formatting.h"
#include "xlsx/structure/places.h"
#include "xlsx/structure/sheets.h"

/* The child of x:sheetPr of this name, made if need be. */
static XmlNode *sheet_property(Sheet *sheet, const char *name) {
    Context *ctx = sheet->book->ctx;
    return xml_ensure(ctx, xml_ensure(ctx, sheet->grid->frame, "x:sheetPr"), name);
}

static XmlNode *sheet_view(Step *step) {
    XmlNode *list = xml_ensure(step->ctx, step->sheet->grid->frame, "x:sheetViews"),
            *view = xml_child(list, "x:sheetView");
    xml_ensure(step->ctx, xml_ensure(step->ctx, step->book->root, "x:bookViews"), "x:workbookView");
    return view ? view : xml_build(step->ctx, list, "<x:sheetView workbookViewId=\"0\"/>");
}

static int freeze(Step *step, const char *text) {
    Address at;
    TRY(address_argument(&at, step->ctx, text));
    XmlNode *view = sheet_view(step);
    xml_remove_children(view, "x:pane x:selection");
    xml_set(step->ctx, view, "topLeftCell", NULL);
    if (at.row == 1 && at.column == 1)
        return 0;
    XmlNode *pane =
        xml_prepend(view, xml_build(step->ctx, NULL, "<x:pane topLeftCell=\"%s\" activePane=\"%s\" state=\"frozen\"/>",
                                    address_text(step->ctx, at),
                                    at.row == 1      ? "topRight"
                                    : at.column == 1 ? "bottomLeft"
                                                     : "bottomRight"));
    if (at.column > 1)
        xml_set_integer(step->ctx, pane, "xSplit", at.column - 1);
    if (at.row > 1)
        xml_set_integer(step->ctx, pane, "ySplit", at.row - 1);
    return 0;
}

int xlsx_set_sheet(Step *step) {
    static const char *const flags[][2] = {
        {"gridlines", "showGridLines"}, {"headings", "showRowColHeaders"}, {"right_to_left", "rightToLeft"}};
    const char *state = json_string(step->op, "state", NULL), *tab = json_string(step->op, "tab_color", NULL);
    for (size_t index = 0; index < COUNT(flags); index++)
        if (json_get(step->op, flags[index][0]))
            flag_from(step, flags[index][0], sheet_view(step), flags[index][1]);
    if (json_get(step->op, "zoom"))
        xml_set_integer(step->ctx, sheet_view(step), "zoomScale", json_integer(step->op, "zoom", 0));
    TRY(json_get(step->op, "freeze") ? freeze(step, json_string(step->op, "freeze", "")) : 0);
    if (tab) {
        XmlNode *old = sheet_property(step->sheet, "x:tabColor"), *color = NULL;
        TRY(text_equal(tab, "none") ? 0 : look_color(&color, step->book, "x:tabColor", tab));
        xml_insert_before(old, color);
        xml_remove(old);
    }
    if (state)
        xml_set(step->ctx, step->sheet->node, "state", text_equal(state, "visible") ? NULL : state);
    TRY(json_boolean(step->op, "active", false) ? sheet_activate(step->sheet) : 0);
    json_set(step->change, "sheet", json_new_string(step->ctx, step->sheet->name));
    return workbook_keep_visible(step->book);
}

/* The 16-bit verifier of ECMA-376 part 4, which every Excel reads. */
static unsigned password_verifier(const char *password) {
    enum { KEY = 0xCE4B, LOW_BITS = 0x7FFF, TOP_BIT = 14 };
    unsigned hash = 0;
    for (size_t at = strlen(password) + 1; at-- > 0;)
        hash = ((hash >> TOP_BIT & 1) | (hash << 1 & LOW_BITS)) ^
               (at ? (uint8_t)password[at - 1] : (unsigned)strlen(password));
    return hash ^ KEY;
}

int xlsx_protect_sheet(Step *step) {
    static const char *const attributes[] = {"formatCells", "formatColumns", "formatRows", "insertColumns",
                                             "insertRows",  "deleteColumns", "deleteRows", "sort",
                                             "autoFilter",  "pivotTables"};
    Context *ctx = step->ctx;
    const char *password = json_string(step->op, "password", "");
    json_set(step->change, "sheet", json_new_string(ctx, step->sheet->name));
    xml_remove_children(step->sheet->grid->frame, "x:sheetProtection");
    if (json_boolean(step->op, "remove", false))
        return 0;
    for (const char *at = password; *at; at++)
        if (*at & 0x80 || step->book->package->strict)
            return INVALID(step, "Leave it out, or set it in Excel.",
                           "a password must be ASCII, and a Strict workbook cannot take one");
    XmlNode *node = xml_place(step->sheet->grid->frame,
                              xml_build(ctx, NULL, "<x:sheetProtection sheet=\"1\" objects=\"1\" scenarios=\"1\"/>"));
    xml_set(ctx, node, "password", *password ? text_format(ctx, "%04X", password_verifier(password)) : NULL);
    EACH_JSON (allowed, json_get(step->op, "allow"))
        xml_set(ctx, node,
                attributes[MAX(text_index(allowed->valuestring,
                                          "format_cells format_columns format_rows insert_columns "
                                          "insert_rows delete_columns delete_rows sort filter pivot_tables"),
                               0)],
                "0");
    return 0;
}

/* `keys` name ranges, which are joined. "" removes the name. */
static int set_print_name(Step *step, const char *name, const char *first_key, const char *second_key) {
    const char *keys[] = {first_key, second_key};
    BUFFER(text, step->ctx);
    if (!json_get(step->op, first_key) && !json_get(step->op, second_key))
        return 0;
    for (size_t index = 0; index < COUNT(keys); index++) {
        Range range;
        if (!*json_string(step->op, keys[index], ""))
            continue;
        TRY(step_range(&range, step, keys[index]));
        if (*second_key && (index ? range_width(range) < LAST_COLUMN : range_height(range) < LAST_ROW))
            return INVALID(step, "Write rows as 1:2, and columns as A:B.", "%s must be whole rows or columns",
                           keys[index]);
        buffer_format(&text, "%s%s", text.size ? "," : "",
                      xstring_stored(step->ctx, fixed_reference(step->ctx, step->sheet, range)));
    }
    workbook_set_name(step->book, step->sheet, name, text.size ? buffer_text(&text) : NULL);
    return 0;
}

/* Plain text is centred, and {page} and its kin become Excel's codes. */
static void set_header(Step *step, const char *key, const char *name) {
    static const char *const fields[][2] = {{"{page}", "&P"},  {"{pages}", "&N"}, {"{date}", "&D"},
                                            {"{sheet}", "&A"}, {"{file}", "&F"},  {"&", "&&"}};
    const char *text = json_string(step->op, key, NULL);
    BUFFER(coded, step->ctx);
    for (const char *at = text; at && *at;) {
        size_t index = *text == '&' ? COUNT(fields) : 0;
        while (index < COUNT(fields) && !text_starts(at, fields[index][0]))
            index++;
        buffer_add(&coded, at == text && *text != '&' ? "&C" : "");
        index < COUNT(fields) ? buffer_add(&coded, fields[index][1]) : buffer_put(&coded, *at);
        at += index < COUNT(fields) ? strlen(fields[index][0]) : 1;
    }
    if (text)
        xml_set_text(step->ctx,
                     xml_ensure(step->ctx, xml_ensure(step->ctx, step->sheet->grid->frame, "x:headerFooter"), name),
                     xstring_stored(step->ctx, buffer_text(&coded)));
}

static void set_page(Step *step) {
    static const int papers[] = {1, 5, 8, 9, 11, 3};
    static const char *const sides[] = {"left", "right", "top", "bottom", "header", "footer"};
    Context *ctx = step->ctx;
    const Json *op = step->op;
    XmlNode *frame = step->sheet->grid->frame, *setup = xml_ensure(ctx, frame, "x:pageSetup");
    bool fits = json_get(op, "fit_width") || json_get(op, "fit_height");
    if (json_get(op, "orientation"))
        xml_set(ctx, setup, "orientation", json_string(op, "orientation", ""));
    if (json_get(op, "paper"))
        xml_set_integer(ctx, setup, "paperSize",
                        papers[MAX(text_index(json_string(op, "paper", ""), "letter legal a3 a4 a5 tabloid"), 0)]);
    if (fits || json_get(op, "scale"))
        xml_set_integer(ctx, sheet_property(step->sheet, "x:pageSetUpPr"), "fitToPage", fits);
    if (fits) {
        xml_set_integer(ctx, setup, "fitToWidth", json_integer(op, "fit_width", 0));
        xml_set_integer(ctx, setup, "fitToHeight", json_integer(op, "fit_height", 0));
    } else if (json_get(op, "scale")) {
        xml_set_integer(ctx, setup, "scale", json_integer(op, "scale", 0));
    }
    for (size_t side = 0; json_get(op, "margins") && side < COUNT(sides); side++)
        xml_set(ctx, xml_ensure(ctx, frame, "x:pageMargins"), sides[side],
                number_text(ctx, json_number(op, "margins", 0) / (side < 4 ? 72 : 144)));
    if (json_get(op, "gridlines") || json_get(op, "center")) {
        flag_from(step, "gridlines", xml_ensure(ctx, frame, "x:printOptions"), "gridLines");
        flag_from(step, "center", xml_child(frame, "x:printOptions"), "horizontalCentered");
    }
}

int xlsx_set_print(Step *step) {
    Context *ctx = step->ctx;
    XmlNode *frame = step->sheet->grid->frame;
    const Json *breaks = json_get(step->op, "breaks_before");
    set_page(step);
    set_header(step, "header", "x:oddHeader");
    set_header(step, "footer", "x:oddFooter");
    if (breaks)
        xml_remove_children(frame, "x:rowBreaks");
    XmlNode *list = json_count(breaks)
                        ? xml_place(frame, xml_build(ctx, NULL, "<x:rowBreaks count=\"%zu\" manualBreakCount=\"%zu\"/>",
                                                     json_count(breaks), json_count(breaks)))
                        : NULL;
    EACH_JSON (row, breaks) {
        if (row->next && row->next->valuedouble <= row->valuedouble)
            return INVALID(step, "List them from the top down.", "breaks_before is not in order");
        xml_build(ctx, list, "<x:brk id=\"%d\" max=\"16383\" man=\"1\"/>", (int)row->valuedouble - 1);
    }
    json_set(step->change, "sheet", json_new_string(ctx, step->sheet->name));
    TRY(set_print_name(step, "_xlnm.Print_Area", "area", ""));
    return set_print_name(step, "_xlnm.Print_Titles", "repeat_columns", "repeat_rows");
}

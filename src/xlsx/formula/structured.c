/* Structured references: Sales[Amount], [@Amount], Sales[[#Totals],[Net]:[Gross]]. */
#include "xlsx/escapes.h"
#include "xlsx/tables.h"

static bool take_item(TableReference *out, Slice item) {
    bool *flags[] = {&out->all, &out->headers, &out->data, &out->totals, &out->this_row};
    static const char *const words[] = {"#All", "#Headers", "#Data", "#Totals", "#This Row"};
    for (size_t index = 0; index < COUNT(words); index++)
        if (slice_is_caseless(slice_trim(item), words[index]))
            return *flags[index] = true;
    if (out->last.size || slice_starts(item, "#"))
        return false;
    *(out->first.size ? &out->last : &out->first) = item;
    return true;
}

bool table_reference_parse(TableReference *out, Slice text) {
    const char *bracket = text.size ? memchr(text.data, '[', text.size) : NULL;
    *out = (TableReference){.table = bracket ? slice_between(text.data, bracket) : text};
    if (!bracket)
        return true;
    Slice rest = slice_between(bracket + 1, text.data + text.size - 1);
    out->this_row = slice_starts(rest, "@");
    rest = slice_from(rest, out->this_row);
    if (!slice_starts(slice_trim(rest), "["))
        return take_item(out, rest);
    while ((rest = slice_trim(rest)).size) {
        size_t end = 1;
        while (end < rest.size && rest.data[end] != ']')
            end += rest.data[end] == '\'' ? 2 : 1;
        if (rest.data[0] != '[' || end >= rest.size || !take_item(out, (Slice){rest.data + 1, end - 1}))
            return false;
        rest = slice_trim(slice_from(rest, end + 1));
        rest = slice_from(rest, slice_starts(rest, ",") || slice_starts(rest, ":"));
    }
    return true;
}

void table_reference_add(Buffer *out, const TableReference *reference) {
    const Slice items[] = {slice_of(reference->all ? "#All" : ""),
                           slice_of(reference->headers ? "#Headers" : ""),
                           slice_of(reference->data ? "#Data" : ""),
                           slice_of(reference->totals ? "#Totals" : ""),
                           slice_of(reference->this_row ? "#This Row" : ""),
                           reference->first,
                           reference->last};
    size_t count = 0, written = 0;
    for (size_t index = 0; index < COUNT(items); index++)
        count += items[index].size > 0;
    bool nested = count > 1 || slice_trim(reference->first).size != reference->first.size;
    buffer_format(out, "%.*s[", SLICE_ARGS(reference->table));
    for (size_t index = 0; index < COUNT(items); index++) {
        if (!items[index].size)
            continue;
        buffer_add(out, !written++ ? "" : index + 1 == COUNT(items) ? ":" : ",");
        buffer_format(out, nested ? "[%.*s]" : "%.*s", SLICE_ARGS(items[index]));
    }
    buffer_put(out, ']');
}

Slice column_name_unescape(Context *ctx, Slice escaped) {
    escaped = escapes_decode(ctx, escaped);
    if (!slice_contains(escaped, "'"))
        return escaped;
    BUFFER(name, ctx);
    for (size_t at = 0; at < escaped.size; at++) {
        at += escaped.data[at] == '\'' && at + 1 < escaped.size;
        buffer_put(&name, escaped.data[at]);
    }
    return slice_keep(ctx, buffer_slice(&name));
}

Slice column_name_escape(Context *ctx, Slice name) {
    BUFFER(escaped, ctx);
    for (size_t at = 0; at < name.size; at++) {
        if (strchr("[]#'@", name.data[at]))
            buffer_put(&escaped, '\'');
        buffer_put(&escaped, name.data[at]);
    }
    return slice_keep(ctx, buffer_slice(&escaped));
}

bool table_reference_range(Range *out, Context *scratch, const Table *table, const TableReference *reference,
                           uint32_t row) {
    Range whole = table->range;
    *out = reference->all ? whole : table_body(table);
    if (reference->this_row && row)
        out->first.row = out->last.row = row;
    if (reference->headers) {
        out->first.row = whole.first.row;
        out->last.row = reference->data ? out->last.row : whole.first.row;
    }
    if (reference->totals) {
        out->first.row = reference->data ? out->first.row : whole.last.row;
        out->last.row = whole.last.row;
    }
    if (reference->first.size) {
        uint32_t first = table_find_column(table, column_name_unescape(scratch, reference->first));
        uint32_t last =
            reference->last.size ? table_find_column(table, column_name_unescape(scratch, reference->last)) : first;
        out->first.column = MIN(first, last);
        out->last.column = MAX(first, last);
    }
    return out->first.column && (reference->data || ((!reference->totals || table_has_totals(table)) &&
                                                     (!reference->headers || table_has_header(table))));
}

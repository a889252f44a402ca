#include "query/merge.h"

#include "base/suggest.h"
#include "text/fill.h"
#include "xlsx/xlsx.h"

const Json *merge_find_header(const Json *rows) {
    const Json *header = NULL;
    size_t widest = 0, seen = 0;
    for (const Json *row = json_first(rows); row && seen++ < 20; row = row->next) {
        size_t filled = 0;
        EACH_JSON (cell, row)
            filled += *json_string(cell, "text", "") != 0;
        header = filled > widest + widest / 2 ? row : header;
        widest = header == row ? filled : widest;
    }
    return header;
}

int merge_apply_formats(Context *ctx, const Json *header, const Json *formats) {
    TextList names = {0};
    EACH_JSON (name, header)
        TRY(LIST_ADD(ctx, &names, json_string(name, "text", "")));
    EACH_JSON (format, formats) {
        size_t column = 0;
        while (column < names.count && !text_equal(names.items[column], format->string))
            column++;
        if (column == names.count)
            return FAIL(ctx, QUIRE_NOT_FOUND, suggest_hint(ctx, format->string, "columns", &names),
                        "formats has \"%s\", which is no column", text_brief(ctx, format->string, 80));
        if (!cJSON_IsString(format))
            return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Give a code such as \"#,##0.00\" or \"d mmmm yyyy\".",
                        "the format of \"%s\" is not text", names.items[column]);
        TRY(xlsx_format_column(ctx, header->next, column, format->valuestring));
    }
    return 0;
}

Json *merge_values(Context *ctx, const Json *header, const Json *row, bool is_typed) {
    Json *values = json_new_object(ctx);
    bool is_empty = true;
    for (const Json *name = json_first(header), *cell = json_first(row); name && cell;
         name = name->next, cell = cell->next) {
        is_empty &= !*json_string(cell, "text", "");
        if (*json_string(name, "text", ""))
            json_set(values, json_string(name, "text", ""), fill_value_of_cell(ctx, cell, is_typed));
    }
    return is_empty ? NULL : values;
}

int merge_path(const char **out, Context *ctx, const char *pattern, const Json *values, size_t number) {
    BUFFER(path, ctx);
    for (const char *start, *end; (start = strstr(pattern, "{{")) && (end = strstr(start, "}}")); pattern = end + 2) {
        const char *name = slice_copy(ctx, slice_trim(slice_between(start + 2, end)));
        const char *value = json_string(values, name, text_equal(name, "#") ? text_format(ctx, "%zu", number) : NULL);
        value = json_string(json_get(values, name), "text", value);
        TextList names = json_keys(ctx, values);
        if (!value)
            return FAIL(ctx, QUIRE_NOT_FOUND, suggest_hint(ctx, name, "columns", &names),
                        "path has {{%s}}, which is no column", name);
        buffer_append(&path, slice_between(pattern, start));
        for (const char *at = value; *at; at++)
            buffer_put(&path, strchr("/\\:*?\"<>|\n\r\t", *at) || (*at == '.' && at == value) ? '_' : *at);
    }
    buffer_add(&path, pattern);
    *out = buffer_keep(&path, ctx);
    return 0;
}

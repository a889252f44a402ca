#include "tools/tool.h"
#include "xlsx/what_if/watch.h"

int office_edit(ToolCall *call) {
    if (!json_first(json_get(call->arguments, "ops")) && !json_get(call->arguments, "ops_path") &&
        !json_peek(call->arguments, "new_password"))
        return FAIL(call->ctx, QUIRE_INVALID_ARGUMENT,
                    "Give ops, as in [{\"op\":\"replace_text\",\"find\":\"a\",\"with\":\"b\"}], or ops_path.",
                    "there are no operations");
    Change change;
    TRY(change_begin(&change, call));
    if (change.family != FAMILY_WORKBOOK)
        TRY(tool_refuse_arguments(call, "watch", change.format->name));
    TRY(change_apply(&change));
    if (change.family == FAMILY_WORKBOOK)
        TRY(xlsx_report_watched(&change.edit));
    return change_save(&change);
}

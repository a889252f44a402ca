#include "tools/tool.h"

int office_edit(ToolCall *call) {
    if (!json_first(json_get(call->arguments, "ops")) && !json_get(call->arguments, "ops_path"))
        return FAIL(call->ctx, QUIRE_INVALID_ARGUMENT,
                    "Give ops, as in [{\"op\":\"replace_text\",\"find\":\"a\",\"with\":\"b\"}], or ops_path.",
                    "there are no operations");
    Change change;
    TRY(change_begin(&change, call));
    TRY(change_apply(&change));
    return change_save(&change);
}

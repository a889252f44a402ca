#include "tools/tool.h"

int office_recalc(ToolCall *call) {
    Change change;
    TRY(change_begin(&change, call));
    if (!text_equal(change.format->name, "xlsx"))
        return FAIL(call->ctx, QUIRE_UNSUPPORTED_FORMAT, "Name a workbook.", "%s is a %s file, which has no formulas",
                    json_string(call->arguments, "path", ""), change.format->name);
    TRY(engine_recalculate(call->result, call->engine, change.edit.package, false));
    return change_save(&change);
}

#include "tools/cloud.h"

#include "tools/tool.h"

Cloud cloud_begin(Context *ctx, const quire_composition *composition) {
    return (Cloud){.ctx = ctx,
                   .workspace = &composition->workspace,
                   .options = &composition->options,
                   .settings = composition->settings,
                   .result = json_new_object(ctx)};
}

int cloud_tool(ToolCall *call) {
    Cloud cloud = cloud_begin(call->ctx, call->composition);
    cloud.tool = call->name;
    cloud.arguments = call->arguments;
    cloud.result = call->result;
    int status = connectors_call(&cloud);
    call->keeps_result = cloud.is_waiting;
    return status;
}

/* The activity log. Each call emits a start, a write for each file that it changes, and an end. An event is
 *
 *     {"format": 1, "event": "start", "time", "call", "tool", "arguments"}
 *     {"format": 1, "event": "write", "time", "call", "tool", "path", "change"}
 *     {"format": 1, "event": "end", "time", "call", "tool", "status", "ms", "message"}
 *
 * redacted, and goes to the host's on_event and to the adapters that the config's [log] turns on. */
#pragma once

#include "tools/tool.h"

typedef struct Activity {
    quire_composition *composition;
    const char *tool;
    char id[20];
    uint64_t started_ms;
    bool is_on;
} Activity;

void activity_start(Activity *activity, const ToolCall *call);
void activity_end(const Activity *activity, const ToolCall *call, int status);
/* One line for a terminal; "" for an event that is shown only when `verbose`. */
const char *activity_line(Context *ctx, const Json *event, bool verbose);
/* Text with its control characters made harmless to a terminal. */
const char *text_for_terminal(Context *ctx, const char *text);

/* The table of tools, and which of them are offered. */
#include "connectors/connectors.h"
#include "tools/tool.h"

const Tool tool_table[] = {
    {"office_parse", office_parse, .read_only = true, .saves = true},
    {"office_generate", office_generate, .destructive = true},
    {"office_edit", office_edit, .destructive = true},
    {"office_recalc", office_recalc, .destructive = true},
    {"office_render", office_render, .read_only = true, .saves = true},
    {"office_convert", office_convert, .destructive = true},
    {"office_check", office_check, .read_only = true},
    {"office_diff", office_diff, .read_only = true, .saves = true},
    {"office_query", office_query, .read_only = true, .saves = true},
    {"text_analyze", text_analyze, .read_only = true},
    {"work_exec", work_exec, .destructive = true},
    {"work_info", work_info, .read_only = true},
    {"work_history", work_history, .destructive = true},
    {"work_files", work_files, .destructive = true},
    {"cloud_files", cloud_tool, .destructive = true},
    {"cloud_mail", cloud_tool, .destructive = true},
    {"cloud_calendar", cloud_tool, .destructive = false},
    {"cloud_tasks", cloud_tool, .destructive = true},
    {0},
};

bool tool_is_offered(const quire_composition *composition, const char *name, bool read_only) {
    const Json *choice = json_get(composition->settings, "tools");
    for (const Tool *tool = tool_table; tool->name; tool++)
        if (tool->run == cloud_tool && text_equal(tool->name, name) &&
            !connectors_are_configured(composition->settings))
            return false;
    bool is_listed = !json_get(choice, "offered");
    EACH_JSON (offered, json_get(choice, "offered"))
        is_listed |= text_equal(offered->valuestring, name);
    return is_listed && (read_only || !json_boolean(choice, "read_only", false));
}

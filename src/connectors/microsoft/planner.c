/* Outlook's calendar, and To Do. */
#include "connectors/microsoft/microsoft.h"

#include <time.h>

/* Graph gives times in UTC, with seven decimals and no Z. */
static void copy_time(Cloud *cloud, Json *to, const char *key, const Json *time, bool is_date) {
    const char *text = field_text(time, "dateTime");
    if (text)
        json_add_string(cloud->ctx, to, key, text_format(cloud->ctx, is_date ? "%.10s" : "%.19sZ", text));
}

static int list_events(Cloud *cloud, const char *start, const char *end) {
    Json *events;
    const char *form = FORM(cloud->ctx, "startDateTime", start, "endDateTime", end, "$top", "100", "$orderby",
                            "start/dateTime", "$select", "id,subject,start,end,isAllDay,location,attendees");
    TRY(api_list(&events, cloud, (Request){.url = GRAPH(cloud, "/me/calendarView?%s", form)}, "value"));
    EACH_JSON (event, events) {
        Json *entry = fields_add_item(cloud, "events", event, "id title=subject location=location/displayName");
        copy_time(cloud, entry, "start", json_get(event, "start"), json_boolean(event, "isAllDay", false));
        copy_time(cloud, entry, "end", json_get(event, "end"), json_boolean(event, "isAllDay", false));
        fields_copy_each(cloud, entry, "attendees", json_get(event, "attendees"), "emailAddress/address");
    }
    return 0;
}

static void add_time(Cloud *cloud, Json *to, const char *key, const char *name) {
    Context *ctx = cloud->ctx;
    const char *text = argument(cloud, name);
    Json *time = text ? json_add_object(ctx, to, key) : NULL;
    if (!time)
        return;
    json_add_string(ctx, time, "dateTime", text_format(ctx, strchr(text, 'T') ? "%.19s" : "%sT00:00:00", text));
    json_add_string(ctx, time, "timeZone", text_ends(text, "Z") ? "UTC" : text_or(argument(cloud, "time_zone"), "UTC"));
}

static int create_event(Cloud *cloud) {
    Context *ctx = cloud->ctx;
    Json *event = json_new_object(ctx), *made;
    json_add_string(ctx, event, "subject", argument(cloud, "title"));
    graph_add_body(cloud, event);
    add_time(cloud, event, "start", "start");
    add_time(cloud, event, "end", "end");
    json_add_flag(ctx, event, "isAllDay", !strchr(argument(cloud, "start"), 'T'));
    if (argument(cloud, "location"))
        json_add_string(ctx, json_add_object(ctx, event, "location"), "displayName", argument(cloud, "location"));
    graph_add_people(cloud, event, "attendees", "attendees");
    TRY(api_json(&made, cloud, &(Request){"POST", GRAPH(cloud, "/me/events"), .json = event}));
    fields_copy(cloud, cloud->result, made, "id link=webLink");
    return 0;
}

static int list_lists(Cloud *cloud) {
    Json *lists;
    TRY(api_list(&lists, cloud, (Request){.url = GRAPH(cloud, "/me/todo/lists")}, "value"));
    EACH_JSON (list, lists)
        fields_add_item(cloud, "lists", list, "id title=displayName");
    return 0;
}

static int tasks_url(const char **out, Cloud *cloud, const char *rest) {
    const char *id = argument(cloud, "list");
    Json *lists = NULL;
    if (!id)
        TRY(api_list_all(&lists, cloud, (Request){.url = GRAPH(cloud, "/me/todo/lists")}, "value"));
    EACH_JSON (list, lists)
        if (text_equal(field_text(list, "wellknownListName"), "defaultList"))
            id = field_text(list, "id");
    *out = GRAPH(cloud, "/me/todo/lists/%s/tasks%s", url_encode(cloud->ctx, id), rest);
    return id ? 0 : FAIL(cloud->ctx, QUIRE_NOT_FOUND, "Name one from the action lists.", "there is no default list");
}

/* To Do gives a due date as the user's midnight, in UTC. That is from 10:00 on the day before, at UTC+14, to 11:00 on
 * the day, at UTC-11. Where both could be meant, this takes the zone with more people: Hawaii and New Zealand. */
static const char *due_date(Context *ctx, const Json *due) {
    enum { HOUR = 3600, LATEST_MIDNIGHT = 10 * HOUR, DAY = 24 * HOUR };
    const char *text = field_text(due, "dateTime");
    struct tm parts = {0};
    if (text && text_equal(json_string(due, "timeZone", "UTC"), "UTC") && strptime(text, "%Y-%m-%dT%H:%M", &parts))
        text = time_iso(ctx, timegm(&parts) + DAY - LATEST_MIDNIGHT - 1);
    return text ? text_format(ctx, "%.10s", text) : NULL;
}

static void copy_task(Cloud *cloud, Json *to, const Json *task) {
    fields_copy(cloud, to, task, "id title body=body/content");
    json_add_string(cloud->ctx, to, "due", due_date(cloud->ctx, json_get(task, "dueDateTime")));
    json_add_flag(cloud->ctx, to, "completed", text_equal(field_text(task, "status"), "completed"));
}

static int list_tasks(Cloud *cloud) {
    Request request = {0};
    Json *tasks;
    TRY(tasks_url(&request.url, cloud,
                  json_boolean(cloud->arguments, "completed", false) ? "" : "?$filter=status%20ne%20'completed'"));
    TRY(api_list(&tasks, cloud, request, "value"));
    EACH_JSON (task, tasks)
        copy_task(cloud, json_add_object(cloud->ctx, json_get(cloud->result, "tasks"), NULL), task);
    return 0;
}

static int write_task(Cloud *cloud, Request request, const char *rest) {
    Json *task;
    TRY(tasks_url(&request.url, cloud, rest));
    TRY(api_json(&task, cloud, &request));
    copy_task(cloud, cloud->result, task);
    return 0;
}

static int create_task(Cloud *cloud) {
    Json *task = json_new_object(cloud->ctx);
    json_add_string(cloud->ctx, task, "title", argument(cloud, "title"));
    graph_add_body(cloud, task);
    add_time(cloud, task, "dueDateTime", "due");
    return write_task(cloud, (Request){.method = "POST", .json = task}, "");
}

static int complete_task(Cloud *cloud) {
    Json *change = json_new_object(cloud->ctx);
    json_add_string(cloud->ctx, change, "status", "completed");
    return write_task(cloud, (Request){.method = "PATCH", .json = change, .is_repeatable = true},
                      text_format(cloud->ctx, "/%s", argument_encoded(cloud, "id")));
}

const Planner microsoft_planner = {list_events, create_event, list_lists, list_tasks, create_task, complete_task};

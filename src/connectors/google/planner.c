/* Google Calendar and Tasks. */
#include "connectors/google/google.h"

#define EVENTS(cloud, query) GOOGLE(cloud, GOOGLE_ORIGIN, "/calendar/v3/calendars/primary/events?%s", query)

static int list_events(Cloud *cloud, const char *start, const char *end) {
    Json *events;
    const char *form = FORM(cloud->ctx, "timeMin", start, "timeMax", end, "singleEvents", "true", "orderBy",
                            "startTime", "timeZone", "UTC");
    TRY(api_list(&events, cloud, (Request){.url = EVENTS(cloud, form)}, "items"));
    EACH_JSON (event, events) {
        Json *entry = fields_add_item(cloud, "events", event, "id title=summary location");
        fields_copy(cloud, entry, event,
                    field_text(event, "start/date") ? "start=start/date end=end/date"
                                                    : "start=start/dateTime end=end/dateTime");
        fields_copy_each(cloud, entry, "attendees", json_get(event, "attendees"), "email");
    }
    return 0;
}

static void add_time(Cloud *cloud, Json *event, const char *name) {
    Json *time = json_add_object(cloud->ctx, event, name);
    bool is_date = !strchr(argument(cloud, name), 'T');
    json_add_string(cloud->ctx, time, is_date ? "date" : "dateTime", argument(cloud, name));
    json_add_string(cloud->ctx, time, "timeZone", is_date ? NULL : argument(cloud, "time_zone"));
}

static int create_event(Cloud *cloud) {
    Context *ctx = cloud->ctx;
    Json *event = json_new_object(ctx), *made;
    json_add_string(ctx, event, "summary", argument(cloud, "title"));
    json_add_string(ctx, event, "description", argument(cloud, "body"));
    json_add_string(ctx, event, "location", argument(cloud, "location"));
    add_time(cloud, event, "start");
    add_time(cloud, event, "end");
    EACH_JSON (address, json_get(cloud->arguments, "attendees"))
        json_add_string(ctx, json_add_object(ctx, json_array_at(ctx, event, "attendees"), NULL), "email",
                        address->valuestring);
    TRY(api_json(&made, cloud, &(Request){"POST", EVENTS(cloud, "sendUpdates=all"), .json = event}));
    fields_copy(cloud, cloud->result, made, "id link=htmlLink");
    return 0;
}

static int list_lists(Cloud *cloud) {
    Json *lists;
    TRY(api_list(&lists, cloud,
                 (Request){.url = provider_url(cloud, TASKS_ORIGIN, "/tasks/v1/users/@me/lists?maxResults=100")},
                 "items"));
    EACH_JSON (list, lists)
        fields_add_item(cloud, "lists", list, "id title");
    return 0;
}

static const char *tasks_url(Cloud *cloud, const char *rest) {
    return GOOGLE(cloud, TASKS_ORIGIN, "/tasks/v1/lists/%s/tasks%s",
                  argument(cloud, "list") ? argument_encoded(cloud, "list") : "@default", rest);
}

static void copy_task(Cloud *cloud, Json *to, const Json *task) {
    const char *due = field_text(task, "due");
    fields_copy(cloud, to, task, "id title body=notes");
    json_add_string(cloud->ctx, to, "due", due ? text_format(cloud->ctx, "%.10s", due) : NULL);
    json_add_flag(cloud->ctx, to, "completed", text_equal(field_text(task, "status"), "completed"));
}

static int list_tasks(Cloud *cloud) {
    Json *tasks;
    const char *query = json_boolean(cloud->arguments, "completed", false)
                            ? "?maxResults=100&showAssigned=true&showCompleted=true&showHidden=true"
                            : "?maxResults=100&showAssigned=true&showCompleted=false";
    TRY(api_list(&tasks, cloud, (Request){.url = tasks_url(cloud, query)}, "items"));
    EACH_JSON (task, tasks)
        copy_task(cloud, json_add_object(cloud->ctx, json_get(cloud->result, "tasks"), NULL), task);
    return 0;
}

static int create_task(Cloud *cloud) {
    Context *ctx = cloud->ctx;
    Json *task = json_new_object(ctx), *made;
    json_add_string(ctx, task, "title", argument(cloud, "title"));
    json_add_string(ctx, task, "notes", argument(cloud, "body"));
    json_add_string(ctx, task, "due",
                    argument(cloud, "due") ? text_format(ctx, "%sT00:00:00Z", argument(cloud, "due")) : NULL);
    TRY(api_json(&made, cloud, &(Request){"POST", tasks_url(cloud, ""), .json = task}));
    copy_task(cloud, cloud->result, made);
    return 0;
}

static int complete_task(Cloud *cloud) {
    Json *change = json_new_object(cloud->ctx), *task;
    json_add_string(cloud->ctx, change, "status", "completed");
    const char *url = tasks_url(cloud, text_format(cloud->ctx, "/%s", argument_encoded(cloud, "id")));
    TRY(api_json(&task, cloud, &(Request){"PATCH", url, .json = change, .is_repeatable = true}));
    copy_task(cloud, cloud->result, task);
    return 0;
}

const Planner google_planner = {list_events, create_event, list_lists, list_tasks, create_task, complete_task};

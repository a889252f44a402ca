#include "connectors/actions.h"

#include "connectors/store.h"
#include "connectors/tokens.h"

static int share_file(Cloud *cloud) {
    return cloud->provider->drive->share(cloud);
}

static int search_mail(Cloud *cloud) {
    json_add_array(cloud->ctx, cloud->result, "messages");
    return cloud->provider->mailbox->search(cloud);
}

static int create_event(Cloud *cloud) {
    return cloud->provider->planner->create_event(cloud);
}

static int list_lists(Cloud *cloud) {
    json_add_array(cloud->ctx, cloud->result, "lists");
    return cloud->provider->planner->list_lists(cloud);
}

static int list_tasks(Cloud *cloud) {
    json_add_array(cloud->ctx, cloud->result, "tasks");
    return cloud->provider->planner->list_tasks(cloud);
}

static int create_task(Cloud *cloud) {
    return cloud->provider->planner->create_task(cloud);
}

static int complete_task(Cloud *cloud) {
    return cloud->provider->planner->complete_task(cloud);
}

static const Action actions[] = {
    {"cloud_files", "list", "", "folder limit offset", NULL, NULL, files_list},
    {"cloud_files", "search", "query", "limit offset", NULL, NULL, files_list},
    {"cloud_files", "download", "id", "path overwrite", NULL, NULL, files_download},
    {"cloud_files", "upload", "path", "folder name", "upload", NULL, files_upload},
    {"cloud_files", "replace", "id path", "", "replace", NULL, files_replace},
    {"cloud_files", "share", "id", "to link role message", "share", files_prepare_share, share_file},
    {"cloud_mail", "search", "", "query limit offset", NULL, NULL, search_mail},
    {"cloud_mail", "read", "id", "offset", NULL, NULL, mail_read},
    {"cloud_mail", "save_attachments", "id", "folder names overwrite", NULL, NULL, mail_save_attachments},
    {"cloud_mail", "draft", "subject", "to cc bcc body attachments", "draft", NULL, NULL},
    {"cloud_mail", "send", "to subject", "cc bcc body attachments", "send", NULL, NULL},
    {"cloud_calendar", "list", "", "start end limit offset", NULL, NULL, calendar_list},
    {"cloud_calendar", "create", "title start", "end time_zone location body attendees", "create_event",
     calendar_prepare_event, create_event},
    {"cloud_tasks", "lists", "", "limit offset", NULL, NULL, list_lists},
    {"cloud_tasks", "list", "", "list completed limit offset", NULL, NULL, list_tasks},
    {"cloud_tasks", "create", "title", "list body due", "create_task", tasks_prepare_task, create_task},
    {"cloud_tasks", "complete", "id", "list", "complete_task", NULL, complete_task},
};

int action_find(const Action **out, Cloud *cloud) {
    for (*out = actions; *out < actions + COUNT(actions); ++*out)
        if (text_equal((*out)->tool, cloud->tool) && text_equal((*out)->name, argument(cloud, "action")))
            return policy_check(cloud, *out);
    return FAIL(cloud->ctx, QUIRE_INVALID_ARGUMENT, "Use one that the tool's schema lists.", "there is no such action");
}

/* An id becomes a segment of a URL's path, where . and .. would lead elsewhere. */
static bool is_usable_id(const char *id) {
    for (Slice rest = slice_of(id), segment; slice_split(&segment, &rest, '/');)
        if (slice_is(segment, ".") || slice_is(segment, ".."))
            return false;
    return true;
}

static int check_arguments(Cloud *cloud, const Action *action) {
    Context *ctx = cloud->ctx;
    const char *taken =
        slice_copy(ctx, slice_trim(slice_of(text_format(ctx, "%s %s", action->required, action->optional))));
    for (Slice rest = slice_of(action->required), name; rest.size && slice_split(&name, &rest, ' ');) {
        const Json *value = json_get(cloud->arguments, slice_copy(ctx, name));
        if (!value || (!json_first(value) && text_is_empty(value->valuestring)))
            return FAIL(ctx, QUIRE_INVALID_ARGUMENT, text_format(ctx, "It takes: %s.", taken), "%.*s is required to %s",
                        SLICE_ARGS(name), action->name);
    }
    EACH_JSON (given, cloud->arguments) {
        if (!text_in(given->string, taken) && !text_in(given->string, "action provider repeat"))
            return FAIL(ctx, QUIRE_INVALID_ARGUMENT, text_format(ctx, "It takes: %s.", taken),
                        "%s does not apply to %s", given->string, action->name);
        if (text_in(given->string, action->run == mail_save_attachments ? "id" : "id folder list") &&
            !is_usable_id(given->valuestring))
            return FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Take it from a list or a search.", "%s is not an id",
                        given->string);
    }
    return 0;
}

const char *action_key(Cloud *cloud) {
    Context *ctx = cloud->ctx;
    BUFFER(text, ctx);
    TextList names = json_keys(ctx, cloud->arguments);
    LIST_SORT(&names, text_compare);
    buffer_format(&text, "%s %s %s", cloud->workspace->key, provider_origins(cloud), cloud->tool);
    EACH (name, &names)
        buffer_format(&text, " %s=%s", *name, json_print(ctx, json_get(cloud->arguments, *name)));
    buffer_add(&text, cloud->provider->name);
    return text_format(ctx, "%.16s", digest_of(buffer_slice(&text)).hex);
}

/* The mark is made first, so that it is there too if quire is killed. */
int action_write(Cloud *cloud, const Action *action, const Attachments *attachments, const char *key) {
    const char *mark = text_format(cloud->ctx, "unsettled/%s", key);
    Json *record = json_new_object(cloud->ctx);
    json_add_string(cloud->ctx, record, "time", clock_iso(cloud->ctx));
    TRY(store_write(cloud, mark, record));
    int status = action->run ? action->run(cloud)
                             : cloud->provider->mailbox->compose(cloud, attachments, text_equal(action->name, "send"));
    if (!cloud->is_unknown)
        store_remove(cloud, mark);
    return status;
}

static int run_action(Cloud *cloud) {
    Context *ctx = cloud->ctx;
    const Action *action;
    Attachments attachments = {0};
    Json *unsettled;
    bool repeats = json_boolean(cloud->arguments, "repeat", false);
    TRY(provider_choose(cloud, argument(cloud, "provider")));
    TRY(action_find(&action, cloud));
    TRY(check_arguments(cloud, action));
    json_remove(cloud->arguments, json_get(cloud->arguments, "repeat"));
    json_remove(cloud->arguments, json_get(cloud->arguments, "provider"));
    if (!action->permission)
        return action->run(cloud);
    if (action->prepare)
        TRY(action->prepare(cloud));
    TRY(mail_take_attachments(&attachments, cloud));
    const char *key = action_key(cloud);
    TRY(store_read(&unsettled, cloud, text_format(ctx, "unsettled/%s", key)));
    if (unsettled && !repeats)
        return api_fail_unknown(cloud, text_format(ctx, "the same was tried at %s, and was not tried again now",
                                                   json_string(unsettled, "time", "")));
    return policy_needs_approval(cloud, action) ? draft_submit(cloud, action, &attachments)
                                                : action_write(cloud, action, &attachments, key);
}

int connectors_call(Cloud *cloud) {
    return secrets_mask_outcome(cloud, run_action(cloud));
}

#include "connectors/provider.h"

#include "base/file.h"
#include "connectors/google/google.h"
#include "connectors/microsoft/microsoft.h"

#include <stdlib.h>

const Provider microsoft_provider = {
    "microsoft",       "M365_",          GRAPH_ORIGIN,       "https://login.microsoftonline.com",
    "@odata.nextLink", &microsoft_drive, &microsoft_mailbox, &microsoft_planner};
const Provider google_provider = {"google",
                                  "GOOGLE_",
                                  GOOGLE_ORIGIN " " GMAIL_ORIGIN " " TASKS_ORIGIN,
                                  "https://oauth2.googleapis.com",
                                  "nextPageToken",
                                  &google_drive,
                                  &google_mailbox,
                                  &google_planner};

bool connectors_are_configured(const Json *settings) {
    const Json *policy = json_get(settings, "connectors");
    return json_get(policy, microsoft_provider.name) || json_get(policy, google_provider.name);
}

int provider_choose(Cloud *cloud, const char *name) {
    Context *ctx = cloud->ctx;
    const Provider *all[] = {&microsoft_provider, &google_provider};
    size_t count = 0;
    cloud->policy = json_get(cloud->settings, "connectors");
    for (size_t index = 0; index < COUNT(all); index++) {
        if (!json_get(cloud->policy, all[index]->name) || (name && !text_equal(name, all[index]->name)))
            continue;
        cloud->provider = all[index];
        cloud->account = json_get(cloud->policy, all[index]->name);
        count++;
    }
    if (count != 1)
        return count ? FAIL(ctx, QUIRE_INVALID_ARGUMENT, "Name microsoft or google.",
                            "provider is required, since both are configured")
                     : FAIL(ctx, QUIRE_INVALID_ARGUMENT,
                            "The config needs a [connectors.microsoft] or [connectors.google] table.",
                            "the provider %s is not configured", text_brief(ctx, text_or(name, "to use"), 40));
    EACH_JSON (setting, cloud->account)
        if (text_ends(setting->string, "_origin") &&
            !text_equal(url_origin(ctx, setting->valuestring), setting->valuestring))
            return FAIL(
                ctx, QUIRE_INVALID_ARGUMENT,
                "Write https://host or https://host:port in lower case, with no path. Plain http is for loopback only.",
                "connectors.%s.%s is not an origin that tokens may go to", cloud->provider->name, setting->string);
    return 0;
}

bool provider_is_microsoft(const Cloud *cloud) {
    return cloud->provider == &microsoft_provider;
}

const char *provider_setting(const Cloud *cloud, const char *name) {
    char *variable = (char *)text_format(cloud->ctx, "%s%s", cloud->provider->variable_prefix, name);
    for (char *at = variable; *at; at++)
        *at = to_upper(*at);
    const char *value = json_string(cloud->account, name, getenv(variable));
    return text_is_empty(value) ? NULL : value;
}

const char *provider_url(const Cloud *cloud, const char *usual_origin, const char *path) {
    return text_format(cloud->ctx, "%s%s", json_string(cloud->account, "api_origin", usual_origin), path);
}

const char *provider_origins(const Cloud *cloud) {
    return text_format(cloud->ctx, "%s %s", provider_url(cloud, cloud->provider->api_origins, ""),
                       json_string(cloud->account, "login_origin", cloud->provider->login_origin));
}

const char *argument(const Cloud *cloud, const char *name) {
    return json_string(cloud->arguments, name, NULL);
}

const char *argument_encoded(const Cloud *cloud, const char *name) {
    return url_encode(cloud->ctx, argument(cloud, name));
}

bool attachment_is_wanted(const Cloud *cloud, const char *name) {
    bool is_wanted = !json_first(json_get(cloud->arguments, "names"));
    EACH_JSON (wanted, json_get(cloud->arguments, "names"))
        is_wanted |= text_equal(wanted->valuestring, name);
    return is_wanted;
}

const char *media_type_of(Context *ctx, const char *name) {
    static const char *const types[][2] = {
        {"xlsx", "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"},
        {"docx", "application/vnd.openxmlformats-officedocument.wordprocessingml.document"},
        {"pptx", "application/vnd.openxmlformats-officedocument.presentationml.presentation"},
        {"pdf", "application/pdf"},
        {"png", "image/png"},
        {"jpg jpeg", "image/jpeg"},
        {"csv", "text/csv"},
        {"txt md", "text/plain"},
    };
    for (size_t index = 0; index < COUNT(types); index++)
        if (text_in(path_extension(ctx, name), types[index][0]))
            return types[index][1];
    return "application/octet-stream";
}

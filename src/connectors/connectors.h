/* Microsoft 365 and Google Workspace, reached from the host. What they keep is in STATE/connectors/, in JSON files that
 * each have a "format":
 *
 *     tokens/NAME      a sign-in
 *     drafts/ID        what waits for approval, with copies of its attachments in attachments/ID/
 *     versions/HASH    the version that a file had when it was downloaded
 *     unsettled/HASH   a write that was started, and whose outcome is not known */
#pragma once

#include "base/json.h"
#include "workspace/workspace.h"

typedef struct Provider Provider;

/* One call's dealings with a provider. The caller sets the first group of members, and zeroes the rest. */
typedef struct Cloud {
    Context *ctx;
    const Workspace *workspace;
    const quire_options *options;
    const Json *settings; /* All of them. */
    const char *tool;
    Json *arguments, *result;

    bool is_waiting; /* The call was refused, and its result holds the draft. */
    bool is_unknown; /* A write may or may not have happened. */
    const Provider *provider;
    const Json *policy, *account; /* [connectors], and the provider's table in it. */
    const char *token;
    const char *keys_header; /* Drive's resource keys, which go wherever the token does. */
    TextList secrets;
    struct Curl *curl;
} Cloud;

bool connectors_are_configured(const Json *settings);
/* Runs the action that the tool and its arguments name. No token is left in the result or the error. */
int connectors_call(Cloud *cloud);

/* Signs the user in and stores the tokens. `tell` shows the user what to do. `provider` may be NULL if there is one. */
int connectors_login(Cloud *cloud, const char *provider, bool by_device_code,
                     void (*tell)(Context *ctx, const char *text));
int connectors_logout(Cloud *cloud, const char *provider);

/* The ids of the drafts that wait. */
TextList drafts_list(Cloud *cloud);
/* {id, created, workspace, provider, origins, tool, arguments} */
int draft_read(Json **out, Cloud *cloud, const char *id);
/* Carries a draft out, at most once, under the policy as it is now. */
int draft_approve(Cloud *cloud, const char *id);
int draft_reject(Cloud *cloud, const char *id);

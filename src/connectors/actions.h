/* The tools' actions, as far as they are the same for every provider, and the policy over them. */
#pragma once

#include "connectors/provider.h"

typedef struct Action {
    const char *tool, *name;
    const char *required, *optional; /* Arguments, separated by spaces. */
    const char *permission;          /* Its name in connectors.allow; NULL for reading. */
    /* Checks and completes the arguments, so that a draft shows all that will happen. May be NULL. */
    int (*prepare)(Cloud *cloud);
    int (*run)(Cloud *cloud); /* NULL for a message, which its mailbox composes. */
} Action;

/* Finds the action of cloud->tool and cloud->arguments, and checks them and the policy. */
int action_find(const Action **out, Cloud *cloud);
/* Names what an action does, the same whenever it is asked for again. */
const char *action_key(Cloud *cloud);
/* Runs a write. If its outcome is unknown, that is remembered under `key`. */
int action_write(Cloud *cloud, const Action *action, const Attachments *attachments, const char *key);

/* Whether any of these space-separated kinds of write is allowed. */
bool policy_allows(const Cloud *cloud, const char *permissions);
/* Checks the permission, the recipients and the kind of link. */
int policy_check(Cloud *cloud, const Action *action);
bool policy_needs_approval(const Cloud *cloud, const Action *action);

/* Asks the host. Without its approval, keeps a draft and fails. */
int draft_submit(Cloud *cloud, const Action *action, const Attachments *attachments);

int files_list(Cloud *cloud);
int files_download(Cloud *cloud);
int files_upload(Cloud *cloud);
int files_replace(Cloud *cloud);
int files_prepare_share(Cloud *cloud);
/* A name from a service as one plain file name. */
const char *files_safe_name(Context *ctx, const char *name);

int mail_read(Cloud *cloud);
int mail_save_attachments(Cloud *cloud);
/* Copies the files that `attachments` names, and puts {name, bytes, sha256} in place of each path. */
int mail_take_attachments(Attachments *out, Cloud *cloud);

int calendar_list(Cloud *cloud);
int calendar_prepare_event(Cloud *cloud);
int tasks_prepare_task(Cloud *cloud);

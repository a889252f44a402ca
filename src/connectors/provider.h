/* What differs between the services. Each function takes its arguments, checked already, from cloud->arguments, and
 * adds to cloud->result. */
#pragma once

#include "connectors/api.h"

typedef struct RemoteFile {
    const char *id, *name, *link;
    const char *version;   /* Differs whenever the content does. */
    const char *content;   /* The URL of its bytes; NULL for a folder, or what has none. */
    const char *extension; /* Set if it is one of Google's own formats, which is exported as this. */
    const char *reference; /* The id with all that another call needs to reach it. */
    bool is_trashed;
    bool is_personal; /* In a personal OneDrive. */
} RemoteFile;

typedef struct Attachment {
    const char *name;
    int file;
} Attachment;

typedef LIST(Attachment) Attachments;

typedef struct Mailbox {
    int (*search)(Cloud *cloud);
    /* Gives the body as text, and adds the rest to the result. */
    int (*read)(const char **body, Cloud *cloud);
    /* Fetches those that attachment_is_wanted into temporary files. */
    int (*fetch_attachments)(Attachments *out, Cloud *cloud);
    int (*compose)(Cloud *cloud, const Attachments *attachments, bool send);
} Mailbox;

typedef struct Drive {
    /* A folder, or with a `query` a search. */
    int (*list)(Cloud *cloud);
    int (*describe)(RemoteFile *out, Cloud *cloud, const char *id);
    int (*create)(RemoteFile *out, Cloud *cloud, const char *name, int file);
    int (*replace)(RemoteFile *out, Cloud *cloud, const RemoteFile *old, int file);
    int (*share)(Cloud *cloud);
} Drive;

/* A time among the arguments is a date, a time in UTC with its Z, or a time in the call's time_zone. */
typedef struct Planner {
    int (*list_events)(Cloud *cloud, const char *start, const char *end);
    int (*create_event)(Cloud *cloud);
    int (*list_lists)(Cloud *cloud);
    int (*list_tasks)(Cloud *cloud);
    int (*create_task)(Cloud *cloud);
    int (*complete_task)(Cloud *cloud);
} Planner;

struct Provider {
    const char *name, *variable_prefix;
    const char *api_origins; /* Separated by spaces. */
    const char *login_origin, *next_page;
    const Drive *drive;
    const Mailbox *mailbox;
    const Planner *planner;
};

extern const Provider microsoft_provider, google_provider;

/* NULL chooses the only one that is configured. */
int provider_choose(Cloud *cloud, const char *name);
bool provider_is_microsoft(const Cloud *cloud);
/* From the provider's table, else from a variable such as M365_CLIENT_ID for "client_id". NULL if there is neither. */
const char *provider_setting(const Cloud *cloud, const char *name);
/* The configured origin in place of the usual one, then the path. */
const char *provider_url(const Cloud *cloud, const char *usual_origin, const char *path);
/* Where tokens go. A sign-in or a draft holds only for the same. */
const char *provider_origins(const Cloud *cloud);

/* A text argument; NULL if it is absent. */
const char *argument(const Cloud *cloud, const char *name);
/* The same, percent-encoded. */
const char *argument_encoded(const Cloud *cloud, const char *name);
/* Drive still serves what is in its trash, and deletes it after 30 days. */
int files_refuse_trashed(Cloud *cloud, const RemoteFile *remote);
bool attachment_is_wanted(const Cloud *cloud, const char *name);
const char *media_type_of(Context *ctx, const char *name);

/* Requests to a provider's API: tokens, redirects, throttling, retries, paging and errors. */
#pragma once

#include "connectors/http.h"

enum { MOST_ATTEMPTS = 5 };

/* Succeeds only with a 2xx. The token goes along only to the provider's own origins. */
int api_request(Reply *out, Cloud *cloud, const Request *request);
/* The same for a reply that must be a JSON object. */
int api_json(Json **out, Cloud *cloud, const Request *request);
/* Follows the pages, and gives the items of `key` that the call's offset and limit choose. Sets next_offset. */
int api_list(Json **out, Cloud *cloud, Request request, const char *key);
/* Every item, whatever the call's offset and limit. */
int api_list_all(Json **out, Cloud *cloud, Request request, const char *key);
/* Streams into an empty file, and resumes if the connection drops. `was_resumed` may be NULL. */
int api_download(bool *was_resumed, Cloud *cloud, Request request, int file);

typedef enum UploadKind { UPLOAD_ONEDRIVE, UPLOAD_OUTLOOK, UPLOAD_GOOGLE } UploadKind;

typedef struct UploadPlan {
    UploadKind kind;
    Request opening;
    const struct RemoteFile *replaced; /* If set, it is a conflict when this changes before the last piece goes. */
    /* If it has a URL, the session stores nothing until this request, whose JSON is given the session's URL. */
    Request commit;
} UploadPlan;

/* Opens an upload session, and sends the file in pieces. Gives the last reply's JSON, or NULL. */
int api_upload(Json **out, Cloud *cloud, UploadPlan plan, int file);

/* Whether what failed may pass, and attempts are left. The first is 0. */
bool api_may_retry(const Reply *reply, unsigned attempt);
/* Waits as long as the reply asks, or else longer with each attempt. */
int api_back_off(Cloud *cloud, const Reply *reply, unsigned attempt);
int api_pause(Context *ctx, double seconds);
/* These record an error. */
int api_fail(Cloud *cloud, const Reply *reply);
int api_fail_unknown(Cloud *cloud, const char *reason);
int api_fail_malformed(Cloud *cloud);

/* Follows a path such as "from/emailAddress/address". */
Json *field_at(const Json *value, const char *path);
/* NULL unless it is a string that is not empty. */
const char *field_text(const Json *value, const char *path);
/* Copies what is there of the fields in a list such as "id modified=lastModifiedDateTime". Texts are cut short. */
void fields_copy(Cloud *cloud, Json *to, const Json *from, const char *fields);
/* Adds a new object with those fields to the result's list under `key`. */
Json *fields_add_item(Cloud *cloud, const char *key, const Json *from, const char *fields);
/* Adds a list of what each item has at `path`, unless there is none. */
void fields_copy_each(Cloud *cloud, Json *to, const char *key, const Json *items, const char *path);

/* Google Workspace. */
#pragma once

#include "connectors/provider.h"

#define GOOGLE_ORIGIN "https://www.googleapis.com"
#define GMAIL_ORIGIN "https://gmail.googleapis.com"
#define TASKS_ORIGIN "https://tasks.googleapis.com"
/* The URL of a path, from a format and its arguments. */
#define GOOGLE(cloud, origin, ...) provider_url(cloud, origin, text_format((cloud)->ctx, __VA_ARGS__))

extern const Drive google_drive;
extern const Mailbox google_mailbox;
extern const Planner google_planner;

/* The message that the arguments describe, as RFC 5322 and MIME have it. */
int mime_write(Buffer *out, Cloud *cloud, const Attachments *attachments);
/* Adds as UTF-8 the bytes of a body, in the charset that its Content-Type names. */
int charset_decode(Buffer *out, Context *ctx, Slice bytes, const char *content_type);
/* Adds the text of a page that is in UTF-8. */
int html_text(Buffer *out, Context *ctx, Slice html);

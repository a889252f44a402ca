/* Microsoft Graph. */
#pragma once

#include "connectors/provider.h"

#define GRAPH_ORIGIN "https://graph.microsoft.com"
/* The URL of a path below the API's version, from a format and its arguments. */
#define GRAPH(cloud, ...) provider_url(cloud, GRAPH_ORIGIN, text_format((cloud)->ctx, "/v1.0" __VA_ARGS__))

extern const Drive microsoft_drive;
extern const Mailbox microsoft_mailbox;
extern const Planner microsoft_planner;

/* Adds the addresses in an argument as a list of recipients. */
void graph_add_people(Cloud *cloud, Json *to, const char *key, const char *name);
/* Adds the argument `body`, as plain text. */
void graph_add_body(Cloud *cloud, Json *to);

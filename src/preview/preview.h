/* The live preview: a page, and the answers to what it asks. `quire watch` and the MCP server each carry both. */
#pragma once

#include "base/json.h"

typedef struct Preview Preview;

/* What a person named to be watched. Nothing else is then shown. */
typedef struct Watched {
    const char *path; /* Resolved. */
    bool is_folder;
} Watched;

/* It lives as long as the context. With no `watched` it is a chat's: it shows any file of the workspace, and writes
 * none. */
int preview_new(Preview **out, Context *ctx, quire_composition *composition, const Watched *watched);
/* Answers {ask, ...}, or gives {error: {code, message, hint}}. page/types.js describes each. Any thread may call it. */
Json *preview_ask(Context *ctx, Preview *preview, const Json *question, const quire_call_options *options);
/* The page as one file. `nonce` marks its script and its style, or is NULL. */
const char *preview_page(Context *ctx, const char *nonce);

/* Serves it on loopback until `stop`, a descriptor, becomes readable. `announce` is told the address. */
int preview_serve(Context *ctx, Preview *preview, const char *port, int stop,
                  void (*announce)(void *payload, const char *address), void *payload);

/* The rules of the config's [sandbox] that its schema cannot state. Each error's message starts with the key. */
#pragma once

#include "base/json.h"
#include "workspace/workspace.h"

/* `backend` is the one that will run: quire's own by its name, or NULL for one that a host injects. */
int sandbox_config_check(Context *ctx, const Json *settings, const char *backend);
/* Refuses a mount or a seed that would show quire's state or config to a sandbox, or let one change what is run. Keeps
 * the tools away from each Dockerfile. */
int sandbox_config_protect(Context *ctx, const Json *settings, Workspace *workspace);

quire_resources sandbox_resources(const Limits *limits);

/* Of one [sandbox.sandboxes.NAME]. */
bool sandbox_has_shared(const Json *options);
/* The source of a mount that is writable, or NULL. */
const char *sandbox_writable_mount(const Json *options);

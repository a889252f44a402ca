/* The host's settings: the config file as JSON. base/settings.json is their schema. */
#pragma once

#include "base/json.h"

/* NULL text gives an empty object. */
int settings_parse(Json **out, Context *ctx, const char *text);
/* Makes each relative path start from `folder`, and each that starts with ~/ from the home folder. */
void settings_anchor(Context *ctx, Json *settings, const char *folder);
/* The defaults, fitted to the sandbox's pool, with the settings' [limits] over them. */
Limits settings_limits(const Json *settings);
/* Whether an environment variable's name is one that connectors' tokens use. */
bool is_token_name(const char *name);

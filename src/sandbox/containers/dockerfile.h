/* What a Dockerfile builds on. */
#pragma once

#include "base/json.h"

/* The images that its FROM, COPY --from and RUN --mount name, with `arguments` and its own defaults filled in. */
int dockerfile_bases(TextList *out, Context *ctx, const char *path, const Json *arguments);

/* The tools of the built-in connectors, which share one handler. */
#pragma once

#include "connectors/connectors.h"

/* For a call or a command that deals with a provider. */
Cloud cloud_begin(Context *ctx, const quire_composition *composition);

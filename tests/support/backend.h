/* The backend under test: bubblewrap, or the one that QUIRE_TEST_SANDBOX describes. */
#pragma once

#include "support/test.h"

#include <sys/types.h>

#define CONTAINERS "docker podman kubernetes"

int backend_begin(void **state);
/* A member of its [sandbox]; or NULL. */
const char *backend_setting(const char *key);
/* Whether it is one of these, which spaces separate. */
bool backend_is(const char *names);
/* Makes it and the composition again, with these settings over its own. */
void use_settings(const char *settings);
/* The same on one of these backends. On any other, asserts that the settings are refused, and gives false. */
bool use_settings_on(const char *names, const char *settings);

/* What its engine or cluster says of the containers of the quire with that process id. */
size_t running_containers(pid_t owner);
void await_containers(pid_t owner, size_t count);
/* Those of this process. */
void remove_containers(void);
const char *volume_names(void);

/* Where tokens come from, and what keeps them out of every text that leaves a call. */
#pragma once

#include "connectors/http.h"

/* Sets cloud->token, from the host's callback, the environment or the store. One that is set already was rejected. */
int token_obtain(Cloud *cloud);
/* An endpoint at the provider's login origin. */
const char *token_url(const Cloud *cloud, const char *endpoint);
/* Posts a form, with the client's id and secret added, to "token" or "devicecode". */
int token_post(Reply *out, Cloud *cloud, const char *endpoint, const char *form);
/* Records the failure that such a reply tells of. */
int token_fail(Cloud *cloud, const Reply *reply);
/* Stores the tokens of a new sign-in. */
int token_save_login(Cloud *cloud, const Reply *reply);

/* Remembers a secret, which may be NULL, and returns it. */
const char *secrets_add(Cloud *cloud, const char *secret);
const char *secrets_mask(const Cloud *cloud, const char *text);
/* Masks the result and the error, and returns `status`. */
int secrets_mask_outcome(Cloud *cloud, int status);

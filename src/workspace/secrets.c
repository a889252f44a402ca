#include "workspace/secrets.h"

#include "base/file.h"
#include "workspace/listing.h"

#include <fnmatch.h>
#include <limits.h>
#include <stdio.h>

// clang-format off
static const char *const secret_names[] = {
    ".env", ".env.*", "*.env", ".envrc", ".dev.vars",
    ".ssh", ".gnupg", ".aws", ".azure", ".kube", ".docker", ".password-store",
    ".netrc", "_netrc", ".npmrc", ".pypirc", ".pgpass", ".my.cnf", ".git-credentials", ".htpasswd", ".vault-token",
    ".s3cfg", "id_rsa", "id_dsa", "id_ecdsa", "id_ecdsa_sk", "id_ed25519", "id_ed25519_sk", "kubeconfig",
    "*.p12", "*.pfx", "*.jks", "*.keystore", "*.ppk", "*.kdbx", "*.tfstate", "*.tfstate.backup", "*.tfvars",
    "credentials.json", "application_default_credentials.json", "client_secret*.json", "service?account*.json",
    "secrets.json", "secrets.toml", "secrets.yaml", "secrets.yml", "master.key"};
static const char *const harmless_names[] = {"*.example", "*.sample", "*.template", "*.dist"};
/* A key under one of these is told by its first bytes, since certificates and Keynote's decks have them too. */
static const char *const doubtful_names[] = {"*.pem", "*.key", "*.p8", "*.asc", "id_*", "*_key", "*_rsa", "*_ed25519"};
// clang-format on

static bool is_among(const char *name, const char *const *patterns, size_t count) {
    char first = to_lower(*name), last = to_lower(name[strlen(name) - (*name != 0)]);
    for (size_t index = 0; index < count; index++) {
        /* Every name of a workspace comes here, and its ends rule out most patterns. */
        char opening = *patterns[index], closing = patterns[index][strlen(patterns[index]) - 1];
        if ((opening == '*' || opening == first) && (closing == '*' || closing == last) &&
            !fnmatch(patterns[index], name, FNM_CASEFOLD))
            return true;
    }
    return false;
}

static bool holds_private_key(const Workspace *workspace, const char *path) {
    char start[16384];
    AUTO_CLOSE int file = file_open_below(workspace->folder, path, O_RDONLY | O_NONBLOCK);
    Slice text = {start, (size_t)MAX(pread(file, start, sizeof start, 0), 0)};
    return slice_contains(text, "PRIVATE KEY-----") || slice_contains(text, "PRIVATE KEY BLOCK-----");
}

/* The glob leads to the path, and one of its own names, other than stars alone, fits the secret one. */
static bool is_named(const char *path, const char *name, const TextList *globs) {
    for (size_t index = 0; globs && index < globs->count; index++) {
        char pattern[NAME_MAX + 1];
        for (Slice rest = slice_of(globs->items[index]), piece; slice_split(&piece, &rest, '/');) {
            snprintf(pattern, sizeof pattern, "%.*s", SLICE_ARGS(piece));
            if (pattern[strspn(pattern, "*?.")] && glob_matches(pattern, name, false) &&
                glob_matches(globs->items[index], path, false))
                return true;
        }
    }
    return false;
}

bool workspace_withholds(const Workspace *workspace, const char *path, const TextList *globs) {
    char name[NAME_MAX + 1];
    for (Slice rest = slice_of(path), piece; slice_split(&piece, &rest, '/');) {
        snprintf(name, sizeof name, "%.*s", SLICE_ARGS(piece));
        bool is_secret =
            is_among(name, secret_names, COUNT(secret_names)) && !is_among(name, harmless_names, COUNT(harmless_names));
        if (!is_secret && !rest.size && is_among(name, doubtful_names, COUNT(doubtful_names)))
            is_secret = holds_private_key(workspace, path);
        if (is_secret)
            return !is_named(path, name, globs);
    }
    return false;
}

/* Paths as text, and the user's own folders. */
#include "base/file.h"

#include <pwd.h>
#include <stdlib.h>

const char *path_folder(Context *ctx, const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slice_copy(ctx, slice_between(path, slash)) : "";
}

static const char *extension_dot(const char *path) {
    const char *name = text_after_last(path, '/'), *dot = strrchr(name, '.');
    return dot ? dot : name + strlen(name);
}

const char *path_extension(Context *ctx, const char *path) {
    const char *dot = extension_dot(path);
    return *dot ? text_lower(ctx, dot + 1) : "";
}

const char *path_with_extension(Context *ctx, const char *path, const char *extension) {
    return text_format(ctx, "%.*s.%s", (int)(extension_dot(path) - path), path, extension);
}

bool path_is_within(const char *path, const char *folder) {
    size_t size = strlen(folder);
    return !strncmp(path, folder, size) && (!size || folder[size - 1] == '/' || !path[size] || path[size] == '/');
}

const char *path_of_home(Context *ctx) {
    struct passwd entry, *found = NULL;
    char strings[4096];
    const char *home = getenv("HOME");
    if (!text_is_empty(home))
        return home;
    return !getpwuid_r(geteuid(), &entry, strings, sizeof strings, &found) && found ? text_copy(ctx, found->pw_dir)
                                                                                    : "/nonexistent";
}

const char *path_of_user_folder(Context *ctx, const char *variable, const char *below_home) {
    const char *base = getenv(variable);
    return base && *base == '/' ? text_format(ctx, "%s/quire", base)
                                : text_format(ctx, "%s/%s/quire", path_of_home(ctx), below_home);
}

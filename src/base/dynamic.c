#include "base/dynamic.h"

#include "base/text.h"

#include <dlfcn.h>

int library_load(void *functions, Context *ctx, const char *const *files, const char *package,
                 const char *const *names) {
    void *library = NULL;
    for (const char *const *file = files; *file && !library; file++)
        library = dlopen(*file, RTLD_LAZY | RTLD_LOCAL);
    for (size_t index = 0; names[index]; index++) {
        void *symbol = library ? dlsym(library, names[index]) : NULL;
        if (!symbol)
            return FAIL(ctx, QUIRE_IO, text_format(ctx, "Install the package %s.", package),
                        "the library %s is missing or too old", files[0]);
        memcpy((char *)functions + index * sizeof symbol, &symbol, sizeof symbol);
    }
    return 0;
}

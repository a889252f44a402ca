/* Converting all the files of a folder or a glob, with a manifest by which a later call goes on. */
#pragma once

#include "opc/sniff.h"
#include "workspace/file_call.h"

typedef struct Conversion {
    const char *path, *to;
    const char *out; /* NULL for beside the source. */
    bool overwrite;
} Conversion;

/* Converts one file, in a call and on a thread of its own. */
typedef int (*Converter)(void *payload, const FileCall *call, Conversion conversion);

int convert_many(const FileCall *call, const char *glob, const char *to, Converter convert, void *payload);

/* The extension of a file converted to that. */
const char *convert_extension(const char *to);
/* What "modern" means for a file. One that can hold macros keeps its format. */
const char *convert_modern_format(const char *extension, Family family);

/* Files by descriptor. Functions without a context return -1 or false and set errno. */
#pragma once

#include "base/buffer.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

/* Declares a descriptor that is closed at the end of the scope. */
#define AUTO_CLOSE CLEANUP(file_close) __attribute__((unused))

/* Closes a descriptor unless it is -1, sets it to -1, and leaves errno alone. */
void file_close(int *file);
/* Closes it when the context is freed. */
int file_close_later(Context *ctx, int file);
/* Moves a descriptor out of a variable that would close it. */
int file_take(int *file);

bool file_write_all(int file, Slice bytes);
/* Copies the first `size` bytes of `source`, or all if it is shorter, to the position of `sink`. */
bool file_copy(int sink, int source, uint64_t size);
uint64_t file_size(int file);
/* Appends the whole file, from its start. */
int file_read_all(Buffer *out, Context *ctx, int file);
/* Appends a small file, such as one in /proc. */
bool file_read_path(Buffer *out, int folder, const char *path);
/* A nameless file for the life of the context, in $TMPDIR. */
int file_temporary(int *out, Context *ctx);
/* The same, holding these bytes. */
int file_temporary_with(int *out, Context *ctx, Slice bytes);

/* Waits for an exclusive lock, which lasts until the file is closed. A cancel or the deadline ends the wait. */
int file_lock(Context *ctx, int file);
/* Replaces a small file of quire's own state by a rename, making its folder. With `durable` it is synced. */
int file_replace(Context *ctx, int base, const char *path, Slice bytes, bool durable);
int file_replace_by_copy(Context *ctx, int base, const char *path, int source);
/* Sixteen hexadecimal digits. */
const char *random_name(Context *ctx);

/* Opens the folder that holds the relative `path`, following no link and no "..", and with a `make_mode` making the
 * folders on the way. */
int folder_open_parent(int base, const char *path, mode_t make_mode);
/* Opens a relative path, following no link and no "..". */
int file_open_below(int base, const char *path, int flags);
/* mkdir -p */
bool folder_make_all(const char *path, mode_t mode);
/* rm -rf, following no link. */
bool folder_remove_all(int base, const char *name);

/* Return 0 to go on, SKIP_FOLDER not to enter this folder, or anything else to end the walk with that result. */
typedef int (*FolderVisitor)(void *payload, const char *path, const struct stat *status);
enum { SKIP_FOLDER = -2, WALK_FAILED = -3 };
/* Visits all below a folder, following no link. WALK_FAILED, with errno, if a folder cannot be read. */
int folder_walk(int base, FolderVisitor visit, void *payload);

/* The folder part of a path, "" if there is none, and its extension in lower case, "" if there is none. */
const char *path_folder(Context *ctx, const char *path);
const char *path_extension(Context *ctx, const char *path);
const char *path_with_extension(Context *ctx, const char *path, const char *extension);
/* Whether `path` is `folder` or lies below it. */
bool path_is_within(const char *path, const char *folder);
const char *path_of_home(Context *ctx);
/* quire's folder under an XDG variable, such as ("XDG_STATE_HOME", ".local/state"). */
const char *path_of_user_folder(Context *ctx, const char *variable, const char *below_home);

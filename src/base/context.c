/* A call's deadline, error and warnings. */
#include "base/context.h"

#include "base/text.h"

#include <errno.h>
#include <stdio.h>
#include <time.h>

enum { MOST_WARNINGS = 30, MESSAGE_SIZE = sizeof(((quire_error *)0)->message) };

#define FORMAT_MESSAGE(message, format)                         \
    do {                                                        \
        va_list arguments;                                      \
        va_start(arguments, format);                            \
        vsnprintf(message, sizeof(message), format, arguments); \
        va_end(arguments);                                      \
    } while (0)

uint64_t clock_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000 + (uint64_t)now.tv_nsec / 1000000;
}

void context_begin(Context *ctx, Call *call, const Limits *limits, const quire_call_options *options) {
    *call = (Call){.limits = limits, .root = ctx};
    *ctx = (Context){.call = call};
    if (options)
        call->options = *options;
    if (call->options.timeout_ms)
        call->deadline_ms = clock_ms() + call->options.timeout_ms;
}

int context_check(Context *ctx) {
    const Call *call = ctx->call;
    if (call->exhausted)
        return QUIRE_LIMIT_EXCEEDED;
    if (call->options.cancelled && call->options.cancelled(call->options.payload))
        return FAIL(ctx, QUIRE_CANCELLED, "Call again if the work is still wanted.", "the call was cancelled");
    if (call->deadline_ms && clock_ms() > call->deadline_ms)
        return FAIL(ctx, QUIRE_TIMEOUT, "Ask for less in one call, or give it more time.",
                    "the call took longer than %" PRIu64 " ms", call->options.timeout_ms);
    return 0;
}

void context_progress(Context *ctx, const char *format, ...) {
    if (!ctx->call->options.progress)
        return;
    char message[256];
    FORMAT_MESSAGE(message, format);
    ctx->call->options.progress(ctx->call->options.payload, message);
}

void context_warn(Context *ctx, const char *code, const char *format, ...) {
    Call *call = ctx->call;
    char message[MESSAGE_SIZE];
    FORMAT_MESSAGE(message, format);
    Warning **last = &call->warnings;
    for (; *last; last = &(*last)->next)
        if (text_equal((*last)->message, message))
            return;
    if (++call->warning_count > MOST_WARNINGS)
        return;
    *last = NEW(call->root, Warning);
    if (*last)
        **last = (Warning){code, text_copy(call->root, message), NULL};
}

void context_fail(Context *ctx, int code, const char *hint, const char *format, ...) {
    if (ctx->call->exhausted) /* What goes wrong after memory ran out is only its echo. */
        return;
    char message[MESSAGE_SIZE];
    FORMAT_MESSAGE(message, format);
    quire_error_set(&ctx->call->error, code, hint, "%s", message);
}

void context_locate_error(Context *ctx, const char *format, ...) {
    char place[512];
    FORMAT_MESSAGE(place, format);
    const quire_error *error = &ctx->call->error;
    context_fail(ctx, error->code, error->hint, "%s: %s", place, error->message);
}

void context_fail_limit(Context *ctx, const char *setting, uint64_t value, const char *format, ...) {
    char what[1024], hint[256];
    FORMAT_MESSAGE(what, format);
    snprintf(hint, sizeof hint, "If this is intended, the host can raise %s under [limits] in quire's config.",
             setting);
    context_fail(ctx, QUIRE_LIMIT_EXCEEDED, hint, "%s is past the limit of %" PRIu64 " (limits.%s)", what, value,
                 setting);
}

static const char *remedy_for(int number) {
    switch (number) {
    case ENOSPC:
    case EDQUOT:
    case EFBIG:
        return "Free some disk space and call again.";
    case EACCES:
    case EPERM:
    case EROFS:
        return "Check the permissions of the file and its folder, or use another path.";
    default:
        return "Check the path and the disk, then call again.";
    }
}

void context_fail_io(Context *ctx, const char *format, ...) {
    int number = errno;
    char what[1024], reason[128];
    FORMAT_MESSAGE(what, format);
    context_fail(ctx, QUIRE_IO, remedy_for(number), "%s: %s", what, strerror_r(number, reason, sizeof reason));
}

void context_note_write(Context *ctx, const char *path, const char *change) {
    ctx->call->has_written = true;
    if (ctx->call->on_write)
        ctx->call->on_write(ctx->call->on_write_payload, path, change);
}

const char *time_iso(Context *ctx, int64_t seconds) {
    struct tm civil;
    char text[32] = "";
    if (gmtime_r(&(time_t){seconds}, &civil))
        strftime(text, sizeof text, "%Y-%m-%dT%H:%M:%SZ", &civil);
    return text_copy(ctx, text);
}

const char *clock_iso(Context *ctx) {
    return time_iso(ctx, time(NULL));
}

/* The public side of errors: their names, and how a host records one. */
#include <quire/error.h>

#include <stdarg.h>
#include <stdio.h>

const char *quire_status_name(int code) {
    static const char *const names[] = {"ok",
                                        "invalid_argument",
                                        "not_found",
                                        "outside_workspace",
                                        "unsupported_format",
                                        "encrypted",
                                        "corrupt",
                                        "limit_exceeded",
                                        "conflict",
                                        "no_match",
                                        "refused",
                                        "command_failed",
                                        "timeout",
                                        "sandbox_unavailable",
                                        "engine_failed",
                                        "remote",
                                        "io",
                                        "cancelled"};
    return code >= 0 && code <= QUIRE_CANCELLED ? names[code] : "io";
}

int quire_error_set(quire_error *error, int code, const char *hint, const char *format, ...) {
    if (!error)
        return code;
    quire_error made = {.code = code}; /* The arguments may point into `error`. */
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(made.message, sizeof made.message, format, arguments);
    va_end(arguments);
    snprintf(made.hint, sizeof made.hint, "%s", hint ? hint : "");
    *error = made;
    return code;
}

/* How quire's functions fail. Each returns QUIRE_OK or one of these codes. */
#ifndef QUIRE_ERROR_H
#define QUIRE_ERROR_H

#ifdef __cplusplus
extern "C" {
#endif

#define QUIRE_API __attribute__((visibility("default")))

typedef enum quire_status {
    QUIRE_OK = 0,
    QUIRE_INVALID_ARGUMENT,
    QUIRE_NOT_FOUND,
    QUIRE_OUTSIDE_WORKSPACE,
    QUIRE_UNSUPPORTED_FORMAT,
    QUIRE_ENCRYPTED,
    QUIRE_CORRUPT,
    QUIRE_LIMIT_EXCEEDED,
    QUIRE_CONFLICT,
    QUIRE_NO_MATCH,
    QUIRE_REFUSED,
    QUIRE_COMMAND_FAILED,
    QUIRE_TIMEOUT,
    QUIRE_SANDBOX_UNAVAILABLE,
    QUIRE_ENGINE_FAILED,
    QUIRE_REMOTE,
    QUIRE_IO,
    QUIRE_CANCELLED
} quire_status;

/* What is wrong and where, and what to do next. The caller owns it, and there is nothing to free. */
typedef struct quire_error {
    int code;
    char message[2048];
    char hint[2048];
} quire_error;

/* A code as results spell it, such as "not_found". */
QUIRE_API const char *quire_status_name(int code);

/* Fills `error`, if it is not NULL, and returns `code`. For a host's own callbacks. */
QUIRE_API int quire_error_set(quire_error *error, int code, const char *hint, const char *format, ...)
    __attribute__((format(printf, 4, 5)));

#ifdef __cplusplus
}
#endif
#endif

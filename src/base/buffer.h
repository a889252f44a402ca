/* Bytes that grow, counted against the call's memory. When memory runs out, what is added is dropped. */
#pragma once

#include "base/text.h"

typedef struct Buffer {
    Call *call;
    char *data;
    size_t size, capacity;
} Buffer;

/* Declares a buffer that is freed at the end of the scope. */
#define BUFFER(name, ctx) CLEANUP(buffer_release) Buffer name = {.call = (ctx)->call}

/* Sets up a buffer inside a longer-lived object, to be freed with the context. */
int buffer_attach(Buffer *buffer, Context *ctx);
void buffer_release(Buffer *buffer);
bool buffer_grow(Buffer *buffer, size_t more);

/* Room for `more` bytes and a NUL, or NULL. The caller adds what it wrote to `size`. */
static inline char *buffer_room(Buffer *buffer, size_t more) {
    return more < buffer->capacity - buffer->size || buffer_grow(buffer, more) ? buffer->data + buffer->size : NULL;
}

static inline void buffer_append(Buffer *buffer, Slice bytes) {
    char *room = bytes.size && bytes.data ? buffer_room(buffer, bytes.size) : NULL;
    if (room) {
        memcpy(room, bytes.data, bytes.size);
        buffer->size += bytes.size;
    }
}

static inline void buffer_add(Buffer *buffer, const char *text) {
    buffer_append(buffer, slice_of(text));
}

static inline void buffer_put(Buffer *buffer, char byte) {
    buffer_append(buffer, (Slice){&byte, 1});
}

static inline Slice buffer_slice(const Buffer *buffer) {
    return (Slice){buffer->data ? buffer->data : "", buffer->size};
}

void buffer_repeat(Buffer *buffer, char byte, size_t count);
enum { UNSIGNED_DIGITS = 20 };
Slice unsigned_spell(char digits[UNSIGNED_DIGITS], uint64_t number);
void buffer_add_unsigned(Buffer *buffer, uint64_t number);
void buffer_format(Buffer *buffer, const char *format, ...) PRINTF(2, 3);
void buffer_format_list(Buffer *buffer, const char *format, va_list arguments) PRINTF(2, 0);
/* Removes the first `count` bytes. */
void buffer_consume(Buffer *buffer, size_t count);
/* The content as a C string, valid until the buffer changes. */
const char *buffer_text(Buffer *buffer);
/* A copy of the content in an arena. */
const char *buffer_keep(const Buffer *buffer, Context *ctx);

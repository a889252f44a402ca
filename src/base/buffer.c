#include "base/buffer.h"

#include <stdio.h>
#include <stdlib.h>

void buffer_release(Buffer *buffer) {
    if (buffer->data)
        call_refund(buffer->call, buffer->capacity);
    free(buffer->data);
    *buffer = (Buffer){.call = buffer->call};
}

static void release_attached(void *buffer) {
    buffer_release(buffer);
}

int buffer_attach(Buffer *buffer, Context *ctx) {
    *buffer = (Buffer){.call = ctx->call};
    return context_defer(ctx, release_attached, buffer);
}

bool buffer_grow(Buffer *buffer, size_t more) {
    size_t capacity = MAX(buffer->size + MIN(more, SIZE_MAX / 2) + 1, buffer->capacity + buffer->capacity / 2 + 120);
    if (call_charge(buffer->call, capacity - buffer->capacity))
        return false;
    char *data = realloc(buffer->data, capacity);
    if (!data) {
        call_refund(buffer->call, capacity - buffer->capacity);
        call_out_of_memory(buffer->call);
        return false;
    }
    buffer->data = data;
    buffer->capacity = capacity;
    return true;
}

void buffer_repeat(Buffer *buffer, char byte, size_t count) {
    char *room = buffer_room(buffer, count);
    if (room) {
        memset(room, byte, count);
        buffer->size += count;
    }
}

Slice unsigned_spell(char digits[UNSIGNED_DIGITS], uint64_t number) {
    char *first = digits + UNSIGNED_DIGITS;
    do {
        *--first = (char)('0' + number % 10);
        number /= 10;
    } while (number);
    return slice_between(first, digits + UNSIGNED_DIGITS);
}

void buffer_add_unsigned(Buffer *buffer, uint64_t number) {
    char digits[UNSIGNED_DIGITS];
    buffer_append(buffer, unsigned_spell(digits, number));
}

void buffer_format_list(Buffer *buffer, const char *format, va_list arguments) {
    char *room = buffer_room(buffer, 64);
    if (!room)
        return;
    va_list again;
    va_copy(again, arguments);
    size_t free_bytes = buffer->capacity - buffer->size;
    int size = vsnprintf(room, free_bytes, format, arguments);
    if (size >= 0 && (size_t)size >= free_bytes) {
        room = buffer_room(buffer, (size_t)size);
        size = room ? vsnprintf(room, (size_t)size + 1, format, again) : 0;
    }
    va_end(again);
    buffer->size += (size_t)MAX(size, 0);
}

void buffer_format(Buffer *buffer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    buffer_format_list(buffer, format, arguments);
    va_end(arguments);
}

void buffer_consume(Buffer *buffer, size_t count) {
    if (!count)
        return;
    buffer->size -= count;
    memmove(buffer->data, buffer->data + count, buffer->size);
}

const char *buffer_text(Buffer *buffer) {
    if (!buffer->data)
        return "";
    buffer->data[buffer->size] = 0;
    return buffer->data;
}

const char *buffer_keep(const Buffer *buffer, Context *ctx) {
    return slice_copy(ctx, buffer_slice(buffer));
}

#include "base/base64.h"

#include <nettle/base64.h>

void base64_add(Buffer *out, Slice bytes) {
    size_t size = BASE64_ENCODE_RAW_LENGTH(bytes.size);
    char *room = buffer_room(out, size);
    if (!room || !size)
        return;
    base64_encode_raw(room, bytes.size, (const uint8_t *)bytes.data);
    out->size += size;
}

bool base64_decode(Buffer *out, Slice text) {
    struct base64_decode_ctx state;
    if (slice_contains(text, "-") || slice_contains(text, "_"))
        base64url_decode_init(&state);
    else
        base64_decode_init(&state);
    size_t size = BASE64_DECODE_LENGTH(text.size);
    char *room = buffer_room(out, size);
    if (!room || !base64_decode_update(&state, &size, (uint8_t *)room, text.size, text.data))
        return false;
    out->size += size;
    return state.bits < 6;
}

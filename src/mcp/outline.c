#include "mcp/outline.h"

void outline_add(Outline *outline, Slice piece) {
    for (size_t index = 0; index < piece.size; index++) {
        char byte = piece.data[index];
        bool is_syntax = !outline->is_in_string;
        outline->is_in_string ^= byte == '"' && !outline->is_escaped;
        outline->is_escaped = byte == '\\' && !outline->is_escaped;
        outline->depth -= is_syntax && (byte == '}' || byte == ']') && outline->depth;
        if (outline->depth <= 1 && outline->size < sizeof outline->text - 1)
            outline->text[outline->size++] = byte;
        outline->depth += is_syntax && (byte == '{' || byte == '[');
    }
}

/* Sixteen bytes at a time, in SSE2 or NEON, which every x86-64 and ARM64 has. A cell's text is mostly shorter than
 * that. Long runs go to ISA-L and the C library, which choose theirs at run time. */
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <string.h>

enum { VECTOR_SIZE = 16 };

/* Comparing one gives another, with -1 where the comparison holds. */
typedef signed char Vector __attribute__((vector_size(VECTOR_SIZE)));

static inline Vector vector_load(const char *bytes) {
    Vector vector;
    memcpy(&vector, bytes, sizeof vector);
    return vector;
}

/* The place of the first byte for which a comparison held, or VECTOR_SIZE. */
static inline size_t vector_first(Vector held) {
#ifdef __SSE2__
    typedef char Plain __attribute__((vector_size(VECTOR_SIZE)));
    return (size_t)__builtin_ctz((unsigned)__builtin_ia32_pmovmskb128((Plain)held) | 1U << VECTOR_SIZE);
#else
    uint64_t halves[2];
    memcpy(halves, &held, sizeof halves);
    size_t half = !halves[0];
    if (!halves[half])
        return VECTOR_SIZE;
    int bit = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? __builtin_ctzll(halves[half]) : __builtin_clzll(halves[half]);
    return half * 8 + (size_t)bit / 8;
#endif
}

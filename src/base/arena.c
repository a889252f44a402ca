/* The memory of a context. */
#include "base/context.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
enum { RED_ZONE = 8 };
#else
#define ASAN_POISON_MEMORY_REGION(start, size) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(start, size) ((void)0)
enum { RED_ZONE = 0 };
#endif

enum { FIRST_BLOCK = 16 << 10, LARGEST_BLOCK = 1 << 20, HUGE_BLOCK = 4 << 20, ALIGNMENT = 8, PAGE = 4096 };

struct ArenaBlock {
    ArenaBlock *next;
    size_t size;
    char data[];
};

struct Deferred {
    Deferred *next;
    void (*release)(void *);
    void *object;
};

int call_out_of_memory(Call *call) {
    if (!call->exhausted || !*call->error.message) /* A step that may fail puts the earlier error back. */
        quire_error_set(&call->error, QUIRE_LIMIT_EXCEEDED, "Free some memory, or work on a smaller part of the file.",
                        "the system has no more memory for this call");
    call->exhausted = true;
    return QUIRE_LIMIT_EXCEEDED;
}

int call_charge(Call *call, size_t size) {
    if (size > call->limits->call_memory_bytes - call->memory_used) {
        context_fail_limit(call->root, "call_memory_bytes", call->limits->call_memory_bytes,
                           "the memory that this call needs");
        call->exhausted = true;
        return QUIRE_LIMIT_EXCEEDED;
    }
    call->memory_used += size;
    return 0;
}

void call_refund(Call *call, size_t size) {
    call->memory_used -= size;
}

static ArenaBlock *new_block(Call *call, size_t size) {
    if (call_charge(call, size))
        return NULL;
    ArenaBlock *block = malloc(sizeof *block + size);
    if (!block) {
        call_refund(call, size);
        call_out_of_memory(call);
        return NULL;
    }
    block->size = size;
    ASAN_POISON_MEMORY_REGION(block->data, size);
    return block;
}

void memory_will_fill(void *start, size_t size) {
    if (size >= HUGE_BLOCK)
        madvise((char *)start - (uintptr_t)start % PAGE, size + (uintptr_t)start % PAGE, MADV_HUGEPAGE);
}

static void *allocate_in_new_block(Context *ctx, size_t size) {
    size_t usual = ctx->blocks ? MIN(ctx->blocks->size * 2, (size_t)LARGEST_BLOCK) : FIRST_BLOCK;
    bool alone = size > usual / 2 && ctx->blocks;
    ArenaBlock *block = new_block(ctx->call, alone ? size : MAX(size, usual));
    if (!block)
        return NULL;
    /* An arena that has come this far will fill the block, and one call is cheaper than a fault for each page. */
    if (!alone && usual >= LARGEST_BLOCK / 4)
        madvise((char *)block - (uintptr_t)block % PAGE, usual, MADV_POPULATE_WRITE);
    memory_will_fill(block, size);
    ArenaBlock **place = alone ? &ctx->blocks->next : &ctx->blocks;
    block->next = *place;
    *place = block;
    if (!alone) {
        ctx->cursor = block->data + size;
        ctx->end = block->data + block->size;
    }
    return block->data;
}

void *context_allocate(Context *ctx, size_t size) {
    size_t padded = (MIN(MAX(size, 1), SIZE_MAX / 2) + RED_ZONE + ALIGNMENT - 1) & ~(size_t)(ALIGNMENT - 1);
    void *memory = ctx->cursor;
    if (memory && padded <= (size_t)(ctx->end - ctx->cursor))
        ctx->cursor += padded;
    else
        memory = allocate_in_new_block(ctx, padded);
    if (memory)
        ASAN_UNPOISON_MEMORY_REGION(memory, size);
    return memory;
}

void *context_allocate_zeroed(Context *ctx, size_t count, size_t size) {
    size_t total;
    if (__builtin_mul_overflow(count, size, &total))
        total = SIZE_MAX;
    void *memory = context_allocate(ctx, total);
    return memory ? memset(memory, 0, total) : NULL;
}

int context_defer(Context *ctx, void (*release)(void *), void *object) {
    Deferred *deferred = NEW(ctx, Deferred);
    if (!deferred) {
        release(object);
        return QUIRE_LIMIT_EXCEEDED;
    }
    *deferred = (Deferred){ctx->deferred, release, object};
    ctx->deferred = deferred;
    return 0;
}

static void run_deferred(Context *ctx) {
    while (ctx->deferred) {
        Deferred *deferred = ctx->deferred;
        ctx->deferred = deferred->next;
        deferred->release(deferred->object);
    }
}

static void free_blocks(Call *call, ArenaBlock *block) {
    while (block) {
        ArenaBlock *next = block->next;
        call_refund(call, block->size);
        free(block);
        block = next;
    }
}

void context_release(Context *ctx) {
    run_deferred(ctx);
    free_blocks(ctx->call, ctx->blocks);
    *ctx = (Context){.call = ctx->call};
}

void context_reset(Context *ctx) {
    run_deferred(ctx);
    if (!ctx->blocks)
        return;
    free_blocks(ctx->call, ctx->blocks->next);
    ctx->blocks->next = NULL;
    ASAN_POISON_MEMORY_REGION(ctx->blocks->data, (size_t)(ctx->cursor - ctx->blocks->data));
    ctx->cursor = ctx->blocks->data;
}

void context_rewind(Context *ctx, const Context *earlier) {
    if (!ctx->blocks || ctx->blocks != earlier->blocks || ctx->deferred != earlier->deferred)
        return;
    ASAN_POISON_MEMORY_REGION(earlier->cursor, (size_t)(ctx->cursor - earlier->cursor));
    ctx->cursor = earlier->cursor;
}

static void release_child(void *child) {
    context_release(child);
}

Context *context_child(Context *parent) {
    Context *child = NEW(parent, Context);
    if (!child)
        return NULL;
    child->call = parent->call;
    return context_defer(parent, release_child, child) ? NULL : child;
}

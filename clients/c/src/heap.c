#include "heap.h"

#include <stdlib.h>
#include <string.h>

#include "arithmetic.h"

static void *allocate_with_libc(void *user, size_t size) {
    (void)user;
    return malloc(size);
}

static void release_with_libc(void *user, void *block, size_t size) {
    (void)user;
    (void)size;
    free(block);
}

struct heap mlrc_heap_start(const mlrc_options *options) {
    struct heap heap = {options->allocator, 0, options->max_memory};
    if (heap.allocator.allocate == NULL) {
        heap.allocator.allocate = allocate_with_libc;
        heap.allocator.release = release_with_libc;
    }
    if (heap.cap == 0) {
        heap.cap = MLRC_DEFAULT_MAX_MEMORY;
    }
    return heap;
}

void *mlrc_heap_allocate(struct heap *heap, size_t count, size_t item_size) {
    if (count > (heap->cap - heap->used) / item_size) {
        return NULL;
    }
    size_t size = count * item_size;
    void *block = heap->allocator.allocate(heap->allocator.user, size);
    if (block == NULL) {
        return NULL;
    }
    heap->used += size;
    return memset(block, 0, size);
}

void mlrc_heap_release(struct heap *heap, void *block, size_t count, size_t item_size) {
    if (block == NULL) {
        return;
    }
    heap->used -= count * item_size;
    if (heap->allocator.release != NULL) {
        heap->allocator.release(heap->allocator.user, block, count * item_size);
    }
}

bool mlrc_heap_grow(struct heap *heap, void *items, size_t *capacity, size_t wanted,
                    size_t item_size) {
    const size_t least = 16;
    size_t larger = max_size(max_size(wanted, 2 * *capacity), least);
    void *block = mlrc_heap_allocate(heap, larger, item_size);
    if (block == NULL) {
        return false;
    }
    /* The list's pointer has a type of its own, so it is copied and not cast. */
    void *old = NULL;
    memcpy(&old, items, sizeof old);
    if (old != NULL) {
        memcpy(block, old, *capacity * item_size);
    }
    mlrc_heap_release(heap, old, *capacity, item_size);
    memcpy(items, &block, sizeof block);
    *capacity = larger;
    return true;
}

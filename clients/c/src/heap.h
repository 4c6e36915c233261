/* All of a receiver's memory comes from its heap, which keeps it under the cap. */
#ifndef MLRC_HEAP_H
#define MLRC_HEAP_H

#include "mlrc.h"

struct heap {
    mlrc_allocator allocator;
    size_t used, cap; /* bytes */
};

struct heap mlrc_heap_start(const mlrc_options *options);

/* Returns zeroed room for some items, or NULL. Neither number may be 0. */
void *mlrc_heap_allocate(struct heap *heap, size_t count, size_t item_size);

/* Does nothing with NULL. */
void mlrc_heap_release(struct heap *heap, void *block, size_t count, size_t item_size);

/* A list that grows, and is empty when zeroed. Items that have never been used are zeroed. */
#define LIST(type)                                                                                 \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count, capacity;                                                                    \
    }

/* Makes room for so many items in all. If that fails it gives false, and the list is as it was. */
#define LIST_RESERVE(heap, list, wanted)                                                           \
    ((wanted) <= (list).capacity ||                                                                \
     mlrc_heap_grow(heap, &(list).items, &(list).capacity, wanted, sizeof *(list).items))

/* Gives the place of one more item, or NULL. */
#define LIST_ADD(heap, list)                                                                       \
    (LIST_RESERVE(heap, list, (list).count + 1) ? &(list).items[(list).count++] : NULL)

/* The list must be zeroed before it is used again. */
#define LIST_RELEASE(heap, list)                                                                   \
    mlrc_heap_release(heap, (list).items, (list).capacity, sizeof *(list).items)

/* For LIST_RESERVE. `items` is the address of the list's pointer. */
bool mlrc_heap_grow(struct heap *heap, void *items, size_t *capacity, size_t wanted,
                    size_t item_size);

#endif

#include "counting.h"

#include <string.h>

#include "check.h"

static void *allocate(void *user, size_t size) {
    struct counting *c = (struct counting *)user;
    CHECK(size > 0);
    c->calls++;
    if (c->calls == c->failing_call) {
        return NULL;
    }
    c->held += size;
    c->peak = c->held > c->peak ? c->held : c->peak;
    void *block = malloc(size);
    CHECK(block != NULL);
    return memset(block, 0xa5, size); /* so that nothing counts on zeros */
}

static void release(void *user, void *block, size_t size) {
    struct counting *c = (struct counting *)user;
    CHECK(block != NULL && size <= c->held);
    c->held -= size;
    free(block);
}

mlrc_allocator counting_allocator(struct counting *c) {
    mlrc_allocator allocator = {allocate, release, c};
    return allocator;
}

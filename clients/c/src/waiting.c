#include "waiting.h"

#include <string.h>

bool mlrc_waiting_add(struct waiting_room *w, struct heap *heap, const struct body *body) {
    size_t place = w->bodies.count;
    size_t offset = w->bytes.count;
    while (place > 0 && w->bodies.items[place - 1].seq > body->seq) {
        place--;
        offset -= w->bodies.items[place].bytes.size;
    }
    if (place > 0 && w->bodies.items[place - 1].seq == body->seq) {
        return true;
    }
    size_t size = body->bytes.size;
    if (!LIST_RESERVE(heap, w->bodies, w->bodies.count + 1) ||
        !LIST_RESERVE(heap, w->bytes, w->bytes.count + size)) {
        return false;
    }
    struct body *kept = &w->bodies.items[place];
    memmove(kept + 1, kept, (w->bodies.count - place) * sizeof *kept);
    *kept = *body;
    kept->bytes.data = NULL; /* the bytes move, so they are found when they are needed */
    w->bodies.count++;

    uint8_t *copy = &w->bytes.items[offset];
    memmove(copy + size, copy, w->bytes.count - offset);
    memcpy(copy, body->bytes.data, size);
    w->bytes.count += size;
    return true;
}

void mlrc_waiting_sift(struct waiting_room *w, bool (*still_waits)(void *user, struct body *body),
                       void *user) {
    size_t count = w->bodies.count;
    size_t offset = 0;
    w->bodies.count = 0;
    w->bytes.count = 0;
    for (size_t i = 0; i < count; i++) {
        struct body body = w->bodies.items[i];
        body.bytes.data = &w->bytes.items[offset];
        offset += body.bytes.size;
        if (!still_waits(user, &body)) {
            continue;
        }
        if (w->bodies.count < i) {
            memmove(&w->bytes.items[w->bytes.count], body.bytes.data, body.bytes.size);
        }
        w->bytes.count += body.bytes.size;
        w->bodies.items[w->bodies.count++] = body;
    }
}

void mlrc_waiting_release(struct waiting_room *w, struct heap *heap) {
    LIST_RELEASE(heap, w->bodies);
    LIST_RELEASE(heap, w->bytes);
}

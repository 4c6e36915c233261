#include "packet_log.h"

#include "history.h"

#define LEAST_SIZE 128

static bool grow(struct packet_log *log, struct heap *heap) {
    struct packet_log larger = {NULL, max_size(2 * log->size, LEAST_SIZE)};
    larger.ring = (struct logged *)mlrc_heap_allocate(heap, larger.size, sizeof *larger.ring);
    if (larger.ring == NULL) {
        return false;
    }
    for (size_t i = 0; i < log->size; i++) {
        if (log->ring[i].decoded) {
            *log_place(&larger, (uint32_t)log->ring[i].seq) = log->ring[i];
        }
    }
    mlrc_log_release(log, heap);
    *log = larger;
    return true;
}

static bool has_room(const struct packet_log *log, sequence seq, uint32_t newest_tick) {
    if (log->size == 0) {
        return false;
    }
    const struct logged *old = log_place(log, (uint32_t)seq);
    return !old->decoded || newest_tick - old->stamp.tick >= TICK_WINDOW ||
           log->size >= (size_t)2 * MAX_REACH;
}

bool mlrc_log_reserve(struct packet_log *log, struct heap *heap, sequence seq,
                      uint32_t newest_tick) {
    while (!has_room(log, seq, newest_tick)) {
        if (!grow(log, heap)) {
            return false;
        }
    }
    return true;
}

void mlrc_log_release(struct packet_log *log, struct heap *heap) {
    mlrc_heap_release(heap, log->ring, log->size, sizeof *log->ring);
}

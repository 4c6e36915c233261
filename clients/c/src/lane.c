#include "lane.h"

#include <string.h>

#include "arithmetic.h"

#define OFFSET_BITS 21          /* that a packet carries */
#define LANE_WINDOW (256 << 10) /* how far past its first unacknowledged byte a sender goes */

/* Waits until half the bytes are consumed, so that each is moved about once. */
static void drop_consumed(struct lane *lane) {
    size_t consumed = lane->ready_from;
    size_t left = lane->data.count - consumed;
    if (consumed == 0 || consumed < left) {
        return;
    }
    memmove(lane->data.items, lane->data.items + consumed, left);
    memmove(lane->arrived.items, lane->arrived.items + consumed, left * sizeof(bool));
    memset(lane->arrived.items + left, 0, consumed * sizeof(bool));
    lane->data.count = left;
    lane->ready_from = 0;
    lane->ready_to -= consumed;
}

mlrc_status mlrc_lane_add(struct lane *lane, struct heap *heap, uint32_t low_offset,
                          struct bytes bytes) {
    int64_t ahead = unwrap(low_offset, lane->next, OFFSET_BITS) - lane->next;
    int64_t reach = ahead + (int64_t)bytes.size;
    if (reach > LANE_WINDOW) {
        return MLRC_ERR_MALFORMED;
    }
    if (reach <= 0 || bytes.size == 0) {
        return MLRC_OK;
    }
    drop_consumed(lane);
    size_t end = lane->ready_to + (size_t)reach;
    if (!LIST_RESERVE(heap, lane->data, end) || !LIST_RESERVE(heap, lane->arrived, end)) {
        return MLRC_ERR_MEMORY;
    }
    lane->data.count = max_size(lane->data.count, end);
    cut_bytes(&bytes, (size_t)max64(-ahead, 0));
    size_t start = end - bytes.size;
    for (size_t i = 0; i < bytes.size; i++) {
        lane->data.items[start + i] = bytes.data[i];
        lane->arrived.items[start + i] = true;
    }
    while (lane->ready_to < lane->data.count && lane->arrived.items[lane->ready_to]) {
        lane->ready_to++;
        lane->next++;
    }
    return MLRC_OK;
}

struct bytes mlrc_lane_ready(const struct lane *lane) {
    if (lane->ready_from == lane->ready_to) {
        return bytes_of(NULL, 0);
    }
    return bytes_of(lane->data.items + lane->ready_from, lane->ready_to - lane->ready_from);
}

void mlrc_lane_reset(struct lane *lane, struct heap *heap) {
    LIST_RELEASE(heap, lane->data);
    LIST_RELEASE(heap, lane->arrived);
    memset(lane, 0, sizeof *lane);
}

#include "streams.h"

#include <string.h>

#define FILE_HEADER 4 /* its size */
#define MAX_MESSAGE (16 << 10)
#define MAX_UNREAD (16 << 20) /* bytes of messages that wait for the game */

/* Takes in a segment of a file. The file is empty until it is whole. */
static mlrc_status add_to_file(struct lane *lane, struct heap *heap, const struct segment *segment,
                               struct bytes *file) {
    *file = bytes_of(NULL, 0);
    mlrc_status status = mlrc_lane_add(lane, heap, segment->low_offset, segment->data);
    struct bytes ready = mlrc_lane_ready(lane);
    if (status != MLRC_OK || ready.size < FILE_HEADER) {
        return status;
    }
    uint64_t size = little_endian(cut_bytes(&ready, FILE_HEADER));
    if (size == 0 || size > MAX_FILE) {
        mlrc_lane_reset(lane, heap);
        return MLRC_ERR_MALFORMED;
    }
    if (ready.size >= size) {
        *file = cut_bytes(&ready, (size_t)size);
    }
    return MLRC_OK;
}

/* A file for which there was no memory is kept, and is
 * read again when the sender repeats the segment. */
static mlrc_status finish_file(struct lane *lane, struct heap *heap, mlrc_status status) {
    if (status != MLRC_ERR_MEMORY) {
        mlrc_lane_reset(lane, heap);
    }
    return status;
}

static mlrc_status take_schema(struct streams *s, struct heap *heap,
                               const struct segment *segment) {
    if (s->schema.class_count > 0) {
        return MLRC_OK;
    }
    struct bytes file;
    mlrc_status status = add_to_file(&s->schema_lane, heap, segment, &file);
    if (file.size == 0) {
        return status;
    }
    return finish_file(&s->schema_lane, heap, mlrc_schema_parse(&s->schema, heap, file));
}

static mlrc_status take_model(struct streams *s, struct heap *heap, struct shelf *shelf,
                              const struct segment *segment) {
    int64_t ahead = unwrap(segment->transfer, s->transfer, 8) - s->transfer;
    if (ahead > 0) {
        mlrc_lane_reset(&s->model_lane, heap);
        s->transfer = segment->transfer;
        s->transfer_done = false;
    }
    if (ahead < 0 || s->transfer_done) {
        return MLRC_OK;
    }
    struct bytes file;
    mlrc_status status = add_to_file(&s->model_lane, heap, segment, &file);
    if (file.size == 0) {
        return status;
    }
    status = mlrc_shelf_add_downloaded(shelf, heap, file);
    s->transfer_done = status == MLRC_OK;
    return finish_file(&s->model_lane, heap, status);
}

static mlrc_status take_messages(struct streams *s, struct heap *heap,
                                 const struct segment *segment) {
    if (mlrc_lane_ready(&s->messages).size > MAX_UNREAD) {
        return MLRC_ERR_UNREAD;
    }
    return mlrc_lane_add(&s->messages, heap, segment->low_offset, segment->data);
}

mlrc_status mlrc_streams_take(struct streams *s, struct heap *heap, struct shelf *shelf,
                              struct bytes lanes) {
    mlrc_status status = MLRC_OK;
    struct segment segment;
    while (status == MLRC_OK && mlrc_cut_segment(&lanes, &segment)) {
        if (segment.stream == SCHEMA_STREAM) {
            status = take_schema(s, heap, &segment);
        } else if (segment.stream == MODEL_STREAM) {
            status = take_model(s, heap, shelf, &segment);
        } else {
            status = take_messages(s, heap, &segment);
        }
    }
    return status;
}

/* A message is its size, its time since the one before, and its bytes. */
bool mlrc_streams_next_message(struct streams *s, mlrc_time view_time, mlrc_event *event) {
    struct bytes ready = mlrc_lane_ready(&s->messages);
    struct bytes rest = ready;
    uint64_t size = 0;
    uint64_t since = 0;
    if (!mlrc_cut_varint(&rest, SIZE_VARINT, MAX_MESSAGE, &size) ||
        !mlrc_cut_varint(&rest, VARINT_64, UINT64_MAX, &since) || rest.size < size) {
        return false;
    }
    /* Nothing limits what a stream claims, so the sum must be free to wrap. */
    mlrc_time sent = (mlrc_time)((uint64_t)s->message_time + (uint64_t)unzigzag(since));
    if (view_time == MLRC_NEVER || sent > view_time) {
        return false;
    }
    struct bytes data = cut_bytes(&rest, (size_t)size);
    mlrc_event message = {MLRC_MESSAGE, sent, 0, 0, data.data, data.size};
    *event = message;
    s->message_time = sent;
    lane_consume(&s->messages, ready.size - rest.size);
    return true;
}

void mlrc_streams_reset(struct streams *s, struct heap *heap) {
    mlrc_schema_reset(&s->schema, heap);
    mlrc_lane_reset(&s->schema_lane, heap);
    mlrc_lane_reset(&s->model_lane, heap);
    mlrc_lane_reset(&s->messages, heap);
    memset(s, 0, sizeof *s);
}

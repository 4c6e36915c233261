/* What has come in a connection's lanes: its schema, its models and the server's messages. */
#ifndef MLRC_STREAMS_H
#define MLRC_STREAMS_H

#include "lane.h"
#include "shelf.h"

/* It has nothing when zeroed. */
struct streams {
    struct schema schema;
    struct lane schema_lane;

    struct lane model_lane;
    uint8_t transfer; /* that the model's lane is for */
    bool transfer_done;

    struct lane messages;
    mlrc_time message_time; /* of the last one that was read */
};

/* Takes in the segments of an opened packet. Doing so again changes nothing. */
mlrc_status mlrc_streams_take(struct streams *s, struct heap *heap, struct shelf *shelf,
                              struct bytes lanes);

/* Consumes the next message, if it is all there and a view time has reached it. */
bool mlrc_streams_next_message(struct streams *s, mlrc_time view_time, mlrc_event *event);

/* Releases the streams' memory, and zeroes them. */
void mlrc_streams_reset(struct streams *s, struct heap *heap);

#endif

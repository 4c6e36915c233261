/* mlrc is the snapshot receiver of mlreckon, for C99 and C++. A client needs five calls:
 *
 *   mlrc_new          once for each connection;
 *   mlrc_apply        for each packet that arrives;
 *   mlrc_write_ack    for the bytes to send back;
 *   mlrc_view_at and
 *   mlrc_next_entity  to draw a frame.
 *
 * It opens no socket, reads no clock, starts no thread and has no global state. Calls that take
 * a const receiver only read it, and may run together. Any other must have its receiver to itself.
 * Only mlrc_new, mlrc_add_model and mlrc_apply allocate, and mlrc_apply only for a new start
 * or model, or for more entities, larger packets or a longer backlog than it has had before.
 */
#ifndef MLRC_H
#define MLRC_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define MLRC_MAX_PACKET 65536 /* bytes */
#define MLRC_MAX_ACK 132      /* bytes */
#define MLRC_VIEW_SIZE 18     /* bytes */
#define MLRC_MAX_VALUES 256   /* of an entity */
#define MLRC_DEFAULT_MAX_MEMORY ((size_t)256 << 20)

/* A time in microseconds. Every `now` is a reading of the client's own steady clock, within a
 * century of its origin. The receiver works out how that relates to the sender's clock. */
typedef int64_t mlrc_time;

/* The time of a view that shows nothing. */
#define MLRC_NEVER INT64_MIN

typedef enum mlrc_status {
    MLRC_OK = 0,
    MLRC_ERR_MALFORMED,
    MLRC_ERR_VERSION,
    MLRC_ERR_NO_FORMAT,
    MLRC_ERR_OTHER_CONNECTION,
    MLRC_ERR_NO_BASE,
    MLRC_ERR_NO_MODEL,
    MLRC_ERR_BAD_SCHEMA,
    MLRC_ERR_BAD_MODEL,
    MLRC_ERR_MODEL_VERSION,
    MLRC_ERR_UNREAD,
    MLRC_ERR_VIEW_DELAY,
    MLRC_ERR_MEMORY
} mlrc_status;

/* Returns a sentence that says what a status means. It is never NULL, and lasts for ever. */
const char *mlrc_explain(mlrc_status status);

/* ---- A connection ---- */

typedef struct mlrc_allocator {
    /* Returns a block that is aligned as malloc's are, or NULL. The size is never 0. */
    void *(*allocate)(void *user, size_t size);
    /* Is given each block once, with the size that was asked for. It may be NULL, for an arena. */
    void (*release)(void *user, void *block, size_t size);
    void *user;
} mlrc_allocator;

/* Start from all zeros, which are good defaults. */
typedef struct mlrc_options {
    /* Fixes how far behind the arriving snapshots the receiver draws. By default that adapts to
     * the jitter and loss. If it is over 60 snapshots, packets give MLRC_ERR_VIEW_DELAY. */
    mlrc_time view_delay;
    /* Caps the delay that adapts. A snapshot that comes later than that is extrapolated to. */
    mlrc_time max_view_delay;
    /* The most bytes that the receiver holds at once. 0 stands for MLRC_DEFAULT_MAX_MEMORY. */
    size_t max_memory;
    /* Without an `allocate`, the receiver uses malloc and free. */
    mlrc_allocator allocator;
} mlrc_options;

/* A receiver keeps a replica of each entity that one sender tells it about. */
typedef struct mlrc_receiver mlrc_receiver;

/* Returns a receiver for one connection, or NULL if there is no memory. The options may be NULL. */
mlrc_receiver *mlrc_new(const mlrc_options *options);

/* Releases all that a receiver holds. It does nothing with NULL. */
void mlrc_free(mlrc_receiver *receiver);

/* Gives the receiver an entropy model's client file, so that the sender need not send it.
 * The file is not kept. Unless `id` is NULL, it is set to the model's ID. */
mlrc_status mlrc_add_model(mlrc_receiver *receiver, const void *file, size_t size, uint32_t *id);

/* Takes in a packet that arrived at `now`. Packets may be lost, repeated or out of order.
 * One that gives an error changes nothing that is drawn, so log the error and carry on.
 * One that finds no memory counts as lost, so the sender makes up for it. */
mlrc_status mlrc_apply(mlrc_receiver *receiver, mlrc_time now, const void *packet, size_t size);

/* Writes the bytes to send back, and returns how many. That is 0 if no
 * packet has arrived since the last call. Call it at least once a frame. */
size_t mlrc_write_ack(mlrc_receiver *receiver, mlrc_time now, uint8_t ack[MLRC_MAX_ACK]);

/* ---- Drawing ---- */

/* A view names exactly what a receiver drew, so that its sender can rewind to that. */
typedef struct mlrc_view {
    mlrc_time time;   /* on the sender's clock */
    uint64_t arrived; /* which packets before the newest had been decoded, in the sender's code */
    uint16_t newest;  /* the number of the newest that had */
} mlrc_view;

typedef struct mlrc_vec {
    double x, y, z;
} mlrc_vec;

typedef struct mlrc_quat {
    double x, y, z, w;
} mlrc_quat;

/* All that snapshots carry of one entity, in the axes that the sender names, or else with z up. */
typedef struct mlrc_entity {
    uint64_t id;
    size_t class_index; /* its place in mlrc_classes */
    mlrc_vec pos, vel;  /* the fields pos and vel, or zeros */
    double facing;      /* radians from -pi to pi, or the engine's yaw; NaN if it is not known */
    mlrc_quat rotation; /* the field rotation, or zeros */
    size_t value_count;
    /* The other fields in declared order: 3 values for a vector, 4 for a rotation and 1 for the
     * rest. Angles here are in degrees. A field that is for another client only is NaN. */
    double values[MLRC_MAX_VALUES];
} mlrc_entity;

/* Returns the view to draw at `now`. Its time never goes back. Before the
 * first snapshot, and after the sender's timeout, that is MLRC_NEVER. */
mlrc_view mlrc_view_at(const mlrc_receiver *receiver, mlrc_time now);

/* Gives each entity in a view in turn, and then returns false. Start with a cursor of 0. */
bool mlrc_next_entity(const mlrc_receiver *receiver, mlrc_view view, size_t *cursor,
                      mlrc_entity *entity);

/* Gives one entity as it is in a view, and returns false if it is not there.
 *
 * Each value lies between two that were sent. Only a position is carried on past the
 * newest snapshot, for 100 ms or the time between two snapshots, whichever is longer. */
bool mlrc_draw(const mlrc_receiver *receiver, mlrc_view view, uint64_t id, mlrc_entity *entity);

/* Gives the newest state of an entity, exactly as it was sent, and its time on the sender's clock
 * unless `time` is NULL. A client corrects its prediction of its own player by it. */
bool mlrc_newest(const mlrc_receiver *receiver, uint64_t id, mlrc_entity *entity, mlrc_time *time);

/* Writes a view as the sender reads it, to go with a shot. */
void mlrc_write_view(mlrc_view view, uint8_t bytes[MLRC_VIEW_SIZE]);

/* ---- Events ---- */

typedef enum mlrc_event_kind {
    MLRC_APPEARED = 1, /* an entity spawned, or came into view */
    MLRC_WENT,         /* it was removed, left the view or timed out */
    MLRC_MESSAGE       /* the server sent some bytes */
} mlrc_event_kind;

typedef struct mlrc_event {
    mlrc_event_kind kind;
    mlrc_time time;      /* of its snapshot, on the sender's clock */
    uint64_t id;         /* of the entity that appeared or went */
    size_t class_index;  /* likewise */
    const uint8_t *data; /* of a message; valid until the next mlrc_apply */
    size_t size;
} mlrc_event;

/* Gives the next thing that has happened up to a view: first the entities that have appeared,
 * then the messages, then the entities that have gone. Each frame, before drawing, call it until
 * it returns false. Events that are left come in the next frame.
 *
 * An entity that lived only between two frames both appears and goes. To draw it, give a
 * view the event's time. One that changes its class goes, and then appears. */
bool mlrc_next_event(mlrc_receiver *receiver, mlrc_view view, mlrc_event *event);

/* ---- What the sender declared ---- */

typedef enum mlrc_field_kind {
    MLRC_VECTOR = 1,
    MLRC_ANGLE,
    MLRC_ROTATION,
    MLRC_SCALAR,
    MLRC_DISCRETE
} mlrc_field_kind;

typedef struct mlrc_field {
    const char *name;
    double step; /* its precision; 0 if it is discrete */
    mlrc_field_kind kind;
    int first_value; /* its place in an entity's values; -1 for pos, vel, facing and rotation */
    bool owner_only;
} mlrc_field;

typedef struct mlrc_class {
    const char *name;
    const mlrc_field *fields;
    size_t field_count;
} mlrc_class;

/* Returns the classes and sets their count, which is 0 until
 * they have arrived. They are valid until the next mlrc_apply. */
const mlrc_class *mlrc_classes(const mlrc_receiver *receiver, size_t *count);

/* ---- Figures for a dashboard ---- */

typedef struct mlrc_stats {
    int64_t packets, bytes; /* totals of what was applied without an error */
    mlrc_time round_trip;   /* as the sender last measured it */
    mlrc_time view_delay;   /* how far what is drawn is behind the sender's present */
    double loss;            /* the share of the last few seconds' packets that have not arrived */
    double over_delta;      /* the size of snapshots over that in delta's codes; 0 if not known */
    size_t memory;          /* bytes that the receiver holds */
    int64_t stalls;         /* how often the view has passed the newest snapshot */
    int backlog;            /* snapshots that have arrived and are not yet drawn */
    bool stalled;           /* the view is past the newest snapshot */
} mlrc_stats;

mlrc_stats mlrc_stats_at(const mlrc_receiver *receiver, mlrc_time now);

/* Returns the estimate of the sender's clock at `now`. It needs a packet to mean anything. */
mlrc_time mlrc_sender_time(const mlrc_receiver *receiver, mlrc_time now);

#ifdef __cplusplus
}
#endif

#endif

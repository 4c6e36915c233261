/* mlreckon.h: mlreckon's sender, receiver and advisor, as a C library.
 *
 * Errors.  A call returns MLR_OK or an error code, and mlr_last_error gives the
 * cause. A null pointer, a negative count, a short buffer, and a handle that is
 * stale or of the wrong kind are all errors. The library cannot detect a pointer
 * that dangles, or that leads to less memory than its count says.
 *
 * Batches.  A bad item in a batch is left out and reported, and the rest go ahead.
 *
 * Threads.  Any thread may make any call. Calls on one receiver, one advisor, or
 * one sender and its peers take turns. Calls on different ones run in parallel,
 * and may share a model. The library never calls back.
 *
 * Memory.  The caller owns every buffer, and no pointer is kept after a call. An
 * array may be NULL if its count is 0. Calls that succeed allocate nothing once
 * the numbers of avatars, peers and unacknowledged packets stop growing.
 *
 * Units.  Times are microseconds on the caller's own steady clock, from any
 * origin within 9e15. Distances are in the game's unit, with z up. Angles are
 * radians from +x towards +y.
 *
 * The structs have no hidden padding and no pointers. Set reserved fields to 0.
 */
#ifndef MLRECKON_H
#define MLRECKON_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Changes whenever a struct or a function changes incompatibly. */
#define MLR_ABI_VERSION 1

#define MLR_DEFAULT_MTU 1200
#define MLR_MIN_PACKET 400 /* a budget in which any one update fits */
#define MLR_MAX_ACK 132    /* the largest ack, in bytes */

typedef int32_t mlr_status;
#define MLR_OK 0
#define MLR_ERR_ARGUMENT 1     /* a null pointer, or a value out of range */
#define MLR_ERR_HANDLE 2       /* stale, of the wrong kind, or another sender's peer */
#define MLR_ERR_SHORT_BUFFER 3 /* nothing is lost: call again with more room */
#define MLR_ERR_MODEL 4        /* missing, damaged, or from a newer release */
#define MLR_ERR_PACKET 5       /* a packet or ack was refused, and changed nothing */
#define MLR_ERR_INTERNAL 6     /* a fault in the library: the object can only be freed */

/* A handle names an object. It is never 0, and never reused. */
typedef uint64_t mlr_handle;
typedef mlr_handle mlr_model, mlr_sender, mlr_peer, mlr_receiver, mlr_advisor;

/* Returns the library's MLR_ABI_VERSION. Compare it with the header's first. */
uint32_t mlr_abi_version(void);

/* Returns the cause of this thread's latest error, in UTF-8, or "". The text is
 * valid until the thread's next error. Do not free it. */
const char *mlr_last_error(void);

/* Ends any object. A freed peer has left its sender, and a sender takes its
 * peers with it. A model may be freed while in use. Freeing 0 does nothing. */
mlr_status mlr_free(mlr_handle handle);

/* ---- Models ---- */

/* Loads a file that "mlreckon train" wrote. The path is UTF-8. */
mlr_status mlr_model_load(const char *path, mlr_model *model);

/* Reads the bytes of such a file. */
mlr_status mlr_model_read(const uint8_t *bytes, int32_t size, mlr_model *model);

/* Gives an untuned baseline: snapshot, hold, dr, dr2, kinematic, maadr or ant. */
mlr_status mlr_model_baseline(const char *name, mlr_model *model);

/* ---- Configuration ---- */

/* 88 bytes. Only threshold and tick_us are required: 0 is every other default. */
typedef struct mlr_config {
    mlr_model model;        /* 0 for dead reckoning */
    double threshold;       /* how far a replica may be from the truth */
    int64_t tick_us;        /* the usual time between ticks */
    int64_t heartbeat_us;   /* the longest time between updates of an avatar */
    int64_t lookahead_us;   /* how far replicas run behind the game */
    double angle_threshold; /* if not 0, facing is replicated to within it */
    double rate;            /* if not 0, updates a second in place of the threshold */
    double teleport_speed;  /* a faster step is a teleport; 0 estimates it */
    double interest_radius; /* how far a peer that follows an avatar sees */
    int32_t max_near;       /* the most avatars that such a peer is given */
    int32_t mtu;            /* the largest packet, from MLR_MIN_PACKET to 65536 */
    int32_t planar;         /* if not 0, heights are left out */
    int32_t reserved;
} mlr_config;

/* Fills in the defaults, and the settings that the model was trained for. For a
 * baseline, or a model of 0, set threshold and tick_us afterwards. */
mlr_status mlr_config_defaults(mlr_model model, mlr_config *config);

/* ---- Observations ---- */

typedef struct mlr_vec { /* 24 bytes */
    double x, y, z;
} mlr_vec;

#define MLR_HAS_FACING 1u
#define MLR_HAS_VELOCITY 2u
#define MLR_TELEPORTED 4u /* the avatar did not travel here */

/* 72 bytes: what the game knows of one avatar on one tick. */
typedef struct mlr_observation {
    uint64_t id;
    mlr_vec position;
    mlr_vec velocity; /* read only with MLR_HAS_VELOCITY */
    double facing;    /* read only with MLR_HAS_FACING */
    uint32_t flags;
    uint32_t reserved;
} mlr_observation;

/* ---- The sender, on the server ---- */

mlr_status mlr_sender_new(const mlr_config *config, mlr_sender *sender);

/* Takes in every avatar, moving or not, and queues the updates that are due.
 * A new id spawns an avatar. Time must not go back. */
mlr_status mlr_sender_tick(mlr_sender sender, int64_t now_us,
                           const mlr_observation *observations, int32_t count);

/* Ends the lives of avatars, from the next tick on. Unknown ids are ignored. */
mlr_status mlr_sender_remove(mlr_sender sender, const uint64_t *ids, int32_t count);

/* Gives the ids of the avatars that got an update in the last tick. With
 * MLR_ERR_SHORT_BUFFER, *count is the capacity needed. */
mlr_status mlr_sender_updated(mlr_sender sender, uint64_t *ids, int32_t capacity, int32_t *count);

/* Adds a peer, which sees every avatar from the next tick on. Pair it with a
 * new receiver. */
mlr_status mlr_sender_join(mlr_sender sender, mlr_peer *peer);

/* Limits a peer to the avatars within interest_radius of its own, which it is not sent. */
mlr_status mlr_peer_follow(mlr_peer peer, uint64_t id);

/* Limits a peer to these avatars, which need not have spawned yet. */
mlr_status mlr_peer_set_relevant(mlr_peer peer, const uint64_t *ids, int32_t count);

typedef struct mlr_stats { /* 32 bytes */
    int64_t packets;
    int64_t updates; /* repairs included, removals not */
    int64_t payload; /* bytes of updates and removals */
    int64_t bytes;   /* payload and the packets' headers */
} mlr_stats;

/* Gives the totals since a peer joined. */
mlr_status mlr_peer_stats(mlr_peer peer, mlr_stats *stats);

typedef struct mlr_budget { /* 16 bytes */
    mlr_peer peer;
    int32_t bytes; /* that the peer may still be sent; INT32_MAX for no limit */
    int32_t reserved;
} mlr_budget;

typedef struct mlr_packet { /* 24 bytes */
    mlr_peer peer;
    int32_t offset, size; /* in the call's buffer */
    uint16_t sequence;    /* for mlr_sender_delivered */
    uint16_t reserved[3];
} mlr_packet;

/* Writes the waiting packets of many peers into buffer, most urgent updates
 * first, and lists *packet_count of them in packets. Each packet's size is taken
 * from its peer's budget, so refill the budgets on each tick. What does not fit
 * a budget waits for a later tick.
 *
 * It starts at budgets[*next], and moves *next past each peer that is done. It
 * stops early when buffer or packets is full, so set *next to 0, and call and
 * send until *next is budget_count. Any buffer of at least the MTU will do.
 * The packets listed are good even if the call reports a bad peer. */
mlr_status mlr_sender_packets(mlr_sender sender,
                              mlr_budget *budgets, int32_t budget_count, int32_t *next,
                              uint8_t *buffer, int32_t buffer_size,
                              mlr_packet *packets, int32_t packet_capacity, int32_t *packet_count);

typedef struct mlr_ack { /* 24 bytes */
    mlr_peer peer;
    int64_t arrived_us;   /* on the clock of the ticks */
    int32_t offset, size; /* in the call's buffer */
} mlr_ack;

/* Takes in what many peers' mlr_receiver_ack wrote. Acks may be lost, repeated
 * or out of order. */
mlr_status mlr_sender_acks(mlr_sender sender, const mlr_ack *acks, int32_t count,
                           const uint8_t *buffer, int32_t buffer_size);

typedef struct mlr_delivery { /* 24 bytes */
    mlr_peer peer;
    int64_t learned_us; /* when the game learned of it, on the clock of the ticks */
    uint16_t sequence;  /* of the mlr_packet */
    uint16_t reserved[3];
} mlr_delivery;

/* Is mlr_sender_acks for a game with acks of its own: these packets reached
 * their receivers. */
mlr_status mlr_sender_delivered(mlr_sender sender, const mlr_delivery *deliveries, int32_t count);

/* ---- The receiver, on each client ---- */

/* Makes a receiver for one connection. It needs no model. Corrections are
 * blended in over smoothing_us, at the price of error past the threshold. */
mlr_status mlr_receiver_new(int64_t smoothing_us, mlr_receiver *receiver);

/* Takes in a packet. Packets may be lost, repeated or out of order. */
mlr_status mlr_receiver_apply(mlr_receiver receiver, int64_t now_us, const uint8_t *packet, int32_t size);

/* Writes the ack to send back. *size is 0 if no packet has arrived since the
 * last. Call it once a frame, with a capacity of at least MLR_MAX_ACK. */
mlr_status mlr_receiver_ack(mlr_receiver receiver, int64_t now_us,
                            uint8_t *buffer, int32_t capacity, int32_t *size);

typedef struct mlr_pose { /* 40 bytes */
    uint64_t id;
    mlr_vec position;
    double facing; /* NaN unless the sender has an angle_threshold */
} mlr_pose;

/* Gives the pose of every avatar. One that is not listed has gone. With
 * MLR_ERR_SHORT_BUFFER, *count is the capacity needed. */
mlr_status mlr_receiver_poses(mlr_receiver receiver, int64_t now_us,
                              mlr_pose *poses, int32_t capacity, int32_t *count);

/* Gives one avatar's pose. *known is 0 if it is unknown, removed or timed out. */
mlr_status mlr_receiver_pose(mlr_receiver receiver, int64_t now_us, uint64_t id,
                             mlr_pose *pose, int32_t *known);

/* ---- The advisor, for a game that keeps its own netcode ---- */

/* Makes an advisor. The model that is trained for this use is lead. */
mlr_status mlr_advisor_new(const mlr_config *config, mlr_advisor *advisor);

/* These two are as for a sender. */
mlr_status mlr_advisor_tick(mlr_advisor advisor, int64_t now_us,
                            const mlr_observation *observations, int32_t count);
mlr_status mlr_advisor_remove(mlr_advisor advisor, const uint64_t *ids, int32_t count);

typedef struct mlr_advice { /* 32 bytes */
    mlr_vec velocity;
    int32_t known; /* 0 for an avatar that the advisor does not have */
    int32_t reserved;
} mlr_advice;

/* Gives, for each id, the velocity to send to a dead-reckoning client in place
 * of the true one. Each costs a run of the model, so ask only when an update is due. */
mlr_status mlr_advisor_velocities(mlr_advisor advisor, const uint64_t *ids, int32_t count,
                                  mlr_advice *advice);

#ifdef __cplusplus
}
#endif

#endif /* MLRECKON_H */

/* mlreckon.h: mlreckon's sender, receiver and advisor, as a C library.
 *
 * Errors.  A call returns MLR_OK or an error code, and mlr_last_error gives the
 * cause. A null pointer, a negative count, a short buffer, and a handle that is
 * stale or of the wrong kind are all errors. The library cannot detect a pointer
 * that dangles, or that leads to less memory than its count says.
 *
 * Batches.  A bad item in a batch is left out and reported, and the rest go ahead.
 *
 * Threads.  Any thread may make any call. Calls on one object take turns, and
 * calls on different ones run in parallel. So do a sender's packets, acks and
 * deliveries for different peers. Its other calls, and freeing a peer, hold up
 * all of its peers. Objects may share a model. The library never calls back.
 *
 * Memory.  The caller owns every buffer, and no pointer is kept after a call. An
 * array may be NULL if its count is 0. Calls that succeed allocate nothing once
 * the numbers of avatars, peers and unacknowledged packets stop growing, except
 * to learn or to take in a model.
 *
 * Units.  Times are microseconds on the caller's own steady clock, from any
 * origin within 9e15. Distances are in the game's unit. Unless mlr_config names
 * other axes, z is up, and facing is in radians from +x towards +y.
 *
 * Structs.  They have no hidden padding. Set reserved fields to 0. Where a struct
 * starts with size, set that to its sizeof, even if the call only writes to it:
 *
 *     mlr_config config = {.size = sizeof config};
 *
 * A later release may add fields at the end of such a struct. The library reads
 * and writes only size bytes, and takes the fields past them as 0, so a program
 * needs no rebuild. It refuses a size from a header that is newer than itself.
 */
#ifndef MLRECKON_H
#define MLRECKON_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Changes whenever a struct or a function changes incompatibly. */
#define MLR_ABI_VERSION 2

#define MLR_DEFAULT_MTU 1100
#define MLR_MIN_PACKET 400 /* a budget in which any one update fits */
#define MLR_MAX_ACK 132    /* the largest ack, in bytes */
#define MLR_MAX_MESSAGE 16384
#define MLR_MAX_BACKLOG 262144 /* bytes of messages that one peer has not yet acknowledged */

typedef int32_t mlr_status;
#define MLR_OK 0
#define MLR_ERR_ARGUMENT 1     /* a null pointer, or a value out of range */
#define MLR_ERR_HANDLE 2       /* stale, of the wrong kind, or another sender's peer */
#define MLR_ERR_SHORT_BUFFER 3 /* nothing is lost: call again with more room */
#define MLR_ERR_MODEL 4        /* missing, damaged, or from a newer release */
#define MLR_ERR_PACKET 5       /* a packet or ack was refused, and changed nothing */
#define MLR_ERR_INTERNAL 6     /* a fault in the library: the object can only be freed */
#define MLR_ERR_FILE 7         /* a recording could not be started or written */
#define MLR_ERR_BACKLOG 8      /* a peer is at MLR_MAX_BACKLOG, and is not sent the message */

/* A handle names an object. It is never 0, and never reused. */
typedef uint64_t mlr_handle;
typedef mlr_handle mlr_model, mlr_sender, mlr_peer, mlr_receiver, mlr_advisor, mlr_recorder, mlr_learner;

/* Returns the library's MLR_ABI_VERSION. Compare it with the header's first. */
uint32_t mlr_abi_version(void);

/* On Linux, a host that runs .NET, Mono or the Boehm collector must call this first.
 * It puts back the handlers that the host had before the library loaded: those for
 * faults, and those that stop a thread for a collection (SIGPWR, SIGXCPU and the
 * real-time signals). From then on, the latter are blocked during each call.
 * A bad address inside the library is then the host's crash, and no longer
 * MLR_ERR_INTERNAL. On other systems, and a second time, it does nothing. */
void mlr_restore_signals(void);

/* Returns the cause of this thread's latest error, in UTF-8, or "". The text is
 * valid until the thread's next error. Do not free it. */
const char *mlr_last_error(void);

/* Ends any object. A freed peer has left its sender, and a sender takes its
 * peers with it. A model or a learner may be freed while in use. A recorder
 * finishes its file, and reports any write that failed. Freeing 0 does nothing. */
mlr_status mlr_free(mlr_handle handle);

/* ---- Models ---- */

/* Loads a file that "mlreckon train" wrote. The path is UTF-8. */
mlr_status mlr_model_load(const char *path, mlr_model *model);

/* Reads the bytes of such a file. */
mlr_status mlr_model_read(const uint8_t *bytes, int32_t size, mlr_model *model);

/* Gives the bytes of a model's file. With MLR_ERR_SHORT_BUFFER, *size is the capacity needed. */
mlr_status mlr_model_write(mlr_model model, uint8_t *buffer, int32_t capacity, int32_t *size);

/* Gives an untuned baseline: delta for snapshots, and snapshot, hold, dr, dr2,
 * kinematic, maadr or ant for threshold updates. */
mlr_status mlr_model_baseline(const char *name, mlr_model *model);

/* Gives the bytes for mlr_receiver_add_model. *size is 0 unless the model is
 * entropy. With MLR_ERR_SHORT_BUFFER, *size is the capacity needed. */
mlr_status mlr_model_client_file(mlr_model model, uint8_t *buffer, int32_t capacity, int32_t *size);

#define MLR_VECTOR 1   /* 3 values */
#define MLR_ANGLE 2    /* 1 value, in degrees unless the field is facing */
#define MLR_ROTATION 3 /* 4 values: a quaternion x, y, z, w */
#define MLR_SCALAR 4   /* 1 value */
#define MLR_DISCRETE 5 /* 1 value: a whole number of 32 bits, never interpolated */

typedef struct mlr_field { /* 168 bytes: one thing that snapshots carry */
    char class_name[72], name[72];
    double step;
    int32_t class_index;
    int32_t kind;  /* MLR_VECTOR to MLR_DISCRETE */
    int32_t value; /* where it starts in an entity's values; -1 if mlr_entity holds it */
    int32_t owner_only;
} mlr_field;

/* Lists the fields that an entropy model was trained for, class by class. With
 * MLR_ERR_SHORT_BUFFER, *count is the capacity needed. */
mlr_status mlr_model_fields(mlr_model model, mlr_field *fields, int32_t capacity, int32_t *count);

/* ---- Configuration ---- */

/* Makes a learner, through which senders of snapshots share what they learn. Together
 * they take the time and memory of one, and a new sender starts with their model. They
 * must have the same classes, planar, axes and time between snapshots. */
mlr_status mlr_learner_new(mlr_learner *learner);

/* The axes in which snapshots' positions, rotations and facing are observed and drawn. */
#define MLR_Z_UP 0   /* right-handed; facing in radians from +x towards +y */
#define MLR_UNITY 1  /* left-handed, y up; facing in degrees from +z towards +x */
#define MLR_GODOT 2  /* right-handed, y up; facing in radians from -z towards -x */
#define MLR_UNREAL 3 /* left-handed, z up; facing in degrees from +x towards +y */

/* 112 bytes. Snapshots require tick_us, and threshold updates the threshold too.
 * 0 is every other default. */
typedef struct mlr_config {
    uint32_t size;
    int32_t planar;         /* if not 0, heights are left out */
    mlr_model model;        /* 0 for dead reckoning, or with snapshots to learn one */
    double threshold;       /* how far a replica may be from the truth */
    int64_t tick_us;        /* the usual time between ticks */
    int64_t heartbeat_us;   /* the longest time between updates of an avatar */
    int64_t lookahead_us;   /* how far replicas run behind the game */
    double angle_threshold; /* if not 0, facing is replicated to within it */
    double rate;            /* if not 0, snapshots a second, or updates in place of the threshold */
    double teleport_speed;  /* a faster step is a teleport; 0 estimates it */
    double interest_radius; /* how far a peer that follows an avatar sees */
    int32_t max_near;       /* the most avatars that such a peer is given */
    int32_t mtu;            /* the largest packet, from MLR_MIN_PACKET to 65536 */
    /* The rest is for snapshots. */
    mlr_learner learner; /* 0 to learn alone */
    int32_t axes;        /* MLR_Z_UP to MLR_UNREAL */
    int32_t no_learning; /* if 0, the sender learns, even beside a trained model */
    int32_t no_checksum; /* if not 0, the transport refuses damaged packets, as QUIC and TLS do */
    int32_t reserved;
} mlr_config;

/* Fills in all but size: the defaults, and the settings that the model was trained
 * for. For a baseline, or a model of 0, set threshold and tick_us afterwards. */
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

typedef struct mlr_quaternion { /* 32 bytes */
    double x, y, z, w;
} mlr_quaternion;

/* 104 bytes: one entity of a snapshot, as it is observed or drawn. It holds the
 * fields pos, vel, facing and rotation. Its other fields lie in declared order in
 * a separate array of values: those of entities[i] start at values[i * stride].
 * Any stride that has room for every class will do. */
typedef struct mlr_entity {
    uint64_t id;
    mlr_vec position, velocity;
    double facing; /* NaN if it is not known */
    mlr_quaternion rotation;
    int32_t class_index;
    uint32_t flags; /* MLR_TELEPORTED, and MLR_HAS_VELOCITY to record an undeclared vel */
} mlr_entity;

#define MLR_MAX_VALUES 256 /* a stride that has room for any class */

/* 18 bytes that name exactly what a receiver drew. Send them as they are. The
 * first 8 are the view time on the sender's clock, lowest byte first. */
typedef struct mlr_view {
    uint8_t bytes[18];
} mlr_view;

/* ---- The sender, on the server ---- */

/* Makes a sender of threshold updates or, with an entropy model, of snapshots of
 * the classes that it was trained for. */
mlr_status mlr_sender_new(const mlr_config *config, mlr_sender *sender);

/* A kind of entity, such as a player or a ball. */
typedef struct mlr_class {
    uint32_t size; /* the same in every class of an array */
    uint32_t reserved;
    const char *name;   /* may be NULL if there is only one class */
    const char *fields; /* such as "pos=0.01,facing=1,pitch=angle:1,health=1,ammo=owner:discrete" */
    double weight;      /* multiplies its entities' priority under a budget; 0 stands for 1 */
} mlr_class;

/* Makes a sender of snapshots of these classes. */
mlr_status mlr_sender_new_snapshots(const mlr_config *config, const mlr_class *classes, int32_t class_count,
                                    mlr_sender *sender);

/* Replaces the model, and drops no client. The new one must be for the same kind
 * of replication, and 0 is as in mlr_config. After an error nothing has changed. */
mlr_status mlr_sender_set_model(mlr_sender sender, mlr_model model);

/* Gives the entropy model that suits the sender's play best: the one that it has learned,
 * or the one that it was given. *model is 0 if there is neither yet. Save it with
 * mlr_model_write, and the next match saves bytes from its first seconds. Free it. */
mlr_status mlr_sender_model(mlr_sender sender, mlr_model *model);

/* Takes in every avatar, moving or not, and queues the updates that are due.
 * A new id spawns an avatar. Time must not go back. */
mlr_status mlr_sender_tick(mlr_sender sender, int64_t now_us,
                           const mlr_observation *observations, int32_t count);

/* Like mlr_sender_tick, with classes, rotations and values. */
mlr_status mlr_sender_tick_entities(mlr_sender sender, int64_t now_us, const mlr_entity *entities,
                                    int32_t count, const double *values, int32_t stride);

/* Ends the lives of avatars, from the next tick on. Unknown ids are ignored. */
mlr_status mlr_sender_remove(mlr_sender sender, const uint64_t *ids, int32_t count);

/* Gives the ids of the avatars that got an update in the last tick. With
 * MLR_ERR_SHORT_BUFFER, *count is the capacity needed. */
mlr_status mlr_sender_updated(mlr_sender sender, uint64_t *ids, int32_t capacity, int32_t *count);

/* Adds a peer, which sees every avatar from the next tick on. Pair it with a
 * new receiver. */
mlr_status mlr_sender_join(mlr_sender sender, mlr_peer *peer);

/* Like mlr_sender_join, for a transport that delivers every packet in order. The
 * peer needs no acks. */
mlr_status mlr_sender_join_reliable(mlr_sender sender, mlr_peer *peer);

/* Gives a peer the round trip that the game measures, in place of its own estimate. */
mlr_status mlr_peer_set_round_trip(mlr_peer peer, int64_t round_trip_us);

/* Says that the receiver holds the model with this id, from mlr_receiver_add_model.
 * Acks say so too, so only a peer without them needs it. */
mlr_status mlr_peer_set_client_model(mlr_peer peer, uint32_t model_id);

/* For lag compensation, gives entities exactly as the peer's receiver drew them in
 * a view of the last 64 snapshots. Of the ids, it lists the *count that were
 * drawn. entities and values need room for id_count. */
mlr_status mlr_peer_rewind(mlr_peer peer, const mlr_view *view, const uint64_t *ids, int32_t id_count,
                           mlr_entity *entities, double *values, int32_t stride, int32_t *count);

/* Limits a peer to the avatars within interest_radius of its own, which it is not sent. */
mlr_status mlr_peer_follow(mlr_peer peer, uint64_t id);

/* Limits a peer to these avatars, which need not have spawned yet. */
mlr_status mlr_peer_set_relevant(mlr_peer peer, const uint64_t *ids, int32_t count);

/* Says which entities are the peer's, in place of any earlier list. It is always sent
 * those, before any others, and with the fields that are for the owner only. Those
 * values are NaN for other peers. The ids need not have spawned yet. */
mlr_status mlr_peer_own(mlr_peer peer, const uint64_t *ids, int32_t count);

/* Queues a copy of a message, which goes with the peer's next snapshot. Messages arrive
 * once and in order. mlr_receiver_event gives each when the view reaches that snapshot. */
mlr_status mlr_peer_send(mlr_peer peer, const uint8_t *message, int32_t size);

/* Like mlr_peer_send, to each peer that sees an entity. That may be one which the next
 * tick spawns, or which the last removed. With MLR_ERR_BACKLOG, the other peers are sent it. */
mlr_status mlr_sender_broadcast(mlr_sender sender, uint64_t id, const uint8_t *message, int32_t size);

typedef struct mlr_peer_figures { /* 80 bytes */
    uint32_t size;
    int32_t backlog; /* avatars that wait to be sent */
    /* The next four are totals since the peer joined. */
    int64_t packets;
    int64_t updates; /* repairs included, removals not */
    int64_t payload; /* bytes of updates, removals, parity and messages */
    int64_t bytes;   /* payload, the packets' headers, and any schema or model */
    int64_t round_trip_us;
    double loss;             /* the share of recent packets */
    double over_delta;       /* recent payload over delta's; 0 for threshold updates */
    int64_t model_bytes;     /* the part of bytes that models have taken */
    int64_t missed_messages; /* broadcasts that found its backlog full */
} mlr_peer_figures;

/* Gives the totals and the present state of a peer's link. */
mlr_status mlr_peer_dashboard(mlr_peer peer, mlr_peer_figures *figures);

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

/* Like mlr_sender_acks, for a game with acks of its own: these packets reached
 * their receivers. */
mlr_status mlr_sender_delivered(mlr_sender sender, const mlr_delivery *deliveries, int32_t count);

/* Writes all that the sender observes from the next tick on to a new file, as a
 * trace for "mlreckon train". It refuses a path that exists. A tick never waits
 * for the file. It takes the place of any earlier recorder. Free each recorder,
 * before or after its sender, to finish its file. */
mlr_status mlr_sender_record(mlr_sender sender, const char *path, mlr_recorder *recorder);

/* Gives how many observations were left out, because writing failed or fell far behind. */
mlr_status mlr_recorder_dropped(mlr_recorder recorder, int64_t *dropped);

/* ---- The receiver, on each client ---- */

typedef struct mlr_receiver_options { /* 32 bytes */
    uint32_t size;
    uint32_t reserved;
    /* Snapshots are drawn this long after they arrive. With 0, the delay adapts to jitter and loss. */
    int64_t view_delay_us;
    /* Threshold updates are blended in over this time, at the price of error past the threshold. */
    int64_t smoothing_us;
    /* If not 0, it caps the delay that adapts. A snapshot that comes later than that is extrapolated to. */
    int64_t max_view_delay_us;
} mlr_receiver_options;

/* Makes a receiver for one connection. It needs no model. options may be NULL. */
mlr_status mlr_receiver_new(const mlr_receiver_options *options, mlr_receiver *receiver);

/* Takes in what mlr_model_client_file gave, so that the sender need not send it. */
mlr_status mlr_receiver_add_model(mlr_receiver receiver, const uint8_t *bytes, int32_t size, uint32_t *model_id);

/* Takes in a packet. Packets may be lost, repeated or out of order. */
mlr_status mlr_receiver_apply(mlr_receiver receiver, int64_t now_us, const uint8_t *packet, int32_t size);

/* Writes the ack to send back. *size is 0 if no packet has arrived since the
 * last. Call it once a frame, with a capacity of at least MLR_MAX_ACK. */
mlr_status mlr_receiver_ack(mlr_receiver receiver, int64_t now_us,
                            uint8_t *buffer, int32_t capacity, int32_t *size);

typedef struct mlr_pose { /* 40 bytes */
    uint64_t id;
    mlr_vec position;
    double facing; /* NaN unless the sender replicates it */
} mlr_pose;

/* Gives the pose of every avatar. One that is not listed has gone. With
 * MLR_ERR_SHORT_BUFFER, *count is the capacity needed. */
mlr_status mlr_receiver_poses(mlr_receiver receiver, int64_t now_us,
                              mlr_pose *poses, int32_t capacity, int32_t *count);

/* Gives one avatar's pose. *known is 0 if it is unknown, removed or timed out. */
mlr_status mlr_receiver_pose(mlr_receiver receiver, int64_t now_us, uint64_t id,
                             mlr_pose *pose, int32_t *known);

/* Gives every entity of a sender of snapshots, and the view that they are in. With
 * MLR_ERR_SHORT_BUFFER, *count is the capacity needed. values needs room for
 * capacity * stride. */
mlr_status mlr_receiver_entities(mlr_receiver receiver, int64_t now_us, mlr_view *view, mlr_entity *entities,
                                 int32_t capacity, double *values, int32_t stride, int32_t *count);

/* Gives the newest state of an entity that has arrived, exactly as it was sent, and its
 * time on the sender's clock. A client corrects its prediction of its own player by it.
 * values needs room for stride. *known is 0 if the entity is not there. */
mlr_status mlr_receiver_newest(mlr_receiver receiver, uint64_t id, int64_t *time_us, mlr_entity *entity,
                               double *values, int32_t stride, int32_t *known);

#define MLR_APPEARED 1 /* an entity spawned, or came into view */
#define MLR_WENT 2     /* it was removed, left the view or timed out */
#define MLR_MESSAGE 3

typedef struct mlr_event { /* 128 bytes: something that the view has reached */
    uint32_t size;
    int32_t kind;         /* MLR_APPEARED to MLR_MESSAGE, or 0 if there are no more */
    int64_t time_us;      /* of its snapshot, on the sender's clock */
    mlr_entity entity;    /* as it appeared; of one that went, only the id and class */
    int32_t message_size; /* in the call's buffer */
    int32_t reserved;
} mlr_event;

/* Gives the next thing that has happened up to the view of now_us: first the entities that
 * have appeared, then the messages, then the entities that have gone. Before each frame is
 * drawn, call it until kind is 0, with a capacity of at least MLR_MAX_MESSAGE. An entity
 * that lived only between two frames both appears and goes. */
mlr_status mlr_receiver_event(mlr_receiver receiver, int64_t now_us, mlr_event *event,
                              uint8_t *buffer, int32_t capacity);

/* Like mlr_model_fields, for the classes that the sender declared. There are none
 * until those have arrived. */
mlr_status mlr_receiver_fields(mlr_receiver receiver, mlr_field *fields, int32_t capacity, int32_t *count);

typedef struct mlr_receiver_figures { /* 72 bytes */
    uint32_t size;
    uint32_t reserved;
    int64_t packets, bytes; /* totals */
    int64_t round_trip_us;
    double loss; /* the share of recent packets */
    /* The rest is 0 for threshold updates. */
    int64_t view_delay_us; /* how far what is drawn is behind the sender's present */
    int64_t stalls;        /* how often the view has run past the newest snapshot */
    int32_t stalled;       /* whether it has now */
    int32_t backlog;       /* snapshots that have arrived and are not yet drawn */
    double over_delta;     /* as the sender last reported it */
} mlr_receiver_figures;

/* Gives the totals and the present state of a receiver's link. */
mlr_status mlr_receiver_dashboard(mlr_receiver receiver, int64_t now_us, mlr_receiver_figures *figures);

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

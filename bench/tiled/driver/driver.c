/* Plays the ticks of run.go through libmlreckon: driver MODEL < PLAN
 * driver.go writes the plan, and reads the JSON that this prints. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "mlreckon.h"

enum { BATCH = 256 }; /* packets in one call */

static struct {
    int64_t avatars, clips, clip_ticks, spawn_ticks, settle_ticks, timed_ticks, client_model;
    double interest_radius;
} plan;
static struct place { double x, y; int64_t clip; } *places;
static struct pose { mlr_vec position; double facing; } *poses;

static mlr_config config = {.size = sizeof config};
static mlr_sender sender;
static mlr_observation *observations;
static mlr_budget *budgets;
static mlr_delivery *sent; /* on the last tick, to be acknowledged on this one */
static int32_t peer_count, sent_count, sent_capacity;

static void require(int holds, const char *otherwise) {
    if (!holds) {
        fprintf(stderr, "%s\n", otherwise);
        exit(EXIT_FAILURE);
    }
}

static void check(mlr_status status) {
    if (status != MLR_OK)
        require(0, mlr_last_error());
}

static void *allocate(size_t count, size_t size) {
    void *items = calloc(count, size);
    require(items != NULL, "out of memory");
    return items;
}

static void *take(void *items, size_t count, size_t size) {
    require(fread(items, size, count, stdin) == count, "the plan is truncated");
    return items;
}

static int64_t nanoseconds(clockid_t clock) {
    struct timespec t;
    clock_gettime(clock, &t);
    return t.tv_sec * INT64_C(1000000000) + t.tv_nsec;
}

static int32_t observe(int64_t tick) {
    int32_t alive = tick < plan.spawn_ticks ? plan.avatars * (tick + 1) / plan.spawn_ticks : plan.avatars;
    for (int32_t id = 0; id < alive; id++) {
        struct pose p = poses[tick * plan.clips + places[id].clip];
        p.position.x += places[id].x;
        p.position.y += places[id].y;
        observations[id] = (mlr_observation){.id = id, .position = p.position, .facing = p.facing, .flags = MLR_HAS_FACING};
    }
    return alive;
}

typedef struct { int64_t wall, cpu; } span; /* nanoseconds */

static void print_span(const char *before, span s) {
    printf("%s{\"wall\": %" PRId64 ", \"cpu\": %" PRId64 "}", before, s.wall, s.cpu);
}

/* Returns the time of the sender's work on one tick. */
static span play(int64_t tick) {
    static uint8_t buffer[BATCH * MLR_DEFAULT_MTU];
    static mlr_packet packets[BATCH];
    int32_t alive = observe(tick);
    int64_t now = tick * config.tick_us;
    span start = {nanoseconds(CLOCK_MONOTONIC), nanoseconds(CLOCK_PROCESS_CPUTIME_ID)};

    check(mlr_sender_delivered(sender, sent, sent_count));
    sent_count = 0;
    check(mlr_sender_tick(sender, now, observations, alive));
    for (int32_t i = 0; i < peer_count; i++)
        budgets[i].bytes = INT32_MAX;
    for (int32_t next = 0, count; next < peer_count;) {
        check(mlr_sender_packets(sender, budgets, peer_count, &next, buffer, sizeof buffer, packets, BATCH, &count));
        require(sent_count + count <= sent_capacity, "too many packets on one tick");
        for (int32_t i = 0; i < count; i++)
            sent[sent_count++] = (mlr_delivery){packets[i].peer, now + config.tick_us, packets[i].sequence, {0}};
    }
    return (span){nanoseconds(CLOCK_MONOTONIC) - start.wall, nanoseconds(CLOCK_PROCESS_CPUTIME_ID) - start.cpu};
}

static void join(void) {
    peer_count = plan.interest_radius > 0 ? plan.avatars : 1;
    for (int32_t id = 0; id < peer_count; id++) {
        check(mlr_sender_join(sender, &budgets[id].peer));
        check(mlr_peer_set_client_model(budgets[id].peer, plan.client_model));
        if (plan.interest_radius > 0)
            check(mlr_peer_follow(budgets[id].peer, id));
    }
}

static int64_t updates(void) {
    int64_t sum = 0;
    for (int32_t i = 0; i < peer_count; i++) {
        mlr_peer_figures figures = {.size = sizeof figures};
        check(mlr_peer_dashboard(budgets[i].peer, &figures));
        sum += figures.updates;
    }
    return sum;
}

int main(int argc, char **argv) {
    require(argc == 2, "usage: driver MODEL < PLAN");
    take(&plan, 1, sizeof plan);
    size_t pose_count = plan.clips * plan.clip_ticks;
    places = take(allocate(plan.avatars, sizeof *places), plan.avatars, sizeof *places);
    poses = take(allocate(pose_count, sizeof *poses), pose_count, sizeof *poses);
    observations = allocate(plan.avatars, sizeof *observations);
    budgets = allocate(plan.avatars, sizeof *budgets);
    sent_capacity = 16 * plan.avatars;
    sent = allocate(sent_capacity, sizeof *sent);

    mlr_model model;
    check(mlr_model_load(argv[1], &model));
    check(mlr_config_defaults(model, &config));
    config.interest_radius = plan.interest_radius;
    check(mlr_sender_new(&config, &sender));

    int64_t tick = 0;
    while (tick < plan.spawn_ticks)
        play(tick++);
    join();
    print_span("{\"join\": ", play(tick++));
    printf(", \"ticks\": [");
    while (tick < plan.spawn_ticks + plan.settle_ticks)
        play(tick++);
    int64_t before = updates();
    for (int64_t i = 0; i < plan.timed_ticks; i++)
        print_span(i ? ", " : "", play(tick++));
    printf("], \"updates\": %" PRId64 "}\n", updates() - before);
    return EXIT_SUCCESS;
}

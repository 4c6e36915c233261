#include "check.h"
#include "counting.h"
#include "replay.h"
#include "tests.h"

/* Returns how many allocations it takes. */
static size_t agrees_with_go(const struct transcript *t, size_t connect) {
    struct counting c = {0, 0, 0, 0};
    CHECK(replay_connection(t, connect, counting_allocator(&c)));
    CHECK(c.held == 0);
    return c.calls;
}

/* A call that fails for want of memory must do no harm,
 * so that every line agrees once it is made again. */
static void survives_each_failed_allocation(const struct transcript *t, size_t connect,
                                            size_t allocations) {
    size_t unharmed = 0;
    for (size_t call = 1; call <= allocations; call++) {
        struct counting c = {0, call, 0, 0};
        unharmed += replay_connection(t, connect, counting_allocator(&c));
        CHECK(c.calls >= call && c.held == 0);
    }
    CHECK(unharmed > 0);
}

static void stays_under_each_cap(const struct transcript *t, size_t connect) {
    size_t end = transcript_next_connection(t, connect + 1);
    for (size_t cap = 1024; cap < 512 << 10; cap += cap / 4) {
        struct counting c = {0, 0, 0, 0};
        mlrc_options options = {0, 0, cap, counting_allocator(&c)};
        mlrc_receiver *r = mlrc_new(&options);
        for (const struct line *line = &t->lines[connect]; r != NULL && line < &t->lines[end];
             line++) {
            if (line->bytes != NULL) {
                give_bytes(r, line);
                CHECK(mlrc_stats_at(r, line->time).memory == c.held);
            }
        }
        mlrc_free(r);
        CHECK(c.peak <= cap && c.held == 0);
    }
}

void test_golden(const char *transcript_path) {
    struct transcript t = transcript_load(transcript_path);
    size_t connect = transcript_next_connection(&t, 0);
    CHECK(connect < t.count);
    for (; connect < t.count; connect = transcript_next_connection(&t, connect + 1)) {
        survives_each_failed_allocation(&t, connect, agrees_with_go(&t, connect));
        stays_under_each_cap(&t, connect);
    }
    transcript_free(&t);
}

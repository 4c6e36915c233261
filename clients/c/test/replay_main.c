/* Checks every line of some transcripts, and times the decoding of their packets.
 *
 *   replay FILE...
 */
#include <time.h>

#include "check.h"
#include "replay.h"

#define ROUNDS 5

/* Returns the CPU time, in seconds, that a new receiver takes
 * to apply each packet of a connection and give a view. */
static double time_packets(const struct transcript *t, size_t connect, mlrc_stats *stats) {
    size_t end = transcript_next_connection(t, connect + 1);
    mlrc_options options = line_options(&t->lines[connect]);
    mlrc_receiver *receiver = mlrc_new(&options);
    struct line *packets = (struct line *)calloc(end - connect, sizeof *packets);
    CHECK(receiver != NULL && packets != NULL);
    size_t count = 0;
    for (const struct line *line = &t->lines[connect]; line < &t->lines[end]; line++) {
        if (line_is(line, "model")) {
            CHECK(mlrc_add_model(receiver, line->bytes, line->size, NULL) == MLRC_OK);
        } else if (line_is_packet(line)) {
            packets[count++] = *line;
        }
    }
    clock_t start = clock();
    for (size_t i = 0; i < count; i++) {
        mlrc_apply(receiver, packets[i].time, packets[i].bytes, packets[i].size);
        mlrc_view_at(receiver, packets[i].time);
    }
    double seconds = (double)(clock() - start) / CLOCKS_PER_SEC;
    *stats = mlrc_stats_at(receiver, 0);
    free(packets);
    mlrc_free(receiver);
    return seconds;
}

static void report(const struct transcript *t, size_t connect) {
    mlrc_stats stats;
    double best = time_packets(t, connect, &stats);
    for (int round = 1; round < ROUNDS; round++) {
        double seconds = time_packets(t, connect, &stats);
        best = seconds < best ? seconds : best;
    }
    printf("%s:%zu: agrees; %lld packets in %.2f ms, the best of %d rounds; %zu KiB held\n",
           t->path, connect + 1, (long long)stats.packets, 1000 * best, ROUNDS,
           stats.memory / 1024);
}

int main(int argc, char **argv) {
    const mlrc_allocator usual = {NULL, NULL, NULL};
    for (int i = 1; i < argc; i++) {
        struct transcript t = transcript_load(argv[i]);
        size_t connect = transcript_next_connection(&t, 0);
        CHECK(connect < t.count);
        for (; connect < t.count; connect = transcript_next_connection(&t, connect + 1)) {
            CHECK(replay_connection(&t, connect, usual));
            report(&t, connect);
        }
        transcript_free(&t);
    }
    return 0;
}

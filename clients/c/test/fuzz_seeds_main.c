/* Writes the fuzzer's first inputs: each golden connection
 * and its start, a schema and a model of version 1. */
#include "check.h"
#include "fuzz.h"
#include "sender.h"
#include "transcript.h"

#define START_PACKETS 12

static FILE *create_seed(const char *folder, const char *name, size_t number) {
    char path[4096];
    CHECK(snprintf(path, sizeof path, "%s/%s-%zu", folder, name, number) < (int)sizeof path);
    FILE *seed = fopen(path, "wb");
    CHECK(seed != NULL);
    return seed;
}

static void write_step(FILE *seed, enum step_kind kind, mlrc_time since, struct bytes bytes) {
    int64_t units = clamp64(since / STEP_TIME_UNIT, 0, UINT16_MAX);
    const uint8_t head[STEP_HEAD] = {(uint8_t)kind, (uint8_t)units, (uint8_t)(units >> 8),
                                     (uint8_t)bytes.size, (uint8_t)(bytes.size >> 8)};
    CHECK(bytes.size <= UINT16_MAX && fwrite(head, sizeof head, 1, seed) == 1);
    CHECK(bytes.size == 0 || fwrite(bytes.data, bytes.size, 1, seed) == 1);
}

static void write_connection(FILE *seed, const struct transcript *t, size_t connect,
                             size_t packets) {
    size_t end = transcript_next_connection(t, connect + 1);
    mlrc_time now = 0;
    for (const struct line *line = &t->lines[connect]; line < &t->lines[end] && packets > 0;
         line++) {
        struct bytes bytes = bytes_of(line->bytes, line->size);
        if (line_is(line, "model")) {
            write_step(seed, STEP_MODEL, 0, bytes);
        } else if (line_is_packet(line) || line_is(line, "look")) {
            write_step(seed, line_is_packet(line) ? STEP_PACKET : STEP_FRAME, line->time - now,
                       bytes);
            now = line->time;
            packets -= line_is_packet(line);
        }
    }
    CHECK(fclose(seed) == 0);
}

static void write_file(FILE *seed, enum step_kind kind, struct bytes file) {
    write_step(seed, kind, 0, file);
    write_step(seed, STEP_FRAME, SECOND, bytes_of(NULL, 0));
    CHECK(fclose(seed) == 0);
}

int main(int argc, char **argv) {
    if (argc != 4) {
        fputs("usage: fuzz_seeds GOLDEN-TRANSCRIPT VERSION-1-MODEL FOLDER\n", stderr);
        return 2;
    }
    const char *folder = argv[3];
    struct transcript t = transcript_load(argv[1]);
    for (size_t i = transcript_next_connection(&t, 0); i < t.count;
         i = transcript_next_connection(&t, i + 1)) {
        write_connection(create_seed(folder, "connection", i), &t, i, SIZE_MAX);
        write_connection(create_seed(folder, "start", i), &t, i, START_PACKETS);
    }
    transcript_free(&t);

    struct schema_file schema = schema_with("pos", MLRC_VECTOR);
    write_file(create_seed(folder, "schema", 0), STEP_SCHEMA, bytes_of(schema.bytes, schema.size));
    size_t size = 0;
    char *model = read_file(argv[2], &size);
    write_file(create_seed(folder, "model", 0), STEP_MODEL, bytes_of(model, size));
    free(model);
    return 0;
}

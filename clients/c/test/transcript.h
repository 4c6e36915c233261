/* A transcript is some packets, and what the Go receiver made
 * of them. internal/testkit/transcript describes its lines. */
#ifndef MLRC_TEST_TRANSCRIPT_H
#define MLRC_TEST_TRANSCRIPT_H

#include "mlrc.h"

struct line {
    const char *verb;
    const char *rest; /* the text after the verb */
    mlrc_time time;   /* the number that starts the rest, if the verb has bytes */
    uint8_t *bytes; /* of a model or a packet, in a block of their own so that ASan sees its end */
    size_t size;
};

struct transcript {
    const char *path;
    char *text;
    struct line *lines;
    size_t count;
};

/* Ends the program if the file cannot be read. The caller
 * frees the result, which has a 0 after its end. */
char *read_file(const char *path, size_t *size);

struct transcript transcript_load(const char *path);
void transcript_free(struct transcript *t);

bool line_is(const struct line *line, const char *verb);
bool line_is_packet(const struct line *line);

/* Returns the index of the first "connect" from one line on, or the count if there is none. */
size_t transcript_next_connection(const struct transcript *t, size_t from);

/* Returns the options on a "connect" line. */
mlrc_options line_options(const struct line *line);

/* Gives a receiver the model or the packet on a line. */
mlrc_status give_bytes(mlrc_receiver *receiver, const struct line *line);

#endif

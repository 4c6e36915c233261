/* An entropy model is a checked program for each class. */
#ifndef MLRC_MODEL_H
#define MLRC_MODEL_H

#include "program.h"
#include "schema.h"

/* The size of the largest model, and so of any file in a stream. */
#define MAX_FILE (4 << 20)

/* It has no programs when zeroed. */
struct model {
    struct program *programs;
    size_t program_count;
    uint32_t hash; /* the CRC-32 of its file */
};

/* Reads a file of any version. After an error there is nothing to release. */
mlrc_status mlrc_model_parse(struct model *m, struct heap *heap, struct bytes file);

void mlrc_model_release(struct model *m, struct heap *heap);

/* Returns a bit for each class that the model codes: those whose fields have the
 * shapes of the program in the same place. Their names and steps may differ. */
uint64_t mlrc_model_match(const struct model *m, const struct schema *s);

#endif

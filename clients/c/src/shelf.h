/* The shelf holds the models that packets may name. */
#ifndef MLRC_SHELF_H
#define MLRC_SHELF_H

#include "ack.h"
#include "model.h"

/* The sender uses only the last model that it knows to have arrived.
 * The earlier ones decode the packets that were on their way. */
#define KEPT_DOWNLOADS 3

/* It is empty when zeroed. */
struct shelf {
    LIST(struct model) shipped; /* all that the game gave, oldest first; they are never dropped */
    struct model downloaded[KEPT_DOWNLOADS]; /* newest first */
    size_t download_count;
};

mlrc_status mlrc_shelf_add_shipped(struct shelf *s, struct heap *heap, struct bytes file,
                                   uint32_t *hash);
mlrc_status mlrc_shelf_add_downloaded(struct shelf *s, struct heap *heap, struct bytes file);

/* Returns the model with a hash, or NULL. It is valid until another is added. */
struct model *mlrc_shelf_find(struct shelf *s, uint32_t hash);

/* Returns what an ack says of the shelf. */
struct held_models mlrc_shelf_list(const struct shelf *s);

void mlrc_shelf_release(struct shelf *s, struct heap *heap);

#endif

#include "shelf.h"

#include <string.h>

static struct model *find_among(struct model *models, size_t count, uint32_t hash) {
    for (size_t i = 0; i < count; i++) {
        if (models[i].hash == hash) {
            return &models[i];
        }
    }
    return NULL;
}

mlrc_status mlrc_shelf_add_shipped(struct shelf *s, struct heap *heap, struct bytes file,
                                   uint32_t *hash) {
    if (!LIST_RESERVE(heap, s->shipped, s->shipped.count + 1)) {
        return MLRC_ERR_MEMORY;
    }
    struct model model;
    mlrc_status status = mlrc_model_parse(&model, heap, file);
    if (status != MLRC_OK) {
        return status;
    }
    struct model *twin = find_among(s->shipped.items, s->shipped.count, model.hash);
    if (twin != NULL) {
        mlrc_model_release(twin, heap);
        s->shipped.count--;
        size_t after = s->shipped.count - (size_t)(twin - s->shipped.items);
        memmove(twin, twin + 1, after * sizeof *twin);
    }
    s->shipped.items[s->shipped.count++] = model;
    *hash = model.hash;
    return MLRC_OK;
}

mlrc_status mlrc_shelf_add_downloaded(struct shelf *s, struct heap *heap, struct bytes file) {
    struct model model;
    mlrc_status status = mlrc_model_parse(&model, heap, file);
    if (status != MLRC_OK) {
        return status;
    }
    if (s->download_count == KEPT_DOWNLOADS) {
        s->download_count--;
        mlrc_model_release(&s->downloaded[s->download_count], heap);
    }
    memmove(&s->downloaded[1], &s->downloaded[0], s->download_count * sizeof model);
    s->downloaded[0] = model;
    s->download_count++;
    return MLRC_OK;
}

struct model *mlrc_shelf_find(struct shelf *s, uint32_t hash) {
    struct model *downloaded = find_among(s->downloaded, s->download_count, hash);
    return downloaded != NULL ? downloaded : find_among(s->shipped.items, s->shipped.count, hash);
}

struct held_models mlrc_shelf_list(const struct shelf *s) {
    struct held_models held = {{0}, 0, s->download_count > 0};
    for (size_t i = max_size(s->shipped.count, MAX_SHIPPED) - MAX_SHIPPED; i < s->shipped.count;
         i++) {
        held.shipped[held.shipped_count++] = s->shipped.items[i].hash;
    }
    return held;
}

void mlrc_shelf_release(struct shelf *s, struct heap *heap) {
    for (size_t i = 0; i < s->download_count; i++) {
        mlrc_model_release(&s->downloaded[i], heap);
    }
    for (size_t i = 0; i < s->shipped.count; i++) {
        mlrc_model_release(&s->shipped.items[i], heap);
    }
    LIST_RELEASE(heap, s->shipped);
}

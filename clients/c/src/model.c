#include "model.h"

#include <string.h>

#include "model_reader.h"

mlrc_status mlrc_model_parse(struct model *m, struct heap *heap, struct bytes file) {
    memset(m, 0, sizeof *m);
    if (file.size == 0 || file.size > MAX_FILE) {
        return MLRC_ERR_BAD_MODEL;
    }
    m->hash = mlrc_crc32(file);
    mlrc_status status = MLRC_ERR_MODEL_VERSION;
    uint8_t version = cut_bytes(&file, 1).data[0];
    if (version == 1) {
        status = mlrc_model_read_version1(m, heap, file);
    } else if (version == 2) {
        status = mlrc_model_read_version2(m, heap, file);
    }
    if (status != MLRC_OK) {
        mlrc_model_release(m, heap);
    }
    return status;
}

void mlrc_model_release(struct model *m, struct heap *heap) {
    for (size_t i = 0; i < m->program_count; i++) {
        struct program *p = &m->programs[i];
        LIST_RELEASE(heap, p->registers);
        LIST_RELEASE(heap, p->ops);
        LIST_RELEASE(heap, p->nodes);
        LIST_RELEASE(heap, p->rules);
        LIST_RELEASE(heap, p->terms);
        LIST_RELEASE(heap, p->tables);
        LIST_RELEASE(heap, p->starts);
    }
    mlrc_heap_release(heap, m->programs, m->program_count, sizeof *m->programs);
    memset(m, 0, sizeof *m);
}

static bool has_shapes(const struct program *p, struct part part) {
    if ((size_t)(part.end - part.begin) != p->shape_count) {
        return false;
    }
    for (size_t i = 0; i < p->shape_count; i++) {
        const struct span *span = &part.begin[i];
        if (p->shapes[i].kind != span->kind || p->shapes[i].width != span->end - span->first) {
            return false;
        }
    }
    return true;
}

uint64_t mlrc_model_match(const struct model *m, const struct schema *s) {
    uint64_t classes = 0;
    for (size_t i = 0; i < m->program_count && i < s->class_count; i++) {
        if (has_shapes(&m->programs[i], schema_layout(s, i)->shared)) {
            classes |= UINT64_C(1) << i;
        }
    }
    return classes;
}

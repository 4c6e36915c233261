#include "schema.h"

#include <string.h>

#include "bits.h"

#define SHORTEST_PERIOD_NS 1000
#define LONGEST_PERIOD_NS (INT64_C(1000) * 2 * 60 * 60 * SECOND)

/* Returns the length, which is over MAX_NAME if the name was not read. */
static size_t read_name(struct bit_reader *r, char name[MAX_NAME + 1]) {
    uint32_t length = bits_read(r, 8);
    if (length > MAX_NAME) {
        return length;
    }
    for (uint32_t i = 0; i < length; i++) {
        name[i] = (char)bits_read(r, 8);
    }
    name[length] = '\0';
    return length;
}

static bool read_field(struct bit_reader *r, mlrc_field *field, char name[MAX_NAME + 1]) {
    size_t length = read_name(r, name);
    if (length > MAX_NAME || memchr(name, 0, length) != NULL) {
        return false;
    }
    uint32_t kind = bits_read(r, 7);
    if (kind < MLRC_VECTOR || kind > MLRC_DISCRETE) {
        return false;
    }
    field->name = name;
    field->kind = (mlrc_field_kind)kind;
    field->owner_only = bits_flag(r);
    if (field->kind != MLRC_DISCRETE) {
        uint64_t step = mlrc_bits_wide(r, 64);
        memcpy(&field->step, &step, sizeof field->step);
    }
    return true;
}

static bool read_class(struct bit_reader *r, struct declared_class *declared, mlrc_class *seen,
                       bool planar) {
    if (read_name(r, declared->name) > MAX_NAME) {
        return false;
    }
    seen->name = declared->name;
    seen->fields = declared->fields;
    seen->field_count = bits_read(r, 8);
    if (seen->field_count > MAX_FIELDS) {
        return false;
    }
    for (size_t i = 0; i < seen->field_count; i++) {
        if (!read_field(r, &declared->fields[i], declared->field_names[i])) {
            return false;
        }
    }
    return mlrc_layout_build(&declared->layout, declared->fields, seen->field_count, planar);
}

static mlrc_status read_schema(struct bit_reader *r, struct schema *s, struct heap *heap) {
    s->period_ns = (int64_t)mlrc_bits_wide(r, 56);
    s->timeout = (mlrc_time)mlrc_bits_wide(r, 40);
    s->depth = (uint16_t)bits_read(r, 4);
    uint32_t axes = bits_read(r, 4);
    bool planar = bits_flag(r);
    s->class_count = bits_read(r, 7);
    if (s->period_ns < SHORTEST_PERIOD_NS || s->period_ns > LONGEST_PERIOD_NS || s->timeout == 0 ||
        s->depth == 0 || axes > AXES_UNREAL || s->class_count == 0 ||
        s->class_count > MAX_CLASSES) {
        return MLRC_ERR_BAD_SCHEMA;
    }
    s->axes = (enum axes)axes;
    s->class_bits = bit_length(s->class_count - 1);
    s->declared =
        (struct declared_class *)mlrc_heap_allocate(heap, s->class_count, sizeof *s->declared);
    if (s->declared == NULL) {
        return MLRC_ERR_MEMORY;
    }
    for (size_t i = 0; i < s->class_count; i++) {
        if (!read_class(r, &s->declared[i], &s->classes[i], planar)) {
            return MLRC_ERR_BAD_SCHEMA;
        }
        s->stride = max_size(s->stride, schema_layout(s, i)->owned_width);
    }
    return bits_broken(r) ? MLRC_ERR_BAD_SCHEMA : MLRC_OK;
}

mlrc_status mlrc_schema_parse(struct schema *s, struct heap *heap, struct bytes file) {
    struct bit_reader r = bits_start(file, 0);
    mlrc_status status = read_schema(&r, s, heap);
    if (status != MLRC_OK) {
        mlrc_schema_reset(s, heap);
    }
    return status;
}

void mlrc_schema_reset(struct schema *s, struct heap *heap) {
    mlrc_heap_release(heap, s->declared, s->class_count, sizeof *s->declared);
    memset(s, 0, sizeof *s);
}

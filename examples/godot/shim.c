/* The plain C receiver as a class of Godot 3. Times are microseconds.
 *
 *   apply(now, packet) -> String    what was wrong with the packet, or ""
 *   ack(now) -> PoolByteArray       to send back, unless it is empty
 *   start_frame(now) -> int         chooses the view, and returns its time
 *   next_event() -> Dictionary      kind, time, id, class_index and data; empty after the last
 *   draw(id, time) -> Dictionary    pos, facing, rotation and values; empty if it is not there
 *
 * Nothing is converted, since the server names Godot's axes.
 */
#include <gdnative_api_struct.gen.h>

#include "mlrc.h"

static const godot_gdnative_core_api_struct *api;
static const godot_gdnative_ext_nativescript_api_struct *nativescript;

typedef struct instance {
    mlrc_receiver *receiver;
    mlrc_view view;
} instance;

/* ---- Variants. The caller destroys each, or hands it on. ---- */

static godot_variant from_int(int64_t value) {
    godot_variant variant;
    api->godot_variant_new_int(&variant, value);
    return variant;
}

static godot_variant from_real(double value) {
    godot_variant variant;
    api->godot_variant_new_real(&variant, value);
    return variant;
}

static godot_variant from_text(const char *text) {
    godot_variant variant;
    godot_string string = api->godot_string_chars_to_utf8(text);
    api->godot_variant_new_string(&variant, &string);
    api->godot_string_destroy(&string);
    return variant;
}

static godot_variant from_vec(mlrc_vec v) {
    godot_variant variant;
    godot_vector3 vector;
    api->godot_vector3_new(&vector, v.x, v.y, v.z);
    api->godot_variant_new_vector3(&variant, &vector);
    return variant;
}

static godot_variant from_quat(mlrc_quat q) {
    godot_variant variant;
    godot_quat quat;
    api->godot_quat_new(&quat, q.x, q.y, q.z, q.w);
    api->godot_variant_new_quat(&variant, &quat);
    return variant;
}

static godot_variant from_bytes(const uint8_t *bytes, size_t size) {
    godot_variant variant;
    godot_pool_byte_array array;
    api->godot_pool_byte_array_new(&array);
    for (size_t i = 0; i < size; i++) {
        api->godot_pool_byte_array_append(&array, bytes[i]);
    }
    api->godot_variant_new_pool_byte_array(&variant, &array);
    api->godot_pool_byte_array_destroy(&array);
    return variant;
}

/* A PoolRealArray would round a discrete value of over 24 bits, so this makes an Array. */
static godot_variant from_reals(const double *values, size_t count) {
    godot_variant variant;
    godot_array array;
    api->godot_array_new(&array);
    for (size_t i = 0; i < count; i++) {
        godot_variant value = from_real(values[i]);
        api->godot_array_append(&array, &value);
        api->godot_variant_destroy(&value);
    }
    api->godot_variant_new_array(&variant, &array);
    api->godot_array_destroy(&array);
    return variant;
}

/* Destroys the dictionary. */
static godot_variant from_dictionary(godot_dictionary *dictionary) {
    godot_variant variant;
    api->godot_variant_new_dictionary(&variant, dictionary);
    api->godot_dictionary_destroy(dictionary);
    return variant;
}

/* Destroys the value. */
static void put(godot_dictionary *dictionary, const char *name, godot_variant value) {
    godot_variant key = from_text(name);
    api->godot_dictionary_set(dictionary, &key, &value);
    api->godot_variant_destroy(&key);
    api->godot_variant_destroy(&value);
}

/* ---- Methods ---- */

static godot_variant apply(instance *self, godot_variant **args) {
    godot_pool_byte_array packet = api->godot_variant_as_pool_byte_array(args[1]);
    godot_pool_byte_array_read_access *access = api->godot_pool_byte_array_read(&packet);
    const uint8_t *bytes = api->godot_pool_byte_array_read_access_ptr(access);
    size_t size = (size_t)api->godot_pool_byte_array_size(&packet);
    mlrc_status status = mlrc_apply(self->receiver, api->godot_variant_as_int(args[0]), bytes, size);
    api->godot_pool_byte_array_read_access_destroy(access);
    api->godot_pool_byte_array_destroy(&packet);
    return from_text(status == MLRC_OK ? "" : mlrc_explain(status));
}

static godot_variant ack(instance *self, godot_variant **args) {
    uint8_t bytes[MLRC_MAX_ACK];
    size_t size = mlrc_write_ack(self->receiver, api->godot_variant_as_int(args[0]), bytes);
    return from_bytes(bytes, size);
}

static godot_variant start_frame(instance *self, godot_variant **args) {
    self->view = mlrc_view_at(self->receiver, api->godot_variant_as_int(args[0]));
    return from_int(self->view.time);
}

static godot_variant next_event(instance *self, godot_variant **args) {
    (void)args;
    godot_dictionary result;
    api->godot_dictionary_new(&result);
    mlrc_event event;
    if (mlrc_next_event(self->receiver, self->view, &event)) {
        put(&result, "kind", from_int(event.kind));
        put(&result, "time", from_int(event.time));
        put(&result, "id", from_int((int64_t)event.id));
        put(&result, "class_index", from_int((int64_t)event.class_index));
        put(&result, "data", from_bytes(event.data, event.size));
    }
    return from_dictionary(&result);
}

static godot_variant draw(instance *self, godot_variant **args) {
    uint64_t id = (uint64_t)api->godot_variant_as_int(args[0]);
    mlrc_view view = self->view;
    view.time = api->godot_variant_as_int(args[1]);
    godot_dictionary result;
    api->godot_dictionary_new(&result);
    mlrc_entity entity;
    if (mlrc_draw(self->receiver, view, id, &entity)) {
        put(&result, "pos", from_vec(entity.pos));
        put(&result, "facing", from_real(entity.facing));
        put(&result, "rotation", from_quat(entity.rotation));
        put(&result, "values", from_reals(entity.values, entity.value_count));
    }
    return from_dictionary(&result);
}

/* ---- The class ---- */

typedef struct method {
    const char *name;
    int arg_count;
    godot_variant (*run)(instance *self, godot_variant **args);
} method;

static method methods[] = {
    {"apply", 2, apply},
    {"ack", 1, ack},
    {"start_frame", 1, start_frame},
    {"next_event", 0, next_event},
    {"draw", 2, draw},
};

static godot_variant call(godot_object *object, void *method_data, void *user_data, int arg_count,
                          godot_variant **args) {
    (void)object;
    const method *called = method_data;
    instance *self = user_data;
    if (self->receiver != NULL && arg_count == called->arg_count) {
        return called->run(self, args);
    }
    const char *problem = self->receiver == NULL ? "out of memory" : "wrong number of arguments";
    api->godot_print_error(problem, called->name, __FILE__, __LINE__);
    godot_variant nil;
    api->godot_variant_new_nil(&nil);
    return nil;
}

static void *create(godot_object *object, void *method_data) {
    (void)object;
    (void)method_data;
    instance *self = api->godot_alloc(sizeof *self);
    *self = (instance){.receiver = mlrc_new(NULL), .view = {.time = MLRC_NEVER}};
    return self;
}

static void destroy(godot_object *object, void *method_data, void *user_data) {
    (void)object;
    (void)method_data;
    instance *self = user_data;
    mlrc_free(self->receiver);
    api->godot_free(self);
}

GDN_EXPORT void godot_gdnative_init(godot_gdnative_init_options *options) {
    api = options->api_struct;
    for (unsigned i = 0; i < api->num_extensions; i++) {
        if (api->extensions[i]->type == GDNATIVE_EXT_NATIVESCRIPT) {
            nativescript = (const godot_gdnative_ext_nativescript_api_struct *)api->extensions[i];
        }
    }
}

GDN_EXPORT void godot_nativescript_init(void *handle) {
    godot_instance_create_func on_create = {.create_func = create};
    godot_instance_destroy_func on_destroy = {.destroy_func = destroy};
    nativescript->godot_nativescript_register_class(handle, "Receiver", "Reference", on_create,
                                                    on_destroy);
    for (size_t i = 0; i < sizeof methods / sizeof *methods; i++) {
        godot_method_attributes local = {GODOT_METHOD_RPC_MODE_DISABLED};
        godot_instance_method entry = {.method = call, .method_data = &methods[i]};
        nativescript->godot_nativescript_register_method(handle, "Receiver", methods[i].name, local,
                                                         entry);
    }
}

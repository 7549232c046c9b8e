#include "traces/isa/arrays.h"

#include "traces/isa/kernel_names.h"
#include "traces/workload/buffers/buffer.h"

static Array *add_buffer_array(Program *program, const Buffer *buffer) {
    program->space_bytes[SPACE_GLOBAL] += buffer->bytes;
    return program_add_array(program,
                             (Array){.base = buffer->address,
                                     .length = buffer->bytes / buffer->element_bytes,
                                     .element_bytes = buffer->element_bytes,
                                     .address = buffer->address,
                                     .buffer = buffer},
                             buffer->name);
}

void add_buffer_arrays(Program *program, const BoundLaunch *launch) {
    for (unsigned i = 0; launch->buffers && i < launch->buffers->len; i++)
        add_buffer_array(program, launch->buffers->pdata[i]);
}

const Buffer *home_of(const BoundLaunch *launch, const char *variable) {
    return launch->homes ? g_hash_table_lookup(launch->homes, variable) : NULL;
}

Array *array_of_buffer(Program *program, const Buffer *buffer) {
    int index = array_holding(program, buffer->address);
    return index < 0 ? add_buffer_array(program, buffer) : program_array(program, (unsigned)index);
}

char *variable_name_in_messages(const char *mangled) {
    g_autofree char *whole = demangled(mangled);
    const char *last = g_strrstr(whole, "::");
    return g_strdup(last ? last + 2 : whole);
}

#include "traces/workload/builder.h"

#include <inttypes.h>

/* What the builder remembers between calls. */
typedef struct Submissions {
    GArray *pending; /* Command: those of the groups that are still open */
    GArray *groups;  /* unsigned: where each of those starts among them */
    unsigned open_graphs;
    GHashTable *calls;    /* by their digest */
    GHashTable *launches; /* a call and its variables, as text -> the first such command, plus 1 */
    GPtrArray *filled;    /* FilledVariable: the latest of each name */
    GPtrArray *managed;   /* Buffer */
    GHashTable *on_gpu;   /* those of them that are there now */
} Submissions;

static GArray *kept_array(Workload *workload, size_t item_bytes) {
    return workload_keep(workload, g_array_new(false, true, (unsigned)item_bytes),
                         (GDestroyNotify)g_array_unref);
}

static GPtrArray *kept_list(Workload *workload, GDestroyNotify free_item) {
    return workload_keep(workload, g_ptr_array_new_with_free_func(free_item),
                         (GDestroyNotify)g_ptr_array_unref);
}

static GHashTable *kept_table(Workload *workload, bool by_text) {
    return workload_keep(workload,
                         by_text ? g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)
                                 : g_hash_table_new(NULL, NULL),
                         (GDestroyNotify)g_hash_table_unref);
}

Workload *workload_new(Inputs *inputs, const char *name) {
    Workload *workload = g_atomic_rc_box_new0(Workload);

    workload->bindings = workload_keep(workload, memo_new(), (GDestroyNotify)memo_free);
    workload->inputs = workload_keep(workload, inputs_ref(inputs), (GDestroyNotify)inputs_unref);
    workload->texts =
        workload_keep(workload, g_string_chunk_new(256), (GDestroyNotify)g_string_chunk_free);
    workload->name = workload_text(workload, name);
    workload->gpus = 1;
    workload->commands = kept_array(workload, sizeof(Command));
    workload->fills = kept_array(workload, sizeof(Fill));
    workload->parameters = kept_array(workload, sizeof(Parameter));
    workload->buffers = kept_list(workload, (GDestroyNotify)buffer_free);
    workload->files = kept_list(workload, NULL);
    workload->warnings = warnings_new();
    Submissions *submissions = workload_keep(workload, g_new0(Submissions, 1), g_free);
    submissions->pending = kept_array(workload, sizeof(Command));
    submissions->groups = kept_array(workload, sizeof(unsigned));
    submissions->calls = kept_table(workload, true);
    submissions->launches = kept_table(workload, true);
    submissions->filled = kept_list(workload, NULL);
    submissions->managed = kept_list(workload, NULL);
    submissions->on_gpu = kept_table(workload, false);
    workload->submissions = submissions;
    return workload;
}

bool workload_set_gpus(Workload *workload, uint64_t gpus, GError **error) {
    if (workload->commands->len || workload->submissions->pending->len)
        return fail(error, "put 'gpus' before the first launch or transfer");
    if (gpus < 1 || gpus > MAX_SYSTEM_GPUS)
        return fail(error, "the number of GPUs cannot be %" PRIu64 "; give 1 to %d", gpus,
                    MAX_SYSTEM_GPUS);
    workload->gpus = (unsigned)gpus;
    return true;
}

bool workload_add_buffer(Workload *workload, Buffer *buffer, const char *name, GError **error) {
    return buffer_place(workload->buffers, buffer, name, error);
}

void workload_manage(Workload *workload, const Buffer *buffer) {
    g_ptr_array_add(workload->submissions->managed, (gpointer)buffer);
}

bool workload_is_managed(const Workload *workload, const Buffer *buffer) {
    return g_ptr_array_find(workload->submissions->managed, buffer, NULL);
}

/* Keeps the latest of each name. */
static void note_filled(GPtrArray *filled, const FilledVariable *variable) {
    for (unsigned i = 0; i < filled->len; i++) {
        const FilledVariable *earlier = filled->pdata[i];
        if (earlier->name == variable->name && earlier->module == variable->module)
            g_ptr_array_remove_index(filled, i--);
    }
    g_ptr_array_add(filled, (gpointer)variable);
}

/* A managed buffer that a kernel is given comes whole, before it starts. */
static void fault_buffers_in(Workload *workload, Command *launch) {
    const Submissions *submissions = workload->submissions;
    const GArray *arguments = launch->call->arguments;
    for (unsigned i = 0; arguments && i < submissions->managed->len; i++) {
        const Buffer *buffer = submissions->managed->pdata[i];
        bool is_passed = false;
        for (unsigned k = 0; k < arguments->len; k++)
            is_passed |= argument_points_into(&g_array_index(arguments, Argument, k), buffer);
        if (!is_passed || !g_hash_table_add(submissions->on_gpu, (gpointer)buffer))
            continue;
        g_autofree char *text = g_strconcat("migration of ", buffer->name, NULL);
        Command faults = *launch;
        faults.kind = COMMAND_UPLOAD;
        faults.call = NULL;
        faults.text = workload_text(workload, text);
        faults.bytes = buffer->bytes;
        faults.paging = PAGES_FAULTED;
        g_array_append_val(workload->commands, faults);
        launch->submitter = BY_GRAPH; /* it was submitted already */
    }
}

/* Finds the first launch with the same call and variables, be it repeated or written out again. */
static void identify(Workload *workload, Command *launch) {
    const Submissions *submissions = workload->submissions;
    g_autoptr(GPtrArray) variables = g_ptr_array_new();
    g_autoptr(GString) key = g_string_new(NULL);
    g_string_printf(key, "%p %d", (const void *)launch->call, launch->starts_cold);
    for (unsigned i = 0; i < submissions->filled->len; i++) {
        FilledVariable *variable = submissions->filled->pdata[i];
        if (variable->module != launch->call->kernel->module)
            continue;
        g_ptr_array_add(variables, variable);
        g_string_append_printf(key, " %p", (void *)variable);
    }
    unsigned known = GPOINTER_TO_UINT(g_hash_table_lookup(submissions->launches, key->str));
    launch->first_alike = known ? known - 1 : workload->commands->len;
    launch->variables = known ? workload_command(workload, known - 1)->variables
                              : workload_keep(workload, g_steal_pointer(&variables),
                                              (GDestroyNotify)g_ptr_array_unref);
    if (!known)
        g_hash_table_insert(submissions->launches, g_strdup(key->str),
                            GUINT_TO_POINTER(launch->first_alike + 1));
}

static void append(Workload *workload, Command command) {
    const Submissions *submissions = workload->submissions;
    gpointer migrated = (gpointer)command.migrated;
    if (command.kind == COMMAND_FILL) {
        note_filled(submissions->filled, command.filled);
        g_array_append_vals(workload->fills, &(Fill){workload->commands->len, command.filled}, 1);
        return;
    }
    if (migrated &&
        !(command.kind == COMMAND_UPLOAD ? g_hash_table_add(submissions->on_gpu, migrated)
                                         : g_hash_table_remove(submissions->on_gpu, migrated)))
        return;
    if (command.call) {
        fault_buffers_in(workload, &command);
        identify(workload, &command);
    }
    g_array_append_val(workload->commands, command);
}

/* What a command does depends on those before it, and so is settled once no group can repeat it. */
static void settle_pending(Workload *workload) {
    GArray *pending = workload->submissions->pending;
    if (workload->submissions->groups->len > 0)
        return;
    for (unsigned i = 0; i < pending->len; i++)
        append(workload, g_array_index(pending, Command, i));
    g_array_set_size(pending, 0);
}

bool workload_submit(Workload *workload, Command command, GError **error) {
    bool is_hosts = command.kind == COMMAND_SYNC || command.kind == COMMAND_HOST ||
                    command.submitter == BY_BLOCKING_HOST;
    if (is_hosts && workload->submissions->open_graphs)
        return fail(error, "a graph cannot hold work of the host; move this out of it");
    if (command.first_gpu + MAX(command.gpu_count, 1) > workload->gpus ||
        (!command.peer_is_relative && command.kind != COMMAND_EXCHANGE &&
         (unsigned)command.peer >= workload->gpus))
        return fail(error, "it names a GPU beyond the workload's %u", workload->gpus);
    command.text = workload_text(workload, command.text);
    g_array_append_val(workload->submissions->pending, command);
    settle_pending(workload);
    return true;
}

void workload_fill(Workload *workload, FilledVariable variable) {
    workload_keep(workload, variable.contents, (GDestroyNotify)buffer_free);
    variable.name = workload_text(workload, variable.name);
    FilledVariable *copy = workload_keep(workload, g_memdup2(&variable, sizeof variable), g_free);
    workload_submit(workload, (Command){COMMAND_FILL, .filled = copy}, NULL);
}

static void digest_call(const KernelCall *call, Digest *digest) {
    digest_bytes(digest, (const void *[]){call->kernel, call->shown_as, call->buffers},
                 3 * sizeof(void *));
    digest_bytes(digest,
                 (Dim3[]){call->grid,
                          call->block,
                          {call->cluster_blocks, call->shared_bytes, call->registers}},
                 3 * sizeof(Dim3));
    for (const Setting *setting = call->settings; setting && setting->name; setting++) {
        digest_text(digest, setting->name);
        digest_text(digest, setting->text);
        digest_number(digest, setting->number);
    }
    for (unsigned i = 0; call->arguments && i < call->arguments->len; i++) {
        const Argument *argument = &g_array_index(call->arguments, Argument, i);
        g_autofree char *number =
            g_strdup_printf("%La %d", argument->number.value, argument->number.is_real);
        digest_text(digest, number);
        if (argument->bytes)
            digest_bytes(digest, g_bytes_get_data(argument->bytes, NULL),
                         g_bytes_get_size(argument->bytes));
    }
}

const KernelCall *workload_keep_call(Workload *workload, const KernelCall *call) {
    KernelCall *copy = workload_keep(workload, g_memdup2(call, sizeof *call), g_free);
    if (call->arguments)
        workload_keep(workload, g_array_ref(call->arguments), (GDestroyNotify)g_array_unref);
    if (call->buffers)
        workload_keep(workload, g_ptr_array_ref(call->buffers), (GDestroyNotify)g_ptr_array_unref);
    if (call->homes)
        workload_keep(workload, g_hash_table_ref(call->homes), (GDestroyNotify)g_hash_table_unref);
    size_t count = 0;
    while (call->settings && call->settings[count].name)
        count++;
    Setting *settings = workload_keep(workload, g_new0(Setting, count + 1), g_free);
    for (size_t i = 0; i < count; i++)
        settings[i] =
            (Setting){workload_text(workload, call->settings[i].name),
                      workload_text(workload, call->settings[i].text), call->settings[i].number};
    copy->settings = settings;
    return copy;
}

bool workload_launch(Workload *workload, const KernelCall *call, Command command, GError **error) {
    g_auto(Digest) digest = digest_new();
    digest_call(call, &digest);
    command.call = g_hash_table_lookup(workload->submissions->calls, digest_finish(&digest));
    if (!command.call) {
        command.call = workload_keep_call(workload, call);
        g_hash_table_insert(workload->submissions->calls, g_strdup(digest_finish(&digest)),
                            (gpointer)command.call);
    }
    return workload_submit(workload, command, error);
}

void workload_begin_repeat(Workload *workload) {
    g_array_append_val(workload->submissions->groups, workload->submissions->pending->len);
}

/* Returns where the group starts among the pending commands. */
static unsigned close_group(Submissions *submissions) {
    unsigned first = g_array_index(submissions->groups, unsigned, submissions->groups->len - 1);
    g_array_set_size(submissions->groups, submissions->groups->len - 1);
    return first;
}

bool workload_end_repeat(Workload *workload, uint64_t count, GError **error) {
    GArray *pending = workload->submissions->pending;
    unsigned first = close_group(workload->submissions), length = pending->len - first;
    double total = workload->commands->len + first + (double)count * length;
    if (total > MAX_REPEATED_COMMANDS)
        return fail(error, "this makes %.0f commands, and the limit is %d; repeat less", total,
                    MAX_REPEATED_COMMANDS);
    g_array_set_size(pending, first + (unsigned)count * length);
    for (unsigned i = first + length; i < pending->len; i++)
        g_array_index(pending, Command, i) = g_array_index(pending, Command, i - length);
    settle_pending(workload);
    return true;
}

void workload_begin_graph(Workload *workload) {
    workload_begin_repeat(workload);
    workload->submissions->open_graphs++;
}

void workload_end_graph(Workload *workload) {
    GArray *pending = workload->submissions->pending;
    Submitter submitter = BY_GRAPH_LAUNCH;
    for (unsigned i = close_group(workload->submissions); i < pending->len; i++) {
        Command *command = &g_array_index(pending, Command, i);
        if (command->kind == COMMAND_FILL || command->submitter == BY_DEVICE)
            continue;
        command->submitter = submitter;
        submitter = BY_GRAPH;
    }
    workload->submissions->open_graphs--;
    settle_pending(workload);
}

Workload *workload_of_call(const Workload *whole, const Command *command) {
    const char *name = command->call->kernel->name;
    Workload *workload = workload_new(whole->inputs, name ? name : whole->name);
    workload_keep(workload, workload_ref(whole), (GDestroyNotify)workload_free);
    workload->buffers = whole->buffers;
    Command launch = {COMMAND_LAUNCH, .call = command->call, .variables = command->variables};
    g_array_append_val(workload->commands, launch);
    return workload;
}

/* warpsim-timeline: runs one task graph on SimGrid, as it grows. A GPU is a processor that kernels
 * share, its DRAM is one that kernels and flows share, and flows share links. Each task that is
 * running has an actor. */
#include "sim/timeline/protocol.h"

#include <glib.h>
#include <simgrid/actor.h>
#include <simgrid/engine.h>
#include <simgrid/exec.h>
#include <simgrid/host.h>
#include <simgrid/semaphore.h>
#include <stdbool.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

typedef struct {
    uint32_t gpus;
    sg_sem_t *kernel_slots; /* of each GPU */
    GPtrArray *jobs;        /* Job */
    GArray *ended;          /* EndedTask, of which warpsim has not been told */
    uint32_t awaited, unfinished;
    sg_sem_t pause; /* released when the awaited task ends */
} Machine;

typedef struct Job {
    Machine *machine;
    uint32_t number;
    Task task;
    GSList *followers;
    unsigned awaited;
    Span span;
    bool has_run, is_late;
} Job;

static sg_host_t host_numbered(uint32_t number) {
    char name[16];
    g_snprintf(name, sizeof name, "%u", number);
    return sg_host_by_name(name);
}

static sg_exec_t start_work(uint32_t host, double busy_us, double share) {
    sg_exec_t work = sg_actor_exec_init(busy_us / 1e6 * GPU_SPEED);
    sg_exec_set_host(work, host_numbered(host));
    sg_exec_set_bound(work, share * GPU_SPEED);
    sg_exec_start(work);
    return work;
}

static void run_transfer_or_kernel(const Machine *machine, const Task *task) {
    const uint32_t ends[] = {task->host, task->kind == TASK_FLOW ? task->destination : UINT32_MAX};
    sg_exec_t in_dram[G_N_ELEMENTS(ends)];
    unsigned count = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(ends); i++)
        if (task->dram_us > 0 && ends[i] < machine->gpus)
            in_dram[count++] =
                start_work(machine->gpus + 1 + ends[i], task->dram_us, task->dram_share);
    if (task->kind == TASK_FLOW)
        sg_host_sendto(host_numbered(task->host), host_numbered(task->destination), task->amount);
    else
        sg_exec_wait(start_work(task->host, task->amount * task->share, task->share));
    while (count > 0)
        sg_exec_wait(in_dram[--count]);
}

static void run_task(const Machine *machine, const Task *task) {
    if (task->kind == TASK_TAKE_SLOT)
        sg_sem_acquire(machine->kernel_slots[task->host]);
    else if (task->amount > 0 && task->kind == TASK_DELAY)
        sg_actor_sleep_for(task->amount / 1e6);
    else if (task->amount > 0)
        run_transfer_or_kernel(machine, task);
    if (task->kind == TASK_KERNEL)
        sg_sem_release(machine->kernel_slots[task->host]);
}

static void start_actor(Job *job);

/* A delay that comes in a later batch than what it follows has been running since that ended. */
static void run_job(Job *job) {
    double now_us = simgrid_get_clock() * 1e6;
    Task task = job->task;
    if (job->is_late && task.kind == TASK_DELAY)
        task.amount -= now_us - job->span.start_us;
    else
        job->span.start_us = now_us;
    run_task(job->machine, &task);
    job->span.end_us =
        task.amount < 0 ? job->span.start_us + job->task.amount : simgrid_get_clock() * 1e6;
    job->has_run = true;
    Machine *machine = job->machine;
    g_array_append_vals(machine->ended, &(EndedTask){job->number, job->span}, 1);
    machine->unfinished--;
    if (machine->awaited == EVERY_TASK ? !machine->unfinished : machine->awaited == job->number)
        sg_sem_release(machine->pause);
}

/* It goes on with one of the jobs that its own sets free. */
static void run_jobs(G_GNUC_UNUSED int argc, G_GNUC_UNUSED char **argv) {
    for (Job *job = sg_actor_self_get_data(), *next; job; job = next) {
        run_job(job);
        next = NULL;
        for (GSList *each = job->followers; each; each = each->next) {
            Job *follower = each->data;
            if (--follower->awaited > 0)
                continue;
            if (next)
                start_actor(next);
            next = follower;
        }
        g_slist_free(job->followers);
    }
}

static void start_actor(Job *job) {
    sg_actor_t actor = sg_actor_init("task", host_numbered(job->task.host));
    sg_actor_set_data(actor, job);
    sg_actor_start_(actor, run_jobs, 0, NULL);
}

static bool start_engine(size_t platform_bytes) {
    /* SimGrid's defaults model TCP over a wide-area network. Guard pages would limit the actors. */
    char *arguments[] = {"warpsim-timeline",
                         "--log=root.thres:warning",
                         "--cfg=network/model:CM02",
                         "--cfg=network/TCP-gamma:1e18",
                         "--cfg=network/crosstraffic:0",
                         "--cfg=surf/precision:1e-15",
                         "--cfg=contexts/stack-size:64",
                         "--cfg=contexts/guard-size:0",
                         NULL};
    int count = G_N_ELEMENTS(arguments) - 1;
    simgrid_init(&count, arguments);
    g_autofree char *platform = g_malloc0(platform_bytes + 1);
    /* The C interface takes a platform only as the name of a file. */
    int file = memfd_create("platform", 0);
    if (fread(platform, 1, platform_bytes, stdin) != platform_bytes ||
        dprintf(file, "%s", platform) < 0)
        return false;
    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", file);
    simgrid_load_platform(path);
    return close(file) == 0;
}

static bool read_jobs(Machine *machine, const BatchHeader *batch) {
    for (uint32_t i = 0; i < batch->task_count; i++) {
        Job *job = g_new0(Job, 1);
        job->machine = machine;
        job->number = machine->jobs->len;
        g_ptr_array_add(machine->jobs, job);
        if (fread(&job->task, sizeof(Task), 1, stdin) != 1)
            return false;
    }
    for (uint32_t i = 0; i < batch->wait_count; i++) {
        Wait wait;
        if (fread(&wait, sizeof wait, 1, stdin) != 1)
            return false;
        Job *job = machine->jobs->pdata[wait.task], *awaited = machine->jobs->pdata[wait.awaited];
        if (awaited->has_run) {
            job->span.start_us = MAX(job->span.start_us, awaited->span.end_us);
        } else {
            job->awaited++;
            awaited->followers = g_slist_prepend(awaited->followers, job);
        }
    }
    return true;
}

static void run_batch(Machine *machine, const BatchHeader *batch) {
    static const double INSTANT_S = 1e-12;
    machine->unfinished += batch->task_count;
    machine->awaited = batch->awaited;
    bool must_wait = batch->awaited == EVERY_TASK
                         ? machine->unfinished > 0
                         : !((const Job *)machine->jobs->pdata[batch->awaited])->has_run;
    g_autoptr(GPtrArray) ready = g_ptr_array_new();
    for (uint32_t i = machine->jobs->len - batch->task_count; i < machine->jobs->len; i++) {
        Job *job = machine->jobs->pdata[i];
        job->is_late = job->awaited == 0;
        if (job->is_late)
            g_ptr_array_add(ready, job);
    }
    for (unsigned i = 0; i < ready->len; i++)
        start_actor(ready->pdata[i]);
    if (must_wait)
        sg_sem_acquire(machine->pause);
    sg_actor_sleep_for(INSTANT_S); /* for the others that end at this very time */
}

static bool report(GArray *ended) {
    uint64_t count = ended->len;
    bool is_written = fwrite(&count, sizeof count, 1, stdout) == 1 &&
                      fwrite(ended->data, sizeof(EndedTask), count, stdout) == count;
    g_array_set_size(ended, 0);
    return is_written && fflush(stdout) == 0;
}

/* Simulated time stands still while this actor waits for input. */
static void serve(G_GNUC_UNUSED int argc, G_GNUC_UNUSED char **argv) {
    Machine *machine = sg_actor_self_get_data();
    for (BatchHeader batch; fread(&batch, sizeof batch, 1, stdin) == 1;) {
        if (!read_jobs(machine, &batch))
            break;
        run_batch(machine, &batch);
        if (!report(machine->ended))
            break;
    }
    _exit(0); /* warpsim has hung up, and wants nothing of the tasks that are left */
}

int main(void) {
    GraphHeader header;
    if (isatty(STDIN_FILENO) || fread(&header, sizeof header, 1, stdin) != 1 ||
        header.version != PROTOCOL_VERSION) {
        g_printerr("warpsim-timeline is started by the warpsim that it was built with.\n");
        return 2;
    }
    if (!start_engine(header.platform_bytes))
        return 2;
    Machine machine = {(uint32_t)header.gpus, g_new(sg_sem_t, header.gpus), g_ptr_array_new(),
                       g_array_sized_new(false, false, sizeof(EndedTask), 1),
                       .pause = sg_sem_init(0)};
    for (uint32_t gpu = 0; gpu < machine.gpus; gpu++)
        machine.kernel_slots[gpu] = sg_sem_init((int)header.kernel_slots);
    sg_actor_t server = sg_actor_init("server", host_numbered(0));
    sg_actor_set_data(server, &machine);
    sg_actor_start_(server, serve, 0, NULL);
    simgrid_run();
    _exit(1); /* SimGrid only logs a deadlock */
}

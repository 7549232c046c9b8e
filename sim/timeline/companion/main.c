/* warpsim-timeline: runs one task graph on SimGrid. Each lane is an actor, the GPU is a processor
 * that kernels share, and copies are flows over the host link. */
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

/* The GPU does this much work a second, so that a microsecond is far above SimGrid's precision. */
static const double GPU_SPEED = 1e15;

typedef struct {
    Task task;
    const Wait *waits;
    size_t wait_count;
    sg_sem_t done;
    Span span;
    bool has_run;
} Job;

typedef struct {
    Job *all;
    GPtrArray *own;
} Lane;

static void run_kernel(const Task *task) {
    sg_exec_t work = sg_actor_exec_init(task->amount / 1e6 * task->share * GPU_SPEED);
    sg_exec_set_bound(work, task->share * GPU_SPEED);
    sg_exec_start(work);
    sg_exec_wait(work);
}

static void run_task(const Task *task) {
    sg_host_t host = sg_host_by_name("host"), gpu = sg_host_by_name("gpu");
    if (task->amount <= 0)
        return;
    switch ((TaskKind)task->kind) {
    case TASK_DELAY: sg_actor_sleep_for(task->amount / 1e6); break;
    case TASK_KERNEL: run_kernel(task); break;
    case TASK_UPLOAD: sg_host_sendto(host, gpu, task->amount); break;
    case TASK_DOWNLOAD: sg_host_sendto(gpu, host, task->amount); break;
    }
}

static void run_lane(G_GNUC_UNUSED int argc, G_GNUC_UNUSED char **argv) {
    const Lane *lane = sg_actor_self_get_data();
    for (unsigned i = 0; i < lane->own->len; i++) {
        Job *job = lane->own->pdata[i];
        for (size_t k = 0; k < job->wait_count; k++) {
            sg_sem_acquire(lane->all[job->waits[k].awaited].done);
            sg_sem_release(lane->all[job->waits[k].awaited].done); /* for the next to wait */
        }
        job->span.start_us = simgrid_get_clock() * 1e6;
        run_task(&job->task);
        job->span.end_us = simgrid_get_clock() * 1e6;
        job->has_run = true;
        sg_sem_release(job->done);
    }
}

static void start_engine(double host_link_gbs) {
    /* SimGrid's defaults model TCP over a wide-area network. */
    char *arguments[] = {"warpsim-timeline",
                         "--log=root.thres:warning",
                         "--cfg=network/model:CM02",
                         "--cfg=network/TCP-gamma:1e18",
                         "--cfg=network/crosstraffic:0",
                         "--cfg=surf/precision:1e-15",
                         "--cfg=contexts/stack-size:256",
                         NULL};
    int count = G_N_ELEMENTS(arguments) - 1;
    simgrid_init(&count, arguments);
    /* The C interface takes a platform only as the name of an XML file. */
    int file = memfd_create("platform", 0);
    dprintf(file,
            "<?xml version='1.0'?>\n"
            "<!DOCTYPE platform SYSTEM 'https://simgrid.org/simgrid.dtd'>\n"
            "<platform version='4.1'><zone id='node' routing='Full'>\n"
            "<host id='host' speed='1f'/><host id='gpu' speed='%.17gf'/>\n"
            "<link id='bus' bandwidth='%.17gBps' latency='0s' sharing_policy='SPLITDUPLEX'/>\n"
            "<route src='host' dst='gpu'><link_ctn id='bus' direction='UP'/></route>\n"
            "</zone></platform>\n",
            GPU_SPEED, host_link_gbs * 1e9);
    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", file);
    simgrid_load_platform(path);
    close(file);
}

static void run_jobs(Job *jobs, size_t count) {
    size_t lane_count = 0;
    for (size_t i = 0; i < count; i++)
        lane_count = MAX(lane_count, jobs[i].task.lane + 1U);
    g_autofree Lane *lanes = g_new(Lane, lane_count);
    for (size_t i = 0; i < lane_count; i++) {
        lanes[i] = (Lane){jobs, g_ptr_array_new()};
        sg_actor_t actor = sg_actor_init("lane", sg_host_by_name("gpu"));
        sg_actor_set_data(actor, &lanes[i]);
        sg_actor_start_(actor, run_lane, 0, NULL);
    }
    for (size_t i = 0; i < count; i++) {
        jobs[i].done = sg_sem_init(0);
        g_ptr_array_add(lanes[jobs[i].task.lane].own, &jobs[i]);
    }
    simgrid_run();
    for (size_t i = 0; i < count; i++)
        sg_sem_destroy(jobs[i].done);
    for (size_t i = 0; i < lane_count; i++)
        g_ptr_array_unref(lanes[i].own);
}

int main(void) {
    GraphHeader header;
    if (isatty(STDIN_FILENO) || fread(&header, sizeof header, 1, stdin) != 1 ||
        header.version != PROTOCOL_VERSION) {
        g_printerr("warpsim-timeline is started by the warpsim that it was built with.\n");
        return 2;
    }
    g_autofree Job *jobs = g_new0(Job, header.task_count);
    g_autofree Wait *waits = g_new(Wait, header.wait_count);
    for (size_t i = 0; i < header.task_count; i++)
        if (fread(&jobs[i].task, sizeof(Task), 1, stdin) != 1)
            return 2;
    if (fread(waits, sizeof(Wait), header.wait_count, stdin) != header.wait_count)
        return 2;
    for (size_t i = header.wait_count; i-- > 0;) {
        jobs[waits[i].task].waits = &waits[i];
        jobs[waits[i].task].wait_count++;
    }
    start_engine(header.host_link_gbs);
    run_jobs(jobs, header.task_count);
    for (size_t i = 0; i < header.task_count; i++) /* SimGrid itself only logs a deadlock */
        if (!jobs[i].has_run || fwrite(&jobs[i].span, sizeof(Span), 1, stdout) != 1)
            return 1;
    return fflush(stdout) == 0 ? 0 : 1;
}

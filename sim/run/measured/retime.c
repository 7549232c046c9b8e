#include "sim/run/measured/retime.h"

#include <math.h>

/* What a start is taken to lag behind a thing that it did not have to wait for when measured. */
static const double AFTER_CALL_US = 5, AFTER_EVENT_US = 1;

/* A start this long after all that it is known to need has waited for another stream. */
static const double UNEXPLAINED_US = 20;

/* A launch call may block once this many are queued. */
enum { LONG_QUEUE = 256, NONE = -1 };

/* Every call, return, start and end is a moment. Each follows from earlier ones. */
typedef struct {
    double measured_us;
    unsigned first_reason;
    int work; /* whose duration it ends, or NONE */
} Moment;

typedef struct {
    unsigned moment;
    double lag_us;
} Reason;

struct Dependences {
    GArray *moments, *reasons;
};

typedef struct {
    GArray *ends, *calls_us; /* moments, and when each event was submitted */
    int awaited;             /* a moment that its next event waits for, or NONE */
    bool is_busy;
} Lane;

typedef enum { STEP_STREAM_WAIT, STEP_EVENT, STEP_HOST_WAIT } StepKind;

typedef struct {
    double time_us;
    StepKind kind;
    unsigned index;
} Step;

typedef struct {
    Dependences *found;
    Lane *lanes;
    GPtrArray *busy; /* the lanes whose last end the host may still have to wait for */
    int host;        /* its latest moment */
    int idle_end;    /* the latest end in the other lanes */
    unsigned lane_count;
} Finder;

static Moment *moment_at(const Dependences *found, unsigned index) {
    return &g_array_index(found->moments, Moment, index);
}

static double time_of(const Finder *finder, int moment) {
    return moment == NONE ? -INFINITY : moment_at(finder->found, (unsigned)moment)->measured_us;
}

static void follow(Finder *finder, int moment, double lag_us) {
    if (moment != NONE)
        g_array_append_vals(finder->found->reasons, &(Reason){(unsigned)moment, lag_us}, 1);
}

static unsigned next_reason(const Finder *finder) {
    return finder->found->reasons->len;
}

/* The latest of its reasons is what held it up, and keeps its measured lag. */
static int add_moment(Finder *finder, double time_us, unsigned first, int work) {
    Reason *latest = NULL;
    for (unsigned i = first; i < next_reason(finder); i++) {
        Reason *reason = &g_array_index(finder->found->reasons, Reason, i);
        double then_us = time_of(finder, (int)reason->moment);
        reason->lag_us = fmin(reason->lag_us, time_us - then_us);
        if (!latest || then_us > time_of(finder, (int)latest->moment))
            latest = reason;
    }
    if (latest)
        latest->lag_us = time_us - time_of(finder, (int)latest->moment);
    g_array_append_vals(finder->found->moments, &(Moment){time_us, first, work}, 1);
    return (int)finder->found->moments->len - 1;
}

static int add_after(Finder *finder, int earlier, double time_us, int work) {
    unsigned first = next_reason(finder);
    follow(finder, earlier, 0);
    return add_moment(finder, time_us, first, work);
}

/* How many of the lane's events had ended, or with `by_call` been submitted, by then. */
static unsigned count_by(const Finder *finder, const Lane *lane, double time_us, bool by_call) {
    unsigned low = 0;
    for (unsigned high = lane->ends->len; low < high;) {
        unsigned middle = (low + high) / 2;
        double then_us = by_call ? g_array_index(lane->calls_us, double, middle)
                                 : time_of(finder, g_array_index(lane->ends, int, middle));
        if (then_us <= time_us)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static int end_of(const Lane *lane, unsigned count) {
    return count ? g_array_index(lane->ends, int, count - 1) : NONE;
}

static int later(const Finder *finder, int one, int other) {
    return time_of(finder, other) > time_of(finder, one) ? other : one;
}

static int last_end_by(const Finder *finder, double time_us) {
    /* Otherwise another thread of the host has got here during a wait, and no lane was idle yet. */
    bool are_others_done = time_of(finder, finder->idle_end) <= time_us;
    int last = are_others_done ? finder->idle_end : NONE;
    for (unsigned i = 0; i < (are_others_done ? finder->busy->len : finder->lane_count); i++) {
        const Lane *lane = are_others_done ? finder->busy->pdata[i] : &finder->lanes[i];
        last = later(finder, last, end_of(lane, count_by(finder, lane, time_us, false)));
    }
    return last;
}

/* Traces seldom say what a call waited for, so it is all that had ended when it returned. Clocks
 * differ a little. */
static void block_host(Finder *finder, Lane *const *lanes, unsigned count, double return_us) {
    unsigned first = next_reason(finder);
    follow(finder, finder->host, AFTER_EVENT_US);
    for (unsigned i = 0; i < count; i++)
        follow(finder,
               end_of(lanes[i], count_by(finder, lanes[i], return_us + AFTER_EVENT_US, false)),
               AFTER_CALL_US);
    finder->host = add_moment(finder, return_us, first, NONE);
}

/* A program may make a stream for each task. Later waits follow from this one, so they need not
 * look again at those that had long been done. */
static void wait_for_all(Finder *finder, double return_us) {
    block_host(finder, (Lane **)finder->busy->pdata, finder->busy->len, return_us);
    for (unsigned i = finder->busy->len; i-- > 0;) {
        Lane *lane = finder->busy->pdata[i];
        int end = end_of(lane, lane->ends->len);
        lane->is_busy = time_of(finder, end) + AFTER_CALL_US > return_us;
        if (lane->is_busy)
            continue;
        finder->idle_end = later(finder, finder->idle_end, end);
        g_ptr_array_remove_index_fast(finder->busy, i);
    }
}

static void add_event(Finder *finder, const ProfiledEvent *event, double submitted_us) {
    Lane *lane = &finder->lanes[event->stream];
    int call = NONE, before = later(finder, end_of(lane, lane->ends->len), lane->awaited);
    if (!isnan(event->call_us))
        call = finder->host = add_after(finder, finder->host, event->call_us, NONE);
    unsigned first = next_reason(finder);
    follow(finder, call, AFTER_CALL_US);
    follow(finder, end_of(lane, lane->ends->len), AFTER_EVENT_US);
    follow(finder, lane->awaited, AFTER_EVENT_US);
    double ready_us = time_of(finder, later(finder, call, before));
    if (event->start_us - ready_us > UNEXPLAINED_US) {
        int other = last_end_by(finder, event->start_us);
        follow(finder, time_of(finder, other) > ready_us ? other : NONE, AFTER_EVENT_US);
    }
    int start = add_moment(finder, event->start_us, first, NONE);
    int end = add_after(finder, start, event->start_us + event->duration_us, (int)event->work);
    g_array_append_val(lane->ends, end);
    g_array_append_val(lane->calls_us, submitted_us);
    lane->awaited = NONE;
    if (!lane->is_busy)
        g_ptr_array_add(finder->busy, lane);
    lane->is_busy = true;
    if (call == NONE)
        return;
    unsigned ended = count_by(finder, lane, event->return_us + AFTER_EVENT_US, false);
    bool was_full =
        lane->ends->len - ended >= LONG_QUEUE && event->return_us - event->call_us > UNEXPLAINED_US;
    if (was_full || (event->may_block && ended == lane->ends->len))
        block_host(finder, &lane, 1, event->return_us);
}

static void take_step(Finder *finder, const Profile *profile, const Step *step) {
    if (step->kind == STEP_EVENT) {
        add_event(finder, profile_event(profile, step->index), step->time_us);
    } else if (step->kind == STEP_HOST_WAIT) {
        const HostWait *wait = &g_array_index(profile->host_waits, HostWait, step->index);
        if (finder->found->moments->len == 0)
            return;
        finder->host = add_after(finder, finder->host, wait->call_us, NONE);
        wait_for_all(finder, wait->return_us);
    } else {
        const StreamWait *wait = &g_array_index(profile->stream_waits, StreamWait, step->index);
        const Lane *awaited = &finder->lanes[wait->awaited_stream];
        int *next = &finder->lanes[wait->stream].awaited;
        *next = later(finder, *next,
                      end_of(awaited, count_by(finder, awaited, wait->recorded_us, true)));
    }
}

static int by_time(gconstpointer a, gconstpointer b) {
    double one = ((const Step *)a)->time_us, other = ((const Step *)b)->time_us;
    return (one > other) - (one < other);
}

static void add_step(GArray *steps, double time_us, StepKind kind, unsigned index) {
    g_array_append_vals(steps, &(Step){time_us, kind, index}, 1);
}

/* In the host's order. An event whose call is lost was submitted before the next of its stream. */
static GArray *steps_of(const Profile *profile, unsigned lanes) {
    GArray *steps = g_array_new(false, false, sizeof(Step));
    for (unsigned i = 0; i < profile->events->len; i++)
        add_step(steps, profile_event(profile, i)->start_us, STEP_EVENT, i);
    g_array_sort(steps, by_time);
    g_autofree const Step **next = g_new0(const Step *, lanes);
    for (unsigned i = steps->len; i-- > 0;) {
        Step *step = &g_array_index(steps, Step, i);
        const ProfiledEvent *event = profile_event(profile, step->index);
        step->time_us = fmin(fmin(event->call_us, event->start_us),
                             next[event->stream] ? next[event->stream]->time_us : INFINITY);
        next[event->stream] = step;
    }
    for (unsigned i = 0; i < profile->stream_waits->len; i++)
        add_step(steps, g_array_index(profile->stream_waits, StreamWait, i).call_us,
                 STEP_STREAM_WAIT, i);
    for (unsigned i = 0; i < profile->host_waits->len; i++)
        add_step(steps, g_array_index(profile->host_waits, HostWait, i).call_us, STEP_HOST_WAIT, i);
    g_array_sort(steps, by_time);
    return steps;
}

Dependences *dependences_new(const Profile *profile) {
    Dependences *found = g_new(Dependences, 1);
    *found = (Dependences){g_array_new(false, false, sizeof(Moment)),
                           g_array_new(false, false, sizeof(Reason))};
    unsigned count = g_hash_table_size(profile->stream_numbers);
    g_autofree Lane *lanes = g_new(Lane, count);
    for (unsigned i = 0; i < count; i++)
        lanes[i] = (Lane){g_array_new(false, false, sizeof(int)),
                          g_array_new(false, false, sizeof(double)), .awaited = NONE};
    g_autoptr(GPtrArray) busy = g_ptr_array_new();
    Finder finder = {found, lanes, busy, NONE, NONE, count};
    g_autoptr(GArray) steps = steps_of(profile, count);
    for (unsigned i = 0; i < steps->len; i++)
        take_step(&finder, profile, &g_array_index(steps, Step, i));
    for (unsigned i = 0; i < count; i++) {
        g_array_unref(lanes[i].ends);
        g_array_unref(lanes[i].calls_us);
    }
    return found;
}

void dependences_free(Dependences *dependences) {
    g_array_unref(dependences->moments);
    g_array_unref(dependences->reasons);
    g_free(dependences);
}

/* Times count from the first moment, as timestamps leave a double few digits. */
double retimed_us(const Dependences *dependences, const double *ratios) {
    unsigned count = dependences->moments->len;
    g_autofree double *times_us = g_new(double, count);
    double origin_us = moment_at(dependences, 0)->measured_us, last_us = 0;
    for (unsigned i = 0; i < count; i++) {
        const Moment *moment = moment_at(dependences, i);
        unsigned end = i + 1 < count ? moment[1].first_reason : dependences->reasons->len;
        double ratio = moment->work == NONE ? 1 : ratios[moment->work];
        times_us[i] = moment->first_reason == end ? moment->measured_us - origin_us : -INFINITY;
        for (unsigned k = moment->first_reason; k < end; k++) {
            const Reason *reason = &g_array_index(dependences->reasons, Reason, k);
            times_us[i] = fmax(times_us[i], times_us[reason->moment] + ratio * reason->lag_us);
        }
        last_us = moment->work == NONE ? last_us : fmax(last_us, times_us[i]);
    }
    return last_us;
}

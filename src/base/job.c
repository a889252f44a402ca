#include "base/job.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>

/* One thread parses, and it cannot keep more than these busy. */
enum { MOST_THREADS = 3 };

/* The threads of one call. They start with its first jobs, and end with it. */
struct Crew {
    Call *call;
    pthread_mutex_t lock;
    pthread_cond_t has_work, has_finished;
    Job *queue;
    pthread_t threads[MOST_THREADS];
    int count, most, idle;
    bool is_ending;
};

/* The lock is held before and after. */
static void run_queued(Crew *crew, Job **place) {
    Job *job = *place;
    *place = job->next;
    pthread_mutex_unlock(&crew->lock);
    job->run(job);
    pthread_mutex_lock(&crew->lock);
    job->is_pending = false;
    pthread_cond_signal(&crew->has_finished);
}

static void *work(void *object) {
    Crew *crew = object;
    pthread_mutex_lock(&crew->lock);
    while (crew->queue || !crew->is_ending) {
        if (crew->queue) {
            run_queued(crew, &crew->queue);
            continue;
        }
        crew->idle++;
        pthread_cond_wait(&crew->has_work, &crew->lock);
        crew->idle--;
    }
    pthread_mutex_unlock(&crew->lock);
    return NULL;
}

static void dismiss(void *object) {
    Crew *crew = object;
    pthread_mutex_lock(&crew->lock);
    crew->is_ending = true;
    pthread_cond_broadcast(&crew->has_work);
    pthread_mutex_unlock(&crew->lock);
    for (int index = 0; index < crew->count; index++)
        pthread_join(crew->threads[index], NULL);
    crew->call->crew = NULL;
}

static Crew *crew_of(Call *call) {
    Crew *crew = call->crew ? NULL : NEW(call->root, Crew);
    cpu_set_t cores;
    if (!crew)
        return call->crew;
    *crew = (Crew){.call = call,
                   .lock = PTHREAD_MUTEX_INITIALIZER,
                   .has_work = PTHREAD_COND_INITIALIZER,
                   .has_finished = PTHREAD_COND_INITIALIZER,
                   .most = sched_getaffinity(0, sizeof cores, &cores) ? 1 : MIN(CPU_COUNT(&cores) - 1, MOST_THREADS)};
    return call->crew = context_defer(call->root, dismiss, crew) ? NULL : crew;
}

/* The host's signals must not land on it. */
static void add_thread(Crew *crew) {
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    if (pthread_create(&crew->threads[crew->count], NULL, work, crew))
        crew->most = crew->count;
    else
        crew->count++;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

/* The link that holds a job, or else the empty one at the end. */
static Job **place_of(Crew *crew, const Job *job) {
    Job **place = &crew->queue;
    while (*place && *place != job)
        place = &(*place)->next;
    return place;
}

static void wait_for_attached(void *job) {
    job_wait(job);
}

int job_attach(Job *job, Context *ctx, void (*run)(Job *job)) {
    *job = (Job){.run = run};
    return context_defer(ctx, wait_for_attached, job);
}

void job_start(Job *job, Context *ctx) {
    Crew *crew = job->crew = crew_of(ctx->call);
    if (!crew) {
        job->run(job);
        return;
    }
    pthread_mutex_lock(&crew->lock);
    job->is_pending = true;
    job->next = NULL;
    *place_of(crew, NULL) = job;
    if (!crew->idle && crew->count < crew->most)
        add_thread(crew);
    pthread_mutex_unlock(&crew->lock);
    pthread_cond_signal(&crew->has_work);
}

void job_wait(Job *job) {
    if (!job->is_pending)
        return;
    Crew *crew = job->crew;
    pthread_mutex_lock(&crew->lock);
    while (job->is_pending) {
        Job **own = place_of(crew, job);
        if (crew->queue)
            run_queued(crew, *own ? own : &crew->queue);
        else
            pthread_cond_wait(&crew->has_finished, &crew->lock);
    }
    pthread_mutex_unlock(&crew->lock);
}

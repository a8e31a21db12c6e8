#include "plugins/job_submit/ticker.h"

#include <signal.h>
#include <time.h>

int64_t ticker_now_ms(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

bool thread_start(pthread_t *thread, void *(*run)(void *data), void *data)
{
    sigset_t all;
    sigset_t before;

    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);

    const bool started = pthread_create(thread, NULL, run, data) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return started;
}

void condition_init(pthread_cond_t *condition)
{
    pthread_condattr_t attributes;

    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(condition, &attributes);
    pthread_condattr_destroy(&attributes);
}

bool wait_until(pthread_cond_t *condition, pthread_mutex_t *mutex, int64_t due_ms)
{
    const struct timespec due = {due_ms / 1000, due_ms % 1000 * 1000000};

    return pthread_cond_timedwait(condition, mutex, &due) == 0;
}

static bool wait_for_tick(struct ticker *ticker)
{
    const int64_t due_ms = ticker_now_ms() + ticker->interval_ms;

    pthread_mutex_lock(&ticker->mutex);
    while (ticker->running && wait_until(&ticker->stopped, &ticker->mutex, due_ms))
        continue;
    pthread_mutex_unlock(&ticker->mutex);
    return ticker->running;
}

static void *run(void *data)
{
    struct ticker *const ticker = data;

    while (wait_for_tick(ticker))
        ticker->tick(ticker->data);
    return NULL;
}

bool ticker_start(struct ticker *ticker, int64_t interval_ms, void (*tick)(void *data), void *data)
{
    *ticker = (struct ticker){.tick = tick, .data = data, .interval_ms = interval_ms};
    pthread_mutex_init(&ticker->mutex, NULL);
    condition_init(&ticker->stopped);
    ticker->running = true;
    if (!thread_start(&ticker->thread, run, ticker))
        ticker->running = false;
    return ticker->running;
}

void ticker_stop(struct ticker *ticker)
{
    if (!ticker->running)
        return;
    pthread_mutex_lock(&ticker->mutex);
    ticker->running = false;
    pthread_cond_signal(&ticker->stopped);
    pthread_mutex_unlock(&ticker->mutex);
    pthread_join(ticker->thread, NULL);
    pthread_cond_destroy(&ticker->stopped);
    pthread_mutex_destroy(&ticker->mutex);
}

/* A thread that calls a function at intervals. It takes none of the host's signals. */
#ifndef SPOLICY_PLUGINS_TICKER_H
#define SPOLICY_PLUGINS_TICKER_H

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

/* All zeros is a ticker that is not running. */
struct ticker {
    void (*tick)(void *data);
    void *data;
    int64_t interval_ms;
    atomic_bool running; /* a long tick should return once this is false */
    pthread_t thread;
    pthread_mutex_t mutex;
    pthread_cond_t stopped;
};

/* Returns false if the system is out of threads. The first tick comes after one interval. */
bool ticker_start(struct ticker *ticker, int64_t interval_ms, void (*tick)(void *data), void *data);

/* Returns when the thread has ended. */
void ticker_stop(struct ticker *ticker);

/* A clock that is never set back. */
int64_t ticker_now_ms(void);

/* Starts a thread that takes none of the host's signals. Returns whether it could. */
bool thread_start(pthread_t *thread, void *(*run)(void *data), void *data);

/* Makes a condition that wait_until() can wait for. */
void condition_init(pthread_cond_t *condition);

/* Returns false if ticker_now_ms() reached `due_ms` before the condition was signalled. */
bool wait_until(pthread_cond_t *condition, pthread_mutex_t *mutex, int64_t due_ms);

#endif

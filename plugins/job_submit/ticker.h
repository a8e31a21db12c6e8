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

bool ticker_start(struct ticker *ticker, int64_t interval_ms, void (*tick)(void *data), void *data);

/* Returns when the thread has ended. */
void ticker_stop(struct ticker *ticker);

/* A clock that is never set back. */
int64_t ticker_now_ms(void);

#endif

/* Preloaded into slurmctld, this makes the monotonic clock run fast for job_submit_policy.so alone,
 * so that the plugin as shipped reloads many times a second. */
#include <dlfcn.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#define SPEED 50
#define BILLION INT64_C(1000000000)

static bool is_ours(const void *caller)
{
    Dl_info place;

    return dladdr(caller, &place) && strstr(place.dli_fname, "job_submit_policy");
}

int clock_gettime(clockid_t clock, struct timespec *time)
{
    const int result = (int)syscall(SYS_clock_gettime, clock, time);

    if (clock == CLOCK_MONOTONIC && is_ours(__builtin_return_address(0))) {
        const int64_t nanoseconds = time->tv_nsec * SPEED;
        *time =
            (struct timespec){time->tv_sec * SPEED + nanoseconds / BILLION, nanoseconds % BILLION};
    }
    return result;
}

/* Slurm's own waits are all by the wall clock. */
int pthread_cond_timedwait(pthread_cond_t *condition, pthread_mutex_t *mutex,
                           const struct timespec *due)
{
    if (!is_ours(__builtin_return_address(0)))
        return pthread_cond_clockwait(condition, mutex, CLOCK_REALTIME, due);
    return pthread_cond_clockwait(
        condition, mutex, CLOCK_MONOTONIC,
        &(struct timespec){due->tv_sec / SPEED,
                           (due->tv_sec % SPEED * BILLION + due->tv_nsec) / SPEED});
}

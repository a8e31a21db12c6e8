/* Preloaded into slurmctld, this shortens the second for which its main thread rests between two
 * runs of the scheduler. A job then starts at once, and gets what it would have got anyway. */
#include <pthread.h>
#include <stdbool.h>
#include <time.h>
#include <unistd.h>

#define REST_NS 25000000L
#define BILLION 1000000000L

static bool is_main_thread(void)
{
    return gettid() == getpid();
}

/* Old releases rest in ten parts. */
int usleep(useconds_t microseconds)
{
    const bool is_tenth_of_rest = is_main_thread() && microseconds == 100000;
    const long nanoseconds = is_tenth_of_rest ? REST_NS / 10 : (long)microseconds * 1000;

    return nanosleep(&(struct timespec){nanoseconds / BILLION, nanoseconds % BILLION}, NULL);
}

/* New ones wait until the next whole second. */
int pthread_cond_timedwait(pthread_cond_t *condition, pthread_mutex_t *mutex,
                           const struct timespec *due)
{
    struct timespec now;

    clock_gettime(CLOCK_REALTIME, &now);
    if (!is_main_thread() || due->tv_nsec != 0 || due->tv_sec > now.tv_sec + 1)
        return pthread_cond_clockwait(condition, mutex, CLOCK_REALTIME, due);

    const long nanoseconds = now.tv_nsec + REST_NS;
    const struct timespec soon = {now.tv_sec + nanoseconds / BILLION, nanoseconds % BILLION};
    return pthread_cond_clockwait(condition, mutex, CLOCK_REALTIME, &soon);
}

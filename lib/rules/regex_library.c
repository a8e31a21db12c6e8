#include "rules/regex_library.h"

#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>

struct regex_library regex;

bool regex_library_open(void)
{
    static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    static bool open;

    pthread_mutex_lock(&mutex);
    errno = 0;

    void *const library = open ? NULL : dlopen(REGEX_LIBRARY, RTLD_NOW);
#define FIND(name) (regex.name = (__typeof__(regex.name))dlsym(library, "pcre2_" #name "_8")) &&
    const bool found = open || (library && REGEX_CALLS(FIND) true);
    open = found;
    pthread_mutex_unlock(&mutex);
    return found;
}

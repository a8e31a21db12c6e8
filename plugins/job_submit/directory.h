/* Questions to the system's directory of users and groups. An answer can take any time. */
#ifndef SPOLICY_PLUGINS_DIRECTORY_H
#define SPOLICY_PLUGINS_DIRECTORY_H

#include <sys/types.h>

#include "base/text.h"

struct question {
    enum {
        ASK_USER,
        ASK_USER_AND_GROUPS,
        ASK_GROUP
    } kind;
    id_t id;
};

struct membership {
    gid_t gid;
    const char *name; /* NULL if the group has none */
};

struct answer {
    const char *name;          /* of the user or the group; NULL if there is no such one */
    struct membership *groups; /* the user's, with the login group first */
    size_t group_count;
};

/* Fills in an answer that is all zeros, from the arena. Returns false if the directory cannot say.
 * `last` is an earlier answer to the same question, or NULL. A directory that is down often says
 * "no such user", so one that has forgotten a user or their login group cannot say either. */
typedef bool directory_function(struct arena *arena, struct question question,
                                const struct answer *last, struct answer *answer);

/* The system's own, by NSS. It runs inside arena_try(). */
directory_function directory_ask;

#endif

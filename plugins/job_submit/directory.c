#include "plugins/job_submit/directory.h"

#include <errno.h>
#include <grp.h>
#include <pwd.h>

enum {
    FIRST_BUFFER_BYTES = 4096,
    FIRST_GROUP_COUNT = 64
};

enum reply {
    REPLY_FOUND,
    REPLY_NO_SUCH,
    /* Some directories say this of an id that they lack, and others when they are out of reach. */
    REPLY_DOUBTFUL,
    REPLY_FAILED
};

/* Room for one entry. A large group's takes megabytes, so the answer's arena does not keep it. */
struct lookup {
    struct arena scratch;
    char *buffer;
    size_t buffer_size;
    struct arena *arena;
    struct question question;
    const struct answer *last;
    struct answer *answer;
    bool answered;
};

/* Takes the result of getpwuid_r() or getgrgid_r(). */
static bool makes_more_room(struct lookup *lookup, int error)
{
    if (error != ERANGE)
        return false;
    lookup->buffer_size *= 4;
    lookup->buffer = ARENA_NEW(&lookup->scratch, char, lookup->buffer_size);
    return true;
}

static enum reply reply_of(int error, const void *found)
{
    if (found)
        return REPLY_FOUND;
    if (error == 0)
        return REPLY_NO_SUCH;
    if (error == ENOENT || error == ESRCH)
        return REPLY_DOUBTFUL;
    return REPLY_FAILED;
}

static enum reply find_group(struct lookup *lookup, gid_t gid, const char **name)
{
    struct group entry;
    struct group *found = NULL;
    int error;

    do
        error = getgrgid_r(gid, &entry, lookup->buffer, lookup->buffer_size, &found);
    while (makes_more_room(lookup, error));
    if (found)
        *name = text_clone(lookup->arena, found->gr_name);
    return reply_of(error, found);
}

static enum reply find_user(struct lookup *lookup, gid_t *login_gid)
{
    const uid_t uid = lookup->question.id;
    struct passwd entry;
    struct passwd *found = NULL;
    int error;

    do
        error = getpwuid_r(uid, &entry, lookup->buffer, lookup->buffer_size, &found);
    while (makes_more_room(lookup, error));
    if (found) {
        lookup->answer->name = text_clone(lookup->arena, found->pw_name);
        *login_gid = found->pw_gid;
    }
    return reply_of(error, found);
}

static bool add_group(struct lookup *lookup, gid_t gid)
{
    struct answer *const answer = lookup->answer;
    struct membership *const group = ARENA_PUSH(lookup->arena, answer->groups, answer->group_count);

    group->gid = gid;
    return find_group(lookup, gid, &group->name) != REPLY_FAILED;
}

static bool add_groups(struct lookup *lookup, gid_t login_gid)
{
    int count = FIRST_GROUP_COUNT;
    gid_t *gids = NULL;

    for (int room = 0; count > room;) {
        room = count;
        gids = ARENA_NEW(&lookup->scratch, gid_t, (size_t)room);
        if (getgrouplist(lookup->answer->name, login_gid, gids, &count) < 0 && count <= room)
            return false;
    }
    if (!add_group(lookup, login_gid))
        return false;
    for (int i = 0; i < count; i++)
        if (gids[i] != login_gid && !add_group(lookup, gids[i]))
            return false;
    return true;
}

/* NULL if the user is not in the group. */
static const struct membership *membership_in(const struct answer *answer, gid_t gid)
{
    for (size_t i = 0; i < answer->group_count; i++)
        if (answer->groups[i].gid == gid)
            return &answer->groups[i];
    return NULL;
}

/* getgrouplist() reports no failure: it gives fewer groups. So a group that has gone counts as left
 * only if the directory can say whether it still exists. */
static bool lost_group_to_outage(struct lookup *lookup, const struct membership *before)
{
    const struct membership *const now = membership_in(lookup->answer, before->gid);
    const char *name;

    if (!before->name || (now && now->name))
        return false;
    if (now)
        return true;
    return find_group(lookup, before->gid, &name) >= REPLY_DOUBTFUL;
}

static bool ask(struct lookup *lookup)
{
    const struct answer *const last = lookup->last;
    gid_t login_gid = 0;
    enum reply reply;

    if (lookup->question.kind == ASK_GROUP)
        reply = find_group(lookup, lookup->question.id, &lookup->answer->name);
    else
        reply = find_user(lookup, &login_gid);
    if (reply == REPLY_FAILED)
        return false;
    if (reply != REPLY_FOUND)
        return !last || !last->name;
    if (lookup->question.kind != ASK_USER_AND_GROUPS)
        return true;
    if (!add_groups(lookup, login_gid))
        return false;
    for (size_t i = 0; last && i < last->group_count; i++)
        if (lost_group_to_outage(lookup, &last->groups[i]))
            return false;
    return true;
}

static void ask_with_scratch(void *data)
{
    struct lookup *const lookup = data;

    lookup->buffer = ARENA_NEW(&lookup->scratch, char, lookup->buffer_size);
    lookup->answered = ask(lookup);
}

static void ask_with_arena(void *data)
{
    struct lookup *const lookup = data;

    arena_try(&lookup->scratch, ask_with_scratch, lookup);
}

bool directory_ask(struct arena *arena, struct question question, const struct answer *last,
                   struct answer *answer)
{
    struct lookup lookup = {.buffer_size = FIRST_BUFFER_BYTES,
                            .arena = arena,
                            .question = question,
                            .last = last,
                            .answer = answer};

    /* Either arena may run out, and the scratch is freed in both cases. */
    arena_try(arena, ask_with_arena, &lookup);
    arena_free(&lookup.scratch);
    return lookup.answered;
}

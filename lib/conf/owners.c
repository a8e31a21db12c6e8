/* Which files the controller takes. The command and the clients run as other users than it does,
 * so they work out from a file's owner and mode what it would find. */
#include "conf/files.h"

#include <grp.h>
#include <pwd.h>
#include <sys/xattr.h>
#include <unistd.h>

enum {
    PASSWD_BYTES = 16384,
    MAX_GROUPS = 1024
};

static bool is_writable_by_others(const struct stat *status, uid_t slurm_user)
{
    const bool has_trusted_owner = status->st_uid == 0 || status->st_uid == slurm_user;

    return !has_trusted_owner || (status->st_mode & (S_IWGRP | S_IWOTH));
}

/* True too if the system cannot say. */
static bool may_be_in_group(struct arena *arena, uid_t uid, gid_t gid)
{
    char *const buffer = ARENA_NEW(arena, char, PASSWD_BYTES);
    gid_t *const gids = ARENA_NEW(arena, gid_t, MAX_GROUPS);
    int count = MAX_GROUPS;
    struct passwd entry;
    struct passwd *user = NULL;

    if (getpwuid_r(uid, &entry, buffer, PASSWD_BYTES, &user) != 0 || !user ||
        getgrouplist(user->pw_name, user->pw_gid, gids, &count) < 0)
        return true;
    for (int i = 0; i < count; i++)
        if (gids[i] == gid)
            return true;
    return false;
}

static bool is_surely_unreadable(struct arena *arena, const char *path, const struct stat *status,
                                 uid_t slurm_user)
{
    const mode_t needed = S_ISDIR(status->st_mode) ? S_IROTH | S_IXOTH : S_IROTH;
    const bool owner_can_read = (status->st_mode >> 6 & needed) == needed;
    const bool group_can_read = (status->st_mode >> 3 & needed) == needed;
    const bool others_can_read = (status->st_mode & needed) == needed;

    /* If this program is SlurmUser's, it has just opened the file. */
    if (slurm_user == 0 || slurm_user == geteuid())
        return false;
    if (status->st_uid == slurm_user)
        return !owner_can_read;
    if (others_can_read)
        return false;
    if (!group_can_read)
        return true;

    /* An access list can give any user as much as the mode shows for the group. */
    const bool has_access_list = getxattr(path, "system.posix_acl_access", NULL, 0) > 0;
    return !has_access_list && !may_be_in_group(arena, slurm_user, status->st_gid);
}

void files_check_owner(const struct files *files, const char *path, const struct stat *status)
{
    const struct load_options *const options = files->options;
    struct arena *const arena = files->reporter->arena;
    const char *problem = NULL;

    if (!options->check_owners && !options->warn_of_owners)
        return;
    if (is_writable_by_others(status, options->trusted_uid))
        problem = "It is writable by someone other than root and SlurmUser. Give it to one of "
                  "them, and run chmod go-w on it.";
    else if (is_surely_unreadable(arena, path, status, options->trusted_uid))
        problem = "SlurmUser cannot read it. Run chmod a+rX on it.";
    else
        return;
    if (options->check_owners)
        report_error(files->reporter, whole_file(arena, path), "%s", problem);
    report_warning(files->reporter, whole_file(arena, path),
                   "The controller would refuse this file. %s", problem);
}

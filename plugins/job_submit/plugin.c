/* job_submit/policy: the entry points that slurmctld calls. */
#include <time.h>

#include "plugins/common/update.h"
#include "plugins/job_submit/keeper.h"
#include "plugins/job_submit/request.h"

EXPORTED const char plugin_name[] = "Site policy";
EXPORTED const char plugin_type[] = "job_submit/policy";
EXPORTED const uint32_t plugin_version = SLURM_VERSION_NUMBER;

enum {
    /* An edit that names a new file waits twice, and must still be in force within 5 s. */
    POLL_MS = 250,
    QUIET_MS = 1500,
    NAMES_FRESH_MS = 60 * 1000
};

static struct arena paths;
static struct keeper *keeper;
static struct names *names;

static void log_line(bool is_error, const char *line)
{
    (is_error ? slurm_error : slurm_info)("%s", line);
}

static void start(__attribute__((unused)) void *data)
{
    const struct keeper_options options = {
        .path = host_policy_path(&paths),
        .copy_path = text_format(&paths, "%s/spolicy_last_good", slurm_conf.state_save_location),
        .trusted_uid = slurm_conf.slurm_user_id,
        .poll_ms = POLL_MS,
        .quiet_ms = QUIET_MS,
        .log = log_line,
    };

    names = names_start(NAMES_FRESH_MS);
    if (names)
        keeper = keeper_start(&options);
}

/* Never fails, as that would stop slurmctld. */
EXPORTED int init(void)
{
    /* Reads the time zone's file now, not during a submission. */
    tzset();
    arena_try(&paths, start, NULL);
    if (!keeper)
        slurm_error("spolicy: event=load-failed error=\"out of memory or threads\"");
    return SLURM_SUCCESS;
}

EXPORTED void fini(void)
{
    keeper_stop(keeper);
    names_stop(names);
    keeper = NULL;
    names = NULL;
    update_finish();
    arena_free(&paths);
}

static int serve(void (*work)(void *data), struct request *request)
{
    struct lease *const lease = keeper ? keeper_lease(keeper) : NULL;

    request->policy = lease ? lease->policy : NULL;
    request->names = names;
    /* No message is sent: Slurm's allocator would abort where ours has failed. */
    if (!arena_try(&request->arena, work, request))
        request->result = ESLURM_INTERNAL;
    arena_free(&request->arena);
    lease_return(lease);
    return request->result;
}

EXPORTED int job_submit(job_desc_msg_t *descriptor, uint32_t sender, char **message)
{
    return serve(request_submit,
                 &(struct request){.descriptor = descriptor, .sender = sender, .message = message});
}

EXPORTED int job_modify(job_desc_msg_t *descriptor, struct job_record *record,
                        uint32_t sender MODIFY_MESSAGE_PARAMETER)
{
    return serve(request_update, &(struct request){.descriptor = descriptor,
                                                   .record = record,
                                                   .sender = sender,
                                                   .message = MODIFY_MESSAGE});
}

/* job_submit/policy: the entry points that slurmctld calls. */
#include <errno.h>
#include <pthread.h>
#include <time.h>

#include "plugins/common/update.h"
#include "plugins/job_submit/keeper.h"
#include "plugins/job_submit/request.h"
#include "plugins/view/reader.h"
#include "plugins/view/refresher.h"
#include "plugins/watch/watch.h"

EXPORTED const char plugin_name[] = "Site policy";
EXPORTED const char plugin_type[] = "job_submit/policy";
EXPORTED const uint32_t plugin_version = SLURM_VERSION_NUMBER;

enum {
    /* An edit that names a new file waits twice, and must still be in force within 5 s. */
    POLL_MS = 250,
    QUIET_MS = 1500,
    NAMES_FRESH_MS = 60 * 1000
};

enum {
    /* A change must show in the view within 5 s, and that of a node within a minute. */
    VIEW_SHORTEST_PAUSE_MS = 3 * 1000,
    VIEW_LONGEST_PAUSE_MS = 55 * 1000,
    /* slurmctld spends about as much on answering, so the two stay under 1% of a core. */
    VIEW_PAUSE_PER_COST = 400,
    VIEW_PATIENCE_MS = 10 * 1000
};

/* Enough for an update of a job that lists a hundred partitions. */
enum {
    STOCK_BYTES = 4 * 1024 * 1024
};

static pthread_mutex_t stock_lock = PTHREAD_MUTEX_INITIALIZER;
static struct arena_stock stock;
static struct arena paths;
static struct keeper *keeper;
static struct names *names;
static struct refresher *refresher;

static void log_line(bool is_error, const char *line)
{
    (is_error ? slurm_error : slurm_info)("%s", line);
}

static time_t view_read_at(void)
{
    struct view_lease *const view = refresher ? refresher_lease(refresher) : NULL;
    const time_t read_at = view ? view->read_at : 0;

    view_lease_return(view);
    return read_at;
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
        .loaded = watch_policy,
    };
    const struct refresher_options view_options = {
        .copy_path = text_format(&paths, "%s/spolicy_last_view", slurm_conf.state_save_location),
        .read_nodes = reader_read_nodes,
        .complete = reader_complete,
        .settings_changed_at = controller_settings_changed_at,
        .shortest_pause_ms = VIEW_SHORTEST_PAUSE_MS,
        .longest_pause_ms = VIEW_LONGEST_PAUSE_MS,
        .pause_per_cost = VIEW_PAUSE_PER_COST,
        .patience_ms = VIEW_PATIENCE_MS,
        .log = log_line,
    };

    names = names_start(NAMES_FRESH_MS);
    refresher = refresher_start(&view_options);
    watch_start(&(struct watch_options){slurm_conf.state_save_location, view_read_at, log_line});
    if (names && refresher)
        keeper = keeper_start(&options);
}

/* Never fails, as that would stop slurmctld. */
EXPORTED int init(void)
{
    /* Reads the time zone's file now, not during a submission. */
    tzset();
    arena_try(&paths, start, NULL);
    arena_stock_fill(&stock, STOCK_BYTES);
    if (!keeper)
        slurm_error("spolicy: event=load-failed error=\"out of memory or threads\"");
    return SLURM_SUCCESS;
}

EXPORTED void fini(void)
{
    keeper_stop(keeper);
    watch_stop();
    names_stop(names);
    refresher_stop(refresher);
    keeper = NULL;
    names = NULL;
    refresher = NULL;
    update_finish();
    arena_free(&paths);
    arena_stock_free(&stock);
}

/* Without the view, a job could pass a check that it should fail. So the client is told to try
 * again, unless the policy would leave the request alone in any case. */
static bool must_wait_for_view(const struct request *request)
{
    if (request->cluster || !request->policy || request->policy->mode == MODE_AUDIT)
        return false;
    if (request->record && controller_is_operator(request->sender))
        return false;
    return refresher_asks_to_wait(refresher);
}

static int serve(void (*work)(void *data), struct request *request)
{
    struct lease *const lease = keeper ? keeper_lease(keeper) : NULL;
    struct view_lease *const view = refresher ? refresher_lease(refresher) : NULL;
    /* Slurm seldom has two requests in the plugin. The second does not wait for the stock. */
    const bool has_stock = pthread_mutex_trylock(&stock_lock) == 0;

    request->arena.stock = has_stock ? &stock : NULL;
    request->cluster = view ? view->cluster : NULL;
    request->policy = lease ? lease->policy : NULL;
    request->names = names;
    /* For want of memory no message is sent: Slurm's allocator would abort where ours has failed.
     */
    if (must_wait_for_view(request))
        request->result = EAGAIN;
    else if (!arena_try(&request->arena, work, request))
        request->result = ESLURM_INTERNAL;
    arena_free(&request->arena);
    if (has_stock)
        pthread_mutex_unlock(&stock_lock);
    view_lease_return(view);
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

/* The policy's totals, as commands for slurmdbd. */
#include <inttypes.h>

#include "export.h"
#include "tools/spolicy/common/overview.h"

static void print_totals(const struct export_request *request, const char *scope,
                         const struct totals *limits)
{
    struct arena *const arena = request->arena;
    const struct totals totals = totals_in_cpus(&request->policy->site, request->cluster, *limits);
    struct list tres = {0};
    struct list settings = {0};

    add_count(arena, &tres, "cpu", totals.cores);
    add_count(arena, &tres, "gres/gpu", totals.gpus);
    if (tres.count > 0)
        add_setting(arena, &settings, text_format(arena, "MaxTRESPer%s", scope),
                    list_join(arena, &tres, ","));
    add_count(arena, &settings, text_format(arena, "MaxJobsPer%s", scope), totals.running_jobs);
    add_count(arena, &settings, text_format(arena, "MaxSubmitJobsPer%s", scope),
              totals.submitted_jobs);
    if (totals.cores != limits->cores)
        printf("# Slurm counts threads: %" PRId64 " cores are up to %" PRId64 " of its CPUs.\n",
               limits->cores, totals.cores);
    if (settings.count > 0)
        printf("sacctmgr -i modify qos where name=%s set %s\n",
               request->qos ? request->qos : "normal", list_join(arena, &settings, " "));
}

void export_sacctmgr(const struct export_request *request)
{
    const struct site *const site = &request->policy->site;

    puts("# Written by \"spolicy export sacctmgr\". Review these commands, then run them with sh.");
    if (!totals_any(&site->user_limits) && !totals_any(&site->account_limits)) {
        puts("# The policy has no limits per user or per account.");
        return;
    }
    puts("# slurm.conf needs AccountingStorageEnforce=limits.");
    if (smaller(site->user_limits.gpus, site->account_limits.gpus) < UNLIMITED)
        puts("# It also needs gres/gpu in AccountingStorageTRES.");
    if (request->qos && !text_equal(request->qos, "normal"))
        printf("# Give each partition QOS=%s, so that every job counts.\nsacctmgr -i add qos %s\n",
               request->qos, request->qos);
    else
        puts("# Only jobs in the QOS \"normal\" count. If the site has others, use --qos.");
    print_totals(request, "User", &site->user_limits);
    print_totals(request, "Account", &site->account_limits);
}

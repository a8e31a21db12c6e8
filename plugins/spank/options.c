#include "plugins/spank/options.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "plugins/common/local_policy.h"
#include "plugins/common/relay.h"

/* Slurm hands an option's callback nothing but a number. */
static struct arena arena;
static const struct policy *policy;

struct registration {
    spank_t spank;
    int argument_count;
    char **arguments;
};

struct check {
    const struct site_option *option;
    const char *text;
    bool failed;
};

static void check_value(void *data)
{
    struct check *const check = data;
    const char *const inherited = getenv(
        text_format(&arena, "SLURM_SPANK_%s", site_option_variable(&arena, check->option->name)));
    struct value value;

    /* The steps of a running job must start even if the policy has changed since. */
    if (text_equal(inherited, check->text))
        return;

    const char *const problem = site_option_parse(&arena, check->option, check->text, &value);
    check->failed = problem != NULL;
    if (problem)
        slurm_error("%s", problem);
}

static int on_option(int index, const char *text, __attribute__((unused)) int remote)
{
    struct check check = {&policy->options[index], text ? text : "", false};

    arena_try(&arena, check_value, &check);
    return check.failed ? -1 : 0;
}

static void register_from_policy(spank_t spank)
{
    static const char *const placeholders[TYPE_COUNT] = {
        [TYPE_NUMBER] = "NUMBER", [TYPE_SIZE] = "SIZE", [TYPE_DURATION] = "TIME",
        [TYPE_DATE] = "DATE",     [TYPE_TEXT] = "TEXT", [TYPE_LIST] = "LIST"};

    for (size_t i = 0; i < policy->option_count; i++) {
        const struct site_option *const option = &policy->options[i];
        const bool takes_value = option->type != TYPE_BOOL;
        const char *const placeholder = option->choices.count > 0
                                            ? list_join(&arena, &option->choices, "|")
                                            : placeholders[option->type];
        spank_option_register(spank, &(struct spank_option){
                                         .name = (char *)option->name,
                                         .arginfo = (char *)placeholder,
                                         .usage = (char *)(option->help ? option->help : ""),
                                         .has_arg = takes_value,
                                         .val = (int)i,
                                         .cb = takes_value ? on_option : NULL,
                                     });
    }
}

/* The controller checks their values. */
static void register_from_argument(spank_t spank, const char *argument)
{
    const bool takes_value = text_starts_with(argument, "options=");

    if (!takes_value && !text_starts_with(argument, "flags="))
        return;

    const struct list names = list_split(&arena, strchr(argument, '=') + 1, ",");
    for (size_t i = 0; i < names.count; i++)
        spank_option_register(spank, &(struct spank_option){.name = (char *)names.items[i],
                                                            .arginfo = takes_value ? "VALUE" : NULL,
                                                            .usage = "An option of this site",
                                                            .has_arg = takes_value});
}

/* Slurm hands a job's options to its steps in the environment, where a client that asks for a new
 * job would take them for its own. */
static void forget_outer_options(void)
{
    struct list names = {0};

    for (char **entry = environ; *entry; entry++)
        if (text_starts_with(*entry, "SLURM_SPANK_" SITE_OPTION_PREFIX))
            list_add(&arena, &names, text_copy(&arena, *entry, strcspn(*entry, "=")));
    for (size_t i = 0; i < names.count; i++)
        unsetenv(names.items[i]);
}

static bool asks_for_new_job(void)
{
    const bool is_in_job = getenv("SLURM_JOB_ID") || getenv("SLURM_JOBID");

    return spank_context() == S_CTX_ALLOCATOR || !is_in_job;
}

static void register_all(void *data)
{
    const struct registration *const registration = data;

    if (asks_for_new_job())
        forget_outer_options();
    policy = local_policy_load(&arena);
    if (policy)
        register_from_policy(registration->spank);
    /* The arguments in plugstack.conf stand in for a policy that is missing or broken. */
    for (int i = 0; !policy && i < registration->argument_count; i++)
        register_from_argument(registration->spank, registration->arguments[i]);
}

void options_register(spank_t spank, int argument_count, char **arguments)
{
    arena_try(&arena, register_all, &(struct registration){spank, argument_count, arguments});
}

void options_free(void)
{
    arena_free(&arena);
    policy = NULL;
}

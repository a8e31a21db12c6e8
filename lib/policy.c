#include "policy.h"

#include "judge/member.h"

static void judge(struct inquiry *inquiry, struct verdict *verdict)
{
    inquiry_judge(inquiry, verdict);
    if (verdict->refused && !inquiry->hearing.context->no_advice &&
        inquiry->policy->mode == MODE_ENFORCE)
        verdict->advice = find_advice(inquiry);
    apply_policy_mode(inquiry->arena, inquiry->policy, inquiry->hearing.asked, verdict);
}

void policy_judge(struct arena *arena, const struct policy *policy, const struct job *job,
                  const struct context *context, struct verdict *verdict)
{
    struct inquiry inquiry;

    inquiry_start(&inquiry, arena, policy, job, context);
    judge(&inquiry, verdict);
}

void policy_judge_at_client(struct arena *arena, const struct policy *policy, const struct job *job,
                            const struct context *context, struct verdict *verdict)
{
    struct inquiry inquiry;

    *verdict = (struct verdict){.job = *job};
    if (!policy->has_client_rules)
        return;
    inquiry_start(&inquiry, arena, policy, job, context);
    inquiry.at_client = true;
    judge(&inquiry, verdict);
}

struct list verdict_lines(struct arena *arena, const struct policy *policy,
                          const struct verdict *verdict)
{
    const struct findings *const findings = &verdict->findings;
    struct list lines = {0};

    /* The Try: line stands under the violations that it cures, and above those of the script. */
    for (int of_script = 0; of_script < 2; of_script++) {
        for (size_t i = 0; i < findings->count; i++) {
            const struct finding *const finding = &findings->items[i];
            if (finding->level != MODE_AUDIT &&
                (finding->check == CHECK_MODULE_VERSION) == of_script)
                list_add(arena, &lines,
                         text_format(arena, "%s%s [%s]",
                                     finding->level == MODE_WARN ? "Warning: " : "",
                                     finding->message, finding->rule));
        }
        if (!of_script && verdict->advice)
            list_add(arena, &lines, text_format(arena, "Try: %s", verdict->advice));
    }
    if (verdict->refused && policy->help)
        list_add(
            arena, &lines,
            text_format(arena, "Help: %s", text_printable(arena, policy->help, MAX_MESSAGE_BYTES)));
    return lines;
}

static struct list partitions_of(struct arena *arena, const struct job *job,
                                 const struct context *context)
{
    struct list names = list_split(arena, job_text(job, OPT_PARTITION), ",");

    if (names.count == 0 && context->default_partition)
        list_add(arena, &names, context->default_partition);
    return names;
}

static struct usage usage_in(struct trial *trial)
{
    const struct fit *const fit = trial_best_fit(trial);
    const struct demand *const demand = &trial_placement(trial)->demand;
    const struct node_type *type = fit->largest;
    /* Whole nodes are filled one by one, so no more are taken than the smallest would need. */
    int64_t nodes = smaller(demand_widest(demand), larger(fit->available, 1));

    if (demand->whole_nodes && fit->misfit == FITS && fit->smallest == type &&
        (demand->max_nodes == UNLIMITED || job_has(&trial->job, OPT_USE_MIN_NODES)))
        nodes = fit->nodes;

    const struct layout layout = demand_layout(demand, type, nodes);
    const int64_t minutes =
        times(job_number(&trial->job, OPT_TIME, UNLIMITED), trial_array_size(trial));
    /* Each node rounds its share up to whole tasks a node, and to whole cores. */
    const int64_t by_node = times(nodes, layout.busiest.cores);
    const int64_t rounded = demand->tasks_per_node > 0 ? by_node
                            : type && type->threads_per_core > 1
                                ? smaller(layout.total.cpus, layout.total.cores + nodes - 1)
                                : 0;
    return (struct usage){times(larger(layout.total.cores, rounded), minutes),
                          times(layout.allocated_gpus, minutes)};
}

struct usage policy_usage(struct arena *arena, const struct policy *policy, const struct job *job,
                          const struct context *context)
{
    const struct list names = partitions_of(arena, job, context);
    struct docket docket = {.arena = arena, .site = &policy->site};
    struct usage most = {0};

    for (size_t i = 0; i == 0 || i < names.count; i++) {
        const char *const name = i < names.count ? names.items[i] : NULL;
        struct trial trial;
        trial_start(&trial, &docket, site_partition(&policy->site, name), name, job);

        const struct usage usage = usage_in(&trial);
        most = (struct usage){larger(most.core_minutes, usage.core_minutes),
                              larger(most.gpu_minutes, usage.gpu_minutes)};
    }
    return most;
}

struct compilation {
    struct compiler compiler;
    const struct source *text;
    const struct expression *result;
};

static void compile(void *data)
{
    struct compilation *const compilation = data;

    compilation->result =
        compile_condition(&compilation->compiler,
                          (struct snippet){compilation->text->text, {compilation->text, 1, 1}});
}

const struct expression *policy_condition(struct arena *arena, const struct policy *policy,
                                          const struct source *text, const struct table *extra,
                                          struct diagnostic *error)
{
    struct reporter reporter = {.arena = arena};
    struct compilation compilation = {
        .compiler = {&reporter, &policy->rules->vocabulary, .nodes_left = MAX_EXPRESSION_NODES,
                     .row_table = extra, .bare_columns = extra != NULL},
        .text = text,
    };

    if (!arena_try(arena, compile, &compilation) && !reporter.error.message)
        arena_escape(arena);
    *error = reporter.error;
    return compilation.result;
}

static struct value evaluate(struct arena *arena, const struct policy *policy,
                             const struct expression *expression, const struct job *job,
                             const struct context *context, const struct value *row)
{
    const struct list names = partitions_of(arena, job, context);
    const char *const name = names.count > 0 ? names.items[0] : NULL;
    struct inquiry inquiry;
    struct trial trial;
    struct scope scope = {&inquiry.hearing,      arena,     &trial, names,
                          .given = job->present, .row = row};

    inquiry_start(&inquiry, arena, policy, job, context);
    trial_start(&trial, &inquiry.hearing.docket, site_partition(&policy->site, name), name, job);

    const struct value value = expression_evaluate(expression, &scope);
    return scope.failure ? (struct value){0} : value;
}

struct value policy_evaluate(struct arena *arena, const struct policy *policy,
                             const struct expression *expression, const struct job *job,
                             const struct context *context)
{
    return evaluate(arena, policy, expression, job, context, NULL);
}

bool policy_condition_holds(struct arena *arena, const struct policy *policy,
                            const struct expression *condition, const struct job *job,
                            const struct context *context, const struct value *row)
{
    const struct value value = evaluate(arena, policy, condition, job, context, row);

    return value_is_true(&value);
}

size_t policy_rule_count(const struct policy *policy)
{
    return policy->rules->rule_count;
}

const struct rule_summary *policy_rule(const struct policy *policy, size_t index)
{
    return &policy->rules->rules[index].summary;
}

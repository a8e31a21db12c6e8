/* A submission's verdict, and the lines that tell it. */

#include "judge/inquiry.h"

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

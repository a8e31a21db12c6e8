/* A verdict as the user reads it. */
#include "policy.h"
#include "rules/rule.h"

static void add_findings(struct arena *arena, struct list *lines, const struct findings *findings,
                         bool of_the_script)
{
    for (size_t i = 0; i < findings->count; i++) {
        const struct finding *const finding = &findings->items[i];
        const bool is_of_the_script = finding->check == CHECK_MODULE_VERSION;
        const bool is_warning = finding->level == MODE_WARN && !finding->left_to_slurm;
        const char *const prefix = is_warning ? "Warning: " : "";

        if (finding->level != MODE_AUDIT && is_of_the_script == of_the_script)
            list_add(arena, lines,
                     text_format(arena, "%s%s [%s]", prefix, finding->message, finding->rule));
    }
}

struct list verdict_lines(struct arena *arena, const struct policy *policy,
                          const struct verdict *verdict)
{
    struct list lines = {0};

    /* The Try: line stands under the faults that it mends, and no option mends a script. */
    add_findings(arena, &lines, &verdict->findings, false);
    if (verdict->advice)
        list_add(arena, &lines, text_format(arena, "Try: %s", verdict->advice));
    if (verdict->what_to_change)
        list_add(arena, &lines, verdict->what_to_change);
    add_findings(arena, &lines, &verdict->findings, true);
    if (verdict->refused && policy->help) {
        const char *const help = text_printable(arena, policy->help, MAX_MESSAGE_BYTES);
        list_add(arena, &lines, text_format(arena, "Help: %s", help));
    }
    return lines;
}

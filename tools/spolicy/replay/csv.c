/* A row for each job, safe to open in a spreadsheet. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "report.h"

void report_csv_header(bool against)
{
    printf("job,user,submit,partition,nodes,cpus,gpus,time_minutes,core_hours,verdict,rejected_by,"
           "warned_by,audited_by,changes,unchecked,message%s\n",
           against ? ",old_verdict,old_rejected_by,old_changes" : "");
}

/* A spreadsheet runs a cell that starts with one of "=+-@", unless an apostrophe comes first. */
static void print_cell(struct arena *arena, const char *cell, char after)
{
    const char *const text = text_printable(arena, cell ? cell : "", SIZE_MAX);
    const char first = text[strspn(text, " ")];
    const bool quoted = strpbrk(text, ",;\"") != NULL;

    fputs(quoted ? "\"" : "", stdout);
    fputs(first && strchr("=+-@", first) ? "'" : "", stdout);
    for (const char *c = text; *c; c++) {
        if (*c == '"')
            putchar_unlocked('"');
        putchar_unlocked(*c);
    }
    fputs(quoted ? "\"" : "", stdout);
    putchar_unlocked(after);
}

/* The rules, or their messages, whose effect is from `first` to `last`. */
static const char *effects_cell(struct arena *arena, const struct outcome *outcome,
                                enum effect_kind first, enum effect_kind last, bool messages)
{
    struct list words = {0};

    for (size_t i = 0; i < outcome->effect_count; i++) {
        const struct effect *const effect = &outcome->effects[i];
        if (effect->kind >= first && effect->kind <= last)
            list_add(arena, &words, messages ? effect->detail : effect->rule);
    }
    return list_join(arena, &words, " ");
}

static const char *number_cell(struct arena *arena, int64_t number)
{
    if (number >= UNLIMITED)
        return "unlimited";
    return number < 0 ? NULL : text_format(arena, "%" PRId64, number);
}

static const char *verdict_cell(const struct outcome *outcome)
{
    return !outcome ? "skipped" : outcome->refused ? "reject" : "accept";
}

void report_csv_row(struct arena *scratch, const struct policy *policy, const struct trace_job *job,
                    const struct outcome *now, const struct outcome *before)
{
    static const struct outcome nothing = {0};
    const struct outcome *const outcome = now ? now : &nothing;
    const struct job *const request = &job->job;
    const bool gpus_known = !(job->context.unknown_options & OPTION(OPT_GPUS));
    const char *const cells[] = {
        job->id,
        job->user,
        job->context.unknown & FACT_CLOCK ? number_cell(scratch, job->submit)
                                          : date_format(scratch, job->submit),
        job_has(request, OPT_PARTITION) ? job_text(request, OPT_PARTITION)
                                        : policy->default_partition,
        number_cell(scratch, job_number(request, OPT_MIN_NODES, -1)),
        number_cell(scratch, job_number(request, OPT_TASKS, -1)),
        number_cell(scratch, gpus_known ? job_gpus(scratch, request, PER_JOB) : -1),
        number_cell(scratch, job_number(request, OPT_TIME, -1)),
        text_format(scratch, "%.2f", job->core_hours),
        verdict_cell(now),
        effects_cell(scratch, outcome, EFFECT_REJECT, EFFECT_REJECT, false),
        effects_cell(scratch, outcome, EFFECT_WARN, EFFECT_WARN, false),
        effects_cell(scratch, outcome, EFFECT_AUDIT, EFFECT_AUDIT, false),
        outcome->changes,
        effects_cell(scratch, outcome, EFFECT_UNCHECKED, EFFECT_UNCHECKED, false),
        effects_cell(scratch, outcome, EFFECT_REJECT, EFFECT_DROP, true),
        before ? verdict_cell(before) : NULL,
        before ? effects_cell(scratch, before, EFFECT_REJECT, EFFECT_REJECT, false) : NULL,
        before ? before->changes : NULL,
    };
    const size_t count = COUNT_OF(cells) - (before ? 0 : 3);

    for (size_t i = 0; i < count; i++)
        print_cell(scratch, cells[i], i + 1 < count ? ',' : '\n');
}

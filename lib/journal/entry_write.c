#include "journal/entry.h"

#include <stdlib.h>
#include <time.h>

#include "journal/jsonl.h"

static const char withheld[] = "(not recorded)";

const char *const journal_event_names[JOURNAL_UNKNOWN] = {"submit", "update", "policy", "dropped",
                                                          "late"};
const char *const origin_names[ORIGIN_CRON + 1] = {"batch", "interactive", "step", "cron"};

const char *journal_date_format(struct arena *arena, int64_t date)
{
    const time_t seconds = (time_t)date;
    struct tm parts;

    if (date < 0 || !gmtime_r(&seconds, &parts) || parts.tm_year > 9999 - 1900)
        return NULL;
    return text_format(arena, "%04d-%02d-%02dT%02d:%02d:%02d", parts.tm_year + 1900,
                       parts.tm_mon + 1, parts.tm_mday, parts.tm_hour, parts.tm_min, parts.tm_sec);
}

/* The word for a value that is more than a number, or NULL. */
static const char *word_for(struct arena *arena, enum option_kind kind, int64_t number)
{
    if (number == UNLIMITED)
        return "unlimited";
    if (kind == KIND_SHARING)
        return sharing_names[number];
    return kind == KIND_DATE ? journal_date_format(arena, number) : NULL;
}

/* Returns false if the value was cut short. */
static bool put_option(struct jsonl_writer *writer, const struct job *job, enum job_option option)
{
    const struct option_info *const info = &option_table[option];

    /* These become part of the job's script and environment, which may hold secrets. */
    if (job->present & LAUNCH_OPTIONS & OPTION(option))
        return jsonl_text(writer, info->name, withheld);
    if (!job_has(job, option) || info->kind == KIND_TEXT)
        return jsonl_text(writer, info->name, job_text(job, option));

    const int64_t number = job_number(job, option, 0);
    const char *const word = word_for(writer->arena, info->kind, number);
    if (word)
        jsonl_text(writer, info->name, word);
    else if (info->kind == KIND_FLAG)
        jsonl_bool(writer, info->name, number != 0);
    else
        jsonl_number(writer, info->name, number);
    return true;
}

/* An option that the job does not state is null. Returns those that were cut short. */
static option_set put_options(struct jsonl_writer *writer, const char *key, const struct job *job,
                              option_set options)
{
    option_set cut = 0;

    jsonl_open(writer, key, '{');
    FOR_EACH_OPTION (option, options)
        if (!put_option(writer, job, option))
            cut |= OPTION(option);
    jsonl_close(writer, '}');
    return cut;
}

static void put_option_names(struct jsonl_writer *writer, const char *key, option_set options)
{
    jsonl_open(writer, key, '[');
    FOR_EACH_OPTION (option, options)
        jsonl_text(writer, NULL, option_table[option].name);
    jsonl_close(writer, ']');
}

static void put_named_options(struct jsonl_writer *writer, const struct job *job)
{
    jsonl_open(writer, "site_options", '{');
    for (const struct named_option *option = job->named; option; option = option->older)
        if (option->value && job_named(job, option->name) == option->value)
            jsonl_text(writer, option->name, option->value);
    jsonl_close(writer, '}');
}

static void put_request(struct jsonl_writer *writer, const struct job *job)
{
    jsonl_text(writer, "origin", origin_names[job->origin]);
    if (job->heterogeneous)
        jsonl_number(writer, "component", job->component);

    const option_set cut = put_options(writer, "request", job, job->present);
    if (cut)
        put_option_names(writer, "cut", cut);
    if (job->named)
        put_named_options(writer, job);
}

static void put_findings(struct jsonl_writer *writer, const char *key,
                         const struct findings *findings)
{
    jsonl_open(writer, key, '[');
    for (size_t i = 0; i < findings->count; i++) {
        const struct finding *const finding = &findings->items[i];
        jsonl_open(writer, NULL, '{');
        jsonl_text(writer, "rule", finding->rule);
        jsonl_text(writer, "level", level_names[finding->level]);
        if (finding->partition)
            jsonl_text(writer, "partition", finding->partition);
        jsonl_text(writer, "message", finding->message);
        jsonl_close(writer, '}');
    }
    jsonl_close(writer, ']');
}

static void put_reasons(struct jsonl_writer *writer, const struct verdict *verdict)
{
    jsonl_open(writer, "fired", '[');
    for (size_t i = 0; i < verdict->reason_count; i++) {
        const struct reason *const reason = &verdict->reasons[i];
        jsonl_open(writer, NULL, '{');
        jsonl_text(writer, "rule", reason->rule);
        if (reason->changed & verdict->changed)
            put_option_names(writer, "changed", reason->changed & verdict->changed);
        jsonl_close(writer, '}');
    }
    jsonl_close(writer, ']');
}

static void put_verdict(struct jsonl_writer *writer, const struct verdict *verdict)
{
    jsonl_text(writer, "verdict", verdict->refused ? "reject" : "accept");
    put_findings(writer, "findings", &verdict->findings);
    if (verdict->advice)
        jsonl_text(writer, "try", verdict->advice);
    if (verdict->dropped.count > 0)
        put_findings(writer, "left_out", &verdict->dropped);
    put_options(writer, "changes", &verdict->job, verdict->changed);
    if (verdict->reason_count > 0)
        put_reasons(writer, verdict);
}

/* An audit's findings quote all that it would have set. */
static struct findings without_messages(struct arena *arena, const struct findings *findings)
{
    struct finding *const items = ARENA_NEW(arena, struct finding, findings->count);

    for (size_t i = 0; i < findings->count; i++) {
        items[i] = findings->items[i];
        items[i].message = withheld;
    }
    return (struct findings){items, findings->count};
}

static void put_decision(struct jsonl_writer *writer, const struct journal_entry *entry)
{
    struct verdict verdict = entry->verdict;

    if (entry->if_enforced && (entry->if_enforced->changed & LAUNCH_OPTIONS))
        verdict.findings = without_messages(writer->arena, &verdict.findings);
    jsonl_number(writer, "uid", entry->uid);
    if (entry->job_id > 0)
        jsonl_number(writer, "job", entry->job_id);
    jsonl_text(writer, "mode", mode_names[entry->mode]);
    put_request(writer, &entry->request);
    if (entry->event == JOURNAL_UPDATE)
        put_options(writer, "update", &entry->update, entry->touched);
    put_options(writer, "context", &entry->context, entry->context.present);
    if (entry->max_wall_min > 0 && entry->max_wall_min < UNLIMITED)
        jsonl_number(writer, "max_wall", entry->max_wall_min);
    put_verdict(writer, &verdict);
    if (entry->if_enforced) {
        jsonl_open(writer, "if_enforced", '{');
        put_verdict(writer, entry->if_enforced);
        jsonl_close(writer, '}');
    }
}

const char *journal_write_entry(struct arena *arena, const struct journal_entry *entry)
{
    struct jsonl_writer writer = {.arena = arena};

    jsonl_text(&writer, "event", journal_event_names[entry->event]);
    if (entry->event == JOURNAL_SUBMIT || entry->event == JOURNAL_UPDATE) {
        put_decision(&writer, entry);
    } else if (entry->event == JOURNAL_POLICY) {
        jsonl_text(&writer, "digest", entry->digest);
        jsonl_text(&writer, "mode", mode_names[entry->mode]);
        jsonl_list(&writer, "rules", &entry->rules);
    } else {
        jsonl_number(&writer, "count", entry->count);
    }
    if (entry->exceptions.count > 0)
        jsonl_list(&writer, "exceptions", &entry->exceptions);
    return writer.text;
}

const char *journal_write_witness(struct arena *arena, const struct job *job)
{
    struct jsonl_writer writer = {.arena = arena};

    jsonl_open(&writer, "witness", '{');
    jsonl_text(&writer, "verdict", job ? "accept" : "reject");
    if (job)
        put_options(&writer, "job", job, job->present);
    jsonl_close(&writer, '}');
    return writer.text;
}

const char *journal_write_line(struct arena *arena, struct journal_time time, const char *user,
                               const char *entry_part, const char *witness_part)
{
    const char *const date = journal_date_format(arena, time.date);
    const int minutes = abs((int)(time.utc_offset / 60));
    struct jsonl_writer writer = {.arena = arena};

    jsonl_open(&writer, NULL, '{');
    jsonl_number(&writer, "version", JOURNAL_VERSION);
    jsonl_text(&writer, "time",
               text_format(arena, "%s%c%02d:%02d", date ? date : "1970-01-01T00:00:00",
                           time.utc_offset < 0 ? '-' : '+', minutes / 60, minutes % 60));
    if (user)
        jsonl_text(&writer, "user", user);
    jsonl_members(&writer, entry_part);
    jsonl_members(&writer, witness_part);
    jsonl_close(&writer, '}');
    return writer.text;
}

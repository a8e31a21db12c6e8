#include "plugins/watch/state.h"

#include "journal/digest.h"
#include "journal/jsonl.h"
#include "plugins/watch/status_file.h"

/* Each file has a writer of its own, as one writer would cut the names of very many short. */
static const char *format_files(struct arena *arena, const struct policy *policy)
{
    struct list files = {0};

    for (size_t i = 0; i < policy->source_count; i++) {
        struct jsonl_writer writer = {.arena = arena};
        jsonl_open(&writer, NULL, '{');
        jsonl_text(&writer, "path", policy->sources[i]->path);
        jsonl_text(&writer, "digest", source_digest(arena, policy->sources[i]));
        jsonl_close(&writer, '}');
        list_add(arena, &files, writer.text);
    }
    return list_join(arena, &files, ",");
}

struct policy_summary policy_summarize(struct arena *arena, const struct policy *policy,
                                       bool from_copy)
{
    return (struct policy_summary){.digest = policy_digest(arena, policy),
                                   .mode = policy->mode,
                                   .loaded_at = time(NULL),
                                   .from_copy = from_copy,
                                   .files = format_files(arena, policy),
                                   .journal = policy->journal,
                                   .metrics = policy->metrics};
}

struct policy_summary policy_summary_clone(struct arena *arena, struct policy_summary summary)
{
    summary.digest = text_clone(arena, summary.digest);
    summary.files = text_clone(arena, summary.files);
    summary.journal = text_clone(arena, summary.journal);
    summary.metrics = text_clone(arena, summary.metrics);
    return summary;
}

static void put_journal(struct jsonl_writer *writer, const struct watch_state *state)
{
    jsonl_open(writer, "journal", '{');
    jsonl_text(writer, "path", state->policy.journal);
    jsonl_number(writer, "written", state->lines_written);
    jsonl_number(writer, "waiting", state->lines_waiting);
    jsonl_number(writer, "dropped", state->lines_dropped);
    jsonl_text(writer, "problem", state->journal_problem);
    jsonl_close(writer, '}');
}

static void put_metrics(struct jsonl_writer *writer, const struct watch_state *state)
{
    jsonl_open(writer, "metrics", '{');
    jsonl_text(writer, "path", state->policy.metrics);
    jsonl_text(writer, "problem", state->metrics_problem);
    jsonl_close(writer, '}');
}

static void put_policy(struct jsonl_writer *writer, const struct policy_summary *policy)
{
    jsonl_open(writer, "policy", '{');
    jsonl_text(writer, "digest", policy->digest);
    jsonl_text(writer, "mode", mode_names[policy->mode]);
    jsonl_number(writer, "loaded_at", policy->loaded_at);
    jsonl_bool(writer, "from_copy", policy->from_copy);
    jsonl_open(writer, "files", '[');
    jsonl_members(writer, policy->files);
    jsonl_close(writer, ']');
    jsonl_close(writer, '}');
}

const char *state_format(struct arena *arena, const struct watch_state *state)
{
    struct jsonl_writer writer = {.arena = arena};

    jsonl_open(&writer, NULL, '{');
    jsonl_number(&writer, "version", STATUS_FILE_VERSION);
    jsonl_number(&writer, "written_at", state->now);
    jsonl_text(&writer, "load_error", state->load_error);
    if (state->view_read_at > 0)
        jsonl_number(&writer, "view_age_seconds", larger(state->now - state->view_read_at, 0));
    jsonl_bool(&writer, "witness", state->has_witness);
    if (state->policy.journal)
        put_journal(&writer, state);
    if (state->policy.metrics)
        put_metrics(&writer, state);
    if (state->policy.digest)
        put_policy(&writer, &state->policy);
    jsonl_close(&writer, '}');
    return text_join(arena, writer.text, '\n', "");
}

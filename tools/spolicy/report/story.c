#include "story.h"

#include <inttypes.h>

#include "journal/effects.h"
#include "test_entry.h"

enum {
    MAX_TOLD_BYTES = 2000,
    /* Slurm notes the time of submission after the plugins, once it has its locks. */
    MAX_DELAY_S = 10,
    OTHER_NAME_DISTANCE = MAX_DELAY_S + 1,
    MAX_RECORDS = 100,
    MAX_STORIES = 100
};

struct submission_record {
    int64_t uid;
    int64_t submitted; /* an instant, not a date */
    const char *name;
};

struct telling {
    struct arena *arena;
    struct list lines;
};

static void tell(struct telling *telling, const char *lead, const char *text)
{
    list_add(telling->arena, &telling->lines,
             text_format(telling->arena, "  %s %s\n", lead,
                         text_printable(telling->arena, text, MAX_TOLD_BYTES)));
}

static void tell_request(struct telling *telling, const char *lead, const struct job *job)
{
    option_set unsaid;
    const char *const options = request_options(telling->arena, job, &unsaid);

    tell(telling, lead, *options ? options : "no options");
    if (unsaid)
        tell(telling, "Other values:", job_format_options(telling->arena, job, unsaid));
}

static void tell_update(struct telling *telling, const struct journal_entry *entry)
{
    const char *const options = job_format_options(telling->arena, &entry->update, entry->touched);

    tell(telling, "Asked for:", *options ? options : "no change to the job's options");
}

static void tell_verdict(struct telling *telling, const struct verdict *verdict, bool was_enforced)
{
    static const char *const leads[EFFECT_KIND_COUNT][2] = {
        [EFFECT_REJECT] = {"Would be refused", "Refused"},
        [EFFECT_WARN] = {"Would be warned", "Warned"},
        [EFFECT_AUDIT] = {"Audited", "Audited"},
        [EFFECT_DROP] = {"List would be shortened", "List shortened"},
        [EFFECT_CHANGE] = {"Would be changed", "Changed"},
    };
    struct arena *const arena = telling->arena;
    const struct effects effects = verdict_effects(arena, verdict);
    option_set unexplained = verdict->changed;

    for (size_t i = 0; i < effects.count; i++) {
        const struct effect *const effect = &effects.items[i];
        tell(telling,
             text_format(arena, "%s by %s:", leads[effect->kind][was_enforced],
                         shown(arena, effect->rule)),
             effect_detail(arena, effect, &verdict->job));
        unexplained &= ~effect->changed;
    }
    if (unexplained)
        tell(telling, text_format(arena, "%s:", leads[EFFECT_CHANGE][was_enforced]),
             job_format_options(arena, &verdict->job, unexplained));
    if (verdict->advice)
        tell(telling, "Try:", verdict->advice);
    if (!verdict->refused && !verdict->changed)
        tell(telling, was_enforced ? "Accepted" : "Would be accepted", "as it was.");
}

static void tell_witness(struct telling *telling, const struct journal_entry *entry)
{
    if (!entry->witnessed_job) {
        tell(telling, "The script", "refused it.");
        return;
    }

    const option_set changed = job_differences(&entry->request, entry->witnessed_job);
    if (changed)
        tell(telling,
             "The script set:", job_format_options(telling->arena, entry->witnessed_job, changed));
    else
        tell(telling, "The script", "accepted it as it was.");
}

const char *story_of(struct arena *arena, const struct journal_entry *entry)
{
    const char *const what =
        entry->event == JOURNAL_UPDATE
            ? text_format(arena, "updated job %" PRId64, entry->job_id)
            : text_format(arena, "submitted a job (%s)", origin_names[entry->request.origin]);
    const char *const title =
        text_format(arena, "%s %s %s", journal_date_format(arena, entry->time.date),
                    shown(arena, journal_user(arena, entry)), what);
    struct telling telling = {.arena = arena};

    list_add(arena, &telling.lines, text_format(arena, "%s\n", paint(arena, stdout, BOLD, title)));
    if (entry->event == JOURNAL_UPDATE)
        tell_update(&telling, entry);
    else
        tell_request(&telling, "Asked for:", &entry->request);
    for (size_t i = 0; i < entry->exceptions.count; i++)
        tell(&telling, "Used the exception", entry->exceptions.items[i]);
    if (entry->if_enforced)
        tell_verdict(&telling, entry->if_enforced, false);
    else
        tell_verdict(&telling, &entry->verdict, true);
    if (entry->witnessed)
        tell_witness(&telling, entry);
    return list_join(arena, &telling.lines, "");
}

/* Reads "UID|SUBMITTED|NAME". Each task of an array has a row, and they are all alike. */
static void add_record(struct job_search *search, const char *row)
{
    struct submission_record record;

    if (!digits_read(&row, &record.uid) || *row++ != '|' || !digits_read(&row, &record.submitted) ||
        *row++ != '|' || search->record_count == MAX_RECORDS)
        return;
    record.name = row;
    if (search->record_count == 0 ||
        search->records[search->record_count - 1].submitted != record.submitted)
        *ARENA_PUSH(search->arena, search->records, search->record_count) = record;
}

/* Slurm's own commands read the queue and the database alike on every release, and either may be
 * missing. The command line holds nothing from outside but a number. */
static void ask_slurm(struct job_search *search)
{
    const char *const command = text_format(
        search->arena,
        "exec 2>/dev/null; export SLURM_TIME_FORMAT=%%s; id=%" PRId64 "; "
        "sacct --noheader --parsable2 --allocations --duplicates -j $id -o UID,Submit,JobName; "
        "squeue --noheader --states=all -j $id -o '%%U|%%V|%%j'",
        search->id);
    FILE *const answer = popen(command, "re");

    if (!answer)
        return;

    const struct list rows =
        list_split(search->arena, read_to_end(search->arena, answer).text, "\n");
    pclose(answer);
    for (size_t i = 0; i < rows.count; i++)
        add_record(search, rows.items[i]);
}

bool job_search_start(struct arena *arena, struct job_search *search, const char *id)
{
    *search = (struct job_search){.arena = arena, .best_distance = UNLIMITED};
    /* A task of an array, or a component, came with the whole. */
    if (!digits_read(&id, &search->id) || search->id == 0 || search->id > UINT32_MAX ||
        (*id && !strchr("_+.", *id)))
        return false;
    ask_slurm(search);
    return true;
}

/* How badly the line fits the record; UNLIMITED if it cannot be the job's. */
static int64_t distance(const struct submission_record *record, const struct journal_entry *entry)
{
    const struct job *const job = entry->witnessed_job ? entry->witnessed_job : &entry->verdict.job;
    const int64_t delay = record->submitted - (entry->time.date - entry->time.utc_offset);
    const bool was_refused = entry->verdict.refused || (entry->witnessed && !entry->witnessed_job);

    if (was_refused || record->uid != entry->uid || delay < 0 || delay > MAX_DELAY_S)
        return UNLIMITED;

    /* The clock may have ticked in between, so a second is as near as none. */
    const bool has_name = text_equal(job_text(job, OPT_JOB_NAME), record->name);
    return larger(delay, 1) + (has_name ? 0 : OTHER_NAME_DISTANCE);
}

static void keep_story(struct job_search *search, struct list *stories, const char *story)
{
    if (stories->count < MAX_STORIES && !list_has(stories, story))
        list_add(search->arena, stories, text_clone(search->arena, story));
}

void job_search_offer(struct job_search *search, struct arena *scratch,
                      const struct journal_entry *entry)
{
    int64_t nearest = UNLIMITED;

    if (entry->event == JOURNAL_UPDATE && entry->job_id == search->id)
        keep_story(search, &search->updates, story_of(scratch, entry));
    for (size_t i = 0; i < search->record_count && entry->event == JOURNAL_SUBMIT; i++)
        nearest = smaller(nearest, distance(&search->records[i], entry));
    if (nearest == UNLIMITED || nearest > search->best_distance)
        return;
    if (nearest < search->best_distance) {
        search->best_distance = nearest;
        search->submissions = (struct list){0};
    }
    keep_story(search, &search->submissions, story_of(scratch, entry));
}

enum exit_status job_search_print(const struct job_search *search)
{
    if (search->record_count == 0)
        printf("Neither squeue nor sacct knows job %" PRId64 ", and its submission can be found "
               "only by its owner and time.\nIf you know those, use --list with --user and "
               "--since.\n",
               search->id);
    else if (search->submissions.count == 0)
        printf("The journal has no submission of job %" PRId64 "'s owner at the time when it was "
               "submitted.\nIt may be in an older file.\n",
               search->id);
    else if (search->submissions.count > 1)
        printf("The owner sent several requests at that moment. Job %" PRId64 " is one of these.\n",
               search->id);
    for (size_t i = 0; i < search->submissions.count; i++)
        fputs(search->submissions.items[i], stdout);
    for (size_t i = 0; i < search->updates.count; i++)
        fputs(search->updates.items[i], stdout);
    return search->submissions.count > 0 ? EXIT_GOOD : EXIT_FINDINGS;
}

#include "journal/entry.h"

#include <inttypes.h>

#include "journal/jsonl.h"

enum {
    MAX_QUOTED_BYTES = 40
};

struct line_reader {
    struct arena *arena;
    const char *bad_key; /* the first member that is missing, or holds what it cannot */
};

static void complain(struct line_reader *reader, const char *key)
{
    if (!reader->bad_key)
        reader->bad_key = key;
}

/* NULL if the member is absent, null or of another kind, which is a fault. */
static const struct jsonl_value *optional(struct line_reader *reader,
                                          const struct jsonl_value *object, const char *key,
                                          enum jsonl_kind kind)
{
    const struct jsonl_value *const member = jsonl_get(object, key);

    if (member && member->kind == kind)
        return member;
    if (member && member->kind != JSONL_NULL)
        complain(reader, key);
    return NULL;
}

static const char *optional_text(struct line_reader *reader, const struct jsonl_value *object,
                                 const char *key)
{
    const struct jsonl_value *const member = optional(reader, object, key, JSONL_TEXT);

    return member ? member->text : NULL;
}

static const char *required_text(struct line_reader *reader, const struct jsonl_value *object,
                                 const char *key)
{
    const char *const text = optional_text(reader, object, key);

    if (!text)
        complain(reader, key);
    return text ? text : "";
}

/* A number that Slurm could hold in 32 bits; 0 if it is absent. */
static int64_t read_count(struct line_reader *reader, const struct jsonl_value *object,
                          const char *key)
{
    const struct jsonl_value *const member = optional(reader, object, key, JSONL_NUMBER);

    if (member && (member->number < 0 || member->number > UINT32_MAX))
        complain(reader, key);
    return member ? member->number : 0;
}

/* `count` if the text is none of the names. */
static size_t position_of(const char *text, const char *const *names, size_t count)
{
    size_t position = 0;

    while (position < count && !text_equal(text, names[position]))
        position++;
    return position;
}

static size_t read_choice(struct line_reader *reader, const struct jsonl_value *object,
                          const char *key, const char *const *names, size_t count)
{
    const size_t position = position_of(required_text(reader, object, key), names, count);

    if (position < count)
        return position;
    complain(reader, key);
    return 0;
}

static struct list read_list(struct line_reader *reader, const struct jsonl_value *object,
                             const char *key)
{
    struct list list = {0};

    FOR_EACH_JSONL (item, optional(reader, object, key, JSONL_ARRAY)) {
        if (item->text)
            list_add(reader->arena, &list, item->text);
        else
            complain(reader, key);
    }
    return list;
}

/* OPTION_COUNT for an option of a later release. Options are written in the table's order, so the
 * search starts at *from, which it moves on. */
static enum job_option option_named(const char *name, size_t *from)
{
    for (size_t tried = 0; tried < OPTION_COUNT; tried++, ++*from) {
        if (*from == OPTION_COUNT)
            *from = 0;
        if (*option_table[*from].name == *name && strcmp(option_table[*from].name, name) == 0)
            return (enum job_option) * from;
    }
    return OPTION_COUNT;
}

static option_set read_option_names(struct line_reader *reader, const struct jsonl_value *object,
                                    const char *key)
{
    const struct list names = read_list(reader, object, key);
    option_set options = 0;
    size_t from = 0;

    for (size_t i = 0; i < names.count; i++)
        options |= OPTION(option_named(names.items[i], &from));
    return options & ALL_OPTIONS;
}

/* Returns false if the option cannot have such a value. */
static bool option_number(enum job_option option, const struct jsonl_value *value, int64_t *number)
{
    const enum option_kind kind = option_table[option].kind;
    const bool may_be_negative = option == OPT_NICE || option == OPT_SITE_FACTOR;
    bool whole_day;

    *number = value->number;
    if (kind == KIND_FLAG)
        return value->kind == JSONL_BOOL;
    if (kind == KIND_SHARING) {
        *number = (int64_t)position_of(value->text, sharing_names, SHARING_COUNT);
        return *number < SHARING_COUNT;
    }
    if (text_equal(value->text, "unlimited")) {
        *number = UNLIMITED;
        return true;
    }
    if (kind == KIND_DATE && value->text)
        return !date_parse(value->text, number, &whole_day);
    return value->kind == JSONL_NUMBER && (*number >= 0 || may_be_negative);
}

/* Gives the job the options of an object, where null takes one away. Returns those that it names.
 */
static option_set read_options(struct line_reader *reader, const struct jsonl_value *object,
                               const char *key, struct job *job)
{
    struct job stated = {0};
    option_set named = 0;
    size_t from = 0;

    FOR_EACH_JSONL (member, optional(reader, object, key, JSONL_OBJECT)) {
        const enum job_option option = option_named(member->key, &from);
        if (option == OPTION_COUNT)
            continue;

        const bool is_text = option_table[option].kind == KIND_TEXT;
        int64_t number;
        named |= OPTION(option);
        if (is_text && member->text)
            job_set_text(&stated, option, member->text);
        else if (!is_text && option_number(option, member, &number))
            job_set_number(&stated, option, number);
        else if (member->kind != JSONL_NULL)
            complain(reader, member->key);
    }
    job_copy_options(job, &stated, named);
    return named;
}

static struct findings read_findings(struct line_reader *reader, const struct jsonl_value *object,
                                     const char *key)
{
    struct findings findings = {0};

    FOR_EACH_JSONL (item, optional(reader, object, key, JSONL_ARRAY)) {
        struct finding *const finding = ARENA_PUSH(reader->arena, findings.items, findings.count);
        finding->rule = required_text(reader, item, "rule");
        finding->level =
            (enum mode)read_choice(reader, item, "level", level_names, COUNT_OF(level_names));
        finding->partition = optional_text(reader, item, "partition");
        finding->message = required_text(reader, item, "message");
        finding->check = CHECK_COUNT;
    }
    return findings;
}

static bool read_refused(struct line_reader *reader, const struct jsonl_value *object)
{
    static const char *const names[] = {"accept", "reject"};

    return read_choice(reader, object, "verdict", names, COUNT_OF(names)) == 1;
}

static void read_verdict(struct line_reader *reader, const struct jsonl_value *object,
                         const struct journal_entry *entry, struct verdict *verdict)
{
    verdict->refused = read_refused(reader, object);
    verdict->findings = read_findings(reader, object, "findings");
    verdict->advice = optional_text(reader, object, "try");
    verdict->dropped = read_findings(reader, object, "left_out");
    verdict->job = entry->request;
    job_copy_options(&verdict->job, &entry->update, entry->touched);
    verdict->changed = read_options(reader, object, "changes", &verdict->job);
    FOR_EACH_JSONL (item, optional(reader, object, "fired", JSONL_ARRAY)) {
        struct reason *const reason =
            ARENA_PUSH(reader->arena, verdict->reasons, verdict->reason_count);
        reason->rule = required_text(reader, item, "rule");
        reason->changed = read_option_names(reader, item, "changed");
    }
}

static void read_request(struct line_reader *reader, const struct jsonl_value *line,
                         struct job *job)
{
    job->origin =
        (enum job_origin)read_choice(reader, line, "origin", origin_names, COUNT_OF(origin_names));
    job->heterogeneous = jsonl_get(line, "component") != NULL;
    job->component = read_count(reader, line, "component");
    if (!optional(reader, line, "request", JSONL_OBJECT))
        complain(reader, "request");
    read_options(reader, line, "request", job);
    FOR_EACH_JSONL (member, optional(reader, line, "site_options", JSONL_OBJECT))
        job_set_named(reader->arena, job, member->key, member->text);
}

static void read_witness(struct line_reader *reader, const struct jsonl_value *witness,
                         struct journal_entry *entry)
{
    entry->witnessed = true;
    if (read_refused(reader, witness))
        return;

    struct job *const job = ARENA_NEW(reader->arena, struct job, 1);
    read_options(reader, witness, "job", job);
    entry->witnessed_job = job;
}

static void read_decision(struct line_reader *reader, const struct jsonl_value *line,
                          struct journal_entry *entry)
{
    const struct jsonl_value *const enforced = optional(reader, line, "if_enforced", JSONL_OBJECT);
    const struct jsonl_value *const witness = optional(reader, line, "witness", JSONL_OBJECT);

    entry->user = optional_text(reader, line, "user");
    entry->uid = read_count(reader, line, "uid");
    entry->job_id = read_count(reader, line, "job");
    read_request(reader, line, &entry->request);
    entry->cut = read_option_names(reader, line, "cut");
    entry->touched = read_options(reader, line, "update", &entry->update);
    read_options(reader, line, "context", &entry->context);
    entry->max_wall_min = read_count(reader, line, "max_wall");
    read_verdict(reader, line, entry, &entry->verdict);
    if (enforced) {
        struct verdict *const verdict = ARENA_NEW(reader->arena, struct verdict, 1);
        read_verdict(reader, enforced, entry, verdict);
        entry->if_enforced = verdict;
    }
    if (witness)
        read_witness(reader, witness, entry);
}

/* Reads "2026-03-01T14:05:09+01:00", or the same with Z, as a log collector may have made it. */
static bool read_time(struct arena *arena, const char *text, struct journal_time *time)
{
    const size_t date_length = strlen("2026-03-01T14:05:09");
    int64_t hours;
    int64_t minutes;
    bool whole_day;

    if (strlen(text) == date_length + 1 && text[date_length] == 'Z')
        text = text_format(arena, "%.*s+00:00", (int)date_length, text);
    if (strlen(text) != date_length + strlen("+01:00") ||
        date_parse(text_copy(arena, text, date_length), &time->date, &whole_day))
        return false;

    const char sign = text[date_length];
    const char *zone = text + date_length + 1;
    if ((sign != '+' && sign != '-') || !digits_read(&zone, &hours) || *zone++ != ':' ||
        !digits_read(&zone, &minutes))
        return false;
    time->utc_offset = (sign == '-' ? -60 : 60) * (hours * 60 + minutes);
    return true;
}

static void read_entry(struct line_reader *reader, const struct jsonl_value *line,
                       struct journal_entry *entry)
{
    entry->event = (enum journal_event)position_of(required_text(reader, line, "event"),
                                                   journal_event_names, JOURNAL_UNKNOWN);
    if (!read_time(reader->arena, required_text(reader, line, "time"), &entry->time))
        complain(reader, "time");
    if (entry->event == JOURNAL_UNKNOWN)
        return;
    if (entry->event == JOURNAL_DROPPED || entry->event == JOURNAL_LATE) {
        entry->count = read_count(reader, line, "count");
        return;
    }
    entry->mode = (enum mode)read_choice(reader, line, "mode", mode_names, MODE_AUDIT + 1);
    entry->exceptions = read_list(reader, line, "exceptions");
    if (entry->event == JOURNAL_POLICY) {
        entry->digest = required_text(reader, line, "digest");
        entry->rules = read_list(reader, line, "rules");
    } else {
        read_decision(reader, line, entry);
    }
}

const char *journal_read_line(struct arena *arena, char *line, struct journal_entry *entry)
{
    const struct jsonl_value *const whole = jsonl_parse(arena, line);
    const struct jsonl_value *const version = jsonl_get(whole, "version");
    struct line_reader reader = {.arena = arena};

    *entry = (struct journal_entry){0};
    if (!whole)
        return "It is cut short, or is not one line of JSON.";
    if (!version || version->kind != JSONL_NUMBER)
        return "It has no \"version\", so it is not a line of a journal.";
    if (version->number != JOURNAL_VERSION)
        return "Its version is not 1. A later release of spolicy may be able to read it.";
    read_entry(&reader, whole, entry);
    if (!reader.bad_key)
        return NULL;
    return text_format(arena, "Its \"%s\" is missing or malformed.",
                       text_printable(arena, reader.bad_key, MAX_QUOTED_BYTES));
}

const char *journal_user(struct arena *arena, const struct journal_entry *entry)
{
    return entry->user ? entry->user : text_format(arena, "%" PRId64, entry->uid);
}

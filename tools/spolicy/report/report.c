/* spolicy report: what the policy did, from the controller's journal. */
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

#include "sections.h"
#include "story.h"
#include "tools/spolicy/common/lines.h"
#include "tools/spolicy/common/progress.h"

enum {
    MAX_NAMED_LINES = 10,
    /* After this many bad lines and no good one, a file is taken for something else. */
    MAX_LEADING_BAD_LINES = 100
};

enum form {
    FORM_TEXT,
    FORM_JSON,
    FORM_HTML,
    FORM_LIST,
    FORM_JOB
};

struct report {
    struct arena *arena;
    enum form form;
    const char *job;
    int64_t since; /* dates */
    int64_t until;
    struct list users;
    struct list rules;

    struct summary summary;
    struct job_search search;
    struct progress progress;
    int64_t earlier_bytes; /* of the files that have been read */

    /* The file that is being read. */
    const char *path;
    int64_t bytes_read;
    int64_t good_lines;
    int64_t bad_lines;
};

static bool names_a_rule(const struct report *report, const struct verdict *verdict)
{
    bool found = false;

    for (size_t i = 0; i < verdict->findings.count; i++)
        found |= list_has(&report->rules, verdict->findings.items[i].rule);
    for (size_t i = 0; i < verdict->dropped.count; i++)
        found |= list_has(&report->rules, verdict->dropped.items[i].rule);
    for (size_t i = 0; i < verdict->reason_count; i++)
        found |= list_has(&report->rules, verdict->reasons[i].rule);
    return found;
}

static bool concerns_rules(const struct report *report, const struct journal_entry *entry)
{
    for (size_t i = 0; i < entry->exceptions.count; i++)
        if (list_has(&report->rules, entry->exceptions.items[i]))
            return true;
    return report->rules.count == 0 || names_a_rule(report, intended_verdict(entry));
}

static bool concerns_users(const struct report *report, struct arena *scratch,
                           const struct journal_entry *entry)
{
    return report->users.count == 0 || list_has(&report->users, journal_user(scratch, entry)) ||
           list_has(&report->users, text_format(scratch, "%" PRId64, entry->uid));
}

static bool is_decision(const struct journal_entry *entry)
{
    return entry->event == JOURNAL_SUBMIT || entry->event == JOURNAL_UPDATE;
}

static bool is_wanted(const struct report *report, struct arena *scratch,
                      const struct journal_entry *entry)
{
    /* A policy from before the period may still have been in force in it. */
    const bool is_too_early = entry->time.date < report->since && entry->event != JOURNAL_POLICY;

    if (is_too_early || entry->time.date > report->until)
        return false;
    return !is_decision(entry) ||
           (concerns_users(report, scratch, entry) && concerns_rules(report, entry));
}

static void take_entry(struct report *report, struct arena *scratch,
                       const struct journal_entry *entry)
{
    if (report->form == FORM_JOB) {
        job_search_offer(&report->search, scratch, entry);
    } else if (report->form != FORM_LIST) {
        summary_add(&report->summary, scratch, entry);
    } else if (is_decision(entry)) {
        progress_clear(&report->progress);
        fputs(story_of(scratch, entry), stdout);
    }
}

static void skip_line(struct report *report, struct arena *scratch, size_t number,
                      const char *problem)
{
    report->bad_lines++;
    if (++report->summary.bad_lines > MAX_NAMED_LINES)
        return;
    progress_clear(&report->progress);
    fprintf(stderr, "%s:%zu: %s: %s\n", report->path, number,
            paint(scratch, stderr, YELLOW, "skipped"), problem);
}

static bool visit(void *data, struct arena *scratch, const struct input_line *line)
{
    struct report *const report = data;
    struct journal_entry entry;

    progress_step(&report->progress, scratch, report->earlier_bytes + report->bytes_read);
    if (line->text && !line->text[strspn(line->text, " \t\r")])
        return true;

    const char *const problem =
        line->text ? journal_read_line(scratch, line->text, &entry) : line->problem;
    if (problem || !line->text) {
        skip_line(report, scratch, line->number, problem);
        return report->good_lines > 0 || report->bad_lines < MAX_LEADING_BAD_LINES;
    }
    report->good_lines++;
    if (is_wanted(report, scratch, &entry))
        take_entry(report, scratch, &entry);
    return !ferror(stdout);
}

/* Returns false, having said why, if the file could not be read to its end. */
static bool read_journal(struct report *report, const char *path)
{
    const bool piped = strcmp(path, "-") == 0;
    const int descriptor = piped ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
    const int number = errno;

    report->path = piped ? "standard input" : shown(report->arena, path);
    report->earlier_bytes += report->bytes_read;
    report->bytes_read = report->good_lines = report->bad_lines = 0;
    if (descriptor < 0) {
        progress_clear(&report->progress);
        fail("%s: %s.%s", report->path, strerror(number),
             number == EACCES ? " Only SlurmUser and root can read a journal." : "");
        return false;
    }

    /* Each file's buffer goes with it. */
    struct arena buffers = {.escape = report->arena->escape};
    const char *error =
        lines_read(&buffers, &(struct line_input){descriptor, visit, report,
                                                  .bytes_read = &report->bytes_read});
    /* A crash can leave a new file with one piece of a line. */
    if (!error && report->good_lines == 0 && report->bad_lines > 1)
        error = "No line of it could be read. Is it a journal?";
    progress_clear(&report->progress);
    if (error)
        fail("%s: %s", report->path, error);
    arena_free(&buffers);
    return !error;
}

/* Reads a date, "today", "yesterday", or a time before now. A day as a whole gives its first
 * second, or with `wants_end` its last. */
static bool read_moment(const char *text, bool wants_end, int64_t *date)
{
    const int64_t now = date_now();
    const int64_t today = now - now % SECONDS_PER_DAY;
    bool whole_day = true;
    double minutes;

    if (text_equal(text, "today")) {
        *date = today;
    } else if (text_equal(text, "yesterday")) {
        *date = today - SECONDS_PER_DAY;
    } else if (date_parse(text, date, &whole_day)) {
        /* "10:30" looks like a time of day, and would be read as a length of time. */
        if (strchr(text, ':') || duration_parse(text, &minutes) || minutes > INT32_MAX)
            return false;
        *date = now - (int64_t)(minutes * 60);
        whole_day = false;
    }
    if (whole_day && wants_end)
        *date += SECONDS_PER_DAY - 1;
    return true;
}

static void add_names(struct arena *arena, struct list *list, const char *names)
{
    const struct list more = list_split(arena, names, ",");

    for (size_t i = 0; i < more.count; i++)
        list_add(arena, list, more.items[i]);
    /* An empty variable in a script must not select everything. */
    if (more.count == 0)
        list_add(arena, list, "");
}

static enum exit_status choose_form(struct report *report, enum form form)
{
    if (report->form != FORM_TEXT && report->form != form)
        return fail("Choose one of --json, --html, --list and --job.");
    report->form = form;
    return EXIT_GOOD;
}

static enum exit_status take_option(struct report *report, const struct invocation *invocation,
                                    int letter)
{
    switch (letter) {
    case 'h':
        return choose_form(report, FORM_HTML);
    case 'j':
        return choose_form(report, FORM_JSON);
    case 'l':
        return choose_form(report, FORM_LIST);
    case 'J':
        report->job = optarg;
        return choose_form(report, FORM_JOB);
    case 'r':
        add_names(report->arena, &report->rules, optarg);
        return EXIT_GOOD;
    case 'u':
        add_names(report->arena, &report->users, optarg);
        return EXIT_GOOD;
    case 's':
    case 'U':
        if (read_moment(optarg, letter == 'U', letter == 'U' ? &report->until : &report->since))
            return EXIT_GOOD;
        return fail("\"%s\" is not a time. Write 2026-03-31, 2026-03-31T18:00, today, yesterday, "
                    "or a time ago such as 7d or 2h.",
                    shown(report->arena, optarg));
    default:
        return fail_usage(invocation);
    }
}

static enum exit_status read_options(struct report *report, const struct invocation *invocation)
{
    static const struct option options[] = {{"html", no_argument, NULL, 'h'},
                                            {"job", required_argument, NULL, 'J'},
                                            {"json", no_argument, NULL, 'j'},
                                            {"list", no_argument, NULL, 'l'},
                                            {"rule", required_argument, NULL, 'r'},
                                            {"since", required_argument, NULL, 's'},
                                            {"until", required_argument, NULL, 'U'},
                                            {"user", required_argument, NULL, 'u'},
                                            {0}};

    for (int c; (c = getopt_long(invocation->argc, invocation->argv, "", options, NULL)) != -1;)
        if (take_option(report, invocation, c) != EXIT_GOOD)
            return EXIT_USAGE;
    if (report->job && !job_search_start(report->arena, &report->search, report->job))
        return fail("--job takes a job's number, not \"%s\".", shown(report->arena, report->job));
    report->summary.is_narrowed = report->users.count + report->rules.count > 0;
    return EXIT_GOOD;
}

/* The files on the command line, or else the policy's own journal. Empty if there is none. */
static struct list choose_files(const struct invocation *invocation)
{
    struct list paths = {0};

    for (int i = optind; i < invocation->argc; i++)
        list_add(invocation->arena, &paths, invocation->argv[i]);
    if (paths.count > 0)
        return paths;

    const struct policy *const policy = load_policy(invocation->arena, invocation->policy_path);
    if (!policy->error.message && policy->journal)
        list_add(invocation->arena, &paths, policy->journal);
    return paths;
}

static int64_t total_bytes(const struct list *paths)
{
    int64_t total = 0;

    for (size_t i = 0; i < paths->count; i++) {
        struct stat status;
        if (stat(paths->items[i], &status) != 0 || !S_ISREG(status.st_mode))
            return 0;
        total += status.st_size;
    }
    return total;
}

static enum exit_status print_report(struct report *report)
{
    summary_finish(&report->summary);
    if (report->form == FORM_JOB)
        return job_search_print(&report->search);
    if (report->form == FORM_TEXT)
        print_report_text(&report->summary);
    if (report->form == FORM_JSON)
        print_report_json(&report->summary);
    if (report->form == FORM_HTML)
        print_report_html(&report->summary);
    return EXIT_GOOD;
}

static enum exit_status run(const struct invocation *invocation)
{
    struct arena *const arena = invocation->arena;
    struct report *const report = ARENA_NEW(arena, struct report, 1);
    bool is_whole = true;
    bool has_lines = false;

    report->arena = report->summary.arena = arena;
    report->until = UNLIMITED;
    if (read_options(report, invocation) != EXIT_GOOD)
        return EXIT_USAGE;

    const struct list paths = choose_files(invocation);
    if (paths.count == 0)
        return fail("Name a journal, or - for standard input. The controller writes one if the "
                    "policy has \"journal: PATH\".");
    report->progress.total_bytes = total_bytes(&paths);
    progress_start(&report->progress, "lines");
    for (size_t i = 0; i < paths.count; i++) {
        is_whole &= read_journal(report, paths.items[i]);
        has_lines |= report->good_lines > 0;
    }
    if (!has_lines && !is_whole)
        return EXIT_USAGE;
    if (!has_lines && report->summary.bad_lines > 0)
        return fail("No line could be read. Is that a journal?");

    const enum exit_status status = print_report(report);
    return is_whole ? status : fail("The report covers only what could be read.");
}

const struct command report_command = {
    "report",
    "say what the policy did, from the controller's journal",
    "Usage: spolicy report [OPTION]... [JOURNAL]...\n"
    "Say who was refused by what, what was changed, and where a Lua script differs.\n"
    "Each JOURNAL is plain or gzipped, or - for standard input.\n"
    "With no JOURNAL, it reads the one that the policy names.\n\n"
    "  --since WHEN  start at a date, today, yesterday, or a time ago such as 7d\n"
    "  --until WHEN  end at such a time\n"
    "  --user NAMES  only these users' requests\n"
    "  --rule NAMES  only requests that these rules, checks or exceptions acted on\n"
    "  --list        print each decision in full, in place of the totals\n"
    "  --job ID      print what was done to that job; the exit status is 1 if it is not found\n"
    "  --json        print the report as JSON\n"
    "  --html        print it as one page, with a chart\n\n"
    "Examples:\n"
    "  spolicy report --since 7d /var/log/slurm/spolicy.jsonl*\n"
    "  spolicy report --list --user alice --since today\n"
    "  spolicy report --job 4711\n"
    "  spolicy report --html /var/log/slurm/spolicy.jsonl* > policy.html\n",
    run,
};

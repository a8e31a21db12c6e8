#include "plugins/watch/journal.h"

#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "journal/digest.h"
#include "journal/entry.h"
#include "plugins/job_submit/names.h"

enum {
    /* Waking the thread would cost each job microseconds, so it looks by itself. This is also all
     * that a crash can lose. */
    TICK_MS = 20,
    IDLE_CHECK_MS = 1000,
    BATCH_BYTES = 256 * 1024,
    NAMES_FRESH_MS = 10 * 60 * 1000,
    NAME_PATIENCE_MS = 500
};

static struct journal_time local_time(time_t instant)
{
    struct tm parts = {0};

    localtime_r(&instant, &parts);
    return (struct journal_time){instant + parts.tm_gmtoff, parts.tm_gmtoff};
}

static void close_file(struct journal *journal)
{
    if (journal->file >= 0)
        close(journal->file);
    journal->file = -1;
}

/* Writes a line that is no decision. */
static const char *write_note(struct journal *journal, const char *entry_part)
{
    struct arena *const arena = &journal->scratch;
    const char *const line =
        journal_write_line(arena, local_time(time(NULL)), NULL, entry_part, NULL);
    size_t written;

    return output_write(arena, journal->file, text_join(arena, line, '\n', ""), &written);
}

static const char *tell_count(struct journal *journal, enum journal_event event, int64_t count,
                              int64_t *told)
{
    const struct journal_entry entry = {.event = event, .count = count - *told};

    if (entry.count == 0)
        return NULL;

    const char *const problem = write_note(journal, journal_write_entry(&journal->scratch, &entry));
    if (!problem)
        *told = count;
    return problem;
}

/* A crash or a full disk may have left a piece of a line, which must not spoil the next. */
static const char *end_last_line(struct journal *journal)
{
    const off_t size = lseek(journal->file, 0, SEEK_END);
    char last = '\n';
    size_t written;

    if (size <= 0 || pread(journal->file, &last, 1, size - 1) != 1 || last == '\n')
        return NULL;
    return output_write(&journal->scratch, journal->file, "\n", &written);
}

/* False after a rotation, and once others have been given access. */
static bool has_right_file(const struct journal *journal)
{
    struct stat opened;
    struct stat named;

    return journal->file >= 0 && fstat(journal->file, &opened) == 0 &&
           lstat(journal->policy->path, &named) == 0 && opened.st_dev == named.st_dev &&
           opened.st_ino == named.st_ino && !(opened.st_mode & (S_IRWXG | S_IRWXO));
}

/* Each file starts with the policy's line, so that it can be read by itself. */
static const char *open_file(struct journal *journal)
{
    close_file(journal);

    const char *problem = output_open(&journal->scratch, journal->policy->path, &journal->file);
    if (!problem)
        problem = end_last_line(journal);
    return problem ? problem : write_note(journal, journal->policy->entry_part);
}

static const char *prepare_file(struct journal *journal)
{
    const char *problem = has_right_file(journal) ? NULL : open_file(journal);

    if (!problem)
        problem =
            tell_count(journal, JOURNAL_DROPPED, journal->queue.dropped, &journal->dropped_told);
    if (!problem)
        problem = tell_count(journal, JOURNAL_LATE, journal->queue.late, &journal->late_told);
    return problem;
}

static const char *as_lines(struct arena *arena, const struct list *lines)
{
    return lines->count > 0 ? text_join(arena, list_join(arena, lines, "\n"), '\n', "") : "";
}

/* From 23.11 a reconfigure replaces the process with no warning, while lines may be held for jobs
 * that the script has refused. So a copy of those is kept beside the journal, for the next one. */
static const char *held_path(struct journal *journal)
{
    const char *const path = journal->policy->path;
    const char *const name = strrchr(path, '/') + 1;

    return text_format(&journal->scratch, "%.*s.%s.held", (int)(name - path), path, name);
}

static void save_held(struct journal *journal, const char *text)
{
    const uint64_t hash = *text ? text_hash(text) : 0;
    const char *const path = held_path(journal);
    size_t written;
    int file;

    if (hash == journal->saved_held)
        return;
    journal->saved_held = hash;
    unlink(path);
    if (*text && !output_open(&journal->scratch, path, &file)) {
        output_write(&journal->scratch, file, text, &written);
        close(file);
    }
}

static const char *take_over_held(struct journal *journal)
{
    const char *const path = held_path(journal);
    struct stat status;
    size_t written;
    int file;

    journal->has_started = true;
    if (lstat(path, &status) != 0 || (size_t)status.st_size > journal->options.max_queued_bytes)
        return NULL;

    char *const text = arena_alloc(&journal->scratch, (size_t)status.st_size + 1, 1);
    if (output_open(&journal->scratch, path, &file))
        return NULL;

    const bool is_whole = read(file, text, (size_t)status.st_size) == status.st_size &&
                          status.st_size > 0 && text[status.st_size - 1] == '\n';
    close(file);
    unlink(path);
    return is_whole ? output_write(&journal->scratch, journal->file, text, &written) : NULL;
}

/* Returns how many of the lines were written. */
static int64_t write_lines(struct journal *journal, const struct list *lines,
                           const struct list *held)
{
    struct arena *const arena = &journal->scratch;
    const char *const text = as_lines(arena, lines);
    size_t written = 0;
    int64_t whole_lines = 0;

    output_begin(&journal->health);

    const char *problem = prepare_file(journal);
    if (!problem && !journal->has_started)
        problem = take_over_held(journal);
    if (!problem) {
        save_held(journal, as_lines(arena, held));
        problem = output_write(arena, journal->file, text, &written);
    }
    if (problem || !journal->is_wanted)
        close_file(journal);
    output_end(&journal->health, problem);
    journal->checked_ms = ticker_now_ms();

    /* A line that lacks only its newline gets it when the file is next opened. */
    for (size_t i = 1; i <= written; i++)
        whole_lines += text[i] == '\n';
    return whole_lines;
}

/* A directory that fails to answer is not asked again in this batch, lest the queue fill up. */
static const char *user_name(struct journal *journal, uid_t uid, bool *directory_is_down)
{
    struct context context = {0};

    if (!journal->names)
        journal->names = names_start_with(journal->options.ask, NAMES_FRESH_MS, NAME_PATIENCE_MS);
    if (journal->names && !*directory_is_down)
        *directory_is_down = !names_get(journal->names, &journal->scratch, uid, 0, false, &context);
    return context.user;
}

struct batch {
    struct journal *journal;
    size_t count; /* of the decisions at the head of journal->lines */
    int64_t written;
};

/* The texts of at most `count` lines, but for any that is too long to be read. */
static struct list complete_lines(struct journal *journal, const struct queued_line *line,
                                  size_t count)
{
    struct list texts = {0};
    bool directory_is_down = false;

    for (size_t i = 0; i < count && line; i++, line = line->next) {
        const char *const user = user_name(journal, line->uid, &directory_is_down);
        const char *const text = journal_write_line(&journal->scratch, local_time(line->made_at),
                                                    user, line->entry_part, line->witness_part);
        if (strlen(text) <= MAX_JOURNAL_LINE_BYTES)
            list_add(&journal->scratch, &texts, text);
    }
    return texts;
}

static void write_batch(void *data)
{
    struct batch *const batch = data;
    struct journal *const journal = batch->journal;
    const struct list ready = complete_lines(journal, journal->lines, batch->count);
    const struct list held =
        complete_lines(journal, queue_copy_held(&journal->scratch, &journal->queue), SIZE_MAX);

    batch->written = write_lines(journal, &ready, &held);
}

/* Writes some of the decisions that come next. With none, it still sees to the file. */
static void write_decisions(struct journal *journal)
{
    struct batch batch = {.journal = journal};
    size_t bytes = 0;

    for (const struct queued_line *line = journal->lines;
         line && !line->path && bytes < BATCH_BYTES; line = line->next) {
        bytes += line->bytes;
        batch.count++;
    }
    if (journal->policy && !arena_try(&journal->scratch, write_batch, &batch))
        output_end(&journal->health, "The controller is out of memory.");
    arena_free(&journal->scratch);
    journal->written += batch.written;
    journal->queue.dropped += (int64_t)batch.count - batch.written;
    for (size_t i = 0; i < batch.count; i++)
        journal->lines = queue_free_line(&journal->queue, journal->lines);
}

/* The last path is kept when a policy has none, for decisions that were then under way. */
static void follow_policy(struct journal *journal)
{
    struct queued_line *const line = journal->lines;
    struct queued_line *unused = line;

    journal->lines = line->next;
    journal->is_wanted = *line->path != '\0';
    if (journal->is_wanted) {
        unused = journal->policy;
        journal->policy = line;
    }
    if (unused)
        queue_free_line(&journal->queue, unused);
    output_begin(&journal->health);
    close_file(journal);
    output_end(&journal->health, NULL);
    journal->checked_ms = 0;
}

static void tick(void *data)
{
    struct journal *const journal = data;

    journal->lines =
        queue_take(&journal->queue, journal->is_ending ? 0 : journal->options.witness_patience_ms);
    while (journal->lines) {
        if (journal->lines->path)
            follow_policy(journal);
        else
            write_decisions(journal);
    }

    const bool is_due = ticker_now_ms() - journal->checked_ms >= IDLE_CHECK_MS;
    if (journal->is_wanted && (is_due || journal->queue.held_count > 0))
        write_decisions(journal);
}

static void prepare_queue(void *data)
{
    struct journal *const journal = data;

    if (!queue_init(&journal->queue, journal->options.max_queued_bytes,
                    journal_write_witness(&journal->lasting, NULL)))
        arena_escape(&journal->lasting);
}

bool journal_start(struct journal *journal, const struct journal_options *options)
{
    *journal = (struct journal){
        .health = {.mutex = PTHREAD_MUTEX_INITIALIZER}, .options = *options, .file = -1};
    if (arena_try(&journal->lasting, prepare_queue, journal)) {
        if (ticker_start(&journal->ticker, TICK_MS, tick, journal))
            return true;
        queue_destroy(&journal->queue);
    }
    arena_free(&journal->lasting);
    return false;
}

int64_t journal_flush(struct journal *journal, int64_t patience_ms)
{
    const int64_t due_ms = ticker_now_ms() + patience_ms;

    journal->is_ending = true;
    while (journal->queue.decisions > 0 && ticker_now_ms() < due_ms)
        nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
    return journal->queue.decisions;
}

void journal_stop(struct journal *journal)
{
    ticker_stop(&journal->ticker);
    close_file(journal);
    if (journal->policy)
        queue_free_line(&journal->queue, journal->policy);
    queue_destroy(&journal->queue);
    names_stop(journal->names);
    arena_free(&journal->lasting);
}

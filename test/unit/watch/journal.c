/* The journal's thread, against files that misbehave. Build with --enable-sanitizers=thread to have
 * races found. */
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "journal/entry.h"
#include "plugins/watch/journal.h"
#include "test/unit/fixture.h"

enum {
    PATIENCE_MS = 20000,
    SENDERS = 4,
    LINES_EACH = 2000,
    ROOMY_BYTES = 64 * 1024 * 1024,
    SOMEONE_ELSE = 54321
};

/* The linker sends write() here, as no file system that a test can count on hangs or fills up. */
ssize_t real_write(int file, const void *bytes, size_t length) __asm__("__real_write");
ssize_t faulty_write(int file, const void *bytes, size_t length) __asm__("__wrap_write");

static atomic_bool writes_hang;
static _Atomic int64_t free_bytes;

ssize_t faulty_write(int file, const void *bytes, size_t length)
{
    while (writes_hang)
        usleep(1000);

    const int64_t granted = smaller((int64_t)length, free_bytes);
    free_bytes -= granted;
    errno = ENOSPC;
    return granted > 0 ? real_write(file, bytes, (size_t)granted) : -1;
}

static bool knows_alice(__attribute__((unused)) struct arena *arena, struct question question,
                        __attribute__((unused)) const struct answer *last, struct answer *answer)
{
    answer->name = "alice";
    return question.id == 1;
}

struct rig {
    struct arena *arena;
    const char *folder;
    const char *path;
    const char *decision;
    struct journal journal;
};

static int remove_entry(const char *path, __attribute__((unused)) const struct stat *status,
                        __attribute__((unused)) int kind, __attribute__((unused)) struct FTW *walk)
{
    return remove(path);
}

static void dismantle(void *data)
{
    struct rig *const rig = data;

    writes_hang = false;
    journal_stop(&rig->journal);
    nftw(rig->folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

static const char *in_folder(const struct rig *rig, const char *name)
{
    return text_join(rig->arena, rig->folder, '/', name);
}

static void use_path(struct rig *rig, const char *name)
{
    const struct journal_entry policy = {.event = JOURNAL_POLICY, .digest = "0"};

    rig->path = in_folder(rig, name);
    queue_add_policy(&rig->journal.queue, rig->path, journal_write_entry(rig->arena, &policy));
}

static struct rig *rig_make(struct arena *arena, size_t max_bytes, int64_t witness_patience_ms)
{
    struct rig *const rig = ARENA_NEW(arena, struct rig, 1);

    free_bytes = UNLIMITED;
    rig->arena = arena;
    rig->folder = mkdtemp(text_clone(arena, "/tmp/spolicy-journal-XXXXXX"));
    rig->decision = journal_write_entry(arena, &(struct journal_entry){.uid = 1});
    assert_true(journal_start(
        &rig->journal, &(struct journal_options){max_bytes, witness_patience_ms, knows_alice}));
    arena_defer(arena, dismantle, rig);
    use_path(rig, "journal");
    return rig;
}

#define AWAIT(condition)                                                                           \
    for (const int64_t due_ms = ticker_now_ms() + PATIENCE_MS; !(condition); usleep(1000))         \
    assert_true(ticker_now_ms() < due_ms)

static void send_and_wait(struct rig *rig, int count)
{
    for (int i = 0; i < count; i++)
        queue_add(&rig->journal.queue, 1, rig->decision);
    AWAIT(rig->journal.queue.decisions == 0);
}

struct contents {
    int64_t by_event[JOURNAL_UNKNOWN]; /* lines, or the sum of their counts */
    int64_t named;
    int64_t seen_by_witness;
    int64_t refused_by_script;
    int64_t bad;
};

static struct contents contents_of(struct arena *arena, const char *path)
{
    FILE *const file = fopen(path, "re");
    struct contents contents = {0};
    char line[1024];

    assert_non_null(file);
    while (fgets(line, sizeof(line), file)) {
        struct journal_entry entry;
        if (journal_read_line(arena, line, &entry)) {
            contents.bad++;
            continue;
        }
        contents.by_event[entry.event] += larger(entry.count, 1);
        contents.named += entry.user != NULL;
        contents.seen_by_witness += entry.witnessed_job != NULL;
        contents.refused_by_script += entry.witnessed && !entry.witnessed_job;
    }
    fclose(file);
    return contents;
}

static void *send_many(void *data)
{
    struct rig *const rig = data;

    for (int i = 0; i < LINES_EACH; i++) {
        queue_add(&rig->journal.queue, 1, rig->decision);
        if (i % 20 == 0)
            usleep(1000);
    }
    return NULL;
}

TEST(many_threads_and_many_rotations_lose_no_line)
{
    struct rig *const rig = rig_make(arena, ROOMY_BYTES, PATIENCE_MS);
    pthread_t senders[SENDERS];
    struct list files = {0};
    int64_t total = 0;

    for (int i = 0; i < SENDERS; i++)
        assert_true(thread_start(&senders[i], send_many, rig));
    for (int i = 0; i < 5; i++) {
        list_add(arena, &files, text_format(arena, "%s.%d", rig->path, i));
        AWAIT(rename(rig->path, files.items[i]) == 0);
        send_and_wait(rig, 1);
    }
    for (int i = 0; i < SENDERS; i++)
        pthread_join(senders[i], NULL);
    send_and_wait(rig, 1);
    list_add(arena, &files, rig->path);
    for (size_t i = 0; i < files.count; i++) {
        const struct contents contents = contents_of(arena, files.items[i]);
        assert_int_equal(contents.by_event[JOURNAL_POLICY], 1);
        total += contents.by_event[JOURNAL_SUBMIT];
    }
    assert_int_equal(total, SENDERS * LINES_EACH + 6);
}

TEST(a_file_system_that_hangs_holds_up_no_sender_and_the_overflow_is_counted)
{
    struct rig *const rig = rig_make(arena, 20000, PATIENCE_MS);

    send_and_wait(rig, 1);
    writes_hang = true;
    send_many(rig);
    assert_true(rig->journal.queue.bytes >= 20000 && rig->journal.queue.bytes <= 21000);
    assert_true(journal_flush(&rig->journal, 10) > 0);
    AWAIT(output_problem(arena, &rig->journal.health));
    assert_contains(output_problem(arena, &rig->journal.health), "does not answer");
    writes_hang = false;
    send_and_wait(rig, 0);
    send_and_wait(rig, 1);

    const struct contents contents = contents_of(arena, rig->path);
    assert_true(contents.by_event[JOURNAL_DROPPED] > 0);
    assert_int_equal(contents.by_event[JOURNAL_SUBMIT] + contents.by_event[JOURNAL_DROPPED],
                     LINES_EACH + 2);
    assert_null(output_problem(arena, &rig->journal.health));
}

TEST(wherever_the_disk_fills_each_line_is_whole_or_counted)
{
    struct rig *const rig = rig_make(arena, ROOMY_BYTES, PATIENCE_MS);
    const int64_t line_bytes = (int64_t)strlen(
        journal_write_line(arena, (struct journal_time){0}, "alice", rig->decision, NULL));
    int64_t sent = 0;

    for (int64_t room = line_bytes - 2; room <= line_bytes + 3; room++, sent += 4) {
        send_and_wait(rig, 1);
        free_bytes = room;
        send_and_wait(rig, 3);
        assert_contains(output_problem(arena, &rig->journal.health), "No space");
        free_bytes = UNLIMITED;
    }
    send_and_wait(rig, 1);

    const struct contents contents = contents_of(arena, rig->path);
    assert_int_equal(contents.by_event[JOURNAL_SUBMIT], rig->journal.written);
    assert_int_equal(contents.by_event[JOURNAL_SUBMIT] + contents.by_event[JOURNAL_DROPPED],
                     sent + 1);
}

static void expect_refusal(struct rig *rig, const char *name, const char *problem)
{
    const int64_t dropped = rig->journal.queue.dropped;

    use_path(rig, name);
    send_and_wait(rig, 1);
    assert_contains(output_problem(rig->arena, &rig->journal.health), problem);
    assert_int_equal(rig->journal.queue.dropped, dropped + 1);
}

TEST(nothing_is_written_through_a_link_or_into_what_is_no_plain_file)
{
    struct rig *const rig = rig_make(arena, ROOMY_BYTES, PATIENCE_MS);
    const char *const precious = in_folder(rig, "precious");
    struct stat status;

    close(creat(precious, 0644));
    assert_int_equal(symlink(precious, in_folder(rig, "soft")), 0);
    assert_int_equal(link(precious, in_folder(rig, "hard")), 0);
    assert_int_equal(mkfifo(in_folder(rig, "fifo"), 0600), 0);
    expect_refusal(rig, "soft", "symbolic link");
    expect_refusal(rig, "hard", "hard link");
    expect_refusal(rig, "fifo", "not a plain file");
    expect_refusal(rig, "no/journal", "No such file");
    expect_refusal(rig, "precious/journal", "not a folder");

    assert_null(output_replace(arena, in_folder(rig, "soft"), "metrics\n"));
    assert_int_equal(symlink(precious, in_folder(rig, ".hard.new")), 0);
    assert_null(output_replace(arena, in_folder(rig, "hard"), "metrics\n"));
    assert_int_equal(stat(precious, &status), 0);
    assert_int_equal(status.st_size, 0);
}

TEST(a_link_to_a_folder_is_followed_only_if_it_is_ours)
{
    struct rig *const rig = rig_make(arena, ROOMY_BYTES, PATIENCE_MS);

    assert_int_equal(symlink(".", in_folder(rig, "here")), 0);
    use_path(rig, "here/other");
    send_and_wait(rig, 1);
    assert_int_equal(contents_of(arena, in_folder(rig, "other")).named, 1);
    /* Only root can give files away. */
    if (geteuid() != 0)
        return;
    assert_int_equal(lchown(in_folder(rig, "here"), SOMEONE_ELSE, SOMEONE_ELSE), 0);
    assert_int_equal(chown(in_folder(rig, "other"), SOMEONE_ELSE, SOMEONE_ELSE), 0);
    expect_refusal(rig, "here/third", "another user made");
    expect_refusal(rig, "other", "belongs to someone");
}

TEST(a_line_is_written_without_a_name_that_cannot_be_had)
{
    struct rig *const rig = rig_make(arena, ROOMY_BYTES, PATIENCE_MS);

    queue_add(&rig->journal.queue, 2, rig->decision);
    send_and_wait(rig, 0);
    send_and_wait(rig, 1);

    const struct contents contents = contents_of(arena, rig->path);
    assert_int_equal(contents.by_event[JOURNAL_SUBMIT], 2);
    assert_int_equal(contents.named, 1);
}

static void *hold_and_end(void *data)
{
    struct rig *const rig = data;

    queue_hold(&rig->journal.queue, 1, rig->decision);
    return NULL;
}

TEST(the_witness_completes_only_its_own_threads_line)
{
    struct rig *const rig = rig_make(arena, ROOMY_BYTES, UNLIMITED);
    pthread_t other;

    queue_hold(&rig->journal.queue, 1, rig->decision);
    assert_true(thread_start(&other, hold_and_end, rig));
    pthread_join(other, NULL);
    AWAIT(rig->journal.written == 1);
    assert_int_equal(contents_of(arena, rig->path).refused_by_script, 1);
    queue_release(&rig->journal.queue, journal_write_witness(arena, &(struct job){0}));
    send_and_wait(rig, 0);
    assert_int_equal(contents_of(arena, rig->path).seen_by_witness, 1);
    assert_int_not_equal(access(in_folder(rig, ".journal.held"), F_OK), 0);
}

TEST(a_line_that_is_held_when_the_process_goes_is_written_by_the_next)
{
    struct rig *const rig = rig_make(arena, ROOMY_BYTES, UNLIMITED);
    const struct journal_options options = rig->journal.options;

    queue_hold(&rig->journal.queue, 1, rig->decision);
    AWAIT(access(in_folder(rig, ".journal.held"), F_OK) == 0);
    journal_stop(&rig->journal);
    assert_true(journal_start(&rig->journal, &options));
    use_path(rig, "journal");
    send_and_wait(rig, 1);
    assert_int_equal(contents_of(arena, rig->path).refused_by_script, 1);
    assert_int_not_equal(access(in_folder(rig, ".journal.held"), F_OK), 0);
}

TEST(a_job_that_reaches_the_witness_too_late_is_owned_up_to)
{
    struct rig *const rig = rig_make(arena, ROOMY_BYTES, 1);

    queue_hold(&rig->journal.queue, 1, rig->decision);
    send_and_wait(rig, 0);
    queue_release(&rig->journal.queue, journal_write_witness(arena, &(struct job){0}));
    send_and_wait(rig, 1);

    const struct contents contents = contents_of(arena, rig->path);
    assert_int_equal(contents.refused_by_script, 1);
    assert_int_equal(contents.by_event[JOURNAL_LATE], 1);
}

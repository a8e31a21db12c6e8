#include "child.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

struct question {
    struct arena *arena;
    void (*write)(struct arena *arena, const char *subject, FILE *answer);
    const char *subject;
    FILE *answer;
};

static void write_answer(void *data)
{
    const struct question *const question = data;

    question->write(question->arena, question->subject, question->answer);
}

static _Noreturn void run_child(struct question question, int descriptor, unsigned seconds)
{
    dup2(open("/dev/null", O_WRONLY), STDERR_FILENO);
    alarm(seconds);
    question.answer = fdopen(descriptor, "w");

    const bool answered = question.answer && arena_try(question.arena, write_answer, &question) &&
                          fclose(question.answer) == 0;
    _exit(answered ? EXIT_SUCCESS : EXIT_FAILURE);
}

struct source ask_in_child(struct arena *arena,
                           void (*write)(struct arena *arena, const char *subject, FILE *answer),
                           const char *subject, unsigned seconds)
{
    int ends[2];
    int status;

    if (pipe(ends) != 0)
        return (struct source){0};
    fflush(NULL);

    const pid_t child = fork();
    if (child == 0)
        run_child((struct question){arena, write, subject, NULL}, ends[1], seconds);
    close(ends[1]);

    FILE *const stream = fdopen(ends[0], "r");
    if (!stream)
        arena_escape(arena);

    const struct source answer = read_to_end(arena, stream);
    fclose(stream);
    if (child < 0 || waitpid(child, &status, 0) != child || status != 0)
        return (struct source){0};
    return answer;
}

#include "command.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum {
    MAX_READ_BYTES = 16 * 1024 * 1024,
    MAX_SHOWN_BYTES = 200
};

enum exit_status fail(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    fputs("spolicy: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    return EXIT_USAGE;
}

enum exit_status fail_usage(const struct invocation *invocation)
{
    return fail("See spolicy %s --help.", invocation->argv[0]);
}

const char *shown(struct arena *arena, const char *text)
{
    return text_printable(arena, text, MAX_SHOWN_BYTES);
}

const struct policy *load_policy_with(struct arena *arena, struct load_options options)
{
    struct stat status;

    if (stat(options.path, &status) == 0 && S_ISDIR(status.st_mode)) {
        const bool ends_in_slash = options.path[strlen(options.path) - 1] == '/';
        options.path =
            text_format(arena, "%s%spolicy.yaml", options.path, ends_in_slash ? "" : "/");
    }
    return policy_load_into(arena, &options);
}

const struct policy *load_policy(struct arena *arena, const char *path)
{
    return load_policy_with(arena, (struct load_options){.path = path});
}

const struct policy *load_usable_policy(struct arena *arena, const char *path)
{
    const struct policy *const policy = load_policy(arena, path);

    if (!policy->error.message)
        return policy;
    print_diagnostic(arena, stderr, "error", &policy->error);
    return NULL;
}

void print_diagnostic(struct arena *arena, FILE *stream, const char *level,
                      const struct diagnostic *diagnostic)
{
    const struct place place = diagnostic->place;

    fprintf(stream, "%s: %s: %s\n%s",
            paint(arena, stream, BOLD, place.source ? place_format(arena, place) : "spolicy"),
            paint(arena, stream, strcmp(level, "error") == 0 ? RED : YELLOW, level),
            diagnostic->message, place_excerpt(arena, place));
}

struct source read_to_end(struct arena *arena, FILE *stream)
{
    char *const text = malloc(MAX_READ_BYTES + 1);

    if (!text)
        arena_escape(arena);
    arena_defer(arena, free, text);

    const size_t length = fread(text, 1, MAX_READ_BYTES + 1, stream);
    if (length > MAX_READ_BYTES)
        errno = EFBIG;
    if (length > MAX_READ_BYTES || ferror(stream))
        return (struct source){0};
    text[length] = '\0';
    return (struct source){NULL, text, length};
}

struct source read_file(struct arena *arena, const char *path)
{
    FILE *const file = fopen(path, "re");

    if (!file)
        return (struct source){0};

    const struct source source = read_to_end(arena, file);
    const int number = errno;
    fclose(file);
    errno = number;
    return source;
}

int64_t date_now(void)
{
    const time_t now = time(NULL);
    struct tm parts;

    return localtime_r(&now, &parts) ? now + parts.tm_gmtoff : now;
}

const char *paint(struct arena *arena, FILE *stream, enum colour colour, const char *text)
{
    if (getenv("NO_COLOR") || text_equal(getenv("TERM"), "dumb") || !isatty(fileno(stream)))
        return text;
    return text_format(arena, "\033[%dm%s\033[0m", (int)colour, text);
}

json_object *json_text(const char *text)
{
    return text ? json_object_new_string(text) : NULL;
}

json_object *json_amount(int64_t amount)
{
    return amount < UNLIMITED ? json_object_new_int64(amount) : NULL;
}

json_object *json_list(const struct list *list)
{
    json_object *const array = json_object_new_array();

    for (size_t i = 0; i < list->count; i++)
        json_object_array_add(array, json_text(list->items[i]));
    return array;
}

void json_add_place(json_object *object, struct place place)
{
    json_object_object_add(object, "file", json_text(place.source->path));
    json_object_object_add(object, "line", place.line ? json_amount((int64_t)place.line) : NULL);
    json_object_object_add(object, "column",
                           place.line ? json_amount((int64_t)place.column) : NULL);
}

void json_print(json_object *object)
{
    puts(json_object_to_json_string_ext(object, JSON_C_TO_STRING_PRETTY | JSON_C_TO_STRING_SPACED |
                                                    JSON_C_TO_STRING_NOSLASHESCAPE));
    json_object_put(object);
}

/* The functions that conditions and templates may call. */
#include "rules/expression.h"

#include <math.h>
#include <string.h>

#include "job/licenses.h"
#include "rules/job_details.h"
#include "rules/long_text.h"
#include "rules/rule.h"
#include "site/narrowing/narrowing.h"

enum {
    MAX_JSON_TEXT_BYTES = 1024
};

#define FUNCTION(name)                                                                             \
    static struct value name(__attribute__((unused)) struct rule_run *run,                         \
                             const struct value *arguments, __attribute__((unused)) size_t count)

static struct value extreme(const struct value *arguments, size_t count, double sign)
{
    struct value best = {0};

    for (size_t i = 0; i < count; i++)
        if (arguments[i].type != TYPE_NONE &&
            (best.type == TYPE_NONE || sign * arguments[i].number > sign * best.number))
            best = arguments[i];
    return best;
}

FUNCTION(call_min)
{
    return extreme(arguments, count, -1);
}

FUNCTION(call_max)
{
    return extreme(arguments, count, 1);
}

FUNCTION(call_floor)
{
    return number_value(arguments->type, floor(arguments->number));
}

FUNCTION(call_ceil)
{
    return number_value(arguments->type, ceil(arguments->number));
}

FUNCTION(call_round)
{
    return number_value(arguments->type, round(arguments->number));
}

FUNCTION(call_exists)
{
    return bool_value(arguments->type != TYPE_NONE);
}

FUNCTION(call_len)
{
    if (arguments->type == TYPE_TEXT)
        return number_value(TYPE_NUMBER, (double)text_character_count(arguments->text));
    return number_value(TYPE_NUMBER, (double)arguments->list.count);
}

FUNCTION(call_lower)
{
    return text_value(text_lower(run->arena, arguments->text));
}

FUNCTION(call_json)
{
    const char *const text =
        text_printable(run->arena, value_format(run->arena, arguments), MAX_JSON_TEXT_BYTES);
    char *const quoted = ARENA_NEW(run->arena, char, 2 * strlen(text) + sizeof("\"\""));
    char *out = quoted;

    *out++ = '"';
    for (const char *c = text; *c; c++) {
        if (*c == '"' || *c == '\\')
            *out++ = '\\';
        *out++ = *c;
    }
    *out = '"';
    return text_value(quoted);
}

FUNCTION(call_number)
{
    double number;

    if (number_parse(arguments->text, &number))
        return (struct value){0};
    return number_value(TYPE_NUMBER, number);
}

FUNCTION(call_first)
{
    if (arguments->list.count == 0)
        return (struct value){0};
    return text_value(arguments->list.items[0]);
}

FUNCTION(call_join)
{
    return text_value(list_join(run->arena, &arguments[0].list, arguments[1].text));
}

static struct value filter(struct rule_run *run, const struct value *arguments, bool wanted)
{
    const struct list *const list = &arguments[0].list;
    struct list kept = {0};

    if (!arguments[1].sorted && !run_spend(run, list->count * arguments[1].list.count))
        return (struct value){0};
    for (size_t i = 0; i < list->count; i++)
        if (value_contains(&arguments[1], list->items[i], false) == wanted)
            list_add(run->arena, &kept, list->items[i]);
    return list_value(kept);
}

FUNCTION(call_common)
{
    return filter(run, arguments, true);
}

FUNCTION(call_without)
{
    return filter(run, arguments, false);
}

/* A path's folders and file, less each "." and what each ".." takes back. */
static struct list path_parts(struct arena *arena, const char *path)
{
    struct list parts = {0};

    while (*path) {
        const size_t length = strcspn(path, "/");
        const char *const part = text_copy(arena, path, length);
        const bool goes_up = strcmp(part, "..") == 0;
        if (goes_up && parts.count > 0)
            parts.count--;
        else if (!goes_up && length > 0 && strcmp(part, ".") != 0)
            list_add(arena, &parts, part);
        path += length + strspn(path + length, "/");
    }
    return parts;
}

static bool list_starts_with(const struct list *list, const struct list *start)
{
    for (size_t i = 0; i < start->count; i++)
        if (i == list->count || strcmp(list->items[i], start->items[i]) != 0)
            return false;
    return true;
}

/* A relative path could lead anywhere, so it is within no folder. */
FUNCTION(call_within)
{
    const struct list folders = value_items(&arguments[1]);

    if (*arguments->text != '/' || !run_spend(run, strlen(arguments->text)))
        return bool_value(false);

    const struct list path = path_parts(run->arena, arguments->text);
    for (size_t i = 0; i < folders.count && run_spend(run, strlen(folders.items[i])); i++) {
        const struct list folder = path_parts(run->arena, folders.items[i]);
        if (*folders.items[i] == '/' && list_starts_with(&path, &folder))
            return bool_value(true);
    }
    return bool_value(false);
}

static int64_t most_on_a_node(const struct gres_need *need, const struct layout *layout)
{
    const int64_t share_of_job = divide_up(need->per_job, layout->nodes);
    const int64_t for_tasks = times(need->per_task, layout->busiest.tasks);

    return larger(need->per_node, larger(share_of_job, for_tasks));
}

FUNCTION(call_gres_count)
{
    const struct candidate *const candidate = run_with_defaults(run);
    const struct layout layout = candidate_smallest_layout(candidate);
    const struct demand *const demand = candidate_demand(candidate);
    int64_t total = 0;

    for (size_t i = 0; i < demand->gres_count; i++) {
        const struct gres_need *const need = &demand->gres[i];
        const char *const typed =
            text_format(run->arena, "%s:%s", need->name, need->type ? need->type : "");
        if (strcmp(need->name, arguments->text) == 0 || strcmp(typed, arguments->text) == 0)
            total = plus(total, most_on_a_node(need, &layout));
    }
    run_spend(run, 16 * demand->gres_count);
    return number_value(TYPE_NUMBER, (double)total);
}

FUNCTION(call_gres_size)
{
    return number_value(TYPE_SIZE, call_gres_count(run, arguments, count).number / (1024 * 1024));
}

FUNCTION(call_license_count)
{
    return licenses_counted(run, arguments->text);
}

FUNCTION(call_fits)
{
    struct candidate there = candidate_in(run->evaluation, arguments->text, &run->candidate->job);

    if (!may_be_sent_to(run, arguments->text))
        return bool_value(false);
    if (!run_spend(run, candidate_cost(&there)))
        return (struct value){0};
    there.waived = run->candidate->waived;
    if (run->exceptions)
        there.waived |= excepted_checks(run->exceptions, &there);
    return bool_value(!narrowing_try(&there, &there.job).failed);
}

FUNCTION(call_env)
{
    return read_variable(run, arguments->text);
}

const struct function functions[] = {
    {"min", "aa+", TYPE_NONE, call_min, .takes_no_value = true, .synopsis = "min(a, b, ...)",
     .meaning = "The smallest of the arguments that have a value."},
    {"max", "aa+", TYPE_NONE, call_max, .takes_no_value = true, .synopsis = "max(a, b, ...)",
     .meaning = "The largest of the arguments that have a value."},
    {"floor", "a", TYPE_NONE, call_floor, .synopsis = "floor(x)",
     .meaning = "x rounded down to a whole number, MiB or minute."},
    {"ceil", "a", TYPE_NONE, call_ceil, .synopsis = "ceil(x)",
     .meaning = "x rounded up to a whole number, MiB or minute."},
    {"round", "a", TYPE_NONE, call_round, .synopsis = "round(x)",
     .meaning = "x rounded to the nearest whole number, MiB or minute."},
    {"exists", "x", TYPE_BOOL, call_exists, .takes_no_value = true, .synopsis = "exists(x)",
     .meaning = "Whether x has a value."},
    {"len", "c", TYPE_NUMBER, call_len, .synopsis = "len(x)",
     .meaning = "The number of characters in a text, or of items in a list."},
    {"lower", "t", TYPE_TEXT, call_lower, .synopsis = "lower(text)",
     .meaning = "The text in lower case."},
    {"json", "x", TYPE_TEXT, call_json, .synopsis = "json(x)",
     .meaning = "x as a JSON string, in its quotes. Control characters are spelt out, and it is "
                "cut short after 1,024 bytes."},
    {"number", "t", TYPE_NUMBER, call_number, .synopsis = "number(text)",
     .meaning = "The text as a number, or no value if it is not one."},
    {"first", "l", TYPE_TEXT, call_first, .synopsis = "first(list)",
     .meaning = "The first item, if there is one."},
    {"join", "lt", TYPE_TEXT, call_join, .synopsis = "join(list, text)",
     .meaning = "The list's items as one text, with `text` between them."},
    {"common", "ll", TYPE_LIST, call_common, .synopsis = "common(a, b)",
     .meaning = "The items of a that are in b."},
    {"without", "ll", TYPE_LIST, call_without, .synopsis = "without(a, b)",
     .meaning = "The items of a that are not in b."},
    {"within", "tc", TYPE_BOOL, call_within, .synopsis = "within(path, folder)",
     .meaning = "Whether a full path is that folder or below it, once `..` and `//` are tidied; "
                "for a list, "
                "any of them. It follows no link."},
    {"env", "t", TYPE_TEXT, call_env, .is_long = true, .synopsis = "env(name)",
     .meaning = "A variable of a batch job's environment. Its owner can set it to anything."},
    {"fits", "t", TYPE_BOOL, call_fits, .facts = ACCESS_FACTS,
     .reads = LAYOUT_OPTIONS | OPTION(OPT_TIME), .synopsis = "fits(partition)",
     .meaning =
         "Whether the job, as it now stands, may use that partition and would pass its checks."},
    {"gres_count", "t", TYPE_NUMBER, call_gres_count, .reads = LAYOUT_OPTIONS,
     .synopsis = "gres_count(name)",
     .meaning =
         "How many of a generic resource (`nic`, `gpu:a100`) the job takes on a node; 0 if none."},
    {"gres_size", "t", TYPE_SIZE, call_gres_size, .reads = LAYOUT_OPTIONS,
     .synopsis = "gres_size(name)",
     .meaning =
         "Like `gres_count`, for a resource that is counted in bytes, as in `--gres=tmp:100G`."},
    {"license_count", "t", TYPE_NUMBER, call_license_count,
     .reads = LICENSE_OPTIONS | NODE_OPTIONS | OPTIONS_BETWEEN(OPT_TASKS, OPT_TASKS_PER_NODE),
     .synopsis = "license_count(name)",
     .meaning = "How many of a licence the job takes; 0 if none."},
};
const size_t function_count = COUNT_OF(functions);

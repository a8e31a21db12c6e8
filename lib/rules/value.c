/* Searching, comparing, reading and printing values. */
#include "rules/value.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "rules/context.h"

const char *const type_names[TYPE_COUNT] = {"no value",   "true or false", "a number", "a size",
                                            "a duration", "a date",        "text",     "a list"};

static int compare_any_case(const void *a, const void *b)
{
    return strcasecmp(*(const char *const *)a, *(const char *const *)b);
}

struct value set_value(struct arena *arena, struct list list)
{
    struct value value = list_value(list);

    if (list.count > 0) {
        value.sorted = memcpy(ARENA_NEW(arena, const char *, list.count), list.items,
                              list.count * sizeof(*list.items));
        qsort(value.sorted, list.count, sizeof(*list.items), compare_any_case);
    }
    return value;
}

/* The position of the first item of a set that does not come before `item`. */
static size_t first_not_before(const struct value *set, const char *item)
{
    size_t first = 0;

    for (size_t end = set->list.count; first < end;) {
        const size_t middle = first + (end - first) / 2;
        if (strcasecmp(set->sorted[middle], item) < 0)
            first = middle + 1;
        else
            end = middle;
    }
    return first;
}

static int compare_texts(const char *a, const char *b, bool any_case)
{
    return any_case ? strcasecmp(a, b) : strcmp(a, b);
}

bool value_contains(const struct value *list, const char *item, bool any_case)
{
    const size_t count = list->list.count;

    if (!list->sorted) {
        for (size_t i = 0; i < count; i++)
            if (compare_texts(list->list.items[i], item, any_case) == 0)
                return true;
        return false;
    }
    /* Items that differ only in case stand side by side. */
    for (size_t i = first_not_before(list, item);
         i < count && strcasecmp(list->sorted[i], item) == 0; i++)
        if (compare_texts(list->sorted[i], item, any_case) == 0)
            return true;
    return false;
}

int value_compare(const struct value *a, const struct value *b, bool any_case)
{
    if (a->type == TYPE_TEXT)
        return compare_texts(a->text, b->text, any_case);
    if (a->type != TYPE_LIST)
        return (a->number > b->number) - (a->number < b->number);
    for (size_t i = 0; i < a->list.count && i < b->list.count; i++)
        if (strcmp(a->list.items[i], b->list.items[i]) != 0)
            return strcmp(a->list.items[i], b->list.items[i]);
    return (a->list.count > b->list.count) - (a->list.count < b->list.count);
}

static const char *bool_parse(const char *text, double *truth)
{
    static const char *const words[] = {"false", "true", "no", "yes", "off", "on"};

    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (strcasecmp(text, words[i]) == 0) {
            *truth = (double)(i % 2);
            return NULL;
        }
    return "Write true or false.";
}

const char *value_parse(struct arena *arena, const char *text, enum type type, struct value *value)
{
    const char *problem = NULL;
    int64_t date = 0;
    bool whole_day;

    *value = (struct value){.type = type, .text = text};
    if (type_is_amount(type) && strcasecmp(text, "unlimited") == 0) {
        value->number = (double)UNLIMITED;
        return NULL;
    }
    switch (type) {
    case TYPE_BOOL:
        return bool_parse(text, &value->number);
    case TYPE_NUMBER:
        return number_parse(text, &value->number);
    case TYPE_SIZE:
        return size_parse(text, &value->number);
    case TYPE_DURATION:
        return duration_parse(text, &value->number);
    case TYPE_DATE:
        problem = date_parse(text, &date, &whole_day);
        value->number = (double)date;
        return problem;
    case TYPE_LIST:
        value->list = list_split(arena, text, ",");
        return NULL;
    default:
        return NULL;
    }
}

struct value value_infer(struct arena *arena, const char *text)
{
    /* 30m could be minutes or MiB. Only the capital is taken for a size. */
    const bool small_m = *text && text[strlen(text) - 1] == 'm';
    struct value value;

    for (enum type type = TYPE_BOOL; type < TYPE_TEXT; type++)
        if (!(type == TYPE_SIZE && small_m) && !value_parse(arena, text, type, &value))
            return value;
    return text_value(text);
}

const char *value_format(struct arena *arena, const struct value *value)
{
    const double number = fmax(fmin(value->number, (double)UNLIMITED), -(double)UNLIMITED);

    switch (value->type) {
    case TYPE_BOOL:
        return value_is_true(value) ? "true" : "false";
    case TYPE_NUMBER:
        return number_format(arena, number);
    case TYPE_SIZE:
        return size_format(arena, (int64_t)number);
    case TYPE_DURATION:
        return duration_format(arena, (int64_t)ceil(number));
    case TYPE_DATE:
        return date_format(arena, (int64_t)number);
    case TYPE_TEXT:
        return value->text;
    case TYPE_LIST:
        return list_join(arena, &value->list, ",");
    default:
        return NULL;
    }
}

const char *site_option_parse(struct arena *arena, const struct site_option *option,
                              const char *text, struct value *value)
{
    enum {
        MAX_BYTES = 1024,
        SHOWN_BYTES = 60
    };
    const char *problem = NULL;
    int64_t minutes;

    *value = bool_value(true);
    if (option->type == TYPE_BOOL)
        return NULL;
    if (strnlen(text, MAX_BYTES + 1) > MAX_BYTES)
        problem = "It is longer than 1024 bytes.";
    else if (option->type == TYPE_DURATION && slurm_time_parse(text, &minutes))
        *value = number_value(TYPE_DURATION, (double)minutes);
    else
        problem = value_parse(arena, text, option->type, value);
    if (!problem && option->choices.count > 0 && !list_has(&option->choices, text))
        problem = text_format(arena, "Choose %s.", list_join(arena, &option->choices, " or "));
    if (!problem)
        return NULL;
    return text_format(arena, "\"%s\" is not a valid value for --%s. %s",
                       text_printable(arena, text, SHOWN_BYTES), option->name, problem);
}

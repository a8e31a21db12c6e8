#include "rules/exception.h"

#include <stdlib.h>
#include <string.h>

#include "rules/rule.h"

static int compare_holders(const void *a, const void *b)
{
    return strcmp(((const struct holder *)a)->name, ((const struct holder *)b)->name);
}

static struct value set_without_repeats(struct arena *arena, struct list names)
{
    size_t kept = 0;

    list_sort(&names);
    for (size_t i = 0; i < names.count; i++)
        if (kept == 0 || strcmp(names.items[kept - 1], names.items[i]) != 0)
            names.items[kept++] = names.items[i];
    names.count = kept;
    return set_value(arena, names);
}

static void index_kind(struct arena *arena, struct exceptions *exceptions, enum holder_kind kind)
{
    struct holder *holders = NULL;
    size_t count = 0;
    struct list waived = {0};

    for (size_t i = 0; i < exceptions->count; i++) {
        const struct exception *const exception = &exceptions->items[i];
        const struct list *const names = &exception->holders[kind];
        for (size_t j = 0; j < names->count; j++)
            *ARENA_PUSH(arena, holders, count) = (struct holder){names->items[j], exception};
        for (size_t j = 0; names->count > 0 && j < exception->waived.count; j++)
            list_add(arena, &waived, exception->waived.items[j]);
    }
    if (count > 0)
        qsort(holders, count, sizeof(*holders), compare_holders);
    exceptions->index[kind].holders = holders;
    exceptions->index[kind].holder_count = count;
    exceptions->index[kind].waived = set_without_repeats(arena, waived);
}

void exceptions_index(struct arena *arena, struct exceptions *exceptions)
{
    for (enum holder_kind kind = 0; kind < HOLDER_KIND_COUNT; kind++)
        index_kind(arena, exceptions, kind);
}

static void add_held(struct arena *arena, const struct exceptions *exceptions,
                     enum holder_kind kind, const char *name, struct held_exceptions *held)
{
    const struct holder *const holders = exceptions->index[kind].holders;
    const size_t count = exceptions->index[kind].holder_count;
    size_t first = 0;

    for (size_t end = count; first < end;) {
        const size_t middle = first + (end - first) / 2;
        if (strcmp(holders[middle].name, name) < 0)
            first = middle + 1;
        else
            end = middle;
    }
    for (size_t i = first; i < count && strcmp(holders[i].name, name) == 0; i++)
        *ARENA_PUSH(arena, held->items, held->count) = holders[i].exception;
}

static int compare_positions(const void *left, const void *right)
{
    const struct exception *const a = *(const struct exception *const *)left;
    const struct exception *const b = *(const struct exception *const *)right;

    return (a > b) - (a < b);
}

struct held_exceptions exceptions_held(struct arena *arena, const struct exceptions *exceptions,
                                       const char *user, const struct list *groups,
                                       const struct list *accounts)
{
    struct held_exceptions held = {0};
    size_t kept = 0;

    if (user)
        add_held(arena, exceptions, HOLDER_USER, user, &held);
    for (size_t i = 0; i < groups->count; i++)
        add_held(arena, exceptions, HOLDER_GROUP, groups->items[i], &held);
    for (size_t i = 0; i < accounts->count; i++)
        add_held(arena, exceptions, HOLDER_ACCOUNT, text_lower(arena, accounts->items[i]), &held);
    if (held.count > 1)
        qsort(held.items, held.count, sizeof(const struct exception *), compare_positions);
    for (size_t i = 0; i < held.count; i++)
        if (kept == 0 || held.items[kept - 1] != held.items[i])
            held.items[kept++] = held.items[i];
    held.count = kept;
    return held;
}

/* Whether its dates and its condition hold. One that cannot be worked out waives nothing. */
static enum certainty applies(const struct exception *exception, struct candidate *candidate)
{
    const enum certainty season =
        in_season(exception->from, exception->until, candidate->evaluation->context);
    struct rule_run run = run_start(candidate);

    if (season == SURELY_NOT)
        return SURELY_NOT;

    const bool holds = condition_holds(exception->when, &run);
    if (run.unsure)
        return PERHAPS;
    if (!holds)
        return SURELY_NOT;
    return season;
}

static bool some_holder_is_let_off(const struct exceptions *exceptions, enum holder_kind kind,
                                   const char *name)
{
    return value_contains(&exceptions->index[kind].waived, name, false);
}

struct waiver exceptions_waiver(const struct exceptions *exceptions, struct candidate *candidate,
                                const char *name)
{
    const struct context *const context = candidate->evaluation->context;
    const bool by_user = some_holder_is_let_off(exceptions, HOLDER_USER, name);
    const bool by_group = some_holder_is_let_off(exceptions, HOLDER_GROUP, name);
    const bool by_account = some_holder_is_let_off(exceptions, HOLDER_ACCOUNT, name);
    struct value account = {0};

    if (!by_user && !by_group && !by_account)
        return (struct waiver){0};

    struct rule_run run = run_start(candidate);
    if (by_user)
        run_need(&run, FACT_USER);
    if (by_group)
        run_need(&run, FACT_GROUPS);
    if (by_account)
        account = field_get(&run, field_find("account"));

    const struct list accounts = value_items(&account);
    const struct held_exceptions held =
        exceptions_held(run.arena, exceptions, context->user, &context->groups, &accounts);
    for (size_t i = 0; i < held.count; i++) {
        if (!list_has(&held.items[i]->waived, name))
            continue;

        const enum certainty certainty = applies(held.items[i], candidate);
        if (certainty == SURELY)
            return (struct waiver){held.items[i], false};
        run.unsure |= certainty == PERHAPS;
    }
    return (struct waiver){NULL, run.unsure};
}

void exception_log_use(const struct exception *exception, const struct candidate *candidate,
                       const char *waived)
{
    const struct log_entry entry = {.rule = waived,
                                    .exception = exception->name,
                                    .partition = candidate->name,
                                    .message = exception->reason};

    job_log_add(candidate->evaluation->arena, &candidate->evaluation->log, &entry);
}

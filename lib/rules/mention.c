/* What the compiler does with the names that a policy compares a field with, or writes to it. */
#include "rules/mention.h"

#include <stdlib.h>
#include <string.h>

#include "rules/compile.h"
#include "site/constraint.h"

enum {
    MAX_GUESSES = 100, /* each goes through all partitions */
    MAX_MENTIONS = 100000
};

const char *const mention_nouns[MENTION_KIND_COUNT] = {"QOS",     "account", "reservation",
                                                       "feature", "licence", "partition"};

/* The option whose value names things of each kind. */
static const enum job_option naming_options[MENTION_KIND_COUNT] = {
    OPT_QOS, OPT_ACCOUNT, OPT_RESERVATION, OPT_CONSTRAINT, OPT_LICENSES, OPT_PARTITION};

static struct list items_of(struct arena *arena, const struct value *names)
{
    if (names->type == TYPE_LIST)
        return names->list;
    return list_split(arena, value_format(arena, names), ",");
}

static void check_partitions(struct compiler *compiler, const struct value *names,
                             struct place place)
{
    const struct site *const site = compiler->vocabulary->site;
    struct reporter *const reporter = compiler->reporter;
    const struct list items = items_of(reporter->arena, names);

    if (site->partition_count == 0)
        return;
    for (size_t i = 0; i < items.count; i++) {
        struct guess guess = {.word = items.items[i]};
        report_steps(reporter, place, 1 + strlen(guess.word));
        if (reporter->warning_count >= MAX_GUESSES ||
            site_partition(site, guess.word) != &site->defaults)
            continue;
        for (size_t j = 0; j < site->partition_count; j++)
            guess_offer(&guess, site->partitions[j].name);

        /* Under `hardware: slurm` a policy lists only what it has something to say about. A short
         * name is near too many others, as cpu is to gpu. */
        const bool looks_misspelt = guess.best && strlen(guess.word) > strlen("gpu");
        if (site->hardware_source == HARDWARE_FROM_POLICY || looks_misspelt)
            report_warning(reporter, place, "No partition is called \"%s\".%s", guess.word,
                           guess_hint(reporter->arena, &guess));
    }
}

/* The names in one item, as Slurm keeps them. */
static struct list names_in(struct arena *arena, enum mention_kind kind, const char *item)
{
    struct list names = {0};

    if (kind == MENTION_FEATURE)
        return constraint_features(arena, item);
    if (kind == MENTION_LICENSE)
        item = text_copy(arena, item, strcspn(item, ":=*"));
    else if (kind == MENTION_QOS || kind == MENTION_ACCOUNT)
        item = text_lower(arena, item);
    if (*item)
        list_add(arena, &names, item);
    return names;
}

static void add_mentions(struct compiler *compiler, enum mention_kind kind,
                         const struct value *value, struct place place)
{
    struct arena *const arena = compiler->reporter->arena;
    const struct list items = items_of(arena, value);

    for (size_t i = 0; i < items.count && compiler->mention_count < MAX_MENTIONS; i++) {
        const struct list names = names_in(arena, kind, items.items[i]);
        for (size_t j = 0; j < names.count; j++) {
            const struct mention mention = {kind, names.items[j], place, compiler->mention_count};
            *ARENA_PUSH(arena, compiler->mentions, compiler->mention_count) = mention;
        }
    }
}

void compile_note_names(struct compiler *compiler, option_set subject,
                        const struct expression *names, struct place place)
{
    if (!compiler->loading || names->operation != OP_CONSTANT)
        return;
    /* What counts licences reads more options than theirs. */
    if (subject & OPTION(OPT_LICENSES))
        subject = OPTION(OPT_LICENSES);
    if (subject == OPTION(OPT_PARTITION))
        check_partitions(compiler, &names->constant, place);
    for (enum mention_kind kind = 0; kind < MENTION_KIND_COUNT; kind++)
        if (subject == OPTION(naming_options[kind]))
            add_mentions(compiler, kind, &names->constant, place);
}

static int compare_names(const struct mention *a, const struct mention *b)
{
    if (a->kind != b->kind)
        return (int)a->kind - (int)b->kind;
    return strcmp(a->name, b->name);
}

static int compare_mentions(const void *left, const void *right)
{
    const struct mention *const a = left;
    const struct mention *const b = right;
    const int by_name = compare_names(a, b);

    if (by_name != 0)
        return by_name;
    return (a->order > b->order) - (a->order < b->order);
}

size_t mentions_tidy(struct mention *mentions, size_t count)
{
    size_t kept = 0;

    if (count == 0)
        return 0;
    qsort(mentions, count, sizeof(*mentions), compare_mentions);
    for (size_t i = 0; i < count; i++)
        if (kept == 0 || compare_names(&mentions[kept - 1], &mentions[i]) != 0)
            mentions[kept++] = mentions[i];
    return kept;
}

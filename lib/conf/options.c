/* options: the flags that a site adds to sbatch, salloc and srun. */
#include "conf/loader.h"

#include <string.h>

enum {
    MAX_OPTIONS = 64
};

static void read_option_type(struct loader *loader, const struct node *node, void *target)
{
    static const char *const words[] = {"flag", "number", "size", "duration",
                                        "date", "text",   "list"};

    *(enum type *)target =
        (enum type)(TYPE_BOOL + node_choice(loader, node, words, COUNT_OF(words)));
}

const struct section option_section = {
    "option",
    "an option",
    (const struct key[]){
        {"type", read_option_type, offsetof(struct site_option, type)},
        {"help", read_text, offsetof(struct site_option, help)},
        {"choices", read_names, offsetof(struct site_option, choices)},
        {0},
    },
};

static void check_option_name(struct loader *loader, const struct node *key)
{
    check_name(loader, key);
    /* SPANK passes options in variables, where these would all become _. */
    if (strpbrk(key->text, "_."))
        LOAD_FAIL(loader, key, "Join the words of an option's name with hyphens.");
    if (sbatch_option_find(key->text))
        LOAD_FAIL(loader, key, "Slurm has an option --%s of its own.", key->text);
}

void read_options(struct loader *loader, const struct node *node, void *target)
{
    struct policy *const policy = target;

    expect_map(loader, node, "options");
    if (node->count > MAX_OPTIONS)
        LOAD_FAIL(loader, node, "A policy has at most %d options.", MAX_OPTIONS);

    struct site_option *const options = ARENA_NEW(loader->arena, struct site_option, node->count);
    struct sbatch_option *const syntax =
        ARENA_NEW(loader->arena, struct sbatch_option, node->count);
    for (size_t i = 0; i < node->count; i++) {
        const struct node *const key = node->items[i]->key;
        check_option_name(loader, key);
        options[i] = (struct site_option){.name = key->text, .type = TYPE_TEXT, .help = ""};
        read_keys(loader, node->items[i], &option_section, &options[i]);
        syntax[i] = (struct sbatch_option){
            .name = key->text, .argument = options[i].type == TYPE_BOOL ? NO_ARGUMENT : ARGUMENT};
    }
    policy->options = loader->rulebook->vocabulary.options = options;
    policy->option_count = loader->rulebook->vocabulary.option_count = node->count;
    policy->option_syntax = syntax;
}

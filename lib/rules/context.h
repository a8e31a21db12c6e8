/* What the front ends know of a site's rules: the options that they add, and their summaries. */
#ifndef SPOLICY_RULES_CONTEXT_H
#define SPOLICY_RULES_CONTEXT_H

#include "rules/value.h"
#include "site/context.h"
#include "site/finding.h"

/* A flag that the site adds to sbatch, salloc and srun. */
struct site_option {
    const char *name;
    enum type type; /* a TYPE_BOOL option takes no argument */
    const char *help;
    struct list choices; /* if there are any, a text must be one of them */
};

/* Reads a value of one of the site's options. Returns NULL, or a sentence for the user. */
const char *site_option_parse(struct arena *arena, const struct site_option *option,
                              const char *text, struct value *value);

/* One entry of a site's rules, for a page or a report. */
struct rule_summary {
    const char *name;
    const char *description; /* may be NULL */
    const char *condition;   /* as written; may be NULL */
    const char *refusal;     /* as written; may be NULL */
    const char *warning;     /* as written; may be NULL */
    enum mode mode;
    bool at_client;
    int64_t from;  /* dates; 0 for always */
    int64_t until; /* the last second; UNLIMITED for always */
};

#endif

/* Where the policy, had it been enforced, would have differed from the script that the witness
 * watched. "The script" stands for all the plugins between the two. */
#ifndef SPOLICY_TOOL_REPORT_DIFFERENCES_H
#define SPOLICY_TOOL_REPORT_DIFFERENCES_H

#include "index.h"
#include "journal/entry.h"

enum {
    MAX_TESTS_OF_A_KIND = 3
};

struct sample_test {
    option_set traits; /* the options that its request states */
    char *text;        /* an entry of `tests:`, from malloc() */
};

struct difference_kind {
    const char *name; /* a sentence */
    struct reach reach;
    /* The plainest requests that show it. None only adds options to another, so they tend to show
     * different causes. */
    struct sample_test tests[MAX_TESTS_OF_A_KIND];
    size_t test_count;
};

/* All zeros is none. A job that differs in several ways counts in each kind. */
struct differences {
    int64_t agreed;
    int64_t differed;
    int64_t first_date;
    int64_t last_date;
    int64_t last_difference; /* a date, if there was one */
    struct index kinds;      /* struct difference_kind */
};

/* Counts a submission that has both `if_enforced` and a witness. */
void differences_add(struct arena *arena, struct differences *differences, struct arena *scratch,
                     const struct journal_entry *entry);

/* Puts the commonest kind first. */
void differences_sort(const struct differences *differences);

#endif

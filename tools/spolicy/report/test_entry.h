/* From a line of the journal back to what a person would type. */
#ifndef SPOLICY_TOOL_REPORT_TEST_ENTRY_H
#define SPOLICY_TOOL_REPORT_TEST_ENTRY_H

#include "journal/entry.h"

/* The sbatch options that ask for the job, quoted as on a #SBATCH line. They are not yet safe to
 * show. Sets *unsaid to the job's options that sbatch has no way to give. */
const char *request_options(struct arena *arena, const struct job *job, option_set *unsaid);

/* An entry of `tests:` that passes once the policy does with this witnessed submission what the
 * script did. `differing` are the options that it is to look at, if the script accepted the job.
 * Each line is indented, printable, and ends in a newline. */
const char *test_entry(struct arena *arena, const struct journal_entry *entry,
                       option_set differing);

#endif

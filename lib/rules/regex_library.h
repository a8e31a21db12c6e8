/* PCRE2, opened when a policy first has a pattern. Most have none, and linking it would cost every
 * sbatch and srun a seventh of what the client plugins do. */
#ifndef SPOLICY_RULES_REGEX_LIBRARY_H
#define SPOLICY_RULES_REGEX_LIBRARY_H

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>
#include <stdbool.h>

#define REGEX_LIBRARY "libpcre2-8.so.0"

/* clang-format off */
#define REGEX_CALLS(CALL) \
    CALL(compile) CALL(compile_context_create) CALL(general_context_create) \
    CALL(get_error_message) CALL(get_ovector_pointer) CALL(match) CALL(match_context_create) \
    CALL(match_data_create) CALL(pattern_info) CALL(set_callout) CALL(set_heap_limit)
/* clang-format on */

#define REGEX_MEMBER(name) __typeof__(pcre2_##name) *(name);
extern struct regex_library {
    REGEX_CALLS(REGEX_MEMBER)
} regex;

/* Fills in `regex`, for good. Returns false, with errno set, if it cannot. Any thread may call it.
 */
bool regex_library_open(void);

#endif

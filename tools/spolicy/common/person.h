/* A user as this machine knows them, and their exceptions. */
#ifndef SPOLICY_TOOL_PERSON_H
#define SPOLICY_TOOL_PERSON_H

#include "command.h"

/* The names of the user's Unix groups, with the primary one first. None for an unknown user. */
struct list person_groups(struct arena *arena, const char *user);

/* Prints the exceptions that the user has by name, by a group, or by one of these accounts. */
void person_print_exceptions(struct arena *arena, const struct policy *policy, const char *user,
                             const struct list *accounts);

/* The same, as an array. */
json_object *person_exceptions_json(struct arena *arena, const struct policy *policy,
                                    const char *user, const struct list *accounts);

#endif

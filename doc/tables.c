/* Prints the library's own tables, so that the manual and the schema cannot drift from them:
 * "fields" and "functions" as Markdown, and "keys" as a section and a key on each line. */
#include <stdio.h>
#include <string.h>

#include "conf/loader.h"
#include "site/check.h"

static void print_fields(void)
{
    static const char *const types[TYPE_COUNT] = {"",         "truth", "number", "size",
                                                  "duration", "date",  "text",   "list"};

    puts("| Field | Type | Rules can | Meaning |\n|---|---|---|---|");
    for (const struct field *field = fields; field < fields + field_count; field++)
        printf("| `%s` | %s | %s | %s |\n", field->name, types[field->type],
               field->is_list ? "set, add"
               : field->set   ? "set"
                              : "read",
               field->meaning);
}

static void print_functions(void)
{
    puts("| Function | Gives |\n|---|---|");
    for (size_t i = 0; i < function_count; i++)
        printf("| `%s` | %s |\n", functions[i].synopsis, functions[i].meaning);
}

static void print_keys(void)
{
    const struct section *const sections[] = {
        &policy_section, &node_type_section, &partition_section, &modules_section,
        &limits_section, &totals_section,    &check_section,     &option_section,
        &file_section,   &exempt_section,    &rule_section,      &actions_section,
        &select_section, &bounds_section,    &exception_section, &test_section};

    for (size_t i = 0; i < COUNT_OF(sections); i++)
        for (const struct key *key = sections[i]->keys; key->name; key++)
            printf("%s %s\n", sections[i]->name, key->name);
    for (const struct key *key = actions_section.keys; key->name; key++)
        printf("%s %s\n", rule_section.name, key->name);
    for (size_t i = 0; i < CHECK_COUNT; i++)
        printf("checks %s\n", checks[i]->name);
    for (size_t i = 0; i < field_count; i++)
        if (fields[i].set)
            printf("edits %s\n", fields[i].name);
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*print)(void);
    } tables[] = {{"fields", print_fields}, {"functions", print_functions}, {"keys", print_keys}};

    for (size_t i = 0; argc == 2 && i < COUNT_OF(tables); i++)
        if (strcmp(argv[1], tables[i].name) == 0) {
            tables[i].print();
            return 0;
        }
    fputs("Usage: tables fields|functions|keys\n", stderr);
    return 2;
}

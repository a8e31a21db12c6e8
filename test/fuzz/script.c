/* libFuzzer entry: reads the input as a job script, a catalogue and a version range. */
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "script/module_policy.h"

struct input {
    struct arena arena;
    const char *bytes;
    size_t size;
};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void judge(void *data)
{
    struct input *const input = data;
    struct arena *const arena = &input->arena;
    const char *const text = text_copy(arena, input->bytes, input->size);
    struct module_versions versions = {.name = "a", .text = "the first line"};
    struct module_policy policy = {true, .versions = &versions, .version_count = 1};
    const char *problem;
    size_t line;

    version_range_parse(arena, text_copy(arena, text, strcspn(text, "\n")), &versions.range);
    version_range_allows(&versions.range, text, input->size % 2 == 0);
    policy.catalog = catalog_parse(arena, text, &line, &problem);
    if (input->size % 3 == 0)
        policy = (struct module_policy){.require_version = true};

    const struct module_loads loads = modules_scan(arena, text);
    line = 1;
    for (size_t i = 0; i < loads.count; i++) {
        const struct module_load *const load = &loads.items[i];
        if (load->line < line || !*load->word || strpbrk(load->word, "$`*? \n"))
            abort();
        line = load->line;
        module_problem(arena, &policy, load);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct input input = {.bytes = (const char *)data, .size = size};

    arena_try(&input.arena, judge, &input);
    arena_free(&input.arena);
    return 0;
}

#include "test/fuzz/input.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

const char *take_line(struct arena *arena, const char **text)
{
    const size_t length = strcspn(*text, "\n");
    const char *const line = text_copy(arena, *text, length);

    *text += length + ((*text)[length] == '\n');
    return line;
}

const struct policy *take_example(struct arena *arena, const char **text)
{
    const char *line = take_line(arena, text);
    int64_t index;

    digits_read(&line, &index);
    return example((size_t)index);
}

static void copy_and_fuzz(struct arena *arena, const void *data)
{
    const struct source *const input = data;

    fuzz(arena, text_copy(arena, input->text, input->length));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    REQUIRE(harness_run(copy_and_fuzz, &(struct source){NULL, (const char *)data, size}));
    return 0;
}

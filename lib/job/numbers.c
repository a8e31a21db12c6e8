#include "job/numbers.h"

#include <string.h>

#include "base/units.h"

bool character_take(const char **text, char wanted)
{
    if (**text != wanted)
        return false;
    ++*text;
    return true;
}

bool integer_read(const char **text, int64_t *number)
{
    const char *at = *text + strspn(*text, " \t\n\v\f\r");
    const bool is_negative = character_take(&at, '-');

    if (!is_negative)
        character_take(&at, '+');
    if (!digits_read(&at, number))
        return false;
    if (is_negative)
        *number = -*number;
    *text = at;
    return true;
}

bool integer_parse(const char *text, int64_t *number)
{
    return integer_read(&text, number) && !*text;
}

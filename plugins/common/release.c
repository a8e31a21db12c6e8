#include "plugins/common/release.h"

#include "base/units.h"

bool release_parse(const char *text, long *release)
{
    int64_t year;
    int64_t month;

    if (!digits_read(&text, &year) || *text++ != '.' || !digits_read(&text, &month))
        return false;
    if ((*text != '\0' && *text != '.') || year > 99 || month > 12)
        return false;
    *release = SLURM_VERSION_NUM(year, month, 0);
    return true;
}

long release_of(const char *text)
{
    long release;

    return text && release_parse(text, &release) ? release : SLURM_VERSION_NUMBER;
}

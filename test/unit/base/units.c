#include "base/units.h"
#include "test/unit/unit.h"

TEST(sizes_are_powers_of_1024_however_they_are_spelt)
{
    static const struct {
        const char *text;
        int64_t mib;
    } sizes[] = {
        {"4027M", 4027}, {"4,027 MB", 4027}, {"471.91GiB", 483235}, {"2t", 2097152}, {"0M", 0}};
    double mib;

    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        assert_null(size_parse(sizes[i].text, &mib));
        assert_int_equal((int64_t)mib, sizes[i].mib);
    }
    for (const char *const *bad =
             (const char *const[]){"4027", "2,8G", "0,125G", "G", "-1G", "1e3M", "4 X", "", NULL};
         *bad; bad++)
        assert_non_null(size_parse(*bad, &mib));
}

TEST(a_duration_needs_a_unit_or_all_of_slurms_parts)
{
    static const struct {
        const char *text;
        int64_t minutes;
    } durations[] = {{"30min", 30},   {"1h30m", 90},  {"1.5 Hours", 90}, {"7-00:00:00", 10080},
                     {"1:00:00", 60}, {"1-12", 2160}, {"0:00:00", 0},    {"unlimited", UNLIMITED}};
    double minutes;

    for (size_t i = 0; i < COUNT_OF(durations); i++) {
        assert_null(duration_parse(durations[i].text, &minutes));
        assert_int_equal((int64_t)minutes, durations[i].minutes);
    }
    for (const char *const *bad = (const char *const[]){"3600", "1:30", "-1", "4 G", "h", "", NULL};
         *bad; bad++)
        assert_non_null(duration_parse(*bad, &minutes));
}

TEST(sbatch_times_start_at_minutes_unless_they_have_days)
{
    static const struct {
        const char *text;
        int64_t minutes;
    } times[] = {{"30", 30}, {"5:01", 6}, {"0-12:00", 720}, {"2:00:00", 120}, {"0", UNLIMITED}};
    int64_t minutes;

    for (size_t i = 0; i < COUNT_OF(times); i++) {
        assert_true(slurm_time_parse(times[i].text, &minutes));
        assert_int_equal(minutes, times[i].minutes);
    }
    assert_false(slurm_time_parse("4h", &minutes));
}

TEST(every_spelling_of_a_date_gives_the_same_day)
{
    int64_t date;
    bool whole_day;

    for (const char *const *text =
             (const char *const[]){"2025-03-31", "2025/3/31", "31.03.2025", "3/31/2025",
                                   "31 March 2025", "Mar 31, 2025", "31-Mar-2025", NULL};
         *text; text++) {
        assert_null(date_parse(*text, &date, &whole_day));
        assert_string_equal(date_format(arena, date), "2025-03-31");
        assert_true(whole_day);
    }
    for (const char *const *bad =
             (const char *const[]){"03/04/2025", "2025-02-30", "25-03-31", "2025-03-31 25:00",
                                   "2025-03-31T10:00Z", NULL};
         *bad; bad++)
        assert_non_null(date_parse(*bad, &date, &whole_day));
}

TEST(a_number_may_be_written_as_a_spreadsheet_writes_it)
{
    double number;

    assert_null(number_parse("1.024E+03", &number));
    assert_string_equal(number_format(arena, number), "1024");
    assert_null(number_parse("-12,800", &number));
    assert_string_equal(number_format(arena, number), "-12800");
    assert_non_null(number_parse("1e10", &number));
}

TEST(arithmetic_stops_at_unlimited)
{
    assert_int_equal(times(UNLIMITED, UNLIMITED), UNLIMITED);
    assert_int_equal(plus(UNLIMITED, 1), UNLIMITED);
}

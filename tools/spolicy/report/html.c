/* The report as one page. It has no script and fetches nothing. */
#include "sections.h"

#include <inttypes.h>

/* The chart, in the units of its viewBox. */
enum {
    CHART_WIDTH = 860,
    CHART_HEIGHT = 260,
    PLOT_LEFT = 64,
    PLOT_TOP = 10,
    PLOT_WIDTH = 780,
    PLOT_HEIGHT = 220,
    FEWEST_SLOTS = 12, /* so that a short period has no huge bars */
    DATE_LABELS = 6,
    DATE_LABEL_WIDTH = 115,
    MOST_GRID_LINES = 5
};

static const char head[] =
    "<!DOCTYPE html>\n"
    "<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
    "<meta http-equiv=\"Content-Security-Policy\" "
    "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
    "<title>What the site policy did</title>\n"
    "<style>\n"
    "body { font: 16px/1.5 system-ui, sans-serif; color: #1c2430; background: #fff;\n"
    "  max-width: 56rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: break-word }\n"
    "h2 { margin: 2rem 0 .5rem; font-size: 1.25rem }\n"
    "h3 { margin: 1.5rem 0 0; font-size: 1rem }\n"
    "p { margin: .4rem 0 }\n"
    ".table { overflow-x: auto }\n"
    "table { border-collapse: collapse }\n"
    "th, td { padding: .3rem 1.2rem .3rem 0; text-align: left; vertical-align: top;\n"
    "  border-bottom: 1px solid #d8dde4; white-space: nowrap }\n"
    "td:last-child:not(.count) { white-space: normal; overflow-wrap: anywhere; min-width: 10rem }\n"
    ".count { text-align: right; font-variant-numeric: tabular-nums }\n"
    "pre { background: #f3f5f8; padding: .6rem; font-size: .8rem; overflow-x: auto }\n"
    "figure { margin: 1.2rem 0 }\n"
    "svg text { font-size: 12px; fill: #505a68 }\n"
    "svg line { stroke: #d8dde4 }\n"
    "figcaption { color: #505a68; font-size: .9rem }\n"
    "figcaption svg { width: .8em; height: .8em; margin: 0 .3em 0 1em }\n"
    "</style>\n</head>\n<body>\n<h1>What the site policy did</h1>\n";

/* The colours stay apart for each kind of colour blindness. */
static const struct {
    const char *done;
    const char *audited;
    const char *colour;
} fates[FATE_COUNT] = {
    [FATE_UNTOUCHED] = {"accepted as it was", "accepted as it was", "#b9c4d2"},
    [FATE_CHANGED] = {"changed", "changed, or would be", "#0072b2"},
    [FATE_REFUSED] = {"refused", "refused, or would be", "#d55e00"},
};

static void put_text(const char *text)
{
    for (; text && *text; text++) {
        if (strchr("<>&\"'", *text))
            printf("&#%d;", *text);
        else
            putchar(*text);
    }
}

static void put_element(const char *tag, const char *attributes, const char *text)
{
    printf("<%s%s>", tag, attributes);
    put_text(text);
    printf("</%s>\n", tag);
}

static bool holds_counts(const struct sheet *table, size_t column)
{
    for (size_t i = table->columns + column; i < table->cells.count; i += table->columns) {
        const char *const cell = table->cells.items[i];
        if (cell && cell[strspn(cell, "0123456789,.%<")])
            return false;
    }
    return true;
}

static void put_table(const struct sheet *table)
{
    bool *const is_count = ARENA_NEW(table->arena, bool, table->columns);

    for (size_t column = 0; column < table->columns; column++)
        is_count[column] = holds_counts(table, column);
    puts("<div class=\"table\"><table>");
    for (size_t row = 0; row < table->cells.count; row += table->columns) {
        puts("<tr>");
        for (size_t column = 0; column < table->columns; column++)
            put_element(row == 0 ? "th" : "td", is_count[column] ? " class=\"count\"" : "",
                        table->cells.items[row + column]);
        puts("</tr>");
    }
    puts("</table></div>");
}

struct chart {
    struct arena *arena;
    const struct timeline *timeline;
    bool has_audits;
    int64_t grid_step; /* in requests */
    int64_t top;
    double slot_width;
};

static const char *fate_name(const struct chart *chart, enum fate fate)
{
    return chart->has_audits ? fates[fate].audited : fates[fate].done;
}

static double height_of(const struct chart *chart, int64_t count)
{
    return (double)count * PLOT_HEIGHT / (double)chart->top;
}

/* The grid goes in steps of 1, 2 or 5 times a power of ten. */
static void choose_scale(struct chart *chart)
{
    static const int64_t factors[] = {1, 2, 5};
    int64_t tallest = 1;

    for (size_t i = 0; i < chart->timeline->count; i++) {
        int64_t total = 0;
        for (enum fate fate = 0; fate < FATE_COUNT; fate++)
            total += chart->timeline->steps[i][fate];
        tallest = larger(tallest, total);
    }
    for (int64_t power = 1; chart->grid_step == 0; power *= 10)
        for (size_t i = 0; i < COUNT_OF(factors) && chart->grid_step == 0; i++)
            if (factors[i] * power * MOST_GRID_LINES >= tallest)
                chart->grid_step = factors[i] * power;
    chart->top = divide_up(tallest, chart->grid_step) * chart->grid_step;
}

static void put_grid(const struct chart *chart)
{
    for (int64_t count = 0; count <= chart->top; count += chart->grid_step) {
        const double y = PLOT_TOP + PLOT_HEIGHT - height_of(chart, count);
        printf("<line x1=\"%d\" x2=\"%d\" y1=\"%.1f\" y2=\"%.1f\"/>"
               "<text x=\"%d\" y=\"%.1f\" text-anchor=\"end\">%s</text>\n",
               PLOT_LEFT, PLOT_LEFT + PLOT_WIDTH, y, y, PLOT_LEFT - 6, y + 4,
               count_format(chart->arena, count));
    }
}

/* Refusals lie at the bottom, where they can be compared. */
static void put_bar(const struct chart *chart, size_t step)
{
    const struct timeline *const timeline = chart->timeline;
    const char *const date =
        date_format(chart->arena, timeline->start + (int64_t)step * timeline->width);
    const double x = PLOT_LEFT + (double)step * chart->slot_width;
    /* Four steps make an hour or a day, at the commonest widths. */
    const size_t labelled_every =
        4 * (size_t)divide_up((int64_t)timeline->count, INT64_C(4) * DATE_LABELS);
    double y = PLOT_TOP + PLOT_HEIGHT;

    for (enum fate fate = FATE_COUNT; fate-- > 0;) {
        const int64_t count = timeline->steps[step][fate];
        y -= height_of(chart, count);
        if (count > 0)
            printf("<rect x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%.1f\" fill=\"%s\">"
                   "<title>%s: %s %s</title></rect>\n",
                   x, y, chart->slot_width * 0.85, height_of(chart, count), fates[fate].colour,
                   date, count_format(chart->arena, count), fate_name(chart, fate));
    }

    const bool label_has_room = x + DATE_LABEL_WIDTH <= CHART_WIDTH;
    if (step % labelled_every == 0 && label_has_room)
        printf("<text x=\"%.1f\" y=\"%d\">%s</text>\n", x, PLOT_TOP + PLOT_HEIGHT + 18, date);
}

static const char *step_name(struct arena *arena, int64_t seconds)
{
    static const struct {
        int64_t seconds;
        const char *name;
    } units[] = {{SECONDS_PER_DAY, "day"}, {3600, "hour"}, {60, "minute"}};
    size_t i = 0;

    while (i + 1 < COUNT_OF(units) && seconds < units[i].seconds)
        i++;
    if (seconds == units[i].seconds)
        return units[i].name;
    return text_format(arena, "%" PRId64 " %ss", seconds / units[i].seconds, units[i].name);
}

static void put_chart(const struct summary *summary)
{
    const struct timeline *const timeline = &summary->timeline;
    struct chart chart = {.arena = summary->arena,
                          .timeline = timeline,
                          .has_audits = summary->audited > 0,
                          .slot_width = (double)PLOT_WIDTH /
                                        (double)larger((int64_t)timeline->count, FEWEST_SLOTS)};

    choose_scale(&chart);
    printf("<figure>\n<svg viewBox=\"0 0 %d %d\" role=\"img\" "
           "aria-label=\"Decisions over time\">\n",
           CHART_WIDTH, CHART_HEIGHT);
    put_grid(&chart);
    for (size_t step = 0; step < timeline->count; step++)
        put_bar(&chart, step);
    printf("</svg>\n<figcaption>Requests in each %s:", step_name(chart.arena, timeline->width));
    for (enum fate fate = 0; fate < FATE_COUNT; fate++)
        printf("<svg viewBox=\"0 0 1 1\"><rect width=\"1\" height=\"1\" fill=\"%s\"/></svg>%s",
               fates[fate].colour, fate_name(&chart, fate));
    puts("</figcaption>\n</figure>");
}

void print_report_html(const struct summary *summary)
{
    const struct report_sections sections = report_sections(summary);

    fputs(head, stdout);
    for (size_t i = 0; i < sections.count; i++) {
        const struct report_section *const section = &sections.items[i];
        put_element(section->is_minor ? "h3" : "h2", "", section->title);
        for (size_t j = 0; j < section->sentences.count; j++)
            put_element("p", "", section->sentences.items[j]);
        if (i == 0 && summary->timeline.count > 0)
            put_chart(summary);
        if (!sheet_is_empty(&section->table))
            put_table(&section->table);
        if (section->code)
            put_element("pre", "", section->code);
    }
    puts("</body>\n</html>");
}

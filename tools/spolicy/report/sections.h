/* A report as a person reads it, whether on a terminal or as a page. */
#ifndef SPOLICY_TOOL_REPORT_SECTIONS_H
#define SPOLICY_TOOL_REPORT_SECTIONS_H

#include "summary.h"
#include "tools/spolicy/common/sheet.h"

/* Its parts stand in this order, and any may be empty. All of its text is printable. */
struct report_section {
    const char *title;
    bool is_minor; /* it belongs to the section before it */
    struct list sentences;
    struct sheet table;
    const char *code; /* whole lines, to be copied */
};

struct report_sections {
    struct report_section *items;
    size_t count;
};

/* The first holds the totals. */
struct report_sections report_sections(const struct summary *summary);

/* The three forms of a report, on standard output. */
void print_report_text(const struct summary *summary);
void print_report_html(const struct summary *summary);
void print_report_json(const struct summary *summary);

#endif

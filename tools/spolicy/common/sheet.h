/* A table of texts, printed for a terminal or as Markdown. */
#ifndef SPOLICY_TOOL_SHEET_H
#define SPOLICY_TOOL_SHEET_H

#include "command.h"

/* The first row holds the headings. A NULL cell is empty, and a column of them is left out. */
struct sheet {
    struct arena *arena;
    size_t columns;
    struct list cells;
};

/* Adds a row, given as its cells. */
#define SHEET_ROW(sheet, ...)                                                                      \
    sheet_add(sheet, (const char *[]){__VA_ARGS__}, COUNT_OF(((const char *[]){__VA_ARGS__})))
void sheet_add(struct sheet *sheet, const char *const *cells, size_t count);

bool sheet_is_empty(const struct sheet *sheet);

void sheet_print(const struct sheet *sheet);
/* Prints the first row under the headings, one "heading  value" a line. */
void sheet_print_record(const struct sheet *sheet);
void sheet_print_markdown(const struct sheet *sheet);

/* One line of text that Markdown shows as it is. */
const char *markdown_text(struct arena *arena, const char *text);

/* 5,632; NULL for UNLIMITED. */
const char *count_format(struct arena *arena, int64_t count);

#endif

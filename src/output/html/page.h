/* The HTML report: one page that needs no other file, with gnuplot's charts and Graphviz's diagram inline. */
#pragma once

#include "result/messages.h"
#include "result/summary.h"

typedef enum { TOOL_GNUPLOT, TOOL_DOT, TOOL_COUNT } Tool;

typedef struct {
    GString *text;
    const Result *result;
    const Summary *summary;
    Messages *messages;
    int scenario;                /* the one that the diagram, the histograms and the narrowing show */
    bool has_warned[TOOL_COUNT]; /* that it is missing or has failed */
    bool has_markers;            /* gnuplot's point shapes, which all charts share */
} Page;

/* Appends markup. The arguments are escaped, so they stay text. */
void page_add(Page *page, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Ends a sentence, naming the page's scenario if there are others. */
void page_end_with_scenario(Page *page);

static inline double page_figure(const Page *page, Field field, int column) {
    return *summary_figure(page->summary, field, page->scenario, column);
}

/* At most `most` characters, with an ellipsis for the rest. Free with g_free. */
char *abridged(const char *text, long most);

/* With true arrows and plus-minus signs for the terminal's; of NULL, no text. Free with g_free. */
char *typeset(const char *text);

/* Shows a grid whose first line has the headings. */
void page_add_table(Page *page, const GPtrArray *grid);

/* Runs a tool on `script`, and returns its pictures as <svg> elements; or says on the page why there are
 * none, and returns NULL. Free with g_free. */
char *page_draw(Page *page, Tool tool, const char *script);

void add_estimates(Page *page);
void add_routing(Page *page);
void add_flow(Page *page);
void add_samples(Page *page);
void add_warmup(Page *page);

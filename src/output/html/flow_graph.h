/* A model as a graph of stretches: blocks in a row that transactions enter at the top and leave at the end.
 * Each connected part of it has a sheet, or several if it is too large to read on one. */
#pragma once

#include "result/summary.h"

typedef struct {
    int first, last; /* indexes of the outline's blocks */
    double entries;  /* of the first block, in a mean replication */
    int sheet;       /* the lowest stretch on it */
    bool is_entry;   /* a measured branch or an arrow from another sheet leads here */
} Stretch;

typedef struct {
    int from, to; /* stretches */
    int column;   /* of its routing frequency, or NO_COLUMN */
    double flow;  /* transactions in a mean replication */
} Arrow;

typedef struct {
    GArray *stretches;
    GArray *arrows; /* the busiest first */
} FlowGraph;

FlowGraph flow_graph_new(const Result *result, int scenario);
void flow_graph_clear(FlowGraph *graph);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FlowGraph, flow_graph_clear)

static inline Stretch *flow_stretch(const FlowGraph *graph, int index) {
    return &g_array_index(graph->stretches, Stretch, index);
}

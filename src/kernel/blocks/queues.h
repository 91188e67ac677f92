/* Blocks that only measure: QUEUE, DEPART and TABULATE. */
#pragma once

#include "kernel/expressions/evaluate.h"
#include "kernel/level.h"

INLINE void tabulate(Table *table, double sample, double weight) {
    double position = (sample - table->first_limit) / table->width, last = table->class_count - 1;
    position = position > 0 ? position : 0;
    position = position < last ? position : last;
    int below = (int)position;
    table->classes[below + (below < position)] += weight;
    table->all.count += weight;
    table->all.sum += weight * sample;
    table->squares += weight * sample * sample;
}

INLINE int run_tabulate(Simulation *sim, Transaction *x, const Block *block) {
    admit(sim, x, block);
    Table *table = entity_of(sim, KIND_TABLE, block->operands[A]);
    int64_t weight = units_of(sim, block->operands[B]);
    if (unlikely(!table->argument.expr))
        stop(sim, "table %s has no argument to tabulate", label_of(sim, &table->entity).text);
    tabulate(table, specified(sim, evaluate_definition(sim, &table->argument)).number, (double)weight);
    changed(sim, &table->entity);
    return block->next;
}

INLINE int run_queue(Simulation *sim, Transaction *x, const Block *block) {
    admit(sim, x, block);
    Queue *queue = entity_of(sim, KIND_QUEUE, block->operands[A]);
    double now = sim->clock;
    level_raise(&queue->length, now, units_of(sim, block->operands[B]));
    if (likely(queue->stamp_cell >= 0))
        write_cell(sim, x, queue->stamp_cell, (Value){now, CELL_STAMP});
    else
        *far_stamp(sim, x, queue, now) = now;
    changed(sim, &queue->entity);
    return block->next;
}

/* A transaction that never joined the queue is stamped as it departs. */
INLINE double time_of_joining(Simulation *sim, Transaction *x, const Queue *queue) {
    if (unlikely(queue->stamp_cell < 0)) return *far_stamp(sim, x, queue, sim->clock);
    const Cell *stamp = read_cell(x, queue->stamp_cell);
    if (likely(stamp)) return stamp->number;
    write_cell(sim, x, queue->stamp_cell, (Value){sim->clock, CELL_STAMP});
    return sim->clock;
}

INLINE int run_depart(Simulation *sim, Transaction *x, const Block *block) {
    admit(sim, x, block);
    Queue *queue = entity_of(sim, KIND_QUEUE, block->operands[A]);
    int64_t units = units_of(sim, block->operands[B]);
    if (unlikely(units > queue->length.content))
        stop(sim, "DEPART takes %lld from queue %s, which holds only %lld", (long long)units,
             label_of(sim, &queue->entity).text, (long long)queue->length.content);
    level_lower(&queue->length, sim->clock, units);
    double stay = sim->clock - time_of_joining(sim, x, queue);
    queue->zeros += units * !(stay > 0);
    for (Table *table = USES(QTABLES) ? queue->tables : NULL; table; table = table->next_of_queue) {
        tabulate(table, stay, (double)units);
        changed(sim, &table->entity);
    }
    changed(sim, &queue->entity);
    return block->next;
}

/* What the kernel tells the outside in words: error stops and journal lines. */
#include <stdarg.h>
#include <stdio.h>

#include "kernel/scheduler.h"

void stop(Simulation *sim, const char *format, ...) {
    Stop *stop = &sim->stop;
    *stop = (Stop){.place = sim->command_place, .clock = sim->clock};
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(stop->reason, sizeof stop->reason, format, arguments);
    va_end(arguments);
    if (sim->aside) sim->moving = sim->aside;
    if (sim->moving) {
        int block = block_at(sim, sim->moving->destination)->number;
        stop->block = block > sim->model->block_count ? sim->model->block_count : block;
        stop->transaction = sim->moving->number;
        stop->place = sim->model->outline.blocks[stop->block - 1].place;
    }
    if (sim->statement_place.line) stop->place = sim->statement_place;
    longjmp(sim->escape, ESCAPE_STOP);
}

void journal(Simulation *sim, const char *format, ...) {
    if (!sim->observer.journal) return;
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    char *line = heap_resize(sim, &sim->replication.heap, NULL, (size_t)length + 1);
    va_start(arguments, format);
    (void)vsnprintf(line, (size_t)length + 1, format, arguments);
    va_end(arguments);
    sim->observer.journal(sim->observer.context, line);
    heap_free(sim, &sim->replication.heap, line);
}

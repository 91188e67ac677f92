/* The random source. Each draw site has a PCG stream of its own, handed out from a batch. GPSS World's
 * generator never fills a batch, so it always takes the slow path and costs the fast one nothing. */
#pragma once

#include "kernel/state.h"
#include "random/lehmer.h"

/* In place of a generator's number: the one that the settings choose for a StreamUse. */
#define IMPLICIT(use) (-1 - (int)(use))

/* With a nonzero `resolution`, GPSS World's generator gives a uniform that is a multiple of its inverse. */
double SHARED(draw_slowly)(Simulation *sim, int site, int generator, Variate variate, uint32_t resolution);

/* A site draws one kind of variate only. */
INLINE double draw_at(Simulation *sim, int site, int generator, Variate variate, uint32_t resolution) {
    Stream *stream = &sim->streams[site];
    if (likely(stream->left && (generator < 0 || stream->generator == generator)))
        return stream->batch[--stream->left];
    return draw_slowly(sim, site, generator, variate, resolution);
}

/* Adds to the site's control variate. The site must have drawn. */
INLINE void note_draw(Simulation *sim, int site, double centred, double weight) {
    if (likely(!sim->settings.controls)) return;
    sim->streams[site].control += centred;
    sim->streams[site].draws += weight;
}

INLINE double draw(Simulation *sim, int site, int generator, Variate variate) {
    double x = draw_at(sim, site, generator, variate, 0);
    note_draw(sim, site, x - (variate == VARIATE_UNIFORM ? 0.5 : variate == VARIATE_EXPONENTIAL ? 1 : 0), 1);
    return x;
}

/* From 0 to bound - 1. */
INLINE int draw_below(Simulation *sim, int site, int generator, int bound) {
    return (int)(draw_at(sim, site, generator, VARIATE_UNIFORM, (uint32_t)bound) * bound);
}

/* GPSS World's generator with this number. */
Lehmer *lehmer_for(Simulation *sim, int generator);

void draws_reseed(Simulation *sim, int generator, uint32_t multiplier);
void draws_reset(Simulation *sim);

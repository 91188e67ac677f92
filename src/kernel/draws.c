#include "kernel/draws.h"

static int resolved(const Simulation *sim, int generator) {
    return generator < 0 ? sim->settings.generators[-1 - generator] : generator;
}

static uint32_t multiplier_of(const Simulation *sim, int generator) {
    uint32_t multiplier = generator <= SEEDED_GENERATORS ? sim->replication.multipliers[generator] : 0;
    return multiplier ? multiplier : (uint32_t)generator;
}

Lehmer *lehmer_for(Simulation *sim, int generator) {
    Replication *replication = &sim->replication;
    generator = resolved(sim, generator);
    Lehmer *lehmer = map_find(&replication->lehmers, (uint64_t)generator);
    if (lehmer) return lehmer;
    lehmer = arena_take(sim, &replication->arena, sizeof *lehmer);
    lehmer_seed(lehmer, multiplier_of(sim, generator));
    map_add(sim, &replication->arena, &replication->lehmers, (uint64_t)generator, lehmer);
    return lehmer;
}

static Stream *put_in_use(Simulation *sim, Stream *stream, int generator) {
    stream->generator = generator;
    stream->control = stream->draws = 0;
    stream->in_use = true;
    stream->next_in_use = sim->streams_in_use;
    return sim->streams_in_use = stream;
}

/* The site's own Stream serves the first generator that it asks for; any others are kept aside. */
static Stream *stream_for(Simulation *sim, int site, int generator) {
    Stream *stream = &sim->streams[site];
    if (!stream->in_use) return put_in_use(sim, stream, generator);
    if (stream->generator == generator) return stream;
    Replication *replication = &sim->replication;
    uint64_t key = (uint64_t)generator << 32 | (uint32_t)site;
    stream = map_find(&replication->other_streams, key);
    if (stream) return stream;
    stream = arena_take(sim, &replication->arena, sizeof *stream);
    map_add(sim, &replication->arena, &replication->other_streams, key, stream);
    return put_in_use(sim, stream, generator);
}

double draw_slowly(Simulation *sim, int site, int generator, Variate variate, uint32_t resolution) {
    generator = resolved(sim, generator);
    if (unlikely(sim->settings.gpss_world_random)) {
        Lehmer *lehmer = lehmer_for(sim, generator);
        /* A hair above k / resolution, so that scaling it back and truncating gives k despite rounding. */
        return resolution ? (lehmer_below(lehmer, resolution) + 1e-6) / resolution
                          : lehmer_variate(lehmer, variate);
    }
    Stream *stream = stream_for(sim, site, generator);
    if (!stream->seeded) {
        const StreamKey key = {sim->settings.seed, sim->replication_number, (uint64_t)generator,
                               multiplier_of(sim, generator), sim->model->sites[site].key};
        stream_seed(&stream->pcg, &key);
        stream->seeded = true;
    }
    if (!stream->left) {
        stream_fill(&stream->pcg, variate, stream->batch);
        stream->left = STREAM_BATCH;
    }
    return stream->batch[--stream->left];
}

void draws_reseed(Simulation *sim, int generator, uint32_t multiplier) {
    sim->replication.multipliers[generator] = multiplier;
    if (sim->settings.gpss_world_random) lehmer_seed(lehmer_for(sim, generator), multiplier);
    for (Stream *stream = sim->streams_in_use; stream; stream = stream->next_in_use) {
        if (stream->generator != generator) continue;
        stream->left = 0;
        stream->seeded = false;
    }
}

void draws_reset(Simulation *sim) {
    for (Stream *stream = sim->streams_in_use; stream; stream = stream->next_in_use) {
        stream->left = 0;
        stream->in_use = stream->seeded = false;
    }
    sim->streams_in_use = NULL;
}

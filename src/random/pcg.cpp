#include "random/pcg.h"

#include <new>
#include <pcg_random.hpp>

static_assert(sizeof(pcg64) <= sizeof(Pcg), "Pcg must hold a pcg64");
static_assert(alignof(pcg64) <= alignof(Pcg), "Pcg must align a pcg64");

static pcg_extras::pcg128_t join(const uint64_t *words) {
    return pcg_extras::pcg128_t(words[0]) << 64U | words[1];
}

void pcg_seed(Pcg *pcg, const uint64_t key[4]) { new (pcg->storage) pcg64(join(key), join(key + 2)); }

static pcg64 &engine_of(Pcg *pcg) { return *reinterpret_cast<pcg64 *>(pcg->storage); }

uint64_t pcg_word(Pcg *pcg) { return engine_of(pcg)(); }

void pcg_fill_units(Pcg *__restrict pcg, double batch[STREAM_BATCH]) {
    pcg64 &engine = engine_of(pcg);
    for (unsigned i = 0; i < STREAM_BATCH; i++) batch[i] = unit(engine());
}

uint32_t pcg_fill_layers(Pcg *__restrict pcg, const double edge[LAYERS + 1], uint64_t words[STREAM_BATCH],
                         double batch[STREAM_BATCH]) {
    pcg64 &engine = engine_of(pcg);
    uint32_t outside = 0;
#pragma GCC unroll 8
    for (unsigned i = 0; i < STREAM_BATCH; i++) {
        const uint64_t word = words[i] = engine();
        const double x = batch[i] = unit(word) * edge[word % LAYERS];
        if (__builtin_expect(x >= edge[word % LAYERS + 1], 0)) outside |= 1U << i;
    }
    return outside;
}

#include "random/pcg.h"

#include <new>
#include <pcg_random.hpp>

static_assert(sizeof(pcg64) <= sizeof(Pcg) && alignof(pcg64) <= alignof(Pcg), "Pcg must hold a pcg64");

static pcg_extras::pcg128_t join(const uint64_t *words) {
    return pcg_extras::pcg128_t(words[0]) << 64U | words[1];
}

void pcg_seed(Pcg *pcg, const uint64_t key[4]) { new (pcg->storage) pcg64(join(key), join(key + 2)); }

void pcg_fill(Pcg *pcg, uint64_t *words, size_t count) {
    pcg64 *stored = reinterpret_cast<pcg64 *>(pcg->storage);
    pcg64 engine = *stored; // a local copy stays in registers
    for (size_t i = 0; i < count; i++) words[i] = engine();
    *stored = engine;
}

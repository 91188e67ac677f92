#include "random/stream.h"

#include <math.h>
#include <pthread.h>
#include <stdbool.h>
#include <string.h>

/* The finaliser of SplitMix64 (Steele, Lea and Flood 2014), a bijection. */
static uint64_t mix(uint64_t word) {
    word = (word ^ word >> 30) * 0xbf58476d1ce4e5b9;
    word = (word ^ word >> 27) * 0x94d049bb133111eb;
    return word ^ word >> 31;
}

uint64_t text_digest(const char *text) {
    uint64_t digest = 0x9e3779b97f4a7c15;
    for (; *text; text++) digest = mix(digest + (unsigned char)*text);
    return digest;
}

/* Related states or stream selectors give correlated PCG streams, so every part of the key reaches both.
 * The Feistel rounds are a bijection: two keys of one site never share their four words. */
void stream_seed(Pcg *pcg, const StreamKey *key) {
    const uint64_t golden = 0x9e3779b97f4a7c15;
    uint64_t a = mix(key->seed + golden), b = mix(key->replication + 2 * golden);
    uint64_t c = mix((key->generator << 32 ^ key->multiplier) + 3 * golden), d = key->site;
    a ^= mix(b + d);
    c ^= mix(b - d);
    b ^= mix(a + c);
    d ^= mix(a - c);
    const uint64_t words[4] = {a ^ mix(b + d), b, c ^ mix(b - d), d};
    pcg_seed(pcg, words);
}

/* Marsaglia and Tsang (2000), with the layer and the abscissa taken from separate bits. */
typedef struct {
    double edge[LAYERS + 1], height[LAYERS + 1];
} Ziggurat;

static Ziggurat exponential_layers, normal_layers;
static pthread_once_t layers_built = PTHREAD_ONCE_INIT;

static double density(bool normal, double x) { return exp(normal ? -x * x / 2 : -x); }

static void build(Ziggurat *layers, bool normal, double tail_start, double tail_area) {
    double layer_area = tail_start * density(normal, tail_start) + tail_area;
    layers->edge[0] = layer_area / density(normal, tail_start);
    layers->edge[1] = tail_start;
    for (int i = 2; i < LAYERS; i++) {
        double below = layers->edge[i - 1];
        double exponent = -log(layer_area / below + density(normal, below));
        layers->edge[i] = normal ? sqrt(2 * exponent) : exponent;
    }
    for (int i = 0; i <= LAYERS; i++) layers->height[i] = density(normal, layers->edge[i]);
}

static void build_layers(void) {
    /* Found by bisection: with these the top layer closes at the peak. */
    const double exponential_tail = 9.256164544265545, normal_tail = 4.038849846109505;
    build(&exponential_layers, false, exponential_tail, exp(-exponential_tail));
    build(&normal_layers, true, normal_tail, sqrt(M_PI / 2) * erfc(normal_tail / M_SQRT2));
}

static double beyond(Pcg *pcg, bool normal, double start) {
    for (;;) {
        double excess = -log(unit(pcg_word(pcg)));
        if (!normal) return start + excess;
        excess /= start;
        if (-2 * log(unit(pcg_word(pcg))) > excess * excess) return start + excess;
    }
}

/* Finishes a draw whose first point fell outside its layer's core. */
static double outside_core(Pcg *pcg, const Ziggurat *layers, bool normal, uint64_t word) {
    for (;; word = pcg_word(pcg)) {
        unsigned layer = word % LAYERS;
        double x = unit(word) * layers->edge[layer];
        if (x < layers->edge[layer + 1]) return x;
        if (layer == 0) return beyond(pcg, normal, layers->edge[1]);
        double low = layers->height[layer], high = layers->height[layer + 1];
        if (low + (high - low) * unit(pcg_word(pcg)) < density(normal, x)) return x;
    }
}

void stream_fill(Pcg *pcg, Variate variate, double batch[STREAM_BATCH]) {
    if (variate == VARIATE_UNIFORM) {
        pcg_fill_units(pcg, batch);
        return;
    }
    pthread_once(&layers_built, build_layers);
    bool normal = variate == VARIATE_NORMAL;
    const Ziggurat *layers = normal ? &normal_layers : &exponential_layers;
    uint64_t words[STREAM_BATCH];
    for (uint32_t outside = pcg_fill_layers(pcg, layers->edge, words, batch); outside;
         outside &= outside - 1) {
        int i = __builtin_ctz(outside);
        batch[i] = outside_core(pcg, layers, normal, words[i]);
    }
    for (int i = 0; normal && i < STREAM_BATCH; i++) batch[i] *= 1 - (int)(words[i] / LAYERS % 2 * 2);
}

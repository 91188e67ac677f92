#include "random/lehmer.h"

#include <math.h>

enum { MODULUS = 2147483647, MULTIPLIER = 397204094, RESOLUTION = 1000000 };

void lehmer_seed(Lehmer *lehmer, uint32_t seed) {
    seed %= MODULUS;
    *lehmer = (Lehmer){.state = seed ? seed : 1};
}

static uint32_t next_byte(Lehmer *lehmer) {
    if (lehmer->byte_count == 0) {
        lehmer->state = (uint32_t)((uint64_t)lehmer->state * MULTIPLIER % MODULUS);
        lehmer->bytes = lehmer->state;
        lehmer->byte_count = 3;
    }
    uint32_t byte = lehmer->bytes & 0xff;
    lehmer->bytes >>= 8;
    lehmer->byte_count--;
    return byte;
}

uint32_t lehmer_below(Lehmer *lehmer, uint32_t bound) {
    if (bound <= 1) return 0;
    int bits = 32 - __builtin_clz(bound - 1);
    for (;;) {
        uint32_t candidate = 0;
        for (int shift = 0; shift < bits; shift += 8) candidate |= next_byte(lehmer) << shift;
        candidate &= UINT32_MAX >> (32 - bits);
        if (candidate < bound) return candidate;
    }
}

static double uniform(Lehmer *lehmer) { return lehmer_below(lehmer, RESOLUTION) / (double)RESOLUTION; }

static double lehmer_positive_uniform(Lehmer *lehmer) {
    double u = uniform(lehmer);
    while (u == 0) u = uniform(lehmer);
    return u;
}

/* Marsaglia's polar method. */
static double normal(Lehmer *lehmer) {
    lehmer->has_spare_normal = !lehmer->has_spare_normal;
    if (!lehmer->has_spare_normal) return lehmer->spare_normal;
    for (;;) {
        double first = 2 * uniform(lehmer) - 1;
        double second = 2 * uniform(lehmer) - 1;
        double radius = first * first + second * second;
        if (radius >= 1 || radius == 0) continue;
        double scale = sqrt(-2 * log(radius) / radius);
        lehmer->spare_normal = second * scale;
        return first * scale;
    }
}

double lehmer_variate(Lehmer *lehmer, Variate variate) {
    if (variate == VARIATE_EXPONENTIAL) return -log(lehmer_positive_uniform(lehmer));
    return variate == VARIATE_NORMAL ? normal(lehmer) : uniform(lehmer);
}

/* Sums logarithms, as the product of uniforms would underflow for a mean above 700. */
double lehmer_poisson(Lehmer *lehmer, double mean) {
    double sum = log(uniform(lehmer)), count = 0;
    while (sum >= -mean) {
        sum += log(uniform(lehmer));
        count++;
    }
    return count;
}

double lehmer_binomial(Lehmer *lehmer, double trials, double probability) {
    double successes = 0;
    for (int64_t i = 0; i < (int64_t)trials; i++) successes += uniform(lehmer) <= probability;
    return successes;
}

/* Cheng's (1977) algorithm GB. */
double lehmer_gamma(Lehmer *lehmer, double shape) {
    double a = 1 / sqrt(2 * shape - 1), b = shape - log(4), q = shape + 1 / a;
    for (;;) {
        double first = lehmer_positive_uniform(lehmer);
        double second = lehmer_positive_uniform(lehmer);
        double v = a * log(first / (1 - first)), y = shape * exp(v);
        double z = first * first * second, w = b + q * v - y;
        if (w + 1 + log(4.5) - 4.5 * z >= 0 || w >= log(z)) return y;
    }
}

/* Kronmal and Peterson (1979). The order in which the two lists are kept decides the digits. */
void lehmer_build_aliases(AliasCell *cells, int count) {
    int small = -1, large = -1;
    for (int i = count - 1; i >= 0; i--) {
        cells[i].threshold *= count;
        cells[i].alias = i;
        int *list = cells[i].threshold < 1 ? &small : &large;
        cells[i].next = *list;
        *list = i;
    }
    while (small >= 0 && large >= 0) {
        AliasCell *needy = &cells[small], *donor = &cells[large];
        small = needy->next;
        needy->alias = large;
        donor->threshold -= 1 - needy->threshold;
        if (donor->threshold >= 1) continue;
        large = donor->next;
        donor->next = small;
        small = needy->alias;
    }
}

int lehmer_choose(Lehmer *lehmer, const AliasCell *cells, int count) {
    double u = uniform(lehmer);
    int cell = (int)lehmer_below(lehmer, (uint32_t)count);
    return u <= cells[cell].threshold ? cell : cells[cell].alias;
}

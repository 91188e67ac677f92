/* GPSS World's own generator and sampling rules, as worked out from its reports. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "random/stream.h"

/* A source of bytes: each step of the multiplicative generator supplies three. */
typedef struct {
    uint32_t state, bytes;
    int byte_count;
    bool has_spare_normal;
    double spare_normal;
} Lehmer;

void lehmer_seed(Lehmer *lehmer, uint32_t seed);

/* From 0 to bound - 1. */
uint32_t lehmer_below(Lehmer *lehmer, uint32_t bound);

/* The uniform has six digits, and may be 0. */
double lehmer_variate(Lehmer *lehmer, Variate variate);

double lehmer_poisson(Lehmer *lehmer, double mean);
double lehmer_binomial(Lehmer *lehmer, double trials, double probability);
/* For a shape above 1, with scale 1. */
double lehmer_gamma(Lehmer *lehmer, double shape);

typedef struct {
    double threshold;
    int alias, next;
} AliasCell;

/* Each cell's `threshold` holds its probability on entry. */
void lehmer_build_aliases(AliasCell *cells, int count);
int lehmer_choose(Lehmer *lehmer, const AliasCell *cells, int count);

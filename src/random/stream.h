/* A PCG stream that makes standard variates a batch at a time. */
#pragma once

#include "random/pcg.h"

typedef enum {
    VARIATE_UNIFORM, /* strictly between 0 and 1 */
    VARIATE_EXPONENTIAL,
    VARIATE_NORMAL,
    VARIATE_COUNT
} Variate;

typedef struct {
    uint64_t seed, replication, generator, multiplier, site;
} StreamKey;

void stream_seed(Pcg *pcg, const StreamKey *key);
void stream_fill(Pcg *pcg, Variate variate, double batch[STREAM_BATCH]);

/* A well-mixed 64-bit digest of a text, the same on every machine. */
uint64_t text_digest(const char *text);

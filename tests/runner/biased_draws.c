/* Linked into a copy of the program, this plants a fault: every uniform draw is 0.005 too small. */
#include <math.h>

#include "random/stream.h"

/* The linker's --wrap fixes these two symbols. */
void fill_fairly(Pcg *pcg, Variate variate, double batch[STREAM_BATCH]) __asm__("__real_stream_fill");
void fill_with_bias(Pcg *pcg, Variate variate, double batch[STREAM_BATCH]) __asm__("__wrap_stream_fill");

void fill_with_bias(Pcg *pcg, Variate variate, double batch[STREAM_BATCH]) {
    fill_fairly(pcg, variate, batch);
    for (int i = 0; variate == VARIATE_UNIFORM && i < STREAM_BATCH; i++)
        batch[i] = fmax(batch[i] - 0.005, 1e-9);
}

/* Where a series of batch means has left its starting state. */
#pragma once

#include <stdbool.h>

typedef struct {
    int cut;          /* batches to drop; at most half of them */
    bool is_drifting; /* its second quarter still differs from its second half */
    bool is_growing;  /* it still rises from its third quarter to its last */
} Transient;

/* `std_errors` are those of the means, or NaN. `count` is at least 4. */
Transient find_transient(const double *means, const double *std_errors, int count);

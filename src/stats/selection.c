#include "stats/selection.h"

#include <math.h>

double selection_allowance(Selection selection, double variance, double size) {
    double freedom = selection.variance_size - 1;
    double risk = 2 * (1 - selection.confidence) / (selection.systems - 1);
    double h_squared = freedom * expm1(-2 / freedom * log(risk));
    return fmax(0, h_squared * variance / (2 * selection.delta * size) - selection.delta / 2);
}

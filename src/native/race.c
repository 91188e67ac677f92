#include "native/race.h"

enum { TURNS = 40 };

static const double turn_seconds = 0.003, margin = 1.05;

bool race_step(Race *race, double time) {
    if (time - race->started >= TURNS * turn_seconds)
        return margin * (double)race->work[1] >= (double)race->work[0];
    bool compiled = (int)((time - race->started) / turn_seconds) % 2 == 0;
    race->work[compiled]++;
    return compiled;
}

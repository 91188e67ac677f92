#include "model/statistics.h"

const StatisticInfo statistic_info[STAT_COUNT] = {
#define X(constant, kind, statistic, measure) {kind, statistic, MEASURE_##measure},
    STATISTICS(X)
#undef X
};

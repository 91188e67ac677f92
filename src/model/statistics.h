/* The statistics that a replication measures. A metric is kind/statistic/ENTITY. */
#pragma once

typedef enum {
    /* One value a replication: the denominator is 1, or 0 where the value is undefined. */
    MEASURE_PLAIN,
    /* Numerators and denominators are pooled over replications. */
    MEASURE_RATIO,
    /* Feeds the summary and the tests, but is no metric of its own. */
    MEASURE_SUPPORT,
} Measure;

/* X(constant, kind, statistic, measure). Each kind's rows stand together. */
#define STATISTICS(X) \
    X(STORAGE_UTILISATION, "storage", "utilisation", RATIO) \
    X(STORAGE_AVAILABILITY, "storage", "availability", RATIO) \
    X(STORAGE_MEAN_CONTENT, "storage", "mean_content", RATIO) \
    X(STORAGE_MEAN_TIME, "storage", "mean_time", RATIO) \
    X(STORAGE_MAX_CONTENT, "storage", "max_content", PLAIN) \
    X(STORAGE_ENTRIES, "storage", "entries", PLAIN) \
    /* Each "unfinished" is the content at the end over the entries. */ \
    X(STORAGE_UNFINISHED, "storage", "unfinished", SUPPORT) \
    X(ROUTING_FREQUENCY, "routing", "frequency", RATIO) \
    /* For SITE:DEST of a fractional or PICK TRANSFER: the sums of p and of p(1 - p). */ \
    X(ROUTING_DECLARED, "routing", "declared", SUPPORT) \
    /* For SITE: its decisions, over 1. */ \
    X(ROUTING_VISITS, "routing", "visits", SUPPORT) \
    X(FACILITY_UTILISATION, "facility", "utilisation", RATIO) \
    X(FACILITY_MEAN_TIME, "facility", "mean_time", RATIO) \
    X(FACILITY_ENTRIES, "facility", "entries", PLAIN) \
    X(FACILITY_UNFINISHED, "facility", "unfinished", SUPPORT) \
    X(QUEUE_MEAN_LENGTH, "queue", "mean_length", RATIO) \
    X(QUEUE_MEAN_WAIT, "queue", "mean_wait", RATIO) \
    X(QUEUE_ZERO_FRACTION, "queue", "zero_fraction", RATIO) \
    X(QUEUE_MAX_LENGTH, "queue", "max_length", PLAIN) \
    X(QUEUE_ENTRIES, "queue", "entries", PLAIN) \
    X(QUEUE_UNFINISHED, "queue", "unfinished", SUPPORT) \
    X(USERCHAIN_MEAN_LENGTH, "userchain", "mean_length", RATIO) \
    X(USERCHAIN_MEAN_TIME, "userchain", "mean_time", RATIO) \
    X(USERCHAIN_MAX_LENGTH, "userchain", "max_length", PLAIN) \
    X(USERCHAIN_ENTRIES, "userchain", "entries", PLAIN) \
    X(USERCHAIN_UNFINISHED, "userchain", "unfinished", SUPPORT) \
    X(TABLE_MEAN, "table", "mean", RATIO) \
    X(TABLE_ENTRIES, "table", "entries", PLAIN) \
    /* For TABLE:CLASS, with classes numbered from 1. */ \
    X(TABLE_FREQUENCY, "table", "frequency", RATIO) \
    X(SAVEVALUE_VALUE, "savevalue", "value", PLAIN) \
    /* For MATRIX:ROW:COLUMN, with one more index for each further dimension. */ \
    X(MATRIX_VALUE, "matrix", "value", PLAIN) \
    X(LOGICSWITCH_VALUE, "logicswitch", "value", PLAIN) \
    X(BLOCK_ENTRIES, "block", "entries", PLAIN) \
    X(BLOCK_TRANSIT_TIME, "block", "transit_time", RATIO) \
    /* For CLOCK: the length of the measured window. */ \
    X(RUN_DURATION, "run", "duration", PLAIN) \
    X(RUN_RATIO, "run", "ratio", RATIO) \
    /* For CLOCK: where the measured window opens, over 1. Absent when that is 0. */ \
    X(RUN_WINDOW_START, "run", "window_start", SUPPORT) \
    /* For CLOCK: 1 over 1 if the termination count ran out before --until; otherwise absent. */ \
    X(RUN_COUNT_RAN_OUT, "run", "count_ran_out", SUPPORT) \
    /* For a block: the negative delays that were zeroed or drawn again, over 1. */ \
    X(RUN_NEGATIVE_DELAYS, "run", "negative_delays", SUPPORT) \
    /* For a draw site: the sum of (draw - its known mean), and the number of draws. */ \
    X(RUN_CONTROL, "run", "control", SUPPORT)

typedef enum {
#define X(constant, kind, statistic, measure) STAT_##constant,
    STATISTICS(X)
#undef X
        STAT_COUNT
} Statistic;

typedef struct {
    const char *kind, *name;
    Measure measure;
} StatisticInfo;

extern const StatisticInfo statistic_info[STAT_COUNT];

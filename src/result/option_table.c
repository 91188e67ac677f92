/* One row for each option. The parser, study files, help, the man page and completion all read it. */
#include <string.h>

#include "result/options.h"

enum {
    RUN = GPSSMC_FOR_RUN,
    SIMULATING = RUN | GPSSMC_FOR_REPORT,
    TRANSLATING = SIMULATING | GPSSMC_FOR_CHECK,
    WRITING = RUN | GPSSMC_FOR_MERGE,
    SUMMARISING = WRITING | GPSSMC_FOR_SHOW,
    STORED = OPTION_STORED,
    KEYED = OPTION_STORED | OPTION_REPEATS | OPTION_KEYED,
};

#define FIELD(kind, field) .reading = READ_##kind, .offset = offsetof(Settings, field)
#define COUNT(field, from, to) FIELD(COUNT, field), .least = (from), .most = (to)
#define OWN(function) .reading = READ_OWN, .read = (function)

/* READ_CHOICE writes an int, and READ_COUNT 64 bits. */
_Static_assert(sizeof(NegativeDelay) == sizeof(int), "an enumeration is an int");

static const char STUDY[] = "The study", MODEL[] = "The model", STATISTICS_TOPIC[] = "Statistics",
                  OUTPUT[] = "Output", BATCH[] = "Batch jobs", REPLAY[] = "One replication",
                  LIMITS[] = "Limits";

static const OptionRow rows[] = {
    {{"replications", 'n', "N", RUN | GPSSMC_FOR_CHECK, STUDY,
      "How many to run (1000); the cap for --precision and --best (1000000)"},
     STORED, COUNT(replications, 1, MOST_REPLICATIONS)},
    {{"threads", 'j', "N", RUN, STUDY, "Threads (OMP_NUM_THREADS, or else the CPUs that this job may use)"},
     0, COUNT(threads, 1, 4096)},
    {{"seed", 0, "S", SIMULATING, STUDY, "Chooses all the random numbers (1)"},
     STORED, COUNT(run.seed, 0, UINT64_MAX)},
    {{"keep-going", 0, NULL, RUN, STUDY, "Go on after a replication's error stop; the exit status is still 1"},
     STORED, FIELD(SWITCH, keep_going)},
    {{"engine", 0, "auto|interpreter|native", SIMULATING, STUDY,
      "Interpret the model or compile it; auto compiles it when that pays"},
     0, FIELD(CHOICE, engine)},

    {{"start", 0, "N", TRANSLATING, MODEL, "End each run at termination count N"},
     STORED, COUNT(run.start, 1, INT64_MAX)},
    {{"until", 0, "T", TRANSLATING, MODEL, "End each run at clock T, warm-up included"},
     STORED, FIELD(POSITIVE, run.until)},
    {{"warmup", 0, "T|auto", SIMULATING, MODEL, "Measure from clock T, or from where a pilot study has settled"},
     STORED, OWN(read_warmup)},
    {{"set", 0, "NAME=V", TRANSLATING, MODEL,
      "Replace an EQU value, a capacity, an INITIAL value (X$NAME) or an operand (LABEL.A); repeatable"},
     KEYED, OWN(read_set)},
    {{"sweep", 0, "NAME=VALUES", RUN | GPSSMC_FOR_CHECK, MODEL,
      "Run a scenario for each of V1,V2,... or FROM:TO[:STEP]; repeat it for a grid"},
     KEYED, OWN(read_sweep)},
    {{"ratio", 0, "NAME=A/B", TRANSLATING, MODEL,
      "Estimate the ratio of two expressions read at the end; repeatable"},
     KEYED, OWN(read_ratio)},
    {{"negative-delay", 0, "stop|zero|redraw", TRANSLATING, MODEL, "What to do about a negative delay (stop)"},
     STORED, FIELD(CHOICE, run.negative_delay)},
    {{"stream", 0, "USE=N", SIMULATING, MODEL,
      "The generator for transfer, generate, advance or ties; ties=0 stops shuffling; repeatable"},
     KEYED, OWN(read_stream)},
    {{"allow-read", 0, "DIR", TRANSLATING, MODEL, "Let the model read files beneath DIR too; repeatable"},
     STORED | OPTION_REPEATS | OPTION_PATH, FIELD(LIST, readable_folders)},

    {{"confidence", 0, "C", SUMMARISING, STATISTICS_TOPIC, "The level of the intervals (95%)"},
     STORED, OWN(read_confidence)},
    {{"metric", 0, "GLOB", SUMMARISING, STATISTICS_TOPIC,
      "The metrics to print, and for --precision and --best to judge; repeatable"},
     STORED | OPTION_REPEATS, FIELD(LIST, metrics)},
    {{"precision", 0, "H", RUN, STATISTICS_TOPIC,
      "Run until each half-width is at most H (0.001), or H of its estimate (0.5%)"},
     STORED, OWN(read_precision)},
    {{"control-variates", 0, NULL, RUN, STATISTICS_TOPIC,
      "Narrow the intervals by regression on the model's random draws"},
     STORED, FIELD(SWITCH, run.controls)},
    {{"simultaneous", 0, NULL, SUMMARISING, STATISTICS_TOPIC,
      "Widen the intervals of the chosen metrics so that they hold jointly"},
     STORED, FIELD(SWITCH, simultaneous)},
    {{"best", 0, "min|max", RUN, STATISTICS_TOPIC,
      "Pick the scenario with the least or greatest --metric, dropping losers early"},
     STORED, FIELD(CHOICE, best)},
    {{"delta", 0, "D", RUN, STATISTICS_TOPIC, "The least difference that matters to --best"},
     STORED, FIELD(POSITIVE, delta)},
    {{"expect", 0, "SITE:DEST=P", SUMMARISING, STATISTICS_TOPIC,
      "Check that a block sends the fraction P to DEST; repeatable"},
     KEYED, OWN(read_expect)},
    {{"tolerance", 0, "D", SUMMARISING, STATISTICS_TOPIC,
      "How far from P an --expect may be (0.005, or less for a rare branch)"},
     STORED, OWN(read_tolerance)},

    {{"output", 'o', "FILE", WRITING, OUTPUT, "The result file (the first free of MODEL.h5, MODEL.2.h5, ...)"},
     OPTION_PATH, FIELD(TEXT, output)},
    {{"force", 0, NULL, WRITING, OUTPUT, "Replace the file that --output names"}, 0, FIELD(SWITCH, force)},
    {{"format", 0, "table|csv|json", SUMMARISING, OUTPUT, "The form of the summary (table)"},
     0, FIELD(CHOICE, format)},
    {{"quiet", 'q', NULL, SUMMARISING, OUTPUT, "Print only warnings and errors"}, 0, FIELD(SWITCH, quiet)},
    {{"keep-samples", 0, "N|all", RUN, OUTPUT, "Replications to store singly too (10000, or 64 MiB of them)"},
     STORED, OWN(read_keep_samples)},

    {{"shard", 0, "K/N", RUN, BATCH, "Run part K of N, for merge to join"}, STORED, OWN(read_shard)},
    {{"resume", 0, NULL, RUN, BATCH, "Continue or extend the result file, or start it if there is none"},
     0, FIELD(SWITCH, resume)},
    {{"time-limit", 0, "T", RUN, BATCH, "Stop cleanly after T, such as 90s, 15m or 1:30:00"},
     0, FIELD(DURATION, time_limit)},
    {{"checkpoint", 0, "T", RUN, BATCH, "Save every T (10s, or longer so that saving takes 1% of the time)"},
     0, FIELD(DURATION, checkpoint)},

    {{"replication", 0, "K", GPSSMC_FOR_REPORT, REPLAY, "Which replication of the same run to replay (1)"},
     0, COUNT(replication, 1, MOST_REPLICATIONS)},
    {{"trace", 0, NULL, GPSSMC_FOR_REPORT, REPLAY, "List each block entry"}, 0, FIELD(SWITCH, trace)},
    {{"rng", 0, "pcg|gpss-world", GPSSMC_FOR_REPORT, REPLAY, "The random number generator (pcg)"},
     0, FIELD(CHOICE, rng)},

    {{"max-memory", 0, "SIZE", SIMULATING, LIMITS, "Memory for one replication, such as 8G"},
     STORED, FIELD(SIZE, run.limits.memory)},
    {{"max-transactions", 0, "N", SIMULATING, LIMITS, "Transactions alive at once"},
     STORED, COUNT(run.limits.transactions, 1, INT64_MAX)},
    {{"max-stalled-steps", 0, "N", SIMULATING, LIMITS, "Steps in which neither the clock nor the count moves"},
     STORED, COUNT(run.limits.stalled_steps, 1, INT64_MAX)},
    {{"max-idle-steps", 0, "N", SIMULATING, LIMITS, "Steps in which the termination count does not move"},
     STORED, COUNT(run.limits.idle_steps, 1, INT64_MAX)},
    {{"max-depth", 0, "N", SIMULATING, LIMITS, "Nested calls of variables, functions and procedures"},
     STORED, COUNT(max_depth, 1, 1000000)},
    {{"max-columns", 0, "N", RUN, LIMITS, "Result columns, counted over all scenarios (250000)"},
     STORED, COUNT(max_columns, 1, 100000000)},
    {{"max-scenarios", 0, "N", RUN | GPSSMC_FOR_CHECK, LIMITS, "Points of a sweep (10000)"},
     STORED, COUNT(max_scenarios, 1, MOST_SCENARIOS)},
};

const OptionRow *option_row(size_t index) { return index < G_N_ELEMENTS(rows) ? &rows[index] : NULL; }

const OptionRow *option_find(const char *name) {
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++)
        if (strcmp(rows[i].about.name, name) == 0) return &rows[i];
    return NULL;
}

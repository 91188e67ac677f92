/* What the options ask for, as numbers. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#include "kernel/replication.h"

/* A name of --set or --sweep. */
typedef struct {
    char *name; /* in upper case */
    GArray *values;
    bool is_swept;
} Factor;

typedef struct {
    char *site, *destination; /* in upper case */
    double fraction;
} Expectation;

/* Each is in the order of its option's words. */
enum { BEST_MIN, BEST_MAX, BEST_NONE };
enum { ENGINE_AUTO, ENGINE_INTERPRETER, ENGINE_NATIVE };
enum { RNG_PCG, RNG_GPSS_WORLD };

#define KEEP_ALL UINT64_MAX
#define KEEP_DEFAULT (UINT64_MAX - 1)

/* Zero stands for an option that was not given, unless settings_new says otherwise. */
typedef struct {
    RunSettings run; /* but for `settings`, `files` and the depth */
    uint64_t replications, threads, keep_samples, shard, shards, replication;
    uint64_t max_columns, max_scenarios, max_depth;
    double confidence, tolerance, precision, delta, time_limit, checkpoint;
    bool is_relative_precision, is_warmup_auto;
    bool force, resume, quiet, keep_going, simultaneous, trace;
    int best, engine, format, rng;
    char *output;
    GArray *factors, *expectations;
    GPtrArray *ratios, *metrics, *readable_folders; /* of strings */
} Settings;

Settings *settings_new(void);
void settings_free(Settings *settings);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Settings, settings_free)

/* Refuses options that do not go together, and fills in the defaults that depend on others. */
bool settings_complete(Settings *settings, GError **error);

static inline const Factor *settings_factor(const Settings *settings, guint index) {
    return &g_array_index(settings->factors, Factor, index);
}

static inline bool settings_are_sequential(const Settings *settings) {
    return settings->precision > 0 || settings->best != BEST_NONE;
}

/* The points of the sweep; 1 without one. The last factor changes fastest. */
int settings_points(const Settings *settings);
double settings_value(const Settings *settings, int point, guint factor);

/* "A=1,B=2" for the swept factors. Free with g_free. */
char *settings_point_name(const Settings *settings, int point);

/* The first and last replication of shard `shard` (from 1), or of the study if it has no shards. */
uint64_t settings_first(const Settings *settings, uint64_t shard);
uint64_t settings_last(const Settings *settings, uint64_t shard);

/* The option that keeps the replications of two studies from being pooled, or NULL. */
const char *settings_conflict(const Settings *a, const Settings *b);

/* Readers for the option table. */
bool read_confidence(Settings *settings, const char *text, GError **error);
bool read_warmup(Settings *settings, const char *text, GError **error);
bool read_set(Settings *settings, const char *text, GError **error);
bool read_sweep(Settings *settings, const char *text, GError **error);
bool read_ratio(Settings *settings, const char *text, GError **error);
bool read_precision(Settings *settings, const char *text, GError **error);
bool read_expect(Settings *settings, const char *text, GError **error);
bool read_tolerance(Settings *settings, const char *text, GError **error);
bool read_stream(Settings *settings, const char *text, GError **error);
bool read_keep_samples(Settings *settings, const char *text, GError **error);
bool read_output(Settings *settings, const char *text, GError **error);
bool read_shard(Settings *settings, const char *text, GError **error);

/* The position of `word` in "a|b|c", ignoring case. */
bool read_choice(const char *word, const char *choices, int *index, GError **error);

/* Task numbers, which are replications times points, must fit in 64 bits. */
#define MOST_REPLICATIONS UINT64_C(1000000000000)
#define MOST_SCENARIOS 1000000

/* The replications before --precision or --best first looks. */
enum { FIRST_ROUND = 128 };

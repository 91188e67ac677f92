#include "result/settings.h"

#include <math.h>
#include <string.h>

#include "result/messages.h"
#include "result/words.h"

static void factor_clear(gpointer item) {
    g_free(((Factor *)item)->name);
    g_array_unref(((Factor *)item)->values);
}

static void expectation_clear(gpointer item) {
    g_free(((Expectation *)item)->site);
    g_free(((Expectation *)item)->destination);
}

Settings *settings_new(void) {
    Settings *settings = g_new(Settings, 1);
    *settings = (Settings){.run = run_settings_default(),
                           .keep_samples = KEEP_DEFAULT,
                           .replication = 1,
                           .max_columns = 250000,
                           .max_scenarios = 10000,
                           .confidence = 0.95,
                           .best = BEST_NONE,
                           .factors = g_array_new(FALSE, FALSE, sizeof(Factor)),
                           .expectations = g_array_new(FALSE, FALSE, sizeof(Expectation)),
                           .ratios = g_ptr_array_new_with_free_func(g_free),
                           .metrics = g_ptr_array_new_with_free_func(g_free),
                           .readable_folders = g_ptr_array_new_with_free_func(g_free)};
    settings->run.seed = 1;
    settings->max_depth = (uint64_t)settings->run.limits.depth;
    g_array_set_clear_func(settings->factors, factor_clear);
    g_array_set_clear_func(settings->expectations, expectation_clear);
    return settings;
}

void settings_free(Settings *settings) {
    if (!settings) return;
    g_free(settings->output);
    g_array_unref(settings->factors);
    g_array_unref(settings->expectations);
    g_ptr_array_unref(settings->ratios);
    g_ptr_array_unref(settings->metrics);
    g_ptr_array_unref(settings->readable_folders);
    g_free(settings);
}

/* The two stripped sides of `text`, or NULL. */
static GStrv split_pair(const char *text, const char *separator, const char *form, GError **error) {
    g_auto(GStrv) sides = g_strsplit(text, separator, 2);
    if (g_strv_length(sides) == 2 && *g_strstrip(sides[0]) && *g_strstrip(sides[1]))
        return g_steal_pointer(&sides);
    refuse(error, "\"%s\" is not of the form %s", text, form);
    return NULL;
}

bool read_choice(const char *word, const char *choices, int *index, GError **error) {
    g_auto(GStrv) words = g_strsplit(choices, "|", 0);
    for (int i = 0; words[i]; i++) {
        if (g_ascii_strcasecmp(words[i], word) != 0) continue;
        *index = i;
        return true;
    }
    g_autofree char *listed = g_strjoinv(", ", words);
    return refuse(error, "\"%s\" is not one of %s", word, listed);
}

bool read_confidence(Settings *settings, const char *text, GError **error) {
    return read_share(text, &settings->confidence, NULL, error) &&
           ((settings->confidence >= 0.5 && settings->confidence <= 0.999999) ||
            refuse(error, "\"%s\" is not a level from 0.5 to 0.999999, such as 0.95 or 95%%", text));
}

bool read_warmup(Settings *settings, const char *text, GError **error) {
    settings->is_warmup_auto = g_ascii_strcasecmp(text, "auto") == 0;
    return settings->is_warmup_auto ||
           (read_real(text, &settings->run.warmup, error) &&
            (settings->run.warmup >= 0 || refuse(error, "\"%s\" is before the clock starts", text)));
}

static bool append_range(GArray *values, const char *text, GError **error) {
    g_auto(GStrv) parts = g_strsplit(text, ":", 3);
    double from, to, step = 1;
    if (!read_real(parts[0], &from, error) || !read_real(parts[1], &to, error) ||
        (parts[2] && !read_real(parts[2], &step, error)))
        return false;
    double steps = floor((to - from) / step + 1e-9);
    if (step == 0 || !(steps >= 0))
        return refuse(error, "steps of %s never lead from %s to %s; the form is FROM:TO:STEP",
                      shortest(step).text, parts[0], parts[1]);
    if (steps + values->len >= MOST_SCENARIOS)
        return refuse(error, "\"%s\" has more than %s values", text, grouped(MOST_SCENARIOS).text);
    for (int i = 0; i <= (int)steps; i++) {
        /* Rounding makes the third of 0.1:1:0.1 the same double as 0.3. */
        double value = g_ascii_strtod(rounded(from + i * step, fabs(step) * 1e-8).text, NULL);
        g_array_append_val(values, value);
    }
    return true;
}

static bool read_values(GArray *values, const char *text, bool is_swept, GError **error) {
    g_auto(GStrv) items = g_strsplit(text, ",", is_swept ? 0 : 1);
    for (char **item = items; *item; item++) {
        double value;
        if (is_swept && strchr(*item, ':')) {
            if (!append_range(values, *item, error)) return false;
        } else {
            if (is_swept && !read_real(*item, &value, NULL))
                return refuse(error, "\"%s\" is neither a number nor a range FROM:TO[:STEP]", *item);
            if (!read_real(*item, &value, error)) return false;
            g_array_append_val(values, value);
        }
    }
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < values->len; i++) {
        Word word = shortest(g_array_index(values, double, i));
        if (!g_hash_table_add(seen, g_strdup(word.text)))
            return refuse(error, "the value %s comes twice; a comma parts values, and decimals take a point",
                          word.text);
    }
    return true;
}

static bool read_factor(Settings *settings, const char *text, bool is_swept, GError **error) {
    g_auto(GStrv) sides =
        split_pair(text, "=", is_swept ? "NAME=V1,V2 or NAME=FROM:TO" : "NAME=VALUE", error);
    if (!sides) return false;
    Factor factor = {g_utf8_strup(sides[0], -1), g_array_new(FALSE, FALSE, sizeof(double)), is_swept};
    g_array_append_val(settings->factors, factor);
    for (guint i = 0; i + 1 < settings->factors->len; i++)
        if (strcmp(settings_factor(settings, i)->name, factor.name) == 0)
            return refuse(error, "%s is given a value twice", factor.name);
    return read_values(factor.values, sides[1], is_swept, error);
}

bool read_set(Settings *settings, const char *text, GError **error) {
    return read_factor(settings, text, false, error);
}

bool read_sweep(Settings *settings, const char *text, GError **error) {
    return read_factor(settings, text, true, error);
}

bool read_ratio(Settings *settings, const char *text, GError **error) {
    g_auto(GStrv) sides = split_pair(text, "=", "NAME=A/B", error);
    if (sides) g_ptr_array_add(settings->ratios, g_strjoinv("=", sides));
    return sides;
}

bool read_precision(Settings *settings, const char *text, GError **error) {
    return read_share(text, &settings->precision, &settings->is_relative_precision, error) &&
           (settings->precision > 0 || refuse(error, "\"%s\" is not above 0", text));
}

static bool read_fraction(const char *text, double *fraction, GError **error) {
    return read_share(text, fraction, NULL, error) &&
           ((*fraction >= 0 && *fraction <= 1) ||
            refuse(error, "\"%s\" is not a fraction from 0 to 1, such as 0.125 or 12.5%%", text));
}

bool read_expect(Settings *settings, const char *text, GError **error) {
    g_auto(GStrv) sides = split_pair(text, "=", "SITE:DEST=P, as in Inspect:Repair=0.125", error);
    g_auto(GStrv) blocks =
        sides ? split_pair(sides[0], strstr(sides[0], "->") ? "->" : ":", "SITE:DEST", error) : NULL;
    Expectation expectation;
    if (!blocks || !read_fraction(sides[1], &expectation.fraction, error)) return false;
    expectation.site = g_utf8_strup(blocks[0], -1);
    expectation.destination = g_utf8_strup(blocks[1], -1);
    g_array_append_val(settings->expectations, expectation);
    return true;
}

bool read_tolerance(Settings *settings, const char *text, GError **error) {
    return read_fraction(text, &settings->tolerance, error) &&
           (settings->tolerance > 0 || refuse(error, "no interval lies within a tolerance of 0"));
}

bool read_stream(Settings *settings, const char *text, GError **error) {
    g_auto(GStrv) sides = split_pair(text, "=", "USE=N", error);
    int use = 0;
    uint64_t generator;
    if (!sides || !read_choice(sides[0], "transfer|generate|advance|ties", &use, error) ||
        !read_count(sides[1], use == STREAM_TIES ? 0 : 1, INT32_MAX, &generator, error))
        return false;
    settings->run.generators[use] = (int)generator;
    return true;
}

bool read_keep_samples(Settings *settings, const char *text, GError **error) {
    settings->keep_samples = KEEP_ALL;
    return g_ascii_strcasecmp(text, "all") == 0 ||
           read_count(text, 0, MOST_REPLICATIONS, &settings->keep_samples, error);
}

bool read_output(Settings *settings, const char *text, GError **error) {
    const char *dot = strrchr(text, '.');
    int format;
    if (dot && read_choice(dot + 1, "csv|json|html", &format, NULL))
        return refuse(error, "the result file is HDF5; for the summary, use --format %s > %s", dot + 1, text);
    settings->output = g_strdup(text);
    return true;
}

bool read_shard(Settings *settings, const char *text, GError **error) {
    g_auto(GStrv) sides = split_pair(text, "/", "K/N", error);
    return sides && read_count(sides[1], 1, 1000000, &settings->shards, error) &&
           read_count(sides[0], 1, settings->shards, &settings->shard, error);
}

static double count_points(const Settings *settings) {
    double points = 1;
    for (guint i = 0; i < settings->factors->len; i++) points *= settings_factor(settings, i)->values->len;
    return points;
}

static const char *mismatch(const Settings *settings) {
    bool selects = settings->best != BEST_NONE;
    if (settings->force && settings->resume)
        return "--force would replace the file that --resume continues; give one of them";
    if (settings->run.start > 0 && settings->run.until > 0)
        return "--start and --until both say when a run ends; give one of them";
    if (settings->run.until > 0 && settings->run.warmup >= settings->run.until)
        return "--warmup leaves nothing to measure: the clock of --until includes the warm-up";
    if (settings->tolerance > 0 && settings->expectations->len == 0) return "--tolerance needs --expect";
    if (selects != (settings->delta > 0))
        return "--best and --delta, the least difference that matters, go together";
    if (selects && settings->metrics->len != 1) return "--best needs one --metric to judge by";
    if (selects && count_points(settings) < 2) return "--best needs a --sweep of two or more points";
    if (selects && settings->keep_samples < FIRST_ROUND)
        return "--best takes its variances from the first 128 samples, so --keep-samples cannot be less";
    if (settings->shards > 0 && settings_are_sequential(settings))
        return "--shard cannot go with --precision or --best, which decide from all the replications so far; "
               "use MPI ranks instead";
    if (settings->shards > settings->replications) return "--shard asks for more parts than replications";
    return NULL;
}

bool settings_complete(Settings *settings, GError **error) {
    if (settings->replications == 0)
        settings->replications = settings_are_sequential(settings) ? 1000000 : 1000;
    settings->run.gpss_world_random = settings->rng == RNG_GPSS_WORLD;
    if (count_points(settings) > (double)settings->max_scenarios)
        return refuse(error, "the sweep has %.15g points, and the limit is %s; --max-scenarios raises it",
                      count_points(settings), grouped(settings->max_scenarios).text);
    return !mismatch(settings) || refuse(error, "%s", mismatch(settings));
}

int settings_points(const Settings *settings) { return (int)count_points(settings); }

double settings_value(const Settings *settings, int point, guint factor) {
    for (guint later = factor + 1; later < settings->factors->len; later++)
        point /= (int)settings_factor(settings, later)->values->len;
    const GArray *values = settings_factor(settings, factor)->values;
    return g_array_index(values, double, (guint)point % values->len);
}

char *settings_point_name(const Settings *settings, int point) {
    GString *name = g_string_new(NULL);
    for (guint i = 0; i < settings->factors->len; i++)
        if (settings_factor(settings, i)->is_swept)
            g_string_append_printf(name, "%s%s=%s", name->len ? "," : "", settings_factor(settings, i)->name,
                                   shortest(settings_value(settings, point, i)).text);
    return g_string_free(name, FALSE);
}

uint64_t settings_first(const Settings *settings, uint64_t shard) {
    return settings->shards ? settings_last(settings, shard - 1) + 1 : 1;
}

uint64_t settings_last(const Settings *settings, uint64_t shard) {
    return settings->shards ? settings->replications * shard / settings->shards : settings->replications;
}

static bool same_strings(const GPtrArray *a, const GPtrArray *b) {
    for (guint i = 0; i < a->len && i < b->len; i++)
        if (strcmp(a->pdata[i], b->pdata[i]) != 0) return false;
    return a->len == b->len;
}

static bool same_factors(const Settings *a, const Settings *b) {
    for (guint i = 0; i < a->factors->len && i < b->factors->len; i++) {
        const Factor *x = settings_factor(a, i), *y = settings_factor(b, i);
        if (strcmp(x->name, y->name) != 0 || x->values->len != y->values->len ||
            memcmp(x->values->data, y->values->data, x->values->len * sizeof(double)) != 0)
            return false;
    }
    return a->factors->len == b->factors->len;
}

const char *settings_conflict(const Settings *a, const Settings *b) {
    const struct {
        const char *option;
        bool agrees;
    } checks[] = {
        {"--seed", a->run.seed == b->run.seed},
        {"--start", a->run.start == b->run.start},
        {"--until", a->run.until == b->run.until},
        {"--warmup", a->run.warmup == b->run.warmup && a->is_warmup_auto == b->is_warmup_auto},
        {"--negative-delay", a->run.negative_delay == b->run.negative_delay},
        {"--stream", memcmp(a->run.generators, b->run.generators, sizeof a->run.generators) == 0},
        {"--control-variates", a->run.controls == b->run.controls},
        {"--set or --sweep", same_factors(a, b)},
        {"--ratio", same_strings(a->ratios, b->ratios)},
        {"--keep-samples", a->keep_samples == b->keep_samples},
        {"--best or --delta", a->best == b->best && a->delta == b->delta},
        {"--metric or --confidence, by which --best judges",
         a->best == BEST_NONE || (same_strings(a->metrics, b->metrics) && a->confidence == b->confidence)},
        {"--shard count", a->shards == b->shards},
        {"--replications, which the shards divide", a->shards == 0 || a->replications == b->replications},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(checks); i++)
        if (!checks[i].agrees) return checks[i].option;
    return NULL;
}

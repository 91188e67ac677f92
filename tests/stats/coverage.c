/* The coverage study: repeats whole studies of models with exact answers, one seed each, through the public
 * API.
 *
 * usage: coverage [--short] [WORD]   runs the rows whose title contains WORD, and prints a Markdown table. */
#include <glib.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "gpssmc/gpssmc.h"

enum { REPETITIONS = 2000 };

/* Erlang's loss system, with an offered load of 1.5. */
static const char LOSS[] =
    "Lines STORAGE 2\n GENERATE (Exponential(1,0,1))\nDial GATE SNF Lines,Lost\n ENTER Lines\n"
    " ADVANCE (Exponential(1,0,1.5))\n LEAVE Lines\n TERMINATE\nLost TERMINATE\n";
/* Three parts, each reworked until it passes. */
static const char REWORK[] =
    " GENERATE ,,,3\nWork ADVANCE (Exponential(1,0,1))\nCheck TRANSFER .3,,Work\n TERMINATE 1\n START 3\n";
/* Lognormal, with mean exp(1/2) and skewness 6.2. */
static const char SKEWED[] =
    " GENERATE ,,,1\n SAVEVALUE Claim,(Exp(Normal(1,0,1)))\n TERMINATE 1\n START 1\n";
static const char RARE[] =
    " GENERATE 1\nCheck TRANSFER .001,,Fault\n TERMINATE 1\nFault TERMINATE 1\n START 20\n";
/* M/M/1. */
static const char QUEUE[] =
    "Load EQU 0.9\n GENERATE (Exponential(1,0,1))\n QUEUE Line\n SEIZE Desk\n DEPART Line\n"
    " ADVANCE (Exponential(1,0,Load))\n RELEASE Desk\n TERMINATE\n";
/* The mean cost is 5.2^2 + (5.2 - Stock)^2, so a stock of 5 is best, and 6 is worse by 0.6. */
static const char STOCK[] =
    "Stock EQU 1\n GENERATE ,,,1\n SAVEVALUE Cost,((Exponential(1,0,5.2)-Stock)^2)\n TERMINATE 1\n START 1\n";
/* A fixed fraction, one that differs between transactions, a rare one and a PICK. */
static const char ROUTES[] =
    " GENERATE 1\nFixed TRANSFER .3,,Own\n ASSIGN Share,50\n TRANSFER ,Varied\nOwn ASSIGN Share,600\n"
    "Varied TRANSFER P$Share,,Rare\n ADVANCE\nRare TRANSFER .002,,Choose\n ADVANCE\n"
    "Choose TRANSFER PICK,One,Three\nOne TERMINATE 1\n TERMINATE 1\nThree TERMINATE 1\n START 100\n";

/* Erlang's B for 1, 2 and 3 lines. */
#define LOST_1 (3.0 / 5)
#define LOST_2 (9.0 / 29)
#define LOST_3 (9.0 / 67)
#define BUSY(lost, lines) (1.5 * (1 - (lost)) / (lines))

#define UTILISATION "storage/utilisation/Lines"
#define LOST "routing/frequency/Dial:Lost"
#define LINE "queue/mean_length/Line"

typedef struct Trial Trial;
struct Trial {
    const char *title, *model, *options;
    bool (*succeeds)(const Trial *trial, const gpssmc_result *result);
    const char *metric;
    double truth;
    double least, most; /* the share of successes */
    int short_repetitions;
};

static double figure(const gpssmc_result *result, size_t scenario, const char *metric, const char *field) {
    double value = NAN;
    gpssmc_result_value(result, scenario, metric, field, &value, NULL);
    return value;
}

static bool holds(const gpssmc_result *result, size_t scenario, const char *metric, bool is_difference,
                  double truth) {
    return figure(result, scenario, metric, is_difference ? "difference_ci_low" : "ci_low") <= truth &&
           figure(result, scenario, metric, is_difference ? "difference_ci_high" : "ci_high") >= truth;
}

static bool covers(const Trial *trial, const gpssmc_result *result) {
    return holds(result, 0, trial->metric, false, trial->truth);
}

static bool covers_difference(const Trial *trial, const gpssmc_result *result) {
    return holds(result, 1, trial->metric, true, trial->truth);
}

static bool covers_all(const Trial *trial, const gpssmc_result *result) {
    (void)trial;
    static const double lost[] = {LOST_1, LOST_2, LOST_3};
    bool all = true;
    for (size_t s = 0; s < G_N_ELEMENTS(lost); s++) {
        double busy = BUSY(lost[s], (double)s + 1);
        all = all && holds(result, s, UTILISATION, false, busy) && holds(result, s, LOST, false, lost[s]);
        if (s > 0)
            all = all && holds(result, s, UTILISATION, true, busy - BUSY(LOST_1, 1)) &&
                  holds(result, s, LOST, true, lost[s] - LOST_1);
    }
    return all;
}

static bool picks(const Trial *trial, const gpssmc_result *result) {
    return gpssmc_result_best(result) == (int)trial->truth;
}

static bool passes(const Trial *trial, const gpssmc_result *result) {
    static const char *const branches[] = {"routing/frequency/Fixed:Own", "routing/frequency/Varied:Rare",
                                           "routing/frequency/Rare:Choose", "routing/frequency/Choose:One"};
    for (size_t i = 0; i < G_N_ELEMENTS(branches); i++)
        if (!(figure(result, 0, branches[i], "p_holm") >= trial->truth)) return false;
    return true;
}

#define WINDOW "until=60 warmup=20 "

static const Trial trials[] = {
    {"Plain: utilisation of a loss system", LOSS, WINDOW "replications=30", covers, UTILISATION,
     BUSY(LOST_2, 2), .93, .97, REPETITIONS},
    {"Plain: fraction in a short rework loop", REWORK, "replications=400", covers,
     "routing/frequency/Check:Work", 0.3, .93, .97, REPETITIONS},
    {"Plain: lognormal", SKEWED, "replications=1000", covers, "savevalue/value/Claim", 1.6487212707001282,
     .93, 1, 200},
    {"Plain: branch of 1 in 1,000", RARE, "replications=200", covers, "routing/frequency/Check:Fault", 0.001,
     .93, 1, 200},
    {"Plain: queue at 90% load", QUEUE, "until=6000 warmup=3000 replications=100", covers, LINE, 8.1, .93, 1,
     20},
    {"Sequential: utilisation", LOSS, WINDOW "precision=0.005", covers, UTILISATION, BUSY(LOST_2, 2), .93, 1,
     100},
    {"Sequential: lognormal", SKEWED, "precision=10% metric=Claim", covers, "savevalue/value/Claim",
     1.6487212707001282, .93, 1, 200},
    {"Sequential: branch of 1 in 1,000", RARE, "precision=30%", covers, "routing/frequency/Check:Fault",
     0.001, .93, 1, 100},
    {"Control variates: utilisation", LOSS, WINDOW "replications=100 control-variates", covers, UTILISATION,
     BUSY(LOST_2, 2), .93, 1, 200},
    {"Control variates: lognormal", SKEWED, "replications=2000 control-variates", covers,
     "savevalue/value/Claim", 1.6487212707001282, .93, 1, 100},
    {"Control variates: queue at 90% load", QUEUE, "until=6000 warmup=3000 replications=200 control-variates",
     covers, LINE, 8.1, .93, 1, 10},
    {"Control variates and sequential", LOSS, WINDOW "precision=0.003 control-variates", covers, UTILISATION,
     BUSY(LOST_2, 2), .93, 1, 100},
    {"Paired: 3 lines minus 2", LOSS, WINDOW "replications=30 sweep=Lines=2,3", covers_difference,
     UTILISATION, BUSY(LOST_3, 3) - BUSY(LOST_2, 2), .93, 1, 200},
    {"Automatic warm-up: utilisation", LOSS, "until=40 warmup=auto replications=5000", covers, UTILISATION,
     BUSY(LOST_2, 2), .93, 1, 20},
    {"Automatic warm-up: queue at 80% load", QUEUE, "set=Load=0.8 until=800 warmup=auto replications=2000",
     covers, LINE, 3.2, .93, 1, 10},
    {"Automatic warm-up: queue at 90% load", QUEUE, "until=4000 warmup=auto replications=200", covers, LINE,
     8.1, .93, 1, 4},
    {"Simultaneous: 10 intervals", LOSS,
     WINDOW "replications=50 sweep=Lines=1:3 simultaneous metric=" UTILISATION " metric=" LOST, covers_all,
     NULL, 0, .93, 1, 200},
    {"Best of 10", STOCK, "sweep=Stock=1:10 best=min delta=0.5 metric=Cost", picks, NULL, 4, .95, 1, 100},
    {"Correct TRANSFERs pass at the 5% level", ROUTES, "replications=20", passes, NULL, 0.05, .94, 1, 400},
    {"Correct TRANSFERs pass at the 0.1% level", ROUTES, "replications=20", passes, NULL, 0.001, .997, 1,
     REPETITIONS},
};

typedef struct {
    bool has_succeeded;
    double replications, effort; /* the second as a share of running every scenario to the end */
} Outcome;

static void require(gpssmc_status status, const gpssmc_diagnostics *diagnostics) {
    if (status == GPSSMC_OK) return;
    for (size_t i = 0; gpssmc_diagnostics_get(diagnostics, i); i++)
        fprintf(stderr, "%s\n", gpssmc_diagnostics_get(diagnostics, i)->text);
    exit(1);
}

static double effort_of(const gpssmc_result *result) {
    size_t count = gpssmc_result_sample_count(result), run = 0, scenarios = 0;
    if (gpssmc_result_best(result) < 0) return 1;
    g_autofree double *samples = g_new(double, count);
    for (; gpssmc_result_scenario(result, scenarios); scenarios++) {
        require(gpssmc_result_samples(result, scenarios, "run/duration/CLOCK", samples, count, NULL), NULL);
        for (size_t i = 0; i < count; i++) run += !isnan(samples[i]);
    }
    return (double)run / (double)(count * scenarios);
}

static Outcome repeat(const Trial *trial, int seed) {
    gpssmc_diagnostics *diagnostics = gpssmc_diagnostics_new();
    gpssmc_options *options = gpssmc_options_new();
    g_autofree char *line = g_strdup_printf(
        "threads=1 seed=%d %s%s", seed, trial->succeeds == picks ? "" : "keep-samples=0 ", trial->options);
    g_auto(GStrv) words = g_strsplit(line, " ", 0);
    for (char **word = words; *word; word++) {
        g_auto(GStrv) sides = g_strsplit(*word, "=", 2);
        require(gpssmc_options_set(options, sides[0], sides[1], diagnostics), diagnostics);
    }
    gpssmc_model *model;
    gpssmc_result *result;
    require(gpssmc_model_from_text("coverage.gps", trial->model, options, &model, diagnostics), diagnostics);
    require(gpssmc_run(model, options, NULL, &result, diagnostics), diagnostics);
    Outcome outcome = {trial->succeeds(trial, result), (double)gpssmc_result_replications(result),
                       effort_of(result)};
    gpssmc_result_free(result);
    gpssmc_model_free(model);
    gpssmc_options_free(options);
    gpssmc_diagnostics_free(diagnostics);
    return outcome;
}

static bool run_trial(const Trial *trial, int repetitions) {
    double successes = 0, replications = 0, effort = 0;
#pragma omp parallel for schedule(dynamic) reduction(+ : successes, replications, effort)
    for (int seed = 1; seed <= repetitions; seed++) {
        Outcome outcome = repeat(trial, seed);
        successes += outcome.has_succeeded;
        replications += outcome.replications;
        effort += outcome.effort;
    }
    /* A shortened row is held to the same share, less its own sampling error. */
    double share = successes / repetitions;
    double slack =
        repetitions < REPETITIONS ? 2.5 * sqrt(trial->least * (1 - trial->least) / repetitions) : 0;
    bool is_met = share >= trial->least - slack && share <= trial->most &&
                  (trial->succeeds != picks || effort / repetitions < 0.5);
    printf("| %s | %d | %.0f", trial->title, repetitions, replications / repetitions);
    if (trial->succeeds == picks) printf(", at %.0f%% of the effort", 100 * effort / repetitions);
    printf(" | %.1f%%%s |\n", 100 * share, is_met ? "" : " **misses its goal**");
    fflush(stdout);
    return is_met;
}

int main(int count, char **words) {
    bool is_short = count > 1 && strcmp(words[1], "--short") == 0, is_met = true;
    const char *wanted = count > 1 + is_short ? words[1 + is_short] : "";
    puts("| Method and model | Studies | Replications each | Right |\n|---|--:|--:|--:|");
    for (size_t i = 0; i < G_N_ELEMENTS(trials); i++)
        if (strstr(trials[i].title, wanted))
            is_met &= run_trial(&trials[i], is_short ? trials[i].short_repetitions : REPETITIONS);
    return !is_met;
}

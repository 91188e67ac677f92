/* Every figure of a result. The file, the printed forms and the stopping rules all read this one table. */
#pragma once

#include "result/result.h"
#include "stats/interval.h"

typedef enum {
    WHERE_ALWAYS,
    WHERE_RATIO,
    WHERE_SAMPLED,
    WHERE_COMPARED,
    WHERE_ADJUSTED,
    WHERE_SIMULTANEOUS,
    WHERE_ROUTING,
    WHERE_VERDICT, /* routing too, and the number is a Verdict */
} Where;

/* X(constant, name in the result file, which statistics and studies have it) */
#define FIELDS(X) \
    X(ESTIMATE, "estimate", ALWAYS) \
    X(STD_ERROR, "std_error", ALWAYS) \
    X(CI_LOW, "ci_low", ALWAYS) \
    X(CI_HIGH, "ci_high", ALWAYS) \
    X(CONFIDENCE, "confidence", SIMULTANEOUS) \
    X(REPLICATION_MEAN, "replication_mean", RATIO) \
    X(REPLICATION_STD_ERROR, "replication_std_error", RATIO) \
    X(Q05, "q05", SAMPLED) \
    X(Q50, "q50", SAMPLED) \
    X(Q95, "q95", SAMPLED) \
    X(DIFFERENCE, "difference", COMPARED) \
    X(DIFFERENCE_CI_LOW, "difference_ci_low", COMPARED) \
    X(DIFFERENCE_CI_HIGH, "difference_ci_high", COMPARED) \
    X(PLAIN_ESTIMATE, "plain_estimate", ADJUSTED) \
    X(PLAIN_CI_LOW, "plain_ci_low", ADJUSTED) \
    X(PLAIN_CI_HIGH, "plain_ci_high", ADJUSTED) \
    X(TAKEN, "taken", ROUTING) \
    X(VISITS, "visits", ROUTING) \
    X(DECLARED, "declared", ROUTING) \
    X(Z, "z", ROUTING) \
    X(P_VALUE, "p_value", ROUTING) \
    X(P_HOLM, "p_holm", ROUTING) \
    X(VERDICT, "verdict", VERDICT) \
    X(EXPECTED, "expected", ROUTING) \
    X(EXPECT_VERDICT, "expect_verdict", VERDICT)

typedef enum {
#define X(constant, name, where) FIELD_##constant,
    FIELDS(X)
#undef X
        FIELD_COUNT
} Field;

typedef struct {
    const char *name;
    Where where;
} FieldInfo;

extern const FieldInfo field_info[FIELD_COUNT];

typedef enum { VERDICT_NONE, VERDICT_PASS, VERDICT_FAIL, VERDICT_INCONCLUSIVE } Verdict;
const char *verdict_name(double verdict);

typedef struct {
    char *name;
    int slot, point;
    double replications, failed; /* those that reported, and those that ended in an error stop */
    int controls;                /* control variates in use */
} Scenario;

/* One --expect in one scenario. */
typedef struct {
    int scenario;
    char *branch; /* SITE:DEST */
    double expected, tolerance, estimate;
    Interval interval;
    Verdict verdict;
} Check;

struct Summary {
    Ledger *ledger; /* sorted, so each statistic's columns stand together */
    const Catalog *catalog;
    Node total;
    int width;
    Scenario *scenarios; /* each point's reports stand together */
    int scenario_count;
    char **metrics; /* for each column its kind/statistic/ENTITY, or NULL if it is no metric */
    bool *chosen;   /* by --metric, or else for the default summary */
    double *figures;
    GArray *checks;
    uint64_t kept;   /* samples */
    uint64_t failed; /* error stops in all scenarios */
    int joint;       /* how many intervals hold together under --simultaneous */
};

/* With no quantiles yet. */
Summary *summary_new(const Result *result);
void summary_free(Summary *summary);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Summary, summary_free)

bool summary_add_quantiles(Summary *summary, const Result *result, GError **error);

/* Gives the result a new summary, quantiles included. */
bool result_summarise(Result *result, GError **error);

static inline double *summary_figure(const Summary *summary, Field field, int scenario, int column) {
    size_t line = (size_t)field * (size_t)summary->scenario_count + (size_t)scenario;
    return summary->figures + line * (size_t)summary->width + (size_t)column;
}

static inline int summary_statistic(const Summary *summary, int column) {
    return catalog_heading(summary->catalog, column)->statistic;
}

/* Where the columns of the same statistic as `column` end. */
int statistic_end(const Catalog *catalog, int column);

/* The slot of the scenario with this index. */
int scenario_slot(int scenario, int points, int slots);

bool summary_has_field(const Summary *summary, const Settings *settings, int statistic, Field field);

/* A column of one slot of a ledger's total. */
Series total_series(const Node *total, const Catalog *catalog, int slot, int column);
Series summary_series(const Summary *summary, int scenario, int column);

/* The interval of a series of this statistic, without control variates. */
Interval plain_interval(Series series, int statistic, double confidence);

/* The sum of a column's numerators; 0 for NO_COLUMN. */
double summary_sum(const Summary *summary, int scenario, int column);

/* The column of a metric's full name, in any case, or NO_COLUMN. */
int summary_find(const Summary *summary, const char *metric);

/* A --metric that matches nothing, or NULL. */
const char *summary_unmatched(const Summary *summary, const Settings *settings);

/* The scenario that --best has chosen, or -1. */
int result_best(const Result *result);

/* Fills in the ROUTING and VERDICT fields and the checks. */
void summary_add_routing(Summary *summary, const Result *result);

/* By its name or number; NULL if there is none. */
const BlockOutline *find_block(const Outline *outline, const char *name);

/* Refuses an --expect that names no routing site or no block. */
bool expectations_fit(const Result *result, GError **error);

/* How many replications must pass without an event before a mean of 0 or 1 is trusted to within `margin`.
 * What did not happen in n has, at 95%, a chance below 3/n. A margin of 0 stands for a relative one. */
double uneventful_replications(double margin);

/* Whether --precision looks at this column. */
bool summary_is_judged(const Summary *summary, const Settings *settings, int column);

/* A judged metric that --precision is still waiting for. */
typedef struct {
    int scenario, column;
    double half_width, wanted;
    double needed; /* replications, in all */
    enum { LAG_WIDE, LAG_SKEWED, LAG_UNEVENTFUL } reason;
} Laggard;

/* The worst first. `judged`, which may be NULL, receives how many metrics the rule looks at. */
GArray *summary_laggards(const Summary *summary, const Result *result, int *judged);

/* Sentences that a reader needs beside the figures: the window, caveats, and what the stopping rules found.
 */
GPtrArray *result_remarks(const Result *result);

/* The last of those, which say that the figures may mislead. */
GPtrArray *result_cautions(const Result *result);

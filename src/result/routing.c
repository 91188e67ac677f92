/* The two checks of routing: that the engine draws what the model declares, and that the model routes as
 * --expect says. */
#include <math.h>
#include <string.h>

#include "result/messages.h"
#include "result/summary.h"
#include "stats/validation.h"

static const double FAILING_LEVEL = 0.001;

/* The columns of one site in one scenario. */
typedef struct {
    int scenario, first, end;
} Site;

static int site_end(const Summary *summary, int first) {
    int end = first, block = catalog_heading(summary->catalog, first)->block;
    while (end < summary->width && summary_statistic(summary, end) == STAT_ROUTING_FREQUENCY &&
           catalog_heading(summary->catalog, end)->block == block)
        end++;
    return end;
}

/* Tests the exits that have a declared fraction, which a computed one may lack. NaN if there are none. */
static double test_site(Summary *summary, Site site) {
    g_autofree Branch *branches = g_new(Branch, site.end - site.first);
    size_t count = 0;
    int s = site.scenario;
    for (int c = site.first; c < site.end; c++) {
        Series series = summary_series(summary, s, c);
        Branch branch = {.taken = series_moment(series, SUM_K), .visits = series_moment(series, SUM_N)};
        *summary_figure(summary, FIELD_TAKEN, s, c) = branch.taken;
        *summary_figure(summary, FIELD_VISITS, s, c) = branch.visits;
        int declared = catalog_find(summary->catalog, STAT_ROUTING_DECLARED,
                                    catalog_heading(summary->catalog, c)->entity);
        if (declared == NO_COLUMN || branch.visits == 0) continue;
        series = summary_series(summary, s, declared);
        branch.expected = series_moment(series, SUM_K);
        branch.variance = series_moment(series, SUM_N);
        *summary_figure(summary, FIELD_DECLARED, s, c) = branch.expected / branch.visits;
        *summary_figure(summary, FIELD_Z, s, c) = branch_z(branch);
        branches[count++] = branch;
    }
    return count > 0 ? site_p_value(branches, count) : NAN;
}

static void put_for_site(Summary *summary, Site site, Field field, double value) {
    for (int c = site.first; c < site.end; c++) *summary_figure(summary, field, site.scenario, c) = value;
}

static void validate(Summary *summary) {
    g_autoptr(GArray) sites = g_array_new(FALSE, FALSE, sizeof(Site));
    g_autoptr(GArray) p_values = g_array_new(FALSE, FALSE, sizeof(double));
    for (int first = 0, end; first < summary->width; first = MAX(end, first + 1)) {
        end = site_end(summary, first);
        for (int s = 0; end > first && s < summary->scenario_count; s++) {
            Site site = {s, first, end};
            double p_value = test_site(summary, site);
            put_for_site(summary, site, FIELD_P_VALUE, p_value);
            put_for_site(summary, site, FIELD_VERDICT, VERDICT_NONE);
            put_for_site(summary, site, FIELD_EXPECT_VERDICT, VERDICT_NONE);
            if (isnan(p_value)) continue;
            g_array_append_val(sites, site);
            g_array_append_val(p_values, p_value);
        }
    }
    holm_adjust((double *)(void *)p_values->data, p_values->len);
    for (guint i = 0; i < sites->len; i++) {
        double p_holm = g_array_index(p_values, double, i);
        put_for_site(summary, g_array_index(sites, Site, i), FIELD_P_HOLM, p_holm);
        put_for_site(summary, g_array_index(sites, Site, i), FIELD_VERDICT,
                     p_holm < FAILING_LEVEL ? VERDICT_FAIL : VERDICT_PASS);
    }
}

/* By label or by number. */
const BlockOutline *find_block(const Outline *outline, const char *name) {
    guint64 number;
    if (!outline->blocks) return NULL;
    if (g_ascii_string_to_unsigned(name, 10, 1, (guint64)outline->block_count, &number, NULL))
        return &outline->blocks[number - 1];
    for (int i = 0; i < outline->block_count; i++)
        if (strcmp(outline->blocks[i].name, name) == 0) return &outline->blocks[i];
    return NULL;
}

static bool refuse_site(const Outline *outline, const char *name, GError **error) {
    g_autoptr(GString) sites = g_string_new(NULL);
    for (int i = 0; i < outline->block_count && sites->len < 200; i++)
        if (outline->blocks[i].is_routing_site)
            g_string_append_printf(sites, "%s%s", sites->len ? ", " : "", outline->blocks[i].name);
    return refuse(error, "--expect: %s is not a block with a choice of exits; the model has %s", name,
                  sites->len ? sites->str : "none");
}

bool expectations_fit(const Result *result, GError **error) {
    for (guint i = 0; i < result->settings->expectations->len; i++) {
        const Expectation *expectation = &g_array_index(result->settings->expectations, Expectation, i);
        const BlockOutline *site = find_block(&result->outline, expectation->site);
        if (!site || !site->is_routing_site) return refuse_site(&result->outline, expectation->site, error);
        if (!find_block(&result->outline, expectation->destination))
            return refuse(error, "--expect: the model has no block %s", expectation->destination);
    }
    return true;
}

static double default_tolerance(double fraction) {
    double tenth = fmin(fraction, 1 - fraction) / 10;
    return tenth > 0 ? fmin(0.005, tenth) : 0.005;
}

static Verdict judge(const Check *check) {
    double low = check->expected - check->tolerance, high = check->expected + check->tolerance;
    if (check->interval.low >= low && check->interval.high <= high) return VERDICT_PASS;
    return check->interval.low > high || check->interval.high < low ? VERDICT_FAIL : VERDICT_INCONCLUSIVE;
}

static void run_check(Summary *summary, const Settings *settings, Check *check, const char *site) {
    int s = check->scenario, c = catalog_find(summary->catalog, STAT_ROUTING_FREQUENCY, check->branch);
    if (c == NO_COLUMN) {
        /* No transaction went this way, so it has no column. */
        double visits = summary_sum(summary, s, catalog_find(summary->catalog, STAT_ROUTING_VISITS, site));
        Estimate never = {visits > 0 ? 0 : NAN, 0, summary->scenarios[s].replications - 1};
        check->estimate = never.value;
        check->interval = wilson_interval(never, visits, settings->confidence);
        check->verdict = judge(check);
        return;
    }
    check->estimate = *summary_figure(summary, FIELD_ESTIMATE, s, c);
    check->interval = (Interval){*summary_figure(summary, FIELD_CI_LOW, s, c),
                                 *summary_figure(summary, FIELD_CI_HIGH, s, c)};
    *summary_figure(summary, FIELD_EXPECTED, s, c) = check->expected;
    *summary_figure(summary, FIELD_EXPECT_VERDICT, s, c) = check->verdict = judge(check);
}

void summary_add_routing(Summary *summary, const Result *result) {
    validate(summary);
    const Settings *settings = result->settings;
    for (guint i = 0; i < settings->expectations->len; i++) {
        const Expectation *expectation = &g_array_index(settings->expectations, Expectation, i);
        const BlockOutline *site = find_block(&result->outline, expectation->site);
        const BlockOutline *destination = find_block(&result->outline, expectation->destination);
        for (int s = 0; site && destination && s < summary->scenario_count; s++) {
            Check check = {.scenario = s,
                           .branch = g_strconcat(site->name, ":", destination->name, NULL),
                           .expected = expectation->fraction,
                           .tolerance = settings->tolerance > 0 ? settings->tolerance
                                                                : default_tolerance(expectation->fraction)};
            run_check(summary, settings, &check, site->name);
            g_array_append_val(summary->checks, check);
        }
    }
}

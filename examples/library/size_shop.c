/* Adds mechanics to a shop until a job surely waits less than half an hour on average. */
#include <stdio.h>

#include <gpssmc/gpssmc.h>

static const char SHOP[] = "Mechanics STORAGE   4\n"
                           "          GENERATE  (Exponential(1,0,1))\n"
                           "          QUEUE     Line\n"
                           "          ENTER     Mechanics\n"
                           "          DEPART    Line\n"
                           "          ADVANCE   (Exponential(1,0,3))\n"
                           "          LEAVE     Mechanics\n"
                           "          TERMINATE 1\n"
                           "          START     5000\n";
static const char WAIT[] = "queue/mean_wait/Line";

static gpssmc_status measure(const gpssmc_model *model, int mechanics, double *low, double *high,
                             gpssmc_diagnostics *diagnostics) {
    char capacity[32];
    snprintf(capacity, sizeof capacity, "Mechanics=%d", mechanics);
    gpssmc_options *options = gpssmc_options_new();
    gpssmc_result *result = NULL;
    gpssmc_status status = gpssmc_options_set(options, "set", capacity, diagnostics);
    if (!status) status = gpssmc_options_set(options, "replications", "200", diagnostics);
    if (!status) status = gpssmc_run(model, options, NULL, &result, diagnostics);
    if (!status) status = gpssmc_result_value(result, 0, WAIT, "ci_low", low, diagnostics);
    if (!status) status = gpssmc_result_value(result, 0, WAIT, "ci_high", high, diagnostics);
    gpssmc_result_free(result);
    gpssmc_options_free(options);
    return status;
}

int main(void) {
    gpssmc_diagnostics *diagnostics = gpssmc_diagnostics_new();
    gpssmc_model *model = NULL;
    gpssmc_status status = gpssmc_model_from_text("shop.gps", SHOP, NULL, &model, diagnostics);
    double low = 0, high = 1;
    for (int mechanics = 4; !status && high >= 0.5; mechanics++) {
        status = measure(model, mechanics, &low, &high, diagnostics);
        if (!status) printf("%d mechanics: a job waits %.3f to %.3f hours\n", mechanics, low, high);
    }
    const gpssmc_diagnostic *item;
    for (size_t i = 0; (item = gpssmc_diagnostics_get(diagnostics, i)); i++)
        if (item->severity != GPSSMC_NOTE) fprintf(stderr, "%s\n", item->text);
    gpssmc_model_free(model);
    gpssmc_diagnostics_free(diagnostics);
    return (int)status;
}

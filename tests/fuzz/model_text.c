/* Fuzzes the translator. What it accepts is also run briefly, since the kernel trusts the model. */
#include "lang/console.h"
#include "lang/text.h"
#include "lang/translate.h"
#include "output/standard_report.h"

enum { MOST_MEMORY = 8 << 20, MOST_TRANSACTIONS = 1000, MOST_DEPTH = 20 };

static void report(void *sim, const Record *record) {
    g_autoptr(GString) text = g_string_new(NULL);
    standard_report_append(text, sim, record->ordinal);
}

static bool give_up(void *context G_GNUC_UNUSED) { return false; }

static void run_briefly(const Model *model) {
    static const double values[] = {1};
    RunSettings settings = run_settings_default();
    settings.settings = values;
    settings.limits.memory = MOST_MEMORY;
    settings.limits.transactions = MOST_TRANSACTIONS;
    settings.limits.depth = MOST_DEPTH;
    Simulation *sim = simulation_new(model);
    simulation_run(sim, &settings, 1, &(Observer){.context = sim, .report = report, .carry_on = give_up});
    simulation_free(sim);
}

/* The first line may be "?" and a setting, "=" and a ratio, or "!" and a text for DoCommand. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (!g_utf8_validate_len((const char *)data, size, NULL)) return 0;
    g_autofree char *text = text_decode((const char *)data, size, NULL);
    if (!text) return 0;
    size_t extra_length = strchr("?=!", *text) ? strcspn(text, "\n") : 0;
    g_autofree char *extra = g_strndup(text + (extra_length > 0), MAX(extra_length, 1) - 1);
    const char *const extras[] = {extra};
    TranslateRequest request = {
        .settings = extras, .setting_count = *text == '?', .ratios = extras, .ratio_count = *text == '='};
    g_autoptr(GPtrArray) diagnostics = diagnostics_new();
    Model *model = translate_text("fuzz.gps", text + extra_length, &request, diagnostics);
    g_assert(model || diagnostics->len);
    for (unsigned i = 0; i < diagnostics->len; i++) {
        g_autofree char *message = diagnostic_format(diagnostics->pdata[i]);
        g_assert(g_utf8_validate(message, -1, NULL));
    }
    if (!model) return 0;
    Console *console = console_new(model);
    console_translate(console, extra);
    console_free(console);
    run_briefly(model);
    model_free(model);
    return 0;
}

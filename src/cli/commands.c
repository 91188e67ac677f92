#include <sys/resource.h>

#include "cli.h"

/* Frees the result. Only the table and JSON have room for the cautions, so otherwise they become warnings. */
static gpssmc_status present(Invocation *invocation, gpssmc_result *result, gpssmc_status status) {
    Terminal *terminal = &invocation->terminal;
    if (!result) return status;
    const char *format = gpssmc_options_get(invocation->options, "format");
    char *text = NULL;
    if (terminal->is_quiet || (format && g_ascii_strcasecmp(format, "table") != 0))
        gpssmc_result_cautions(result, terminal->diagnostics);
    if (!terminal->is_quiet &&
        gpssmc_result_format(result, format, &text, terminal->diagnostics) != GPSSMC_OK)
        status = GPSSMC_ERROR;
    if (text) terminal_print(terminal, text);
    gpssmc_free(text);
    gpssmc_result_free(result);
    return status;
}

static gpssmc_status load_model(Invocation *invocation, gpssmc_model **model) {
    gpssmc_status status = gpssmc_model_from_file(invocation->model_path, invocation->options, model,
                                                  invocation->terminal.diagnostics);
    return gpssmc_ranks_agree(status, invocation->terminal.diagnostics);
}

static gpssmc_status run(Invocation *invocation) {
    gpssmc_model *model;
    gpssmc_result *result = NULL;
    gpssmc_status status = load_model(invocation, &model);
    terminal_flush(&invocation->terminal);
    gpssmc_monitor monitor = {terminal_progress, &invocation->terminal};
    if (status == GPSSMC_OK)
        status = gpssmc_run_to_file(model, invocation->options, &monitor, &result,
                                    invocation->terminal.diagnostics);
    gpssmc_model_free(model);
    return present(invocation, result, status);
}

static gpssmc_status report(Invocation *invocation) {
    /* Some warnings depend on the size of the study. */
    gpssmc_options_set(invocation->options, "replications", "1", NULL);
    gpssmc_model *model;
    gpssmc_status status = load_model(invocation, &model);
    terminal_flush(&invocation->terminal);
    gpssmc_printer printer = {terminal_print, &invocation->terminal};
    if (status == GPSSMC_OK)
        status = gpssmc_report(model, invocation->options, &printer, invocation->terminal.diagnostics);
    gpssmc_model_free(model);
    return status;
}

static gpssmc_status check(Invocation *invocation) {
    gpssmc_model *model;
    gpssmc_status status = load_model(invocation, &model);
    gpssmc_model_free(model);
    terminal_flush(&invocation->terminal);
    g_autofree char *verdict = g_strdup_printf("%s: no errors\n", invocation->model_path);
    if (status == GPSSMC_OK) terminal_print(&invocation->terminal, verdict);
    return status;
}

static gpssmc_status show(Invocation *invocation) {
    gpssmc_result *result;
    gpssmc_status status = gpssmc_result_load(invocation->operands[0], invocation->options, &result,
                                              invocation->terminal.diagnostics);
    return present(invocation, result, status);
}

static gpssmc_status merge(Invocation *invocation) {
    /* Each shard that has samples stays open. */
    struct rlimit files;
    if (getrlimit(RLIMIT_NOFILE, &files) == 0)
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){files.rlim_max, files.rlim_max});
    gpssmc_result *result;
    gpssmc_status status =
        gpssmc_merge((const char *const *)invocation->operands, (size_t)invocation->operand_count,
                     invocation->options, &result, invocation->terminal.diagnostics);
    return present(invocation, result, status);
}

const Command commands[] = {
    {"run", "MODEL|STUDY.ini", "Replicate a model, print the summary and write the HDF5 file", GPSSMC_FOR_RUN,
     run},
    {"report", "MODEL", "Print one replication as GPSS World's standard report", GPSSMC_FOR_REPORT, report},
    {"check", "MODEL", "List a model's errors and warnings", GPSSMC_FOR_CHECK, check},
    {"show", "RESULT.h5", "Print the summary of a stored result", GPSSMC_FOR_SHOW, show},
    {"merge", "PART.h5...", "Join the shards of a study", GPSSMC_FOR_MERGE, merge},
    {0},
};

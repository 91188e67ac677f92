/* From the words of the command line to a command. */
#include <getopt.h>
#include <signal.h>
#include <string.h>

#include "cli.h"

enum { FIRST_LONG_OPTION = 256, HELP = 'h' };

/* An option as it was typed. */
typedef struct {
    const gpssmc_option *option;
    const char *value;
} Typed;

G_GNUC_PRINTF(3, 4)
static gpssmc_status wrong_usage(const Terminal *terminal, const Command *command, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (!terminal->is_silent)
        fprintf(stderr, "gpssmc: error: %s; see `gpssmc %s%s--help`\n", message, command ? command->name : "",
                command ? " " : "");
    return GPSSMC_USAGE;
}

static const Command *find_command(const char *name) {
    for (const Command *command = commands; command->name; command++)
        if (strcmp(command->name, name) == 0) return command;
    return NULL;
}

static gpssmc_status print_help(Terminal *terminal, const char *subject) {
    g_autoptr(GString) text = g_string_new(NULL);
    if (strcmp(subject, "man") == 0)
        man_page_append(text);
    else if (strcmp(subject, "bash") == 0)
        completion_append(text);
    else
        help_append(text, find_command(subject));
    terminal_print(terminal, text->str);
    return GPSSMC_OK;
}

static GArray *getopt_table(GString *letters) {
    GArray *table = g_array_new(TRUE, TRUE, sizeof(struct option));
    const gpssmc_option *option;
    for (size_t i = 0; (option = gpssmc_option_get(i)); i++) {
        struct option entry = {option->name, option->value ? required_argument : no_argument, NULL,
                               FIRST_LONG_OPTION + (int)i};
        g_array_append_val(table, entry);
        if (option->letter) g_string_append_printf(letters, "%c%s", option->letter, option->value ? ":" : "");
    }
    struct option help = {"help", no_argument, NULL, HELP};
    return g_array_append_val(table, help);
}

static const gpssmc_option *option_for(int code) {
    if (code >= FIRST_LONG_OPTION) return gpssmc_option_get((size_t)(code - FIRST_LONG_OPTION));
    const gpssmc_option *option;
    for (size_t i = 0; (option = gpssmc_option_get(i)) && option->letter != code; i++) continue;
    return option;
}

static bool takes_model(const Command *command) {
    return !(command->kind & (GPSSMC_FOR_SHOW | GPSSMC_FOR_MERGE));
}

/* `words` starts at the command's name. A request for help leaves no operands. */
static gpssmc_status read_words(Invocation *invocation, const Command *command, int count, char **words,
                                GArray *typed) {
    const Terminal *terminal = &invocation->terminal;
    /* The leading "-" keeps options after operands whatever POSIXLY_CORRECT says. */
    g_autoptr(GString) letters = g_string_new("-:h");
    g_autoptr(GArray) table = getopt_table(letters);
    int operands = 0;
    for (int code; (code = getopt_long(count, words, letters->str, (struct option *)(void *)table->data,
                                       NULL)) != -1;) {
        if (code == HELP) return print_help(&invocation->terminal, command->name);
        if (code == 1) {
            words[operands++] = optarg;
            continue;
        }
        Typed item = {option_for(code), optarg};
        if (code == ':') return wrong_usage(terminal, command, "%s needs a value", words[optind - 1]);
        if (!item.option && optopt >= FIRST_LONG_OPTION)
            return wrong_usage(terminal, command, "--%s takes no value", option_for(optopt)->name);
        if (!item.option && optopt) return wrong_usage(terminal, command, "there is no option -%c", optopt);
        if (!item.option) return wrong_usage(terminal, command, "there is no option %s", words[optind - 1]);
        /* A run's command replays as it stands, but for the form of the summary. */
        bool is_passed_over = command->kind == GPSSMC_FOR_REPORT && item.option->commands & GPSSMC_FOR_RUN &&
                              strcmp(item.option->name, "format") != 0;
        if (!(item.option->commands & command->kind) && !is_passed_over)
            return wrong_usage(terminal, command, "%s has no use for --%s", command->name, item.option->name);
        g_array_append_val(typed, item);
    }
    while (optind < count) words[operands++] = words[optind++];
    if (operands == 0) return wrong_usage(terminal, command, "%s needs %s", command->name, command->operands);
    if (operands > 1 && command->kind != GPSSMC_FOR_MERGE)
        return wrong_usage(terminal, command, "%s takes one file, and \"%s\" is a second", command->name,
                           words[1]);
    if (takes_model(command) && g_str_has_suffix(words[0], ".h5"))
        return wrong_usage(
            terminal, command,
            "%s is a result, not a model; `gpssmc show` prints it, with the command that resumes it",
            words[0]);
    invocation->operands = words;
    invocation->operand_count = operands;
    return GPSSMC_OK;
}

static bool is_study(const Command *command, const char *path) {
    g_autofree char *lower = g_ascii_strdown(path, -1);
    return takes_model(command) && g_str_has_suffix(lower, ".ini");
}

static gpssmc_status invoke(Invocation *invocation, const Command *command, int count, char **words) {
    gpssmc_diagnostics *diagnostics = invocation->terminal.diagnostics;
    g_autoptr(GArray) typed = g_array_new(FALSE, FALSE, sizeof(Typed));
    char *study_model = NULL;
    gpssmc_status status = read_words(invocation, command, count, words, typed);
    if (invocation->operand_count > 0 && is_study(command, invocation->operands[0]))
        status = gpssmc_options_read_study(invocation->options, invocation->operands[0], &study_model,
                                           diagnostics);
    for (guint i = 0; status == GPSSMC_OK && i < typed->len; i++) {
        Typed item = g_array_index(typed, Typed, i);
        status = gpssmc_options_set(invocation->options, item.option->name, item.value, diagnostics);
    }
    status = gpssmc_ranks_agree(status, diagnostics);
    if (status == GPSSMC_OK && invocation->operand_count > 0) {
        invocation->model_path = study_model ? study_model : invocation->operands[0];
        invocation->terminal.is_quiet = gpssmc_options_get(invocation->options, "quiet");
        status = command->perform(invocation);
    }
    gpssmc_free(study_model);
    return status;
}

static gpssmc_status dispatch(Invocation *invocation, int count, char **words) {
    Terminal *terminal = &invocation->terminal;
    if (count < 2) return wrong_usage(terminal, NULL, "a command is needed, as in `gpssmc run MODEL`");
    if (strcmp(words[1], "help") == 0 || strcmp(words[1], "--help") == 0 || strcmp(words[1], "-h") == 0)
        return print_help(terminal, count > 2 ? words[2] : "");
    if (strcmp(words[1], "--version") == 0) {
        printf("gpssmc %s\n", gpssmc_version());
        return GPSSMC_OK;
    }
    const Command *command = find_command(words[1]);
    if (!command)
        return wrong_usage(terminal, NULL, "\"%s\" is not a command; to run a model, put `run` first",
                           words[1]);
    if (command->kind == GPSSMC_FOR_RUN) {
        int rank;
        catch_stop_signals();
        gpssmc_status status = gpssmc_ranks_start(&rank, terminal->diagnostics);
        terminal->is_silent = rank > 0;
        if (status != GPSSMC_OK) return status;
    }
    return invoke(invocation, command, count - 1, words + 1);
}

int main(int count, char **words) {
    /* A closed pipe and a file size limit become errors of the write, which are then reported. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    Invocation invocation = {.terminal.diagnostics = gpssmc_diagnostics_new(),
                             .options = gpssmc_options_new()};
    gpssmc_status status = terminal_close(&invocation.terminal, dispatch(&invocation, count, words));
    gpssmc_ranks_finish();
    gpssmc_options_free(invocation.options);
    gpssmc_diagnostics_free(invocation.terminal.diagnostics);
    /* A launcher kills every rank when one fails, perhaps before rank 0 has said why. */
    return invocation.terminal.is_silent ? 0 : (int)status;
}

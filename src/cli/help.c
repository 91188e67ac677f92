/* --help, the man page and bash completion. */
#include <string.h>

#include "cli.h"

enum { HELP_COLUMN = 32, LINE_WIDTH = 100 };

static const char PURPOSE[] = "run a GPSS World model thousands of times, and say how sure each figure is";
static const char EXIT_STATUSES[] =
    "0 done; 1 an error in the model, a replication or a file; 2 wrong usage; 3 an --expect did not pass; "
    "4 stopped early, with a result that --resume continues.";

static char *option_form(const gpssmc_option *option) {
    char letter[] = {'-', option->letter, ',', ' ', '\0'};
    return g_strconcat(option->letter ? letter : "", "--", option->name, option->value ? " " : NULL,
                       option->value, NULL);
}

static void append_entry(GString *text, const char *term, const char *meaning) {
    size_t column = strlen(term) + 2;
    g_string_append_printf(text, "  %s", term);
    g_auto(GStrv) words = g_strsplit(meaning, " ", 0);
    for (char **word = words; *word; word++) {
        bool is_first = word == words;
        if (is_first ? column + 2 > HELP_COLUMN : column + 1 + strlen(*word) > LINE_WIDTH) {
            g_string_append_c(text, '\n');
            column = 0;
        }
        size_t gap = column < HELP_COLUMN ? HELP_COLUMN - column : 1;
        g_string_append_printf(text, "%*s%s", (int)gap, "", *word);
        column += gap + strlen(*word);
    }
    g_string_append_c(text, '\n');
}

static void append_overview(GString *text) {
    g_string_append_printf(text, "gpssmc: %s\n\nUsage: gpssmc COMMAND FILE [OPTION...]\n\n", PURPOSE);
    for (const Command *command = commands; command->name; command++) {
        g_autofree char *form = g_strconcat(command->name, " ", command->operands, NULL);
        append_entry(text, form, command->purpose);
    }
    append_entry(text, "help COMMAND|man|bash",
                 "Print a command's options, the man page or the completion script");
    append_entry(text, "--version", "Print the version");
    g_string_append_c(text, '\n');
    append_entry(text, "Exit status", EXIT_STATUSES);
}

void help_append(GString *text, const Command *command) {
    if (!command) {
        append_overview(text);
        return;
    }
    g_string_append_printf(text, "Usage: gpssmc %s %s [OPTION...]\n%s.\n", command->name, command->operands,
                           command->purpose);
    const char *topic = "";
    const gpssmc_option *option;
    for (size_t i = 0; (option = gpssmc_option_get(i)); i++) {
        if (!(option->commands & command->kind)) continue;
        if (strcmp(topic, option->topic) != 0) g_string_append_printf(text, "\n%s\n", topic = option->topic);
        g_autofree char *form = option_form(option);
        append_entry(text, form, option->help);
    }
}

/* A line of running text, where a plain hyphen would be typeset as another character. */
static void append_roff(GString *text, const char *request, const char *line) {
    g_autoptr(GString) escaped = g_string_new(line);
    g_string_replace(escaped, "-", "\\-", 0);
    g_string_append_printf(text, "%s%s\n", request, escaped->str);
}

void man_page_append(GString *text) {
    g_string_append_printf(text, ".TH GPSSMC 1 \"\" \"gpssmc %s\"\n.SH NAME\ngpssmc \\- %s\n.SH SYNOPSIS\n",
                           gpssmc_version(), PURPOSE);
    for (const Command *command = commands; command->name; command++)
        g_string_append_printf(text, ".TP\n\\fBgpssmc %s\\fR %s [OPTION...]\n%s.\n", command->name,
                               command->operands, command->purpose);
    g_string_append(
        text,
        ".SH OPTIONS\nA study file has the line \\fBmodel = \\fIpath\\fR and the long options as keys.\n"
        "The command line wins over it.\n");
    const char *topic = "";
    const gpssmc_option *option;
    for (size_t i = 0; (option = gpssmc_option_get(i)); i++) {
        if (strcmp(topic, option->topic) != 0) append_roff(text, ".SS ", topic = option->topic);
        g_autofree char *form = option_form(option);
        g_autoptr(GString) meaning = g_string_new(option->help);
        const char *joint = ". For ";
        for (const Command *command = commands; command->name; command++) {
            if (!(option->commands & command->kind)) continue;
            g_string_append_printf(meaning, "%s\\fB%s\\fR", joint, command->name);
            joint = ", ";
        }
        append_roff(text, ".TP\n.B ", form);
        append_roff(text, "", g_string_append_c(meaning, '.')->str);
    }
    append_roff(text, ".SH EXIT STATUS\n", EXIT_STATUSES);
}

static void append_value_cases(GString *text) {
    const gpssmc_option *option;
    for (size_t i = 0; (option = gpssmc_option_get(i)); i++) {
        if (!option->value || strcmp(option->value, "FILE") == 0 || strcmp(option->value, "DIR") == 0)
            continue;
        g_string_append_printf(text, "    --%s", option->name);
        if (option->letter) g_string_append_printf(text, " | -%c", option->letter);
        g_string_append(text, ") compopt +o default 2>/dev/null; words='");
        g_auto(GStrv) choices = g_strsplit(option->value, "|", 0);
        for (char **choice = choices; *choice; choice++)
            if (g_ascii_islower(**choice)) g_string_append_printf(text, " %s", *choice);
        g_string_append(text, "' ;;\n");
    }
}

void completion_append(GString *text) {
    g_string_append(
        text,
        "_gpssmc() {\n    local words=''\n    case $COMP_CWORD:${COMP_WORDS[1]}:$2 in\n    1:*) words='help");
    for (const Command *command = commands; command->name; command++)
        g_string_append_printf(text, " %s", command->name);
    for (const Command *command = commands; command->name; command++) {
        g_string_append_printf(text, "' ;;\n    *:%s:-*) words='--help", command->name);
        const gpssmc_option *option;
        for (size_t i = 0; (option = gpssmc_option_get(i)); i++)
            if (option->commands & command->kind) g_string_append_printf(text, " --%s", option->name);
    }
    g_string_append(text, "' ;;\n    esac\n    case $3 in\n");
    append_value_cases(text);
    g_string_append(text, "    esac\n    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$2\")\n}\n"
                          "complete -o default -F _gpssmc gpssmc\n");
}

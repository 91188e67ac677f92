/* Options as they were given, by name and text, and the one table of them. */
#pragma once

#include "gpssmc/gpssmc.h"
#include "result/settings.h"

typedef enum {
    OPTION_REPEATS = 1,
    OPTION_KEYED = 2,  /* repeats, with a key before "=" by which a later layer replaces an earlier one's */
    OPTION_STORED = 4, /* part of the study, so kept in the result file */
    OPTION_PATH = 8,   /* in a study file, relative to that file */
    OPTION_GOAL = 16,  /* what the study is to find out, which holds through --resume unless given again */
} OptionTrait;

typedef enum {
    READ_SWITCH,
    READ_COUNT,
    READ_POSITIVE,
    READ_DURATION,
    READ_SIZE,
    READ_CHOICE,
    READ_LIST,
    READ_OWN
} Reading;

typedef struct {
    gpssmc_option about;
    unsigned traits;
    Reading reading;
    size_t offset; /* in Settings */
    uint64_t least, most;
    bool (*read)(Settings *settings, const char *text, GError **error);
} OptionRow;

/* NULL past the last, or for an unknown name. */
const OptionRow *option_row(size_t index);
const OptionRow *option_find(const char *name);

typedef struct {
    const OptionRow *row;
    char *value;
    bool is_inherited; /* from a study or a result file, so giving way to what is set later */
} Given;

typedef struct gpssmc_options {
    GArray *given;
} Options;

Options *options_new(void);
void options_free(Options *options);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Options, options_free)

static inline const Given *options_at(const Options *options, guint index) {
    return &g_array_index(options->given, Given, index);
}

/* Of NULL, which stands for no options everywhere, an empty set. */
Options *options_copy(const Options *options);

bool options_set(Options *options, const char *name, const char *value, GError **error);
void options_remove(Options *options, const char *name);
const char *options_get(const Options *options, const char *name);

void options_make_inherited(Options *options);

/* Sets those of `later` that `command` uses, over what is there. */
void options_override(Options *options, const Options *later, gpssmc_command command);

/* The goals of `stored`, under all of `given`. */
Options *options_resumed(const Options *stored, const Options *given);

Settings *options_settings(const Options *options, GError **error);

/* Appends the stored options that `command` uses, as words for a shell. */
void options_append_words(const Options *options, gpssmc_command command, GString *words);

/* Sets the options of a study file, and returns its model's path or NULL. */
char *options_read_study(Options *options, const char *path, gpssmc_diagnostics *messages);

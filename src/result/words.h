/* Numbers to and from text. All of it assumes the C locale, which the API sets for each call. */
#pragma once

#include <glib.h>
#include <locale.h>
#include <stdbool.h>
#include <stdint.h>

/* `g_auto(PlainLocale) locale = plain_locale();` puts this thread in the C locale until the block ends. */
typedef struct {
    locale_t outer, plain;
} G_GNUC_UNUSED PlainLocale;

PlainLocale plain_locale(void);
void plain_locale_end(PlainLocale *locale);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(PlainLocale, plain_locale_end)

/* A finite decimal number. */
bool read_real(const char *text, double *value, GError **error);

/* The same, or a percentage. `is_percentage` may be NULL. */
bool read_share(const char *text, double *value, bool *is_percentage, GError **error);

/* A whole number in a range; 1e6 is one. */
bool read_count(const char *text, uint64_t least, uint64_t most, uint64_t *value, GError **error);

/* Seconds, from 90, 90s, 15m, 2h, 1d or H:MM:SS. */
bool read_duration(const char *text, double *seconds, GError **error);

/* Bytes, from 4096, 512M or 2GiB. */
bool read_size(const char *text, uint64_t *bytes, GError **error);

/* Returned by value, so that `shortest(x).text` can be an argument of printf. */
typedef struct {
    char text[48];
} Word;

/* The fewest digits that read back as the same double. */
Word shortest(double value);

/* With commas between the thousands. */
Word grouped(uint64_t count);

/* As many digits as show two of `precision`. */
Word rounded(double value, double precision);

Word byte_size(double bytes);

static inline const char *plural(uint64_t count) { return count == 1 ? "" : "s"; }

/* Appends a space and `word`, quoted for the shell if it needs that. */
void append_shell_word(GString *command, const char *word);

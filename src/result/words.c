#include "result/words.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "result/messages.h"

#define DIGITS "0123456789"

PlainLocale plain_locale(void) {
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    return (PlainLocale){uselocale(plain), plain};
}

void plain_locale_end(PlainLocale *locale) {
    uselocale(locale->outer);
    if (locale->plain) freelocale(locale->plain);
}

/* The number that `text` starts with, and what follows it and any spaces; NULL if there is none. */
static const char *scan_real(const char *text, double *value) {
    text += strspn(text, " \t");
    char *end;
    *value = g_ascii_strtod(text, &end) + 0.0;
    bool is_decimal = (size_t)(end - text) <= strspn(text, DIGITS "+-.eE");
    return end > text && is_decimal && isfinite(*value) ? end + strspn(end, " \t") : NULL;
}

static bool refuse_number(const char *text, GError **error) {
    return refuse(error, "\"%s\" is not a number%s", text,
                  strchr(text, ',') ? "; write a decimal point, and nothing between the thousands" : "");
}

bool read_real(const char *text, double *value, GError **error) {
    const char *rest = scan_real(text, value);
    return (rest && !*rest) || refuse_number(text, error);
}

bool read_share(const char *text, double *value, bool *is_percentage, GError **error) {
    const char *rest = scan_real(text, value);
    if (!rest || (*rest && strcmp(rest, "%") != 0)) return refuse_number(text, error);
    if (is_percentage) *is_percentage = *rest;
    /* Rounding makes 99.9% the same double as 0.999. */
    if (*rest) *value = g_ascii_strtod(rounded(*value / 100, *value * 1e-15).text, NULL);
    return true;
}

bool read_count(const char *text, uint64_t least, uint64_t most, uint64_t *value, GError **error) {
    guint64 count;
    double real;
    bool is_whole = g_ascii_string_to_unsigned(text, 10, 0, UINT64_MAX, &count, NULL);
    if (!is_whole) {
        if (!read_real(text, &real, error)) return false;
        /* 10.000 is ten thousand in much of the world, so a point needs an exponent. */
        is_whole =
            real >= 0 && real < 0x1p53 && real == floor(real) && (!strchr(text, '.') || strpbrk(text, "eE"));
        count = is_whole ? (guint64)real : 0;
    }
    if (!is_whole || count < least || count > most)
        return refuse(error, "\"%s\" is not a whole number from %" PRIu64 " to %" PRIu64, text, least, most);
    *value = count;
    return true;
}

bool read_duration(const char *text, double *seconds, GError **error) {
    static const char units[] = "smhd";
    static const double lengths[] = {1, 60, 3600, 86400};
    double minutes;
    const char *rest = scan_real(text, seconds);
    if (rest && *rest == ':') {
        double hours = *seconds;
        rest = scan_real(rest + 1, &minutes);
        rest = rest && *rest == ':' ? scan_real(rest + 1, seconds) : NULL;
        if (rest) *seconds += 3600 * hours + 60 * minutes;
    } else if (rest && *rest && strchr(units, *rest)) {
        *seconds *= lengths[strchr(units, *rest++) - units];
    }
    return (rest && !*rest && *seconds > 0) ||
           refuse(error, "\"%s\" is not a time such as 90s, 15m, 2h or 1:30:00", text);
}

bool read_size(const char *text, uint64_t *bytes, GError **error) {
    static const char units[] = "KMGT";
    double size;
    const char *rest = scan_real(text, &size);
    const char *unit = rest && *rest ? strchr(units, g_ascii_toupper(*rest)) : NULL;
    if (unit) {
        size = ldexp(size, 10 * (int)(unit - units + 1));
        rest += g_ascii_strcasecmp(rest + 1, "iB") == 0 ? 3 : g_ascii_strcasecmp(rest + 1, "B") == 0 ? 2 : 1;
    }
    if (!rest || *rest || size < 1 || size > 0x1p60)
        return refuse(error, "\"%s\" is not a size such as 512M or 8G", text);
    *bytes = (uint64_t)size;
    return true;
}

Word shortest(double value) {
    Word word;
    for (int digits = 15; digits <= 17; digits++) {
        g_snprintf(word.text, sizeof word.text, "%.*g", digits, value);
        if (g_ascii_strtod(word.text, NULL) == value) break;
    }
    return word;
}

Word grouped(uint64_t count) {
    Word word = count >= 1000 ? grouped(count / 1000) : (Word){""};
    size_t length = strlen(word.text);
    g_snprintf(word.text + length, sizeof word.text - length, length ? ",%03d" : "%d", (int)(count % 1000));
    return word;
}

Word rounded(double value, double precision) {
    Word word = {"-"};
    if (isnan(value)) return word;
    if (!(precision > 0) || isinf(precision) || isinf(value)) {
        g_snprintf(word.text, sizeof word.text, "%.*g", fabs(value) < 1e6 ? 6 : 12, value);
        return word;
    }
    int decimals = 1 - (int)floor(log10(precision));
    if (fabs(value) < 1e15 && decimals <= 12) {
        if (fabs(value) < 0.5 * pow(10, -MAX(decimals, 0))) value = 0;
        g_snprintf(word.text, sizeof word.text, "%.*f", MAX(decimals, 0), value);
    } else {
        int digits = value == 0 ? 1 : decimals + 1 + (int)floor(log10(fabs(value)));
        g_snprintf(word.text, sizeof word.text, "%.*g", CLAMP(digits, 1, 15), value);
    }
    return word;
}

Word byte_size(double bytes) {
    static const char *const units[] = {"KiB", "MiB", "GiB", "TiB", "PiB"};
    int unit = (int)fmin(fmax(log2(bytes) / 10 - 1, 0), 4);
    Word word;
    g_snprintf(word.text, sizeof word.text, "%.1f %s", ldexp(bytes, -10 * (unit + 1)), units[unit]);
    return word;
}

void append_shell_word(GString *command, const char *word) {
    bool is_plain = *word && !word[strspn(word, G_CSET_a_2_z G_CSET_A_2_Z DIGITS "%+,-./:=@_")];
    g_autofree char *quoted = is_plain ? g_strdup(word) : g_shell_quote(word);
    g_string_append_printf(command, " %s", quoted);
}

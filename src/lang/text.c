#include "lang/text.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <uchardet.h>

#include "lang/saved_file.h"

static char *refuse(GError **error, const char *reason) {
    g_set_error_literal(error, G_FILE_ERROR, G_FILE_ERROR_INVAL, reason);
    return NULL;
}

/* uchardet guesses from frequencies: it takes UTF-8 with few wide characters for a code page, and names
 * nothing for a short comment. The Windows code pages agree on ASCII and punctuation, so any of them then
 * serves. */
static char *convert(const char *bytes, size_t size, size_t *length) {
    uchardet_t detector = uchardet_new();
    const char *charset = "UTF-8";
    if (!g_utf8_validate_len(bytes, size, NULL)) {
        uchardet_handle_data(detector, bytes, size);
        uchardet_data_end(detector);
        charset = uchardet_get_charset(detector);
    }
    char *text =
        g_convert(bytes, (gssize)size, "UTF-8", *charset ? charset : "WINDOWS-1251", NULL, length, NULL);
    uchardet_delete(detector);
    return text;
}

static char *plain_text(const char *bytes, size_t size, GError **error) {
    size_t length = 0;
    char *text = convert(bytes, size, &length);
    if (text && g_utf8_validate_len(text, length, NULL)) return text;
    g_free(text);
    return refuse(error,
                  memchr(bytes, 0, size)
                      ? "it is not plain text, or is UTF-16 with no byte order mark; save it as UTF-8 text"
                      : "its encoding cannot be told; save it as UTF-8");
}

/* The first is a CR LF that was converted twice, and the last three are word processors'. */
static size_t line_end_length(const char *text) {
    static const char *const ends[] = {"\r\r\n", "\r\n", "\r", "\v", "\u2028", "\u2029"};
    for (size_t i = 0; i < G_N_ELEMENTS(ends); i++)
        if (*text == *ends[i] && !strncmp(text, ends[i], strlen(ends[i]))) return strlen(ends[i]);
    return 0;
}

/* Drops a byte order mark and makes every line end LF. */
static char *tidy(char *text) {
    static const char mark[] = "\uFEFF";
    char *to = text;
    for (const char *from = text + (g_str_has_prefix(text, mark) ? strlen(mark) : 0); *from; from++) {
        size_t end = line_end_length(from);
        *to++ = *(end ? "\n" : from);
        from += end ? end - 1 : 0;
    }
    *to = '\0';
    return text;
}

char *text_decode(const char *bytes, size_t size, GError **error) {
    if (!is_saved_file(bytes, size)) {
        char *text = plain_text(bytes, size, error);
        return text ? tidy(text) : NULL;
    }
    const char *fault = NULL;
    char *text = saved_file_text(bytes, size, &fault);
    return text ? tidy(text) : refuse(error, fault);
}

char *text_read(const char *path, GError **error) {
    GStatBuf status;
    if (g_stat(path, &status) || g_access(path, R_OK)) {
        int code = errno;
        g_set_error_literal(error, G_FILE_ERROR, (int)g_file_error_from_errno(code), g_strerror(code));
        return NULL;
    }
    if (S_ISDIR(status.st_mode)) return refuse(error, "it is a folder");
    if (!S_ISREG(status.st_mode) && !S_ISFIFO(status.st_mode))
        return refuse(error, "it is not an ordinary file");
    if (status.st_size > MOST_FILE_MIB << 20) {
        g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_INVAL, "it is larger than the limit of %d MiB",
                    MOST_FILE_MIB);
        return NULL;
    }
    g_autofree char *bytes = NULL;
    size_t size = 0;
    return g_file_get_contents(path, &bytes, &size, error) ? text_decode(bytes, size, error) : NULL;
}

gunichar text_plain_character(gunichar character) {
    static const struct {
        const char *typographic;
        char plain;
    } replacements[] = {{"‘’‚‛′´", '\''}, {"“”„‟″«»", '"'}, {"−", '-'}, {"，", ','},
                        {"；", ';'},      {"（", '('},      {"）", ')'}};
    if (character < 0x80) return character;
    if (g_unichar_isspace(character)) return ' ';
    if (g_unichar_type(character) == G_UNICODE_DASH_PUNCTUATION) return '-';
    for (size_t i = 0; i < G_N_ELEMENTS(replacements); i++)
        if (g_utf8_strchr(replacements[i].typographic, -1, character)) return (gunichar)replacements[i].plain;
    return character;
}

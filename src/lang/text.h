/* Files to text. */
#pragma once

#include <glib.h>

enum { MOST_FILE_MIB = 64 };

/* The text of a plain file in any common encoding, or of one that GPSS World saved, as UTF-8 with LF line
 * ends. No-break spaces and typographic dashes and quotes are left as they are. NULL, with `error` set, on
 * failure; its message does not repeat the path. */
char *text_read(const char *path, GError **error);

/* The same for bytes in memory. */
char *text_decode(const char *bytes, size_t size, GError **error);

/* The ASCII character that a word processor replaced by `character`, or else `character`. */
gunichar text_plain_character(gunichar character);

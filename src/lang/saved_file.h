/* The files that GPSS World saves: a binary header of settings, then the text as RTF. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Whether the bytes are such a file, of any kind, or bare RTF. */
bool is_saved_file(const char *bytes, size_t size);

/* The model's text as UTF-8, to be freed with g_free; or NULL, with `fault` set to a static string. */
char *saved_file_text(const char *bytes, size_t size, const char **fault);

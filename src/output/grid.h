/* Lines of text whose cells line up. */
#pragma once

#include <glib.h>

enum { GRID_COLUMNS = 8 };

/* An array of lines, each of which is GRID_COLUMNS cells or NULLs. */
GPtrArray *grid_new(void);

/* Adds an empty line for the caller to fill with strings that the grid will free. */
char **grid_add_line(GPtrArray *grid);

/* Columns with nothing in them take no room. Control characters in names become question marks. */
void grid_append(GString *text, const GPtrArray *grid);

/* Appends a paragraph, broken at spaces to fit a terminal. */
void paragraph_append(GString *text, const char *paragraph);

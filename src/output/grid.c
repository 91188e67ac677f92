#include "output/grid.h"

#include <stdbool.h>

enum { GAP = 2, LINE_WIDTH = 100 };

static void line_free(gpointer line) {
    for (int i = 0; i < GRID_COLUMNS; i++) g_free(((char **)line)[i]);
    g_free(line);
}

GPtrArray *grid_new(void) { return g_ptr_array_new_with_free_func(line_free); }

char **grid_add_line(GPtrArray *grid) {
    char **line = g_new0(char *, GRID_COLUMNS);
    g_ptr_array_add(grid, line);
    return line;
}

/* Returns how wide a terminal shows it. With no `text` it only measures. */
static int append_plain(GString *text, const char *cell) {
    g_autofree char *valid = g_utf8_make_valid(cell ? cell : "", -1);
    int width = 0;
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_unichar_iscntrl(g_utf8_get_char(at)) ? '?' : g_utf8_get_char(at);
        width += g_unichar_iszerowidth(character) ? 0 : g_unichar_iswide(character) ? 2 : 1;
        if (text) g_string_append_unichar(text, character);
    }
    return width;
}

void grid_append(GString *text, const GPtrArray *grid) {
    int widths[GRID_COLUMNS] = {0};
    for (guint row = 0; row < grid->len; row++) {
        char **line = grid->pdata[row];
        for (int i = 0; i < GRID_COLUMNS; i++) {
            int width = append_plain(NULL, line[i]);
            widths[i] = MAX(widths[i], width);
        }
    }
    for (guint row = 0; row < grid->len; row++) {
        char **line = grid->pdata[row];
        for (int i = 0, owed = 0; i < GRID_COLUMNS; i++) {
            if (line[i]) {
                g_string_append_printf(text, "%*s", owed, "");
                owed = -append_plain(text, line[i]);
            }
            if (widths[i] > 0) owed += widths[i] + GAP;
        }
        g_string_append_c(text, '\n');
    }
}

void paragraph_append(GString *text, const char *paragraph) {
    g_auto(GStrv) words = g_strsplit(paragraph, " ", 0);
    int column = 0;
    for (char **word = words; *word; word++) {
        bool fits = column + 1 + append_plain(NULL, *word) <= LINE_WIDTH;
        if (word > words) {
            g_string_append(text, fits ? " " : "\n  ");
            column = fits ? column + 1 : 2;
        }
        column += append_plain(text, *word);
    }
    g_string_append_c(text, '\n');
}

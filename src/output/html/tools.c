/* Runs gnuplot and dot. As programs they are optional, and their global state stays out of this process. */
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "output/html/page.h"

static const struct {
    const char *command[3], *pictures, *package;
} tools[TOOL_COUNT] = {
    [TOOL_GNUPLOT] = {{"gnuplot", "--default-settings"}, "charts", "gnuplot-nox"},
    [TOOL_DOT] = {{"dot", "-Tsvg"}, "flow diagram", "graphviz"},
};

/* What an inline picture cannot have or does not need. Each branch has a <, a > or a quote, which are escaped
 * in text, so none matches a user's words. */
static const char CLUTTER[] =
    "<\\?xml.*?>|<!DOCTYPE.*?>|<!--.*?-->|<title>.*?</title>|<desc>.*?</desc>"
    "|<g [^>]*>\\s*</g>|(?<=>)\\s*\\n\\s*"
    "|\\s(id|xmlns|xmlns:xlink|font-family)=\"[^\"<]*\""
    "| stroke-linecap=\"butt\"| stroke-linejoin=\"miter\"| shape-rendering='crispEdges'";

static char *without(const char *pattern, const char *text) {
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_DOTALL | G_REGEX_RAW, 0, NULL);
    return g_regex_replace_literal(regex, text, -1, 0, "", 0, NULL);
}

static void read_from(gpointer file) { dup2(*(int *)file, STDIN_FILENO); }

static char *run_tool(Tool tool, const char *script, GError **error) {
    const char *name = tools[tool].command[0];
    g_autofree char *path = g_find_program_in_path(name), *output = NULL, *complaint = NULL;
    if (!path) {
        refuse(error, "%s is not installed (Debian's package is %s)", name, tools[tool].package);
        return NULL;
    }
    /* Unlike a pipe, a file in memory takes the whole script before anyone reads it. */
    int file = memfd_create(name, MFD_CLOEXEC), status = 0;
    bool has_run = (file >= 0 && pwrite(file, script, strlen(script), 0) == (ssize_t)strlen(script)) ||
                   refuse(error, "cannot pass a script to %s: %s", name, g_strerror(errno));
    has_run = has_run && g_spawn_sync(NULL, (char **)tools[tool].command, NULL, G_SPAWN_SEARCH_PATH,
                                      read_from, &file, &output, &complaint, &status, error);
    if (file >= 0) close(file);
    if (has_run && status == 0 && strstr(output, "</svg>")) return g_steal_pointer(&output);
    if (has_run) {
        const char *last_line = strrchr(g_strstrip(complaint), '\n');
        refuse(error, "%s failed: %s", name,
               last_line ? last_line + 1 + strspn(last_line + 1, " \t") : complaint);
    }
    return NULL;
}

char *page_draw(Page *page, Tool tool, const char *script) {
    g_autoptr(GError) error = NULL;
    g_autofree char *output = run_tool(tool, script, &error);
    if (!output) {
        page_add(page, "<p class=\"undrawn\">Not drawn: %s.</p>", error->message);
        if (!page->has_warned[tool])
            messages_warn(page->messages, "the page lacks %s%s: %s", tool == TOOL_DOT ? "its " : "",
                          tools[tool].pictures, error->message);
        page->has_warned[tool] = true;
        return NULL;
    }
    g_autofree char *pictures = without(CLUTTER, output);
    if (tool != TOOL_GNUPLOT) return g_steal_pointer(&pictures);
    if (page->has_markers) return without("<defs>.*?</defs>", pictures);
    page->has_markers = true;
    return g_steal_pointer(&pictures);
}

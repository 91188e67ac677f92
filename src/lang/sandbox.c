#include "lang/sandbox.h"

#include <stdlib.h>

static char *real_path(const char *path) {
    char *resolved = realpath(path, NULL);
    char *copy = resolved ? g_strdup(resolved) : g_canonicalize_filename(path, NULL);
    free(resolved);
    return copy;
}

Sandbox *sandbox_new(const char *model_path, const char *const *readable_folders) {
    g_autofree char *folder = g_path_get_dirname(model_path);
    Sandbox *sandbox = g_new(Sandbox, 1);
    *sandbox = (Sandbox){real_path(folder), real_path("."), g_ptr_array_new_with_free_func(g_free)};
    g_ptr_array_add(sandbox->readable, sandbox->model_folder);
    g_ptr_array_add(sandbox->readable, sandbox->current_folder);
    for (; readable_folders && *readable_folders; readable_folders++)
        g_ptr_array_add(sandbox->readable, real_path(*readable_folders));
    return sandbox;
}

void sandbox_free(Sandbox *sandbox) {
    g_ptr_array_unref(sandbox->readable);
    g_free(sandbox);
}

static char *folded(const char *name) {
    g_autofree char *valid = g_utf8_make_valid(name, -1);
    return g_utf8_casefold(valid, -1);
}

/* The entry with this very name, or else the first in sorted order that differs only in case. */
static char *entry_path(const char *folder, const char *name) {
    char *path = g_build_filename(folder, name, NULL);
    g_autoptr(GDir) entries = g_file_test(path, G_FILE_TEST_EXISTS) ? NULL : g_dir_open(folder, 0, NULL);
    g_autofree char *wanted = folded(name);
    g_autofree char *best = NULL;
    for (const char *entry; entries && (entry = g_dir_read_name(entries));) {
        g_autofree char *candidate = folded(entry);
        if (!g_str_equal(candidate, wanted) || (best && strcmp(best, entry) < 0)) continue;
        g_free(best);
        best = g_strdup(entry);
    }
    if (!best) return path;
    g_free(path);
    return g_build_filename(folder, best, NULL);
}

/* A part at a time, so that links are resolved even where the last parts do not exist. */
char *sandbox_locate(const char *folder, const char *name) {
    g_autofree char *shortened = g_strndup(name, PATH_MAX);
    g_auto(GStrv) parts = g_strsplit_set(shortened, "/\\", -1);
    bool has_drive = g_ascii_isalpha(name[0]) && name[1] == ':';
    char *path = real_path(name[0] == '/' ? "/" : folder);
    for (char **part = has_drive ? parts + g_strv_length(parts) - 1 : parts; *part; part++) {
        g_autofree char *entry = entry_path(path, *part);
        g_free(path);
        path = real_path(entry);
    }
    return path;
}

static bool is_beneath(const char *path, const char *folder) {
    size_t length = strlen(folder);
    return g_str_has_prefix(path, folder) && (folder[length - 1] == '/' || path[length] == '/');
}

const char *sandbox_refuses_reading(const Sandbox *sandbox, const char *path) {
    /* Reading a pipe or a device might never end. */
    bool is_special = g_file_test(path, G_FILE_TEST_EXISTS) && !g_file_test(path, G_FILE_TEST_IS_REGULAR);
    for (unsigned i = 0; i < sandbox->readable->len; i++)
        if (is_beneath(path, sandbox->readable->pdata[i]))
            return is_special ? "it is not an ordinary file" : NULL;
    return "it lies outside the model's folder and the current one; --allow-read names further folders";
}

const char *sandbox_refuses_writing(const Sandbox *sandbox, const char *path) {
    return is_beneath(path, sandbox->current_folder) ? NULL
                                                     : "a model may write only inside the current folder";
}

#include "native/cache.h"

#include <glib.h>
#include <glib/gstdio.h>
#include <unistd.h>
#include <utime.h>

enum { MOST_BYTES = 64 << 20, DIGEST_LENGTH = 32, ABANDONED_AFTER_SECONDS = 24 * 60 * 60 };

typedef struct {
    char *path;
    GStatBuf status;
} Entry;

char *cache_folder(void) {
    char *folder = g_build_filename(g_get_user_cache_dir(), "gpssmc", NULL);
    GStatBuf status;
    if (g_mkdir_with_parents(folder, 0700) == 0 && g_stat(folder, &status) == 0 &&
        status.st_uid == geteuid() && !(status.st_mode & (S_IWGRP | S_IWOTH)))
        return folder;
    g_free(folder);
    return NULL;
}

/* Each file ends with a digest of the rest, which the loader ignores: loading a damaged one would crash. */
static char *digest_of(const char *bytes, size_t size) {
    return g_compute_checksum_for_data(G_CHECKSUM_MD5, (const guchar *)bytes, size);
}

bool cache_holds(const char *path) {
    g_autofree char *bytes = NULL;
    size_t size;
    if (!g_file_get_contents(path, &bytes, &size, NULL) || size < DIGEST_LENGTH) return false;
    g_autofree char *digest = digest_of(bytes, size - DIGEST_LENGTH);
    if (strcmp(digest, bytes + size - DIGEST_LENGTH) != 0) return false;
    (void)g_utime(path, NULL);
    return true;
}

void remove_work_folder(const char *folder) {
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        (void)g_unlink(path);
    }
    (void)g_rmdir(folder);
}

static int newest_first(const void *left, const void *right) {
    time_t a = ((const Entry *)left)->status.st_mtime, b = ((const Entry *)right)->status.st_mtime;
    return (a < b) - (a > b);
}

/* A job that has a removed file loaded keeps it. */
static void trim(const char *folder, const char *kept) {
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    g_autoptr(GArray) entries = g_array_new(FALSE, FALSE, sizeof(Entry));
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        Entry entry = {.path = g_build_filename(folder, name, NULL)};
        if (g_lstat(entry.path, &entry.status) == 0)
            g_array_append_val(entries, entry);
        else
            g_free(entry.path);
    }
    g_array_sort(entries, newest_first);
    time_t now = time(NULL);
    off_t bytes = 0;
    for (unsigned i = 0; i < entries->len; i++) {
        Entry *entry = &g_array_index(entries, Entry, i);
        bytes += entry->status.st_size;
        if (S_ISDIR(entry->status.st_mode) && now - entry->status.st_mtime > ABANDONED_AFTER_SECONDS)
            remove_work_folder(entry->path);
        if (S_ISREG(entry->status.st_mode) && bytes > MOST_BYTES && strcmp(entry->path, kept) != 0)
            (void)g_unlink(entry->path);
        g_free(entry->path);
    }
}

void cache_publish(const char *folder, const char *finished, const char *path) {
    g_autofree char *bytes = NULL;
    size_t size;
    if (!g_file_get_contents(finished, &bytes, &size, NULL)) return;
    g_autofree char *digest = digest_of(bytes, size);
    g_autoptr(GString) sealed = g_string_append(g_string_new_len(bytes, (gssize)size), digest);
    if (g_file_set_contents_full(path, sealed->str, (gssize)sealed->len, G_FILE_SET_CONTENTS_CONSISTENT, 0600,
                                 NULL))
        trim(folder, path);
}

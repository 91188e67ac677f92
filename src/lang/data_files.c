#include "lang/data_files.h"

#include "lang/sandbox.h"
#include "lang/text.h"

typedef struct {
    DataText text;
    char *path;
    char **lines;
    char *digest;
} File;

typedef struct {
    GMutex lock;
    GHashTable *by_name, *by_path; /* the latter owns the files */
} Cache;

struct FileService {
    Sandbox *sandbox;
    bool writes;
    Cache *cache;
};

static void file_free(void *data) {
    File *file = data;
    g_free(file->path);
    g_strfreev(file->lines);
    g_free(file->digest);
    g_free(file);
}

FileService *data_files_new(const Model *model, const char *const *readable_folders, bool writes) {
    FileService *files = g_new(FileService, 1);
    *files = (FileService){sandbox_new(model_outline(model)->sources[0].path, readable_folders), writes,
                           g_new0(Cache, 1)};
    g_mutex_init(&files->cache->lock);
    files->cache->by_name = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    files->cache->by_path = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, file_free);
    return files;
}

void data_files_free(FileService *files) {
    if (!files) return;
    g_hash_table_unref(files->cache->by_name);
    g_hash_table_unref(files->cache->by_path);
    g_mutex_clear(&files->cache->lock);
    g_free(files->cache);
    sandbox_free(files->sandbox);
    g_free(files);
}

/* A file that is not beside the model belongs to the current folder, where it may be written. */
static char *locate(const Sandbox *sandbox, const char *name) {
    char *path = sandbox_locate(sandbox->model_folder, name);
    if (g_file_test(path, G_FILE_TEST_EXISTS)) return path;
    g_free(path);
    return sandbox_locate(sandbox->current_folder, name);
}

static File *read_file(const Sandbox *sandbox, const char *path) {
    File *file = g_new0(File, 1);
    file->path = g_strdup(path);
    file->text.refusal = sandbox_refuses_reading(sandbox, path);
    bool exists = !file->text.refusal && g_file_test(path, G_FILE_TEST_EXISTS);
    g_autofree char *text = exists ? text_read(path, NULL) : NULL;
    file->text.unreadable = exists && !text;
    file->lines = g_strsplit_set(text ? text : "", "\n", -1);
    file->text.lines = (const char *const *)file->lines;
    file->text.count = g_strv_length(file->lines) - (text && g_str_has_suffix(text, "\n"));
    file->digest = text ? g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1) : g_strdup("");
    return file;
}

const DataText *data_files_load(const FileService *files, const char *name) {
    Cache *cache = files->cache;
    g_mutex_lock(&cache->lock);
    File *file = g_hash_table_lookup(cache->by_name, name);
    if (!file) {
        g_autofree char *path = locate(files->sandbox, name);
        file = g_hash_table_lookup(cache->by_path, path);
        if (!file) file = read_file(files->sandbox, path);
        if (!g_hash_table_contains(cache->by_path, path))
            g_hash_table_insert(cache->by_path, file->path, file);
        g_hash_table_insert(cache->by_name, g_strdup(name), file);
    }
    g_mutex_unlock(&cache->lock);
    return &file->text;
}

const char *data_files_save(const FileService *files, const DataText *loaded, const char *const *lines,
                            size_t count) {
    const File *file = (const File *)loaded;
    if (!files->writes) return NULL;
    if (loaded->refusal) return loaded->refusal;
    if (loaded->unreadable) return "it could not be read, so writing it would lose what it holds";
    const char *refusal = sandbox_refuses_writing(files->sandbox, file->path);
    if (refusal) return refusal;
    g_autoptr(GString) text = g_string_new(NULL);
    for (size_t i = 0; i < count; i++) g_string_append(g_string_append(text, lines[i]), "\r\n");
    if (g_file_set_contents(file->path, text->str, (gssize)text->len, NULL)) return NULL;
    return "its folder is missing, read-only or full";
}

static void list_file(void *name, void *file, void *digests) {
    g_hash_table_insert(digests, g_strdup(name), g_strdup(((const File *)file)->digest));
}

void data_files_list(const FileService *files, GHashTable *digests) {
    g_mutex_lock(&files->cache->lock);
    g_hash_table_foreach(files->cache->by_name, list_file, digests);
    g_mutex_unlock(&files->cache->lock);
}

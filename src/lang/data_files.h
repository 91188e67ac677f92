/* The files behind a model's data streams. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stddef.h>

#include "model/outline.h"

typedef struct FileService FileService;

/* It lasts, unchanged, as long as the service. Two spellings of one path give the same DataText. */
typedef struct {
    const char *const *lines; /* UTF-8, without line ends; none if there is no such file */
    size_t count;
    bool unreadable;     /* it exists, but reading failed */
    const char *refusal; /* why the model may not read it, or NULL */
} DataText;

/* `readable_folders` is as in TranslateRequest. Unless `writes`, the disk is never changed. */
FileService *data_files_new(const Model *model, const char *const *readable_folders, bool writes);
void data_files_free(FileService *files);

/* Reads each file once, however many threads ask. */
const DataText *data_files_load(const FileService *files, const char *name);

/* Writes a file that was loaded, if the service writes at all. Returns why it could not, or NULL. */
const char *data_files_save(const FileService *files, const DataText *loaded, const char *const *lines,
                            size_t count);

/* Adds to `digests` each file loaded so far: its name as the model spelt it, and the SHA-256 of its text or
 * "" if it is missing. Both are made by g_strdup. Other threads may be loading. */
void data_files_list(const FileService *files, GHashTable *digests);

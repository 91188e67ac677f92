/* Which files a model, which may come from anyone, may read and write. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* All its folders are absolute, with symbolic links resolved. */
typedef struct {
    char *model_folder, *current_folder;
    GPtrArray *readable;
} Sandbox;

/* `readable_folders` is NULL-ended, or NULL. */
Sandbox *sandbox_new(const char *model_path, const char *const *readable_folders);
void sandbox_free(Sandbox *sandbox);

/* The real path of a file that a model names from `folder`, whether or not it exists. The name is read as on
 * Windows: \ separates folders, letter case is ignored, and a path with a drive stands for its last part. */
char *sandbox_locate(const char *folder, const char *name);

/* Why a located path is out of bounds, as a static string, or NULL. */
const char *sandbox_refuses_reading(const Sandbox *sandbox, const char *path);
const char *sandbox_refuses_writing(const Sandbox *sandbox, const char *path);

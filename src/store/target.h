/* Where a result goes. Each version is written beside it, synced and renamed, so that the name always holds a
 * whole file. */
#pragma once

#include "store/store.h"

typedef struct Target Target;

typedef enum { TARGET_NEW, TARGET_REPLACE } TargetMode;

/* Both try the folder, and keep other jobs off the name where the file system has locks. */
Target *target_claim(const char *path, TargetMode mode, GError **error);
Target *target_claim_free(const char *stem, GError **error); /* STEM.h5, STEM.2.h5, ... */

void target_release(Target *target);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Target, target_release)

/* It changes if someone else takes a new file's name before the first version is out. */
const char *target_path(const Target *target);
const char *target_folder(const Target *target);

/* Whether the name now belongs to the same file as `path`. */
bool target_is(const Target *target, const char *path);

/* Free bytes in the folder, or infinity if the file system does not say. */
double target_room(const Target *target);

bool target_publish(Target *target, const Result *result, const Summary *summary, GError **error);

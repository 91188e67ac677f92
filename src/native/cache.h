/* The user's cache of compiled models. A file appears in it whole or not at all, so jobs may share it. */
#pragma once

#include <stdbool.h>

/* The folder, made if need be; NULL if there is none that only this user can write to. Free with g_free. */
char *cache_folder(void);

/* Whether the file is there and undamaged. If so it counts as used just now. */
bool cache_holds(const char *path);

/* Copies a finished file to its place in the cache, and drops the least recently used beyond the size limit.
 */
void cache_publish(const char *folder, const char *finished, const char *path);

/* Removes a folder of plain files. */
void remove_work_folder(const char *folder);

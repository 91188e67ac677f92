#include "store/target.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "result/messages.h"

/* Where locks fail, a draft is taken for a dead job's once it has not changed for this long. */
enum { STALE_SECONDS = 3600 };

#define DRAFT_SUFFIX "XXXXXX"

struct Target {
    char *path;      /* as the user knows it */
    char *real_path; /* past any symbolic link */
    char *folder, *lock_path, *draft_stem;
    int lock; /* or -1 */
    bool replaces;
};

const char *target_path(const Target *target) { return target->path; }
const char *target_folder(const Target *target) { return target->folder; }

static bool is_same_file(const struct stat *about, const char *path) {
    struct stat other;
    return stat(path, &other) == 0 && about->st_dev == other.st_dev && about->st_ino == other.st_ino;
}

bool target_is(const Target *target, const char *path) {
    struct stat about;
    return stat(target->real_path, &about) == 0 && is_same_file(&about, path);
}

static bool cannot_write(const Target *target, GError **error) {
    return refuse(error, "cannot write %s: %s", target->path, g_strerror(errno));
}

static Target *target_new(const char *path) {
    Target *target = g_new(Target, 1);
    char *resolved = realpath(path, NULL);
    *target = (Target){.path = g_strdup(path), .real_path = g_strdup(resolved ? resolved : path), .lock = -1};
    free(resolved);
    g_autofree char *name = g_path_get_basename(target->real_path);
    target->folder = g_path_get_dirname(target->real_path);
    target->lock_path = g_strdup_printf("%s/.%s.lock", target->folder, name);
    target->draft_stem = g_strdup_printf(".%s.draft-", name);
    return target;
}

void target_release(Target *target) {
    if (!target) return;
    if (target->lock >= 0) {
        g_unlink(target->lock_path);
        close(target->lock);
    }
    g_free(target->path);
    g_free(target->real_path);
    g_free(target->folder);
    g_free(target->lock_path);
    g_free(target->draft_stem);
    g_free(target);
}

static void remove_leftovers(const Target *target, bool is_alone) {
    g_autoptr(GDir) folder = g_dir_open(target->folder, 0, NULL);
    for (const char *name; folder && (name = g_dir_read_name(folder));) {
        if (!g_str_has_prefix(name, target->draft_stem) ||
            strlen(name) != strlen(target->draft_stem) + strlen(DRAFT_SUFFIX))
            continue;
        g_autofree char *path = g_build_filename(target->folder, name, NULL);
        struct stat about;
        if (is_alone || (stat(path, &about) == 0 && time(NULL) - about.st_mtime > STALE_SECONDS))
            g_unlink(path);
    }
}

typedef enum { CLAIMED, IN_USE, UNWRITABLE } Claim;

/* The lock dies with its process, so a killed job's lock file is simply used again. */
static Claim take_lock(Target *target) {
    for (;;) {
        int lock = open(target->lock_path, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0666);
        if (lock < 0) return UNWRITABLE;
        bool is_locked = flock(lock, LOCK_EX | LOCK_NB) == 0, is_in_use = !is_locked && errno == EWOULDBLOCK;
        struct stat about;
        /* Its last holder may have removed it meanwhile. */
        if (is_in_use ||
            (is_locked && fstat(lock, &about) == 0 && !is_same_file(&about, target->lock_path))) {
            close(lock);
            if (is_in_use) return IN_USE;
            continue;
        }
        target->lock = lock;
        remove_leftovers(target, is_locked);
        return access(target->folder, W_OK) == 0 ? CLAIMED : UNWRITABLE;
    }
}

Target *target_claim(const char *path, TargetMode mode, GError **error) {
    g_autoptr(Target) target = target_new(path);
    target->replaces = mode == TARGET_REPLACE;
    struct stat about;
    bool exists = lstat(target->real_path, &about) == 0;
    if ((exists && !S_ISREG(about.st_mode)) || g_str_has_suffix(path, "/")) {
        refuse(error, "cannot write %s: it is not a plain file", path);
    } else if (exists && !target->replaces) {
        refuse(error, "%s exists; --force replaces it, and --resume continues it", path);
    } else {
        Claim claim = take_lock(target);
        if (claim == CLAIMED) return g_steal_pointer(&target);
        if (claim == IN_USE)
            refuse(error, "another job is writing %s", path);
        else
            cannot_write(target, error);
    }
    return NULL;
}

static char *numbered_path(const char *stem, int number) {
    return number == 1 ? g_strconcat(stem, ".h5", NULL) : g_strdup_printf("%s.%d.h5", stem, number);
}

Target *target_claim_free(const char *stem, GError **error) {
    for (int number = 1;; number++) {
        g_autofree char *path = numbered_path(stem, number);
        struct stat about;
        if (lstat(path, &about) == 0) continue;
        g_autoptr(Target) target = target_new(path);
        Claim claim = take_lock(target);
        if (claim == CLAIMED) return g_steal_pointer(&target);
        if (claim == IN_USE) continue;
        cannot_write(target, error);
        return NULL;
    }
}

double target_room(const Target *target) {
    struct statvfs about;
    bool says = statvfs(target->folder, &about) == 0 && about.f_blocks > 0;
    return says ? (double)about.f_bavail * (double)about.f_frsize : INFINITY;
}

/* NFS lacks the first way and FAT the second; the third can lose a race, but only where both are missing. */
static bool rename_unless_taken(const char *from, const char *to) {
    if (renameat2(AT_FDCWD, from, AT_FDCWD, to, RENAME_NOREPLACE) == 0) return true;
    if (errno != EEXIST && link(from, to) == 0) return g_unlink(from) == 0;
    if (errno != EEXIST && access(to, F_OK) != 0) return g_rename(from, to) == 0;
    errno = EEXIST;
    return false;
}

static bool move_into_place(Target *target, const char *draft) {
    if (target->replaces) return g_rename(draft, target->real_path) == 0;
    g_autofree char *stem = g_strdup(target->path);
    if (g_str_has_suffix(stem, ".h5")) stem[strlen(stem) - strlen(".h5")] = '\0';
    for (int number = 2; !rename_unless_taken(draft, target->real_path); number++) {
        if (errno != EEXIST) return false;
        g_free(target->path);
        g_free(target->real_path);
        target->path = numbered_path(stem, number);
        target->real_path = g_strdup(target->path);
    }
    return target->replaces = true;
}

static void sync_folder(const char *path) {
    int folder = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0) return;
    fsync(folder);
    close(folder);
}

bool target_publish(Target *target, const Result *result, const Summary *summary, GError **error) {
    g_autofree char *draft = g_strconcat(target->folder, "/", target->draft_stem, DRAFT_SUFFIX, NULL);
    int descriptor = g_mkstemp_full(draft, O_RDWR | O_CLOEXEC, 0666);
    if (descriptor < 0) return cannot_write(target, error);
    bool is_published =
        store_write(draft, target->path, result, summary, error) &&
        ((fsync(descriptor) == 0 && move_into_place(target, draft)) || cannot_write(target, error));
    /* HDF5 may still hold a failed draft open, and its room would not come back. */
    if (!is_published && ftruncate(descriptor, 0) != 0) errno = 0;
    close(descriptor);
    if (is_published)
        sync_folder(target->folder);
    else
        g_unlink(draft);
    return is_published;
}

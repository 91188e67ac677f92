/* Preloaded into the program, this imitates file systems that are hard to come by.
 *
 * FAULT_NO_LOCKS    flock fails, as on Lustre; renameat2 refuses its flags, as on NFS
 * FAULT_DISK_BYTES  writes to files on disk fail with ENOSPC once this many bytes have gone out
 * FAULT_READ_ONLY   no file can be created */
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/syscall.h>
#include <unistd.h>

static int fail(int reason) {
    errno = reason;
    return -1;
}

int flock(int fd, int operation) {
    return getenv("FAULT_NO_LOCKS") ? fail(ENOSYS) : (int)syscall(SYS_flock, fd, operation);
}

int renameat2(int oldfd, const char *old, int newfd, const char *new, unsigned flags) {
    return getenv("FAULT_NO_LOCKS") ? fail(EINVAL)
                                    : (int)syscall(SYS_renameat2, oldfd, old, newfd, new, flags);
}

ssize_t pwrite(int fd, const void *buf, size_t n, off_t offset) {
    static size_t written;
    const char *room = getenv("FAULT_DISK_BYTES");
    char link[32], name[8] = "";
    snprintf(link, sizeof link, "/proc/self/fd/%d", fd);
    int is_memory = readlink(link, name, sizeof name - 1) > 0 && strcmp(name, "/memfd:") == 0;
    if (room && !is_memory && (written += n) > strtoull(room, NULL, 10)) return fail(ENOSPC);
    return syscall(SYS_pwrite64, fd, buf, n, offset);
}

ssize_t pwrite64(int fd, const void *buf, size_t n, off64_t offset) { return pwrite(fd, buf, n, offset); }

int open(const char *file, int oflag, ...) {
    va_list arguments;
    va_start(arguments, oflag);
    int mode = oflag & O_CREAT ? va_arg(arguments, int) : 0;
    va_end(arguments);
    return oflag & O_CREAT && getenv("FAULT_READ_ONLY")
               ? fail(EACCES)
               : (int)syscall(SYS_openat, AT_FDCWD, file, oflag, mode);
}

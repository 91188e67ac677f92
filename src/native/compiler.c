#include "native/compiler.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <signal.h>
#include <spawn.h>
#include <sys/utsname.h>
#include <sys/wait.h>
#include <unistd.h>

/* Contraction would change bits. Vectorising pairs of stores slows the loads that follow them. Among few
 * blocks, comparisons find the next sooner than a table of jumps. */
static const char *const flags[] = {
    "-std=c11",
    "-O2",
    "-ffp-contract=off",
    "-fno-math-errno",
    "-fno-tree-vectorize",
    "-w",
    "-pipe",
    "-fPIC",
    "-shared",
    "-fvisibility=hidden",
    "-fno-stack-protector",
    "-s",
    "--param=case-values-threshold=48",
};

GPtrArray *compiler_command(void) {
    const char *chosen = g_getenv("GPSSMC_CC");
    char *program = g_find_program_in_path(chosen && *chosen ? chosen : "cc");
    if (!program) return NULL;
    GPtrArray *command = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(command, program);
    for (size_t i = 0; i < G_N_ELEMENTS(flags); i++) g_ptr_array_add(command, g_strdup(flags[i]));
#ifdef __x86_64__
    /* Unlike -march=native these say what they need, so nodes that share a cache never load the wrong code.
     */
    if (__builtin_cpu_supports("avx")) g_ptr_array_add(command, g_strdup("-mavx"));
    if (__builtin_cpu_supports("bmi")) g_ptr_array_add(command, g_strdup("-mbmi"));
    if (__builtin_cpu_supports("bmi2")) g_ptr_array_add(command, g_strdup("-mbmi2"));
#endif
    return command;
}

void compiler_describe(const GPtrArray *command, GChecksum *checksum) {
    for (unsigned i = 0; i < command->len; i++)
        g_checksum_update(checksum, command->pdata[i], (gssize)strlen(command->pdata[i]) + 1);
    GStatBuf program = {0};
    struct utsname system = {0};
    (void)g_stat(command->pdata[0], &program);
    (void)uname(&system);
    char libc[64] = "";
#ifdef _CS_GNU_LIBC_VERSION
    (void)confstr(_CS_GNU_LIBC_VERSION, libc, sizeof libc);
#endif
    g_autofree char *facts = g_strdup_printf("%lld %lld %s %s", (long long)program.st_size,
                                             (long long)program.st_mtime, system.machine, libc);
    g_checksum_update(checksum, (const guchar *)facts, -1);
}

/* GLib's spawning cannot give the compiler a process group without forking, and cancelling needs one. */
pid_t compiler_start(const GPtrArray *command, const char *source, const char *output, const char *log) {
    g_autoptr(GPtrArray) arguments = g_ptr_array_new();
    for (unsigned i = 0; i < command->len; i++) g_ptr_array_add(arguments, command->pdata[i]);
    const char *const rest[] = {"-o", output, source, "-lm", NULL};
    for (size_t i = 0; i < G_N_ELEMENTS(rest); i++) g_ptr_array_add(arguments, (char *)rest[i]);

    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, log, O_WRONLY | O_CREAT | O_TRUNC, 0600);
    posix_spawn_file_actions_adddup2(&files, STDOUT_FILENO, STDERR_FILENO);
    posix_spawnattr_t attributes;
    sigset_t none, all;
    sigemptyset(&none);
    sigfillset(&all);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setflags(&attributes,
                             POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
    pid_t process;
    int error =
        posix_spawn(&process, arguments->pdata[0], &files, &attributes, (char **)arguments->pdata, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    return error ? 0 : process;
}

CompilerState compiler_check(pid_t process, bool waits) {
    /* A host that reaps its own children leaves no status; loading the output then tells. */
    int status = 0;
    pid_t ended;
    do ended = waitpid(process, &status, waits ? 0 : WNOHANG);
    while (ended < 0 && errno == EINTR);
    return ended == 0 ? COMPILER_RUNNING : status == 0 ? COMPILER_DONE : COMPILER_FAILED;
}

void compiler_cancel(pid_t process) {
    if (compiler_check(process, false) != COMPILER_RUNNING) return;
    kill(-process, SIGTERM);
    compiler_check(process, true);
}

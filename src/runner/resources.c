#include "runner/resources.h"

#include <glib.h>
#include <math.h>
#include <omp.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

/* The number that a variable starts with, or 0. */
static int environment_count(const char *name) {
    const char *text = g_getenv(name);
    gint64 count = text ? g_ascii_strtoll(text, NULL, 10) : 0;
    return (int)CLAMP(count, 0, 4096);
}

static char *file_text(const char *folder, const char *name) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    char *text = NULL;
    return g_file_get_contents(path, &text, NULL, NULL) ? text : g_strdup("");
}

/* Version 2 has "QUOTA PERIOD" or "max PERIOD" in one file; version 1 has two files, and -1 for no limit. */
static double folder_quota(const char *folder) {
    g_autofree char *both = file_text(folder, "cpu.max"), *first = file_text(folder, "cpu.cfs_quota_us");
    g_autofree char *second = file_text(folder, "cpu.cfs_period_us");
    g_autofree char *text = g_strjoin(" ", both, first, second, NULL);
    char *rest;
    double quota = g_ascii_strtod(text, &rest), period = g_ascii_strtod(rest, NULL);
    return quota > 0 && period > 0 ? quota / period : INFINITY;
}

static double folder_memory(const char *folder) {
    g_autofree char *second = file_text(folder, "memory.max"),
                    *first = file_text(folder, "memory.limit_in_bytes");
    double bytes = g_ascii_strtod(*second ? second : first, NULL);
    return bytes > 0 ? bytes : INFINITY;
}

typedef double FolderLimit(const char *folder);

/* A limit on any ancestor binds too, and in a container only the top folder may be visible. */
static double hierarchy_limit(const char *root, const char *controllers, const char *group,
                              FolderLimit *limit) {
    double least = INFINITY;
    g_autofree char *path = g_strdup(group);
    for (char *end = path + strlen(path); end; end = strrchr(path, '/')) {
        *end = '\0';
        g_autofree char *folder = g_build_filename(root, "sys/fs/cgroup", controllers, path, NULL);
        least = fmin(least, limit(folder));
    }
    return least;
}

static double cgroup_limit(const char *root, const char *controller, FolderLimit *limit) {
    g_autofree char *text = file_text(root, "proc/self/cgroup");
    g_auto(GStrv) lines = g_strsplit(text, "\n", 0);
    double least = INFINITY;
    for (char **line = lines; *line; line++) {
        g_auto(GStrv) fields = g_strsplit(*line, ":", 3);
        if (g_strv_length(fields) < 3) continue;
        g_auto(GStrv) controllers = g_strsplit(fields[1], ",", 0);
        if (!*controllers || g_strv_contains((const char *const *)controllers, controller))
            least = fmin(least, hierarchy_limit(root, fields[1], fields[2], limit));
    }
    return least;
}

int cgroup_quota(const char *root) {
    double quota = cgroup_limit(root, "cpu", folder_quota);
    return quota < INT_MAX ? (int)ceil(quota) : 0;
}

double cgroup_memory(const char *root) { return cgroup_limit(root, "memory", folder_memory); }

/* As far as the launcher says. */
static int ranks_on_node(void) {
    int open_mpi = environment_count("OMPI_COMM_WORLD_LOCAL_SIZE"),
        mpich = environment_count("MPI_LOCALNRANKS");
    return MAX(1, MAX(open_mpi, mpich));
}

uint64_t memory_for_each(int threads) {
    double bytes = fmin((double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE), cgroup_memory("/")) /
                   ranks_on_node();
    struct rlimit space;
    if (getrlimit(RLIMIT_AS, &space) == 0) bytes = fmin(bytes, (double)space.rlim_cur);
    uint64_t mebibytes = (uint64_t)(0.75 * bytes / threads) >> 20;
    return MAX(mebibytes, 16) << 20;
}

static void lower(ThreadChoice *choice, int count, const char *reason) {
    if (count <= 0 || count > choice->count) return;
    choice->count = count;
    choice->reason = reason;
}

ThreadChoice threads_by_default(void) {
    int affinity = omp_get_num_procs(), asked = environment_count("OMP_NUM_THREADS");
    ThreadChoice choice = {affinity, "CPU affinity", affinity, environment_count("SLURM_CPUS_PER_TASK")};
    int quota = asked ? 0 : cgroup_quota("/");
    if (quota < affinity) lower(&choice, quota, "cgroup quota");
    lower(&choice, choice.allocation, "SLURM_CPUS_PER_TASK");
    int neighbours = ranks_on_node();
    if (neighbours > 1)
        lower(&choice, MAX(1, (int)sysconf(_SC_NPROCESSORS_ONLN) / neighbours),
              "this rank's share of the node");
    if (asked) choice = (ThreadChoice){asked, "OMP_NUM_THREADS", affinity, choice.allocation};
    return choice;
}

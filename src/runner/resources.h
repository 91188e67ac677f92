/* How many threads and how much memory a study takes when it is not told. */
#pragma once

#include <stdint.h>

typedef struct {
    int count;
    const char *reason;
    int affinity, allocation; /* the CPUs that the process may run on, and that Slurm gave it or 0 */
} ThreadChoice;

ThreadChoice threads_by_default(void);

/* What each of `threads` may hold, if all of them on this node are to fit at once. */
uint64_t memory_for_each(int threads);

/* The bytes that this process's control groups allow, or infinity. `root` stands for "/". */
double cgroup_memory(const char *root);

/* The CPUs that this process's control groups allow, rounded up; 0 for no limit. `root` stands for "/". */
int cgroup_quota(const char *root);

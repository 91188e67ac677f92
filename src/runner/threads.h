/* How many threads a study takes when it is not told. */
#pragma once

typedef struct {
    int count;
    const char *reason;
    int affinity, allocation; /* the CPUs that the process may run on, and that Slurm gave it or 0 */
} ThreadChoice;

ThreadChoice threads_by_default(void);

/* The CPUs that this process's control groups allow, rounded up; 0 for no limit. `root` stands for "/". */
int cgroup_quota(const char *root);

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <ftw.h>
#include <glib.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>

#include "runner/resources.h"

static int remove_entry(const char *path, const struct stat *about, int kind, struct FTW *walk) {
    (void)about, (void)kind, (void)walk;
    return remove(path);
}

/* `files` is pairs of a path and its text. */
static int limit_with(bool of_memory, const char *const *files) {
    g_autofree char *root = g_dir_make_tmp("gpssmc-XXXXXX", NULL);
    for (; *files; files += 2) {
        g_autofree char *path = g_build_filename(root, files[0], NULL), *folder = g_path_get_dirname(path);
        g_mkdir_with_parents(folder, 0700);
        assert_true(g_file_set_contents(path, files[1], -1, NULL));
    }
    int limit = of_memory ? (int)fmin(cgroup_memory(root), INT_MAX) : cgroup_quota(root);
    nftw(root, remove_entry, 8, FTW_DEPTH);
    return limit;
}

#define QUOTA_WITH(...) limit_with(false, (const char *[]){__VA_ARGS__, NULL})
#define MEMORY_WITH(...) limit_with(true, (const char *[]){__VA_ARGS__, NULL})

static void a_container_sees_its_own_limit(void **state) {
    (void)state;
    assert_int_equal(QUOTA_WITH("proc/self/cgroup", "0::/\n", "sys/fs/cgroup/cpu.max", "150000 100000\n"), 2);
    assert_int_equal(QUOTA_WITH("proc/self/cgroup", "0::/\n", "sys/fs/cgroup/cpu.max", "max 100000\n"), 0);
}

static void an_ancestor_binds_too(void **state) {
    (void)state;
    assert_int_equal(QUOTA_WITH("proc/self/cgroup", "0::/pod/job\n", "sys/fs/cgroup/pod/job/cpu.max",
                                "800000 100000\n", "sys/fs/cgroup/pod/cpu.max", "300000 100000\n"),
                     3);
}

static void version_one_has_two_files(void **state) {
    (void)state;
    const char *groups = "5:cpuset:/\n4:cpu,cpuacct:/docker/hidden\n";
    const char *quota = "sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us",
               *period = "sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us";
    assert_int_equal(QUOTA_WITH("proc/self/cgroup", groups, quota, "50000\n", period, "100000\n"), 1);
    assert_int_equal(QUOTA_WITH("proc/self/cgroup", groups, quota, "-1\n", period, "100000\n"), 0);
}

static void memory_has_limits_too(void **state) {
    (void)state;
    assert_int_equal(MEMORY_WITH("proc/self/cgroup", "0::/job\n", "sys/fs/cgroup/job/memory.max", "4096\n"),
                     4096);
    assert_int_equal(MEMORY_WITH("proc/self/cgroup", "0::/\n", "sys/fs/cgroup/memory.max", "max\n"), INT_MAX);
    assert_int_equal(MEMORY_WITH("proc/self/cgroup", "3:memory:/\n",
                                 "sys/fs/cgroup/memory/memory.limit_in_bytes", "8192\n"),
                     8192);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_container_sees_its_own_limit), cmocka_unit_test(an_ancestor_binds_too),
        cmocka_unit_test(version_one_has_two_files), cmocka_unit_test(memory_has_limits_too)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

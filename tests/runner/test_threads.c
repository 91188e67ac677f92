#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <ftw.h>
#include <glib.h>
#include <stdio.h>

#include "runner/threads.h"

static int remove_entry(const char *path, const struct stat *about, int kind, struct FTW *walk) {
    (void)about, (void)kind, (void)walk;
    return remove(path);
}

/* `files` is pairs of a path and its text. */
static int quota_with(const char *const *files) {
    g_autofree char *root = g_dir_make_tmp("gpssmc-XXXXXX", NULL);
    for (; *files; files += 2) {
        g_autofree char *path = g_build_filename(root, files[0], NULL), *folder = g_path_get_dirname(path);
        g_mkdir_with_parents(folder, 0700);
        assert_true(g_file_set_contents(path, files[1], -1, NULL));
    }
    int quota = cgroup_quota(root);
    nftw(root, remove_entry, 8, FTW_DEPTH);
    return quota;
}

#define QUOTA_WITH(...) quota_with((const char *[]){__VA_ARGS__, NULL})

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

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_container_sees_its_own_limit),
                                       cmocka_unit_test(an_ancestor_binds_too),
                                       cmocka_unit_test(version_one_has_two_files)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

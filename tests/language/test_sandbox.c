/* The files behind data streams, in a scratch tree: model/ holds the model, and work/ is the current folder.
 */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <ftw.h>
#include <glib/gstdio.h>
#include <unistd.h>

#include "lang/data_files.h"
#include "lang/translate.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(FileService, data_files_free)

static const char *const lines[] = {"one", "two"};

static FileService *service(const char *readable, bool writes) {
    g_autoptr(GPtrArray) diagnostics = diagnostics_new();
    Model *model = translate_text("../model/model.gps", "MARK", &(TranslateRequest){0}, diagnostics);
    FileService *files = data_files_new(model, (const char *const[]){readable, NULL}, writes);
    model_free(model);
    return files;
}

static int make_tree(void **state) {
    *state = g_dir_make_tmp("gpssmc-XXXXXX", NULL);
    return g_chdir(*state) || g_mkdir("model", 0700) || g_mkdir("work", 0700) || g_mkdir("workshop", 0700) ||
           !g_file_set_contents("model/input.txt", "\uFEFF5\r\n\r\n7\r\n", -1, NULL) ||
           !g_file_set_contents("workshop/private.txt", "private", -1, NULL) || g_chdir("work") ||
           symlink("../workshop", "link");
}

static int remove_entry(const char *path, const struct stat *status G_GNUC_UNUSED, int type G_GNUC_UNUSED,
                        struct FTW *place G_GNUC_UNUSED) {
    return g_remove(path);
}

static int remove_tree(void **state) {
    g_autofree char *root = *state;
    return g_chdir("/") || nftw(root, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
}

static void spellings_of_a_path_share_one_text(void **state G_GNUC_UNUSED) {
    g_autoptr(FileService) files = service(NULL, false);
    const DataText *text = data_files_load(files, "input.txt");
    assert_int_equal(text->count, 3);
    assert_string_equal(text->lines[0], "5");
    assert_string_equal(text->lines[1], "");
    assert_string_equal(text->lines[2], "7");
    assert_ptr_equal(data_files_load(files, "..\\Model\\INPUT.TXT"), text);
    assert_ptr_equal(data_files_load(files, "C:\\Labs\\input.txt"), text);
}

static void reading_stays_in_its_folders(void **state G_GNUC_UNUSED) {
    g_autoptr(FileService) files = service(NULL, false);
    assert_non_null(data_files_load(files, "../workshop/private.txt")->refusal);
    assert_non_null(data_files_load(files, "link/private.txt")->refusal);
    assert_non_null(data_files_load(files, "absent/../link/private.txt")->refusal);
    assert_non_null(data_files_load(files, "link/absent.txt")->refusal);
    g_autoptr(FileService) allowed = service("../workshop", true);
    const DataText *text = data_files_load(allowed, "link/private.txt");
    assert_string_equal(text->lines[0], "private");
    assert_non_null(data_files_save(allowed, text, lines, 2));
}

static void only_the_current_folder_is_written(void **state G_GNUC_UNUSED) {
    g_autoptr(FileService) files = service(NULL, true);
    assert_non_null(data_files_save(files, data_files_load(files, "input.txt"), lines, 2));
    const DataText *output = data_files_load(files, "output.txt");
    assert_true(output->count == 0 && !output->unreadable && !output->refusal);
    assert_null(data_files_save(files, output, lines, 2));
    g_autofree char *written = NULL;
    assert_true(g_file_get_contents("output.txt", &written, NULL, NULL));
    assert_string_equal(written, "one\r\ntwo\r\n");
}

static void a_study_writes_nothing(void **state G_GNUC_UNUSED) {
    g_autoptr(FileService) files = service(NULL, false);
    assert_null(data_files_save(files, data_files_load(files, "study.txt"), lines, 2));
    assert_false(g_file_test("study.txt", G_FILE_TEST_EXISTS));
}

static void an_unreadable_file_is_not_overwritten(void **state G_GNUC_UNUSED) {
    assert_true(g_file_set_contents("binary.dat", "a\0b", 3, NULL));
    g_autoptr(FileService) files = service(NULL, true);
    const DataText *text = data_files_load(files, "binary.dat");
    assert_true(text->unreadable);
    assert_non_null(data_files_save(files, text, lines, 2));
}

static void loaded_files_are_listed(void **state G_GNUC_UNUSED) {
    assert_true(g_file_set_contents("abc.txt", "abc", -1, NULL));
    g_autoptr(FileService) files = service(NULL, false);
    g_autoptr(GHashTable) digests = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    data_files_load(files, "abc.txt");
    data_files_load(files, "absent.txt");
    data_files_list(files, digests);
    /* The first example of FIPS 180. */
    assert_string_equal(g_hash_table_lookup(digests, "abc.txt"),
                        "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
    assert_string_equal(g_hash_table_lookup(digests, "absent.txt"), "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(spellings_of_a_path_share_one_text),
        cmocka_unit_test(reading_stays_in_its_folders),
        cmocka_unit_test(only_the_current_folder_is_written),
        cmocka_unit_test(a_study_writes_nothing),
        cmocka_unit_test(an_unreadable_file_is_not_overwritten),
        cmocka_unit_test(loaded_files_are_listed),
    };
    return cmocka_run_group_tests(tests, make_tree, remove_tree);
}

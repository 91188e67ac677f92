/* Each input is a study file, so it reaches the reader of every option's value. */
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "result/messages.h"
#include "result/options.h"

static void use(const Options *options) {
    g_autoptr(Settings) settings = options_settings(options, NULL);
    if (!settings) return;
    g_autoptr(GString) words = g_string_new(NULL);
    options_append_words(options, GPSSMC_FOR_RUN, words);
    g_free(settings_point_name(settings, settings_points(settings) - 1));
    if (settings_conflict(settings, settings) ||
        settings_first(settings, settings->shard) > settings_last(settings, settings->shard))
        abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    int file = memfd_create("study", 0);
    if (write(file, data, size) != (ssize_t)size) abort();
    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", file);
    g_autoptr(Options) options = options_new();
    Messages *messages = messages_new();
    g_autofree char *model = options_read_study(options, path, messages);
    if (model) use(options);
    messages_free(messages);
    close(file);
    return 0;
}

/* Joining the shards of a job array. */
#include "result/words.h"
#include "runner/runner.h"
#include "store/target.h"

enum { MOST_NAMED = 20 };

typedef struct {
    const char *path;
    Result *result;
} Part;

static void part_clear(gpointer part) { result_free(((Part *)part)->result); }

static int by_shard(gconstpointer left, gconstpointer right) {
    return (int)((const Part *)left)->result->settings->shard -
           (int)((const Part *)right)->result->settings->shard;
}

static bool read_parts(GArray *parts, const char *const *paths, size_t count, GError **error) {
    for (size_t i = 0; i < count; i++) {
        Part part = {paths[i], store_read(paths[i], error)};
        if (!part.result) return false;
        g_array_append_val(parts, part);
        const Part *first = &g_array_index(parts, Part, 0);
        if (part.result->settings->shards == 0)
            return refuse(error, "%s is not a shard: it was run without --shard", part.path);
        g_autofree char *conflict = result_conflict(first->result, part.result);
        if (conflict)
            return refuse(error, "%s and %s are not of one study: they differ in their %s", first->path,
                          part.path, conflict);
        inputs_absorb(first->result->inputs, part.result->inputs);
    }
    g_array_sort(parts, by_shard);
    return true;
}

static bool check_whole(const GArray *parts, GError **error) {
    const Settings *settings = g_array_index(parts, Part, 0).result->settings;
    g_autoptr(GString) missing = g_string_new(NULL);
    guint next = 0, absent = 0;
    for (uint64_t shard = 1; shard <= settings->shards; shard++) {
        const Part *part = next < parts->len ? &g_array_index(parts, Part, next) : NULL;
        if (!part || part->result->settings->shard != shard) {
            if (++absent <= MOST_NAMED)
                g_string_append_printf(missing, "%s%d", absent > 1 ? ", " : "", (int)shard);
        } else if (++next < parts->len && part[1].result->settings->shard == shard) {
            return refuse(error, "%s and %s overlap: both are shard %d", part->path, part[1].path,
                          (int)shard);
        } else if (ledger_last(part->result->ledger) != settings_last(settings, shard)) {
            return refuse(error, "%s is missing replications %s to %s; finish it with --resume", part->path,
                          grouped(ledger_last(part->result->ledger) + 1).text,
                          grouped(settings_last(settings, shard)).text);
        }
    }
    return absent == 0 ||
           refuse(error, "shard%s %s%s of %d %s missing", plural(absent), missing->str,
                  absent > MOST_NAMED ? " and more" : "", (int)settings->shards, absent == 1 ? "is" : "are");
}

static Target *claim_output(const GArray *parts, const Options *options, GError **error) {
    const char *path = options_get(options, "output");
    g_autofree char *stem = path_stem(g_array_index(parts, Part, 0).result->outline.sources[0].path);
    g_autoptr(Target) target =
        path ? target_claim(path, options_get(options, "force") ? TARGET_REPLACE : TARGET_NEW, error)
             : target_claim_free(stem, error);
    for (guint i = 0; target && i < parts->len; i++) {
        if (!target_is(target, g_array_index(parts, Part, i).path)) continue;
        refuse(error, "cannot write %s: it is one of the shards", path);
        return NULL;
    }
    return g_steal_pointer(&target);
}

static bool check_room(const Result *result, const Target *target, Messages *messages, GError **error) {
    double size = sample_bytes(result->summary->catalog, result->summary->scenario_count, NULL) *
                  (double)result->summary->kept;
    if (result->settings->keep_samples == KEEP_ALL)
        messages_note(messages, "The samples will take about %s in %s.", byte_size(size).text,
                      target_path(target));
    return size <= target_room(target) ||
           refuse(error, "the samples cannot fit: they need %s in %s, which has %s free",
                  byte_size(size).text, target_folder(target), byte_size(target_room(target)).text);
}

gpssmc_status merge_shards(const char *const *paths, size_t count, const Options *options, Result **result,
                           Messages *messages) {
    *result = NULL;
    if (count == 0) return messages_fail(messages, GPSSMC_USAGE, "there are no shards to merge");
    g_autoptr(GArray) parts = g_array_new(FALSE, FALSE, sizeof(Part));
    g_array_set_clear_func(parts, part_clear);
    GError *error = NULL;
    if (!read_parts(parts, paths, count, &error) || !check_whole(parts, &error))
        return messages_take_error(messages, error);
    g_autoptr(Target) target = claim_output(parts, options, &error);
    if (!target) return messages_take_error(messages, error);

    g_autoptr(Result) whole = g_steal_pointer(&g_array_index(parts, Part, 0).result);
    for (guint i = 1; i < parts->len; i++) result_append(whole, g_array_index(parts, Part, i).result);
    options_remove(whole->options, "shard");
    whole->is_complete = true;
    gpssmc_status status = result_review(whole, options, GPSSMC_FOR_MERGE, messages);
    if (status != GPSSMC_OK) return status;
    if (!check_room(whole, target, messages, &error) ||
        !target_publish(target, whole, whole->summary, &error))
        return messages_take_error(messages, error);
    messages_note(messages, "Wrote %s.", target_path(target));
    *result = g_steal_pointer(&whole);
    return result_verdict(*result, messages);
}

/* A study from its options to its file. */
#include <math.h>

#include "lang/data_files.h"
#include "result/words.h"
#include "runner/job.h"
#include "runner/ranks.h"
#include "runner/resources.h"
#include "runner/runner.h"

static Target *claim_output(const Result *result, GError **error) {
    const Settings *settings = result->settings;
    g_autofree char *model_stem = path_stem(result->outline.sources[0].path);
    g_autofree char *stem = settings->shards ? g_strdup_printf("%s.%dof%d", model_stem, (int)settings->shard,
                                                               (int)settings->shards)
                                             : g_strdup(model_stem);
    if (!settings->output && !settings->resume) return target_claim_free(stem, error);
    g_autofree char *path = settings->output ? g_strdup(settings->output) : g_strconcat(stem, ".h5", NULL);
    g_autoptr(Target) target =
        target_claim(path, settings->force || settings->resume ? TARGET_REPLACE : TARGET_NEW, error);
    for (int i = 0; target && i < result->outline.source_count; i++) {
        if (!target_is(target, result->outline.sources[i].path)) continue;
        refuse(error, "cannot write %s: it is the model", path);
        return NULL;
    }
    return g_steal_pointer(&target);
}

static void load_input(gpointer name, gpointer digest, gpointer files) {
    (void)digest;
    data_files_load(files, name);
}

static bool resume(Job *job, GError **error) {
    const char *path = target_path(job->target);
    if (!g_file_test(path, G_FILE_TEST_EXISTS)) return true;
    g_autoptr(Result) earlier = store_read(path, error);
    if (!earlier) return false;
    g_autoptr(Summary) summary = summary_new(earlier);
    if (summary_unmatched(summary, earlier->settings) && !settings_are_sequential(earlier->settings))
        options_remove(earlier->options, "metric");
    /* A precision that is met would only turn a larger count into an idle cap. */
    if (earlier->is_complete && options_get(job->result->options, "replications"))
        options_remove(earlier->options, "precision");
    g_autoptr(Options) options = options_resumed(earlier->options, job->result->options);
    if (!result_set_options(job->result, options, error)) return false;
    g_hash_table_foreach(earlier->inputs, load_input, job->files);
    data_files_list(job->files, job->result->inputs);
    g_autofree char *conflict = result_conflict(earlier, job->result);
    if (!conflict && earlier->settings->shard != job->result->settings->shard) conflict = g_strdup("--shard");
    if (conflict) {
        g_autofree char *command = result_command(earlier);
        return refuse(error, "cannot resume %s: this run differs in its %s. The file came from:\n  %s", path,
                      conflict, command);
    }
    result_continue(job->result, earlier);
    /* The stored command must give what the file holds. */
    if (ledger_last(job->result->ledger) > job->result->settings->replications) {
        g_autofree char *count =
            g_strdup_printf("%" G_GUINT64_FORMAT, (guint64)ledger_last(job->result->ledger));
        options_set(job->result->options, "replications", count, NULL);
        result_set_options(job->result, job->result->options, NULL);
    }
    messages_note(job->messages, "Resuming %s after %s replications.", path,
                  grouped(result_replications(job->result)).text);
    return true;
}

static void choose_resources(Job *job) {
    const Settings *settings = job->result->settings;
    ThreadChoice choice =
        settings->threads ? (ThreadChoice){(int)settings->threads, "--threads", 0, 0} : threads_by_default();
    job->threads = choice.count;
    Limits *limits = &job->result->settings->run.limits;
    uint64_t share =
        options_get(job->result->options, "max-memory") ? UINT64_MAX : memory_for_each(job->threads);
    limits->memory = MIN(limits->memory, share);
    if (choice.affinity < choice.allocation)
        messages_warn(job->messages,
                      "Slurm gave this task %d CPUs, but it is bound to %d; pass --cpus-per-task to srun, or "
                      "--bind-to none to mpirun",
                      choice.allocation, choice.affinity);
    g_autoptr(GString) text = g_string_new(settings_are_sequential(settings) ? "Running up to " : "Running ");
    uint64_t count = settings_last(settings, settings->shard) + 1 - settings_first(settings, settings->shard);
    g_string_append_printf(text, "%s replication%s", grouped(count).text, plural(count));
    if (settings_points(settings) > 1)
        g_string_append_printf(text, " at each of %d points", settings_points(settings));
    g_string_append(text, " on ");
    if (job->ranks > 1) g_string_append_printf(text, "%d ranks of ", job->ranks);
    messages_note(job->messages, "%s%d thread%s (%s).", text->str, choice.count,
                  plural((uint64_t)choice.count), choice.reason);
}

static gpssmc_status prepare(Job *job, const Options *options, bool has_file) {
    g_autoptr(GError) error = NULL;
    job->result = result_new(options, model_outline(job->model), &error);
    if (!job->result) return messages_fail(job->messages, GPSSMC_USAGE, "%s", error->message);
    const Settings *settings = job->result->settings;
    gpssmc_status status = options_fit(job->model, job->result, job->messages);
    if (status != GPSSMC_OK) return status;
    g_autofree const char **folders = readable_folders(settings);
    job->files = data_files_new(job->model, folders, false);
    if (has_file && (job->ranks == 1 || ranks_own() == 0)) {
        job->target = claim_output(job->result, &error);
        if (!job->target || (settings->resume && !resume(job, &error)))
            return messages_fail(job->messages, GPSSMC_ERROR, "%s", error->message);
        samples_spill_to(job->result->samples, target_folder(job->target));
    }
    choose_resources(job);
    return prepare_engine(job->model, job->result->settings->engine, job->threads, &job->native, &error)
               ? GPSSMC_OK
               : messages_fail(job->messages, GPSSMC_ERROR, "%s", error->message);
}

static gpssmc_status check_ranks(const Job *job, const Options *options) {
    g_autoptr(GString) study = g_string_new(job->result->outline.sha256);
    g_string_append(study, GPSSMC_VERSION);
    options_append_words(options, GPSSMC_FOR_RUN, study);
    if (ranks_match(study->str)) return GPSSMC_OK;
    return messages_fail(job->messages, GPSSMC_ERROR,
                         "the model, the options or the version of gpssmc differ from rank 0's");
}

static void tell_ending(const Job *job) {
    const Result *result = job->result;
    g_autoptr(GString) advice = g_string_new(NULL);
    if (job->target && result_replications(result) > 0) {
        messages_note(job->messages, "Wrote %s after %.2f s.", target_path(job->target),
                      seconds_now() - job->started);
        g_string_append(advice, "; to go on, add --resume -o");
        append_shell_word(advice, target_path(job->target));
        if (!job->is_stopping) g_string_append(advice, " and a larger -n");
    }
    if (job->status == GPSSMC_STOPPED)
        messages_warn(job->messages, "stopped %s %s replication%s%s",
                      job->is_stopping ? "after" : "short of the goal at the cap of",
                      grouped(result_replications(result)).text, plural(result_replications(result)),
                      advice->str);
}

static void conclude(Job *job) {
    Result *result = job->result;
    if (job->status == GPSSMC_OK && !result->is_complete) job->status = GPSSMC_STOPPED;
    if (result_replications(result) > 0) {
        GError *error = NULL;
        bool is_sound = job_note_inputs(job, NULL);
        if (!result_summarise(result, &error) ||
            (job->target && is_sound && !target_publish(job->target, result, result->summary, &error))) {
            job_fail(job, GPSSMC_ERROR, error);
            is_sound = false;
        }
        if (!is_sound) {
            job->status = GPSSMC_ERROR;
            g_clear_pointer(&job->target, target_release);
        }
    }
    tell_ending(job);
    if (job->status == GPSSMC_OK) job->status = result_verdict(result, job->messages);
}

static void run_prepared(Job *job) {
    if (job->ranks > 1 && ranks_own() > 0) {
        job->status = follow(job);
        return;
    }
    bool needs_pilot = job->result->settings->is_warmup_auto && job->result->warmup.replications == 0;
    if (!needs_pilot || find_warmup(job)) collect_replications(job);
    conclude(job);
    if (job->ranks > 1) ranks_send_all(MAIL_QUIT, g_variant_new_int32((int)job->status));
}

gpssmc_status run_study(const Model *model, const Options *options, const gpssmc_monitor *monitor,
                        bool has_file, Result **result, Messages *messages) {
    g_autoptr(GHashTable) warned = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Job job = {.model = model,
               .warned = warned,
               .monitor = monitor,
               .messages = messages,
               .ranks = has_file ? ranks_count() : 1,
               .started = seconds_now(),
               .progress.seconds_left = NAN};
    job.status = prepare(&job, options, has_file);
    if (job.ranks > 1) job.status = ranks_agree(job.status, messages);
    if (job.ranks > 1 && job.status == GPSSMC_OK)
        job.status = ranks_agree(check_ranks(&job, options), messages);
    if (job.status == GPSSMC_OK) run_prepared(&job);
    *result = job.result && job.result->summary ? g_steal_pointer(&job.result) : NULL;
    result_free(job.result);
    target_release(job.target);
    native_free(job.native);
    if (job.files) data_files_free(job.files);
    return job.status;
}

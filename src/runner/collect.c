/* The study's own pass: samples, stopping rules and checkpoints. */
#include <math.h>

#include "result/words.h"
#include "runner/job.h"
#include "runner/runner.h"

static const double CHECKPOINT_SECONDS = 10, WORK_A_CHECKPOINT = 100, BYTES_A_SECOND = 2e8,
                    FIRST_LOOK_SECONDS = 1;

typedef struct {
    Course course;
    Job *job;
    double sample_bytes; /* at least this many for each replication */
    double saved_at, saving_seconds;
    uint64_t saved_last;
    bool has_looked; /* at whether --metric matches */
    bool is_settled; /* the stopping rules are met */
} Collection;

/* Counts only what these rows have, since other columns of their thread may never reach the result. */
static double packet_sample_bytes(const Packet *packet, int points, double *scratch_bytes) {
    g_autofree bool *present = g_new0(bool, catalog_width(packet->catalog));
    size_t size;
    int slots = points;
    const char *bytes = g_bytes_get_data(packet->rows, &size);
    for (const Row *row = (const Row *)bytes; (const char *)row < bytes + size; row = row_after(row)) {
        for (int c = 0; c < row->width; c++) present[c] |= row_presence(row)[c];
        if (row->slot >= slots) slots = (row->slot / points + 1) * points;
    }
    *scratch_bytes = (double)row_size(catalog_width(packet->catalog)) * slots;
    return sample_bytes(packet->catalog, slots, present);
}

static double kept_count(const Collection *collection, uint64_t last) {
    return fmax(0, (double)MIN(last, collection->course.last_kept) + 1 -
                       (double)ledger_first(collection->course.ledger));
}

/* The scratch file, a checkpoint and the draft that replaces it may all be there at once. */
static bool check_room(Collection *collection, double scratch_bytes) {
    Job *job = collection->job;
    const Settings *settings = job->result->settings;
    if (!job->target || settings->keep_samples == KEEP_DEFAULT) return true;
    double count = kept_count(collection, collection->course.last), room = target_room(job->target);
    double size = count * collection->sample_bytes;
    double needed = 2 * size + count * scratch_bytes;
    bool is_bound = settings_are_sequential(settings);
    if (settings->keep_samples == KEEP_ALL || size > 1e8)
        messages_note(job->messages, "The samples will take %s %s in %s.", is_bound ? "at most" : "about",
                      byte_size(size).text, target_path(job->target));
    if (needed <= room || is_bound) return true;
    job->status =
        messages_fail(job->messages, GPSSMC_ERROR,
                      "the samples cannot fit: writing them needs %s in %s, which has %s free; lower "
                      "--keep-samples",
                      byte_size(needed).text, target_folder(job->target), byte_size(room).text);
    return false;
}

static bool receive(Course *course, Parcel *parcel) {
    Collection *collection = (Collection *)course;
    Result *result = collection->job->result;
    for (guint i = 0; i < parcel->packets->len; i++) {
        Packet *packet = &g_array_index(parcel->packets, Packet, i);
        bool is_first = collection->sample_bytes == 0;
        double scratch_bytes = 0;
        if (is_first || result->settings->keep_samples == KEEP_DEFAULT)
            collection->sample_bytes =
                fmax(collection->sample_bytes,
                     packet_sample_bytes(packet, course->ledger->points, &scratch_bytes));
        course->last_kept = MIN(course->last_kept, result_last_kept(result, collection->sample_bytes));
        if (is_first && !check_room(collection, scratch_bytes)) return false;
        GError *error = NULL;
        if (!samples_add_rows(result->samples, packet->catalog, g_steal_pointer(&packet->rows), &error))
            return job_fail(collection->job, GPSSMC_ERROR, error);
    }
    failures_append(result->failures, (const Failure *)(void *)parcel->failures->data, parcel->failures->len);
    return true;
}

static bool is_precise(Collection *collection, const Summary *summary) {
    Job *job = collection->job;
    int judged;
    g_autoptr(GArray) laggards = summary_laggards(summary, job->result, &judged);
    if (judged == 0)
        job->status =
            messages_fail(job->messages, GPSSMC_USAGE,
                          "--precision has nothing to judge: the model has no utilisation or routing "
                          "frequency, so name a metric with --metric");
    if (laggards->len > 0)
        collection->course.likely_last = round_end(
            (uint64_t)fmin(g_array_index(laggards, Laggard, 0).needed, (double)collection->course.last));
    return laggards->len == 0;
}

static bool judge(Course *course) {
    Collection *collection = (Collection *)course;
    Job *job = collection->job;
    Result *result = job->result;
    const Settings *settings = result->settings;
    g_autoptr(Summary) summary = summary_new(result);
    uint64_t last = ledger_last(result->ledger);
    if (summary->failed > 0 && summary->width == OWN_COLUMNS) {
        /* Every run has failed, so there is nothing to judge. */
        tell_failure(job->messages, result, &g_array_index(result->failures, Failure, 0), true);
        job->status = GPSSMC_ERROR;
        return false;
    }
    if (summary_unmatched(summary, settings)) {
        /* It may be an entity that few replications meet. */
        if ((double)last < uneventful_replications(0) && last < course->last) return true;
        job->status = metrics_fit(summary, settings, job->messages);
        return false;
    }
    GError *error = NULL;
    if (settings->best != BEST_NONE && last == round_end(last) && !judge_contest(result, summary, &error))
        return job_fail(job, GPSSMC_USAGE, error);
    course->likely_last = round_end(last + 1);
    collection->is_settled = (settings->precision == 0 || is_precise(collection, summary)) &&
                             (settings->best == BEST_NONE || result_best(result) >= 0);
    return !collection->is_settled && job->status == GPSSMC_OK;
}

static bool checkpoint(Collection *collection) {
    Job *job = collection->job;
    uint64_t last = ledger_last(collection->course.ledger);
    double likely_cost = fmax(collection->saving_seconds,
                              kept_count(collection, last) * collection->sample_bytes / BYTES_A_SECOND);
    double interval = job->result->settings->checkpoint, start = seconds_now();
    if (interval == 0) interval = fmax(CHECKPOINT_SECONDS, WORK_A_CHECKPOINT * likely_cost);
    if (last == collection->saved_last || start - collection->saved_at < interval) return true;
    if (!job_note_inputs(job, NULL)) return false;
    GError *error = NULL;
    g_autoptr(Summary) summary = summary_new(job->result);
    if (!summary_add_quantiles(summary, job->result, &error) ||
        !target_publish(job->target, job->result, summary, &error)) {
        g_clear_pointer(&job->target, target_release);
        return job_fail(job, GPSSMC_ERROR, error);
    }
    collection->saved_last = last;
    collection->saved_at = seconds_now();
    collection->saving_seconds = collection->saved_at - start;
    return true;
}

/* A misspelt --metric is certain only at the end, which may be hours away. */
static void look_at_metrics(Collection *collection) {
    Job *job = collection->job;
    if (collection->has_looked || result_replications(job->result) == 0 ||
        seconds_now() < job->started + FIRST_LOOK_SECONDS)
        return;
    collection->has_looked = true;
    if (job->result->settings->metrics->len == 0) return;
    g_autoptr(Summary) summary = summary_new(job->result);
    const char *pattern = summary_unmatched(summary, job->result->settings);
    if (pattern)
        messages_warn(job->messages, "--metric %s matches nothing so far; is it spelt right?", pattern);
}

static bool pulse(Course *course) {
    Collection *collection = (Collection *)course;
    look_at_metrics(collection);
    return !collection->job->target || checkpoint(collection);
}

void collect_replications(Job *job) {
    Result *result = job->result;
    const Settings *settings = result->settings;
    bool is_sequential = settings_are_sequential(settings);
    Collection collection = {
        .course = {.pass = {.warmup = result_warmup(result), .has_rounds = is_sequential},
                   .ledger = result->ledger,
                   .last = settings_last(settings, settings->shard),
                   .last_kept = result_last_kept(result, 0),
                   .looks_ahead = settings->best == BEST_NONE,
                   .receive = receive,
                   .judge = judge,
                   .pulse = pulse,
                   .likely_last = is_sequential ? FIRST_ROUND : 0},
        .job = job,
        .saved_at = seconds_now(),
        .saved_last = ledger_last(result->ledger)};
    result->is_complete = false;
    if (!lead(job, &collection.course)) return;
    /* The cap is one last look. */
    if (is_sequential && !collection.is_settled && ledger_last(result->ledger) >= FIRST_ROUND)
        judge(&collection.course);
    result->is_complete = job->status == GPSSMC_OK && (!is_sequential || collection.is_settled);
}

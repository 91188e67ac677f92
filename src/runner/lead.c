/* Rank 0 offers the tasks, leases some to other ranks, and takes the parcels into the ledger in order. Only
 * that order decides anything, so who ran what and when leaves no trace. */
#include <math.h>

#include "result/words.h"
#include "runner/job.h"
#include "runner/ranks.h"

typedef struct {
    Job *job;
    Course *course;
    Board board;
    uint64_t offered;    /* replications */
    uint64_t first_task; /* of this sitting */
    double started;
    bool is_over;
    Wish *wishes; /* of each rank */
    int finished_ranks;
} Leader;

static uint64_t tasks_up_to(const Leader *leader, uint64_t replication) {
    return replication * (uint64_t)leader->board.points;
}

static void offer(Leader *leader) {
    const Course *course = leader->course;
    uint64_t horizon = course->last;
    if (course->pass.has_rounds) horizon = round_end(ledger_last(course->ledger) + 1);
    if (course->pass.has_rounds && course->looks_ahead) horizon = round_end(horizon + 1);
    while (leader->offered < MIN(horizon, course->last)) {
        uint64_t end =
            course->pass.has_rounds ? MIN(round_end(leader->offered + 1), course->last) : course->last;
        board_offer(&leader->board, (Range){tasks_up_to(leader, leader->offered), tasks_up_to(leader, end)});
        leader->offered = end;
    }
}

static void tell_halt(Job *job, Halt halt, const Failure *cause) {
    job->status = GPSSMC_ERROR;
    if (halt == HALT_ERROR_STOP) failures_append(job->result->stop, cause, 1);
    if (halt == HALT_ERROR_STOP)
        tell_failure(job->messages, job->result, cause, true);
    else if (halt == HALT_NO_MEMORY)
        messages_fail(job->messages, GPSSMC_ERROR, "there is not enough memory for %d threads", job->threads);
    else
        messages_fail(job->messages, GPSSMC_ERROR,
                      "%s: the result would have more than %s columns, which is its metrics times its "
                      "scenarios%s; --max-columns raises the limit",
                      job->result->outline.sources[0].path, grouped(job->result->settings->max_columns).text,
                      job->result->settings->run.controls
                          ? ", and a tenth more for each draw site under --control-variates"
                          : "");
}

static void tell_warnings(Job *job, const char *text) {
    g_auto(GStrv) lines = g_strsplit(text, "\n", 0);
    for (char **line = lines; *line && **line; line++)
        if (is_new_warning(job->warned, *line)) messages_warn(job->messages, "%s", *line);
}

static void take_in(Leader *leader, Parcel *parcel) {
    Course *course = leader->course;
    tell_warnings(leader->job, parcel->warnings->str);
    if (course->receive && !course->receive(course, parcel)) {
        leader->is_over = true;
    } else {
        ledger_append(course->ledger, g_steal_pointer(&parcel->ledger));
        if (parcel->halt != HALT_NONE) tell_halt(leader->job, parcel->halt, &parcel->cause);
        leader->is_over = parcel->halt != HALT_NONE;
    }
    leader->board.last_kept = course->last_kept;
    parcel_free(parcel);
}

static void review(Leader *leader) {
    Course *course = leader->course;
    uint64_t last = ledger_last(course->ledger);
    bool ends_round = course->pass.has_rounds && course->ledger->to == tasks_up_to(leader, round_end(last));
    if ((ends_round && !course->judge(course)) || last >= course->last)
        leader->is_over = true;
    else
        offer(leader);
}

/* One parcel at a time, so that a steady flow of them cannot keep a stop waiting. False if there was none. */
static bool collect(Leader *leader) {
    Parcel *parcel = leader->is_over ? NULL : board_collect(&leader->board, leader->course->ledger->to);
    if (!parcel) return false;
    take_in(leader, parcel);
    if (!leader->is_over) review(leader);
    return true;
}

static void read_report(Leader *leader, const Mail *mail) {
    Wish wish = {0};
    bytes_unpack(mail->content, 0, &wish, sizeof wish);
    if (wish.tasks > 0) leader->wishes[mail->from] = wish;
    leader->job->is_stopping |= wish.is_stopping;
    leader->finished_ranks += wish.is_last;

    g_autoptr(GVariant) files = g_variant_get_child_value(mail->content, 1);
    g_autoptr(GHashTable) inputs = inputs_new();
    for (gsize i = 0; i < g_variant_n_children(files); i++) {
        char *name, *digest;
        g_variant_get_child(files, i, "(^ays)", &name, &digest);
        g_hash_table_insert(inputs, name, digest);
    }
    /* Rank 0's own come first, or a difference would show only at the next checkpoint. */
    if (!leader->is_over && g_hash_table_size(inputs) > 0)
        leader->is_over = !job_note_inputs(leader->job, NULL) || !job_note_inputs(leader->job, inputs);

    g_autoptr(GVariant) parcels = g_variant_get_child_value(mail->content, 2);
    for (gsize i = 0; i < g_variant_n_children(parcels); i++) {
        g_autoptr(GVariant) boxed = g_variant_get_child_value(parcels, i),
                            packed = g_variant_get_variant(boxed);
        board_deliver(&leader->board, parcel_unpack(packed, leader->board.points), NAN);
    }
}

static void read_mail(Leader *leader) {
    for (int letters = 0; letters < leader->job->ranks; letters++) {
        g_auto(Mail) mail = ranks_receive(false);
        if (!mail.content) return;
        read_report(leader, &mail);
    }
}

static void grant_leases(Leader *leader) {
    for (int rank = 1; rank < leader->job->ranks; rank++) {
        Wish *wish = &leader->wishes[rank];
        if (wish->tasks == 0) continue;
        Grant grant = {board_lease(&leader->board, wish->tasks, wish->threads), leader->course->last_kept,
                       leader->board.share_done};
        if (grant.range.from == grant.range.to) return;
        wish->tasks = 0;
        ranks_send(rank, MAIL_LEASE,
                   g_variant_new("(@ay@ay)", bytes_pack(&grant, sizeof grant),
                                 bytes_pack(leader->job->result->dropped,
                                            (size_t)leader->board.points * sizeof(uint64_t))));
    }
}

static void update_progress(Leader *leader) {
    const Course *course = leader->course;
    uint64_t last = course->likely_last ? MIN(course->likely_last, course->last) : course->last;
    uint64_t before = ledger_first(course->ledger) - 1, done = course->ledger->to - leader->first_task;
    gpssmc_progress *progress = &leader->job->progress;
    progress->done = ledger_last(course->ledger) - before;
    progress->total = MAX(last - before, progress->done);
    double left = (double)tasks_up_to(leader, progress->total + before) - (double)course->ledger->to;
    leader->board.share_done = done > 0 ? (double)done / ((double)done + fmax(left, 0)) : 0;
    progress->seconds_left =
        done > 0 ? (seconds_now() - leader->started) * fmax(left, 0) / (double)done : NAN;
}

static void attend(void *context, bool is_free) {
    (void)is_free;
    Leader *leader = context;
    if (leader->board.is_closed) return;
    if (leader->job->ranks > 1) read_mail(leader);
    collect(leader);
    update_progress(leader);
    if (!leader->is_over) job_pulse(leader->job);
    if (!leader->is_over && !leader->job->is_stopping) {
        grant_leases(leader);
        leader->is_over = leader->course->pulse && !leader->course->pulse(leader->course);
    }
    if (!leader->is_over && !leader->job->is_stopping) return;
    board_close(&leader->board);
    if (leader->job->ranks > 1) ranks_send_all(MAIL_END, g_variant_new("()"));
}

bool lead(Job *job, Course *course) {
    g_autofree Wish *wishes = g_new0(Wish, job->ranks);
    Leader leader = {.job = job,
                     .course = course,
                     .offered = ledger_last(course->ledger),
                     .first_task = course->ledger->to,
                     .started = seconds_now(),
                     .wishes = wishes};
    board_init(&leader.board, course->ledger->points, job->threads * job->ranks, course->pass.has_rounds);
    leader.board.last_kept = course->last_kept;
    course->pass.keeps_going = job->result->settings->keep_going;
    review(&leader);
    if (!leader.is_over) {
        if (job->ranks > 1)
            ranks_send_all(MAIL_BEGIN,
                           g_variant_new("(@ay)", bytes_pack(&course->pass, sizeof course->pass)));
        Crew crew = job_crew(job, course->pass);
        crew.threads =
            (int)MIN((uint64_t)crew.threads, tasks_up_to(&leader, course->last) - leader.first_task);
        crew_work(&crew, &leader.board, attend, &leader);
        while (leader.finished_ranks < job->ranks - 1) {
            g_auto(Mail) mail = ranks_receive(true);
            read_report(&leader, &mail);
        }
        while (collect(&leader)) continue;
    }
    board_clear(&leader.board);
    return leader.is_over && job->status == GPSSMC_OK;
}

/* A rank other than 0 asks for tasks as it runs short, so a slow rank simply takes fewer. */
#include <math.h>
#include <string.h>

#include "lang/data_files.h"
#include "runner/job.h"
#include "runner/ranks.h"

/* How much work a rank asks for, and how long its parcels may wait. However many ranks there are, rank 0 then
 * gets a few hundred letters a second. */
static double lease_seconds(const Job *job) { return fmax(0.1, 0.004 * job->ranks); }

typedef struct {
    Job *job;
    Board board;
    bool has_asked, has_told_stop;
    double next_shipment;
} Follower;

static void take_lease(Follower *follower, GVariant *lease) {
    Grant grant = {0};
    size_t size = (size_t)follower->board.points * sizeof(uint64_t);
    g_autofree uint64_t *dropped = g_malloc0(size);
    bytes_unpack(lease, 0, &grant, sizeof grant);
    bytes_unpack(lease, 1, dropped, size);
    /* They differ only when a round starts, and then no thread is reading them. */
    if (memcmp(follower->job->result->dropped, dropped, size) != 0)
        memcpy(follower->job->result->dropped, dropped, size);
    follower->board.last_kept = grant.last_kept;
    follower->board.share_done = grant.share_done;
    follower->has_asked = false;
    board_offer(&follower->board, grant.range);
}

static void add_input(gpointer name, gpointer digest, gpointer files) {
    g_variant_builder_add(files, "(^ays)", name, digest);
}

static void report(Follower *follower, Wish wish) {
    Parcel *parcel = board_collect(&follower->board, UINT64_MAX);
    if (!parcel && wish.tasks == 0 && !wish.is_stopping && !wish.is_last) return;
    GVariantBuilder files, parcels;
    g_variant_builder_init(&parcels, G_VARIANT_TYPE("av"));
    for (; parcel; parcel = board_collect(&follower->board, UINT64_MAX)) {
        g_variant_builder_add(&parcels, "v", parcel_pack(parcel));
        parcel_free(parcel);
    }
    g_autoptr(GHashTable) inputs = inputs_new();
    data_files_list(follower->job->files, inputs);
    g_variant_builder_init(&files, G_VARIANT_TYPE("a(ays)"));
    g_hash_table_foreach(inputs, add_input, &files);
    ranks_send(0, MAIL_REPORT,
               g_variant_new("(@aya(ays)av)", bytes_pack(&wish, sizeof wish), &files, &parcels));
    follower->next_shipment = seconds_now() + lease_seconds(follower->job);
}

static void attend(void *context, bool is_free) {
    Follower *follower = context;
    Job *job = follower->job;
    if (follower->board.is_closed) return;
    g_auto(Mail) mail = ranks_receive(false);
    if (mail.content && mail.kind == MAIL_END) {
        board_close(&follower->board);
        return;
    }
    if (mail.content) take_lease(follower, mail.content);
    job_pulse(job);
    uint64_t appetite = board_appetite(&follower->board, job->threads, is_free, lease_seconds(job));
    Wish wish = {follower->has_asked ? 0 : appetite, job->threads,
                 job->is_stopping && !follower->has_told_stop, false};
    /* With nothing left to do, the end of a round may be waiting for these parcels. */
    if (wish.tasks > 0 || !board_has_work(&follower->board) || wish.is_stopping ||
        seconds_now() >= follower->next_shipment)
        report(follower, wish);
    follower->has_asked |= wish.tasks > 0;
    follower->has_told_stop |= wish.is_stopping;
}

gpssmc_status follow(Job *job) {
    for (;;) {
        g_auto(Mail) mail = ranks_receive(true);
        if (mail.kind == MAIL_QUIT) return (gpssmc_status)g_variant_get_int32(mail.content);
        Pass pass = {0};
        bytes_unpack(mail.content, 0, &pass, sizeof pass);
        Follower follower = {.job = job};
        board_init(&follower.board, job->result->ledger->points, job->threads, pass.has_rounds);
        Crew crew = job_crew(job, pass);
        crew_work(&crew, &follower.board, attend, &follower);
        report(&follower, (Wish){.is_last = true});
        board_clear(&follower.board);
    }
}

/* What the parts of one running study share. All of it belongs to the calling thread. */
#pragma once

#include "result/messages.h"
#include "runner/crew.h"
#include "store/target.h"

typedef struct {
    const Model *model;
    Result *result;
    const gpssmc_monitor *monitor;
    Messages *messages;
    FileService *files;
    Native *native;
    GHashTable *warned;
    Target *target; /* NULL for a study in memory, and on ranks other than 0 */
    int threads, ranks;
    double started, next_progress;
    gpssmc_progress progress;
    bool is_stopping;     /* by the monitor or the time limit */
    gpssmc_status status; /* of the first fault */
} Job;

/* Tells the monitor, if that is due, and sees whether to stop. */
void job_pulse(Job *job);

/* Records a fault, frees it, and returns false. */
bool job_fail(Job *job, gpssmc_status status, GError *error);

/* Adds the data files read here to the result's, or those of `more`. False if one has changed. */
bool job_note_inputs(Job *job, GHashTable *more);

Crew job_crew(const Job *job, Pass pass);

/* Adds an error stop to `messages`, with the command that replays it if `replays`. */
void tell_failure(Messages *messages, const Result *result, const Failure *failure, bool replays);

/* Rank 0's side of one pass. */
typedef struct Course Course;
struct Course {
    Pass pass;
    Ledger *ledger; /* is extended... */
    uint64_t last;  /* ...up to this replication */
    uint64_t last_kept;
    bool looks_ahead; /* the next round may start before this one is judged */
    /* These may be NULL. False ends the pass. */
    bool (*receive)(Course *course, Parcel *parcel); /* just before it joins the ledger */
    bool (*judge)(Course *course);                   /* at the end of each round */
    bool (*pulse)(Course *course);
    uint64_t likely_last; /* where the rounds will probably end, or 0 */
};

/* Runs a pass on all threads and ranks. False if it ended in a fault or was stopped. */
bool lead(Job *job, Course *course);

/* The other ranks' side of all passes. Returns the status that rank 0 ends with. */
gpssmc_status follow(Job *job);

/* What goes between the two: a lease is a Grant and the points dropped, and a report is a Wish, the data
 * files read, and parcels. */
typedef struct {
    Range range;
    uint64_t last_kept;
    double share_done;
} Grant;

typedef struct {
    uint64_t tasks;
    int threads;
    bool is_stopping, is_last;
} Wish;

/* Finds the warm-up of --warmup auto, and puts it in the result. */
bool find_warmup(Job *job);

/* Drops the scenarios that --best can rule out at the end of this round. */
bool judge_contest(Result *result, const Summary *summary, GError **error);

/* Runs what the result lacks, and says in it whether the study is complete. */
void collect_replications(Job *job);

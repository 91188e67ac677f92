/* Where the threads of one process fetch tasks and leave what they finished. Every function takes the lock.
 *
 * Tasks go out lowest first, in pieces of a few milliseconds. Neighbouring parcels are joined as they arrive,
 * so that one slow replication neither idles the other threads nor makes their results pile up. */
#pragma once

#include <pthread.h>

#include "runner/parcel.h"

typedef struct {
    pthread_mutex_t lock;
    pthread_cond_t work_came, parcel_came;
    int points, takers;
    bool has_rounds;                   /* so no parcel may span the end of one */
    GArray *open;                      /* Ranges, in order */
    GPtrArray *parcels;                /* in order */
    int idle;                          /* threads with nothing to take */
    size_t packet_bytes;               /* in the parcels */
    bool has_news;                     /* a parcel has come since board_collect last found none */
    double seconds, tasks, tasks_ever; /* the first two of late */
    /* Tasks from here on are not wanted. This and what follows are read without the lock. */
    _Atomic uint64_t limit;
    atomic_bool is_closed;
    /* Replications after this need not be kept singly. */
    _Atomic uint64_t last_kept;
    _Atomic double share_done; /* of the whole pass, on all ranks */
} Board;

/* `takers` is how many share the open tasks. */
void board_init(Board *board, int points, int takers, bool has_rounds);
void board_clear(Board *board);

void board_offer(Board *board, Range range);

/* The next piece for a thread, or an empty range if there is none within `patience` seconds. A `listener`
 * also stops waiting when a parcel comes, and is the only one served while samples pile up faster than it
 * stores them. */
Range board_take(Board *board, double patience, bool listener);

/* The same at once, for another rank whose `threads` ask for `wanted` tasks. */
Range board_lease(Board *board, uint64_t wanted, int threads);

/* `seconds` is what the parcel took one thread, or NaN if it was not run here. */
void board_deliver(Board *board, Parcel *parcel, double seconds);

/* Removes the parcel that starts at task `from`, or with UINT64_MAX the lowest; NULL if there is none. */
Parcel *board_collect(Board *board, uint64_t from);

/* How many more tasks would keep `threads` busy for `seconds`; `extra_idle` of them wait outside board_take.
 */
uint64_t board_appetite(Board *board, int threads, int extra_idle, double seconds);

bool board_has_work(Board *board);

void board_close(Board *board);

/* The end of the first round that is not over before replication `replication`. */
uint64_t round_end(uint64_t replication);

static inline double seconds_now(void) { return (double)g_get_monotonic_time() * 1e-6; }

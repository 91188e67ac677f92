#include "runner/board.h"

#include <math.h>

/* Long enough to dwarf the lock and the joining, and short enough that threads finish together. */
static const double PIECE_SECONDS = 0.005;
/* A piece grows to this for the sake of a whole block, which its own thread then folds. */
static const double BLOCK_SECONDS = 0.025;
enum { LARGEST_PIECE = 1 << 14, MOST_PACKET_BYTES = 16 << 20, PACKET_BYTES_A_TAKER = 1 << 20 };

uint64_t round_end(uint64_t replication) {
    uint64_t end = FIRST_ROUND;
    while (end < replication) end += end / 4;
    return end;
}

void board_init(Board *board, int points, int takers, bool has_rounds) {
    *board = (Board){.points = points,
                     .takers = takers,
                     .has_rounds = has_rounds,
                     .open = g_array_new(FALSE, FALSE, sizeof(Range)),
                     .parcels = g_ptr_array_new_with_free_func((GDestroyNotify)parcel_free),
                     .limit = UINT64_MAX};
    pthread_condattr_t monotonic;
    pthread_condattr_init(&monotonic);
    pthread_condattr_setclock(&monotonic, CLOCK_MONOTONIC);
    pthread_mutex_init(&board->lock, NULL);
    pthread_cond_init(&board->work_came, &monotonic);
    pthread_cond_init(&board->parcel_came, &monotonic);
    pthread_condattr_destroy(&monotonic);
}

void board_clear(Board *board) {
    /* The lock also shows ThreadSanitizer, which cannot see OpenMP's barrier, that the threads have left. */
    pthread_mutex_lock(&board->lock);
    g_array_unref(board->open);
    g_ptr_array_unref(board->parcels);
    pthread_mutex_unlock(&board->lock);
    pthread_cond_destroy(&board->work_came);
    pthread_cond_destroy(&board->parcel_came);
    pthread_mutex_destroy(&board->lock);
}

static void wake_all(Board *board) {
    pthread_cond_broadcast(&board->work_came);
    pthread_cond_signal(&board->parcel_came);
}

static Range *open_at(const Board *board, guint index) { return &g_array_index(board->open, Range, index); }

void board_offer(Board *board, Range range) {
    if (range.from >= range.to) return;
    pthread_mutex_lock(&board->lock);
    guint place = board->open->len;
    while (place > 0 && open_at(board, place - 1)->from > range.from) place--;
    g_array_insert_val(board->open, place, range);
    wake_all(board);
    pthread_mutex_unlock(&board->lock);
}

static bool has_work(const Board *board) {
    return board->open->len > 0 && open_at(board, 0)->from < board->limit;
}

/* The default number of samples is bounded already, and is never worth an idle thread. */
static bool is_clogged(const Board *board) {
    return board->last_kept > DEFAULT_SAMPLES &&
           board->packet_bytes > MOST_PACKET_BYTES + (size_t)board->takers * PACKET_BYTES_A_TAKER;
}

static double open_tasks(const Board *board) {
    uint64_t count = 0;
    for (guint i = 0; i < board->open->len; i++) count += open_at(board, i)->to - open_at(board, i)->from;
    return (double)count;
}

/* Pieces shrink towards the end, and end with a block where they can. */
static Range cut(Board *board, double wanted, int threads) {
    if (!has_work(board)) return (Range){0, 0};
    Range *first = open_at(board, 0), piece = *first;
    uint64_t size = (uint64_t)fmax(1, fmin(wanted, open_tasks(board) * threads / (2 * board->takers)));
    uint64_t block = LEDGER_BLOCK * (uint64_t)board->points, aligned = (piece.from + size) / block * block;
    first->from = piece.to = MIN(piece.to, aligned > piece.from ? aligned : piece.from + size);
    if (first->from == first->to) g_array_remove_index(board->open, 0);
    return piece;
}

/* What one thread does in this time, but never many more than have been timed. */
static double tasks_in(const Board *board, double seconds) {
    return fmin(seconds * board->tasks / fmax(board->seconds, 1e-9), 4 * board->tasks_ever);
}

Range board_take(Board *board, double patience, bool listener) {
    pthread_mutex_lock(&board->lock);
    if ((!has_work(board) || (is_clogged(board) && !listener)) && !board->is_closed) {
        struct timespec until;
        clock_gettime(CLOCK_MONOTONIC, &until);
        long nanoseconds = until.tv_nsec + (long)(patience * 1e9);
        until = (struct timespec){until.tv_sec + nanoseconds / 1000000000, nanoseconds % 1000000000};
        board->idle += !listener;
        if (!(listener && board->has_news))
            pthread_cond_timedwait(listener ? &board->parcel_came : &board->work_came, &board->lock, &until);
        board->idle -= !listener;
    }
    double block = LEDGER_BLOCK * (double)board->points,
           wanted = fmin(tasks_in(board, PIECE_SECONDS), LARGEST_PIECE);
    if (tasks_in(board, BLOCK_SECONDS) >= block) wanted = fmax(wanted, block);
    Range piece = is_clogged(board) && !listener ? (Range){0, 0} : cut(board, wanted, 1);
    pthread_mutex_unlock(&board->lock);
    return piece;
}

Range board_lease(Board *board, uint64_t wanted, int threads) {
    pthread_mutex_lock(&board->lock);
    Range piece = is_clogged(board) ? (Range){0, 0} : cut(board, (double)wanted, threads);
    pthread_mutex_unlock(&board->lock);
    return piece;
}

static Parcel *parcel_at(const Board *board, guint index) { return board->parcels->pdata[index]; }

static void join_with_next(Board *board, guint index) {
    if (index + 1 >= board->parcels->len) return;
    Parcel *parcel = parcel_at(board, index);
    uint64_t end = parcel->ledger->to, last = ledger_last(parcel->ledger);
    bool ends_round = board->has_rounds && end == round_end(last) * (uint64_t)board->points;
    if (parcel_at(board, index + 1)->ledger->from == end && parcel->halt == HALT_NONE && !ends_round)
        parcel_append(parcel, g_ptr_array_steal_index(board->parcels, index + 1));
}

void board_deliver(Board *board, Parcel *parcel, double seconds) {
    const Ledger *ledger = parcel->ledger;
    if (ledger->to == ledger->from && parcel->halt == HALT_NONE) {
        parcel_free(parcel);
        return;
    }
    pthread_mutex_lock(&board->lock);
    if (!isnan(seconds)) {
        /* Old times fade, since the engine may change. */
        board->seconds = 0.95 * board->seconds + seconds;
        board->tasks = 0.95 * board->tasks + (double)(ledger->to - ledger->from);
        board->tasks_ever += (double)(ledger->to - ledger->from);
    }
    if (parcel->halt != HALT_NONE && ledger->to < board->limit) board->limit = ledger->to;
    board->packet_bytes += parcel->packet_bytes;
    guint place = board->parcels->len;
    while (place > 0 && parcel_at(board, place - 1)->ledger->from > ledger->from) place--;
    g_ptr_array_insert(board->parcels, (gint)place, parcel);
    join_with_next(board, place);
    if (place > 0) join_with_next(board, place - 1);
    board->has_news = true;
    pthread_cond_signal(&board->parcel_came);
    pthread_mutex_unlock(&board->lock);
}

Parcel *board_collect(Board *board, uint64_t from) {
    pthread_mutex_lock(&board->lock);
    bool is_there =
        board->parcels->len > 0 && (from == UINT64_MAX || parcel_at(board, 0)->ledger->from == from);
    Parcel *parcel = is_there ? g_ptr_array_steal_index(board->parcels, 0) : NULL;
    board->has_news = is_there;
    if (parcel && is_clogged(board)) pthread_cond_broadcast(&board->work_came);
    if (parcel) board->packet_bytes -= parcel->packet_bytes;
    pthread_mutex_unlock(&board->lock);
    return parcel;
}

uint64_t board_appetite(Board *board, int threads, int extra_idle, double seconds) {
    pthread_mutex_lock(&board->lock);
    /* Long tasks are fetched only for idle threads, so that none waits here while another rank could run it.
     */
    double stock = threads * floor(tasks_in(board, seconds)), open = open_tasks(board);
    double wanted = open > stock / 4 ? 0 : fmax(stock, board->idle + extra_idle);
    pthread_mutex_unlock(&board->lock);
    return (uint64_t)wanted;
}

bool board_has_work(Board *board) {
    pthread_mutex_lock(&board->lock);
    bool has = has_work(board);
    pthread_mutex_unlock(&board->lock);
    return has;
}

void board_close(Board *board) {
    pthread_mutex_lock(&board->lock);
    board->limit = 0;
    board->is_closed = true;
    wake_all(board);
    pthread_mutex_unlock(&board->lock);
}

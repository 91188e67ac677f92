/* Everything that one replication changes. */
#pragma once

#include <setjmp.h>

#include "kernel/entities.h"
#include "kernel/replication.h"
#include "random/stream.h"

/* See future.h. */
typedef struct {
    Transaction *near; /* ends with `never` */
    double scale;      /* ticks in a unit of time; 0 without a wheel */

    double heap_due; /* of the heap's first, or infinity */
    uint64_t added, removed;
    uint64_t cursor, mask; /* the first tick on the wheel; its size less 1 */
    uint64_t on_wheel, prefetched;
    Transaction **buckets;
    uint64_t *occupied;
    struct HeapEntry *heap; /* from index 1 */
    int heap_count;
    /* What the wheel is tuned by. It outlasts the replication. */
    uint64_t tied, tuned_instants, tuned_count;
    double elapsed, tuned_elapsed;
    Transaction never; /* due at infinity */
} Future;

/* The draws of one site from one generator. */
typedef struct Stream {
    int left; /* in `batch` */
    int generator;
    /* For the site as a whole: the sum of (draw - its mean), and the number of draws. */
    double control, draws;
    double batch[STREAM_BATCH];
    Pcg pcg;
    bool in_use, seeded;
    struct Stream *next_in_use;
} Stream;

typedef struct {
    int64_t entries, early_entries;
    int64_t taken[2];        /* by Block.exits, or by a fraction's B and C */
    double chance, variance; /* of exits[1], summed over the decisions of a computed fraction */
    double transit;          /* the sum of M1 at a TERMINATE */
    int64_t residents;       /* W; see count_residents */
    int64_t created;         /* by a GENERATE with a limit */
    int64_t negative_delays;
    struct Route *last_route;
    Roster retry;
} BlockState;

typedef struct {
    Value value;
    int automatic; /* the number that it was given at first use, or 0 */
    bool assigned;
    bool freely_assigned; /* and no binding depends on it */
} NameState;

/* The attempt of a TRANSFER BOTH or ALL to enter one of its candidates. */
typedef struct {
    const Block *transfer;
    int candidate, last, step;
    int exit; /* counts the candidates from 0 */
} Trial;

/* See housekeeping.c. */
typedef struct {
    double clock;              /* at the last round */
    int64_t termination_count; /* likewise */
    uint64_t stalled_steps, idle_steps;
    double halfway_clock;
    uint64_t halfway_scheduled;
} Progress;

/* What CLEAR takes back. */
typedef struct {
    Arena arena;
    Recycler links, index_nodes, gatherings;
    Map by_number; /* the transactions, once `indexed` */
    Map gathered;  /* by assembly set and block */
    bool indexed, primed, has_convoys;
    Transaction *spare;
    size_t fresh; /* how many of the pool's transactions have been handed out */
    int64_t numbered;
    Chain current; /* the current events chain, without the moving transaction */
    Roster clock_waiters;
} Traffic;

/* What the end of a replication takes back, besides the traffic. */
typedef struct {
    Arena arena;
    Heap heap;
    Map directory; /* entities by kind and number */
    Entity *first_entity, *last_entity;
    int automatic_count, cell_count, stamp_cell_count;
    Map routes, stand_in_index, other_streams, lehmers;
    struct Route *first_route;
    const Block **stand_ins;
    int stand_in_count;
    uint32_t multipliers[SEEDED_GENERATORS + 1];
    struct Strings *strings;
    struct DataFile *files;
    bool integrates;
    int report_count;
    int depth, height;  /* of calls, and of the expression trees open in them */
    int depth_at_start; /* that of the call that gave the present START */
    bool running, script_over, finishing, moved_since_report, count_ran_out, storages_changed,
        warned_of_owner;
    uint64_t probes, typed_commands;
    uint64_t starts;
} Replication;

struct Simulation {
    double clock;
    double horizon;  /* moving the clock past this needs more than setting it */
    int64_t fuel;    /* steps until the next round of housekeeping */
    bool outranked;  /* a transaction of higher priority than the moving one may be ready */
    bool watching;   /* note the retry chain of each entity that is read */
    bool personal;   /* the present test has read the transaction, drawn a number or had an effect */
    bool generating; /* a GENERATE's operands belong to no transaction */
    bool halted;     /* the present START or STEP is over */
    uint8_t birth_duties;
    Transaction *moving;
    Transaction *aside; /* the one that really moves, while `moving` is another whose attributes are read */
    Entity **bound;     /* by Expr.binding; entry 0 stays NULL */

    Stream *streams; /* by site */
    NameState *names;
    Value *locals;
    int64_t termination_count;
    Future future;
    Traffic traffic;
    Replication replication;

    Roster **watched;
    int watched_count, watched_room;
    Trial trial;
    int own_exit; /* where the moving transaction has been displaced to */
    double reset_time, window_start;
    double warmup_due, until_due, probe_due; /* infinity when there is none to come */
    int64_t steps_left;
    Progress progress;
    Stream *streams_in_use;
    Place command_place, statement_place;

    const Model *model;
    RunSettings settings;
    Observer observer;
    uint64_t replication_number;
    const Engine *engine;
    bool engine_changed;

    /* These outlast the replication. */
    Arena arena;
    Heap heap;
    size_t bytes_held;
    Transaction **pool; /* slabs */
    size_t pool_size;
    Transaction **tied;   /* scratch for shuffling */
    int *automatic_names; /* by automatic number */
    int name_count;
    struct Recorder *recorder;
    struct Integrator *integrator;
    struct Console *console;
    Stop stop;
    jmp_buf escape;
    BlockState blocks[]; /* by number, from 0 to one past the last */
};

/* Moves transactions until the START is over or the engine is changed, and evaluates definitions. */
struct Engine {
    void (*run)(Simulation *sim);
    Value (*const *roots)(Simulation *sim);
    Value (*const *procedures)(Simulation *sim);
};

/* Values for longjmp(sim->escape), and so ways for a replication to end early. */
enum { ESCAPE_STOP = 1, ESCAPE_ABANDON, ESCAPE_EXIT };

__attribute__((format(printf, 2, 3))) void journal(Simulation *sim, const char *format, ...);

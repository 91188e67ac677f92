/* The metrics of blocks and of routing sites. */
#include "kernel/blocks/routing.h"
#include "kernel/record/columns.h"

static const char *block_name(const Simulation *sim, int number) {
    return sim->model->outline.blocks[number - 1].name;
}

/* A block's first column counts its entries; the next is its transit time or its visits, if it has either. */
static void add_block_columns(Simulation *sim) {
    const Model *model = sim->model;
    Recorder *recorder = sim->recorder;
    int *firsts = recorder->block_columns;
    for (int number = recorder->blocks_added + 1; number <= model->block_count; number++) {
        const Block *block = &model->blocks[number];
        const char *name = block_name(sim, number);
        firsts[number] = column_add(sim, STAT_BLOCK_ENTRIES, BASIS_ONE, number, name, NULL);
        if (block->type == BLOCK_TERMINATE)
            column_add(sim, STAT_BLOCK_TRANSIT_TIME, BASIS_ZERO, number, name, NULL);
        if (block->is_routing_site) column_add(sim, STAT_ROUTING_VISITS, BASIS_ONE, number, name, NULL);
        recorder->blocks_added = number;
        recorder->findable = recorder->count;
    }
}

static int visits_column(const Simulation *sim, int site) { return sim->recorder->block_columns[site] + 1; }

/* With a destination of 0 the column is the block's own. */
static int pair_column(Simulation *sim, Statistic statistic, int basis, int site, int destination) {
    uint64_t key = (uint64_t)site << BLOCK_BITS | (uint64_t)destination;
    int column = column_find(sim->recorder, statistic, key);
    if (column >= 0) return column;
    column = column_add(sim, statistic, basis, site, block_name(sim, site),
                        destination ? block_name(sim, destination) : NULL);
    column_remember(sim, column, key);
    return column;
}

/* Past the last block there is nowhere to go: such a decision is followed by an error stop. */
static void add_taken(Simulation *sim, int site, int destination, int64_t taken) {
    if (destination > sim->model->block_count) return;
    int visits = visits_column(sim, site);
    column_increase(sim->recorder, pair_column(sim, STAT_ROUTING_FREQUENCY, visits, site, destination),
                    (double)taken, 0);
    column_increase(sim->recorder, visits, (double)taken, 0);
}

static void add_declared(Simulation *sim, int site, int destination, double chance, double variance) {
    if (destination > sim->model->block_count) return;
    column_increase(sim->recorder, pair_column(sim, STAT_ROUTING_DECLARED, BASIS_ZERO, site, destination),
                    chance, variance);
}

/* Gives a frequency its denominator, and returns its column. */
static int set_visits(Simulation *sim, int site, int destination) {
    if (destination > sim->model->block_count) return -1;
    int visits = visits_column(sim, site),
        column = pair_column(sim, STAT_ROUTING_FREQUENCY, visits, site, destination);
    sim->recorder->tallies[column].denominator = sim->recorder->tallies[visits].numerator;
    return column;
}

/* The block that an exit always leads to, or 0. */
static int fixed_exit(const Simulation *sim, const Block *block, int exit) {
    const Expr *operand = block->operands[B + exit];
    double number = !operand ? block->next : operand->op == OP_CONSTANT ? operand->value.number : 0;
    return number >= 1 && number < sim->model->block_count + 1 ? (int)number : 0;
}

/* A computed destination is only known when it is taken, so it has no declared fraction. Those that it
 * sends to the other exit's block count as certain to go there. */
static void record_fraction(Simulation *sim, const Block *block) {
    const BlockState *state = &sim->blocks[block->number];
    double visits = (double)(state->taken[0] + state->taken[1]), chance = state->chance,
           variance = state->variance;
    if (has_fixed_chance(block)) {
        double p = chance_of(sim, block);
        chance = visits * p;
        variance = chance * (1 - p);
    }
    for (int exit = 0; exit < 2; exit++) {
        int destination = fixed_exit(sim, block, exit);
        if (!destination || destination == fixed_exit(sim, block, !exit)) continue;
        add_taken(sim, block->number, destination, 0);
        double arrivals = sim->recorder->tallies[set_visits(sim, block->number, destination)].numerator;
        double certain = arrivals - (double)state->taken[exit];
        add_declared(sim, block->number, destination, certain + (exit ? chance : visits - chance), variance);
    }
}

static void record_route(Simulation *sim, const Route *route) {
    double visits = 0, p = 1.0 / route->count;
    for (int i = 0; i < route->count; i++) {
        add_taken(sim, route->site, route->first + i, route->taken[i]);
        visits += (double)route->taken[i];
    }
    for (int i = 0; sim->model->blocks[route->site].type == BLOCK_TRANSFER_PICK && i < route->count; i++)
        add_declared(sim, route->site, route->first + i, visits * p, visits * p * (1 - p));
}

static void record_block(Simulation *sim, const Block *block) {
    Recorder *recorder = sim->recorder;
    const BlockState *state = &sim->blocks[block->number];
    int first = recorder->block_columns[block->number];
    double entries = (double)(state->entries - state->early_entries);
    column_set(recorder, first, entries, 1);
    if (block->type == BLOCK_TERMINATE) column_set(recorder, first + 1, state->transit, entries);
    if (state->negative_delays)
        column_set(recorder, pair_column(sim, STAT_RUN_NEGATIVE_DELAYS, BASIS_ONE, block->number, 0),
                   (double)state->negative_delays, 1);
    if (!block->is_routing_site) return;
    column_set(recorder, first + 1, 0, 1);
    if (!block->exits[0]) return;
    for (int exit = 0; exit < 2; exit++)
        add_taken(sim, block->number, block->exits[exit], state->taken[exit]);
}

void record_blocks(Simulation *sim) {
    const Model *model = sim->model;
    Recorder *recorder = sim->recorder;
    if (!recorder->block_columns)
        recorder->block_columns =
            arena_take(sim, &sim->arena, ((size_t)model->block_count + 1) * sizeof(int));
    add_block_columns(sim);
    for (int number = 1; number <= model->block_count; number++) record_block(sim, &model->blocks[number]);
    for (const Route *route = sim->replication.first_route; route; route = route->next)
        record_route(sim, route);
    /* Only now are the visits complete. */
    for (const Route *route = sim->replication.first_route; route; route = route->next)
        for (int i = 0; i < route->count; i++) set_visits(sim, route->site, route->first + i);
    for (const Block *block = model->blocks + 1; block->type != BLOCK_END; block++) {
        for (int exit = 0; exit < 2 && block->exits[0]; exit++)
            set_visits(sim, block->number, block->exits[exit]);
        if (block->type == BLOCK_TRANSFER_FRACTION && block->is_routing_site) record_fraction(sim, block);
    }
}

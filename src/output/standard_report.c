/* The column widths are GPSS World's. Each format keeps a blank before a value that is too wide. */
#include "output/standard_report.h"

#include <inttypes.h>

#include "kernel/chain.h"
#include "kernel/expressions/attributes.h"
#include "kernel/expressions/strings.h"
#include "lang/console.h"
#include "random/distributions.h"

typedef struct {
    GString *text;
    Simulation *sim;
    GPtrArray *entities[KIND_COUNT]; /* by number */
} Report;

#define PRINT(report, ...) g_string_append_printf((report)->text, __VA_ARGS__)

static void print_count(Report *report, int width, int64_t count) {
    PRINT(report, " %*" PRId64, width - 1, count);
}

static void print_real(Report *report, int width, double number) {
    PRINT(report, " %*.3f", width - 1, number);
}

static void end_row(Report *report, int width, int64_t count) {
    print_count(report, width, count);
    PRINT(report, "\n");
}

static void start_section(Report *report, const char *heading) { PRINT(report, "\n\n%s\n", heading); }

static double attribute(Report *report, Attribute class, const void *entity) {
    return entity_attribute(report->sim, class, (void *)entity).number;
}

/* Unlike a metric, a row shows the number of an entity that was first reached by number. */
static void print_name(Report *report, const Entity *entity, int width) {
    if (entity->name)
        PRINT(report, "%-*s", width, name_text(report->sim, entity->name));
    else
        PRINT(report, "%-*d", width, entity->number);
}

static void start_row(Report *report, const Entity *entity, int width) {
    PRINT(report, " ");
    print_name(report, entity, width);
}

/* Ends the row. */
static void print_value(Report *report, int width, Value value) {
    NumberText room;
    if (value.type >= VALUE_STRING)
        PRINT(report, " \"%s\"\n", text_of(report->sim, value, &room));
    else if (value.type > VALUE_REAL)
        PRINT(report, " %*s\n", width - 1, "UNSPECIFIED");
    else
        PRINT(report, " %*.3f\n", width - 1, value.number + 0.0);
}

static bool is_zero(Value value) { return value.type <= VALUE_REAL && value.number == 0; }

static void print_unknown_samplers(Report *report) {
    for (int i = 0; i < DISTRIBUTION_COUNT; i++)
        if (report->sim->model->distributions >> i & 1 && !(distribution_info[i].flags & DISTRIBUTION_KNOWN))
            PRINT(report, "%11sGPSS World's sampler for %s is not fully known, so the digits may differ.\n\n",
                  "", distribution_info[i].name);
}

static void print_heading(Report *report, int ordinal) {
    const Simulation *sim = report->sim;
    g_autofree char *name = g_path_get_basename(sim->model->outline.sources[0].path);
    char *extension = strrchr(name, '.');
    if (extension && extension != name) *extension = '\0';
    PRINT(report, "\n%14sGPSS World Simulation Report - %s.1.%d\n\n\n", "", name, ordinal + 1);
    /* In place of the date, so that a replication always prints the same text. */
    PRINT(report, "%19sgpssmc, seed %" PRIu64 ", replication %" PRIu64 "\n\n", "", sim->settings.seed,
          sim->replication_number);
    if (sim->settings.gpss_world_random) print_unknown_samplers(report);
    PRINT(report, "           START TIME           END TIME  BLOCKS  FACILITIES  STORAGES\n");
    PRINT(report, "%21.3f %18.3f %5d %8u %10u\n", sim->reset_time, sim->clock, sim->model->block_count,
          report->entities[KIND_FACILITY]->len, report->entities[KIND_STORAGE]->len);
}

static int by_spelling(const void *left, const void *right, void *sim) {
    return strcmp(name_text(sim, *(const int *)left), name_text(sim, *(const int *)right));
}

static void print_names(Report *report) {
    Simulation *sim = report->sim;
    const Model *model = sim->model;
    int count = sim->console ? MIN(console_name_count(sim->console), sim->name_count) : model->name_count;
    g_autoptr(GArray) names = g_array_new(FALSE, FALSE, sizeof(int));
    for (int name = 1; name < count; name++) g_array_append_val(names, name);
    g_array_sort_with_data(names, by_spelling, sim);
    if (names->len) start_section(report, "              NAME                       VALUE");
    for (unsigned i = 0; i < names->len; i++) {
        int name = g_array_index(names, int, i),
            label = name < model->name_count ? model->names[name].label : 0;
        Value value = label ? integer_value(label) : sim->names[name].value;
        PRINT(report, "%10s%-27s", "", name_text(sim, name));
        print_value(report, 10, value);
    }
}

static void print_blocks(Report *report) {
    const Outline *outline = &report->sim->model->outline;
    count_residents(report->sim);
    if (outline->block_count)
        start_section(report, " LABEL              LOC  BLOCK TYPE     ENTRY COUNT CURRENT COUNT RETRY");
    for (int number = 1; number <= outline->block_count; number++) {
        const BlockOutline *block = &outline->blocks[number - 1];
        const BlockState *state = &report->sim->blocks[number];
        PRINT(report, "%-16s %4d    %-12s", g_ascii_isdigit(*block->name) ? "" : block->name, number,
              block->verb);
        print_count(report, 10, state->entries);
        print_count(report, 14, state->residents);
        end_row(report, 8, state->retry.count);
    }
}

static void print_facility(Report *report, const Entity *entity) {
    const Facility *facility = (const Facility *)entity;
    start_row(report, entity, 15);
    print_count(report, 7, facility->busy.entries);
    print_real(report, 9, attribute(report, SNA_FR, entity) / 1000);
    print_real(report, 12, attribute(report, SNA_FT, entity));
    print_count(report, 3, !facility->unavailable);
    print_count(report, 9, facility->owner ? facility->owner->number : 0);
    print_count(report, 5, chain_length(&facility->pending));
    print_count(report, 5, facility->interrupt.count);
    print_count(report, 6, entity->retry.count);
    end_row(report, 7, chain_length(&facility->delay));
}

static void print_queue(Report *report, const Entity *entity) {
    const Queue *queue = (const Queue *)entity;
    start_row(report, entity, 16);
    print_count(report, 5, level_max(&queue->length));
    print_count(report, 5, queue->length.content);
    print_count(report, 7, queue->length.entries);
    print_count(report, 7, queue->zeros);
    print_real(report, 10, attribute(report, SNA_QA, entity));
    print_real(report, 11, attribute(report, SNA_QT, entity));
    print_real(report, 11, attribute(report, SNA_QX, entity));
    end_row(report, 4, entity->retry.count);
}

static void print_storage(Report *report, const Entity *entity) {
    const Storage *storage = (const Storage *)entity;
    start_row(report, entity, 16);
    print_count(report, 5, storage->capacity);
    print_count(report, 5, storage->capacity - storage->used.content);
    print_count(report, 4, storage->min);
    print_count(report, 6, level_max(&storage->used));
    print_count(report, 9, storage->used.entries);
    print_count(report, 4, !storage->unavailable);
    print_real(report, 9, attribute(report, SNA_SA, entity));
    print_real(report, 7, attribute(report, SNA_SR, entity) / 1000);
    print_count(report, 5, entity->retry.count);
    end_row(report, 5, chain_length(&storage->delay));
}

static void print_class(Report *report, const Table *table, int class, double cumulative) {
    if (class == 0)
        PRINT(report, "%40s", "_");
    else
        PRINT(report, "%40.3f", table->first_limit + (class - 1) * table->width);
    if (class == table->class_count - 1)
        PRINT(report, "  -  %-11s", "_");
    else
        PRINT(report, "  - %12.3f", table->first_limit + class * table->width);
    PRINT(report, " %13.0f %8.2f\n", table->classes[class], 100 * cumulative / table->all.count);
}

static void print_table(Report *report, const Entity *entity) {
    const Table *table = (const Table *)entity;
    start_row(report, entity, 14);
    print_real(report, 9, attribute(report, SNA_TB, entity));
    print_real(report, 9, attribute(report, SNA_TD, entity));
    end_row(report, 28, entity->retry.count);
    int end = table->class_count;
    while (end > 0 && table->classes[end - 1] == 0) end--;
    double cumulative = 0;
    for (int class = 0; class < end; class ++) {
        cumulative += table->classes[class];
        if (cumulative > 0) print_class(report, table, class, cumulative);
    }
}

static void print_user_chain(Report *report, const Entity *entity) {
    const Level *length = &((const UserChain *)entity)->length;
    start_row(report, entity, 16);
    print_count(report, 6, length->content);
    print_count(report, 5, entity->retry.count);
    print_real(report, 11, attribute(report, SNA_CA, entity));
    print_count(report, 9, length->entries);
    print_count(report, 6, level_max(length));
    print_value(report, 13, real_value(attribute(report, SNA_CT, entity)));
}

static void print_group(Report *report, const Entity *entity) {
    start_row(report, entity, 20);
    print_count(report, 10, (int64_t)attribute(report, entity->kind == KIND_GROUP ? SNA_GT : SNA_GN, entity));
    end_row(report, 12, entity->retry.count);
}

static void print_switch(Report *report, const Entity *entity) {
    start_row(report, entity, 16);
    print_count(report, 7, ((const LogicSwitch *)entity)->set);
    end_row(report, 13, entity->retry.count);
}

static void print_savevalue(Report *report, const Entity *entity) {
    Value value = ((const Savevalue *)entity)->value;
    start_row(report, entity, 16);
    print_count(report, 10, entity->retry.count);
    if (is_zero(value))
        end_row(report, 15, 0);
    else
        print_value(report, 15, value);
}

static void print_cell(Report *report, const Matrix *matrix, size_t offset) {
    size_t start = report->text->len;
    PRINT(report, "%26s", "");
    for (int i = 0; i < matrix->dimensions; i++)
        PRINT(report, "%c%zu", i ? ',' : '(', offset / matrix->strides[i] % (size_t)matrix->sizes[i] + 1);
    PRINT(report, ")%*s", MAX(39 - (int)(report->text->len - start), 0), "");
    print_value(report, 14, matrix->cells[offset]);
}

static void print_matrix(Report *report, const Entity *entity) {
    const Matrix *matrix = (const Matrix *)entity;
    start_row(report, entity, 16);
    end_row(report, 5, entity->retry.count);
    for (size_t i = 0; i < matrix->cell_count; i++) {
        if (!is_zero(matrix->cells[i]))
            print_cell(report, matrix, i);
        else if (i == 0 || !is_zero(matrix->cells[i - 1]))
            PRINT(report, "%37sIntermediate Values are Zero.\n", "");
    }
}

static const struct {
    EntityKind kind;
    void (*print)(Report *report, const Entity *entity);
    const char *heading;
} sections[] = {
    {KIND_FACILITY, print_facility,
     "FACILITY         ENTRIES  UTIL.   AVE. TIME AVAIL. OWNER PEND INTER RETRY DELAY"},
    {KIND_QUEUE, print_queue,
     "QUEUE              MAX CONT. ENTRY ENTRY(0) AVE.CONT. AVE.TIME   AVE.(-0) RETRY"},
    {KIND_STORAGE, print_storage,
     "STORAGE            CAP. REM. MIN. MAX.  ENTRIES AVL.  AVE.C. UTIL. RETRY DELAY"},
    {KIND_TABLE, print_table,
     "TABLE              MEAN    STD.DEV.       RANGE           RETRY FREQUENCY CUM.%"},
    {KIND_USERCHAIN, print_user_chain, "USER CHAIN         SIZE RETRY  AVE.CONT   ENTRIES  MAX     AVE.TIME"},
    {KIND_GROUP, print_group, "XACT GROUP              GROUP SIZE       RETRY"},
    {KIND_NUMBERS, print_group, "NUMERIC GROUP           GROUP SIZE       RETRY"},
    {KIND_SWITCH, print_switch, "LOGICSWITCH          VALUE        RETRY"},
    {KIND_SAVEVALUE, print_savevalue, "SAVEVALUE               RETRY       VALUE"},
    {KIND_MATRIX, print_matrix, "MATRIX             RETRY     INDICES            NUMERIC VALUE"},
};

/* A first parameter that has only a number shares the transaction's row. */
static void print_transaction(Report *report, const Transaction *x, double time) {
    const GPtrArray *parameters = report->entities[KIND_PARAMETER];
    PRINT(report, "%6" PRId64 " %4d %15.3f   %4" PRId64 " %6d %6d", x->number, x->priority, time, x->assembly,
          x->current, block_at(report->sim, x->destination)->number);
    bool is_row_open = true;
    for (unsigned i = 0; i < parameters->len; i++) {
        const Parameter *parameter = parameters->pdata[i];
        const Cell *cell = read_cell(x, parameter->cell);
        if (!cell) continue;
        int width = 15;
        if (is_row_open && !parameter->entity.name) {
            print_count(report, 8, parameter->entity.number);
        } else {
            PRINT(report, "%s%52s", is_row_open ? "\n" : "", "");
            size_t start = report->text->len;
            print_name(report, &parameter->entity, 0);
            width = MAX(20 - (int)(report->text->len - start), 10);
        }
        print_value(report, width, (Value){cell->number, cell->type});
        is_row_open = false;
    }
    if (is_row_open) PRINT(report, "\n");
}

static int by_due_time(const void *left, const void *right) {
    const Transaction *a = *(Transaction *const *)left, *b = *(Transaction *const *)right;
    if (a->due != b->due) return a->due < b->due ? -1 : 1;
    return (a->scheduled > b->scheduled) - (a->scheduled < b->scheduled);
}

static void print_event_chains(Report *report) {
    const Traffic *traffic = &report->sim->traffic;
    if (traffic->current.head)
        start_section(report, "CEC XN   PRI          M1      ASSEM  CURRENT  NEXT  PARAMETER    VALUE");
    for (const Transaction *x = traffic->current.head; x; x = x == traffic->current.tail ? NULL : x->next)
        print_transaction(report, x, x->mark);

    g_autoptr(GPtrArray) future = g_ptr_array_new();
    for (size_t i = 0; i < traffic->fresh; i++) {
        Transaction *x = pool_at(report->sim, i);
        if (x->number && x->whereabouts == IN_FUTURE) g_ptr_array_add(future, x);
    }
    g_ptr_array_sort(future, by_due_time);
    if (future->len)
        start_section(report, "FEC XN   PRI         BDT      ASSEM  CURRENT  NEXT  PARAMETER    VALUE");
    for (unsigned i = 0; i < future->len; i++) {
        const Transaction *x = future->pdata[i];
        print_transaction(report, x, x->due);
    }
}

static int by_number(const void *left, const void *right) {
    return (*(Entity *const *)left)->number - (*(Entity *const *)right)->number;
}

void standard_report_append(GString *text, Simulation *sim, int ordinal) {
    Report report = {.text = text, .sim = sim};
    for (int kind = 0; kind < KIND_COUNT; kind++) report.entities[kind] = g_ptr_array_new();
    for (Entity *entity = sim->replication.first_entity; entity; entity = entity->next_created)
        g_ptr_array_add(report.entities[entity->kind], entity);
    for (int kind = 0; kind < KIND_COUNT; kind++) g_ptr_array_sort(report.entities[kind], by_number);

    print_heading(&report, ordinal);
    print_names(&report);
    print_blocks(&report);
    for (size_t i = 0; i < G_N_ELEMENTS(sections); i++) {
        const GPtrArray *entities = report.entities[sections[i].kind];
        if (entities->len) start_section(&report, sections[i].heading);
        for (unsigned k = 0; k < entities->len; k++) sections[i].print(&report, entities->pdata[k]);
    }
    print_event_chains(&report);

    for (int kind = 0; kind < KIND_COUNT; kind++) g_ptr_array_unref(report.entities[kind]);
}

#include "result/ledger.h"

#include <string.h>

static Node *node_at(const Ledger *ledger, guint index) { return &g_array_index(ledger->nodes, Node, index); }

static uint64_t block_tasks(const Ledger *ledger) { return LEDGER_BLOCK * (uint64_t)ledger->points; }

/* The first task of the first block that starts within the range. */
static uint64_t first_boundary(const Ledger *ledger) {
    return (ledger->from + block_tasks(ledger) - 1) / block_tasks(ledger) * block_tasks(ledger);
}

Ledger *ledger_new(Catalog *catalog, int points, uint64_t from) {
    Ledger *ledger = g_new(Ledger, 1);
    *ledger = (Ledger){.catalog = catalog_ref(catalog),
                       .points = points,
                       .from = from,
                       .to = from,
                       .head = g_ptr_array_new_with_free_func(g_free),
                       .nodes = g_array_new(FALSE, FALSE, sizeof(Node)),
                       .tail = g_ptr_array_new_with_free_func(g_free),
                       .spare = g_ptr_array_new_with_free_func(g_free)};
    return ledger;
}

void ledger_free(Ledger *ledger) {
    if (!ledger) return;
    for (guint i = 0; i < ledger->nodes->len; i++) g_free(node_at(ledger, i)->moments);
    g_array_unref(ledger->nodes);
    g_ptr_array_unref(ledger->head);
    g_ptr_array_unref(ledger->tail);
    g_ptr_array_unref(ledger->spare);
    catalog_unref(ledger->catalog);
    g_free(ledger);
}

static void move_rows(GPtrArray *to, GPtrArray *from) {
    g_ptr_array_extend(to, from, NULL, NULL);
    from->len = 0;
}

Row *ledger_add_row(Ledger *ledger, uint64_t replication, int slot) {
    int width = catalog_width(ledger->catalog);
    Row *row = ledger->spare->len > 0 ? ledger->spare->pdata[--ledger->spare->len] : NULL;
    if (!row || row->width != width) {
        g_free(row);
        row = row_new(width);
    }
    row->replication = replication;
    row->slot = slot;
    g_ptr_array_add(ledger->tail, row);
    return row;
}

static Node node_new(const Catalog *catalog, uint64_t first, uint64_t count, int slots) {
    int width = catalog_width(catalog);
    return (Node){first, count, width, slots,
                  g_new0(double, (size_t)slots *moments_size(catalog_shape(catalog, width)))};
}

/* The plane of `from` that becomes plane `plane` of `to`, or -1 for a control that `from` lacks. */
static int source_plane(int plane, Shape to, Shape from, const int *sources) {
    if (plane < CONTROL_PLANES) return plane;
    int control = sources[to.controls[(plane - CONTROL_PLANES) / 2]];
    for (int j = 0; j < from.control_count; j++)
        if (from.controls[j] == control) return CONTROL_PLANES + 2 * j + (plane - CONTROL_PLANES) % 2;
    return -1;
}

/* A copy of `node` for all the columns of `to`. */
static Node node_converted(const Node *node, const Catalog *from, const Catalog *to, int slots) {
    Node copy = node_new(to, node->first, node->count, slots);
    Shape shape = catalog_shape(to, copy.width), old_shape = catalog_shape(from, node->width);
    g_autofree int *sources = catalog_sources(to, from);
    for (int c = 0; c < copy.width; c++)
        if (sources[c] >= node->width) sources[c] = NO_COLUMN;

    for (size_t slot = 0; slot < (size_t)MIN(slots, node->slots); slot++) {
        double *moments = copy.moments + slot * moments_size(shape);
        for (int plane = 0; plane < moments_planes(shape); plane++) {
            int old_plane = source_plane(plane, shape, old_shape, sources);
            if (old_plane < 0) continue;
            double *values = moments + (size_t)plane * shape.stride;
            const double *old =
                node->moments + slot * moments_size(old_shape) + (size_t)old_plane * old_shape.stride;
            /* Adding 0 turns -0, which a folded column can have where a filled one has 0, into 0. */
            for (int c = 0; c < copy.width; c++)
                if (sources[c] != NO_COLUMN) values[c] = old[sources[c]] + 0.0;
        }
        for (int c = 0; c < copy.width; c++)
            if (sources[c] == NO_COLUMN && catalog_heading(to, c)->basis != NO_COLUMN)
                moments_fill_absent(moments, shape, c, catalog_heading(to, c)->basis);
    }
    return copy;
}

static void node_convert(Node *node, const Catalog *from, const Catalog *to, int slots) {
    Node copy = node_converted(node, from, to, slots);
    g_free(node->moments);
    *node = copy;
}

static void node_widen(Node *node, const Catalog *catalog, int slots) {
    if (node->width != catalog_width(catalog) || node->slots != slots)
        node_convert(node, catalog, catalog, slots);
}

/* Slot 0 is the reference of every pair, so it goes last. */
static void node_merge(Node *node, const Node *later, const Catalog *catalog) {
    Shape shape = catalog_shape(catalog, node->width);
    double count = (double)node->count, later_count = (double)later->count;
    for (size_t slot = (size_t)node->slots; slot-- > 0;) {
        double *moments = node->moments + slot * moments_size(shape);
        const double *added = later->moments + slot * moments_size(shape);
        if (slot > 0)
            moments_merge_pair(moments, node->moments, count, added, later->moments, later_count, shape);
        moments_merge(moments, count, added, later_count, shape);
    }
    node->count += later->count;
}

static void push_node(Ledger *ledger, Node node) {
    while (ledger->nodes->len > 0) {
        Node left = *node_at(ledger, ledger->nodes->len - 1);
        if (left.count != node.count || (left.first - 1) % (2 * node.count) != 0) break;
        int slots = MAX(left.slots, node.slots);
        node_widen(&left, ledger->catalog, slots);
        node_widen(&node, ledger->catalog, slots);
        node_merge(&left, &node, ledger->catalog);
        g_free(node.moments);
        node = left;
        g_array_set_size(ledger->nodes, ledger->nodes->len - 1);
    }
    g_array_append_val(ledger->nodes, node);
}

static int slots_of_rows(const GPtrArray *rows, int slots, int points) {
    for (guint i = 0; i < rows->len; i++) {
        int slot = ((const Row *)rows->pdata[i])->slot;
        if (slot >= slots) slots = (slot / points + 1) * points;
    }
    return slots;
}

static void mark_present(double *plane, Batch batch, size_t stride) {
    for (size_t first = 0; first < stride; first += sizeof(uint64_t)) {
        uint64_t any = 0;
        for (int row = 0; row < batch.count; row++) {
            uint64_t flags;
            memcpy(&flags, (const uint8_t *)(batch.rows[row] + 2 * stride) + first, sizeof flags);
            any |= flags;
        }
        for (size_t i = 0; i < sizeof any; i++) plane[first + i] = ((const uint8_t *)&any)[i];
    }
}

/* The rows are as wide as the catalog, and lie within `count` replications from `first`. */
static Node fold_rows(const Catalog *catalog, const GPtrArray *rows, uint64_t first, size_t count,
                      int slots) {
    Node node = node_new(catalog, first, count, slots);
    Shape shape = catalog_shape(catalog, node.width);
    g_autofree Row *zeros = row_new(node.width);
    g_autofree const double **table = g_new(const double *, (size_t)slots *count);
    g_autofree bool *has_rows = g_new0(bool, slots);
    for (size_t i = 0; i < (size_t)slots * count; i++) table[i] = zeros->values;
    for (guint i = 0; i < rows->len; i++) {
        const Row *row = rows->pdata[i];
        table[(size_t)row->slot * count + (row->replication - first)] = row->values;
        has_rows[row->slot] = true;
    }
    for (size_t slot = 0; slot < (size_t)slots; slot++) {
        if (!has_rows[slot]) continue;
        double *moments = node.moments + slot * moments_size(shape);
        Batch batch = {table + slot * count, (int)count};
        moments_fold(moments, shape, batch);
        if (slot > 0) moments_fold_pair(moments, node.moments, shape, batch, (Batch){table, (int)count});
        mark_present(moments + PRESENT * shape.stride, batch, shape.stride);
    }
    return node;
}

/* With no `sources`, only rows from the catalog's past need it. */
static void convert_rows(GPtrArray *rows, const Catalog *catalog, const int *sources) {
    for (guint i = 0; i < rows->len; i++) {
        Row *row = rows->pdata[i];
        if (!sources && row->width == catalog_width(catalog)) continue;
        rows->pdata[i] = row_converted(catalog, row, sources);
        g_free(row);
    }
}

void ledger_advance(Ledger *ledger, uint64_t to) {
    if (to == ledger->to) return;
    ledger->to = to;
    if (to % block_tasks(ledger) != 0) return;
    if (to - ledger->from < block_tasks(ledger)) {
        move_rows(ledger->head, ledger->tail);
        return;
    }
    convert_rows(ledger->tail, ledger->catalog, NULL);
    int slots = slots_of_rows(ledger->tail, ledger->points, ledger->points);
    uint64_t first = ledger_last(ledger) - LEDGER_BLOCK + 1;
    push_node(ledger, fold_rows(ledger->catalog, ledger->tail, first, LEDGER_BLOCK, slots));
    move_rows(ledger->spare, ledger->tail);
}

/* Makes the numbering of `next` that of `ledger`, whose catalog grows to hold both. */
static void share_catalog(Ledger *ledger, Ledger *next) {
    if (catalog_is_prefix(next->catalog, ledger->catalog)) return;
    catalog_absorb(&ledger->catalog, next->catalog);
    g_autofree int *sources = catalog_sources(ledger->catalog, next->catalog);
    convert_rows(next->head, ledger->catalog, sources);
    convert_rows(next->tail, ledger->catalog, sources);
    for (guint i = 0; i < next->nodes->len; i++)
        node_convert(node_at(next, i), next->catalog, ledger->catalog, node_at(next, i)->slots);
}

void ledger_append(Ledger *ledger, Ledger *next) {
    g_assert(next->from == ledger->to);
    share_catalog(ledger, next);
    if (next->to >= first_boundary(next)) {
        move_rows(ledger->tail, next->head);
        ledger_advance(ledger, first_boundary(next));
    }
    for (guint i = 0; i < next->nodes->len; i++) push_node(ledger, *node_at(next, i));
    g_array_set_size(next->nodes, 0);
    move_rows(ledger->tail, next->tail);
    ledger->to = next->to;
    g_ptr_array_set_size(ledger->spare, 0);
    ledger_free(next);
}

static int count_slots(const Ledger *ledger) {
    int slots = slots_of_rows(ledger->tail, slots_of_rows(ledger->head, ledger->points, ledger->points),
                              ledger->points);
    for (guint i = 0; i < ledger->nodes->len; i++) slots = MAX(slots, node_at(ledger, i)->slots);
    return slots;
}

/* The head's and the tail's, up to replication `last`. The array does not own them. */
static GPtrArray *loose_rows(const Ledger *ledger, uint64_t last) {
    GPtrArray *rows = g_ptr_array_new();
    g_ptr_array_extend(rows, ledger->head, NULL, NULL);
    g_ptr_array_extend(rows, ledger->tail, NULL, NULL);
    while (rows->len > 0 && ((const Row *)rows->pdata[rows->len - 1])->replication > last) rows->len--;
    return rows;
}

static void place_row(Ledger *ledger, Row *row) {
    uint64_t boundary = first_boundary(ledger);
    bool is_head = ledger->to >= boundary && row->replication <= boundary / (uint64_t)ledger->points;
    g_ptr_array_add(is_head ? ledger->head : ledger->tail, row);
}

static Catalog *present_columns(const Ledger *ledger, const GPtrArray *rows) {
    g_autofree bool *present = g_new0(bool, catalog_width(ledger->catalog));
    for (guint i = 0; i < rows->len; i++) {
        const Row *row = rows->pdata[i];
        for (int c = 0; c < row->width; c++) present[c] |= row_presence(row)[c];
    }
    for (guint i = 0; i < ledger->nodes->len; i++) {
        const Node *node = node_at(ledger, i);
        Shape shape = catalog_shape(ledger->catalog, node->width);
        for (size_t slot = 0; slot < (size_t)node->slots; slot++) {
            const double *plane = node->moments + slot * moments_size(shape) + PRESENT * shape.stride;
            for (int c = 0; c < node->width; c++) present[c] |= plane[c] != 0;
        }
    }
    return catalog_sorted(ledger->catalog, present);
}

Ledger *ledger_sorted(const Ledger *ledger, int *slots) {
    g_autoptr(GPtrArray) rows = loose_rows(ledger, ledger_last(ledger));
    Catalog *catalog = present_columns(ledger, rows);
    Ledger *sorted = ledger_new(catalog, ledger->points, ledger->from);
    catalog_unref(catalog);
    sorted->to = ledger_last(ledger) * (uint64_t)ledger->points;

    g_autofree int *sources = catalog_sources(sorted->catalog, ledger->catalog);
    for (guint i = 0; i < rows->len; i++)
        place_row(sorted, row_converted(sorted->catalog, rows->pdata[i], sources));
    *slots = count_slots(sorted);
    for (guint i = 0; i < ledger->nodes->len; i++) *slots = MAX(*slots, node_at(ledger, i)->slots);
    for (guint i = 0; i < ledger->nodes->len; i++) {
        Node node = node_converted(node_at(ledger, i), ledger->catalog, sorted->catalog, *slots);
        g_array_append_val(sorted->nodes, node);
    }
    return sorted;
}

static void add_rows_up_to(Node *total, const Ledger *ledger, const GPtrArray *rows, uint64_t last) {
    uint64_t first = total->first + total->count;
    if (last < first) return;
    Node node = fold_rows(ledger->catalog, rows, first, last - first + 1, total->slots);
    node_merge(total, &node, ledger->catalog);
    g_free(node.moments);
}

Node ledger_total(const Ledger *sorted, int slots) {
    Node total = node_new(sorted->catalog, ledger_first(sorted), 0, slots);
    if (sorted->to >= first_boundary(sorted))
        add_rows_up_to(&total, sorted, sorted->head, first_boundary(sorted) / (uint64_t)sorted->points);
    for (guint i = 0; i < sorted->nodes->len; i++) node_merge(&total, node_at(sorted, i), sorted->catalog);
    add_rows_up_to(&total, sorted, sorted->tail, ledger_last(sorted));
    return total;
}

static void copy_lines(double *to, size_t to_stride, const double *from, size_t from_stride, size_t lines,
                       size_t width) {
    for (size_t line = 0; line < lines; line++)
        memcpy(to + line * to_stride, from + line * from_stride, width * sizeof *to);
}

FlatLedger ledger_flatten(const Ledger *ledger) {
    const Catalog *catalog = ledger->catalog;
    g_autoptr(GPtrArray) rows = loose_rows(ledger, UINT64_MAX);
    size_t width = (size_t)catalog_width(catalog);
    Shape shape = catalog_shape(catalog, (int)width);
    FlatLedger flat = {.node_count = ledger->nodes->len,
                       .row_count = rows->len,
                       .slots = count_slots(ledger),
                       .planes = moments_planes(shape),
                       .width = (int)width};
    size_t lines = (size_t)flat.slots * (size_t)flat.planes;
    flat.node_first = g_new(uint64_t, flat.node_count);
    flat.node_size = g_new(uint64_t, flat.node_count);
    flat.moments = g_new(double, flat.node_count *lines *width);
    for (guint i = 0; i < flat.node_count; i++) {
        Node node = node_converted(node_at(ledger, i), catalog, catalog, flat.slots);
        flat.node_first[i] = node.first;
        flat.node_size[i] = node.count;
        copy_lines(flat.moments + i * lines * width, width, node.moments, shape.stride, lines, width);
        g_free(node.moments);
    }
    flat.row_replication = g_new(uint64_t, flat.row_count);
    flat.row_slot = g_new(uint64_t, flat.row_count);
    flat.rows = g_new(double, flat.row_count * 3 * width);
    g_autofree Row *row = row_new((int)width);
    for (size_t i = 0; i < flat.row_count; i++) {
        row_convert(row, catalog, rows->pdata[i], NULL);
        flat.row_replication[i] = row->replication;
        flat.row_slot[i] = (uint64_t)row->slot;
        copy_lines(flat.rows + i * 3 * width, width, row->values, shape.stride, 2, width);
        for (size_t c = 0; c < width; c++) flat.rows[(i * 3 + 2) * width + c] = row_presence(row)[c];
    }
    return flat;
}

void flat_ledger_clear(FlatLedger *flat) {
    g_free(flat->node_first);
    g_free(flat->node_size);
    g_free(flat->moments);
    g_free(flat->row_replication);
    g_free(flat->row_slot);
    g_free(flat->rows);
    *flat = (FlatLedger){0};
}

static void checksum_add(GChecksum *checksum, const void *words, size_t count) {
    if (count > 0) g_checksum_update(checksum, words, (gssize)(count * sizeof(double)));
}

char *flat_ledger_checksum(const FlatLedger *flat) {
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_MD5);
    size_t width = (size_t)flat->width;
    checksum_add(checksum, flat->node_size, flat->node_count);
    checksum_add(checksum, flat->moments,
                 flat->node_count * (size_t)flat->slots * (size_t)flat->planes * width);
    checksum_add(checksum, flat->row_replication, flat->row_count);
    checksum_add(checksum, flat->row_slot, flat->row_count);
    checksum_add(checksum, flat->rows, flat->row_count * 3 * width);
    return g_strdup(g_checksum_get_string(checksum));
}

/* The nodes must tile the whole blocks, and the rows lie beside them. */
static bool is_form_of(const FlatLedger *flat, const Ledger *ledger) {
    uint64_t points = (uint64_t)ledger->points, begin = first_boundary(ledger) / points, end = begin;
    for (size_t i = 0; i < flat->node_count; i++) {
        if (flat->node_first[i] != end + 1 || flat->node_size[i] == 0) return false;
        end += flat->node_size[i];
    }
    if (end != MAX(begin, ledger_last(ledger) / LEDGER_BLOCK * LEDGER_BLOCK)) return false;
    for (size_t i = 0; i < flat->row_count; i++) {
        uint64_t replication = flat->row_replication[i];
        uint64_t task = (replication - 1) * points + flat->row_slot[i] % points;
        if (flat->row_slot[i] >= (uint64_t)flat->slots || task < ledger->from || task >= ledger->to ||
            (replication > begin && replication <= end))
            return false;
    }
    return flat->slots > 0 && flat->slots % ledger->points == 0 &&
           flat->width == catalog_width(ledger->catalog) &&
           flat->planes == moments_planes(catalog_shape(ledger->catalog, flat->width));
}

Ledger *ledger_inflate(const FlatLedger *flat, Catalog *catalog, int points, uint64_t from, uint64_t to) {
    Ledger *ledger = ledger_new(catalog, points, from);
    ledger->to = to;
    if (to < from || !is_form_of(flat, ledger)) {
        ledger_free(ledger);
        return NULL;
    }
    size_t width = (size_t)flat->width, stride = moments_stride(flat->width);
    size_t lines = (size_t)flat->slots * (size_t)flat->planes;
    for (size_t i = 0; i < flat->node_count; i++) {
        Node node = node_new(catalog, flat->node_first[i], flat->node_size[i], flat->slots);
        copy_lines(node.moments, stride, flat->moments + i * lines * width, width, lines, width);
        g_array_append_val(ledger->nodes, node);
    }
    for (size_t i = 0; i < flat->row_count; i++) {
        Row *row = row_new(flat->width);
        row->replication = flat->row_replication[i];
        row->slot = (int32_t)flat->row_slot[i];
        copy_lines(row->values, stride, flat->rows + i * 3 * width, width, 2, width);
        for (size_t c = 0; c < width; c++) row_presence(row)[c] = flat->rows[(i * 3 + 2) * width + c] != 0;
        place_row(ledger, row);
    }
    return ledger;
}

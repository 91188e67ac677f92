#include "runner/parcel.h"

#include <string.h>

static void packet_clear(gpointer item) {
    Packet *packet = item;
    catalog_unref(packet->catalog);
    if (packet->rows) g_bytes_unref(packet->rows);
}

Parcel *parcel_new(Catalog *catalog, int points, uint64_t from) {
    Parcel *parcel = g_new0(Parcel, 1);
    parcel->ledger = ledger_new(catalog, points, from);
    parcel->packets = g_array_new(FALSE, FALSE, sizeof(Packet));
    g_array_set_clear_func(parcel->packets, packet_clear);
    parcel->failures = g_array_new(FALSE, FALSE, sizeof(Failure));
    parcel->warnings = g_string_new(NULL);
    return parcel;
}

void parcel_free(Parcel *parcel) {
    ledger_free(parcel->ledger);
    g_array_unref(parcel->packets);
    g_array_unref(parcel->failures);
    g_string_free(parcel->warnings, TRUE);
    g_free(parcel);
}

void parcel_add_packet(Parcel *parcel, Catalog *catalog, GBytes *rows) {
    Packet packet = {catalog_ref(catalog), rows};
    g_array_append_val(parcel->packets, packet);
    parcel->packet_bytes += g_bytes_get_size(rows);
}

void parcel_append(Parcel *parcel, Parcel *next) {
    ledger_append(parcel->ledger, g_steal_pointer(&next->ledger));
    gsize count;
    g_autofree Packet *packets = g_array_steal(next->packets, &count);
    g_array_append_vals(parcel->packets, packets, (guint)count);
    failures_append(parcel->failures, (const Failure *)(void *)next->failures->data, next->failures->len);
    g_string_append(parcel->warnings, next->warnings->str);
    parcel->packet_bytes += next->packet_bytes;
    parcel->halt = next->halt;
    parcel->cause = next->cause;
    parcel_free(next);
}

GVariant *bytes_pack(const void *bytes, size_t size) {
    return g_variant_new_fixed_array(G_VARIANT_TYPE_BYTE, bytes, size, 1);
}

void bytes_unpack(GVariant *tuple, gsize index, void *bytes, size_t size) {
    g_autoptr(GVariant) child = g_variant_get_child_value(tuple, index);
    if (size > 0 && g_variant_get_size(child) == size) memcpy(bytes, g_variant_get_data(child), size);
}

/* A copy is aligned for doubles, where the message need not be. */
static void *bytes_copy(GVariant *tuple, gsize index, size_t *size) {
    g_autoptr(GVariant) child = g_variant_get_child_value(tuple, index);
    if (size) *size = g_variant_get_size(child);
    return g_memdup2(g_variant_get_data(child), g_variant_get_size(child));
}

static GVariant *catalog_pack(const Catalog *catalog) {
    GVariantBuilder headings;
    g_variant_builder_init(&headings, G_VARIANT_TYPE("a(iayii)"));
    for (int c = OWN_COLUMNS; c < catalog_width(catalog); c++) {
        const Heading *heading = catalog_heading(catalog, c);
        g_variant_builder_add(&headings, "(i^ayii)", heading->statistic, heading->entity, heading->basis,
                              heading->block);
    }
    return g_variant_builder_end(&headings);
}

static Catalog *catalog_unpack(GVariant *tuple) {
    g_autoptr(GVariant) headings = g_variant_get_child_value(tuple, 0);
    Catalog *catalog = catalog_new();
    for (gsize i = 0; i < g_variant_n_children(headings); i++) {
        Heading heading;
        g_variant_get_child(headings, i, "(i^&ayii)", &heading.statistic, &heading.entity, &heading.basis,
                            &heading.block);
        catalog_add(&catalog, heading);
    }
    return catalog;
}

/* The parts of a packed parcel, after its catalog. */
enum {
    HEADER = 1,
    NODE_FIRST,
    NODE_SIZE,
    MOMENTS,
    ROW_REPLICATION,
    ROW_SLOT,
    ROWS,
    FAILURES,
    WARNINGS,
    PACKETS,
    PARTS
};

typedef struct {
    Range range;
    FlatLedger flat; /* of which only the counts travel */
    Halt halt;
    Failure cause;
} Header;

GVariant *parcel_pack(const Parcel *parcel) {
    const Ledger *ledger = parcel->ledger;
    FlatLedger flat = ledger_flatten(ledger);
    Header header = {{ledger->from, ledger->to}, flat, parcel->halt, parcel->cause};
    GVariantBuilder packets;
    g_variant_builder_init(&packets, G_VARIANT_TYPE("a(a(iayii)ay)"));
    for (guint i = 0; i < parcel->packets->len; i++) {
        const Packet *packet = &g_array_index(parcel->packets, Packet, i);
        g_variant_builder_add(&packets, "(@a(iayii)@ay)", catalog_pack(packet->catalog),
                              g_variant_new_from_bytes(G_VARIANT_TYPE_BYTESTRING, packet->rows, TRUE));
    }
    size_t line = (size_t)flat.width * sizeof(double);
    GVariant *parts[PARTS] = {
        catalog_pack(ledger->catalog),
        [HEADER] = bytes_pack(&header, sizeof header),
        [NODE_FIRST] = bytes_pack(flat.node_first, flat.node_count * sizeof(uint64_t)),
        [NODE_SIZE] = bytes_pack(flat.node_size, flat.node_count * sizeof(uint64_t)),
        [MOMENTS] =
            bytes_pack(flat.moments, flat.node_count * (size_t)flat.slots * (size_t)flat.planes * line),
        [ROW_REPLICATION] = bytes_pack(flat.row_replication, flat.row_count * sizeof(uint64_t)),
        [ROW_SLOT] = bytes_pack(flat.row_slot, flat.row_count * sizeof(uint64_t)),
        [ROWS] = bytes_pack(flat.rows, flat.row_count * 3 * line),
        [FAILURES] = bytes_pack(parcel->failures->data, parcel->failures->len * sizeof(Failure)),
        [WARNINGS] = g_variant_new_bytestring(parcel->warnings->str),
        [PACKETS] = g_variant_builder_end(&packets),
    };
    flat_ledger_clear(&flat);
    return g_variant_new_tuple(parts, PARTS);
}

Parcel *parcel_unpack(GVariant *packed, int points) {
    Header header = {0};
    bytes_unpack(packed, HEADER, &header, sizeof header);
    Catalog *catalog = catalog_unpack(packed);
    Parcel *parcel = parcel_new(catalog, points, header.range.from);
    parcel->halt = header.halt;
    parcel->cause = header.cause;
    FlatLedger flat = header.flat;
    flat.node_first = bytes_copy(packed, NODE_FIRST, NULL);
    flat.node_size = bytes_copy(packed, NODE_SIZE, NULL);
    flat.moments = bytes_copy(packed, MOMENTS, NULL);
    flat.row_replication = bytes_copy(packed, ROW_REPLICATION, NULL);
    flat.row_slot = bytes_copy(packed, ROW_SLOT, NULL);
    flat.rows = bytes_copy(packed, ROWS, NULL);
    ledger_free(parcel->ledger);
    parcel->ledger = ledger_inflate(&flat, catalog, points, header.range.from, header.range.to);
    g_assert(parcel->ledger);
    flat_ledger_clear(&flat);
    catalog_unref(catalog);

    size_t size;
    g_autofree Failure *failures = bytes_copy(packed, FAILURES, &size);
    failures_append(parcel->failures, failures, (guint)(size / sizeof *failures));
    g_autofree char *warnings = bytes_copy(packed, WARNINGS, NULL);
    g_string_append(parcel->warnings, warnings);
    g_autoptr(GVariant) packets = g_variant_get_child_value(packed, PACKETS);
    for (gsize i = 0; i < g_variant_n_children(packets); i++) {
        g_autoptr(GVariant) packet = g_variant_get_child_value(packets, i);
        void *rows = bytes_copy(packet, 1, &size);
        catalog = catalog_unpack(packet);
        parcel_add_packet(parcel, catalog, g_bytes_new_take(rows, size));
        catalog_unref(catalog);
    }
    return parcel;
}

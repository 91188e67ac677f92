#include "result/row.h"

Row *row_new(int width) {
    Row *row = g_malloc0(row_size(width));
    row->width = width;
    return row;
}

static int source_of(int column, const Row *from, const int *sources) {
    int source = sources && column != NO_COLUMN ? sources[column] : column;
    return source < from->width ? source : NO_COLUMN;
}

void row_convert(Row *to, const Catalog *catalog, const Row *from, const int *sources) {
    to->replication = from->replication;
    to->slot = from->slot;
    double *denominators = row_denominators(to);
    uint8_t *presence = row_presence(to);
    const double *from_denominators = row_denominators(from);
    const uint8_t *from_presence = row_presence(from);
    for (int c = 0; c < to->width; c++) {
        int source = source_of(c, from, sources);
        if (source != NO_COLUMN) {
            to->values[c] = from->values[source];
            denominators[c] = from_denominators[source];
            presence[c] = from_presence[source];
        } else {
            int basis = source_of(catalog_heading(catalog, c)->basis, from, sources);
            to->values[c] = 0;
            denominators[c] = basis == NO_COLUMN ? 0 : from->values[basis];
            presence[c] = 0;
        }
    }
}

Row *row_converted(const Catalog *catalog, const Row *from, const int *sources) {
    Row *row = row_new(catalog_width(catalog));
    row_convert(row, catalog, from, sources);
    return row;
}

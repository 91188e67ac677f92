#include "result/catalog.h"

#include <string.h>

static guint heading_hash(gconstpointer key) {
    const Heading *heading = key;
    return g_str_hash(heading->entity) * 61 + (guint)heading->statistic;
}

static gboolean heading_equal(gconstpointer left, gconstpointer right) {
    const Heading *a = left, *b = right;
    return a->statistic == b->statistic && strcmp(a->entity, b->entity) == 0;
}

static void heading_free(gpointer heading) {
    g_free(((Heading *)heading)->entity);
    g_free(heading);
}

static void append(Catalog *catalog, Heading heading) {
    int column = catalog_width(catalog);
    Heading *copy = g_memdup2(&heading, sizeof heading);
    copy->entity = g_strdup(heading.entity);
    g_ptr_array_add(catalog->headings, copy);
    g_hash_table_insert(catalog->index, copy, GINT_TO_POINTER(column + 1));
    if (heading.statistic == STAT_RUN_CONTROL) g_array_append_val(catalog->controls, column);
}

Catalog *catalog_new(void) {
    Catalog *catalog = g_new(Catalog, 1);
    catalog->headings = g_ptr_array_new_with_free_func(heading_free);
    catalog->controls = g_array_new(FALSE, FALSE, sizeof(int));
    catalog->index = g_hash_table_new(heading_hash, heading_equal);
    atomic_init(&catalog->owners, 1);
    append(catalog, (Heading){STAT_OWN, "reported", NO_COLUMN, 0});
    append(catalog, (Heading){STAT_OWN, "failed", NO_COLUMN, 0});
    return catalog;
}

Catalog *catalog_ref(Catalog *catalog) {
    catalog->owners++;
    return catalog;
}

void catalog_unref(Catalog *catalog) {
    if (!catalog || --catalog->owners > 0) return;
    g_hash_table_unref(catalog->index);
    g_array_unref(catalog->controls);
    g_ptr_array_unref(catalog->headings);
    g_free(catalog);
}

char *statistic_path(int statistic) {
    if (statistic == STAT_OWN) return g_strdup("run/replication");
    return g_strconcat(statistic_info[statistic].kind, "/", statistic_info[statistic].name, NULL);
}

int statistic_from_path(const char *path) {
    for (int statistic = 0; statistic <= STAT_OWN; statistic++) {
        g_autofree char *candidate = statistic_path(statistic);
        if (strcmp(candidate, path) == 0) return statistic;
    }
    return -1;
}

int catalog_find(const Catalog *catalog, int statistic, const char *entity) {
    Heading key = {.statistic = statistic, .entity = (char *)entity};
    return GPOINTER_TO_INT(g_hash_table_lookup(catalog->index, &key)) - 1;
}

void catalog_add(Catalog **catalog, Heading heading) {
    if ((*catalog)->owners > 1) {
        Catalog *copy = catalog_new();
        for (int c = OWN_COLUMNS; c < catalog_width(*catalog); c++)
            append(copy, *catalog_heading(*catalog, c));
        catalog_unref(*catalog);
        *catalog = copy;
    }
    append(*catalog, heading);
}

/* A basis may come after its column, so the bases are renumbered once all the new columns are in. */
static void renumber_bases(Catalog *catalog, int first, const Catalog *origin) {
    for (int c = first; c < catalog_width(catalog); c++) {
        Heading *heading = catalog->headings->pdata[c];
        if (heading->basis == NO_COLUMN) continue;
        const Heading *basis = catalog_heading(origin, heading->basis);
        heading->basis = catalog_find(catalog, basis->statistic, basis->entity);
    }
}

void catalog_absorb(Catalog **catalog, const Catalog *other) {
    int first = catalog_width(*catalog);
    for (int c = OWN_COLUMNS; c < catalog_width(other); c++) {
        const Heading *heading = catalog_heading(other, c);
        if (catalog_find(*catalog, heading->statistic, heading->entity) == NO_COLUMN)
            catalog_add(catalog, *heading);
    }
    renumber_bases(*catalog, first, other);
}

/* Numbers within names sort by value, so that 2 comes before 10. */
static int heading_compare(gconstpointer left, gconstpointer right) {
    const Heading *a = *(const Heading *const *)left, *b = *(const Heading *const *)right;
    return a->statistic != b->statistic ? a->statistic - b->statistic : strverscmp(a->entity, b->entity);
}

Catalog *catalog_sorted(const Catalog *catalog, const bool *wanted) {
    g_autofree bool *taken = g_new0(bool, catalog_width(catalog));
    g_autoptr(GPtrArray) headings = g_ptr_array_new();
    for (int column = OWN_COLUMNS; column < catalog_width(catalog); column++) {
        if (!wanted[column]) continue;
        for (int c = column; c >= OWN_COLUMNS && !taken[c]; c = catalog_heading(catalog, c)->basis) {
            taken[c] = true;
            g_ptr_array_add(headings, catalog->headings->pdata[c]);
        }
    }
    g_ptr_array_sort(headings, heading_compare);
    Catalog *sorted = catalog_new();
    for (guint i = 0; i < headings->len; i++) append(sorted, *(Heading *)headings->pdata[i]);
    renumber_bases(sorted, OWN_COLUMNS, catalog);
    return sorted;
}

int *catalog_sources(const Catalog *to, const Catalog *from) {
    int *sources = g_new(int, catalog_width(to));
    for (int c = 0; c < catalog_width(to); c++)
        sources[c] = catalog_find(from, catalog_heading(to, c)->statistic, catalog_heading(to, c)->entity);
    return sources;
}

bool catalog_is_prefix(const Catalog *catalog, const Catalog *other) {
    if (catalog == other) return true;
    if (catalog_width(catalog) > catalog_width(other)) return false;
    for (int c = OWN_COLUMNS; c < catalog_width(catalog); c++)
        if (!heading_equal(catalog_heading(catalog, c), catalog_heading(other, c))) return false;
    return true;
}

Shape catalog_shape(const Catalog *catalog, int width) {
    Shape shape = {moments_stride(width), (const int *)(void *)catalog->controls->data,
                   (int)catalog->controls->len};
    while (shape.control_count > 0 && shape.controls[shape.control_count - 1] >= width) shape.control_count--;
    return shape;
}

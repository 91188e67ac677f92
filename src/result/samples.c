#include "result/samples.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <math.h>
#include <unistd.h>

#include "result/messages.h"

enum { PANEL_BYTES = 1 << 20, MEMORY_BYTES = 32 << 20 };

typedef struct {
    Catalog *catalog;
    uint64_t first, last;
    SampleFile file;
    GBytes *rows; /* or else, with no file either, `size` bytes of the scratch file at `offset` */
    off_t offset;
    size_t size;
} Segment;

struct Samples {
    GArray *segments;
    size_t in_memory;
    char *folder;
    int scratch;
    off_t scratch_size;
};

static size_t panel_cells(const Panel *panel) { return panel_index(panel, panel->slots, 0, 0); }

Panel panel_new(const Catalog *catalog, int slots, uint64_t first, size_t count) {
    Panel panel = {catalog, slots, first, count, NULL, NULL};
    size_t cells = panel_cells(&panel);
    panel.values = g_new(double, cells);
    panel.weights = g_new0(double, cells);
    for (size_t i = 0; i < cells; i++) panel.values[i] = NAN;
    return panel;
}

void panel_clear(Panel *panel) {
    g_free(panel->values);
    g_free(panel->weights);
}

size_t panel_length(const Catalog *catalog, int slots) {
    return MAX(32, PANEL_BYTES / (2 * sizeof(double) * (size_t)catalog_width(catalog) * (size_t)slots));
}

static void segment_clear(gpointer item) {
    Segment *segment = item;
    catalog_unref(segment->catalog);
    if (segment->rows) g_bytes_unref(segment->rows);
    if (segment->file.close) segment->file.close(segment->file.file);
}

Samples *samples_new(void) {
    Samples *samples = g_new(Samples, 1);
    *samples = (Samples){.segments = g_array_new(FALSE, FALSE, sizeof(Segment)), .scratch = -1};
    g_array_set_clear_func(samples->segments, segment_clear);
    return samples;
}

void samples_free(Samples *samples) {
    g_array_unref(samples->segments);
    if (samples->scratch >= 0) close(samples->scratch);
    g_free(samples->folder);
    g_free(samples);
}

void samples_spill_to(Samples *samples, const char *folder) { samples->folder = g_strdup(folder); }

static bool scratch_fault(const Samples *samples, GError **error) {
    return refuse(error, "cannot keep the samples in %s: %s", samples->folder, g_strerror(errno));
}

static bool spill(Samples *samples, Segment *segment, const char *bytes, GError **error) {
    if (samples->scratch < 0) {
        g_autofree char *path = g_build_filename(samples->folder, ".gpssmc-samples-XXXXXX", NULL);
        samples->scratch = g_mkstemp_full(path, O_RDWR | O_CLOEXEC, 0600);
        if (samples->scratch < 0) return scratch_fault(samples, error);
        g_unlink(path);
    }
    segment->offset = samples->scratch_size;
    for (size_t done = 0; done < segment->size;) {
        ssize_t count = pwrite(samples->scratch, bytes + done, segment->size - done, samples->scratch_size);
        if (count < 0) return scratch_fault(samples, error);
        done += (size_t)count;
        samples->scratch_size += count;
    }
    return true;
}

bool samples_add_rows(Samples *samples, Catalog *catalog, GBytes *rows, GError **error) {
    g_autoptr(GBytes) owned = rows;
    Segment segment = {0};
    const char *bytes = g_bytes_get_data(rows, &segment.size);
    segment.first = ((const Row *)bytes)->replication;
    for (const Row *row = (const Row *)bytes; (const char *)row < bytes + segment.size; row = row_after(row))
        segment.last = row->replication;
    if (!samples->folder || samples->in_memory + segment.size <= MEMORY_BYTES) {
        samples->in_memory += segment.size;
        segment.rows = g_bytes_ref(owned);
    } else if (!spill(samples, &segment, bytes, error)) {
        return false;
    }
    segment.catalog = catalog_ref(catalog);
    g_array_append_val(samples->segments, segment);
    return true;
}

void samples_add_file(Samples *samples, Catalog *catalog, uint64_t first, uint64_t last, SampleFile file) {
    Segment segment = {.catalog = catalog_ref(catalog), .first = first, .last = last, .file = file};
    g_array_append_val(samples->segments, segment);
}

void samples_add_all(Samples *samples, Samples *later) {
    gsize count;
    g_autofree Segment *segments = g_array_steal(later->segments, &count);
    g_array_append_vals(samples->segments, segments, (guint)count);
}

static bool read_rows(const Samples *samples, const Segment *segment, Panel *panel, const int *sources,
                      GError **error) {
    g_autofree char *spilt = segment->rows ? NULL : g_malloc(segment->size);
    if (spilt && pread(samples->scratch, spilt, segment->size, segment->offset) != (ssize_t)segment->size)
        return scratch_fault(samples, error);
    const char *bytes = spilt ? spilt : g_bytes_get_data(segment->rows, NULL);
    g_autofree Row *wide = row_new(catalog_width(panel->catalog));
    const double *weights = row_denominators(wide);
    for (const Row *row = (const Row *)bytes; (const char *)row < bytes + segment->size;
         row = row_after(row)) {
        if (row->replication - panel->first >= panel->count || row->slot >= panel->slots) continue;
        row_convert(wide, panel->catalog, row, sources);
        size_t at = panel_index(panel, row->slot, row->replication - panel->first, 0);
        for (int c = 0; c < wide->width; c++, at++) {
            if (weights[c] != 0) panel->values[at] = wide->values[c] / weights[c];
            panel->weights[at] = weights[c];
        }
    }
    return true;
}

/* As row_convert does: a column that the file lacks is 0 over its basis. */
static void convert_line(Panel *to, size_t at, const Panel *from, size_t from_at, const int *sources) {
    for (int c = 0; c < catalog_width(to->catalog); c++, at++) {
        int basis = catalog_heading(to->catalog, c)->basis;
        if (sources[c] != NO_COLUMN) {
            to->values[at] = from->values[from_at + (size_t)sources[c]];
            to->weights[at] = from->weights[from_at + (size_t)sources[c]];
        } else if (basis != NO_COLUMN && sources[basis] != NO_COLUMN) {
            double weight = from->values[from_at + (size_t)sources[basis]];
            if (!(weight > 0)) continue;
            to->values[at] = 0;
            to->weights[at] = weight;
        }
    }
}

static bool read_file(const Segment *segment, Panel *panel, const int *sources, GError **error) {
    uint64_t first = MAX(panel->first, segment->first),
             end = MIN(panel->first + panel->count, segment->last + 1);
    g_auto(Panel) own = panel_new(segment->catalog, segment->file.slots, first, end - first);
    if (!segment->file.read(segment->file.file, &own, error)) return false;
    for (int slot = 0; slot < MIN(own.slots, panel->slots); slot++)
        for (size_t r = 0; r < own.count; r++)
            convert_line(panel, panel_index(panel, slot, first - panel->first + r, 0), &own,
                         panel_index(&own, slot, r, 0), sources);
    return true;
}

bool samples_read(const Samples *samples, Panel *panel, GError **error) {
    const Segment *segments = (const Segment *)(void *)samples->segments->data;
    guint low = 0, high = samples->segments->len;
    while (low < high) {
        guint middle = low + (high - low) / 2;
        if (segments[middle].last < panel->first)
            low = middle + 1;
        else
            high = middle;
    }
    for (guint i = low; i < samples->segments->len && segments[i].first < panel->first + panel->count; i++) {
        g_autofree int *sources = catalog_sources(panel->catalog, segments[i].catalog);
        if (segments[i].file.read ? !read_file(&segments[i], panel, sources, error)
                                  : !read_rows(samples, &segments[i], panel, sources, error))
            return false;
    }
    return true;
}

double sample_bytes(const Catalog *catalog, int slots, const bool *present) {
    double numbers = 0;
    bool has_scale[STAT_OWN + 1] = {false};
    for (int c = 0; c < catalog_width(catalog); c++) {
        int statistic = catalog_heading(catalog, c)->statistic;
        if (!statistic_has_samples(statistic) || (present && !present[c])) continue;
        numbers += (statistic_is_ratio(statistic) ? 2 : 1) * slots + !has_scale[statistic];
        has_scale[statistic] = true;
    }
    return numbers * sizeof(double);
}

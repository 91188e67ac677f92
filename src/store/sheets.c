#include "store/sheets.h"

#include <math.h>

#include "result/summary.h"

static void sheet_clear(gpointer item) {
    const Sheet *sheet = item;
    if (sheet->samples >= 0) handle_close(sheet->samples);
    if (sheet->weights >= 0) handle_close(sheet->weights);
}

GArray *sheets_new(void) {
    GArray *sheets = g_array_new(FALSE, FALSE, sizeof(Sheet));
    g_array_set_clear_func(sheets, sheet_clear);
    return sheets;
}

static void copy_lines(double *to, size_t to_stride, const double *from, size_t from_stride, size_t lines,
                       size_t width) {
    for (size_t line = 0; line < lines; line++)
        for (size_t i = 0; i < width; i++) to[line * to_stride + i] = from[line * from_stride + i];
}

/* HDF5 gathers a narrow slice of memory one line at a time, which is many times slower than packing it. */
static bool move(Handle dataset, bool is_write, int scenario, hsize_t offset, const Panel *panel,
                 double *cells, size_t entities) {
    size_t width = (size_t)catalog_width(panel->catalog);
    g_autofree double *packed = g_new(double, panel->count *entities);
    if (is_write) copy_lines(packed, entities, cells, width, panel->count, entities);
    if (!hdf_move_samples(dataset, is_write, scenario, offset, panel->count, entities, packed)) return false;
    if (!is_write) copy_lines(cells, width, packed, entities, panel->count, entities);
    return true;
}

bool sheets_move(const GArray *sheets, bool is_write, Panel *panel, int points, uint64_t first) {
    for (guint i = 0; i < sheets->len; i++) {
        const Sheet *sheet = &g_array_index(sheets, Sheet, i);
        size_t entities = (size_t)(sheet->end - sheet->first);
        for (int s = 0; s < panel->slots; s++) {
            size_t at = panel_index(panel, scenario_slot(s, points, panel->slots), 0, sheet->first);
            if (!move(sheet->samples, is_write, s, panel->first - first, panel, panel->values + at, entities))
                return false;
            if (sheet->weights >= 0 && !move(sheet->weights, is_write, s, panel->first - first, panel,
                                             panel->weights + at, entities))
                return false;
        }
    }
    /* A plain sample has weight 1 wherever it is defined. */
    for (int c = 0; !is_write && c < catalog_width(panel->catalog); c++) {
        if (statistic_is_ratio(catalog_heading(panel->catalog, c)->statistic)) continue;
        for (size_t r = 0; r < (size_t)panel->slots * panel->count; r++)
            panel->weights[panel_index(panel, 0, r, c)] = !isnan(panel->values[panel_index(panel, 0, r, c)]);
    }
    return true;
}

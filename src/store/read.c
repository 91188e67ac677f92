#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "result/messages.h"
#include "store/sheets.h"
#include "store/store.h"

/* The samples of an open file. Its datasets keep it open. */
typedef struct {
    char *path;
    GArray *sheets;
    int points;
    uint64_t first;
} OpenSamples;

static bool read_panel(void *file, Panel *panel, GError **error) {
    const OpenSamples *open = file;
    g_auto(Session) session = session_begin();
    return sheets_move(open->sheets, false, panel, open->points, open->first) ||
           refuse(error, "cannot read the samples of %s", open->path);
}

static void close_samples(void *file) {
    OpenSamples *open = file;
    g_auto(Session) session = session_begin();
    g_array_unref(open->sheets);
    g_free(open->path);
    g_free(open);
}

/* NULL, with an extent of zeros, if it is absent or not of this rank. */
static void *read_array(Handle file, const char *name, Handle type, int rank, Extent *extent) {
    g_auto(Handle) dataset = H5Dopen2(file, name, H5P_DEFAULT);
    *extent = hdf_extent(dataset);
    hsize_t file_size = 0;
    double bytes = sizeof(double);
    for (int i = 0; i < extent->rank; i++) bytes *= (double)extent->sizes[i];
    H5Fget_filesize(file, &file_size);
    g_autofree void *values =
        extent->rank == rank && bytes <= (double)file_size ? g_try_malloc((size_t)bytes) : NULL;
    if (values && H5Dread(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values) >= 0)
        return g_steal_pointer(&values);
    *extent = (Extent){0};
    return NULL;
}

static json_t *read_description(Handle file) {
    Extent extent;
    g_auto(Handle) type = hdf_text_type();
    g_autofree char **text = read_array(file, "/study/description", type, 0, &extent);
    if (!text) return NULL;
    json_t *description = json_loads(*text, 0, NULL);
    H5free_memory(*text);
    return description;
}

static Ledger *read_ledger(Handle file, const Ledger *empty, uint64_t last, const char *checksum,
                           int *slots) {
    Extent firsts, sizes, moments, replications, row_slots, rows;
    FlatLedger flat = {
        .node_first = read_array(file, "/study/node_first", H5T_NATIVE_INT64, 1, &firsts),
        .node_size = read_array(file, "/study/node_size", H5T_NATIVE_INT64, 1, &sizes),
        .moments = read_array(file, "/study/node_moments", H5T_NATIVE_DOUBLE, 4, &moments),
        .row_replication = read_array(file, "/study/row_replication", H5T_NATIVE_INT64, 1, &replications),
        .row_slot = read_array(file, "/study/row_slot", H5T_NATIVE_INT64, 1, &row_slots),
        .rows = read_array(file, "/study/row_values", H5T_NATIVE_DOUBLE, 3, &rows),
        .width = catalog_width(empty->catalog),
        .planes = moments_planes(catalog_shape(empty->catalog, catalog_width(empty->catalog))),
    };
    flat.node_count = moments.sizes[0];
    flat.row_count = rows.sizes[0];
    uint64_t points = (uint64_t)empty->points, stages = moments.sizes[1] / points;
    for (size_t i = 0; !flat.moments && i < row_slots.sizes[0]; i++)
        stages = MAX(stages, flat.row_slot[i] / points + 1);
    flat.slots = *slots = stages <= INT32_MAX / points ? (int)(stages * points) : 0;
    bool agrees = firsts.sizes[0] == flat.node_count && sizes.sizes[0] == flat.node_count &&
                  replications.sizes[0] == flat.row_count && row_slots.sizes[0] == flat.row_count &&
                  (!flat.moments ||
                   (moments.sizes[1] == (hsize_t)flat.slots && moments.sizes[2] == (hsize_t)flat.planes &&
                    moments.sizes[3] == (hsize_t)flat.width)) &&
                  (!flat.rows || (rows.sizes[1] == 3 && rows.sizes[2] == (hsize_t)flat.width));
    g_autofree char *found = agrees ? flat_ledger_checksum(&flat) : NULL;
    Ledger *ledger = found && g_strcmp0(found, checksum) == 0
                         ? ledger_inflate(&flat, empty->catalog, empty->points, empty->from, last * points)
                         : NULL;
    flat_ledger_clear(&flat);
    return ledger;
}

/* An invalid handle unless the dataset has this extent. */
static Handle open_sheet(Handle file, int statistic, const char *name, Extent wanted) {
    g_autofree char *group = hdf_group_path(statistic), *path = g_strconcat(group, "/", name, NULL);
    g_auto(Handle) dataset = H5Dopen2(file, path, H5P_DEFAULT);
    Extent extent = hdf_extent(dataset);
    if (extent.rank != wanted.rank || memcmp(extent.sizes, wanted.sizes, sizeof extent.sizes) != 0)
        return H5I_INVALID_HID;
    H5Iinc_ref(dataset);
    return dataset;
}

static bool open_samples(Handle file, const char *path, Result *result, int slots) {
    Catalog *catalog = result->ledger->catalog;
    uint64_t first = ledger_first(result->ledger);
    uint64_t last =
        MIN(ledger_last(result->ledger), result_last_kept(result, sample_bytes(catalog, slots, NULL)));
    if (last < first) return true;
    OpenSamples *open = g_new(OpenSamples, 1);
    *open = (OpenSamples){g_strdup(path), sheets_new(), result->ledger->points, first};
    samples_add_file(result->samples, catalog, first, last,
                     (SampleFile){open, read_panel, close_samples, slots});
    for (int c = 0; c < catalog_width(catalog); c = statistic_end(catalog, c)) {
        int statistic = catalog_heading(catalog, c)->statistic, end = statistic_end(catalog, c);
        if (!statistic_has_samples(statistic)) continue;
        Extent extent = {3, {(hsize_t)slots, last - first + 1, (hsize_t)(end - c)}};
        Sheet sheet = {c, end, open_sheet(file, statistic, "samples", extent), H5I_INVALID_HID};
        if (statistic_is_ratio(statistic)) sheet.weights = open_sheet(file, statistic, "weights", extent);
        g_array_append_val(open->sheets, sheet);
        if (sheet.samples < 0 || (statistic_is_ratio(statistic) && sheet.weights < 0)) return false;
    }
    return true;
}

static Result *read_result(Handle file, const char *path) {
    g_autoptr(json_t) description = read_description(file);
    uint64_t last;
    int slots;
    g_autoptr(Result) result = description ? result_from_description(description, &last) : NULL;
    const char *checksum = json_string_value(json_object_get(description, "checksum"));
    Ledger *ledger = result ? read_ledger(file, result->ledger, last, checksum, &slots) : NULL;
    if (!ledger) return NULL;
    ledger_free(result->ledger);
    result->ledger = ledger;
    return ledger->to > ledger->from && open_samples(file, path, result, slots) ? g_steal_pointer(&result)
                                                                                : NULL;
}

/* 0 if the file has none. */
static int64_t format_version(Handle file) {
    int64_t version = 0;
    g_auto(Handle) attribute = H5Aopen(file, "format_version", H5P_DEFAULT), space = H5Aget_space(attribute);
    if (H5Sget_simple_extent_npoints(space) != 1 || H5Aexists(file, "gpssmc_version") <= 0) return 0;
    return H5Aread(attribute, H5T_NATIVE_INT64, &version) < 0 ? 0 : version;
}

Result *store_read(const char *path, GError **error) {
    struct stat about;
    if (stat(path, &about) != 0 || access(path, R_OK) != 0) {
        refuse(error, "cannot read %s: %s", path, g_strerror(errno));
        return NULL;
    }
    g_auto(Session) session = session_begin();
    if (!S_ISREG(about.st_mode) || H5Fis_hdf5(path) <= 0) {
        refuse(error, "%s is not a gpssmc result: it is not an HDF5 file", path);
        return NULL;
    }
    g_auto(Handle) properties = hdf_access_properties(), file = H5Fopen(path, H5F_ACC_RDONLY, properties);
    int64_t version = format_version(file);
    Result *result = version == FORMAT_VERSION ? read_result(file, path) : NULL;
    if (result) return result;
    if (version > FORMAT_VERSION)
        refuse(error,
               "%s has format %" G_GINT64_FORMAT ", and this gpssmc reads format %d; it needs a newer gpssmc",
               path, (gint64)version, FORMAT_VERSION);
    else if (file >= 0 && version < 1)
        refuse(error, "%s is an HDF5 file, but not a gpssmc result", path);
    else
        refuse(error, "%s is damaged or cut short", path);
    return NULL;
}

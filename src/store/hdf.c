#include "store/hdf.h"

#include <stdlib.h>

#include "result/catalog.h"

static GRecMutex lock;
static bool is_started, has_abandoned_file;

void hdf_abandon_file(void) { has_abandoned_file = true; }

/* In place of HDF5's own handler, which a program that uses this library may rely on. */
static void close_at_exit(void) {
    if (!has_abandoned_file) H5close();
}

Session session_begin(void) {
    Session session = {0};
    g_rec_mutex_lock(&lock);
    if (!is_started && H5dont_atexit() >= 0) atexit(close_at_exit);
    is_started = true;
    H5Eget_auto2(H5E_DEFAULT, &session.handler, &session.data);
    H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
    return session;
}

void session_end(Session *session) {
    H5Eset_auto2(H5E_DEFAULT, session->handler, session->data);
    g_rec_mutex_unlock(&lock);
}

Handle hdf_access_properties(void) {
    Handle access = H5Pcreate(H5P_FILE_ACCESS);
    /* Locks fail on NFS and Lustre, and a published file never changes. */
    H5Pset_file_locking(access, false, true);
    /* 1.8's format is netCDF-4's, and has checksums on its metadata. */
    H5Pset_libver_bounds(access, H5F_LIBVER_V18, H5F_LIBVER_V18);
    /* With no buffer a failing write fails at once, not when its dataset closes. */
    H5Pset_sieve_buf_size(access, 0);
    return access;
}

Handle hdf_transfer_properties(void) {
    Handle transfer = H5Pcreate(H5P_DATASET_XFER);
    H5Pset_buffer(transfer, 1 << 14, NULL, NULL);
    return transfer;
}

Handle hdf_text_type(void) {
    Handle type = H5Tcopy(H5T_C_S1);
    H5Tset_size(type, H5T_VARIABLE);
    H5Tset_cset(type, H5T_CSET_UTF8);
    return type;
}

Extent hdf_extent(Handle dataset) {
    g_auto(Handle) space = H5Dget_space(dataset);
    Extent extent = {.rank = H5Sget_simple_extent_ndims(space)};
    if (extent.rank < 0 || extent.rank > MOST_DIMENSIONS) return (Extent){.rank = -1};
    H5Sget_simple_extent_dims(space, extent.sizes, NULL);
    return extent;
}

bool hdf_move_samples(Handle dataset, bool is_write, int scenario, hsize_t offset, hsize_t count,
                      hsize_t entities, double *packed) {
    hsize_t start[] = {(hsize_t)scenario, offset, 0}, sizes[] = {1, count, entities};
    g_auto(Handle) file_space = H5Dget_space(dataset), memory_space = H5Screate_simple(3, sizes, NULL);
    if (H5Sselect_hyperslab(file_space, H5S_SELECT_SET, start, NULL, sizes, NULL) < 0) return false;
    return (is_write
                ? H5Dwrite(dataset, H5T_NATIVE_DOUBLE, memory_space, file_space, H5P_DEFAULT, packed)
                : H5Dread(dataset, H5T_NATIVE_DOUBLE, memory_space, file_space, H5P_DEFAULT, packed)) >= 0;
}

char *hdf_group_path(int statistic) {
    g_autofree char *path = statistic_path(statistic);
    if (statistic_is_metric(statistic)) return g_strconcat("/", path, NULL);
    return g_strconcat("/study/", g_strdelimit(path, "/", '_'), NULL);
}

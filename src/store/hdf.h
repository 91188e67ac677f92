/* A thin layer over HDF5: one lock, silent errors, and handles that close themselves.
 *
 * A call with an invalid handle fails in turn, so a chain of calls needs checking only at its end. */
#pragma once

#include <glib.h>
#include <hdf5.h>
#include <stdbool.h>

/* `g_auto(Session) session = session_begin();` takes the lock that some HDF5 builds need, and keeps the error
 * stack off stderr until the block ends. Sessions nest. */
typedef struct {
    H5E_auto2_t handler;
    void *data;
} G_GNUC_UNUSED Session;

Session session_begin(void);
void session_end(Session *session);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Session, session_end)

/* HDF5 crashes on closing a file that it cannot write, even at exit. So such a file is left open, and this
 * call keeps HDF5 from trying at exit. */
void hdf_abandon_file(void);

typedef hid_t Handle;

static inline void handle_close(Handle handle) { H5Idec_ref(handle); }
G_DEFINE_AUTO_CLEANUP_FREE_FUNC(Handle, handle_close, H5I_INVALID_HID)

enum { MOST_DIMENSIONS = 4 };

typedef struct {
    int rank;
    hsize_t sizes[MOST_DIMENSIONS];
} Extent;

Handle hdf_access_properties(void);

/* For text. By default each conversion clears two buffers of 1 MiB, which takes most of a small file's time.
 */
Handle hdf_transfer_properties(void);

/* Variable-length UTF-8. */
Handle hdf_text_type(void);

/* The rank is -1 if there is no such dataset. */
Extent hdf_extent(Handle dataset);

/* Moves `count` replications, from the one at `offset`, of one scenario between a [scenario, replication,
 * entity] dataset and packed memory. */
bool hdf_move_samples(Handle dataset, bool is_write, int scenario, hsize_t offset, hsize_t count,
                      hsize_t entities, double *packed);

/* The group that holds a statistic's samples; those that are no metric lie under /study. Free with g_free. */
char *hdf_group_path(int statistic);

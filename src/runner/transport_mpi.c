/* MPI's default error handler ends every rank, so no call here returns a failure. */
#include <glib.h>
#include <mpi.h>
#include <stdlib.h>

#include "runner/transport.h"

typedef struct {
    MPI_Request request;
    void *bytes;
} Outgoing;

static MPI_Comm communicator;
static GArray *outgoing;
static bool is_ours; /* rather than started by a program that uses the library */

static void start(int *rank, int *count) {
    int is_started, provided;
    MPI_Initialized(&is_started);
    is_ours = !is_started;
    if (is_ours) MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_dup(MPI_COMM_WORLD, &communicator);
    MPI_Comm_rank(communicator, rank);
    MPI_Comm_size(communicator, count);
    outgoing = g_array_new(FALSE, FALSE, sizeof(Outgoing));
}

static void retire_sent(void) {
    for (guint i = outgoing->len; i-- > 0;) {
        int is_sent;
        MPI_Test(&g_array_index(outgoing, Outgoing, i).request, &is_sent, MPI_STATUS_IGNORE);
        if (!is_sent) continue;
        g_free(g_array_index(outgoing, Outgoing, i).bytes);
        g_array_remove_index_fast(outgoing, i);
    }
}

static void send_letter(int to, int tag, const void *bytes, size_t size) {
    g_assert(size <= INT_MAX);
    g_array_set_size(outgoing, outgoing->len + 1);
    Outgoing *letter = &g_array_index(outgoing, Outgoing, outgoing->len - 1);
    letter->bytes = g_memdup2(bytes, size);
    MPI_Isend(letter->bytes, (int)size, MPI_BYTE, to, tag, communicator, &letter->request);
}

static bool receive_letter(Letter *letter) {
    retire_sent();
    int has_come, size;
    MPI_Status status;
    /* Open MPI's probe looks first and makes progress after, so a second one sees what has just arrived. */
    MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, communicator, &has_come, &status);
    if (!has_come) MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, communicator, &has_come, &status);
    if (!has_come) return false;
    MPI_Get_count(&status, MPI_BYTE, &size);
    *letter = (Letter){status.MPI_SOURCE, status.MPI_TAG, g_malloc((size_t)size), (size_t)size};
    MPI_Recv(letter->bytes, size, MPI_BYTE, letter->from, letter->tag, communicator, MPI_STATUS_IGNORE);
    return true;
}

static void finish(void) {
    while (outgoing->len > 0) retire_sent();
    g_array_unref(outgoing);
    MPI_Barrier(communicator);
    MPI_Comm_free(&communicator);
    if (is_ours) MPI_Finalize();
}

__attribute__((visibility("default")))
const Transport gpssmc_transport = {start, send_letter, receive_letter, finish};

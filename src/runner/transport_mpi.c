/* MPI's default error handler ends every rank, so no call here returns a failure. */
#include <glib.h>
#include <mpi.h>
#include <stdlib.h>

#include "runner/transport.h"

typedef struct {
    MPI_Request request;
    Letter letter;
} Transfer;

static MPI_Comm communicator;
static GArray *outgoing, *incoming;
static bool is_ours; /* rather than started by a program that uses the library */

static void start(int *rank, int *count) {
    int is_started, provided;
    MPI_Initialized(&is_started);
    is_ours = !is_started;
    if (is_ours) MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_dup(MPI_COMM_WORLD, &communicator);
    MPI_Comm_rank(communicator, rank);
    MPI_Comm_size(communicator, count);
    outgoing = g_array_new(FALSE, FALSE, sizeof(Transfer));
    incoming = g_array_new(FALSE, FALSE, sizeof(Transfer));
}

static Transfer *transfer_at(GArray *transfers, guint index) {
    return &g_array_index(transfers, Transfer, index);
}

static Transfer *add_transfer(GArray *transfers, Letter letter) {
    Transfer transfer = {MPI_REQUEST_NULL, letter};
    g_array_append_val(transfers, transfer);
    return transfer_at(transfers, transfers->len - 1);
}

static bool is_done(Transfer *transfer) {
    int flag;
    MPI_Test(&transfer->request, &flag, MPI_STATUS_IGNORE);
    return flag;
}

static void retire_sent(void) {
    for (guint i = outgoing->len; i-- > 0;) {
        if (!is_done(transfer_at(outgoing, i))) continue;
        g_free(transfer_at(outgoing, i)->letter.bytes);
        g_array_remove_index_fast(outgoing, i);
    }
}

static void send_letter(int to, int tag, const void *bytes, size_t size) {
    g_assert(size <= INT_MAX);
    Transfer *transfer = add_transfer(outgoing, (Letter){.bytes = g_memdup2(bytes, size)});
    MPI_Isend(transfer->letter.bytes, (int)size, MPI_BYTE, to, tag, communicator, &transfer->request);
}

static void start_receiving(void) {
    int has_come, size;
    MPI_Status status;
    /* Open MPI's probe looks first and makes progress after, so a second one sees what has just arrived. */
    MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, communicator, &has_come, &status);
    if (!has_come) MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, communicator, &has_come, &status);
    if (!has_come) return;
    MPI_Get_count(&status, MPI_BYTE, &size);
    Transfer *transfer = add_transfer(
        incoming, (Letter){status.MPI_SOURCE, status.MPI_TAG, g_malloc((size_t)size), (size_t)size});
    MPI_Irecv(transfer->letter.bytes, size, MPI_BYTE, status.MPI_SOURCE, status.MPI_TAG, communicator,
              &transfer->request);
}

static bool is_first_from_its_rank(guint index) {
    for (guint i = 0; i < index; i++)
        if (transfer_at(incoming, i)->letter.from == transfer_at(incoming, index)->letter.from) return false;
    return true;
}

/* A long letter moves only while its sender is in MPI, so waiting for it would let a slow rank hold up the
 * others. */
static bool receive_letter(Letter *letter) {
    retire_sent();
    start_receiving();
    for (guint i = 0; i < incoming->len; i++) {
        if (!is_first_from_its_rank(i) || !is_done(transfer_at(incoming, i))) continue;
        *letter = transfer_at(incoming, i)->letter;
        g_array_remove_index(incoming, i);
        return true;
    }
    return false;
}

static void finish(void) {
    while (outgoing->len > 0) retire_sent();
    g_array_unref(outgoing);
    g_array_unref(incoming);
    MPI_Barrier(communicator);
    MPI_Comm_free(&communicator);
    if (is_ours) MPI_Finalize();
}

__attribute__((visibility("default")))
const Transport gpssmc_transport = {start, send_letter, receive_letter, finish};

#include "runner/ranks.h"

#include <dlfcn.h>
#include <link.h>
#include <string.h>

#include "runner/transport.h"

/* MPI itself is one for the whole process. */
static const Transport *transport;
static int own_rank, rank_count = 1;

int ranks_own(void) { return own_rank; }
int ranks_count(void) { return rank_count; }

/* Open MPI's launcher, MPICH's and Slurm's srun. SLURM_NTASKS would be set in a batch script too. */
static int launched_count(int *rank) {
    static const char *const names[][2] = {{"OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_RANK"},
                                           {"PMI_SIZE", "PMI_RANK"},
                                           {"SLURM_STEP_NUM_TASKS", "SLURM_PROCID"}};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        if (!g_getenv(names[i][0]) || !g_getenv(names[i][1])) continue;
        *rank = (int)g_ascii_strtoll(g_getenv(names[i][1]), NULL, 10);
        return (int)g_ascii_strtoll(g_getenv(names[i][0]), NULL, 10);
    }
    return 1;
}

/* The module lies beside the program or library in a build tree, and in GPSSMC_MODULE_FOLDER once installed.
 */
static char *module_path(void) {
    Dl_info about;
    struct link_map *map = NULL;
    if (!dladdr1(&rank_count, &about, (void **)&map, RTLD_DL_LINKMAP)) return NULL;
    g_autofree char *file = *map->l_name ? g_strdup(map->l_name) : g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *folder = g_path_get_dirname(file ? file : ".");
    static const char *const places[] = {".", "gpssmc", GPSSMC_MODULE_FOLDER};
    for (size_t i = 0; i < G_N_ELEMENTS(places); i++) {
        g_autofree char *path = g_build_filename(folder, places[i], "gpssmc-mpi.so", NULL);
        if (g_file_test(path, G_FILE_TEST_EXISTS)) return g_steal_pointer(&path);
    }
    return NULL;
}

bool ranks_start(GError **error) {
    int launched = transport ? 1 : launched_count(&own_rank);
    if (launched <= 1) return true;
    g_autofree char *path = module_path();
    /* Open MPI's own plug-ins need its symbols to be global. */
    void *module = path ? dlopen(path, RTLD_NOW | RTLD_GLOBAL) : NULL;
    transport = module ? dlsym(module, TRANSPORT_SYMBOL) : NULL;
    if (!transport)
        return refuse(error,
                      "started as %d ranks, but %s; build it with MPI or install the package gpssmc-mpi, or "
                      "use one rank or --shard",
                      launched, path ? dlerror() : "this gpssmc was built without MPI");
    int rank, count;
    transport->start(&rank, &count);
    if (count == 1) {
        ranks_finish();
        return refuse(error,
                      "started as %d ranks, but MPI sees only one; use the launcher of the MPI that gpssmc "
                      "was built with, or srun --mpi=pmix",
                      launched);
    }
    own_rank = rank;
    rank_count = count;
    return true;
}

void ranks_finish(void) {
    if (transport) transport->finish();
    transport = NULL;
    rank_count = 1;
}

void ranks_send(int to, MailKind kind, GVariant *content) {
    g_autoptr(GVariant) boxed = g_variant_ref_sink(g_variant_new_variant(content));
    transport->send(to, (int)kind, g_variant_get_data(boxed), g_variant_get_size(boxed));
}

void ranks_send_all(MailKind kind, GVariant *content) {
    g_autoptr(GVariant) held = g_variant_ref_sink(content);
    for (int rank = 1; rank < rank_count; rank++) ranks_send(rank, kind, held);
}

Mail ranks_receive(bool waits) {
    Letter letter;
    while (!transport->receive(&letter)) {
        if (!waits) return (Mail){0};
        g_usleep(200);
    }
    g_autoptr(GVariant) boxed = g_variant_ref_sink(g_variant_new_from_data(
        G_VARIANT_TYPE_VARIANT, letter.bytes, letter.size, TRUE, g_free, letter.bytes));
    return (Mail){letter.from, (MailKind)letter.tag, g_variant_get_variant(boxed)};
}

static GVariant *verdict_pack(gpssmc_status status, const Messages *messages) {
    g_autoptr(GString) errors = g_string_new(NULL);
    for (guint i = 0; messages && i < messages->items->len; i++) {
        const gpssmc_diagnostic *item = messages->items->pdata[i];
        if (item->severity == GPSSMC_FAULT) g_string_append_printf(errors, "%s\n", item->text);
    }
    return g_variant_new("(i^ay)", (int)status, errors->str);
}

gpssmc_status ranks_agree(gpssmc_status status, Messages *messages) {
    if (own_rank > 0 && rank_count > 1) {
        ranks_send(0, MAIL_VERDICT, verdict_pack(status, messages));
        g_auto(Mail) mail = ranks_receive(true);
        return (gpssmc_status)g_variant_get_int32(mail.content);
    }
    int lowest = status == GPSSMC_OK ? rank_count : 0;
    g_autofree char *text = NULL;
    for (int heard = 1; heard < rank_count; heard++) {
        g_auto(Mail) mail = ranks_receive(true);
        int other;
        const char *errors;
        g_variant_get(mail.content, "(i^&ay)", &other, &errors);
        if (other == GPSSMC_OK || mail.from > lowest) continue;
        lowest = mail.from;
        status = (gpssmc_status)other;
        g_free(text);
        text = g_strdup_printf("rank %d: %s", lowest, errors);
    }
    if (text) messages_add(messages, (gpssmc_diagnostic){.severity = GPSSMC_FAULT, .text = text});
    ranks_send_all(MAIL_VERDICT, g_variant_new_int32((int)status));
    return status;
}

bool ranks_match(const char *text) {
    if (own_rank == 0) {
        ranks_send_all(MAIL_TEXT, g_variant_new_bytestring(text));
        return true;
    }
    g_auto(Mail) mail = ranks_receive(true);
    return strcmp(g_variant_get_bytestring(mail.content), text) == 0;
}

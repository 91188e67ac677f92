#include "native/native.h"

#include <dlfcn.h>
#include <glib/gstdio.h>
#include <pthread.h>
#include <stdatomic.h>

#include "kernel/blocks/all.h"
#include "kernel_text.h"
#include "native/cache.h"
#include "native/compiler.h"
#include "native/race.h"
#include "native/source.h"

/* Rough costs in seconds, and the least share of the time that compiling saves. */
static const double lookup_cost = 5e-4, printing_cost_of_block = 5e-6;
static const double compiling_cost = 0.1, compiling_cost_of_record = 0.008, least_saving = 0.25;
static const double between_looks = 0.002;

/* Past this the compiler needs gigabytes, for code that no longer fits the processor's caches. */
enum { MOST_RECORDS_WORTH_COMPILING = 5000 };
enum { MOST_BLOCKS_SURELY_FASTER = 96 };

typedef enum { UNPRINTED, UNCOMPILED, COMPILING, SETTLED } Stage;

struct Native {
    const Model *model;
    int threads;
    double started;
    _Atomic double next_look;
    _Atomic(const Engine *) engine;
    Race race;            /* starts before `engine` is set */
    pthread_mutex_t lock; /* over the rest */
    Stage stage;
    NativeSource source;
    GPtrArray *command;
    char *cache, *cached, *work; /* paths; each may be NULL */
    pid_t compiler;
    void *library;
    char *fault;
};

static void (*const imports[])(void) = {
#define IMPORT(name) (void (*)(void))(name),
    IMPORTS(IMPORT)
#undef IMPORT
};

static double now(void) { return (double)g_get_monotonic_time() / G_USEC_PER_SEC; }

Native *native_new(const Model *model, int threads) {
    Native *native = g_new0(Native, 1);
    native->model = model;
    native->threads = threads;
    native->started = now();
    native->next_look = native->started + 10 * (lookup_cost + printing_cost_of_block * model->block_count);
    pthread_mutex_init(&native->lock, NULL);
    return native;
}

/* Takes the fault, which may be NULL. */
static void settle(Native *native, char *fault) {
    native->stage = SETTLED;
    native->fault = fault;
    native->next_look = INFINITY;
    native_source_free(&native->source);
    if (native->work) remove_work_folder(native->work);
}

void native_free(Native *native) {
    if (!native) return;
    if (native->stage == COMPILING) compiler_cancel(native->compiler);
    if (native->stage != SETTLED) settle(native, NULL);
    if (native->library) dlclose(native->library);
    if (native->command) g_ptr_array_unref(native->command);
    pthread_mutex_destroy(&native->lock);
    g_free(native->cache);
    g_free(native->cached);
    g_free(native->work);
    g_free(native->fault);
    g_free(native);
}

static bool load(Native *native, const char *path) {
    /* Two studies of one model share the loaded code, and so its imports. */
    static pthread_mutex_t importing = PTHREAD_MUTEX_INITIALIZER;
    const Engine *(*entry)(void (*const *imports)(void)) = NULL;
    if (native->library) dlclose(native->library);
    native->library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (native->library) *(void **)&entry = dlsym(native->library, NATIVE_ENTRY);
    if (!entry) return false;
    native->race.started = now();
    pthread_mutex_lock(&importing);
    native->engine = entry(imports);
    pthread_mutex_unlock(&importing);
    settle(native, NULL);
    return true;
}

static void look_in_cache(Native *native) {
    native->command = compiler_command();
    if (!native->command) {
        settle(native, g_strdup("no C compiler was found; install cc, or name one in GPSSMC_CC"));
        return;
    }
    native->source = native_source(native->model);
    native->stage = UNCOMPILED;
    native->cache = cache_folder();
    if (!native->cache) return;
    g_autoptr(GChecksum) key = g_checksum_new(G_CHECKSUM_SHA256);
    compiler_describe(native->command, key);
    g_checksum_update(key, (const guchar *)native->source.head->str, -1);
    g_checksum_update(key, (const guchar *)KERNEL_TEXT_SHA256, -1);
    g_checksum_update(key, (const guchar *)native->source.body->str, -1);
    native->cached = g_strdup_printf("%s/%s.so", native->cache, g_checksum_get_string(key));
    if (cache_holds(native->cached)) load(native, native->cached);
}

static char *work_file(const Native *native, const char *name) {
    return g_build_filename(native->work, name, NULL);
}

static void start_compiling(Native *native) {
    g_autoptr(GError) error = NULL;
    /* The temporary folder comes second, as programs often may not run from it. */
    native->work = native->cache ? g_build_filename(native->cache, "work-XXXXXX", NULL) : NULL;
    if (!native->work || !g_mkdtemp(native->work)) {
        g_free(native->work);
        native->work = g_dir_make_tmp("gpssmc-XXXXXX", &error);
    }
    if (native->work) {
        g_autofree char *text =
            g_strconcat(native->source.head->str, kernel_text, native->source.body->str, NULL);
        g_autofree char *source = work_file(native, "model.c"), *output = work_file(native, "model.so"),
                        *log = work_file(native, "log");
        if (g_file_set_contents_full(source, text, -1, G_FILE_SET_CONTENTS_NONE, 0600, &error))
            native->compiler = compiler_start(native->command, source, output, log);
    }
    native->stage = COMPILING;
    if (error)
        settle(native, g_strdup(error->message));
    else if (!native->compiler)
        settle(native, g_strdup_printf("%s could not be started", (char *)native->command->pdata[0]));
}

static void finish_compiling(Native *native, bool waits) {
    CompilerState state = compiler_check(native->compiler, waits);
    if (state == COMPILER_RUNNING) return;
    g_autofree char *output = work_file(native, "model.so"), *log = work_file(native, "log"),
                    *messages = NULL;
    if (state == COMPILER_FAILED) {
        g_file_get_contents(log, &messages, NULL, NULL);
        settle(native, g_strdup_printf("%s failed: %.1000s", (char *)native->command->pdata[0],
                                       messages ? g_strstrip(messages) : ""));
        return;
    }
    if (native->cached) cache_publish(native->cache, output, native->cached);
    if (!load(native, output))
        settle(native, g_strdup_printf("the compiled model cannot be loaded: %s", dlerror()));
}

const Engine *native_require(Native *native, char **fault) {
    pthread_mutex_lock(&native->lock);
    if (native->stage == UNPRINTED) look_in_cache(native);
    if (native->stage == UNCOMPILED) start_compiling(native);
    if (native->stage == COMPILING) finish_compiling(native, true);
    *fault = g_strdup(native->fault);
    pthread_mutex_unlock(&native->lock);
    return native->engine;
}

/* With nothing known of its length, a study is taken to be half over. */
static bool repays_compiling(const Native *native, double elapsed, double share_done) {
    if (native->source.record_count > MOST_RECORDS_WORTH_COMPILING) return false;
    double left = share_done > 0 ? elapsed * (1 - share_done) / share_done : elapsed;
    double cost = compiling_cost + compiling_cost_of_record * native->source.record_count;
    double delay = native->threads < (int)g_get_num_processors() ? 0 : cost / native->threads;
    return (left - cost) * least_saving > delay;
}

const Engine *native_offer(Native *native, double share_done) {
    const Engine *engine = native->engine;
    if (engine && native->model->block_count <= MOST_BLOCKS_SURELY_FASTER) return engine;
    double time = now();
    if (engine) return race_step(&native->race, time) ? engine : NULL;
    if (time < native->next_look || pthread_mutex_trylock(&native->lock) != 0) return NULL;
    if (native->stage != SETTLED) native->next_look = time + between_looks;
    if (native->stage == UNPRINTED) look_in_cache(native);
    if (native->stage == COMPILING) finish_compiling(native, false);
    if (native->stage == UNCOMPILED && repays_compiling(native, time - native->started, share_done))
        start_compiling(native);
    pthread_mutex_unlock(&native->lock);
    return native->engine;
}

#include <errno.h>
#include <string.h>

#include "result/messages.h"
#include "store/sheets.h"
#include "store/store.h"

enum { SCENARIO, REPLICATION, ENTITY, AXES };
static const char *const axis_names[AXES] = {"scenario", "replication", "entity"};

typedef struct {
    const Result *result;
    const Summary *summary;
    Handle file, text_type, group_properties, dataset_properties, transfer;
    GArray *sheets;
    int fault; /* errno at the first failure, or 0 */
} Writer;

/* One entry of a scale's REFERENCE_LIST. */
typedef struct {
    hobj_ref_t dataset;
    int dimension;
} Backlink;

/* A statistic's group. H5DSattach_scale rereads and rewrites both attributes at each call, which would take
 * longer than most studies; so they are written once, as the Dimension Scale Specification lays them out. */
typedef struct {
    Handle id, scales[AXES];
    hobj_ref_t references[AXES];
    hsize_t sizes[AXES];
    GArray *backlinks[AXES];
} Group;

static hid_t checked(Writer *writer, hid_t outcome) {
    if (outcome < 0 && !writer->fault) writer->fault = errno ? errno : EIO;
    return outcome;
}

static Handle space_of(Extent extent) {
    return extent.rank == 0 ? H5Screate(H5S_SCALAR) : H5Screate_simple(extent.rank, extent.sizes, NULL);
}

static void put_attribute(Writer *writer, Handle owner, const char *name, Handle type, Extent extent,
                          const void *value) {
    g_auto(Handle) space = space_of(extent);
    g_auto(Handle) attribute = H5Acreate2(owner, name, type, space, H5P_DEFAULT, H5P_DEFAULT);
    checked(writer, H5Awrite(attribute, type, value));
}

static void put_text_attribute(Writer *writer, const char *name, const char *text) {
    put_attribute(writer, writer->file, name, writer->text_type, (Extent){0}, &text);
}

static void put_count_attribute(Writer *writer, const char *name, uint64_t count) {
    put_attribute(writer, writer->file, name, H5T_NATIVE_INT64, (Extent){0}, &count);
}

static void put_label(Writer *writer, Handle scale, const char *name, const char *text) {
    g_auto(Handle) type = H5Tcopy(H5T_C_S1);
    H5Tset_size(type, strlen(text) + 1);
    put_attribute(writer, scale, name, type, (Extent){0}, text);
}

/* With no `values`, the caller writes them. */
static Handle new_dataset(Writer *writer, Handle group, const char *name, Handle type, Extent extent,
                          const void *values) {
    g_auto(Handle) space = space_of(extent);
    Handle dataset = checked(
        writer, H5Dcreate2(group, name, type, space, H5P_DEFAULT, writer->dataset_properties, H5P_DEFAULT));
    if (values) checked(writer, H5Dwrite(dataset, type, H5S_ALL, H5S_ALL, writer->transfer, values));
    return dataset;
}

/* netCDF reads a dimension of size 0 as an unlimited one, so an empty array is left out. */
static void put_dataset(Writer *writer, Handle group, const char *name, Handle type, Extent extent,
                        const void *values) {
    if (extent.rank == 0 || extent.sizes[0] > 0)
        handle_close(new_dataset(writer, group, name, type, extent, values));
}

static Handle new_group(Writer *writer, const char *path) {
    g_autofree char *parent = g_path_get_dirname(path);
    if (strcmp(parent, "/") != 0 && H5Lexists(writer->file, parent, H5P_DEFAULT) == 0)
        handle_close(new_group(writer, parent));
    return checked(writer,
                   H5Gcreate2(writer->file, path, H5P_DEFAULT, writer->group_properties, H5P_DEFAULT));
}

static void add_scale(Writer *writer, Group *group, int axis, Handle type, hsize_t size, const void *values) {
    group->sizes[axis] = size;
    group->scales[axis] = new_dataset(writer, group->id, axis_names[axis], type, (Extent){1, {size}}, values);
    group->backlinks[axis] = g_array_new(FALSE, TRUE, sizeof(Backlink));
    put_label(writer, group->scales[axis], "CLASS", "DIMENSION_SCALE");
    put_label(writer, group->scales[axis], "NAME", axis_names[axis]);
    checked(writer, H5Rcreate(&group->references[axis], group->id, axis_names[axis], H5R_OBJECT, -1));
}

static void add_replication_scale(Writer *writer, Group *group) {
    enum { STEP = 16384 };
    const Summary *summary = writer->summary;
    add_scale(writer, group, REPLICATION, H5T_NATIVE_INT64, summary->kept, NULL);
    g_auto(Handle) file_space = H5Dget_space(group->scales[REPLICATION]);
    g_autofree uint64_t *numbers = g_new(uint64_t, STEP);
    for (hsize_t done = 0; done < summary->kept && !writer->fault; done += STEP) {
        hsize_t count = MIN(STEP, summary->kept - done);
        for (hsize_t i = 0; i < count; i++) numbers[i] = summary->total.first + done + i;
        g_auto(Handle) space = space_of((Extent){1, {count}});
        H5Sselect_hyperslab(file_space, H5S_SELECT_SET, &done, NULL, &count, NULL);
        checked(writer, H5Dwrite(group->scales[REPLICATION], H5T_NATIVE_INT64, space, file_space, H5P_DEFAULT,
                                 numbers));
    }
}

static Handle new_variable(Writer *writer, Group *group, const char *name, Handle type, bool is_sampled,
                           const void *values) {
    Extent extent = {0};
    hvl_t scales[AXES];
    hobj_ref_t reference = 0;
    for (int axis = 0; axis < AXES; axis++) {
        if (axis == REPLICATION && !is_sampled) continue;
        scales[extent.rank] = (hvl_t){1, &group->references[axis]};
        extent.sizes[extent.rank++] = group->sizes[axis];
    }
    Handle dataset = new_dataset(writer, group->id, name, type, extent, values);
    g_auto(Handle) list_type = H5Tvlen_create(H5T_STD_REF_OBJ);
    put_attribute(writer, dataset, "DIMENSION_LIST", list_type, (Extent){1, {(hsize_t)extent.rank}}, scales);
    checked(writer, H5Rcreate(&reference, group->id, name, H5R_OBJECT, -1));
    for (int axis = 0, dimension = 0; axis < AXES; axis++) {
        if (axis == REPLICATION && !is_sampled) continue;
        GArray *backlinks = g_array_set_size(group->backlinks[axis], group->backlinks[axis]->len + 1);
        g_array_index(backlinks, Backlink, backlinks->len - 1).dataset = reference;
        g_array_index(backlinks, Backlink, backlinks->len - 1).dimension = dimension++;
    }
    return dataset;
}

static void close_group(Writer *writer, Group *group) {
    g_auto(Handle) type = H5Tcreate(H5T_COMPOUND, sizeof(Backlink));
    H5Tinsert(type, "dataset", offsetof(Backlink, dataset), H5T_STD_REF_OBJ);
    H5Tinsert(type, "dimension", offsetof(Backlink, dimension), H5T_NATIVE_INT);
    for (int axis = 0; axis < AXES; axis++) {
        g_autoptr(GArray) backlinks = group->backlinks[axis];
        if (!backlinks) continue;
        put_attribute(writer, group->scales[axis], "REFERENCE_LIST", type, (Extent){1, {backlinks->len}},
                      backlinks->data);
        handle_close(group->scales[axis]);
    }
    handle_close(group->id);
}

static void put_field(Writer *writer, Group *group, Field field, int first) {
    size_t entities = group->sizes[ENTITY], cells = group->sizes[SCENARIO] * entities;
    g_autofree double *numbers = g_new(double, cells);
    g_autofree const char **words =
        field_info[field].where == WHERE_VERDICT ? g_new(const char *, cells) : NULL;
    for (size_t i = 0; i < cells; i++) {
        numbers[i] =
            *summary_figure(writer->summary, field, (int)(i / entities), first + (int)(i % entities));
        if (words) words[i] = verdict_name(numbers[i]);
    }
    const char *name = field_info[field].name;
    handle_close(words ? new_variable(writer, group, name, writer->text_type, false, words)
                       : new_variable(writer, group, name, H5T_NATIVE_DOUBLE, false, numbers));
}

static void put_statistic(Writer *writer, int first, int end) {
    const Summary *summary = writer->summary;
    int statistic = summary_statistic(summary, first);
    g_autofree char *path = hdf_group_path(statistic);
    Group group = {.id = new_group(writer, path)};
    g_autofree const char **names = g_new(const char *, MAX(summary->scenario_count, end - first));
    for (int s = 0; s < summary->scenario_count; s++) names[s] = summary->scenarios[s].name;
    add_scale(writer, &group, SCENARIO, writer->text_type, (hsize_t)summary->scenario_count, names);
    if (summary->kept > 0) add_replication_scale(writer, &group);
    for (int c = first; c < end; c++) names[c - first] = catalog_heading(summary->catalog, c)->entity;
    add_scale(writer, &group, ENTITY, writer->text_type, (hsize_t)(end - first), names);

    for (Field field = 0; statistic_is_metric(statistic) && field < FIELD_COUNT; field++)
        if (summary_has_field(summary, writer->result->settings, statistic, field))
            put_field(writer, &group, field, first);
    if (summary->kept > 0) {
        Sheet sheet = {first, end, new_variable(writer, &group, "samples", H5T_NATIVE_DOUBLE, true, NULL),
                       H5I_INVALID_HID};
        if (statistic_is_ratio(statistic))
            sheet.weights = new_variable(writer, &group, "weights", H5T_NATIVE_DOUBLE, true, NULL);
        g_array_append_val(writer->sheets, sheet);
    }
    close_group(writer, &group);
}

static void put_root(Writer *writer) {
    const Result *result = writer->result;
    g_autofree char *seed = g_strdup_printf("%" G_GUINT64_FORMAT, (guint64)result->settings->run.seed);
    put_count_attribute(writer, "format_version", FORMAT_VERSION);
    put_text_attribute(writer, "gpssmc_version", GPSSMC_VERSION);
    put_text_attribute(writer, "seed", seed);
    put_attribute(writer, writer->file, "confidence", H5T_NATIVE_DOUBLE, (Extent){0},
                  &result->settings->confidence);
    put_count_attribute(writer, "replications", writer->summary->total.count);
    put_count_attribute(writer, "failed", writer->summary->failed);
    put_count_attribute(writer, "complete", result->is_complete);
    put_text_attribute(writer, "model_sha256", result->outline.sha256);
}

static void put_study(Writer *writer) {
    const Result *result = writer->result;
    g_auto(Handle) study = new_group(writer, "/study");
    g_autoptr(json_t) description = result_describe(result, writer->summary->ledger);
    FlatLedger flat = ledger_flatten(writer->summary->ledger);
    g_autofree char *checksum = flat_ledger_checksum(&flat);
    json_object_set_new(description, "checksum", json_string(checksum));
    char *json = json_dumps(description, JSON_COMPACT | JSON_SORT_KEYS);
    g_autofree char *raw_command = result_command(result), *command = g_utf8_make_valid(raw_command, -1);
    if (!json) writer->fault = ENOMEM;
    put_dataset(writer, study, "description", writer->text_type, (Extent){0}, &json);
    put_dataset(writer, study, "command", writer->text_type, (Extent){0}, &command);
    put_dataset(writer, study, "model", writer->text_type, (Extent){0}, &result->outline.sources[0].text);
    free(json);

    Extent nodes = {1, {flat.node_count}}, rows = {1, {flat.row_count}};
    hsize_t width = (hsize_t)flat.width;
    put_dataset(writer, study, "node_first", H5T_NATIVE_INT64, nodes, flat.node_first);
    put_dataset(writer, study, "node_size", H5T_NATIVE_INT64, nodes, flat.node_size);
    put_dataset(writer, study, "node_moments", H5T_NATIVE_DOUBLE,
                (Extent){4, {flat.node_count, (hsize_t)flat.slots, (hsize_t)flat.planes, width}},
                flat.moments);
    put_dataset(writer, study, "row_replication", H5T_NATIVE_INT64, rows, flat.row_replication);
    put_dataset(writer, study, "row_slot", H5T_NATIVE_INT64, rows, flat.row_slot);
    put_dataset(writer, study, "row_values", H5T_NATIVE_DOUBLE, (Extent){3, {flat.row_count, 3, width}},
                flat.rows);
    flat_ledger_clear(&flat);
}

static bool put_samples(Writer *writer, GError **error) {
    const Summary *summary = writer->summary;
    size_t length = panel_length(summary->catalog, summary->scenario_count);
    for (uint64_t done = 0; done < summary->kept && !writer->fault; done += length) {
        g_auto(Panel) panel = panel_new(summary->catalog, summary->scenario_count,
                                        summary->total.first + done, MIN(length, summary->kept - done));
        if (!samples_read(writer->result->samples, &panel, error)) return false;
        checked(writer,
                sheets_move(writer->sheets, true, &panel, summary->ledger->points, summary->total.first) - 1);
    }
    return true;
}

/* Without times, equal studies give equal files. */
static Handle timeless_properties(hid_t kind) {
    Handle properties = H5Pcreate(kind);
    H5Pset_obj_track_times(properties, false);
    return properties;
}

bool store_write(const char *path, const char *shown_path, const Result *result, const Summary *summary,
                 GError **error) {
    g_auto(Session) session = session_begin();
    g_auto(Handle) access = hdf_access_properties(), creation = timeless_properties(H5P_FILE_CREATE);
    g_auto(Handle) text_type = hdf_text_type(), groups = timeless_properties(H5P_GROUP_CREATE);
    g_auto(Handle) datasets = timeless_properties(H5P_DATASET_CREATE), transfer = hdf_transfer_properties();
    Writer writer = {result,   summary,  H5I_INVALID_HID, text_type, groups,
                     datasets, transfer, sheets_new(),    0};
    writer.file = checked(&writer, H5Fcreate(path, H5F_ACC_TRUNC, creation, access));
    put_root(&writer);
    put_study(&writer);
    for (int c = 0; c < summary->width && !writer.fault; c = statistic_end(summary->catalog, c)) {
        int statistic = summary_statistic(summary, c);
        if (statistic_is_metric(statistic) || (statistic_has_samples(statistic) && summary->kept > 0))
            put_statistic(&writer, c, statistic_end(summary->catalog, c));
    }
    bool has_samples = put_samples(&writer, error);
    g_array_unref(writer.sheets);
    if (!writer.fault) checked(&writer, H5Fflush(writer.file, H5F_SCOPE_LOCAL));
    if (!writer.fault) checked(&writer, H5Fclose(writer.file));
    if (writer.fault) hdf_abandon_file();
    return has_samples &&
           (!writer.fault || refuse(error, "cannot write %s: %s", shown_path, g_strerror(writer.fault)));
}

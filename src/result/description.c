/* A result's description as JSON. Its keys are part of the result file's format. */
#include <math.h>
#include <string.h>

#include "result/result.h"

json_t *json_text(const char *text) {
    if (!text) return json_null();
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return json_string(valid);
}

json_t *json_figure(double value) { return isfinite(value) ? json_real(value) : json_null(); }

static json_t *describe_outline(const Outline *outline) {
    json_t *sources = json_array(), *blocks = json_array();
    for (const Source *source = outline->sources; source < outline->sources + outline->source_count; source++)
        json_array_append_new(
            sources, json_pack("{so so}", "path", json_text(source->path), "text", json_text(source->text)));
    for (int i = 0; i < outline->block_count; i++) {
        const BlockOutline *block = &outline->blocks[i];
        json_t *successors = json_array();
        for (int j = 0; j < block->successor_count; j++)
            json_array_append_new(successors, json_integer(block->successors[j]));
        json_array_append_new(blocks,
                              json_pack("{so so s[iii] sb sb so}", "name", json_text(block->name), "verb",
                                        json_text(block->verb), "place", block->place.file, block->place.line,
                                        block->place.column, "routes", block->is_routing_site, "picks",
                                        block->is_pick, "next", successors));
    }
    return json_pack("{ss so so si si sb sb}", "sha256", outline->sha256, "sources", sources, "blocks",
                     blocks, "starts", outline->starts, "reporting_starts", outline->reporting_starts,
                     "resets", outline->resets, "conducts", outline->conducts);
}

static json_t *describe_options(const Options *options) {
    json_t *list = json_array();
    for (guint i = 0; i < options->given->len; i++) {
        const Given *given = options_at(options, i);
        if (given->row->traits & OPTION_STORED)
            json_array_append_new(list, json_pack("[so]", given->row->about.name, json_text(given->value)));
    }
    return list;
}

static json_t *describe_columns(const Catalog *catalog) {
    json_t *list = json_array();
    for (int c = OWN_COLUMNS; c < catalog_width(catalog); c++) {
        const Heading *heading = catalog_heading(catalog, c);
        g_autofree char *path = statistic_path(heading->statistic);
        json_array_append_new(
            list, json_pack("[soii]", path, json_text(heading->entity), heading->basis, heading->block));
    }
    return list;
}

static json_t *describe_failures(const GArray *failures, uint64_t end) {
    json_t *list = json_array();
    for (guint i = 0; i < failures->len && g_array_index(failures, Failure, i).task < end; i++) {
        const Failure *failure = &g_array_index(failures, Failure, i);
        json_array_append_new(
            list, json_pack("{sI s[iii] sI so so}", "task", (json_int_t)failure->task, "place", failure->file,
                            failure->line, failure->column, "transaction", (json_int_t)failure->transaction,
                            "clock", json_figure(failure->clock), "reason", json_text(failure->reason)));
    }
    return list;
}

static json_t *describe_warmup(const Warmup *warmup) {
    json_t *curve = json_array();
    for (guint i = 0; i < warmup->curve->len; i++)
        json_array_append_new(curve, json_figure(g_array_index(warmup->curve, double, i)));
    return json_pack("{sI sf sf so so so so}", "replications", (json_int_t)warmup->replications, "cut",
                     warmup->cut, "horizon", warmup->horizon, "slowest", json_text(warmup->slowest), "curve",
                     curve, "drifting", json_text(warmup->drifting), "growing", json_text(warmup->growing));
}

static void describe_input(gpointer path, gpointer digest, gpointer inputs) {
    g_autofree char *valid = g_utf8_make_valid(path, -1);
    json_object_set_new(inputs, valid, json_string(digest));
}

json_t *result_describe(const Result *result, const Ledger *sorted) {
    json_t *dropped = json_array(), *inputs = json_object();
    for (int point = 0; point < sorted->points; point++)
        json_array_append_new(dropped, json_integer((json_int_t)result->dropped[point]));
    g_hash_table_foreach(result->inputs, describe_input, inputs);
    return json_pack("{si sb sI so so so so so so so so}", "numerics", result->numerics, "complete",
                     result->is_complete, "last", (json_int_t)ledger_last(sorted), "options",
                     describe_options(result->options), "model", describe_outline(&result->outline), "inputs",
                     inputs, "columns", describe_columns(sorted->catalog), "failures",
                     describe_failures(result->failures, sorted->to), "warmup",
                     describe_warmup(&result->warmup), "dropped", dropped, "stop",
                     describe_failures(result->stop, UINT64_MAX));
}

static bool is_within(json_int_t number, json_int_t least, json_int_t most) {
    return number >= least && number <= most;
}

static bool read_block(json_t *item, BlockOutline *block, const Outline *outline, GPtrArray *memory) {
    json_t *next;
    int routes, picks;
    if (json_unpack(item, "{ss ss s[iii] sb sb so}", "name", &block->name, "verb", &block->verb, "place",
                    &block->place.file, &block->place.line, &block->place.column, "routes", &routes, "picks",
                    &picks, "next", &next))
        return false;
    int *successors = g_new(int, json_array_size(next));
    g_ptr_array_add(memory, successors);
    block->is_routing_site = routes;
    block->is_pick = picks;
    block->successors = successors;
    block->successor_count = (int)json_array_size(next);
    for (int j = 0; j < block->successor_count; j++) {
        successors[j] = (int)json_integer_value(json_array_get(next, (size_t)j));
        if (!is_within(successors[j], 0, outline->block_count + 1)) return false;
    }
    return is_within(block->place.file, 0, outline->source_count - 1);
}

/* The outline points into `model` and `memory`. */
static bool read_outline(json_t *model, Outline *outline, GPtrArray *memory) {
    json_t *source_list, *block_list;
    int resets, conducts;
    if (json_unpack(model, "{ss so so si si sb sb}", "sha256", &outline->sha256, "sources", &source_list,
                    "blocks", &block_list, "starts", &outline->starts, "reporting_starts",
                    &outline->reporting_starts, "resets", &resets, "conducts", &conducts))
        return false;
    outline->resets = resets;
    outline->conducts = conducts;
    outline->source_count = (int)json_array_size(source_list);
    outline->block_count = (int)json_array_size(block_list);
    Source *sources = g_new0(Source, outline->source_count);
    BlockOutline *blocks = g_new0(BlockOutline, outline->block_count);
    g_ptr_array_add(memory, sources);
    g_ptr_array_add(memory, blocks);
    outline->sources = sources;
    outline->blocks = blocks;
    for (size_t i = 0; i < json_array_size(source_list); i++)
        if (json_unpack(json_array_get(source_list, i), "{ss ss}", "path", &sources[i].path, "text",
                        &sources[i].text))
            return false;
    for (size_t i = 0; i < json_array_size(block_list); i++)
        if (!read_block(json_array_get(block_list, i), &blocks[i], outline, memory)) return false;
    return outline->source_count > 0;
}

static bool read_options(json_t *list, Options *options) {
    for (size_t i = 0; i < json_array_size(list); i++) {
        const char *name, *value;
        if (json_unpack(json_array_get(list, i), "[ss]", &name, &value) ||
            !options_set(options, name, value, NULL) || !(option_find(name)->traits & OPTION_STORED))
            return false;
    }
    return true;
}

static bool read_columns(json_t *list, Result *result) {
    json_int_t width = OWN_COLUMNS + (json_int_t)json_array_size(list);
    for (size_t i = 0; i < json_array_size(list); i++) {
        const char *path;
        Heading heading;
        if (json_unpack(json_array_get(list, i), "[ssii]", &path, &heading.entity, &heading.basis,
                        &heading.block))
            return false;
        heading.statistic = statistic_from_path(path);
        if (!is_within(heading.statistic, 0, STAT_COUNT - 1) ||
            !is_within(heading.basis, NO_COLUMN, width - 1) ||
            !is_within(heading.block, 0, result->outline.block_count) ||
            catalog_find(result->ledger->catalog, heading.statistic, heading.entity) != NO_COLUMN)
            return false;
        catalog_add(&result->ledger->catalog, heading);
    }
    return true;
}

static double figure_of(const json_t *number) {
    return json_is_number(number) ? json_number_value(number) : NAN;
}

static bool read_failures(json_t *list, const Result *result, GArray *failures) {
    for (size_t i = 0; i < json_array_size(list); i++) {
        Failure failure = {0};
        json_int_t task, transaction;
        json_t *clock;
        const char *reason;
        if (json_unpack(json_array_get(list, i), "{sI s[iii] sI so ss}", "task", &task, "place",
                        &failure.file, &failure.line, &failure.column, "transaction", &transaction, "clock",
                        &clock, "reason", &reason) ||
            !is_within(failure.file, 0, result->outline.source_count - 1))
            return false;
        failure.task = (uint64_t)task;
        failure.transaction = transaction;
        failure.clock = figure_of(clock);
        g_strlcpy(failure.reason, reason, sizeof failure.reason);
        failures_append(failures, &failure, 1);
    }
    return true;
}

static bool read_found_warmup(json_t *object, Warmup *warmup) {
    json_int_t replications;
    json_t *curve, *slowest, *drifting, *growing;
    if (json_unpack(object, "{sI sF sF so so so so}", "replications", &replications, "cut", &warmup->cut,
                    "horizon", &warmup->horizon, "slowest", &slowest, "curve", &curve, "drifting", &drifting,
                    "growing", &growing))
        return false;
    warmup->replications = (uint64_t)replications;
    warmup->slowest = g_strdup(json_string_value(slowest));
    warmup->drifting = g_strdup(json_string_value(drifting));
    warmup->growing = g_strdup(json_string_value(growing));
    for (size_t i = 0; i < json_array_size(curve); i++) {
        double mean = figure_of(json_array_get(curve, i));
        g_array_append_val(warmup->curve, mean);
    }
    return true;
}

Result *result_from_description(json_t *description, uint64_t *last) {
    json_t *option_list, *model, *inputs, *columns, *failures, *warmup, *dropped, *digest;
    json_int_t end;
    int numerics, complete;
    Outline outline = {0};
    g_autoptr(Options) options = options_new();
    g_autoptr(GPtrArray) memory = g_ptr_array_new_with_free_func(g_free);
    if (json_unpack(description, "{si sb sI so so so so so so so}", "numerics", &numerics, "complete",
                    &complete, "last", &end, "options", &option_list, "model", &model, "inputs", &inputs,
                    "columns", &columns, "failures", &failures, "warmup", &warmup, "dropped", &dropped) ||
        !is_within(end, 1, MOST_REPLICATIONS) || !read_options(option_list, options) ||
        !read_outline(model, &outline, memory))
        return NULL;
    g_autoptr(Result) result = result_new(options, &outline, NULL);
    if (!result || !read_columns(columns, result) || !read_failures(failures, result, result->failures) ||
        !read_failures(json_object_get(description, "stop"), result, result->stop) ||
        !read_found_warmup(warmup, &result->warmup))
        return NULL;
    for (int point = 0; point < result->ledger->points; point++)
        result->dropped[point] = (uint64_t)json_integer_value(json_array_get(dropped, (size_t)point));
    const char *path;
    json_object_foreach(inputs, path, digest) {
        if (!json_is_string(digest)) return NULL;
        g_hash_table_insert(result->inputs, g_strdup(path), g_strdup(json_string_value(digest)));
    }
    result->numerics = numerics;
    result->is_complete = complete;
    *last = (uint64_t)end;
    return g_steal_pointer(&result);
}

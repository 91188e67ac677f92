#include "kernel/blocks/data_streams.h"

#include <string.h>

#include "kernel/blocks/routing.h"
#include "kernel/expressions/operations.h"
#include "lang/data_files.h"

/* GPSS World's codes. */
enum {
    NAME_TOO_LONG = 10,
    READ_FAILED = 11,
    READ_UNOPENED = 22,
    WRITE_UNOPENED = 32,
    CLOSE_UNOPENED = 43,
    SEEK_UNOPENED = 51,
    LONGEST_NAME = 200,
};

/* Shared by a file and the streams open on it until one of them writes. */
typedef struct Lines {
    const char *const *items;
    const char **own; /* the same, unless they are the FileService's */
    size_t count;
    int holders;
} Lines;

typedef struct DataFile {
    struct DataFile *next;
    const DataText *loaded;
    Lines *lines;
    bool was_found_empty;
} DataFile;

static Lines *lines_new(Simulation *sim, const char *const *items, size_t count) {
    Lines *lines = heap_resize(sim, &sim->replication.heap, NULL, sizeof *lines);
    *lines = (Lines){.items = items, .count = count, .holders = 1};
    return lines;
}

static void lines_drop(Simulation *sim, Lines *lines) {
    if (--lines->holders) return;
    heap_free(sim, &sim->replication.heap, (void *)lines->own);
    heap_free(sim, &sim->replication.heap, lines);
}

/* Makes the stream the only holder of its lines, with room for `room` of them. */
static Lines *writable_lines(Simulation *sim, DataStream *stream, size_t room) {
    Lines *lines = stream->lines;
    if (lines->holders > 1) {
        stream->lines = lines_new(sim, lines->items, lines->count);
        lines->holders--;
        lines = stream->lines;
    }
    bool borrowed = !lines->own;
    lines->own = heap_reserve(sim, &sim->replication.heap, (void *)lines->own, room, sizeof(char *));
    if (borrowed && lines->count)
        memcpy((void *)lines->own, (const void *)lines->items, lines->count * sizeof(char *));
    lines->items = lines->own;
    return lines;
}

static int fail(DataStream *stream, int code) {
    if (!stream->error) stream->error = code;
    return code;
}

static DataFile *file_for(Simulation *sim, const DataText *loaded) {
    Replication *replication = &sim->replication;
    DataFile *file = replication->files;
    while (file && file->loaded != loaded) file = file->next;
    if (file) return file;
    file = arena_take(sim, &replication->arena, sizeof *file);
    *file = (DataFile){replication->files, loaded, lines_new(sim, loaded->lines, loaded->count), false};
    return replication->files = file;
}

static int open_stream(Simulation *sim, DataStream *stream, Value path) {
    NumberText room;
    const char *name = text_of(sim, path, &room);
    if (stream->lines) return 0;
    if (strlen(name) > LONGEST_NAME) return fail(stream, NAME_TOO_LONG);
    *stream = (DataStream){.entity = stream->entity, .position = 1};
    if (!*name) {
        stream->lines = lines_new(sim, NULL, 0);
        return 0;
    }
    if (!sim->settings.files)
        stop(sim, "file \"%.100s\" cannot be opened, as this run has no access to files", name);
    const DataText *loaded = data_files_load(sim->settings.files, name);
    if (loaded->refusal) stop(sim, "file \"%.100s\" cannot be opened: %s", name, loaded->refusal);
    if (loaded->unreadable) return fail(stream, READ_FAILED);
    stream->file = file_for(sim, loaded);
    stream->lines = stream->file->lines;
    stream->lines->holders++;
    return 0;
}

/* A failed write is a stop rather than GPSS World's code 41, which most models would not look at. */
static int close_stream(Simulation *sim, DataStream *stream) {
    Lines *lines = stream->lines;
    DataFile *file = stream->file;
    int code = stream->error;
    stream->error = 0;
    if (!lines) return code ? code : CLOSE_UNOPENED;
    stream->lines = NULL;
    if (!file || !stream->changed) {
        lines_drop(sim, lines);
        return code;
    }
    lines_drop(sim, file->lines);
    file->lines = lines;
    const char *fault = data_files_save(sim->settings.files, file->loaded, lines->items, lines->count);
    if (fault) stop(sim, "data stream %s cannot be written: %s", label_of(sim, &stream->entity).text, fault);
    return code;
}

/* False, leaving `line` alone, if there is none. */
static bool read_line(Simulation *sim, DataStream *stream, Value *line) {
    if (!stream->lines) fail(stream, READ_UNOPENED);
    if (stream->lines && stream->file && !stream->lines->count && !stream->file->was_found_empty) {
        stream->file->was_found_empty = true;
        journal(sim, "warning: data stream %s is read, but its file is missing or empty",
                label_of(sim, &stream->entity).text);
    }
    if (!stream->lines || stream->position > (int64_t)stream->lines->count) return false;
    const char *text = stream->lines->items[stream->position++ - 1];
    *line = string_value(sim, text, strlen(text));
    return true;
}

static int write_line(Simulation *sim, DataStream *stream, Value value, bool inserts) {
    if (!stream->lines) return fail(stream, WRITE_UNOPENED);
    NumberText room;
    const char *text = text_of(sim, value, &room);
    size_t size = strlen(text) + 1, count = stream->lines->count, index = (size_t)stream->position - 1;
    if (inserts && index > count) index = count;
    Lines *lines = writable_lines(sim, stream, (index > count ? index : count) + 1);
    if (inserts)
        memmove((void *)(lines->own + index + 1), (void *)(lines->own + index),
                (lines->count++ - index) * sizeof(char *));
    while (lines->count <= index) lines->own[lines->count++] = "";
    lines->own[index] = memcpy(arena_take(sim, &sim->replication.arena, size), text, size);
    stream->position = (int64_t)index + 2;
    stream->changed = true;
    return 0;
}

static int64_t seek_line(DataStream *stream, int64_t position) {
    if (!stream->lines) return fail(stream, SEEK_UNOPENED), 0;
    int64_t old = stream->position;
    stream->position = position < 1 ? 1 : position;
    return old;
}

static DataStream *stream_of(Simulation *sim, const Expr *operand) {
    note_personal(sim);
    return operand ? entity_of(sim, KIND_DATASTREAM, operand) : entity_at(sim, KIND_DATASTREAM, 1);
}

int run_open(Simulation *sim, Transaction *x, const Block *block) {
    admit(sim, x, block);
    Value path = evaluate(sim, block->operands[A]);
    return leave_unless(sim, block, C, open_stream(sim, stream_of(sim, block->operands[B]), path) != 0);
}

int run_close(Simulation *sim, Transaction *x, const Block *block) {
    admit(sim, x, block);
    int code = close_stream(sim, stream_of(sim, block->operands[B]));
    if (block->operands[A]) set_parameter(sim, x, block->operands[A], integer_value(code));
    return leave_unless(sim, block, C, code != 0);
}

int run_read(Simulation *sim, Transaction *x, const Block *block) {
    admit(sim, x, block);
    const Parameter *parameter = entity_of(sim, KIND_PARAMETER, block->operands[A]);
    Value line;
    bool found = read_line(sim, stream_of(sim, block->operands[B]), &line);
    if (found) write_cell(sim, x, parameter->cell, line);
    return leave_unless(sim, block, C, !found);
}

int run_write(Simulation *sim, Transaction *x, const Block *block) {
    admit(sim, x, block);
    Value value = evaluate(sim, block->operands[A]);
    bool inserts = !is_keyword(block->operands[D], KEYWORD_OFF);
    return leave_unless(sim, block, C,
                        write_line(sim, stream_of(sim, block->operands[B]), value, inserts) != 0);
}

int run_seek(Simulation *sim, Transaction *x, const Block *block) {
    admit(sim, x, block);
    int64_t position = whole_or(sim, block->operands[A], 0);
    seek_line(stream_of(sim, block->operands[B]), position);
    return block->next;
}

Value op_open(Simulation *sim, const Expr *expr) {
    DataStream *stream = stream_of(sim, expr->arguments[0]);
    return integer_value(open_stream(sim, stream, evaluate(sim, expr->arguments[1])));
}

Value op_close(Simulation *sim, const Expr *expr) {
    return integer_value(close_stream(sim, stream_of(sim, expr->arguments[0])));
}

Value op_read(Simulation *sim, const Expr *expr) {
    Value line;
    return read_line(sim, stream_of(sim, expr->arguments[0]), &line) ? line : string_value(sim, "", 0);
}

Value op_write(Simulation *sim, const Expr *expr) {
    DataStream *stream = stream_of(sim, expr->arguments[0]);
    return integer_value(write_line(sim, stream, evaluate(sim, expr->arguments[1]), true));
}

Value op_seek(Simulation *sim, const Expr *expr) {
    DataStream *stream = stream_of(sim, expr->arguments[0]);
    return count_value(seek_line(stream, whole_or(sim, expr->arguments[1], 0)));
}

void data_streams_finish(Simulation *sim) {
    for (const Entity *entity = sim->replication.first_entity; entity; entity = entity->next_created) {
        const DataStream *stream = (const DataStream *)entity;
        if (entity->kind == KIND_DATASTREAM && stream->lines && stream->file && stream->changed)
            journal(sim, "warning: data stream %s was never closed, so its file is not written",
                    label_of(sim, entity).text);
    }
}

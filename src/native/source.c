#include "native/source.h"

/* The compiler's time grows faster than a function's size. */
enum { BLOCKS_IN_PART = 96 };

static const char *const operation_functions[OP_COUNT] = {
#define X(op, function, name, least, most) #function,
    OPERATIONS(X)
#undef X
};

typedef struct {
    const Model *model;
    GString *text;
    GString *table; /* the initialiser of `compiled` */
    int expr_count, record_count;
} Printer;

#define PRINT(printer, ...) g_string_append_printf((printer)->text, __VA_ARGS__)

/* Prints the records and functions of a tree, and returns the serial number of its root; 0 for NULL. */
static int print_expr(Printer *printer, const Expr *expr) {
    if (!expr) return 0;
    g_autofree int *arguments = g_new(int, expr->count);
    for (int i = 0; i < expr->count; i++) arguments[i] = print_expr(printer, expr->arguments[i]);
    int serial = ++printer->expr_count;
    char number[G_ASCII_DTOSTR_BUF_SIZE];
    PRINT(printer, "static const Expr e%d = {%d, %d, (const Expr *const[]){", serial, expr->op, expr->count);
    for (int i = 0; i < expr->count; i++) PRINT(printer, "&e%d, ", arguments[i]);
    PRINT(printer, "0}, {%s, %u}, .binding = %d, .index = %d, .site = %d, .name = %d, .serial = %d};\n",
          g_ascii_formatd(number, sizeof number, "%.17e", expr->value.number), expr->value.type,
          expr->binding, expr->index, expr->site, expr->name, serial);
    if (expr->op <= OP_KEYWORD) return serial;
    PRINT(printer, "INLINE Value f%d(Simulation *sim) { return %s(sim, &e%d); }\n", serial,
          operation_functions[expr->op], serial);
    g_string_append_printf(printer->table, "[%d] = f%d, ", serial, serial);
    printer->record_count++;
    return serial;
}

static void print_reference(Printer *printer, int serial) {
    if (serial)
        PRINT(printer, "&e%d", serial);
    else
        PRINT(printer, "0");
}

static void print_roots(Printer *printer) {
    const Model *model = printer->model;
    for (int root = 1; root < model->root_count; root++) {
        int serial = print_expr(printer, model->roots[root].expr);
        if (serial)
            PRINT(printer, "static Value root%d(Simulation *sim) { return evaluate(sim, &e%d); }\n", root,
                  serial);
    }
    PRINT(printer, "static Value (*const roots[])(Simulation *) = {0");
    for (int root = 1; root < model->root_count; root++)
        if (model->roots[root].expr) PRINT(printer, ", [%d] = root%d", root, root);
    PRINT(printer, "};\n");
}

static void print_procedure(Printer *printer, int index) {
    const Procedure *procedure = &printer->model->procedures[index];
    for (int i = 0; i < procedure->step_count; i++) {
        const Step *step = &procedure->steps[i];
        int serial = print_expr(printer, step->expr);
        PRINT(printer, "static const Step s%d_%d = {%d, ", index, i, step->type);
        print_reference(printer, serial);
        PRINT(printer, ", %d, %d, {%d, %d, %d}};\n", step->number, step->target, step->place.file,
              step->place.line, step->place.column);
    }
    PRINT(printer, "static Value procedure%d(Simulation *sim) {\n    Value result = {0};\n    int next;\n",
          index);
    for (int i = 0; i < procedure->step_count; i++) {
        const Step *step = &procedure->steps[i];
        PRINT(printer, "s%d: next = run_step(sim, &s%d_%d, &result);", i, index, i);
        if (step->type == STEP_JUMP || step->type == STEP_JUMP_UNLESS)
            PRINT(printer, " if (next == %d) goto s%d;", step->target, step->target);
        PRINT(printer, step->type == STEP_RETURN ? " return result;\n" : "\n");
    }
    PRINT(printer, "}\n");
    printer->record_count += procedure->step_count;
}

static void print_procedures(Printer *printer) {
    for (int i = 0; i < printer->model->procedure_count; i++) print_procedure(printer, i);
    PRINT(printer, "static Value (*const procedures[])(Simulation *) = {");
    for (int i = 0; i < printer->model->procedure_count; i++) PRINT(printer, "procedure%d, ", i);
    PRINT(printer, "0};\n");
}

static void print_block_record(Printer *printer, const Block *block) {
    int operands[MOST_OPERANDS];
    for (int i = 0; i < MOST_OPERANDS; i++) operands[i] = print_expr(printer, block->operands[i]);
    PRINT(printer,
          "static const Block b%d = {.type = %d, .number = %d, .self = %d, .next = %d, .mode = %d, "
          ".attribute = %d, "
          ".site = %d, .is_routing_site = %d, .exits = {%d, %d}, .operands = {",
          block->number, block->type, block->number, block->self, block->next, block->mode, block->attribute,
          block->site, block->is_routing_site, block->exits[0], block->exits[1]);
    for (int i = 0; i < MOST_OPERANDS; i++) {
        print_reference(printer, operands[i]);
        PRINT(printer, ", ");
    }
    PRINT(printer, "}};\n");
    printer->record_count++;
}

/* Runs blocks `first` to `last` for as long as the transaction stays among them. Known successors get a
 * jump of their own, which the compiler folds into the block's decision. */
static void print_part(Printer *printer, int first, int last) {
    const Model *model = printer->model;
    for (int number = first; number <= last; number++) print_block_record(printer, &model->blocks[number]);
    PRINT(printer,
          "%s int part%d(Simulation *sim, Transaction *x, int next) {\ndispatch:\n    switch (next) {\n",
          model->block_count <= BLOCKS_IN_PART ? "INLINE" : "static __attribute__((noinline))", first);
    for (int number = first; number <= last; number++) {
        const BlockOutline *outline = &model->outline.blocks[number - 1];
        PRINT(
            printer,
            "    case %d: b%d: next = RUN_BLOCK(%s, sim, x, &b%d);\n        if (next == REST) return REST;\n",
            number, number, block_info[model->blocks[number].type].function, number);
        if (number < last) PRINT(printer, "        if (next == %d) goto b%d;\n", number + 1, number + 1);
        for (int i = 0; i < outline->successor_count && i < 2; i++) {
            int successor = outline->successors[i];
            if (successor >= first && successor <= last && successor != number + 1)
                PRINT(printer, "        if (next == %d) goto b%d;\n", successor, successor);
        }
        PRINT(printer, "        goto dispatch;\n");
    }
    PRINT(printer, "    }\n    return next;\n}\n");
}

static void print_blocks(Printer *printer) {
    int count = printer->model->block_count;
    for (int first = 1; first <= count; first += BLOCKS_IN_PART)
        print_part(printer, first, MIN(first + BLOCKS_IN_PART - 1, count));
    PRINT(printer, "static void run(Simulation *sim) {\n"
                   "    for (Transaction *x; (x = next_to_move(sim));) {\n"
                   "        int next = x->destination;\n"
                   "        do {\n");
    if (count > BLOCKS_IN_PART) PRINT(printer, "            switch ((next - 1) / %d) {\n", BLOCKS_IN_PART);
    for (int first = 1; first <= count; first += BLOCKS_IN_PART) {
        if (count > BLOCKS_IN_PART) PRINT(printer, "            break; case %d:", first / BLOCKS_IN_PART);
        PRINT(printer, "            next = part%d(sim, x, next);\n", first);
    }
    if (count > BLOCKS_IN_PART) PRINT(printer, "            }\n");
    PRINT(printer,
          "            if (unlikely(next > %d)) next = run_unlisted_block(sim, x, next);\n"
          "        } while (next > REST);\n"
          "        if (unlikely(next == HALT)) return;\n"
          "    }\n"
          "}\n",
          count);
}

NativeSource native_source(const Model *model) {
    Printer printer = {model, g_string_new(NULL), g_string_new("0, "), 0, 0};
    print_roots(&printer);
    print_procedures(&printer);
    print_blocks(&printer);
    PRINT(&printer,
          "static Value (*const compiled[NATIVE_MODEL_EXPRESSIONS])(Simulation *) = {%s};\n"
          "__attribute__((visibility(\"default\"))) const Engine *" NATIVE_ENTRY
          "(void (*const *imports)(void)) {\n"
          "    static const Engine engine = {run, roots, procedures};\n"
          "#define IMPORT(name) if (!name) name = (__typeof__(name))*imports; imports++;\n"
          "    IMPORTS(IMPORT)\n"
          "    return &engine;\n"
          "}\n",
          printer.table->str);
    g_string_free(printer.table, TRUE);
    GString *head = g_string_new(NULL);
    g_string_printf(head, "#define MODEL_USES %u\n#define NATIVE_MODEL_EXPRESSIONS %d\n", model->uses,
                    printer.expr_count + 1);
    return (NativeSource){head, printer.text, printer.record_count};
}

void native_source_free(NativeSource *source) {
    if (source->head) g_string_free(source->head, TRUE);
    if (source->body) g_string_free(source->body, TRUE);
    *source = (NativeSource){0};
}

/* Lines: blocks, commands and INCLUDE. */
#include "lang/syntax/parser.h"
#include "lang/text.h"

static void parse_text(Translation *t, const char *path, const char *text, const Parser *includer,
                       const char *real_path);

static bool starts_procedure(const Token *token) {
    PlusWord word = meaning_of(token)->plus;
    return word == PLUS_PROCEDURE || word == PLUS_EXPERIMENT;
}

static const char *why_not_included(const Parser *p, const char *real_path) {
    Translation *t = p->t;
    int depth = 0;
    for (const Parser *open = p; open; open = open->includer, depth++)
        if (!g_strcmp0(open->real_path, real_path)) return "it would include itself";
    if (depth > MOST_INCLUDE_DEPTH) return phrase(t, "files may be nested only %d deep", MOST_INCLUDE_DEPTH);
    if (++t->include_count > MOST_INCLUDES || t->text_size > MOST_FILE_MIB << 20)
        return phrase(t, "a model may include at most %d files and %d MiB", MOST_INCLUDES, MOST_FILE_MIB);
    return sandbox_refuses_reading(t->sandbox, real_path);
}

/* The path as the user would give it, for messages. */
static const char *shown_path(const Translation *t, const char *real_path) {
    const char *folder = t->sandbox->current_folder;
    return g_str_has_prefix(real_path, folder) && real_path[strlen(folder)] == '/'
               ? real_path + strlen(folder) + 1
               : real_path;
}

static void include(Parser *p, const Expr *operand) {
    Translation *t = p->t;
    Place place = node_of(operand)->place;
    bool was_partial = t->is_partial;
    t->is_partial = true;
    if (operand->op != OP_TYPED_STRING && !is_string(operand)) {
        fail(p, place, NULL, "INCLUDE needs a file's name in double quotes");
        return;
    }
    const char *name = g_array_index(t->strings, const char *, t->strings->len - 1);
    g_autofree char *folder =
        p->includer ? g_path_get_dirname(p->real_path) : g_strdup(t->sandbox->model_folder);
    g_autofree char *real_path = sandbox_locate(folder, name);
    const char *refusal = why_not_included(p, real_path);
    g_autoptr(GError) error = NULL;
    g_autofree char *text = refusal ? NULL : text_read(real_path, &error);
    if (!text) {
        fail(p, place, NULL, "cannot include %s: %s", name, refusal ? refusal : error->message);
        return;
    }
    t->is_partial = was_partial;
    parse_text(t, shown_path(t, real_path), text, p, real_path);
}

/* The kernel tells a bare SNA from an expression by its operation. */
static void hide_parenthesised(Translation *t, Block *block, int position, Attribute class) {
    const Expr *expr = block->operands[position];
    bool is_attribute =
        expr && (expr->op == OP_FUNCTION || expr->op == OP_PARAMETER || expr->op == OP_ATTRIBUTE);
    if (is_attribute && expr->index == (int)class && node_of(expr)->is_parenthesised)
        block->operands[position] = &node_new(t, OP_VALUE, node_of(expr)->place, &expr, 1)->expr;
}

static void label_block(Parser *p, const Token *label, int number) {
    Symbol *symbol = label->symbol;
    if (symbol->label) {
        error_at(p->t, label->place, "rename one of them", "%s already labels the block on line %d",
                 symbol->text, outline_of(p->t, symbol->label)->place.line);
        return;
    }
    symbol->label = number;
    int name = name_of(p->t, symbol);
    g_array_index(p->t->names, Name, name).label = number;
    outline_of(p->t, number)->name = symbol->text;
}

static void check_class(Parser *p, const Operands *read, Place place) {
    const char *verb = read->signature->info->verb;
    if (read->mode != KEYWORD_NONZERO && read->mode != KEYWORD_ZERO && !read->has_class)
        fail(p, place, NULL, "%s %s needs operand E, an SNA class such as Q", verb,
             keyword_names[read->mode]);
}

/* A faulty line still takes its place, as a block that does nothing, so that its label is known. */
static void add_block(Parser *p, const Token *label, const Operands *read, Place place) {
    Translation *t = p->t;
    int number = block_count(t) + 1;
    if (t->parent) {
        error_at(t, place, NULL, "blocks cannot be added by DoCommand; put the block in the model");
        return;
    }
    if (number > MOST_BLOCKS) {
        error_at(t, place, NULL, "a model has at most %d blocks", MOST_BLOCKS);
        t->is_abandoned = true;
        return;
    }
    if (read->signature->roles[E].type == ROLE_CLASS) check_class(p, read, place);
    Block block = {.type = BLOCK_BUFFER, .number = number, .self = number, .next = number + 1};
    if (!has_failed(p)) {
        block.type = (BlockType)read->signature->type;
        block.mode = read->mode;
        block.attribute = read->attribute;
        memcpy(block.operands, read->operands, sizeof block.operands);
    }
    if (block.type == BLOCK_GENERATE || block.type == BLOCK_ADVANCE) hide_parenthesised(t, &block, B, SNA_FN);
    if (block.type == BLOCK_LINK) hide_parenthesised(t, &block, B, SNA_P);
    if (block.type == BLOCK_UNLINK) hide_parenthesised(t, &block, D, SNA_BV);
    BlockOutline outline = {
        .name = phrase(t, "%d", number), .verb = read->signature->info->verb, .place = place};
    g_array_append_val(t->blocks, block);
    g_array_append_val(t->block_outlines, outline);
    if (label) label_block(p, label, number);
}

static EntityKind declared_kind(CommandType type) {
    if (type == COMMAND_QTABLE) return KIND_TABLE;
    if (type == COMMAND_BVARIABLE || type == COMMAND_FVARIABLE) return KIND_VARIABLE;
    for (EntityKind kind = 0; kind < KIND_COUNT; kind++)
        if (!g_strcmp0(kind_info[kind].declaration, command_info[type].verb)) return kind;
    return KIND_NONE;
}

static void define(Translation *t, Command *command, const Token *label) {
    Symbol *symbol = label->symbol;
    Node *node = name_new(t, symbol, label->place);
    command->label = &node->expr;
    node->selects = declared_kind(command->type);
    symbol->declared |= 1U << node->selects;
    t->declared |= 1U << node->selects;
    symbol->is_assigned |= command->type == COMMAND_INTEGRATE;
    if (node->selects == KIND_VARIABLE) symbol->variable = command->operands[A];
    if (command->type != COMMAND_EQU) return;
    symbol->equ_count++;
    symbol->equ = command->operands[A];
}

/* A bare name stands for a whole matrix. */
static const Expr *initial_target(Parser *p, const Expr *target) {
    if (target->op == OP_NAME) {
        selecting(target, KIND_MATRIX);
        return &node_new(p->t, OP_CELL, node_of(target)->place, &target, 1)->expr;
    }
    if (target->op != OP_SAVEVALUE && target->op != OP_CELL &&
        (target->op != OP_ATTRIBUTE || target->index != SNA_LS))
        fail(p, node_of(target)->place, "write X$Name, LS$Name, MX$Name(row,column) or a matrix's name",
             "INITIAL sets only a savevalue, a logic switch or a matrix");
    return target;
}

/* Leaves the parser on the first token of the next statement. */
static void add_command(Parser *p, const Token *label, const Operands *read, Place place) {
    Command command = {.type = (CommandType)read->signature->type, .place = place};
    memcpy(command.operands, read->operands, sizeof command.operands);
    if (label && read->signature->info->flags & VERB_LABELLED)
        define(p->t, &command, label);
    else if (label && !has_failed(p))
        warn_at(p->t, label->place, "only blocks and definitions take one", "the label of %s is ignored",
                read->signature->info->verb);
    if (command.type == COMMAND_CONDUCT && p->t->parent)
        fail(p, place, NULL, "DoCommand cannot give a CONDUCT");
    if (command.type == COMMAND_INCLUDE) p->t->is_partial |= has_failed(p);
    if (command.type == COMMAND_INCLUDE && !has_failed(p)) include(p, command.operands[A]);
    if (command.type == COMMAND_INITIAL && !has_failed(p))
        command.operands[A] = initial_target(p, command.operands[A]);

    bool is_kept = !has_failed(p) && command.type != COMMAND_INCLUDE && command.type != COMMAND_SIMULATE;
    if (command.type == COMMAND_FUNCTION) {
        command.points = parse_function_data(p, command.operands[B]);
        command.operands[B] = NULL;
        is_kept &= command.points != NULL;
    } else {
        next_line(p);
    }
    if (is_kept) g_array_append_val(p->t->commands, command);
    p->t->size += sizeof command;
}

static bool starts_report(const Token *first) {
    return g_str_has_prefix(first->start, "GPSS World Simulation Report") ||
           g_str_has_prefix(first->start, "START TIME  ");
}

/* The line's first word is no verb, and neither is the parser's token. */
static void fail_for_verb(Parser *p, const Token *first) {
    const Token *second = &p->token;
    Guess guesses[] = {{.written = first->symbol->text},
                       {.written = second->kind == TOKEN_WORD ? second->symbol->text : ""}};
    offer_verbs(&guesses[0]);
    offer_verbs(&guesses[1]);
    Token third = following(p);
    bool has_three_fields = second->kind == TOKEN_WORD && third.is_spaced && !ends_line(&third);
    bool has_label = guesses[1].best
                         ? has_three_fields || !guesses[0].best || guesses[1].distance < guesses[0].distance
                         : has_three_fields && !guesses[0].best;
    if (first->symbol->word->plus == PLUS_END && *first->end == ';')
        fail(p, first->place, "check that each END has its BEGIN", "%s stands outside any procedure",
             first->symbol->text);
    else if (first->symbol->word->is_gpss_h)
        fail_as_gpss_h(p, first->place, phrase(p->t, "the statement %s", first->symbol->text));
    else if (meaning_of(second)->is_gpss_h)
        fail_as_gpss_h(p, second->place, phrase(p->t, "the statement %s", second->symbol->text));
    else if (second->kind == TOKEN_BAD)
        fail_unexpected(p, "a verb");
    else if (second->kind == ':')
        fail(p, second->place, "remove it", "a block's label takes no colon");
    else if (second->kind == TOKEN_RELATION)
        fail(p, second->place, phrase(p->t, "write %s EQU value", first->symbol->text),
             "= assigns only inside a procedure");
    else
        fail(p, has_label ? second->place : first->place,
             guesses[has_label].best ? did_you_mean(p->t, &guesses[has_label])
             : ends_line(second)     ? "a label shares its line with a verb; a comment starts with ; or *"
                                     : "a comment starts with ; or *",
             "%s is not a block or a command", guesses[has_label].written);
}

/* What stands where a label or a verb should. */
static void fail_for_start(Parser *p, bool has_line_number) {
    if (has_line_number && touches(&p->token, ','))
        fail(p, p->token.place, "check the FUNCTION line above",
             "these look like a function's points, but no FUNCTION takes them");
    else if (p->token.kind == TOKEN_BAD)
        fail_unexpected(p, "a statement");
    else
        fail(p, p->token.place, "a comment starts with ; or *",
             "a statement must start with a label or a verb");
}

static void check_label(Parser *p, const Token *verb, bool has_label, bool has_line_number) {
    const VerbInfo *info = verb->symbol->word->verb->info;
    if (has_label) return;
    Token after = following(p);
    if (meaning_of(&p->token)->verb && (after.is_spaced || ends_line(&after)))
        fail(p, verb->place, "rename it", "%s and %s are both verbs, and a verb cannot be a label or a name",
             info->verb, p->token.symbol->text);
    if (!(info->flags & VERB_LABELLED)) return;
    if (info == &command_info[COMMAND_STORAGE] && p->token.kind == TOKEN_WORD &&
        p->token.symbol->attribute == SNA_S) {
        p->t->is_partial = true;
        fail_as_gpss_h(p, verb->place, "a STORAGE that names its storages in the operands");
    }
    p->t->declared |= 1U << declared_kind((CommandType)verb->symbol->word->verb->type);
    fail(p, verb->place,
         has_line_number ? "a number before it is a line number; write Name EQU 1, then use the name" : NULL,
         "%s needs a name before it", info->verb);
}

/* statement := [line number] ([label] verb operands | "*" comment) */
static void parse_statement(Parser *p) {
    bool has_line_number = accept_token(p, TOKEN_NUMBER);
    Token first = p->token;
    if (starts_report(&first)) {
        fail(p, first.place, "give the model that produced it, or remove the report",
             "this is a GPSS World report, not a model");
        p->t->is_abandoned = true;
    }
    bool has_label = first.kind == TOKEN_WORD && !first.symbol->word->verb;
    Token verb = has_label ? following(p) : first;
    const Signature *signature = meaning_of(&verb)->verb;
    if (has_label && signature) parse_name(p, "a label");
    if (!signature) {
        if (has_label) next(p);
        if (first.symbol) first.symbol->is_excused = true;
        if (has_label)
            fail_for_verb(p, &first);
        else if (!ends_line(&first) && first.kind != '*')
            fail_for_start(p, has_line_number);
        next_line(p);
        return;
    }
    next(p);
    check_label(p, &verb, has_label, has_line_number);
    Operands read = parse_operands(p, signature, verb.place);
    if (!signature->is_block) {
        add_command(p, has_label ? &first : NULL, &read, verb.place);
        return;
    }
    add_block(p, has_label ? &first : NULL, &read, verb.place);
    next_line(p);
}

static void parse_text(Translation *t, const char *path, const char *text, const Parser *includer,
                       const char *real_path) {
    size_t size = strlen(text) + 1;
    Source source = {phrase(t, "%s", path), keep_copy(t, text, size)};
    t->text_size += size;
    g_array_append_val(t->sources, source);
    Parser p = parser_new(t, source.text, (int)t->sources->len - 1);
    p.includer = includer;
    p.real_path = real_path;
    while (p.token.kind != TOKEN_END) {
        if (!starts_procedure(&p.token)) {
            parse_statement(&p);
            continue;
        }
        if (t->parent) error_at(t, p.token.place, NULL, "procedures cannot be added by DoCommand");
        t->is_abandoned |= t->parent != NULL;
        parse_procedure(&p);
        /* The closing ; also starts a comment. */
        if (!p.token.opens_line && !starts_procedure(&p.token)) next_line(&p);
    }
}

void parse_source(Translation *t, const char *path, const char *text) {
    g_autofree char *name = g_path_get_basename(path);
    g_autofree char *real_path = t->parent ? NULL : sandbox_locate(t->sandbox->model_folder, name);
    parse_text(t, path, text, NULL, real_path);
}

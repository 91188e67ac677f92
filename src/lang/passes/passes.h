/* The passes over a parsed model, in the order in which they run. */
#pragma once

#include "lang/translation.h"

/* settings.c: puts OP_SETTING in place of what --set names, and parses each --ratio. */
void apply_settings(Translation *t);
void add_ratios(Translation *t);

/* resolve.c: folds labels and constants, links calls, and hands out bindings, draw sites and roots. */
void resolve_model(Translation *t);
void resolve_command(Translation *t, Command *command);
void resolve_ratio(Translation *t, const Ratio *ratio);

/* rules.c: what one statement may not do. A function's points also get their fixed values. */
void check_block(Translation *t, const Block *block);
void check_command(Translation *t, Command *command);
/* The first part of an expression that reads the active transaction, or NULL. */
const Expr *find_transaction_attribute(const Expr *expr);

/* flow.c: routing sites, exits, successors, and which blocks can be reached. */
void trace_flow(Translation *t);
bool is_transfer(const Block *block);
/* Whether a transaction may go on from the block to the next without being sent there by an operand. */
bool falls_through(const Block *block);

/* features.c: Model.uses. note_features is for each part of an expression. */
void note_features(Translation *t, const Expr *expr);
void gather_features(Translation *t);

/* mentions.c: names that are used but never defined or given a value. */
void check_mentions(Translation *t);
/* Offers the names that select or declare entities of the kind, or for KIND_NONE those with a value. */
void offer_names(const Translation *t, Guess *guess, EntityKind kind);

/* warnings.c and delays.c: what is legal but seldom meant. */
void warn_of_mistakes(Translation *t);
void warn_of_delays(Translation *t);
/* Whether the block lowers the termination count, or may. */
bool counts_down(const Block *block);

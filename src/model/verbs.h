/* Blocks and commands: one row each feeds the parser, the checks, the interpreter and the native engine.
 *
 * Operands are listed by role, in order, and a capital marks one that is required. A role is a kind of
 * entity or one of:
 *
 *     block   a destination           number  a quantity          value  anything, strings included
 *     place   a block, not entered    class   a bare SNA class    field  PR or a parameter
 *     name    a user variable         none    must be empty       word   only one of the keywords
 *
 * Keywords that may stand in the operand's place follow after |. A role ending in + takes a + or - suffix.
 * Of several rows with one verb, the first whose operands fit is taken. */
#pragma once

/* Features that cost time wherever they might apply. The native engine leaves out those a model lacks. */
enum {
    USES_ORDER = 1 << 0,       /* priorities, or user chains in order of a value */
    USES_RETRY = 1 << 1,       /* transactions that wait for a condition */
    USES_BLOCK_STATE = 1 << 2, /* something reads W, or waits on a block */
    USES_PREEMPTION = 1 << 3,
    USES_GROUPS = 1 << 4,
    USES_LOOKUP = 1 << 5, /* transactions are found by number */
    USES_TRACE = 1 << 6,
    USES_OUTAGES = 1 << 7,
    USES_QTABLES = 1 << 8,
    USES_DELAY_INDICATOR = 1 << 9,
    USES_ALL = (1 << 10) - 1,

    VERB_CHOOSES = 1 << 16,  /* a routing site, given a destination or two */
    VERB_NO_NEXT = 1 << 17,  /* never falls through to the next block */
    VERB_LABELLED = 1 << 18, /* a command that defines its label */
};

#define RELATIONS "E|NE|G|GE|L|LE"

/* X(TYPE, verb, function, operators, operands, flags). Operators that start with | are optional, and
 * `condition` stands for those of GATE. */
#define BLOCKS(X) \
    X(ADOPT, "ADOPT", run_adopt, "", "Number", 0) \
    X(ADVANCE, "ADVANCE", run_advance, "", "number number", 0) \
    X(ALTER, "ALTER", run_alter, "|" RELATIONS "|MIN|MAX", "Group number|ALL Field Value field value block", \
      VERB_CHOOSES | USES_GROUPS) \
    X(ASSEMBLE, "ASSEMBLE", run_assemble, "", "Number", 0) \
    X(ASSIGN, "ASSIGN", run_assign, "", "Parameter+ Value function", 0) \
    X(BUFFER, "BUFFER", run_buffer, "", "", 0) \
    X(CLOSE, "CLOSE", run_close, "", "parameter datastream block", VERB_CHOOSES) \
    X(COUNT, "COUNT", run_count, RELATIONS "|condition", "Parameter Value Value value class", 0) \
    X(DEPART, "DEPART", run_depart, "", "Queue number", 0) \
    X(DISPLACE, "DISPLACE", run_displace, "", "Number Block parameter block", VERB_CHOOSES | USES_LOOKUP) \
    X(ENTER, "ENTER", run_enter, "", "Storage number", 0) \
    X(EXAMINE, "EXAMINE", run_examine, "", "Group none Block", VERB_CHOOSES | USES_GROUPS) \
    X(EXAMINE_NUMBER, "EXAMINE", run_examine_number, "", "Numbergroup Value Block", VERB_CHOOSES) \
    X(EXECUTE, "EXECUTE", run_execute, "", "Place", 0) \
    X(FAVAIL, "FAVAIL", run_favail, "", "Facility", 0) \
    X(FUNAVAIL, "FUNAVAIL", run_funavail, "", \
      "Facility word|RE|CO block parameter word|RE|CO block word|RE|CO block", \
      USES_PREEMPTION | USES_OUTAGES) \
    X(GATE, "GATE", run_gate, "condition", "Value block", VERB_CHOOSES) \
    X(GATHER, "GATHER", run_gather, "", "Number", 0) \
    X(GENERATE, "GENERATE", run_generate, "", "number number number number number", 0) \
    X(INDEX, "INDEX", run_index, "", "Parameter Number", 0) \
    X(INTEGRATION, "INTEGRATION", run_integration, "", "Name word|ON|OFF", 0) \
    X(JOIN, "JOIN", run_join, "", "Group", USES_GROUPS) \
    X(JOIN_NUMBER, "JOIN", run_join_number, "", "Numbergroup Value", 0) \
    X(LEAVE, "LEAVE", run_leave, "", "Storage number", 0) \
    X(LINK, "LINK", run_link, "", "Userchain Number|FIFO|LIFO block", VERB_CHOOSES | VERB_NO_NEXT) \
    X(LOGIC, "LOGIC", run_logic, "S|R|I", "Logicswitch", 0) \
    X(LOOP, "LOOP", run_loop, "", "Parameter block", VERB_CHOOSES) \
    X(MARK, "MARK", run_mark, "", "parameter", 0) \
    X(MATCH, "MATCH", run_match, "", "Place", 0) \
    X(MSAVEVALUE, "MSAVEVALUE", run_msavevalue, "", "Matrix+ Number Number Value", 0) \
    X(OPEN, "OPEN", run_open, "", "Value datastream block", VERB_CHOOSES) \
    X(PLUS, "PLUS", run_plus, "", "Value parameter", 0) \
    X(PREEMPT, "PREEMPT", run_preempt, "", "Facility word|PR block parameter word|RE", USES_PREEMPTION) \
    X(PRIORITY, "PRIORITY", run_priority, "", "Number word|BU|BUFFER", USES_ORDER) \
    X(QUEUE, "QUEUE", run_queue, "", "Queue number", 0) \
    X(READ, "READ", run_read, "", "Parameter datastream block", VERB_CHOOSES) \
    X(RELEASE, "RELEASE", run_release, "", "Facility", 0) \
    X(REMOVE, "REMOVE", run_remove, "|" RELATIONS "|MIN|MAX", "Group number|ALL none field value block", \
      VERB_CHOOSES | USES_GROUPS) \
    X(REMOVE_NUMBER, "REMOVE", run_remove_number, "", "Numbergroup none Value none none block", \
      VERB_CHOOSES) \
    X(RETURN, "RETURN", run_release, "", "Facility", 0) \
    X(SAVAIL, "SAVAIL", run_savail, "", "Storage", 0) \
    X(SAVEVALUE, "SAVEVALUE", run_savevalue, "", "Savevalue+ Value", 0) \
    X(SCAN, "SCAN", run_scan, "|" RELATIONS "|MIN|MAX", "Group field value Field Parameter block", \
      VERB_CHOOSES | USES_GROUPS) \
    X(SEEK, "SEEK", run_seek, "", "Number datastream", 0) \
    X(SEIZE, "SEIZE", run_seize, "", "Facility", 0) \
    X(SELECT, "SELECT", run_select, RELATIONS "|MIN|MAX|condition", \
      "Parameter Value Value value class block", VERB_CHOOSES) \
    X(SPLIT, "SPLIT", run_split, "", "Number block parameter", 0) \
    X(SUNAVAIL, "SUNAVAIL", run_sunavail, "", "Storage", USES_OUTAGES) \
    X(TABULATE, "TABULATE", run_tabulate, "", "Table number", 0) \
    X(TERMINATE, "TERMINATE", run_terminate, "", "number", VERB_NO_NEXT) \
    X(TEST, "TEST", run_test, RELATIONS, "Value Value block", VERB_CHOOSES) \
    X(TRACE, "TRACE", run_trace, "", "", USES_TRACE) \
    X(TRANSFER, "TRANSFER", run_transfer, "", "none block", VERB_CHOOSES) \
    X(TRANSFER_BOTH, "TRANSFER", run_transfer_both, "", "Word|BOTH block block", VERB_CHOOSES | USES_RETRY) \
    X(TRANSFER_ALL, "TRANSFER", run_transfer_all, "", "Word|ALL block block number", \
      VERB_CHOOSES | USES_RETRY) \
    X(TRANSFER_PICK, "TRANSFER", run_transfer_pick, "", "Word|PICK block block", VERB_CHOOSES) \
    X(TRANSFER_FUNCTION, "TRANSFER", run_transfer_function, "", "Word|FN Function value", \
      VERB_CHOOSES | VERB_NO_NEXT) \
    X(TRANSFER_PARAMETER, "TRANSFER", run_transfer_parameter, "", "Word|P Parameter value", \
      VERB_CHOOSES | VERB_NO_NEXT) \
    X(TRANSFER_SUBROUTINE, "TRANSFER", run_transfer_subroutine, "", "Word|SBR block Parameter", \
      VERB_CHOOSES) \
    X(TRANSFER_SIMULTANEOUS, "TRANSFER", run_transfer_simultaneous, "", "Word|SIM block block", \
      VERB_CHOOSES | USES_DELAY_INDICATOR) \
    X(TRANSFER_FRACTION, "TRANSFER", run_transfer_fraction, "", "Number block block", VERB_CHOOSES) \
    X(UNLINK, "UNLINK", run_unlink, "|" RELATIONS, "Userchain Block number|ALL parameter|BACK value block", \
      VERB_CHOOSES) \
    X(UNTRACE, "UNTRACE", run_untrace, "", "", 0) \
    X(WRITE, "WRITE", run_write, "", "Value datastream block word|ON|OFF", VERB_CHOOSES) \
    /* Stands after the last block. */ \
    X(END, "", run_off_the_end, "", "", VERB_NO_NEXT)

/* X(VERB, function, operands, flags). `expression` is one operand that needs no parentheses. */
#define COMMANDS(X) \
    X(BVARIABLE, define_variable, "Expression", VERB_LABELLED) \
    X(CLEAR, obey_clear, "word|ON|OFF", 0) \
    X(CONDUCT, obey_evaluate, "Expression", 0) \
    X(CONTINUE, obey_continue, "", 0) \
    X(EQU, obey_equ, "Expression", VERB_LABELLED) \
    X(EXIT, obey_halt, "number", 0) \
    X(FUNCTION, define_function, "Number Value", VERB_LABELLED) \
    X(FVARIABLE, define_variable, "Expression", VERB_LABELLED) \
    X(HALT, obey_halt, "", 0) \
    X(INCLUDE, obey_nothing, "Value", 0) \
    X(INITIAL, obey_initial, "Value value", 0) \
    X(INTEGRATE, define_integration, "Number number block number block", VERB_LABELLED) \
    X(MATRIX, define_matrix, "value Number Number number number number number", VERB_LABELLED) \
    X(QTABLE, define_table, "Queue Number Number Number", VERB_LABELLED | USES_QTABLES) \
    X(REPORT, obey_report, "value word|NOW", 0) \
    X(RESET, obey_reset, "", 0) \
    X(RMULT, obey_rmult, "number number number number number number number", 0) \
    X(SHOW, obey_show, "Expression", 0) \
    X(SIMULATE, obey_nothing, "number", 0) \
    X(START, obey_start, "Number word|NP number number", 0) \
    X(STEP, obey_step, "Number", USES_ALL) \
    X(STOP, obey_nothing, "number place word|ON|OFF", 0) \
    X(STORAGE, define_storage, "Number", VERB_LABELLED) \
    X(TABLE, define_table, "number Number Number Number", VERB_LABELLED) \
    X(VARIABLE, define_variable, "Expression", VERB_LABELLED)

typedef enum {
#define X(type, verb, function, operators, operands, flags) BLOCK_##type,
    BLOCKS(X)
#undef X
        BLOCK_TYPE_COUNT
} BlockType;

typedef enum {
#define X(type, function, operands, flags) COMMAND_##type,
    COMMANDS(X)
#undef X
        COMMAND_TYPE_COUNT
} CommandType;

typedef struct {
    const char *verb, *function, *operators, *operands;
    unsigned flags;
} VerbInfo;

extern const VerbInfo block_info[BLOCK_TYPE_COUNT];
extern const VerbInfo command_info[COMMAND_TYPE_COUNT];

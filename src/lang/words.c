#include "lang/words.h"

#include <glib.h>

#include "random/distributions.h"

static const char *const dll_calls[] = {"CALL", "CALL_INTEGER", "CALL_REAL", "CALL_STRING"};

/* Statements, procedures and SNA classes that GPSS/H has and GPSS World lacks. */
static const char *const gpss_h_words[] = {
    "BCALL",      "BCLEAR",     "BCLOSE", "BFILEDEF", "BGETLIST", "BLET",      "BPUTPIC",
    "BPUTSTRING", "BRESET",     "BRMULT", "BSTORAGE", "CHAR",     "DO",        "ELSEIF",
    "END",        "ENDDO",      "ENDIF",  "ENDMACRO", "FILEDEF",  "GETLIST",   "HERE",
    "INTEGER",    "LET",        "MACRO",  "PRINT",    "PUTPIC",   "PUTSTRING", "REAL",
    "REALLOCATE", "STARTMACRO", "SYN",    "UNLIST",   "VCHAR",    "FRN",       "RVEXPO",
    "RVGAMA",     "RVNORM",     "RVTRI",  "RVUNI",    "PB",       "PF",        "PH",
    "PL",         "XB",         "XF",     "XH",       "XL",       "MH",        "ML"};

static const struct {
    const char *name;
    int least, most;
} operations[OP_COUNT] = {
#define X(op, function, name, least, most) {name, least, most},
    OPERATIONS(X)
#undef X
};

/* Written once, under g_once, and only read from then on. */
static GHashTable *words;
static Signature block_signatures[BLOCK_TYPE_COUNT], command_signatures[COMMAND_TYPE_COUNT];

static Word *entry(const char *text) {
    Word *word = g_hash_table_lookup(words, text);
    if (!word) g_hash_table_insert(words, g_strdup(text), word = g_new0(Word, 1));
    return word;
}

static KeywordSet keyword_set(char *const *names) {
    KeywordSet set = 0;
    for (; *names; names++)
        for (int keyword = 1; keyword < KEYWORD_COUNT; keyword++)
            if (g_str_equal(*names, keyword_names[keyword])) set |= (KeywordSet)1 << keyword;
    return set;
}

static Role read_role(const char *text) {
    static const char *const names[] = {"",      "block", "place", "number", "value",     "class",
                                        "field", "name",  "none",  "word",   "expression"};
    g_auto(GStrv) parts = g_strsplit_set(text, "|+", -1);
    Role role = {ROLE_ENTITY, KIND_NONE, g_ascii_isupper(*text), strchr(text, '+'), keyword_set(parts + 1)};
    for (size_t type = 0; type < G_N_ELEMENTS(names); type++)
        if (!g_ascii_strcasecmp(parts[0], names[type])) role.type = (RoleType)type;
    for (int kind = 0; kind < KIND_COUNT; kind++)
        if (!g_ascii_strcasecmp(parts[0], kind_info[kind].noun)) role.selects = (EntityKind)kind;
    if (role.type == ROLE_BLOCK || role.type == ROLE_PLACE) role.selects = KIND_BLOCK;
    if (role.type == ROLE_FIELD) {
        role.selects = KIND_PARAMETER;
        role.keywords |= (KeywordSet)1 << KEYWORD_PR;
    }
    return role;
}

/* Rows are added last first, so each goes to the front of its verb's list. */
static void add_verb(Signature *signature, const VerbInfo *info, bool is_block, int type) {
    g_auto(GStrv) operators = g_strsplit(info->operators, "|", -1);
    g_auto(GStrv) roles = g_strsplit(info->operands, " ", MOST_OPERANDS);
    Word *word = entry(info->verb);
    *signature = (Signature){.info = info,
                             .is_block = is_block,
                             .type = type,
                             .operators = keyword_set(operators),
                             .takes_condition = g_strv_contains((const char *const *)operators, "condition"),
                             .needs_operator = operators[0] && *operators[0],
                             .role_count = (int)g_strv_length(roles),
                             .next = word->verb};
    for (int i = 0; i < MOST_OPERANDS; i++)
        signature->roles[i] = read_role(i < signature->role_count ? roles[i] : "none");
    word->verb = signature;
}

static void add_builtins(void) {
    for (int op = 0; op < OP_COUNT; op++)
        if (operations[op].name)
            entry(operations[op].name)->builtin = (Builtin){op, 0, operations[op].least, operations[op].most};
    for (int i = 0; i < DISTRIBUTION_COUNT; i++) {
        int count = 1 + distribution_parameter_count((Distribution)i);
        Operation op = i == DISTRIBUTION_EXPONENTIAL ? OP_EXPONENTIAL
                       : i == DISTRIBUTION_NORMAL    ? OP_NORMAL
                       : i == DISTRIBUTION_UNIFORM   ? OP_UNIFORM
                                                     : OP_DISTRIBUTION;
        entry(distribution_info[i].name)->builtin = (Builtin){op, i, count, count};
    }
}

static void add_condition(const char *name, Attribute tested, bool nonzero) {
    entry(name)->condition = nonzero ? KEYWORD_NONZERO : KEYWORD_ZERO;
    entry(name)->tested = tested;
}

static void *gather_words(void *unused G_GNUC_UNUSED) {
    words = g_hash_table_new(g_str_hash, g_str_equal);
    for (int type = BLOCK_TYPE_COUNT; type--;)
        add_verb(&block_signatures[type], &block_info[type], true, type);
    for (int type = COMMAND_TYPE_COUNT; type--;)
        add_verb(&command_signatures[type], &command_info[type], false, type);
    for (int keyword = 1; keyword < KEYWORD_COUNT; keyword++)
        entry(keyword_names[keyword])->keyword = keyword;
    for (int class = 0; class < SNA_COUNT; class ++) {
        entry(attribute_names[class])->is_class = true;
        entry(attribute_names[class])->class = class;
    }
#define ROW(name, tested, nonzero) add_condition(#name, SNA_##tested, nonzero);
    CONDITIONS(ROW)
#undef ROW
#define ROW(name) entry(#name)->plus = PLUS_##name;
    PLUS_WORDS(ROW)
#undef ROW
    add_builtins();
    entry("UNSPECIFIED")->is_unspecified = true;
    for (size_t i = 0; i < G_N_ELEMENTS(dll_calls); i++) entry(dll_calls[i])->calls_dll = true;
    for (size_t i = 0; i < G_N_ELEMENTS(gpss_h_words); i++) entry(gpss_h_words[i])->is_gpss_h = true;
    return words;
}

static GHashTable *all_words(void) {
    static GOnce once = G_ONCE_INIT;
    return g_once(&once, gather_words, NULL);
}

const Word *word_meaning(const char *text) {
    static const Word meaningless;
    const Word *word = g_hash_table_lookup(all_words(), text);
    return word ? word : &meaningless;
}

const Signature *block_signature(BlockType type) {
    all_words();
    return &block_signatures[type];
}

const Signature *command_signature(CommandType type) {
    all_words();
    return &command_signatures[type];
}

void offer_verbs(Guess *guess) {
    for (int type = 0; type < BLOCK_END; type++) guess_offer(guess, block_info[type].verb);
    for (int type = 0; type < COMMAND_TYPE_COUNT; type++) guess_offer(guess, command_info[type].verb);
    guess_offer(guess, "PROCEDURE");
    guess_offer(guess, "EXPERIMENT");
}

void offer_builtins(Guess *guess) {
    for (int op = 0; op < OP_COUNT; op++)
        if (operations[op].name) guess_offer(guess, operations[op].name);
    for (int i = 0; i < DISTRIBUTION_COUNT; i++) guess_offer(guess, distribution_info[i].name);
}

/* The words of GPSS other than verbs: kinds of entity, SNA classes, operators and keywords. */
#pragma once

/* X(KIND, the noun in messages and in operand lists, the command that must declare it or NULL) */
#define ENTITY_KINDS(X) \
    X(FACILITY, "facility", NULL) \
    X(QUEUE, "queue", NULL) \
    X(STORAGE, "storage", "STORAGE") \
    X(TABLE, "table", "TABLE") \
    X(USERCHAIN, "userchain", NULL) \
    X(GROUP, "group", NULL) \
    X(NUMBERS, "numbergroup", NULL) \
    X(SWITCH, "logicswitch", NULL) \
    X(SAVEVALUE, "savevalue", NULL) \
    X(MATRIX, "matrix", "MATRIX") \
    X(FUNCTION, "function", "FUNCTION") \
    X(VARIABLE, "variable", "VARIABLE") \
    X(PARAMETER, "parameter", NULL) \
    X(DATASTREAM, "datastream", NULL)

typedef enum {
#define X(kind, noun, declaration) KIND_##kind,
    ENTITY_KINDS(X)
#undef X
        KIND_COUNT,
    /* These have numbers too, but no Entity. */
    KIND_BLOCK,
    KIND_GENERATOR,
    KIND_NONE,
} EntityKind;

// clang-format off
/* ROW(SNA class, the kind that its number selects). A class of kind NONE is a whole word. */
#define ATTRIBUTES(ROW) \
    ROW(AC1, NONE) ROW(C1, NONE) ROW(TG1, NONE) ROW(Z1, NONE) ROW(XN1, NONE) ROW(A1, NONE) ROW(PR, NONE) ROW(M1, NONE) \
    ROW(P, PARAMETER) ROW(MP, PARAMETER) \
    ROW(MB, BLOCK) ROW(N, BLOCK) ROW(W, BLOCK) \
    ROW(F, FACILITY) ROW(FI, FACILITY) ROW(FV, FACILITY) ROW(FC, FACILITY) ROW(FR, FACILITY) ROW(FT, FACILITY) \
    ROW(Q, QUEUE) ROW(QM, QUEUE) ROW(QC, QUEUE) ROW(QZ, QUEUE) ROW(QA, QUEUE) ROW(QT, QUEUE) ROW(QX, QUEUE) \
    ROW(S, STORAGE) ROW(R, STORAGE) ROW(SM, STORAGE) ROW(SC, STORAGE) ROW(SE, STORAGE) ROW(SF, STORAGE) \
    ROW(SV, STORAGE) ROW(SA, STORAGE) ROW(SR, STORAGE) ROW(ST, STORAGE) \
    ROW(CH, USERCHAIN) ROW(CM, USERCHAIN) ROW(CC, USERCHAIN) ROW(CA, USERCHAIN) ROW(CT, USERCHAIN) \
    ROW(TC, TABLE) ROW(TB, TABLE) ROW(TD, TABLE) \
    ROW(GN, NUMBERS) ROW(GT, GROUP) ROW(X, SAVEVALUE) ROW(MX, MATRIX) ROW(LS, SWITCH) \
    ROW(FN, FUNCTION) ROW(V, VARIABLE) ROW(BV, VARIABLE) ROW(RN, GENERATOR)

/* ROW(operator, the SNA class that it reads, whether that must be nonzero) */
#define CONDITIONS(ROW) \
    ROW(U, F, true)   ROW(NU, F, false)   ROW(FV, FV, true) ROW(FNV, FV, false) \
    ROW(I, FI, true)  ROW(NI, FI, false)  ROW(LS, LS, true) ROW(LR, LS, false) \
    ROW(SE, SE, true) ROW(SNE, SE, false) ROW(SF, SF, true) ROW(SNF, SF, false) \
    ROW(SV, SV, true) ROW(SNV, SV, false) ROW(M, MB, true)  ROW(NM, MB, false)

/* Words with a fixed meaning after a verb or in place of an operand. */
#define KEYWORDS(ROW) \
    ROW(E) ROW(NE) ROW(G) ROW(GE) ROW(L) ROW(LE) ROW(MIN) ROW(MAX) ROW(S) ROW(R) ROW(I) \
    ROW(BOTH) ROW(ALL) ROW(PICK) ROW(FN) ROW(P) ROW(SBR) ROW(SIM) ROW(PR) ROW(RE) ROW(CO) ROW(BU) ROW(BUFFER) \
    ROW(FIFO) ROW(LIFO) ROW(BACK) ROW(ON) ROW(OFF) ROW(NP) ROW(NOW)
// clang-format on

typedef enum {
#define ROW(name, kind) SNA_##name,
    ATTRIBUTES(ROW)
#undef ROW
        SNA_COUNT
} Attribute;

typedef enum {
    KEYWORD_NONE,
#define ROW(name) KEYWORD_##name,
    KEYWORDS(ROW)
#undef ROW
        KEYWORD_COUNT,
    /* Not written as words: a block's SNA must be nonzero or zero; its value is added or subtracted. */
    KEYWORD_NONZERO,
    KEYWORD_ZERO,
    KEYWORD_ADD,
    KEYWORD_SUBTRACT,
    KEYWORD_PER_MILLE, /* a TRANSFER fraction written as a dot and an SNA */
} Keyword;

static inline EntityKind attribute_kind(Attribute attribute) {
    static const unsigned char kinds[] = {
#define ROW(name, kind) KIND_##kind,
        ATTRIBUTES(ROW)
#undef ROW
    };
    return (EntityKind)kinds[attribute];
}

typedef struct {
    const char *noun, *declaration;
} KindInfo;

extern const KindInfo kind_info[KIND_COUNT];
extern const char *const attribute_names[SNA_COUNT];
extern const char *const keyword_names[KEYWORD_COUNT];

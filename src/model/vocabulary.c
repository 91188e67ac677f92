#include "model/vocabulary.h"

#include <stddef.h>

#include "model/verbs.h"

const KindInfo kind_info[KIND_COUNT] = {
#define X(kind, noun, declaration) {noun, declaration},
    ENTITY_KINDS(X)
#undef X
};

const char *const attribute_names[SNA_COUNT] = {
#define ROW(name, kind) #name,
    ATTRIBUTES(ROW)
#undef ROW
};

const char *const keyword_names[KEYWORD_COUNT] = {"",
#define ROW(name) #name,
                                                  KEYWORDS(ROW)
#undef ROW
};

const VerbInfo block_info[BLOCK_TYPE_COUNT] = {
#define X(type, verb, function, operators, operands, flags) {verb, #function, operators, operands, flags},
    BLOCKS(X)
#undef X
};

const VerbInfo command_info[COMMAND_TYPE_COUNT] = {
#define X(type, function, operands, flags) {#type, #function, "", operands, flags},
    COMMANDS(X)
#undef X
};

#define MODEL_USES 0
#define INTERPRET interpret_plain
#include "kernel/interpreter/loop.h"

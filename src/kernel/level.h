/* Time-weighted statistics of a content. Reading never changes them, not even by rounding. */
#pragma once

#include "kernel/entities.h"

INLINE double level_area(const Level *level, double now) {
    return level->area + (double)level->content * (now - level->since);
}

INLINE void level_set(Level *level, double now, int64_t content) {
    level->area = level_area(level, now);
    level->since = now;
    level->content = content;
}

/* The area must be up to date. */
INLINE void level_add(Level *level, int64_t units) {
    level->content += units;
    level->entries += units;
    if (unlikely(level->content > level->max)) level->max = level->content;
}

INLINE void level_raise(Level *level, double now, int64_t units) {
    level_set(level, now, level->content);
    level_add(level, units);
}

INLINE void level_lower(Level *level, double now, int64_t units) {
    level_set(level, now, level->content - units);
}

INLINE int64_t level_max(const Level *level) {
    return level->max > level->early_max ? level->max : level->early_max;
}

/* GPSS World shows 0 for a ratio with nothing below the line. */
INLINE double ratio_or_zero(double numerator, double denominator) {
    return denominator != 0 ? numerator / denominator : 0;
}

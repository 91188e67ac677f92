#pragma once

#include "output/html/page.h"

/* Curves across the scenarios, for the chosen metrics of the statistic that starts at column `first`. */
void add_sweep(Page *page, int first);

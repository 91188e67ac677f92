/* Finding the word that was meant. */
#pragma once

/* Start with only `written` set, and offer every candidate. */
typedef struct {
    const char *written;
    const char *best; /* NULL while none is near */
    int distance;
} Guess;

void guess_offer(Guess *guess, const char *candidate);

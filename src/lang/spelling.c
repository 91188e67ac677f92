#include "lang/spelling.h"

#include <stdbool.h>
#include <string.h>

/* Whether at most `edits` insertions, deletions, replacements and swaps turn one word into the other. */
static bool is_within(const char *left, const char *right, int edits) {
    for (; *left && *left == *right; left++) right++;
    if (!*left && !*right) return true;
    if (edits-- == 0) return false;
    if ((*left && is_within(left + 1, right, edits)) || (*right && is_within(left, right + 1, edits)))
        return true;
    if (!*left || !*right) return false;
    bool swapped = left[0] == right[1] && left[1] == right[0];
    return is_within(left + 1, right + 1, edits) || (swapped && is_within(left + 2, right + 2, edits));
}

void guess_offer(Guess *guess, const char *candidate) {
    size_t length = strlen(guess->written);
    int most = guess->best ? guess->distance - 1 : length > 5 ? 2 : length > 2;
    for (; most > 0 && is_within(guess->written, candidate, most); most--) {
        if (!strcmp(guess->written, candidate)) return;
        guess->best = candidate;
        guess->distance = most;
    }
}

/* What the runner needs of MPI. It is a module of its own, loaded only under a launcher, so that the program
 * starts quickly and also runs where no MPI library is installed. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    int from, tag;
    void *bytes; /* for the receiver to g_free */
    size_t size;
} Letter;

typedef struct {
    void (*start)(int *rank, int *count);
    /* Copies the bytes and returns at once. Letters to one rank arrive in order. */
    void (*send)(int to, int tag, const void *bytes, size_t size);
    /* False if no letter has come. */
    bool (*receive)(Letter *letter);
    /* Waits for every rank. */
    void (*finish)(void);
} Transport;

#define TRANSPORT_SYMBOL "gpssmc_transport"

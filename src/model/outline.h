/* What code outside the translator and the kernel knows of a model. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct Model Model;

/* Lines and columns count from 1; line 0 is no place. `file` indexes the outline's sources. */
typedef struct {
    int file, line, column;
} Place;

typedef struct {
    const char *path;
    const char *text; /* UTF-8 with LF line ends, however the file was saved */
} Source;

typedef struct {
    const char *name; /* the label, or else the number */
    const char *verb;
    Place place;
    bool is_routing_site;
    bool is_pick;
    /* Numbers of the blocks known to follow this one. Computed destinations are not among them. */
    const int *successors;
    int successor_count;
} BlockOutline;

typedef struct {
    const Source *sources; /* the model, then what it includes */
    int source_count;
    const char *sha256;         /* of all the sources' text */
    const BlockOutline *blocks; /* block number n is blocks[n - 1] */
    int block_count;
    int starts;           /* START commands, with NP or without */
    int reporting_starts; /* those without NP */
    bool resets;          /* has a RESET command */
    bool conducts;        /* has a CONDUCT command, so its reports are only known at run time */
} Outline;

const Outline *model_outline(const Model *model);

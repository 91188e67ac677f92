/* Finished work on its way into the result. */
#pragma once

#include "result/result.h"

/* Tasks, as the ledger numbers them. */
typedef struct {
    uint64_t from, to;
} Range;

/* Packed Rows. */
typedef struct {
    Catalog *catalog;
    GBytes *rows;
} Packet;

typedef enum { HALT_NONE, HALT_ERROR_STOP, HALT_TOO_WIDE, HALT_NO_MEMORY } Halt;

typedef struct {
    Ledger *ledger;
    GArray *packets; /* the rows that may be kept singly */
    size_t packet_bytes;
    GArray *failures;  /* passed over */
    GString *warnings; /* each ends with a line end */
    Halt halt;         /* why the task after the ledger's last ends the study */
    Failure cause;
} Parcel;

Parcel *parcel_new(Catalog *catalog, int points, uint64_t from);
void parcel_free(Parcel *parcel);

/* Takes over `rows`. */
void parcel_add_packet(Parcel *parcel, Catalog *catalog, GBytes *rows);

/* Joins `next`, which starts where `parcel` ends, and frees it. */
void parcel_append(Parcel *parcel, Parcel *next);

/* For another rank, which runs the same program on the same kind of machine. */
GVariant *parcel_pack(const Parcel *parcel);
Parcel *parcel_unpack(GVariant *packed, int points);

/* `size` bytes as a floating "ay", and back into memory of the right size. */
GVariant *bytes_pack(const void *bytes, size_t size);
void bytes_unpack(GVariant *tuple, gsize index, void *bytes, size_t size);

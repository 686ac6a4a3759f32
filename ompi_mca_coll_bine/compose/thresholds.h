/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * The sizes at which an algorithm, or a form of one, gives way to another. Between trees,
 * butterflies and rings, costs.h decides instead.
 */

#ifndef BINE_COMPOSE_THRESHOLDS_H
#define BINE_COMPOSE_THRESHOLDS_H

#include "plan/arithmetic.h"

/* Vectors. */

/* Up to here, a send costs the same whatever its length, so trees are wide and vectors whole. */
#define BINE_TINY_BYTES (2 * BINE_KIB)
/* Below this, bytes cost less than one latency, so the form with the fewest messages wins. */
#define BINE_SHORT_BYTES (16 * BINE_KIB)
/* The same for each port's part of a vector on a grid. */
#define BINE_SHORT_PORT_BYTES (4 * BINE_KIB)
/* The same for a bcast or reduce, whose long form doubles the rounds only to spare the root. */
#define BINE_SHORT_BCAST_BYTES (64 * BINE_KIB)
/* The same for an allreduce of two ranks: they send as much either way, and save only arithmetic.
 */
#define BINE_SHORT_PAIR_BYTES (256 * BINE_KIB)
/* A lane must be this long to be worth its messages. */
#define BINE_LEAST_LANE_BYTES (8 * BINE_KIB)
/* The same for a slice of an allgather, whose roots share that cost. */
#define BINE_LEAST_SLICE_BYTES (2 * BINE_KIB)

/* Blocks. */

/* Up to here, relaying an alltoall's blocks saves more in messages than it costs in bytes. */
#define BINE_RELAYED_BLOCK_BYTES 256
/* The same where blocks differ. One byte can tell such a length. */
#define BINE_CARRIED_BYTES 255
/* A run costs about as much to pack as this many bytes cost to send. */
#define BINE_WORTHWHILE_RUN_BYTES 256
/* From about here, copying a block costs more than a message of its own. */
#define BINE_OWN_MESSAGE_BYTES (8 * BINE_KIB)

/* Segments. */

/* Open MPI sends this much in a node without a handshake, and two such beat one handshake. */
#define BINE_NODE_EAGER_BYTES ((size_t) 4000)
/* In a shorter segment, the overhead shows. */
#define BINE_SHORTEST_SEGMENT_BYTES (8 * BINE_KIB)
/* A network sends this much without a handshake, which would queue behind bulk data. */
#define BINE_NETWORK_EAGER_BYTES (32 * BINE_KIB)
/* Still in the cache when it is reduced or passed on. */
#define BINE_CACHED_SEGMENT_BYTES (256 * BINE_KIB)
/* Transports are not all safe past 2^31 bytes. */
#define BINE_LONGEST_SEGMENT_BYTES (1024 * BINE_MIB)

#endif

// The score, and the bounds on it that let ranking pass over most matches.
#pragma once

#include "store/postings.h"

#include <math.h>

#define BM25_SATURATION 2.2 // what one term's score approaches, over its idf

static inline double bm25_idf(double files, double df) {
    return log(1 + (files - df + 0.5) / (df + 0.5));
}

static inline double bm25_length_norm(double file_total, double mean_total) {
    return 1.2 * (0.25 + 0.75 * file_total / mean_total);
}

static inline double bm25_score(double idf, double tf, double length_norm) {
    return idf * tf * BM25_SATURATION / (tf + length_norm);
}

// No document in the block scores more than one with its greatest tf and its least total per tf.
static inline double bm25_block_ceiling(double idf, BlockBound bound, double greatest_weight,
                                        double mean_total) {
    double tf = bound.greatest_tf;
    return bm25_score(idf, tf * greatest_weight,
                      bm25_length_norm(tf * bound.least_total_per_tf, mean_total));
}

/* With the controls' cross-products S = LL', their means x and their products s with the residual K - pN, put
 * u = inverse(L) s and v = inverse(L) x. The regression's intercept is -u.v, its error sum of squares is
 * that of the residual less u.u, and the intercept's variance factor is 1/R + v.v. */
#include "stats/regression.h"

#include <glib.h>
#include <math.h>

enum { REPLICATIONS_A_CONTROL = 20, LEAST_HITS = 30 };
/* The share of a control's variance that those before it must leave unexplained. */
static const double INDEPENDENT = 1e-8;

struct Regression {
    int count, capacity;
    int *chosen;    /* indices into Shape.controls, in pivot order */
    double *factor; /* L, by rows of `capacity` */
    double *means;  /* v */
    double size;
};

typedef struct {
    Series series; /* with the control's hits as N */
    int index;
    double mean, squares;
    double unexplained; /* squares less what the chosen controls explain */
    double *row;        /* of L, so far */
} Candidate;

/* Rows that the scenario lacks are zeros, which must come out of the centred products again. */
static double product(const Candidate *a, const Candidate *b) {
    double size = a->series.size;
    return series_moment(a->series, CONTROL_PLANES + 2 * b->index) -
           a->mean * b->mean * size * (1 - size / a->series.rows);
}

/* A sum of h rare hits has a skewness of sqrt(R / h). Too few, or a mean far from its true 0, would make the
 * intercept an extrapolation. */
static bool is_usable(const Candidate *candidate) {
    Series series = candidate->series;
    if (series_moment(series, SUM_N) < LEAST_HITS || !(candidate->squares > 0) || isinf(candidate->squares))
        return false;
    double cubes = series_moment(series, CO_KKK) / pow(candidate->squares, 1.5);
    return LEAST_HITS * cubes * cubes <= 1 &&
           fabs(candidate->mean) * series.size <= 6 * sqrt(candidate->squares);
}

/* The pivot is the control with the most draws that those already chosen do not account for. */
static Candidate *next_pivot(Candidate *candidates, int count) {
    Candidate *pivot = NULL;
    double most = 0;
    for (int i = 0; i < count; i++) {
        double share = candidates[i].unexplained / candidates[i].squares;
        double draws = share * series_moment(candidates[i].series, SUM_N);
        if (share > INDEPENDENT && draws > most) {
            most = draws;
            pivot = &candidates[i];
        }
    }
    return pivot;
}

static double dot(const double *a, const double *b, int count) {
    double sum = 0;
    for (int i = 0; i < count; i++) sum += a[i] * b[i];
    return sum;
}

/* GSL's pivoted Cholesky neither stops at a rank nor pivots by our order, and a threaded BLAS beneath it
 * could change the bits. */
static void factor(Regression *regression, Candidate *candidates, int count) {
    Candidate *pivot;
    while (regression->count < regression->capacity && (pivot = next_pivot(candidates, count))) {
        int k = regression->count++;
        double *row = regression->factor + (size_t)k * (size_t)regression->capacity;
        for (int j = 0; j < k; j++) row[j] = pivot->row[j];
        row[k] = sqrt(pivot->unexplained);
        regression->chosen[k] = pivot->index;
        regression->means[k] = (pivot->mean - dot(row, regression->means, k)) / row[k];
        for (Candidate *other = candidates; other < candidates + count; other++) {
            other->row[k] = (product(other, pivot) - dot(row, other->row, k)) / row[k];
            other->unexplained -= other->row[k] * other->row[k];
        }
        pivot->unexplained = 0;
    }
}

Regression *regression_new(const double *moments, Shape shape, double rows, double size) {
    size_t capacity = (size_t)fmin(shape.control_count, size / REPLICATIONS_A_CONTROL);
    Regression *regression = g_new(Regression, 1);
    *regression = (Regression){.capacity = (int)capacity,
                               .chosen = g_new(int, capacity),
                               .factor = g_new(double, capacity *capacity),
                               .means = g_new(double, capacity),
                               .size = size};
    if (capacity == 0) return regression;

    g_autofree Candidate *candidates = g_new(Candidate, shape.control_count);
    g_autofree double *storage = g_new0(double, capacity *(size_t)shape.control_count);
    int count = 0;
    for (int j = 0; j < shape.control_count; j++) {
        Series series = {moments + shape.controls[j], shape.stride, rows, size};
        Candidate candidate = {.series = series,
                               .index = j,
                               .mean = series_moment(series, SUM_K) / size,
                               .row = storage + (size_t)count * capacity};
        candidate.squares = candidate.unexplained = product(&candidate, &candidate);
        if (is_usable(&candidate)) candidates[count++] = candidate;
    }
    factor(regression, candidates, count);
    return regression;
}

void regression_free(Regression *regression) {
    g_free(regression->chosen);
    g_free(regression->factor);
    g_free(regression->means);
    g_free(regression);
}

int regression_control_count(const Regression *regression) { return regression->count; }

Estimate regression_estimate(const Regression *regression, Series series) {
    Estimate plain = pooled_estimate(series);
    int count = regression->count;
    /* A column that few replications define has only those to fit the regression on. */
    if (count == 0 || !(plain.std_error > 0) ||
        series_moment(series, NONZERO_N) < REPLICATIONS_A_CONTROL * count)
        return plain;

    g_autofree double *solved = g_new(double, count);
    for (int k = 0; k < count; k++) {
        const double *row = regression->factor + (size_t)k * (size_t)regression->capacity;
        int plane = CONTROL_PLANES + 2 * regression->chosen[k];
        double with_residual = series_moment(series, plane) - plain.value * series_moment(series, plane + 1);
        solved[k] = (with_residual - dot(row, solved, k)) / row[k];
    }
    double squares = residual_squares(series);
    double error_squares = fmax(squares - dot(solved, solved, count), 1e-12 * squares);
    double freedom = regression->size - count - 1, mean_n = series_moment(series, SUM_N) / regression->size;
    double leverage = 1 / regression->size + dot(regression->means, regression->means, count);
    return (Estimate){plain.value - dot(solved, regression->means, count) / mean_n,
                      sqrt(error_squares / freedom * leverage) / fabs(mean_n), freedom};
}

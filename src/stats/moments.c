/* The merging formulas are Pebay's, "Formulas for robust, one-pass parallel computation of covariances and
 * arbitrary-order statistical moments" (SAND2008-6212). */
#include "stats/moments.h"

#if defined(__x86_64__) && defined(__GNUC__) && !defined(__clang__)
#define FOR_EACH_CPU __attribute__((target_clones("avx512f", "avx2", "default")))
#else
#define FOR_EACH_CPU
#endif
#define INLINE static inline __attribute__((always_inline))

/* Deviations are taken from the batch's first value, not from its mean: that needs one pass, and leaves a
 * constant column exactly constant. */
typedef struct {
    double k[MOMENT_LANES], n[MOMENT_LANES], r[MOMENT_LANES];
} Origin;

INLINE void find_origin(Origin *origin, Batch batch, size_t first, size_t stride) {
    for (size_t lane = 0; lane < MOMENT_LANES; lane++) {
        size_t k = first + lane, n = stride + k;
        int row = 0;
        while (row < batch.count && batch.rows[row][n] == 0) row++;
        origin->k[lane] = batch.rows[0][k];
        origin->n[lane] = batch.rows[0][n];
        origin->r[lane] = row < batch.count ? batch.rows[row][k] / batch.rows[row][n] : 0;
    }
}

/* The centred sum of abc, from the sums about the origin and the means' distances from it. */
INLINE double centre_third(double abc, double ab, double ac, double bc, double a, double b, double c,
                           double count) {
    return abc - (a * bc + b * ac + c * ab) + 2 * count * a * b * c;
}

INLINE void fold_lanes(double *restrict out, size_t stride, Batch batch, size_t first) {
    Origin origin;
    find_origin(&origin, batch, first, stride);
    double sum[PRESENT][MOMENT_LANES] = {{0}};
    for (int row = 0; row < batch.count; row++) {
        const double *numerators = batch.rows[row] + first, *denominators = numerators + stride;
#pragma omp simd
        for (size_t lane = 0; lane < MOMENT_LANES; lane++) {
            double k = numerators[lane] - origin.k[lane], n = denominators[lane] - origin.n[lane];
            double defined = denominators[lane] != 0 ? 1.0 : 0.0;
            double r = (numerators[lane] / (denominators[lane] + (1 - defined)) - origin.r[lane]) * defined;
            double kk = k * k, nn = n * n;
            sum[SUM_K][lane] += k;
            sum[SUM_N][lane] += n;
            sum[CO_KK][lane] += kk;
            sum[CO_KN][lane] += k * n;
            sum[CO_NN][lane] += nn;
            sum[CO_KKK][lane] += kk * k;
            sum[CO_KKN][lane] += kk * n;
            sum[CO_KNN][lane] += nn * k;
            sum[CO_NNN][lane] += nn * n;
            sum[NONZERO_K][lane] += numerators[lane] != 0 ? 1.0 : 0.0;
            sum[NONZERO_N][lane] += defined;
            sum[MEAN_R][lane] += r;
            sum[CO_RR][lane] += r * r;
        }
    }
    double count = batch.count;
#pragma omp simd
    for (size_t lane = 0; lane < MOMENT_LANES; lane++) {
        double *at = out + first + lane;
        double k = sum[SUM_K][lane] / count, n = sum[SUM_N][lane] / count;
        double kk = sum[CO_KK][lane], kn = sum[CO_KN][lane], nn = sum[CO_NN][lane];
        double defined = sum[NONZERO_N][lane];
        double r = sum[MEAN_R][lane] / (defined + (defined == 0 ? 1.0 : 0.0));
        at[SUM_K * stride] = count * origin.k[lane] + sum[SUM_K][lane];
        at[SUM_N * stride] = count * origin.n[lane] + sum[SUM_N][lane];
        at[MEAN_K * stride] = origin.k[lane] + k;
        at[MEAN_N * stride] = origin.n[lane] + n;
        at[CO_KK * stride] = kk - count * k * k;
        at[CO_KN * stride] = kn - count * k * n;
        at[CO_NN * stride] = nn - count * n * n;
        at[CO_KKK * stride] = centre_third(sum[CO_KKK][lane], kk, kk, kk, k, k, k, count);
        at[CO_KKN * stride] = centre_third(sum[CO_KKN][lane], kk, kn, kn, k, k, n, count);
        at[CO_KNN * stride] = centre_third(sum[CO_KNN][lane], kn, kn, nn, k, n, n, count);
        at[CO_NNN * stride] = centre_third(sum[CO_NNN][lane], nn, nn, nn, n, n, n, count);
        at[NONZERO_K * stride] = sum[NONZERO_K][lane];
        at[NONZERO_N * stride] = defined;
        at[MEAN_R * stride] = origin.r[lane] + r;
        at[CO_RR * stride] = sum[CO_RR][lane] - defined * r * r;
    }
}

/* K and N lie side by side in a row, in the two MEAN planes and in a control's two planes, so one loop of
 * twice the stride serves both. */
INLINE void add_control_products(double *restrict products, const double *values, const double *means,
                                 double control, size_t stride) {
#pragma omp simd
    for (size_t c = 0; c < 2 * stride; c++) products[c] += (values[c] - means[c]) * control;
}

FOR_EACH_CPU static void fold(double *moments, Shape shape, Batch batch) {
    for (size_t first = 0; first < shape.stride; first += MOMENT_LANES)
        fold_lanes(moments, shape.stride, batch, first);
    const double *means = moments + MEAN_K * shape.stride;
    for (size_t j = 0; j < (size_t)shape.control_count; j++) {
        int control = shape.controls[j];
        for (int row = 0; row < batch.count; row++)
            add_control_products(moments + (CONTROL_PLANES + 2 * j) * shape.stride, batch.rows[row], means,
                                 batch.rows[row][control] - means[control], shape.stride);
    }
}

void moments_fold(double *moments, Shape shape, Batch batch) { fold(moments, shape, batch); }

/* Adds weight * (values - means) * (others - other_means) to the four PAIR planes. */
FOR_EACH_CPU static void add_pair_products(double *restrict pairs, const double *values, const double *means,
                                           const double *others, const double *other_means, double weight,
                                           size_t stride) {
#pragma omp simd
    for (size_t c = 0; c < stride; c++) {
        double k = values[c] - means[c], n = values[stride + c] - means[stride + c];
        double other_k = (others[c] - other_means[c]) * weight;
        double other_n = (others[stride + c] - other_means[stride + c]) * weight;
        pairs[c] += k * other_k;
        pairs[stride + c] += k * other_n;
        pairs[2 * stride + c] += n * other_k;
        pairs[3 * stride + c] += n * other_n;
    }
}

void moments_fold_pair(double *moments, const double *reference, Shape shape, Batch batch,
                       Batch reference_batch) {
    size_t means = MEAN_K * shape.stride;
    for (int row = 0; row < batch.count; row++)
        add_pair_products(moments + PAIR_KK * shape.stride, batch.rows[row], moments + means,
                          reference_batch.rows[row], reference + means, 1, shape.stride);
}

void moments_merge_pair(double *moments, const double *reference, double count, const double *later,
                        const double *later_reference, double later_count, Shape shape) {
    size_t means = MEAN_K * shape.stride, pairs = PAIR_KK * shape.stride;
    for (size_t i = pairs; i < CONTROL_PLANES * shape.stride; i++) moments[i] += later[i];
    add_pair_products(moments + pairs, later + means, moments + means, later_reference + means,
                      reference + means, count * later_count / (count + later_count), shape.stride);
}

/* What merging adds to the centred sum of abc. a, b and c are the differences of the means. */
INLINE double merge_third(double ab, double ac, double bc, double a, double b, double c, double weight) {
    return a * bc + b * ac + c * ab + a * b * c * weight;
}

FOR_EACH_CPU static void merge(double *restrict moments, double count, const double *restrict later,
                               double later_count, Shape shape) {
    size_t stride = shape.stride;
    double share = later_count / (count + later_count), own_share = count / (count + later_count);
    double second = count * share, third = second * (own_share - share);

    const double *means = moments + MEAN_K * stride, *later_means = later + MEAN_K * stride;
    for (size_t i = CONTROL_PLANES * stride; i < moments_size(shape); i++) moments[i] += later[i];
    for (size_t j = 0; j < (size_t)shape.control_count; j++) {
        int control = shape.controls[j];
        add_control_products(moments + (CONTROL_PLANES + 2 * j) * stride, later_means, means,
                             (later_means[control] - means[control]) * second, stride);
    }

#pragma omp simd
    for (size_t c = 0; c < stride; c++) {
        double *a = moments + c;
        const double *b = later + c;
        double k = b[MEAN_K * stride] - a[MEAN_K * stride], n = b[MEAN_N * stride] - a[MEAN_N * stride];
        double kk = own_share * b[CO_KK * stride] - share * a[CO_KK * stride];
        double kn = own_share * b[CO_KN * stride] - share * a[CO_KN * stride];
        double nn = own_share * b[CO_NN * stride] - share * a[CO_NN * stride];
        a[CO_KKK * stride] += b[CO_KKK * stride] + merge_third(kk, kk, kk, k, k, k, third);
        a[CO_KKN * stride] += b[CO_KKN * stride] + merge_third(kk, kn, kn, k, k, n, third);
        a[CO_KNN * stride] += b[CO_KNN * stride] + merge_third(kn, kn, nn, k, n, n, third);
        a[CO_NNN * stride] += b[CO_NNN * stride] + merge_third(nn, nn, nn, n, n, n, third);
        a[CO_KK * stride] += b[CO_KK * stride] + k * k * second;
        a[CO_KN * stride] += b[CO_KN * stride] + k * n * second;
        a[CO_NN * stride] += b[CO_NN * stride] + n * n * second;
        a[MEAN_K * stride] += k * share;
        a[MEAN_N * stride] += n * share;
        a[SUM_K * stride] += b[SUM_K * stride];
        a[SUM_N * stride] += b[SUM_N * stride];

        double defined = a[NONZERO_N * stride] + b[NONZERO_N * stride];
        double defined_share = b[NONZERO_N * stride] / (defined + (defined == 0 ? 1.0 : 0.0));
        double r = b[MEAN_R * stride] - a[MEAN_R * stride];
        a[CO_RR * stride] += b[CO_RR * stride] + a[NONZERO_N * stride] * defined_share * r * r;
        a[MEAN_R * stride] += r * defined_share;
        a[NONZERO_N * stride] = defined;
        a[NONZERO_K * stride] += b[NONZERO_K * stride];
        a[PRESENT * stride] += b[PRESENT * stride] * (1 - a[PRESENT * stride]);
    }
}

void moments_merge(double *moments, double count, const double *later, double later_count, Shape shape) {
    merge(moments, count, later, later_count, shape);
}

void moments_fill_absent(double *moments, Shape shape, int column, int basis) {
    static const struct {
        size_t of_n, of_k;
    } twins[] = {{SUM_N, SUM_K},   {MEAN_N, MEAN_K},       {CO_NN, CO_KK},
                 {CO_NNN, CO_KKK}, {NONZERO_N, NONZERO_K}, {PAIR_NN, PAIR_KK}};
    double *to = moments + column;
    const double *from = moments + basis;
    for (size_t i = 0; i < sizeof twins / sizeof *twins; i++)
        to[twins[i].of_n * shape.stride] = from[twins[i].of_k * shape.stride];
    for (size_t plane = CONTROL_PLANES; plane < (size_t)moments_planes(shape); plane += 2)
        to[(plane + 1) * shape.stride] = from[plane * shape.stride];
}

/* The distributions of GPSS World's library, with its order of parameters. */
#pragma once

#include "random/lehmer.h"

/* X(NAME, function, parameters after the stream number, flags). In the list of parameters a trailing
 * + marks one that must be positive, % a probability and # a count. The kernel samples EXPONENTIAL, NORMAL
 * and UNIFORM itself. */
#define DISTRIBUTIONS(X) \
    X(BETA, beta, "min,max,shape1+,shape2+", DISTRIBUTION_RANGE) \
    X(BINOMIAL, binomial, "trials#,probability%", DISTRIBUTION_INTEGER | DISTRIBUTION_KNOWN) \
    X(DUNIFORM, discrete_uniform, "min,max", DISTRIBUTION_INTEGER | DISTRIBUTION_CLOSED_RANGE) \
    X(EXPONENTIAL, by_kernel, "locate,scale+", DISTRIBUTION_KNOWN) \
    X(EXTVALA, gumbel_minimum, "locate,scale+", 0) \
    X(EXTVALB, gumbel_maximum, "locate,scale+", 0) \
    X(GAMMA, gamma_shifted, "locate,scale+,shape+", 0) \
    X(GEOMETRIC, geometric, "probability%", DISTRIBUTION_INTEGER | DISTRIBUTION_KNOWN) \
    X(INVGAUSS, inverse_gaussian, "locate,scale+,shape+", 0) \
    X(INVWEIBULL, inverse_weibull, "locate,scale+,shape+", 0) \
    X(LAPLACE, laplace, "locate,scale+", 0) \
    X(LOGISTIC, logistic, "locate,scale+", 0) \
    X(LOGLAPLACE, log_laplace, "locate,scale+,shape+", 0) \
    X(LOGLOGIS, log_logistic, "locate,scale+,shape+", 0) \
    X(LOGNORMAL, log_normal, "locate,mu,sigma+", 0) \
    X(NEGBINOM, negative_binomial, "successes#,probability%", DISTRIBUTION_INTEGER) \
    X(NORMAL, by_kernel, "mean,deviation+", DISTRIBUTION_KNOWN) \
    X(PARETO, pareto, "locate+,scale+", 0) \
    X(PEARSON5, pearson5, "locate,scale+,shape+", 0) \
    X(PEARSON6, pearson6, "locate,scale+,shape1+,shape2+", 0) \
    X(POISSON, poisson, "mean+", DISTRIBUTION_INTEGER | DISTRIBUTION_KNOWN) \
    X(TRIANGULAR, triangular, "min,max,mode", DISTRIBUTION_RANGE) \
    X(UNIFORM, by_kernel, "min,max", DISTRIBUTION_RANGE | DISTRIBUTION_KNOWN) \
    X(WEIBULL, weibull, "locate,scale+,shape+", 0)

typedef enum {
#define X(name, function, parameters, flags) DISTRIBUTION_##name,
    DISTRIBUTIONS(X)
#undef X
        DISTRIBUTION_COUNT
} Distribution;

enum {
    DISTRIBUTION_INTEGER = 1,
    DISTRIBUTION_KNOWN = 2,        /* GPSS World's sampler is known, so the digits can match */
    DISTRIBUTION_RANGE = 4,        /* min < max */
    DISTRIBUTION_CLOSED_RANGE = 8, /* min <= max */
    MOST_PARAMETERS = 4,
};

typedef struct {
    const char *name, *parameters;
    unsigned flags;
} DistributionInfo;

extern const DistributionInfo distribution_info[DISTRIBUTION_COUNT];

/* Where a sampler gets its randomness. */
typedef struct {
    double (*uniform)(void *context); /* strictly between 0 and 1 */
    void *context;
    Lehmer *lehmer; /* if set, GPSS World's own rule is used where it is known */
} UniformSource;

typedef struct {
    double value;
    /* Has mean 0 and a finite variance, and moves with the value: a control variate. */
    double centred;
} Sample;

int distribution_parameter_count(Distribution distribution);

/* What is wrong with the parameters, as a static string, or NULL. */
const char *distribution_fault(Distribution distribution, const double *parameters);

/* The parameters must have no fault. */
Sample distribution_sample(Distribution distribution, UniformSource *source, const double *parameters);

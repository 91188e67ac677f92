#include "random/distributions.h"

#include <gsl/gsl_math.h>
#include <gsl/gsl_randist.h>

/* GSL counts in unsigned int. */
static const double most_count = 1e9;

static const double small_mean = 50;

const DistributionInfo distribution_info[DISTRIBUTION_COUNT] = {
#define X(name, function, parameters, flags) {#name, parameters, flags},
    DISTRIBUTIONS(X)
#undef X
};

int distribution_parameter_count(Distribution distribution) {
    int count = 1;
    for (const char *mark = distribution_info[distribution].parameters; *mark; mark++) count += *mark == ',';
    return count;
}

/* Inlined for each distribution, so that the compiler reads the marks and leaves only the comparisons. */
static inline __attribute__((always_inline)) const char *marked_fault(const char *marks, size_t length,
                                                                      const double *parameter) {
#pragma GCC unroll 40
    for (size_t i = 0; i < length; i++) {
        if (marks[i] == '+' && *parameter <= 0) return "a scale, shape, deviation or mean must be positive";
        if (marks[i] == '%' && (*parameter <= 0 || *parameter >= 1))
            return "the probability must lie strictly between 0 and 1";
        if (marks[i] == '#' && (*parameter < 1 || *parameter > most_count))
            return "the count must be from 1 to 1000000000";
        parameter += marks[i] == ',';
    }
    return NULL;
}

const char *distribution_fault(Distribution distribution, const double *p) {
    unsigned flags = distribution_info[distribution].flags;
    if (flags & DISTRIBUTION_RANGE && p[0] >= p[1]) return "the minimum must be below the maximum";
    if (flags & DISTRIBUTION_CLOSED_RANGE && p[0] > p[1]) return "the minimum must not be above the maximum";
    if (flags & DISTRIBUTION_CLOSED_RANGE && p[1] - p[0] > INT32_MAX) return "the range is too wide";
    if (distribution == DISTRIBUTION_TRIANGULAR && (p[2] < p[0] || p[2] > p[1]))
        return "the mode, which comes last, must lie between the minimum and the maximum";
    if (distribution == DISTRIBUTION_POISSON && p[0] > most_count)
        return "the mean must be at most 1000000000";
    if (distribution == DISTRIBUTION_NEGBINOM && p[0] * (1 - p[1]) > p[1] * most_count / 10 && p[1] > 0)
        return "the mean must be at most 100000000";
    switch (distribution) {
#define X(name, function, parameters, flags) \
    case DISTRIBUTION_##name: return marked_fault(parameters, sizeof(parameters) - 1, p);
        DISTRIBUTIONS(X) // NOLINT(bugprone-branch-clone)
#undef X
    default: return NULL;
    }
}

static double source_uniform(void *state) {
    UniformSource *source = state;
    return source->uniform(source->context);
}

static unsigned long source_word(void *state) { return (unsigned long)(source_uniform(state) * 0x1p32); }

static const gsl_rng_type source_type = {
    .name = "gpssmc", .max = UINT32_MAX, .get = source_word, .get_double = source_uniform};

static Lehmer *lehmer_of(const gsl_rng *rng) { return ((UniformSource *)rng->state)->lehmer; }

static Sample around(double value, double mean) { return (Sample){value, value - mean}; }

static Sample scaled(const double *p, double standard, double mean) {
    return (Sample){p[0] + p[1] * standard, standard - mean};
}

static double standard_gamma(const gsl_rng *rng, double shape) {
    return lehmer_of(rng) && shape > 1 ? lehmer_gamma(lehmer_of(rng), shape) : gsl_ran_gamma(rng, shape, 1);
}

static Sample beta(const gsl_rng *rng, const double *p) {
    double share = gsl_ran_beta(rng, p[2], p[3]);
    return (Sample){p[0] + (p[1] - p[0]) * share, share - p[2] / (p[2] + p[3])};
}

/* Inverts a count whose chances follow P(k) = P(k - 1) (a + b / k) (Panjer 1981). For a small mean this is
 * quicker than GSL's samplers, and it keeps scenarios that share random numbers close. */
static double invert_count(const gsl_rng *rng, double chance_of_none, double a, double b) {
    double u = gsl_rng_uniform(rng), count = 0;
    for (double chance = chance_of_none; u > chance && chance > 1e-30;) {
        u -= chance;
        chance *= a + b / ++count;
    }
    return count;
}

static Sample binomial(const gsl_rng *rng, const double *p) {
    double trials = trunc(p[0]), mean = trials * p[1];
    if (lehmer_of(rng)) return around(lehmer_binomial(lehmer_of(rng), trials, p[1]), mean);
    return around(gsl_ran_binomial(rng, p[1], (unsigned)trials), mean);
}

static Sample discrete_uniform(const gsl_rng *rng, const double *p) {
    double low = trunc(p[0]), high = trunc(p[1]), count = high - low + 1;
    double offset =
        lehmer_of(rng) ? lehmer_below(lehmer_of(rng), (uint32_t)count) : floor(gsl_rng_uniform(rng) * count);
    return around(low + offset, (low + high) / 2);
}

static Sample gumbel_minimum(const gsl_rng *rng, const double *p) {
    return scaled(p, -gsl_ran_gumbel1(rng, 1, 1), -M_EULER);
}

static Sample gumbel_maximum(const gsl_rng *rng, const double *p) {
    return scaled(p, gsl_ran_gumbel1(rng, 1, 1), M_EULER);
}

static Sample gamma_shifted(const gsl_rng *rng, const double *p) {
    return scaled(p, standard_gamma(rng, p[2]), p[2]);
}

/* By inversion: GSL's sampler overflows its integer for a small probability. */
static Sample geometric(const gsl_rng *rng, const double *p) {
    return around(floor(log(gsl_rng_uniform(rng)) / log1p(-p[0])), (1 - p[0]) / p[0]);
}

/* Michael, Schucany and Haas (1976), with the larger root computed first to avoid cancellation. */
static Sample inverse_gaussian(const gsl_rng *rng, const double *p) {
    double normal = gsl_ran_gaussian_ziggurat(rng, 1);
    double half = p[1] * normal * normal / (2 * p[2]);
    double root = 1 + half + sqrt(half * (half + 2));
    return scaled(p, gsl_rng_uniform(rng) * (1 + root) <= root ? 1 / root : root, 1);
}

/* F(x) = exp(-(shape (x - locate))^-scale), as GPSS World's manual prints it. */
static Sample inverse_weibull(const gsl_rng *rng, const double *p) {
    double log_exponential = -gsl_ran_gumbel1(rng, 1, 1);
    return (Sample){p[0] + exp(-log_exponential / p[1]) / p[2], -log_exponential - M_EULER};
}

static Sample laplace(const gsl_rng *rng, const double *p) { return scaled(p, gsl_ran_laplace(rng, 1), 0); }

static Sample logistic(const gsl_rng *rng, const double *p) { return scaled(p, gsl_ran_logistic(rng, 1), 0); }

static Sample exponentiated(const double *p, double standard) {
    return (Sample){p[0] + p[1] * exp(standard / p[2]), standard};
}

static Sample log_laplace(const gsl_rng *rng, const double *p) {
    return exponentiated(p, gsl_ran_laplace(rng, 1));
}

static Sample log_logistic(const gsl_rng *rng, const double *p) {
    return exponentiated(p, gsl_ran_logistic(rng, 1));
}

static Sample log_normal(const gsl_rng *rng, const double *p) {
    double normal =
        lehmer_of(rng) ? lehmer_variate(lehmer_of(rng), VARIATE_NORMAL) : gsl_ran_gaussian_ziggurat(rng, 1);
    return (Sample){p[0] + exp(p[1] + p[2] * normal), normal};
}

static Sample negative_binomial(const gsl_rng *rng, const double *p) {
    double successes = trunc(p[0]), failure = 1 - p[1], mean = successes * failure / p[1];
    if (mean > small_mean) return around(gsl_ran_negative_binomial(rng, p[1], successes), mean);
    return around(invert_count(rng, pow(p[1], successes), failure, (successes - 1) * failure), mean);
}

static Sample pareto(const gsl_rng *rng, const double *p) {
    double exponential = -log(gsl_rng_uniform(rng));
    return (Sample){p[0] * exp(exponential / p[1]), exponential - 1};
}

static Sample pearson5(const gsl_rng *rng, const double *p) {
    double below = standard_gamma(rng, p[2]);
    return (Sample){p[0] + p[1] / below, p[2] - below};
}

static Sample pearson6(const gsl_rng *rng, const double *p) {
    double above = standard_gamma(rng, p[2]);
    double below = standard_gamma(rng, p[3]);
    return (Sample){p[0] + p[1] * above / below, above / p[2] - below / p[3]};
}

static Sample poisson(const gsl_rng *rng, const double *p) {
    if (lehmer_of(rng)) return around(lehmer_poisson(lehmer_of(rng), p[0]), p[0]);
    return around(p[0] > small_mean ? gsl_ran_poisson(rng, p[0]) : invert_count(rng, exp(-p[0]), 0, p[0]),
                  p[0]);
}

static Sample triangular(const gsl_rng *rng, const double *p) {
    double u = gsl_rng_uniform(rng), width = p[1] - p[0], rise = p[2] - p[0];
    /* Both sides are worked out, which costs less than a branch that cannot be predicted. */
    const double sides[2] = {p[0] + sqrt(u * width * rise), p[1] - sqrt((1 - u) * width * (width - rise))};
    return around(sides[u * width > rise], (p[0] + p[1] + p[2]) / 3);
}

static Sample weibull(const gsl_rng *rng, const double *p) {
    double exponential = -log(gsl_rng_uniform(rng));
    return (Sample){p[0] + p[1] * pow(exponential, 1 / p[2]), exponential - 1};
}

Sample distribution_sample(Distribution distribution, UniformSource *source, const double *parameters) {
#define by_kernel NULL
    static Sample (*const samplers[])(const gsl_rng *, const double *) = {
#define X(name, function, parameters, flags) function,
        DISTRIBUTIONS(X)
#undef X
    };
    const gsl_rng rng = {.type = &source_type, .state = source};
    return samplers[distribution](&rng, parameters);
}

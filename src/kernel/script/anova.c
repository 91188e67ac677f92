/* ANOVA and EFFECTS: the analyses that an experiment runs on its matrix of results. */
#include <gsl/gsl_cdf.h>
#include <stdio.h>
#include <string.h>

#include "kernel/blocks/queues.h"
#include "kernel/expressions/operations.h"
#include "kernel/measurement.h"

/* A term is a set of the matrix's dimensions, one bit each. */
enum { TERMS = 1 << MOST_DIMENSIONS };

typedef struct {
    double count, sum, min, max;
} Margin;

typedef struct {
    const Matrix *matrix;
    unsigned factors;
    int highest_order;
    /* For each term, the data at each combination of its levels, stored where the other indices are 1. */
    Margin *margins[TERMS];
} Design;

typedef struct {
    char text[16 * MOST_DIMENSIONS];
} Caption;

static bool has_data(const Matrix *matrix, size_t cell) {
    return matrix->cells[cell].type != VALUE_UNSPECIFIED;
}

static size_t level_at(const Matrix *matrix, size_t cell, int dimension) {
    return cell / matrix->strides[dimension] % (size_t)matrix->sizes[dimension];
}

static Margin *margin_at(const Design *design, unsigned term, size_t cell) {
    size_t offset = 0;
    for (int i = 0; i < design->matrix->dimensions; i++)
        if (term >> i & 1) offset += level_at(design->matrix, cell, i) * design->matrix->strides[i];
    return &design->margins[term][offset];
}

static Design design_of(Simulation *sim, const Matrix *matrix, unsigned factors, int highest_order) {
    Design design = {matrix, factors, highest_order, {0}};
    for (unsigned term = 0; term < TERMS; term++) {
        if (term & ~factors) continue;
        design.margins[term] =
            heap_resize(sim, &sim->replication.heap, NULL, matrix->cell_count * sizeof(Margin));
        for (size_t cell = 0; cell < matrix->cell_count; cell++) {
            if (!has_data(matrix, cell)) continue;
            Margin *margin = margin_at(&design, term, cell);
            double x = matrix->cells[cell].number;
            *margin = margin->count ? (Margin){margin->count + 1, margin->sum + x, fmin(margin->min, x),
                                               fmax(margin->max, x)}
                                    : (Margin){1, x, x, x};
        }
    }
    return design;
}

static bool is_fitted(const Design *design, unsigned term) {
    return term && !(term & ~design->factors) && __builtin_popcount(term) <= design->highest_order;
}

/* The product, over the term's factors, of their levels that have data less `less`. */
static double level_product(const Design *design, unsigned term, int less) {
    double product = 1;
    for (int i = 0; i < design->matrix->dimensions; i++) {
        if (!(term >> i & 1)) continue;
        int levels = 0;
        for (int level = 0; level < design->matrix->sizes[i]; level++)
            levels += design->margins[1U << i][(size_t)level * design->matrix->strides[i]].count > 0;
        product *= levels - less;
    }
    return product;
}

/* Any two fitted terms must meet equally often at every combination of their levels. */
static bool is_orthogonal(const Design *design) {
    for (unsigned term = 0; term < TERMS; term++) {
        int order = __builtin_popcount(term);
        if (term & ~design->factors || order < 2 || order > 2 * design->highest_order) continue;
        double share = design->margins[0]->count / level_product(design, term, 0);
        for (size_t cell = 0; cell < design->matrix->cell_count; cell++)
            if (has_data(design->matrix, cell) && margin_at(design, term, cell)->count != share) return false;
    }
    return true;
}

/* By inclusion and exclusion over the means of the term's subsets. */
static double effect_at(const Design *design, unsigned term, size_t cell) {
    double effect = 0;
    for (unsigned subset = term;; subset = (subset - 1) & term) {
        const Margin *margin = margin_at(design, subset, cell);
        effect += (__builtin_parity(term ^ subset) ? -1 : 1) * margin->sum / margin->count;
        if (!subset) return effect;
    }
}

/* The factors' letters, each followed by its level at `cell` unless that is SIZE_MAX. */
static Caption caption_of(const Matrix *matrix, unsigned factors, unsigned term, size_t cell) {
    Caption caption = {""};
    for (int i = 0, letter = 'A'; i < matrix->dimensions; letter += (int)(factors >> i++ & 1)) {
        if (!(term >> i & 1)) continue;
        char *end = strchr(caption.text, '\0');
        *end = (char)letter;
        if (cell != SIZE_MAX) (void)snprintf(end + 1, 14, "%d ", (int)level_at(matrix, cell, i) + 1);
    }
    return caption;
}

/* By bisection, as GSL's own inverse aborts when it fails to converge. */
static double critical_f(double degrees, double error_degrees) {
    double low = 0, high = 1000;
    for (int i = 0; i < 50; i++)
        *(gsl_cdf_fdist_Q((low + high) / 2, degrees, fmin(error_degrees, 1e5)) > 0.05 ? &low : &high) =
            (low + high) / 2;
    return high;
}

static Table *residual_table(Simulation *sim, const Matrix *matrix) {
    char wanted[sizeof(Label) + 16];
    (void)snprintf(wanted, sizeof wanted, "%s_RESIDUALS", label_of(sim, &matrix->entity).text);
    for (Entity *entity = sim->replication.first_entity; entity; entity = entity->next_created)
        if (entity->kind == KIND_TABLE && strcmp(label_of(sim, entity).text, wanted) == 0)
            return (Table *)entity;
    return NULL;
}

/* Fills in each fitted term's sum of squares, and returns the error's. */
static double sum_squares(const Design *design, double squares[TERMS], Table *residuals) {
    double error = 0;
    if (residuals) empty_table(residuals);
    for (size_t cell = 0; cell < design->matrix->cell_count; cell++) {
        if (!has_data(design->matrix, cell)) continue;
        double residual = design->matrix->cells[cell].number - effect_at(design, 0, cell);
        for (unsigned term = 1; term < TERMS; term++) {
            double effect = is_fitted(design, term) ? effect_at(design, term, cell) : 0;
            squares[term] += effect * effect;
            residual -= effect;
        }
        error += residual * residual;
        if (residuals) tabulate(residuals, residual, 1);
    }
    return error;
}

static void list_treatments(Simulation *sim, const Design *design, double half_width_of_one) {
    journal(sim, "%-18s %7s %14s %14s %14s   %s", "Treatment", "Count", "Mean", "Minimum", "Maximum",
            "95% interval");
    for (size_t cell = 0; cell < design->matrix->cell_count; cell++) {
        const Margin *margin = &design->margins[design->factors][cell];
        if (!margin->count) continue;
        double mean = margin->sum / margin->count, half_width = half_width_of_one / sqrt(margin->count);
        journal(sim, "%-18s %7.0f %14.3f %14.3f %14.3f   (%.3f, %.3f)",
                caption_of(design->matrix, design->factors, design->factors, cell).text, margin->count, mean,
                margin->min, margin->max, mean - half_width, mean + half_width);
    }
}

/* Returns the standard error, or 0 if the data allow no analysis. */
static double analyse(Simulation *sim, const Design *design) {
    double squares[TERMS] = {0}, error_degrees = design->margins[0]->count - 1;
    for (unsigned term = 1; term < TERMS; term++)
        if (is_fitted(design, term)) error_degrees -= level_product(design, term, 1);
    if (design->margins[0]->count < 2 || error_degrees < 1 || !is_orthogonal(design)) {
        journal(sim,
                "warning: ANOVA of %s is left out: it needs an orthogonal design with data to spare for the "
                "error",
                label_of(sim, &design->matrix->entity).text);
        return 0;
    }
    double error = sum_squares(design, squares, residual_table(sim, design->matrix));
    double variance = finite_number(sim, error / error_degrees);
    if (!sim->observer.journal) return sqrt(variance);
    journal(sim, "ANOVA of %s", label_of(sim, &design->matrix->entity).text);
    journal(sim, "%-8s %16s %7s %16s %12s %12s", "Source", "Sum of squares", "Degrees", "Mean square", "F",
            "5% F");
    for (unsigned term = 1; term < TERMS; term++) {
        double degrees = is_fitted(design, term) ? level_product(design, term, 1) : 0;
        if (!degrees) continue;
        journal(sim, "%-8s %16.3f %7.0f %16.3f %12.3f %12.2f",
                caption_of(design->matrix, design->factors, term, SIZE_MAX).text, squares[term], degrees,
                squares[term] / degrees, squares[term] / degrees / variance,
                critical_f(degrees, error_degrees));
    }
    journal(sim, "%-8s %16.3f %7.0f %16.3f", "Error", error, error_degrees, variance);
    list_treatments(sim, design, sqrt(critical_f(1, error_degrees) * variance));
    return sqrt(variance);
}

Value op_anova(Simulation *sim, const Expr *expr) {
    note_personal(sim);
    const Matrix *matrix = entity_of(sim, KIND_MATRIX, expr->arguments[0]);
    int64_t replicates = whole_or(sim, expr->arguments[1], 0), order = whole_or(sim, expr->arguments[2], 0);
    if (replicates < 0 || replicates > matrix->dimensions || order < 1 || order > 3)
        stop(sim,
             "ANOVA needs a dimension of replicates from 0 to %d, and an order of interaction from 1 to 3",
             matrix->dimensions);
    Design design =
        design_of(sim, matrix, ((1U << matrix->dimensions) - 1) & ~(1U << replicates >> 1), (int)order);
    double standard_error = analyse(sim, &design);
    for (unsigned term = 0; term < TERMS; term++)
        heap_free(sim, &sim->replication.heap, design.margins[term]);
    return real_value(standard_error);
}

/* The mean over the cells that were run of the term's sign, times the result if `weighs`. */
static double contrast(const Matrix *matrix, unsigned term, bool weighs) {
    double sum = 0, count = 0;
    for (size_t cell = 0; cell < matrix->cell_count; cell++) {
        if (!has_data(matrix, cell)) continue;
        double x = weighs ? matrix->cells[cell].number : 1;
        for (int i = 0; i < matrix->dimensions; i++)
            x *= term >> i & 1 && level_at(matrix, cell, i) == 0 ? -1 : 1;
        sum += x;
        count++;
    }
    return ratio_or_zero(sum, count);
}

/* The aliases follow from which cells were run, so the defining contrasts are only quoted. */
Value op_effects(Simulation *sim, const Expr *expr) {
    note_personal(sim);
    const Matrix *matrix = entity_of(sim, KIND_MATRIX, expr->arguments[0]);
    NumberText room;
    const char *contrasts = text_of(sim, evaluate(sim, expr->arguments[1]), &room);
    for (int i = 0; i < matrix->dimensions; i++)
        if (matrix->sizes[i] != 2) stop(sim, "EFFECTS needs a matrix whose sizes are all 2");
    unsigned factors = (1U << matrix->dimensions) - 1;
    bool listed[TERMS] = {0};
    journal(sim, "EFFECTS in %s, %s", label_of(sim, &matrix->entity).text, contrasts);
    for (int order = 0; order <= matrix->dimensions; order++) {
        for (unsigned term = 0; term <= factors; term++) {
            if (listed[term] || __builtin_popcount(term) != order) continue;
            char aliases[TERMS * (MOST_DIMENSIONS + 4)] = "";
            for (unsigned other = 0, length = 0; other <= factors; other++) {
                double agreement = contrast(matrix, term ^ other, false);
                if (other == term || fabs(agreement) < 1) continue;
                listed[other] = true;
                length += (unsigned)snprintf(aliases + length, sizeof aliases - length, " = %s%s",
                                             agreement < 0 ? "-" : "",
                                             caption_of(matrix, factors, other, SIZE_MAX).text);
            }
            journal(sim, "%16.3f  %s%s", (term ? 2 : 1) * contrast(matrix, term, true),
                    term ? caption_of(matrix, factors, term, SIZE_MAX).text : "Mean", aliases);
        }
    }
    return integer_value(0);
}

#include "validate/calibration/fit.h"

#include <glib.h>
#include <gsl/gsl_errno.h>
#include <gsl/gsl_linalg.h>
#include <gsl/gsl_multimin.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <string.h>

enum { MOST_ROUNDS = 4, TRIES_PER_ROUND = 3, SIMPLEX_STEPS = 3000 };

static const double NOISE = 0.02;       /* errors count as squares below this, and in full above */
static const double PULL = 0.004;       /* towards the start, so that idle unknowns stay there */
static const double LONGEST_STEP = 0.8; /* of one unknown in one try */
static const double WORTHWHILE = 0.003; /* the gain in mean error for which another round is run */

static const double MOST_DOUBT_TO_MOVE = 0.3; /* if the rows had no more than NOISE */

typedef struct {
    const FitProblem *problem;
    double start[MAX_UNKNOWNS], point[MAX_UNKNOWNS];
    double *errors; /* at the point */
    double *slopes; /* a run of rows for each unknown */
    double reach;
    bool is_held[MAX_UNKNOWNS];
} Search;

static double cost_of(const Search *search, const double *point, const double *errors) {
    const FitProblem *problem = search->problem;
    double cost = 0;
    for (size_t row = 0; row < problem->row_count; row++)
        cost += hypot(errors[row], NOISE) / (double)problem->row_count;
    for (size_t i = 0; i < problem->unknown_count; i++)
        cost +=
            PULL * (problem->unknowns[i].is_trusted ? 25 : 1) * pow(point[i] - search->start[i], 2);
    return cost;
}

/* Any vector of the simplex stands for a point within the bounds and the reach. */
static void point_of(const Search *search, const gsl_vector *free, double *point) {
    for (size_t i = 0; i < search->problem->unknown_count; i++) {
        const Unknown *unknown = &search->problem->unknowns[i];
        double moved = search->point[i] + search->reach * tanh(gsl_vector_get(free, i));
        point[i] =
            search->is_held[i] ? search->point[i] : CLAMP(moved, unknown->least, unknown->most);
    }
}

static double modelled_error(const Search *search, const double *point, size_t row) {
    double error = search->errors[row];
    for (size_t i = 0; i < search->problem->unknown_count; i++)
        error +=
            search->slopes[i * search->problem->row_count + row] * (point[i] - search->point[i]);
    return error;
}

static double modelled_cost(const gsl_vector *free, void *context) {
    const Search *search = context;
    double point[MAX_UNKNOWNS];
    point_of(search, free, point);
    g_autofree double *errors = g_new(double, search->problem->row_count);
    for (size_t row = 0; row < search->problem->row_count; row++)
        errors[row] = modelled_error(search, point, row);
    return cost_of(search, point, errors);
}

/* Returns the cost that the model expects there. */
static double propose(Search *search, double *point) {
    size_t count = search->problem->unknown_count;
    gsl_multimin_function function = {modelled_cost, count, search};
    gsl_multimin_fminimizer *simplex =
        gsl_multimin_fminimizer_alloc(gsl_multimin_fminimizer_nmsimplex2, count);
    gsl_vector *origin = gsl_vector_calloc(count), *sizes = gsl_vector_alloc(count);
    gsl_vector_set_all(sizes, -0.3);
    gsl_multimin_fminimizer_set(simplex, &function, origin, sizes);
    for (unsigned step = 0; step < SIMPLEX_STEPS && simplex->size > 1e-5; step++)
        if (gsl_multimin_fminimizer_iterate(simplex) != GSL_SUCCESS)
            break;
    point_of(search, simplex->x, point);
    double cost = modelled_cost(simplex->x, search);
    gsl_vector_free(origin);
    gsl_vector_free(sizes);
    gsl_multimin_fminimizer_free(simplex);
    return cost;
}

static void measure_slopes(Search *search, double scale) {
    const FitProblem *problem = search->problem;
    double points[MAX_UNKNOWNS][MAX_UNKNOWNS];
    for (size_t i = 0; i < problem->unknown_count; i++) {
        const Unknown *unknown = &problem->unknowns[i];
        double step = unknown->probe * scale, moved = search->point[i] + step;
        memcpy(points[i], search->point, sizeof search->point);
        points[i][i] += moved < unknown->least || moved > unknown->most ? -step : step;
    }
    problem->evaluate(problem->context, points, problem->unknown_count, search->slopes);
    for (size_t i = 0; i < problem->unknown_count; i++) {
        double *slopes = search->slopes + i * problem->row_count;
        for (size_t row = 0; row < problem->row_count; row++)
            slopes[row] = (slopes[row] - search->errors[row]) / (points[i][i] - search->point[i]);
    }
}

/* Broyden's update: the least change to the slopes with which they explain the step just tried. */
static void learn_from(Search *search, const double *point, const double *errors) {
    const FitProblem *problem = search->problem;
    for (size_t row = 0; row < problem->row_count; row++) {
        double surprise = errors[row] - modelled_error(search, point, row), explained = 1e-6;
        double *slope = search->slopes + row;
        for (size_t i = 0; i < problem->unknown_count; i++)
            explained += fabs(slope[i * problem->row_count]) * pow(point[i] - search->point[i], 2);
        for (size_t i = 0; i < problem->unknown_count; i++, slope += problem->row_count)
            *slope += surprise * fabs(*slope) * (point[i] - search->point[i]) / explained;
    }
}

/* Returns the gain. */
static double try_steps(Search *search) {
    const FitProblem *problem = search->problem;
    g_autofree double *errors = g_new(double, problem->row_count);
    double first = cost_of(search, search->point, search->errors), best = first;
    for (unsigned tried = 0; tried < TRIES_PER_ROUND; tried++) {
        double point[MAX_UNKNOWNS] = {0};
        if (propose(search, point) > best - WORTHWHILE / 10)
            break;
        problem->evaluate(problem->context, &point, 1, errors);
        learn_from(search, point, errors);
        double cost = cost_of(search, point, errors);
        if (cost >= best) {
            search->reach /= 2;
            continue;
        }
        best = cost;
        memcpy(search->point, point, sizeof point);
        memcpy(search->errors, errors, problem->row_count * sizeof *errors);
    }
    return first - best;
}

/* From the covariance of a least-squares fit whose rows have this noise. Unknowns that are held
 * count as known. */
static void estimate_doubts(const Search *search, double noise, double *doubts) {
    size_t count = search->problem->unknown_count, rows = search->problem->row_count;
    gsl_matrix *information = gsl_matrix_calloc(count, count);
    gsl_matrix_const_view slopes = gsl_matrix_const_view_array(search->slopes, count, rows);
    for (size_t i = 0; i < count; i++)
        gsl_matrix_set(information, i, i, search->is_held[i] ? 1e12 : 1e-6);
    gsl_blas_dsyrk(CblasLower, CblasNoTrans, 1 / (noise * noise), &slopes.matrix, 1, information);
    bool is_known = gsl_linalg_cholesky_decomp1(information) == GSL_SUCCESS &&
                    gsl_linalg_cholesky_invert(information) == GSL_SUCCESS;
    for (size_t i = 0; i < count; i++)
        doubts[i] = is_known ? sqrt(gsl_matrix_get(information, i, i)) : INFINITY;
    gsl_matrix_free(information);
}

/* Holds what the rows can hardly see, or not tell from the others, the most doubtful first. A faint
 * slope would otherwise carry it far for a tiny gain. */
static void hold_the_unseen(Search *search) {
    size_t count = search->problem->unknown_count;
    memset(search->is_held, 0, sizeof search->is_held);
    for (size_t held = 0; held < count; held++) {
        double doubts[MAX_UNKNOWNS] = {0};
        estimate_doubts(search, NOISE, doubts);
        size_t worst = gsl_stats_max_index(doubts, 1, count);
        if (doubts[worst] < MOST_DOUBT_TO_MOVE)
            return;
        search->is_held[worst] = true;
    }
}

void fit_solve(FitProblem *problem) {
    gsl_set_error_handler_off(); /* the default one aborts */
    g_autofree double *errors = g_new(double, problem->row_count);
    g_autofree double *slopes = g_new(double, problem->row_count * problem->unknown_count);
    Search search = {.problem = problem, .errors = errors, .slopes = slopes};
    for (size_t i = 0; i < problem->unknown_count; i++)
        search.start[i] = search.point[i] = problem->unknowns[i].value;
    problem->evaluate(problem->context, &search.point, 1, errors);
    double gain = INFINITY;
    for (unsigned round = 0; round < MOST_ROUNDS && gain > WORTHWHILE; round++) {
        measure_slopes(&search, round == 0 ? 1 : 0.5);
        hold_the_unseen(&search);
        search.reach = LONGEST_STEP;
        gain = try_steps(&search);
    }
    double doubts[MAX_UNKNOWNS] = {0};
    problem->mean_error = 0;
    for (size_t row = 0; row < problem->row_count; row++)
        problem->mean_error += fabs(errors[row]) / (double)problem->row_count;
    estimate_doubts(&search, NOISE + problem->mean_error, doubts);
    for (size_t i = 0; i < problem->unknown_count; i++) {
        problem->unknowns[i].value = search.point[i];
        problem->unknowns[i].doubt = search.is_held[i] ? INFINITY : doubts[i];
    }
}

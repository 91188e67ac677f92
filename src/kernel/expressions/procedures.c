#include "kernel/expressions/procedures.h"

Value run_procedure(Simulation *sim, int index) {
    if (sim->engine) return sim->engine->procedures[index](sim);
    const Step *steps = sim->model->procedures[index].steps;
    Value result = integer_value(0);
    for (int next = 0; next != STEP_DONE;) next = run_step(sim, &steps[next], &result);
    return result;
}

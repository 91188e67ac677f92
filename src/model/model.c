#include "model/model.h"

const Outline *model_outline(const Model *model) { return &model->outline; }

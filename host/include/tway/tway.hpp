#pragma once

// The whole public interface. Each of these can also be included alone.
#include "tway/context.hpp"
#include "tway/coverage.hpp"
#include "tway/errors.hpp"
#include "tway/generate.hpp"
#include "tway/limits.hpp"
#include "tway/locate.hpp"
#include "tway/model.hpp"
#include "tway/outcome.hpp"
#include "tway/prioritize.hpp"
#include "tway/rows.hpp"
#include "tway/simulate.hpp"
#include "tway/suite.hpp"
#include "tway/table.hpp"

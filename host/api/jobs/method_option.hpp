#pragma once

#include "api/jobs/options.hpp"
#include "tway/generate.hpp"

namespace tway::jobs {

/// --method, for the commands that generate a suite.
inline void declare_method(Options& options, Method& method) {
  options.choice<Method>("--method", method,
                         {{"auto", Method::kAuto},
                          {"smallest", Method::kSmallest},
                          {"ipog", Method::kIpog},
                          {"dda", Method::kDda},
                          {"tsg", Method::kTsg},
                          {"art", Method::kArt},
                          {"hybrid", Method::kHybrid},
                          {"medici", Method::kMedici},
                          {"cphf", Method::kCphf}},
                         "How the suite is generated. Default: auto. smallest searches for longer");
}

}  // namespace tway::jobs

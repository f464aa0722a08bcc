#pragma once

/// Defined at build time, from assets.cpp.in.
namespace tway::report {

/// Chart.js as installed, with its licence notice at the top.
extern const char* const kChartLibrary;
extern const char* const kPageStyle;
extern const char* const kPageScript;

}  // namespace tway::report

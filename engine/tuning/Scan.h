#pragma once

#include "engine/tuning/TrialRunner.h"

#include <optional>

namespace tracklens {

inline constexpr std::size_t maxScanSteps = 200;

struct ScanPoint {
    CutValues values;
    std::optional<Measurement> measurement; ///< empty until it is measured
};

/// A sweep of one or two cuts.
struct Scan {
    std::vector<VariedCut> cuts;
    std::vector<CutValues> axes;   ///< the values of each cut, ascending
    std::vector<ScanPoint> points; ///< the first cut changes fastest
    std::size_t measured = 0;
};

/// `steps` values along each cut, or as many as differ. Throws Error.
Scan planScan(std::vector<VariedCut> cuts, std::size_t steps);

/// Measures the points, and calls `progress` after every few. Throws Error or Cancelled; the points measured so far
/// stay.
void runScan(Scan& scan, TrialRunner& runner, const std::stop_token& stop = {},
             const std::function<void()>& progress = {});

/// The points that are measured.
std::string formatScanCsv(const Scan& scan);

} // namespace tracklens

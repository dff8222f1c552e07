#pragma once

#include "engine/analysis/PreparedTruth.h"
#include "engine/config/ParameterTable.h"

#include <string>

namespace tracklens {

struct WindowFit {
    /// Of a layer pair together with its mirror, where the two are pooled.
    struct Pair {
        std::size_t trueCells = 0;
        std::size_t keptBefore = 0; ///< by all of its windows
        std::size_t kept = 0;
        bool isFitted = false; ///< else it has too few true cells, and keeps its windows
        Index pooledWith = noIndex;
    };

    Parameters parameters;
    std::vector<Pair> pairs;
    std::size_t events = 0;
    std::size_t fewestCells = 0; ///< that a pair needs
};

/// Sets the windows of every layer pair from true cells: two hits of a selected particle on the pair's layers.
/// The windows are the per-pair cuts on Δφ, z, r, Δr and Δz, as far as their switches are on.
class WindowFitter {
public:
    explicit WindowFitter(Settings settings, const TruthSelection& selection = {});

    /// Keeps only the measured values. Throws Error unless the event has truth and is of the first one's detector.
    void add(const std::shared_ptr<const Event>& event);

    /// The narrowest windows, with equal tails at every end, that together keep at least `share` of each pair's true
    /// cells. With `poolMirrors`, a pair and its mirror get reflected windows. Throws Error.
    WindowFit fit(double share, bool poolMirrors = true) const;

    /// One limit of a pair, with what it measures of each true cell.
    struct End {
        const ParameterSpec* spec = nullptr;
        bool isUpperLimit = true;
        std::vector<double> values = {};
    };

private:
    std::vector<End> pooled(Index pair, Index mirror) const;
    std::size_t keptBy(const Parameters& parameters, Index pair) const;

    Settings m_settings;
    TruthSelection m_selection;
    std::shared_ptr<const Detector> m_detector;
    std::vector<std::vector<End>> m_ends; ///< by pair
    std::size_t m_events = 0;
};

/// A few sentences: what the windows keep now and kept before, and which pairs were left as they were.
std::string windowFitText(const WindowFit& fit, const Detector& detector);

} // namespace tracklens

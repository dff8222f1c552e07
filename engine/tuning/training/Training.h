#pragma once

#include "engine/model/Error.h"
#include "engine/tuning/TrialRunner.h"

#include <functional>

namespace tracklens {

struct TrainingPlan {
    double holdOut = 0.25; ///< the share of the events that judge the selector and are not trained on; at least one
    std::uint64_t seed = 1;
    /// Else the cuts on links, χ² and TIP are opened, unless they already serve a selector, so that the score can
    /// choose.
    bool keepCuts = false;
    /// Else the one at which twice the efficiency less fakes and duplicates is highest, on the events that are trained
    /// on.
    std::optional<double> minScore = {};
};

/// The figures are of the held-out events.
struct Training {
    Parameters parameters; ///< a whole preset, with the selector
    Measurement learned;
    Measurement cuts;                   ///< the starting cuts, without any selector
    std::optional<Measurement> earlier; ///< the starting preset, if it had a selector
    std::size_t trainedEvents = 0;
    std::size_t candidates = 0; ///< that the first network learned from
};

/// The selector did worse than the cuts.
class SelectorRefused : public Error {
public:
    SelectorRefused(const std::string& message, std::string table) : Error(message), figures(std::move(table)) {}

    std::string figures; ///< as trainingText
};

/// Gets the share done, from 0 to 1, and a few words on the step in hand.
using TrainingProgress = std::function<void(double, std::string_view)>;

/// Needs two or more events with truth. The same events, settings and plan give the same parameters.
/// Throws SelectorRefused, Error or Cancelled.
Training trainSelector(const Testbed& testbed, const TrainingPlan& plan = {}, const TrainingProgress& progress = {},
                       const std::stop_token& stop = {});

/// A few lines: what was trained on, and a table of the held-out figures.
std::string trainingText(const Training& training);

} // namespace tracklens

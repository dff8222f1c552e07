#pragma once

#include "engine/cli/Interruption.h"
#include "engine/cli/SettledSamples.h"
#include "engine/cli/TruthArguments.h"
#include "engine/tuning/TrialRunner.h"

namespace tracklens {

/// What `scan` and `tune` both take.
struct TuningArguments : TruthArguments {
    std::vector<std::string> varied;
    bool noCache = false;

    void addWithCutsTo(CLI::App& app);

    /// Reads all the events. Both throw Error.
    Testbed loadTestbed() const;
    std::vector<VariedCut> variedCuts(const Testbed& testbed) const;
};

/// Throws Error unless one set of settings can serve both. Two measurements of one beam spot differ a little.
void checkSameConditions(const Sample& a, const Sample& b);

/// Such as "480 trials on 16 events in 2.1 s (229 trials/s, cpu)".
std::string speedText(std::uint64_t trials, std::size_t events, double seconds, const BackendInfo& backend);

} // namespace tracklens

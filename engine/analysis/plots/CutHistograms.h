#pragma once

// The distribution of a cut's variable is that of the candidates that pass every other cut of its stage. So the
// passing side is what the engine keeps, and the other side is what moving this one cut would add.

#include "engine/analysis/PreparedTruth.h"
#include "engine/analysis/plots/Plot.h"
#include "engine/config/ParameterTable.h"

#include <optional>
#include <stop_token>

namespace tracklens {

/// A finished run, with its graph and the tracks of every quality.
struct InspectedRun {
    std::shared_ptr<const Event> event;
    Settings settings;
    std::shared_ptr<const Result> result;
    std::shared_ptr<const PreparedTruth> truth = {}; ///< null if there is none
};

/// Whose hits a candidate is made of. Without truth all are Fake.
enum class Origin : std::uint8_t { Selected, OtherParticle, Fake };

struct CutHistogram {
    struct Counts {
        std::array<std::uint64_t, 3> passing{}; ///< by Origin
        std::array<std::uint64_t, 3> failing{};
    };

    const ParameterSpec* spec = nullptr;
    Index element = noIndex;
    std::string_view what;    ///< the variable in words
    std::string_view objects; ///< such as "cells"
    double limit = 0;
    bool isUpperLimit = true;
    Binning binning;
    std::vector<Counts> bins; ///< with one more at each end, for the values beyond

    std::uint64_t passing() const;
    std::uint64_t failing() const;
};

/// One for each numeric cut of a group, and each of its elements, that met a candidate. Throws Cancelled.
std::vector<CutHistogram> cutHistograms(const InspectedRun& run, Stage group, const std::stop_token& stop = {});

/// The same for the cuts that are single numbers, in a fraction of the time.
std::vector<CutHistogram> generalHistograms(const InspectedRun& run, Stage group, const std::stop_token& stop = {});

/// One for each numeric cut of a layer pair, even if the pair is not built. An element that defers to a general cut
/// has one too, with the limit that is in force. Throws Cancelled.
std::vector<CutHistogram> pairHistograms(const InspectedRun& run, Index pair, const std::stop_token& stop = {});

/// The same for the cuts of all layers.
std::vector<CutHistogram> layerHistograms(const InspectedRun& run, const std::stop_token& stop = {});

/// True against fake, or passing against failing if there is no truth.
Plot plotOf(const CutHistogram& histogram, bool withTruth);

/// χ² against pT of the fitted n-tuplets, with the largest χ² that a track of three and of four hits may have.
Plot chi2Plot(const InspectedRun& run);

struct CutRange {
    const ParameterSpec* spec = nullptr;
    Index element = noIndex;
    double low = 0;
    double high = 0;
};

struct CandidatesInRange {
    struct Candidate {
        std::vector<Index> hits; ///< inside out
        bool passed = false;
        double value = 0;
        bool isUpperLimit = true;
    };
    std::vector<Candidate> sample; ///< an even one, if there are more than were asked for
    std::size_t count = 0;
};

/// The entries of a cut's histogram whose value lies in a range. Throws Cancelled.
CandidatesInRange candidatesInRange(const InspectedRun& run, const CutRange& range, std::size_t most,
                                    const std::stop_token& stop = {});

} // namespace tracklens

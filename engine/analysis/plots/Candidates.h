#pragma once

#include "engine/analysis/plots/CutHistograms.h"
#include "engine/reco/Inspection.h"

namespace tracklens {

/// Receives the candidates that pass all the cuts of their stage, or fail just one.
class CandidateSink {
public:
    virtual ~CandidateSink() = default;
    /// `checks` are all the cuts, or the one that failed. `objects` names the kind, such as "cells".
    virtual void take(std::span<const CutCheck> checks, std::span<const Index> hits, Origin origin,
                      std::string_view objects) = 0;
    /// If not, the cuts of single layer pairs may be left out, which saves most of the time.
    virtual bool wantsElements() const { return true; }
};

/// Applies the cuts of one group to everything that the stage before it made. Throws Cancelled.
void scanCandidates(const InspectedRun& run, Stage group, CandidateSink& sink, const std::stop_token& stop);

/// Shows both sides of a limit, and stays as it is while the limit moves within it.
Binning binningFor(const ParameterSpec& spec, const CutCheck& check, const Detector& detector);

/// Of a candidate that stands for `particle`, which may be noIndex.
inline Origin originOf(const InspectedRun& run, Index particle) {
    if (!run.truth || particle == noIndex)
        return Origin::Fake;
    return run.truth->facts(particle).selected ? Origin::Selected : Origin::OtherParticle;
}

inline Origin originOf(const InspectedRun& run, std::span<const Index> hits) {
    return originOf(run, run.truth ? run.truth->particleOf(hits) : noIndex);
}

} // namespace tracklens

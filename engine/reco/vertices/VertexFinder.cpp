#include "engine/reco/vertices/VertexFinder.h"

#include "engine/backend/CpuBackend.h"
#include "engine/model/Error.h"
#include "engine/reco/vertices/FitVertices.h"

#include <memory>

namespace tracklens {
namespace {

TrackFit fitOfTrackAtBeam(const TrackAtBeam& track, std::size_t index) {
    const auto require = [&](bool holds, const char* what) {
        if (!holds)
            throw Error("track " + std::to_string(index) + ": " + what);
    };
    const auto isWithin = [](float value, float low) { return value >= low && value <= 1e9F; };
    require(isWithin(track.z, -1e9F), "z must be a number from -1e9 to 1e9 cm");
    require(isWithin(track.sigmaZ, 1e-9F), "the error in z must be a number from 1e-9 to 1e9 cm");
    require(isWithin(track.pt, 1e-9F), "pT must be a number from 1e-9 to 1e9 GeV");
    require(std::isfinite(track.tipSignificance), "the significance of TIP must be a finite number");
    require(isWithin(track.sigmaInversePt, 0), "the error of 1/pT must be a number from 0 to 1e9 per GeV");
    TrackFit fit;
    fit.helix = {.tip = track.tipSignificance, .qOverPt = 1 / track.pt, .zip = track.z};
    fit.covariance = {.tip = 1, .qOverPt = square(track.sigmaInversePt), .zip = square(track.sigmaZ)};
    return fit;
}

void readMixture(const VertexWorkspace& w, FoundVertices& found) {
    for (Index track = 0; track < w.tracks.capacity; ++track) {
        const Index position = w.vertices.positionOf[track];
        found.probabilities.push_back(position == noIndex ? 0 : w.vertices.probability[position]);
    }
    const Mixture mixture(w, mixtureRounds - 1);
    for (Index k = 0; k < mixture.size(); ++k) {
        found.candidates.push_back({mixture[k].z, mixture[k].tracks, PruneCandidates{w, 0}.choiceOf(k).gain});
        found.tracksOfLargest = mixture.tracksOfLargest();
    }
}

} // namespace

FoundVertices findVertices(std::span<const TrackFit> tracks, const Parameters& parameters) {
    if (tracks.size() > noIndex / 4)
        throw Error("vertices can be found among at most " + std::to_string(noIndex / 4) + " tracks");
    const auto count = static_cast<Index>(tracks.size());
    Cuts cuts;
    cuts.vertex = parameters.vertex;
    cuts.vertexCuts = resolveVertexCuts(parameters);
    cuts.vertexCuts.minLayers = {};
    Summary summary{};
    summary.ntuplets.tracks.stored = count;

    VertexWorkspace w;
    w.cuts = &cuts;
    w.summary = &summary;
    w.tracks.capacity = count;
    std::vector<std::shared_ptr<void>> blocks;
    const auto allocate = [&]<class... T>(Per, std::size_t perTrack, T*&... arrays) {
        const std::size_t size = perTrack * count + 2 * maskBits; // padded as in Storage
        ((arrays = static_cast<T*>(blocks.emplace_back(std::make_shared<T[]>(size)).get())), ...);
    };
    allocate(Per::Track, 1, w.tracks.state, w.fit.result, w.fit.unsorted);
    w.vertices.forEachArray(allocate);
    std::ranges::transform(tracks, w.fit.result, [](const TrackFit& fit) { return StoredFit{fit}; });
    std::fill_n(w.tracks.state, count, TrackState{0, 0, Quality::HighPurity, Verdict::Kept});

    CpuBackend backend(1);
    backend.run({}, [&] { findVertices(backend, w); });

    FoundVertices found;
    found.vertices.assign(w.vertices.ranked, w.vertices.ranked + summary.vertices.found.stored);
    for (Index track = 0; track < count; ++track)
        found.vertexOfTrack.push_back(vertexOf(w.vertices, track));
    if (parameters.vertex.useMixture)
        readMixture(w, found);
    return found;
}

FoundVertices findVertices(std::span<const TrackAtBeam> tracks, const Parameters& parameters) {
    std::vector<TrackFit> fits;
    fits.reserve(tracks.size());
    for (const TrackAtBeam& track : tracks)
        fits.push_back(fitOfTrackAtBeam(track, fits.size()));
    return findVertices(std::span<const TrackFit>(fits), parameters);
}

} // namespace tracklens

#pragma once

// The features that a track has by itself. Most enter as logarithms, so that a network sees ratios; the
// small terms that are added keep those finite. A change to any of these numbers needs the selectors trained again.

#include "engine/reco/cells/LinkCuts.h"
#include "engine/reco/quality/Ranking.h"

namespace tracklens {

TL_HOST_DEVICE inline float& at(TrackFeatures& features, Feature which) {
    return features[static_cast<std::size_t>(which)];
}

class OwnFeatures {
public:
    TL_HOST_DEVICE OwnFeatures(const QualityWorkspace& w, Index track)
        : m_w(w), m_fit(w.fit.result[track]), m_state(w.tracks.state[track]), m_hits(w.tracks.hitsOf(track)),
          m_cells(w.tracks.cellsOf(track)) {}

    TL_HOST_DEVICE TrackFeatures measure() const {
        preload<5>(m_state.hitCount, [&](Index k) {
            const Index hit = m_hits[k];
            const HitPoint point = m_w.hits.point(hit);
            return loadOf(point.z, point.r, point.sizeY, m_w.input[m_w.hits.row[hit]].sigmaU, m_w.cells.offsets[hit],
                          m_w.fit.entryCount[hit], m_w.hits.layer[hit],
                          m_w.cells.outer[m_cells[lesser(k, m_state.layerCount - Index{2})]],
                          m_w.cells.inner[m_cells[lesser(k, m_state.layerCount - Index{2})]]);
        });
        TrackFeatures features{};
        ofFit(features);
        ofHits(features);
        ofClusters(features);
        ofHoles(features);
        return features;
    }

private:
    TL_HOST_DEVICE void ofFit(TrackFeatures& f) const {
        const Helix& helix = m_fit.helix;
        const TrackCovariance& covariance = m_fit.covariance;
        const float curvature2 = square(helix.qOverPt) + 1e-4F; // flat above 100 GeV
        at(f, Feature::Chi2) = logarithm(m_fit.chi2 + 0.1F);
        at(f, Feature::TipSignificance) = logarithm(1 + square(helix.tip) / covariance.tip);
        at(f, Feature::TipError) = logarithm(covariance.tip);
        at(f, Feature::ZipError) = logarithm(covariance.zip);
        at(f, Feature::PtError) = logarithm(covariance.qOverPt / curvature2);
        at(f, Feature::Pt) = -logarithm(curvature2) / 2;
        at(f, Feature::Eta) = logarithm(absolute(helix.cotTheta) + std::sqrt(1 + square(helix.cotTheta)));

        float kink2 = 0;
        for (Index k = 0; k + 2 < m_state.layerCount; ++k) {
            const RootRatio kink =
                misalignment(m_w.hits.point(m_w.cells.inner[m_cells[k]]), m_w.hits.point(m_w.cells.outer[m_cells[k]]),
                             m_w.hits.point(m_w.cells.outer[m_cells[k + 1]]), 1);
            kink2 = greater(kink2, kink.numerator / (kink.denominator + 1e-12F));
        }
        at(f, Feature::Kink) = logarithm(kink2 / curvature2 + 1e-8F);
    }

    TL_HOST_DEVICE void ofHits(TrackFeatures& f) const {
        Index barrelHits = 0;
        Index cells = 0;
        Index tracks = 0;
        Index fewestTracks = noIndex;
        float errors = 0;
        forEachOf(m_hits, m_state.hitCount, [&](Index hit) {
            barrelHits += m_w.layers[m_w.hits.layer[hit]].isBarrel;
            cells += m_w.cells.offsets[hit + 1] - m_w.cells.offsets[hit];
            tracks += m_w.fit.entryCount[hit];
            fewestTracks = lesser(fewestTracks, m_w.fit.entryCount[hit]);
            errors += m_w.input[m_w.hits.row[hit]].sigmaU;
        });
        const auto count = static_cast<float>(m_state.hitCount);
        at(f, Feature::Layers) = m_state.layerCount;
        at(f, Feature::TwinHits) = count - static_cast<float>(m_state.layerCount);
        at(f, Feature::BarrelHits) = static_cast<float>(barrelHits);
        at(f, Feature::FirstRadius) = logarithm(m_w.hits.r[m_hits[0]] + 0.01F);
        at(f, Feature::LastRadius) = logarithm(m_w.hits.r[m_hits[m_state.hitCount - 1]] + 0.01F);
        at(f, Feature::HitErrors) = logarithm(errors / count + 1e-5F);
        at(f, Feature::CellsOnHits) = logarithm(static_cast<float>(cells) / count);
        at(f, Feature::FewestTracksOnHit) = logarithm(static_cast<float>(fewestTracks));
        at(f, Feature::TracksOnHits) = logarithm(static_cast<float>(tracks) / count);
    }

    /// Each cluster's length less the one that the slope gives, in pixels. A cluster is at least one pixel long,
    /// which is 8 in the units of sizeY.
    TL_HOST_DEVICE void ofClusters(TrackFeatures& f) const {
        const float slope = absolute(m_fit.helix.cotTheta);
        const float inBarrel = 8 + m_w.cuts->selector.sizePerSlope * slope;
        const float onDisk = 8 + m_w.cuts->selector.sizePerSlope / greater(slope, 0.1F);
        float count = 0;
        float least = 0;
        float most = 0;
        float sum = 0;
        forEachOf(m_hits, m_state.hitCount, [&](Index hit) {
            if (!(m_w.hits.sizeY[hit] > 0))
                return;
            const float excess =
                (m_w.hits.sizeY[hit] - (m_w.layers[m_w.hits.layer[hit]].isBarrel ? inBarrel : onDisk)) / 8;
            least = count == 0 ? excess : lesser(least, excess);
            most = count == 0 ? excess : greater(most, excess);
            if (hit == m_hits[0])
                at(f, Feature::FirstCluster) = compressed(excess);
            sum += absolute(excess);
            count += 1;
        });
        at(f, Feature::SizedHits) = count;
        at(f, Feature::ShortestCluster) = compressed(least);
        at(f, Feature::LongestCluster) = compressed(most);
        at(f, Feature::ClusterMismatch) = compressed(sum / greater(count, 1.0F));
    }

    /// Linear near 0, and never beyond ±4.
    TL_HOST_DEVICE static float compressed(float pixels) { return pixels / (1 + absolute(pixels) / 4); }

    /// The layers that a straight line in r–z crosses without a hit. One counts in full from 1 cm inside its edge.
    TL_HOST_DEVICE void ofHoles(TrackFeatures& f) const {
        const Helix& helix = m_fit.helix;
        const float firstR = m_w.hits.r[m_hits[0]];
        const float lastR = m_w.hits.r[m_hits[m_state.hitCount - 1]];
        const float tanTheta = helix.cotTheta == 0 ? 0 : 1 / helix.cotTheta;
        float before = 0;
        float between = 0;
        float after = 0;
        std::uint64_t withHit[maxLayers / 64] = {};
        forEachOf(m_hits, m_state.hitCount, [&](Index hit) {
            withHit[m_w.hits.layer[hit] / 64] |= std::uint64_t{1} << m_w.hits.layer[hit] % 64;
        });
        for (Index id = 0; id < m_w.layerCount; ++id) {
            const LayerCuts& layer = m_w.layers[id];
            const float r = layer.isBarrel ? layer.position : (layer.position - helix.zip) * tanTheta;
            const float along = layer.isBarrel ? helix.zip + r * helix.cotTheta : r;
            const float depth = lesser(greater(0.0F, lesser(along - layer.from, layer.to - along)), 1.0F);
            const float hole =
                depth * static_cast<float>(static_cast<int>(layer.isPaired & ~(withHit[id / 64] >> id % 64)));
            before += hole * static_cast<float>(r < firstR);
            between += hole * static_cast<float>((r >= firstR) & (r <= lastR));
            after += hole * static_cast<float>(r > lastR);
        }
        at(f, Feature::HolesBefore) = before;
        at(f, Feature::HolesBetween) = between;
        at(f, Feature::HolesAfter) = after;
    }

    const QualityWorkspace& m_w;
    const TrackFit& m_fit;
    TrackState m_state;
    const Index* m_hits;
    const Index* m_cells;
};

} // namespace tracklens

#include "engine/analysis/ImportedTracks.h"

#include "engine/io/text/FileError.h"
#include "engine/reco/Inspection.h"

#include <algorithm>
#include <numbers>
#include <set>
#include <unordered_map>

namespace tracklens {
namespace {

class TrackImport {
public:
    TrackImport(const ListedTracks& listed, const std::shared_ptr<const Event>& event, const Settings& settings)
        : m_listed(listed), m_event(*event), m_settings(settings), m_inspector(event, settings) {
        for (Index hit = 0; listed.idsAreMeasurements && hit < m_event.hits.size(); ++hit)
            m_byMeasurement.emplace(m_event.measurementIds.empty() ? hit : m_event.measurementIds[hit], hit);
    }

    Result run() {
        for (const ListedTrack& track : m_listed.tracks)
            add(track);
        m_result.vertices = m_listed.vertices.value_or(std::vector<Vertex>());
        completeVertices();
        m_facts.hasVertices = m_listed.vertices.has_value();
        m_facts.notes = m_listed.notes;
        note(m_lacking, m_listed.idsAreMeasurements
                            ? " measurements are not among the event's hits; the tracks are matched by the rest"
                            : " hit ids are not in the event; they count as hits of no particle");
        note(m_outside,
             " hits lie outside the layers that are reconstructed; they count in the matching, not in our fit");
        note(m_short, " tracks have fewer than three hits, and are not counted");
        note(m_unfitted, " tracks have no parameters, and too few hits on our layers for a fit");
        if (2 * m_scattered > m_result.tracks.size())
            note(m_scattered, " tracks have hits that do not line up: is the file of another event, or does it count "
                              "hits from another number?");
        m_result.imported = std::make_shared<ImportFacts>(std::move(m_facts));
        return std::move(m_result);
    }

private:
    void note(std::size_t count, std::string_view what) {
        if (count > 0)
            m_facts.notes.push_back(concat(m_listed.origin, ": ", count, what));
    }

    Index hitOf(std::int64_t id) const {
        if (m_listed.idsAreMeasurements) {
            const auto found = m_byMeasurement.find(static_cast<std::uint64_t>(id));
            return found == m_byMeasurement.end() ? noIndex : found->second;
        }
        const auto found = std::ranges::lower_bound(m_event.hitIds, id);
        return found == m_event.hitIds.end() || *found != id ? noIndex
                                                             : static_cast<Index>(found - m_event.hitIds.begin());
    }

    bool isScattered(std::span<const Index> hits) const {
        const auto phiOf = [&](Index hit) {
            return std::atan2(m_event.hits[hit].position.y, m_event.hits[hit].position.x);
        };
        return std::ranges::adjacent_find(hits, [&](Index a, Index b) {
                   return std::abs(std::remainder(phiOf(a) - phiOf(b), 2 * std::numbers::pi)) > 0.8;
               }) != hits.end();
    }

    /// With both q/pT and the curvature, and about the beam spot.
    Helix completed(Helix helix) const {
        const Vector3& beam = m_settings.beamSpot;
        const double bz = m_settings.field.at(beam).z;
        if (helix.qOverPt == 0)
            helix.qOverPt = static_cast<float>(helix.curvature / (gevPerTeslaCm * bz));
        else
            helix.curvature = static_cast<float>(gevPerTeslaCm * bz * helix.qOverPt);
        if (!m_listed.isAboutOrigin || beam == Vector3{})
            return helix;
        const Vector3 at = helix.positionAt(0);
        return Helix::fromParticle({at.x - beam.x, at.y - beam.y, at.z - beam.z}, helix.momentum(), helix.charge(), bz);
    }

    /// Takes a Σ pT² or an ndof that the file leaves out from the tracks that name the vertex, if any do.
    void completeVertices() {
        std::vector<Index> counts(m_result.vertices.size());
        std::vector<double> sums(counts.size());
        for (const Track& track : m_result.tracks) {
            if (track.vertex == noIndex)
                continue;
            ++counts[track.vertex];
            if (track.fit.valid())
                sums[track.vertex] +=
                    std::pow(std::min<double>(track.fit.helix.pt(), m_settings.parameters.vertex.ptMax), 2);
        }
        for (std::size_t k = 0; k < counts.size(); ++k) {
            Vertex& vertex = m_result.vertices[k];
            if (vertex.ndof == noIndex && counts[k] > 0)
                vertex.ndof = counts[k] - 1;
            if (std::isnan(vertex.sumPt2) && sums[k] > 0)
                vertex.sumPt2 = static_cast<float>(sums[k]);
        }
    }

    void add(const ListedTrack& listed) {
        std::vector<Index> hits(listed.hitIds.size());
        std::ranges::transform(listed.hitIds, hits.begin(), [&](std::int64_t id) { return hitOf(id); });
        const auto lacking = static_cast<Index>(std::erase(hits, noIndex));
        std::ranges::stable_sort(hits, {}, [&](Index hit) {
            const Vector3& at = m_event.hits[hit].position;
            return std::hypot(at.x - m_settings.beamSpot.x, at.y - m_settings.beamSpot.y);
        });
        std::vector<Index> fitted = hits;
        const std::size_t outside =
            std::erase_if(fitted, [&](Index hit) { return m_event.hits[hit].layer == noLayer; });
        m_outside += listed.fit.valid() ? 0 : outside;
        std::set<Index> layers;
        for (const Index hit : fitted)
            layers.insert(m_event.hits[hit].layer);

        Track track{.fit = listed.fit,
                    .firstHit = static_cast<Index>(m_result.trackHits.size()),
                    .vertex = m_listed.vertices ? listed.vertex : noIndex,
                    .hitCount = static_cast<std::uint8_t>(hits.size()),
                    .layerCount = static_cast<std::uint8_t>(layers.size()),
                    .quality = listed.hitIds.size() < 3 ? Quality::Bad : listed.quality};
        if (track.vertex != noIndex && track.vertex >= m_listed.vertices->size())
            failIn(m_listed.origin, "a track names the vertex ", track.vertex, ", which the vertices file lacks");
        if (track.fit.valid())
            track.fit.helix = completed(track.fit.helix);
        else
            track.fit = m_inspector.fit(fitted, m_settings.parameters.fit.useRiemannFit);
        m_lacking += lacking;
        m_short += listed.hitIds.size() < 3 ? 1 : 0;
        m_unfitted += listed.hitIds.size() >= 3 && !track.fit.valid() ? 1 : 0;
        m_scattered += isScattered(hits) ? 1 : 0;
        m_facts.lackingHits.push_back(m_listed.idsAreMeasurements ? 0 : lacking);
        m_result.tracks.push_back(track);
        m_result.trackHits.insert(m_result.trackHits.end(), hits.begin(), hits.end());
    }

    const ListedTracks& m_listed;
    const Event& m_event;
    const Settings& m_settings;
    Inspector m_inspector;
    std::unordered_map<std::uint64_t, Index> m_byMeasurement;
    Result m_result;
    ImportFacts m_facts;
    std::size_t m_lacking = 0;
    std::size_t m_outside = 0;
    std::size_t m_short = 0;
    std::size_t m_unfitted = 0;
    std::size_t m_scattered = 0;
};

} // namespace

Result importTracks(const ListedTracks& listed, const std::shared_ptr<const Event>& event, const Settings& settings) {
    return TrackImport(listed, event, settings).run();
}

} // namespace tracklens

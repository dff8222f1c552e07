#include "engine/io/event/TruthFiles.h"

#include "engine/io/Limits.h"
#include "engine/io/event/EventRows.h"
#include "engine/io/event/ParticleIds.h"
#include "engine/io/event/TrueCollisions.h"
#include "engine/io/text/Numbers.h"
#include "engine/model/Detector.h"

#include <algorithm>
#include <cmath>
#include <unordered_map>

namespace tracklens {
namespace {

constexpr std::uint64_t noMeasurement = ~std::uint64_t{0};

struct TruthRow {
    std::int64_t hitId;
    std::uint64_t particle;
    double weight;
    std::size_t line;
};

/// What to add to the truth's ids to get the hits'. Throws Error if both files state ids, and differ by one.
int countingOffset(const std::vector<TruthRow>& rows, const HitTable& hits, const std::string& origin) {
    if (rows.empty() || hits.ids.empty())
        return 0;
    const auto [lowest, highest] = std::ranges::minmax(rows, {}, &TruthRow::hitId);
    if (!hits.hasIds)
        return lowest.hitId == 0 && highest.hitId < hits.ids.back() ? 1 : 0;
    if (const std::int64_t first = hits.ids.front(); (first == 0 || first == 1) && lowest.hitId == 1 - first &&
                                                     highest.hitId - lowest.hitId == hits.ids.back() - first)
        failAt(origin, lowest.line, "hit_id is counted from ", lowest.hitId, " here, and from ", first, " in ",
               hits.origin, "; count alike in both");
    return 0;
}

/// TrackML and ACTS write 0 for noise. Programs that count their particles from 0 do not.
bool zeroIsParticle(bool isListed, const HitOwners& owners, std::vector<std::string>* notes) {
    const auto zeros = std::ranges::count(owners.particleIds, 0);
    if (zeros == 0 || (!isListed && std::ranges::count(owners.particleIds, ParticleIds::none) == 0))
        return false;
    std::unordered_map<std::uint64_t, std::ptrdiff_t> counts;
    std::ptrdiff_t most = maxLayersOnTrack / 2;
    for (const std::uint64_t id : owners.particleIds) {
        if (id != 0 && id < ParticleIds::unlisted)
            most = std::max(most, ++counts[id]);
    }
    if (zeros > 2 * most && isListed && notes)
        notes->emplace_back("Particle 0 is listed, but has too many hits to be one particle: they are taken for noise. "
                            "Mark noise with -1 to tell the two apart");
    return zeros <= 2 * most;
}

} // namespace

HitOwners parseTruth(std::string_view text, const std::string& origin, const HitTable& hits,
                     const TableOptions& options) {
    Table table(text, origin, {{"hit_id"}, ParticleIds::names}, options);
    const Column hitId = table.require({"hit_id"});
    const auto weight = table.find({"charge_fraction", "fraction", "weight"});
    ParticleIds particle = ParticleIds::require(table);
    OneEvent oneEvent(table, options);
    std::vector<TruthRow> rows;
    while (table.next()) {
        oneEvent.check(table);
        const double share = weight ? parseReal(table.text(*weight)).value_or(0) : 0;
        rows.push_back({table.integer(hitId), particle.read(table), std::isnan(share) ? 0 : share, table.line()});
    }
    particle.checkNotRounded(table);

    // A hit that is left out has no particle, but does not say that noise is written as −1.
    HitOwners owners{origin, std::vector<std::uint64_t>(hits.ids.size(), ParticleIds::unlisted)};
    const int offset = countingOffset(rows, hits, origin);
    owners.countsFromZero = offset != 0;
    owners.renamed = table.renamed();
    std::vector<const TruthRow*> rowOfHit(hits.ids.size());
    for (const TruthRow& row : rows) {
        const std::optional<std::size_t> hit = hits.indexOf(row.hitId + offset);
        if (!hit) {
            if (owners.strayRows++ == 0)
                owners.firstStrayLine = row.line;
            continue;
        }
        const auto rank = [](const TruthRow& r) { return std::pair(-r.weight, ParticleIds::precedence(r.particle)); };
        const TruthRow*& best = rowOfHit[*hit];
        owners.sharedHits += best && best->particle != row.particle;
        if (!best || rank(row) < rank(*best))
            best = &row;
        owners.particleIds[*hit] = best->particle;
    }
    return owners;
}

void applyMeasurementMap(std::string_view text, const std::string& origin, HitTable& spacePoints,
                         const TableOptions& options) {
    Table table(text, origin, {{"measurement_id"}, {"hit_id"}}, options);
    const Column measurement = table.require({"measurement_id"});
    const Column hit = table.require({"hit_id"});
    std::unordered_map<std::uint64_t, std::uint64_t> rowOf;
    rowOf.reserve(table.rowsAtMost(limits::hits, "hits"));
    while (table.next())
        rowOf.try_emplace(table.bits(measurement), table.bits(hit)); // a merged cluster goes to its first hit
    for (std::uint64_t& id : spacePoints.measurements) {
        const auto found = rowOf.find(id);
        id = found == rowOf.end() ? noMeasurement : found->second;
    }
}

HitOwners ownersOfSpacePoints(const HitTable& spacePoints, const HitTable& simulated) {
    HitOwners owners{simulated.origin, {}};
    if (simulated.particleIds.empty())
        return owners;
    for (std::size_t i = 0; i < spacePoints.measurements.size(); ++i) {
        const std::uint64_t row = spacePoints.measurements[i];
        const Hit& point = spacePoints.hits[i];
        if (row != noMeasurement &&
            (row >= simulated.hits.size() || simulated.hits[row].module != point.module ||
             simulated.layerIds[simulated.hits[row].layer] != spacePoints.layerIds[point.layer]))
            failIn(simulated.origin, "these seem to be the hits of another event: space point ", spacePoints.ids[i],
                   " of ", spacePoints.origin, " names row ", row, ", which is not on its module");
        owners.particleIds.push_back(row == noMeasurement ? ParticleIds::unlisted : simulated.particleIds[row]);
    }
    return owners;
}

ParticleTable parseParticleTable(std::string_view text, const std::string& origin, double cmPerUnit,
                                 const TableOptions& options) {
    const Names chargeNames{"q", "charge"};
    Table table(text, origin, {ParticleIds::names, {"vx"}, {"vy"}, {"vz"}, {"px"}, {"py"}, {"pz"}, chargeNames},
                options);
    ParticleIds id = ParticleIds::require(table);
    const VectorColumns vertex = table.requireVector("v", Dimension::Length, cmPerUnit);
    const VectorColumns momentum = table.requireVector("p", Dimension::Momentum, 1);
    const Column charge = table.require(chargeNames);
    const auto type = table.find({"particle_type", "pdg_id", "pdg"});
    const auto named = table.find(
        {"collision", "collision_id", "collision_index", "primary_vertex", "primary_vertex_id", "pv", "pv_id"});
    const auto primary = named ? std::nullopt : table.find({"vertex_primary", "particle_id_pv"});
    const auto collision = named ? named : primary;
    OneEvent oneEvent(table, options);

    struct Row {
        Particle particle;
        std::int64_t collision;
        std::size_t line;
    };
    std::vector<Row> rows;
    rows.reserve(table.rowsAtMost(limits::hits, "particles"));
    while (table.next()) {
        oneEvent.check(table);
        // Not Table::position: a neutrino or a decay far away may start outside any detector.
        const Particle particle{id.read(table), table.vector(vertex), table.vector(momentum),
                                static_cast<float>(table.real(charge)),
                                table.filled(type) ? static_cast<int>(table.integer(*type)) : 0};
        const bool standsForNoise = particle.id == 0 && particle.momentum == Vector3{};
        if (particle.id != ParticleIds::none && !standsForNoise)
            rows.push_back({particle, table.filled(collision) ? table.integer(*collision) : -1, table.line()});
    }
    id.checkNotRounded(table);

    std::ranges::sort(rows, {}, [](const Row& row) { return std::pair(row.particle.id, row.line); });
    if (rows.size() > 1 && rows[1].particle.id == 0) // particles without an id
        std::erase_if(rows, [](const Row& row) { return row.particle.id == 0; });
    ParticleTable result{{}, vertex[2].scale, momentum[0].scale, "", table.renamed()};
    std::vector<Particle>& particles = result.particles;
    CollisionLabels labels{collision ? table.title(*collision) : "", {}, primary.has_value()};
    for (const Row& row : rows) {
        if (!particles.empty() && particles.back().id == row.particle.id)
            failAt(origin, row.line, "duplicate particle_id ", row.particle.id, ": line ",
                   rows[particles.size() - 1].line, " has it too; have the ids been rounded?");
        particles.push_back(row.particle);
        labels.values.push_back(row.collision);
    }
    result.assumption = numberCollisions(particles, labels);
    return result;
}

std::vector<Particle> parseParticles(std::string_view text, const std::string& origin, double cmPerUnit) {
    return parseParticleTable(text, origin, cmPerUnit).particles;
}

Truth linkTruth(std::vector<Particle> particles, const HitOwners& owners, std::vector<std::string>* notes) {
    std::unordered_map<std::uint64_t, Index> indexOf{{ParticleIds::none, noIndex}, {ParticleIds::unlisted, noIndex}};
    if (!zeroIsParticle(std::ranges::count(particles, 0, &Particle::id) > 0, owners, notes))
        indexOf.emplace(0, noIndex);
    for (Index i = 0; i < particles.size(); ++i)
        indexOf.emplace(particles[i].id, i);
    const bool idsTellCollisions = idsHoldCollisions(particles);
    Truth truth{std::move(particles), {}};
    truth.particleOfHit.reserve(owners.particleIds.size());
    for (const std::uint64_t id : owners.particleIds) {
        const auto [place, isNew] = indexOf.try_emplace(id, truth.particles.size());
        if (isNew)
            truth.particles.push_back({.id = id,
                                       .origin = {},
                                       .momentum = {},
                                       .hasKinematics = false,
                                       .collisionNumber = idsTellCollisions ? noIndex : 0});
        truth.particleOfHit.push_back(place->second);
    }
    return truth;
}

} // namespace tracklens

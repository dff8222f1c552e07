#include "engine/io/event/TruthFiles.h"

#include "engine/io/Limits.h"
#include "engine/io/event/ParticleIds.h"

#include <algorithm>
#include <unordered_map>

namespace tracklens {
namespace {

constexpr std::uint64_t noMeasurement = ~std::uint64_t{0};

} // namespace

HitOwners parseTruth(std::string_view text, const std::string& origin, const HitTable& hits) {
    Table table(text, origin, {{"hit_id"}, ParticleIds::names});
    const Column hitId = table.require({"hit_id"});
    ParticleIds particle = ParticleIds::require(table);
    HitOwners owners{origin, std::vector<std::uint64_t>(hits.ids.size())};
    std::vector<Index> lineOfHit(hits.ids.size());
    while (table.next()) {
        const std::uint64_t id = particle.read(table);
        const std::optional<std::size_t> hit = hits.indexOf(table.integer(hitId));
        if (!hit) {
            if (owners.strayRows++ == 0)
                owners.firstStrayLine = table.line();
        } else if (lineOfHit[*hit] != 0 && owners.particleIds[*hit] != id) {
            table.failValue(hitId, concat("is a duplicate: line ", lineOfHit[*hit], " gives it to another particle"));
        } else {
            lineOfHit[*hit] = table.line();
            owners.particleIds[*hit] = id;
        }
    }
    particle.checkNotRounded(table);
    return owners;
}

void applyMeasurementMap(std::string_view text, const std::string& origin, HitTable& spacePoints) {
    Table table(text, origin, {{"measurement_id"}, {"hit_id"}});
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
        owners.particleIds.push_back(row == noMeasurement ? 0 : simulated.particleIds[row]);
    }
    return owners;
}

std::vector<Particle> parseParticles(std::string_view text, const std::string& origin, double cmPerUnit) {
    const Names chargeNames{"q", "charge"};
    Table table(text, origin, {ParticleIds::names, {"vx"}, {"vy"}, {"vz"}, {"px"}, {"py"}, {"pz"}, chargeNames});
    ParticleIds id = ParticleIds::require(table);
    const VectorColumns vertex = table.requireVector("v", Dimension::Length, cmPerUnit);
    const VectorColumns momentum = table.requireVector("p", Dimension::Momentum, 1);
    const Column charge = table.require(chargeNames);
    const auto type = table.find({"particle_type", "pdg_id", "pdg"});
    std::vector<std::pair<Particle, std::size_t>> rows;
    rows.reserve(table.rowsAtMost(limits::hits, "particles"));
    while (table.next()) {
        // Not Table::position: a neutrino or a decay far away may start outside any detector.
        const Particle particle{id.read(table), table.vector(vertex), table.vector(momentum),
                                static_cast<float>(table.real(charge)),
                                table.filled(type) ? static_cast<int>(table.integer(*type)) : 0};
        if (particle.id != 0)
            rows.emplace_back(particle, table.line());
    }
    id.checkNotRounded(table);
    std::ranges::sort(rows, {}, [](const auto& row) { return std::pair(row.first.id, row.second); });
    std::vector<Particle> particles;
    particles.reserve(rows.size());
    for (const auto& [particle, line] : rows) {
        if (!particles.empty() && particles.back().id == particle.id)
            failAt(origin, line, "duplicate particle_id ", particle.id, ": line ", rows[particles.size() - 1].second,
                   " has it too; have the ids been rounded?");
        particles.push_back(particle);
    }
    return particles;
}

Truth linkTruth(std::vector<Particle> particles, const HitOwners& owners) {
    std::unordered_map<std::uint64_t, Index> indexOf{{0, noIndex}};
    for (Index i = 0; i < particles.size(); ++i)
        indexOf.emplace(particles[i].id, i);
    Truth truth{std::move(particles), {}};
    truth.particleOfHit.reserve(owners.particleIds.size());
    for (const std::uint64_t id : owners.particleIds) {
        const auto [place, isNew] = indexOf.try_emplace(id, truth.particles.size());
        if (isNew)
            truth.particles.push_back({.id = id, .origin = {}, .momentum = {}, .hasKinematics = false});
        truth.particleOfHit.push_back(place->second);
    }
    return truth;
}

} // namespace tracklens

#include "engine/io/EventWriter.h"

#include "engine/io/DetectorFile.h"
#include "engine/io/OutputFile.h"
#include "engine/io/event/TrueCollisions.h"
#include "engine/io/text/Strings.h"

#include <algorithm>

namespace tracklens {
namespace {

/// In mm, with the nine digits that give the same float in cm again.
void appendLengths(std::string& text, std::initializer_list<float> lengths) {
    for (const float cm : lengths)
        (text += ',') += roundedText(10.0 * cm, 9);
}

std::string hitsCsv(const Event& event) {
    std::string text = "hit_id,x,y,z,volume_id,layer_id,module_id,sigma_u,sigma_v,size_v\n";
    for (std::size_t i = 0; i < event.hits.size(); ++i) {
        const Hit& hit = event.hits[i];
        if (hit.layer == noLayer)
            continue;
        const Layer& layer = event.detector->layers[hit.layer];
        text += std::to_string(event.hitIds[i]);
        appendLengths(text, {hit.position.x, hit.position.y, hit.position.z});
        text += concat(',', layer.volumeId, ',', static_cast<std::int32_t>(layer.layerId), ',',
                       hit.module == noIndex ? "-1" : std::to_string(hit.module));
        appendLengths(text, {hit.sigmaU, hit.sigmaV});
        appendCsvNumbers(text, {static_cast<float>(hit.sizeY) / 8});
        text += '\n';
    }
    return text;
}

void writeTruth(const std::filesystem::path& folder, const Event& event) {
    const Truth& truth = event.truth;
    std::string owners = "hit_id,particle_id\n";
    const std::string noise = std::ranges::count(truth.particles, 0, &Particle::id) > 0 ? "-1" : "0";
    const bool idsTellCollisions = idsHoldCollisions(truth.particles);
    std::vector<Index> hitCounts(truth.particles.size());
    for (std::size_t hit = 0; hit < truth.particleOfHit.size(); ++hit) {
        const Index particle = truth.particleOfHit[hit];
        if (event.hits[hit].layer == noLayer)
            continue;
        owners += concat(event.hitIds[hit], ',',
                         particle == noIndex ? noise : std::to_string(truth.particles[particle].id), '\n');
        if (particle != noIndex)
            ++hitCounts[particle];
    }
    std::string particles =
        concat("particle_id,vx,vy,vz,px,py,pz,q,nhits,particle_type", idsTellCollisions ? "\n" : ",vertex_primary\n");
    for (std::size_t i = 0; i < truth.particles.size(); ++i) {
        const Particle& particle = truth.particles[i];
        if (!particle.hasKinematics)
            continue;
        particles += std::to_string(particle.id);
        appendLengths(particles, {particle.origin.x, particle.origin.y, particle.origin.z});
        appendCsvNumbers(particles, {particle.momentum.x, particle.momentum.y, particle.momentum.z, particle.charge});
        particles += concat(',', hitCounts[i], ',', particle.pdgCode,
                            idsTellCollisions ? "" : concat(',', particle.collision()), '\n');
    }
    writeFileAtomically(folder / (event.name + "-truth.csv"), owners);
    writeFileAtomically(folder / (event.name + "-particles.csv"), particles);
}

std::string modulesCsv(const std::vector<Module>& modules) {
    std::string text = "volume_id,layer_id,module_id,cx,cy,cz,rot_xu,rot_xv,rot_xw,rot_yu,rot_yv,rot_yw,"
                       "rot_zu,rot_zv,rot_zw,module_minhu,module_maxhu,module_hv,pitch_u,pitch_v\n";
    for (const Module& module : modules) {
        const Vector3& u = module.axisU;
        const Vector3& v = module.axisV;
        text += concat(module.volumeId, ',', static_cast<std::int32_t>(module.layerId), ',', module.moduleId);
        appendLengths(text, {module.centre.x, module.centre.y, module.centre.z});
        appendCsvNumbers(
            text, {u.x, v.x, u.y * v.z - u.z * v.y, u.y, v.y, u.z * v.x - u.x * v.z, u.z, v.z, u.x * v.y - u.y * v.x});
        appendLengths(text, {module.halfUAtMinV, module.halfUAtMaxV, module.halfV, module.pitchU, module.pitchV});
        text += '\n';
    }
    return text;
}

} // namespace

void writeEvent(const std::filesystem::path& folder, const Event& event) {
    if (event.hasTruth() || event.hits.empty())
        writeTruth(folder, event);
    writeFileAtomically(folder / (event.name + "-hits.csv"), hitsCsv(event));
}

void writeGeometry(const std::filesystem::path& folder, const Event& event) {
    if (event.modules)
        writeFileAtomically(folder / "detectors.csv", modulesCsv(*event.modules));
    if (std::ranges::count(bundledDetectors(), event.detector) == 0)
        saveDetector(folder / detectorFileName, *event.detector);
}

} // namespace tracklens

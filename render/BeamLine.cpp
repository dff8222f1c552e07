#include "render/BeamLine.h"

#include <algorithm>
#include <cmath>

namespace tracklens {

double beamLineHeight(double pt) {
    return std::clamp(std::log10(pt / 0.2) / 2, 0.05, 1.1);
}

void addTrackOnBeamLine(Collection& points, Collection& lines, const Snapshot& snapshot, Index track, Rgba colour) {
    const Track& own = snapshot.result->tracks[track];
    if (!own.fit.valid())
        return;
    const ObjectRef object{ObjectKind::Track, track};
    const Vector3 top{own.fit.helix.zip, static_cast<float>(beamLineHeight(own.fit.helix.pt())), 0};
    const float error = std::sqrt(std::fmax(own.fit.covariance.zip, 0.0F));
    if (own.vertex != noIndex)
        lines.add({{snapshot.result->vertices[own.vertex].z, 0, 0}, top}, colour.withOpacity(0.3), object);
    lines.add({{top.x - error, top.y, 0}, {top.x + error, top.y, 0}}, colour, object);
    points.add({top}, colour, object);
}

void addVertexOnBeamLine(Collection& points, Collection& lines, const Snapshot& snapshot, Index vertex, Rgba colour) {
    const Vertex& own = snapshot.result->vertices[vertex];
    const ObjectRef object{ObjectKind::Vertex, vertex};
    const float left = own.z - own.sigmaZ;
    const float right = own.z + own.sigmaZ;
    constexpr float serif = 0.015F;
    lines.add({{left, 0, 0}, {right, 0, 0}}, colour, object);
    for (const float end : {left, right})
        lines.add({{end, -serif, 0}, {end, serif, 0}}, colour, object);
    points.add({{own.z, 0, 0}}, colour, object);
}

} // namespace tracklens

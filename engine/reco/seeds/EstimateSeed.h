#pragma once

#include "engine/model/Seed.h"
#include "engine/reco/fit/FitHits.h"

#include <Eigen/Geometry>

namespace tracklens {

TL_HOST_DEVICE inline Vector3d inDoubles(const Vector3& vector) {
    return {vector.x, vector.y, vector.z};
}

TL_HOST_DEVICE inline Vector2d localPosition(const Hit& hit, const FitSource& source) {
    const Vector3d position = inDoubles(hit.position);
    if (hit.frame < source.moduleCount) {
        const Module& module = source.modules[hit.frame];
        const Vector3d offset = position - inDoubles(module.centre);
        return {offset.dot(inDoubles(module.axisU)), offset.dot(inDoubles(module.axisV))};
    }
    const double r = position.head<2>().norm();
    return {r * arcTangent(position.y(), position.x()), source.layers[hit.layer].isBarrel ? position.z() : r};
}

/// The helix through three hits, about the field at the first. The covariance is a setting, not a measurement.
TL_HOST_DEVICE inline Seed estimateSeed(const Hit& bottom, const Hit& middle, const Hit& top, const FitSource& source,
                                        const SeedParameters& setup) {
    const Vector3 field = source.setup.field.at(bottom.position);
    const double strength = inDoubles(field).norm();
    const Vector3d toMiddle = inDoubles(middle.position) - inDoubles(bottom.position);
    const Vector3d toTop = inDoubles(top.position) - inDoubles(bottom.position);
    const Vector3d axisZ = inDoubles(field) / strength;
    const Vector3d sideways = axisZ.cross(toMiddle);
    const Vector3d axisY = sideways / sideways.norm();
    const Vector3d axisX = axisY.cross(axisZ);

    const Vector2d last(toTop.dot(axisX), toTop.dot(axisY));
    const Circle circle = Circle::through(Vector2d::Zero(), {toMiddle.dot(axisX), 0}, last);
    const double rise = toTop.dot(axisZ) / circle.locate(last).arc;
    const double across = 1 / std::sqrt(1 + rise * rise);
    const Vector3d direction = across * (circle.b.y() * axisX - circle.b.x() * axisY + rise * axisZ);
    const double sinTheta = direction.head<2>().norm();
    const double qOverP = across * circle.k / (gevPerTeslaCm * strength);

    const Vector2d local = localPosition(bottom, source);
    const std::array<double, 6> values{
        local.x(), local.y(), arcTangent(direction.y(), direction.x()), arcTangent(sinTheta, direction.z()), qOverP, 0};
    const double thetaVariance = setup.inflation[Seed::Theta] * square(setup.sigma[Seed::Theta]);
    const double fromMomentum = square(setup.sigmaQOverPt * sinTheta) + square(setup.sigmaPtRelative * qOverP) +
                                thetaVariance * square(qOverP * direction.z() / sinTheta);
    Seed seed{{}, {}, bottom.position, field, true};
    for (std::size_t k = 0; k < values.size(); ++k) {
        seed.parameters[k] = static_cast<float>(values[k]);
        seed.variances[k] =
            static_cast<float>(setup.inflation[k] * (square(setup.sigma[k]) + (k == Seed::QOverP ? fromMomentum : 0)));
        if (!std::isfinite(seed.parameters[k] + seed.variances[k]))
            return {};
    }
    return seed;
}

} // namespace tracklens

#include "engine/conditions/BeamFit.h"

#include <Eigen/Core>
#include <Eigen/LU>

#include <algorithm>
#include <map>

namespace tracklens {

namespace {

// Hadron colliders' beams, in cm and rad. They bound the errors where the sample has too few collisions to show them.
constexpr double beamWidth = 0.002;
constexpr double beamLength = 3;
constexpr double beamSlope = 0.002;

/// A track reduced to what the vote needs.
struct Voter {
    float sinPhi;
    float cosPhi;
    float tip;
    float halfCurvature;
    float window;

    explicit Voter(const TrackFit& fit, double leastWindow = 0)
        : sinPhi(std::sin(fit.helix.phi)), cosPhi(std::cos(fit.helix.phi)), tip(fit.helix.tip),
          halfCurvature(fit.helix.curvature / 2),
          window(std::max(static_cast<float>(leastWindow), 1.5F * std::sqrt(fit.covariance.tip))) {}

    float tipFrom(float x, float y) const {
        const float right = tip - (x * sinPhi - y * cosPhi);
        const float ahead = x * cosPhi + y * sinPhi;
        return right + halfCurvature * (right * right + ahead * ahead);
    }
};

/// The number of collisions behind the tracks, each counted by its share of them: (Σ n)² / Σ n².
double effectiveCollisions(const std::vector<const BeamTrack*>& tracks) {
    constexpr double binCm = 0.2;
    std::map<std::pair<Index, long>, double> counts;
    for (const BeamTrack* track : tracks)
        ++counts[{track->event, std::lround(track->fit.helix.zip / binCm)}];
    double squares = 0;
    for (const auto& [bin, count] : counts)
        squares += count * count;
    return static_cast<double>(tracks.size() * tracks.size()) / squares;
}

} // namespace

bool BeamFit::differsFrom(const Vector3& point) const {
    constexpr double leastShift = 0.003;
    const double dx = double{position.x} - point.x;
    const double dy = double{position.y} - point.y;
    return std::hypot(dx, dy) > leastShift && std::hypot(dx / error.x, dy / error.y) > 5;
}

double BeamTrack::tipFrom(const Vector3& point) const {
    return Voter(fit).tipFrom(point.x, point.y);
}

std::optional<Vector3> voteForBeam(std::span<const BeamTrack> tracks, double reach) {
    constexpr std::size_t mostVoters = 1000; // the most precise; more would only take longer
    const double step = std::max(0.01, reach / 50);
    std::vector<Voter> voters;
    for (const BeamTrack& track : tracks)
        voters.emplace_back(track.fit, step);
    std::ranges::stable_sort(voters, {}, &Voter::window);
    if (voters.size() > mostVoters)
        voters.erase(voters.begin() + mostVoters, voters.end());
    const auto countWithin = [&](const Vector3& point, float windows) {
        return static_cast<double>(std::ranges::count_if(voters, [&](const Voter& voter) {
            return std::fabs(voter.tipFrom(point.x, point.y)) < windows * voter.window;
        }));
    };

    Vector3 best;
    double most = countWithin(best, 1);
    const auto steps = static_cast<int>(reach / step);
    for (int i = -steps; i <= steps; ++i) {
        for (int j = -steps; j <= steps; ++j) {
            const Vector3 point{static_cast<float>(i * step), static_cast<float>(j * step), 0};
            if (const double count = i * i + j * j <= steps * steps ? countWithin(point, 1) : 0; count > most) {
                most = count;
                best = point;
            }
        }
    }
    // Chance combinations of hits miss the point by any distance, so the side bands tell how many there are.
    const double chance = (countWithin(best, 5) - countWithin(best, 2)) / 3;
    const bool standsOut = most - chance >= 0.7 * leastBeamTracks && most - chance > 6 * std::sqrt(chance);
    return standsOut ? std::optional(best) : std::nullopt;
}

std::optional<BeamFit> fitBeam(std::span<const BeamTrack> tracks, const Vector3& start) {
    constexpr int rounds = 8;
    constexpr double largestError = 0.02; // cm
    BeamFit beam{start, {}, 0};
    Eigen::Vector2d slope = Eigen::Vector2d::Zero();
    double window = 0.06; // cm; it shrinks to 3 σ
    for (int round = 0; round < rounds; ++round, window /= 1.5) {
        Eigen::Matrix4d normal =
            Eigen::Vector4d(1e-6, 1e-6, 1 / (beamSlope * beamSlope), 1 / (beamSlope * beamSlope)).asDiagonal();
        Eigen::Vector4d sum = Eigen::Vector4d::Zero();
        std::vector<const BeamTrack*> near;
        double chi2 = 0;
        double sumZ = 0;
        double sumZ2 = 0;
        for (const BeamTrack& track : tracks) {
            const Helix& helix = track.fit.helix;
            const Eigen::Vector2d across(std::sin(helix.phi), -std::cos(helix.phi));
            const double z = double{helix.zip} - beam.position.z;
            const double tip = track.tipFrom(beam.position);
            const double residual = tip - z * slope.dot(across);
            const double variance = track.fit.covariance.tip + beamWidth * beamWidth;
            if (std::fabs(residual) > std::max(window, 3 * std::sqrt(variance)))
                continue;
            const Eigen::Vector4d derivatives(across.x(), across.y(), z * across.x(), z * across.y());
            normal += derivatives * derivatives.transpose() / variance;
            sum += derivatives * tip / variance;
            chi2 += residual * residual / variance;
            sumZ += z;
            sumZ2 += z * z;
            near.push_back(&track);
        }
        if (near.size() < leastBeamTracks)
            return std::nullopt;

        const auto count = static_cast<double>(near.size());
        const Eigen::Matrix4d covariance = normal.inverse();
        const Eigen::Vector4d solution = covariance * sum;
        const double meanZ = sumZ / count;
        const double collisions = effectiveCollisions(near);
        const auto at = [&](int axis, float before) {
            return static_cast<float>(before + solution[axis] + meanZ * solution[2 + axis]);
        };
        const auto errorOf = [&](int axis) {
            return static_cast<float>(
                std::sqrt(covariance(axis, axis) * std::max(1., chi2 / count) + beamWidth * beamWidth / collisions));
        };
        const double length = std::sqrt(std::max(sumZ2 / count - meanZ * meanZ, beamLength * beamLength));
        slope = solution.tail<2>();
        beam = {{at(0, beam.position.x), at(1, beam.position.y), static_cast<float>(beam.position.z + meanZ)},
                {errorOf(0), errorOf(1), static_cast<float>(length / std::sqrt(collisions))},
                near.size()};
    }
    return beam.error.x < largestError && beam.error.y < largestError ? std::optional(beam) : std::nullopt;
}

} // namespace tracklens

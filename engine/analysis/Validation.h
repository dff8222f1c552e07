#pragma once

#include "engine/analysis/PreparedTruth.h"

namespace tracklens {

enum class HelixParameter : std::uint8_t { Phi, Tip, InversePt, CotTheta, Zip };
inline constexpr std::size_t helixParameterCount = 5;

struct Kinematics {
    double pt = 0;
    double eta = 0;
    double phi = 0;
};

/// The samples behind the figures and plots. Those of several events add up.
struct Validation {
    /// A particle that passes the selection, or fails only its cut on pT.
    struct ParticleSample {
        Kinematics at;
        bool selected = false;
        bool found = false;
    };
    struct TrackSample {
        Kinematics at;
        TrackKind kind = TrackKind::Fake;
    };
    /// The first track of a selected particle, if it has four hits or more. Both arrays go by HelixParameter.
    struct FitSample {
        Kinematics at;
        std::array<double, helixParameterCount> residuals{}; ///< fitted less true; that of q/pT is times the true pT
        std::array<double, helixParameterCount> pulls{};
    };
    struct CollisionSample {
        double z = 0;
        int visibleParticles = 0;
        bool found = false;
    };

    Score score;
    std::vector<ParticleSample> particles;
    std::vector<TrackSample> tracks;
    std::vector<FitSample> fits;
    std::vector<CollisionSample> collisions;
    std::uint64_t eventsWithoutHardCollision = 0;

    Validation& operator+=(const Validation& other);
};

Validation validationOf(const PreparedTruth& truth, const Result& result);

/// Half the central 68.3 % interval; NaN if there are no values.
double centralWidth(std::vector<double> values);

struct Figure {
    std::string_view key;
    double value = 0; ///< NaN if there is nothing to measure
    double error = 0; ///< statistical
};

/// Efficiency, fake rate, resolutions, pull widths and the vertices' figures, under the keys of `validate --json`.
std::vector<Figure> figuresOf(const Validation& validation);

/// The statistical error of a centralWidth() of `count` values, were they Gaussian.
double widthError(double width, std::size_t count);

} // namespace tracklens

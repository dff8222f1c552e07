#pragma once

#include "engine/analysis/PreparedTruth.h"

namespace tracklens {

enum class HelixParameter : std::uint8_t { Phi, Tip, InversePt, CotTheta, Zip };
inline constexpr std::size_t helixParameterCount = 5;

/// How tables and plots name a helix parameter.
struct FitQuantity {
    HelixParameter parameter;
    const char* key;
    const char* name;
    const char* unitKey; ///< these three are of its residual
    const char* unit;
    double scale;

    std::string residualKey() const { return std::string("residual_") + key + "_" + unitKey; }
    std::string residualTitle() const { return std::string(name) + " (" + unit + ")"; }
    std::string pullKey() const { return std::string("pull_") + key; }
};

inline constexpr std::array fitQuantities{
    FitQuantity{HelixParameter::InversePt, "inv_pt", "q/pT", "percent", "%", 100},
    FitQuantity{HelixParameter::Tip, "tip", "TIP", "um", "µm", 1e4},
    FitQuantity{HelixParameter::Zip, "zip", "ZIP", "um", "µm", 1e4},
    FitQuantity{HelixParameter::Phi, "phi", "φ", "mrad", "mrad", 1e3},
    FitQuantity{HelixParameter::CotTheta, "cot_theta", "cot θ", "milli", "10⁻³", 1e3}};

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
        std::array<double, helixParameterCount> pulls{};     ///< NaN where the track has no error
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
    /// Adds only what figuresOf() needs.
    void addFigures(const Validation& other);
};

Validation validationOf(const PreparedTruth& truth, const Result& result);

/// Of a particle and its track; nothing unless that has four hits and a fit.
std::optional<Validation::FitSample> fitSampleOf(const PreparedTruth& truth, Index particle, const Track& track);

/// Half the central 68.3 % interval; NaN if there are no values.
double centralWidth(std::vector<double> values);

struct Figure {
    std::string_view key;
    double value = 0; ///< NaN if there is nothing to measure
    double error = 0; ///< statistical
};

/// Efficiency, fake rate, resolutions, pull widths and the vertices' figures, under the keys of `validate --json`.
std::vector<Figure> figuresOf(const Validation& validation);

/// The two that `validate --by-tracks` adds. They are NaN if there are vertices and no track names one.
std::vector<Figure> figuresByTracksOf(const Score& score);

/// How one of those is shown: its value times `scale`, to one decimal.
struct FigureTitle {
    std::string_view key;
    const char* title;
    double scale;
    int better; ///< +1 if more is better, −1 if less is, else 0
};

inline constexpr std::array mainFigures{FigureTitle{"efficiency", "Efficiency (%)", 100, 1},
                                        FigureTitle{"fake_rate", "Fakes (%)", 100, -1},
                                        FigureTitle{"duplicate_rate", "Duplicates (%)", 100, -1},
                                        FigureTitle{"vertex_efficiency", "Vertex efficiency (%)", 100, 1},
                                        FigureTitle{"vertex_fake_rate", "Fake vertices (%)", 100, -1},
                                        FigureTitle{"pt_resolution", "σ(pT)/pT (%)", 100, -1},
                                        FigureTitle{"tip_resolution_um", "σ(TIP) (µm)", 1, -1},
                                        FigureTitle{"zip_resolution_um", "σ(ZIP) (µm)", 1, -1},
                                        FigureTitle{"tracks_per_event", "Tracks per event", 1, 0}};

/// The statistical error of a centralWidth() of `count` values, were they Gaussian.
double widthError(double width, std::size_t count);

} // namespace tracklens

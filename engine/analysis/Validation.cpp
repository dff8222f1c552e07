#include "engine/analysis/Validation.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>
#include <numbers>

namespace tracklens {
namespace {

constexpr int leastHitsForResolution = 4;

/// The decimal number that a file holds for this float. At 10 cm the two differ by up to 0.005 µm, which would show
/// between a resolution measured here and one measured from the files.
double asWritten(float value) {
    char text[32];
    double written = value;
    std::from_chars(text, std::to_chars(text, text + sizeof text, value).ptr, written);
    return written;
}

/// The true perigee is that of a straight line, which is exact enough within 1 mm of the beam.
Validation::FitSample fitSample(const TrackFit& fit, const Particle& particle, const ParticleFacts& facts,
                                const Vector3& beamSpot) {
    const double x = double{particle.origin.x} - beamSpot.x;
    const double y = double{particle.origin.y} - beamSpot.y;
    const double z = asWritten(particle.origin.z) - asWritten(beamSpot.z);
    const double cotTheta = particle.momentum.z / facts.pt;
    const double along = x * std::cos(facts.phi) + y * std::sin(facts.phi);
    const Helix& helix = fit.helix;
    const TrackCovariance& covariance = fit.covariance;
    const std::array variances{covariance.phi, covariance.tip, covariance.qOverPt, covariance.cotTheta, covariance.zip};

    Validation::FitSample sample;
    sample.at = {facts.pt, facts.eta, facts.phi};
    sample.residuals = {std::remainder(helix.phi - facts.phi, 2 * std::numbers::pi),
                        helix.tip - (x * std::sin(facts.phi) - y * std::cos(facts.phi)),
                        helix.qOverPt - particle.charge / facts.pt, helix.cotTheta - cotTheta,
                        asWritten(helix.zip) - (z - along * cotTheta)};
    for (std::size_t k = 0; k < helixParameterCount; ++k)
        sample.pulls[k] = variances[k] > 0 ? sample.residuals[k] / std::sqrt(double{variances[k]}) : NAN;
    sample.residuals[static_cast<std::size_t>(HelixParameter::InversePt)] *= facts.pt;
    return sample;
}

Figure shareFigure(std::string_view key, const Share& of) {
    constexpr double none = std::numeric_limits<double>::quiet_NaN();
    return of.whole == 0 ? Figure{key, none, none} : Figure{key, of.value(), of.error()};
}

template <class T>
void append(std::vector<T>& to, const std::vector<T>& from) {
    to.insert(to.end(), from.begin(), from.end());
}

} // namespace

Validation& Validation::operator+=(const Validation& other) {
    addFigures(other);
    append(particles, other.particles);
    append(tracks, other.tracks);
    append(collisions, other.collisions);
    return *this;
}

void Validation::addFigures(const Validation& other) {
    score += other.score;
    append(fits, other.fits);
    eventsWithoutHardCollision += other.eventsWithoutHardCollision;
}

std::optional<Validation::FitSample> fitSampleOf(const PreparedTruth& truth, Index particle, const Track& track) {
    if (truth.facts(particle).pt == 0 || track.hitCount < leastHitsForResolution || !track.fit.valid())
        return std::nullopt;
    return fitSample(track.fit, truth.event()->truth.particles[particle], truth.facts(particle), truth.beamSpot());
}

Validation validationOf(const PreparedTruth& truth, const Result& result) {
    const Matching matching = truth.match(result);
    const std::vector<Particle>& particles = truth.event()->truth.particles;
    Validation validation;
    validation.score = matching.score;
    validation.eventsWithoutHardCollision =
        !result.hasVertices() || std::ranges::count(truth.collisions(), 1, &Collision::number) == 0 ? 1 : 0;
    for (Index particle = 0; particle < particles.size(); ++particle) {
        const ParticleFacts& facts = truth.facts(particle);
        if (!facts.prompt || facts.layerCount < truth.selection().minLayers)
            continue;
        const Index found = matching.trackOfParticle[particle];
        validation.particles.push_back({{facts.pt, facts.eta, facts.phi}, facts.selected, found != noIndex});
        if (!facts.selected || found == noIndex)
            continue;
        if (const auto sample = fitSampleOf(truth, particle, result.tracks[found]))
            validation.fits.push_back(*sample);
    }
    for (Index index = 0; index < result.tracks.size(); ++index) {
        const TrackFit& fit = result.tracks[index].fit;
        if (matching.tracks[index].counted && fit.valid())
            validation.tracks.push_back(
                {{fit.helix.pt(), fit.helix.eta(), fit.helix.phi}, matching.tracks[index].kind});
    }
    for (Index index = 0; index < truth.collisions().size(); ++index) {
        const Collision& collision = truth.collisions()[index];
        if (collision.visible()) {
            validation.collisions.push_back(
                {collision.z, collision.visibleParticles, matching.vertexOfCollision[index] != noIndex});
        }
    }
    return validation;
}

double centralWidth(std::vector<double> values) {
    if (values.empty())
        return std::numeric_limits<double>::quiet_NaN();
    const auto quantile = [&](double share) {
        const auto place = values.begin() + static_cast<std::ptrdiff_t>(share * static_cast<double>(values.size()));
        std::ranges::nth_element(values, place);
        return *place;
    };
    const double upper = quantile(0.8415);
    return (upper - quantile(0.1585)) / 2;
}

double widthError(double width, std::size_t count) {
    // √(p(1 − 2p)/2) / f(1) with p = 0.1585, from the variances and the covariance of the two quantiles.
    return 0.96 * width / std::sqrt(static_cast<double>(count));
}

std::vector<Figure> figuresOf(const Validation& validation) {
    const auto width = [&](std::string_view key, auto member, HelixParameter parameter, double scale = 1) {
        std::vector<double> values;
        values.reserve(validation.fits.size());
        for (const Validation::FitSample& fit : validation.fits)
            values.push_back((fit.*member)[static_cast<std::size_t>(parameter)]);
        std::erase_if(values, [](double each) { return std::isnan(each); });
        const std::size_t count = values.size();
        const double value = scale * centralWidth(std::move(values));
        return Figure{key, value, widthError(value, count)};
    };
    constexpr auto residuals = &Validation::FitSample::residuals;
    constexpr auto pulls = &Validation::FitSample::pulls;
    constexpr double micronsPerCm = 1e4;
    using enum HelixParameter;
    const Score& score = validation.score;
    const auto tracks = static_cast<double>(score.tracks);
    const auto events = static_cast<double>(std::max<std::uint64_t>(score.events, 1));
    return {{"tracks_per_event", tracks / events, std::sqrt(tracks) / events},
            shareFigure("efficiency", score.efficiency()),
            shareFigure("fake_rate", score.fakeRate()),
            shareFigure("duplicate_rate", score.duplicateRate()),
            width("pt_resolution", residuals, InversePt),
            width("tip_resolution_um", residuals, Tip, micronsPerCm),
            width("zip_resolution_um", residuals, Zip, micronsPerCm),
            width("pull_phi", pulls, Phi),
            width("pull_tip", pulls, Tip),
            width("pull_inv_pt", pulls, InversePt),
            width("pull_cot_theta", pulls, CotTheta),
            width("pull_zip", pulls, Zip),
            shareFigure("vertex_efficiency", score.vertexEfficiency()),
            shareFigure("vertex_fake_rate", score.vertexFakeRate()),
            shareFigure("leading_vertex_right",
                        validation.eventsWithoutHardCollision == score.events ? Share() : score.leadingVertexRight())};
}

std::vector<Figure> figuresByTracksOf(const Score& score) {
    const bool isKnown = score.tracksInVertices > 0 || score.vertices == 0;
    return {shareFigure("vertex_efficiency_by_tracks", isKnown ? score.vertexEfficiencyByTracks() : Share()),
            shareFigure("vertex_surplus_by_tracks", isKnown ? score.vertexSurplusByTracks() : Share())};
}

} // namespace tracklens

#include "engine/analysis/plots/ValidationPlots.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numbers>

namespace tracklens {
namespace {

/// A width from fewer values says nothing.
constexpr std::size_t leastForWidth = 5;

struct Variable {
    std::string name;
    std::string label;
    Binning bins;
    double Kinematics::* member = nullptr;
};

using Points = std::vector<PlotPoint>;

struct Recipe {
    std::string title;
    Variable x;
    std::string yLabel;
    std::function<Points(const Validation&)> points;
};

/// Gathers values by bin, and makes a point of each bin for which `summarise` gives one.
class Bins {
public:
    explicit Bins(const Binning& binning) : m_binning(binning), m_values(binning.count) {}

    void add(double x, double value) {
        if (const int bin = m_binning.binOf(x); bin >= 0 && bin < m_binning.count)
            m_values[bin].push_back(value);
    }

    Points shares() const {
        return points(1, [](const std::vector<double>& values) {
            const Share share{static_cast<std::uint64_t>(std::ranges::count(values, 1.0)), values.size()};
            return std::array{share.value(), share.low(), share.high()};
        });
    }

    Points widths() const {
        return points(leastForWidth, [](const std::vector<double>& values) {
            const double width = centralWidth(values);
            const double error = widthError(width, values.size());
            return std::array{width, width - error, width + error};
        });
    }

    Points counts() const {
        return points(1, [](const std::vector<double>& values) {
            const auto count = static_cast<double>(values.size());
            return std::array{count, count - std::sqrt(count), count + std::sqrt(count)};
        });
    }

private:
    Points points(std::size_t least, std::array<double, 3> (*summarise)(const std::vector<double>&)) const {
        Points made;
        for (int bin = 0; bin < m_binning.count; ++bin) {
            if (m_values[bin].size() < least)
                continue;
            const auto [y, low, high] = summarise(m_values[bin]);
            made.push_back(
                {m_binning.valueAt(bin + 0.5), y, m_binning.valueAt(bin), m_binning.valueAt(bin + 1), low, high});
        }
        return made;
    }

    Binning m_binning;
    std::vector<std::vector<double>> m_values;
};

Recipe efficiency(const Variable& x) {
    return {"Efficiency against " + x.name, x, "efficiency", [x](const Validation& validation) {
                Bins bins(x.bins);
                // Against pT the plot also shows the particles below the selection's limit.
                for (const Validation::ParticleSample& particle : validation.particles) {
                    if (particle.selected || x.member == &Kinematics::pt)
                        bins.add(particle.at.*x.member, particle.found);
                }
                return bins.shares();
            }};
}

Recipe rate(const std::string& title, const std::string& label, TrackKind kind, const Variable& x) {
    return {title + " against " + x.name, x, label, [x, kind](const Validation& validation) {
                Bins bins(x.bins);
                for (const Validation::TrackSample& track : validation.tracks)
                    bins.add(track.at.*x.member, track.kind == kind);
                return bins.shares();
            }};
}

struct FitQuantity {
    std::string name;
    std::string resolutionLabel;
    HelixParameter parameter;
    double scale;
};

Recipe resolution(const FitQuantity& of, const Variable& x) {
    return {"Resolution of " + of.name + " against " + x.name, x, of.resolutionLabel,
            [x, of](const Validation& validation) {
                Bins bins(x.bins);
                for (const Validation::FitSample& fit : validation.fits)
                    bins.add(fit.at.*x.member, of.scale * fit.residuals[static_cast<std::size_t>(of.parameter)]);
                return bins.widths();
            }};
}

Recipe pull(const FitQuantity& of) {
    const Variable x{"", "(fitted − true " + of.name + ") / error", {-5, 5, 40}};
    return {"Pull of " + of.name, x, "tracks", [x, of](const Validation& validation) {
                Bins bins(x.bins);
                for (const Validation::FitSample& fit : validation.fits)
                    bins.add(fit.pulls[static_cast<std::size_t>(of.parameter)], 1);
                return bins.counts();
            }};
}

template <class Member>
Recipe vertexEfficiency(const Variable& x, Member member) {
    return {"Vertex efficiency against " + x.name, x, "vertex efficiency", [x, member](const Validation& validation) {
                Bins bins(x.bins);
                for (const Validation::CollisionSample& collision : validation.collisions)
                    bins.add(collision.*member, collision.found);
                return bins.shares();
            }};
}

std::vector<Recipe> makeRecipes() {
    const Variable pt{"pT", "pT (GeV)", {0.1, 100, 24, true}, &Kinematics::pt};
    const Variable eta{"η", "η", {-4, 4, 20}, &Kinematics::eta};
    const Variable phi{"φ", "φ (rad)", {-std::numbers::pi, std::numbers::pi, 18}, &Kinematics::phi};
    const std::array quantities{FitQuantity{"q/pT", "σ(pT)/pT (%)", HelixParameter::InversePt, 100},
                                FitQuantity{"TIP", "σ(TIP) (µm)", HelixParameter::Tip, 1e4},
                                FitQuantity{"ZIP", "σ(ZIP) (µm)", HelixParameter::Zip, 1e4},
                                FitQuantity{"φ", "σ(φ) (mrad)", HelixParameter::Phi, 1e3},
                                FitQuantity{"cot θ", "σ(cot θ) × 1000", HelixParameter::CotTheta, 1e3}};
    std::vector<Recipe> recipes;
    for (const Variable& x : {pt, eta, phi})
        recipes.push_back(efficiency(x));
    for (const Variable& x : {pt, eta, phi})
        recipes.push_back(rate("Fake rate", "fake rate", TrackKind::Fake, x));
    for (const Variable& x : {pt, eta, phi})
        recipes.push_back(rate("Duplicate rate", "duplicate rate", TrackKind::Duplicate, x));
    for (const FitQuantity& quantity : quantities) {
        recipes.push_back(resolution(quantity, pt));
        recipes.push_back(resolution(quantity, eta));
    }
    for (const FitQuantity& quantity : quantities)
        recipes.push_back(pull(quantity));
    recipes.push_back(vertexEfficiency({"particles", "visible particles of the collision", {2.5, 160, 10, true}},
                                       &Validation::CollisionSample::visibleParticles));
    recipes.push_back(vertexEfficiency({"z", "z (cm)", {-20, 20, 16}}, &Validation::CollisionSample::z));
    return recipes;
}

const std::vector<Recipe>& recipes() {
    static const std::vector<Recipe> all = makeRecipes();
    return all;
}

} // namespace

std::vector<std::string> validationPlotTitles() {
    std::vector<std::string> titles;
    for (const Recipe& recipe : recipes())
        titles.push_back(recipe.title);
    return titles;
}

Plot validationPlot(std::size_t which, const Validation& current, const Validation* baseline) {
    const Recipe& recipe = recipes().at(which);
    const Binning& bins = recipe.x.bins;
    Plot plot{recipe.title, recipe.x.label, recipe.yLabel, bins.low, bins.high, bins.logarithmic};
    if (baseline)
        plot.series.push_back({"baseline", SeriesStyle::Markers, SeriesRole::Baseline, recipe.points(*baseline)});
    plot.series.push_back({"current", SeriesStyle::Markers, SeriesRole::Current, recipe.points(current)});
    return plot;
}

} // namespace tracklens

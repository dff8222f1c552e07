#include "engine/tuning/training/Training.h"

#include "engine/conditions/SelectorCheck.h"
#include "engine/config/ParameterAccess.h"
#include "engine/reco/selector/Network.h"
#include "engine/tuning/Search.h"
#include "engine/tuning/training/Descent.h"

#include <algorithm>
#include <format>
#include <random>
#include <ranges>

namespace tracklens {
namespace {

/// More rows would only take longer: an event that has more than its share of them gives a random part.
constexpr std::size_t mostRows = 1'500'000;
constexpr std::size_t fewestOfEachKind = 100;
/// Of a particle's candidates, the one with most of its hits and no others should win.
constexpr float priceOfWrongHit = 0.3F;
constexpr float priceOfMissingHit = 0.1F;
constexpr float leastTrueLabel = 0.6F;
/// A particle that the efficiency counts is worth this many others.
constexpr float weightOfSelected = 3;
constexpr double lowestThreshold = -3.5;

Parameters withOpenCuts(Parameters parameters, const Detector& detector) {
    for (const char* key : {"CAThetaCutBarrel", "CAThetaCutForward", "caThetaCuts", "dcaCutInnerTriplet",
                            "dcaCutOuterTriplet", "caDCACuts"}) {
        const ParameterSpec& spec = findParameter(key);
        ParameterValue limits = spec.get(parameters);
        for (double& limit : limits)
            limit = std::min(std::round(1.5e6 * limit) / 1e6, spec.range.max);
        spec.set(parameters, limits);
    }
    parameters.cells.includeJumpingForwardDoublets = true;
    parameters.ntuplets.earlyDuplicatesByCurvature = true;
    QualityParameters& quality = parameters.quality;
    quality.chi2Scale = findParameter("chi2Scale").range.max;
    quality.quintupletMaxChi2 = quality.sextupletMaxChi2 = 0;
    quality.triplet.maxChi2 = 30;
    quality.quadruplet.maxChi2 = 1000;
    quality.triplet.maxTipSignificance = 10;
    quality.quadruplet.maxTipSignificance = 20;
    quality.tripletsNeedVertex = false;
    parameters.fit.fitNas4 = false;
    parameters.fit.useUnfittedMaterial = true;
    parameters.fit.useLayerMaterial |=
        std::ranges::all_of(detector.layers, [](const Layer& layer) { return layer.radiationLengths > 0; });
    return parameters;
}

/// A share of lost particles weighs twice the same share of bad tracks.
double meritOf(const Score& score) {
    return 2 * score.efficiency().value() - score.fakeRate().value() - score.duplicateRate().value();
}

/// Sets the scales of the features from `first` to before `end`. The range leaves out a thousandth at each end.
void measureScales(std::span<const TrainingRow> rows, std::size_t first, std::size_t end, FeatureScales& scales) {
    std::vector<float> values;
    for (std::size_t k = first; k < end; ++k) {
        values.clear();
        for (std::size_t row = 0; row < rows.size(); row += 1 + rows.size() / 50'000) {
            if (std::isfinite(rows[row].inputs[k]))
                values.push_back(rows[row].inputs[k]);
        }
        if (values.empty())
            continue;
        std::ranges::sort(values);
        scales.low[k] = values[values.size() / 1000];
        scales.high[k] = values[values.size() - 1 - values.size() / 1000];
        double sum = 0;
        double squares = 0;
        for (const float value : values) {
            const double kept = std::clamp(value, scales.low[k], scales.high[k]);
            sum += kept;
            squares += kept * kept;
        }
        const double mean = sum / static_cast<double>(values.size());
        const double variance = squares / static_cast<double>(values.size()) - mean * mean;
        scales.mean[k] = static_cast<float>(mean);
        scales.scale[k] = variance > 1e-6 ? static_cast<float>(1 / std::sqrt(variance)) : 0;
    }
}

class Trainer {
public:
    Trainer(const Testbed& testbed, const TrainingPlan& plan, const TrainingProgress& progress, std::stop_token stop)
        : m_testbed(testbed), m_plan(plan), m_progress(progress), m_stop(std::move(stop)), m_pipeline(testbed.engine),
          m_settings(testbed.settings) {
        const std::size_t count = testbed.events.size();
        const auto heldOut =
            std::clamp<std::size_t>(std::lround(plan.holdOut * static_cast<double>(count)), 1, count - 1);
        EventList trained;
        for (std::size_t k = 0; k < count; ++k) {
            const bool isHeld = isHeldOut(k, heldOut, count);
            (isHeld ? m_heldOut : m_trained).emplace_back(testbed.events[k], m_settings.beamSpot, testbed.selection);
            if (!isHeld)
                trained.push_back(testbed.events[k]);
        }
        m_sample = describeSample(trained);
        m_sample.field = std::abs(m_settings.field.at(m_settings.beamSpot).z);
    }

    Training run() {
        Parameters& parameters = m_settings.parameters;
        const bool hadSelector = parameters.selector.use;
        if (!m_plan.keepCuts && !hadSelector)
            parameters = withOpenCuts(parameters, *m_testbed.events.front()->detector);
        parameters.selector.use = true;
        parameters.selector.minScore = lowestThreshold;

        Training training;
        training.trainedEvents = m_trained.size();
        training.candidates = learn(m_selector.alone, false);
        learn(m_selector.inContext, true);
        storeSelector(m_selector, m_sample, parameters.selector);
        report(0.9, "choosing the least score");
        parameters.selector.minScore = m_plan.minScore ? *m_plan.minScore : bestThreshold();
        training.parameters = parameters;

        report(0.95, "judging on the held-out events");
        training.learned = judge(m_settings);
        Settings start = m_testbed.settings;
        if (hadSelector)
            training.earlier = judge(start);
        start.parameters.selector.use = false;
        training.cuts = judge(start);
        report(1, "done");
        return training;
    }

private:
    void report(double done, std::string_view step) const {
        if (m_stop.stop_requested())
            throw Cancelled();
        if (m_progress)
            m_progress(done, step);
    }

    Result reconstruct(const PreparedTruth& truth, const Settings& settings, Quality minQuality, bool withFeatures) {
        return m_pipeline.run(
            truth.event(), settings,
            {.minQuality = minQuality, .useCache = false, .stop = m_stop, .withFeatures = withFeatures});
    }

    /// A network that is still 0 adds nothing to the score. Returns the number of rows.
    std::size_t learn(Network& network, bool inContext) {
        const double start = inContext ? 0.45 : 0;
        storeSelector(m_selector, m_sample, m_settings.parameters.selector);
        std::vector<TrainingRow> rows;
        for (std::size_t k = 0; k < m_trained.size(); ++k) {
            report(start + 0.15 * static_cast<double>(k) / static_cast<double>(m_trained.size()), "finding candidates");
            addRows(m_trained[k], inContext, rows);
        }
        const auto fakes = static_cast<std::size_t>(std::ranges::count(rows, 0.0F, &TrainingRow::label));
        if (!inContext && std::min(fakes, rows.size() - fakes) < fewestOfEachKind)
            throw Error(std::format("the events that are trained on give {} true and {} fake candidates, and training "
                                    "needs {} of each: add events, or loosen the cuts",
                                    rows.size() - fakes, fakes, fewestOfEachKind));
        if (rows.empty())
            return 0;
        const std::size_t end = inContext ? featureCount : firstContextFeature;
        measureScales(rows, inContext ? firstContextFeature : 0, end, m_selector.scales);
        for (TrainingRow& row : rows)
            row.inputs = standardised(row.inputs, m_selector.scales, end);
        network = fitNetwork(rows, m_plan.seed, [&](double done) {
            report(start + 0.15 + 0.3 * done, inContext ? "learning from rivals" : "learning from single tracks");
        });
        return rows.size();
    }

    void addRows(const PreparedTruth& truth, bool inContext, std::vector<TrainingRow>& rows) {
        const Result result = reconstruct(truth, m_settings, Quality::Dup, true);
        const std::vector<TrackTruth> matches = truth.match(result).tracks;
        const auto ownHits = [&](std::size_t k) {
            const std::vector<Index>& owners = truth.event()->truth.particleOfHit;
            return static_cast<float>(std::ranges::count(result.hitsOf(result.tracks[k]), matches[k].particle,
                                                         [&](Index hit) { return owners[hit]; }));
        };
        std::vector<float> mostHits(truth.event()->truth.particles.size());
        for (std::size_t k = 0; k < matches.size(); ++k) {
            if (matches[k].particle != noIndex && result.tracks[k].score != unscored)
                mostHits[matches[k].particle] = std::max(mostHits[matches[k].particle], ownHits(k));
        }
        std::vector<TrainingRow> own;
        for (std::size_t k = 0; k < matches.size(); ++k) {
            const Track& track = result.tracks[k];
            if (track.score < hopelessScore)
                continue;
            TrainingRow& row = own.emplace_back(result.features[k], inContext ? track.score : 0);
            if (const Index particle = matches[k].particle; particle != noIndex) {
                row.label =
                    std::max(leastTrueLabel, 1 - priceOfWrongHit * (static_cast<float>(track.hitCount) - ownHits(k)) -
                                                 priceOfMissingHit * (mostHits[particle] - ownHits(k)));
                row.weight = truth.facts(particle).selected ? weightOfSelected : 1;
            }
        }
        std::ranges::sample(own, std::back_inserter(rows), static_cast<std::ptrdiff_t>(mostRows / m_trained.size() + 1),
                            std::mt19937_64(m_plan.seed));
    }

    /// A track never loses hits to a worse one, so one run at the lowest threshold tells the outcome of all.
    double bestThreshold() {
        constexpr double step = 0.25;
        std::array<Score, 25> scores; // up to sureScore
        for (const PreparedTruth& truth : m_trained) {
            Result result = reconstruct(truth, m_settings, Quality::HighPurity, false);
            for (std::size_t k = 0; k < scores.size(); ++k) {
                std::erase_if(result.tracks, [&](const Track& track) {
                    return track.score < lowestThreshold + step * static_cast<double>(k);
                });
                scores[k] += truth.score(result);
            }
        }
        return lowestThreshold +
               step * static_cast<double>(std::ranges::max_element(scores, {}, meritOf) - scores.begin());
    }

    Measurement judge(const Settings& settings) {
        Measurement measurement;
        for (const PreparedTruth& truth : m_heldOut) {
            const Result result = reconstruct(truth, settings, m_testbed.selection.match.minQuality, false);
            measurement.score += truth.score(result);
            measurement.milliseconds += result.milliseconds / static_cast<double>(m_heldOut.size());
        }
        return measurement;
    }

    const Testbed& m_testbed;
    const TrainingPlan& m_plan;
    const TrainingProgress& m_progress;
    std::stop_token m_stop;
    Pipeline m_pipeline;
    Settings m_settings;
    std::vector<PreparedTruth> m_trained;
    std::vector<PreparedTruth> m_heldOut;
    TrainingSample m_sample;
    Selector m_selector{};
};

} // namespace

Training trainSelector(const Testbed& testbed, const TrainingPlan& plan, const TrainingProgress& progress,
                       const std::stop_token& stop) {
    validate(testbed.events);
    if (testbed.events.size() < 2)
        throw Error("training needs at least two events: one to learn from, and one to judge the outcome");
    if (!(plan.holdOut > 0 && plan.holdOut < 1))
        throw Error("the share of the events that is held out must lie between 0 and 1");
    if (Parameters checked = testbed.settings.parameters; plan.minScore)
        setParameter(checked, findParameter("minScore"), {*plan.minScore});
    Training training = Trainer(testbed, plan, progress, stop).run();
    if (training.cuts.score.particles == 0)
        throw Error("no particle of the held-out events passes the selection, so the selector cannot be judged");
    if (meritOf(training.learned.score) < meritOf(training.cuts.score))
        throw SelectorRefused("the selector loses to the cuts on the held-out events, so it is not kept. "
                              "More events, or events that are more alike, may help",
                              trainingText(training));
    return training;
}

std::string trainingText(const Training& training) {
    const auto events = [](std::size_t count) { return std::format("{} event{}", count, count == 1 ? "" : "s"); };
    std::string text =
        std::format("Trained on {} candidates in {}; minScore is {}.\nOn {} held out:\n{:18}{:>12}{:>12}{:>12}\n",
                    training.candidates, events(training.trainedEvents), training.parameters.selector.minScore,
                    events(training.learned.score.events), "", "efficiency", "fakes", "duplicates");
    const auto row = [&](std::string_view name, const Score& score) {
        text += std::format("{:18}{:12.4f}{:12.4f}{:12.4f}\n", name, score.efficiency().value(),
                            score.fakeRate().value(), score.duplicateRate().value());
    };
    row("starting cuts", training.cuts.score);
    if (training.earlier)
        row("earlier selector", training.earlier->score);
    row("new selector", training.learned.score);
    return text;
}

} // namespace tracklens

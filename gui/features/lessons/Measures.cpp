#include "gui/features/lessons/Measures.h"

#include "engine/config/ParameterAccess.h"
#include "engine/io/text/Strings.h"

#include <QRegularExpression>

#include <map>

namespace tracklens::gui {
namespace {

using Measures = std::map<std::string, Measure>;
const std::vector<std::string> falseOrTrue{"false", "true"};

std::vector<Index> selected(Observation& now, ObjectKind kind) {
    std::vector<Index> indices;
    for (const ObjectRef& object : now.model().state.selection().objects()) {
        if (object.kind == kind)
            indices.push_back(object.index);
    }
    return indices;
}

void addResultMeasures(Measures& all) {
    const std::array names{"hits", "cells", "links", "ntuplets", "fits", "tracks", "vertices"};
    static_assert(names.size() == stageCount);
    for (const Stage stage : allStages)
        all[names[static_cast<std::size_t>(stage)]] = {
            [stage](Observation& now) { return now.snapshot().result->stage(stage).count; }, 0};
    const auto ofScore = [](double (*value)(const Score&), int decimals) {
        return Measure{[value](Observation& now) { return now.matching() ? value(now.matching()->score) : NAN; },
                       decimals};
    };
    const auto ofShare = [](Share (Score::*of)() const) {
        const auto percent = [of](Observation& now) {
            const Share share = now.matching() ? (now.matching()->score.*of)() : Share();
            return share.whole > 0 ? 100 * share.value() : NAN;
        };
        return Measure{.value = percent, .decimals = 1, .isRatio = true};
    };
    all["efficiency"] = ofShare(&Score::efficiency);
    all["fakeRate"] = ofShare(&Score::fakeRate);
    all["fakes"] = ofScore([](const Score& score) { return static_cast<double>(score.fakes); }, 0);
    all["lost"] =
        ofScore([](const Score& score) { return static_cast<double>(score.particles - score.particlesFound); }, 0);
    all["field"] = {[](Observation& now) { return std::round(1e4 * now.snapshot().settings.field.at({}).z) / 1e4; }};
}

void addTrackMeasures(Measures& all) {
    const auto ofFit = [](double (*value)(const TrackFit&), int decimals) {
        const auto measure = [value](Observation& now) {
            const Result& result = *now.snapshot().result;
            const std::vector<Index> tracks = selected(now, ObjectKind::Track);
            const Index track = tracks.empty() ? hardestTrack(result) : tracks.front();
            return track != noIndex && result.tracks[track].fit.valid() ? value(result.tracks[track].fit) : NAN;
        };
        return Measure{measure, decimals};
    };
    all["track.pt"] = ofFit([](const TrackFit& fit) -> double { return fit.helix.pt(); }, 2);
    all["track.ptError"] = ofFit(
        [](const TrackFit& fit) -> double { return 100 * std::sqrt(fit.covariance.qOverPt) * fit.helix.pt(); }, 1);
    all["track.radius"] = ofFit([](const TrackFit& fit) -> double { return 1 / std::fabs(fit.helix.curvature); }, 0);
    all["track.eta"] = ofFit([](const TrackFit& fit) -> double { return fit.helix.eta(); }, 2);
    all["track.charge"] = ofFit([](const TrackFit& fit) -> double { return fit.helix.charge(); }, 0);
    all["track.chi2"] = ofFit([](const TrackFit& fit) -> double { return fit.chi2; }, 2);
}

double collisionOf(Observation& now, const Vertex&, Index rank) {
    for (std::size_t i = 0; now.matching() && i < now.truth()->collisions().size(); ++i) {
        if (now.matching()->vertexOfCollision[i] == rank)
            return now.truth()->collisions()[i].number;
    }
    return now.matching() ? 0 : NAN;
}

double busierVertices(Observation& now, const Vertex& vertex, Index) {
    return static_cast<double>(std::ranges::count_if(now.snapshot().result->vertices,
                                                     [&](const Vertex& other) { return other.ndof > vertex.ndof; }));
}

double hardCollisionZ(Observation& now) {
    const PreparedTruth* truth = now.truth();
    for (const Collision& collision : truth ? truth->collisions() : std::span<const Collision>()) {
        if (collision.number == 1)
            return collision.z;
    }
    return NAN;
}

void addVertexMeasures(Measures& all) {
    const auto add = [&](const char* name, double (*value)(Observation&, const Vertex&, Index), int decimals) {
        const auto at = [value](Observation& now, Index rank) {
            const std::vector<Vertex>& vertices = now.snapshot().result->vertices;
            return rank < vertices.size() ? value(now, vertices[rank], rank) : NAN;
        };
        const auto ofSelected = [at](Observation& now) {
            const std::vector<Index> vertices = selected(now, ObjectKind::Vertex);
            return at(now, vertices.size() == 1 ? vertices[0] : noIndex);
        };
        all[concat("vertex.", name)] = {ofSelected, decimals};
        all[concat("leading.", name)] = {[at](Observation& now) { return at(now, 0); }, decimals};
    };
    add("rank", [](Observation&, const Vertex&, Index rank) -> double { return rank; }, 0);
    add("z", [](Observation&, const Vertex& vertex, Index) -> double { return vertex.z; }, 3);
    add("tracks", [](Observation&, const Vertex& vertex, Index) { return vertex.ndof + 1.0; }, 0);
    add("sumPt2", [](Observation&, const Vertex& vertex, Index) -> double { return vertex.sumPt2; }, 0);
    add("tracksRank", busierVertices, 0);
    add("collision", collisionOf, 0);
    all["hard.z"] = {hardCollisionZ, 3};
}

void addSelectionMeasures(Measures& all) {
    const std::pair<const char*, ObjectKind> kinds[]{
        {"hits", ObjectKind::Hit},     {"cells", ObjectKind::Cell},      {"links", ObjectKind::Link},
        {"tracks", ObjectKind::Track}, {"vertices", ObjectKind::Vertex}, {"particles", ObjectKind::Particle}};
    for (const auto& entry : kinds)
        all[concat("selected.", entry.first)] = {
            [kind = entry.second](Observation& now) { return selected(now, kind).size(); }, 0};
    all["selected.fakes"] = {[](Observation& now) {
                                 return std::ranges::count_if(selected(now, ObjectKind::Track), [&](Index track) {
                                     return now.matching() && now.matching()->tracks[track].kind == TrackKind::Fake;
                                 });
                             },
                             0};
    all["selected.mass"] = {
        [](Observation& now) {
            constexpr double muonMass = 0.105658;
            return sumOfTracks(now.snapshot(), now.model().state.selection().objects(), muonMass).mass;
        },
        0};
}

void addWindowMeasures(Measures& all) {
    all["answer"] = {[](Observation& now) { return now.answer(); }, -1, {}, true};
    all["truth"] = {[](Observation& now) { return !now.model().state.events().isTruthHidden(); }, 0, falseOrTrue};
    Measure& playback = all["playback"] = {[](Observation& now) {
        const PlaybackStep* step = now.model().player.step();
        return step ? 1 + static_cast<int>(step->chapter) : 0;
    }};
    playback.valueNames = {"closed"};
    for (const std::string_view chapter : chapterNames)
        playback.valueNames.push_back(lowerCased(chapter));
    const auto fitPage = [](Observation& now) {
        return now.panels().isTabShown("fits") ? 1 + static_cast<int>(now.model().views.fitPage()) : 0;
    };
    all["fitPage"] = {fitPage, 0, {"closed", "riemann", "line", "kinks"}};
}

const Measures& plainMeasures() {
    static const Measures measures = [] {
        Measures all;
        for (const auto add :
             {addResultMeasures, addTrackMeasures, addVertexMeasures, addSelectionMeasures, addWindowMeasures})
            add(all);
        return all;
    }();
    return measures;
}

Measure cutMeasure(const ParameterSpec& spec) {
    return {[&spec](Observation& now) {
                const ParameterValue value = spec.get(now.snapshot().settings.parameters);
                return value.empty() ? NAN : value.front();
            },
            -1, spec.type == ParameterType::Bool ? falseOrTrue : std::vector<std::string>()};
}

Measure generatorMeasure(const GeneratorSetting& setting) {
    return {[&setting](Observation& now) {
                const SettingValue value = setting.get(now.model().generator.settings());
                return value.low == value.high ? value.low : NAN;
            },
            -1,
            setting.kind == GeneratorSetting::Kind::Switch
                ? falseOrTrue
                : std::vector<std::string>(setting.choices.begin(), setting.choices.end())};
}

QString textOf(const Measure& measure, double value) {
    if (!std::isfinite(value))
        return measure.isRatio ? "none" : "…";
    if (!measure.valueNames.empty())
        return toQString(measure.valueNames.at(static_cast<std::size_t>(value)));
    if (measure.decimals == 0 && value >= 0)
        return countText(std::llround(value));
    return measure.decimals < 0 ? toQString(roundedText(value)).replace(u'-', u'−')
                                : fixedText(value, measure.decimals);
}

} // namespace

const PreparedTruth* Observation::truth() {
    const auto& event = snapshot().event->hasTruth() ? snapshot().event : m_model.state.events().whole();
    if (!m_truth && event->hasTruth())
        m_truth.emplace(event, snapshot().settings.beamSpot);
    return m_truth ? &*m_truth : nullptr;
}

const Matching* Observation::matching() {
    if (!m_matching && truth())
        m_matching = truth()->match(*snapshot().result);
    return m_matching ? &*m_matching : nullptr;
}

Measure findMeasure(const std::string& name) {
    if (name.starts_with("cut."))
        return cutMeasure(findParameter(name.substr(4)));
    if (const auto* setting = name.starts_with("generator.") ? findGeneratorSetting(name.substr(10)) : nullptr)
        return generatorMeasure(*setting);
    if (const auto found = plainMeasures().find(name); found != plainMeasures().end())
        return found->second;
    std::vector<std::string> names{"cut.KEY", "generator.KEY"};
    for (const auto& entry : plainMeasures())
        names.push_back(entry.first);
    throw Error("there is no measure " + excerpt(name) + "; there are " + joined(names));
}

std::vector<std::string> measuresNamedIn(const QString& text) {
    static const QRegularExpression placeholder(R"(\{([\w.-]+)\})");
    std::vector<std::string> names;
    for (const QRegularExpressionMatch& match : placeholder.globalMatch(text))
        names.push_back(match.captured(1).toStdString());
    return names;
}

QString withMeasures(QString text, Observation* observation) {
    for (const std::string& name : measuresNamedIn(text)) {
        const Measure measure = findMeasure(name);
        text.replace(toQString("{" + name + "}"), observation ? textOf(measure, measure.value(*observation)) : "…");
    }
    return text.replace("none %", "none");
}

Index hardestTrack(const Result& result) {
    Index hardest = noIndex;
    for (Index i = 0; i < result.tracks.size(); ++i) {
        const Track& track = result.tracks[i];
        if (track.quality == Quality::HighPurity &&
            (hardest == noIndex || track.fit.helix.pt() > result.tracks[hardest].fit.helix.pt()))
            hardest = i;
    }
    return hardest;
}

} // namespace tracklens::gui

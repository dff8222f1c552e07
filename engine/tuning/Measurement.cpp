#include "engine/tuning/Measurement.h"

#include "engine/io/text/Strings.h"
#include "engine/model/Error.h"

namespace tracklens {
namespace {

constexpr std::array columnNames{"efficiency",        "fake_rate",        "duplicate_rate", "tracks_per_event",
                                 "vertex_efficiency", "vertex_fake_rate", "time_ms"};

double oneIfEmpty(const Share& share) {
    return share.whole == 0 ? 1 : share.value();
}

} // namespace

std::string_view objectiveName(Objective objective) {
    constexpr std::array<std::string_view, allObjectives.size()> names{"efficiency", "fakes", "time",
                                                                       "vertex-efficiency", "vertex-fakes"};
    return names[static_cast<std::size_t>(objective)];
}

Objective parseObjective(std::string_view name) {
    std::vector<std::string> names;
    for (const Objective objective : allObjectives) {
        if (name == names.emplace_back(objectiveName(objective)))
            return objective;
    }
    throw Error(concat(excerpt(name), " is not one of the objectives ", joined(names)));
}

double costOf(const Measurement& measurement, Objective objective) {
    switch (objective) {
    case Objective::Efficiency:
        return 1 - measurement.score.efficiency().value();
    case Objective::Fakes:
        return oneIfEmpty(measurement.badTrackRate());
    case Objective::VertexEfficiency:
        return 1 - measurement.score.vertexEfficiency().value();
    case Objective::VertexFakes:
        return oneIfEmpty(measurement.score.vertexFakeRate());
    case Objective::Time:
        break;
    }
    return measurement.milliseconds;
}

std::vector<std::string> measurementColumns(std::string_view prefix) {
    std::vector<std::string> titles;
    titles.reserve(columnNames.size());
    for (const char* name : columnNames)
        titles.push_back(concat(prefix, name));
    return titles;
}

std::vector<std::string> measurementFields(const Measurement& measurement) {
    const Score& score = measurement.score;
    if (score.events == 0)
        return std::vector<std::string>(columnNames.size());
    const auto text = [](const Share& share) { return share.whole == 0 ? "" : roundedText(share.value(), 5); };
    return {text(score.efficiency()),
            text(score.fakeRate()),
            text(score.duplicateRate()),
            text({score.tracks, score.events}),
            text(score.vertexEfficiency()),
            text(score.vertexFakeRate()),
            roundedText(measurement.milliseconds, 3)};
}

std::string csvLine(const std::vector<std::vector<std::string>>& groupsOfFields) {
    std::vector<std::string> fields;
    for (const std::vector<std::string>& group : groupsOfFields) {
        for (const std::string& field : group)
            fields.push_back(csvText(field));
    }
    return joined(fields, ",") + "\n";
}

} // namespace tracklens

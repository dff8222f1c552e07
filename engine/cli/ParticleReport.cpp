#include "engine/cli/ParticleReport.h"

namespace tracklens {
namespace {

Json recoverObject(const std::vector<Change>& changes) {
    Json object;
    for (const Change& change : changes)
        object[change.key()] = Json::parse(change.valueText());
    return object;
}

} // namespace

Json toJson(const ParticleReport& report) {
    const Event& event = *report.truth.event();
    const Explanation& explanation = report.explanation;
    const ParticleFacts& facts = report.truth.facts(report.particle);
    Json object{{"particle_id", report.id()},
                {"found", explanation.found()},
                {"stage", lossStageName(explanation.stage())},
                {"reason", explanation.reason + (explanation.note.empty() ? "" : " ") + explanation.note},
                {"recover", report.recovery ? recoverObject(report.recovery->changes) : Json()},
                {"recover_confirmed", report.recovery && report.recovery->confirmed},
                {"recover_cost", nullptr},
                {"cause", explanation.cause},
                {"failed_cuts", Json::array()},
                {"event", event.name},
                {"pt_gev", facts.pt},
                {"eta", facts.eta},
                {"phi", facts.phi},
                {"layers", facts.layerCount},
                {"findings", toJson(explanation.found() ? std::vector<Finding>() : report.findings)}};
    if (report.recovery && report.recovery->result) {
        const Score after = report.truth.score(*report.recovery->result);
        const auto gain = [&](auto count) { return static_cast<std::int64_t>(after.*count - report.before.*count); };
        object["recover_cost"] = {{"particles", gain(&Score::particlesFound)},
                                  {"fakes", gain(&Score::fakes)},
                                  {"duplicates", gain(&Score::duplicates)}};
    }
    for (const PlacedCut& cut : explanation.attempt.failed) {
        Json hits = Json::array();
        for (const Index hit : cut.hits)
            hits.push_back(event.hitIds[hit]);
        object["failed_cuts"].push_back({{"key", keyOf(cut.check.key, cut.check.element)},
                                         {"value", cut.check.value},
                                         {"limit", cut.check.limit},
                                         {"hit_ids", hits}});
    }
    return object;
}

} // namespace tracklens

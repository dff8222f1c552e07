#include "engine/cli/Account.h"

namespace tracklens {
namespace {

Json recoverObject(const std::vector<Change>& changes) {
    Json object;
    for (const Change& change : changes)
        object[change.key()] = Json::parse(change.valueText());
    return object;
}

} // namespace

Json objectOf(const Account& account) {
    const Event& event = *account.truth.event();
    const Explanation& explanation = account.explanation;
    const ParticleFacts& facts = account.truth.facts(account.particle);
    Json object{{"particle_id", account.id()},
                {"found", explanation.found()},
                {"stage", lossStageName(explanation.stage())},
                {"reason", explanation.reason + (explanation.note.empty() ? "" : " ") + explanation.note},
                {"recover", account.recovery ? recoverObject(account.recovery->changes) : Json()},
                {"recover_confirmed", account.recovery && account.recovery->confirmed},
                {"recover_cost", nullptr},
                {"cause", explanation.cause},
                {"failed_cuts", Json::array()},
                {"event", event.name},
                {"pt_gev", facts.pt},
                {"eta", facts.eta},
                {"phi", facts.phi},
                {"layers", facts.layerCount},
                {"findings", toJson(explanation.found() ? std::vector<Finding>() : account.findings)}};
    if (account.recovery && account.recovery->result) {
        const Score after = account.truth.score(*account.recovery->result);
        const auto gain = [&](auto count) { return static_cast<std::int64_t>(after.*count - account.before.*count); };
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

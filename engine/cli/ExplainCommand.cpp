#include "engine/analysis/explain/CutFlow.h"
#include "engine/analysis/explain/Recovery.h"
#include "engine/cli/TruthArguments.h"
#include "engine/io/text/Numbers.h"

#include <CLI/CLI.hpp>
#include <nlohmann/json.hpp>

#include <cinttypes>

namespace tracklens {
namespace {

using Json = nlohmann::ordered_json;

struct Arguments : TruthArguments {
    std::optional<std::string> particle;
    bool json = false;
};

/// All that is told of one particle.
struct Account {
    const PreparedTruth& truth;
    Index particle;
    Explanation explanation;
    std::optional<Recovery> recovery;
    Score before;

    std::string id() const { return std::to_string(truth.event()->truth.particles[particle].id); }
};

Json recoverObject(const std::vector<Change>& changes) {
    Json object;
    for (const Change& change : changes)
        object[change.key()] = Json::parse(change.valueText());
    return object;
}

Json toJson(const Account& account) {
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
                {"layers", facts.layerCount}};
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

/// Names come from the user's files.
void printLine(std::string line) {
    std::ranges::replace_if(line, [](unsigned char c) { return c < ' ' || c == 0x7f; }, ' ');
    std::puts(line.c_str());
}

void print(const Account& account) {
    const Explanation& explanation = account.explanation;
    const ParticleFacts& facts = account.truth.facts(account.particle);
    std::printf("Particle %s (pT %.2f GeV, η %.2f, φ %.2f): %s%s\n", account.id().c_str(), facts.pt, facts.eta,
                facts.phi, explanation.found() ? "" : "lost, ",
                std::string(lossStageName(explanation.stage())).c_str());
    printLine("  " + explanation.reason);
    if (!explanation.note.empty())
        printLine("  " + explanation.note);
    if (const std::optional<Recovery>& recovery = account.recovery) {
        std::string line = recovery->confirmed ? "  Recover with" : "  It passes these cuts, but is still lost, with";
        for (const Change& change : recovery->changes)
            line += " --set '" + change.key() + "=" + change.valueText() + "'";
        if (recovery->result)
            line += " (" + costText(account.before, account.truth.score(*recovery->result)) + ")";
        printLine(line);
    } else if (!explanation.found()) {
        printLine("  No change of the parameters was found that recovers it.");
    }
}

void printCutFlow(const CutFlow& flow, std::size_t particles) {
    std::printf("\n%zu of %zu particles were found.\n", flow.lostAt(LossStage::Found), particles);
    for (const CutFlow::Row& row : flow.rows()) {
        if (row.stage != LossStage::Found)
            std::printf("%7zu  %-18s%s\n", row.count, std::string(lossStageName(row.stage)).c_str(), row.cause.c_str());
    }
}

std::vector<Index> particlesAskedFor(const PreparedTruth& truth, const std::optional<std::string>& id) {
    if (!id)
        return {truth.selected().begin(), truth.selected().end()};
    const std::optional<WholeNumber> number = parseWholeNumber(*id);
    if (!number || number->negative)
        throw Error("--particle takes a particle_id, which is a whole number, not '" + *id + "'");
    const std::vector<Particle>& particles = truth.event()->truth.particles;
    const auto found = std::ranges::find(particles, number->magnitude, &Particle::id);
    if (found == particles.end())
        return {};
    return {static_cast<Index>(found - particles.begin())};
}

int explainEvents(const Arguments& arguments) {
    validate(arguments.selection);
    const std::vector<EventSource> sources = arguments.findEvents();
    const EventReader reader(arguments.common.reading);
    Trials trials(arguments.common.engine);
    Json objects = Json::array();
    CutFlow flow;
    std::size_t count = 0;
    for (const EventSource& source : sources) {
        const std::shared_ptr<const Event> event = reader.read(source);
        const Settings settings = makeSettings(arguments.common, *event->detector);
        const PreparedTruth truth(event, settings.beamSpot, arguments.selection);
        const std::shared_ptr<const Result> result = trials.run(event, settings);
        const Explainer explainer(event, settings, result, arguments.selection.match);
        const Score score = truth.score(*result);
        if (!arguments.json && sources.size() > 1)
            printLine("== " + event->name);
        for (const Index particle : particlesAskedFor(truth, arguments.particle)) {
            Account account{truth, particle, explainer.explain(truth.hitsOf(particle)), {}, score};
            if (!account.explanation.found())
                account.recovery = findRecovery(explainer, truth.hitsOf(particle), trials, &truth);
            flow.add(account.explanation.stage(), account.explanation.cause);
            ++count;
            if (arguments.json)
                objects.push_back(toJson(account));
            else if (arguments.particle || !account.explanation.found())
                print(account);
        }
    }
    if (count == 0 && arguments.particle)
        throw Error("no particle has the id " + *arguments.particle);
    if (count == 0)
        printNote("no particle passes the selection; is there a particles file, and is the beam spot right?");
    if (arguments.json)
        std::puts(objects.dump(1, ' ', false, Json::error_handler_t::replace).c_str());
    else if (!arguments.particle)
        printCutFlow(flow, count);
    return 0;
}

Command::Action declare(CLI::App& app) {
    const auto arguments = std::make_shared<Arguments>();
    app.add_option("--particle", arguments->particle, "Explain only this particle, selected or not")->type_name("ID");
    app.add_flag("--json", arguments->json, "Print a JSON array, with an object for each selected particle");
    arguments->addTo(app);
    return [arguments] { return explainEvents(*arguments); };
}

const Command command("explain", "Tell which cut lost each particle, and what change recovers it",
                      "  tracklens-cli explain events/event1-hits.csv\n"
                      "  tracklens-cli explain events/event1-hits.csv --particle 4503737066323968 --json\n",
                      declare);

} // namespace
} // namespace tracklens

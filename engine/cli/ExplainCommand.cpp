#include "engine/analysis/explain/CutFlow.h"
#include "engine/cli/Account.h"
#include "engine/cli/EventLoop.h"
#include "engine/cli/TruthArguments.h"
#include "engine/io/text/Numbers.h"
#include "engine/io/text/Strings.h"

#include <CLI/CLI.hpp>

#include <format>

namespace tracklens::explain_command {
namespace {

struct Arguments : TruthArguments {
    std::optional<std::string> particle;
    bool json = false;
};

/// Without control characters, as names come from the user's files.
std::string line(std::string text) {
    std::ranges::replace_if(text, [](unsigned char c) { return c < ' ' || c == 0x7f; }, ' ');
    return text + '\n';
}

std::string toText(const Account& account) {
    const Explanation& explanation = account.explanation;
    const ParticleFacts& facts = account.truth.facts(account.particle);
    std::string text =
        line(std::format("Particle {} (pT {:.2f} GeV, η {:.2f}, φ {:.2f}): {}{}", account.id(), facts.pt, facts.eta,
                         facts.phi, explanation.found() ? "" : "lost, ", lossStageName(explanation.stage())));
    text += line("  " + explanation.reason);
    if (!explanation.note.empty())
        text += line("  " + explanation.note);
    for (const Finding& finding : explanation.found() ? std::vector<Finding>() : account.findings)
        text += line(concat("  Before you loosen a cut, see the finding '", findingKindName(finding.kind), "'",
                            finding.mend.empty() ? "." : ", which " + finding.mend.text() + " mends."));
    const std::optional<Recovery>& recovery = account.recovery;
    if (!recovery)
        return explanation.found() ? text : text + line("  No change of the parameters was found that recovers it.");
    std::string advice = recovery->confirmed ? "  Recover with" : "  It passes these cuts, but is still lost, with";
    for (const Change& change : recovery->changes)
        advice += " --set '" + change.key() + "=" + change.valueText() + "'";
    if (recovery->result)
        advice += " (" + costText(account.before, account.truth.score(*recovery->result)) + ")";
    return text + line(advice);
}

void printCutFlow(const CutFlow& flow, std::size_t particles) {
    std::printf("\n%zu of %zu particles were found.\n", flow.lostAt(LossStage::Found), particles);
    for (const CutFlow::Row& row : flow.rows()) {
        if (row.stage != LossStage::Found)
            std::printf("%7zu  %-18s%s\n", row.count, std::string(lossStageName(row.stage)).c_str(), row.cause.c_str());
    }
}

std::optional<std::uint64_t> parseParticleId(const std::optional<std::string>& text) {
    if (!text)
        return {};
    const std::optional<WholeNumber> number = parseWholeNumber(*text);
    if (!number || number->negative)
        throw Error("--particle takes a particle_id, which is a whole number, not '" + *text + "'");
    return number->magnitude;
}

std::vector<Index> particlesAskedFor(const PreparedTruth& truth, std::optional<std::uint64_t> id) {
    if (!id)
        return {truth.selected().begin(), truth.selected().end()};
    const std::vector<Particle>& particles = truth.event()->truth.particles;
    const auto found = std::ranges::find(particles, *id, &Particle::id);
    if (found == particles.end())
        return {};
    return {static_cast<Index>(found - particles.begin())};
}

struct EventReport {
    std::string text; ///< as JSON, each object follows a comma
    CutFlow flow;
    std::size_t particles = 0;
};

EventReport explainEvent(const ProcessedEvent& done, const Arguments& arguments, const EngineOptions& engine) {
    const PreparedTruth truth(done.event, done.settings.beamSpot, arguments.selection);
    const Explainer explainer(done.event, done.settings, std::make_shared<Result>(done.result),
                              arguments.selection.match);
    const Score score = truth.score(done.result);
    Trials trials(engine);
    EventReport report;
    for (const Index particle : particlesAskedFor(truth, parseParticleId(arguments.particle))) {
        Account account{truth, particle, explainer.explain(truth.hitsOf(particle)), {}, score, done.findings};
        if (!account.explanation.found())
            account.recovery = findRecovery(explainer, truth.hitsOf(particle), trials, &truth);
        report.flow.add(account.explanation.stage(), account.explanation.cause);
        ++report.particles;
        if (arguments.json)
            report.text += ",\n" + objectOf(account).dump(-1, ' ', false, Json::error_handler_t::replace);
        else if (arguments.particle || !account.explanation.found())
            report.text += toText(account);
    }
    return report;
}

int explainEvents(const Arguments& arguments) {
    validate(arguments.selection);
    parseParticleId(arguments.particle);
    const std::vector<EventSource> sources = arguments.findEvents();
    EngineOptions engine = arguments.common.engine;
    engine.threads = sources.size() > 1 ? 1 : engine.threads;
    std::vector<EventReport> reports(sources.size());
    const LoopReport loop =
        processEvents(sources, arguments.common, {.withGraph = true},
                      [&](const ProcessedEvent& done) { reports[done.index] = explainEvent(done, arguments, engine); });
    if (loop.done == 0)
        return 1;
    EventReport all;
    for (const auto& sample : arguments.json ? decltype(loop.samples)() : loop.samples) {
        for (const Finding& finding : sample->findings)
            all.text += line(concat("Finding '", findingKindName(finding.kind), "': ", finding.text())) + '\n';
    }
    for (std::size_t index = 0; index < sources.size(); ++index) {
        const bool hasTitle = !arguments.json && sources.size() > 1 && !reports[index].text.empty();
        all.text += (hasTitle ? line("== " + sources[index].name) : "") + reports[index].text;
        all.flow += reports[index].flow;
        all.particles += reports[index].particles;
    }
    if (all.particles == 0 && arguments.particle)
        throw Error("no particle has the id " + *arguments.particle);
    if (all.particles == 0)
        printNote("no particle passes the selection; is there a particles file, and is the beam spot right?");
    std::fputs((arguments.json ? "[" + all.text.erase(0, 1) + "\n]\n" : all.text).c_str(), stdout);
    if (!arguments.json && !arguments.particle)
        printCutFlow(all.flow, all.particles);
    return loop.failed > 0 ? 1 : 0;
}

Command::Action declare(CLI::App& app) {
    const auto arguments = std::make_shared<Arguments>();
    app.add_option("--particle", arguments->particle, "Explain only this particle, selected or not")->type_name("ID");
    app.add_flag("--json", arguments->json, "Print a JSON array, with an object for each selected particle");
    arguments->addWithTruthTo(app);
    return [arguments] { return explainEvents(*arguments); };
}

const Command command("explain", "Tell which cut lost each particle, and what change recovers it",
                      "  tracklens-cli explain events/event1-hits.csv\n"
                      "  tracklens-cli explain events/event1-hits.csv --particle 4503737066323968 --json\n",
                      declare);

} // namespace
} // namespace tracklens::explain_command

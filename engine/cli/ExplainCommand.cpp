#include "engine/analysis/explain/CutFlow.h"
#include "engine/analysis/explain/Recoverer.h"
#include "engine/cli/EventLoop.h"
#include "engine/cli/OrderedOutput.h"
#include "engine/cli/ParticleReport.h"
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
    bool noRecovery = false;
};

/// Without control characters, as names come from the user's files.
std::string line(std::string text) {
    std::ranges::replace_if(text, [](unsigned char c) { return c < ' ' || c == 0x7f; }, ' ');
    return text + '\n';
}

std::string toText(const ParticleReport& report, bool withRecovery) {
    const Explanation& explanation = report.explanation;
    const ParticleFacts& facts = report.truth.facts(report.particle);
    std::string text =
        line(std::format("Particle {} (pT {:.2f} GeV, η {:.2f}, φ {:.2f}): {}{}", report.id(), facts.pt, facts.eta,
                         facts.phi, explanation.found() ? "" : "lost, ", lossStageName(explanation.stage())));
    text += line("  " + explanation.reason);
    if (!explanation.note.empty())
        text += line("  " + explanation.note);
    for (const Finding& finding : explanation.found() ? std::vector<Finding>() : report.findings)
        text += line(concat("  Before you loosen a cut, see the finding '", findingKindName(finding.kind), "'",
                            finding.mend.empty() ? "." : ", which " + finding.mend.text() + " mends."));
    const std::optional<Recovery>& recovery = report.recovery;
    if (!recovery)
        return explanation.found() || !withRecovery
                   ? text
                   : text + line("  No change of the parameters was found that recovers it.");
    std::string advice = recovery->confirmed ? "  Recover with" : "  It passes these cuts, but is still lost, with";
    for (const Change& change : recovery->changes)
        advice += " --set '" + change.key() + "=" + change.valueText() + "'";
    if (recovery->result)
        advice += " (" + costText(report.before, report.truth.score(*recovery->result)) + ")";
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

/// Prints each report as soon as it is known, in the order of the events.
class ExplanationPrinter {
public:
    ExplanationPrinter(const Arguments& arguments, const std::vector<EventSource>& sources)
        : m_arguments(arguments), m_sources(sources) {}

    /// Any thread may call it.
    void explain(const ProcessedEvent& done) {
        const PreparedTruth truth(done.event, done.settings.beamSpot, m_arguments.selection);
        const Explainer explainer(done.event, done.settings, {std::shared_ptr<void>(), &done.result},
                                  m_arguments.selection.match);
        const Score score = truth.score(done.result);
        Trials trials(done.pipeline);
        Recoverer recoverer(explainer, trials, &truth);
        const OrderedOutput::Write write = [&](const std::string& text) { done.progress.output(separator() + text); };
        std::string heading = headingOf(done, write);
        const std::vector<Index> particles = particlesAskedFor(truth, parseParticleId(m_arguments.particle));
        for (std::size_t k = 0; k < particles.size(); ++k) {
            const std::span<const Index> hits = truth.hitsOf(particles[k]);
            ParticleReport report{truth, particles[k], explainer.explain(hits), {}, score, done.findings};
            const bool found = report.explanation.found();
            if (!found && !m_arguments.noRecovery)
                report.recovery = recoverer.find(hits);
            if (m_arguments.json)
                m_output.add(done.index, toJson(report).dump(-1, ' ', false, Json::error_handler_t::replace), write);
            else if (m_arguments.particle || !found)
                m_output.add(done.index, std::exchange(heading, "") + toText(report, !m_arguments.noRecovery), write);
            done.reach(static_cast<double>(k) / static_cast<double>(particles.size()));
            const std::lock_guard lock(m_mutex);
            m_flow.add(report.explanation.stage(), report.explanation.cause);
            ++m_particles;
        }
        m_output.complete(done.index, write);
    }

    /// An event that failed has held back those after it.
    void finish() {
        for (std::size_t index = 0; index < m_sources.size(); ++index)
            m_output.complete(index,
                              [&](const std::string& text) { std::fputs((separator() + text).c_str(), stdout); });
        if (m_particles == 0 && m_arguments.particle)
            throw Error("no particle has the id " + *m_arguments.particle);
        if (m_particles == 0)
            printNote("no particle passes the selection; is there a particles file, and is the beam spot right?");
        if (m_arguments.json)
            std::fputs(m_hasBegun ? "\n]\n" : "[\n]\n", stdout);
        else if (!m_arguments.particle)
            printCutFlow(m_flow, m_particles);
    }

private:
    /// What comes before the next text.
    std::string separator() { return !m_arguments.json ? "" : std::exchange(m_hasBegun, true) ? ",\n" : "[\n"; }

    /// The findings of its sample go out at once, unless they have before.
    std::string headingOf(const ProcessedEvent& done, const OrderedOutput::Write& write) {
        if (m_arguments.json)
            return "";
        const std::lock_guard lock(m_mutex);
        if (m_findingsShown.insert(&done.findings).second) {
            for (const Finding& finding : done.findings)
                write(line(concat("Finding '", findingKindName(finding.kind), "': ", finding.text())) + '\n');
        }
        return m_sources.size() > 1 ? line("== " + m_sources[done.index].name) : "";
    }

    const Arguments& m_arguments;
    const std::vector<EventSource>& m_sources;
    OrderedOutput m_output;
    bool m_hasBegun = false; ///< guarded by m_output
    std::mutex m_mutex;      ///< guards all below
    CutFlow m_flow;
    std::size_t m_particles = 0;
    std::set<const void*> m_findingsShown;
};

int explainEvents(const Arguments& arguments) {
    validate(arguments.selection);
    parseParticleId(arguments.particle);
    const std::vector<EventSource> sources = arguments.findEvents();
    // Each lost particle takes runs of its own, which pay for starting the GPU.
    const bool hasManyRuns = !arguments.noRecovery && !arguments.particle;
    ExplanationPrinter printer(arguments, sources);
    const LoopReport loop = processEvents(
        sources, arguments.common, {.withGraph = true}, [&](const ProcessedEvent& done) { printer.explain(done); },
        nullptr, hasManyRuns ? GpuStart::AtOnce : GpuStart::IfItPays);
    if (loop.done == 0)
        return 1;
    printer.finish();
    return loop.failed > 0 ? 1 : 0;
}

Command::Action declare(CLI::App& app) {
    const auto arguments = std::make_shared<Arguments>();
    app.add_option("--particle", arguments->particle, "Explain only this particle, selected or not")->type_name("ID");
    app.add_flag("--json", arguments->json, "Print a JSON array, with an object for each selected particle");
    app.add_flag("--no-recovery", arguments->noRecovery, "Give the reasons alone, which is much quicker");
    arguments->addWithTruthTo(app);
    return [arguments] { return explainEvents(*arguments); };
}

const Command command("explain", "Tell which cut lost each particle, and what change recovers it",
                      "  tracklens-cli explain events/event1-hits.csv\n"
                      "  tracklens-cli explain events/event1-hits.csv --particle 4503737066323968 --json\n",
                      declare);

} // namespace
} // namespace tracklens::explain_command

#include "engine/tuning/CmsswFigures.h"

#include "engine/io/text/Strings.h"

#include <format>

namespace tracklens {

std::vector<std::string> cmsswFigureLines(const Testbed& testbed, CmsswRelease release, const std::stop_token& stop,
                                          std::optional<CmsswProducer> producer) {
    validate(testbed.events);
    Settings exported = testbed.settings;
    exported.parameters = asInCmssw(exported.parameters, *testbed.events.front()->detector, release, producer);
    Pipeline pipeline(testbed.engine);
    Score here;
    Score there;
    for (const auto& event : testbed.events) {
        const PreparedTruth truth(event, testbed.settings.beamSpot, testbed.selection);
        const RunOptions options{.minQuality = testbed.selection.match.minQuality, .stop = stop};
        here += truth.score(pipeline.run(event, testbed.settings, options));
        there += truth.score(pipeline.run(event, exported, options));
    }
    const auto text = [](const Score& score) {
        const auto percent = [](const Share& share) {
            return share.whole == 0 ? "none"
                                    : std::format("{:.1f} ± {:.1f} %", 100 * share.value(), 100 * share.error());
        };
        return concat("efficiency ", percent(score.efficiency()), ", fakes ", percent(score.fakeRate()));
    };
    return {
        concat("Expect in CMSSW: ", text(there), ". That is what TrackLens finds with only the cuts that CMSSW takes."),
        concat("With all cuts: ", text(here), ". Both are of ", here.events,
               here.events == 1 ? " event." : " events.")};
}

std::string asComments(const std::vector<std::string>& lines) {
    std::string text;
    for (const std::string& line : lines)
        text += concat("# ", line.substr(0, line.find_first_of("\r\n")), "\n");
    return text;
}

} // namespace tracklens

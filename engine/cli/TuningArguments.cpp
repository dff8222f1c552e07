#include "engine/cli/TuningArguments.h"

#include "engine/cli/SettledSamples.h"
#include "engine/io/ConditionsFile.h"
#include "engine/io/text/Strings.h"

#include <CLI/CLI.hpp>

namespace tracklens {

void checkSameConditions(const Sample& a, const Sample& b) {
    constexpr double sameWithin = 0.003; // cm
    const Settings& first = a.settings;
    const Settings& other = b.settings;
    const Vector3 shift{first.beamSpot.x - other.beamSpot.x, first.beamSpot.y - other.beamSpot.y,
                        first.beamSpot.z - other.beamSpot.z};
    if (std::hypot(shift.x, shift.y, shift.z) > sameWithin || !describeTheSame({first.field}, {other.field}))
        throw Error(concat(a.folder.string(), " and ", b.folder.string(), " differ in their conditions: ",
                           fieldText(first.field), " and a beam at ", pointText(first.beamSpot), " against ",
                           fieldText(other.field), " and ", pointText(other.beamSpot), "; take one folder at a time"));
}

void TuningArguments::addWithCutsTo(CLI::App& app) {
    app.add_option("--vary", varied,
                   "A cut to vary: KEY, one element as KEY[3], elements that share a value as KEY[1,2] or KEY[*], or a "
                   "stage such as quality. Without a range, a wide one around its value. Add :log or :linear to choose "
                   "the spacing. May be repeated")
        ->type_name("CUT[=MIN:MAX]")
        ->allow_extra_args(false);
    app.add_flag("--no-cache", noCache, "Run every stage in every trial, to measure the speed of that");
    addWithTruthTo(app);
}

Testbed TuningArguments::loadTestbed() const {
    validate(selection);
    const std::vector<EventSource> sources = findEvents();
    const EventReader reader(common.reading);
    Progress progress(sources.size(), "events read");
    SettledSamples samples(sources, reader, common, progress);
    EventList events;
    std::shared_ptr<const Sample> first;
    for (const EventSource& source : sources) {
        events.push_back(reader.read(source));
        for (const std::string& note : events.back()->notes)
            progress.note(note);
        validate(EventList{events.front(), events.back()});
        const std::shared_ptr<const Sample> sample = samples.of(events.size() - 1, events.back());
        first = first ? first : sample;
        checkSameConditions(*first, *sample);
        progress.advance();
    }
    return {events, first->settings, selection, common.engine, !noCache};
}

std::vector<VariedCut> TuningArguments::variedCuts(const Testbed& testbed) const {
    if (varied.empty())
        throw Error("name the cuts to vary with --vary (see --help)");
    std::vector<VariedCut> cuts;
    for (const std::string& text : varied) {
        for (VariedCut& cut : parseVariedCuts(text, testbed.settings.parameters, *testbed.events.front()->detector))
            cuts.push_back(std::move(cut));
    }
    return cuts;
}

std::string speedText(std::uint64_t trials, std::size_t events, double seconds, const BackendInfo& backend) {
    return concat(trials, " trials on ", events, events == 1 ? " event" : " events", " in ", roundedText(seconds, 4),
                  " s (", roundedText(trials / seconds, 4), " trials/s, ", backend.name, ")");
}

} // namespace tracklens

#include "gui/features/tuning/Testbeds.h"

#include "gui/model/OtherSamples.h"

namespace tracklens::gui {

std::function<Testbed(const std::stop_token&)> testbedReader(Model& model, std::size_t mostHits) {
    const AppState& state = model.state;
    return [bare = Testbed{{}, state.settings(), model.analysis.selection(), state.run().options()},
            reader = state.events().reader(), sources = state.events().sources(),
            detector = state.currentEvent()->detector, cuts = state.cuts().values(), shown = state.events().index(),
            mostHits](const std::stop_token& token) {
        Testbed testbed = bare;
        OtherSamples others(reader, sources);
        for (std::size_t k = 0, hits = 0; k < sources.size() && hits < mostHits; ++k) {
            if (token.stop_requested())
                throw Cancelled();
            const auto& event = testbed.events.emplace_back(reader->read(sources[k]));
            if (event->detector != detector)
                throw Error(event->name + " is of another detector than the event that is shown");
            if (others.settingsFor(k, event, shown, cuts, token) != cuts.settings)
                throw Error(event->name + " has another beam spot or field than the event that is shown. Open one "
                                          "folder at a time, or type both");
            hits += event->hits.size();
        }
        return testbed;
    };
}

} // namespace tracklens::gui

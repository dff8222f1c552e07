#include "gui/model/Testbeds.h"

#include "gui/model/OtherSamples.h"

namespace tracklens::gui {

std::function<void(const EventTaker&, const std::stop_token&)> sampleReader(const AppState& state) {
    return [reader = state.events().reader(), sources = state.events().sources(),
            detector = state.currentEvent()->detector, cuts = state.cuts().values(),
            shown = state.events().index()](const EventTaker& take, const std::stop_token& token) {
        OtherSamples others(reader, sources);
        for (std::size_t k = 0; k < sources.size(); ++k) {
            if (token.stop_requested())
                throw Cancelled();
            const std::shared_ptr<const Event> event = reader->read(sources[k]);
            if (event->detector != detector)
                throw Error(event->name + " is of another detector than the event that is shown");
            if (others.settingsFor(k, event, shown, cuts, token) != cuts.settings)
                throw Error(event->name + " has another beam spot or field than the event that is shown. Open one "
                                          "folder at a time, or type both");
            if (!take(event))
                break;
        }
    };
}

std::function<Testbed(const std::stop_token&)> testbedReader(Model& model, std::size_t mostHits) {
    const AppState& state = model.state;
    return [bare = Testbed{{}, state.settings(), model.analysis.selection(), state.run().options()},
            read = sampleReader(state), mostHits](const std::stop_token& token) {
        Testbed testbed = bare;
        std::size_t hits = 0;
        read(
            [&](const std::shared_ptr<const Event>& event) {
                hits += testbed.events.emplace_back(event)->hits.size();
                return hits < mostHits;
            },
            token);
        return testbed;
    };
}

} // namespace tracklens::gui

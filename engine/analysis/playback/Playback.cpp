#include "engine/analysis/playback/Playback.h"

#include "engine/analysis/playback/Script.h"

namespace tracklens {

std::shared_ptr<const Playback> makePlayback(const std::shared_ptr<const Event>& event, const Settings& settings,
                                             const std::shared_ptr<const Result>& result, const PlaybackScope& scope,
                                             const std::stop_token& stop) {
    auto playback = std::make_shared<Playback>();
    playback->event = event;
    playback->settings = settings;
    playback->result = result;
    Script script(*playback, scope, stop);
    addHitAndCellSteps(script);
    addLinkAndFishboneSteps(script);
    addSearchSteps(script);
    addVertexAndResultSteps(script, addFitAndCleaningSteps(script));
    return playback;
}

} // namespace tracklens

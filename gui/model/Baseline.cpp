#include "gui/model/Baseline.h"

#include "engine/analysis/ImportedTracks.h"

namespace tracklens::gui {

Snapshot Baseline::run(const std::shared_ptr<const Event>& event, const EventSource& source, Pipeline& pipeline,
                       const std::stop_token& stop) const {
    Snapshot done{withMasks(event, masks), settings};
    done.result =
        std::make_shared<Result>(tracks ? importTracks(tracks->read(source), done.event, settings)
                                        : pipeline.run(done.event, settings, {.withGraph = true, .stop = stop}));
    return done;
}

} // namespace tracklens::gui

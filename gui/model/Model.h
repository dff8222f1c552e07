#pragma once

#include "gui/model/ElementState.h"
#include "gui/model/Player.h"
#include "gui/model/TableState.h"

namespace tracklens::gui {

/// All that the window shows and can do, without a widget. Each part knows only those above it.
struct Model {
    explicit Model(const CommonOptions& options = {}) : state(options) {
        state.run().mayPreview = [this] {
            return restsOnGoodTracks(scene.options()) && state.selection().objects().empty() && !player.isOpen() &&
                   analysis.selection().match.minQuality == Quality::HighPurity;
        };
    }

    AppState state;
    SceneState scene{state};
    ViewState views{scene};
    GeneratorState generator{state};
    SessionState session{scene, views, generator};
    ElementState elements{state, session};
    AnalysisState analysis{state, session};
    SampleState sample{analysis};
    TableState tables{scene, views, session, analysis, sample};
    Player player{scene, views};
};

} // namespace tracklens::gui
